"""Counting how often a run charges each entry of the table of costs.

Time is linear in the table. So the entries are swapped for numbers that remember what they are made of,
and one run gives every count at once.
"""

from collections.abc import Iterator, MutableMapping
from contextlib import contextmanager

from zxbasic.runtime.timing import costs

Entry = tuple[str, ...]  # a name in the table, and a key if that names a dictionary


class Tally(float):
    """A time, with the number of times that each entry is in it."""

    def __new__(cls, value: float, counts: dict[Entry, float]) -> "Tally":
        tally = super().__new__(cls, value)
        tally.counts = counts
        return tally

    def __add__(self, other: float) -> "Tally":
        counts = self.counts
        if isinstance(other, Tally):
            counts = counts.copy()
            for entry, count in other.counts.items():
                counts[entry] = counts.get(entry, 0) + count
        return Tally(float(self) + float(other), counts)

    def __mul__(self, factor: float) -> "Tally":
        if isinstance(factor, Tally):
            raise TypeError("a product of two costs cannot be fitted")
        return Tally(float(self) * factor, {entry: count * factor for entry, count in self.counts.items()})

    def __sub__(self, other: float) -> "Tally":
        return self + other * -1

    def __rsub__(self, other: float) -> "Tally":
        return self * -1 + other

    def __truediv__(self, divisor: float) -> "Tally":
        return self * (1 / divisor)

    __radd__, __rmul__ = __add__, __mul__


def table() -> dict[Entry, float]:
    """Every cost, in T-states. The rates of contention are not costs."""
    found = {}
    for name, value in vars(costs).items():
        if name.isupper() and isinstance(value, dict):
            found |= {(name, key): each for key, each in value.items()}
        elif name.isupper() and not name.startswith("RATE_"):
            found[name,] = value
    return found


@contextmanager
def using(figures: dict[Entry, float]) -> Iterator[None]:
    """Other figures stand in the table for a while, for machines that are made meanwhile."""
    before = {entry: _holder(entry)[entry[-1]] for entry in figures}
    try:
        _put(figures)
        yield
    finally:
        _put(before)


def tallies() -> dict[Entry, float]:
    return {entry: Tally(value, {entry: 1}) for entry, value in table().items()}


def _put(figures: dict[Entry, float]) -> None:
    for entry, value in figures.items():
        _holder(entry)[entry[-1]] = value


def _holder(entry: Entry) -> MutableMapping[str, float]:
    return getattr(costs, entry[0]) if len(entry) > 1 else vars(costs)
