"""The text of a line of BASIC or of a comment, and where in its file each character stands."""

from bisect import bisect_right
from typing import NamedTuple

from zxbasic.errors import Diagnostic, Severity, Span


class Comment(NamedTuple):
    """A row that is no part of any line. Directives, and BASin's headers, are comments too."""

    file: str
    row: int
    text: str

    @property
    def span(self) -> Span:
        return Span(self.file, self.row, indent(self.text) + 1, self.row, len(self.text.rstrip()) + 1)

    def diagnostic(self, message: str, severity: Severity = "warning") -> Diagnostic:
        return Diagnostic(message, self.span, severity)


class Expansion(NamedTuple):
    """The indexes in a line's text of what a `#define` put there, and those of the word that was written."""

    start: int
    end: int
    written_start: int
    written_end: int


class _JoinedRow(NamedTuple):
    """From the index `start` on, a line's text comes from this row and column of the file."""

    start: int
    row: int
    column: int = 1


class LineText:
    """The text of one line of BASIC, with its number. `row` is the first row that it came from."""

    def __init__(self, file: str, row: int, text: str) -> None:
        self.file, self.row, self.text = file, row, text
        self.expansions: list[Expansion] = []
        self._rows = [_JoinedRow(0, row)]
        self._unexpanded = ""
        self._last_row_length = len(text)

    @property
    def written(self) -> str:
        """The text with its defined words as they were written."""
        return self._unexpanded if self.expansions else self.text

    @property
    def whole_rows(self) -> Span:
        return Span(self.file, self.row, 1, self.last_row, self._last_row_length + 1)

    @property
    def last_row(self) -> int:
        return self._rows[-1].row

    @property
    def row_count(self) -> int:
        return len(self._rows)

    def extend(self, row: int, text: str, separator: str = "", margin: int = 0) -> None:
        """Join a row to the line, without its first `margin` characters."""
        self._rows.append(_JoinedRow(len(self.text) + len(separator), row, 1 + margin))
        self.text += separator + text[margin:]
        self._last_row_length = len(text)

    def extend_wrapped(self, row: int, text: str) -> None:
        """Join a row that was broken off between words, and perhaps indented."""
        self.text = self.text.rstrip()
        self.extend(row, text, " ", indent(text))

    def expand(self, words: list[tuple[int, int, str]]) -> None:
        """Replace defined words, each given by its start, its end and its new text, from left to right."""
        pieces, done, growth = [], 0, 0
        for start, end, value in words:
            self.expansions.append(Expansion(start + growth, start + growth + len(value), start, end))
            pieces += [self.text[done:start], value]
            done, growth = end, growth + len(value) - (end - start)
        self._unexpanded, self.text = self.text, "".join([*pieces, self.text[done:]])

    def expansion_at(self, index: int) -> Expansion | None:
        """The expansion that put a character in the text, if it was not written there."""
        earlier = self._last_expansion(index)
        return earlier if earlier and index < earlier.end else None

    def span(self, start: int = 0, end: int | None = None) -> Span:
        """Where `text[start:end]` is in the file. Any part of an expansion stands at its defined word."""
        end = len(self.text.rstrip()) if end is None else end
        if len(self._rows) == 1 and not self.expansions:  # an editor asks for the span of every word
            return Span(self.file, self.row, start + 1, self.row, max(start, end) + 1)
        row, column = self._row_and_column(self._written_range(start)[0])
        if end <= start:
            return Span(self.file, row, column, row, column)
        end_row, last_column = self._row_and_column(self._written_range(end - 1)[1])
        return Span(self.file, row, column, end_row, last_column + 1)

    def _last_expansion(self, index: int) -> Expansion | None:
        count = bisect_right(self.expansions, index, key=lambda expansion: expansion.start)
        return self.expansions[count - 1] if count else None

    def _written_range(self, index: int) -> tuple[int, int]:
        """The first and last characters, in the text as it was written, that gave this character."""
        if earlier := self._last_expansion(index):
            if index < earlier.end:
                return earlier.written_start, earlier.written_end - 1
            index += earlier.written_end - earlier.end
        return index, index

    def _row_and_column(self, index: int) -> tuple[int, int]:
        joined = max(joined for joined in self._rows if joined.start <= index)
        return joined.row, index - joined.start + joined.column


def indent(row: str) -> int:
    return len(row) - len(row.lstrip())
