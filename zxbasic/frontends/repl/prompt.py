"""The console at a terminal, through prompt_toolkit."""

import asyncio
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from prompt_toolkit import PromptSession, print_formatted_text
from prompt_toolkit.completion import Completer
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import FormattedText
from prompt_toolkit.history import FileHistory, History, InMemoryHistory
from prompt_toolkit.utils import is_dumb_terminal

from zxbasic.errors import printable
from zxbasic.frontends.repl.completion import STYLE, BasicLexer, highlighted, syntax_hint
from zxbasic.frontends.repl.console import Console, Kind
from zxbasic.machine.clock import FRAME_SECONDS

PROMPT = "> "
MENU_ROWS = 5
_STYLES = {"text": "", "note": "class:note", "failure": "class:error", "error": "class:error"}


class Interrupted(Exception):
    """Ctrl-C was pressed at a prompt."""


class PendingPrompt:
    """A prompt that is polled with `answer`, so that the machine and its window can run in between."""

    def __init__(
        self, loop: asyncio.AbstractEventLoop, session: PromptSession[str], message: str, default: Document
    ) -> None:
        self._loop, self._app = loop, session.app
        self._task = loop.create_task(session.prompt_async(message, default=default, handle_sigint=False))

    def answer(self, wait: float | None) -> str | None:
        """The line, if it is entered within `wait` seconds. Raises Interrupted or EOFError."""
        self._loop.run_until_complete(asyncio.wait([self._task], timeout=wait))
        return self._task.result() if self._task.done() else None

    def cancel(self) -> None:
        with suppress(Interrupted, EOFError, OSError):
            while self.answer(FRAME_SECONDS / 20) is None:
                if self._app.is_running and not self._app.is_done:
                    self._app.exit(result="")


class Prompt(Console):
    """The console at a terminal. At the prompt it calls `while_waiting` each frame, while that is true."""

    def __init__(self, history: Path, completer: Completer) -> None:
        super().__init__()
        self.while_waiting: Callable[[], bool] = lambda: False
        self._loop = asyncio.new_event_loop()
        self._offered = Document()
        self._submitted: str | None = None
        self._answers: PromptSession[str] = PromptSession(interrupt_exception=Interrupted)
        self._lines: PromptSession[str] = PromptSession(
            history=_open_history(history),
            completer=completer,
            lexer=BasicLexer(),
            style=STYLE,
            complete_while_typing=False,
            reserve_space_for_menu=MENU_ROWS,
            enable_history_search=True,
            enable_suspend=True,
            rprompt=self._hint,
            interrupt_exception=Interrupted,
        )

    def close(self) -> None:
        self._loop.close()

    def read(self) -> str | None:
        self.end_row()
        question = PendingPrompt(self._loop, self._lines, PROMPT, self._offered)
        self._offered = Document()
        try:
            while self._submitted is None:
                is_busy = self.while_waiting()
                if (line := question.answer(FRAME_SECONDS if is_busy else None)) is not None:
                    return line
            line, self._submitted = self._submitted, None
            self._offered = self._lines.default_buffer.document
            self._lines.default_buffer.text = line  # so that the terminal shows what was taken
            return line
        except Interrupted:
            return ""
        except EOFError:
            return None
        finally:
            question.cancel()

    def submit(self, command: str) -> None:
        """Make `read` return a command as if it were typed. What the user was typing comes back after it."""
        self._submitted = command

    def ask(self, prompt: str, answer: str) -> PendingPrompt:
        """Begin to ask for an answer to INPUT."""
        self.end_row()
        return PendingPrompt(
            self._loop,
            self._answers,
            printable(prompt).lstrip() or "? ",
            Document("" if is_dumb_terminal() else answer),
        )

    def offer(self, text: str, cursor: int | None = None) -> bool:
        if is_dumb_terminal():
            return False  # it would not show the text
        self._offered = Document(text, None if cursor is None else min(cursor, len(text)))
        return True

    @property
    def has_offer(self) -> bool:
        return bool(self._offered.text)

    def _show(self, rows: list[str], kind: Kind) -> None:
        pieces = FormattedText()
        for row in rows:
            pieces += [*(highlighted(row) if kind == "basic" else [(_STYLES[kind], row)]), ("", "\n")]
        print_formatted_text(pieces, end="", style=STYLE, output=self._lines.output)
        sys.stdout.flush()

    def _hint(self) -> FormattedText:
        typed = self._lines.default_buffer.document.current_line_before_cursor
        return FormattedText([] if self._lines.app.is_done else [("class:note", syntax_hint(typed))])


class _ForgivingHistory(FileHistory):
    def store_string(self, string: str) -> None:
        with suppress(OSError):  # a full disk must not cost the line that was typed
            super().store_string(string)


def _open_history(path: Path) -> History:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.open("a+b").close()
    except OSError:
        return InMemoryHistory()
    return _ForgivingHistory(path)
