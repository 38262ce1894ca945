"""What the keys of the user's keyboard mean to the Spectrum."""

from string import ascii_lowercase

from zxbasic.frontends.sdl import pygame
from zxbasic.language.charset import from_unicode
from zxbasic.machine import keyboard

EDITING = {
    pygame.K_RETURN: "\n",
    pygame.K_KP_ENTER: "\n",
    pygame.K_BACKSPACE: "\b",
    pygame.K_DELETE: keyboard.DELETE_RIGHT,
    pygame.K_LEFT: keyboard.LEFT,
    pygame.K_RIGHT: keyboard.RIGHT,
    pygame.K_UP: keyboard.UP,
    pygame.K_DOWN: keyboard.DOWN,
    pygame.K_HOME: keyboard.HOME,
    pygame.K_END: keyboard.END,
    pygame.K_TAB: keyboard.EDIT,
    pygame.K_PAGEUP: keyboard.PAGE_UP,
    pygame.K_PAGEDOWN: keyboard.PAGE_DOWN,
}

JOYSTICK = {
    pygame.K_LEFT: "left",
    pygame.K_RIGHT: "right",
    pygame.K_UP: "up",
    pygame.K_DOWN: "down",
    pygame.K_TAB: "fire",
    pygame.K_RCTRL: "fire",
}

SHIFTS = {
    pygame.K_LSHIFT: "CAPS",
    pygame.K_RSHIFT: "CAPS",
    pygame.K_LCTRL: "SYMBOL",
    pygame.K_RCTRL: "SYMBOL",
}

_ARROWS = {pygame.K_LEFT: "5", pygame.K_DOWN: "6", pygame.K_UP: "7", pygame.K_RIGHT: "8"}

_NAMED = {
    pygame.K_RETURN: ("ENTER",),
    pygame.K_KP_ENTER: ("ENTER",),
    pygame.K_SPACE: ("SPACE",),
    pygame.K_BACKSPACE: ("CAPS", "0"),
    pygame.K_DELETE: ("CAPS", "0"),
}

# The letters and digits by their places on a US keyboard, in the order of SDL's scan codes.
_PLACES = dict(enumerate(ascii_lowercase + "1234567890", pygame.KSCAN_A))


def matrix_keys(event: pygame.event.Event, plain_arrows: bool = False) -> tuple[str, ...]:
    """The Spectrum's keys for a key press: those that give the same character, if there are any."""
    if event.key in _ARROWS:
        return (_ARROWS[event.key],) if plain_arrows else ("CAPS", _ARROWS[event.key])
    if event.key in _NAMED:
        return _NAMED[event.key]
    return keyboard.keys_for(event.unicode) if is_character(event) else _labelled_keys(event)


def is_character(event: pygame.event.Event) -> bool:
    """Whether a key press stands for the character that it types, and not for a particular key."""
    if event.key in _NAMED or _has_command_modifier(event):
        return False
    return bool(event.unicode) and from_unicode(event.unicode) is not None


def is_cursor_or_delete(event: pygame.event.Event) -> bool:
    """These keys press CAPS SHIFT of their own accord."""
    return event.key in (*_ARROWS, pygame.K_BACKSPACE, pygame.K_DELETE)


def _labelled_keys(event: pygame.event.Event) -> tuple[str, ...]:
    """For a key that types nothing of use, as with Ctrl or a Greek layout: its label, or else its place."""
    label = chr(event.key) if event.key < 128 else ""
    name = label if label.isalnum() else _PLACES.get(event.scancode)
    if not name:
        return ()
    shifts = (("CAPS", pygame.KMOD_SHIFT), ("SYMBOL", pygame.KMOD_CTRL))
    return (*(shift for shift, modifier in shifts if event.mod & modifier), name)


def is_paste(event: pygame.event.Event) -> bool:
    if event.key == pygame.K_INSERT:
        return bool(event.mod & pygame.KMOD_SHIFT)
    return command_letter(event) == "v"


def command_letter(event: pygame.event.Event) -> str:
    """The letter of a shortcut such as Ctrl+S or Cmd+S, or "" for any other key press."""
    keys = _labelled_keys(event) if _has_command_modifier(event) else ()
    return keys[-1] if keys else ""


def _has_command_modifier(event: pygame.event.Event) -> bool:
    """Ctrl or Cmd, but not the Ctrl with Alt by which Windows reports AltGr."""
    return bool(event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI)) and not event.mod & pygame.KMOD_ALT
