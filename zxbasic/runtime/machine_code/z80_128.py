"""A whole 128K on SkoolKit's Z80, to finish the statement that 128 BASIC had begun in a snapshot."""

from typing import Any

import skoolkit
from skoolkit import simutils
from skoolkit.pagingtracer import Memory

from zxbasic.formats.snapshot import REGISTERS, Snapshot, SoundRegisters, State128
from zxbasic.formats.snapshot.common import BANKS_48K
from zxbasic.language.charset import ENTER
from zxbasic.machine import sysvars as sv
from zxbasic.machine.board import USUAL_PAGING, is_paging_port
from zxbasic.machine.memory import RAM, genuine_rom, word
from zxbasic.machine.memory_128 import EDITOR_ROM, PAGING_ROUTINES
from zxbasic.machine.ports import NO_DEVICE, NO_KEYS
from zxbasic.machine.sound_chip import ADDRESS_LINES, DATA_PORT, SELECT_PORT
from zxbasic.models import SPECTRUM_128
from zxbasic.runtime.machine_code.landmarks import AFTER_PROMPTS
from zxbasic.runtime.machine_code.z80 import Z80

# For each machine, by SkoolKit's name: its first ROM, and the place there at which each statement begins
_MACHINES = {"128K": (EDITOR_ROM, 0x17C1), "+2": ("plus2-0.rom", 0x17E0)}
_TOP_OF_STACK = range(0, 16, 2)


class Z80With128K(Z80):
    """No key is down, except to answer "scroll?"."""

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
