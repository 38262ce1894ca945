"""Turns the machine's sounds into samples, for the live speaker and the WAV writer alike.

All that the beeper does is step between levels. Each step is drawn as a band-limited one, at its exact
time between samples, so high notes do not alias and one note joins the next as it does on the machine.
After a step the level leaks back to zero, as a loudspeaker's does, which removes any constant offset.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from zxbasic.machine.beeper import Edge, Sound, Tone
from zxbasic.machine.speech import Utterance

Samples = NDArray[np.int16]
Floats = NDArray[np.float64]

RATE = 44100
FULL_SCALE = 32767

LOUDNESS = 0.2
"""The height of a note above and below zero, where 1 is full scale."""

BLOCK = 4096
"""The most samples made at a time."""

TAPS = 32
"""A step is spread over this many samples."""

PHASES = 256
"""A step can be placed at this many positions between one sample and the next."""

HIGHEST_FRACTION = 0.42
"""The highest frequency that is kept, as a fraction of the sample rate."""

LOWEST_HERTZ = 15.0
"""The lowest frequency that is kept."""


class Mixer:
    """Takes sounds as they begin, and gives samples up to a time. Its clock starts at `start` seconds."""

    def __init__(self, rate: int = RATE, start: float = 0.0) -> None:
        self.rate = rate
        self._position = round(start * rate)  # the number of the next sample
        self._tones: list[Tone] = []
        self._edges: list[Edge] = []
        self._level = False
        self._speeches: list[_Speech] = []
        self._loudspeaker = _Loudspeaker(rate)
        self.speech_ends = start

    @property
    def seconds(self) -> float:
        """The time up to which samples have been made."""
        return self._position / self.rate

    def add(self, sound: Sound) -> None:
        """Take a sound. One that should have begun already begins with the next sample."""
        if isinstance(sound, Edge):
            if sound.level != self._level:
                self._edges.append(sound)
            self._level = sound.level
        elif isinstance(sound, Tone):
            self._tones.append(sound._replace(start=max(sound.start, self.seconds)))
            self._level = False  # BEEP leaves the speaker off
        else:
            first = max(round(sound.start * self.rate), self._position)
            self._speeches.append(_Speech(sound, first, self.rate))
            self.speech_ends = max(self.speech_ends, first / self.rate + sound.duration)

    def silence_beeper(self) -> None:
        """Drop the notes and clicks that have not been played yet. Speech goes on."""
        self._tones.clear()
        self._edges.clear()

    def render(self, until: float) -> Iterator[Samples]:
        """The samples from `seconds` up to `until`, in blocks."""
        last = round(until * self.rate)
        while self._position < last:
            count = min(BLOCK, last - self._position)
            block = self._mix(count)
            self._position += count
            yield block

    def _mix(self, count: int) -> Samples:
        if not (self._tones or self._edges or self._speeches or self._loudspeaker.moving):
            return np.zeros(count, np.int16)
        times, heights = self._take_steps((self._position + count) / self.rate)
        wave = self._loudspeaker.render(times * self.rate - self._position, heights, count)
        for speech in self._speeches:
            speech.add_to(wave, self._position)
        self._speeches = [speech for speech in self._speeches if not speech.finished]
        return np.rint(np.clip(wave, -1, 1) * FULL_SCALE).astype(np.int16)

    def _take_steps(self, end: float) -> tuple[Floats, Floats]:
        """The times and heights of the beeper's steps from now until `end`."""
        edges = np.array([edge for edge in self._edges if edge.time < end], float).reshape(-1, 2)
        steps = [(edges[:, 0], np.where(edges[:, 1], 2 * LOUDNESS, -2 * LOUDNESS))]
        steps += [_tone_steps(tone, self.seconds, end) for tone in self._tones if tone.start < end]
        self._edges = [edge for edge in self._edges if edge.time >= end]
        self._tones = [tone for tone in self._tones if tone.start + _whole_duration(tone) >= end]
        times, heights = zip(*steps, strict=True)
        return np.concatenate(times), np.concatenate(heights)


def _half_cycles(tone: Tone) -> int:
    return 2 * round(tone.duration * tone.hertz)


def _whole_duration(tone: Tone) -> float:
    return _half_cycles(tone) * (0.5 / tone.hertz)


def _tone_steps(tone: Tone, begin: float, end: float) -> tuple[Floats, Floats]:
    """The steps of a note between two times. It leaves zero and returns there, so it makes no thump."""
    half_period, last = 0.5 / tone.hertz, _half_cycles(tone)
    first = max(0, int((begin - tone.start) / half_period) - 1)
    numbers = np.arange(first, min(last, int((end - tone.start) / half_period) + 1) + 1)
    times = tone.start + numbers * half_period
    sides = (numbers < last).astype(float) + (numbers > 0)  # half a step to leave zero, and half to return
    heights = LOUDNESS * sides * np.where(numbers % 2, -1, 1)
    inside = (begin <= times) & (times < end)
    return times[inside], heights[inside]


class _Loudspeaker:
    """The displacement of the cone, and the ends of steps that run over into the next block."""

    def __init__(self, rate: int) -> None:
        self._leak = np.exp(-2 * np.pi * LOWEST_HERTZ / rate * np.arange(1, BLOCK + 1))
        distances = np.arange(TAPS) - (TAPS / 2 - 1) - np.arange(PHASES)[:, None] / PHASES
        pulses = np.sinc(2 * HIGHEST_FRACTION * distances) * np.cos(np.pi * distances / TAPS) ** 2
        self._pulses = pulses / pulses.sum(axis=1, keepdims=True)
        self._displacement = 0.0
        self._carried = np.zeros(TAPS)

    @property
    def moving(self) -> bool:
        return abs(self._displacement) * FULL_SCALE > 0.25 or bool(self._carried.any())

    def render(self, offsets: Floats, heights: Floats, count: int) -> Floats:
        """The next `count` samples, given steps at these offsets, in samples, from the first of them."""
        fine = np.clip(offsets * PHASES, 0, count * PHASES - 1).astype(int)
        samples, phases = np.divmod(fine, PHASES)
        moves = np.zeros(count + TAPS)
        moves[:TAPS] = self._carried
        spread = heights[:, None] * self._pulses[phases]
        moves += np.bincount((samples[:, None] + np.arange(TAPS)).ravel(), spread.ravel(), len(moves))
        self._carried = moves[count:]
        # A leaky running sum, in closed form: a loop over the samples would be too slow.
        leak = self._leak[:count]
        wave: Floats = leak * (self._displacement + np.cumsum(moves[:count] / leak))
        self._displacement = float(wave[-1])
        return wave


class _Speech:
    """An utterance, synthesised a little at a time as it is played."""

    def __init__(self, utterance: Utterance, first: int, rate: int) -> None:
        from zxbasic.frontends.voice import stream

        self._first = first
        self._chunks = stream(utterance, rate)
        self._ready = np.zeros(0, np.float32)
        self.finished = False

    def add_to(self, wave: Floats, position: int) -> None:
        """Mix the part that falls in `wave`, whose first sample has the number `position`."""
        rest = wave[max(0, self._first - position) :]
        while len(rest):
            if not len(self._ready):
                chunk = next(self._chunks, None)
                if chunk is None:
                    self.finished = True
                    return
                self._ready = chunk
            count = min(len(rest), len(self._ready))
            rest[:count] += self._ready[:count]
            rest, self._ready = rest[count:], self._ready[count:]
