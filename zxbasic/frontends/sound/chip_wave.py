"""The wave that the AY-3-8912 makes, as steps for the mixer. It follows General Instrument's data sheet.

A channel is high while its tone and the noise are both high, where one that is turned off counts as high.
Its height is then its volume. For speed, the chip's counters are not run: each generator gives just the times
at which its output changes, and only if it can be heard.
"""

from collections import deque
from functools import cache
from math import ceil

from zxbasic.machine import sound_chip as chip
from zxbasic.machine.sound_chip import CHANNELS, HERTZ, ChipState

Step = tuple[float, float]
"""A change of level: its time in seconds, and its height, where 1 is full scale."""

LOUDEST = 0.25
"""The height of one channel at volume 15."""

HEIGHTS = [0.0, *(LOUDEST * 2 ** ((volume - 15) / 2) for volume in range(1, 16))]
"""By volume. Each is 3 dB above the one before."""

HIGHEST_HERTZ = 18_500
"""A tone above this is heard only as its average, which is half of its height."""

_CYCLES_IN_HALF_TONE = 8  # for each unit of the period
_CYCLES_IN_NOISE_BIT = 16
_RAMP = 16  # steps in one rise or fall of the envelope
_HOLD, _ALTERNATE, _ATTACK, _CONTINUE = 1, 2, 4, 8  # the bits of its shape

# A change is its time, its source and a value. A tone's source is its channel's bit, and it has no value.
_Change = tuple[float, int, float]
_NOISE, _ENVELOPE = 8, 16
_ALL_CHANNELS = 7


class ChipWave:
    """Takes the chip's states in order of time, and gives the steps that they make."""

    def __init__(self, start: float) -> None:
        self._time = start  # up to which steps have been given
        self._state = ChipState(start)
        self._coming: deque[ChipState] = deque()
        self._level = 0.0
        self._high_tones = 0  # a bit for each channel
        self._noise = 1  # a shift register of 17 bits, whose lowest is the output
        # The counters start a cycle apart, so that rounding does not decide the order of their changes.
        self._last_shift, *self._last_edges = (start - cycles / HERTZ for cycles in range(1, CHANNELS + 2))

    def add(self, state: ChipState) -> None:
        self._coming.append(state)

    def silence(self) -> None:
        """Drop the states that have not been played yet, and be silent until another is added."""
        self._coming.clear()
        self._state = ChipState(self._time)

    def take_steps(self, end: float) -> tuple[list[Step], list[Step]]:
        """The steps from now until `end`: those that the tones make, and the others."""
        steps: tuple[list[Step], list[Step]] = [], []
        while self._coming and self._coming[0].time < end:
            self._play_until(self._coming[0].time, *steps)
            self._state = self._coming.popleft()
        self._play_until(end, *steps)
        return steps

    def _play_until(self, end: float, tone_steps: list[Step], other_steps: list[Step]) -> None:
        if end <= self._time:
            return
        registers = self._state.registers
        volumes = registers[chip.VOLUME : chip.VOLUME + CHANNELS]
        if self._level or any(volumes):
            self._add_steps(end, volumes, tone_steps, other_steps)
        self._time = end

    def _add_steps(self, end: float, volumes: bytes, tone_steps: list[Step], other_steps: list[Step]) -> None:
        registers = self._state.registers
        tones_off, noise_off = (
            registers[chip.MIXER] & _ALL_CHANNELS,
            registers[chip.MIXER] >> 3 & _ALL_CHANNELS,
        )
        tones, noise = self._high_tones, _ALL_CHANNELS * (self._noise & 1)
        changes: list[_Change] = []
        envelope = self._run_envelope(end, changes) if max(volumes) & chip.FOLLOW_ENVELOPE else 0.0
        # For each set of high channels: the sum of their fixed heights, and their share of the envelope
        fixed, shares, is_noisy = [0.0], [0.0], False
        for channel, volume in enumerate(volumes):
            bit, weight = 1 << channel, 1.0
            if volume and not tones_off & bit and not self._run_tone(channel, end, changes):
                tones_off, weight = tones_off | bit, 0.5
            is_noisy |= bool(volume and not noise_off & bit)
            height, share = (
                (0.0, weight) if volume & chip.FOLLOW_ENVELOPE else (weight * HEIGHTS[volume], 0.0)
            )
            fixed += [others + height for others in fixed]
            shares += [others + share for others in shares]
        if is_noisy:
            self._run_noise(end, changes)
        changes.sort()

        level = self._level
        for time, source, value in [(self._time, _ENVELOPE, envelope), *changes]:
            if source == _ENVELOPE:
                envelope = value
            elif source == _NOISE:
                noise ^= _ALL_CHANNELS
            else:
                tones ^= source
            high = (tones | tones_off) & (noise | noise_off)
            if (new_level := fixed[high] + envelope * shares[high]) != level:
                (tone_steps if source < _NOISE else other_steps).append((time, new_level - level))
                level = new_level
        self._level, self._high_tones = level, tones

    # The generators add their changes from now until `end`.

    def _run_tone(self, channel: int, end: float, changes: list[_Change]) -> bool:
        """Says whether the tone is low enough to be heard."""
        period = chip.period(self._state.registers, chip.TONE_PERIOD + 2 * channel)
        half_cycle = _CYCLES_IN_HALF_TONE * period / HERTZ
        if 0.5 / half_cycle > HIGHEST_HERTZ:
            return False
        if edges := _ticks(self._last_edges[channel], half_cycle, self._time, end):
            self._last_edges[channel], source = edges[-1], 1 << channel
            changes += [(time, source, 0.0) for time in edges]
        return True

    def _run_noise(self, end: float, changes: list[_Change]) -> None:
        interval = _CYCLES_IN_NOISE_BIT * (self._state.registers[chip.NOISE_PERIOD] or 1) / HERTZ
        bits = self._noise
        for time in (shifts := _ticks(self._last_shift, interval, self._time, end)):
            if (bits ^ bits >> 1) & 1:
                changes.append((time, _NOISE, 0.0))
            bits = bits >> 1 | ((bits ^ bits >> 3) & 1) << 16
        self._noise, self._last_shift = bits, shifts[-1] if shifts else self._last_shift

    def _run_envelope(self, end: float, changes: list[_Change]) -> float:
        """Returns the envelope's height at this moment."""
        now, registers, position, rate = self._state.at(self._time)
        first, rest = _envelope(registers[chip.ENVELOPE_SHAPE])
        steps = range(int(position), ceil(position + (end - now) * rate) if len(rest) > 1 else _RAMP + 1)
        heights = [
            (time, _ENVELOPE, first[step] if step < _RAMP else rest[(step - _RAMP) % len(rest)])
            for step in steps
            if (time := now + (step - position) / rate) < end
        ]
        changes += heights[1:]
        return heights[0][2] if heights else rest[0]


def _ticks(last: float, interval: float, begin: float, end: float) -> list[float]:
    """When a counter that was last full at `last` is full again. One that is overdue is full at once."""
    first = max(last + interval, begin)
    return [first + number * interval for number in range(ceil((end - first) / interval))]


@cache
def _envelope(shape: int) -> tuple[list[float], list[float]]:
    """The heights of a shape's first ramp, and those that it then repeats for ever."""
    first = HEIGHTS if shape & _ATTACK else HEIGHTS[::-1]
    second = first[::-1] if shape & _ALTERNATE else first
    if not shape & _CONTINUE:
        return first, [0.0]
    return first, second[-1:] if shape & _HOLD else second + first
