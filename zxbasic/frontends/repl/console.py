"""The REPL's input and output in their plain form, for a pipe. At a terminal, `Prompt` extends `Console`."""

import sys
from collections.abc import Iterator
from typing import Literal

from zxbasic.errors import printable
from zxbasic.frontends.host.pace import Pace
from zxbasic.spectrum import Spectrum

Kind = Literal["text", "basic", "failure", "note", "error"]  # a failure is a report of a BASIC error


class Console:
    """Lines in and text out, with no prompts or escape codes. Notes and errors go to standard error."""

    def __init__(self) -> None:
        self.is_mid_row = False
        self.is_piped = not (sys.stdin and sys.stdin.isatty())

    def read(self) -> str | None:
        """The next line, or several that were pasted; None when there are no more."""
        row = sys.stdin.readline() if sys.stdin else ""
        return row.rstrip("\r\n").removeprefix("\ufeff") if row else None

    def offer(self, text: str, cursor: int | None = None) -> bool:
        """Put text at the next prompt for editing, and say whether there is a prompt to put it at."""
        return False

    @property
    def has_offer(self) -> bool:
        """Whether there is text for the next prompt already."""
        return False

    def write(self, text: str) -> None:
        """Show text that the program printed."""
        if text:
            sys.stdout.write(text)
            sys.stdout.flush()
            self.is_mid_row = not text.endswith("\n")

    def end_row(self) -> None:
        if self.is_mid_row:
            self.write("\n")

    def say(self, text: str, kind: Kind = "text") -> None:
        """Show a message from the REPL itself, starting on a new row."""
        self.end_row()
        self._show([printable(row) for row in text.split("\n")], kind)

    def _show(self, rows: list[str], kind: Kind) -> None:
        print(*rows, sep="\n", file=sys.stderr if kind in ("note", "error") else sys.stdout, flush=True)


class PipeFrontEnd:
    """The machine's front end through a pipe. It passes on printed text, and gives INPUT the next rows."""

    has_keys = has_viewer = False

    def __init__(self, console: Console) -> None:
        self._console, self._pace = console, Pace(None)

    def connect(self, zx: Spectrum) -> None:
        self._zx = zx
        zx.attach(self)

    def frame(self) -> int:
        self._pass_on_text()
        return self._pace.wait(self._zx.seconds)

    def answers(self) -> Iterator[str]:
        """The answers for INPUT. Printed text is sent first, as the other end may be waiting to read it."""
        while True:
            self._pass_on_text()
            if (row := self._console.read()) is None:
                return
            yield row

    def _pass_on_text(self) -> None:
        self._console.write(self._zx.read_output())
