"""The terminal as the machine's front end: each frame it plays sound, sleeps, takes keys and draws."""

import os
import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import Self

from prompt_toolkit.keys import Keys as Key

from zxbasic.errors import ZXBasicError
from zxbasic.frontends.common.interactive import InteractiveRunner
from zxbasic.frontends.sound.captions import Captions
from zxbasic.frontends.terminal.controls import Controls
from zxbasic.frontends.terminal.glyphs import Glyphs
from zxbasic.frontends.terminal.painter import CLEAR, Painter
from zxbasic.frontends.terminal.raw_terminal import RawTerminal
from zxbasic.machine.display import COLUMNS, ROWS
from zxbasic.spectrum import Result, Spectrum

HINTS = ("Ctrl-Q leave", "Esc BREAK", "F2 speed")
DRAW_SECONDS = 0.03  # the least time between two pictures, to spare a slow link
NOTICE_SECONDS = 6.0


class Terminal(InteractiveRunner):
    """A machine's screen and keyboard in the user's terminal, for the length of a `with` block.

    `speed` is a multiple of the Spectrum's own, or None for flat out. `captions` shows what the speech
    unit says, and `kempston` makes the arrow keys and Tab a joystick.
    """

    def __init__(
        self,
        zx: Spectrum,
        *,
        speed: float | None = 1.0,
        mute: bool = False,
        captions: bool = False,
        kempston: bool = False,
    ) -> None:
        super().__init__(zx, speed, mute)
        self._terminal, self._controls = RawTerminal(), Controls(zx, kempston)
        self._captions = Captions()
        if captions:
            zx.listen(self._captions.hear)
        self._notice, self._notice_expires = "", 0.0
        self._glyphs = Glyphs(self._terminal.has_unicode)
        self._size, self._drawn = (0, 0), 0.0
        self._at_report = False
        self._restore = ExitStack()
        self._shortcuts: dict[str, Callable[[], object]] = {
            Key.ControlQ: self.quit,
            Key.ControlD: self.quit,
            Key.Escape: zx.press_break,
            Key.ControlC: self._interrupt,
            Key.ControlS: lambda: self.save(),
            Key.ControlR: lambda: zx.editing and self.recover(),
            Key.ControlL: self._redraw,
            Key.F2: lambda: self.notify(self._pace.toggle_full_speed()),
        }

    def __enter__(self) -> Self:
        with ExitStack() as restore:
            self._attach()  # first, so that a notice about sound stays on the user's own screen
            restore.callback(self._detach)
            restore.enter_context(self._terminal)
            self._draw()
            self._restore = restore.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        self._restore.close()

    def notify(self, text: str) -> None:
        """Show a message in the panel for a few seconds."""
        self._notice, self._notice_expires = text.partition("\n")[0], time.monotonic() + NOTICE_SECONDS

    def reload(self, path: str | os.PathLike[str]) -> ZXBasicError | None:
        self._notice = ""  # it may be about a mistake that the new file corrects
        return super().reload(path)

    def _run(self) -> Result:
        self._at_report = False
        return super()._run()

    def _between_runs(self) -> Result | None:
        self._at_report = True
        return super()._between_runs()

    def _do_frame(self) -> int:
        frames = self._keep_pace(self._controls.is_key_down)
        self._respond()
        self._controls.apply(time.monotonic())
        return 1 if self._controls.is_tapping else frames

    def _respond(self) -> bool:
        now = time.monotonic()
        for press in self._terminal.read_keys():
            if shortcut := self._shortcuts.get(press.key):
                shortcut()
            else:
                self._at_report = False
                self._controls.handle(press, now)
        if self._terminal.gone:
            self.quit()
        elif now - self._drawn >= DRAW_SECONDS:
            self._draw()
        return not self._must_stop

    def _interrupt(self) -> None:
        """Ctrl-C is BREAK. Once the program has ended, it leaves."""
        if self._at_report:
            self.quit()
        else:
            self.zx.press_break()

    def _redraw(self) -> None:
        self._size = (0, 0)

    def _draw(self) -> None:
        zx, size, changes = self.zx, self._terminal.size, ""
        if size != self._size:
            self._size, self._painter, changes = size, Painter(*size, self._glyphs), CLEAR
        if not self._pace.is_hurrying:
            self._glyphs.learn(*zx.fonts, declared=zx.assets.font and zx.assets.font.data)
            changes += self._painter.border(zx.border) + self._painter.screen(zx.display, zx.flash)
        changes += self._painter.panel(self._paragraphs())
        if changes:
            self._terminal.write(changes)
        self._drawn = time.monotonic()

    def _paragraphs(self) -> list[str]:
        layout, now = self._painter.layout, time.monotonic()
        hints = [*HINTS, ""] if layout.panel.height >= layout.screen.height else ["   ".join(HINTS)]
        notice = self._notice if now < self._notice_expires else ""
        message = self._captions.text(self.zx.seconds, now) or notice
        message = "Skipping ahead" if self._pace.is_hurrying else message
        return [*hints, message if layout.fits else f"The picture needs {COLUMNS} columns and {ROWS} rows"]
