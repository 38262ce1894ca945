"""TAP files: each block after two bytes that give its length."""

from collections.abc import Iterable, Iterator
from itertools import islice

from zxbasic.errors import FileError
from zxbasic.formats.tape import DATA_FLAG, HEADER_BLOCK_SIZE, LARGEST_BLOCK, Header, has_good_checksum
from zxbasic.formats.tape.playback import Playback

_MOST_JUNK = 100  # blocks that may come before the header by which a file is recognised


def tap_bytes(blocks: Iterable[bytes]) -> bytes:
    """A TAP file of these blocks."""
    blocks = list(blocks)
    if any(len(block) > LARGEST_BLOCK for block in blocks):
        raise FileError(f"a TAP file cannot hold a block of more than {LARGEST_BLOCK:,} bytes")
    return b"".join(len(block).to_bytes(2, "little") + block for block in blocks)


def _split(data: bytes) -> Iterator[tuple[bytes, int]]:
    """Each block, and the length that the file gives for it."""
    start = 0
    while start < len(data):
        size = int.from_bytes(data[start : start + 2], "little")
        yield data[start + 2 : start + 2 + size], size
        start += 2 + size


def is_surely_tap(data: bytes) -> bool:
    """Whether a file starts with a header and its data, which no other kind of file does by chance."""
    blocks = [block for block, _ in islice(_split(data), 2)]
    return len(blocks) == 2 and Header.parse(blocks[0]) is not None and blocks[1][:1] == bytes([DATA_FLAG])


def is_tap(data: bytes) -> bool:
    """Whether a file starts with whole data or a header, even a damaged one, or has a header after junk."""
    blocks = list(islice(_split(data), _MOST_JUNK))
    first, size = blocks[0]
    return (
        data.startswith(b"\x13\0\0")
        or (len(first) == size and has_good_checksum(first) and first[0] == DATA_FLAG)
        or any(
            len(block) == size and any(block[:HEADER_BLOCK_SIZE]) and Header.parse(block)
            for block, size in blocks
        )
    )


def read_tap(data: bytes) -> Playback:
    playback = Playback()
    for block, size in _split(data):
        if len(block) < size:
            playback.add_cut_short(block, size)
        elif block:
            playback.add(block)
    return playback
