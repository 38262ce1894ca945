"""The window as the machine's front end: each frame it plays sound, sleeps, takes input and draws."""

import os
import time
from pathlib import Path
from typing import Self

from zxbasic import Spectrum
from zxbasic.errors import ZXBasicError
from zxbasic.frontends.common.interactive import InteractiveRunner
from zxbasic.frontends.sdl import pygame
from zxbasic.frontends.window.controls import Controls
from zxbasic.frontends.window.painter import Painter
from zxbasic.frontends.window.shortcuts import Shortcuts
from zxbasic.frontends.window.view import View
from zxbasic.machine.clock import FRAME_SECONDS


class WindowError(ZXBasicError):
    """The window cannot be opened."""


class Window(InteractiveRunner):
    """A machine's screen, keyboard and speaker. `open` it, or use it in a `with` statement.

    `speed` is a multiple of the Spectrum's own, or None for flat out. `captions` adds a strip for what the
    speech unit says, and `kempston` makes the arrow keys and gamepads a joystick.
    """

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
        super().__init__(zx, speed, mute)
        self.title = title
        self._scale, self._captions, self._kempston = scale, captions, kempston
        self._painter = Painter(zx, captions)
        self._is_open = False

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
            self._view = View(self._scale, self._captions)
        except pygame.error as error:
            pygame.display.quit()
            raise WindowError(f"cannot open a window: {error}") from error
        self._controls = Controls(self.zx, self._kempston)
        self._shortcuts = Shortcuts(self.zx, self._view, self._controls, self._pace, self.notify)
        self._shortcuts.with_ctrl = {"s": lambda: self.save(), "r": lambda: self.recover()}
        self._is_open, self.closed = True, False
        self._show()
        self._attach()

    def close(self) -> None:
        """Take the window away and detach it. It can be opened again."""
        if not self._is_open:
            return
        self._is_open = False
        self._detach()
        self._controls.close()
        pygame.display.quit()

    def notify(self, text: str) -> None:
        """Show a message over the top of the picture for a few seconds."""
        self._painter.notify(text)

    def reload(self, path: str | os.PathLike[str]) -> ZXBasicError | None:
        """Stop, load a file and run it. If it is bad, show and return the error, and change nothing."""
        error = super().reload(path)
        self.notify(str(error or ""))
        if not error:
            self.title = Path(path).name
            self._shortcuts.unpause()
        return error

    def pump(self) -> str:
        """Keep the window alive while the machine is not running. Call it about fifty times a second.

        Returns any text that was typed, in the form that `Spectrum.type` takes.
        """
        if not self._is_open:
            return ""
        if self._speaker:
            self._speaker.update(None)
        self._take_events(is_running=False)
        typed = self._controls.take_text()
        self._controls.release_all()
        self._load_next_file()
        self._show(at_normal_speed=False)
        self._pace.restart()
        return typed

    def _do_frame(self) -> int:
        frames = self._keep_pace(self._controls.is_key_down)
        speed = self._pace.speed_when(self._waiting)
        self._take_events()
        self._wait_while_paused()
        self._controls.apply()
        self._show(at_normal_speed=speed is not None and speed <= 1)
        return frames

    def _respond(self) -> bool:
        self._take_events()
        self._show()
        return not self._must_stop

    def _wait_while_paused(self) -> None:
        while self._shortcuts.is_paused and self._respond():
            self._controls.forget_taps()
            self._pace.restart()
            time.sleep(FRAME_SECONDS)

    def _take_events(self, is_running: bool = True) -> None:
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                self.quit()
            elif event.type == pygame.DROPFILE:
                self.reload(event.file)
            elif event.type in (pygame.WINDOWEXPOSED, pygame.WINDOWSIZECHANGED):
                self._view.invalidate()
            elif not self._shortcuts.handle(event, is_running):
                self._controls.handle(event)

    def _show(self, at_normal_speed: bool = True) -> None:
        status = self._shortcuts.status
        self._view.set_title(f"{self.title} ({status})" if status else self.title)
        paint = self._painter.paint if at_normal_speed else self._painter.paint_sparingly
        paint(self._view, self._shortcuts.panel)
