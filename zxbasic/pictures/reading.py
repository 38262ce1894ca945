"""From a picture file to a screen, or to the 8 x 8 characters of user-defined graphics or a font.

A screen is exact if the picture is in the Spectrum's colours, and is otherwise dithered.
"""

import warnings
from io import BytesIO
from itertools import combinations
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps, UnidentifiedImageError

from zxbasic.errors import refusal
from zxbasic.pictures.rendering import PALETTE, SCREEN_HEIGHT, SCREEN_WIDTH

MOST_PIXELS = 50_000_000

_FORMATS = ("PNG", "JPEG", "GIF", "BMP")

_LEAST_CONTRAST = 32  # of 255. A picture with less is all ink or all paper

_Bytes: TypeAlias = NDArray[np.uint8]

_BRIGHT = 8  # added to a colour's number, in PALETTE
_WHITE = 7
_WIDEST_BORDER = 64  # of the screen's pixels, in an emulator's screenshot

# Emulators disagree on the colours. These bounds on red, green and blue take in the usual palettes.
_MOST_WHEN_OFF, _LEAST_WHEN_ON, _LEAST_WHEN_BRIGHT = 48, 150, 240

_Floats: TypeAlias = NDArray[np.floating]

_PAIRS = np.array([*combinations(range(8), 2), *combinations(range(8, 16), 2)], np.uint8)

# Dots of two colours look lighter than the mean of their levels. This is the power in which they mix.
_GAMMA = 1.4
# From red, green and blue to lightness and two measures of colour, scaled by how much each matters
_PERCEIVED = np.array([[0.30, 0.59, 0.11], [0.40, -0.40, 0.0], [0.16, 0.16, -0.32]]).T
_GRAIN = 0.03  # how much the dots of a mixture count as an error; with more, there are more plain areas


def open_picture(data: bytes, file: str) -> Image.Image:
    """A file's picture, the right way up, in red, green, blue and opacity. Raises FileError."""
    too_large = refusal(file, f"the picture is larger than the limit of {MOST_PIXELS:,} pixels")
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(BytesIO(data), formats=_FORMATS) as picture:
            if picture.width * picture.height > MOST_PIXELS:
                raise too_large
            return _in_eight_bits(ImageOps.exif_transpose(picture) or picture).convert("RGBA")
    except Image.DecompressionBombError:
        raise too_large from None
    except UnidentifiedImageError:
        raise refusal(file, "this is not a PNG, JPEG, GIF or BMP picture, or its header is damaged") from None
    except (OSError, SyntaxError, ValueError, EOFError) as error:  # Pillow's ways to say that it is damaged
        raise refusal(file, f"the picture is damaged: {error}") from None


def _in_eight_bits(picture: Image.Image) -> Image.Image:
    """Pillow would convert 16-bit greys by clipping them, so that nearly all became white."""
    return picture.convert("I").point(lambda grey: grey / 257) if picture.mode.startswith("I") else picture


def on_background(picture: Image.Image) -> Image.Image:
    """The picture with nothing transparent: on white, or on black if it is itself nearly white."""
    *colour, _ = picture.resize((1, 1), Image.Resampling.BOX).tobytes()  # the mean of what is opaque
    background = Image.new("RGBA", picture.size, "black" if min(colour) > 200 else "white")
    return Image.alpha_composite(background, picture).convert("RGB")


def read_glyphs(data: bytes, file: str) -> bytes:
    """Eight bytes for each cell of a picture, in reading order, with dark as ink. Raises FileError."""
    picture = open_picture(data, file)
    width, height = picture.size
    if width % 8 or height % 8:
        raise refusal(
            file, f"the picture is {width} x {height}, but each side must be a multiple of 8 pixels"
        )
    greys = np.asarray(on_background(picture).convert("L"))
    darkest, lightest = int(greys.min()), int(greys.max())
    is_ink = greys < ((darkest + lightest) / 2 if lightest - darkest >= _LEAST_CONTRAST else 128)
    opacity = np.asarray(picture.getchannel("A"))
    is_opaque = opacity >= 128
    if not (is_ink & is_opaque).any() and not is_opaque.all():  # a white shape with nothing behind it
        is_ink = is_opaque
    return np.packbits(is_ink & is_opaque, axis=1).reshape(-1, 8, width // 8).swapaxes(1, 2).tobytes()


def read_screen(data: bytes, file: str) -> bytes:
    """A picture file as a display file and attributes. Raises FileError."""
    picture = on_background(open_picture(data, file))
    screen = _screen_within(np.asarray(picture))
    colours = None if screen is None else _spectrum_colours(screen)
    if colours is not None:
        return _screen_bytes(_cells(colours))
    fitted = np.asarray(_fit(picture)) if screen is None else screen
    return _screen_bytes(dither(_cells(fitted)))


def _screen_within(pixels: _Bytes) -> _Bytes | None:
    """The screen's own pixels, if the picture is a screenshot: perhaps enlarged, or with a plain border."""
    height, width, _ = pixels.shape
    for scale in range(min(width // SCREEN_WIDTH, height // SCREEN_HEIGHT), 0, -1):
        screen_height, screen_width = scale * SCREEN_HEIGHT, scale * SCREEN_WIDTH
        top, left = (height - screen_height) // 2, (width - screen_width) // 2
        if max(top, left) > scale * _WIDEST_BORDER:
            break
        inside = np.s_[top : top + screen_height, left : left + screen_width]
        screen = pixels[inside][::scale, ::scale]
        expected = np.full_like(pixels, pixels[0, 0])
        expected[inside] = screen.repeat(scale, axis=0).repeat(scale, axis=1)
        if np.array_equal(pixels, expected):
            return screen
    return None


def _spectrum_colours(pixels: _Bytes) -> _Bytes | None:
    """Each pixel's place in PALETTE, or None if any is of a colour that a Spectrum lacks."""
    is_on = pixels >= _LEAST_WHEN_ON
    highest = pixels.max(axis=2, keepdims=True)
    if not np.where(is_on, highest - pixels <= _MOST_WHEN_OFF, pixels <= _MOST_WHEN_OFF).all():
        return None
    numbers = is_on @ np.array([2, 4, 1]) + _BRIGHT * (highest[..., 0] >= _LEAST_WHEN_BRIGHT)
    has_shades = len(np.unique(pixels.reshape(-1, 3), axis=0)) > 2 * len(PALETTE)
    return None if has_shades else numbers.astype(np.uint8)


def _fit(picture: Image.Image) -> Image.Image:
    """The whole picture, as large as the screen allows, on black."""
    width, height = picture.size
    scale = min(SCREEN_WIDTH / width, SCREEN_HEIGHT / height)
    size = max(1, round(width * scale)), max(1, round(height * scale))
    fitted = Image.new("RGB", (SCREEN_WIDTH, SCREEN_HEIGHT))
    corner = (SCREEN_WIDTH - size[0]) // 16 * 8, (SCREEN_HEIGHT - size[1]) // 16 * 8  # on a cell's edge
    fitted.paste(ImageOps.autocontrast(picture.resize(size), cutoff=1, preserve_tone=True), corner)
    return fitted


def _cells(pixels: _Bytes) -> _Bytes:
    """A screen's pixels as 768 cells of 64, in reading order."""
    return pixels.reshape(24, 8, 32, 8, -1).swapaxes(1, 2).reshape(768, 64, *pixels.shape[2:])


def _screen_bytes(cells: _Bytes) -> bytes:
    """The display file and attributes for cells of PALETTE's colours."""
    attributes, bits = zip(*map(_paper_and_ink, cells), strict=True)
    # The display file runs by third of the screen, then pixel row within a cell, then row of cells.
    return np.packbits(bits).reshape(3, 8, 32, 8).transpose(0, 3, 1, 2).tobytes() + bytes(attributes)


def _paper_and_ink(cell: _Bytes) -> tuple[int, NDArray[np.bool_]]:
    """A cell's attribute, and which of its pixels are ink. Its commonest colour is the paper.

    If it breaks the rule of two colours and one brightness, its other pixels take the nearer of the two.
    """
    colours = cell % _BRIGHT
    counts = np.bincount(colours, minlength=_BRIGHT)
    paper, ink = (int(colour) for colour in np.argsort(-counts, kind="stable")[:2])
    if not counts[ink]:
        ink = 0 if paper >= 4 else _WHITE  # so that what a program prints there can be read
    is_bright = 2 * np.count_nonzero(cell > _BRIGHT) > np.count_nonzero(colours)  # black is either
    levels = np.array(PALETTE)
    to_paper, to_ink = (abs(levels[colours] - levels[colour]).sum(axis=1) for colour in (paper, ink))
    return int(is_bright) << 6 | paper << 3 | ink, to_ink < to_paper


def _thresholds() -> _Floats:
    """Bayer's pattern for a cell: the share of the second colour at which each pixel changes to it."""
    order = np.zeros((1, 1))
    while len(order) < 8:
        order = np.block([[4 * order, 4 * order + 2], [4 * order + 3, 4 * order + 1]])
    return (order.ravel() + 0.5) / 64


def dither(cells: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """From cells of 64 pixels in red, green and blue, to the place of each pixel in PALETTE.

    Each cell takes the pair of colours whose mixtures come nearest to its pixels. An ordered pattern makes
    each mixture, since that carries on evenly from one cell into the next, whatever their colours.
    """
    pixels, palette = _perceived(cells), _perceived(np.array(PALETTE))
    shares, errors = zip(*(_mix(pixels, *palette[pair]) for pair in _PAIRS), strict=True)
    best = np.argmin(errors, axis=0)
    is_second = np.array(shares)[best, np.arange(len(cells))] > _thresholds()
    return np.take_along_axis(_PAIRS[best], is_second.astype(np.intp), axis=1)


def _perceived(levels: NDArray[np.integer]) -> _Floats:
    perceived: _Floats = (levels / 255) ** _GAMMA @ _PERCEIVED
    return perceived


def _mix(pixels: _Floats, first: _Floats, second: _Floats) -> tuple[_Floats, _Floats]:
    """The share of the second colour that comes nearest to each pixel, and the error left in each cell."""
    step, offsets = second - first, pixels - first
    shares = (offsets @ step / (step @ step)).clip(0, 1)
    misses = ((offsets - shares[..., None] * step) ** 2).sum(axis=2)
    return shares, (misses + _GRAIN * shares * (1 - shares) * (step @ step)).sum(axis=1)
