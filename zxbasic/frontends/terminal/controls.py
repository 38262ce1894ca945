"""The user's keys, as a terminal reports them."""

import time
from collections.abc import Hashable
from contextlib import ExitStack

from prompt_toolkit.input import create_input
from prompt_toolkit.key_binding import KeyPress as TerminalPress
from prompt_toolkit.keys import Keys as Key

from zxbasic.frontends.keys.controls import KeyControls
from zxbasic.frontends.keys.presses import KeyPress
from zxbasic.machine import keyboard
from zxbasic.spectrum import Spectrum

REPEAT_SECONDS = 0.1
"""A terminal never says when a key is let go. One that comes again sooner than this is being held."""

_NAMES: dict[str, str] = {
    Key.ControlM: "ENTER",
    Key.ControlJ: "ENTER",
    Key.ControlH: "DELETE",
    Key.Delete: "FORWARD DELETE",
    Key.ControlI: "TAB",
    Key.Left: "LEFT",
    Key.Right: "RIGHT",
    Key.Up: "UP",
    Key.Down: "DOWN",
    Key.Home: "HOME",
    Key.ControlA: "HOME",
    Key.End: "END",
    Key.ControlE: "END",
    Key.PageUp: "PAGE UP",
    Key.PageDown: "PAGE DOWN",
}
_SWITCHES: dict[str, str] = {Key.ControlG: keyboard.SWITCH_GRAPHICS, Key.ControlK: keyboard.SWITCH_CAPS_LOCK}
_FIRE = "0"  # what Tab presses in a game that has no Kempston joystick, as on a cursor joystick


class TerminalKeys(KeyControls):
    """Works out when a terminal's keys go down and up. Give each to `handle`; call `update` each frame."""

    def __init__(self, zx: Spectrum, kempston: bool) -> None:
        super().__init__(zx, kempston)
        self._last_key: Hashable = None
        self._last_time = 0.0
        self._is_repeating = False

    @property
    def is_tapping(self) -> bool:
        """Whether a tapped key is down. It must be lifted on time, so `update` is needed every frame."""
        return bool(self._keys.down or self._joystick.down) and not self._is_repeating

    @property
    def _joystick_taps_are_short(self) -> bool:
        """A terminal cannot say how long a key was down, so a slow game is given longer to see a push."""
        return self._zx.keys_seen

    def handle(self, event: TerminalPress, now: float) -> None:
        """Take a key that arrived at `now`, by the wall clock."""
        key = event.key
        if key == Key.BracketedPaste:
            self.paste(event.data)
        elif key in _SWITCHES:
            self.type(_SWITCHES[key])
        elif key == Key.ControlI and not (self._kempston or self._zx.editing):
            self._press(KeyPress(key, _FIRE), now)
        elif key in _NAMES:
            self._press(KeyPress(key, _NAMES[key]), now)
        elif len(key) == 1 and key.isprintable():
            self._press(KeyPress(key, character=key), now)

    def update(self, now: float) -> None:
        """Let go of a key that has stopped repeating, and set the machine's keys."""
        if now - self._last_time >= REPEAT_SECONDS:
            self._release()
        self.apply()

    def _press(self, press: KeyPress, now: float) -> None:
        key = press.source
        is_repeat = key == self._last_key and 0 < now - self._last_time < REPEAT_SECONDS
        is_held = is_repeat and not self._zx.editing  # the line editor takes each repeat as a press
        self._last_time = now
        if is_held and self._is_repeating:
            return
        self._release()
        self._last_key, self._is_repeating = key, is_held
        if not (is_held and (self._keys.make_hold(key) or self._joystick.make_hold(key))):
            self.key_down(press)
            self.type(press.character)
        if not is_held:
            self._release()

    def _release(self) -> None:
        self.key_up(self._last_key)
        self._is_repeating = False


class RawKeyReader:
    """The terminal as the Spectrum's keyboard in the REPL. It is out of its line mode until `close`."""

    def __init__(self, zx: Spectrum, kempston: bool) -> None:
        self._zx, self._controls, self._input = zx, TerminalKeys(zx, kempston), create_input()
        self._restore = ExitStack()
        self._restore.enter_context(self._input.raw_mode())
        self._restore.callback(zx.hold)
        self._restore.callback(zx.joystick)

    @property
    def is_key_down(self) -> bool:
        return self._controls.is_key_down

    def close(self) -> None:
        self._restore.close()

    def update(self) -> bool:
        """Pass on what has been typed. Returns whether a tap is in progress, and so every frame counts."""
        now = time.monotonic()
        for press in self._input.read_keys():
            if press.key == Key.ControlC:
                self._zx.press_break()
            else:
                self._controls.handle(press, now)
        self._controls.update(now)
        return self._controls.is_tapping
