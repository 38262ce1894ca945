"""How one 8x8 cell of the Spectrum's screen looks in a terminal: a letter, or blocks and braille dots."""

from functools import lru_cache
from typing import NamedTuple

from zxbasic.language.charset import FIRST_BLOCK, to_unicode
from zxbasic.machine.display import characters_in
from zxbasic.machine.font import FONT

FIRST_CHARACTER = 32
SPARSE = 20
"""In a cell with no more pixels than this, one pixel is enough for a dot, so that thin lines stay whole."""
DENSE = 50
"""A cell with this many is drawn as dots of paper on ink, since braille dots cannot fill a character."""
LIKENESS = 0.5
"""The share of pixels that a program's own glyph must have in common with the ROM's to be that letter."""
NEW_TYPEFACE = 20
"""A font in which this many capitals, or small letters, are new and have a gap beside them is for text."""

_BRAILLE = 0x2800
_BRAILLE_BITS = ((0x01, 0x08), (0x02, 0x10), (0x04, 0x20), (0x40, 0x80))  # by row, then column
_QUARTER_DOTS = (0x18, 0x03, 0xA0, 0x44)  # the dots in each quarter, in the order of a block graphic's bits
_BLOCKS = {
    sum(dots for bit, dots in enumerate(_QUARTER_DOTS) if quarters >> bit & 1): to_unicode(
        FIRST_BLOCK + quarters
    )
    for quarters in range(16)
}
_ROM_GLYPHS = {letter: glyph for glyph, letter in characters_in(FONT).items()}
_SHADES = " .:+*%%##"  # for 0 to 8 dots, in a terminal that has only ASCII
_ASCII_LETTERS = str.maketrans("↑£©", "^Lc")


class Zoom(NamedTuple):
    """How many of the terminal's columns and rows show one cell."""

    columns: int
    rows: int


class CellText(NamedTuple):
    """A cell's characters, row by row, and whether its ink and paper change places."""

    rows: tuple[str, ...]
    inverse: bool = False


class CellCharacters:
    """Tells letters from pictures, in the ROM's font and in the program's own."""

    def __init__(self, unicode: bool = True) -> None:
        self._unicode = unicode
        self._fonts: tuple[bytes, ...] = ()
        self._letters = {**_shifted_letters(), **_letters_in(FONT)}
        self._own_letters: dict[bytes, str] = {}

    def learn(self, *fonts: bytes, declared: bytes | None = None) -> None:
        """Read the program's fonts, the one in use first. The one `declared` by `#font` is surely text."""
        if fonts != self._fonts:
            self._fonts, self._own_letters = fonts, {}
            for font in reversed(fonts):
                self._own_letters |= _letters_in(font, is_declared=font == declared)

    def text_for(self, cell: bytes, zoom: Zoom) -> CellText:
        negative = bytes(byte ^ 255 for byte in cell)
        for inverse, shape in ((False, cell), (True, negative)):
            if letter := self._letters.get(shape) or self._own_letters.get(shape):
                shown = letter if self._unicode else letter.translate(_ASCII_LETTERS)
                return CellText((shown.ljust(zoom.columns), *[" " * zoom.columns] * (zoom.rows - 1)), inverse)
        if int.from_bytes(cell).bit_count() >= DENSE:
            return CellText(_picture(negative, zoom, self._unicode), inverse=True)
        return CellText(_picture(cell, zoom, self._unicode))


def _letters_in(font: bytes, is_declared: bool = False) -> dict[bytes, str]:
    """The glyphs of a font that are text. The others are graphics, which tend to fill their cells."""
    glyphs = {letter: glyph for glyph, letter in characters_in(font).items() if any(glyph) or letter == " "}
    spaced = {letter for letter, glyph in glyphs.items() if glyph != _ROM_GLYPHS[letter] and _has_gap(glyph)}
    is_typeface = is_declared or any(
        sum(map(case, spaced)) >= NEW_TYPEFACE for case in (str.isupper, str.islower)
    )
    return {
        glyph: letter
        for letter, glyph in glyphs.items()
        if _alike(glyph, _ROM_GLYPHS[letter])
        or (is_typeface and letter in spaced)
        or (is_declared and letter.isalnum())
    }


def _has_gap(glyph: bytes) -> bool:
    """Whether its left or right column is blank, to part it from the next letter."""
    return not any(byte & 0x80 for byte in glyph) or not any(byte & 1 for byte in glyph)


def _shifted_letters() -> dict[bytes, str]:
    """The ROM's letters and digits as they show when CHARS has been moved by a byte or two."""
    return {
        FONT[start + shift : start + shift + 8]: letter
        for shift in (2, -2, 1, -1)
        for start in range(0, len(FONT), 8)
        if (letter := to_unicode(FIRST_CHARACTER + start // 8)).isalnum()
    }


def _alike(glyph: bytes, original: bytes) -> bool:
    """Whether they share enough pixels, where they stand or a row higher or lower."""
    pixels, wanted = int.from_bytes(glyph), int.from_bytes(original)
    return any(
        (moved & wanted).bit_count() >= LIKENESS * (moved | wanted).bit_count()
        for moved in (pixels, pixels << 8, pixels >> 8)
    )


@lru_cache(maxsize=8192)
def _picture(cell: bytes, zoom: Zoom, unicode: bool) -> tuple[str, ...]:
    dots = _dots(cell, across=2 * zoom.columns, down=4 * zoom.rows)
    return tuple(
        "".join(_character(dots, 4 * row, 2 * column, unicode) for column in range(zoom.columns))
        for row in range(zoom.rows)
    )


def _dots(cell: bytes, across: int, down: int) -> list[list[bool]]:
    """The cell shrunk to a grid of dots. A dot is on where at least half of its pixels are."""
    width, height = 8 // across, 8 // down
    needed = 1 if int.from_bytes(cell).bit_count() <= SPARSE else (width * height + 1) // 2
    masks = [(2**width - 1) << (8 - width * (x + 1)) for x in range(across)]
    return [
        [sum((byte & mask).bit_count() for byte in cell[top : top + height]) >= needed for mask in masks]
        for top in range(0, 8, height)
    ]


def _character(dots: list[list[bool]], top: int, left: int, unicode: bool) -> str:
    """Two dots by four, as a block where one has that very shape, since blocks join up."""
    pattern = sum(
        bit for y, bits in enumerate(_BRAILLE_BITS) for x, bit in enumerate(bits) if dots[top + y][left + x]
    )
    if not unicode:
        return _SHADES[pattern.bit_count()]
    return _BLOCKS.get(pattern) or chr(_BRAILLE + pattern)
