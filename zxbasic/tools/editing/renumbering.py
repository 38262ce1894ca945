"""Renumbers a listing in an editor, where it may have mistakes in it."""

from collections.abc import Iterator

from zxbasic.analysis.parts import Neighbours
from zxbasic.errors import Diagnostic, ListingError, Span
from zxbasic.source.directives import INCLUDE
from zxbasic.source.file_text import Edit, FileText
from zxbasic.source.scanner import ScannedLine
from zxbasic.tools.editing.document import Document
from zxbasic.tools.renumber.listing import renumber_scan


def renumber(
    document: Document, start: int = 10, step: int = 10, anyway: bool = False
) -> tuple[list[Edit], list[Diagnostic]]:
    """The edits in all the listing's files, and warnings, as of lines that had to keep their numbers.

    Raises ZXBasicError if the numbers do not fit, if part of the listing is missing, or if no line can safely
    move and `anyway` is not given.
    """
    includes_at = {comment.span for comment, _ in INCLUDE.uses(document.scan.comments)}
    for mistake in document.scan.diagnostics:
        if mistake.severity == "error" and mistake.span in includes_at:
            raise ListingError.of(mistake)

    def find_jumps(line: ScannedLine) -> Iterator[tuple[Span, int]]:
        for word in document.line_words(line):
            if word.symbol and word.kind == "line" and not word.is_definition:
                yield word.span, int(word.symbol.name)

    neighbours = Neighbours(document.file, document.read_file)
    text, includes, warnings = renumber_scan(
        document.scan, start, step, document.dialect, neighbours, anyway, find_jumps
    )
    texts = {document.file: text, **includes}
    edits = [
        edit
        for file, new in texts.items()
        for edit in _differences(file, document.file_text(file), FileText(new))
    ]
    known = set(document.scan.diagnostics)
    return edits, [warning for warning in warnings if warning not in known]


def _differences(file: str, old: FileText, new: FileText) -> Iterator[Edit]:
    """An edit for each row that has changed, so that an editor's cursor and breakpoints stay in place."""
    if len(old.rows) != len(new.rows):
        whole = Span(file, 1, 1, len(old.rows), len(old.rows[-1]) + 1)
        yield whole, new.text[new.index(1, 1) :]
        return
    for row, (before, after) in enumerate(zip(old.rows, new.rows, strict=True), 1):
        if before != after:
            yield (
                Span(file, row, 1, row, len(before) + 1),
                new.text_of(Span(file, row, 1, row, len(after) + 1)),
            )
