"""The arithmetic on whole waves from which the mixer and the voice are built.

`Waves` does it on lists, since a web page has no numpy. `numpy_waves.py` does the same sums faster.
"""

from array import array
from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import chain
from math import hypot
from operator import add, mul
from typing import Any, TypeAlias

Wave: TypeAlias = Any
"""A list of floats, or a numpy array, according to the `Waves` that made it. Either can be sliced."""

Samples: TypeAlias = "array[int]"  # 16 bits each

Resonator: TypeAlias = tuple[float, float]
"""How much of its last two outputs a two-pole filter adds to its input."""

PulseShape: TypeAlias = Callable[[int], list[float]]
"""Gives the samples of a pulse of height 1 that starts at one of the PHASES."""

FULL_SCALE = 32767

PHASES = 256
"""A pulse can be placed at this many positions between one sample and the next."""


class Waves:
    """Every method takes a list wherever it takes a wave, except for the wave that it adds into."""

    def silence(self, length: int) -> Wave:
        return [0.0] * length

    def joined(self, *parts: Wave) -> Wave:
        return list(chain(*parts))

    def add_into(self, wave: Wave, start: int, other: Wave, gain: float = 1.0) -> None:
        """Mix `other` into `wave` from the index `start`. It must fit."""
        end = start + len(other)
        wave[start:end] = [own + gain * more for own, more in zip(wave[start:end], other, strict=True)]

    def add_pulses(self, wave: Wave, places: list[int], heights: list[float], shape: PulseShape) -> None:
        """Mix in pulses that start at these `places`, which count PHASES to a sample."""
        for place, height in zip(places, heights, strict=True):
            start, phase = divmod(place, PHASES)
            end = start + len(pulse := _scaled_pulse(shape, phase, height))
            wave[start:end] = map(add, wave[start:end], pulse)

    def product(self, wave: Wave, other: Wave) -> Wave:
        return list(map(mul, wave, other))

    def energy(self, wave: Wave) -> float:
        """The sum of the squares of the samples."""
        return hypot(*wave) ** 2

    def clipped(self, wave: Wave, limit: float) -> Wave:
        return wave if max(map(abs, wave)) <= limit else [max(-limit, min(each, limit)) for each in wave]

    def leaky_sum(self, moves: Wave, level: float, leak: float) -> Wave:
        """The running total of `moves`, from `level`, which is multiplied by `leak` at each sample."""
        return [level := level * leak + move for move in moves]

    def filtered(self, source: Wave, notch: Resonator, resonators: Sequence[Resonator]) -> Wave:
        """A wave after the inverse of the resonator `notch`, and then three resonators.

        The four filters share one loop, since this is where most of the voice's time goes.
        """
        (n1, n2), (a1, a2), (b1, b2), (c1, c2) = notch, *resonators
        last = older = a = older_a = b = older_b = c = older_c = 0.0
        wave = []
        for sample in source:
            a, older_a = sample - n1 * last - n2 * older + a1 * a + a2 * older_a, a
            b, older_b = a + b1 * b + b2 * older_b, b
            c, older_c = b + c1 * c + c2 * older_c, c
            last, older = sample, last
            wave.append(c)
        return wave

    def halfway(self, wave: Wave, weights: Sequence[float]) -> Wave:
        """The middle of each run of twelve samples, given six weights from the middle outwards."""
        w0, w1, w2, w3, w4, w5 = weights
        return [
            w0 * (f + g) + w1 * (e + h) + w2 * (d + i) + w3 * (c + j) + w4 * (b + k) + w5 * (a + m)
            for a, b, c, d, e, f, g, h, i, j, k, m in zip(*(wave[n:] for n in range(12)), strict=False)
        ]

    def between(self, wave: Wave, first: float, step: float, count: int) -> Wave:
        """The values at `count` places that are `step` apart, on straight lines between the samples."""
        places = [first + number * step for number in range(count)]
        return [(low := wave[(at := int(place))]) + (wave[at + 1] - low) * (place - at) for place in places]

    def samples(self, wave: Wave) -> Samples:
        """Rounded, and clipped at FULL_SCALE."""
        try:
            return array("h", map(float.__round__, wave))
        except OverflowError:  # seldom, so the usual case is spared the clipping
            return array("h", map(round, self.clipped(wave, FULL_SCALE)))


LIST_WAVES = Waves()


@lru_cache(32 * PHASES)
def _scaled_pulse(shape: PulseShape, phase: int, height: float) -> list[float]:
    return [height * sample for sample in shape(phase)]
