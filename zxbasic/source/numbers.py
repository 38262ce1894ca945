"""Five-byte numbers as decimal text, for hidden numbers and saved variables.

These are nearest values. The ROM's own reading and printing of numbers lose bits, so they will not do here.
"""

import math
import re

SIZE = 5
_BIAS = 128
_SIGN = 1 << 31


def parse_number(text: str) -> bytes:
    """The five bytes for a decimal number, or for `0x` and ten hex digits. Raises ValueError."""
    if re.fullmatch("0x[0-9A-Fa-f]{10}", text.strip()):
        return bytes.fromhex(text.strip()[2:])
    value = float(text)
    if not math.isfinite(value):
        raise ValueError(f"{text} is too big")
    if value.is_integer() and abs(value) <= 0xFFFF:
        return bytes([0, 255 * (value < 0), *(int(value) & 0xFFFF).to_bytes(2, "little"), 0])
    fraction, exponent = math.frexp(abs(value))
    mantissa = round(fraction * 2**32)
    if mantissa >> 32:
        mantissa, exponent = _SIGN, exponent + 1
    if exponent + _BIAS > 255:
        raise ValueError(f"{text} is too big")
    if exponent + _BIAS < 1:
        return bytes(SIZE)
    return bytes([exponent + _BIAS]) + (mantissa - _SIGN * (value > 0)).to_bytes(4, "big")


def show_number(five: bytes) -> str:
    """The shortest text that `parse_number` turns back into these bytes."""
    if five[0]:
        mantissa = int.from_bytes(five[1:], "big")
        value = math.ldexp(mantissa | _SIGN, five[0] - _BIAS - 32) * (-1 if mantissa & _SIGN else 1)
    else:
        value = int.from_bytes(five[2:4], "little") - 0x10000 * bool(five[1])
    for digits in range(9, 13):
        text = f"{value:.{digits}g}"
        if abs(float(text)) < 2.0**127 - 2.0**94 and parse_number(text) == five:
            return text
    return "0x" + five.hex().upper()
