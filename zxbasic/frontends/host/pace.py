"""Holds the Spectrum's clock to the wall clock."""

import math
import time
from collections.abc import Callable

from zxbasic.machine.clock import FRAME_SECONDS

LONGEST_CATCH_UP = 0.1
"""Seconds. A machine that is late by less than this runs faster to catch up. A longer delay is ignored."""

CALL_INTERVAL = 0.015
"""Seconds of wall time that a machine running flat out should leave between calls to the front end."""

MOST_FRAMES_PER_CALL = 5000
"""A limit, since the frames to come may take far longer to run than the ones that were measured."""


class Pace:
    """Sleeps so that the machine runs at `speed` times a real Spectrum. A speed of None is flat out.

    A front end's `frame` calls `note_keys` if it has any, and ends with `return pace.wait(zx.seconds)`.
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
        self.is_fast_forwarding = False
        """While this is true it goes flat out, whatever the `speed`, and even in a wait."""
        self.is_waiting = False
        """Whether the program is waiting for a key, as `note_keys` last decided."""
        self._usual_speed = 1.0  # what `toggle_full_speed` goes back to
        self._clock, self._sleep = clock or time.perf_counter, sleep or time.sleep
        self._seconds: float | None = None  # the Spectrum's clock at the last call
        self._last_speed = speed  # what the frames since then were meant to run at
        self._due = 0.0  # the wall time at which it should have read that
        self._woke = 0.0  # the wall time at which the last call returned
        self._frames_per_call = 1.0  # how many frames the machine can get through in a CALL_INTERVAL

    def note_keys(self, is_idle: bool, is_key_down: bool) -> None:
        """A wait begins when the machine is idle, and lasts until the key that ended it is up again.

        At a higher speed that key would repeat at once, and end the next wait too.
        """
        self.is_waiting = is_idle or (self.is_waiting and is_key_down)

    @property
    def present_speed(self) -> float | None:
        """The speed in force. A wait for a key is never sped up: it would only keep the processor busy."""
        if self.is_fast_forwarding:
            return None
        return min(self.speed or 1.0, 1.0) if self.is_waiting else self.speed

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

    def wait(self, seconds: float, while_waiting: Callable[[], bool] | None = None) -> int:
        """Sleep until the Spectrum's clock should read `seconds`. Returns the frames to run next.

        During a long sleep `while_waiting` is called every frame's time, and may end it by returning False.
        """
        now = self._clock()
        passed = 0.0 if self._seconds is None else seconds - self._seconds
        self._adapt_frames_per_call(passed / FRAME_SECONDS, now - self._woke)
        if self._last_speed is None or self._seconds is None:
            self._due = now
        else:
            self._due += passed / self._last_speed
        self._seconds = seconds
        self._sleep_until_due(while_waiting)
        self._woke = self._clock()
        if self._woke - self._due > LONGEST_CATCH_UP:
            self._due = self._woke
        self._last_speed = self.present_speed
        return max(1, int(min(self._frames_per_call, self._last_speed or math.inf)))

    def _adapt_frames_per_call(self, frames: float, took: float) -> None:
        """The number falls at once, so that keys get a quick response, but it rises only by doubling."""
        if frames > 0:
            fitting = frames * CALL_INTERVAL / took if took > 0 else math.inf
            self._frames_per_call = max(1.0, min(fitting, 2 * max(frames, 1.0), MOST_FRAMES_PER_CALL))

    def _sleep_until_due(self, while_waiting: Callable[[], bool] | None) -> None:
        while while_waiting and self._due - self._clock() > 2 * FRAME_SECONDS:
            self._sleep(FRAME_SECONDS)
            if not while_waiting():
                self._due = self._clock()
        if (early := self._due - self._clock()) > 0:
            self._sleep(early)
