"""The blocks that the ROM saves and loads.

A block is a flag byte (0 for a header, 255 for data), its bytes, and a checksum that makes them all XOR to 0.
"""

import struct
from functools import reduce
from operator import xor
from typing import NamedTuple

from zxbasic.errors import Diagnostic, FileError
from zxbasic.language.charset import to_unicode
from zxbasic.language.lines import NO_AUTOSTART

PROGRAM, NUMBER_ARRAY, CHARACTER_ARRAY, CODE = range(4)
KIND_NAMES = ("program", "number array", "character array", "bytes")
HEADER_FLAG, DATA_FLAG = 0, 255
NAME_LENGTH = 10
UNUSED = 0x8000  # what the ROM leaves in the last field of a header that is not a program's
LARGEST_BLOCK = 0xFFFF
FLAG_AND_CHECKSUM = 2  # bytes

_HEADER = struct.Struct("<B10sHHH")
HEADER_BLOCK_SIZE = _HEADER.size + FLAG_AND_CHECKSUM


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
        """The header that the ROM would find in a block, if any."""
        return (
            cls.parse_damaged(block[:HEADER_BLOCK_SIZE]) if loads(block, HEADER_FLAG, _HEADER.size) else None
        )

    @classmethod
    def parse_damaged(cls, block: bytes) -> "Header | None":
        """What a block with the shape of a header says, even if its checksum is wrong or missing."""
        if len(block) not in (HEADER_BLOCK_SIZE - 1, HEADER_BLOCK_SIZE):
            return None
        return cls(*_HEADER.unpack_from(block, 1)) if block[0] == HEADER_FLAG and block[1] <= CODE else None

    def block(self) -> bytes:
        name = self.name.ljust(NAME_LENGTH)
        return _block(HEADER_FLAG, _HEADER.pack(self.kind, name, self.length, self.first, self.second))

    @property
    def title(self) -> str:
        """The name as text."""
        return "".join(map(to_unicode, self.name)).strip()

    def describe(self) -> str:
        return f'{KIND_NAMES[self.kind]} "{self.title}"'


class _TapeFields(NamedTuple):
    blocks: list[bytes]
    warnings: list[Diagnostic]


class Tape(_TapeFields):
    """`has_turbo_blocks` is not one of the tuple's items. It says that some were faster than the ROM's."""

    has_turbo_blocks = False


def has_good_checksum(block: bytes) -> bool:
    return len(block) >= FLAG_AND_CHECKSUM and not reduce(xor, block)


def loads(block: bytes, flag: int, length: int) -> bool:
    """Whether the ROM, asked for `length` bytes with this flag, loads them from a block without an error.

    It takes the byte after them as the checksum, and ignores any more.
    """
    size = length + FLAG_AND_CHECKSUM
    return len(block) >= size and block[0] == flag and has_good_checksum(block[:size])


def _block(flag: int, data: bytes) -> bytes:
    return bytes([flag, *data, reduce(xor, data, flag)])


def data_block(data: bytes) -> bytes:
    return _block(DATA_FLAG, data)


def program_blocks(
    name: bytes, program: bytes, variables: bytes = b"", autostart: int | None = None
) -> list[bytes]:
    """The header and the data that SAVE writes for a program."""
    size = len(program) + len(variables)
    if size + FLAG_AND_CHECKSUM > LARGEST_BLOCK:
        raise FileError(f"the program takes {size:,} bytes, which is more than a tape block holds")
    header = Header(PROGRAM, name, size, NO_AUTOSTART if autostart is None else autostart, len(program))
    return [header.block(), data_block(program + variables)]
