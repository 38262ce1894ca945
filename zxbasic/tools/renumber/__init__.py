"""Renumbers a program, and the lines named by GO TO, GO SUB, RESTORE, RUN, LIST and SAVE ... LINE.

`numbering` chooses the new numbers and changes stored lines. `pins` finds the numbers that must stay if the
program is to do the same. `listing` makes those changes in a listing's text.
"""

from collections.abc import Iterable
from typing import NamedTuple

from zxbasic.analysis.parts import Parts
from zxbasic.language.lines import split_program
from zxbasic.source.listing import Listing
from zxbasic.tools.renumber.numbering import Numbering
from zxbasic.tools.renumber.pins import Pins


class RenumberedLines(NamedTuple):
    lines: dict[int, bytes]
    numbering: Numbering
    warnings: list[str]


def renumber_lines(
    listing: Listing,
    start: int = 10,
    step: int = 10,
    only: Iterable[int] | None = None,
    parts: Parts | None = None,
    anyway: bool = False,
) -> RenumberedLines:
    """A stored program's lines with their new numbers. Given `only`, the other lines keep theirs.

    Raises ZXBasicError if the numbers do not fit, or if no line can safely move and `anyway` is not given.
    """
    old = {number: body for _, number, body in split_program(listing.program)}
    numbering, notes = Pins(listing, parts or Parts()).numbering(start, step, only, anyway)
    lines = {}
    warnings = [f"line {numbering.new[place[0]]}: {note}" if place else note for note, place in notes]
    for number, new in numbering.new.items():
        changes = numbering.changes(old[number])
        lines[new] = changes.applied_to(old[number])
        warnings += [f"line {new}: {warning}" for _, warning in changes.warnings]
    return RenumberedLines(lines, numbering, warnings)
