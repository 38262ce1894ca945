"""The Spectrum's character set, and its nearest equivalents in Unicode."""

from zxbasic.language.keywords import BY_CODE, KEYWORDS, spelled

COMMA, BACKSPACE, FORWARD, AT, TAB = 6, 8, 9, 22, 23  # control codes that move the print position
ENTER = 13
NUMBER_MARK = 14  # in a program line, five hidden bytes follow it
FIRST_BLOCK = 128
FIRST_UDG = 144
BLANK_BLOCK = "\N{BRAILLE PATTERN BLANK}"  # code 128, in text where a space would be taken for code 32

_BLOCKS = " ▝▘▀▗▐▚▜▖▞▌▛▄▟▙█"
_UDGS = "ⒶⒷⒸⒹⒺⒻⒼⒽⒾⒿⓀⓁⓂⓃⓄⓅⓆⓇⓈⓉⓊ"

GLYPH_CODES = bytes(code for code in range(32, 256) if code not in KEYWORDS)  # those that have a shape
PRINTABLE = bytes(code for code in GLYPH_CODES if code not in BY_CODE)  # each fills one cell on every model

_CHARACTERS = {
    **{code: chr(code) for code in range(32, 127)},
    94: "↑",
    96: "£",
    127: "©",
    **dict(enumerate(_BLOCKS + _UDGS, FIRST_BLOCK)),
}
_CODES = {character: code for code, character in _CHARACTERS.items()} | {" ": 32, "^": 94, "`": 96}
_CODES[BLANK_BLOCK] = FIRST_BLOCK


def to_unicode(code: int) -> str:
    """A character as text: a UDG is a circled capital, a keyword is spelled out, a control code is "?"."""
    if code in KEYWORDS:
        return spelled(code, after_space=False).decode()
    return _CHARACTERS.get(code, "?")


def from_unicode(char: str) -> int | None:
    """The code of a character, or None if the Spectrum has nothing like it."""
    return _CODES.get(char)


def encode(text: str) -> bytes:
    """Plain text, with no keywords or escapes. A character that the Spectrum lacks becomes "?"."""
    return bytes(_CODES.get(char, ord("?")) for char in text)
