"""How far a run has got."""

from collections import deque
from collections.abc import MutableSequence
from typing import Any

from zxbasic.runtime.state.lines import Statement


class EditLine:
    """A line that is being typed on the lower screen, from `start`. `quote` is shown at both ends of it."""

    def __init__(self, start: tuple[int, int], quote: bytes) -> None:
        self.start = self.end = start  # row and column
        self.quote, self.text, self.cursor = quote, "", 0
        self.is_refused = False
        self.is_shown = False  # as it now stands

    def set_text(self, text: str) -> None:
        self.text, self.cursor = text, len(text)


class Progress:
    def __init__(self) -> None:
        self.began = 0.0  # the clock's seconds at the start of the run
        self.executed = 0  # statements since then
        self.executed_earlier = 0  # and in all the runs before it
        self.current: Statement | None = None
        self.edit_line: EditLine | None = None  # of the INPUT or command that is being typed
        self.leave_expression()

    def leave_expression(self) -> None:
        """Drop what is kept only while an expression is being evaluated."""
        self.calls: list[Any] = []  # each running FN, or None for VAL; innermost last
        self.stray_values: MutableSequence[Any] = deque(maxlen=0)  # see expressions/stray_values.py

    @property
    def running_function(self) -> Any:
        """The innermost FN, or None."""
        return next(filter(None, reversed(self.calls)), None) if self.calls else None

    @property
    def line_number(self) -> int:
        """The line that is running, as a report gives it."""
        number = self.current.line.number if self.current else 0
        return number if number < 0x8000 else 0
