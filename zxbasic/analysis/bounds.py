"""What is known of a number: an interval, whether it is whole, and its very values if they are few."""

import math
from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from zxbasic.analysis.constants import Constant, function_of, operation_on
from zxbasic.arithmetic import Number
from zxbasic.arithmetic.rounding import nearest

MOST_LISTED = 300  # values that are kept one by one: enough for every character and the empty string

_ROUNDING_ERROR = 1e-8  # well above the relative error of one of the ROM's operations
_TOO_BIG = 1e39
_THRESHOLDS = (-math.inf, -256, -32, -1, 0, 1, 24, 32, 256, math.inf)  # where widening stops

COMPARISONS = {"=": "<>", "<>": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}  # each with its opposite


class Bounds(NamedTuple):
    """The values that a number may have. `a | b` is their join: what is known of a number that is either."""

    low: float
    high: float
    is_whole: bool = False
    listed: frozenset[Number] | None = None  # the only values that it may have, unless it fills the interval

    @classmethod
    def of(cls, values: Iterable[Constant | None]) -> "Bounds":
        """The bounds of just these numbers. None stands for a report, which gives no value."""
        numbers = frozenset(value for value in values if isinstance(value, int | float))
        if not numbers:
            return NO_NUMBER
        low, high, is_whole = min(numbers), max(numbers), not any(number % 1 for number in numbers)
        fills = low == high or (is_whole and high - low < len(numbers))
        return cls(low, high, is_whole, None if fills or len(numbers) > MOST_LISTED else numbers)

    @property
    def is_empty(self) -> bool:
        return self.low > self.high

    @property
    def magnitude(self) -> float:
        return max(abs(self.low), abs(self.high))

    @property
    def members(self) -> Collection[Number] | None:
        """Each value that it may have, or None if there are too many."""
        if self.listed or self.is_empty:
            return self.listed or ()
        if self.low == self.high:
            return (self.low,)
        if self.is_whole and self.high - self.low < MOST_LISTED and self.magnitude <= 0xFFFF:
            return range(int(self.low), int(self.high) + 1)
        return None

    def rounded(self) -> Sequence[int]:
        """The addresses or line numbers that it may be rounded to, in ascending order."""
        if self.listed or self.is_empty:
            wholes = {int(nearest(number)) for number in self.listed or () if abs(number) <= 0x10000}
            return sorted(whole for whole in wholes if 0 <= whole <= 0xFFFF)
        low, high = (min(max(end, -1), 0x10000) for end in (self.low, self.high))
        return range(max(0, math.ceil(low - 0.501)), min(0xFFFF, math.floor(high + 0.501)) + 1)

    def __or__(self, other: "Bounds") -> "Bounds":
        return self if self == other else _join(self, other)

    def widened(self, larger: "Bounds") -> "Bounds":
        """Bounds that hold `larger`, which has grown from these, and that can grow only a few times more."""
        low, high = larger.low, larger.high
        if low < self.low:
            low = max(each for each in _THRESHOLDS if each <= low)
        if high > self.high:
            high = min(each for each in _THRESHOLDS if each >= high)
        return Bounds(low, high, larger.is_whole)

    def between(self, low: float, high: float) -> "Bounds":
        """The bounds narrowed to the values from `low` to `high`."""
        if self.listed:
            return Bounds.of(each for each in self.listed if low <= each <= high)
        low, high = max(low, self.low), min(high, self.high)
        if self.is_whole:
            low, high = -_floor(-low), _floor(high)
        return Bounds(low, high, self.is_whole) if low <= high else NO_NUMBER


NO_NUMBER = Bounds(math.inf, -math.inf, True)  # of a variable that has not been assigned, say
ANY_NUMBER = Bounds(-math.inf, math.inf)
ZERO, ONE, TRUTH = Bounds(0, 0, True), Bounds(1, 1, True), Bounds(0, 1, True)
BYTE, WORD = Bounds(0, 255, True), Bounds(0, 65535, True)

_RESULTS = {
    "NOT": TRUTH,
    "SGN": Bounds(-1, 1, True),
    **dict.fromkeys(("SIN", "COS"), Bounds(-1.001, 1.001)),
    **dict.fromkeys(("ASN", "ACS", "ATN"), Bounds(-4, 4)),
    "EXP": Bounds(0, math.inf),
}


@lru_cache(maxsize=4096)
def _join(first: Bounds, second: Bounds) -> Bounds:
    if first.members is not None and second.members is not None:
        return Bounds.of([*first.members, *second.members])
    return Bounds(
        min(first.low, second.low), max(first.high, second.high), first.is_whole and second.is_whole
    )


@lru_cache(maxsize=4096)
def bounds_of_function(word: str, operand: Bounds) -> Bounds:
    """The bounds of a pure function from a number to a number."""
    if (members := operand.members) is not None:
        return Bounds.of(function_of(word, each) for each in members)
    low, high, is_whole, _ = operand = _as_operand(operand)
    match word:
        case "-":
            return Bounds(-high, -low, is_whole)
        case "INT":
            return Bounds(_floor(low), _floor(high), True)
        case "ABS":
            return Bounds(max(low, -high, 0), operand.magnitude, is_whole)
        case "SQR":
            return Bounds(0, math.sqrt(operand.magnitude) * 1.001)
    return _RESULTS.get(word, ANY_NUMBER)


@lru_cache(maxsize=4096)
def bounds_of_operation(symbol: str, left: Bounds, right: Bounds) -> Bounds:
    """The bounds of `left symbol right`, where both are numbers."""
    if left.is_empty or right.is_empty:
        return NO_NUMBER
    lefts, rights = left.members, right.members
    if lefts and rights and len(lefts) * len(rights) <= MOST_LISTED:
        return Bounds.of(operation_on(symbol, first, second) for first in lefts for second in rights)
    if symbol in COMPARISONS:
        return TRUTH
    if symbol in ("AND", "OR"):
        return left | (ZERO if symbol == "AND" else ONE)
    left, right = _as_operand(left), _as_operand(right)
    is_whole, corners = left.is_whole and right.is_whole, [(a, b) for a in left[:2] for b in right[:2]]
    is_exact = all(math.isinf(end) or end % 1 == 0 for end in (*left[:2], *right[:2]))
    error = 0 if is_exact else _ROUNDING_ERROR
    match symbol:
        case "+":
            below, above = (error and error * (abs(a) + abs(b)) for a, b in (corners[0], corners[-1]))
            return _around([left.low + right.low - below, left.high + right.high + above], 0, is_whole)
        case "-":
            return bounds_of_operation("+", left, Bounds(-right.high, -right.low, right.is_whole))
        case "*":
            return _around([a * b if a and b else 0 for a, b in corners], error, is_whole)
        case "/" if not right.low <= 0 <= right.high and not math.isinf(right.magnitude):
            return _around([a / b for a, b in corners], _ROUNDING_ERROR)
        case "^" if left.low >= 1 and right.magnitude * math.log2(left.high + 1) < 127:
            return _around([a**b for a, b in corners], 1000 * _ROUNDING_ERROR)
    return ANY_NUMBER


@lru_cache(maxsize=4096)
def bounds_where(bounds: Bounds, comparison: str, other: Bounds) -> Bounds:
    """The numbers in `bounds` for which `value comparison other` may be true."""
    members, others = bounds.members, other.members
    if members is not None and others is not None and len(members) * len(others) <= MOST_LISTED:
        return Bounds.of(each for each in members if any(operation_on(comparison, each, o) for o in others))
    if other.is_empty:
        return NO_NUMBER
    if comparison == "=" and not (bounds.is_whole and other.is_whole):
        other = _around([other.low, other.high], _ROUNDING_ERROR)  # to the ROM, neighbours may be equal
    step = comparison in ("<", ">") and bounds.is_whole and other.is_whole
    low = max(bounds.low, other.low + step) if comparison in ("=", ">", ">=") else bounds.low
    high = min(bounds.high, other.high - step) if comparison in ("=", "<", "<=") else bounds.high
    return bounds.between(low, high)


def _floor(number: float) -> float:
    return number if math.isinf(number) else math.floor(number)


def _as_operand(bounds: Bounds) -> Bounds:
    """The interval, cut to the sizes that the ROM has, which keeps Python's arithmetic from overflowing."""
    low = -math.inf if bounds.low < -_TOO_BIG else min(bounds.low, _TOO_BIG)
    high = math.inf if bounds.high > _TOO_BIG else max(bounds.high, -_TOO_BIG)
    if low <= -65536 <= high:
        high = max(high, 0)  # the ROM often takes -65536 for 0
    return Bounds(low, high, bounds.is_whole)


def _around(results: list[float], error: float, is_whole: bool = False) -> Bounds:
    """The interval that holds some results, each of which may be out by a relative `error`."""
    low, high = min(results), max(results)
    if any(2**31 < abs(end) < math.inf for end in (low, high)):
        error = error or _ROUNDING_ERROR  # even whole numbers are rounded at this size
    if error:
        low, high = low - abs(low) * error, high + abs(high) * error
    return Bounds(-math.inf, math.inf, is_whole).between(low, high)


def within(addresses: Sequence[int], area: range) -> Sequence[int]:
    """Those of some addresses, as `Bounds.rounded` gives them, that lie in an area."""
    if isinstance(addresses, range):
        return range(max(addresses.start, area.start), min(addresses.stop, area.stop))
    return [address for address in addresses if address in area]
