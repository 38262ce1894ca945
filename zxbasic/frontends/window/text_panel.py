"""The window's own text, in the Spectrum's font."""

import textwrap

import numpy as np

from zxbasic.frontends.sdl import pygame
from zxbasic.language.charset import encode
from zxbasic.machine.font import FONT

CELL = 8
LINE_HEIGHT = 10
MARGIN = 3
INK, PAPER = (255, 255, 255), (24, 24, 32)

_GLYPHS = np.unpackbits(np.frombuffer(FONT, np.uint8)).reshape(-1, CELL, CELL)


def wrap(text: str, width: int, scale: int) -> list[str]:
    """Break text into the lines of a panel that is at most `width` pixels wide."""
    columns = max(1, (width // scale - 2 * MARGIN) // CELL)
    return [row for line in text.splitlines() for row in textwrap.wrap(line, columns) or [""]]


def panel(lines: list[str], scale: int) -> pygame.Surface:
    """Light text on a dark background."""
    width = CELL * max(map(len, lines), default=0) + 2 * MARGIN
    dots = np.zeros((LINE_HEIGHT * (len(lines) - 1) + CELL + 2 * MARGIN, width), np.uint8)
    for row, line in enumerate(lines):
        for column, code in enumerate(encode(line)):
            top, left = MARGIN + row * LINE_HEIGHT, MARGIN + column * CELL
            dots[top : top + CELL, left : left + CELL] = _GLYPHS[
                (code if code < 128 else ord("?")) - ord(" ")
            ]
    surface = pygame.surfarray.make_surface(dots.T)
    surface.set_palette([PAPER, INK])
    return pygame.transform.scale_by(surface, scale)
