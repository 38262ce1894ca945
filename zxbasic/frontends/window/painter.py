"""Decides what the window shows, and how often."""

import time

from zxbasic.frontends.sound.captions import Captions
from zxbasic.frontends.window.view import Scene, View
from zxbasic.machine.clock import FLASH_FRAMES, FRAME_SECONDS
from zxbasic.pictures.rendering import has_flash
from zxbasic.spectrum import Spectrum

DRAWING_SHARE = 0.08
"""The most of its time that a machine running faster than a Spectrum gives up to drawing."""

NOTICE_SECONDS, SECONDS_PER_LETTER = 2.0, 0.04


class Painter:
    """Puts together the machine's picture, a timed notice, a panel such as the help, and a caption."""

    def __init__(self, zx: Spectrum, captions: bool) -> None:
        self._zx = zx
        self._captions = Captions()
        self._notice, self._notice_expires = "", 0.0
        self.greeting = ""
        """This stands in the notice's place whenever there is none."""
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
