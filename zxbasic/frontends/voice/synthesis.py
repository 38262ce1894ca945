"""Turns the movements of the mouth and the pitch into samples.

Each pulse of the voice, and each short grain of noise, goes through the mouth as it is at that moment, and
the waves are added. The resonances that never move are worked into the pulse and the noise beforehand.
"""

import cmath
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from math import cos, exp, hypot, pi, prod, sin
from operator import mul
from random import Random

from zxbasic.frontends.voice.articulation import BREATHINESS, Mouth, Sources, phones_of
from zxbasic.frontends.voice.intonation import pulses
from zxbasic.frontends.voice.signals import Wave, add_into, interpolate, resampled, wave_of, with_energy
from zxbasic.frontends.voice.sounds import NoiseSpectrum
from zxbasic.machine.speech import Utterance

LOUDNESS = 0.16
"""The root mean square of a full vowel."""

RATE = 16000
"""The voice is made at this many samples a second, whatever rate is asked for."""

CHUNK = 512  # samples that are made at a time: few enough to fit between two frames in a browser
PULSE_LENGTH = 512  # samples for which the mouth rings after a pulse of the voice
PULSE_LEAD = 8  # samples before a pulse, for the ripple that runs ahead of a band-limited one
PULSE_PHASES = 4  # a pulse can be placed at this many positions between one sample and the next
GRAIN = 128  # samples between grains of noise, each of which is twice as long
NOISE_LENGTH = 2048  # grains are cut at random from this many samples
FADE = 0.004  # seconds of fading at the very end

UPPER_FORMANTS = ((3450, 250), (4400, 350), (5500, 600), (6500, 800), (7500, 1000))  # with bandwidths
NASAL_POLE, NASAL_ZERO, NASAL_BANDWIDTH = 270.0, 450.0, 100.0
GLOTTAL_FORMANT, GLOTTAL_TILT = 130.0, 3500.0
OPEN_GLOTTIS = (250, 60, 60)  # added to the formants' bandwidths during breath

_WINDOW = [sin(pi * (index + 0.5) / (2 * GRAIN)) for index in range(2 * GRAIN)]


def synthesise(utterance: Utterance, rate: int) -> Iterator[Wave]:
    """The sound of an utterance, in -1 to 1 and of exactly its duration, made a little at a time."""
    if not utterance.codes:
        return
    left, fading = round(utterance.duration * rate), FADE * rate
    chunks = _Synthesiser(utterance).chunks()
    for chunk in chunks if rate == RATE else resampled(chunks, RATE, rate):
        del chunk[left:]
        if left - len(chunk) <= fading:
            chunk = [sample * min((left - 1 - index) / fading, 1) for index, sample in enumerate(chunk)]
        yield chunk
        if not (left := left - len(chunk)):
            return


class _Synthesiser:
    def __init__(self, utterance: Utterance) -> None:
        phones = phones_of(utterance.codes)
        self._length = round(utterance.duration * RATE)
        self._mouth, self._sources = Mouth(phones), Sources(phones)
        self._pulses = deque(pulses(utterance, phones))
        self._random = Random(0)

    def chunks(self) -> Iterator[Wave]:
        wave = [0.0] * PULSE_LENGTH
        for first in range(0, self._length, CHUNK):
            wave += [0.0] * CHUNK
            self._add_pulses(wave, first)
            for start in range(0, CHUNK, GRAIN):
                self._add_noise(wave, start, (first + start) / RATE)
            chunk, wave = wave[:CHUNK], wave[CHUNK:]
            yield chunk if max(map(abs, chunk)) <= 1 else [max(-1, min(sample, 1)) for sample in chunk]

    def _add_pulses(self, wave: Wave, first: int) -> None:
        while self._pulses and self._pulses[0].time * RATE < first + CHUNK:
            time, hertz = self._pulses.popleft()
            if level := LOUDNESS * self._sources.voice.at(time):
                start, phase = divmod(max(0, round((time * RATE - first) * PULSE_PHASES)), PULSE_PHASES)
                ringing = _through_mouth(_glottal_pulse(phase), self._mouth.at(time))
                add_into(wave, start, with_energy(ringing, level**2 * RATE / hertz))

    def _add_noise(self, wave: Wave, start: int, time: float) -> None:
        """Add a grain of breath and one of hiss. Levels are set by the sample, so a burst starts sharply."""
        sources, middle, breathiness = self._sources, time + GRAIN / RATE, 10 ** (BREATHINESS / 20)
        breath, voice, hiss = (
            source.levels(time, 1 / RATE, 2 * GRAIN)
            for source in (sources.breath, sources.voice, sources.hiss)
        )
        if any(breath) or any(voice):
            shape = self._mouth.at(middle)
            shape[3:6] = (width + extra for width, extra in zip(shape[3:6], OPEN_GLOTTIS, strict=True))
            levels = [own + breathiness * voiced for own, voiced in zip(breath, voice, strict=True)]
            _add_grain(wave, start, _through_mouth(self._cut_grain(_breath()), shape), levels)
        if any(hiss):
            spectrum = sources.hiss_spectrum_at(middle - GRAIN / RATE / 2)
            _add_grain(wave, start, self._cut_grain(_hiss(spectrum)), hiss)

    def _cut_grain(self, noise: Wave) -> Wave:
        start = int(self._random.random() * (NOISE_LENGTH - 2 * GRAIN))
        return list(map(mul, noise[start : start + 2 * GRAIN], _WINDOW))


def _add_grain(wave: Wave, start: int, grain: Wave, levels: Wave) -> None:
    add_into(wave, start, list(map(mul, with_energy(grain, LOUDNESS**2 * GRAIN), levels)))


def _resonator(formant: float, bandwidth: float) -> tuple[float, float]:
    """How much of its last two outputs a two-pole resonator adds to its input."""
    radius = exp(-pi * bandwidth / RATE)
    return 2 * radius * cos(2 * pi * formant / RATE), -(radius**2)


def _through_mouth(source: Wave, shape: Sequence[float]) -> Wave:
    """A wave after the nose's zero and the three formants, at no particular level.

    The four filters share one loop, since this is where most of the voice's time goes.
    """
    (a1, a2), (b1, b2), (c1, c2) = map(_resonator, shape[:3], shape[3:6])
    n1, n2 = _resonator(NASAL_POLE + shape[6] * (NASAL_ZERO - NASAL_POLE), NASAL_BANDWIDTH)
    last = older = a = older_a = b = older_b = c = older_c = 0.0
    wave = []
    for sample in source:
        a, older_a = sample - n1 * last - n2 * older + a1 * a + a2 * older_a, a
        b, older_b = a + b1 * b + b2 * older_b, b
        c, older_c = b + c1 * c + c2 * older_c, c
        last, older = sample, last
        wave.append(c)
    return wave


def _fixed_response(hertz: float) -> complex:
    """What the upper formants and the nose's pole do to a frequency."""
    delay = cmath.rect(1, -2 * pi * hertz / RATE)
    return 1 / prod(1 - delay * (first + second * delay) for first, second in _FIXED_RESONATORS)


_FIXED_RESONATORS = [_resonator(*each) for each in (*UPPER_FORMANTS, (NASAL_POLE, NASAL_BANDWIDTH))]


def _wave(length: int, spectrum: Callable[[float], complex]) -> Wave:
    return wave_of([spectrum(index * RATE / length) for index in range(length // 2)])


@cache
def _glottal_pulse(phase: int) -> Wave:
    """One closing of the vocal folds, as heard outside the lips."""

    def spectrum(hertz: float) -> complex:
        ratio = 1j * hertz / GLOTTAL_FORMANT
        delay = cmath.rect(1, -2 * pi * hertz / RATE * (PULSE_LEAD + phase / PULSE_PHASES))
        return ratio / (1 + ratio) ** 2 / (1 + 1j * hertz / GLOTTAL_TILT) * delay * _fixed_response(hertz)

    return _wave(PULSE_LENGTH, spectrum)


def _noise(amplitude: Callable[[float], float]) -> Wave:
    random = Random(0).random
    return _wave(NOISE_LENGTH, lambda hertz: cmath.rect(amplitude(hertz), 2 * pi * random()))


@cache
def _breath() -> Wave:
    """Turbulence at the glottis."""
    return _noise(lambda hertz: hertz / (hertz + 600) / hypot(1, hertz / 2000) * abs(_fixed_response(hertz)))


@lru_cache(64)
def _hiss(spectrum: NoiseSpectrum) -> Wave:
    points, decibels = zip(*spectrum, strict=True)
    return _noise(lambda hertz: 10 ** (interpolate(hertz, points, decibels) / 20))
