"""The ZX Printer's paper, kept both as dots and as text."""

from collections.abc import Callable, Iterable, Sequence

from zxbasic.copying import Record

_LINES_KEPT = 20_000  # of text; about three rolls of paper


class Printer:
    """Keeps only the latest lines, but gives `listeners` each row of dots and line of text as it comes."""

    def __init__(self) -> None:
        self._rows: Record[bytes] = Record(8 * _LINES_KEPT)
        self._lines: Record[str] = Record(_LINES_KEPT)
        self.listeners: list[Callable[[Sequence[bytes], Sequence[str]], None]] = []

    def __getstate__(self) -> dict[str, object]:
        """A copy of a printer has the paper, but nobody listens to it."""
        return vars(self) | {"listeners": []}

    @property
    def rows(self) -> list[bytes]:
        """Each row of 256 dots, as 32 bytes."""
        return list(self._rows)

    @property
    def text(self) -> str:
        """What LPRINT, LLIST and COPY have printed, as far as it is text."""
        return "".join(line + "\n" for line in self._lines)

    def feed(self, rows: Iterable[bytes], lines: Iterable[str]) -> None:
        rows, lines = list(rows), list(lines)
        self._rows.extend(rows)
        self._lines.extend(lines)
        for listener in self.listeners:
            listener(rows, lines)
