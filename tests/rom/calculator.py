"""Asks the genuine ROM's calculator, on SkoolKit's Z80. Numbers go in and out as five bytes."""

from functools import cache

from skoolkit import ROM48, CSimulator, read_bin_file
from skoolkit.simulator import Simulator
from skoolkit.simutils import SP, D, E, H, L, from_memory

from zxbasic.reports import BasicError

# The calculator's operation codes
OPERATIONS = {
    "-": 0x03,
    "*": 0x04,
    "/": 0x05,
    "^": 0x06,
    "+": 0x0F,
    "<=": 0x09,
    ">=": 0x0A,
    "<>": 0x0B,
    ">": 0x0C,
    "<": 0x0D,
    "=": 0x0E,
    "NEGATE": 0x1B,
    "SIN": 0x1F,
    "COS": 0x20,
    "TAN": 0x21,
    "ASN": 0x22,
    "ACS": 0x23,
    "ATN": 0x24,
    "LN": 0x25,
    "EXP": 0x26,
    "INT": 0x27,
    "SQR": 0x28,
    "SGN": 0x29,
    "ABS": 0x2A,
    "STR$": 0x2E,
}
KEYWORDS = {"BEEP": 215, "CIRCLE": 216, "DRAW": 252}
TOKENS = {"RND": b"\xa5", "PI": b"\xa7"}

# ROM routines
BEEPER, EDITOR_CALL, LINE_RUN, STK_TO_A, SCANNING = 0x03B5, 0x12AC, 0x1B8A, 0x2314, 0x24FB
DEC_TO_FP, FP_TO_BC, GET_CHAR = 0x2C9B, 0x2DA2, 0x0018

# System variables
ERR_NR, FLAGS, ERR_SP, NSPPC, E_LINE, CH_ADD = 23610, 23611, 23613, 23620, 23641, 23645
WORKSP, STKBOT, STKEND, SEED, COORDS = 23649, 23651, 23653, 23670, 23677

PIXELS = slice(16384, 22528)
SYSTEM_AREA = slice(23552, 24064)
CODE, DONE, REGISTERS, MACHINE_STACK = 0x8000, 0x8100, 0x8200, 0xF000
RUNNING, NO_ERROR = 0x80, 255


def _word(value):
    return value.to_bytes(2, "little")


def _call(address):
    return b"\xcd" + _word(address)


class Calculator:
    """A booted 48K Spectrum. Each method raises `BasicError` where the ROM gives a report."""

    def __init__(self):
        self._cpu = from_memory(CSimulator or Simulator, [*read_bin_file(ROM48), *bytes(49152)])
        self._cpu.run(0, EDITOR_CALL)
        self.memory = self._cpu.memory
        self._booted = bytes(self.memory[SYSTEM_AREA])
        self._poke(BEEPER, b"\xc3" + _word(DONE))  # JP, so that its parameters can be read

    def calculate(self, operation, *operands):
        """The result of one of `OPERATIONS`."""
        self._prepare(operands=operands)
        self._operate(operation)
        return self._stack()[-1]

    def print_number(self, number):
        """The text of STR$, and whatever else it leaves on the stack."""
        self._prepare(operands=[number])
        self._operate("STR$")
        *left_over, string = self._stack()
        start, length = (int.from_bytes(string[at : at + 2], "little") for at in (1, 3))
        return bytes(self.memory[start : start + length]), left_over

    def read_number(self, text):
        self._prepare(line=text)
        self._run(_call(GET_CHAR) + _call(DEC_TO_FP))
        return self._stack()[-1]

    def round_to_word(self, number):
        """FP-TO-BC's magnitude, whether it is negative, and whether it overflowed."""
        self._prepare(operands=[number])
        flags, _, magnitude = self._registers_after(FP_TO_BC)
        return magnitude, not flags & 0x40, bool(flags & 1)

    def round_to_signed_byte(self, number):
        self._prepare(operands=[number])
        _, magnitude, sign = self._registers_after(STK_TO_A)
        return magnitude if sign & 255 == 1 else -magnitude

    def evaluate(self, keyword, seed=0):
        """The value of one of `TOKENS`, and SEED afterwards."""
        self._prepare(line=TOKENS[keyword])
        self._poke(SEED, _word(seed))
        self._run(_call(SCANNING))
        return self._stack()[-1], self._peek_word(SEED)

    def execute(self, keyword, *operands, coords=(0, 0)):
        """Runs a statement on a blank screen. `pixels` and `coords` show its work, even after a report."""
        self._prepare(line=bytes([KEYWORDS[keyword]]) + b",".join(b"0\x0e" + five for five in operands))
        self.memory[PIXELS] = bytes(PIXELS.stop - PIXELS.start)
        self._poke(COORDS, bytes(coords))
        self._poke(NSPPC, b"\x01")
        self._run(b"\xc3" + _word(LINE_RUN))

    def beep(self, duration, pitch):
        """The DE and HL that BEEPER is given, or None if it is not reached."""
        self.execute("BEEP", duration, pitch)
        registers = self._cpu.registers
        if registers[SP] > MACHINE_STACK:
            return None
        return 256 * registers[D] + registers[E], 256 * registers[H] + registers[L]

    @property
    def pixels(self):
        return bytes(self.memory[PIXELS])

    @property
    def coords(self):
        return tuple(self.memory[COORDS : COORDS + 2])

    def _prepare(self, line=b"", operands=()):
        self.memory[SYSTEM_AREA] = self._booted
        start = self._peek_word(E_LINE)
        stack = b"".join(operands)
        self._poke(start, line + b"\r\x80" + stack)
        end = start + len(line) + 2
        pointers = {CH_ADD: start, WORKSP: end, STKBOT: end, STKEND: end + len(stack), ERR_SP: MACHINE_STACK}
        for address, value in (pointers | {MACHINE_STACK: DONE}).items():
            self._poke(address, _word(value))
        self.memory[ERR_NR] = NO_ERROR
        self.memory[FLAGS] |= RUNNING
        self._cpu.registers[SP] = MACHINE_STACK

    def _operate(self, operation):
        code = OPERATIONS[operation]
        self._run(bytes([0x06, code, 0xEF, code, 0x38]))  # LD B,code: RST 40: code: end-calc

    def _registers_after(self, routine):
        # PUSH AF: POP HL: LD (REGISTERS),HL: LD (REGISTERS+2),BC
        self._run(_call(routine) + b"\xf5\xe1\x22" + _word(REGISTERS) + b"\xed\x43" + _word(REGISTERS + 2))
        return self.memory[REGISTERS], self.memory[REGISTERS + 1], self._peek_word(REGISTERS + 2)

    def _run(self, code):
        self._poke(CODE, code + b"\xc9")  # RET, to DONE
        self._cpu.run(CODE, DONE)
        if self.memory[ERR_NR] != NO_ERROR:
            raise BasicError(self.memory[ERR_NR] + 1)

    def _stack(self):
        entries = range(self._peek_word(STKBOT), self._peek_word(STKEND), 5)
        return [bytes(self.memory[at : at + 5]) for at in entries]

    def _poke(self, address, data):
        self.memory[address : address + len(data)] = data

    def _peek_word(self, address):
        return self.memory[address] + 256 * self.memory[address + 1]


@cache
def calculator():
    """The one calculator that all tests share."""
    return Calculator()
