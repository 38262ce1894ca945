"""SkoolKit's Z80, made to stop at any of several addresses. Only this module imports SkoolKit."""

from collections.abc import Set
from typing import Any

import skoolkit
from skoolkit import simutils
from skoolkit.pagingtracer import Memory

from zxbasic import sysvars as sv
from zxbasic.formats.snapshot import BANKS_48K, REGISTERS, Snapshot, SoundRegisters, State128
from zxbasic.language.charset import ENTER
from zxbasic.machine.board import USUAL_PAGING, is_paging_port
from zxbasic.machine.clock import FRAME
from zxbasic.machine.memory import EDITOR_ROM, PAGING_ROUTINES, RAM, genuine_rom, word
from zxbasic.machine.ports import NO_DEVICE, NO_KEYS
from zxbasic.machine.sound_chip import ADDRESS_LINES, DATA_PORT, SELECT_PORT
from zxbasic.models import SPECTRUM_128
from zxbasic.runtime.usr.landmarks import AFTER_PROMPTS
from zxbasic.runtime.usr.z80 import INTERRUPT_LENGTH, Z80

_SHORTEST_STRETCH = 1024  # T-states
_WITHIN_OUT = 4  # T-states before an output's time, at which its OUT instruction is still running


class SkoolKitCore:
    """The `Core` everywhere but in a web page. `memory` is 64K, or SkoolKit's `Memory` for a 128K."""

    border = 0  # SkoolKit wants whatever serves its ports to have one

    def __init__(self, z80: Z80, memory: Any) -> None:
        self._z80, self._stretch = z80, FRAME
        self.simulator = simutils.from_memory(skoolkit.CCMIOSimulator or _python_simulator(), memory)
        self.simulator.set_tracer(self)
        self.memory, self.registers = self.simulator.memory, self.simulator.registers
        self._trace = getattr(self.simulator, "trace", self._trace_in_python)

    def read_port(self, registers: Any, port: int) -> int:
        return self._z80.read_port(port)

    def write_port(self, registers: Any, port: int, value: int, delay: int) -> None:
        self._z80.outputs.append((registers[simutils.T] + delay, port, value))

    def explore(self, until: int) -> set[int]:
        visited: set[int] = set()
        self.trace(None, until, visited)
        return visited

    def run(self, until: int, stops: Set[int], likeliest: int) -> None:
        """SkoolKit can stop at only one address, and planting traps would change a ROM that programs read.

        So it aims for the `likeliest` stop and records where it goes. If it has passed another stop, the
        same stretch is run again, to end there.
        """
        outputs = self._z80.outputs
        memory, registers, earlier_outputs = self.memory.copy(), self.registers[:], len(outputs)
        until, stop = min(until, registers[simutils.T] + self._stretch), likeliest
        while True:
            visited: set[int] = set()
            self.trace(stop, until, visited)
            if not visited.isdisjoint(stops):
                stop = min(visited.intersection(stops))
            elif outputs and (last := self._time_of_last_output(until)) < until:
                until = last
            else:
                break
            self.memory[:], self.registers[:] = memory, registers
            del outputs[earlier_outputs:]
        self._stretch = min(2 * self._stretch, FRAME) if stop == likeliest else _SHORTEST_STRETCH

    def trace(self, stop: int | None, until: int, visited: set[int] | None) -> None:
        """Run to one address or to a time, and add the address of each instruction to `visited`."""
        self._trace(self.registers[simutils.PC], stop, 0, until, True, None, visited, None, None, None)

    def _time_of_last_output(self, otherwise: int) -> int:
        is_last, outputs = self._z80.is_last_output, self._z80.outputs
        times = (time - _WITHIN_OUT for time, port, value in outputs if is_last and is_last(port, value))
        return next(times, otherwise)

    def _trace_in_python(self, pc: int, stop: int | None, _: int, until: int, *options: Any) -> None:
        """What the C simulator's `trace` does, for a SkoolKit that was built without it."""
        z80, visited = self._z80, options[2]
        while True:
            self.simulator.opcodes[self.memory[pc]]()
            if visited is not None:
                visited.add(pc)
            if z80.iff and z80.time % FRAME < INTERRUPT_LENGTH:
                self.simulator.accept_interrupt(self.registers, self.memory, pc)
            pc = z80.pc
            if pc == stop or z80.time >= until:
                return


def _python_simulator() -> Any:
    from skoolkit.cmiosimulator import CMIOSimulator

    return CMIOSimulator


# A whole 128K, to finish the statement that 128 BASIC had begun in a snapshot

# For each machine, by SkoolKit's name: its first ROM, and the place there at which each statement begins
_MACHINES = {"128K": (EDITOR_ROM, 0x17C1), "+2": ("plus2-0.rom", 0x17E0)}
_TOP_OF_STACK = range(0, 16, 2)


class Z80With128K(Z80):
    """A 128K with its own ROMs. No key is down, except to answer "scroll?"."""

    def __init__(self, snapshot: Snapshot, state: State128, machine: str) -> None:
        super().__init__(bytearray(), lambda port: NO_DEVICE if port & 1 else NO_KEYS)
        banks = [list(ram) for _, ram in sorted(snapshot.banks.items())]
        self._core = self._skoolkit = SkoolKitCore(self, Memory(banks, state.paging, machine))
        self.state, self.border, self.sound = state, snapshot.border, snapshot.sound or SoundRegisters()
        for register, value in {**snapshot.registers, "time": snapshot.t_states or 0}.items():
            setattr(self, register, value)

    def _write_port(self, port: int, value: int) -> None:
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
            self._skoolkit.trace(address, self.time + SPECTRUM_128.frame, None)
            for _, port, value in self.outputs:
                self._write_port(port, value)
            self.outputs.clear()
            if self.pc == address and not self.state.paging & USUAL_PAGING:
                return True
            if not memory[sv.FLAGS3] & 1:
                return True
            if any(word(memory, self.sp + depth & 0xFFFF) == AFTER_PROMPTS[0] for depth in _TOP_OF_STACK):
                memory[sv.LAST_K], memory[sv.FLAGS] = ENTER, memory[sv.FLAGS] | sv.NEW_KEY
        return False

    def snapshot(self) -> Snapshot:
        banks = dict(enumerate(map(bytes, self._skoolkit.simulator.memory.banks)))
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
