"""Drawing on a listing's graphics and font: what can be drawn on, and the edit that changes a pixel."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from zxbasic.errors import Span, ZXBasicError, printable
from zxbasic.language.charset import to_unicode
from zxbasic.pictures import is_picture
from zxbasic.pictures.reading import glyph_pixels, with_glyphs
from zxbasic.source.assets import CELL, Asset, take_drawings
from zxbasic.source.file_text import Edit
from zxbasic.tools.editing.document import Document
from zxbasic.tools.editing.graphics import poked_characters, udg_index


class CannotDraw(ZXBasicError):
    """A pixel cannot be changed. The message says why."""


class Figure(NamedTuple):
    """One character, or four that were drawn as a square.

    `data` has eight bytes for each, in reading order. `span` is where it is written, or its whole file.
    It comes from an `asset`, at these `offsets` in its data, or else from POKEs of the numbers at `spans`.
    """

    title: str
    is_font: bool
    data: bytes
    span: Span
    asset: Asset | None = None
    offsets: range = range(0)
    spans: tuple[Span | None, ...] = ()

    @property
    def columns(self) -> int:
        return 1 if len(self.data) == CELL else 2

    @property
    def rows(self) -> list[str]:
        """The pixels, with "1" for ink."""
        bands = range(0, len(self.data), CELL * self.columns)
        starts = (band + row for band in bands for row in range(CELL))
        return ["".join(f"{byte:08b}" for byte in self.data[at::CELL][: self.columns]) for at in starts]

    def with_pixels(self, pixels: Iterable[tuple[int, int, bool]]) -> bytes:
        """Its data with these pixels changed. Each is given by x and y, from the top left, and its ink."""
        data = bytearray(self.data)
        for x, y, is_ink in pixels:
            at, bit = (y // CELL * self.columns + x // CELL) * CELL + y % CELL, 0x80 >> x % CELL
            data[at] = data[at] | bit if is_ink else data[at] & ~bit
        return bytes(data)


class Redrawing(NamedTuple):
    """Edits to the text, or else the new `contents` of the figure's file."""

    edits: list[Edit]
    contents: bytes | None = None


def figures(document: Document) -> list[Figure]:
    """The graphics, and then the font's characters. No two have the same title."""
    assets = [each for each in document.scan.assets.items if each.kind in ("udg", "font")]
    found = [figure for asset in assets for figure in _figures_in(document, asset)]
    for (is_font, index), (data, spans) in sorted(poked_characters(document).items()):
        title = title_of(is_font, index)
        if any(each.title == title for each in found):
            title += ", as POKEd"
        found.append(Figure(title, is_font, data, next(filter(None, spans)), spans=spans))
    return sorted(found, key=lambda figure: figure.is_font)


def title_of(is_font: bool, index: int, count: int = 1) -> str:
    """For `count` characters from this position, which is 0 for a space or for the graphic A."""
    if is_font:
        return f"Character {to_unicode(ord(' ') + index).strip() or 'space'}"
    first, last = (chr(ord("A") + each) for each in (index, index + count - 1))
    return f"Graphic {first}" if count == 1 else f"Graphics {first} to {last}"


def _figures_in(document: Document, asset: Asset) -> Iterator[Figure]:
    is_font, pixels = asset.kind == "font", [] if asset.path else _drawn_pixels(document, asset)
    is_in_squares = (
        not is_font and len(asset.data) % (4 * CELL) == 0 and _columns(document, asset, pixels) == 2
    )
    count = 4 if is_in_squares else 1
    for start in range(0, len(asset.data), count * CELL):
        title = title_of(is_font, start // CELL if is_font else udg_index(asset.address + start), count)
        span = Span(asset.path) if asset.path else _pixel_span(pixels, start, 0)
        offsets = range(start, start + count * CELL)
        yield Figure(title, is_font, asset.data[start : offsets.stop], span, asset, offsets)


def _columns(document: Document, asset: Asset, drawn: list[list[Span]]) -> int:
    """How many characters lie side by side."""
    if not asset.path:
        return len(drawn[0]) // CELL
    contents = document.read_file(asset.path)
    if isinstance(contents, bytes) and is_picture(contents):
        return glyph_pixels(contents, asset.path).width // CELL
    return 1


def _drawn_pixels(document: Document, asset: Asset) -> list[list[Span]]:
    """Where each . and X below a `#udg` is, row by row."""
    file = asset.directive.file
    drawings = take_drawings(file, list(document.file_text(file).rows))
    rows = next(rows for directive, rows in drawings.items() if directive.row == asset.directive.row)
    return [
        [Span(file, row.row, dot.end(), row.row, dot.end() + 1) for dot in re.finditer(r"\S", row.text)]
        for row in rows
    ]


def _pixel_span(drawn: list[list[Span]], offset: int, bit: int) -> Span:
    """Of a pixel in the byte at this offset in the asset, counted from the left."""
    band, column = divmod(offset // CELL, len(drawn[0]) // CELL)
    return drawn[band * CELL + offset % CELL][column * CELL + bit]


def redraw(document: Document, figure: Figure, data: bytes) -> Redrawing:
    """What makes a figure have this data. Raises CannotDraw."""
    changed = [at for at, byte in enumerate(data) if byte != figure.data[at]]
    asset = figure.asset
    if asset is None:
        return Redrawing([_number_edit(document, figure, at, data[at]) for at in changed])
    if asset.path:
        whole = asset.data[: figure.offsets.start] + data + asset.data[figure.offsets.stop :]
        return Redrawing([], _file_with(document, asset.path, whole))
    drawn = _drawn_pixels(document, asset)
    return Redrawing(
        [
            (_pixel_span(drawn, figure.offsets[at], bit), "X" if data[at] & 0x80 >> bit else ".")
            for at in changed
            for bit in range(CELL)
            if (data[at] ^ figure.data[at]) & 0x80 >> bit
        ]
    )


def _number_edit(document: Document, figure: Figure, row: int, byte: int) -> Edit:
    """A number keeps its form: BIN, VAL or plain."""
    span = figure.spans[row]
    if span is None:
        raise CannotDraw(f"Row {row + 1} of this character does not come from a number in the listing.")
    if figure.spans.count(span) > 1:
        raise CannotDraw(f"Row {row + 1} of this character shares its number with other rows.")
    written = document.file_text(span.file).text_of(span)
    if binary := re.match(r"(?i)BIN\s*", written):
        return span, f"{binary[0].ljust(4)}{byte:08b}"
    if re.fullmatch(r'(?i)VAL\s*"[0-9]+"', written):
        return span, re.sub("[0-9]+", str(byte), written)
    return span, str(byte)


def _file_with(document: Document, path: str, glyphs: bytes) -> bytes:
    contents = document.read_file(path)
    if isinstance(contents, str) or not is_picture(contents):
        return glyphs
    if not contents.startswith(b"\x89PNG"):
        raise CannotDraw(printable(f"Of pictures, only a PNG can be drawn on, and {path} is another kind."))
    return with_glyphs(glyph_pixels(contents, path), glyphs)
