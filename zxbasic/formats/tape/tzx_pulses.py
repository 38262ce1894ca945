"""The signal that each kind of TZX block describes."""

import struct
from collections.abc import Callable
from itertools import takewhile

import numpy as np

from zxbasic.formats.tape import csw, tzx
from zxbasic.formats.tape.decoder import SHORTEST_PILOT, decode
from zxbasic.formats.tape.playback import Playback, Unplayable
from zxbasic.formats.tape.pulses import Level, Signal, TooManyPulses, bits_of
from zxbasic.formats.tape.tzx import TzxBlock

_CSW_FIELDS = struct.Struct("<H3sB4x")  # the pause, the sampling rate and the compression
_GENERALISED_FIELDS = struct.Struct("<HIBBIBB")  # the pause; for pilot and data, three sizes each


class StretchDecoder:
    """Decodes stretches of one file, which share the limit on pulses."""

    def __init__(self, playback: Playback) -> None:
        self._playback, self._signal = playback, Signal()

    def decode(self, stretch: list[TzxBlock]) -> bool:
        """Add the blocks that are heard in a stretch to the playback. False if there are none."""
        for block in stretch:
            try:
                _PLAYERS[block.kind](block, self._signal)
            except TooManyPulses:
                raise
            except (Unplayable, struct.error, ValueError) as error:
                cause = error if isinstance(error, Unplayable) else "it is too short for what it describes"
                self._playback.remarks.append(f"{block.describe()} is damaged: {cause}")
        if self._signal.count < SHORTEST_PILOT:
            self._signal.discard()
            return False
        before = len(self._playback.blocks)
        decode(self._signal.take(), self._playback)
        return len(self._playback.blocks) > before


def _bytes(block: TzxBlock, signal: Signal) -> None:
    pilot, first_sync, second_sync, zero, one, pilot_count = block.timing
    if pilot_count or first_sync or second_sync:
        signal.add_repeated((pilot, first_sync, second_sync), (pilot_count, 1, 1))
    if block.contents:
        signal.add_bits(block.contents, block.bit_count, [zero] * 2, [one] * 2)
    signal.add_pause(block.pause)


def _tone(block: TzxBlock, signal: Signal) -> None:
    signal.add_repeated([block.word(0)], [block.word(2)])


def _pulses(block: TzxBlock, signal: Signal) -> None:
    signal.add(np.frombuffer(block.contents, "<u2", len(block.contents) // 2))


def _direct(block: TzxBlock, signal: Signal) -> None:
    """Each bit is a sample of the level."""
    samples = bits_of(block.contents)[: block.bit_count]
    if len(samples):
        is_edge = samples[1:] != samples[:-1]
        signal.reserve(int(np.count_nonzero(is_edge)))
        lengths = np.diff(np.r_[-1, np.flatnonzero(is_edge), len(is_edge)])
        signal.add(lengths * block.word(0), Level.HIGH if samples[0] else Level.LOW)
    signal.add_pause(block.pause)


def _csw(block: TzxBlock, signal: Signal) -> None:
    pause, rate, compression = _CSW_FIELDS.unpack_from(block.contents)
    signal.add(csw.unpack(block.contents[_CSW_FIELDS.size :], int.from_bytes(rate, "little"), compression))
    signal.add_pause(pause)


def _generalised(block: TzxBlock, signal: Signal) -> None:
    """The pilot and sync are runs of symbols, and the data is a packed stream of others."""
    data, start = block.contents, _GENERALISED_FIELDS.size
    pause, runs, pilot_width, pilot_alphabet, count, width, alphabet = _GENERALISED_FIELDS.unpack_from(data)
    if runs:
        shapes, levels, start = _symbol_table(data, start, pilot_alphabet or 256, pilot_width)
        table = np.frombuffer(data, "u1,<u2", runs, start)
        signal.reserve(int(table["f1"].sum()))
        signal.add_symbols(np.repeat(table["f0"], table["f1"]), shapes, levels)
        start += 3 * runs
    if count:
        shapes, levels, start = _symbol_table(data, start, alphabet or 256, width)
        bits_each = (len(shapes) - 1).bit_length()
        if bits_each:
            bits = bits_of(data[start:])
            count = min(count, len(bits) // bits_each)
            signal.reserve(count)
            symbols = np.packbits(bits[: count * bits_each].reshape(count, bits_each), axis=1)[:, 0]
            signal.add_symbols(symbols >> 8 - bits_each, shapes, levels)
        else:
            signal.reserve(count)
            signal.add_symbols(np.zeros(count, np.uint8), shapes, levels)
    signal.add_pause(pause)


def _symbol_table(data: bytes, start: int, count: int, width: int) -> tuple[list[list[int]], list[int], int]:
    """Each symbol's pulses, how each begins, and where the table ends. A pulse of 0 ends a symbol early."""
    row = struct.Struct(f"<B{width}H")
    rows = [row.unpack_from(data, start + index * row.size) for index in range(count)]
    shapes = [list(takewhile(bool, each[1:])) for each in rows]
    return shapes, [each[0] & 3 for each in rows], start + count * row.size


_PLAYERS: dict[int, Callable[[TzxBlock, Signal], None]] = {
    tzx.STANDARD: _bytes,
    tzx.TURBO: _bytes,
    tzx.TONE: _tone,
    tzx.PULSES: _pulses,
    tzx.PURE_DATA: _bytes,
    tzx.DIRECT: _direct,
    tzx.CSW: _csw,
    tzx.GENERALISED: _generalised,
    tzx.PAUSE: lambda block, signal: signal.add_pause(block.word(0)),
}
