"""Draws the picture, and the window's own text around and over it."""

import os
import textwrap
import time
from typing import NamedTuple

import numpy as np

from zxbasic.errors import printable
from zxbasic.frontends.sdl import pygame
from zxbasic.frontends.sound.live import Captions
from zxbasic.language.charset import encode
from zxbasic.machine.clock import FLASH_FRAMES, FRAME_SECONDS
from zxbasic.machine.font import FONT
from zxbasic.pictures.rendering import HEIGHT, PALETTE, WIDTH, has_flash, pixels
from zxbasic.spectrum import Spectrum

USUAL_SCALE = 3
DESKTOP_SHARE = 0.9
"""The most of the desktop's width or height that a window takes unless a scale is given."""

CAPTION_HEIGHT = 24
"""The height of the strip below the picture, in the Spectrum's pixels."""

DRAWING_SHARE = 0.08
"""The most of its time that a machine running faster than a Spectrum gives up to drawing."""

NOTICE_SECONDS, SECONDS_PER_LETTER = 2.0, 0.04

CELL = 8
LINE_HEIGHT = 10
MARGIN = 3
INK, PAPER = (255, 255, 255), (24, 24, 32)

_GLYPHS = np.unpackbits(np.frombuffer(FONT, np.uint8)).reshape(-1, CELL, CELL)


class Scene(NamedTuple):
    """Everything that the window shows. The window is drawn again only when this changes."""

    display: bytes
    border: int
    flash: bool
    notice: str = ""
    panel: str = ""
    caption: str = ""


class View:
    """A resizable window that shows the picture at the largest whole scale that fits."""

    def __init__(self, scale: int | None, captions: bool) -> None:
        _start_display()
        self._strip = CAPTION_HEIGHT * captions
        self._desktop = pygame.display.get_desktop_sizes()[0]
        if scale is None:
            room = (round(side * DESKTOP_SHARE) for side in self._desktop)
            scale = min(USUAL_SCALE, self._scale_within(*room))
        self._windowed_size = (WIDTH * scale, (HEIGHT + self._strip) * scale)
        self._shown: Scene | None = None
        self._title = ""
        self._full_screen = False
        pygame.display.set_icon(_text_panel(["ZX", "48"], 2))
        pygame.display.set_mode(self._windowed_size, pygame.RESIZABLE)

    def set_title(self, title: str) -> None:
        if title != self._title:
            self._title = title
            pygame.display.set_caption(printable(title))

    def toggle_full_screen(self) -> None:
        if self._full_screen:
            for _ in ("leave full screen", "take the size"):  # SDL ignores a size given with the first
                pygame.display.set_mode(self._windowed_size, pygame.RESIZABLE)
        else:
            self._windowed_size = pygame.display.get_window_size()
            pygame.display.set_mode(self._desktop, pygame.FULLSCREEN)
        self._full_screen = not self._full_screen
        pygame.mouse.set_visible(not self._full_screen)
        self.invalidate()

    def invalidate(self) -> None:
        """The window has been uncovered or resized, so draw it even if the scene is the same."""
        self._shown = None

    def show(self, scene: Scene) -> None:
        if scene == self._shown:
            return
        self._shown = scene
        surface = pygame.display.get_surface()
        scale = self._scale_within(*surface.get_size())
        area = surface.get_rect()
        area.height -= self._strip * scale
        _draw_picture(surface, area, scene, scale)
        text_scale = (scale + 1) // 2
        if self._strip:
            strip = pygame.Rect(area.bottomleft, (area.width, self._strip * scale))
            surface.fill(PAPER, strip)
            _draw_text(surface, strip, "center", scene.caption, text_scale)
        # One line fits in the border, where it hides nothing.
        _draw_text(surface, area, "center" if "\n" in scene.panel else "midbottom", scene.panel, text_scale)
        _draw_text(surface, area, "midtop", scene.notice, text_scale)
        pygame.display.flip()

    def _scale_within(self, width: int, height: int) -> int:
        return max(1, min(width // WIDTH, height // (HEIGHT + self._strip)))


def _start_display() -> None:
    pygame.display.init()
    driver = pygame.display.get_driver()
    if driver in ("offscreen", "dummy") and not os.environ.get("SDL_VIDEODRIVER"):
        raise pygame.error("there is no display")  # SDL's last resort is a window that nobody can see
    if driver == "x11":  # OpenGL gains nothing for so plain a picture, and is slow without a graphics card
        os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")
    pygame.display.set_allow_screensaver(True)


def _draw_picture(surface: pygame.Surface, area: pygame.Rect, scene: Scene, scale: int) -> None:
    """The border reaches to the edges of `area`."""
    dots = pixels(scene.display, scene.border, scene.flash)
    picture = pygame.image.frombuffer(dots.data, (WIDTH, HEIGHT), "P")
    picture.set_palette(PALETTE)
    place = pygame.Rect(0, 0, WIDTH * scale, HEIGHT * scale)
    place.center = area.center
    if place != area:
        surface.fill(PALETTE[scene.border], area)
    if area.contains(place):
        pygame.transform.scale(picture.convert(surface), place.size, surface.subsurface(place))
    else:  # the window is too small even for a scale of 1
        surface.blit(picture, place)


def _draw_text(surface: pygame.Surface, area: pygame.Rect, anchor: str, text: str, scale: int) -> None:
    """Draw as much as fits in `area`. `anchor` names a point of a Rect, such as "center"."""
    rows = max(1, area.height // scale // LINE_HEIGHT)
    if lines := _wrap(text, area.width, scale)[:rows]:
        panel = _text_panel(lines, scale)
        surface.blit(panel, panel.get_rect(**{anchor: getattr(area, anchor)}))


class WindowPainter:
    """Puts together the machine's picture, a timed notice, a panel such as the help, and a caption."""

    def __init__(self, zx: Spectrum, captions: bool) -> None:
        self._zx = zx
        self._captions = Captions()
        self._notice, self._notice_expires = "", 0.0
        self.greeting = ""
        """Text that is shown in the notice's place whenever there is no notice."""
        self._next_drawing = 0.0
        if captions:
            zx.listen(self._captions.hear)

    def notify(self, text: str) -> None:
        self._notice = text
        self._notice_expires = time.perf_counter() + NOTICE_SECONDS + SECONDS_PER_LETTER * len(text)

    def paint(self, view: View, panel: str = "") -> None:
        """Show the machine as it is."""
        view.show(self._scene(self._zx.flash, panel))

    def paint_sparingly(self, view: View, panel: str = "") -> None:
        """Show a fast or stopped machine, within DRAWING_SHARE of the time. FLASH follows the wall clock."""
        began = time.perf_counter()
        if began < self._next_drawing:
            return
        view.show(self._scene(began // (FLASH_FRAMES * FRAME_SECONDS) % 2 == 1, panel))
        self._next_drawing = began + (time.perf_counter() - began) / DRAWING_SHARE

    def _scene(self, flash: bool, panel: str) -> Scene:
        zx, now = self._zx, time.perf_counter()
        display = zx.display
        notice = self._notice if now < self._notice_expires else self.greeting
        caption = self._captions.text(zx.seconds, now)
        return Scene(display, zx.border, flash and has_flash(display), notice, panel, caption)


def _wrap(text: str, width: int, scale: int) -> list[str]:
    """Break text into the lines of a panel that is at most `width` pixels wide."""
    columns = max(1, (width // scale - 2 * MARGIN) // CELL)
    return [row for line in text.splitlines() for row in textwrap.wrap(line, columns) or [""]]


def _text_panel(lines: list[str], scale: int) -> pygame.Surface:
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
