"""Turns the movements of the mouth and the pitch into samples.

Each pulse of the voice, and each short grain of noise, goes through the mouth as it is at that moment, and
the waves are added. The resonances that never move are worked into the pulse and the noise beforehand.
"""

import cmath
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from functools import cache, lru_cache
from math import cos, exp, hypot, pi, prod, sin
from random import Random

from zxbasic.frontends.sound.waves import LIST_WAVES, Resonator, Wave, Waves
from zxbasic.frontends.voice.articulation import BREATHINESS, Mouth, SoundSources, phones_of
from zxbasic.frontends.voice.intonation import pulses
from zxbasic.frontends.voice.signals import interpolate, resampled, wave_of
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


def synthesise(utterance: Utterance, rate: int, waves: Waves = LIST_WAVES) -> Iterator[Wave]:
    """The sound of an utterance, in -1 to 1 and of exactly its duration, made a little at a time."""
    if not utterance.codes:
        return
    left, fading = round(utterance.duration * rate), FADE * rate
    chunks = _Synthesiser(utterance, waves).chunks()
    for chunk in chunks if rate == RATE else resampled(chunks, RATE, rate, waves):
        chunk = chunk[:left]
        if left - len(chunk) <= fading:
            chunk = waves.product(chunk, [min((left - 1 - index) / fading, 1) for index in range(len(chunk))])
        yield chunk
        if not (left := left - len(chunk)):
            return


class _Synthesiser:
    def __init__(self, utterance: Utterance, waves: Waves) -> None:
        self._waves, self._window = waves, waves.joined(_WINDOW)
        phones = phones_of(utterance.codes)
        self._length = round(utterance.duration * RATE)
        self._mouth, self._sources = Mouth(phones), SoundSources(phones)
        self._pulses = deque(pulses(utterance, phones))
        self._random = Random(0)

    def chunks(self) -> Iterator[Wave]:
        waves = self._waves
        wave = waves.silence(PULSE_LENGTH)
        for first in range(0, self._length, CHUNK):
            wave = waves.joined(wave, waves.silence(CHUNK))
            self._add_pulses(wave, first)
            for start in range(0, CHUNK, GRAIN):
                self._add_noise(wave, start, (first + start) / RATE)
            chunk, wave = wave[:CHUNK], wave[CHUNK:]
            yield waves.clipped(chunk, 1.0)

    def _add_pulses(self, wave: Wave, first: int) -> None:
        while self._pulses and self._pulses[0].time * RATE < first + CHUNK:
            time, hertz = self._pulses.popleft()
            if level := LOUDNESS * self._sources.voice.at(time):
                start, phase = divmod(max(0, round((time * RATE - first) * PULSE_PHASES)), PULSE_PHASES)
                ringing = self._through_mouth(_glottal_pulse(phase, self._waves), self._mouth.at(time))
                gain = level * (RATE / hertz / self._waves.energy(ringing)) ** 0.5
                self._waves.add_into(wave, start, ringing, gain)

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
            self._waves.add_into(levels := self._waves.joined(breath), 0, voice, breathiness)
            grain = self._through_mouth(self._cut_grain(_breath(self._waves)), shape)
            self._add_grain(wave, start, grain, levels)
        if any(hiss):
            spectrum = sources.hiss_spectrum_at(middle - GRAIN / RATE / 2)
            self._add_grain(wave, start, self._cut_grain(_hiss(spectrum, self._waves)), hiss)

    def _cut_grain(self, noise: Wave) -> Wave:
        start = int(self._random.random() * (NOISE_LENGTH - 2 * GRAIN))
        return self._waves.product(noise[start : start + 2 * GRAIN], self._window)

    def _add_grain(self, wave: Wave, start: int, grain: Wave, levels: Wave) -> None:
        gain = LOUDNESS * (GRAIN / self._waves.energy(grain)) ** 0.5
        self._waves.add_into(wave, start, self._waves.product(grain, levels), gain)

    def _through_mouth(self, source: Wave, shape: Sequence[float]) -> Wave:
        """A wave after the nose's zero and the three formants, at no particular level."""
        nose = _resonator(NASAL_POLE + shape[6] * (NASAL_ZERO - NASAL_POLE), NASAL_BANDWIDTH)
        return self._waves.filtered(source, nose, list(map(_resonator, shape[:3], shape[3:6])))


def _resonator(formant: float, bandwidth: float) -> Resonator:
    radius = exp(-pi * bandwidth / RATE)
    return 2 * radius * cos(2 * pi * formant / RATE), -(radius**2)


def _fixed_response(hertz: float) -> complex:
    """What the upper formants and the nose's pole do to a frequency."""
    delay = cmath.rect(1, -2 * pi * hertz / RATE)
    return 1 / prod(1 - delay * (first + second * delay) for first, second in _FIXED_RESONATORS)


_FIXED_RESONATORS = [_resonator(*each) for each in (*UPPER_FORMANTS, (NASAL_POLE, NASAL_BANDWIDTH))]


def _wave(length: int, spectrum: Callable[[float], complex]) -> list[float]:
    return wave_of([spectrum(index * RATE / length) for index in range(length // 2)])


@cache
def _glottal_pulse(phase: int, waves: Waves) -> Wave:
    """One closing of the vocal folds, as heard outside the lips."""

    def spectrum(hertz: float) -> complex:
        ratio = 1j * hertz / GLOTTAL_FORMANT
        delay = cmath.rect(1, -2 * pi * hertz / RATE * (PULSE_LEAD + phase / PULSE_PHASES))
        return ratio / (1 + ratio) ** 2 / (1 + 1j * hertz / GLOTTAL_TILT) * delay * _fixed_response(hertz)

    return waves.joined(_wave(PULSE_LENGTH, spectrum))


def _noise(amplitude: Callable[[float], float]) -> list[float]:
    random = Random(0).random
    return _wave(NOISE_LENGTH, lambda hertz: cmath.rect(amplitude(hertz), 2 * pi * random()))


@cache
def _breath(waves: Waves) -> Wave:
    """Turbulence at the glottis."""
    noise = _noise(lambda hertz: hertz / (hertz + 600) / hypot(1, hertz / 2000) * abs(_fixed_response(hertz)))
    return waves.joined(noise)


@lru_cache(64)
def _hiss(spectrum: NoiseSpectrum, waves: Waves) -> Wave:
    points, decibels = zip(*spectrum, strict=True)
    return waves.joined(_noise(lambda hertz: 10 ** (interpolate(hertz, points, decibels) / 20)))
