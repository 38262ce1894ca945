"""The four operators defined on whole-number mantissas: plain, and right for every operand.

`operators` gives the same results faster, and calls these for the rare cases.
"""

from math import copysign, ldexp

from zxbasic.arithmetic.number import (
    MANTISSA_BITS,
    MAX_INTEGER,
    MINUS_65536,
    SMALLEST,
    TOO_BIG,
    Number,
    floating,
    split,
)
from zxbasic.reports import BasicError, Code


def negate(number: Number) -> Number:
    """Unary minus."""
    if number == MINUS_65536 and type(number) is int:
        return 0
    return -number


def add(left: Number, right: Number) -> Number:
    """Rounds the smaller operand to the larger's last place, adds, and rounds again after a carry."""
    if type(left) is int and type(right) is int and MINUS_65536 <= left + right <= MAX_INTEGER:
        return left + right
    smaller, larger = sorted((floating(left), floating(right)), key=abs)
    if not smaller:
        return larger
    total, exponent = split(larger)
    addend, addend_exponent = split(smaller)
    total += _shift_rounding(addend, exponent - addend_exponent)
    if total.bit_length() > MANTISSA_BITS:
        total, exponent = _shift_rounding(total, 1), exponent + 1
    return _in_range(ldexp(total, exponent))


def subtract(left: Number, right: Number) -> Number:
    """The ROM subtracts by negating the right operand, and adding."""
    return add(left, negate(right))


def multiply(left: Number, right: Number) -> Number:
    """The exact product, with its magnitude rounded half up."""
    if not floating(left) or not floating(right):
        return 0
    if type(left) is int and type(right) is int and abs(left * right) <= MAX_INTEGER:
        return left * right
    first, first_exponent = split(abs(left))
    second, second_exponent = split(abs(right))
    return _rounded(first * second, first_exponent + second_exponent, sign=left * right)


def divide(left: Number, right: Number) -> Number:
    """A quotient of 33 bits, rounded half up. One of only 32 bits is cut off: the ROM loses its next bit."""
    if not floating(right):
        raise BasicError(Code.NUMBER_TOO_BIG)
    if not floating(left):
        return 0
    dividend, dividend_exponent = split(abs(left))
    divisor, divisor_exponent = split(abs(right))
    quotient = (dividend << MANTISSA_BITS) // divisor
    return _rounded(quotient, dividend_exponent - divisor_exponent - MANTISSA_BITS, sign=left * right)


def _shift_rounding(mantissa: int, places: int) -> int:
    """Drops bits; a half goes up, towards plus infinity."""
    return (mantissa + (1 << places >> 1)) >> places


def _rounded(magnitude: int, exponent: int, sign: Number) -> Number:
    excess = magnitude.bit_length() - MANTISSA_BITS
    if ldexp(magnitude >> excess, exponent + excess) < SMALLEST / 2:  # underflow is judged before rounding
        return 0
    return _in_range(copysign(ldexp(_shift_rounding(magnitude, excess), exponent + excess), sign))


def _in_range(value: float) -> Number:
    if abs(value) >= TOO_BIG:
        raise BasicError(Code.NUMBER_TOO_BIG)
    if abs(value) >= SMALLEST:
        return value
    # A result that is at least half of the smallest number becomes that number, not zero.
    return copysign(SMALLEST, value) if abs(value) >= SMALLEST / 2 else 0
