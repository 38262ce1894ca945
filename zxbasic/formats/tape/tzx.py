"""TZX files (version 1.20): tapes described down to their pulses, with loops, jumps and calls.

A block of bytes that stands by itself is taken as it is. Any other stretch of signal goes to the decoder.
"""

import struct
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from zxbasic.errors import FileError
from zxbasic.formats.tape import DATA_FLAG, LARGEST_BLOCK, has_good_checksum, loads
from zxbasic.formats.tape.playback import Playback
from zxbasic.formats.tape.timing import ONE, PILOT, SYNC, ZERO, pilot_pulses

_FILE_HEADER = b"ZXTape!\x1a\x01\x14"

STANDARD, TURBO, TONE, PULSES, PURE_DATA, DIRECT = range(0x10, 0x16)
CSW, GENERALISED, PAUSE = 0x18, 0x19, 0x20
_JUMP, _LOOP_START, _LOOP_END, _CALLS, _RETURN = range(0x23, 0x28)

_PAUSE_WRITTEN = 1000  # milliseconds
_SHORTEST_HEARD, _FEWEST_HEARD = 1700, 1500  # of pilot pulses, about: their T-states, and their number
_MOST_REPEATED = 8 << 20  # bytes that loops, jumps and calls may play, beyond the size of the file
_LEAST_SIZE = 32  # bytes that even an empty block counts for in that limit


class _Layout(NamedTuple):
    """After its ID a block has `fixed` bytes, then a count of `width` bytes, then that many `unit`s."""

    fixed: int
    width: int = 0
    unit: int = 1


_BYTES = {STANDARD: _Layout(2, 2), TURBO: _Layout(15, 3), PURE_DATA: _Layout(7, 3)}
_SIGNAL = _BYTES | {
    TONE: _Layout(4),
    PULSES: _Layout(0, 1, 2),
    DIRECT: _Layout(5, 3),
    CSW: _Layout(0, 4),
    GENERALISED: _Layout(0, 4),
    PAUSE: _Layout(2),
}
_KNOWN = _SIGNAL | {
    0x21: _Layout(0, 1),  # group start
    0x22: _Layout(0),  # group end
    _JUMP: _Layout(2),
    _LOOP_START: _Layout(2),
    _LOOP_END: _Layout(0),
    _CALLS: _Layout(0, 2, 2),
    _RETURN: _Layout(0),
    0x28: _Layout(0, 2),  # menu
    0x2A: _Layout(0, 4),  # stop if 48K
    0x2B: _Layout(0, 4),  # signal level
    0x30: _Layout(0, 1),  # description
    0x31: _Layout(1, 1),  # message
    0x32: _Layout(0, 2),  # archive information
    0x33: _Layout(0, 1, 3),  # hardware
    0x34: _Layout(8),  # emulation settings
    0x35: _Layout(16, 4),  # custom information
    0x5A: _Layout(9),  # the signature of a file joined on
}
_SNAPSHOT = 0x40
_LAYOUTS = _KNOWN | {_SNAPSHOT: _Layout(1, 3)}
_LATER_KIND = _Layout(0, 4)  # the format promises that kinds added later start with their length


class PulseTiming(NamedTuple):
    """The length of each kind of pulse, in T-states, and how many make the pilot tone."""

    pilot: int
    first_sync: int
    second_sync: int
    zero: int
    one: int
    pilot_count: int


class TzxBlock(NamedTuple):
    number: int
    kind: int
    fields: bytes  # the fixed part, without the count
    contents: bytes
    size: int  # of the contents, had the file not been cut short

    def describe(self) -> str:
        return f"TZX block {self.number} (ID 0x{self.kind:02X})"

    def word(self, offset: int) -> int:
        """The two bytes at this offset in the fields."""
        return int.from_bytes(self.fields[offset : offset + 2], "little")

    @property
    def pause(self) -> int:
        """Milliseconds of silence after a block of bytes or a direct recording."""
        return self.word(2 if self.kind == DIRECT else len(self.fields) - 2)

    @property
    def bit_count(self) -> int:
        """The last byte of a block of bytes or a direct recording need not be whole."""
        last = 8 if self.kind == STANDARD else self.fields[12 if self.kind == TURBO else 4]
        return 8 * len(self.contents) - (8 - last if 0 < last < 8 and self.contents else 0)

    @property
    def timing(self) -> PulseTiming:
        """The lengths of the pulses that a block of bytes is played with."""
        if self.kind == TURBO:
            return PulseTiming(*struct.unpack_from("<6H", self.fields))
        if self.kind == PURE_DATA:
            return PulseTiming(0, 0, 0, self.word(0), self.word(2), 0)
        return PulseTiming(PILOT, *SYNC, ZERO, ONE, pilot_pulses(self.contents))


def tzx_bytes(blocks: Iterable[bytes]) -> bytes:
    """A TZX file of these blocks, at the ROM's speed."""
    parts = [_FILE_HEADER]
    for block in blocks:
        if len(block) > LARGEST_BLOCK:
            raise FileError(f"a block at the ROM's speed cannot have more than {LARGEST_BLOCK:,} bytes")
        parts += [struct.pack("<BHH", STANDARD, _PAUSE_WRITTEN, len(block)), block]
    return b"".join(parts)


def read_tzx(data: bytes) -> Playback:
    playback = Playback()
    played = _in_playing_order(_split(data, playback.remarks), playback.remarks)
    stretches = list(_stretches(filter(_has_signal, played)))
    if any(_needs_decoding(stretch) for stretch in stretches):
        from zxbasic.formats.tape.tzx_pulses import StretchDecoder

        decoder = StretchDecoder(playback)
    for stretch in stretches:
        if not (_needs_decoding(stretch) and decoder.decode(stretch)):
            for block in stretch:
                if block.kind in _BYTES and block.size:
                    _add_bytes(block, playback)
    return playback


def _split(data: bytes, remarks: list[str]) -> list[TzxBlock]:
    blocks: list[TzxBlock] = []
    start = len(_FILE_HEADER)
    while start < len(data):
        kind = data[start]
        fixed, width, unit = _LAYOUTS.get(kind, _LATER_KIND)
        count = start + 1 + fixed
        contents = count + width
        size = int.from_bytes(data[count:contents], "little") * unit
        block = TzxBlock(
            len(blocks) + 1, kind, data[start + 1 : count], data[contents : contents + size], size
        )
        start = contents + size
        if contents > len(data) or (start > len(data) and kind not in _BYTES):
            remarks.append(f"{block.describe()} is cut short")
        elif kind not in _KNOWN:
            what = "a snapshot" if kind == _SNAPSHOT else "of an unknown kind"
            remarks.append(f"{block.describe()} is {what}, which cannot be used")
        if contents <= len(data):
            blocks.append(block)
    return blocks


def _in_playing_order(blocks: list[TzxBlock], remarks: list[str]) -> Iterator[TzxBlock]:
    """Follow the loops, jumps and calls. A tape that goes round for ever ends when it begins to repeat."""
    allowance = _MOST_REPEATED + sum(_LEAST_SIZE + len(block.contents) for block in blocks)
    index = loop_start = repeats = 0
    returns: list[int] = []  # where each return will go, the next one last
    jumps_made = set()
    while index < len(blocks):
        block, following = blocks[index], index + 1
        allowance -= _LEAST_SIZE + len(block.contents)
        if allowance < 0:
            remarks.append(f"{block.describe()} is repeated past the limit, so the tape ends there")
            return
        if block.kind == _JUMP:
            if (jump := (index, repeats, len(returns), tuple(returns[:1]))) in jumps_made:
                return
            jumps_made.add(jump)
            following = index + (_offsets(block.fields)[0] or 1)
        elif block.kind == _LOOP_START:
            loop_start, repeats = following, block.word(0)
        elif block.kind == _LOOP_END and repeats > 1:
            following, repeats = loop_start, repeats - 1
        elif block.kind == _CALLS:
            returns = [following, *(index + offset for offset in reversed(_offsets(block.contents)))]
            following = returns.pop()
        elif block.kind == _RETURN and returns:
            following = returns.pop()
        if not 0 <= following <= len(blocks):
            remarks.append(f"{block.describe()} goes to a block that is not there, and was ignored")
            following = index + 1
        yield block
        index = following


def _offsets(data: bytes) -> tuple[int, ...]:
    return struct.unpack_from(f"<{len(data) // 2}h", data)


def _has_signal(block: TzxBlock) -> bool:
    if block.kind == TONE:
        return block.word(2) > 0
    return block.kind in _SIGNAL and (block.size > 0 or block.kind in (PAUSE, TURBO))


def _stretches(blocks: Iterable[TzxBlock]) -> Iterator[list[TzxBlock]]:
    """Runs of blocks that must be decoded together, because bytes may go on from one to the next."""
    stretch: list[TzxBlock] = []
    for block in blocks:
        if stretch and block.kind in _BYTES and block.timing.pilot_count:
            yield stretch
            stretch = []
        follows_bytes = bool(stretch) and stretch[-1].kind in _BYTES
        stretch.append(block)
        if (block.kind == PAUSE and follows_bytes) or (block.kind in _BYTES and block.pause):
            yield stretch
            stretch = []
    if stretch:
        yield stretch


def _needs_decoding(stretch: list[TzxBlock]) -> bool:
    """Whether a stretch is anything but one block of bytes, and pauses."""
    kinds = [block.kind for block in stretch if block.kind != PAUSE]
    return len(kinds) > 1 or any(kind not in _BYTES for kind in kinds)


def _add_bytes(block: TzxBlock, playback: Playback) -> None:
    """Take a block's bytes without decoding its signal, and so at any speed."""
    data = block.contents
    if len(data) < block.size:
        playback.add_cut_short(data, block.size)
        return
    if not has_good_checksum(data):
        data = data[: block.bit_count // 8]
    header = playback.last_header
    if header and not _rom_hears(block) and not loads(data, DATA_FLAG, header.length):
        playback.remarks.append(
            f"{block.describe()} has no pilot tone that LOAD would hear, and was left out"
        )
    elif data:
        playback.add(data)
    playback.note_speed(block.timing.zero)


def _rom_hears(block: TzxBlock) -> bool:
    """The ROM listens on past a block unless it has a second of pilot tone, at about the usual pitch."""
    return block.timing.pilot > _SHORTEST_HEARD and block.timing.pilot_count > _FEWEST_HEARD
