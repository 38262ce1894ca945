"""The screen as a television shows it: the display file and the border, as coloured pixels."""

from __future__ import annotations

from io import BytesIO
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from PIL.Image import Image

SCREEN_WIDTH, SCREEN_HEIGHT = 256, 192
BORDER_WIDTH, BORDER_HEIGHT = 32, 24
WIDTH, HEIGHT = SCREEN_WIDTH + 2 * BORDER_WIDTH, SCREEN_HEIGHT + 2 * BORDER_HEIGHT

_BITMAP_SIZE = SCREEN_WIDTH * SCREEN_HEIGHT // 8
_BLUE, _RED, _GREEN = 1, 2, 4
_NORMAL_LEVEL, _BRIGHT_LEVEL = 215, 255
_FLASH_BIT = 0x80

PALETTE = tuple(
    (level * bool(colour & _RED), level * bool(colour & _GREEN), level * bool(colour & _BLUE))
    for level in (_NORMAL_LEVEL, _BRIGHT_LEVEL)
    for colour in range(8)
)
"""Red, green and blue for colours 0 to 7, and then for the same colours with BRIGHT 1."""


def pixels(display: bytes, border: int, flash: bool = False) -> NDArray[np.uint8]:
    """HEIGHT rows of WIDTH indices into PALETTE. With `flash`, flashing cells have ink and paper swapped."""
    data = np.frombuffer(display, np.uint8)
    # The display file runs by third of the screen, then pixel row within a cell, then row of cells.
    bitmap = data[:_BITMAP_SIZE].reshape(3, 8, 8, 32).swapaxes(1, 2).reshape(24, 8, 32)
    attributes = data[_BITMAP_SIZE:].reshape(24, 1, 32)
    if flash:
        bitmap = np.where(attributes & _FLASH_BIT, ~bitmap, bitmap)
    paper = attributes >> 3 & 15
    ink = attributes & 7 | paper & 8
    screen = np.unpackbits(bitmap, axis=2) * (ink ^ paper).repeat(8, axis=2) ^ paper.repeat(8, axis=2)
    picture = np.full((HEIGHT, WIDTH), border, np.uint8)
    picture[BORDER_HEIGHT:-BORDER_HEIGHT, BORDER_WIDTH:-BORDER_WIDTH] = screen.reshape(-1, SCREEN_WIDTH)
    return picture


def has_flash(display: bytes) -> bool:
    """Whether any cell flashes, so that the picture depends on the phase of FLASH."""
    return not display[_BITMAP_SIZE:].isascii()  # FLASH is the top bit of an attribute


def image(display: bytes, border: int, flash: bool = False, scale: int = 1) -> Image:
    """The picture as a Pillow image with a palette, each pixel `scale` wide and high."""
    from PIL import Image

    enlarged = pixels(display, border, flash).repeat(scale, axis=0).repeat(scale, axis=1)
    picture = Image.fromarray(enlarged)
    picture.putpalette([level for colour in PALETTE for level in colour])
    return picture


def png(picture: Image) -> bytes:
    stream = BytesIO()
    picture.save(stream, "PNG")
    return stream.getvalue()


def screen_png(display: bytes) -> bytes:
    """The screen's own 256 x 192 pixels, with no border."""
    edges = BORDER_WIDTH, BORDER_HEIGHT, WIDTH - BORDER_WIDTH, HEIGHT - BORDER_HEIGHT
    return png(image(display, border=0).crop(edges))
