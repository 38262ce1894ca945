"""Telling when a step through machine code is over."""

from math import inf
from typing import Literal, TypeAlias

from zxbasic.machine.memory import SIZE
from zxbasic.runtime.usr.landmarks import AFTER_USR
from zxbasic.runtime.usr.z80 import CALLS, RESTARTS, RETURNS, Z80

StepKind: TypeAlias = Literal["in", "over", "out"]

_EXTENDED = 0xED
_EXTENDED_RETURNS = (0x45, 0x4D)  # RETN and RETI
_REPEATING = frozenset((*range(0xB0, 0xB4), *range(0xB8, 0xBC)))  # LDIR and its like
_JUMP_TO_HL = 0xE9
_PREFIXED_JUMPS = (b"\xdd\xe9", b"\xfd\xe9")
_PREFIXED_RETURNS = (*_PREFIXED_JUMPS, *(bytes([_EXTENDED, code]) for code in _EXTENDED_RETURNS))


class InterruptFilter:
    """Is shown each instruction in turn, and picks out those that a step may stop before.

    A step passes over an interrupt routine, and the wait in a HALT.
    """

    def __init__(self) -> None:
        self._sp: int | None = None  # what SP will be when the interrupt routine has returned

    @property
    def is_in_interrupt(self) -> bool:
        return self._sp is not None

    def shows(self, z80: Z80) -> bool:
        if self._sp is not None and z80.sp >= self._sp:
            self._sp = None
        if self._sp is None and z80.is_interrupted:
            self._sp = z80.sp + 2
        return self._sp is None and not z80.halted


class CodeStep:
    """One step, from the instruction that the run is stopped at; or else from BASIC, into the next USR.

    `is_over` must be called as a `CodeTracer` with these `addresses` and `due` would be.
    """

    def __init__(self, kind: StepKind, is_in_code: bool) -> None:
        self._kind = kind
        self._start(is_in_code)

    def _start(self, is_in_code: bool) -> None:
        self.addresses: frozenset[int] = frozenset()
        self.due = 0 if is_in_code or self._kind == "in" else inf
        self._is_in_code, self._filter = is_in_code, InterruptFilter()
        self._last: tuple[int, int, bytes] | None = None  # PC, SP and the first two bytes
        self._caller_sp: int | None = None  # while a subroutine is being passed over

    def note_end_of_code(self) -> None:
        self._start(is_in_code=False)

    def is_over(self, z80: Z80) -> bool:
        if not self._is_in_code:
            self.due = inf  # for other code, such as a channel's routine
            return self._kind == "in" and (z80.return_address, z80.bc) == (AFTER_USR, z80.pc)
        if self._caller_sp is not None:
            return self._is_over_after_subroutine(z80, self._caller_sp)
        if self._last and not self._filter.shows(z80):
            return False
        last, self._last = self._last, (z80.pc, z80.sp, bytes(z80.memory[z80.pc : z80.pc + 2]) + b"\0")
        if last is None or self._kind == "in":
            return last is not None
        pc, sp, data = last
        if (data[0] in CALLS or data[0] in RESTARTS) and z80.sp == (sp - 2) % SIZE:
            return self._is_over_after_subroutine(z80, sp, is_start=True)
        if self._kind == "over":
            return not (data[0] == _EXTENDED and data[1] in _REPEATING and z80.pc == pc)
        is_return = data[0] in RETURNS or (data[0] == _EXTENDED and data[1] in _EXTENDED_RETURNS)
        return is_return and z80.sp != sp

    def _is_over_after_subroutine(self, z80: Z80, caller_sp: int, is_start: bool = False) -> bool:
        """For speed, it looks only at each instruction that may return, and at the one after that.

        To wait for the address after the CALL would not do, as a subroutine may take data from there.
        """
        if is_start:
            self._caller_sp, self._filter = caller_sp, InterruptFilter()
            self.addresses = _possible_returns(z80.memory)
        elif not self.due:  # the instruction before may have returned
            if not self._filter.shows(z80):
                return False
            if z80.sp >= caller_sp:
                self._caller_sp, self.addresses, self._last = None, frozenset(), None
                return self._kind == "over" or self.is_over(z80)
        self.due = 0 if z80.pc in self.addresses else inf
        return False


def _possible_returns(memory: bytearray) -> frozenset[int]:
    """Each address that holds a RET, RETI or RETN, or a JP (HL), (IX) or (IY), be it code or data."""
    return frozenset(
        at
        for at, byte in enumerate(memory)
        if byte in RETURNS
        or byte == _JUMP_TO_HL
        or (byte > 0xDC and memory[at : at + 2] in _PREFIXED_RETURNS)
    )
