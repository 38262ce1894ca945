"""Finds constant operands that the ROM is sure to refuse. Their ranges are in the keyword table."""

import math
from collections.abc import Iterator, Sequence

from zxbasic.analysis.constants import number_constant, whole_constant
from zxbasic.formats.tape import NAME_LENGTH
from zxbasic.language import ast
from zxbasic.language.keywords import ANY_ROW, BY_WORD, COLUMN, PITCH, ROW, STREAM, SUBSCRIPT, Operand

_ROW_OF_WHOLE_SCREEN = ROW._replace(allowed=range(23))


def out_of_range(statement: ast.Statement, has_whole_screen: bool) -> Iterator[tuple[ast.Expression, str]]:
    """Each such constant with a message. `has_whole_screen` says that the program changes DF SZ."""
    match statement:
        case ast.Tape("SAVE", ast.String(name) as string) if not 1 <= len(name) <= NAME_LENGTH:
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
