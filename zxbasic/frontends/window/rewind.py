"""The last minute of play, as copies of the machine that a key steps back through."""

import time

from zxbasic.spectrum import Spectrum
from zxbasic.tools.debugger.checkpoints import Checkpoint, Checkpoints

INTERVAL = 0.2
"""Seconds between copies, on the Spectrum's clock or the wall's, whichever is the slower."""

LONGEST = 60
"""Seconds of play that are kept."""

COPYING_SHARE = 0.025
"""The most of a processor that copying may take. A very large program is copied more seldom."""

_LEEWAY = 0.01  # seconds, since frames do not fall exactly on the interval


class Rewinder:
    """Keeps copies of a machine. When one `is_due`, pause the machine and call `keep_copy`."""

    def __init__(self, zx: Spectrum) -> None:
        self._zx = zx
        self._copies: Checkpoints[Checkpoint] = Checkpoints()
        self.clear()

    @property
    def is_due(self) -> bool:
        """A wait for a key gets one copy, and the command line none, so that neither pushes out the game."""
        zx = self._zx
        if zx.seconds < self._due or time.perf_counter() < self._due_by_wall or zx.position is None:
            return False
        return not (zx.idle and self._copies and self._copies[-1].machine.idle)

    def keep_copy(self) -> None:
        began = time.thread_time()
        self._copies.add(Checkpoint(self._zx))
        if len(self._copies) > 1 + round(LONGEST / INTERVAL):
            self._copies.drop_oldest()
        self._wait_for_next((time.thread_time() - began) / COPYING_SHARE)

    def go_back(self) -> bool:
        """Go to the latest copy before the present, if there is one."""
        zx, copies = self._zx, self._copies
        while len(copies) > 1 and copies[-1].machine.seconds >= zx.seconds:
            copies.drop_latest()
        if not copies or copies[-1].machine.seconds >= zx.seconds:
            return False
        zx.rewind(copies[-1].machine)
        zx.read_output()  # what it had printed by then has been given once
        self._wait_for_next()
        return True

    def clear(self) -> None:
        self._copies.clear()
        self._due = self._due_by_wall = 0.0

    def _wait_for_next(self, wall_seconds: float = 0.0) -> None:
        self._due = self._zx.seconds + INTERVAL - _LEEWAY
        self._due_by_wall = time.perf_counter() + max(INTERVAL - _LEEWAY, wall_seconds)
