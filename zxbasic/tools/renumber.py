"""Renumbers a program, and the lines named by GO TO, GO SUB, RESTORE, RUN, LIST and SAVE ... LINE."""

import re
from collections.abc import Iterable, Iterator

from zxbasic.errors import printable, refusal
from zxbasic.language.lines import BLANK
from zxbasic.source.listing import ScannedLine, read_listing, scan
from zxbasic.source.rows import split_rows
from zxbasic.source.tokeniser import RAW
from zxbasic.tools.numbering import Changes, Numbering

Place = tuple[int, int]  # a row and a column, both from 1
Edit = tuple[int, int, str]  # the start and end of some text, and what replaces it

_AUTOSTART = r"\s*(?:#autostart +|Auto )([0-9]{1,9})\s*"


def renumber_lines(
    lines: dict[int, bytes], start: int = 10, step: int = 10, only: Iterable[int] | None = None
) -> tuple[dict[int, bytes], list[str]]:
    """Stored lines with their new numbers, and warnings. Raises ZXBasicError if they would pass 9999."""
    numbering = Numbering(lines, start, step, only)
    renumbered, warnings = {}, []
    for old, new in numbering.new.items():
        changes = numbering.changes(lines[old])
        renumbered[new] = changes.applied_to(lines[old])
        warnings += [f"line {new}: {warning}" for _, warning in changes.warnings]
    return renumbered, warnings


def renumber_text(
    text: str, start: int = 10, step: int = 10, file: str = "<text>", dialect: str | None = None
) -> tuple[str, list[str]]:
    """A listing with only its numbers changed, and warnings. A bad line raises ListingError."""
    autostart = read_listing(text, file, dialect).autostart
    lines, warnings = scan(text, file, dialect)
    numbering = Numbering((line.number or 0 for line in lines), start, step)
    changes = [numbering.changes(line.body or b"") for line in lines]
    renumbered = _Page(text).renumbered(lines, changes, numbering, autostart)
    if not _reads_back(scan(renumbered, file, dialect).lines, lines, changes, numbering):
        joined = _Page(text).unwrapped(lines)
        if joined == text:
            raise refusal(file, "the listing would be read differently once renumbered")
        note = printable(f"{file}: wrapped lines were joined, as their lengths have changed")
        renumbered, warnings = renumber_text(joined, start, step, file, dialect)
        return renumbered, [note, *warnings]
    for line, change in zip(lines, changes, strict=True):
        for offset, warning in change.warnings:
            row, column = line.place_stored(offset)
            warnings.append(printable(f"{file}:{row}:{column}: {warning}"))
    return renumbered, warnings


def _reads_back(
    new_lines: list[ScannedLine], lines: list[ScannedLine], changes: list[Changes], numbering: Numbering
) -> bool:
    """A listing that was wrapped at a fixed width no longer joins up when its numbers change length."""
    return len(new_lines) == len(lines) and all(
        new.number == numbering.new[old.number or 0]
        and (new.body == change.applied_to(old.body or b"") or (new.body and "@" in old.source.text))
        for new, old, change in zip(new_lines, lines, changes, strict=True)
    )


def _must_show_hidden(line: ScannedLine, end: int) -> bool:
    """The editor adds no hidden number to a raw line, and would put one after any blanks that follow."""
    return line.source.text.startswith(RAW, line.start) or bool(re.match(BLANK, (line.body or b"")[end:]))


class _Page:
    """A listing's text, addressed by the rows and columns that the reader of listings gives."""

    def __init__(self, text: str) -> None:
        self._text, self._rows = text, split_rows(text)
        self._row_starts = []
        line_end = re.compile("\r*\n|.|", re.DOTALL)
        index = len(text) - len(text.lstrip("\ufeff\f"))
        for row in self._rows:
            while text.startswith("\f", index):
                index += 1
            self._row_starts.append(index)
            index = self._advance(index, len(row))
            index += len(line_end.findall(text, index, index + 8)[0])

    def renumbered(
        self, lines: list[ScannedLine], changes: list[Changes], numbering: Numbering, autostart: int | None
    ) -> str:
        edits = list(self._line_numbers(lines, numbering))
        for line, change in zip(lines, changes, strict=True):
            edits += self._references(line, change)
        for row, text in enumerate(self._rows, 1):
            if (found := re.fullmatch(_AUTOSTART, text)) and int(found[1]) == autostart:
                first = self._index((row, found.start(1) + 1))
                edits.append((first, first + len(found[1]), str(numbering.target(int(found[1])))))
        return self._edited(edits)

    def unwrapped(self, lines: list[ScannedLine]) -> str:
        edits = []
        for line in lines:
            first, last = line.source.row, line.source.spans[-1].row
            end = self._index((last, len(self._rows[last - 1]) + 1))
            edits.append((self._index((first, 1)), end, line.source.text))
        return self._edited(edits)

    def _line_numbers(self, lines: list[ScannedLine], numbering: Numbering) -> Iterator[Edit]:
        """Numbers that were padded to one width, with spaces or zeros, stay so."""
        written = [self._rows[at[0] - 1][: at[1] + at[2] - 1] for line in lines if (at := line.number_at)]
        is_aligned = len(set(map(len, written))) == 1
        padding = next(
            (pad for pad in " 0" if is_aligned and any(re.match(pad + ".", w) for w in written)), ""
        )
        for line in lines:
            number = str(numbering.new[line.number or 0])
            row, column, length = line.number_at or (line.source.row, 1, 0)
            end = self._index((row, column + length))
            if not length:
                yield end, end, number + " "
            elif padding:
                yield self._index((row, 1)), end, number.rjust(column + length - 1, padding)
            else:
                yield end - length, end, number

    def _references(self, line: ScannedLine, changes: Changes) -> Iterator[Edit]:
        for digits, hidden, number in changes.references:
            start, end = self._span(line, *digits)
            if self._text[start] == "@":
                continue  # a label moves with its line
            yield start, end, str(number)
            if hidden:
                yield *self._span(line, *hidden), f"\\{{={number}}}" * _must_show_hidden(line, hidden[1])

    def _span(self, line: ScannedLine, start: int, end: int) -> tuple[int, int]:
        """The text that gave some stored bytes, without any spaces or continuation after it."""
        start, end = self._index(line.place_stored(start)), self._index(line.place_stored(end))
        return start, start + len(re.sub(r"[\s\\]+$", "", self._text[start:end]))

    def _index(self, place: Place) -> int:
        return self._advance(self._row_starts[place[0] - 1], place[1] - 1)

    def _advance(self, index: int, columns: int) -> int:
        """Form feeds take no column."""
        while columns and index < len(self._text):
            index, columns = index + columns, self._text.count("\f", index, index + columns)
        return index

    def _edited(self, edits: list[Edit]) -> str:
        pieces, done = [], 0
        for start, end, replacement in sorted(edits):
            pieces += [self._text[done:start], replacement]
            done = end
        return "".join([*pieces, self._text[done:]])
