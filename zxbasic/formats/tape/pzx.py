"""PZX files (version 1.0): a tape as runs of pulses, bits and pauses."""

import struct

from zxbasic.formats.tape.decoder import decode
from zxbasic.formats.tape.playback import Playback
from zxbasic.formats.tape.pulses import Level, Signal

_BLOCK = struct.Struct("<4sI")  # its tag and its size
_DATA = struct.Struct("<IHBB")  # the level and count of bits, the last pulse, and the pulses in a 0 and a 1
_HIGH_BIT = 0x8000


def read_pzx(data: bytes) -> Playback:
    playback, signal = Playback(), Signal()
    start = number = 0
    while start + _BLOCK.size <= len(data):
        tag, size = _BLOCK.unpack_from(data, start)
        contents = data[start + _BLOCK.size : start + _BLOCK.size + size]
        start, number = start + _BLOCK.size + size, number + 1
        is_whole = len(contents) == size
        try:
            if contents and tag in _PLAYERS:
                _PLAYERS[tag](contents, signal)
        except (struct.error, StopIteration):
            is_whole = False
        if not is_whole:
            playback.remarks.append(f"PZX block {number} is cut short")
    return decode(signal.take(), playback)


def _level_and_count(value: int) -> tuple[Level, int]:
    return Level.HIGH if value >> 31 else Level.LOW, value & 0x7FFFFFFF


def _pulses(contents: bytes, signal: Signal) -> None:
    """A word with its high bit set is a count of repeats, or else the first half of a long pulse."""
    words = iter(struct.unpack_from(f"<{len(contents) // 2}H", contents))
    lengths, counts = [], []
    for word in words:
        count, length = (word - _HIGH_BIT, next(words)) if word > _HIGH_BIT else (1, word)
        lengths.append((length - _HIGH_BIT) << 16 | next(words) if length >= _HIGH_BIT else length)
        counts.append(count)
    signal.add_repeated(lengths, counts, Level.LOW)


def _data(contents: bytes, signal: Signal) -> None:
    first, tail, in_zero, in_one = _DATA.unpack_from(contents)
    level, count = _level_and_count(first)
    shapes = struct.unpack_from(f"<{in_zero + in_one}H", contents, _DATA.size)
    bits = contents[_DATA.size + 2 * len(shapes) :]
    signal.add_bits(bits, min(count, 8 * len(bits)), shapes[:in_zero], shapes[in_zero:], level)
    signal.add([tail])


def _pause(contents: bytes, signal: Signal) -> None:
    level, length = _level_and_count(*struct.unpack_from("<I", contents))
    signal.add([length], level)


_PLAYERS = {b"PULS": _pulses, b"DATA": _data, b"PAUS": _pause}
