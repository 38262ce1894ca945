"""Renumbers a listing and the files that it includes, and changes nothing in their text but the numbers."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import NamedTuple

from zxbasic.analysis.observations import TRUST_HINT
from zxbasic.analysis.parts import Neighbours
from zxbasic.analysis.sharing import shared_files
from zxbasic.analysis.statements import listing_of_scan
from zxbasic.errors import Diagnostic, ListingError, Span, refusal
from zxbasic.formats.tape import Tape
from zxbasic.language.keywords import CODES
from zxbasic.language.lines import BLANK
from zxbasic.source.directives import PACE, span_of_argument
from zxbasic.source.escapes import LABEL
from zxbasic.source.file_text import Edit, edited
from zxbasic.source.includes import FileReader
from zxbasic.source.scanner import Scan, ScannedLine, Scanner, scan
from zxbasic.source.tokeniser import RAW
from zxbasic.tools.renumber.numbering import Changes, Numbering, references_in
from zxbasic.tools.renumber.pins import PinCause, Pins, UnsafeRenumbering

AUTOSTART_LINE = r"\s*(?:#autostart +|(?i:Auto) *)([0-9]{1,9})\s*"

_REM = bytes([CODES["REM"]])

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
    anyway: bool = False,
    tape: Tape | None = None,
    trust_code: bool = False,
) -> Renumbered:
    """Lines that cannot safely move keep their numbers, unless `anyway` is given.

    `tape` is the one that the text was listed from, if any. `trust_code` says that the program's machine code
    does not look at the BASIC. Raises ListingError for a bad line, and ZXBasicError if
    the numbers do not fit or no line can safely move.
    """
    listing = Scanner(text, file, dialect, read_file).scan_strictly()
    return renumber_scan(listing, start, step, dialect, Neighbours(file, read_file, tape, trust_code), anyway)


def renumber_scan(
    original: Scan,
    start: int,
    step: int,
    dialect: str | None,
    neighbours: Neighbours,
    anyway: bool = False,
    find_jumps: JumpFinder = lambda line: (),
) -> Renumbered:
    """Renumber a listing that has been read already. If it has bad lines, give `find_jumps`."""
    file, old = next(iter(original.files)), _without_stray_rows(original)
    shared = {path: os.path.basename(other) for path, other in shared_files(original.files).items()}
    if file in shared and not anyway:
        raise refusal(file, f"{shared[file]} includes this file, so renumber that listing instead")
    pins = pins_of_scan(old, neighbours, shared)
    try:
        numbering, notes = pins.numbering(start, step, None, anyway, _leaders(old))
    except UnsafeRenumbering as unsafe:
        hint = "zxbasic renumber --anyway goes ahead, although the program may break"
        hint = f"{TRUST_HINT}; {hint}" if pins.distrusts_code else hint
        mistake = Diagnostic(unsafe.cause.text, span_of(old, unsafe.cause), "error", hint)
        raise ListingError.of(mistake) from None
    warnings = [Diagnostic(note.text, span_of(old, note)) for note in notes]
    for line, leader in _leaders(old).items():
        numbering.new[line] = line + (numbering.new[leader] - leader) * (line != leader)

    if (result := _renumber(old, numbering, dialect, find_jumps)) is None:
        # Lines that were wrapped at a fixed width do not join up once their numbers have another length.
        joined = edited(old.files, [(line.origin.whole_rows, line.origin.written) for line in old.lines])
        warnings.append(Diagnostic("wrapped lines were joined, as their lengths have changed", Span(file)))
        old = _without_stray_rows(scan(joined[file], file, dialect, _reader(old, joined)))
        if (result := _renumber(old, numbering, dialect, find_jumps)) is None:
            raise refusal(file, "the listing would be read differently once renumbered")
    texts, more_warnings = result
    includes = {path: new for path, new in texts.items() if path != file and new != original.files[path]}
    if not anyway and (path := min(includes.keys() & shared.keys(), default=None)):
        raise refusal(path, f"this file would have to change, but {shared[path]} includes it too")
    return Renumbered(texts[file], includes, [*warnings, *old.diagnostics, *more_warnings])


def pins_of_scan(listing: Scan, neighbours: Neighbours, shared: Mapping[str, str]) -> Pins:
    """The program's own pins, and those that only its text shows: of labels, and of `shared` files.

    `shared` gives the name of another listing for each file that it includes too.
    """
    program = listing_of_scan(listing)
    pins = Pins(program, neighbours.parts_of(program))
    last = max(listing.program_lines, default=0)
    for number, line in listing.program_lines.items():
        pieces = zip(line.tokens.pieces, line.tokens.codes, strict=True) if "@" in line.origin.text else ()
        text = " ".join(piece for piece, codes in pieces if not codes.startswith(_REM))
        labels = Counter(re.findall(rf"(?<!\\){LABEL}", text))
        literals = []
        for _, _, reference in references_in(line.body or b"") if labels or shared else ():
            written = line.origin.text[slice(*line.text_range(*map(line.typed_offset, reference.digits)))]
            if written.startswith("@") and written[1:] not in listing.labels:
                pins.pin(
                    [reference.number], PinCause(f"the assembly label {written} names a line", (number, 1))
                )
            elif labels[written]:
                labels[written] -= 1
            else:
                literals.append(reference.number)
        for label in +labels if line.body else ():
            if label[1:] in listing.labels:
                cause = PinCause(f"the label {label} is used as a number", (number, 1))
                pins.pin([min(listing.labels[label[1:]].line, last)], cause)
        if other := shared.get(line.origin.file):
            cause = PinCause(f"{other} includes {os.path.basename(line.origin.file)} too")
            pins.pin([number] * bool(line.digits) + literals, cause)
    return pins


def span_of(listing: Scan, cause: PinCause) -> Span:
    """Where the statement that a cause is about was written."""
    if cause.place and (line := listing.program_lines.get(cause.place[0])):
        return line.origin.span(*line.statement_range(cause.place[1]) or ())
    return Span(next(iter(listing.files)), 1)


def _reader(old: Scan, texts: dict[str, str]) -> FileReader:
    """Gives the edited texts, and the assets as they were read."""
    assets = {asset.path: asset.data for asset in old.assets.items} | dict(old.assets.binary_files)
    return lambda path: texts[path] if path in texts else assets.get(path, b"")


def _renumber(
    old: Scan, numbering: Numbering, dialect: str | None, find_jumps: JumpFinder
) -> tuple[dict[str, str], list[Diagnostic]] | None:
    """The new text of each file, and warnings; or None if that text does not read back as it should."""
    file = next(iter(old.files))
    written = [line for line in old.lines if line.digits or line.origin.file == file]
    changes = [numbering.changes(line.body or b"") for line in old.lines]
    edits = [*_line_numbers(written, numbering), *_directives(old, numbering)]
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


def _leaders(listing: Scan) -> dict[int, int]:
    """For each included line with no number written, the last numbered line, which it moves with."""
    file, leaders, leader = next(iter(listing.files)), {}, None
    for line in listing.lines:
        if line.digits or line.origin.file == file:
            leader = line.number
        else:
            leaders[line.number or 0] = (line.number or 0) if leader is None else leader
    return leaders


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


def _directives(old: Scan, numbering: Numbering) -> Iterator[Edit]:
    """Edits for the line numbers in `#autostart` and `#pace`."""
    for comment in old.comments:
        start, pace = re.fullmatch(AUTOSTART_LINE, comment.text), PACE.match(comment)
        found = start if start and int(start[1]) == old.autostart else pace
        if found and found[1].isdecimal():
            yield span_of_argument(comment, found, 1), str(numbering.target(int(found[1])))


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
