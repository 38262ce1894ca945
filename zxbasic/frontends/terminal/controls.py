"""Passes a terminal's keys to the machine: as text while it edits a line, and otherwise as holds."""

from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys as Key

from zxbasic.frontends.keypresses import Keys, hold, text_of
from zxbasic.frontends.terminal.holds import Holds
from zxbasic.machine import keyboard
from zxbasic.machine.clock import FRAME_SECONDS
from zxbasic.spectrum import Spectrum

_NAMES: dict[str, str] = {
    Key.ControlM: "ENTER",
    Key.ControlJ: "ENTER",
    Key.ControlH: "DELETE",
    Key.ControlI: "FIRE",  # Tab
    Key.Left: "LEFT",
    Key.Right: "RIGHT",
    Key.Up: "UP",
    Key.Down: "DOWN",
}
_ONLY_FOR_EDITING: dict[str, str] = {
    Key.Home: keyboard.HOME,
    Key.ControlA: keyboard.HOME,
    Key.End: keyboard.END,
    Key.ControlE: keyboard.END,
    Key.Delete: keyboard.DELETE_RIGHT,
}


class Controls:
    """Takes key presses through `handle`; `apply` then sets the machine's keyboard and joystick."""

    def __init__(self, zx: Spectrum, kempston: bool) -> None:
        self._zx, self._kempston = zx, kempston
        self._holds = Holds()
        self._down: Keys = ()

    @property
    def busy(self) -> bool:
        """Whether a tap is being timed, so that every frame counts."""
        return self._holds.busy

    def handle(self, press: KeyPress, now: float) -> None:
        key = _NAMES.get(press.key, press.key)
        is_spectrum_key = press.key in _NAMES or (len(key) == 1 and key.isprintable())
        self._hand_over_to_editor()
        if press.key == Key.BracketedPaste:
            self._paste(press.data)
        elif self._zx.editing:
            self._zx.type(text_of((key,)) if is_spectrum_key else _ONLY_FOR_EDITING.get(key, ""))
        elif is_spectrum_key:
            self._holds.typed((key,), now)

    def apply(self, now: float) -> None:
        """Only changes reach the machine, so that a script may hold keys as well."""
        self._hand_over_to_editor()
        down = self._holds.down(round(self._zx.seconds / FRAME_SECONDS), now)
        if down != self._down:
            self._down = down
            hold(self._zx, down, self._kempston)

    def _paste(self, text: str) -> None:
        if self._zx.editing:
            lines = text.replace("\r\n", "\n").replace("\r", "\n").replace("\t", " ")
            self._zx.type("".join(char for char in lines if char.isprintable() or char == "\n"))

    def _hand_over_to_editor(self) -> None:
        """What was typed just ahead of an INPUT belongs to it."""
        if self._zx.editing and (waiting := self._holds.take_waiting()):
            self._zx.type("".join(map(text_of, waiting)))
