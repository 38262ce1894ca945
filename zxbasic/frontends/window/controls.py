"""The user's keys, gamepads and clipboard, as pygame reports them."""

import locale
import sys
from collections.abc import Set
from string import ascii_lowercase

from zxbasic.frontends.keys.controls import KeyControls
from zxbasic.frontends.keys.presses import KeyPress
from zxbasic.frontends.sdl import pygame
from zxbasic.frontends.window.gamepad import Gamepads
from zxbasic.spectrum import Spectrum

KEY_REPEAT = (400, 35)
"""Milliseconds before a held editing key repeats, and between repeats."""

_NAMES = {
    pygame.K_RETURN: "ENTER",
    pygame.K_KP_ENTER: "ENTER",
    pygame.K_SPACE: "SPACE",
    pygame.K_BACKSPACE: "DELETE",
    pygame.K_DELETE: "FORWARD DELETE",
    pygame.K_LEFT: "LEFT",
    pygame.K_RIGHT: "RIGHT",
    pygame.K_UP: "UP",
    pygame.K_DOWN: "DOWN",
    pygame.K_HOME: "HOME",
    pygame.K_END: "END",
    pygame.K_PAGEUP: "PAGE UP",
    pygame.K_PAGEDOWN: "PAGE DOWN",
    pygame.K_TAB: "TAB",
    pygame.K_LSHIFT: "SHIFT",
    pygame.K_RSHIFT: "SHIFT",
    pygame.K_LCTRL: "LEFT CTRL",
    pygame.K_RCTRL: "RIGHT CTRL",
}

# The letters and digits by their places on a US keyboard, in the order of SDL's scan codes.
_PLACES = dict(enumerate(ascii_lowercase + "1234567890", pygame.KSCAN_A))


class WindowKeys(KeyControls):
    """Takes pygame's events through `handle`."""

    def __init__(self, zx: Spectrum, kempston: bool) -> None:
        super().__init__(zx, kempston)
        self._gamepads = Gamepads() if kempston else None
        pygame.key.set_repeat(*KEY_REPEAT)

    def handle(self, event: pygame.event.Event) -> None:
        if event.type == pygame.KEYDOWN:
            self.key_down(key_press(event))
        elif event.type == pygame.KEYUP:
            self.key_up(event.scancode)
        elif event.type == pygame.TEXTINPUT:
            self.type(event.text)
        elif event.type == pygame.WINDOWFOCUSLOST:
            self.release_all()
        elif self._gamepads:
            self._gamepads.handle(event)

    def apply(self, pushed: Set[str] = frozenset()) -> None:
        super().apply(self._gamepads.directions.union(pushed) if self._gamepads else pushed)

    def close(self) -> None:
        if self._gamepads:
            self._gamepads.close()
            self._gamepads = None
        self.release_all()


def key_press(event: pygame.event.Event) -> KeyPress:
    label = chr(event.key) if event.key < 128 else ""
    return KeyPress(
        event.scancode,
        _NAMES.get(event.key) or (label if label.isalnum() else _PLACES.get(event.scancode, "")),
        event.unicode,
        shift=bool(event.mod & pygame.KMOD_SHIFT),
        ctrl=bool(event.mod & pygame.KMOD_CTRL),
        # Windows reports AltGr as Ctrl with Alt.
        is_command=bool(event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI)) and not event.mod & pygame.KMOD_ALT,
    )


def is_paste(event: pygame.event.Event) -> bool:
    if event.key == pygame.K_INSERT:
        return bool(event.mod & pygame.KMOD_SHIFT)
    return command_letter(event) == "v"


def command_letter(event: pygame.event.Event) -> str:
    """The letter of a shortcut such as Ctrl+S or Cmd+S, or "" for any other key press."""
    press = key_press(event)
    return press.name if press.is_command and len(press.name) == 1 else ""


def clipboard_text() -> str:
    try:
        if hasattr(pygame.scrap, "get_text"):  # pygame-ce
            return str(pygame.scrap.get_text())
        pygame.scrap.init()
        for text_type, encoding in _clipboard_encodings().items():
            if data := pygame.scrap.get(text_type):
                return data.decode(encoding, "replace").partition("\0")[0]
    except pygame.error:
        pass
    return ""


def _clipboard_encodings() -> dict[str, str]:
    """On Windows, pygame gives the system's own bytes, whatever the type's name says, with a NUL after."""
    unicode, plain = ("utf-16-le", locale.getencoding()) if sys.platform == "win32" else ("utf-8", "utf-8")
    return {"text/plain;charset=utf-8": unicode, "text/plain": plain}
