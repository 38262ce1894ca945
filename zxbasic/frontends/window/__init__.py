"""The Spectrum in a window, through pygame. Each frame it plays sound, sleeps, takes input and draws.

`view` draws. `shortcuts` takes the keys that are the window's own, and `controls` takes the rest.
`rewind` keeps the last minute of play.
"""

import os
import time
from collections.abc import Callable
from pathlib import Path
from typing import Self

from zxbasic.errors import ZXBasicError
from zxbasic.frontends.host.interactive import InteractiveRunner
from zxbasic.frontends.host.options import FLAT_OUT, HostOptions
from zxbasic.frontends.project.quick_saves import latest_saved_game, save_game
from zxbasic.frontends.sdl import pygame
from zxbasic.frontends.window.controls import WindowKeys
from zxbasic.frontends.window.rewind import Rewinder
from zxbasic.frontends.window.shortcuts import LOAD_KEY, REWIND_KEY, SAVE_KEY, Shortcuts
from zxbasic.frontends.window.view import View, WindowPainter
from zxbasic.machine.clock import FRAME_SECONDS
from zxbasic.spectrum import Result, Spectrum

REWIND_STEP = 0.06
"""Seconds for which each copy is shown, so that a rewind goes at about three times the speed of play."""

_KEY_EVENTS = (pygame.KEYDOWN, pygame.KEYUP, pygame.TEXTINPUT, pygame.WINDOWFOCUSLOST)


class WindowError(ZXBasicError):
    """The window cannot be opened."""


class Window(InteractiveRunner):
    """A machine's screen, keyboard and speaker. `open` it, or use it in a `with` statement.

    `speed` is a multiple of the Spectrum's own, or None for flat out. `captions` adds a strip for what the
    speech unit says, and `kempston` makes the arrow keys and gamepads a joystick. A host that has
    `options` gives those in place of all five.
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
        options: HostOptions | None = None,
    ) -> None:
        speed = FLAT_OUT if speed is None else speed
        options = options or HostOptions(
            speed=speed, scale=scale, mute=mute, currah=captions, kempston=kempston
        )
        super().__init__(zx, options, "window")
        self.title = title
        self._painter = WindowPainter(zx, captions=options.currah)
        self._rewinder = Rewinder(zx)
        self.is_needed: Callable[[], bool] = lambda: False
        """While this is true, frames pass even if the user has paused, so that the host can act."""
        self._is_open = self._is_playing = self._is_pumping = False
        self._wants_snapshot = self._wants_rewind = self._has_rewound = False
        self._put_off: list[pygame.event.Event] = []  # events that came during a rewind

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
            self._view = View(self.options.scale, captions=self.options.currah)
        except pygame.error as error:
            pygame.display.quit()
            raise WindowError(f"cannot open a window: {error}") from error
        self._controls = WindowKeys(self.zx, self.options.kempston)
        self._shortcuts = Shortcuts(self.zx, self._view, self._controls, self._pace, self.notify)
        self._shortcuts.with_ctrl |= {"s": lambda: self.save(), "r": lambda: self.recover()}
        self._shortcuts.actions |= {
            SAVE_KEY: self._ask_for_snapshot,
            REWIND_KEY: self._ask_for_rewind,
            LOAD_KEY: self._load_snapshot,
        }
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

    def play(
        self, on_result: Callable[[Result], object] = lambda result: None, run: bool = True
    ) -> Result | None:
        """Run the program, and then take commands until closed. Rewinding works only during this call."""
        self._is_playing = True
        try:
            return super().play(on_result, run)
        finally:
            self._is_playing = False
            self._rewinder.clear()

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
        self._is_pumping = True
        self._take_events()
        self._is_pumping = False
        typed = self._controls.take_text()
        self._controls.release_all()
        self._load_next_file()
        self._show(at_normal_speed=False)
        self._pace.restart()
        return typed

    def _do_frame(self) -> int:
        frames = self._keep_pace(self._controls.is_key_down)
        speed = self._pace.present_speed
        if self._has_rewound:
            self._catch_up_with_keys()
        self._take_events()
        self._wait_while_paused()
        self._controls.apply()
        self._show(at_normal_speed=speed is not None and speed <= 1)
        if self._is_playing and (self._wants_pause or self._rewinder.is_due):
            self.zx.pause()
        return frames

    # Rewinding and snapshots. A machine cannot be copied inside a frame, so these pause it first.

    @property
    def _wants_pause(self) -> bool:
        return self._wants_snapshot or self._wants_rewind

    def _carry_on(self, result: Result | None) -> Result | None:
        while self.zx.paused and (result is None or result.status == "limit") and not self._must_stop:
            if self._wants_snapshot:
                self._save_snapshot()
            if self._rewinder.is_due:
                self._rewinder.keep_copy()
            has_gone_back = self._wants_rewind and self._rewind()
            if not (result or has_gone_back):
                break
            result = self.zx.resume()
        return result

    def _note_new_program(self) -> None:
        self._rewinder.clear()
        self._painter.greeting = ""

    def _ask_for_rewind(self) -> None:
        self._wants_rewind = self._is_playing
        if not self._is_playing:
            self.notify("Here the debugger goes back: use its Step Back, or .back")

    def _rewind(self) -> bool:
        """Go back for as long as the key is held, and at least one step. Says whether it could."""
        self._wants_rewind, began = False, self.zx.seconds
        while True:
            limit = "" if self._rewinder.go_back() else ", and no further"
            undone = began - self.zx.seconds
            self.notify(f"Back {undone:.1f} s{limit}" if undone else "There is nothing to rewind")
            if self._speaker:
                self._speaker.update(None)
            self._painter.paint(self._view)
            time.sleep(REWIND_STEP)
            self._take_events_in_rewind()
            if self._must_stop or not self._shortcuts.is_down(REWIND_KEY):
                break
        if self._speaker:
            self._speaker.update(self.speed)
        self._has_rewound = True
        self._pace.restart()
        return undone > 0

    def _take_events_in_rewind(self) -> None:
        """Keys wait for the next frame, since a recording has no place for one that comes between frames."""
        for event in pygame.event.get():
            if event.type not in _KEY_EVENTS:
                self._handle(event)
                continue
            is_rewind_key = getattr(event, "key", None) == REWIND_KEY
            if is_rewind_key or event.type == pygame.WINDOWFOCUSLOST:
                self._shortcuts.handle(event, is_running=True)
            if not is_rewind_key:
                self._put_off.append(event)

    def _catch_up_with_keys(self) -> None:
        """The machine has gone back to other keys than are down now. A script sees to its own."""
        events, self._put_off, self._has_rewound = self._put_off, [], False
        for event in events:
            self._handle(event)
        self._controls.forget_taps()
        if not self.zx.steps_to_play:
            self._controls.apply_again()

    def _ask_for_snapshot(self) -> None:
        if self._is_playing:
            self._wants_snapshot = True
        elif self._is_pumping:
            self._save_snapshot()
        else:
            self.notify("Stop the program first")

    def _save_snapshot(self) -> None:
        self._wants_snapshot = False
        try:
            self.notify(f"Saved {save_game(self.zx, self.file)}")
        except ZXBasicError as error:
            self.notify(str(error))

    def _load_snapshot(self) -> None:
        try:
            if not self.reload(path := latest_saved_game(self.file)):
                self.notify(f"Loaded {path}")
        except ZXBasicError as error:
            self.notify(str(error))

    # Events and drawing

    def _show_greeting(self, text: str) -> None:
        """The greeting stays until the user does something."""
        self._painter.greeting = f"{text}\nF1 lists the keys"

    def _respond(self) -> bool:
        self._take_events()
        self._show()
        return not self._must_stop

    def _wait_while_paused(self) -> None:
        while self._shortcuts.is_paused and not (self._wants_pause or self.is_needed()) and self._respond():
            self._controls.forget_taps()
            self._pace.restart()
            time.sleep(FRAME_SECONDS)

    def _take_events(self) -> None:
        for event in pygame.event.get():
            self._handle(event)

    def _handle(self, event: pygame.event.Event) -> None:
        if event.type == pygame.KEYDOWN:
            self._painter.greeting = ""
        if event.type == pygame.QUIT:
            self.quit()
        elif event.type == pygame.DROPFILE:
            self.reload(event.file)
        elif event.type in (pygame.WINDOWEXPOSED, pygame.WINDOWSIZECHANGED):
            self._view.invalidate()
        elif not self._shortcuts.handle(event, is_running=not self._is_pumping):
            self._controls.handle(event)

    def _show(self, at_normal_speed: bool = True) -> None:
        status = self._shortcuts.status
        self._view.set_title(f"{self.title} ({status})" if status else self.title)
        if self._pace.is_fast_forwarding and not self._shortcuts.is_paused:
            return
        paint = self._painter.paint if at_normal_speed else self._painter.paint_sparingly
        paint(self._view, self._shortcuts.panel)
