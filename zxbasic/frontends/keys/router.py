"""Decides where the user's keys go: to a line that is being edited, or to the matrix."""

from zxbasic.frontends.keys.strokes import KeystrokeQueue
from zxbasic.machine.keyboard import as_pasted
from zxbasic.spectrum import Spectrum

TYPE_AHEAD = 25
"""Frames that keys are held back once editing stops, in case it soon starts again and they are text too."""


class KeyRouter:
    """Presses wait in `strokes`. Those that are still waiting when an INPUT begins are typed into it."""

    def __init__(self, zx: Spectrum) -> None:
        self._zx = zx
        self.strokes = KeystrokeQueue()
        self._frames_held_back = 0

    def pass_keys_to_editor(self) -> bool:
        """Give the editor what was typed just ahead of it, and say whether there was anything."""
        if not self._zx.editing:
            return False
        self._frames_held_back = TYPE_AHEAD
        typed_ahead = self.strokes.clear()
        self._zx.type(typed_ahead)
        return bool(typed_ahead)

    def advance(self) -> set[str]:
        """The keys that are down for the coming frame."""
        self.pass_keys_to_editor()
        self._frames_held_back = max(0, self._frames_held_back - 1)
        if self._zx.editing or (self._frames_held_back and not self._zx.idle):
            return set()
        return self.strokes.advance(self._zx.seconds_played, self._zx.keys_seen)

    def paste(self, text: str) -> bool:
        """Type text after the keys pressed so far, if a line is being edited. Says whether one was."""
        if not self._zx.editing and not self._frames_held_back:
            return False
        self._zx.type(self.strokes.clear() + as_pasted(_as_typed(text)))
        return True


def _as_typed(text: str) -> str:
    """With "\\n" for each kind of line end, and no other control characters."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\t", " ").replace("\xa0", " ")
    return "".join(char for char in text if char == "\n" or char.isprintable())
