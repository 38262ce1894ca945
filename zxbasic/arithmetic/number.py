"""The Spectrum's five-byte numbers, and the Python values that stand for them.

    small integer   00  sign  low  high  00     sign is 00 or FF; two's complement      `int`
    floating        exponent  m  m  m  m        m / 2**32 * 2**(exponent - 128)         `float`

The mantissa's top bit is always 1, so its place holds the sign. Zero is always the `int` 0.

Adding two small integers can give 00 FF 00 00 00, the `int` -65536. Adding a small integer to it
works, and it counts as negative and as not zero, but all else in the ROM reads its magnitude as 0.
"""

from math import frexp, ldexp
from struct import Struct
from typing import TypeAlias

Number: TypeAlias = int | float

MAX_INTEGER = 65535
MINUS_65536 = -65536
MANTISSA_BITS = 32
EXPONENT_BIAS = 128
SMALLEST = 2.0**-128
TOO_BIG = 2.0**127

_SIGN_BIT = 1 << 31
_pack_integer = Struct("<xBHx").pack


def floating(number: Number) -> Number:
    """Convert a number to floating form as the ROM does, so that the `int` -65536 becomes 0."""
    if type(number) is float:
        return number
    return float(number) if number and number != MINUS_65536 else 0


def split(number: Number) -> tuple[int, int]:
    """A signed 32-bit mantissa and the power of two that multiplies it."""
    fraction, exponent = frexp(number)
    return int(fraction * 2.0**MANTISSA_BITS), exponent - MANTISSA_BITS


def pack(number: Number) -> bytes:
    """The five bytes that the Spectrum holds for a number."""
    if type(number) is int or not number:
        return _pack_integer(255 if number < 0 else 0, int(number) & 0xFFFF)
    fraction, exponent = frexp(number)
    mantissa = int(fraction * 2.0**MANTISSA_BITS)
    stored = -mantissa if mantissa < 0 else mantissa - _SIGN_BIT
    return (exponent + EXPONENT_BIAS << MANTISSA_BITS | stored).to_bytes(5)


def unpack(five: bytes | bytearray) -> Number:
    """The number that any five bytes stand for."""
    if not five[0]:
        return _unpack_integer(five[1], five[2], five[3])
    stored = int.from_bytes(five[1:5])
    mantissa = -stored if stored & _SIGN_BIT else stored + _SIGN_BIT
    return ldexp(mantissa, five[0] - EXPONENT_BIAS - MANTISSA_BITS)


def _unpack_integer(sign: int, low: int, high: int) -> int:
    if sign == 0:
        return high << 8 | low
    if sign == 255:
        return (high << 8 | low) + MINUS_65536
    # Only a POKE makes another sign byte. The ROM applies it regardless, as its mask for negating.
    # Its routines then disagree about the sign; this is the sign that SGN gives.
    borrow, low = divmod((low ^ sign) - sign, 256)
    magnitude = ((high + sign - borrow) & 255 ^ sign) << 8 | low
    return -magnitude if sign & 128 else magnitude


def from_hex(text: str) -> float:
    """A constant in floating form, from its five bytes in hexadecimal."""
    return float(unpack(bytes.fromhex(text)))
