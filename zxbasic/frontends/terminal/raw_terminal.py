"""The user's terminal, taken over for the length of a `with` block and then put back as it was."""

import sys
import time
from contextlib import ExitStack, suppress
from typing import Self

from prompt_toolkit.input import create_input
from prompt_toolkit.key_binding import KeyPress
from prompt_toolkit.output import create_output

ESCAPE_SECONDS = 0.05  # with nothing after it for this long, Esc is a key and not the start of a sequence


class RawTerminal:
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
