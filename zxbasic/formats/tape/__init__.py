"""Tapes: the blocks that the ROM saves and loads, and the files that they make.

A block is a flag byte (0 for a header, 255 for data), its bytes, and a checksum that makes them all XOR to 0.
The other modules read and write the kinds of file that hold a tape:

playback    blocks as a reader finds them, and the check that makes a `Tape` of them
timing      the lengths of the pulses that SAVE makes
tap, tzx    the usual tape files, read and written
tzx_pulses  the signal that each kind of TZX block describes
pzx, csw    files of pulses
wav         sound recordings, and the pulses in them
pulses      a tape's signal, built up piece by piece
decoder     blocks from pulses

Those from tzx_pulses on need numpy, so they are imported only for a file that needs them.
"""

import struct
from collections.abc import Iterator
from functools import reduce
from operator import xor
from typing import NamedTuple

from zxbasic.errors import Diagnostic, FileError, printable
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

_BAD_CHECKSUM = "has a bad checksum"


class Header(NamedTuple):
    """The block that describes a file on a tape.

    For a program, `first` is its autostart line and `second` its length without variables.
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


class Tape(NamedTuple):
    blocks: list[bytes]
    warnings: list[Diagnostic]
    has_turbo_blocks: bool = False  # whether some were faster than the ROM's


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


class TapeFile(NamedTuple):
    """A header and its data block. Either may be missing or damaged."""

    number: int | None  # from 1, as the catalogue shows it; a fragment too small to be a file has none
    start: int  # the index of its first block
    header: Header | None
    block: bytes | None  # the data, with its flag and checksum
    faults: dict[int, str]  # by the index of the block

    @property
    def is_program(self) -> bool:
        return self.header is not None and self.header.kind == PROGRAM

    @property
    def data(self) -> bytes:
        """The bytes without the flag and the checksum; as many as there are, if it is cut short."""
        block = self.block or b""
        return block[1 : self.header.length + 1] if self.header else block[1:-1]

    def describe(self) -> str:
        return self.header.describe() if self.header else "data with no header"

    def describe_block(self, index: int) -> str:
        if self.header is None:
            return f"block {index + 1}"
        return f"block {index + 1} (the {'header' if index == self.start else 'data'} of {self.describe()})"


def tape_files(blocks: list[bytes]) -> Iterator[TapeFile]:
    index = number = 0
    while index < len(blocks):
        block = blocks[index]
        if header := Header.parse(block) or Header.parse_damaged(block):
            number += 1
            file = _file_with_header(number, index, header, blocks)
            index += 1 if file.block is None else 2
        else:
            faults = {} if has_good_checksum(block) else {index: _BAD_CHECKSUM}
            is_fragment = bool(faults) and len(block) < HEADER_BLOCK_SIZE
            number += not is_fragment
            file = TapeFile(None if is_fragment else number, index, None, block, faults)
            index += 1
        yield file


def _file_with_header(number: int, index: int, header: Header, blocks: list[bytes]) -> TapeFile:
    data = blocks[index + 1] if index + 1 < len(blocks) else None
    if data is not None and Header.parse(data):
        data = None
    faults = {}
    if not Header.parse(blocks[index]):
        faults[index] = _BAD_CHECKSUM
        if data is not None and has_good_checksum(data):  # so its length is surer than the header's
            header = header._replace(length=len(data) - FLAG_AND_CHECKSUM)
    if data is None:
        faults.setdefault(index, "has no data after it")
    elif not loads(data, DATA_FLAG, header.length):
        faults[index + 1] = _data_fault(data, header.length)
    return TapeFile(number, index, header, data, faults)


def _data_fault(block: bytes, length: int) -> str:
    size = max(0, len(block) - FLAG_AND_CHECKSUM)
    if block and block[0] != DATA_FLAG:
        return f"has the flag {block[0]}, where LOAD needs {DATA_FLAG}"
    if size < length or has_good_checksum(block):
        return f"has {size:,} bytes, where its header says {length:,}"
    return _BAD_CHECKSUM


def first_program(blocks: list[bytes]) -> int | None:
    """The index of the header that LOAD "" would find."""
    headers = map(Header.parse, blocks)
    return next((index for index, header in enumerate(headers) if header and header.kind == PROGRAM), None)


def catalogue(blocks: list[bytes]) -> str:
    """A row for each file: its number, kind, name, length, and line or address; and any damage."""
    return "".join(printable(_catalogue_row(each)).rstrip() + "\n" for each in tape_files(blocks))


def _catalogue_row(file: TapeFile) -> str:
    header = file.header
    if header:
        kind, name, length, place = (
            KIND_NAMES[header.kind],
            f'"{header.title}"',
            header.length,
            _line_or_address(header),
        )
    else:
        kind, name, length = "no header" if file.number else "fragment", "", len(file.data)
        place = f"flag {file.block[0]}" if file.block else ""
    damage = "; ".join(f"block {index + 1} {fault}" for index, fault in file.faults.items())
    return f"{file.number or '':>3}  {kind:15}  {name:12}  {length:5}  {place:10}  {damage}"


def _line_or_address(header: Header) -> str:
    """What follows the name in the SAVE that made it."""
    if header.kind == PROGRAM:
        return f"LINE {header.first}" if header.first < NO_AUTOSTART else ""
    if header.kind == CODE:
        return f"CODE {header.first}"
    letter = chr(0x60 | header.first >> 8 & 0x1F)
    return f"DATA {letter}{'$' * (header.kind == CHARACTER_ARRAY)}()"
