"""The text of a line of BASIC, and where in its file each character stands."""

from typing import NamedTuple


class Span(NamedTuple):
    """From `start` on, a line's text comes from this row and column of the file."""

    start: int
    row: int
    column: int = 1


class Source:
    """The text of one line of BASIC, number and all, and the rows of the file that it came from."""

    def __init__(self, row: int, text: str) -> None:
        self.text = text
        self.spans = [Span(0, row)]

    @property
    def row(self) -> int:
        return self.spans[0].row

    @property
    def last_row(self) -> int:
        return self.spans[-1].row

    def extend(self, row: int, text: str, glue: str = "", margin: int = 0) -> None:
        self.spans.append(Span(len(self.text) + len(glue), row, 1 + margin))
        self.text += glue + text[margin:]

    def extend_wrapped(self, row: int, text: str) -> None:
        """Join a row that was broken off between words, and perhaps indented."""
        self.text = self.text.rstrip()
        self.extend(row, text, " ", indent(text))

    def place(self, index: int) -> tuple[int, int]:
        """The row and column, both from 1, of a character of the text."""
        span = max(span for span in self.spans if span.start <= index)
        return span.row, index - span.start + span.column


def indent(row: str) -> int:
    return len(row) - len(row.lstrip())
