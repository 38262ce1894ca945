"""SkoolKit's Z80, made to stop at any of several addresses. Only this module imports SkoolKit."""

from collections.abc import Callable, Set
from functools import cached_property
from typing import Any

import skoolkit
from skoolkit import simutils
from skoolkit.pagingtracer import Memory

from zxbasic import sysvars as sv
from zxbasic.copying import state_without
from zxbasic.formats.snapshot import BANKS_48K, REGISTERS, Snapshot, SoundRegisters, State128
from zxbasic.language.charset import ENTER
from zxbasic.machine.board import USUAL_PAGING, is_paging_port
from zxbasic.machine.clock import FRAME
from zxbasic.machine.memory import EDITOR_ROM, PAGING_ROUTINES, RAM, genuine_rom, word
from zxbasic.machine.ports import NO_DEVICE, NO_KEYS
from zxbasic.machine.sound_chip import ADDRESS_LINES, DATA_PORT, SELECT_PORT
from zxbasic.models import SPECTRUM_128
from zxbasic.runtime.usr.landmarks import AFTER_PROMPTS, AFTER_USR, END_CALCULATION

INTERRUPT_LENGTH = 32  # T-states
_FLAGS_AT_USR = 0x54  # Z is set, which USR 3190 counts on
_SHORTEST_STRETCH = 1024  # T-states
_WITHIN_OUT = 4  # T-states before an output's time, at which its OUT instruction is still running


class _Register:
    def __init__(self, index: int) -> None:
        self._index = index

    def __get__(self, z80: "Z80", _: type) -> int:
        value: int = z80.registers[self._index]
        return value

    def __set__(self, z80: "Z80", value: int) -> None:
        z80.registers[self._index] = value


class _Pair(_Register):
    def __get__(self, z80: "Z80", _: type) -> int:
        value: int = z80.registers[self._index] << 8 | z80.registers[self._index + 1]
        return value

    def __set__(self, z80: "Z80", value: int) -> None:
        z80.registers[self._index], z80.registers[self._index + 1] = value >> 8 & 255, value & 255


class Z80:
    """A Z80 with its own copy of memory. `outputs` gathers the time, port and value of each OUT."""

    af, bc, de, hl = map(_Pair, (simutils.A, simutils.B, simutils.D, simutils.H))
    af2, bc2, de2, hl2 = map(_Pair, (simutils.xA, simutils.xB, simutils.xD, simutils.xH))
    ix, iy = map(_Pair, (simutils.IXh, simutils.IYh))
    a, f, i, r = map(_Register, (simutils.A, simutils.F, simutils.I, simutils.R))
    sp, pc, time = map(_Register, (simutils.SP, simutils.PC, simutils.T))
    iff, im, halted = map(_Register, (simutils.IFF, simutils.IM, simutils.HALT))

    border = 0  # SkoolKit wants whatever serves its ports to have one

    def __init__(self, memory: bytearray, read_port: Callable[[int], int]) -> None:
        self._first_memory, self._read_port = memory, read_port
        self._first_registers: tuple[int, ...] = ()
        self.outputs: list[tuple[int, int, int]] = []
        self.is_last_output: Callable[[int, int], bool] | None = None  # given the port and the value
        self._stretch = FRAME

    def __getstate__(self) -> dict[str, object]:
        """A copy makes its own core when it first runs."""
        registers = tuple(self.registers) if "_core" in vars(self) else self._first_registers
        return state_without(self, "_core", "_trace", "memory", "registers") | {"_first_registers": registers}

    @cached_property
    def _core(self) -> Any:
        core = simutils.from_memory(skoolkit.CCMIOSimulator or _python_core(), bytearray(self._first_memory))
        for index, value in enumerate(self._first_registers):
            core.registers[index] = value
        core.set_tracer(self)
        return core

    @cached_property
    def _trace(self) -> Any:
        return getattr(self._core, "trace", self._trace_in_python)

    @cached_property
    def memory(self) -> bytearray:
        memory: bytearray = self._core.memory
        return memory

    @cached_property
    def registers(self) -> Any:
        return self._core.registers

    def read_port(self, registers: Any, port: int) -> int:
        return self._read_port(port)

    def write_port(self, registers: Any, port: int, value: int, delay: int) -> None:
        self.outputs.append((registers[simutils.T] + delay, port, value))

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
        self._run(None, self.time + 1, None)

    def explore(self, until: int) -> set[int]:
        """Run to the time `until`, and return the address of each instruction on the way."""
        visited: set[int] = set()
        self._run(None, until, visited)
        return visited

    def run(self, until: int, stops: Set[int], likeliest: int) -> None:
        """Run towards the time `until`, but not past any of the `stops`, or an OUT that `is_last_output`.

        The core can stop at only one address, and planting traps would change a ROM that programs read.
        So it aims for the `likeliest` stop and records where it goes. If it has passed another stop, the
        same stretch is run again, to end there.
        """
        memory, registers, outputs = self.memory.copy(), self.registers[:], len(self.outputs)
        until, stop = min(until, registers[simutils.T] + self._stretch), likeliest
        while True:
            visited: set[int] = set()
            self._run(stop, until, visited)
            if not visited.isdisjoint(stops):
                stop = min(visited.intersection(stops))
            elif self.outputs and (last := self._time_of_last_output(until)) < until:
                until = last
            else:
                break
            self.memory[:], self.registers[:] = memory, registers
            del self.outputs[outputs:]
        self._stretch = min(2 * self._stretch, FRAME) if stop == likeliest else _SHORTEST_STRETCH

    def _time_of_last_output(self, otherwise: int) -> int:
        is_last = self.is_last_output
        return next(
            (time - _WITHIN_OUT for time, *output in self.outputs if is_last and is_last(*output)), otherwise
        )

    def _run(self, stop: int | None, until: int, visited: set[int] | None) -> None:
        self._trace(self.registers[simutils.PC], stop, 0, until, True, None, visited, None, None, None)

    def _trace_in_python(self, pc: int, stop: int | None, _: int, until: int, *options: Any) -> None:
        """What the C core's `trace` does, for a SkoolKit that was built without it."""
        core, visited = self._core, options[2]
        while True:
            core.opcodes[self.memory[pc]]()
            if visited is not None:
                visited.add(pc)
            if self.iff and self.time % FRAME < INTERRUPT_LENGTH:
                core.accept_interrupt(self.registers, self.memory, pc)
            pc = self.pc
            if pc == stop or self.time >= until:
                return


def _python_core() -> Any:
    from skoolkit.cmiosimulator import CMIOSimulator

    return CMIOSimulator


# A whole 128K on SkoolKit's Z80, to finish the statement that 128 BASIC had begun in a snapshot.

# For each machine, by SkoolKit's name: its first ROM, and the place there at which each statement begins
_MACHINES = {"128K": (EDITOR_ROM, 0x17C1), "+2": ("plus2-0.rom", 0x17E0)}
_TOP_OF_STACK = range(0, 16, 2)


class Z80With128K(Z80):
    """A 128K with its own ROMs. No key is down, except to answer "scroll?"."""

    def __init__(self, snapshot: Snapshot, state: State128, machine: str) -> None:
        super().__init__(bytearray(), lambda port: NO_DEVICE if port & 1 else NO_KEYS)
        banks = [list(ram) for _, ram in sorted(snapshot.banks.items())]
        self._core = simutils.from_memory(skoolkit.CCMIOSimulator, Memory(banks, state.paging, machine))
        self._core.set_tracer(self)
        self.state, self.border, self.sound = state, snapshot.border, snapshot.sound or SoundRegisters()
        for register, value in {**snapshot.registers, "time": snapshot.t_states or 0}.items():
            setattr(self, register, value)

    def write_port(self, registers: Any, port: int, value: int, delay: int) -> None:
        values, selected = self.sound
        if not port & 1:
            self.border = value & 7
        elif is_paging_port(port):
            self.state = self.state._replace(paging=value)
        elif port & ADDRESS_LINES == SELECT_PORT:
            self.sound = SoundRegisters(values, value)
        elif port & ADDRESS_LINES == DATA_PORT and selected < len(values):
            self.sound = SoundRegisters(values[:selected] + bytes([value]) + values[selected + 1 :], selected)

    def run_to(self, address: int, most_frames: int) -> bool:
        """Says whether it came to this address in the first ROM, or to the editor, in time."""
        memory, end = self.memory, self.time + most_frames * SPECTRUM_128.frame
        while self.time < end:
            self._run(address, self.time + SPECTRUM_128.frame, None)
            if self.pc == address and not self.state.paging & USUAL_PAGING:
                return True
            if not memory[sv.FLAGS3] & 1:
                return True
            if any(word(memory, self.sp + depth & 0xFFFF) == AFTER_PROMPTS[0] for depth in _TOP_OF_STACK):
                memory[sv.LAST_K], memory[sv.FLAGS] = ENTER, memory[sv.FLAGS] | sv.NEW_KEY
        return False

    def snapshot(self) -> Snapshot:
        banks = dict(enumerate(map(bytes, self._core.memory.banks)))
        ram = b"".join(banks.pop(bank) for bank in BANKS_48K)
        registers = {name: getattr(self, name) for name in REGISTERS}
        state = self.state._replace(banks=banks)
        return Snapshot(ram, registers, self.border, self.time % SPECTRUM_128.frame, state, self.sound)


def run_to_next_statement(snapshot: Snapshot, most_frames: int) -> Snapshot | None:
    """The machine as the next statement begins, or in the editor after a report. None if that is far off."""
    routines = snapshot.ram[sv.SWAP - RAM :][: len(PAGING_ROUTINES)]
    for machine, (rom, address) in _MACHINES.items():
        has_this_rom = routines == (genuine_rom(rom) or b"")[PAGING_ROUTINES.start : PAGING_ROUTINES.stop]
        if has_this_rom and snapshot.state_128 and skoolkit.CCMIOSimulator:
            z80 = Z80With128K(snapshot, snapshot.state_128, machine)
            return z80.snapshot() if z80.run_to(address, most_frames) else None
    return None
