"""What is on a tape, as text: its catalogue, and the listing of a program that may be damaged."""

from typing import NamedTuple

from zxbasic.errors import Diagnostic, Span, printable
from zxbasic.formats.files import Loaded, listing_of, program_of
from zxbasic.formats.tape import (
    CHARACTER_ARRAY,
    CODE,
    PROGRAM,
    Header,
    Tape,
    TapeFile,
    first_program,
    tape_files,
)
from zxbasic.formats.tape.blocks import KIND_NAMES
from zxbasic.formats.tape.salvage import salvage
from zxbasic.language.lines import NO_AUTOSTART
from zxbasic.source.listing import Listing

_MOST_NAMED = 10


class Chosen(NamedTuple):
    listing: Listing  # its warnings say what is damaged, and which programs were left out
    is_whole: bool


def catalogue(blocks: list[bytes]) -> str:
    """A row for each file: its number, kind, name, length, and line or address; and any damage."""
    return "".join(printable(_row(each)).rstrip() + "\n" for each in tape_files(blocks))


def _row(file: TapeFile) -> str:
    header = file.header
    if header:
        kind, name, length, place = (
            KIND_NAMES[header.kind],
            f'"{header.title}"',
            header.length,
            _place(header),
        )
    else:
        kind, name, length = "no header" if file.number else "fragment", "", len(file.data)
        place = f"flag {file.block[0]}" if file.block else ""
    damage = "; ".join(f"block {index + 1} {fault}" for index, fault in file.faults.items())
    return f"{file.number or '':>3}  {kind:15}  {name:12}  {length:5}  {place:10}  {damage}"


def _place(header: Header) -> str:
    """What follows the name in the SAVE that made it."""
    if header.kind == PROGRAM:
        return f"LINE {header.first}" if header.first < NO_AUTOSTART else ""
    if header.kind == CODE:
        return f"CODE {header.first}"
    letter = chr(0x60 | header.first >> 8 & 0x1F)
    return f"DATA {letter}{'$' * (header.kind == CHARACTER_ARRAY)}()"


def program_to_list(loaded: Loaded, file: str, number: int | None = None) -> Chosen:
    """The first program, or what can be saved of it. `number` is the one that `read` was asked for."""
    chosen = _choose(loaded, number is not None) if isinstance(loaded, Tape) else None
    if chosen is None or not isinstance(loaded, Tape):
        return Chosen(program_of(loaded, file), is_whole=True)
    listing, notes = listing_of(chosen), []
    is_whole = chosen.is_program and not chosen.faults
    if not is_whole:
        program, variables, losses = salvage(chosen)
        listing = listing._replace(program=program, variables=variables)
        notes = losses[:_MOST_NAMED] + ["and so are later parts"] * (len(losses) > _MOST_NAMED)
        saved = (
            "this is what can be saved of {}; check each line" if program else "nothing can be saved of {}"
        )
        notes.append(saved.format(chosen.describe()))
    others = [each for each in tape_files(loaded.blocks) if each.is_program and each.start != chosen.start]
    if others and number is None:
        names = ", ".join(
            f'{each.number} "{each.header.title}"' for each in others[:_MOST_NAMED] if each.header
        )
        more = f" and {len(others) - _MOST_NAMED:,} more" * (len(others) > _MOST_NAMED)
        notes.append(f"the tape has other programs, which --program N lists: {names}{more}")
    warnings = loaded.warnings + [Diagnostic(note, Span(file)) for note in notes]
    return Chosen(listing._replace(warnings=warnings), is_whole)


def _choose(tape: Tape, is_first_wanted: bool) -> TapeFile | None:
    """The program that LOAD would find; or else one whose header is damaged; or else one that has lost it."""
    start = 0 if is_first_wanted else first_program(tape.blocks)
    files = list(tape_files(tape.blocks))
    if start is not None:
        return next(each for each in files if each.start == start)
    without_header = (each for each in files if not each.header and each.number and salvage(each).program)
    return next((each for each in files if each.is_program), None) or next(without_header, None)
