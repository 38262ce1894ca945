"""Saving an edited program as the listing that it came from, with its comments, labels and layout."""

import os
import re
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from zxbasic.errors import ZXBasicError
from zxbasic.formats import Listing, list_program, read_listing
from zxbasic.language.lines import split_program
from zxbasic.source.includes import FileReader, read_from_disk, reader_for
from zxbasic.source.lister import listing_text, opening_directives, statement_texts, with_escapes_declared
from zxbasic.source.rows import is_comment, split_rows
from zxbasic.source.scanner import ScannedLine
from zxbasic.source.source_map import SourceMap, is_same_line
from zxbasic.spectrum import Spectrum
from zxbasic.tools.renumber.numbering import Numbering

_LABEL = r"@[^\s:]+:"


class CannotKeepSource(ZXBasicError):
    """The edits cannot be written into the listing's own text. The message says why."""


_Row = tuple[str, int]  # a file, and the number of a row in it


class SourceFile:
    """A listing's text as it was opened. Every save starts from that, and changes only edited lines.

    `includes` has the text of each included file that may be changed too.
    """

    def __init__(
        self, text: str, source_map: SourceMap, dialect: str | None, includes: Mapping[str, str] = {}
    ) -> None:
        self._file, self._labels = source_map.files[0], set(source_map.labels)
        self._texts, self._dialect = {**includes, self._file: text}, dialect
        self._rows = {file: split_rows(text) for file, text in self._texts.items()}
        self._lines = dict(source_map.lines)

    @property
    def has_more_than_lines(self) -> bool:
        """Whether a plain listing would lose more than the layout: labels, comments or directives."""
        comments = (row for row in self._rows[self._file] if row.strip() and is_comment(row))
        return bool(self._labels) or any(
            not re.match(r"#autostart|#escapes|#variable|#verbatim", row) for row in comments
        )

    def note_renumbering(self, new_numbers: Mapping[int, int]) -> None:
        """Lines that had been deleted have no new number. They get negative ones, which no line has."""
        self._lines = {
            new_numbers.get(old, -index): line for index, (old, line) in enumerate(self._lines.items(), 1)
        }

    def edited(self, zx: Spectrum, path: Path, read_file: FileReader | None = None) -> str:
        """The main file's text with the machine's program in it. See `edited_files`."""
        return self.edited_files(zx, path, read_file)[0]

    def edited_files(
        self, zx: Spectrum, path: Path, read_file: FileReader | None = None
    ) -> tuple[str, dict[str, str]]:
        """The text to save as `path`, and that of each include that differs. Raises CannotKeepSource.

        `read_file` gives its other includes and its assets, if they are not on the disk.
        """
        texts = {file: self._joined(file, rows, zx) for file, rows in self._edited_rows(zx).items()}
        main = texts.pop(self._file)
        includes = {os.path.realpath(file): text for file, text in texts.items()}
        read = read_file or reader_for(str(path), zx.allow)

        def read_as_edited(file: str) -> bytes | str:
            stored = read(file)  # which also refuses a file that is missing, or not allowed
            return includes.get(os.path.realpath(file), stored)

        read_back = _read_or_none(main, str(path), self._dialect, read_as_edited)
        if read_back and read_back.assets.contents != zx.assets.contents:
            raise CannotKeepSource("it would not have the same assets")
        if not _is_same_program(read_back, zx):
            raise CannotKeepSource("with these edits in it, it would not load as the same program")
        return main, {file: text for file, text in texts.items() if split_rows(text) != self._rows[file]}

    def _edited_rows(self, zx: Spectrum) -> dict[str, list[str]]:
        """The rows of each file, with the machine's lines in place of those that differ."""
        source_map, bodies = zx.source_map, zx.lines
        listed = statement_texts(zx.listing(), source_map)
        texts = {line: source_map.with_words(text, line) for line, text in listed.items()}
        rows: dict[_Row, list[str]] = {}  # what stands in place of those that change
        new_labels = {
            line: f"@{name}: " for name, line in source_map.labels.items() if name not in self._labels
        }
        for number, line in self._lines.items():
            if number not in texts:
                self._replace(rows, line, re.findall(_LABEL, _head(line)))  # a label passes to the next line
            elif number in new_labels or not _has_same_text(
                line, bodies[number], source_map.lines.get(number)
            ):
                if line.origin.expansions and number not in source_map.lines:
                    raise CannotKeepSource(f"the run has changed line {number}, which has a defined word")
                self._replace(rows, line, [_head(line, number) + new_labels.get(number, "") + texts[number]])
            elif line.digits and line.number != number:
                first, *others = self._rows_of(line)[line.origin.row - 1 : line.origin.last_row]
                self._replace(rows, line, [_head(line, number) + first[line.start :], *others])
        new_lines = {
            line: new_labels.get(line, "") + text for line, text in texts.items() if line not in self._lines
        }
        before, after = self._places_for(new_lines, list(texts))
        edited: dict[str, list[str]] = {file: [] for file in self._rows}
        for file, old_rows in self._rows.items():
            for number, row in enumerate(old_rows, 1):
                at = file, number
                edited[file] += *before[at], *rows.get(at, [row]), *after[at]
        return edited

    def _joined(self, file: str, rows: list[str], zx: Spectrum) -> str:
        """A file's text, with its own line ends, and with the directives that name lines up to date."""
        text = ("\r\n" if "\r\n" in self._texts[file] else "\n").join(rows)
        text = re.sub(r"(?m)^(#autostart +)[0-9]+", rf"\g<1>{zx.autostart or 0}", text, count=1)
        return re.sub(
            r"(?m)^(\s*#pace +)([0-9]{1,9}) ", lambda pace: f"{pace[1]}{self._now_at(int(pace[2]))} ", text
        )

    def _now_at(self, written: int) -> int:
        """The present number of the line that the text has as `written`."""
        return next((number for number, line in self._lines.items() if line.number == written), written)

    def _rows_of(self, line: ScannedLine) -> list[str]:
        """The rows of the file that has a line. Raises CannotKeepSource if that may not be changed."""
        origin = line.origin
        if origin.file not in self._rows:
            raise CannotKeepSource(f"an edit is to the included file {origin.file}, at row {origin.row}")
        return self._rows[origin.file]

    def _replace(self, rows: dict[_Row, list[str]], line: ScannedLine, new_rows: list[str]) -> None:
        self._rows_of(line)  # which refuses a line in a file that may not be changed
        origin = line.origin
        rows |= {(origin.file, row): [] for row in range(origin.row, origin.last_row + 1)}
        rows[origin.file, origin.row] = new_rows

    def _places_for(
        self, new_lines: dict[int, str], numbers: list[int]
    ) -> tuple[dict[_Row, list[str]], dict[_Row, list[str]]]:
        """The rows to put before and after each row. A new line is numbered only if its neighbour is.

        It goes beside a neighbour in the main file if it has one there, and otherwise in an included file.
        """
        before, after = defaultdict[_Row, list[str]](list), defaultdict[_Row, list[str]](list)
        old = [number for number in numbers if number in self._lines]
        for number, text in new_lines.items():
            previous = next((self._lines[each] for each in reversed(old) if each < number), None)
            following = next((self._lines[each] for each in old if each > number), None)
            neighbours = [line for line in (previous, following) if line and line.origin.file in self._rows]
            if not neighbours:
                raise CannotKeepSource(f"line {number} is new, and has no neighbour in the main file")
            neighbour = min(neighbours, key=lambda line: line.origin.file != self._file)
            file, row = neighbour.origin.file, neighbour.origin.row
            while row > 1 and re.fullmatch(_LABEL, self._rows[file][row - 2].strip()):
                row -= 1
            place = after[file, neighbour.origin.last_row] if neighbour is previous else before[file, row]
            place.append(_head(neighbour, number).partition("@")[0] + text)
        return before, after


def plain_listing(zx: Spectrum, program: Listing, folder: Path | None) -> str:
    """A listing for a program that has no text of its own. It names its assets as seen from `folder`."""
    if zx.source_map.labels or program.assets.assembly:
        lines = with_escapes_declared(_lines_with_labels(zx, program))
        labelled = opening_directives(program, folder) + lines
        # Only assembly can change how the lines are read, and its files have been allowed already.
        file = str(Path(folder or "", "<listing>"))
        tried = labelled if program.assets.assembly else lines
        if _is_same_program(_read_or_none(tried, file, "zmakebas", read_from_disk), zx):
            return labelled
    return listing_text(program, folder)


def _lines_with_labels(zx: Spectrum, program: Listing) -> str:
    text = list_program(program.program, program.autostart, program.variables)
    source_map = zx.source_map
    texts, labels = statement_texts(text, source_map), defaultdict[int, list[str]](list)
    for name, line in source_map.labels.items():
        labels[line].append(f"@{name}:")
    rows = [row for row in text.splitlines() if row.startswith("#")]
    for line, statements in texts.items():
        rows += [*labels[line][:-1], " ".join([f"{line:4}", *labels[line][-1:], statements])]
    return "".join(row + "\n" for row in rows)


def _head(line: ScannedLine, number: int | None = None) -> str:
    """What stands before a line's statements. If that has a number, `number` replaces it."""
    head = line.origin.text[: line.start]
    if number is None or not line.digits:
        return head
    start, end = line.digits
    return (str(number).rjust(end) if start else str(number)) + head[end:]


def _has_same_text(line: ScannedLine, body: bytes, written: ScannedLine | None) -> bool:
    """A run changes a DEF FN's bytes, and renumbering those of a jump to a label, but not their text."""
    if written is None or written.origin is not line.origin:
        return body == line.body and (written is None or _words_in(written) == _words_in(line))
    return is_same_line(line.body, body) or "@" in line.origin.text[line.start :]


def _words_in(line: ScannedLine) -> list[str]:
    return [line.origin.written[use.written_start : use.written_end] for use in line.origin.expansions]


def _read_or_none(
    text: str, file: str, dialect: str | None, read_file: FileReader | None = None
) -> Listing | None:
    try:
        return read_listing(text, file, dialect, read_file)
    except ZXBasicError:
        return None


def _is_same_program(listing: Listing | None, zx: Spectrum) -> bool:
    """Lines that have no written numbers may get other ones, so both programs are renumbered alike."""
    if listing is None:
        return False
    theirs, ours = {number: body for _, number, body in split_program(listing.program)}, zx.lines
    if len(theirs) != len(ours) or len(ours) != sum(1 for _ in split_program(listing.program)):
        return False
    their_numbering, our_numbering = Numbering(theirs, 1, 1), Numbering(ours, 1, 1)
    for their_body, our_body in zip(theirs.values(), ours.values(), strict=True):
        their_changes, our_changes = their_numbering.changes(their_body), our_numbering.changes(our_body)
        if not is_same_line(their_changes.applied_to(their_body), our_changes.applied_to(our_body)):
            return False
        if our_changes.is_computed and theirs.keys() != ours.keys():
            return False
    starts = ((their_numbering, listing.autostart), (our_numbering, zx.autostart))
    return len({None if start is None else numbering.target(start) for numbering, start in starts}) == 1
