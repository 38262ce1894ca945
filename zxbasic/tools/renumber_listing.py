"""Renumbers a listing and the files that it includes, and changes nothing in their text but the numbers."""

import re
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from zxbasic.errors import Diagnostic, ListingError, Span, refusal
from zxbasic.language.lines import BLANK
from zxbasic.source.file_text import Edit, edited
from zxbasic.source.includes import FileReader
from zxbasic.source.scanner import Scan, ScannedLine, Scanner, scan
from zxbasic.source.tokeniser import RAW
from zxbasic.tools.numbering import Changes, Numbering

AUTOSTART_LINE = r"\s*(?:#autostart +|(?i:Auto) *)([0-9]{1,9})\s*"

JumpFinder = Callable[[ScannedLine], Iterable[tuple[Span, int]]]
"""Gives the line numbers that a bad line names, each with its place."""


class Renumbered(NamedTuple):
    text: str
    includes: dict[str, str]  # the new text of each included file that has changed, by its path
    warnings: list[Diagnostic]


def renumber_listing(
    text: str,
    start: int = 10,
    step: int = 10,
    file: str = "<text>",
    dialect: str | None = None,
    read_file: FileReader | None = None,
) -> Renumbered:
    """Raises ListingError for a bad line, and ZXBasicError if the listing cannot be renumbered."""
    return renumber_scan(Scanner(text, file, dialect, read_file).scan_strictly(), start, step, dialect)


def renumber_scan(
    original: Scan, start: int, step: int, dialect: str | None, find_jumps: JumpFinder = lambda line: ()
) -> Renumbered:
    """The same for a listing that has been read already. If it has bad lines, give `find_jumps`."""
    file, old, warnings = next(iter(original.files)), original, []
    if (result := _renumber(old, start, step, dialect, find_jumps)) is None:
        # Lines that were wrapped at a fixed width do not join up once their numbers have another length.
        joined = edited(old.files, [(line.origin.whole_rows, line.origin.written) for line in old.lines])
        warnings.append(Diagnostic("wrapped lines were joined, as their lengths have changed", Span(file)))
        old = scan(joined[file], file, dialect, _reader(old, joined))
        if (result := _renumber(old, start, step, dialect, find_jumps)) is None:
            raise refusal(file, "the listing would be read differently once renumbered")
    texts, more_warnings = result
    includes = {path: new for path, new in texts.items() if path != file and new != original.files[path]}
    return Renumbered(texts[file], includes, [*warnings, *old.diagnostics, *more_warnings])


def _reader(old: Scan, texts: dict[str, str]) -> FileReader:
    """Gives the edited texts, and the assets as they were read."""
    assets = {asset.path: asset.data for asset in old.assets.items}
    return lambda path: texts[path] if path in texts else assets.get(path, b"")


def _renumber(
    old: Scan, start: int, step: int, dialect: str | None, find_jumps: JumpFinder
) -> tuple[dict[str, str], list[Diagnostic]] | None:
    """The new text of each file, and warnings; or None if that text does not read back as it should."""
    file, old = next(iter(old.files)), _without_stray_rows(old)
    numbering = Numbering((line.number or 0 for line in old.lines), start, step)
    written = _lines_to_number(old, numbering)
    changes = [numbering.changes(line.body or b"") for line in old.lines]
    edits = [*_line_numbers(written, numbering), *_autostart(old, numbering)]
    warnings = []
    for line, change in zip(old.lines, changes, strict=True):
        edits += _references(line, change)
        if line.error:
            edits += [(span, str(numbering.target(number))) for span, number in find_jumps(line)]
        warnings += [Diagnostic(text, line.span(line.typed_offset(at))) for at, text in change.warnings]
    texts = edited(old.files, edits)
    new = _without_stray_rows(scan(texts[file], file, dialect, _reader(old, texts)))
    reads_back = len(new.lines) == len(old.lines) and all(
        after.number == numbering.new[before.number or 0]
        and (
            before.error
            or after.body == change.applied_to(before.body or b"")
            or (after.body and "@" in before.origin.text)
        )
        for after, before, change in zip(new.lines, old.lines, changes, strict=True)
    )
    return (texts, warnings) if reads_back else None


def _without_stray_rows(listing: Scan) -> Scan:
    return listing._replace(lines=[line for line in listing.lines if line.number is not None])


def _lines_to_number(old: Scan, numbering: Numbering) -> list[ScannedLine]:
    """The lines whose numbers are to be written down.

    Included lines that have no number stay so, and keep their distance from the line before them.
    """
    file, lines, shift = next(iter(old.files)), [], 0
    for line in old.lines:
        number = line.number or 0
        if line.digits or line.origin.file == file:
            lines.append(line)
            shift = numbering.new[number] - number
        else:
            numbering.new[number] = number + shift
    return lines


def _line_numbers(lines: list[ScannedLine], numbering: Numbering) -> Iterator[Edit]:
    """Numbers that were padded to one width, with spaces or zeros, stay so."""
    written = [line.origin.text[: line.digits[1]] for line in lines if line.digits]
    is_aligned = len(set(map(len, written))) == 1
    padding = next((pad for pad in " 0" if is_aligned and any(re.match(pad + ".", w) for w in written)), "")
    for line in lines:
        number = str(numbering.new[line.number or 0])
        if not line.digits:
            yield line.origin.span(0, 0), number + " "
        elif padding:
            yield _written_span(line, 0, line.digits[1]), number.rjust(line.digits[1], padding)
        else:
            yield _written_span(line, *line.digits), number


def _autostart(old: Scan, numbering: Numbering) -> Iterator[Edit]:
    for file, row, text in old.comments:
        if (found := re.fullmatch(AUTOSTART_LINE, text)) and int(found[1]) == old.autostart:
            span = Span(file, row, found.start(1) + 1, row, found.end(1) + 1)
            yield span, str(numbering.target(int(found[1])))


def _references(line: ScannedLine, changes: Changes) -> Iterator[Edit]:
    """Edits for the line numbers that statements name, and for any hidden numbers written after them."""
    for digits, hidden, number in changes.references:
        start, end = line.text_range(*map(line.typed_offset, digits))
        text = line.origin.text[start:end]
        if text.startswith("@") or (text == str(number) and line.origin.expansion_at(start)):
            continue  # a label moves with its line
        yield _written_span(line, start, end), str(number)
        if hidden:
            shown = f"\\{{={number}}}" * _must_show_hidden(line, hidden[1])
            yield line.span(*map(line.typed_offset, hidden)), shown


def _written_span(line: ScannedLine, start: int, end: int) -> Span:
    """Raises ListingError for a number that a `#define` gives, since that may have other uses."""
    span = line.origin.span(start, end)
    if line.origin.expansion_at(end - 1):
        cause = "this line number comes from a #define, so it cannot be changed"
        raise ListingError.of(Diagnostic(cause, span, "error", "give the line a label, and use that"))
    return span


def _must_show_hidden(line: ScannedLine, end: int) -> bool:
    """The editor adds no hidden number to a raw line, and would put one after any blanks that follow."""
    return line.origin.text.startswith(RAW, line.start) or bool(re.match(BLANK, (line.body or b"")[end:]))
