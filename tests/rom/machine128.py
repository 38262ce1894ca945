"""A whole 128K Spectrum to compare with: both genuine ROMs, on SkoolKit's Z80.

    rom = Machine128()
    rom.enter('10 PLAY "c"')
    outcome = rom.run()    # .status, .report, .t_states; then rom.memory, .banks, .ay_writes

It starts in the 128 BASIC editor, and commands are typed there. It has no printer, and takes a tape
only through `Machine128.with_tape_loader`.
"""

from functools import cache

from skoolkit import CCMIOSimulator
from skoolkit.pagingtracer import Memory
from skoolkit.simutils import PC, SP, A, D, F, IXh, T, from_memory, from_snapshot
from skoolkit.snapshot import Snapshot

from tests.rom.machine import CARRY, END_MARKER, LOAD_BLOCK, Outcome, keyboard_port
from zxbasic import sysvars as sv
from zxbasic.formats import read_listing
from zxbasic.machine.display import read_text
from zxbasic.reports import Report

T_STATES_PER_SECOND = 3_546_900

# Places in the ROMs, each with its ROM's number
COMMAND_BEGINS, PROGRAM_ENDED, REPORT_SHOWN = (0, 0x1838), (0, 0x0321), (0, 0x25E3)
STATEMENT_ENDED, KEY_WANTED = (0, 0x1821), (0, 0x3683)
ENDED_IN_48_BASIC, SHOWN_IN_48_BASIC = (1, 0x1303), (1, 0x12B1)

SHOWING_REPORT = (0x25E3, 0x25E5)  # a loop in ROM 0

CURSOR_DOWN = "\n"
SECOND_ROM, PAGING_LOCK, SOUND_REGISTERS = 0x10, 0x20, 14


def _at_menu():
    rom = Machine128.__new__(Machine128)
    rom._plug_in(from_memory(CCMIOSimulator, Memory()), paging=0)
    rom.wait(2)
    return rom


@cache
def _in_editor():
    rom = _at_menu()
    rom.type(CURSOR_DOWN + "\r")
    return [bytes(bank) for bank in rom.banks], tuple(rom.registers), rom.paging


class Machine128:
    """`ay` has the sound chip's registers, and `ay_writes` the seconds, register and value of each write."""

    def __init__(self):
        banks, registers, paging = _in_editor()
        self._plug_in(from_memory(CCMIOSimulator, Memory([*map(list, banks)], paging)), paging)
        for index, value in enumerate(registers):
            self.registers[index] = value

    @staticmethod
    def with_tape_loader(blocks):
        """A machine that has just read the last of the blocks, from the menu's Tape Loader."""
        rom = _at_menu()
        rom._press("\r")
        registers = rom.registers
        for block in blocks:
            assert rom._run_until((1, LOAD_BLOCK), 5), "nothing wants the next block"
            start, length = (registers[high] << 8 | registers[high + 1] for high in (IXh, D))
            assert (block[0], len(block)) == (registers[A], length + 2), "another block was wanted"
            rom.poke(start, block[1:-1])
            registers[PC], registers[SP] = rom.word(registers[SP]), registers[SP] + 2
            registers[F] |= CARRY
        rom._began = registers[T]
        return rom

    def _plug_in(self, z80, paging):
        z80.set_tracer(self)
        self._z80, self.registers, self.banks = z80, z80.registers, z80.memory.banks
        self.paging, self.border, self._held, self._began = paging, 7, frozenset(), z80.registers[T]
        self.ay, self.ay_register, self.ay_writes = [0] * 7 + [255] + [0] * 8, 0, []

    def load_snapshot(self, path):
        """Takes a 128K snapshot file, as SkoolKit reads it. `resume` carries on from it."""
        snapshot = Snapshot.get(str(path))
        self._plug_in(from_snapshot(CCMIOSimulator, snapshot), snapshot.out7ffd)
        self.ay, self.ay_register, self.border = list(snapshot.ay), snapshot.outfffd, snapshot.border

    def save_snapshot(self, path):
        """Has SkoolKit write the machine as a .z80 or .szx file."""
        from skoolkit.simutils import get_state
        from skoolkit.snapshot import write_snapshot

        self.outfffd, self.outfe = self.ay_register, self.border  # under the names that SkoolKit looks for
        self._z80.memory.o7ffd = self.paging
        write_snapshot(str(path), *get_state(self._z80))

    def enter(self, listing):
        """Leaves the program as if it had come from a tape."""
        program, start = read_listing(listing).program, self.word(sv.PROG)
        self.poke(start, program + bytes([END_MARKER, 13, END_MARKER]))
        end = start + len(program)
        pointers = {
            sv.VARS: end,
            sv.E_LINE: end + 1,
            sv.WORKSP: end + 3,
            sv.STKBOT: end + 3,
            sv.STKEND: end + 3,
        }
        for pointer, address in pointers.items():
            self.poke(pointer, address.to_bytes(2, "little"))

    def hold(self, *keys):
        self._held = frozenset(keys)

    def type(self, text):
        """Each character is handed over as the ROM's key scan would, with time for it to be dealt with."""
        if self.registers[PC] in SHOWING_REPORT:
            text = " " + text  # the first key only brings the editor back
        for character in text:
            self._press(character)
            self.wait(0.1)
            self._run_until(KEY_WANTED, 2)

    def wait(self, seconds):
        self._run_until(None, seconds)

    def run(self, max_seconds=120):
        """Types RUN. Time counts from the program's first statement."""
        return self.command("RUN", max_seconds, timed_from=STATEMENT_ENDED)

    def command(self, text, max_seconds=120, timed_from=COMMAND_BEGINS):
        """Types a direct command in the 128 BASIC editor."""
        self.type(text)
        self._press("\r")
        assert self._run_until(timed_from, 5), f"the editor refused {text}"
        self._began, self.ay_writes = self.registers[T], []
        return self.resume(max_seconds)

    def resume(self, max_seconds=120):
        is_in_128_basic = self.memory[sv.FLAGS] & sv.IN_128_BASIC
        has_ended = self._run_until(PROGRAM_ENDED if is_in_128_basic else ENDED_IN_48_BASIC, max_seconds)
        elapsed = self.registers[T] - self._began
        if not has_ended:
            return Outcome("limit", None, elapsed)
        self._run_until(REPORT_SHOWN if is_in_128_basic else SHOWN_IN_48_BASIC, 1)
        words, _, place = "".join(row.ljust(32) for row in self.screen_text()[22:]).strip().rpartition(", ")
        return Outcome("finished", Report(words[0], words[2:], *map(int, place.split(":"))), elapsed)

    @property
    def memory(self):
        """The 64K that BASIC sees."""
        return b"".join(map(bytes, (self._z80.memory.roms[1], *(self.banks[bank] for bank in (5, 2, 0)))))

    def screen_text(self):
        return read_text(bytes(self.banks[5][:6912]))

    def word(self, address):
        return int.from_bytes(self.memory[address : address + 2], "little")

    def area(self, first_pointer, end_pointer):
        """The bytes between the addresses that two system variables hold."""
        return self.memory[self.word(first_pointer) : self.word(end_pointer)]

    def poke(self, address, data):
        for at, byte in enumerate(data, address):
            self.banks[(5, 2, 0)[at // 16384 - 1]][at % 16384] = byte

    # The Z80 calls these two. It does the paging itself.

    def read_port(self, _registers, port):
        if port & 0xC002 == 0xC000:
            return self.ay[self.ay_register] if self.ay_register < SOUND_REGISTERS else 255
        return keyboard_port(port, self._held)

    def write_port(self, registers, port, value, _offset=0):
        if not port & 1:
            self.border = value & 7
        if not port & 0x8002 and not self.paging & PAGING_LOCK:
            self.paging = value
        elif port & 0xC002 == 0xC000:
            self.ay_register = value
        elif port & 0xC002 == 0x8000 and self.ay_register < SOUND_REGISTERS:
            self.ay[self.ay_register] = value
            self.ay_writes.append(
                ((registers[T] - self._began) / T_STATES_PER_SECOND, self.ay_register, value)
            )

    def _press(self, character):
        self.poke(sv.LAST_K, character.encode())
        self.poke(sv.FLAGS, [self.memory[sv.FLAGS] | sv.NEW_KEY])

    def _run_until(self, place, seconds):
        """Says whether the place was reached in time."""
        registers, (rom, address) = self.registers, place or (None, None)
        deadline = registers[T] + int(seconds * T_STATES_PER_SECOND)
        while registers[T] < deadline:
            self._z80.trace(registers[PC], address, 0, deadline, True, None, None, None, None, None)
            if registers[PC] == address and bool(self.paging & SECOND_ROM) == rom:
                return True
        return False
