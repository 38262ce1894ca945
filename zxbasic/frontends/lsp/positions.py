"""The protocol's positions, and how they differ from the rows and columns of a `Span`.

They count from 0, in units of the agreed encoding, which is UTF-16 unless the editor prefers another.
Only CR and LF end their lines.
"""

import re
from bisect import bisect_right
from functools import cached_property
from itertools import pairwise

from lsprotocol import types

from zxbasic.errors import Span
from zxbasic.tools.editing import FileText

_UNIT_SIZES = {"utf-8": 1, "utf-16": 2, "utf-32": 4}


class Positions:
    """Converts places in one text."""

    def __init__(self, text: str, encoding: str) -> None:
        self._text = text
        self._codec = encoding if encoding == "utf-8" else f"{encoding}-le"
        self._unit_size = _UNIT_SIZES[encoding]
        self._line_starts = [0, *(end.end() for end in re.finditer("\r\n|\r|\n", text))]

    @cached_property
    def _page(self) -> FileText:
        return FileText(self._text)

    @cached_property
    def _plain_rows(self) -> set[int]:
        """The rows that are each a line of the protocol too, with one unit for each column."""
        if any(mark in self._text for mark in ("\r\r", *"\f\x85\u2028\u2029")):
            return set()
        lines = pairwise([*self._line_starts, len(self._text)])
        return {row for row, (start, end) in enumerate(lines, 1) if self._text[start:end].isascii()}

    def index(self, position: types.Position) -> int:
        """The index in the text. A position beyond the end of its line is at that end."""
        if position.line >= len(self._line_starts):
            return len(self._text)
        start, end = [*self._line_starts[position.line : position.line + 2], len(self._text)][:2]
        before = self._encoded(self._text[start:end].rstrip("\r\n"))[: position.character * self._unit_size]
        return start + len(before.decode(self._codec, "ignore"))

    def place(self, position: types.Position) -> tuple[int, int]:
        """The row and the column."""
        return self._page.place(self.index(position))

    def position(self, row: int, column: int) -> tuple[int, int]:
        """The line and the character."""
        if row in self._plain_rows:
            return row - 1, column - 1
        index = self._page.index(row, column)
        line = bisect_right(self._line_starts, index) - 1
        return line, len(self._encoded(self._text[self._line_starts[line] : index])) // self._unit_size

    def range(self, span: Span) -> types.Range:
        start = self.position(span.row, span.column)
        end = self.position(span.end_row, span.end_column) if span.end_row else start
        return types.Range(types.Position(*start), types.Position(*end))

    def _encoded(self, text: str) -> bytes:
        return text.encode(self._codec, "replace")  # half of a surrogate pair is one unit
