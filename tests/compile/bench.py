"""Calls the compiler's library, or the ROM's own routines, on a 48K that has just been switched on.

    bench = Bench("print_char")
    call = bench.call("print_char", a=65)    # .report, .t_states, and the registers: .a, .hl, .carry ...
    bench.memory[16384]

Memory lasts from one call to the next, until `reset`. Interrupts are off unless a call asks for them.
"""

import re
from types import SimpleNamespace

from skoolkit import CSimulator, simutils
from skoolkit.simutils import IFF, IM, PC, SP, F, T, from_memory

from tests.rom.machine import ROM, T_STATES_PER_SECOND, Machine, keyboard_port
from zxbasic import sysvars as sv
from zxbasic.reports import Code
from zxbasic.tools.compile.linker import runtime_library
from zxbasic.z80.assembler import AsmBlock, assemble, rows_of
from zxbasic.z80.names import PREDEFINED

ORIGIN, STACK = 0xC000, 0xFF00
RETURNED, REPORTED = 0xFF10, 0xFF20  # where a call ends, and where a report leads
LONGEST_CALL, FRAME = 60 * T_STATES_PER_SECOND, 69888

BYTES = {name: getattr(simutils, name.upper()) for name in "afbcdehl"}
PAIRS = {"bc": simutils.B, "de": simutils.D, "hl": simutils.H, "ix": simutils.IXh, "iy": simutils.IYh}
CARRY, ZERO = 0x01, 0x40

# The names that the library leaves for the compiler to define
FROM_COMPILER = (
    *("CODE_START", "CODE_END", "PROGRAM_END", "SPARE_ROOM", "steering_bytes", "write_data_variables"),
    *("entry_table", "line_table", "data_table", "record_index", "ROOM_FOR_ROM_STACK"),
)


class Bench:
    """`source` is more assembly, which may use the library. `labels` and `size` are of the whole."""

    def __init__(self, *wanted, source="", origin=ORIGIN):
        rows = rows_of(source, "source") + runtime_library().link([*wanted, *re.findall(r"\w+", source)])
        program = assemble([AsmBlock(rows, origin)], dict.fromkeys(FROM_COMPILER, 1))
        assert not program.diagnostics, "\n".join(f"{found.span}: {found}" for found in program.diagnostics)
        self.labels = {name: label.value for name, label in program.labels.items()}
        self.size = program.blocks[0].size
        self.border, self.held = 7, ()

        self._z80 = from_memory(CSimulator, bytearray(Machine().memory))
        self._z80.set_tracer(self)
        self.memory, self._registers = self._z80.memory, self._z80.registers
        self.poke(origin, program.blocks[0].data)
        self.poke(REPORTED, b"\xc3" + RETURNED.to_bytes(2, "little"))  # JP
        self.memory[sv.FLAGS] |= sv.RUNNING
        self._at_first = bytes(self.memory[len(ROM) :])

    def reset(self):
        self.poke(len(ROM), self._at_first)

    def call(self, routine, interrupt_after=None, **given):
        """Calls a label, a ROM routine's name or an address, with registers such as `a=1, hl=2`."""
        registers = self._registers
        for name, value in ({"iy": sv.ERR_NR} | given).items():
            if name in PAIRS:
                registers[PAIRS[name]], registers[PAIRS[name] + 1] = divmod(value & 0xFFFF, 256)
            else:
                registers[BYTES[name]] = value & 255
        self.memory[sv.ERR_NR] = sv.NO_ERROR
        for address, value in {sv.ERR_SP: STACK, STACK: REPORTED, STACK - 2: RETURNED}.items():
            self.poke_word(address, value)
        interrupts = interrupt_after is not None  # the first comes after so many T-states
        began = FRAME - interrupt_after if interrupts else 0
        registers[SP], registers[T], registers[IFF], registers[IM] = STACK - 2, began, interrupts, 1
        address = self.labels.get(routine, PREDEFINED.get(routine, routine))
        self._z80.trace(address, RETURNED, 0, LONGEST_CALL, interrupts, None, None, None, None, None)
        assert registers[PC] == RETURNED, f"{routine} does not return"
        has_report = self.memory[sv.ERR_NR] != sv.NO_ERROR
        assert registers[SP] == STACK + 2 * has_report, f"{routine} leaves the stack unbalanced"
        return SimpleNamespace(
            report=Code(self.memory[sv.ERR_NR] + 1) if has_report else None,
            t_states=registers[T] - began,
            carry=bool(registers[F] & CARRY),
            zero=bool(registers[F] & ZERO),
            **{name: registers[index] for name, index in BYTES.items()},
            **{name: registers[index] << 8 | registers[index + 1] for name, index in PAIRS.items()},
        )

    def peek(self, address, length):
        return bytes(self.memory[address : address + length])

    def word(self, address):
        return int.from_bytes(self.peek(address, 2), "little")

    def poke(self, address, data):
        self.memory[address : address + len(data)] = data

    def poke_word(self, address, value):
        self.poke(address, value.to_bytes(2, "little"))

    # The Z80 calls these two.

    def read_port(self, _registers, port):
        return keyboard_port(port, self.held)

    def write_port(self, _registers, port, value, _offset=0):
        if not port & 1:
            self.border = value & 7
