"""The user's Shift and Ctrl as the Spectrum's CAPS SHIFT and SYMBOL SHIFT, alone or with other keys."""

from collections.abc import Sequence
from typing import NamedTuple

from zxbasic.frontends.keys.presses import KeyPress
from zxbasic.frontends.keys.strokes import Keystroke, KeystrokeQueue


class _Press(NamedTuple):
    """How one key press relates to the shifts that the user was holding when it began."""

    own_keys: set[str]
    """The Spectrum's keys that stay down if the user lets go of those shifts."""
    used_up: set[str]
    """Shifts that only chose the character: "!" needs Shift on a PC, but no CAPS SHIFT on a Spectrum."""


class Shifts:
    """Presses and releases of Shift and Ctrl go to `strokes`.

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
