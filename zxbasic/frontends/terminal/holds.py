"""A terminal says when a key is typed and never when it is let go. This makes holds out of what it says."""

from collections import deque

from zxbasic.frontends.keypresses import Keys

TAP = 10
"""Frames for which a key stays down: more than a turn of a game's loop, less than the ROM's repeat delay."""
HURRIED_TAP = 4  # frames, when another key is waiting
GAP = 5  # frames for which the ROM must see a key up before it counts it again
REPEAT_SECONDS = 0.1  # a key that comes again sooner than this is being held
BACKLOG = 32


class Holds:
    """Times are frames on the Spectrum's clock, so a tap is the same to a program at any speed."""

    def __init__(self) -> None:
        self._waiting: deque[Keys] = deque(maxlen=BACKLOG)
        self._down: Keys = ()
        self._since = 0  # when the keys last went down or up
        self._last_down: Keys = ()
        self._last_typed: tuple[Keys, float] = ((), 0.0)
        self._repeating = False

    @property
    def busy(self) -> bool:
        """Whether a tap is being timed."""
        return bool(self._waiting or self._down and not self._repeating)

    def typed(self, keys: Keys, now: float) -> None:
        """Take a key from the terminal. `now` is the wall clock."""
        last_keys, last_time = self._last_typed
        self._last_typed = keys, now
        self._repeating = keys == last_keys and 0 < now - last_time < REPEAT_SECONDS
        if not self._repeating or keys not in (self._down, *self._waiting):
            self._waiting.append(keys)

    def take_waiting(self) -> list[Keys]:
        """Give up the keys that have not gone down yet."""
        waiting = list(self._waiting)
        self._waiting.clear()
        return waiting

    def down(self, frame: int, now: float) -> Keys:
        """The keys that are down in this frame."""
        self._repeating = self._repeating and now - self._last_typed[1] < REPEAT_SECONDS
        if self._down and self._is_over(frame - self._since):
            self._down, self._since = (), frame
        if (
            not self._down
            and self._waiting
            and (self._waiting[0] != self._last_down or frame - self._since >= GAP)
        ):
            self._down = self._last_down = self._waiting.popleft()
            self._since = frame
        return self._down

    def _is_over(self, frames: int) -> bool:
        if self._waiting:
            return frames >= HURRIED_TAP
        return frames >= TAP and not self._repeating
