"""Holds the Spectrum's clock to the wall clock."""

import math
import time
from collections.abc import Callable

from zxbasic.machine.clock import FRAME_SECONDS

STALL = 0.1
"""Seconds. A machine less late than this catches up; one that is later carries on from where it is."""

TURN = 0.015
"""Seconds of wall time that a machine running flat out should leave between calls to the front end."""

LONGEST_STRIDE = 5000
"""Frames. A limit, since the frames to come may be far dearer than those that set the stride."""


class Pace:
    """Sleeps so that the machine runs at `speed` times a real Spectrum. A speed of None is flat out.

    A front end's `frame` ends with `return pace.wait(zx.seconds, zx.idle)`.
    """

    def __init__(
        self,
        speed: float | None = 1.0,
        clock: Callable[[], float] | None = None,
        sleep: Callable[[float], None] | None = None,
    ) -> None:
        if speed is not None and not 0 < speed < math.inf:
            raise ValueError(f"a speed must be a number above 0, or None for flat out, not {speed}")
        self.speed = speed
        self._usual_speed = 1.0  # to go back to from flat out
        self._clock, self._sleep = clock or time.perf_counter, sleep or time.sleep
        self._seconds: float | None = None  # the Spectrum's clock at the last call
        self._last_speed = speed  # what the frames since then were meant to run at
        self._due = 0.0  # the wall time at which it should have read that
        self._woke = 0.0
        self._stride = 1.0  # how many frames the machine can get through in a TURN

    def speed_when(self, idle: bool) -> float | None:
        """The speed in force. Waiting for a key is never hurried: that would only heat the processor."""
        return min(self.speed or 1.0, 1.0) if idle else self.speed

    def toggle_full_speed(self) -> str:
        """Go flat out, or back to the speed before. Returns a message that says which."""
        if self.speed:
            self._usual_speed, self.speed = self.speed, None
            return "Full speed"
        self.speed = self._usual_speed
        return f"Speed {self.speed:g}"

    def restart(self) -> None:
        """Forget how early or late the machine is, as after a pause or between two runs."""
        self._seconds = None

    def wait(self, seconds: float, idle: bool = False, meanwhile: Callable[[], bool] | None = None) -> int:
        """Sleep until the Spectrum's clock should read `seconds`. Returns the frames to run next.

        During a long sleep `meanwhile` is called every frame's time, and may end it by returning False.
        """
        now = self._clock()
        passed = 0.0 if self._seconds is None else seconds - self._seconds
        self._adapt_stride(passed / FRAME_SECONDS, now - self._woke)
        if self._last_speed is None or self._seconds is None:
            self._due = now
        else:
            self._due += passed / self._last_speed
        self._seconds = seconds
        self._sleep_until_due(meanwhile)
        self._woke = self._clock()
        if self._woke - self._due > STALL:
            self._due = self._woke
        self._last_speed = self.speed_when(idle)
        return max(1, int(min(self._stride, self._last_speed or math.inf)))

    def _adapt_stride(self, frames: float, took: float) -> None:
        """The stride shrinks at once, so that keys are answered, but only doubles when it grows."""
        if frames > 0:
            fitting = frames * TURN / took if took > 0 else math.inf
            self._stride = max(1.0, min(fitting, 2 * max(frames, 1.0), LONGEST_STRIDE))

    def _sleep_until_due(self, meanwhile: Callable[[], bool] | None) -> None:
        while meanwhile and self._due - self._clock() > 2 * FRAME_SECONDS:
            self._sleep(FRAME_SECONDS)
            if not meanwhile():
                self._due = self._clock()
        if (early := self._due - self._clock()) > 0:
            self._sleep(early)
