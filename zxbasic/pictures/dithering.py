"""Dithering a picture to two of the Spectrum's colours in each cell.

Each cell takes the pair whose mixtures come nearest to its pixels. An ordered pattern makes each mixture,
since that carries on evenly from one cell into the next, whatever their colours.
"""

from itertools import combinations
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from zxbasic.pictures.rendering import PALETTE

_Floats: TypeAlias = NDArray[np.floating]

_PAIRS = np.array([*combinations(range(8), 2), *combinations(range(8, 16), 2)], np.uint8)

# Dots of two colours look lighter than the mean of their levels. This is the power in which they mix.
_GAMMA = 1.4
# From red, green and blue to lightness and two measures of colour, scaled by how much each matters
_PERCEIVED = np.array([[0.30, 0.59, 0.11], [0.40, -0.40, 0.0], [0.16, 0.16, -0.32]]).T
_GRAIN = 0.03  # how much the dots of a mixture count as an error; with more, there are more plain areas


def _thresholds() -> _Floats:
    """Bayer's pattern for a cell: the share of the second colour at which each pixel changes to it."""
    order = np.zeros((1, 1))
    while len(order) < 8:
        order = np.block([[4 * order, 4 * order + 2], [4 * order + 3, 4 * order + 1]])
    return (order.ravel() + 0.5) / 64


def dither(cells: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """From cells of 64 pixels in red, green and blue, to the place of each pixel in PALETTE."""
    pixels, palette = _perceived(cells), _perceived(np.array(PALETTE))
    shares, errors = zip(*(_mix(pixels, *palette[pair]) for pair in _PAIRS), strict=True)
    best = np.argmin(errors, axis=0)
    is_second = np.array(shares)[best, np.arange(len(cells))] > _thresholds()
    return np.take_along_axis(_PAIRS[best], is_second.astype(np.intp), axis=1)


def _perceived(levels: NDArray[np.integer]) -> _Floats:
    perceived: _Floats = (levels / 255) ** _GAMMA @ _PERCEIVED
    return perceived


def _mix(pixels: _Floats, first: _Floats, second: _Floats) -> tuple[_Floats, _Floats]:
    """The share of the second colour that comes nearest to each pixel, and the error left in each cell."""
    step, offsets = second - first, pixels - first
    shares = (offsets @ step / (step @ step)).clip(0, 1)
    misses = ((offsets - shares[..., None] * step) ** 2).sum(axis=2)
    return shares, (misses + _GRAIN * shares * (1 - shares) * (step @ step)).sum(axis=1)
