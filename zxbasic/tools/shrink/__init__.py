"""Makes a program smaller without changing what it does.

`limits` turns what the program can observe of itself into what must stay. `rewriting` then makes the new
program, with `spelling` for each statement. `files` does that to each program in a file, and `report` tells
the result.
"""

from typing import NamedTuple

from zxbasic.analysis.parts import Neighbours, Parts
from zxbasic.source.listing import Listing
from zxbasic.tools.shrink.limits import Keep, Limits
from zxbasic.tools.shrink.rewriting import ANY_WIDTH, Rewriter

__all__ = ["Options", "Shrunk", "shrink"]


class Options(NamedTuple):
    """`numbers` spells literals the short way. `lines` and `width` are limits to pack the program into.

    `trust_code` says that the program's machine code does not look at the BASIC.
    """

    numbers: bool = False
    lines: int | None = None
    width: int | None = None
    trust_code: bool = False

    @property
    def packs(self) -> bool:
        return bool(self.lines or self.width)


class Shrunk(NamedTuple):
    old: Listing
    new: Listing
    reasons: list[str]  # why it held back
    dead_lines: list[int]  # those that were dropped because nothing leads to them


def shrink(listing: Listing, options: Options | None = None, parts: Parts | None = None) -> Shrunk:
    """`parts` are those around the program. Without them, they are looked for beside its source file."""
    options = options or Options()
    if parts is None:
        parts = Neighbours(next(iter(listing.source_map.files), "<text>")).parts_of(listing)
    limits = Limits(listing, parts._replace(trusts_code=options.trust_code))
    flow, reasons = limits.flow, limits.reasons()
    new = listing
    if Keep.BYTES not in limits.kept and listing.program:
        width = (options.width or ANY_WIDTH) if options.packs else None
        new = Rewriter(listing, limits, options.numbers, width).rewritten()
    if new is listing or (len(new.program) > len(listing.program) and not options.packs):
        return Shrunk(listing, listing, reasons, [])
    working = {statement.line for statement in flow.statements if not statement.does_nothing}
    dead = working - {flow.statements[index].line for index in limits.needed} - limits.fixed_lines
    return Shrunk(listing, new, reasons, sorted(dead))
