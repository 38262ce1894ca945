"""The REPL's front end at a terminal. It opens the window and the speaker when a program needs them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from zxbasic.analysis.needs import Need, needs
from zxbasic.errors import ZXBasicError
from zxbasic.frontends.host.interactive import open_window
from zxbasic.frontends.host.options import FLAT_OUT, HostOptions
from zxbasic.frontends.host.pace import Pace
from zxbasic.frontends.repl.prompt import Interrupted, PendingPrompt, Prompt
from zxbasic.frontends.terminal.controls import RawKeyReader
from zxbasic.language import ast
from zxbasic.machine.clock import FRAME_SECONDS
from zxbasic.machine.keyboard import END
from zxbasic.spectrum import Spectrum

if TYPE_CHECKING:
    from zxbasic.frontends.sound.audio import Speaker
    from zxbasic.frontends.window import Window

GAME = Need.SCREEN | Need.KEYS  # a run that needs both is taken for a game
SCREENFUL = 704  # characters
LAST_ROWS = 3  # of a game's text, shown in the terminal when it ends
PROMPT_SECONDS = 0.005  # how long each frame waits for an answer to INPUT


class TerminalFrontEnd:
    """Passes printed text to the terminal, asks for INPUT there, and keeps the machine to its speed."""

    has_keys = True
    has_viewer = False  # the terminal keeps what scrolls away, so "scroll?" waits only in a game

    def __init__(self, zx: Spectrum, prompt: Prompt, options: HostOptions) -> None:
        self._zx, self._prompt, self._options = zx, prompt, options
        self._pace = Pace(options.speed_in("terminal"))
        self._needs = Need.NOTHING
        self._window: Window | None = None
        self._speaker: Speaker | None = None
        self._keys: RawKeyReader | None = None
        self._question: PendingPrompt | None = None
        self._asked = self._held_back = ""
        self._lacks_display = False
        self._is_typing_in_window = False  # its command line is offered, as well as the terminal's prompt
        self._has_window_line = False  # the REPL is taking a line from there
        self._is_running = False
        zx.attach(self)
        prompt.while_waiting = self._respond

    @property
    def speed(self) -> float | None:
        return self._window.speed if self._window else self._pace.speed

    @speed.setter
    def speed(self, speed: float | None) -> None:
        self._pace = Pace(speed)
        if self._window:
            self._window.speed = speed

    def open_window(self) -> None:
        """Raises ZXBasicError if there is no display."""
        if self._window:
            return
        # The REPL has a speaker of its own, and may open other files than the one that it began with.
        options = self._options._replace(speed=self.speed or FLAT_OUT, mute=True, file=None)
        window = open_window(self._zx, options)
        window.load = lambda path: self._prompt.submit(f'.open "{path}"')
        window.save = lambda: self._prompt.submit(".save")
        window.recover = lambda: self._prompt.submit(".recover")
        self._window = window
        self._zx.attach(self)

    def close_window(self) -> None:
        if window := self._window:
            self._window, self._pace = None, Pace(window.speed)
            window.close()
            self._zx.attach(self)

    def close(self) -> None:
        self.close_window()
        if self._speaker:
            self._speaker.close()

    def begin_run(self) -> None:
        self._is_running, self._is_typing_in_window = True, self._has_window_line
        self._has_window_line = False
        self._zx.observer = self._observe
        self._pace.restart()
        if self._speaker:
            self._speaker.update(self.speed)
        if self._options.currah:
            self._open_speaker()

    def end_run(self) -> None:
        self._is_running = False
        self._drop_question()
        self._drop_keys()
        self._pass_on_text()
        self._needs, self.has_viewer = Need.NOTHING, False
        self._pass_on_text()
        if self._window and self._window.closed:
            self.close_window()

    def frame(self) -> int:
        zx = self._zx
        if self._is_running:
            self._ask_for_input()
        if self._speaker:
            self._speaker.update(self.speed)
        if self._window:
            return self._window.frame()
        self._pace.note_keys(zx.idle, self._keys is not None and self._keys.is_key_down)
        frames = self._pace.wait(zx.seconds)
        if Need.KEYS in self._needs and not zx.editing:
            self._keys = self._keys or RawKeyReader(zx, self._options.kempston)
            return 1 if self._keys.update() else frames
        return frames

    def _observe(self, statement: ast.Statement) -> None:
        """Open whatever a statement needs, when the run first reaches it."""
        need = needs(statement)
        self._needs |= need
        if Need.SOUND in need:
            self._open_speaker()
        if need & GAME and not self._lacks_display:
            self._try_window()
        if self._window and GAME in self._needs and not self.has_viewer:
            self._pass_on_text()
            self.has_viewer = True

    def _try_window(self) -> None:
        try:
            self.open_window()
        except ZXBasicError as error:
            self._lacks_display = True
            self._pass_on_text()
            self._prompt.say(f"Note: {error}.\nKeys are read from here; .screen shows the picture.", "note")

    def _open_speaker(self) -> None:
        if not self._speaker and not self._options.mute:
            from zxbasic.frontends.sound.audio import Speaker

            self._speaker = Speaker(self._zx, self.speed)

    def _respond(self) -> bool:
        """Keep the window and the sound working at the prompt. Returns whether there is either."""
        if self._speaker:
            self._speaker.update(None)
        if self._window:
            self._take_window_typing(self._window.pump())
        if self._window and self._window.closed:
            self.close_window()
        return bool(self._window or self._speaker)

    def _take_window_typing(self, typed: str) -> None:
        """From its first key on, the window has a command line, whose lines go to the REPL as if typed."""
        zx = self._zx
        if self._has_window_line:  # it ran nothing, so it was stored
            self._has_window_line = False
            zx.show_program()
        zx.type(typed)
        self._is_typing_in_window |= bool(typed)
        if self._is_typing_in_window and (line := zx.read_line(FRAME_SECONDS)) is not None:
            self._has_window_line = True
            self._prompt.submit(line)
        zx.read_output()  # the automatic listing is not for the terminal

    def _pass_on_text(self) -> None:
        """Show printed text. A game prints all the time, so only its last rows are kept, for when it ends."""
        text, self._held_back = self._held_back + self._zx.read_output(), ""
        if self.has_viewer:
            self._held_back = "".join(text[-SCREENFUL:].splitlines(keepends=True)[-LAST_ROWS:])
        elif text:
            self._drop_question()
            self._prompt.write(text)

    def _ask_for_input(self) -> None:
        """INPUT may be answered at the terminal or in the window, whichever comes first."""
        zx = self._zx
        self._pass_on_text()
        if not zx.editing or zx.question != self._asked:
            self._drop_question()
        if not zx.editing:
            return
        self._drop_keys()
        if not self._question:
            if zx.edit_line:
                self._prompt.say("INPUT wants a number here, or an expression that gives one.", "error")
            self._question, self._asked = self._prompt.ask(zx.question, zx.edit_line), zx.question
        try:
            if (answer := self._question.answer(PROMPT_SECONDS)) is None:
                return
            zx.type(END + "\b" * len(zx.edit_line) + answer + "\n")
        except (Interrupted, EOFError):
            zx.press_break()
        self._question = None

    def _drop_question(self) -> None:
        question, self._question = self._question, None
        if question:
            question.cancel()

    def _drop_keys(self) -> None:
        keys, self._keys = self._keys, None
        if keys:
            keys.close()
