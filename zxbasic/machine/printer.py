"""The ZX Printer's paper, kept both as dots and as text."""

from collections import deque
from collections.abc import Iterable

_MOST_LINES = 20_000  # of text; about three rolls


class Printer:
    def __init__(self) -> None:
        self._rows: deque[bytes] = deque(maxlen=8 * _MOST_LINES)
        self._lines: deque[str] = deque(maxlen=_MOST_LINES)

    @property
    def rows(self) -> list[bytes]:
        """Each row of 256 dots, as 32 bytes."""
        return list(self._rows)

    @property
    def text(self) -> str:
        """What LPRINT, LLIST and COPY have printed, as far as it is text."""
        return "".join(line + "\n" for line in self._lines)

    def feed(self, rows: Iterable[bytes], lines: Iterable[str]) -> None:
        self._rows.extend(rows)
        self._lines.extend(lines)
