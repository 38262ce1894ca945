"""The user's keys, as a terminal reports them."""

import time
from contextlib import ExitStack

from prompt_toolkit.input import create_input
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys
from prompt_toolkit.keys import Keys as Key

from zxbasic.frontends.keys.controls import KeyRouter
from zxbasic.frontends.keys.presses import hold, text_of
from zxbasic.machine import keyboard
from zxbasic.spectrum import Spectrum

REPEAT_SECONDS = 0.1
"""A terminal never says when a key is let go. One that comes again sooner than this is being held."""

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
    Key.ControlI: keyboard.EDIT,  # Tab
    Key.ControlG: keyboard.SWITCH_GRAPHICS,
    Key.ControlK: keyboard.SWITCH_CAPS_LOCK,
    Key.PageUp: keyboard.PAGE_UP,
    Key.PageDown: keyboard.PAGE_DOWN,
}


class TerminalKeys:
    """Takes key presses through `handle`; `apply` then sets the machine's keyboard and joystick."""

    def __init__(self, zx: Spectrum, kempston: bool) -> None:
        self._zx, self._kempston = zx, kempston
        self._router = KeyRouter(zx)
        self._strokes = self._router.strokes
        self._last_key, self._last_time = "", 0.0
        self._is_repeating = False
        self._down: set[str] = set()

    @property
    def is_key_down(self) -> bool:
        """Whether a key is down on the Spectrum."""
        return bool(self._strokes.down)

    @property
    def is_tapping(self) -> bool:
        """Whether a tapped key is down. It must be lifted on time, so `apply` is needed every frame."""
        return self.is_key_down and not self._is_repeating

    def handle(self, press: KeyPress, now: float) -> None:
        """`now` is the wall clock."""
        key = _NAMES.get(press.key, press.key)
        is_spectrum_key = press.key in _NAMES or (len(key) == 1 and key.isprintable())
        self._router.pass_keys_to_editor()
        if press.key == Key.BracketedPaste:
            self._router.paste(press.data)
        elif self._zx.editing:
            self._zx.type(_ONLY_FOR_EDITING.get(press.key, text_of((key,)) if is_spectrum_key else ""))
        elif is_spectrum_key:
            self._press_spectrum_key(key, now)

    def apply(self, now: float) -> None:
        """Only changes reach the machine, so that a script may hold keys as well."""
        if now - self._last_time >= REPEAT_SECONDS:
            self._release()
        down = self._router.advance()
        if down != self._down:
            self._down = down
            hold(self._zx, tuple(down), self._kempston)

    def _press_spectrum_key(self, key: str, now: float) -> None:
        is_repeat = key == self._last_key and 0 < now - self._last_time < REPEAT_SECONDS
        self._last_time = now
        if is_repeat and self._is_repeating:
            return
        self._release()
        self._last_key, self._is_repeating = key, is_repeat
        if not (is_repeat and self._strokes.make_hold(key)):
            self._strokes.press(key, (key,), text_of((key,)))
        if not is_repeat:
            self._release()

    def _release(self) -> None:
        self._strokes.release(self._last_key)
        self._is_repeating = False


class RawKeyReader:
    """Takes the terminal out of its line mode, until `close`."""

    def __init__(self, zx: Spectrum, kempston: bool) -> None:
        self._zx, self._controls, self._input = zx, TerminalKeys(zx, kempston), create_input()
        self._restore = ExitStack()
        self._restore.enter_context(self._input.raw_mode())
        self._restore.callback(zx.hold)
        self._restore.callback(zx.joystick)

    def close(self) -> None:
        self._restore.close()

    def update(self) -> bool:
        """Pass on what has been typed. Returns whether a tap is in progress, and so every frame counts."""
        now = time.monotonic()
        for press in self._input.read_keys():
            if press.key == Keys.ControlC:
                self._zx.press_break()
            else:
                self._controls.handle(press, now)
        self._controls.apply(now)
        return self._controls.is_tapping
