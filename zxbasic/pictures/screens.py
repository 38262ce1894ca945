"""From a picture to a screen: exactly, if it is in the Spectrum's colours, and otherwise by dithering."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from zxbasic.pictures.dithering import dither
from zxbasic.pictures.opening import on_background, open_picture
from zxbasic.pictures.rendering import PALETTE, SCREEN_HEIGHT, SCREEN_WIDTH

_Bytes: TypeAlias = NDArray[np.uint8]

_BRIGHT = 8  # added to a colour's number, in PALETTE
_WHITE = 7
_WIDEST_BORDER = 64  # of the screen's pixels, in an emulator's screenshot

# Emulators disagree on the colours. These bounds on red, green and blue take in the usual palettes.
_MOST_WHEN_OFF, _LEAST_WHEN_ON, _LEAST_WHEN_BRIGHT = 48, 150, 240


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
    """The same pixels as 768 cells of 64, in reading order."""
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
