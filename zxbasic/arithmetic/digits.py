"""Numbers as text: reading a literal, and printing a value, each with the ROM's rounding errors."""

from math import floor, frexp, inf, nextafter, ulp

from zxbasic.arithmetic.number import MANTISSA_BITS, MAX_INTEGER, MINUS_65536, Number, from_hex
from zxbasic.arithmetic.operators import GRID, GROW, add, divide, multiply
from zxbasic.reports import BasicError, Code

# Reading a literal

_MAX_EXPONENT = 127
_SMALL_INTEGER_DIGITS = 5
_ZERO = ord("0")


def read_number(text: bytes) -> Number:
    """The value of a literal without spaces, such as `12`, `.5` or `1.5e-3`."""
    if len(text) <= _SMALL_INTEGER_DIGITS and text.isdigit() and (small := int(text)) <= MAX_INTEGER:
        return small
    mantissa, marker, exponent = text.lower().partition(b"e")
    whole, _, fraction = mantissa.partition(b".")
    exponent_digits = exponent[1:] if exponent.startswith((b"+", b"-")) else exponent
    if not (whole + fraction).isdigit() or (marker and not exponent_digits.isdigit()):
        raise BasicError(Code.NONSENSE)
    value = _add_fraction(_read_whole(whole), fraction)
    if not marker:
        return value
    places = _read_whole(exponent_digits)
    if places > _MAX_EXPONENT:
        raise BasicError(Code.NUMBER_TOO_BIG)
    return shift_point(value, -int(places) if exponent.startswith(b"-") else int(places))


def _read_whole(digits: bytes) -> Number:
    value: Number = 0
    for digit in digits:
        value = add(multiply(value, 10), digit - _ZERO)
    return value


def _add_fraction(value: Number, digits: bytes) -> Number:
    place: Number = 1.0
    for digit in digits:
        place = divide(place, 10.0)
        value = add(value, multiply(digit - _ZERO, place))
    return value


def shift_point(number: Number, places: int) -> Number:
    """Multiplies by a power of ten, through 10, 100, 1E4 and so on. 1E64 overflows, even as a divisor."""
    scale = multiply if places > 0 else divide
    remaining = abs(places)
    factor: Number = 10
    while remaining:
        if remaining & 1:
            number = scale(number, factor)
        remaining >>= 1
        if remaining:
            factor = multiply(factor, factor)
    return number


# Printing a number, for PRINT and STR$

_DIGITS = 8
_LARGE = 2.0**27
_LOG10_2 = from_hex("7F1A209A85")
_FIXED_ONE = 2.0**MANTISSA_BITS
_FIXED_HALF = 1 << MANTISSA_BITS - 1
_MOST_LEADING_ZEROS = 4
_LEAST_UNSCALED, _MOST_WITHOUT_EXPONENT = 0.125, 99999999.0
_FRACTION_GRID = ulp(0.5) * GRID


def format_number(number: Number) -> bytes:
    """A number to eight significant digits."""
    if type(number) is int:
        # The ROM takes -65536 for the tiniest of fractions.
        return b"-1E-38" if number == MINUS_65536 else b"%d" % number
    magnitude = abs(number)
    if _LEAST_UNSCALED <= magnitude < _MOST_WITHOUT_EXPONENT:
        # Here the ROM's digits are the true ones, once a fraction is rounded to 32 binary places.
        if magnitude < 0.5:
            magnitude = magnitude * GROW + _FRACTION_GRID - _FRACTION_GRID
        text = b"%.8g" % nextafter(magnitude, inf)  # so that a tie goes up
    else:
        text = _lay_out(*_significant_digits(magnitude))
    return b"-" + text if number < 0 else text


def leftover(number: Number) -> Number | None:
    """What printing a number leaves on the calculator stack: its whole part, if that is 0."""
    if type(number) is int:
        return 0 if number == MINUS_65536 else None
    return 0 if -1.0 < number < 1.0 else None


def _significant_digits(magnitude: Number) -> tuple[bytes, int]:
    """The digits without trailing zeros, and how many places of them lie before the point."""
    magnitude, shift = _bring_into_range(magnitude)
    whole = floor(magnitude)
    places = _DIGITS - (len(str(whole)) if whole else 0)
    if places < 0:
        rounded = (whole + 5) // 10
    else:
        fraction = floor((magnitude - whole) * _FIXED_ONE + 0.5)
        rounded = ((whole << MANTISSA_BITS) + fraction) * 10**places + _FIXED_HALF >> MANTISSA_BITS
    digits = b"%d" % rounded
    return digits.rstrip(b"0"), len(digits) - places + shift


def _bring_into_range(magnitude: Number) -> tuple[Number, int]:
    """Scales to between 1/8 and 2**27 by a power of ten, and gives the power that undoes it."""
    if magnitude < 1.0:
        places = abs(floor((frexp(magnitude)[1] + 2) * _LOG10_2))
        return shift_point(magnitude, places), -places
    shift = 0
    while magnitude >= _LARGE:
        places = floor(frexp(magnitude)[1] * _LOG10_2) - (_DIGITS - 1)
        magnitude = shift_point(float(floor(magnitude)), -places)
        shift += places
    return magnitude, shift


def _lay_out(digits: bytes, point: int) -> bytes:
    if not -_MOST_LEADING_ZEROS <= point <= _DIGITS:
        return b"%bE%+d" % (_lay_out(digits, 1), point - 1)
    if point >= len(digits):
        return digits.ljust(point, b"0")
    if point > 0:
        return digits[:point] + b"." + digits[point:]
    # The ROM puts a 0 before the point in 0.1, but not in .01.
    return b"." + b"0" * -point + digits if point else b"0." + digits
