"""From the digits of a literal to its value, with the ROM's rounding errors."""

from zxbasic.arithmetic.number import MAX_INTEGER, Number
from zxbasic.arithmetic.operators import add, divide, multiply
from zxbasic.reports import BasicError, Code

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
