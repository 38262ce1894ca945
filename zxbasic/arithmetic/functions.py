"""The transcendental functions and RND, step by step as the ROM works them out."""

from functools import lru_cache
from math import frexp, ldexp, ulp

from zxbasic.arithmetic import series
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

# For speed: a series takes long, and programs ask again and again for the same angles, roots and powers.
_remembered = lru_cache(maxsize=1024, typed=True)


@_remembered
def sin(angle: Number) -> Number:
    """SIN."""
    right_angles = _right_angles(angle)
    excess = _minus_one(abs(right_angles))
    if excess > 0.0:
        right_angles = excess - 1.0 if right_angles < 0.0 else 1.0 - excess
    return _odd_series(right_angles, series.SIN)


@_remembered
def cos(angle: Number) -> Number:
    """COS, as the sine of the complement."""
    excess = _minus_one(abs(_right_angles(angle)))
    return _odd_series(abs(excess - 1.0) - 1.0 if excess > 0.0 else -excess, series.SIN)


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


def _odd_series(x: Number, terms: series.Series) -> Number:
    return multiply(x, terms.sum(_minus_one(2.0 * multiply(x, x))))


def atn(tangent: Number) -> Number:
    """ATN."""
    tangent = floating(tangent)
    if -1.0 < tangent < 1.0:
        return _odd_series(tangent, series.ATN)
    return add(HALF_PI if tangent > 0 else -HALF_PI, _odd_series(divide(-1.0, tangent), series.ATN))


def asn(sine: Number) -> Number:
    """ASN, from the tangent of half the angle."""
    cosine = sqr(negate(subtract(multiply(sine, sine), 1)))
    return 2 * atn(divide(sine, add(cosine, 1)))


def acs(cosine: Number) -> Number:
    """ACS."""
    return -subtract(asn(cosine), HALF_PI)


@_remembered
def ln(number: Number) -> Number:
    """LN."""
    if number <= 0:
        raise BasicError(Code.INVALID_ARGUMENT)
    mantissa, exponent = frexp(number)
    if mantissa <= _FOUR_FIFTHS:
        mantissa, exponent = 2 * mantissa, exponent - 1
    offset = mantissa - 1.0
    ratio = series.LN.sum(subtract(multiply(offset, 2.5), 0.5))
    return add(multiply(exponent, _LN_2), multiply(offset, ratio))


def exp(number: Number) -> Number:
    """EXP, as a power of two."""
    doublings = multiply(number, _LOG2_E)
    whole = floor(doublings)
    fraction = subtract(doublings, whole)
    if type(whole) is not int or not MINUS_65536 < whole < EXPONENT_BIAS:
        return _exp_out_of_range(whole, fraction)
    result = ldexp(series.EXP.sum(_minus_one(2.0 * fraction)), whole)
    if result >= TOO_BIG:
        raise BasicError(Code.NUMBER_TOO_BIG)
    return result if result >= SMALLEST else 0


def _exp_out_of_range(whole: Number, fraction: Number) -> Number:
    """Too big or zero, except close to 2**-65536, where the ROM's faulty INT leaves a huge fraction."""
    mantissa = series.EXP.sum(subtract(add(fraction, fraction), 1.0))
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


@_remembered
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
