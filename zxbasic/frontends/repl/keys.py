"""The terminal as the Spectrum's keyboard, for programs that read keys where there is no window."""

import time
from contextlib import ExitStack

from prompt_toolkit.input import create_input
from prompt_toolkit.keys import Keys

from zxbasic.frontends.terminal.controls import Controls
from zxbasic.spectrum import Spectrum


class TerminalKeys:
    """Takes the terminal out of its line mode, until `close`."""

    def __init__(self, zx: Spectrum, kempston: bool) -> None:
        self._zx, self._controls, self._input = zx, Controls(zx, kempston), create_input()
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
