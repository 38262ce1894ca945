"""INT, ABS and SGN, and the rounding of a statement's parameters to whole numbers."""

import math

from zxbasic.arithmetic.definitions import negate
from zxbasic.arithmetic.number import MAX_INTEGER, MINUS_65536, Number
from zxbasic.arithmetic.operators import add
from zxbasic.reports import BasicError, Code

MAX_BYTE = 255

# Where -65535 < x < 65535, `math.floor(x + ROUNDING_HALF)` is the ROM's INT (x+.5). The excess over a
# half matters only to the number just below 0.5, which the ROM's addition rounds up.
ROUNDING_HALF = 0.5 + 2.0**-33


def floor(number: Number) -> Number:
    """INT. It is `math.floor` wherever -65536 < number < 65536."""
    whole = math.floor(number)
    if MINUS_65536 < whole <= MAX_INTEGER:
        return whole
    if math.trunc(number) == MINUS_65536:
        return -1.0  # the ROM takes 1 from a -65536 whose magnitude it reads as 0
    return whole if whole == MINUS_65536 else float(whole)


def absolute(number: Number) -> Number:
    """ABS. It is `abs` for all but the `int` -65536."""
    return negate(number) if number < 0 else number


def sign(number: Number) -> int:
    """SGN."""
    return 1 if number > 0 else -1 if number else 0


def nearest(number: Number) -> Number:
    """INT (number+.5) for a number in floating form. The result is an `int` only if it fits one."""
    if type(number) is int:
        return number
    if -65535.0 < number < 65535.0:
        return math.floor(number + ROUNDING_HALF)
    return floor(add(number, 0.5))


def round_to_integer(number: Number) -> int:
    """A parameter as a signed whole number; report B if its magnitude passes 65535."""
    whole = nearest(number)
    if type(whole) is int and whole != MINUS_65536:
        return whole
    raise BasicError(Code.INTEGER_OUT_OF_RANGE)


def round_to_signed_byte(number: Number) -> int:
    """A parameter of PLOT, DRAW, AT and the like; report B if its magnitude passes 255."""
    whole = number if type(number) is int else nearest(number)
    if type(whole) is int:
        if -MAX_BYTE <= whole <= MAX_BYTE:
            return whole
        if whole == MINUS_65536:
            return 0
    raise BasicError(Code.INTEGER_OUT_OF_RANGE)


def round_unsigned(number: Number, limit: int = MAX_INTEGER) -> int:
    """A parameter as a whole number; report B unless it is from 0 to `limit`."""
    whole = round_to_integer(number)
    if 0 <= whole <= limit:
        return whole
    raise BasicError(Code.INTEGER_OUT_OF_RANGE)
