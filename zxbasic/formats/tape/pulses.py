"""A tape's signal, built up from the pieces that TZX and PZX files describe."""

from collections.abc import Sequence
from enum import IntEnum
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from zxbasic.formats.tape import timing
from zxbasic.formats.tape.playback import Unplayable

Pulses: TypeAlias = NDArray[np.floating[Any]]  # their lengths in T-states; the level changes after each
Integers: TypeAlias = NDArray[np.integer[Any]]

MOST_PULSES = 20_000_000  # a side of a C120 cassette has room for 15 million


class TooManyPulses(Unplayable):
    def __init__(self) -> None:
        super().__init__(f"the tape's signal is longer than the limit of {MOST_PULSES:,} pulses")


class Level(IntEnum):
    """How a pulse begins. The numbers are those of TZX's generalised blocks."""

    OPPOSITE = 0
    SAME = 1
    LOW = 2
    HIGH = 3


class Signal:
    """A tape's pulses so far. Adding too many raises TooManyPulses before it takes the memory for them."""

    def __init__(self) -> None:
        self._pieces: list[tuple[Pulses, Integers]] = []  # the length of each pulse, and how it begins
        self._total = 0
        self.count = 0  # of the pulses that have not been taken

    def reserve(self, count: int) -> None:
        """Check that there is room for this many more."""
        if self._total + count > MOST_PULSES:
            raise TooManyPulses

    def add(self, pulses: ArrayLike, level: Level = Level.OPPOSITE) -> None:
        """`level` is for the first pulse. Each of the others begins with an edge."""
        lengths = np.asarray(pulses, np.float32)
        levels = np.zeros(len(lengths), np.uint8)
        levels[:1] = level
        self._append(lengths, levels)

    def add_repeated(self, pulses: ArrayLike, counts: ArrayLike, level: Level = Level.OPPOSITE) -> None:
        self.reserve(int(np.sum(counts)))
        self.add(np.repeat(np.asarray(pulses, np.float32), np.asarray(counts, np.intp)), level)

    def add_symbols(
        self, symbols: Integers, shapes: Sequence[Sequence[int]], levels: Sequence[int] = (), level: int = 0
    ) -> None:
        """A symbol stands for the pulses in its row of `shapes`, which begin as its row of `levels` says.

        If `level` is given, it is for the very first pulse.
        """
        if len(symbols) and symbols.max() >= len(shapes):
            raise Unplayable("it uses a symbol that it does not define")
        sizes = np.array([len(shape) for shape in shapes], np.int32)
        starts = np.cumsum(sizes, dtype=np.int32) - sizes
        lengths = np.array([pulse for shape in shapes for pulse in shape], np.float32)
        beginnings = np.zeros(len(lengths), np.uint8)
        if levels:
            beginnings[starts[sizes > 0]] = np.array(levels)[sizes > 0]
        counts = sizes[symbols]
        self.reserve(total := int(counts.sum(dtype=np.int64)))
        places = np.repeat(starts[symbols] + counts - np.cumsum(counts, dtype=np.int32), counts)
        places += np.arange(total, dtype=np.int32)
        beginnings = beginnings[places]
        beginnings[:1] = level or beginnings[:1]
        self._append(lengths[places], beginnings)

    def add_bits(
        self, data: bytes, count: int, zero: Sequence[int], one: Sequence[int], level: Level = Level.OPPOSITE
    ) -> None:
        self.reserve(count)
        self.add_symbols(bits_of(data)[:count], (zero, one), level=level)

    def add_block(self, block: bytes) -> None:
        """A block as SAVE plays it."""
        self.add_repeated((timing.PILOT, *timing.SYNC), (timing.pilot_pulses(block), 1, 1))
        self.add_bits(block, 8 * len(block), [timing.ZERO] * 2, [timing.ONE] * 2)

    def add_pause(self, milliseconds: int) -> None:
        """An edge ends the last pulse, and after a millisecond the level is low."""
        if milliseconds:
            lengths = np.array([1, milliseconds - 1], np.float32) * timing.MILLISECOND
            self._append(lengths, np.array([Level.OPPOSITE, Level.LOW], np.uint8))

    def take(self) -> Pulses:
        """The time from each edge to the next, for all that was added since the last call."""
        pieces = self._pieces
        self.discard()
        if not pieces:
            return np.zeros(0, np.float32)
        lengths, beginnings = (np.concatenate(column) for column in zip(*pieces, strict=True))
        is_high = _levels(beginnings)[lengths > 0]
        lengths = lengths[lengths > 0]
        if not len(lengths):
            return lengths
        return np.add.reduceat(lengths, np.flatnonzero(np.r_[True, is_high[1:] != is_high[:-1]]))

    def discard(self) -> None:
        self._pieces, self.count = [], 0

    def _append(self, lengths: Pulses, beginnings: Integers) -> None:
        self.reserve(len(lengths))
        self._total += len(lengths)
        self.count += len(lengths)
        self._pieces.append((lengths, beginnings))


def _levels(beginnings: Integers) -> NDArray[np.bool_]:
    """Whether each pulse is high. Unless it says otherwise, the first is low."""
    is_high = ~np.logical_xor.accumulate(beginnings == Level.OPPOSITE)
    forced = np.flatnonzero(beginnings >= Level.LOW)
    is_inverted = np.r_[False, is_high[forced] != (beginnings[forced] == Level.HIGH)]
    is_high ^= np.repeat(is_inverted, np.diff(np.r_[0, forced, len(beginnings)]))
    return is_high


def bits_of(data: bytes) -> NDArray[np.uint8]:
    return np.unpackbits(np.frombuffer(data, np.uint8))
