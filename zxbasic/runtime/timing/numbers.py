"""The costs that depend on a number's form, size or spelling."""

import re
from math import floor, frexp, log10

from zxbasic.arithmetic import Number
from zxbasic.runtime.compiler.terms import Arithmetic, Comparison, Constant, Logic, Ordering, Term
from zxbasic.runtime.timing import costs

DIGITS = 8  # the ROM works out this many, even for a small integer

_LITERAL = re.compile(rb"(?<![A-Za-z0-9])(?=\.?\d)(\d*)\.?(\d*)(?:[Ee]([-+]?\d{1,3}))?")
_HUGE = 2**27


def floating_cost(term: Arithmetic) -> float:
    """What +, - or * costs on top of its small-integer form, as far as the operands can be foreseen."""
    if term.symbol == "*" and (_is_condition(term.left) or _is_condition(term.right)):
        return costs.FLOAT_TIMES_CONDITION
    return term.floating_cost + widening_cost(term.left, term.right)


def widening_cost(*operands: Term) -> float:
    """What it takes to put those operands in floating form that are known to be small integers."""
    return costs.WIDENING * sum(isinstance(each, Constant) and type(each.value) is int for each in operands)


def printing_cost(number: Number) -> float:
    """What the ROM spends to find a number's digits."""
    if not number:
        return 0.0
    size = abs(number)
    twos = frexp(size)[1]
    if size < 1:
        return (costs.PRINT_FRACTION if size >= 0.125 else costs.PRINT_TINY) + _scaling_cost(
            abs(floor((twos + 2) * log10(2)))
        )
    if size >= _HUGE:
        return costs.PRINT_HUGE + _scaling_cost(DIGITS - 1 - floor(twos * log10(2)))
    if type(number) is int:
        start = costs.PRINT_BYTE if size < 256 else costs.PRINT_WORD
    elif size < 65536:
        start = costs.PRINT_MIXED if size < 256 else costs.PRINT_MIXED_WORD
        start += 0.0 if size % 1 else costs.PRINT_NO_FRACTION
    else:
        start = costs.PRINT_LONG
    return start + costs.DECIMAL_PRINTED * max(0, DIGITS - 1 - int(log10(size)))


def reading_cost(source: bytes) -> float:
    """What the ROM spends to copy an expression's text, and to turn its digits into numbers."""
    cost = costs.BYTE_CHECKED * len(source)
    for whole, decimals, exponent in _LITERAL.findall(source):
        cost += (
            costs.NUMBER_READ
            + costs.DIGIT_READ * len(whole + exponent.lstrip(b"+-"))
            + costs.DECIMAL_READ * len(decimals)
        )
        if exponent:
            cost += _scaling_cost(int(exponent))
    return cost


def _is_condition(term: Term) -> bool:
    return _is_condition(term.left) if isinstance(term, Logic) else isinstance(term, Comparison | Ordering)


def _scaling_cost(places: int) -> float:
    """The ROM squares 10 again and again, and uses the powers that add up to `places`."""
    squarings = max(0, places.bit_length() - 1)
    small = min(squarings, 2)  # 100 and 1E4 are small integers
    scaling = (costs.SCALING_UP if places > 0 else costs.SCALING_DOWN) * places.bit_count()
    return scaling + costs.SMALL_SQUARING * small + costs.SQUARING * (squarings - small)
