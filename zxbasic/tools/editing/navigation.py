"""Where a name, a label or a line is defined, and where it is used."""

from bisect import bisect_left

from zxbasic.errors import Span
from zxbasic.source import directives
from zxbasic.source.includes import path_named_in
from zxbasic.source.scanner import ScannedLine
from zxbasic.tools.editing.document import Document, Place
from zxbasic.tools.editing.tokens import Symbol, Word


def definition(document: Document, place: Place) -> Span | None:
    """Where the thing at a cursor is defined. For a variable, that is the first place that sets it."""
    word = document.word_at(place)
    if word and word.symbol:
        return definition_of(document, word.symbol)
    comments = document.scan.comments
    for comment, found in (*directives.INCLUDE.uses(comments), *directives.CODE.uses(comments)):
        if comment[:2] == place[:2] and document.scan.files.get(
            path := path_named_in(place.file, found["file"])
        ):
            return Span(path, 1, 1, 1, 1)
    return None


def definition_of(document: Document, symbol: Symbol) -> Span | None:
    if symbol.kind == "line":
        line = line_reached(document, int(symbol.name))
        return line and line.origin.span(*(line.digits or (line.start, line.start)))
    if symbol.kind == "label":
        label = document.scan.labels.get(symbol.name)
        return label and label.span
    if symbol.kind == "address":
        return document.assembly.definition_of(symbol.name)
    for line in document.scan.program_lines.values():
        for token in document.tokens(line):
            if token.is_definition and token.symbol == symbol:
                return line.origin.span(line.start + token.start, line.start + token.end)
    return next((word.span for word in document.uses(symbol) if word.is_definition), None)


def references(document: Document, place: Place) -> list[Word]:
    """Every use of the thing at a cursor, in all the listing's files, with its definitions."""
    word = document.word_at(place)
    return document.uses(word.symbol) if word and word.symbol else []


def line_reached(document: Document, number: int) -> ScannedLine | None:
    """The line that a jump goes to: the one with that number, or else the next."""
    lines = document.scan.program_lines
    numbers = list(lines)
    index = bisect_left(numbers, number)
    return lines[numbers[index]] if index < len(numbers) else None
