"""The terminal as the machine's front end: each frame it sounds, sleeps, takes keys and draws."""

import time
from collections.abc import Callable
from contextlib import ExitStack
from typing import TYPE_CHECKING, Self

from prompt_toolkit.keys import Keys as Key

from zxbasic.frontends.captions import Captions
from zxbasic.frontends.pace import Pace
from zxbasic.frontends.stage import Stage
from zxbasic.frontends.terminal.console import Console
from zxbasic.frontends.terminal.controls import Controls
from zxbasic.frontends.terminal.glyphs import FIRST_CHARACTER, Glyphs
from zxbasic.frontends.terminal.layout import COLUMNS, ROWS
from zxbasic.frontends.terminal.painter import CLEAR, Painter
from zxbasic.machine.font import FONT
from zxbasic.machine.sysvars import CHARS
from zxbasic.spectrum import Result, Spectrum

if TYPE_CHECKING:
    from zxbasic.frontends.audio import Speaker

HINTS = ("Ctrl-Q leave", "Esc BREAK", "F2 speed")
DRAW_SECONDS = 0.03  # the least time between two pictures, to spare a slow link
NOTICE_SECONDS = 6.0


class Terminal(Stage):
    """A machine's screen and keyboard in the user's terminal, for the length of a `with` block.

    `speed` is a multiple of the Spectrum's own, or None for flat out. `captions` shows what the speech
    unit says, and `kempston` makes the arrow keys and Tab a joystick.
    """

    has_keys = has_viewer = True

    def __init__(
        self,
        zx: Spectrum,
        *,
        speed: float | None = 1.0,
        mute: bool = False,
        captions: bool = False,
        kempston: bool = False,
    ) -> None:
        super().__init__(zx)
        self._console, self._controls = Console(), Controls(zx, kempston)
        self._pace, self._usual_speed = Pace(speed), speed or 1.0
        self._mute = mute
        self._speaker: Speaker | None = None
        self._captions = Captions()
        if captions:
            zx.listen(self._captions.hear)
        self._notice, self._notice_expires = "", 0.0
        self._glyphs = Glyphs(self._console.has_unicode)
        self._size, self._drawn = (0, 0), 0.0
        self._waiting = self._at_report = False
        self._restore = ExitStack()
        self._shortcuts: dict[str, Callable[[], None]] = {
            Key.ControlQ: self.quit,
            Key.ControlD: self.quit,
            Key.Escape: zx.press_break,
            Key.ControlC: self._interrupt,
            Key.ControlL: self._redraw,
            Key.F2: self._toggle_full_speed,
        }

    def __enter__(self) -> Self:
        with ExitStack() as restore:
            if not self._mute:
                from zxbasic.frontends.audio import Speaker

                self._speaker = restore.enter_context(Speaker(self.zx, self._pace.speed))
            restore.enter_context(self._console)
            self._draw()
            self.zx.attach(self)
            restore.callback(self.zx.attach, None)
            self._restore = restore.pop_all()
        return self

    def __exit__(self, *exception: object) -> None:
        self._restore.close()

    def notify(self, text: str) -> None:
        """Show a message in the panel for a few seconds."""
        self._notice, self._notice_expires = text.partition("\n")[0], time.monotonic() + NOTICE_SECONDS

    def _run(self) -> Result:
        self._at_report = False
        return self.zx.run()

    def _between_runs(self) -> Result | None:
        self._at_report = True
        return self.zx.command_line()

    def _attend(self) -> int:
        # The key that ends a wait is not hurried either, so that it is up again before the next wait.
        self._waiting = self.zx.idle or (self._waiting and self._controls.busy)
        speed = self._pace.speed_when(self._waiting)
        if self._speaker:
            self._speaker.update(speed)
        stride = self._pace.wait(self.zx.seconds, self._waiting, self._stay_alive)
        self._stay_alive()
        self._controls.apply(time.monotonic())
        return 1 if self._controls.busy else stride

    def _stay_alive(self) -> bool:
        """Attend to the user, and say whether the machine should go on."""
        now = time.monotonic()
        for press in self._console.read_keys():
            if shortcut := self._shortcuts.get(press.key):
                shortcut()
            else:
                self._at_report = False
                self._controls.handle(press, now)
        if self._console.gone:
            self.quit()
        elif now - self._drawn >= DRAW_SECONDS:
            self._draw()
        return not self._must_stop

    def _interrupt(self) -> None:
        """Ctrl-C is BREAK, and with nothing left to break it leaves."""
        if self._at_report:
            self.quit()
        else:
            self.zx.press_break()

    def _redraw(self) -> None:
        self._size = (0, 0)

    def _toggle_full_speed(self) -> None:
        self._pace.speed = None if self._pace.speed else self._usual_speed
        self.notify(f"Speed {self._pace.speed:g}" if self._pace.speed else "Full speed")

    def _draw(self) -> None:
        zx, size, changes = self.zx, self._console.size, ""
        if size != self._size:
            self._size, self._painter, changes = size, Painter(*size, self._glyphs), CLEAR
        self._glyphs.learn(self._font())
        changes += self._painter.border(zx.border) + self._painter.screen(zx.display, zx.flash)
        changes += self._painter.panel(self._paragraphs())
        if changes:
            self._console.write(changes)
        self._drawn = time.monotonic()

    def _font(self) -> bytes:
        memory = self.zx.memory
        start = memory[CHARS] + 256 * memory[CHARS + 1] + 8 * FIRST_CHARACTER
        return bytes(memory[start : start + len(FONT)])

    def _paragraphs(self) -> list[str]:
        layout, now = self._painter.layout, time.monotonic()
        hints = [*HINTS, ""] if layout.panel.height >= layout.screen.height else ["   ".join(HINTS)]
        notice = self._notice if now < self._notice_expires else ""
        message = self._captions.text(self.zx.seconds, now) or notice
        return [*hints, message if layout.fits else f"The picture needs {COLUMNS} columns and {ROWS} rows"]
