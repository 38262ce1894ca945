"""Automatic line numbers, as `.auto` gives them."""

import re

from zxbasic.frontends.repl.console import Console
from zxbasic.language.lines import LAST_LINE
from zxbasic.source.lister import editable_line
from zxbasic.spectrum import Spectrum


class AutoNumbering:
    """Call `offer` before each prompt, and pass what is typed through `numbered`."""

    def __init__(self, zx: Spectrum, console: Console) -> None:
        self._zx, self._console = zx, console
        self._next: int | None = None  # None while it is off
        self._step = 0
        self._was_offered = False

    def start(self, first: int, step: int) -> None:
        self._next, self._step = first, step

    def offer(self) -> None:
        """Put the next number at the prompt. A line that exists comes with it, so as not to be lost."""
        if self._next is not None and self._next > LAST_LINE:
            self._stop(f"line numbers go up to {LAST_LINE}")
        if self._next is None or self._console.has_offer:
            return
        text = (
            editable_line(self._next, self._zx.lines[self._next], self._zx.source_map)
            if self._next in self._zx.lines
            else f"{self._next} "
        )
        self._was_offered = self._console.offer(text)

    def numbered(self, text: str) -> str:
        """Typed or pasted text with a number on each row. An empty line or a command turns numbering off."""
        if self._next is None:
            return text
        if not text.strip() or (self._was_offered and not re.match(r"\s*[0-9]", text)):
            self._next = None
            return text
        if self._was_offered:  # a listing that has its own numbers may be pasted after the one on offer
            text = re.sub(rf"^{self._next} +(?=[0-9]+ )", "", text)
        return "\n".join(map(self._numbered_row, re.split(r"(?<!\\)\n", text)))

    def _numbered_row(self, row: str) -> str:
        if self._next is None or not row.strip():
            return row
        if typed := re.match(r"\s*([0-9]{1,9})\s*(.*)", row):
            self._next = int(typed[1]) + self._step if typed[2] else None
            return row if typed[2] else ""  # a bare number would delete its line
        if row.lstrip().startswith("."):
            self._next = None
            return row
        number, self._next = self._next, self._next + self._step
        if number in self._zx.lines:
            self._console.say(f"There is a line {number} already, so this was not stored: {row}", "error")
            return ""
        return f"{number} {row}"

    def _stop(self, cause: str) -> None:
        self._next = None
        self._console.say(f"Automatic numbering has stopped: {cause}.", "note")
