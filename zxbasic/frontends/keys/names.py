"""The names of keys in scripts and terminals, and what each does in a game and in the line editor."""

from functools import cache

from zxbasic.machine import keyboard
from zxbasic.spectrum import Spectrum

Keys = tuple[str, ...]
"""Keys that go down together. Each is a character, or one of NAMES."""

_MATRIX = {
    **{name: (name,) for name in ("ENTER", "SPACE", "CAPS", "SYMBOL")},
    "DELETE": ("CAPS", "0"),
    "BREAK": ("CAPS", "SPACE"),
    "LEFT": ("CAPS", "5"),
    "DOWN": ("CAPS", "6"),
    "UP": ("CAPS", "7"),
    "RIGHT": ("CAPS", "8"),
    "FIRE": ("0",),
}
_JOYSTICK = ("LEFT", "DOWN", "UP", "RIGHT", "FIRE")
_EDITING = {
    "ENTER": "\n",
    "SPACE": " ",
    "DELETE": "\b",
    "LEFT": keyboard.LEFT,
    "DOWN": keyboard.DOWN,
    "UP": keyboard.UP,
    "RIGHT": keyboard.RIGHT,
}
NAMES = tuple(_MATRIX)


@cache
def matrix_keys(key: str) -> Keys:
    return _MATRIX.get(key) or keyboard.keys_for(key)


def hold(zx: Spectrum, keys: Keys, kempston: bool) -> None:
    """Put these keys down, and no others. With a Kempston interface, the arrows and FIRE are the joystick."""
    directions = [key for key in keys if kempston and key in _JOYSTICK]
    zx.hold(*(name for key in keys if key not in directions for name in matrix_keys(key)))
    zx.joystick(*(direction.lower() for direction in directions))


def text_of(keys: Keys) -> str:
    """What the keys type while a line is being edited."""
    text = "".join(key if len(key) == 1 else _EDITING.get(key, "") for key in keys)
    if "CAPS" not in keys:
        return text
    return keyboard.WITH_CAPS_SHIFT + text if text.isdigit() else text.upper()
