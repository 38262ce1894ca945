"""Times the user's key presses on the Spectrum's clock, so that a program misses none of them."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from zxbasic.frontends.keys.presses import KeyPress
from zxbasic.machine.clock import FRAME_SECONDS

TAP, SHORT_TAP = 5, 3
"""The fewest frames that a key stays down: normally, and when another press is waiting."""

UNSEEN_TAP, SHORT_UNSEEN_TAP = 15, 8
"""The fewest frames that a key stays down if the program has not read it: normally, and with one waiting."""

DEBOUNCE = 6
"""Frames that a key is kept up, so that the ROM is sure to take it for a new press."""

BACKLOG = 32
"""The most presses that may wait their turn."""


@dataclass
class Keystroke:
    """One press of one of the user's keys: `source` names that key, and `keys` are the Spectrum's for it."""

    source: object
    keys: tuple[str, ...]
    text: str = ""
    released: bool = False
    since: float = 0.0  # when it last went down or up on the Spectrum

    def is_hold(self, now: float) -> bool:
        """Whether the user has kept it down for longer than a tap lasts."""
        return not self.released and _frames(self.since, now) >= TAP


class KeystrokeQueue:
    """Keys that are held together are down together. Taps go down one after another, each for long enough."""

    def __init__(self) -> None:
        self.down: list[Keystroke] = []
        self._waiting: deque[Keystroke] = deque()
        self._last_up: Keystroke | None = None
        self._seen = True

    @property
    def held_by_user(self) -> set[str]:
        """The Spectrum's keys for every press that the user has not let go of."""
        return {key for stroke in (*self.down, *self._waiting) if not stroke.released for key in stroke.keys}

    def press(self, source: object, keys: tuple[str, ...], text: str = "") -> None:
        if (keys or text) and len(self._waiting) < BACKLOG:
            self._waiting.append(Keystroke(source, keys, text))

    def release(self, source: object) -> None:
        for stroke in (*self.down, *self._waiting):
            stroke.released |= stroke.source == source

    def make_hold(self, source: object) -> bool:
        """Keep the latest press down, if it is of this key and not yet over. Returns whether it was."""
        pending = [*self.down, *self._waiting]
        if not pending or pending[-1].source != source:
            return False
        pending[-1].released = False
        return True

    def forget_taps(self) -> None:
        """Drop the waiting presses of keys that the user has let go of already."""
        self._waiting = deque(stroke for stroke in self._waiting if not stroke.released)

    def clear(self) -> str:
        """Let go of everything. Returns the text of the presses that the Spectrum never saw."""
        unseen = "".join(stroke.text for stroke in self._waiting)
        self.down.clear()
        self._waiting.clear()
        return unseen

    def advance(self, now: float, seen: bool = True) -> set[str]:
        """The keys that are down for the frame that begins at `now` on the Spectrum's clock.

        `seen` says whether the program has read the keys that are down.
        """
        usual, short = (TAP, SHORT_TAP) if seen and self._seen else (UNSEEN_TAP, SHORT_UNSEEN_TAP)
        shortest = short if self._waiting else usual
        self._seen = seen  # a frame late, since programs often test INKEY$ and then read it again
        going_up = [s for s in self.down if s.released and _frames(s.since, now) >= shortest]
        for stroke in going_up:
            self.down.remove(stroke)
            stroke.since, self._last_up = now, stroke
        # A frame with nothing new after a release lets a program see that the key has gone up.
        while not going_up and self._waiting and self._may_go_down(self._waiting[0], now):
            self._waiting[0].since = now
            self.down.append(self._waiting.popleft())
        return {key for stroke in self.down for key in stroke.keys}

    def _may_go_down(self, stroke: Keystroke, now: float) -> bool:
        if any(other.released for other in self.down):
            return False
        last = self._last_up
        if stroke.released and last and last.keys == stroke.keys:
            return _frames(last.since, now) >= DEBOUNCE
        return True


def _frames(start: float, end: float) -> int:
    return round((end - start) / FRAME_SECONDS)


class _Press(NamedTuple):
    """How one key press relates to the shifts that the user was holding when it began."""

    own_keys: set[str]
    """The Spectrum's keys that stay down if the user lets go of those shifts."""
    used_up: set[str]
    """Shifts that only chose the character: "!" needs Shift on a PC, but no CAPS SHIFT on a Spectrum."""


class Shifts:
    """The user's Shift and Ctrl as CAPS SHIFT and SYMBOL SHIFT. Give their presses to `strokes`.

    A tapped key keeps the shifts that it was pressed with, so that fast typing reads as it was typed. Once
    a key is being held, the shifts come and go with the user's, so that a game can move and fire.
    """

    def __init__(self) -> None:
        self.strokes = KeystrokeQueue()
        self._presses: dict[object, _Press] = {}  # the latest of each key, by its source

    def add_to(self, press: KeyPress, keys: tuple[str, ...]) -> tuple[str, ...]:
        """The Spectrum's `keys` for a new press, with the shifts that go down with them."""
        shifts = self.strokes.held_by_user
        used_up = shifts.difference(keys) if press.is_character else set()
        own_keys = set(keys) if press.is_cursor_or_delete else set(keys) - shifts
        self._presses[press.source] = _Press(own_keys, used_up)
        return keys and (*sorted(shifts - used_up - set(keys)), *keys)

    def combine(self, down: Sequence[Keystroke], now: float) -> set[str]:
        """All the keys that are down for the frame that begins at `now`, given the strokes of other keys."""
        shifts, keys = self.strokes.advance(now), set[str]()
        for stroke in down:
            if stroke.is_hold(now):
                keys |= self._presses[stroke.source].own_keys
                shifts -= self._presses[stroke.source].used_up
            else:
                keys.update(stroke.keys)
                shifts.clear()
        return keys | shifts
