"""The Z80's registers and memory, and the interface of the core that runs its instructions.

The core is SkoolKit's, in `skoolkit_core.py`, except in a web page, where it is `page_core.py`.
"""

from collections.abc import Callable, Iterable, Set
from functools import cached_property
from typing import Any, Protocol

from zxbasic.copying import state_without
from zxbasic.machine.clock import FRAME
from zxbasic.machine.memory import IS_IN_PAGE, word
from zxbasic.runtime.usr.landmarks import AFTER_USR, END_CALCULATION, INTERRUPT

INTERRUPT_LENGTH = 32  # T-states
_LATEST_INTERRUPT = INTERRUPT_LENGTH + 32  # the T-state of a frame by which its routine has begun
_FLAGS_AT_USR = 0x54  # Z is set, which USR 3190 counts on

# The first bytes of instructions, with conditions and without
CALLS = frozenset((0xCD, *range(0xC4, 0x100, 8)))
RESTARTS = frozenset(range(0xC7, 0x100, 8))
RETURNS = frozenset((0xC9, *range(0xC0, 0x100, 8)))

REGISTER_FILE = (
    *("a", "f", "b", "c", "d", "e", "h", "l", "ixh", "ixl", "iyh", "iyl", "sp", "unused", "i", "r"),
    *("a2", "f2", "b2", "c2", "d2", "e2", "h2", "l2", "pc", "time", "iff", "im", "halted", "memptr"),
)
"""What each of a core's `registers` holds. The order is the one that SkoolKit's core has."""


class Core(Protocol):
    """Runs instructions with the 48K's contention, and an interrupt at the start of each frame.

    It reads ports through its Z80's `read_port`, and adds each OUT to its Z80's `outputs`.
    """

    memory: bytearray
    registers: Any  # an array of integers

    def run(self, until: int, stops: Set[int], likeliest: int) -> None:
        """Run towards the time `until`, and end early at `likeliest` or a stop. `Z80.run` has the rules."""

    def explore(self, until: int) -> set[int]:
        """Run to the time `until`, and return the address of each instruction on the way."""


class _Register:
    def __init__(self, name: str) -> None:
        self._index = REGISTER_FILE.index(name)

    def __get__(self, z80: "Z80", _: type) -> int:
        value: int = z80.registers[self._index]
        return value

    def __set__(self, z80: "Z80", value: int) -> None:
        z80.registers[self._index] = value


class _Pair(_Register):
    """It is made with the name of its high byte."""

    def __get__(self, z80: "Z80", _: type) -> int:
        value: int = z80.registers[self._index] << 8 | z80.registers[self._index + 1]
        return value

    def __set__(self, z80: "Z80", value: int) -> None:
        z80.registers[self._index], z80.registers[self._index + 1] = value >> 8 & 255, value & 255


class Z80:
    """A Z80 with its own copy of memory. `outputs` gathers the time, port and value of each OUT."""

    af, bc, de, hl = map(_Pair, ("a", "b", "d", "h"))
    af2, bc2, de2, hl2 = map(_Pair, ("a2", "b2", "d2", "h2"))
    ix, iy = map(_Pair, ("ixh", "iyh"))
    a, f, i, r = map(_Register, ("a", "f", "i", "r"))
    sp, pc, time = map(_Register, ("sp", "pc", "time"))
    iff, im, halted = map(_Register, ("iff", "im", "halted"))

    def __init__(self, memory: bytearray, read_port: Callable[[int], int]) -> None:
        self._first_memory, self.read_port = memory, read_port
        self._first_registers: tuple[int, ...] = ()
        self.outputs: list[tuple[int, int, int]] = []
        self.is_last_output: Callable[[int, int], bool] | None = None  # given the port and the value

    def __getstate__(self) -> dict[str, object]:
        """A copy makes its own core when it first runs."""
        registers = tuple(self.registers) if "_core" in vars(self) else self._first_registers
        return state_without(self, "_core", "memory", "registers") | {"_first_registers": registers}

    @cached_property
    def _core(self) -> Core:
        core: Core
        if IS_IN_PAGE:
            from zxbasic.runtime.usr.page_core import PageCore

            core = PageCore(self, bytearray(self._first_memory))
        else:
            from zxbasic.runtime.usr.skoolkit_core import SkoolKitCore

            core = SkoolKitCore(self, bytearray(self._first_memory))
        for index, value in enumerate(self._first_registers):
            core.registers[index] = value
        return core

    @cached_property
    def memory(self) -> bytearray:
        return self._core.memory

    @cached_property
    def registers(self) -> Any:
        return self._core.registers

    def set_registers(self, values: Iterable[int]) -> None:
        """Set all of `registers`."""
        for index, value in enumerate(values):
            self.registers[index] = value

    @property
    def is_interrupted(self) -> bool:
        """Whether it has just accepted an interrupt, and is at the first instruction of the routine."""
        if self.iff or self.time % FRAME > _LATEST_INTERRUPT:
            return False
        return self.pc == (word(self.memory, self.i << 8 | 255) if self.im == 2 else INTERRUPT)

    @property
    def return_address(self) -> int:
        return word(self.memory, self.sp)

    def leave_routine(self) -> None:
        """RET."""
        self.pc, self.sp = self.return_address, self.sp + 2 & 0xFFFF

    def set_for_usr(self, address: int, stack_pointer: int, stack_end: int) -> None:
        """Set the registers as USR leaves them for its code."""
        self.pc, self.sp, self.a, self.f = address, stack_pointer, address & 255, _FLAGS_AT_USR
        self.bc, self.de, self.hl, self.hl2 = address, stack_end, AFTER_USR, END_CALCULATION

    def step(self) -> None:
        """Run one instruction, and accept an interrupt after it if one is due."""
        self._core.explore(self.time + 1)

    def explore(self, until: int) -> set[int]:
        """Run to the time `until`, and return the address of each instruction on the way."""
        return self._core.explore(until)

    def run(self, until: int, stops: Set[int], likeliest: int) -> None:
        """Run at least one instruction, towards the time `until`. It may end sooner.

        It ends on reaching `likeliest` or any of the `stops`, and after an OUT that `is_last_output`. PC must
        not be at one of the `stops` to begin with. A port may be read only once, and its value used again.
        """
        self._core.run(until, stops, likeliest)
