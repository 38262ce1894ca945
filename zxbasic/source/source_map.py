"""The source map: from a program's lines and statements to the text that they came from, and back."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import NamedTuple

from zxbasic.errors import Span, ZXBasicError, printable
from zxbasic.language.lines import HIDDEN, split_statements
from zxbasic.source.assets import AssemblyMap
from zxbasic.source.defines import DefinedWords
from zxbasic.source.line_text import LineText
from zxbasic.source.scanner import Scan, ScannedLine

_LONGEST_SHOWN = 100  # characters of a statement


class Location(NamedTuple):
    """Where a statement was written. `label` is the nearest one at or before its line, without the `@`."""

    span: Span
    label: str | None
    text: str

    def __str__(self) -> str:
        label = f"in @{self.label}: " if self.label else ""
        text = self.text[:_LONGEST_SHOWN] + "..." * (len(self.text) > _LONGEST_SHOWN)
        return printable(f"{self.span.file}:{self.span.row}:{self.span.column}: {label}{text}")


class SourceMap:
    """Where each line of a program was written.

    `labels` gives each label's line, and `files` names the listing, all that it includes and its assets.
    `assembly` has the labels and rows of its machine code, and `words` its defined words.
    A map never changes: its methods give new ones. That of a program from a tape is empty.
    """

    def __init__(
        self,
        lines: Mapping[int, ScannedLine] | None = None,
        labels: Mapping[str, int] | None = None,
        files: Iterable[str] = (),
        renumbered: Mapping[LineText, bytes] | None = None,
        assembly: AssemblyMap | None = None,
        words: DefinedWords | None = None,
    ) -> None:
        self._lines = lines or {}
        self._renumbered = renumbered or {}  # what lines hold since their jumps were renumbered
        self.labels = labels or {}
        self.files = tuple(files)
        self.assembly = assembly or AssemblyMap()
        self.words = words or DefinedWords()

    def __copy__(self) -> "SourceMap":
        return self

    @classmethod
    def of(cls, scan: Scan) -> "SourceMap":
        paths = [
            *scan.files,
            *(each.path for each in scan.assets.items if each.path),
            *dict(scan.assets.binary_files),
        ]
        labels = {name: label.line for name, label in scan.labels.items()}
        return cls(scan.program_lines, labels, dict.fromkeys(paths), assembly=scan.assembly, words=scan.words)

    def locate(self, line: int, statement: int = 1) -> Location | None:
        """Where a statement was written, if that is known. It is numbered as in a report."""
        scanned = self._lines.get(line)
        if scanned is None or (indexes := scanned.statement_range(statement)) is None:
            return None
        return Location(
            scanned.origin.span(*indexes), self.label_of(line), scanned.origin.text[slice(*indexes)]
        )

    @property
    def lines(self) -> Mapping[int, ScannedLine]:
        """How each line was written, by its number."""
        return self._lines

    def with_words(self, text: str, line: int) -> str:
        """The listed statements of a line, with a defined word wherever the source had one."""
        written = self._lines.get(line)
        return self.words.put_back(text, written.origin, written.start) if written else text

    def line_of(self, label: str) -> int:
        """The line of a label, given with its `@` or without. Raises ZXBasicError if there is none."""
        name = label.removeprefix("@")
        if name in self.labels:
            return self.labels[name]
        from difflib import get_close_matches

        guess = "".join(f": did you mean @{near}?" for near in get_close_matches(name, self.labels, 1))
        raise ZXBasicError(printable(f"there is no label @{name}{guess}"))

    def label_of(self, line: int) -> str | None:
        """The nearest label at or before a line. Of several labels for one line, it is the last."""
        count = bisect_right(self._labels_in_order, line, key=self.labels.__getitem__)
        return self._labels_in_order[count - 1] if count else None

    def statement_at(self, file: str, row: int, column: int = 1) -> tuple[int, int] | None:
        """The line and statement that are written at a place in a file, or else the next after it."""
        lines = [
            (line.origin.last_row, number) for number, line in self._lines.items() if line.origin.file == file
        ]
        for _, number in sorted(line for line in lines if line[0] >= row):
            for statement in range(1, len(split_statements(self._lines[number].typed)) + 1):
                location = self.locate(number, statement)
                if location and (location.span.end_row, location.span.end_column) > (row, column):
                    return number, statement
        return None

    def updated(self, typed: "SourceMap", deleted: Iterable[int] = ()) -> "SourceMap":
        """The map after more lines have been typed in. A label stays with a line that is typed again."""
        lines, labels = {**self._lines, **typed._lines}, {**self.labels, **typed.labels}
        if gone := set(deleted):
            lines = {number: line for number, line in lines.items() if number not in gone}
            labels = {name: number for name, number in labels.items() if number not in gone}
        files = dict.fromkeys([*self.files, *typed.files[1:]])
        return SourceMap(
            lines, labels, files, self._renumbered, self.assembly.followed_by(typed.assembly), self.words
        )

    def renumbered(self, target: Callable[[int], int], program: Mapping[int, bytes]) -> "SourceMap":
        """The map for `program`, which is this one after `target` has given each line a new number."""
        lines = {target(number): line for number, line in self._lines.items()}
        labels = {name: target(number) for name, number in self.labels.items()}
        bodies = {line.origin: program[at] for at, line in lines.items()}
        return SourceMap(lines, labels, self.files, bodies, self.assembly, self.words)

    def without_changed(self, program: Mapping[int, bytes]) -> "SourceMap":
        """The map without the lines that are missing from this program, or differ in it."""
        changed = [
            number
            for number, line in self._lines.items()
            if not is_same_line(self._renumbered.get(line.origin, line.body), program.get(number))
        ]
        return self.updated(SourceMap(), changed) if changed else self

    def for_program(self, program: Mapping[int, bytes]) -> "SourceMap":
        """What still holds after a run, which may have used POKE, MERGE, LOAD or NEW.

        If most of the lines have gone, this is another program, and any that match do so by chance.
        """
        kept = self.without_changed(program)
        is_another = 2 * len(kept._lines) < len(self._lines)
        return SourceMap(files=self.files, assembly=self.assembly) if is_another else kept

    @cached_property
    def _labels_in_order(self) -> list[str]:
        return sorted(self.labels, key=self.labels.__getitem__)


def is_same_line(one: bytes | None, other: bytes | None) -> bool:
    """Whether two lines differ only in hidden numbers, where each call of a DEF FN leaves its arguments."""
    if one is None or other is None:
        return False
    return one == other or re.sub(HIDDEN, b"", one, flags=re.S) == re.sub(HIDDEN, b"", other, flags=re.S)
