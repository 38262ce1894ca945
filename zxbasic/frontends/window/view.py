"""Draws the picture, and the window's own text around and over it."""

import os
from typing import NamedTuple

from zxbasic.errors import printable
from zxbasic.frontends.sdl import pygame
from zxbasic.frontends.window import text_panel
from zxbasic.pictures.rendering import HEIGHT, PALETTE, WIDTH, pixels

USUAL_SCALE = 3
DESKTOP_SHARE = 0.9
"""The most of the desktop's width or height that a window takes unless a scale is given."""

CAPTION_HEIGHT = 24
"""The height of the strip below the picture, in the Spectrum's pixels."""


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
        pygame.display.set_icon(text_panel.panel(["ZX", "48"], 2))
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
            surface.fill(text_panel.PAPER, strip)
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
    rows = max(1, area.height // scale // text_panel.LINE_HEIGHT)
    if lines := text_panel.wrap(text, area.width, scale)[:rows]:
        panel = text_panel.panel(lines, scale)
        surface.blit(panel, panel.get_rect(**{anchor: getattr(area, anchor)}))
