"""Turns the machine's sounds into samples, for the live speaker and the WAV writer alike.

All that the beeper and the sound chip do is step between levels. Each step of a note is drawn as a
band-limited one, at its exact time between samples, so high notes do not alias and one note joins the next as
it does on the machine. The chip's noise and envelope make many more steps, so those are drawn roughly, over
two samples. After a step the level leaks back to zero, as a loudspeaker's does, which removes any offset.

The arithmetic on whole waves is in `waves.py`, so that it can be done with numpy or, in a web page, without.
"""

from array import array
from collections.abc import Iterator
from functools import lru_cache
from math import ceil, cos, exp, pi, sin

from zxbasic.frontends.sound.chip_wave import ChipWave, Step
from zxbasic.frontends.sound.waves import FULL_SCALE, LIST_WAVES, PHASES, Samples, Wave, Waves
from zxbasic.machine.beeper import Edge, Sound, Tone
from zxbasic.machine.sound_chip import ChipState
from zxbasic.machine.speech import Utterance

RATE = 44100

LOUDNESS = 0.2
"""The height of a note above and below zero, where 1 is full scale."""

BLOCK = 8192
"""The most samples made at a time."""

TAPS = 32
"""A step is spread over this many samples."""

MOST_FINE_STEPS = 0.5
"""For speed, if the chip's tones make more steps for each sample than this, they too are drawn roughly."""

HIGHEST_FRACTION = 0.42
"""The highest frequency that is kept, as a fraction of the sample rate."""

LOWEST_HERTZ = 15.0
"""The lowest frequency that is kept."""


class Mixer:
    """Takes sounds as they begin, and gives samples up to a time. Its clock starts at `start` seconds."""

    def __init__(self, rate: int = RATE, start: float = 0.0, waves: Waves = LIST_WAVES) -> None:
        self.rate, self._waves = rate, waves
        self._position = round(start * rate)  # the number of the next sample
        self._tones: list[Tone] = []
        self._edges: list[Edge] = []
        self._level = False
        self._chip = ChipWave(self.seconds)
        self._speeches: list[_Speech] = []
        self._loudspeaker = _Loudspeaker(rate, waves)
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
        elif isinstance(sound, ChipState):
            self._chip.add(sound)
        else:
            first = max(round(sound.start * self.rate), self._position)
            self._speeches.append(_Speech(sound, first, self.rate, self._waves))
            self.speech_ends = max(self.speech_ends, first / self.rate + sound.duration)

    def join(self, sound: Sound) -> None:
        """Take what is left of a sound that began before the mixer's start."""
        if isinstance(sound, Tone):
            past = _cycles_begun(sound, self.seconds) / sound.hertz
            if past < sound.duration:
                self.add(Tone(sound.start + past, sound.duration - past, sound.hertz))
        elif isinstance(sound, ChipState):
            self._chip.silence()
            self._chip.add(sound.at(self.seconds))
        elif isinstance(sound, Utterance) and sound.start + sound.duration > self.seconds:
            speech = _Speech(sound, first := round(sound.start * self.rate), self.rate, self._waves)
            speech.add_to(self._waves.silence(max(0, self._position - first)), first)
            self._speeches.append(speech)
            self.speech_ends = max(self.speech_ends, sound.start + sound.duration)

    def silence_notes(self) -> None:
        """Drop the notes and clicks that have not been played yet, and silence the chip. Speech goes on.

        A note that has begun finishes its cycle, or it would leave the cone off centre, which thumps.
        """
        self._tones = [
            tone._replace(duration=min(tone.duration, _cycles_begun(tone, self.seconds) / tone.hertz))
            for tone in self._tones
            if tone.start < self.seconds
        ]
        self._edges.clear()
        self._chip.silence()

    def render(self, until: float) -> Iterator[Samples]:
        """The samples from `seconds` up to `until`, in blocks."""
        last = round(until * self.rate)
        while self._position < last:
            count = min(BLOCK, last - self._position)
            block = self._mix(count)
            self._position += count
            yield block

    def _mix(self, count: int) -> Samples:
        end = (self._position + count) / self.rate
        steps, (chip_tones, rough_steps) = self._take_steps(end), self._chip.take_steps(end)
        (rough_steps if len(chip_tones) > MOST_FINE_STEPS * count else steps).extend(chip_tones)
        if not (steps or rough_steps or self._speeches or self._loudspeaker.moving):
            return array("h", bytes(2 * count))
        wave = self._loudspeaker.render(steps, rough_steps, self._position, count)
        for speech in self._speeches:
            speech.add_to(wave, self._position)
        self._speeches = [speech for speech in self._speeches if not speech.finished]
        return self._waves.samples(wave)

    def _take_steps(self, end: float) -> list[Step]:
        """The beeper's steps from now until `end`."""
        steps = [(time, (2 if level else -2) * LOUDNESS) for time, level in self._edges if time < end]
        for tone in self._tones:
            steps += _tone_steps(tone, self.seconds, end)
        self._edges = [edge for edge in self._edges if edge.time >= end]
        self._tones = [tone for tone in self._tones if tone.start + _whole_duration(tone) >= end]
        return steps


def _cycles_begun(tone: Tone, time: float) -> int:
    return ceil((time - tone.start) * tone.hertz)


def _half_cycles(tone: Tone) -> int:
    return 2 * round(tone.duration * tone.hertz)


def _whole_duration(tone: Tone) -> float:
    return _half_cycles(tone) * (0.5 / tone.hertz)


def _tone_steps(tone: Tone, begin: float, end: float) -> Iterator[Step]:
    """The steps of a note between two times. It leaves zero and returns there, so it makes no thump."""
    half_period, last = 0.5 / tone.hertz, _half_cycles(tone)
    first = max(0, int((begin - tone.start) / half_period) - 1)
    for number in range(first, min(last, int((end - tone.start) / half_period) + 1) + 1):
        if begin <= (time := tone.start + number * half_period) < end:
            sides = (number < last) + (number > 0)  # half a step to leave zero, and half to return
            yield time, LOUDNESS * (-sides if number % 2 else sides)


@lru_cache(PHASES)
def _unit_pulse(phase: int) -> list[float]:
    """How far the cone moves in each sample of a step of height 1: a sinc, under a window."""
    distances = [tap - (TAPS / 2 - 1) - phase / PHASES for tap in range(TAPS)]
    turn = 2 * pi * HIGHEST_FRACTION
    pulse = [(sin(turn * x) / x if x else turn) * cos(pi * x / TAPS) ** 2 for x in distances]
    total = sum(pulse)
    return [FULL_SCALE * move / total for move in pulse]


class _Loudspeaker:
    """The displacement of the cone, and the ends of steps that run over into the next block."""

    def __init__(self, rate: int, waves: Waves) -> None:
        self._rate, self._waves = rate, waves
        self._leak = exp(-2 * pi * LOWEST_HERTZ / rate)
        self._displacement = 0.0
        self._carried = waves.silence(TAPS)

    @property
    def moving(self) -> bool:
        return abs(self._displacement) > 0.25 or any(self._carried)

    def render(self, steps: list[Step], rough_steps: list[Step], first: int, count: int) -> Wave:
        """The `count` samples from number `first` on, up to FULL_SCALE, given the steps among them."""
        waves, rate, latest = self._waves, self._rate, count * PHASES - 1
        moves = waves.joined(self._carried, waves.silence(count))
        if rough_steps:
            waves.add_into(moves, 0, self._rough_moves(rough_steps, first, count))
        if steps:
            places = [int((time * rate - first) * PHASES) for time, _ in steps]
            if min(places) < 0 or max(places) > latest:
                places = [max(0, min(place, latest)) for place in places]
            waves.add_pulses(moves, places, [height for _, height in steps], _unit_pulse)
        self._carried = moves[count:]
        wave = waves.leaky_sum(moves[:count], self._displacement, self._leak)
        self._displacement = wave[-1]
        return wave

    def _rough_moves(self, steps: list[Step], first: int, count: int) -> list[float]:
        moves, rate = [0.0] * (count + TAPS), self._rate
        origin = first - (TAPS // 2 - 1)  # a fine step's middle is so much later than its start
        for time, height in steps:
            start = int(place := time * rate - origin)
            later = (place - start) * (height := height * FULL_SCALE)
            moves[start] += height - later
            moves[start + 1] += later
        return moves


class _Speech:
    """An utterance, synthesised a little at a time as it is played."""

    def __init__(self, utterance: Utterance, first: int, rate: int, waves: Waves) -> None:
        from zxbasic.frontends.voice.synthesis import synthesise

        self._first, self._waves = first, waves
        self._chunks = synthesise(utterance, rate, waves)
        self._ready = waves.silence(0)
        self.finished = False

    def add_to(self, wave: Wave, position: int) -> None:
        """Mix the part that falls in `wave`, whose first sample has the number `position`."""
        start = max(0, self._first - position)
        while start < len(wave):
            if not len(self._ready):
                chunk = next(self._chunks, None)
                if chunk is None:
                    self.finished = True
                    return
                self._ready = chunk
            end = min(len(wave), start + len(self._ready))
            self._waves.add_into(wave, start, self._ready[: end - start], FULL_SCALE)
            self._ready, start = self._ready[end - start :], end
