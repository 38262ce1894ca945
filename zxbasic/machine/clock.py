"""The virtual clock, and the hook by which a front end follows it."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import inf
from typing import Protocol

T_STATES_PER_SECOND = 3_500_000
FRAME = 69888  # T-states
FRAME_SECONDS = FRAME / T_STATES_PER_SECOND
FLASH_FRAMES = 16

SOON = 25.0 * FRAME  # half a second: how much earlier `Clock.soon` is than `Clock.due`

_USUAL_RATE = 1000  # rates are kept in thousandths


class FrontEnd(Protocol):
    """Whatever shows the Spectrum, or presses its keys, while it runs."""

    has_keys: bool  # someone may yet press a key, so PAUSE 0 and an unanswered INPUT wait for it
    has_viewer: bool  # someone is watching, so "scroll?" and "Start tape" wait too

    def frame(self) -> int:
        """Draw, read keys and sleep. Returns how many frames may pass before the next call."""


class Clock:
    """Time in whole T-states, so that it comes out the same however a run is divided; and one alarm.

    Running code adds to `work` what the ROM would spend. A rate turns that into time, allowing for the
    memory contention of the moment. The alarm is kept in units of work as `due`, so that one comparison
    checks it. `soon` is half a second earlier, for generated code, which checks less often.
    """

    __slots__ = ("_alarm", "_is_ringing", "_origin", "_rate", "due", "on_alarm", "slowness", "soon", "work")

    def __init__(self) -> None:
        self.work = 0.0  # a whole number, but floats add faster than large ints
        self._origin = 0  # what `now` would be with no work done
        self._rate = _USUAL_RATE
        self.slowness = 1.0  # multiplies each rate: less than 1 for a Z80 that does more in a frame
        self._is_ringing = False
        self.due = self.soon = self._alarm = inf
        self.on_alarm: Callable[[], None] = _do_nothing

    @property
    def now(self) -> int:
        return self._origin + int(self.work) * self._rate // _USUAL_RATE

    @property
    def seconds(self) -> float:
        return self.now / T_STATES_PER_SECOND

    @property
    def frame(self) -> int:
        """How many frames have begun since power-up."""
        return self.now // FRAME

    @property
    def rate(self) -> float:
        """T-states for each unit of work."""
        return self._rate / _USUAL_RATE

    def spend(self, work: float) -> None:
        """Charge for part of a long statement, and call the front end at once if a frame is due."""
        self.work += work
        if self.work >= self.due:
            self.on_alarm()

    def wait_until(self, time: float) -> None:
        """Let time pass, unless it is later already. Contention does not stretch a wait."""
        self._origin += max(0, int(time) - self.now)
        self.set_alarm(self._alarm)

    @contextmanager
    def stopped(self) -> Iterator[None]:
        """Work that is done meanwhile takes no time, and sets off no alarm."""
        work, on_alarm, self.on_alarm = self.work, self.on_alarm, _do_nothing
        try:
            yield
        finally:
            self.work, self.on_alarm = work, on_alarm

    def set_rate(self, rate: float) -> None:
        if (thousandths := round(rate * self.slowness * _USUAL_RATE)) != self._rate:
            now, self._rate = self.now, thousandths
            self._origin += now - self.now
            self.set_alarm(self._alarm)

    def set_alarm(self, time: float) -> None:
        self._alarm = time
        if self._is_ringing or time == inf:
            self.due = -inf if self._is_ringing else inf
        else:  # the least work that brings the clock to that time
            self.due = float(-((self._origin - int(time)) * _USUAL_RATE // self._rate))
        self.soon = self.due - SOON

    def ring(self) -> None:
        """Make the alarm due until `silence` is called, so that the run loop acts after this statement."""
        self._is_ringing = True
        self.due = self.soon = -inf

    def silence(self) -> None:
        self._is_ringing = False
        self.set_alarm(self._alarm)


def _do_nothing() -> None:
    pass
