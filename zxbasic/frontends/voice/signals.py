"""The few steps of signal processing that the voice needs, on plain lists of numbers."""

import cmath
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from math import ceil, cos, hypot, pi, sin
from operator import add, sub

Wave = list[float]

_REACH = 6  # how many samples on each side give the value halfway between two
_WEIGHTS = [sin(pi * x) / (pi * x) * cos(pi * x / (2 * _REACH + 1)) for x in (n + 0.5 for n in range(_REACH))]


def interpolate(x: float, xs: Sequence[float], ys: Sequence[float]) -> float:
    """The value at `x` of straight lines through the points. It is level beyond the first and the last."""
    after = bisect_right(xs, x)
    if not 0 < after < len(xs):
        return ys[0] if after == 0 else ys[-1]
    before = after - 1
    return ys[before] + (ys[after] - ys[before]) * (x - xs[before]) / (xs[after] - xs[before])


def wave_of(spectrum: Sequence[complex]) -> Wave:
    """The wave, of twice the length, with these frequencies in it. The length must be a power of two."""
    return [value.real for value in _inverse_fft([*spectrum, *[0j] * len(spectrum)])]


def _inverse_fft(values: list[complex]) -> list[complex]:
    if len(values) == 2:
        return [values[0] + values[1], values[0] - values[1]]
    even, odd, turn = _inverse_fft(values[::2]), _inverse_fft(values[1::2]), 2 * pi / len(values)
    turned = [value * cmath.rect(1, turn * index) for index, value in enumerate(odd)]
    return [*map(add, even, turned), *map(sub, even, turned)]


def with_energy(wave: Wave, energy: float) -> Wave:
    """The wave, scaled so that the squares of its samples add up to `energy`."""
    gain = energy**0.5 / hypot(*wave)
    return [gain * sample for sample in wave]


def add_into(wave: Wave, start: int, other: Sequence[float]) -> None:
    """Mix `other` into `wave` from the index `start`. What goes past the end is left out."""
    end = start + len(other)
    wave[start:end] = map(add, wave[start:end], other)


def resampled(chunks: Iterable[Wave], old_rate: int, new_rate: int) -> Iterator[Wave]:
    """The same sound at another rate, chunk by chunk, and then silence without end.

    The rate is first doubled with a filter. After that, straight lines between the samples are close enough.
    """
    step, source = 2 * old_rate / new_rate, iter(chunks)
    held, made, passed = [0.0] * (_REACH - 1), 0, 0  # samples made, and samples at the doubled rate used up
    while True:
        held += next(source, [0.0] * (4 * _REACH))
        fine = _doubled(held)
        if (usable := len(fine) - 2) <= 0:
            continue
        end = ceil((passed + usable) / step)
        places = [number * step - passed for number in range(made, end)]
        yield [(low := fine[(at := int(place))]) + (fine[at + 1] - low) * (place - at) for place in places]
        held, made, passed = held[usable // 2 :], end, passed + usable


def _doubled(wave: Wave) -> Wave:
    """Twice as many samples, but for those at each end that have too few neighbours."""
    w0, w1, w2, w3, w4, w5 = _WEIGHTS
    halfway = [
        w0 * (f + g) + w1 * (e + h) + w2 * (d + i) + w3 * (c + j) + w4 * (b + k) + w5 * (a + m)
        for a, b, c, d, e, f, g, h, i, j, k, m in zip(*(wave[n:] for n in range(2 * _REACH)), strict=False)
    ]
    doubled = halfway * 2
    doubled[::2], doubled[1::2] = wave[_REACH - 1 :][: len(halfway)], halfway
    return doubled
