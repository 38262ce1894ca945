"""The costs that depend on a number's form, size or spelling."""

import re
from bisect import bisect
from math import floor, frexp, log10

from zxbasic.arithmetic import Number
from zxbasic.language.lines import HIDDEN_SIZE
from zxbasic.runtime.timing import costs

_DIGITS = 8  # the ROM works out this many, even for a small integer

_LITERAL = re.compile(rb"(?<![A-Za-z0-9])(?=\.?\d)(\d*)\.?(\d*)(?:[Ee]([-+]?\d{1,3}))?")
_HUGE = 2**27
_POWERS_OF_TEN = [10**places for places in range(_DIGITS)]


def floor_cost(number: Number) -> float:
    """What INT spends on top of its fixed cost, by the number's form and sign."""
    if type(number) is int:
        return costs.NEGATIVE_INT if number < 0 else 0.0
    return costs.TRUNCATION + costs.NEGATIVE_TRUNCATION if number < 0 else costs.TRUNCATION


def power_cost(base: Number, _: Number) -> float:
    return costs.POWER if base else 0.0


def series_cost(function: str, number: Number) -> float:
    """SIN, COS, TAN, EXP or SQR, which are quicker for 0."""
    return costs.UNLESS_ZERO[function] if number else 0.0


def beep_cost(duration: Number, pitch: Number) -> float:
    """Working out a BEEP's wave, before it sounds."""
    return costs.DURATION * bool(duration) + costs.FRACTIONAL_PITCH * bool(pitch % 1)


def printing_cost(number: Number) -> float:
    """What the ROM spends to find a number's digits."""
    size = abs(number)
    if 1 <= size < _HUGE:
        if type(number) is int:
            start = costs.PRINT_BYTE if size < 256 else costs.PRINT_WORD
        elif size < 65536:
            start = costs.PRINT_MIXED if size < 256 else costs.PRINT_MIXED_WORD
            start += 0.0 if size % 1 else costs.PRINT_NO_FRACTION
        else:
            start = costs.PRINT_LONG
        whole_digits = bisect(_POWERS_OF_TEN, size)
        return start + costs.DECIMAL_PRINTED * (_DIGITS - whole_digits)
    if not number:
        return 0.0
    twos = frexp(size)[1]
    if size >= _HUGE:
        return costs.PRINT_HUGE + _scaling_cost(_DIGITS - 1 - floor(twos * log10(2)))
    start = costs.PRINT_FRACTION if size >= 0.125 else costs.PRINT_TINY
    return start + _scaling_cost(abs(floor((twos + 2) * log10(2))))


def reading_cost(tokens: bytes) -> float:
    """What the ROM spends to copy an expression's text, and to turn its digits into numbers."""
    cost = costs.BYTE_CHECKED * len(tokens)
    for whole, decimals, exponent in _LITERAL.findall(tokens):
        cost += costs.NUMBER_READ + costs.DIGIT_READ * len(whole) + costs.DECIMAL_READ * len(decimals)
        if exponent:
            cost += costs.DIGIT_READ * len(exponent.lstrip(b"+-")) + _scaling_cost(int(exponent))
    return cost


def lone_number_cost(digits: bytes) -> float:
    """All that the ROM spends to check and evaluate a text that is only a number."""
    stored = len(digits) + HIDDEN_SIZE
    return reading_cost(digits) + costs.TERM_CHECKED + costs.NUMBER + costs.NUMBER_BYTE * stored


def _scaling_cost(places: int) -> float:
    """The ROM squares 10 again and again, and uses the powers that add up to `places`."""
    squarings = max(0, places.bit_length() - 1)
    small = min(squarings, 2)  # 100 and 1E4 are small integers
    scaling = (costs.SCALING_UP if places > 0 else costs.SCALING_DOWN) * places.bit_count()
    return scaling + costs.SMALL_SQUARING * small + costs.SQUARING * (squarings - small)
