"""A file's table of contents: its labels, subroutines, headings, functions and defined words."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from zxbasic.errors import Span
from zxbasic.source.scanner import ScannedLine
from zxbasic.tools.editing.document import Document
from zxbasic.tools.editing.tokens import split_at_statements

_DECORATION = " \t*=-#_~+/"


class Heading(NamedTuple):
    """`span` is what the heading covers, and `name_span` is where the cursor goes when it is chosen."""

    name: str
    kind: Literal["subroutine", "section", "function", "define"]
    detail: str
    span: Span
    name_span: Span


def outline(document: Document, file: str) -> list[Heading]:
    """In the order of the file. A subroutine or a section runs on to the next one."""
    lines = [line for line in document.scan.lines if line.origin.file == file]
    starts = sorted(_starts(document, lines, file), key=lambda heading: heading.span)
    headings = []
    for heading, following in zip(starts, [*starts[1:], None], strict=False):
        rows = document.file_text(file).rows[: following.span.row - 1 if following else None]
        while rows and not rows[-1].strip():
            rows.pop()
        end = max(heading.span[3:], (len(rows), len(rows[-1]) + 1 if rows else 1))
        headings.append(heading._replace(span=Span(*heading.span[:3], *end)))
    for word, comment in document.scan.defines.items():
        if comment.file == file:
            text = comment.text.split(None, 2)[2].strip()
            headings.append(Heading(word, "define", text, comment.span, comment.span))
    for name, label in document.scan.assembled.labels.items() if document.scan.assembled else ():
        if (span := label.definition).file == file and "." not in name:
            headings.append(Heading(name, "define" if label.is_constant else "subroutine", "", span, span))
    for line in lines:
        headings += _functions(document, line)
    return sorted(headings, key=lambda heading: heading.span)


def _starts(document: Document, lines: list[ScannedLine], file: str) -> Iterator[Heading]:
    """A label starts something, and so does a line that GO SUB calls, or the first of a run of REMs."""
    called, labelled = _called_lines(document), {label.line for label in document.scan.labels.values()}
    titles = {line.number: _title(document, line) for line in lines}
    for name, (number, span) in document.scan.labels.items():
        if span.file == file:
            kind: Literal["subroutine", "section"] = "subroutine" if number in called else "section"
            yield Heading(f"@{name}", kind, titles.get(number, ""), span, span)
    remarks: list[ScannedLine] = []  # the run of REMs that leads up to a line
    for line in lines:
        is_remark = _is_remark(document, line)
        remarks += [line] if is_remark else []
        is_called = line.number in called
        if is_remark and not is_called and line is not lines[-1]:
            continue
        first, run = (remarks or [line])[0], [*remarks, line]
        title = next(filter(None, (titles[each.number] for each in (run if is_called else remarks))), "")
        if labelled.isdisjoint(each.number for each in run) and (is_called or title):
            named = line if is_called else first
            name, kind = f"{named.number} {title}".strip(), "subroutine" if is_called else "section"
            yield Heading(
                name, kind, "", _through(first.origin.span(), named.origin.span()), named.origin.span()
            )
        remarks = []


def _through(first: Span, last: Span) -> Span:
    return Span(*first[:3], *last[3:])


def _called_lines(document: Document) -> set[int]:
    called = set()
    for line in document.scan.lines:
        for statement in split_at_statements(document.tokens(line)):
            if not statement or statement[0].word != "GO SUB":
                continue
            for token in (each for whole in statement for each in (whole, *whole.parts)):
                if token.symbol and token.kind == "line":
                    called.add(int(token.symbol.name))
                elif token.symbol and token.kind == "label" and token.symbol.name in document.scan.labels:
                    called.add(document.scan.labels[token.symbol.name].line)
    return called


def _is_remark(document: Document, line: ScannedLine) -> bool:
    return [token.word for token in document.tokens(line)[:1]] == ["REM"]


def _title(document: Document, line: ScannedLine) -> str:
    """The text of a line's REM, without any stars or dashes around it."""
    remarks = (token for token in document.tokens(line) if token.kind == "comment")
    return "".join(line.origin.text[line.start + token.start :].strip(_DECORATION) for token in remarks)


def _functions(document: Document, line: ScannedLine) -> Iterator[Heading]:
    for statement in split_at_statements(document.tokens(line)):
        if len(statement) > 1 and statement[0].word == "DEF FN" and statement[1].symbol:
            name, last = statement[1], statement[-2 if statement[-1].word == ":" else -1]
            start, end = line.start + statement[0].start, line.start + last.end
            name_span = line.origin.span(line.start + name.start, line.start + name.end)
            detail = line.origin.text[line.start + name.end : end]
            yield Heading(str(name.symbol), "function", detail, line.origin.span(start, end), name_span)
