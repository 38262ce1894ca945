"""A file's text, addressed by the rows and columns that the reader of listings gives."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping

from zxbasic.errors import Span
from zxbasic.source.rows import ROW_END, split_rows

Edit = tuple[Span, str]  # some text, and what replaces it


class FileText:
    """Converts between rows and columns, which count from 1, and indexes into `text`.

    A form feed takes no column, and nor does a byte order mark.
    """

    def __init__(self, text: str) -> None:
        self.text, self.rows = text, split_rows(text)
        self._row_starts = [
            int(text.startswith("\ufeff")),
            *(end.end() for end in re.finditer(ROW_END, text)),
        ]

    def index(self, row: int, column: int) -> int:
        """The index of a row and column. One beyond the end of its row, or of the text, is at that end."""
        if row > len(self.rows):
            return len(self.text)
        index = self._row_starts[max(row, 1) - 1]
        while self.text.startswith("\f", index):
            index += 1
        columns = min(column - 1, len(self.rows[max(row, 1) - 1]))
        while columns > 0:
            index, columns = index + columns, self.text.count("\f", index, index + columns)
        return index

    def place(self, index: int) -> tuple[int, int]:
        """The row and column of the character at an index."""
        row = max(1, bisect_right(self._row_starts, index))
        before = self.text[self._row_starts[row - 1] : index]
        return row, 1 + len(before) - before.count("\f")

    def range(self, span: Span) -> tuple[int, int]:
        """The indexes of a span's start and end. One that has no end is empty."""
        start = self.index(span.row, span.column)
        return start, self.index(span.end_row, span.end_column) if span.end_row else start

    def text_of(self, span: Span) -> str:
        return self.text[slice(*self.range(span))]

    def edited(self, edits: Iterable[Edit]) -> str:
        pieces, done = [], 0
        for span, replacement in sorted(set(edits)):
            start, end = self.range(span)
            pieces += [self.text[done:start], replacement]
            done = end
        return "".join([*pieces, self.text[done:]])


def edited(texts: Mapping[str, str], edits: list[Edit]) -> dict[str, str]:
    """The text of each file, after those of the edits that are in it."""
    return {
        file: FileText(text).edited(edit for edit in edits if edit[0].file == file)
        for file, text in texts.items()
    }
