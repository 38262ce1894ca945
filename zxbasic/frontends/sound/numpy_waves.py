"""The sums of `waves.py` on numpy's arrays, for speed. The samples differ by at most one part in 32,767."""

from array import array
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from zxbasic.frontends.sound.waves import FULL_SCALE, PHASES, PulseShape, Resonator, Samples, Wave, Waves

_DAMPING = 1e-7  # over the length of a wave that is filtered


class NumpyWaves(Waves):
    def silence(self, length: int) -> Wave:
        return np.zeros(length)

    def joined(self, *parts: Wave) -> Wave:
        return np.concatenate(parts)

    def add_into(self, wave: Wave, start: int, other: Wave, gain: float = 1.0) -> None:
        wave[start : start + len(other)] += np.multiply(other, gain)

    def add_pulses(self, wave: Wave, places: list[int], heights: list[float], shape: PulseShape) -> None:
        starts, phases = np.divmod(np.array(places, int), PHASES)
        pulses = _pulse_table(shape)[phases] * np.array(heights)[:, None]
        indexes = starts[:, None] + np.arange(pulses.shape[1])
        wave += np.bincount(indexes.ravel(), pulses.ravel(), len(wave))

    def product(self, wave: Wave, other: Wave) -> Wave:
        return np.multiply(wave, other)

    def energy(self, wave: Wave) -> float:
        return float(np.dot(wave, wave))

    def clipped(self, wave: Wave, limit: float) -> Wave:
        return np.clip(wave, -limit, limit)

    def leaky_sum(self, moves: Wave, level: float, leak: float) -> Wave:
        left = _powers(leak, 1 << len(moves).bit_length())[1 : len(moves) + 1]
        return (level + np.cumsum(moves / left)) * left

    def filtered(self, source: Wave, notch: Resonator, resonators: Sequence[Resonator]) -> Wave:
        """The spectrum is multiplied by the filters' response.

        Ringing past the end would come round to the start, so the wave is damped first and restored after.
        """
        damping, delays = _damping_and_delays(len(source))
        zero, a, b, c = 1 - np.dot([notch, *resonators], delays)
        return np.fft.irfft(np.fft.rfft(source * damping) * zero / (a * b * c), len(source)) / damping

    def halfway(self, wave: Wave, weights: Sequence[float]) -> Wave:
        return np.convolve(wave, [*reversed(weights), *weights], "valid")

    def between(self, wave: Wave, first: float, step: float, count: int) -> Wave:
        return np.interp(first + np.arange(count) * step, np.arange(len(wave)), wave)

    def samples(self, wave: Wave) -> Samples:
        return array("h", np.rint(self.clipped(wave, FULL_SCALE)).astype(np.int16).tobytes())


NUMPY_WAVES = NumpyWaves()


@lru_cache(1)
def _pulse_table(shape: PulseShape) -> Wave:
    return np.array([shape(phase) for phase in range(PHASES)])


@lru_cache(32)
def _powers(base: float, count: int) -> Wave:
    return base ** np.arange(count)


@lru_cache(4)
def _damping_and_delays(length: int) -> tuple[Wave, Wave]:
    """The damping at each sample; and what delays of one and two samples do to each damped frequency."""
    each_sample = _DAMPING ** (1 / length)
    angle = 2 * np.pi * np.fft.rfftfreq(length)
    delay = each_sample * (np.cos(angle) - 1j * np.sin(angle))  # Wine 8 has no complex exp or power
    return _powers(each_sample, length), np.array([delay, delay * delay])
