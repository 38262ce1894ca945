"""Arithmetic on bounds: the least and the greatest value that a number may have."""

import math
from collections.abc import Iterable
from typing import NamedTuple

_ROUNDING_ERROR = 1e-8  # well above the relative error of one of the ROM's operations
_TOO_BIG = 1e39


class Bounds(NamedTuple):
    low: float
    high: float

    @property
    def is_empty(self) -> bool:
        return self.low > self.high

    @property
    def size(self) -> float:
        return max(abs(self.low), abs(self.high))

    def whole(self) -> range:
        """The addresses or line numbers that the number may be rounded to."""
        if self.is_empty:
            return range(0)
        low, high = (min(max(end, -1), 0x10000) for end in self)
        return range(max(0, math.ceil(low - 0.501)), min(0xFFFF, math.floor(high + 0.501)) + 1)


NO_VALUE = Bounds(math.inf, -math.inf)  # of a variable that is never assigned, say
ANY_VALUE = Bounds(-math.inf, math.inf)


def spanning(several: Iterable[Bounds]) -> Bounds:
    lows, highs = zip(NO_VALUE, *several, strict=True)
    return Bounds(min(lows), max(highs))


def of_function(word: str, operand: Bounds) -> Bounds:
    """For a function whose result follows its operand; `ANY_VALUE` for any other."""
    if operand.is_empty:
        return operand
    low, high = operand
    match word:
        case "-":
            return Bounds(-high, -low)
        case "INT":
            return Bounds(*(end if math.isinf(end) else math.floor(end) for end in operand))
        case "ABS":
            return Bounds(max(low, -high, 0), operand.size)
        case "SQR":
            return Bounds(0, math.sqrt(operand.size) + 1)
    return ANY_VALUE


def of_operation(operator: str, left: Bounds, right: Bounds) -> Bounds:
    """The bounds of `left operator right`, where both are numbers."""
    if left.is_empty or right.is_empty:
        return NO_VALUE
    left, right = _within_range(left), _within_range(right)
    error = 0 if all(math.isinf(end) or end % 1 == 0 for end in (*left, *right)) else _ROUNDING_ERROR
    match operator:
        case "+":
            below, above = (error and error * (abs(a) + abs(b)) for a, b in zip(left, right, strict=True))
            return Bounds(left.low + right.low - below, left.high + right.high + above)
        case "-":
            return of_operation("+", left, of_function("-", right))
        case "*":
            return _around([a * b if a and b else 0 for a in left for b in right], error)
        case "/" if not right.low <= 0 <= right.high and not math.isinf(right.size):
            return _around([a / b for a in left for b in right], _ROUNDING_ERROR)
        case "^" if left.low >= 1 and right.size * math.log2(left.high + 1) < 127:
            return _around([a**b for a in left for b in right], 1000 * _ROUNDING_ERROR)
        case "AND":
            return spanning((left, Bounds(0, 0)))
        case "OR":
            return spanning((left, Bounds(1, 1)))
    return ANY_VALUE


def _within_range(bounds: Bounds) -> Bounds:
    """The ROM has no number so large, and this keeps Python's arithmetic from overflowing."""
    low = -math.inf if bounds.low < -_TOO_BIG else min(bounds.low, _TOO_BIG)
    return Bounds(low, math.inf if bounds.high > _TOO_BIG else max(bounds.high, -_TOO_BIG))


def _around(results: list[float], error: float) -> Bounds:
    low, high = min(results), max(results)
    return Bounds(low - abs(low) * error, high + abs(high) * error) if error else Bounds(low, high)
