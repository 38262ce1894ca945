"""Blocks from pulses, whatever kind of file they came from.

Like the ROM, it times whole cycles of two pulses, so it does not matter which way up the signal is, or
whether its halves are even. Unlike the ROM, it measures the speed of each block, and reads on past damage.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from operator import itemgetter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from zxbasic.formats.tape import (
    DATA_FLAG,
    FLAG_AND_CHECKSUM,
    HEADER_BLOCK_SIZE,
    HEADER_FLAG,
    Header,
    has_good_checksum,
    timing,
)
from zxbasic.formats.tape.playback import Playback
from zxbasic.formats.tape.pulses import Pulses

# A tone is found as a run of windows of pulses, in each of which the cycles are nearly equal.
_WINDOW = 32  # pulses
SHORTEST_PILOT = 7 * _WINDOW
_PILOT_CYCLES = (2800, 7000)  # T-states; the ROM's is 4,336
_UNEVENNESS = 0.09  # the most that a window's cycles may vary, as a standard deviation over their mean
_SAME_PITCH = 0.11  # the most that two cycles may differ, as a fraction, and be of one tone

_BIT_CYCLES = (0.5, 2.6)  # the shortest 0 and the longest 1, over the usual cycle of a 0
_SPEEDS = np.geomspace(1 / 4, 2, 73)  # the cycles of a 0 that are tried, over what the pilot tone suggests
_SURE_BITS = 64  # so many in a row are signal, and not hiss
_MOST_DOUBTFUL = 3  # bits, without a warning: the checksum misses two wrong bits one time in eight
_LONGEST_BLOCK = 520  # seconds

Retry = Callable[[float, float], Iterable[Pulses]]


class _Tone(NamedTuple):
    start: int  # the index of its first pulse
    end: int
    cycle: float


class _HeardBlock(NamedTuple):
    """What follows one pilot tone."""

    start: int  # the index of the tone's first pulse
    first_bit: int  # the index of the first pulse after the sync
    end: int  # the index of the next tone's first pulse
    pulses: Pulses  # those of the bits
    zero: float  # the cycle of a 0

    def bits(self) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """For each cycle, whether it is a 1, and whether it has the length of a bit at all."""
        cycles = _cycles(self.pulses) / self.zero
        return cycles > 1.5, (cycles > _BIT_CYCLES[0]) & (cycles < _BIT_CYCLES[1])

    def unbroken_bits(self) -> int:
        """How many bits come before the first cycle that is not a bit."""
        return int(np.argmin(np.r_[self.bits()[1], False]))

    def doubtful_bits(self, size: int) -> int:
        """How many bits of a block of this size, but for the last, are about halfway between a 0 and a 1."""
        return int(np.count_nonzero(np.abs(_cycles(self.pulses[: 16 * size - 2]) / self.zero - 1.5) < 0.1))

    def whole_block(self, header: Header | None) -> bytes | None:
        """The block, if its checksum is right. `header` is that of the block before, if it was one."""
        count = min(self.unbroken_bits() + 1, (len(self.pulses) + 1) // 2)
        data = np.packbits(np.r_[self.bits()[0], False][:count])[: count // 8].tobytes()
        if header and data[:1] == bytes([DATA_FLAG]):
            sizes = [header.length + FLAG_AND_CHECKSUM]
            if len(data) > sizes[0] + 1:
                sizes.insert(0, len(data))
        elif data[:1] == bytes([HEADER_FLAG]):
            sizes = (
                [HEADER_BLOCK_SIZE] if len(data) <= HEADER_BLOCK_SIZE + 1 else [len(data), HEADER_BLOCK_SIZE]
            )
        else:
            sizes = [len(data), len(data) - 1]  # hiss after a block may pass for a few bits
        for size in sizes:
            if FLAG_AND_CHECKSUM <= size <= len(data):
                # No edge need end the last bit, so its first pulse may be all that tells what it is.
                last_bit = int(self.pulses[16 * size - 2] > 0.75 * self.zero)
                for block in (data[:size], data[: size - 1] + bytes([data[size - 1] & ~1 | last_bit])):
                    if has_good_checksum(block):
                        return block
        return None

    def damaged_block(self) -> bytes:
        """All the bits that were heard. After a gap in the signal they may be out of step with the bytes."""
        ones, are_bits = self.bits()
        breaks = np.r_[-1, np.flatnonzero(~are_bits), len(are_bits)]
        end = breaks[1:][np.diff(breaks) > _SURE_BITS].max(initial=breaks[1])
        bits = ones[:end][are_bits[:end]]
        return np.packbits(bits[: len(bits) // 8 * 8]).tobytes()


def decode(
    pulses: Pulses, playback: Playback, is_recording: bool = False, retry: Retry = lambda start, end: ()
) -> Playback:
    """Add the blocks that are heard in a signal to `playback`, and return it.

    If it `is_recording`, damage is reported with its time. `retry` gives other versions of the pulses between
    two times, in seconds, to be tried where a block is damaged.
    """
    passed, now = 0, 0.0
    for reading in _readings(pulses):
        now += _seconds(pulses[passed : reading.start])
        passed = reading.start
        end = now + min(_seconds(pulses[reading.start : reading.end]), _LONGEST_BLOCK)
        others = (other for version in retry(now, end) for other in _readings(version))
        readings = (each for each in chain([reading], others) if len(each.pulses))
        best, block = _best_reading(readings, playback.last_header)
        if best is None:  # a tone with nothing after it
            continue
        time = int(now + _seconds(pulses[reading.start : reading.first_bit]))
        place = f" (the block is at {time // 60}:{time % 60:02} in the recording)" if is_recording else ""
        if block is None:
            _add_damaged(best, playback, place)
            continue
        playback.add(block)
        playback.note_speed(best.zero / 2)
        if (doubtful := best.doubtful_bits(len(block))) > _MOST_DOUBTFUL:
            playback.remarks.append(
                f"block {len(playback.blocks)} has a good checksum, but may be wrong all the same, "
                f"since {doubtful:,} of its bits are unclear{place}"
            )
    if is_recording and not playback.blocks:
        playback.remarks.append("no Spectrum tape signal was found in the recording")
    return playback


def _best_reading(
    readings: Iterable[_HeardBlock], header: Header | None
) -> tuple[_HeardBlock | None, bytes | None]:
    """The clearest reading with a good checksum, and its block; or else the longest unbroken one."""
    whole, damaged = [], []
    for reading in readings:
        if block := reading.whole_block(header):
            whole.append((reading.doubtful_bits(len(block)), reading, block))
            if not whole[-1][0]:
                break
        else:
            damaged.append(reading)
    if whole:
        return min(whole, key=itemgetter(0))[1:]
    return max(damaged, key=_HeardBlock.unbroken_bits, default=None), None


def _add_damaged(reading: _HeardBlock, playback: Playback, place: str) -> None:
    block, header = reading.damaged_block(), playback.last_header
    if len(block) < FLAG_AND_CHECKSUM:  # a click in a pilot tone
        return
    size, unbroken = len(block), (reading.unbroken_bits() + 1) // 8
    if header and block[0] == DATA_FLAG:
        size = header.length + FLAG_AND_CHECKSUM
    elif block[0] == HEADER_FLAG and size <= HEADER_BLOCK_SIZE + 1:
        size = HEADER_BLOCK_SIZE
    fault = "has a bad checksum"
    if unbroken < size:
        fault = f"is damaged: the signal breaks up after {unbroken:,} of its {size:,} bytes"
        size -= 1  # without its checksum, it cannot pass for whole by chance
    if has_good_checksum(block[:size]) and not header:  # nor must what is left of a block with no header
        size = len(block[:size].rstrip(b"\0")) - 1
    playback.add(block[:size], fault + place)


def _seconds(pulses: Pulses) -> float:
    return float(pulses.sum(dtype=np.float64)) / timing.SECOND


def _cycles(pulses: Pulses) -> Pulses:
    return pulses[:-1:2] + pulses[1::2]


def _is_near(cycle: float, other: float) -> bool:
    return abs(cycle - other) < _SAME_PITCH * other


def _tones(pulses: Pulses) -> list[_Tone]:
    """The steady tones that might be pilots. A long run of 1s in a block is one too."""
    windows = _cycles(pulses[: len(pulses) // _WINDOW * _WINDOW]).reshape(-1, _WINDOW // 2)
    means = windows.mean(axis=1)
    is_steady = windows.std(axis=1) < _UNEVENNESS * means
    steady = np.flatnonzero(is_steady & (means > _PILOT_CYCLES[0]) & (means < _PILOT_CYCLES[1]))
    means = means[steady]
    is_apart = (np.diff(steady) > 3) | (np.abs(np.diff(means)) > _SAME_PITCH * means[1:])
    bounds = np.r_[0, np.flatnonzero(is_apart) + 1, len(steady)]
    is_long = np.diff(bounds) >= SHORTEST_PILOT // _WINDOW - 1
    return [
        _Tone(
            int(steady[first]) * _WINDOW, int(steady[end - 1] + 1) * _WINDOW, float(means[first:end].mean())
        )
        for first, end in zip(bounds[:-1][is_long], bounds[1:][is_long], strict=True)
    ]


def _readings(pulses: Pulses) -> Iterator[_HeardBlock]:
    """What follows each pilot tone in a signal. It has no pulses if no sync was found."""
    tones = iter(_tones(pulses))
    following = next(tones, None)
    while pilot := following:
        first_bit = _after_sync(pulses, pilot)
        zero = _zero_cycle(pulses[first_bit:], pilot) if first_bit else 2.0 * timing.ZERO
        later = (tone for tone in tones if not (first_bit and _is_run_of_ones(pulses, tone, zero)))
        following = next(later, None)
        end = _tone_start(pulses, following) if following else len(pulses)
        first_bit = end if first_bit is None else first_bit
        yield _HeardBlock(pilot.start, first_bit, end, pulses[first_bit:end], zero)


def _after_sync(pulses: Pulses, pilot: _Tone) -> int | None:
    """The index of the first bit's first pulse. A click is told from the sync by the tone that goes on."""
    start = pilot.end - 2
    near = pulses[start : start + 4 * _WINDOW]
    cycles = near[:-1] + near[1:]
    for place in np.flatnonzero((cycles < 0.58 * pilot.cycle) & (near[:-1] < 0.33 * pilot.cycle)):
        after = _cycles(pulses[start + place + 2 : start + place + 2 + _WINDOW])
        if 2 * np.count_nonzero(after < (1 - _SAME_PITCH) * pilot.cycle) > len(after):
            return int(start + place + 2)
    return None


def _zero_cycle(pulses: Pulses, pilot: _Tone) -> float:
    """The cycle of a 0 that best explains the first bits, given that a 1 takes twice as long."""
    cycles = _cycles(pulses[: 2 * _SURE_BITS])[:, np.newaxis]
    expected = pilot.cycle * timing.ZERO / timing.PILOT
    ratios = cycles / (expected * _SPEEDS)
    misfit = np.minimum(np.minimum(np.abs(ratios - 1), np.abs(ratios / 2 - 1)), 0.25).sum(axis=0)
    strangeness = 0.06 * _SURE_BITS * np.abs(np.log(_SPEEDS))  # if all the bits are alike, only this decides
    return float(expected * _SPEEDS[np.argmin(misfit + strangeness)])


def _is_run_of_ones(pulses: Pulses, tone: _Tone, zero: float) -> bool:
    """Whether a tone is part of the block before it: it has the pitch of its 1s, and follows no silence."""
    before = pulses[max(0, tone.start - _WINDOW) : tone.start]
    return _is_near(tone.cycle, 2 * zero) and bool(before.max(initial=0) < 20 * timing.MILLISECOND)


def _tone_start(pulses: Pulses, tone: _Tone) -> int:
    """The index of a tone's first pulse, which may be in the window before the first steady one."""
    start = tone.start
    while start > max(0, tone.start - _WINDOW) and _is_near(2 * float(pulses[start - 1]), tone.cycle):
        start -= 1
    return start
