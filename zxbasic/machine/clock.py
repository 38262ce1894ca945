"""The virtual clock, and the hook by which a front end follows it."""

from collections.abc import Callable
from math import inf
from typing import Protocol

T_STATES_PER_SECOND = 3_500_000
FRAME = 69888  # T-states
FRAME_SECONDS = FRAME / T_STATES_PER_SECOND
FLASH_FRAMES = 16

SOON = 25.0 * FRAME  # how long before the alarm `Clock.soon` comes


class FrontEnd(Protocol):
    """Whatever shows the Spectrum, or presses its keys, while it runs."""

    has_keys: bool  # someone may yet press a key, so PAUSE 0 and an unanswered INPUT wait for it
    has_viewer: bool  # someone is watching, so "scroll?" and "Start tape" wait too

    def frame(self) -> int:
        """Draw, read keys and sleep. Returns how many frames may pass before the next call."""


class Clock:
    """Time in T-states, counted by adding to `work`, with one alarm.

    Work is what the ROM would spend. `rate` turns it into time, allowing for the memory contention
    of the moment. The alarm is kept in units of work as `due`, so that one comparison checks it;
    `soon` comes half a second earlier, for code that checks less often.
    """

    __slots__ = ("_alarm", "_origin", "_rate", "_rung", "due", "on_alarm", "soon", "work")

    def __init__(self) -> None:
        self.work = self._origin = 0.0  # floats add faster than large ints, and as exactly
        self._rate = 1.0
        self._rung = False
        self.due = self.soon = self._alarm = inf
        self.on_alarm: Callable[[], None] = lambda: None

    @property
    def now(self) -> float:
        return self._origin + self.work * self._rate

    @property
    def seconds(self) -> float:
        return self.now / T_STATES_PER_SECOND

    @property
    def frame(self) -> int:
        """How many frames have begun since power-up."""
        return int((self.now + 0.001) // FRAME)  # a wait for a frame must not fall short by rounding

    def spend(self, work: float) -> None:
        """Charge for part of a long statement, letting the front end see it happen."""
        self.work += work
        if self.work >= self.due:
            self.on_alarm()

    def wait(self, t_states: float) -> None:
        """Let time pass that contention does not stretch."""
        self._origin += t_states
        self.set_alarm(self._alarm)

    def set_rate(self, rate: float) -> None:
        if rate != self._rate:
            self._origin += self.work * (self._rate - rate)
            self._rate = rate
            self.set_alarm(self._alarm)

    def set_alarm(self, time: float) -> None:
        self._alarm = time
        self.due = -inf if self._rung else (time - self._origin) / self._rate
        self.soon = self.due - SOON

    def ring(self) -> None:
        """Hold the alarm on until `silence`, so that the run loop attends after this statement."""
        self._rung = True
        self.due = self.soon = -inf

    def silence(self) -> None:
        self._rung = False
        self.set_alarm(self._alarm)
