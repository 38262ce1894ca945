"""The costs that depend on a number's form, size or spelling."""

import re
from math import floor, frexp, log10

from zxbasic.arithmetic import Number
from zxbasic.runtime import costs
from zxbasic.runtime.compiler.terms import Constant, Term

DIGITS = 8  # the ROM works out this many, even for a small integer

_LITERAL = re.compile(rb"(?<![A-Za-z0-9])(?=\.?\d)(\d*)\.?(\d*)(?:[Ee][-+]?(\d{1,3}))?")
_HUGE = 2**27


def widening_cost(*operands: Term) -> float:
    """What it takes to put those operands in floating form that are known to be small integers."""
    return costs.WIDENING * sum(isinstance(each, Constant) and type(each.value) is int for each in operands)


def printing_cost(number: Number) -> float:
    """What the ROM spends to find a number's digits."""
    if not number:
        return costs.PRINT_ZERO
    size, sign = abs(number), costs.PRINT_MINUS if number < 0 else 0.0
    twos = frexp(size)[1]
    if size < 1:
        return sign + costs.PRINT_FRACTION + _scaling_cost(abs(floor((twos + 2) * log10(2))))
    if size >= _HUGE:
        return sign + costs.PRINT_HUGE + _scaling_cost(floor(twos * log10(2)) - DIGITS + 1)
    if type(number) is int:
        start = costs.PRINT_BYTE if size < 256 else costs.PRINT_WORD
    elif size < 65536:
        start = costs.PRINT_MIXED if size < 256 else costs.PRINT_MIXED_WORD
    else:
        start = costs.PRINT_LONG
    return sign + start + costs.DECIMAL_PRINTED * max(0, DIGITS - 1 - int(log10(size)))


def reading_cost(source: bytes) -> float:
    """What the ROM spends to copy an expression's text, and to turn its digits into numbers."""
    cost = costs.BYTE_CHECKED * len(source)
    for whole, decimals, exponent in _LITERAL.findall(source):
        cost += (
            costs.NUMBER_READ + costs.DIGIT_READ * len(whole + exponent) + costs.DECIMAL_READ * len(decimals)
        )
        if exponent:
            cost += costs.EXPONENT_READ + _scaling_cost(int(exponent))
    return cost


def _scaling_cost(places: int) -> float:
    """The ROM squares 10 again and again, and uses the powers that add up to `places`."""
    return costs.SCALING * places.bit_count() + costs.SQUARING * max(0, places.bit_length() - 2)
