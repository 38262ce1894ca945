"""Lays out statements as LIST does, with keywords in capitals. Comments and indentation stay as they are."""

from collections.abc import Iterator

from zxbasic.errors import Span
from zxbasic.language.keywords import spelled
from zxbasic.source.file_text import Edit
from zxbasic.source.scanner import ScannedLine
from zxbasic.source.tokeniser import RAW
from zxbasic.tools.editing.document import Document
from zxbasic.tools.editing.tokens import Token

_MOST_ATTEMPTS = 5
_NEEDS_NO_SPACE_AFTER_LABEL = frozenset(":;,)+*/=<>") | {"<=", ">=", "<>"}


def format_file(document: Document, file: str) -> list[Edit]:
    """Edits that change no byte of the program. A line with a mistake in it is left alone.

    The result is read again to be sure, and any line that would read differently is left alone too.
    """
    edits = {
        line.origin.row: list(_line_edits(document, line))
        for line in document.scan.lines
        if line.origin.file == file and not line.error and not line.origin.text.startswith(RAW, line.start)
    }
    before = _stored_lines(document)
    for _ in range(_MOST_ATTEMPTS):
        chosen = [edit for each in edits.values() for edit in each]
        if not chosen or (after := _stored_lines(document.with_edits(chosen))) == before:
            return chosen
        for _, row, *_ in (before ^ after) & {line for line in before | after if line[0] == file}:
            edits.pop(row, None)
    return []


def _stored_lines(document: Document) -> set[tuple[str, int, int | None, bytes | None]]:
    return {(line.origin.file, line.origin.row, line.number, line.body) for line in document.scan.lines}


def _line_edits(document: Document, line: ScannedLine) -> Iterator[Edit]:
    file_text = document.file_text(line.origin.file)
    words = list(_written_tokens(document, line))
    edits: list[Edit] = []
    for token, span in words:
        if token.kind == "keyword" and not file_text.text_of(span).startswith(("\\", "{")):
            edits.append((span, token.word))
    for (left, before), (right, after) in zip(words, words[1:], strict=False):
        between = Span(before.file, *before[3:], *after[1:3])
        if right.kind != "comment" and not file_text.text_of(between).strip():
            edits.append((between, _gap(left, right)))
    if words and line.start and not line.origin.text[line.start - 1].isspace():
        first = words[0][1]
        edits.append((Span(*first[:3], *first[1:3]), " "))  # after the number or the label
    if words and words[-1][0].kind != "comment":
        row, column = words[-1][1][3:]
        if not file_text.rows[row - 1][column - 1 :].strip():
            edits.append((Span(line.origin.file, row, column, row, len(file_text.rows[row - 1]) + 1), ""))
    return (
        (span, text) for span, text in edits if span.row == span.end_row and file_text.text_of(span) != text
    )


def _written_tokens(document: Document, line: ScannedLine) -> Iterator[tuple[Token, Span]]:
    """Each token with its place. All that a defined word stands for is one token."""
    origin, previous = line.origin, None
    for token in document.tokens(line):
        start, end = line.start + token.start, line.start + token.end
        span = origin.span(start, end)
        if origin.expansion_at(start) or origin.expansion_at(end - 1):
            token = Token("define", token.start, token.end)
        if span != previous:
            yield token, span
        previous = span


def _gap(left: Token, right: Token) -> str:
    """The space between two tokens: what LIST shows, and any more that keeps two words apart."""
    if left.word == ":" or (left.kind == "keyword" and spelled(left.codes[0], True).endswith(b" ")):
        return "" if left.word == right.word == ":" else " "
    if right.kind == "keyword" and spelled(right.codes[0], False).startswith(b" "):
        return " "
    if left.kind == "label":
        return "" if right.word in _NEEDS_NO_SPACE_AFTER_LABEL else " "
    return " " if _is_word(left) and _is_word(right) else ""


def _is_word(token: Token) -> bool:
    if token.kind == "keyword":
        return token.word[0].isalpha() and not token.word.endswith("#")
    return token.kind not in ("operator", "escape", "string")
