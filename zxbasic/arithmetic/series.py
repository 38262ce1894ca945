"""The Chebyshev series behind SIN, ATN, LN and EXP, with the ROM's coefficients."""

from math import floor, ulp
from typing import TypeAlias

from zxbasic.arithmetic.number import Number, from_hex
from zxbasic.arithmetic.operators import GRID, GROW, SHRINK, add, multiply, subtract

_Step: TypeAlias = tuple[float, float, float, float, float]

_SPARE_BITS = 21  # of a double, beyond the ROM's mantissa
_BANDS = 8  # ranges of z's magnitude. Each has its own constants: a smaller z has smaller errors
_ROUNDING_ALLOWANCE = 1.001


class Series:
    """A sum by Clenshaw's recurrence: each term is `latest * 2z - previous + coefficient`.

    The ROM rounds each of those three operations. But for z from -1 to 1 the coefficient is much the
    largest part, so the last rounding usually hides the other two, and one rounding of the plain
    double gives the same term. It can differ only if the double lies just below a tie, by less than
    the last place of `latest * 2z - previous`. Terms in that doubtful zone are worked out in full.
    """

    def __init__(self, coefficients: str) -> None:
        self._first, *self._later = map(from_hex, coefficients.split())
        self._plans = [self._plan(band / _BANDS) for band in (*range(1, _BANDS + 1), _BANDS)]

    def _plan(self, z_bound: float) -> list[_Step]:
        steps = []
        latest_bound, previous_bound = abs(self._first), 0.0
        for coefficient in self._later:
            rest_bound = (2 * z_bound * latest_bound + previous_bound) * _ROUNDING_ALLOWANCE
            steps.append(_plan_step(coefficient, rest_bound))
            latest_bound, previous_bound = abs(coefficient) + rest_bound, latest_bound
        return steps

    def sum_in_full(self, z: Number) -> Number:
        """The sum by the ROM's own operations."""
        twice = add(z, z)
        latest: Number = self._first
        previous: Number = 0
        for coefficient in self._later:
            older, previous = previous, latest
            latest = add(subtract(multiply(previous, twice), older), coefficient)
        return subtract(latest, older)

    def sum(self, z: Number) -> Number:
        """For speed: the result of `sum_in_full`, with most terms worked out in plain doubles."""
        size = abs(z)
        if size > 1.0:  # only a huge argument is left outside the series' range
            return self.sum_in_full(z)
        twice = z * 2.0
        latest, previous = self._first, 0.0
        for coefficient, raised, grid, clearance, carry_square in self._plans[floor(size * _BANDS)]:
            older, previous = previous, latest
            estimate = previous * twice - older + raised
            latest = estimate + grid - grid
            if estimate - latest < clearance:
                latest = add(subtract(multiply(previous, twice), older), coefficient)
            elif latest * latest > carry_square:
                grid += grid
                latest = latest * (GROW if latest > 0.0 else SHRINK) + grid - grid
        return subtract(latest, older)


def _plan_step(coefficient: float, rest_bound: float) -> _Step:
    """The constants for adding a coefficient to something whose magnitude is below `rest_bound`.

    The estimate is raised by the width of the doubtful zone. That moves the zone to just above the
    tie, where the estimate rounds up by nearly half a place, so that one comparison finds it.
    """
    place = ulp(coefficient) * 2**_SPARE_BITS
    slack = place * 2**-16  # for the double's own errors
    doubt = ulp(rest_bound) * 2**_SPARE_BITS + slack
    return (
        coefficient,
        coefficient + doubt,
        ulp(coefficient) * GRID,
        doubt + slack - place / 2,
        (place * 2**32) ** 2,
    )


SIN = Series("64E6000000 6C1F0B0000 738F38EE00 791563BB23 7E920DCDED 81235D1BEA")
EXP = Series("6336000000 6865660000 6D78654000 726032C900 7721F7AF24 7B2FB0B014 7E7EBB9458 813A7EF8CF")
LN = Series(
    "61AC000000 6409000000 66DAA50000 6930C50000 6C90AA0000 6E706F6100"
    " 71CBDA9600 74319FB400 77A0FE5CFC 7A1B43CA36 7DA79C7E5E 806E238093"
)
ATN = Series(
    "60B2000000 630E000000 65E48D0000 6839BC0000 6B98FD0000 6E00367500"
    " 70DBE8B400 7342C40000 76B50936BE 7936731B5D 7CD8DE63BE 8061A1B30C"
)
