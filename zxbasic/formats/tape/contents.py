"""The files on a tape: each header with its data, and what is wrong with either."""

from collections.abc import Iterator
from typing import NamedTuple

from zxbasic.formats.tape.blocks import (
    DATA_FLAG,
    FLAG_AND_CHECKSUM,
    HEADER_BLOCK_SIZE,
    PROGRAM,
    Header,
    has_good_checksum,
    loads,
)

_BAD_CHECKSUM = "has a bad checksum"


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
