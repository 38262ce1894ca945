"""The layout of the display file and the attributes, and moving whole rows of them.

The screen is three thirds of eight rows. Within a third, the top pixel lines of all eight rows come
first, then all their second lines, and so on: the bytes of one character cell lie 256 apart.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from math import ceil

from zxbasic.copying import state_without
from zxbasic.language.charset import FIRST_BLOCK, FIRST_UDG, to_unicode
from zxbasic.machine.font import FONT

ROWS, COLUMNS = 24, 32
DISPLAY = 16384
ATTRIBUTES_OFFSET = 6144
ATTRIBUTES = DISPLAY + ATTRIBUTES_OFFSET
DISPLAY_SIZE = ATTRIBUTES_OFFSET + ROWS * COLUMNS
DISPLAY_END = DISPLAY + DISPLAY_SIZE
LINE_STEP = 256
THIRD = 2048
PLOT_HEIGHT = 176

INVERTED = bytes(range(255, -1, -1))  # a table for bytes.translate
UNKNOWN_CELL = "▒"

# Rows past 23 give the addresses that the ROM would work out for them, which are off the screen.
ROW_ADDRESSES = [DISPLAY + THIRD * (row >> 3 & 3) + COLUMNS * (row & 7) for row in range(256)]
LINE_ADDRESSES = [ROW_ADDRESSES[line >> 3] + LINE_STEP * (line & 7) for line in range(8 * ROWS)]

_LINES = [slice(start, start + COLUMNS) for start in LINE_ADDRESSES]
_ATTRIBUTE_ROWS = [slice(start, start + COLUMNS) for start in range(ATTRIBUTES, DISPLAY_END, COLUMNS)]
# These are bytearrays, since Python copies any other type twice on its way into memory.
_BLANK_LINE = bytearray(COLUMNS)
_COLOURED_ROWS = [bytearray([attribute]) * COLUMNS for attribute in range(256)]


def _block_glyph(quarters: int) -> bytes:
    top, bottom = (
        (0x0F if half & 1 else 0) | (0xF0 if half & 2 else 0) for half in (quarters, quarters >> 2)
    )
    return bytes([top] * 4 + [bottom] * 4)


# The glyph of each code below the UDGs, when CHARS points at the ROM's font.
GLYPHS = [
    *[b""] * 32,
    *(FONT[at : at + 8] for at in range(0, len(FONT), 8)),
    *(_block_glyph(quarters) for quarters in range(FIRST_UDG - FIRST_BLOCK)),
]
_BLOCK_SHAPES = {GLYPHS[code]: to_unicode(code) for code in range(FIRST_BLOCK, FIRST_UDG)}


def attribute_address(address: int) -> int:
    """The attribute that colours the display byte at `address`."""
    return ATTRIBUTES + (address >> 3 & 0x300) + (address & 255)


def cell(display: bytes, row: int, column: int) -> bytes:
    """The eight bytes of a character cell, from a copy of the screen."""
    top = ROW_ADDRESSES[row] - DISPLAY + column
    return display[top : top + THIRD : LINE_STEP]


def read_text(display: bytes, graphics: bytes = b"", fonts: Sequence[bytes] = (FONT,)) -> list[str]:
    """The screen as 24 rows of text. `graphics` holds the UDGs, and `fonts` starts with the one in use.

    A shape that could be several characters is, by preference: a block graphic, a UDG that is not like one
    of the ROM's characters, a character of the font in use, one of the ROM's, and one of another font.
    """
    current, *others = fonts
    rom = _shapes_in(FONT)
    shapes: dict[bytes, str] = {}
    for font in (*reversed(others), FONT, current):
        shapes |= _shapes_in(font)
    udgs = {graphics[at : at + 8]: to_unicode(FIRST_UDG + at // 8) for at in range(0, len(graphics), 8)}
    shapes |= {shape: udg for shape, udg in udgs.items() if shape not in rom} | _BLOCK_SHAPES
    return [
        "".join(shapes.get(cell(display, row, column), UNKNOWN_CELL) for column in range(COLUMNS)).rstrip()
        for row in range(ROWS)
    ]


def characters_in(font: bytes) -> dict[bytes, str]:
    """Each shape's character. Where several look alike, prefer a space, then a capital, letter or digit."""
    pairs = [(font[at : at + 8], to_unicode(32 + at // 8)) for at in range(0, len(font), 8)]
    pairs.sort(key=lambda pair: (pair[1] == " ", pair[1].isupper(), pair[1].isalpha(), pair[1].isdigit()))
    return dict(pairs)


@lru_cache(maxsize=16)
def _shapes_in(font: bytes) -> dict[bytes, str]:
    """`characters_in`, with each shape in inverse video too."""
    return characters_in(font.translate(INVERTED)) | characters_in(font)


def clear_rows(memory: bytearray, first: int, attribute: int) -> None:
    """Blank every row from `first` to the bottom."""
    for span, blank in _pixels_from(first):
        memory[span] = blank
    memory[ATTRIBUTES + COLUMNS * first : DISPLAY_END] = _COLOURED_ROWS[attribute] * (ROWS - first)


@lru_cache(maxsize=ROWS + 1)
def _pixels_from(first: int) -> list[tuple[slice, bytearray]]:
    """The stretches of the display file that hold the rows from `first` down, each with as many zeros."""
    next_third = DISPLAY + THIRD * ceil(first / 8)
    starts = range(ROW_ADDRESSES[first], next_third, LINE_STEP)
    spans = [(start, start + LINE_STEP - start % LINE_STEP) for start in starts] + [(next_third, ATTRIBUTES)]
    return [(slice(start, end), bytearray(end - start)) for start, end in spans if start < end]


def colour_row(memory: bytearray, row: int, attribute: int) -> None:
    memory[_ATTRIBUTE_ROWS[row]] = _COLOURED_ROWS[attribute]


class Scroller:
    """Scrolls the screen that is in `memory`."""

    def __init__(self, memory: bytearray) -> None:
        self._memory = memory

    def __getstate__(self) -> dict[str, object]:
        return state_without(self, "_scrolled")

    @cached_property
    def _scrolled(self) -> list[memoryview | bytes]:
        """For speed: the screen as it will be after a scroll, in pieces that are views of memory as it is.

        In each pixel line of a third, seven rows move up, and the eighth comes from the next third.
        """
        view, pieces = memoryview(self._memory), list[memoryview | bytes]()
        for line in range(DISPLAY, ATTRIBUTES, LINE_STEP):
            below = line + THIRD
            pieces.append(view[line + COLUMNS : line + LINE_STEP])
            pieces.append(view[below : below + COLUMNS] if below < ATTRIBUTES else bytes(COLUMNS))
        return [*pieces, view[ATTRIBUTES + COLUMNS : DISPLAY_END]]

    def scroll(self, top: int, attribute: int) -> None:
        """Move the rows below `top` up by one, losing row `top`, and blank the bottom row."""
        memory = self._memory
        if top == 0:
            memory[DISPLAY : DISPLAY_END - COLUMNS] = bytearray().join(self._scrolled)
        else:
            for upper, lower in zip(_LINES[8 * top :], _LINES[8 * top + 8 :], strict=False):
                memory[upper] = memory[lower]
            for line in _LINES[-8:]:
                memory[line] = _BLANK_LINE
            start = ATTRIBUTES + COLUMNS * top
            memory[start : DISPLAY_END - COLUMNS] = memory[start + COLUMNS : DISPLAY_END]
        memory[_ATTRIBUTE_ROWS[-1]] = _COLOURED_ROWS[attribute]
