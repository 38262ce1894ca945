"""The few steps of signal processing that the voice needs."""

import cmath
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from math import ceil, cos, pi, sin
from operator import add, sub

from zxbasic.frontends.sound.waves import Wave, Waves

_REACH = 6  # how many samples on each side give the value halfway between two
_WEIGHTS = [sin(pi * x) / (pi * x) * cos(pi * x / (2 * _REACH + 1)) for x in (n + 0.5 for n in range(_REACH))]


def interpolate(x: float, xs: Sequence[float], ys: Sequence[float]) -> float:
    """The value at `x` of straight lines through the points. It is level beyond the first and the last."""
    after = bisect_right(xs, x)
    if not 0 < after < len(xs):
        return ys[0] if after == 0 else ys[-1]
    before = after - 1
    return ys[before] + (ys[after] - ys[before]) * (x - xs[before]) / (xs[after] - xs[before])


def wave_of(spectrum: Sequence[complex]) -> list[float]:
    """The wave, of twice the length, with these frequencies in it. The length must be a power of two."""
    return [value.real for value in _inverse_fft([*spectrum, *[0j] * len(spectrum)])]


def _inverse_fft(values: list[complex]) -> list[complex]:
    if len(values) == 2:
        return [values[0] + values[1], values[0] - values[1]]
    even, odd, turn = _inverse_fft(values[::2]), _inverse_fft(values[1::2]), 2 * pi / len(values)
    turned = [value * cmath.rect(1, turn * index) for index, value in enumerate(odd)]
    return [*map(add, even, turned), *map(sub, even, turned)]


def resampled(chunks: Iterable[Wave], old_rate: int, new_rate: int, waves: Waves) -> Iterator[Wave]:
    """A sound converted to another rate, chunk by chunk, and then silence without end.

    The rate is first doubled with a filter. After that, straight lines between the samples are close enough.
    A chunk must have at least eight samples.
    """
    step, source = 2 * old_rate / new_rate, iter(chunks)
    held = waves.silence(_REACH - 1)
    made = passed = 0  # samples made, and samples at the doubled rate used up
    while True:
        held = waves.joined(held, next(source, [0.0] * (4 * _REACH)))
        fine = _doubled(held, waves)
        usable = len(fine) - 2
        end = ceil((passed + usable) / step)
        yield waves.between(fine, made * step - passed, step, end - made)
        held, made, passed = held[usable // 2 :], end, passed + usable


def _doubled(wave: Wave, waves: Waves) -> Wave:
    """Twice as many samples, but for those at each end that have too few neighbours."""
    halfway = waves.halfway(wave, _WEIGHTS)
    doubled = waves.silence(2 * len(halfway))
    doubled[::2], doubled[1::2] = wave[_REACH - 1 :][: len(halfway)], halfway
    return doubled
