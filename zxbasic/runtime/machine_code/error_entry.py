"""What a program's own error routine, at the address that ERR_SP leads to, finds in the registers."""

from typing import TYPE_CHECKING

from zxbasic.machine import sysvars as sv
from zxbasic.machine.memory import set_word, word
from zxbasic.reports import Code
from zxbasic.runtime.machine_code import landmarks
from zxbasic.runtime.state.lines import Ending, Statement

if TYPE_CHECKING:
    from zxbasic.runtime.machine_code.z80 import Z80

_SIGN, _HALF_CARRY, _EVEN_PARITY = 0x80, 0x10, 0x04  # flags
_BEYOND_LINES = 0xC0  # the bits of a line number's high byte that end the program


def set_error_registers(z80: "Z80", memory: bytearray, code: int, statement: Statement | None) -> None:
    """Set those that are the same however the error came about. The rest are the ROM's scratch values."""
    z80.hl2 = landmarks.END_CALCULATION
    if isinstance(statement, Ending) and not statement.code:  # the ROM has just tested the next line's number
        z80.hl = word(memory, sv.NXTLIN)
        z80.a = memory[z80.hl] & _BEYOND_LINES
        z80.f = z80.a & _SIGN | _HALF_CARRY | _EVEN_PARITY * (z80.a == _BEYOND_LINES)
        z80.bc = 0
        return
    z80.hl = word(memory, sv.STKBOT)  # it has just emptied the calculator stack
    if code != Code.OUT_OF_MEMORY:
        set_word(memory, sv.X_PTR, word(memory, sv.CH_ADD))
