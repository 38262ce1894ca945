"""Timing each statement of a run on the Spectrum's clock, for the profiler and the playground's heat."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from zxbasic.spectrum import Spectrum

Place = tuple[int, int]  # a line, and a statement in it counted from 1


class Stopwatch:
    """A tracer that gives each statement the time from its start to the start of the next."""

    def __init__(self, zx: Spectrum) -> None:
        self.zx = zx
        self.seconds: defaultdict[Place, float] = defaultdict(float)
        self._place: Place | None = None
        self._since = zx.seconds

    def __call__(self, line: int, statement: int) -> None:
        self.lap()
        self.give_time_to((line, statement))

    def give_time_to(self, place: Place | None) -> None:
        """A direct command gets none, since it is no part of the program."""
        self._place = place if place and place[0] >= 0 else None

    @contextmanager
    def running(self) -> Iterator[None]:
        """Only time inside this counts, so the machine may go back, or run untraced, between two of them."""
        self._since = self.zx.seconds
        self.give_time_to(self.zx.position)
        yield
        self.lap()

    def lap(self) -> None:
        """Add the time so far to the present statement's."""
        now = self.zx.seconds
        if self._place:
            self.seconds[self._place] += now - self._since
        self._since = now
