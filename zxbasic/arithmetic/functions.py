"""The transcendental functions and RND, step by step as the ROM works them out."""

from math import frexp, ldexp

from zxbasic.arithmetic import series
from zxbasic.arithmetic.definitions import negate
from zxbasic.arithmetic.number import MINUS_65536, SMALLEST, TOO_BIG, Number, floating, from_hex
from zxbasic.arithmetic.operators import add, divide, multiply, subtract
from zxbasic.arithmetic.rounding import MAX_BYTE, floor, nearest
from zxbasic.arithmetic.series import sum_series
from zxbasic.reports import BasicError, Code

HALF_PI = from_hex("81490FDAA2")
PI = 2 * HALF_PI
_TURNS_PER_RADIAN = from_hex("7E22F9836E")
_LN_2 = from_hex("80317217F8")
_LOG2_E = from_hex("8138AA3B29")
_FOUR_FIFTHS = from_hex("804CCCCCCD")


def sin(angle: Number) -> Number:
    """SIN."""
    return _sine_of_right_angles(_reduce(angle)[0])


def cos(angle: Number) -> Number:
    """COS."""
    right_angles, reflected = _reduce(angle)
    complement = subtract(abs(right_angles), 1.0)
    return _sine_of_right_angles(complement if reflected else -complement)


def tan(angle: Number) -> Number:
    """TAN."""
    return divide(sin(angle), cos(angle))


def _reduce(angle: Number) -> tuple[Number, bool]:
    """An angle of -1 to 1 right angles that has the same sine, and whether it is a reflection."""
    turns = multiply(angle, _TURNS_PER_RADIAN)
    right_angles = 4 * subtract(turns, floor(add(turns, 0.5)))
    excess = subtract(abs(right_angles), 1.0)
    if excess <= 0:
        return right_angles, False
    reflection = subtract(excess, 1.0)
    return reflection if right_angles < 0 else -reflection, True


def _sine_of_right_angles(angle: Number) -> Number:
    return _odd_series(angle, series.SIN)


def _odd_series(x: Number, coefficients: tuple[float, ...]) -> Number:
    square = multiply(x, x)
    return multiply(x, sum_series(subtract(add(square, square), 1.0), coefficients))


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


def ln(number: Number) -> Number:
    """LN."""
    if number <= 0:
        raise BasicError(Code.INVALID_ARGUMENT)
    mantissa, exponent = frexp(number)
    if mantissa <= _FOUR_FIFTHS:
        mantissa, exponent = 2 * mantissa, exponent - 1
    offset = subtract(subtract(mantissa, 0.5), 0.5)
    ratio = sum_series(subtract(multiply(offset, 2.5), 0.5), series.LN)
    return add(multiply(exponent, _LN_2), multiply(offset, ratio))


def exp(number: Number) -> Number:
    """EXP."""
    doublings = multiply(number, _LOG2_E)
    whole = floor(doublings)
    fraction = subtract(doublings, whole)
    mantissa = sum_series(subtract(add(fraction, fraction), 1.0), series.EXP)
    whole = nearest(whole)
    if whole == MINUS_65536 and type(whole) is int:
        return mantissa
    result = ldexp(mantissa, int(max(-2 * MAX_BYTE, min(whole, 2 * MAX_BYTE))))
    if abs(result) >= TOO_BIG:
        raise BasicError(Code.NUMBER_TOO_BIG)
    return result if abs(result) >= SMALLEST else 0


def power(base: Number, exponent: Number) -> Number:
    """`^`, which goes through LN, so a negative base gives report A."""
    if base:
        return exp(multiply(exponent, ln(base)))
    if exponent < 0:
        raise BasicError(Code.NUMBER_TOO_BIG)
    return 0 if exponent else 1


def sqr(number: Number) -> Number:
    """SQR."""
    return power(number, 0.5)


def next_random(seed: int) -> tuple[int, Number]:
    """The next SEED, and the value of RND that goes with it."""
    seed = (seed + 1) * 75 % 65537 - 1
    return seed, seed / 65536 or 0
