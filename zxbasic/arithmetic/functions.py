"""The transcendental functions and RND, step by step as the ROM works them out."""

from math import frexp, ldexp, ulp

from zxbasic.arithmetic.definitions import negate
from zxbasic.arithmetic.number import (
    EXPONENT_BIAS,
    MINUS_65536,
    SMALLEST,
    TOO_BIG,
    Number,
    floating,
    from_hex,
)
from zxbasic.arithmetic.operators import GRID, GROW, add, divide, multiply, subtract
from zxbasic.arithmetic.rounding import floor, nearest
from zxbasic.reports import BasicError, Code

HALF_PI = from_hex("81490FDAA2")
PI = 2 * HALF_PI
_TURNS_PER_RADIAN = from_hex("7E22F9836E")
_LN_2 = from_hex("80317217F8")
_LOG2_E = from_hex("8138AA3B29")
_FOUR_FIFTHS = from_hex("804CCCCCCD")
_GRID_OF_ONE = ulp(1.0) * GRID


class _Series:
    """A Chebyshev series, with the ROM's coefficients."""

    def __init__(self, coefficients: str) -> None:
        self._first, *self._later = map(from_hex, coefficients.split())

    def sum(self, z: Number) -> Number:
        """Its value by Clenshaw's recurrence: each term is `latest * 2z - previous + coefficient`."""
        twice = add(z, z)
        latest: Number = self._first
        previous: Number = 0
        for coefficient in self._later:
            older, previous = previous, latest
            latest = add(subtract(multiply(previous, twice), older), coefficient)
        return subtract(latest, older)


_SIN = _Series("64E6000000 6C1F0B0000 738F38EE00 791563BB23 7E920DCDED 81235D1BEA")
_EXP = _Series("6336000000 6865660000 6D78654000 726032C900 7721F7AF24 7B2FB0B014 7E7EBB9458 813A7EF8CF")
_LN = _Series(
    "61AC000000 6409000000 66DAA50000 6930C50000 6C90AA0000 6E706F6100"
    " 71CBDA9600 74319FB400 77A0FE5CFC 7A1B43CA36 7DA79C7E5E 806E238093"
)
_ATN = _Series(
    "60B2000000 630E000000 65E48D0000 6839BC0000 6B98FD0000 6E00367500"
    " 70DBE8B400 7342C40000 76B50936BE 7936731B5D 7CD8DE63BE 8061A1B30C"
)


def sin(angle: Number) -> Number:
    """SIN."""
    right_angles = _right_angles(angle)
    excess = _minus_one(abs(right_angles))
    if excess > 0.0:
        right_angles = excess - 1.0 if right_angles < 0.0 else 1.0 - excess
    return _odd_series(right_angles, _SIN)


def cos(angle: Number) -> Number:
    """COS, as the sine of the complement."""
    excess = _minus_one(abs(_right_angles(angle)))
    return _odd_series(abs(excess - 1.0) - 1.0 if excess > 0.0 else -excess, _SIN)


def tan(angle: Number) -> Number:
    """TAN."""
    return divide(sin(angle), cos(angle))


def _right_angles(angle: Number) -> float:
    """An angle without its whole turns, as -2 to 2 right angles."""
    turns = multiply(angle, _TURNS_PER_RADIAN)
    return 4.0 * subtract(turns, nearest(turns))


def _minus_one(number: float) -> float:
    """`subtract(number, 1.0)`, at a fraction of the cost, for a number from 0 to 2**17.

    A larger number arises only from an angle near -65536 turns, and then the series overflows anyway.
    """
    return number * GROW + _GRID_OF_ONE - _GRID_OF_ONE - 1.0


def _odd_series(x: Number, terms: _Series) -> Number:
    return multiply(x, terms.sum(_minus_one(2.0 * multiply(x, x))))


def atn(tangent: Number) -> Number:
    """ATN."""
    tangent = floating(tangent)
    if -1.0 < tangent < 1.0:
        return _odd_series(tangent, _ATN)
    return add(HALF_PI if tangent > 0 else -HALF_PI, _odd_series(divide(-1.0, tangent), _ATN))


def asn(sine: Number) -> Number:
    """ASN, from the tangent of half the angle."""
    cosine = sqr(negate(subtract(multiply(sine, sine), 1)))
    return 2 * atn(divide(sine, add(cosine, 1)))


def acs(cosine: Number) -> Number:
    """ACS."""
    return -subtract(asn(cosine), HALF_PI)


def ln(number: Number) -> Number:
    """LN."""
    if number <= 0:
        raise BasicError(Code.INVALID_ARGUMENT)
    mantissa, exponent = frexp(number)
    if mantissa <= _FOUR_FIFTHS:
        mantissa, exponent = 2 * mantissa, exponent - 1
    offset = mantissa - 1.0
    ratio = _LN.sum(subtract(multiply(offset, 2.5), 0.5))
    return add(multiply(exponent, _LN_2), multiply(offset, ratio))


def exp(number: Number) -> Number:
    """EXP, as a power of two."""
    doublings = multiply(number, _LOG2_E)
    whole = floor(doublings)
    fraction = subtract(doublings, whole)
    if type(whole) is not int or not MINUS_65536 < whole < EXPONENT_BIAS:
        return _exp_out_of_range(whole, fraction)
    result = ldexp(_EXP.sum(_minus_one(2.0 * fraction)), whole)
    if result >= TOO_BIG:
        raise BasicError(Code.NUMBER_TOO_BIG)
    return result if result >= SMALLEST else 0


def _exp_out_of_range(whole: Number, fraction: Number) -> Number:
    """Too big or zero, except close to 2**-65536, where the ROM's faulty INT leaves a huge fraction."""
    mantissa = _EXP.sum(subtract(add(fraction, fraction), 1.0))
    if whole > 0:
        raise BasicError(Code.NUMBER_TOO_BIG)
    if whole == MINUS_65536:
        return mantissa
    return mantissa / 2 if whole == -1 else 0


def power(base: Number, exponent: Number) -> Number:
    """`^`, which goes through LN, so a negative base gives report A."""
    if base:
        return exp(multiply(exponent, ln(base)))
    if exponent < 0:
        raise BasicError(Code.NUMBER_TOO_BIG)
    return 0 if exponent else 1


def sqr(number: Number) -> Number:
    """SQR."""
    return exp(0.5 * ln(number) or 0) if number else 0


def previous_seed(seed: int) -> int:
    """The SEED from which `next_random` gives this one."""
    return (seed + 1) * pow(75, -1, 65537) % 65537 - 1


def next_random(seed: int) -> tuple[int, Number]:
    """The next SEED, and the value of RND that goes with it."""
    seed = (seed + 1) * 75 % 65537 - 1
    return seed, seed / 65536 or 0
