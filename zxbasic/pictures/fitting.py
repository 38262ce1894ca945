"""Any picture, fitted to the screen: opened by Pillow, cropped or shrunk, and dithered."""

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

_WIDEST_BORDER = 64  # of the screen's pixels, in an emulator's screenshot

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


def screen_within(picture: Image.Image) -> Image.Image | None:
    """The screen's own pixels, if the picture is a screenshot: perhaps enlarged, or with a plain border."""
    pixels = np.asarray(picture)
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
            return Image.fromarray(screen)
    return None


def fitted(picture: Image.Image) -> Image.Image:
    """The whole picture, as large as the screen allows, on black."""
    width, height = picture.size
    scale = min(SCREEN_WIDTH / width, SCREEN_HEIGHT / height)
    size = max(1, round(width * scale)), max(1, round(height * scale))
    screen = Image.new("RGB", (SCREEN_WIDTH, SCREEN_HEIGHT))
    corner = (SCREEN_WIDTH - size[0]) // 16 * 8, (SCREEN_HEIGHT - size[1]) // 16 * 8  # on a cell's edge
    screen.paste(ImageOps.autocontrast(picture.resize(size), cutoff=1, preserve_tone=True), corner)
    return screen


def _thresholds() -> _Floats:
    """Bayer's pattern for a cell: the share of the second colour at which each pixel changes to it."""
    order = np.zeros((1, 1))
    while len(order) < 8:
        order = np.block([[4 * order, 4 * order + 2], [4 * order + 3, 4 * order + 1]])
    return (order.ravel() + 0.5) / 64


def dithered(screen: Image.Image) -> bytes:
    """The place in PALETTE of each pixel of a picture of the screen's size, in reading order.

    Each cell takes the pair of colours whose mixtures come nearest to its pixels. An ordered pattern makes
    each mixture, since that carries on evenly from one cell into the next, whatever their colours.
    """
    cells = np.asarray(screen).reshape(24, 8, 32, 8, 3).swapaxes(1, 2).reshape(768, 64, 3)
    pixels, palette = _perceived(cells), _perceived(np.array(PALETTE))
    shares, errors = zip(*(_mix(pixels, *palette[pair]) for pair in _PAIRS), strict=True)
    best = np.argmin(errors, axis=0)
    is_second = np.array(shares)[best, np.arange(len(cells))] > _thresholds()
    colours = np.take_along_axis(_PAIRS[best], is_second.astype(np.intp), axis=1)
    return colours.reshape(24, 32, 8, 8).swapaxes(1, 2).tobytes()


def _perceived(levels: NDArray[np.integer]) -> _Floats:
    perceived: _Floats = (levels / 255) ** _GAMMA @ _PERCEIVED
    return perceived


def _mix(pixels: _Floats, first: _Floats, second: _Floats) -> tuple[_Floats, _Floats]:
    """The share of the second colour that comes nearest to each pixel, and the error left in each cell."""
    step, offsets = second - first, pixels - first
    shares = (offsets @ step / (step @ step)).clip(0, 1)
    misses = ((offsets - shares[..., None] * step) ** 2).sum(axis=2)
    return shares, (misses + _GRAIN * shares * (1 - shares) * (step @ step)).sum(axis=1)
