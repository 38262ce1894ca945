"""pygame's key events, in the terms that the front ends share."""

from string import ascii_lowercase

from zxbasic.frontends.keys.presses import KeyPress
from zxbasic.frontends.sdl import pygame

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
