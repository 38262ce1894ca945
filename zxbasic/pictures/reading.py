"""From a picture file to a screen, or to the 8 x 8 characters of user-defined graphics or a font.

A screen is exact if the picture is in the Spectrum's colours, and is otherwise dithered. A small PNG that
needs no fitting is read without numpy and Pillow.
"""

from collections import Counter
from collections.abc import Sequence

from zxbasic.errors import refusal
from zxbasic.pictures.png import Pixels, in_pieces, png_bytes, read_png

_MOST_CELLS = 8192  # as many as would fill the memory
_LEAST_CONTRAST = 32  # of 255. A picture with less is all ink or all paper
_NEARLY_WHITE = 200
_LUMA = (19595, 38470, 7471)  # what red, green and blue add to a grey, in 65536ths (ITU-R BT.601)
_BLACK_PIXEL, _WHITE_PIXEL = b"\0\0\0\xff", b"\xff\xff\xff\xff"

_WIDTH, _HEIGHT = 256, 192
_BRIGHT = 8  # added to a colour's number
_WHITE = 7
_MOST_SHADES = 32  # a picture with more is not in the Spectrum's colours

# Emulators disagree on the colours. These bounds on red, green and blue take in the usual palettes.
_MOST_WHEN_OFF, _LEAST_WHEN_ON, _LEAST_WHEN_BRIGHT = 48, 150, 240


# Graphics and fonts


def read_glyphs(data: bytes, file: str) -> bytes:
    """Eight bytes for each cell of a picture, in reading order, with dark as ink. Raises FileError."""
    return _glyphs_of(glyph_pixels(data, file))


def glyph_pixels(data: bytes, file: str) -> Pixels:
    """The pixels of a picture of graphics. Raises FileError."""
    if pixels := read_png(data):
        _check_size(pixels.width, pixels.height, file)
        return pixels
    from zxbasic.pictures.fitting import open_picture

    picture = open_picture(data, file)
    _check_size(picture.width, picture.height, file)
    return Pixels(picture.width, in_pieces(picture.tobytes(), 4))


def _check_size(width: int, height: int, file: str) -> None:
    if width % 8 or height % 8:
        raise refusal(
            file, f"the picture is {width} x {height}, but each side must be a multiple of 8 pixels"
        )
    if width * height > 64 * _MOST_CELLS:
        raise refusal(file, f"the picture is {width} x {height}, which is more graphics than memory holds")


def _glyphs_of(pixels: Pixels) -> bytes:
    inks = _inks(Counter(pixels.colours))
    return bytes(
        _byte([each in inks for each in pixels.colours[start : start + 8]])
        for start in _row_starts(pixels.width, pixels.height)
    )


def _row_starts(width: int, height: int) -> list[int]:
    """The index of the first pixel in each row of each cell."""
    corners = [top * width + left for top in range(0, height, 8) for left in range(0, width, 8)]
    return [corner + row * width for corner in corners for row in range(8)]


def _byte(bits: Sequence[bool]) -> int:
    return sum(bit << 7 - place for place, bit in enumerate(bits))


def _inks(counts: Counter[bytes]) -> set[bytes]:
    """Which colours are ink. A transparent picture lies on white, or on black if it is nearly white."""
    weight = sum(colour[3] * count for colour, count in counts.items()) or 1
    mean = [sum(each[part] * each[3] * count for each, count in counts.items()) / weight for part in range(3)]
    behind = 0 if round(min(mean)) > _NEARLY_WHITE else 255
    greys = {colour: _grey(colour, behind) for colour in counts}
    darkest, lightest = min(greys.values()), max(greys.values())
    limit = (darkest + lightest) / 2 if lightest - darkest >= _LEAST_CONTRAST else 128
    opaque = {colour for colour in counts if colour[3] >= 128}
    inks = {colour for colour in opaque if greys[colour] < limit}
    return inks if inks or len(opaque) == len(counts) else opaque  # a white shape with nothing behind it


def _grey(colour: bytes, behind: int) -> int:
    *levels, opacity = colour
    seen = (round((level * opacity + behind * (255 - opacity)) / 255) for level in levels)
    return sum(share * level for share, level in zip(_LUMA, seen, strict=True)) + 0x8000 >> 16


def with_glyphs(pixels: Pixels, glyphs: bytes) -> bytes:
    """A PNG of the same size that reads as these graphics. It keeps its own colours, if it can."""
    counts = Counter(pixels.colours)
    inks, commonest = _inks(counts), [colour for colour, _ in counts.most_common()]
    paper = next((colour for colour in commonest if colour not in inks), _WHITE_PIXEL)
    ink = next((colour for colour in commonest if colour in inks), _BLACK_PIXEL)
    kept, plain = list(pixels.colours), list(pixels.colours)
    for start, byte in zip(_row_starts(pixels.width, pixels.height), glyphs, strict=True):
        for at, bit in enumerate(f"{byte:08b}", start):
            plain[at] = _BLACK_PIXEL if bit == "1" else _WHITE_PIXEL
            if (kept[at] in inks) != (bit == "1"):
                kept[at] = ink if bit == "1" else paper
    redrawn = Pixels(pixels.width, kept)
    return png_bytes(redrawn if _glyphs_of(redrawn) == glyphs else Pixels(pixels.width, plain))


# Screens


def read_screen(data: bytes, file: str) -> bytes:
    """A picture file as a display file and attributes. Raises FileError."""
    pixels = read_png(data)
    is_screen_sized = pixels and (pixels.width, pixels.height) == (_WIDTH, _HEIGHT)
    if pixels and is_screen_sized and (colours := _spectrum_colours(pixels.colours)):
        return _screen_bytes(colours)
    from zxbasic.pictures import fitting

    picture = fitting.on_background(fitting.open_picture(data, file))
    screen = fitting.screen_within(picture)
    colours = _spectrum_colours(in_pieces(screen.convert("RGBA").tobytes(), 4)) if screen else None
    return _screen_bytes(colours or fitting.dithered(screen or fitting.fitted(picture)))


def _spectrum_colours(pixels: list[bytes]) -> bytes | None:
    """Each pixel's colour number, or None if any is of a colour that a Spectrum lacks."""
    numbers, shades = {}, set(pixels)
    if len(shades) > _MOST_SHADES:
        return None
    for shade in shades:
        *levels, opacity = shade
        highest, is_on = max(levels), [level >= _LEAST_WHEN_ON for level in levels]
        strays = (highest - level if level >= _LEAST_WHEN_ON else level for level in levels)
        if opacity < 255 or max(strays) > _MOST_WHEN_OFF:
            return None
        red, green, blue = is_on
        numbers[shade] = blue + 2 * red + 4 * green + _BRIGHT * (highest >= _LEAST_WHEN_BRIGHT)
    return bytes(numbers[pixel] for pixel in pixels)


def _screen_bytes(colours: bytes) -> bytes:
    """The display file and attributes for a screen of colour numbers, in reading order."""
    cells = in_pieces(b"".join(colours[start : start + 8] for start in _row_starts(_WIDTH, _HEIGHT)), 64)
    attributes, glyphs = zip(*map(_paper_and_ink, cells), strict=True)
    # The display file runs by third of the screen, then pixel row within a cell, then row of cells.
    thirds = (glyphs[start : start + 256] for start in (0, 256, 512))
    return bytes([*(glyph[row] for third in thirds for row in range(8) for glyph in third), *attributes])


def _paper_and_ink(cell: bytes) -> tuple[int, list[int]]:
    """A cell's attribute, and its eight bytes. Its commonest colour is the paper.

    If it breaks the rule of two colours and one brightness, its other pixels take the nearer of the two.
    """
    counts = [cell.count(colour) + cell.count(colour + _BRIGHT) for colour in range(_BRIGHT)]
    paper, ink, *_ = sorted(range(_BRIGHT), key=lambda colour: -counts[colour])
    if not counts[ink]:
        ink = 0 if paper >= 4 else _WHITE  # so that what a program prints there can be read
    is_bright = 2 * sum(each > _BRIGHT for each in cell) > len(cell) - counts[0]  # black is either
    is_ink = [(colour ^ ink).bit_count() < (colour ^ paper).bit_count() for colour in range(_BRIGHT)] * 2
    glyph = [_byte([is_ink[each] for each in row]) for row in in_pieces(cell, 8)]
    return is_bright << 6 | paper << 3 | ink, glyph
