"""A whole 48K Spectrum to compare with: the genuine ROM, on SkoolKit's Z80.

    rom = Machine(inputs=["12"])
    rom.enter("10 INPUT n: PRINT n*n")
    outcome = rom.run()    # .status, .report, .t_states; then rom.memory, .border, .tones

The Z80 runs freely between breakpoints. Those stand in for the typist, the tape recorder and the
printer, and take no time, so a tape block loads in an instant.
"""

import re
from collections import deque
from functools import cache, reduce
from operator import xor
from typing import NamedTuple

from skoolkit import ROM48, CCMIOSimulator, CSimulator, read_bin_file
from skoolkit.simutils import (
    IFF,
    IM,
    PC,
    SP,
    A,
    B,
    D,
    F,
    H,
    I,
    IXh,
    IYh,
    L,
    T,
    from_memory,
    xA,
    xB,
    xD,
    xF,
    xH,
)
from skoolkit.snapshot import Snapshot

from zxbasic import sysvars as sv
from zxbasic.formats import characters, tokenise
from zxbasic.machine.display import COLUMNS
from zxbasic.machine.keyboard import HALF_ROWS
from zxbasic.reports import Report

ROM = bytes(read_bin_file(ROM48))
T_STATES_PER_SECOND = 3_500_000

# Places in the ROM
RESET, BEEP_SOUNDS, SAVE_BLOCK, LOAD_BLOCK, PRINT_ROW = 0x0000, 0x0469, 0x04C2, 0x0556, 0x0EF4
EDITOR_ERROR, KEY_FETCHED, NEW, EDITOR_CALLED, LINE_TYPED = 0x107F, 0x10B8, 0x11B7, 0x12B1, 0x12B4
LINE_CHECKED, PROGRAM_ENDED, KEY_WANTED, STATEMENT_BEGINS, PAUSE_TICKS = (
    0x12B7,
    0x1303,
    0x15DE,
    0x1B3D,
    0x1F3E,
)
WAIT_FOR_COMMAND = 0x12AC

RESTART_0, RESTART_T_STATES = 0xC7, 11  # the instruction that makes a breakpoint
EDIT, ENTER, END_MARKER = 7, 13, 0x80
IN_INPUT, INPUT_NUMBER, INPUT_LINE = 0x20, 0x40, 0x80  # bits of FLAGX
TYPING_LETTERS = 0x0C  # the bits of FLAGS that typing a keyword leaves set
NO_KEYS, CARRY = 0xBF, 1


class Refused(Exception):
    """The ROM's editor would not take a line."""


class Outcome(NamedTuple):
    """`status` is as in `zxbasic.Result`. Time counts from the program's first statement."""

    status: str
    report: Report | None
    t_states: int

    @property
    def seconds(self):
        return self.t_states / T_STATES_PER_SECOND


def keyboard_port(port, held):
    """What IN reads while some keys are held."""
    if port & 1:
        return 255
    value = NO_KEYS
    for line, half_row in enumerate(HALF_ROWS if held else (), 8):
        for bit, key in enumerate(half_row):
            if key in held and not port >> line & 1:
                value &= ~(1 << bit)
    return value


@cache
def _switched_on():
    z80 = from_memory(CSimulator, bytearray(ROM.ljust(65536, b"\0")))
    z80.run(RESET, EDITOR_CALLED)
    return bytes(z80.memory), tuple(z80.registers)


class Machine:
    """With `contended`, the ULA holds up the Z80 as it does on a real Spectrum. That runs slower."""

    def __init__(self, inputs=(), contended=False):
        memory, registers = _switched_on()
        self._z80 = from_memory(CCMIOSimulator if contended else CSimulator, bytearray(memory))
        self._z80.set_tracer(self)
        self.memory, self.registers = self._z80.memory, self._z80.registers
        for index, value in enumerate(registers):
            self.registers[index] = value
        self.border = 7
        self.tones = []  # start, duration and hertz of each BEEP
        self.printer_rows = []  # 32 bytes each
        self.tape = deque()  # the blocks still to play; SAVE adds to them
        self._answers, self._keystrokes, self._key = iter(inputs), deque(), None
        self._held, self._began, self._statements_left = frozenset(), 0, None

    def enter(self, listing):
        """Types numbered lines into the editor, and leaves them as if they had come from a tape."""
        typist = Machine()
        for line in filter(str.strip, listing.splitlines()):
            typist._submit(line)
            typist._run_until({EDITOR_CALLED: lambda: "stored"})
        self.install(typist.area(sv.PROG, sv.VARS))

    def install(self, program, variables=b""):
        start = self.word(sv.PROG)
        self._poke(start, program + variables + bytes([END_MARKER]))
        self._poke_word(sv.VARS, start + len(program))
        self._poke_word(sv.E_LINE, start + len(program) + len(variables) + 1)

    def load_snapshot(self, path):
        """Takes a snapshot file, as SkoolKit reads it. `resume` carries on from it."""
        snapshot = Snapshot.get(str(path))
        self.memory[len(ROM) :] = bytes(snapshot.ram())
        if snapshot.type == "SNA":  # SkoolKit reads the program counter from the stack, but leaves it there
            snapshot.sp += 2
        pairs = {B: "bc", D: "de", H: "hl", IXh: "ix", IYh: "iy", xB: "bc2", xD: "de2", xH: "hl2"}
        for high, name in pairs.items():
            self.registers[high], self.registers[high + 1] = divmod(getattr(snapshot, name), 256)
        others = {A: "a", F: "f", xA: "a2", xF: "f2", SP: "sp", PC: "pc", I: "i", IM: "im", T: "tstates"}
        for index, name in others.items():
            self.registers[index] = getattr(snapshot, name)
        self.registers[IFF], self.border, self._began = bool(snapshot.iff1), snapshot.border, snapshot.tstates
        if snapshot.pc == WAIT_FOR_COMMAND:
            self._run_until({EDITOR_CALLED: lambda: "ready"})

    def hold(self, *keys):
        self._held = frozenset(keys)

    def run(self, max_statements=None, max_seconds=600):
        """Types RUN."""
        self._submit("RUN")
        self._statements_left = 1
        self._run_until({STATEMENT_BEGINS: self._count, PROGRAM_ENDED: lambda: "finished"})
        self._began = self.registers[T]
        return self.resume(max_statements, max_seconds)

    def command(self, text, max_statements=None, max_seconds=600):
        """Types a direct command."""
        self._submit(text)
        self._began = self.registers[T]
        return self.resume(max_statements, max_seconds)

    def resume(self, max_statements=None, max_seconds=600):
        breakpoints = {
            BEEP_SOUNDS: self._note_tone,
            SAVE_BLOCK: self._save,
            LOAD_BLOCK: self._load,
            PRINT_ROW: self._print_row,
            KEY_WANTED: self._press_key,
            KEY_FETCHED: self._deliver_key,
            PAUSE_TICKS: self._pause,
            NEW: lambda: "reset",
            PROGRAM_ENDED: lambda: "finished",
        }
        if max_statements is not None:
            self._statements_left, breakpoints[STATEMENT_BEGINS] = max_statements, self._count
        status = self._run_until(breakpoints, max_seconds)
        elapsed = self.registers[T] - self._began
        if status != "finished":
            return Outcome(status, None, elapsed)
        line, code = self.word(sv.PPC), self.memory[sv.ERR_NR] + 1 & 255
        report = Report.numbered(code, line if line < 0x8000 else 0, self.memory[sv.SUBPPC])
        showing = {place: breakpoints[place] for place in (PRINT_ROW, KEY_WANTED, KEY_FETCHED)}
        self._run_until(showing | {EDITOR_CALLED: lambda: "shown"}, seconds=5)
        return Outcome(status, report, elapsed)

    def wait(self, seconds):
        """Runs with no typist, so that the editor gets only the keys that are held."""
        self._run_until({}, seconds)

    def word(self, address):
        return int.from_bytes(self.memory[address : address + 2], "little")

    def area(self, first_pointer, end_pointer):
        """The bytes between the addresses that two system variables hold."""
        return bytes(self.memory[self.word(first_pointer) : self.word(end_pointer)])

    # The Z80 calls these two.

    def read_port(self, _registers, port):
        return keyboard_port(port, self._held)

    def write_port(self, _registers, port, value, _offset=0):
        if not port & 1:
            self.border = value & 7

    # Breakpoints. One that returns a status stops the Z80 there.

    def _count(self):
        self._statements_left -= 1
        return "limit" if self._statements_left < 0 else None

    def _pause(self):
        is_endless = self._pair(B) == 0 and not self._held and not self.memory[sv.FLAGS] & sv.NEW_KEY
        return "waiting" if is_endless else None

    def _note_tone(self):
        period, cycles = 8 * self._pair(H) + 236, self._pair(D) + 1
        start = self.registers[T] - self._began
        self.tones.append(
            (start / T_STATES_PER_SECOND, cycles * period / T_STATES_PER_SECOND, T_STATES_PER_SECOND / period)
        )

    def _print_row(self):
        self.printer_rows.append(self._peek(self._pair(H), COLUMNS))
        self.registers[H], self.registers[L] = divmod(self._pair(H) + COLUMNS, 256)

    def _press_key(self):
        """INPUT is given its next answer. Anything else that asks for a key is given ENTER."""
        in_editor = self.word(self.word(sv.ERR_SP)) == EDITOR_ERROR
        if in_editor and self.memory[sv.FLAGX] & IN_INPUT and not self._keystrokes:
            answer = next(self._answers, None)
            if answer is None:
                return "waiting"
            self._keystrokes.extend([*self._keys_of_answer(answer), ENTER])
        self._key = self._keystrokes.popleft() if self._keystrokes else ENTER
        self.memory[sv.FLAGS] |= sv.NEW_KEY
        return None

    def _keys_of_answer(self, answer):
        if self.memory[sv.FLAGX] & INPUT_NUMBER:
            holds_refused_answer = self.memory[self.word(sv.WORKSP)] != ENTER
            return bytes([EDIT] * holds_refused_answer) + tokenise(answer)
        return characters(answer if self.memory[sv.FLAGX] & INPUT_LINE else answer.replace('"', '""'))

    def _deliver_key(self):
        """Here it is too late for a held key to take the typed one's place."""
        if self._key is not None:
            self.registers[A] = self.memory[sv.LAST_K] = self._key
            self._key = None

    def _save(self):
        start = self._pair(IXh)
        block = bytes([self.registers[A], *self.memory[start : start + self._pair(D)]])
        self.tape.append(block + bytes([reduce(xor, block)]))
        self._leave_routine(succeeded=True)

    def _load(self):
        if not self.tape:
            return "waiting"
        block, start, length = self.tape.popleft(), self._pair(IXh), self._pair(D)
        data, is_verify = block[1 : 1 + length], not self.registers[F] & CARRY
        if block[0] == self.registers[A] and not is_verify:
            self._poke(start, data)
        agrees = block[0] == self.registers[A] and (not is_verify or self._peek(start, length) == data)
        is_whole = len(block) > length + 1 and reduce(xor, block[: length + 2]) == 0
        self._leave_routine(succeeded=agrees and is_whole)
        return None

    # Driving the Z80

    def _submit(self, text):
        """Puts a line where the editor builds it, and has the ROM check it."""
        number, statements = re.fullmatch(r"\s*(\d*)\s*(.*)", text).groups()
        line, start = (
            number.encode() + tokenise(statements) + bytes([ENTER, END_MARKER]),
            self.word(sv.E_LINE),
        )
        self.memory[sv.FLAGS] |= TYPING_LETTERS
        self._poke(start, line)
        self._poke_word(sv.K_CUR, start)
        for pointer in (sv.WORKSP, sv.STKBOT, sv.STKEND):
            self._poke_word(pointer, start + len(line))
        self.registers[PC] = LINE_TYPED
        self._run_until({LINE_CHECKED: lambda: "checked"})
        if self.memory[sv.ERR_NR] != sv.NO_ERROR:
            raise Refused(text)

    def _run_until(self, breakpoints, seconds=60):
        registers, memory = self.registers, self.memory
        deadline = registers[T] + int(seconds * T_STATES_PER_SECOND)
        for place in breakpoints:
            memory[place] = RESTART_0
        status = None
        while not status:
            self._z80.trace(registers[PC], RESET, 0, deadline, True, None, None, None, None, None)
            status = self._take_breakpoint(breakpoints) if registers[PC] == RESET else None
            status = status or ("limit" if registers[T] >= deadline else None)
        for place in breakpoints:
            memory[place] = ROM[place]
        return status

    def _take_breakpoint(self, breakpoints):
        place = self.word(self.registers[SP]) - 1
        if place not in breakpoints:
            return "reset"
        self.registers[PC], self.registers[SP] = place, self.registers[SP] + 2
        self.registers[T] -= RESTART_T_STATES
        status = breakpoints[place]()
        if not status and self.registers[PC] == place:
            self.memory[place] = ROM[place]
            self._z80.trace(place, RESET, 1, 0, True, None, None, None, None, None)
            self.memory[place] = RESTART_0
        return status

    def _leave_routine(self, succeeded):
        self.registers[F] = self.registers[F] & ~CARRY | succeeded
        self.registers[PC], self.registers[SP] = self.word(self.registers[SP]), self.registers[SP] + 2

    def _pair(self, high):
        return self.registers[high] << 8 | self.registers[high + 1]

    def _peek(self, address, length):
        return bytes(self.memory[at & 0xFFFF] for at in range(address, address + length))

    def _poke(self, address, data):
        for at, byte in enumerate(data, address):
            if at & 0xFFFF >= len(ROM):
                self.memory[at & 0xFFFF] = byte

    def _poke_word(self, address, value):
        self._poke(address, value.to_bytes(2, "little"))
