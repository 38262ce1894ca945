"""Runs the old program and the new, to see what shrinking does to the Spectrum's time."""

import warnings
from itertools import repeat
from typing import NamedTuple

from zxbasic.analysis.constants import walk_into_val
from zxbasic.analysis.statements import positions, statements_of
from zxbasic.language import ast
from zxbasic.source.listing import Listing
from zxbasic.spectrum import Spectrum

_MOST_STATEMENTS = 5000
_MOST_SECONDS = 600


class Timing(NamedTuple):
    """The Spectrum's seconds for the same number of statements from the start of each program."""

    statements: int
    before: float
    after: float
    cut_short: str  # why the trial could not go on, if it could not


def compare_times(old: Listing, new: Listing) -> Timing:
    (before, cut_short), (after, _) = _times(old), _times(new)
    count = min(len(before), len(after)) - 1
    if count < 1:
        return Timing(0, 0, 0, cut_short)
    return Timing(count, before[count] - before[0], after[count] - after[0], cut_short)


def _times(listing: Listing) -> tuple[list[float], str]:
    """When each statement that does something began, and the last ended; and what cut the run short.

    INPUT gets 1, and no key is down.
    """
    statements = statements_of(listing.program)
    working = {
        place: each
        for place, each in zip(positions(statements), statements, strict=True)
        if not each.does_nothing
    }
    stops = {
        place: f"line {place[0]} {cause}"
        for place, each in working.items()
        if (cause := _obstacle(each.tree))
    }
    zx = Spectrum(repeat("1"), skip_waits=True)
    times: list[float] = []
    cut_short = ""

    def trace(line: int, position: int) -> bool:
        nonlocal cut_short
        if (line, position) in working:
            times.append(zx.seconds)
        cut_short = stops.get((line, position), "")
        return len(times) > _MOST_STATEMENTS or bool(cut_short)

    with warnings.catch_warnings(action="ignore"):
        zx.load_contents(listing, "the program")
        zx.tracer = trace
        if zx.run(max_seconds=_MOST_SECONDS).status == "finished":
            times.append(zx.seconds)
    return times, cut_short


def _obstacle(tree: ast.Statement | None) -> str | None:
    if isinstance(tree, ast.Tape) and tree.keyword in ("LOAD", "MERGE", "VERIFY") and not tree.on_disc:
        return "needs a tape"
    return "calls machine code" if tree and any(map(ast.calls_machine_code, walk_into_val(tree))) else None
