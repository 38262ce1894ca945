"""Storing and deleting numbered lines in a program's bytes."""

from bisect import bisect_left
from collections.abc import Mapping
from typing import Any

from zxbasic.language.lines import HEADER_SIZE, join_line, split_program
from zxbasic.machine.memory import word


def hidden_bytes(area: bytes) -> bytes:
    """What follows a program's last line, such as lines numbered 16384 and over. Editing keeps it."""
    ends = [offset + HEADER_SIZE + word(area, offset + 2) for offset, _, _ in split_program(area)]
    return area[max(ends, default=0) :]


class SortedLines:
    """The lines of the program that was last edited, kept so that the next edit need not split it again."""

    def __init__(self) -> None:
        self._area = self._hidden = b""
        self._numbers: list[int] = []
        self._lines: list[bytes] = []  # each with its number, length and ENTER

    def __reduce__(self) -> tuple[Any, ...]:
        return SortedLines, ()

    def edited(self, area: bytes, edits: Mapping[int, bytes]) -> bytes:
        """The program `area` in the order of its numbers, with new lines. An empty one deletes its line."""
        if area != self._area:
            found = sorted(
                ((number, body) for _, number, body in split_program(area)), key=lambda line: line[0]
            )
            self._numbers, self._lines = [number for number, _ in found], [join_line(*line) for line in found]
            self._hidden = hidden_bytes(area)
        for number, body in edits.items():
            old = slice(bisect_left(self._numbers, number), bisect_left(self._numbers, number + 1))
            self._numbers[old], self._lines[old] = ([number], [join_line(number, body)]) if body else ([], [])
        self._area = b"".join(self._lines) + self._hidden
        return self._area
