"""Putting a program in memory, as LOAD, MERGE and typing a line do; and a listing's assets."""

from bisect import bisect_left
from collections.abc import Mapping
from typing import Any

from zxbasic import sysvars as sv
from zxbasic.language.lines import HEADER_SIZE, join_line, split_program
from zxbasic.machine import memory as ram
from zxbasic.machine.memory import END_MARK, STACK_MARK, set_word, word
from zxbasic.runtime import MachinePart
from zxbasic.runtime.state.addresses import WatchedAddresses
from zxbasic.runtime.state.program import Program
from zxbasic.runtime.state.variable_area import VariableArea
from zxbasic.runtime.state.variables import SPARE_AFTER_LOAD, Variables
from zxbasic.source.assets import Assets


class Installer(MachinePart):
    """Replaces the program, and moves the variables and DATADD to match."""

    memory: bytearray
    program: Program
    variables: Variables
    area: VariableArea
    addresses: WatchedAddresses

    def install(self, program: bytes, variables: bytes | None = None) -> None:
        """Replace the program, and the variables too if given. Report 4 if they do not fit."""
        memory, start = self.memory, word(self.memory, sv.PROG)
        old_end, end = word(memory, sv.VARS), start + len(program)
        growth = end - old_end + (0 if variables is None else len(variables) - self.variables.size)
        if growth > 0:
            self.variables.need(growth + SPARE_AFTER_LOAD)
        self._move_data_pointer(program)
        ram.write(memory, start, program)
        ram.write(memory, end, (variables or b"") + bytes([END_MARK]))  # the last line looks at what follows
        set_word(memory, sv.VARS, end)
        self.program.reindex(has_moved=True)
        if variables is not None:
            self.area.replace(variables)
        self.addresses.poked_position = None
        self.addresses.note_layout()

    def merge(self, program: bytes, variables: bytes) -> None:
        """Add the lines of `program`, in place of any with the same numbers, and replace the variables.

        The ROM moves its pointers as it takes each line in. A new line that lands just where NXTLIN points
        pushes that on, so the running line is followed by the next one that has stayed as it was.
        """
        start, end, running = word(self.memory, sv.PROG), word(self.memory, sv.VARS), self.addresses.position
        pointers = [
            word(self.memory, sv.DATADD),
            *((running.separator, running.next_line) if running else ()),
        ]
        lines = [(line.number, join_line(line.number, line.body)) for line in self.program.lines]
        at, address, is_running_line_kept = 0, start, True
        for _, number, body in split_program(program):
            while at < len(lines) and lines[at][0] < number:
                at, address = at + 1, address + len(lines[at][1])
            new = join_line(number, body)
            old = lines.pop(at)[1] if at < len(lines) and lines[at][0] == number else b""
            lines.insert(at, (number, new))
            pointers = [_moved(pointer, address, len(old), len(new)) for pointer in pointers]
            is_running_line_kept &= not (old and running and running.line == number)
            at, address = at + 1, address + len(new)
        self.install(b"".join(line for _, line in lines) + hidden_bytes(self.program.area), variables)
        set_word(self.memory, sv.DATADD, pointers[0])
        if running and running.separator < end and is_running_line_kept:
            self.addresses.poked_position = running._replace(separator=pointers[1], next_line=pointers[2])

    def place(self, assets: Assets) -> None:
        """Do what the loader on a tape does: lower RAMTOP, load each asset, and point CHARS at the font."""
        if assets.ramtop and assets.ramtop < word(self.memory, sv.RAMTOP):
            set_word(self.memory, sv.RAMTOP, assets.ramtop)
            self.memory[assets.ramtop] = STACK_MARK
            self.addresses.move_stack(assets.ramtop)
        for asset in assets.items:
            self.addresses.write(asset.address, asset.data)
        if assets.chars:
            self.addresses.write(sv.CHARS, assets.chars.to_bytes(2, "little"))

    def _move_data_pointer(self, program: bytes) -> None:
        """READ keeps its place if the line that it has reached is still in the program."""
        pointer, start = word(self.memory, sv.DATADD), word(self.memory, sv.PROG)
        if pointer >= start - 1 and program.startswith(self.memory[start : pointer + 1]):
            return  # nothing before it has changed, and so the lines need not be indexed
        line = self.program.line_at(pointer)
        found = program.find(self.memory[line.address : pointer + 1]) if line else -1
        set_word(
            self.memory,
            sv.DATADD,
            pointer - line.address + start + found if line and found >= 0 else start - 1,
        )


def _moved(pointer: int, address: int, old_length: int, new_length: int) -> int:
    """Where the ROM leaves a pointer when it deletes the line at `address`, and makes room for another."""
    if pointer > address:
        pointer -= old_length
    return pointer + new_length if pointer >= address else pointer


# Storing and deleting numbered lines


def hidden_bytes(area: bytes) -> bytes:
    """What follows a program's last line, such as lines numbered 16384 and over. Editing keeps it."""
    ends = [offset + HEADER_SIZE + word(area, offset + 2) for offset, _, _ in split_program(area)]
    return area[max(ends, default=0) :]


class SortedLines:
    """The lines of the program that was last edited, kept so that the next edit need not split it again."""

    def __init__(self) -> None:
        self._area = self._hidden = b""
        self._numbers: list[int] = []
        self._lines: list[bytes] = []  # each with its number, length and ENTER

    def __reduce__(self) -> tuple[Any, ...]:
        return SortedLines, ()

    def edited(self, area: bytes, edits: Mapping[int, bytes]) -> bytes:
        """The program `area` in the order of its numbers, with new lines. An empty one deletes its line."""
        if area != self._area:
            found = sorted(
                ((number, body) for _, number, body in split_program(area)), key=lambda line: line[0]
            )
            self._numbers, self._lines = [number for number, _ in found], [join_line(*line) for line in found]
            self._hidden = hidden_bytes(area)
        for number, body in edits.items():
            old = slice(bisect_left(self._numbers, number), bisect_left(self._numbers, number + 1))
            self._numbers[old], self._lines[old] = ([number], [join_line(number, body)]) if body else ([], [])
        self._area = b"".join(self._lines) + self._hidden
        return self._area
