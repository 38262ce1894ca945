"""The keyboard: an 8x5 matrix of keys, the codes that the ROM makes of it, and text typed ahead."""

from collections import deque
from collections.abc import Iterable
from functools import lru_cache

from zxbasic.language.charset import ENTER, FIRST_BLOCK, FIRST_UDG, from_unicode
from zxbasic.language.keywords import CODES
from zxbasic.sysvars import CAPS_LOCK, FLAGS2, MODE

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
# Each of these makes one key with what follows it: a digit, or a character that no mode is to change.
WITH_CAPS_SHIFT, PASTED = "\x0f", "\x16"
SWITCH_CAPS_LOCK, SWITCH_GRAPHICS = WITH_CAPS_SHIFT + "2", WITH_CAPS_SHIFT + "9"

Keys = tuple[str, ...]
"""Keys that go down together. Each is a character, or one of NAMED_KEYS."""

NAMED_KEYS = {
    **{name: (name,) for name in ("ENTER", "SPACE", "CAPS", "SYMBOL")},
    "DELETE": ("CAPS", "0"),
    "BREAK": ("CAPS", "SPACE"),
    "LEFT": ("CAPS", "5"),
    "DOWN": ("CAPS", "6"),
    "UP": ("CAPS", "7"),
    "RIGHT": ("CAPS", "8"),
    "FIRE": ("0",),
}
TYPED_BY = {"ENTER": "\n", "SPACE": " ", "DELETE": "\b", "LEFT": LEFT, "DOWN": DOWN, "UP": UP, "RIGHT": RIGHT}

CAPS_LOCK_CODE, EXTENDED_MODE, GRAPHICS_CODE = 6, 14, 15
GRAPHICS_MODE = 2  # in MODE
_MODES = "LCG"
_ALL_QUARTERS = 0x0F  # of a block graphic
_UNSHIFTED = {"ENTER": ENTER, "SPACE": 32}
_WITH_CAPS = dict(zip("0123456789", (12, 7, 6, 4, 5, 8, 10, 11, 9, 15), strict=True))
_RED_LEGENDS = "_ ! @ # $ % & ' ( ) STOP * ? STEP >= TO THEN ^ AT - + = . , ; \" <= < NOT > OR / <> ` AND :"
_WITH_SYMBOL = {
    key: CODES.get(legend) or ord(legend)
    for key, legend in zip("0123456789abcdefghijklmnopqrstuvwxyz", _RED_LEGENDS.split(), strict=True)
}


def as_pasted(text: str) -> str:
    """Text for `Spectrum.type` that goes in as it is, whatever the mode."""
    return "".join(PASTED + character if character.isprintable() else character for character in text)


def mode_of(memory: bytearray) -> str:
    """The letter of the cursor, which says what the keys give: L, C for caps lock, or G for graphics."""
    if GRAPHICS_MODE <= memory[MODE] <= 128:  # the ROM takes any of these, which a POKE may leave
        return "G"
    return "C" if memory[FLAGS2] & CAPS_LOCK else "L"


@lru_cache(maxsize=256)
def keys_for(character: str) -> tuple[str, ...]:
    """The keys that give a character, or none if it takes more than one press."""
    code = ENTER if character in "\r\n" else from_unicode(character)
    for shift in ((), ("CAPS",), ("SYMBOL",)):
        for key in KEYS - _SHIFTS:
            if decode(key, frozenset(shift)) == code:
                return (*shift, key)
    return ()


def matrix_keys(key: str) -> Keys:
    """The keys of the matrix for a character or a named key."""
    return NAMED_KEYS.get(key) or keys_for(key)


def text_of(keys: Keys) -> str:
    """What the keys type while a line is being edited."""
    text = "".join(key if len(key) == 1 else TYPED_BY.get(key, "") for key in keys)
    if "CAPS" not in keys:
        return text
    return WITH_CAPS_SHIFT + text if text.isdigit() else text.upper()


def decode(key: str, shifts: frozenset[str], mode: str = "L") -> int:
    """The code of a key, in the mode whose cursor is that letter."""
    if key in _UNSHIFTED:
        return _UNSHIFTED[key]
    if mode == "G":
        return _graphic(key, is_shifted=bool(shifts))
    if "SYMBOL" in shifts:
        return _WITH_SYMBOL[key]
    if key.isdigit():
        return _WITH_CAPS[key] if shifts else ord(key)
    return ord(key.upper() if shifts or mode == "C" else key)


def _graphic(key: str, is_shifted: bool) -> int:
    """After U the letters run on into the keywords. 9 and 0 are GRAPHICS and DELETE, with no shift needed."""
    if not key.isdigit():
        return FIRST_UDG + ord(key) - ord("a")
    if key in "90":
        return _WITH_CAPS[key]
    return FIRST_BLOCK + (int(key) % 8 ^ _ALL_QUARTERS * is_shifted)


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
        self.characters = dict.fromkeys(_MODES, b"")  # in each mode
        if held == _SHIFTS:
            self.main_code = EXTENDED_MODE
            self.characters = dict.fromkeys(_MODES, bytes([EXTENDED_MODE]))
        elif plain and not self.is_ambiguous:
            (key,) = plain
            self.main_code = decode(key, frozenset(), "C")
            self.characters = {mode: bytes([decode(key, shifts, mode)]) for mode in _MODES}

    def take_typed(self, mode: str) -> str | int:
        """The next of the `typed` keys: a character as it stands, or else the code that it has in this mode.

        A typed character is a press of the keys that give it, so it obeys caps lock and graphics mode.
        """
        typed = self.typed
        key = typed.popleft().replace("\r", "\n")
        if key == PASTED and typed:
            return typed.popleft()
        if key == WITH_CAPS_SHIFT and typed and typed[0] in "0123456789":
            return decode(typed.popleft(), frozenset(["CAPS"]), mode)
        if mode == "L" or not (keys := keys_for(key)):
            return key
        return decode(keys[-1], frozenset(keys[:-1]), mode)

    def character(self, caps_lock: int) -> bytes:
        """What INKEY$ gives. It takes no notice of graphics mode."""
        self.seen = True
        return self.characters["C" if caps_lock else "L"]

    def read(self, half_rows: int) -> int:
        """A 1 for each key that is down, in the half-rows whose address line is low."""
        pressed = 0
        if self.held:
            for line, bits in enumerate(self._bits):
                if not half_rows >> line & 1:
                    pressed |= bits
            self.seen |= pressed != 0
        return pressed
