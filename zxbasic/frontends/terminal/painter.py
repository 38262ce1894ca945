"""Lays the Spectrum's screen out in a terminal, and writes the text and escape codes for what changes."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from zxbasic.errors import printable
from zxbasic.frontends.terminal.glyphs import CellCharacters, Zoom
from zxbasic.machine.display import ATTRIBUTES_OFFSET, COLUMNS, ROWS, cell

ZOOMS = (Zoom(4, 2), Zoom(2, 1), Zoom(1, 1))  # at the largest, a braille dot is a pixel
PANEL_ROWS = 2  # when it is under the screen
PANEL_COLUMNS = 12  # the least, when it is beside it

PLAIN = "\x1b[0m"
CLEAR = PLAIN + "\x1b[2J"
ERASE = "\x1b[K"  # to the end of the row
FLASH, BRIGHT = 0x80, 0x40


class Box(NamedTuple):
    """A rectangle of the terminal, counted from 0."""

    left: int
    top: int
    width: int
    height: int


class TerminalLayout(NamedTuple):
    zoom: Zoom
    screen: Box
    border: Box
    panel: Box
    fits: bool


def lay_out(width: int, height: int) -> TerminalLayout:
    """The largest picture that fits. The panel goes under it if there is room, and otherwise beside it."""
    fitting = [zoom for zoom in ZOOMS if COLUMNS * zoom.columns <= width and ROWS * zoom.rows <= height]
    zoom = fitting[0] if fitting else ZOOMS[-1]
    across, down = min(width, COLUMNS * zoom.columns), min(height, ROWS * zoom.rows)

    under = height - down >= PANEL_ROWS
    beside = not under and width - across >= PANEL_COLUMNS
    spare_columns, spare_rows = width - across - PANEL_COLUMNS * beside, height - down - PANEL_ROWS * under
    side, edge = min(spare_columns // 2, 2 * zoom.columns), min(spare_rows // 2, 2 * zoom.rows)
    if beside:
        side = min(side, 1 + (spare_columns > 8))

    border = Box(0, 0, across + 2 * side, down + 2 * edge)
    if under:
        border = border._replace(left=(width - border.width) // 2)
        panel = Box(border.left, border.height, width - border.left, PANEL_ROWS)
    else:
        panel = Box(border.width + 1, 0, (width - border.width - 1) * beside, height * beside)
    screen = Box(border.left + side, edge, across, down)
    return TerminalLayout(zoom, screen, border, panel, bool(fitting))


class TerminalPainter:
    """Each method returns what must be written to bring one part of the terminal up to date."""

    def __init__(self, width: int, height: int, glyphs: CellCharacters) -> None:
        self.layout = lay_out(width, height)
        self._glyphs = glyphs
        self._cells: dict[tuple[int, int], tuple[bytes, int]] = {}
        self._screen: tuple[bytes, bool] | None = None
        self._border: int | None = None
        self._panel: list[str] = []
        self._cursor: tuple[int, int] | None = None
        self._colours = ""

    def screen(self, display: bytes, flash: bool) -> str:
        if (display, flash) == self._screen:
            return ""
        self._screen = display, flash
        return "".join(self._changed_cells(display, flash))

    def border(self, colour: int) -> str:
        if colour == self._border:
            return ""
        self._border = colour
        colours = _colour_codes(colour, colour, bright=False)
        strips = _strips(self.layout.border, self.layout.screen)
        return "".join(self._put(left, top, " " * width, colours) for left, top, width in strips if width)

    def panel(self, paragraphs: Sequence[str]) -> str:
        """Show the paragraphs, each on rows of its own, as far as they fit."""
        box = self.layout.panel
        if not box.width:
            return ""
        rows = [row for text in paragraphs for row in textwrap.wrap(printable(text), box.width) or [""]]
        rows = (rows + [""] * box.height)[: box.height]
        if rows == self._panel:
            return ""
        self._panel = rows
        self._cursor, self._colours = None, PLAIN
        return PLAIN + "".join(_move(box.left, box.top + y) + ERASE + row for y, row in enumerate(rows))

    def _changed_cells(self, display: bytes, flash: bool) -> Iterator[str]:
        zoom, box = self.layout.zoom, self.layout.screen
        for row in range(min(ROWS, box.height)):
            for column in range(min(COLUMNS, box.width)):
                attribute = display[ATTRIBUTES_OFFSET + row * COLUMNS + column]
                state = cell(display, row, column), attribute if flash else attribute & ~FLASH
                if self._cells.get((row, column)) != state:
                    self._cells[row, column] = state
                    yield from self._cell(box.left + column * zoom.columns, box.top + row * zoom.rows, *state)

    def _cell(self, left: int, top: int, pixels: bytes, attribute: int) -> Iterator[str]:
        shown = self._glyphs.text_for(pixels, self.layout.zoom)
        ink, paper = attribute & 7, attribute >> 3 & 7
        if shown.inverse != bool(attribute & FLASH):
            ink, paper = paper, ink
        colours = _colour_codes(ink, paper, bool(attribute & BRIGHT))
        for y, text in enumerate(shown.rows):
            yield self._put(left, top + y, text, colours)

    def _put(self, left: int, top: int, text: str, colours: str) -> str:
        """The text, after a move and a change of colour if they are needed."""
        move = "" if self._cursor == (left, top) else _move(left, top)
        change = "" if self._colours == colours else colours
        self._cursor, self._colours = (left + len(text), top), colours
        return move + change + text


def _strips(outer: Box, inner: Box) -> Iterator[tuple[int, int, int]]:
    """The left, top and width of each part of a row that is in one box and not in the other."""
    for top in range(outer.top, outer.top + outer.height):
        if inner.top <= top < inner.top + inner.height:
            yield outer.left, top, inner.left - outer.left
            yield inner.left + inner.width, top, inner.left - outer.left
        else:
            yield outer.left, top, outer.width


def _move(left: int, top: int) -> str:
    return f"\x1b[{top + 1};{left + 1}H"


def _colour_codes(ink: int, paper: int, bright: bool) -> str:
    return f"\x1b[38;5;{_palette_index(ink, bright)};48;5;{_palette_index(paper, bright)}m"


def _palette_index(colour: int, bright: bool) -> int:
    """A colour in the terminal's 6x6x6 palette, whose top two levels match normal and BRIGHT."""
    blue, red, green = colour & 1, colour >> 1 & 1, colour >> 2
    return 16 + (5 if bright else 4) * (36 * red + 6 * green + blue)
