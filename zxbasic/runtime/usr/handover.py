"""Finding what machine code has changed, and where it has left the ROM's interpreter."""

import re

from zxbasic import sysvars as sv
from zxbasic.language.charset import ENTER
from zxbasic.language.lines import HEADER_SIZE, split_statements
from zxbasic.machine.memory import END_MARK, word
from zxbasic.runtime import MachinePart
from zxbasic.runtime.state.addresses import WatchedAddresses
from zxbasic.runtime.state.lines import Ending, Line, Statement
from zxbasic.runtime.state.program import Program
from zxbasic.runtime.state.progress import Progress


def differences(old: bytes | bytearray, new: bytes | bytearray) -> list[int]:
    """The offsets at which two runs of bytes, of one length, differ."""
    if old == new:
        return []
    mixed = (int.from_bytes(old) ^ int.from_bytes(new)).to_bytes(len(old))
    return [found.start() for found in re.finditer(rb"[^\0]", mixed)]


_AREAS = (sv.CHANS, sv.PROG, sv.VARS, sv.E_LINE, sv.WORKSP, sv.STKEND)
_LONGEST_OUTSIDE_LINE = 1024  # bytes; BASIC text outside the program may have no ENTER


def holds_basic(memory: bytearray) -> bool:
    """False if machine code has used the system variables for something else, as a game may."""
    areas = [word(memory, pointer) for pointer in _AREAS]
    is_closed = all(memory[word(memory, following) - 1] == END_MARK for following in (sv.E_LINE, sv.WORKSP))
    return is_closed and sorted(areas) == areas and areas[0] >= sv.CHANNELS


class Handover(MachinePart):
    """Reads the ROM's position from the system variables."""

    memory: bytearray
    program: Program
    addresses: WatchedAddresses
    progress: Progress

    def statement_at(self, address: int) -> Statement:
        """The statement that holds an address. Text outside the program becomes the direct command."""
        line = self.program.line_at(address)
        if line and address <= line.address + HEADER_SIZE + len(line.body):
            start = line.address + HEADER_SIZE
        else:
            line, start = self._adopt_command(address)
        return next(
            (each for each in reversed(line.statements) if start + each.start <= address), line.statements[0]
        )

    def adopt_edit_line(self) -> Line:
        return self._adopt_command(word(self.memory, sv.E_LINE))[0]

    def take_position(self) -> None:
        """Have a report give the line and statement that PPC and SUBPPC do."""
        line, number = word(self.memory, sv.PPC), self.memory[sv.SUBPPC]
        if self.progress.current is None or (
            self.progress.current.line.number,
            self.progress.current.number,
        ) != (line, number):
            self.progress.current = Ending(Line(line, 0, b""), number)

    def _adopt_command(self, address: int) -> tuple[Line, int]:
        memory = self.memory
        start, end = word(memory, sv.E_LINE), word(memory, sv.WORKSP) - 2
        if not start <= address <= end or memory[end] != ENTER:
            start = address
            end = start + split_statements(bytes(memory[start : start + _LONGEST_OUTSIDE_LINE]))[-1][1]
        self.program.set_direct(bytes(memory[start:end]), start)
        self.addresses.note_layout()
        return self.program.direct, start
