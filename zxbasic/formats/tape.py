"""Tapes as lists of blocks, and the TAP file that holds them.

A block is a flag byte (0 for a header, 255 for data), its bytes, and a checksum that makes them all XOR to 0.
"""

import struct
from collections.abc import Iterable, Iterator
from functools import reduce
from operator import xor
from typing import NamedTuple

from zxbasic.errors import FileError, printable, refusal
from zxbasic.language.charset import to_unicode
from zxbasic.language.lines import NO_AUTOSTART

PROGRAM, NUMBER_ARRAY, CHARACTER_ARRAY, CODE = range(4)
HEADER_FLAG, DATA_FLAG = 0, 255
NAME_LENGTH = 10
UNUSED = 0x8000  # what the ROM leaves in the last field of a header that is not a program's
LARGEST_BLOCK = 0xFFFF

_HEADER = struct.Struct("<B10sHHH")
_KIND_NAMES = ("program", "number array", "character array", "bytes")


class Header(NamedTuple):
    """For a program, `first` is its autostart line and `second` its length without variables.

    For bytes, `first` is their address. For an array, its high byte is the array's name.
    """

    kind: int
    name: bytes
    length: int
    first: int
    second: int

    @classmethod
    def parse(cls, block: bytes) -> "Header | None":
        if len(block) != _HEADER.size + 2 or block[0] != HEADER_FLAG or block[1] > CODE:
            return None
        return cls(*_HEADER.unpack(block[1:-1]))

    def block(self) -> bytes:
        name = self.name.ljust(NAME_LENGTH)
        return _block(HEADER_FLAG, _HEADER.pack(self.kind, name, self.length, self.first, self.second))

    def describe(self) -> str:
        return f'{_KIND_NAMES[self.kind]} "{"".join(map(to_unicode, self.name)).strip()}"'


class Tape(NamedTuple):
    blocks: list[bytes]
    warnings: list[str]


def _block(flag: int, data: bytes) -> bytes:
    return bytes([flag, *data, reduce(xor, data, flag)])


def data_block(data: bytes) -> bytes:
    return _block(DATA_FLAG, data)


def program_blocks(
    name: bytes, program: bytes, variables: bytes = b"", autostart: int | None = None
) -> list[bytes]:
    """The header and the data that SAVE writes for a program."""
    size = len(program) + len(variables)
    if size + 2 > LARGEST_BLOCK:
        raise FileError(f"the program takes {size:,} bytes, which is more than a tape block holds")
    header = Header(PROGRAM, name, size, NO_AUTOSTART if autostart is None else autostart, len(program))
    return [header.block(), data_block(program + variables)]


def first_program(blocks: list[bytes]) -> int | None:
    """The index of the first header of a program."""
    headers = map(Header.parse, blocks)
    return next((index for index, header in enumerate(headers) if header and header.kind == PROGRAM), None)


def programs(blocks: list[bytes]) -> Iterator[bytes]:
    """The program area of each program on a tape."""
    for header, data in zip(map(Header.parse, blocks), blocks[1:], strict=False):
        if header and header.kind == PROGRAM:
            yield data[1:-1][: header.second]


def tap_bytes(blocks: Iterable[bytes]) -> bytes:
    """A TAP file: each block after its length."""
    blocks = list(blocks)
    if any(len(block) > LARGEST_BLOCK for block in blocks):
        raise FileError(f"a TAP file cannot hold a block of more than {LARGEST_BLOCK:,} bytes")
    return b"".join(len(block).to_bytes(2, "little") + block for block in blocks)


def is_tap(data: bytes) -> bool:
    """Whether a file starts with a header, or with any other whole block whose checksum is right."""
    size = int.from_bytes(data[:2], "little")
    if data.startswith(b"\x13\x00\x00"):
        return True
    return 2 <= size <= len(data) - 2 and data[2] == DATA_FLAG and not reduce(xor, data[2 : 2 + size])


def read_tap(data: bytes, file: str) -> Tape:
    blocks, start, cut = [], 0, None
    while start < len(data) and not cut:
        size = int.from_bytes(data[start : start + 2], "little")
        block = data[start + 2 : start + 2 + size]
        start += 2 + size
        if start > len(data):
            cut = f"is cut short: the file ends after {len(block):,} of its {size:,} bytes"
        if block or cut:
            blocks.append(block)
    return checked_tape(blocks, file, cut)


def checked_tape(blocks: list[bytes], file: str, cut: str | None = None) -> Tape:
    """A tape of these blocks. `cut` says how the last one is incomplete.

    Damage up to the end of the first program raises FileError. Later damage is only a warning, as
    the program may never load that block, or may have a loader of its own with another checksum.
    """
    faults = {index: "has a bad checksum" for index, block in enumerate(blocks) if reduce(xor, block, 0)}
    if cut:
        faults[len(blocks) - 1] = cut
    program = first_program(blocks)
    if program is not None and program not in faults and program + 1 not in faults:
        faults |= _program_fault(blocks, program)
    warnings = []
    for index, fault in sorted(faults.items()):
        message = printable(f"{file}: {_describe(blocks, index)} {fault}")
        if program is None or index <= program + 1:
            raise FileError(message)
        warnings.append(message)
    if not blocks:
        raise refusal(file, "the tape holds no blocks")
    return Tape([block for block in blocks if block], warnings)


def _program_fault(blocks: list[bytes], index: int) -> dict[int, str]:
    header = Header.parse(blocks[index])
    if header is None or index + 1 == len(blocks):
        return {index: "has no data after it: the tape is cut short"}
    data = blocks[index + 1]
    if data[0] != DATA_FLAG:
        return {index: "has no data after it"}
    if len(data) - 2 < header.length:
        return {index + 1: f"has {len(data) - 2:,} bytes, where its header says {header.length:,}"}
    return {}


def _describe(blocks: list[bytes], index: int) -> str:
    if header := Header.parse(blocks[index]):
        return f"block {index + 1} (the header of {header.describe()})"
    if index and (header := Header.parse(blocks[index - 1])):
        return f"block {index + 1} (the data of {header.describe()})"
    return f"block {index + 1}"
