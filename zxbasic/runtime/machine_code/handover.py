"""Finding where the ROM's interpreter has got to, so that zxbasic can go on from there."""

from typing import TYPE_CHECKING

from zxbasic.language.charset import ENTER
from zxbasic.language.lines import HEADER_SIZE, split_statements
from zxbasic.machine import sysvars as sv
from zxbasic.machine.memory import END_MARK, word
from zxbasic.runtime.state.program import Ending, Line, Statement

if TYPE_CHECKING:
    from zxbasic.runtime.execution.runtime import Runtime


_AREAS = (sv.CHANS, sv.PROG, sv.VARS, sv.E_LINE, sv.WORKSP, sv.STKEND)
_LONGEST_STRAY_LINE = 1024  # text that the code keeps for itself may have no end


def holds_basic(memory: bytearray) -> bool:
    """False if machine code has used the system variables for something else, as a game may."""
    areas = [word(memory, pointer) for pointer in _AREAS]
    is_closed = all(memory[word(memory, following) - 1] == END_MARK for following in (sv.E_LINE, sv.WORKSP))
    return is_closed and sorted(areas) == areas and areas[0] >= sv.CHANNELS


def statement_at(rt: "Runtime", address: int) -> Statement:
    """The statement that holds an address. Text outside the program becomes the direct command."""
    line = rt.program.line_at(address)
    if line and address <= line.address + HEADER_SIZE + len(line.body):
        start = line.address + HEADER_SIZE
    else:
        line, start = _adopt_command(rt, address)
    return next(
        (each for each in reversed(line.statements) if start + each.start <= address), line.statements[0]
    )


def adopt_edit_line(rt: "Runtime") -> Line:
    return _adopt_command(rt, word(rt.memory, sv.E_LINE))[0]


def take_position(rt: "Runtime") -> None:
    """Have a report give the line and statement that PPC and SUBPPC do."""
    line, number = word(rt.memory, sv.PPC), rt.memory[sv.SUBPPC]
    if rt.current is None or (rt.current.line.number, rt.current.number) != (line, number):
        rt.current = Ending(Line(line, 0, b""), number)


def _adopt_command(rt: "Runtime", address: int) -> tuple[Line, int]:
    memory = rt.memory
    start, end = word(memory, sv.E_LINE), word(memory, sv.WORKSP) - 2
    if not start <= address <= end or memory[end] != ENTER:
        start = address
        end = start + split_statements(bytes(memory[start : start + _LONGEST_STRAY_LINE]))[-1][1]
    rt.program.set_direct(bytes(memory[start:end]), start)
    rt.addresses.note_layout()
    return rt.program.direct, start
