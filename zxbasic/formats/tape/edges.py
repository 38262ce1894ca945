"""The pulses in a sound: filter it, and then find where it crosses its own average."""

from collections.abc import Callable
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from zxbasic.formats.tape.pulses import MOST_PULSES, Pulses, TooManyPulses
from zxbasic.formats.tape.timing import SECOND

Samples: TypeAlias = NDArray[np.floating[Any]]

_WORKING_RATE = 32_000  # a slower recording is interpolated up to at least this
_CHUNK = 1 << 18  # samples that are filtered at once
_OVERLAP = 0.03  # seconds on each side of a chunk, in which the filters settle
_NEIGHBOURS = 17  # half-waves, among which a weak one is noise
_SILENCE = 1e-6  # of full scale


class Filter(NamedTuple):
    """Averaging over `smoothing` seconds removes hiss. Taking away the average over `baseline` removes hum.

    A half-wave is ignored if its area is under `weakest` times the mean of its neighbours'.
    """

    smoothing: float
    baseline: float
    weakest: float


FILTERS = (
    Filter(180e-6, 1000e-6, 0.05),  # for most recordings
    Filter(180e-6, 490e-6, 0.08),  # for a dull one, in which the 0s are far quieter than the 1s
    Filter(215e-6, 750e-6, 0.14),  # for one that is dull and hissy
    Filter(260e-6, 900e-6, 0.08),  # for a very hissy one, or a thin one in which each edge is a spike
    Filter(50e-6, 3000e-6, 0.03),  # for a clean one at a turbo loader's speed, or at a low sampling rate
)


def find_pulses(read: Callable[[int, int], Samples], frames: range, rate: int, filter: Filter) -> Pulses:
    """`read` gives the samples from one frame up to another. Only a chunk of them is in memory at a time."""
    overlap = int(_OVERLAP * rate)
    times: list[Samples] = [np.zeros(1)]
    signs, count = [np.zeros(1, bool)], 0
    for start in frames[::_CHUNK]:
        first, end = max(frames.start, start - overlap), min(frames.stop, start + _CHUNK)
        edges, is_rising = _edges(read(first, min(frames.stop, end + overlap)), rate, filter)
        edges += first
        is_inside = (edges >= start) & (edges < end)
        times.append(edges[is_inside] - frames.start)
        signs.append(is_rising[is_inside])
        if (count := count + len(times[-1])) > 2 * MOST_PULSES:
            raise TooManyPulses
    # Two chunks may both find an edge that lies where they meet.
    is_rising = np.concatenate(signs)
    edges = np.concatenate(times)[np.r_[True, is_rising[1:] != is_rising[:-1]]]
    return (np.diff(edges, append=len(frames)) * (SECOND / rate)).astype(np.float32)


def _edges(samples: Samples, rate: int, filter: Filter) -> tuple[Samples, NDArray[np.bool_]]:
    """The time of each edge, in samples and fractions of one, and whether it rises."""
    factor = -(-_WORKING_RATE // rate)
    if factor > 1:
        samples = np.interp(np.arange(len(samples) * factor) / factor, np.arange(len(samples)), samples)
    smooth = _average(samples, filter.smoothing * rate * factor)
    wave = smooth - _average(smooth, filter.baseline * rate * factor)

    is_high = wave > 0
    before = np.flatnonzero(is_high[1:] != is_high[:-1])
    if len(before) < 2:
        return np.zeros(0), np.zeros(0, bool)
    crossings = before + wave[before] / (wave[before] - wave[before + 1])
    areas = np.abs(np.add.reduceat(wave, before + 1)[:-1])
    strong = np.flatnonzero(areas > filter.weakest * _average(areas, _NEIGHBOURS) + _SILENCE)

    is_positive = is_high[before[strong] + 1]
    turns = np.flatnonzero(is_positive[1:] != is_positive[:-1])
    left, right = crossings[strong[turns] + 1], crossings[strong[turns + 1]]
    return (left + right) / (2 * factor), is_positive[turns + 1]


def _average(values: Samples, width: float) -> Samples:
    """The mean of about `width` values around each one."""
    reach = int(width / 2)
    if not reach:
        return values
    sums = np.cumsum(np.pad(values, (reach + 1, reach), "edge"), dtype=np.float64)
    return (sums[2 * reach + 1 :] - sums[: -2 * reach - 1]) / (2 * reach + 1)
