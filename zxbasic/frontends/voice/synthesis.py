"""Turns the movements of the mouth and the pitch into samples.

Filters that run sample by sample are too slow in Python. Instead, the mouth's response to each pulse of the
voice and to each short grain of noise is worked out as a spectrum, many at a time, and the waves are added.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from zxbasic.frontends.voice.articulation import BREATHINESS, Floats, Mouth, Sources, phones_of
from zxbasic.frontends.voice.intonation import pulse_times
from zxbasic.machine.speech import Utterance

Samples = NDArray[np.float32]
Spectra = NDArray[np.complex128]

LOUDNESS = 0.16
"""The root mean square of a full vowel."""

HIGHEST_HERTZ = 8000.0
"""The highest frequency made, in hertz."""

CHUNK = 0.25  # seconds that are made at a time
PULSE_LENGTH = 0.032  # seconds for which the mouth rings after a pulse of the voice
GRAIN = 0.008  # seconds between grains of noise
FADE = 0.004  # seconds of fading at the very end

UPPER_FORMANTS = ((3450, 250), (4400, 350), (5500, 600), (6500, 800), (7500, 1000))  # with bandwidths
NASAL_POLE, NASAL_ZERO, NASAL_BANDWIDTH = 270.0, 450.0, 100.0
GLOTTAL_FORMANT, GLOTTAL_TILT = 130.0, 3500.0


def speak(utterance: Utterance, rate: int) -> Samples:
    """The sound of an utterance at `rate` samples a second, in -1 to 1 and of exactly its duration."""
    return np.concatenate([np.zeros(0, np.float32), *stream(utterance, rate)])


def stream(utterance: Utterance, rate: int) -> Iterator[Samples]:
    """The same samples as `speak`, made a quarter of a second at a time as they are asked for."""
    if utterance.codes:
        yield from _Synthesiser(utterance, rate).chunks()


class _FrequencyBand:
    """The frequencies up to HIGHEST_HERTZ in a wave of a given number of samples, and filters over them."""

    def __init__(self, size: int, rate: int) -> None:
        self.size = size
        hertz = np.fft.rfftfreq(size, 1 / rate)
        self.hertz: Floats = hertz[hertz < HIGHEST_HERTZ].astype(float)
        self._delay = np.exp(-1j * np.pi * self.hertz / HIGHEST_HERTZ)
        self._upper = np.prod([self._resonance(*formant) for formant in UPPER_FORMANTS], axis=0)
        self._upper *= self._resonance(NASAL_POLE, NASAL_BANDWIDTH)

    def _resonance(self, formant: Floats | float, bandwidth: Floats | float) -> Spectra:
        """What a two-pole resonator divides each frequency by."""
        radius = np.exp(-np.pi * bandwidth / (2 * HIGHEST_HERTZ))
        divisor: Spectra = 1 + self._delay * (
            radius**2 * self._delay - 2 * radius * np.cos(np.pi * formant / HIGHEST_HERTZ)
        )
        return divisor

    def mouth_response(self, shapes: Floats) -> Spectra:
        """The response of the mouth in each of these shapes, at no particular level."""
        *resonators, nasality = shapes.T[:, :, None]
        divisor = self._upper
        for formant, bandwidth in zip(resonators[:3], resonators[3:], strict=True):
            divisor = divisor * self._resonance(formant, bandwidth)
        zero = self._resonance(NASAL_POLE + nasality * (NASAL_ZERO - NASAL_POLE), NASAL_BANDWIDTH)
        response: Spectra = zero / divisor
        return response

    def normalised(self, spectra: Spectra) -> Spectra:
        """Each spectrum scaled so that the squares of its wave's samples add up to 1."""
        energy = 2 * (spectra.real**2 + spectra.imag**2).sum(axis=-1, keepdims=True) / self.size
        scaled: Spectra = spectra / np.sqrt(energy)
        return scaled


class _Synthesiser:
    def __init__(self, utterance: Utterance, rate: int) -> None:
        phones = phones_of(utterance.codes)
        self._rate, self._length = rate, round(utterance.duration * rate)
        self._mouth, self._sources = Mouth(phones), Sources(phones)
        self._pulses, self._pitches = pulse_times(utterance, phones)
        self._random = np.random.default_rng(0)
        self._hop = _fft_size(GRAIN * rate)
        self._pulse_band, self._grain_band = (
            _FrequencyBand(_fft_size(PULSE_LENGTH * rate), rate),
            _FrequencyBand(2 * self._hop, rate),
        )
        self._window = np.sin(np.pi * (np.arange(2 * self._hop) + 0.5) / (2 * self._hop))
        hiss_spectra = [*self._sources.hiss_spectra, (np.inf, ((0.0, 0.0),))]
        self._hiss_ends = np.array([end for end, _ in hiss_spectra])
        decibels = np.array(
            [np.interp(self._grain_band.hertz, *np.transpose(points)) for _, points in hiss_spectra]
        )
        self._hiss_spectra = self._grain_band.normalised(10 ** (decibels / 20))

    def chunks(self) -> Iterator[Samples]:
        size = self._hop * round(CHUNK * self._rate / self._hop)
        overflow = np.zeros((3, size + self._pulse_band.size + self._hop))
        for first in range(0, self._length, size):
            waves, overflow = overflow, np.zeros_like(overflow)
            self._add_pulses(waves[0], first, size)
            self._add_noise(waves[1], waves[2], first, size)
            overflow[:, :-size] = waves[:, size:]
            yield self._mix(waves[:, : min(size, self._length - first)], first)

    def _add_pulses(self, wave: Floats, first: int, size: int) -> None:
        low, high = np.searchsorted(self._pulses, (first / self._rate, (first + size) / self._rate))
        times, band = self._pulses[low:high], self._pulse_band
        levels = self._sources.voice.at(times) * np.sqrt(self._rate / self._pitches[low:high])
        times, levels = times[levels > 0], levels[levels > 0]
        starts, fractions = np.divmod(np.maximum(times * self._rate - first, 0), 1)
        spectra = band.normalised(band.mouth_response(self._mouth.at(times)) * _glottal_pulse(band.hertz))
        spectra *= levels[:, None] * np.exp(-2j * np.pi / self._rate * np.outer(fractions, band.hertz))
        for start, pulse in zip(starts.astype(int), np.fft.irfft(spectra, band.size), strict=True):
            wave[start : start + band.size] += pulse

    def _add_noise(self, breath: Floats, hiss: Floats, first: int, size: int) -> None:
        """Noise of constant power. `_mix` sets its level sample by sample, so that a burst starts sharply."""
        band, hop = self._grain_band, self._hop
        times = (first + np.arange(hop, size + hop, hop)) / self._rate
        shapes = self._mouth.at(times)
        shapes[:, 3:6] += (250, 60, 60)  # an open glottis damps the formants, the first most of all
        breaths = band.normalised(band.mouth_response(shapes) * _breath(band.hertz))
        hisses = self._hiss_spectra[np.searchsorted(self._hiss_ends, times - GRAIN / 2)]
        white = np.sqrt(band.size) * np.exp(2j * np.pi * self._random.random(hisses.shape))
        for wave, spectra in ((breath, breaths), (hiss, hisses)):
            grains = np.fft.irfft(spectra * white, band.size) * self._window
            wave[:size] += grains[:, :hop].ravel()
            wave[hop : size + hop] += grains[:, hop:].ravel()

    def _mix(self, waves: Floats, first: int) -> Samples:
        voice, breath, hiss = waves
        indices = first + np.arange(len(voice))
        times, sources = indices / self._rate, self._sources
        breath_level = sources.breath.at(times) + sources.voice.at(times) * 10 ** (BREATHINESS / 20)
        sound = voice + breath * breath_level + hiss * sources.hiss.at(times)
        fade = np.minimum((self._length - 1 - indices) / (FADE * self._rate), 1)
        samples: Samples = np.clip(LOUDNESS * sound * fade, -1, 1).astype(np.float32)
        return samples


def _glottal_pulse(hertz: Floats) -> Spectra:
    """The spectrum of one closing of the vocal folds, as heard outside the lips."""
    ratio = 1j * hertz / GLOTTAL_FORMANT
    spectrum: Spectra = ratio / (1 + ratio) ** 2 / (1 + 1j * hertz / GLOTTAL_TILT)
    return spectrum


def _breath(hertz: Floats) -> Floats:
    """The spectrum of turbulence at the glottis."""
    return hertz / (hertz + 600) / np.hypot(1, hertz / 2000)


def _fft_size(samples: float) -> int:
    """The first power of two, or three times one, that holds this many samples."""
    power = 1 << max(2, (round(samples) - 1).bit_length())
    return power * 3 // 4 if power * 3 // 4 >= samples else power
