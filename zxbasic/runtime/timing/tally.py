"""Finding out what a run's time is made of, for the profiler and for fitting the table of costs.

Time is linear in the table. So its entries are swapped for numbers that remember what they are made of, and
the clock's `work` then does too. An ordinary run has plain floats, and pays nothing for this.
"""

from collections.abc import Hashable, Iterator, Mapping, MutableMapping
from contextlib import contextmanager
from threading import RLock
from typing import Any, Self, TypeAlias

from zxbasic.runtime.timing import costs
from zxbasic.runtime.timing.formulas import lone_number_cost, row_cost

Entry: TypeAlias = tuple[str, ...]  # a name in the table, and a key if that names a dictionary

_swapping = RLock()  # all machines share the table


class Tally(float):
    """A time, with how much of each thing is in it. It never changes."""

    __slots__ = ("counts",)
    counts: dict[Any, float]

    def __new__(cls, value: float, counts: Mapping[Hashable, float]) -> Self:
        tally = super().__new__(cls, value)
        tally.counts = dict(counts)
        return tally

    def __copy__(self) -> Self:
        return self

    def __add__(self, other: float) -> "Tally":
        total = Tally(float(self) + float(other), self.counts)
        if isinstance(other, Tally):
            counts = total.counts
            for thing, count in other.counts.items():
                counts[thing] = counts.get(thing, 0) + count
        return total

    def __mul__(self, factor: float) -> "Tally":
        if isinstance(factor, Tally):
            raise TypeError("a product of two costs cannot be tallied")
        return Tally(float(self) * factor, {thing: count * factor for thing, count in self.counts.items()})

    def __sub__(self, other: float) -> "Tally":
        return self + other * -1

    def __rsub__(self, other: float) -> "Tally":
        return self * -1 + other

    def __truediv__(self, divisor: float) -> "Tally":
        return self * (1 / divisor)

    __radd__, __rmul__ = __add__, __mul__


def table() -> dict[Entry, float]:
    """Every cost, in T-states. The rates of contention are not costs."""
    found: dict[Entry, float] = {}
    for name, value in vars(costs).items():
        if name.isupper() and isinstance(value, dict):
            found |= {(name, key): each for key, each in value.items()}
        elif name.isupper() and not name.startswith("RATE_"):
            found[name,] = value
    return found


@contextmanager
def using(figures: Mapping[Entry, float]) -> Iterator[None]:
    """Other figures stand in the table for a while, for all that is translated or charged meanwhile."""
    with _swapping:
        before = {entry: _holder(entry)[entry[-1]] for entry in figures}
        try:
            _put(figures)
            yield
        finally:
            _put(before)


def _put(figures: Mapping[Entry, float]) -> None:
    for entry, value in figures.items():
        _holder(entry)[entry[-1]] = value
    row_cost.cache_clear()
    lone_number_cost.cache_clear()


def _holder(entry: Entry) -> MutableMapping[str, float]:
    holder: MutableMapping[str, float] = getattr(costs, entry[0]) if len(entry) > 1 else vars(costs)
    return holder
