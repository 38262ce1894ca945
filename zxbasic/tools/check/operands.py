"""The rules about constants: numbers and PLAY's strings that the ROM will refuse, and loops that never run.

The ranges of the numbers are in the keyword table.
"""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache

from zxbasic.analysis.constants import joined_parts, number_constant, string_constant, whole_constant
from zxbasic.analysis.statements import poked_address
from zxbasic.arithmetic import format_number
from zxbasic.formats.tape import NAME_LENGTH
from zxbasic.language import ast
from zxbasic.language.keywords import ANY_ROW, BY_WORD, COLUMN, PITCH, ROW, STREAM, SUBSCRIPT, Operand
from zxbasic.language.parser import CACHED_STATEMENTS, parse_statement
from zxbasic.runtime.routines.music import MOST_STRINGS, REST, PlayError, PlayReader
from zxbasic.sysvars import DF_SZ
from zxbasic.tools.check.rule import CheckedProgram, Mistake, offset_of

_ROW_OF_WHOLE_SCREEN = ROW._replace(allowed=range(23))


def loops_that_never_run(program: CheckedProgram) -> Iterator[Mistake]:
    """A FOR that starts past its limit. `FOR i=1 TO 0` is let be, since it is written to skip statements."""
    for index, (_, _, loop) in enumerate(program.statements):
        if not isinstance(loop, ast.For):
            continue
        first, limit, step = map(number_constant, (loop.first, loop.limit, loop.step or ast.Number(1)))
        if first is None or limit is None or step is None or (first, limit) == (1, 0):
            continue
        if (limit - first) * step < 0:
            start, end = format_number(first).decode(), format_number(limit).decode()
            no_step = f"to count down from {start} to {end}, it needs STEP -1"
            cause = f"its STEP leads away from {end}" if loop.step else no_step
            yield Mistake(index, f"this loop never runs: {cause}", offset_of(loop.first))


def refused_operands(program: CheckedProgram) -> Iterator[Mistake]:
    found = [_refused(each.stored, False) if each.tree else () for each in program.statements]
    has_whole_screen = any(found) and any(poked_address(each.tree) == DF_SZ for each in program.statements)
    for index, statement in enumerate(program.statements):
        for offset, message in _refused(statement.stored, has_whole_screen) if found[index] else ():
            yield Mistake(index, message, offset)


@lru_cache(maxsize=CACHED_STATEMENTS)
def _refused(stored: bytes, has_whole_screen: bool) -> tuple[tuple[int, str], ...]:
    """The offset and message for each bad operand. Cached, as an editor checks after each keystroke."""
    tree = parse_statement(stored)
    numbers = ((offset_of(operand), message) for operand, message in _out_of_range(tree, has_whole_screen))
    return (*_mistakes_in_tune(stored, tree), *numbers)


def _out_of_range(statement: ast.Statement, has_whole_screen: bool) -> Iterator[tuple[ast.Expression, str]]:
    """Each constant that is out of range, with a message. With `has_whole_screen`, DF SZ is POKEd."""
    match statement:
        case ast.Tape("SAVE", string) if (name := string_constant(string)) is not None:
            if not 1 <= len(name) <= NAME_LENGTH:
                yield string, f"SAVE: the name must have 1 to {NAME_LENGTH} characters, not {len(name)}"
    for node in ast.walk(statement):
        owner, arguments, operands = _operands(node)
        if owner == "AT":
            operands = (_row(statement, has_whole_screen), COLUMN)
        for argument, operand in zip(arguments, operands, strict=False):
            if isinstance(argument, ast.Range):
                continue
            value = _as_checked(argument, operand)
            if value is not None and not operand.allows(value):
                yield argument, f"{owner}: the {operand.name} must be {operand.allowed_in_words}, not {value}"


def _as_checked(argument: ast.Expression, operand: Operand) -> int | None:
    """The whole number that the ROM tests. It is the nearest, except that a pitch is rounded down."""
    if operand is PITCH and (pitch := number_constant(argument)) is not None:
        return math.floor(pitch)
    return whole_constant(argument)


def _row(statement: ast.Statement, has_whole_screen: bool) -> Operand:
    """The rows that AT allows depend on where the statement prints."""
    if not isinstance(statement, ast.Print):
        return ROW
    streams = any(isinstance(item, ast.Control) and item.keyword == "#" for item in statement.items)
    if streams or statement.keyword == "LPRINT":
        return ANY_ROW  # the printer ignores it
    return _ROW_OF_WHOLE_SCREEN if has_whole_screen or statement.keyword == "INPUT" else ROW


def _operands(node: ast.Node) -> tuple[str, Sequence[ast.Expression | ast.Range], Sequence[Operand]]:
    """What a message calls a node, its arguments, and what each of them must be."""
    word, arguments = ast.keyword_and_arguments(node)
    if word in BY_WORD:
        return word, arguments, BY_WORD[word].operands
    if word == "#":
        return word, arguments, (STREAM,)
    if isinstance(node, ast.Element | ast.Dim):
        subscripts = node.subscripts if isinstance(node, ast.Element) else node.sizes
        return f"{node.name}()", subscripts, [SUBSCRIPT] * len(subscripts)
    return "", (), ()


def _mistakes_in_tune(stored: bytes, statement: ast.Statement) -> Iterator[tuple[int, str]]:
    """The first mistake in each string of a PLAY, as an offset in the statement and a message."""
    if not isinstance(statement, ast.Command) or statement.keyword != "PLAY":
        return
    if len(statement.arguments) > MOST_STRINGS:
        yield 0, f"PLAY takes at most {MOST_STRINGS} strings, not {len(statement.arguments)}"
    searched = 0
    for number, argument in enumerate(statement.arguments, 1):
        if (pieces := _literals(argument)) is None:
            continue
        offsets: list[int] = []  # of each character
        for piece in pieces:
            searched = stored.find(b'"' + piece.replace(b'"', b'""') + b'"', searched) + 1
            for code in piece:
                offsets.append(searched)
                searched += 1 + (code == ord('"'))
        try:
            _read_through(PlayReader(b"".join(pieces)))
        except PlayError as error:
            yield offsets[error.position], f"PLAY, string {number}: {error.cause}"


def _literals(expression: ast.Expression) -> list[bytes] | None:
    """The strings in quotes that are added together, if there is nothing else."""
    parts = list(joined_parts(expression))
    pieces = [part.value for part in parts if isinstance(part, ast.String)]
    return pieces if len(pieces) == len(parts) else None


def _read_through(reader: PlayReader) -> None:
    """Read to the end or to an H, or until an endless repeat comes round."""
    seen = set()
    while not reader.has_ended and reader.state not in seen:
        seen.add(reader.state)
        if command := reader.command():
            if command.letter == "H":
                return
            continue
        for _ in reader.lengths():
            if (semitones := reader.note()) is not None and semitones != REST:
                reader.in_octave(semitones)
