"""The window as the machine's front end: each frame it sounds, sleeps, takes input and draws."""

import math
import os
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Self

from zxbasic.errors import ZXBasicError, printable
from zxbasic.frontends.audio import Speaker
from zxbasic.frontends.pace import Pace
from zxbasic.frontends.sdl import pygame
from zxbasic.frontends.window import keymap
from zxbasic.frontends.window.captions import Captions
from zxbasic.frontends.window.clipboard import clipboard_text
from zxbasic.frontends.window.controls import Controls
from zxbasic.frontends.window.screenshots import save_screenshot
from zxbasic.frontends.window.view import Scene, View
from zxbasic.machine.clock import FRAME_SECONDS
from zxbasic.machine.picture import has_flash
from zxbasic.spectrum import Result, Spectrum

HELP = """\
F1   This help
F2   Full speed, on or off
F3   Pause, on or off
F4   Arrows: cursor keys or 5-8
F11  Full screen, on or off
F12  Save a screenshot

Esc     BREAK
Shift   CAPS SHIFT
Ctrl    SYMBOL SHIFT
Ctrl+V  Paste

Drop a file here to load it.
After a report, type commands
and lines, with keywords in full."""

KEY_REPEAT = (400, 35)
"""Milliseconds before a held editing key repeats, and between repeats."""

FLASH_SECONDS = 16 * FRAME_SECONDS

DRAWING_SHARE = 0.08
"""The most of its time that a machine running flat out gives up to drawing."""

NOTICE_SECONDS, SECONDS_A_LETTER = 2.0, 0.04

FrameCallback = Callable[[], int | None]


class WindowError(ZXBasicError):
    """The window cannot be opened."""


class Window:
    """A machine's screen, keyboard and speaker. `open` it, or use it in a `with` statement.

    `speed` is a multiple of the Spectrum's own, or None for flat out. `captions` adds a strip for what the
    speech unit says, and `kempston` makes the arrow keys and gamepads a joystick.
    """

    has_keys = has_viewer = True

    def __init__(
        self,
        zx: Spectrum,
        title: str = "zxbasic",
        *,
        speed: float | None = 1.0,
        scale: int | None = None,
        mute: bool = False,
        captions: bool = False,
        kempston: bool = False,
    ) -> None:
        self.zx, self.title = zx, title
        self.closed = False
        """Whether the user, or `quit`, has closed it."""
        self.load: Callable[[Path], object] = zx.load
        """Loads a file that is dropped or reloaded. Replace it to do more."""
        self._scale, self._mute, self._kempston = scale, mute, kempston
        self._pace = Pace(speed)
        self._usual_speed = speed or 1.0
        self._captions = Captions() if captions else None
        self._speaker: Speaker | None = None
        self._callbacks: list[FrameCallback] = []
        self._next_file: Path | None = None
        self._is_open = self._paused = self._helping = self._waiting = False
        self._notice, self._notice_expires = "", 0.0
        self._next_drawing = 0.0
        if self._captions:
            zx.listen(self._captions.hear)

    def __enter__(self) -> Self:
        self.open()
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def open(self) -> None:
        """Show the window and attach it to the machine, which may be running. Raises WindowError."""
        if self._is_open:
            return
        try:
            pygame.display.init()
            self._view = View(self._scale, bool(self._captions))
        except pygame.error as error:
            pygame.display.quit()
            raise WindowError(f"cannot open a window: {error}") from error
        pygame.display.set_allow_screensaver(True)
        pygame.key.set_repeat(*KEY_REPEAT)
        self._controls = Controls(self.zx, self._kempston)
        self._speaker = None if self._mute else Speaker(self.zx, self.speed)
        self._is_open, self.closed = True, False
        self._show_title()
        self._pace.restart()
        self.zx.attach(self)

    def close(self) -> None:
        """Take the window away and detach it. It can be opened again."""
        if not self._is_open:
            return
        self._is_open = False
        self.zx.attach(None)
        self._controls.close()
        if self._speaker:
            self._speaker.close()
        pygame.display.quit()

    @property
    def speed(self) -> float | None:
        return self._pace.speed

    @speed.setter
    def speed(self, speed: float | None) -> None:
        self._pace = Pace(speed)
        self._usual_speed = speed or self._usual_speed
        if self._is_open:
            self._show_title()

    def on_frame(self, callback: FrameCallback) -> None:
        """Call this at each frame that the window sees. It may return the most frames until it is next due."""
        self._callbacks.append(callback)

    def notify(self, text: str) -> None:
        """Show a message over the top of the picture for a few seconds."""
        self._notice = text
        self._notice_expires = time.perf_counter() + NOTICE_SECONDS + SECONDS_A_LETTER * len(text)

    def quit(self) -> None:
        """As if the user had closed the window: the run stops, and `play` returns."""
        self.closed = True

    def reload(self, path: str | os.PathLike[str]) -> ZXBasicError | None:
        """Stop, load a file and run it. If it is bad, show and return the error, and let the machine go on."""
        try:
            with warnings.catch_warnings(action="ignore"):  # the real load gives them
                Spectrum().load(path)
        except ZXBasicError as error:
            self.notify(str(error))
            return error
        self._next_file = Path(path)
        self._paused = self._helping = False
        return None

    def play(self, on_result: Callable[[Result], object] | None = None) -> Result | None:
        """Run the program, then take commands until the window is closed. Returns the last result."""
        last = None
        step: Callable[[], Result | None] = self.zx.run
        while not self.closed:
            if result := step():
                last = result
                if on_result:
                    on_result(result)
            step = self.zx.run if self._load_next_file() else self.zx.command_line
        return last

    def pump(self) -> None:
        """Keep the window alive while the machine is not running. Call it about fifty times a second."""
        if not self._is_open:
            return
        if self._speaker:
            self._speaker.update(None)
        self._take_events()
        self._controls.release_all()
        self._load_next_file()
        self._draw(own_flash=True)
        self._pace.restart()

    def frame(self) -> int:
        """The frame hook. Returns how many frames may pass before the next call."""
        limits = [callback() for callback in self._callbacks]
        # The key that ends a wait is not hurried either, or it would repeat and end the next wait too.
        self._waiting = self.zx.idle or (self._waiting and self._controls.busy)
        speed = self._pace.speed_when(self._waiting)
        if self._speaker:
            self._speaker.update(speed)
        stride = self._pace.wait(self.zx.seconds, self._waiting, self._stay_alive)
        self._take_events()
        self._sit_out_pause()
        self._controls.apply()
        self._draw_at(speed)
        if self._must_stop:
            self.zx.stop()
        return min([stride, *(max(1, limit) for limit in limits if limit is not None)])

    @property
    def _must_stop(self) -> bool:
        return self.closed or self._next_file is not None

    def _stay_alive(self) -> bool:
        self._take_events()
        self._draw()
        return not self._must_stop

    def _sit_out_pause(self) -> None:
        while (self._paused or self._helping) and self._stay_alive():
            time.sleep(FRAME_SECONDS)
            self._pace.restart()

    def _load_next_file(self) -> bool:
        path, self._next_file = self._next_file, None
        if path is None:
            return False
        try:
            self.load(path)
        except ZXBasicError as error:
            self.notify(str(error))
            return False
        self.title = path.name
        self._notice = ""
        self._show_title()
        return True

    def _take_events(self) -> None:
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                self.quit()
            elif event.type == pygame.DROPFILE:
                self.reload(event.file)
            elif event.type in (pygame.WINDOWEXPOSED, pygame.WINDOWSIZECHANGED):
                self._view.invalidate()
            elif not (event.type == pygame.KEYDOWN and self._obey(event)):
                self._controls.handle(event)

    def _obey(self, event: pygame.event.Event) -> bool:
        """Act on a key that is the window's and not the Spectrum's, and say whether it was one."""
        match event.key:
            case pygame.K_ESCAPE if self._helping:
                self._helping = False
            case pygame.K_ESCAPE:
                self._paused = False
                self.zx.press_break()
            case pygame.K_F1:
                self._helping = not self._helping
            case pygame.K_F2:
                self.speed = None if self.speed else self._usual_speed
            case pygame.K_F3:
                self._paused = not self._paused
            case pygame.K_F4:
                self._controls.plain_arrows ^= True
            case pygame.K_F11:
                self._view.toggle_full_screen()
            case pygame.K_F12:
                self.notify(f"Saved {save_screenshot(self.zx, Path())}")
            case _ if keymap.is_paste(event) and self.zx.editing:
                self.zx.type(clipboard_text())
            case _:
                return False
        self._show_title()
        return True

    def _show_title(self) -> None:
        pygame.display.set_caption(printable(self.title))

    def _draw_at(self, speed: float | None) -> None:
        began = time.perf_counter()
        if (speed or math.inf) <= 1:
            self._draw()
        elif began >= self._next_drawing:
            self._draw(own_flash=True)
            self._next_drawing = began + max(FRAME_SECONDS, (time.perf_counter() - began) / DRAWING_SHARE)

    def _draw(self, own_flash: bool = False) -> None:
        now, display = time.perf_counter(), self.zx.display
        flash = now // FLASH_SECONDS % 2 == 1 if own_flash else self.zx.flash
        notice = self._notice if now < self._notice_expires else "Paused" * self._paused
        caption = self._captions.text(self.zx.seconds, now) if self._captions else ""
        scene = Scene(
            display, self.zx.border, flash and has_flash(display), notice, HELP * self._helping, caption
        )
        self._view.show(scene)
