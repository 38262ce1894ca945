"""What each of the user's keys means to the Spectrum, whichever toolkit reported it."""

from collections.abc import Hashable
from typing import NamedTuple

from zxbasic.language.charset import from_unicode
from zxbasic.machine import keyboard
from zxbasic.machine.keyboard import Keys, matrix_keys, text_of

ARROWS = ("LEFT", "RIGHT", "UP", "DOWN")

_JOYSTICK = {**{arrow: arrow.lower() for arrow in ARROWS}, "TAB": "fire", "RIGHT CTRL": "fire"}
_SHIFTS = {"SHIFT": "CAPS", "LEFT CTRL": "SYMBOL", "RIGHT CTRL": "SYMBOL"}
_DELETING = ("DELETE", "FORWARD DELETE")
_NAMED = ("ENTER", "SPACE", *_DELETING, *ARROWS)
_EDITING = {
    **{name: text_of((name,)) for name in ("ENTER", "DELETE", *ARROWS)},
    "FORWARD DELETE": keyboard.DELETE_RIGHT,
    "HOME": keyboard.HOME,
    "END": keyboard.END,
    "TAB": keyboard.EDIT,
    "PAGE UP": keyboard.PAGE_UP,
    "PAGE DOWN": keyboard.PAGE_DOWN,
}


class KeyPress(NamedTuple):
    """One of the user's keys going down."""

    source: Hashable
    """Tells this key from the others, when it goes up."""
    name: str = ""
    """One of the names in the tables above; or else the letter or digit that is on the key, or in its place
    on a US keyboard."""
    character: str = ""
    """What it types."""
    shift: bool = False
    ctrl: bool = False
    is_command: bool = False
    """Ctrl or Cmd is down, and not as part of AltGr."""

    @property
    def direction(self) -> str | None:
        """Which way it pushes a joystick."""
        return _JOYSTICK.get(self.name)

    @property
    def spectrum_shift(self) -> str | None:
        """CAPS or SYMBOL, if it is the key for one."""
        return _SHIFTS.get(self.name)

    @property
    def editing_key(self) -> str:
        """What it does in the line editor, other than typing a character."""
        return _EDITING.get(self.name, "")

    @property
    def shifted_digit(self) -> str:
        """If it is Shift and a digit, the line editor's key for CAPS SHIFT and that digit."""
        return keyboard.WITH_CAPS_SHIFT + self.name if self.shift and self.name.isdigit() else ""

    @property
    def is_character(self) -> bool:
        """Whether it stands for the character that it types, and not for a particular key."""
        if self.name in _NAMED or self.is_command:
            return False
        return len(self.character) == 1 and from_unicode(self.character) is not None

    @property
    def is_cursor_or_delete(self) -> bool:
        """Whether it is an arrow or a delete key, which presses CAPS SHIFT without the user's Shift."""
        return self.name in (*ARROWS, *_DELETING)

    def matrix_keys(self, plain_arrows: bool = False) -> Keys:
        """The Spectrum's keys for it: those that give the same character, if there are any."""
        if self.name in _NAMED:
            keys = matrix_keys("DELETE" if self.name in _DELETING else self.name)
            return keys[-1:] if plain_arrows and self.name in ARROWS else keys
        if self.is_character:
            return matrix_keys(self.character)
        if len(self.name) != 1:
            return ()
        return ("CAPS",) * self.shift + ("SYMBOL",) * self.ctrl + (self.name,)
