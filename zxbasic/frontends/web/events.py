"""The browser's key events and the keys on the screen, in the terms that the front ends share."""

import re
from typing import TypedDict

from zxbasic.frontends.keys.presses import ARROWS, KeyPress
from zxbasic.language.charset import to_unicode
from zxbasic.machine import keyboard
from zxbasic.machine.keyboard import matrix_keys, text_of

_NAMES = {
    "Enter": "ENTER",
    " ": "SPACE",
    "Backspace": "DELETE",
    "Delete": "FORWARD DELETE",
    **{f"Arrow{arrow.title()}": arrow for arrow in ARROWS},
    "Home": "HOME",
    "End": "END",
    "PageUp": "PAGE UP",
    "PageDown": "PAGE DOWN",
    "Tab": "TAB",
    "Shift": "SHIFT",
    "ControlLeft": "LEFT CTRL",
    "ControlRight": "RIGHT CTRL",
}
_ON_SCREEN = {"CAPS": "SHIFT", "SYMBOL": "LEFT CTRL"}
_EDITING = {matrix_keys(name): name for name in ("DELETE", *ARROWS)}
_SIGNS = {"DELETE": "⌫", "LEFT": "←", "RIGHT": "→", "UP": "↑", "DOWN": "↓"}


class KeyboardEvent(TypedDict):
    key: str
    code: str
    shiftKey: bool
    ctrlKey: bool
    altKey: bool
    metaKey: bool


def key_press(event: KeyboardEvent) -> KeyPress:
    key, code = event["key"], event["code"]
    place = re.fullmatch("(?:Key|Digit)(.)", code)
    label = key if len(key) == 1 and key.isascii() and key.isalnum() else place[1] if place else ""
    # Windows reports AltGr as Ctrl with Alt.
    is_command = (event["ctrlKey"] or event["metaKey"]) and not event["altKey"]
    return KeyPress(
        code,
        _NAMES.get(key) or _NAMES.get(code) or label.lower(),
        key if len(key) == 1 and not is_command else "",
        event["shiftKey"],
        event["ctrlKey"],
        is_command,
    )


def spectrum_key_press(source: str, key: str, shifts: frozenset[str], is_editing: bool) -> KeyPress:
    """For one of the Spectrum's own keys, on the screen or on a gamepad, while `shifts` are held there."""
    if key in _ON_SCREEN:
        return KeyPress(source, _ON_SCREEN[key])
    if is_editing and shifts == {"CAPS"} and key.isdigit():
        return KeyPress(source, key, text_of(("CAPS", key)))
    code = keyboard.decode(key, shifts)
    return KeyPress(source, key, to_unicode(code) if code >= ord(" ") else "")


def repeats(key: str, shifts: list[str]) -> bool:
    """Whether a key on the screen repeats in the line editor. Only DELETE and the arrows do."""
    return (*shifts, key) in _EDITING


def keyboard_rows() -> list[list[dict[str, str]]]:
    """The forty keys as they lie, with what each gives with SYMBOL SHIFT, and how it edits with CAPS."""
    halves = keyboard.HALF_ROWS
    return [[_legends(key) for key in halves[3 - row] + halves[4 + row][::-1]] for row in range(4)]


def _legends(key: str) -> dict[str, str]:
    symbol = to_unicode(keyboard.decode(key, frozenset(["SYMBOL"]))).strip() if len(key) == 1 else ""
    return {"key": key, "symbol": symbol, "caps": _SIGNS.get(_EDITING.get(("CAPS", key), ""), "")}
