"""The costs that depend on a statement's or a function's operands."""

import re
from bisect import bisect
from functools import lru_cache
from math import floor, frexp, log10
from os.path import commonprefix

from zxbasic.arithmetic import Number, round_to_signed_byte
from zxbasic.language.lines import HIDDEN_SIZE
from zxbasic.reports import BasicError
from zxbasic.runtime.timing import costs

# Costs by a number's form, size or spelling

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


@lru_cache(maxsize=256)  # for speed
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


# Costs by a string's length or an array's shape

BRIEF = 4  # characters, too few to be worth counting in a comparison


def comparing_cost(left: bytes, right: bytes) -> float:
    """The ROM spends time on each character that the two strings begin with in common."""
    if left == right:
        return costs.BYTE_COMPARED * len(left)
    return costs.BYTE_COMPARED * len(commonprefix((left, right))) if left[:BRIEF] == right[:BRIEF] else 0.0


@lru_cache(maxsize=64)  # for speed
def row_cost(dimensions: int, subscripts: int) -> float:
    """Finding a row of a character array. Each dimension but the last helps to pick the row."""
    whole_row = costs.WHOLE_ROW if subscripts < dimensions else 0.0
    return costs.CHARACTER_ROW * (dimensions - 1) + whole_row if dimensions > 1 else 0.0


# Costs by a line's length and direction, besides the pen's time for each pixel


def line_cost(x: Number, y: Number, from_x: int) -> float:
    """DRAW x,y. If a distance is out of range, this is the time up to the report."""
    if type(x) is not int or type(y) is not int or not (-256 < x < 256 and -256 < y < 256):
        return _cost_with_rounding(x, y, from_x)
    across, up = abs(x), abs(y)
    longer, shorter = (across, up) if across > up else (up, across)
    # The ROM finds a pixel's bit by shifting, from 0 to 7 places. Only an upright line keeps to one bit.
    half_shifts = 7 * longer if across else 2 * (from_x & 7) * up
    return costs.HALF_SHIFT * half_shifts + costs.DIAGONAL_STEP * shorter


def _cost_with_rounding(x: Number, y: Number, from_x: int) -> float:
    cost, rounded = 0.0, []
    for distance in (x, y):
        if type(distance) is not int or not -256 < distance < 256:
            cost += costs.ROUNDING + costs.NEGATIVE_TRUNCATION * (distance < -0.5)
        try:
            rounded.append(round_to_signed_byte(distance))
        except BasicError:
            return cost
    return cost + line_cost(rounded[0], rounded[1], from_x)


def chord_cost(dx: int, dy: int) -> float:
    """Working out one of the straight lines that make up a circle or an arc."""
    return costs.CHORD + costs.NEGATIVE_TRUNCATION * ((dx < 0) + (dy < 0))
