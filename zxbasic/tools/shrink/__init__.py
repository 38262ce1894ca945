"""Makes a program smaller without changing what it does.

`survey` finds the `limits`: what must stay, and why. For that it bounds each address and computed line
number (`values`, from `assignments` and `bounds`), and asks `memory` what is at those addresses. `rewriting`
then makes the new program, with `spelling` for each statement and `layout` for the lines. `files` does all
that to each program in a file, and `report` tells the result, with the times from `trial`.
"""

from typing import NamedTuple

from zxbasic.language.lexer import names_in
from zxbasic.source.listing import Listing
from zxbasic.tools.shrink.limits import Keep
from zxbasic.tools.shrink.rewriting import ANY_WIDTH, Rewriter
from zxbasic.tools.shrink.survey import survey

__all__ = ["Options", "Shrunk", "shrink"]


class Options(NamedTuple):
    """`numbers` spells literals the short way. `lines` and `width` are limits to pack the program into."""

    numbers: bool = False
    lines: int | None = None
    width: int | None = None

    @property
    def packs(self) -> bool:
        return bool(self.lines or self.width)


class Shrunk(NamedTuple):
    old: Listing
    new: Listing
    reasons: list[str]  # why it held back
    dead_lines: list[int]  # those that were dropped because nothing leads to them


def shrink(listing: Listing, options: Options | None = None, is_merged: bool = False) -> Shrunk:
    """`is_merged` says that another program may take this one in with MERGE."""
    options = options or Options()
    found = survey(listing, is_merged)
    flow, limits = found.flow, found.limits
    new = listing
    if Keep.BYTES not in limits.kept and listing.program:
        width = (options.width or ANY_WIDTH) if options.packs else None
        new = Rewriter(listing, found, options.numbers, width).rewritten()
    running = (flow.statements[index].stored for index in found.needed)
    reasons = limits.reasons(any(len(name.rstrip("$")) > 1 for each in running for _, name in names_in(each)))
    if new is listing or (len(new.program) > len(listing.program) and not options.packs):
        return Shrunk(listing, listing, reasons, [])
    working = {statement.line for statement in flow.statements if not statement.does_nothing}
    dead = working - {flow.statements[index].line for index in found.needed} - limits.fixed_lines
    return Shrunk(listing, new, reasons, sorted(dead))
