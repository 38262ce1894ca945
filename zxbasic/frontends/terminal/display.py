"""The terminal as the machine's front end: each frame it plays sound, sleeps, takes keys and draws."""

import os
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Self

from prompt_toolkit.input import create_input
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.keys import Keys as Key
from prompt_toolkit.output import create_output

from zxbasic.errors import ZXBasicError
from zxbasic.frontends.host.interactive import InteractiveRunner
from zxbasic.frontends.host.options import HostOptions
from zxbasic.frontends.sound.live import Captions
from zxbasic.frontends.terminal.controls import TerminalKeys
from zxbasic.frontends.terminal.glyphs import CellCharacters
from zxbasic.frontends.terminal.painter import CLEAR, TerminalPainter
from zxbasic.machine.display import COLUMNS, ROWS
from zxbasic.spectrum import Result, Spectrum

HINTS = ("Ctrl-Q leave", "Esc BREAK", "F2 speed")
DRAW_SECONDS = 0.03  # the least time between two pictures, to spare a slow link
NOTICE_SECONDS = 6.0

ESCAPE_SECONDS = 0.05  # with nothing after it for this long, Esc is a key and not the start of a sequence


class Terminal(InteractiveRunner):
    """A machine's screen and keyboard in the user's terminal, for the length of a `with` block."""

    def __init__(self, zx: Spectrum, options: HostOptions) -> None:
        super().__init__(zx, options, "terminal")
        self._terminal, self._controls = RawTerminal(), TerminalKeys(zx, options.kempston)
        self._captions = Captions()
        if options.currah:
            zx.listen(self._captions.hear)
        self._notice, self._notice_expires = "", 0.0
        self._glyphs = CellCharacters(self._terminal.has_unicode)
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
        self._controls.update(time.monotonic())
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
            self._size, self._painter, changes = size, TerminalPainter(*size, self._glyphs), CLEAR
        if not self._pace.is_fast_forwarding:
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
        message = "Skipping ahead" if self._pace.is_fast_forwarding else message
        return [*hints, message if layout.fits else f"The picture needs {COLUMNS} columns and {ROWS} rows"]


class RawTerminal:
    """The user's terminal, taken over for the length of a `with` block and then put back as it was."""

    def __init__(self) -> None:
        # If the program came through standard input, keys are read from the terminal that shows it.
        self._input = create_input(sys.stdin if sys.stdin and sys.stdin.isatty() else sys.stdout)
        self._output = create_output(sys.stdout)
        self._restore = ExitStack()
        self._quiet_since: float | None = None

    def __enter__(self) -> Self:
        output = self._output
        self._restore.enter_context(self._input.raw_mode())
        self._restore.callback(self._leave_screen)
        output.enter_alternate_screen()
        output.hide_cursor()
        output.disable_autowrap()
        output.enable_bracketed_paste()
        return self

    def __exit__(self, *_: object) -> None:
        self._restore.close()

    @property
    def size(self) -> tuple[int, int]:
        """Columns and rows."""
        size = self._output.get_size()
        return size.columns, size.rows

    @property
    def has_unicode(self) -> bool:
        return "⣿▚".encode(self._output.encoding(), "replace").decode(self._output.encoding()) == "⣿▚"

    @property
    def gone(self) -> bool:
        """Whether the terminal has hung up."""
        return self._input.closed

    def write(self, text: str) -> None:
        self._output.write_raw(text)
        self._output.flush()

    def read_keys(self) -> list[KeyPress]:
        """What has been typed, without waiting."""
        keys, now = self._input.read_keys(), time.monotonic()
        if keys:
            self._quiet_since = None
        elif self._quiet_since is None:
            self._quiet_since = now
        elif now - self._quiet_since >= ESCAPE_SECONDS:
            self._quiet_since = None
            return self._input.flush_keys()
        return keys

    def _leave_screen(self) -> None:
        output = self._output
        output.reset_attributes()
        output.erase_screen()
        output.disable_bracketed_paste()
        output.enable_autowrap()
        output.show_cursor()
        output.quit_alternate_screen()
        with suppress(OSError):  # it has hung up
            output.flush()
