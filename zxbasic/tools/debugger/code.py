"""What a debugger shows of machine code: registers, flags, addresses by name, and a disassembly."""

import warnings
from collections.abc import Iterator, Mapping
from pathlib import PurePath
from typing import TYPE_CHECKING, NamedTuple

from zxbasic.errors import ZXBasicError, printable
from zxbasic.machine.memory import SIZE, read, word
from zxbasic.runtime.driver import TIME_TO_RETURN
from zxbasic.runtime.usr.landmarks import AFTER_USR
from zxbasic.spectrum import Spectrum

if TYPE_CHECKING:
    from zxbasic.runtime.usr.z80 import Z80
    from zxbasic.z80.assembler import AsmRow


class _Field(NamedTuple):
    """Some of the bits of one of the `Z80`'s members."""

    member: str
    shift: int
    most: int


PAIRS = ("af", "bc", "de", "hl", "ix", "iy", "sp", "pc", "af'", "bc'", "de'", "hl'")
FLAGS = {"sign": 7, "zero": 6, "half": 4, "parity": 2, "subtract": 1, "carry": 0}
"""Each flag's bit in F."""

_REGISTERS = {
    **{
        name: _Field(pair, shift, 255) for pair in PAIRS[:4] for name, shift in zip(pair, (8, 0), strict=True)
    },
    **{pair: _Field(pair.replace("'", "2"), 0, 65535) for pair in PAIRS},
    "i": _Field("i", 0, 255),
    "r": _Field("r", 0, 255),
    "im": _Field("im", 0, 2),
    "iff": _Field("iff", 0, 1),
    **{flag: _Field("f", bit, 1) for flag, bit in FLAGS.items()},
}
_LONGEST_INSTRUCTION = 4
_LEAD_IN = 24  # bytes: a disassembly that begins so far back nearly always falls into step with the code
_DEEPEST_STACK = 128  # words


class Registers(Mapping[str, int]):
    """The Z80's registers and flags by name, which can also be set. It is empty outside machine code."""

    def __init__(self, zx: Spectrum) -> None:
        self._zx = zx

    def __iter__(self) -> Iterator[str]:
        return iter(_REGISTERS if self._zx.z80 else ())

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __getitem__(self, name: str) -> int:
        if not (z80 := self._zx.z80):
            raise KeyError(name)
        member, shift, most = _REGISTERS[name.lower()]
        value: int = getattr(z80, member) >> shift & _mask(most)
        return value

    def __setitem__(self, name: str, value: int) -> None:
        """Raises ZXBasicError if there is no such register, or the value does not fit it."""
        z80 = stopped_z80(self._zx)
        if name.lower() not in _REGISTERS:
            raise ZXBasicError(printable(f"there is no register or flag called {name}"))
        member, shift, most = _REGISTERS[name.lower()]
        if not 0 <= value <= most:
            raise ZXBasicError(f"{name} takes a whole number from 0 to {most}")
        setattr(z80, member, getattr(z80, member) & ~(_mask(most) << shift) | value << shift)
        if member == "pc":
            z80.halted = 0


def _mask(most: int) -> int:
    return (1 << most.bit_length()) - 1


def stopped_z80(zx: Spectrum) -> "Z80":
    if not (z80 := zx.z80):
        raise ZXBasicError("the program is not stopped in machine code")
    return z80


def would_return(zx: Spectrum) -> bool:
    """Whether stopped machine code would be back in BASIC in a moment, with no warning. A copy tries it."""
    copy = zx.copy()
    with warnings.catch_warnings(record=True, action="always") as given:
        result = copy.resume(0, TIME_TO_RETURN)
    return not (copy.z80 or given or result.status == "reset")


class CodeRow(NamedTuple):
    """An instruction in memory. `label` is at its very address, and `source` is its row of assembly."""

    address: int
    data: bytes
    text: str
    label: str | None
    source: "AsmRow | None"


class CodeView:
    """The machine code in a Spectrum as it is now, with the labels and rows of its source."""

    def __init__(self, zx: Spectrum) -> None:
        from zxbasic.z80.names import NAMES_BY_ADDRESS

        self._zx, self._memory = zx, bytearray(bytes(zx.memory))
        self.assembly = zx.source_map.assembly
        self._names = NAMES_BY_ADDRESS | self.assembly.names

    def name_of(self, address: int) -> str:
        """An address, and its label or its name in the ROM: "60003 @scroll+3"."""
        return f"{address} {self.assembly.label_at(address) or self._names.get(address, '')}".rstrip()

    def address_of_row(self, file: str, row: int) -> int | None:
        """The instruction on a row of a file, or the next after it unless some BASIC comes first."""
        rows = sorted((each.row, at) for at, each in self.assembly.rows.items() if each.file == file)
        following = next((each for each in rows if each[0] >= row), None)
        lines = (line.origin for line in self._zx.source_map.lines.values())
        if not following or any(each.file == file and row <= each.last_row < following[0] for each in lines):
            return None
        return following[1]

    def address_in_file_named(self, name: str, row: int) -> int:
        """The address of a row, in the file whose path is `name` or ends with it. Raises ZXBasicError."""
        for file in dict.fromkeys(each.file for each in self.assembly.rows.values()):
            is_named = PurePath(file).parts[-len(PurePath(name).parts) :] == PurePath(name).parts
            if is_named and (address := self.address_of_row(file, row)) is not None:
                return address
        raise ZXBasicError(printable(f"there is no instruction at {name}:{row}"))

    def row_at(self, address: int) -> CodeRow:
        from zxbasic.z80.disassembler import decode

        decoded = decode(read(self._memory, address, _LONGEST_INSTRUCTION), address, self._names)
        source = self.assembly.rows.get(address)
        return CodeRow(address, decoded.data, decoded.text, self._names.get(address), source)

    def disassemble(self, address: int, count: int, before: int = 0) -> list[CodeRow]:
        """So many instructions, of which `before` come before the address. They stop at memory's ends."""
        rows = self.rows_before(address, before) if before else []
        while len(rows) < count and address < SIZE:
            rows.append(self.row_at(address))
            address += len(rows[-1].data)
        return rows[:count]

    def rows_before(self, end: int, count: int) -> list[CodeRow]:
        """Code cannot be read backwards, so this reads forwards from further back. Odd bytes become DEFB."""
        rows: list[CodeRow] = []
        address = max(0, end - _LONGEST_INSTRUCTION * count - _LEAD_IN)
        while address < end:
            row = self.row_at(address)
            inside = range(address + 1, address + len(row.data))
            if end in inside or any(at in self.assembly.rows for at in inside):
                row = row._replace(data=row.data[:1], text=f"defb ${row.data[0]:02X}")
            rows.append(row)
            address += len(row.data)
        return rows[-count:]

    def callers(self) -> list[int]:
        """The address of each CALL or RST that has yet to be returned to, innermost first.

        They are found from the words on the stack, so a value that looks like a return address misleads it.
        """
        from zxbasic.z80.disassembler import decode

        found, sp = [], stopped_z80(self._zx).sp
        for slot in range(sp, min(sp + 2 * _DEEPEST_STACK, SIZE - 1), 2):
            if (target := word(self._memory, slot)) == AFTER_USR:
                break
            for start in (target - 3, target - 1):
                call = decode(read(self._memory, start % SIZE, _LONGEST_INSTRUCTION), start)
                is_plausible = call.transfer == "call" and call.data != b"\xff" and start >= 0
                if is_plausible and start + len(call.data) == target:
                    found.append(start)
                    break
        return found
