"""Writing BASIC's state back for machine code, and reading it again afterwards.

For speed, as a routine may be called thousands of times a second, only what has changed is converted.
"""

import re
import struct
from dataclasses import dataclass

from zxbasic import sysvars as sv
from zxbasic.language.charset import ENTER
from zxbasic.language.lines import HEADER_SIZE, split_statements
from zxbasic.machine.memory import END_MARK, word, write
from zxbasic.runtime.state.addresses import WatchedAddresses
from zxbasic.runtime.state.lines import Ending, Line, Statement
from zxbasic.runtime.state.program import Program
from zxbasic.runtime.state.progress import Progress
from zxbasic.runtime.state.variable_area import VariableArea, image
from zxbasic.runtime.state.variables import Array, Scalar, StoredVariable, Text, Variables

_FEW = 64  # more changed bytes than this are not worth taking one at a time
_VARS_AND_PROG = struct.Struct("<H6xH")


def differences(old: bytes | bytearray, new: bytes | bytearray) -> list[int]:
    """The offsets at which two runs of bytes, of one length, differ."""
    if old == new:
        return []
    mixed = (int.from_bytes(old) ^ int.from_bytes(new)).to_bytes(len(old))
    return [found.start() for found in re.finditer(rb"[^\0]", mixed)]


@dataclass(eq=False, repr=False)
class Exchange:
    """Remembers what it wrote, to see what the code has changed."""

    memory: bytearray
    program: Program
    variables: Variables
    area: VariableArea
    addresses: WatchedAddresses

    def __post_init__(self) -> None:
        self._images: dict[StoredVariable, tuple[object, bytes]] = {}
        self._layout = (0, 0)
        self._program, self._variables = bytearray(), b""

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_images": {}}

    def write_back(self) -> None:
        self._layout = _, start = self._read_layout()
        images = b"".join([self._image(variable) for variable in self.variables.order])
        self._variables = b"%b%c" % (images, self.variables.end_mark)
        write(self.memory, start, self._variables)
        self.addresses.write_back_state()
        self._program = self.memory[self._layout[0] : start]

    def take_back(self) -> None:
        addresses = self.addresses
        if self._read_layout() == self._layout and self._take_variables():
            self._take_program()
            addresses.take_back_state()
        else:
            addresses.take_back()

    def _read_layout(self) -> tuple[int, int]:
        variables, program = _VARS_AND_PROG.unpack_from(self.memory, sv.VARS)
        return program, variables

    def _image(self, variable: StoredVariable) -> bytes:
        if type(variable) is Array:
            variable.image = variable.image or image(variable)
            return variable.image
        if type(variable) is Scalar and not (variable.loop or variable.odd_bytes):
            value: object = variable.value
        elif type(variable) is Text and variable.value is not None:
            value = variable.value
        else:
            return image(variable)
        known = self._images.get(variable)
        if known is None or known[0] is not value:  # unlike ==, this tells 1 from 1.0
            known = self._images[variable] = value, image(variable)
        return known[1]

    def _take_variables(self) -> bool:
        """False if they must all be read again."""
        _, start = self._layout
        now = self.memory[start : start + len(self._variables)]
        if now == self._variables:
            return True
        if len(now) != len(self._variables):
            return False
        changed = differences(self._variables, now)
        return len(changed) <= _FEW and all(
            self.area.poke_contents(offset, now[offset]) for offset in changed
        )

    def _take_program(self) -> None:
        """Code that lives in a REM often keeps its data there too."""
        start, end = self._layout
        changed = differences(self._program, self.memory[start:end])
        if len(changed) > _FEW:
            return self.program.reindex()
        for offset in changed:
            self.program.note_poke(start + offset)
        return None


# Finding where the ROM's interpreter has got to, so that zxbasic can go on from there.

_AREAS = (sv.CHANS, sv.PROG, sv.VARS, sv.E_LINE, sv.WORKSP, sv.STKEND)
_LONGEST_OUTSIDE_LINE = 1024  # bytes; BASIC text outside the program may have no ENTER


def holds_basic(memory: bytearray) -> bool:
    """False if machine code has used the system variables for something else, as a game may."""
    areas = [word(memory, pointer) for pointer in _AREAS]
    is_closed = all(memory[word(memory, following) - 1] == END_MARK for following in (sv.E_LINE, sv.WORKSP))
    return is_closed and sorted(areas) == areas and areas[0] >= sv.CHANNELS


@dataclass(eq=False, repr=False)
class Handover:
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
