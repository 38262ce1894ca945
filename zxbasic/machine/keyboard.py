"""The keyboard: an 8x5 matrix of keys, the codes that the ROM makes of it, and text typed ahead."""

from collections import deque
from collections.abc import Iterable

from zxbasic.language.charset import ENTER, from_unicode
from zxbasic.language.keywords import CODES

# Each half-row, from bit 0, in the order of the address lines that select them.
HALF_ROWS = [
    keys.split()
    for keys in (
        *("CAPS z x c v", "a s d f g", "q w e r t", "1 2 3 4 5"),
        *("0 9 8 7 6", "p o i u y", "ENTER l k j h", "SPACE SYMBOL m n b"),
    )
]
KEYS = frozenset(key for half_row in HALF_ROWS for key in half_row)
_SHIFTS = frozenset(("CAPS", "SYMBOL"))

# Editing keys, for `Spectrum.type`.
LEFT, RIGHT, UP, DOWN, HOME, END, DELETE_RIGHT = "\x02", "\x06", "\x10", "\x0e", "\x01", "\x05", "\x7f"
EDIT, PAGE_UP, PAGE_DOWN = "\a", "\x15", "\x04"

EXTENDED_MODE = 14
_UNSHIFTED = {"ENTER": ENTER, "SPACE": 32}
_WITH_CAPS = dict(zip("0123456789", (12, 7, 6, 4, 5, 8, 10, 11, 9, 15), strict=True))
_RED_LEGENDS = "_ ! @ # $ % & ' ( ) STOP * ? STEP >= TO THEN ^ AT - + = . , ; \" <= < NOT > OR / <> ` AND :"
_WITH_SYMBOL = {
    key: CODES.get(legend) or ord(legend)
    for key, legend in zip("0123456789abcdefghijklmnopqrstuvwxyz", _RED_LEGENDS.split(), strict=True)
}


def keys_for(character: str) -> tuple[str, ...]:
    """The keys that give a character, or none if it takes more than one press."""
    code = ENTER if character in "\r\n" else from_unicode(character)
    for shift in ((), ("CAPS",), ("SYMBOL",)):
        for key in KEYS - _SHIFTS:
            if decode(key, frozenset(shift), caps_lock=False) == code:
                return (*shift, key)
    return ()


def decode(key: str, shifts: frozenset[str], caps_lock: bool) -> int:
    """The code of a key, as in the Spectrum's L and C modes."""
    if key in _UNSHIFTED:
        return _UNSHIFTED[key]
    if "SYMBOL" in shifts:
        return _WITH_SYMBOL[key]
    if key.isdigit():
        return _WITH_CAPS[key] if shifts else ord(key)
    return ord(key.upper() if shifts or caps_lock else key)


class Keyboard:
    """The keys that are `held`, with what the ROM makes of them worked out once, when they change."""

    def __init__(self) -> None:
        self.typed: deque[str] = deque()  # for the line editor, which takes text rather than keys
        self.hold(())

    def hold(self, keys: Iterable[str]) -> None:
        """These keys are down from now on, and no others."""
        held = frozenset(key.lower() if len(key) == 1 else key.upper() for key in keys)
        if unknown := held - KEYS:
            raise ValueError(f"no key is called {min(unknown)!r}: use a-z, 0-9, ENTER, SPACE, CAPS or SYMBOL")
        self.held = held
        self.seen = False  # whether the program has read them
        self.break_held = held >= {"CAPS", "SPACE"}
        self._bits = [sum(1 << n for n, key in enumerate(row) if key in held) for row in HALF_ROWS]

        # The ROM accepts one key, with one shift at most. `main_code` names the key, whatever the shift.
        plain, shifts = held - _SHIFTS, held & _SHIFTS
        self.is_ambiguous = len(plain) > 1 or len(held) > 2
        self.main_code = 0
        self.characters = (b"", b"")  # without caps lock, and with it
        if held == _SHIFTS:
            self.main_code = EXTENDED_MODE
            self.characters = (bytes([EXTENDED_MODE]),) * 2
        elif plain and not self.is_ambiguous:
            (key,) = plain
            self.main_code = decode(key, frozenset(), caps_lock=True)
            self.characters = bytes([decode(key, shifts, False)]), bytes([decode(key, shifts, True)])

    def character(self, caps_lock: int) -> bytes:
        """What INKEY$ gives."""
        self.seen = True
        return self.characters[caps_lock != 0]

    def read(self, half_rows: int) -> int:
        """A 1 for each key that is down, in the half-rows whose address line is low."""
        pressed = 0
        if self.held:
            for line, bits in enumerate(self._bits):
                if not half_rows >> line & 1:
                    pressed |= bits
            self.seen |= pressed != 0
        return pressed
