"""Runs the old program and the new, to see what shrinking does to the Spectrum's time."""

import warnings
from itertools import groupby, repeat
from typing import NamedTuple

from zxbasic.language import ast
from zxbasic.source.listing import Listing
from zxbasic.spectrum import Spectrum
from zxbasic.tools.flow import StoredStatement, statements_of

_MOST_STATEMENTS = 5000
_MOST_SECONDS = 600


class Timing(NamedTuple):
    """The Spectrum's seconds for the same number of statements from the start of each program."""

    statements: int
    before: float
    after: float


def compare_times(old: Listing, new: Listing) -> Timing | None:
    """None if the program does too little before it needs a tape or machine code."""
    before, after = _times(old), _times(new)
    count = min(len(before), len(after)) - 1
    return Timing(count, before[count] - before[0], after[count] - after[0]) if count > 0 else None


def by_position(program: bytes) -> dict[tuple[int, int], StoredStatement]:
    """Each statement under its line and statement number, as a tracer is given them."""
    lines = groupby(statements_of(program), lambda statement: statement.line)
    return {(line, number): each for line, group in lines for number, each in enumerate(group, 1)}


def _times(listing: Listing) -> list[float]:
    """When each statement that does something began, and the last ended. INPUT gets 1, and no key is down."""
    statements = by_position(listing.program)
    counted = {place for place, statement in statements.items() if not statement.does_nothing}
    trees = ((place, statement.tree) for place, statement in statements.items())
    stops = {place for place, tree in trees if tree and any(map(ast.calls_machine_code, ast.walk(tree)))}
    zx = Spectrum(repeat("1"), skip_waits=True)
    times: list[float] = []

    def trace(line: int, position: int) -> bool:
        if (line, position) in counted:
            times.append(zx.seconds)
        return len(times) > _MOST_STATEMENTS or (line, position) in stops

    with warnings.catch_warnings(action="ignore"):
        zx.load_contents(listing, "the program")
        zx.tracer = trace
        if zx.run(max_seconds=_MOST_SECONDS).status == "finished":
            times.append(zx.seconds)
    return times
