"""The programs on a tape that the playground has opened: which is the main one, and where its loader starts.

A program is known by its number in the tape's catalogue. None means the first.
"""

from zxbasic import formats
from zxbasic.analysis import needs
from zxbasic.analysis.statements import statements_of
from zxbasic.errors import FileError
from zxbasic.formats.files import listing_of
from zxbasic.formats.folder import blocks_of
from zxbasic.formats.tape import PROGRAM, TapeFile, tape_files


def programs(tape: formats.Tape) -> list[TapeFile]:
    return [each for each in tape_files(tape.blocks) if each.is_program and each.block is not None]


def main_program(tape: formats.Tape) -> TapeFile | None:
    """The longest of the first whole program and those that it LOADs, one after another."""
    chain: list[TapeFile] = []
    for each in programs(tape):
        if chain and not _loads_a_program(chain[-1]):
            break
        if chain or not each.faults:
            chain.append(each)
    return max(chain or programs(tape), key=lambda each: len(listing_of(each).program), default=None)


def listing(tape: formats.Tape, number: int | None) -> formats.Listing:
    """Raises FileError if there is no such program."""
    if file := _find(tape, number):
        return listing_of(file)
    raise FileError("the tape holds no BASIC program")


def wound_to(tape: formats.Tape, number: int | None) -> formats.Tape:
    """The tape from a program's loader on, or from the program if it has none. The earlier files follow."""
    start = _loader_start(tape, number)
    return formats.Tape(tape.blocks[start:] + tape.blocks[:start], [])


def with_listing(tape: formats.Tape, number: int | None, new: formats.Listing, name: bytes) -> formats.Tape:
    """The tape, wound to a program, with a listing in that program's place. `name` is for a new program."""
    file = _find(tape, number)
    if not (file and file.header):
        return formats.Tape(blocks_of(new, name, "") + tape.blocks, [])
    start, blocks = _loader_start(tape, number), list(tape.blocks)
    blocks[file.start : file.start + 2] = blocks_of(new, file.header.name, "")
    return formats.Tape(blocks[start:] + blocks[:start], [])


def _find(tape: formats.Tape, number: int | None) -> TapeFile | None:
    return next((each for each in programs(tape) if number in (None, each.number)), None)


def _loader_start(tape: formats.Tape, number: int | None) -> int:
    """The index of the first block that is needed."""
    found, file = programs(tape), _find(tape, number)
    index = found.index(file) if file else 0
    while index and not found[index - 1].faults and _loads_a_program(found[index - 1]):
        index -= 1
    return found[index].start if index else 0


def _loads_a_program(file: TapeFile) -> bool:
    uses = needs.tape_uses(statements_of(listing_of(file).program))
    return any(use.keyword in ("LOAD", "MERGE") and use.kind == PROGRAM for use in uses)
