"""Choosing the program to list from a tape, and saving what lines can be saved if it is damaged."""

import re
from bisect import bisect_left
from typing import NamedTuple

from zxbasic.errors import Diagnostic, Span
from zxbasic.formats.files import Loaded, listing_of, program_of
from zxbasic.formats.tape import (
    Tape,
    TapeFile,
    first_program,
    tape_files,
)
from zxbasic.language.lines import HEADER_SIZE, LAST_LINE, join_line
from zxbasic.language.parser import check_line
from zxbasic.language.syntax_error import BadSyntax
from zxbasic.source.listing import Listing

_MOST_NAMED = 10

_LINE_START = re.compile(rb"(?=[\x00-\x27].{3} *+[\xce-\xff])", re.S)  # a number, a length and a command


class ProgramToList(NamedTuple):
    listing: Listing  # its warnings say what is damaged, and which programs were left out
    is_whole: bool


def program_to_list(loaded: Loaded, file: str, number: int | None = None) -> ProgramToList:
    """The first program, or what can be saved of it. `number` is the one that `read` was asked for."""
    chosen = _choose(loaded, number is not None) if isinstance(loaded, Tape) else None
    if chosen is None or not isinstance(loaded, Tape):
        return ProgramToList(program_of(loaded, file), is_whole=True)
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
    return ProgramToList(listing._replace(warnings=warnings), is_whole)


def _choose(tape: Tape, is_first_wanted: bool) -> TapeFile | None:
    """The program that LOAD would find; or else one whose header is damaged; or else one that has lost it."""
    start = 0 if is_first_wanted else first_program(tape.blocks)
    files = list(tape_files(tape.blocks))
    if start is not None:
        return next(each for each in files if each.start == start)
    without_header = (each for each in files if not each.header and each.number and salvage(each).program)
    return next((each for each in files if each.is_program), None) or next(without_header, None)


class Salvage(NamedTuple):
    program: bytes
    variables: bytes
    losses: list[str]


class _Line(NamedTuple):
    start: int  # in bits, from the start of the data
    number: int
    length: int  # as the line gives it
    text: bytes  # with its ENTER; less than `length` if the data ends first

    @property
    def end(self) -> int:
        return self.start + 8 * (HEADER_SIZE + self.length)

    @property
    def is_complete(self) -> bool:
        return self.number <= LAST_LINE and len(self.text) == self.length and self.text.endswith(b"\r")

    @property
    def is_valid(self) -> bool:
        try:
            check_line(self.text[:-1])
        except BadSyntax:
            return False
        return True


class _Bits:
    """Data in which a line may start at any bit, since a gap in a recording loses any number of them."""

    def __init__(self, data: bytes) -> None:
        value, self.size = int.from_bytes(data), 8 * len(data)
        self._shifted = [(value << shift).to_bytes(len(data) + 1)[1:] for shift in range(8)]
        self._starts = sorted(
            8 * match.start() + shift
            for shift, shifted in enumerate(self._shifted)
            for match in _LINE_START.finditer(shifted)
        )

    def line_at(self, start: int) -> _Line:
        data, offset = self._shifted[start % 8], start // 8
        number = int.from_bytes(data[offset : offset + 2])
        length = int.from_bytes(data[offset + 2 : offset + HEADER_SIZE], "little")
        return _Line(start, number, length, data[offset + HEADER_SIZE : offset + HEADER_SIZE + length])

    def next_sure_line(self, start: int) -> _Line | None:
        places = range(bisect_left(self._starts, start), len(self._starts))
        lines = (self.line_at(self._starts[place]) for place in places)
        return next((line for line in lines if line.is_complete and line.is_valid), None)


def salvage(file: TapeFile) -> Salvage:
    """Follow the lines by their lengths. Where that fails, keep what is left of one and find the next."""
    data = file.data
    size = file.header.second if file.header and file.start not in file.faults else len(data)
    bits = _Bits(data[:size])
    lines: list[tuple[int, bytes]] = []
    losses = []
    start = 0
    while start + 8 * HEADER_SIZE < bits.size:
        line = bits.line_at(start)
        if line.is_complete:
            lines.append((line.number, line.text[:-1]))
            losses += [] if line.is_valid else [f"line {line.number} is damaged"]
            start = line.end
            continue
        following = bits.next_sure_line(start + 1)
        start = following.start if following else bits.size
        previous = lines[-1][0] if lines else 0
        if previous < line.number < (following.number if following else LAST_LINE + 1) and file.header:
            kept = line.text[: max(0, (start - line.start) // 8 - HEADER_SIZE)]
            lines.append((line.number, kept.removesuffix(b"\r")))
            losses.append(f"line {line.number} is damaged, and lines just after it may be lost")
        elif following:
            losses.append(f"something is lost before line {following.number}")
        elif lines:
            losses.append(f"whatever followed line {previous} is lost")
    if len(data) < size and lines and not losses:
        losses.append(f"whatever followed line {lines[-1][0]} is lost")
    has_variables = file.header and len(data) == file.header.length and start == bits.size
    return Salvage(
        b"".join(join_line(*line) for line in lines), data[size:] if has_variables else b"", losses
    )
