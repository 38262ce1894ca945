"""Finds every syntax error in a file, and likely mistakes, without running it.

Each of the `RULES` looks for one kind of likely mistake. `rule.py` says what a rule is given.
"""

import os
from collections.abc import Iterator

from zxbasic.analysis.statements import StoredStatement, statements_in
from zxbasic.errors import Diagnostic, ListingError, Span
from zxbasic.formats import Listing, Tape, program_of, read_bytes
from zxbasic.formats.files import listing_of, read_data, shown_name
from zxbasic.formats.tape import tape_files
from zxbasic.language.lines import LAST_LINE, split_program, split_statements
from zxbasic.language.parser import check_line, parse_statement
from zxbasic.language.syntax_error import BadSyntax
from zxbasic.source.allowed import Allowed
from zxbasic.source.directives import is_assembly_file
from zxbasic.source.encoding import decode
from zxbasic.source.includes import reader_for
from zxbasic.source.listing import read_typed
from zxbasic.source.rows import split_rows, starts_line
from zxbasic.source.scanner import Scan, ScannedLine, in_file_order, scan
from zxbasic.source.tokeniser import describe_mistake
from zxbasic.tools.check import hardware, names, operands, reach
from zxbasic.tools.check.rule import CheckedProgram, Mistake, Rule

RULES: tuple[Rule, ...] = (
    reach.unreachable_lines,
    operands.refused_operands,
    operands.loops_that_never_run,
    names.unprovided,
    reach.missing_lines,
    hardware.unprotected_assets,
    hardware.mistakes_for_model,
)


def check(
    path: str | os.PathLike[str],
    dialect: str | None = None,
    program: int | None = None,
    model: str | None = None,
    allow: Allowed = (),
) -> list[Diagnostic]:
    """All that is wrong with a listing, a tape or a snapshot. Raises FileError if it cannot be read."""
    file, data = shown_name(path), read_data(path)
    if is_assembly_file(file) and not any(map(starts_line, split_rows(_text(data) or ""))):
        return _check_assembly(file, allow)
    try:
        loaded = read_bytes(data, file, dialect, program, allow=allow)
    except ListingError as error:
        text = _text(data)
        return [error.diagnostic] if text is None else check_text(text, file, dialect, model, allow)
    if isinstance(loaded, Listing) and (text := _text(data)) is not None:
        return check_text(text, file, dialect, model, allow)
    first = program_of(loaded, file)
    found = [*first.warnings, *_check_stored(first, file, model)]
    if isinstance(loaded, Tape) and program is None:
        for later in [each for each in tape_files(loaded.blocks) if each.is_program and not each.faults][1:]:
            found += _check_stored(listing_of(later), file, model, f" (in {later.describe()})")
    return found


def check_text(
    text: str, file: str = "<text>", dialect: str | None = None, model: str | None = None, allow: Allowed = ()
) -> list[Diagnostic]:
    """All that is wrong with a listing's text."""
    try:
        return check_scan(scan(text, file, dialect, reader_for(file, allow)), model)
    except ListingError as error:
        return [error.diagnostic]


def check_scan(listing: Scan, model: str | None = None) -> list[Diagnostic]:
    """All that is wrong with a listing that has been read already."""
    found = [*listing.diagnostics, *reach.unused_labels(listing)]
    for line in listing.lines:
        if line.error:
            found += _later_errors(line, line.error)
    unnumbered = [line for line in listing.lines if line.number is None]
    statements, starts = [], []
    for line in [*unnumbered, *listing.program_lines.values()]:
        body = line.body
        for start, stored, tree in statements_in(body or line.typed):
            statements.append(StoredStatement(line.number or 0, stored, tree if body else None))
            starts.append((line, start))
    program = CheckedProgram(statements, listing.variables, listing.autostart, listing.assets, model)
    for index, message, offset, severity in _mistakes(program):
        line, start = starts[index]
        found.append(Diagnostic(message, line.span(line.typed_offset(start + offset)), severity))
    if listing.assets.items and hardware.is_for_128k(statements, model):
        found += hardware.assets_in_128_basic(listing.assets)
    return in_file_order(found, listing.files)


def _check_assembly(file: str, allow: Allowed) -> list[Diagnostic]:
    """Check a file of assembly as the only part of a listing."""
    folder, name = os.path.split(file)
    listing = os.path.join(folder, f"#code {name}")
    return check_text(f'#code "{name}"', listing, allow=allow)


def _mistakes(program: CheckedProgram) -> Iterator[Mistake]:
    return (mistake for rule in RULES for mistake in rule(program))


def _text(data: bytes) -> str | None:
    return None if data.startswith(b"PK") and data[2:3] < b" " else decode(data)


def _later_errors(line: ScannedLine, first: Diagnostic) -> Iterator[Diagnostic]:
    """The editor stops at a line's first mistake, but its later statements can be checked one by one."""
    typed = line.typed
    if typed.count(b'"') % 2:
        return  # there is no telling where the statements end
    for start, end in split_statements(typed):
        try:
            check_line(typed[start:end])
        except BadSyntax as error:
            if line.span(start)[:3] > first.span[:3] and not _has_good_reading(line, start, end):
                mistake = describe_mistake(line.tokens, error.within(typed, start + error.offset))
                yield line.diagnostic(mistake, "error")


def _has_good_reading(line: ScannedLine, start: int, end: int) -> bool:
    """Whether a statement is good when read alone. After a mistake, its keywords were only guessed."""
    first, last = line.text_range(start, end)
    try:
        read_typed(f"1 {line.origin.text[first:last]}")
    except ListingError:
        return False
    return True


def _check_stored(program: Listing, file: str, model: str | None, suffix: str = "") -> list[Diagnostic]:
    """Check a program as it is stored. `suffix` is added to each message."""
    found, statements, spans = [], [], []
    for _, number, body in split_program(program.program):
        if number > LAST_LINE:
            continue  # no editor made it: it holds data or machine code
        errors = []
        for position, (start, end) in enumerate(split_statements(body), 1):
            location = program.source_map.locate(number, position)  # a listing in a zip has a map
            span = location.span if location else Span(file, number, position)
            try:
                tree = parse_statement(body[start:end])
            except BadSyntax as error:
                tree = None
                errors.append(Diagnostic(error.cause + suffix, span, "error", error.hint))
            statements.append(StoredStatement(number, body[start:end], tree))
            spans.append(span)
        found += errors[:1]  # what follows junk is usually more of it
    checked = CheckedProgram(statements, program.variables, program.autostart, program.assets, model)
    for index, message, _, severity in _mistakes(checked):
        found.append(Diagnostic(message + suffix, spans[index], severity))
    return in_file_order(found, [file, *program.source_map.files])
