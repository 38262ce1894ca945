"""What is known of a value while code is being generated. The more is known, the fewer tests it needs."""

from math import ceil, frexp
from typing import NamedTuple

from zxbasic.arithmetic import Number
from zxbasic.arithmetic.number import MANTISSA_BITS, MAX_INTEGER

ANY_INT = (-65536, MAX_INTEGER)


class Fraction(NamedTuple):
    """An int or a float, no larger than `magnitude`, with at most so many binary `places`."""

    magnitude: float
    places: int


class Value(NamedTuple):
    """The Python for a literal or a local. With `bounds`, it is known to be an int within them."""

    text: str
    bounds: tuple[int, int] | None = None
    is_truth: bool = False  # it is a Python truth value, where BASIC has 1 or 0
    constant: Number | None = None
    fraction: Fraction | None = None
    is_likely_float: bool = False  # a guess, from what its variables hold now, that affects only speed

    def not_int(self) -> list[str]:
        return [] if self.bounds else [f"type({self.text}) is not int"]

    def is_minus_65536(self) -> list[str]:
        is_ruled_out = self.fraction or (self.bounds and self.bounds[0] > -65536)
        return [] if is_ruled_out else [f"{self.text} == -65536"]

    @property
    def whole_bounds(self) -> tuple[int, int] | None:
        """The bounds of INT of this value, if that is sure to be a small integer."""
        fraction = self._as_fraction()
        return (-ceil(fraction.magnitude), ceil(fraction.magnitude)) if fraction else None

    def exact_result(self, symbol: str, other: "Value") -> Fraction | None:
        """What an operator gives, if that is sure to need no rounding, as with `RND*6+1` or `i/2`.

        Python's own operator is then the ROM's, except that zero must be made an int.
        """
        left, right = self._as_fraction(), other._as_fraction()
        if not (left and right):
            return None
        if symbol == "*":
            result = Fraction(left.magnitude * right.magnitude, left.places + right.places)
        elif symbol != "/":
            result = Fraction(left.magnitude + right.magnitude, max(left.places, right.places))
        elif is_power_of_two(other.constant):
            result = Fraction(left.magnitude / right.magnitude, left.places + frexp(right.magnitude)[1] - 1)
        else:
            return None
        fits = result.places <= MANTISSA_BITS and result.magnitude * 2**result.places < 2**MANTISSA_BITS
        return result if fits and result.magnitude <= MAX_INTEGER else None

    def _as_fraction(self) -> Fraction | None:
        fraction = self.fraction
        if self.bounds:
            fraction = Fraction(max(-self.bounds[0], self.bounds[1]), 0)
        elif self.constant is not None:
            fraction = Fraction(abs(self.constant), self.constant.as_integer_ratio()[1].bit_length() - 1)
        return fraction if fraction and fraction.magnitude <= MAX_INTEGER else None


def outside(text: str, bounds: tuple[int, int], lowest: int, highest: int) -> list[str]:
    """The tests, if any are needed, for an int within `bounds` being out of a range."""
    return [f"{text} > {highest}"] * (bounds[1] > highest) + [f"{text} < {lowest}"] * (bounds[0] < lowest)


def is_power_of_two(number: Number | None) -> bool:
    return number is not None and number >= 1 and frexp(number)[0] == 0.5
