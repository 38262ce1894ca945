"""Asks the genuine ROM's editor whether it accepts a line, on SkoolKit's Z80."""

from skoolkit import ROM48, CSimulator, read_bin_file
from skoolkit.simulator import Simulator
from skoolkit.simutils import SP, from_memory

WAITING_FOR_A_LINE, CHECK_LINE, LINE_CHECKED = 0x12AC, 0x12B4, 0x12B7
ERR_NR, E_LINE, WORKSP, STKBOT, STKEND = 23610, 23641, 23649, 23651, 23653
SYSTEM_AREA = slice(23552, 23760)
NO_ERROR = 255
LINE_NUMBER = b"1 "


class Editor:
    def __init__(self):
        self._cpu = from_memory(CSimulator or Simulator, [*read_bin_file(ROM48), *bytes(49152)])
        self._cpu.run(0, WAITING_FOR_A_LINE)
        self._memory = self._cpu.memory
        self._booted, self._stack = bytes(self._memory[SYSTEM_AREA]), self._cpu.registers[SP]

    def stored(self, typed):
        """The line as the editor would store it, or None if it is refused."""
        self._memory[SYSTEM_AREA], self._cpu.registers[SP] = self._booted, self._stack
        line, start = LINE_NUMBER + typed + b"\r\x80", self._word(E_LINE)
        self._memory[start : start + len(line)] = line
        for pointer in (WORKSP, STKBOT, STKEND):
            self._memory[pointer : pointer + 2] = (start + len(line)).to_bytes(2, "little")
        self._cpu.run(CHECK_LINE, LINE_CHECKED)
        if self._memory[ERR_NR] != NO_ERROR:
            return None
        return bytes(self._memory[start + len(LINE_NUMBER) : self._word(WORKSP) - 2])

    def _word(self, address):
        return self._memory[address] + 256 * self._memory[address + 1]
