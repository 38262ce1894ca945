"""Finds every syntax error in a file, and likely mistakes, without running it."""

import os
import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from zxbasic.errors import ListingError, printable
from zxbasic.formats import Header, Listing, Tape, program_of, read_bytes, read_typed
from zxbasic.formats.files import read_data, shown_name
from zxbasic.formats.tape import PROGRAM
from zxbasic.language.lines import LAST_LINE, split_program, split_statements
from zxbasic.language.parser import BadSyntax, check_line, parse_statement
from zxbasic.source.encoding import decode
from zxbasic.source.listing import ScannedLine, scan
from zxbasic.tools.mistakes import Statement, find_mistakes


class Finding(NamedTuple):
    """In a listing, `line` and `column` are a place in the file.

    In a tape or a snapshot they are the line's number and the statement's, as in a report.
    """

    file: str
    line: int
    column: int
    message: str
    severity: Literal["error", "warning"]

    def __str__(self) -> str:
        return printable(f"{self.file}:{self.line}:{self.column}: {self.message}")


def check(path: str | os.PathLike[str], dialect: str | None = None) -> list[Finding]:
    """All that is wrong with a listing, a tape or a snapshot. Raises FileError if it cannot be read."""
    file, data = shown_name(path), read_data(path)
    try:
        loaded = read_bytes(data, file, dialect)
    except ListingError as error:
        text = _text(data)
        return [_refused(error)] if text is None else check_text(text, file, dialect)
    if isinstance(loaded, Listing) and (text := _text(data)) is not None:
        return check_text(text, file, dialect, loaded.variables)
    first = program_of(loaded, file)
    findings = [_noted(file, warning) for warning in first.warnings]
    findings += _check_stored(first, file)
    if isinstance(loaded, Tape):
        for name, program in list(_programs(loaded))[1:]:
            later = _check_stored(program, file)
            findings += [each._replace(message=f"{each.message} (in {name})") for each in later]
    return findings


def check_text(
    text: str, file: str = "<text>", dialect: str | None = None, variables: bytes = b""
) -> list[Finding]:
    """The same for a listing's text. `variables` is the variables area that was saved with it."""
    try:
        lines, warnings = scan(text, file, dialect)
    except ListingError as error:
        return [_refused(error)]
    findings = [_noted(file, warning) for warning in warnings]
    for line in lines:
        if line.error:
            findings += [_refused(line.error), *_later_errors(line, line.error)]
    statements, places = [], []
    for line in _surviving(lines):
        for start, statement in _statements(line.number or 0, line.body or line.typed, bool(line.body)):
            statements.append(statement)
            places.append((line, start))
    for index, offset, message in find_mistakes(statements, variables):
        line, start = places[index]
        findings.append(_warning(file, *line.place_stored(start + offset), message))
    return sorted(findings)


def _text(data: bytes) -> str | None:
    return None if data.startswith(b"PK") and data[2:3] < b" " else decode(data)


def _surviving(lines: list[ScannedLine]) -> list[ScannedLine]:
    """The lines that no later one replaces, in the program's order."""
    latest = {line.number: line for line in lines if line.number is not None}
    unnumbered = [line for line in lines if line.number is None]
    return unnumbered + [line for _, line in sorted(latest.items()) if line.typed]


def _statements(number: int, body: bytes, is_stored: bool) -> Iterator[tuple[int, Statement]]:
    for start, end in split_statements(body):
        try:
            tree = parse_statement(body[start:end]) if is_stored else None
        except BadSyntax:
            tree = None
        yield start, Statement(number, body[start:end], tree)


def _later_errors(line: ScannedLine, first: ListingError) -> Iterator[Finding]:
    """The editor stops at a line's first mistake, but its later statements can be checked one by one."""
    if line.typed.count(b'"') % 2:
        return  # there is no telling where the statements end
    for start, end in split_statements(line.typed):
        if line.place(start) <= (first.line, first.column):
            continue
        try:
            check_line(line.typed[start:end])
        except BadSyntax as error:
            if not _has_good_reading(line, start, end):
                error = error.within(line.typed, start + error.offset)
                yield _error(first.file, *line.place(error.offset), error.cause, error.hint)


def _has_good_reading(line: ScannedLine, start: int, end: int) -> bool:
    """Past a mistake, words have only their likeliest reading, and another may be the right one."""
    first, last = (line.start + line.tokens.position(offset) for offset in (start, end))
    try:
        read_typed(f"1 {line.source.text[first:last]}")
    except ListingError:
        return False
    return True


def _programs(tape: Tape) -> Iterator[tuple[str, Listing]]:
    for index, block in enumerate(tape.blocks[:-1]):
        if (header := Header.parse(block)) and header.kind == PROGRAM:
            yield header.describe(), program_of(Tape(tape.blocks[index : index + 2], []))


def _check_stored(program: Listing, file: str) -> list[Finding]:
    findings, statements, places = [], [], []
    for _, number, body in split_program(program.program):
        if number > LAST_LINE:
            continue  # no editor made it: it holds data or machine code
        errors = []
        for position, (start, end) in enumerate(split_statements(body), 1):
            try:
                tree = parse_statement(body[start:end])
            except BadSyntax as error:
                tree = None
                errors.append(_error(file, number, position, error.cause, error.hint))
            statements.append(Statement(number, body[start:end], tree))
            places.append((number, position))
        findings += errors[:1]  # what follows junk is usually more of it
    for index, _, message in find_mistakes(statements, program.variables):
        findings.append(_warning(file, *places[index], message))
    return sorted(findings)


def _error(file: str, line: int, column: int, cause: str, hint: str | None) -> Finding:
    return Finding(file, line, column, f"{cause} (hint: {hint})" if hint else cause, "error")


def _refused(error: ListingError) -> Finding:
    return _error(error.file, error.line, error.column, error.cause, error.hint)


def _warning(file: str, line: int, column: int, message: str) -> Finding:
    return Finding(file, line, column, f"warning: {message}", "warning")


def _noted(file: str, warning: str) -> Finding:
    """A reader's warning, which begins with the file and perhaps a row."""
    note = warning.removeprefix(printable(file))
    place = re.match(r":(?:([0-9]+):)? ", note)
    return _warning(file, int(place[1] or 0) if place else 0, 1, note[place.end() :] if place else note)
