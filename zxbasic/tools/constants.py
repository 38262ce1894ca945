"""Works out constant expressions without running the program."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from zxbasic import arithmetic
from zxbasic.arithmetic import Number
from zxbasic.arithmetic.rounding import nearest
from zxbasic.language import ast
from zxbasic.language.keywords import BY_WORD
from zxbasic.language.parser import BadSyntax, check_expression
from zxbasic.reports import BasicError

_DEEPEST = 20  # a deeper expression is taken to be no constant

_UNARY: dict[str, Callable[[Number], Number]] = {
    "-": arithmetic.negate,
    "INT": arithmetic.floor,
    "SGN": arithmetic.sign,
    "ABS": arithmetic.absolute,
    "NOT": lambda value: int(not value),
}
_BINARY: dict[str, Callable[[Number, Number], Number]] = {
    "+": arithmetic.add,
    "-": arithmetic.subtract,
    "*": arithmetic.multiply,
    "/": arithmetic.divide,
}


def whole_constant(node: ast.Expression) -> int | None:
    """The nearest whole number to a constant, in the forms that save memory too: `VAL "9"`, `NOT PI`."""
    value = constant(node)
    return None if value is None else int(nearest(value))


def constant(node: ast.Expression) -> Number | None:
    """An expression's value, or None if it depends on the run or gives a report."""
    try:
        return _value(node, _DEEPEST)
    except (_Unknown, BadSyntax, BasicError):
        return None


def expression_in(node: ast.Node) -> ast.Expression | None:
    """For VAL or VAL$ of a string in quotes, the expression that the string holds, if it is one."""
    match node:
        case ast.Unary("VAL" | "VAL$", ast.String(text)):
            with suppress(BadSyntax):
                return check_expression(text)
    return None


def walk_into_val(root: ast.Node) -> Iterator[ast.Node]:
    """As `ast.walk`, with the expressions in strings that are given to VAL."""
    for node in ast.walk(root):
        yield node
        if inner := expression_in(node):
            yield from walk_into_val(inner)


def line_operand(statement: ast.Statement) -> tuple[str, ast.Expression] | None:
    """The keyword and the operand, if a statement names a line."""
    if isinstance(statement, ast.Tape) and statement.form == "LINE":
        return "SAVE ... LINE", statement.arguments[0]
    word, arguments = ast.keyword_and_arguments(statement)
    for argument, operand in zip(arguments, BY_WORD[word].operands if arguments else (), strict=False):
        if operand.is_line_number:
            return word, argument
    return None


class _Unknown(Exception):
    """An expression's value depends on the run."""


def _value(node: ast.Expression, depth: int) -> Number:
    match node:
        case ast.Number(value):
            return value
        case ast.Call("PI"):
            return arithmetic.PI
        case ast.Unary("CODE", ast.String(text)):
            return text[0] if text else 0
        case ast.Unary("LEN", ast.String(text)):
            return len(text)
        case ast.Unary("VAL", ast.String(text)) if depth:
            return _value(check_expression(text), depth - 1)
        case ast.Brackets(inner) if depth:
            return _value(inner, depth - 1)
        case ast.Unary(operator, operand) if depth and operator in _UNARY:
            return _UNARY[operator](_value(operand, depth - 1))
        case ast.Binary(operator, left, right) if depth and operator in _BINARY:
            return _BINARY[operator](_value(left, depth - 1), _value(right, depth - 1))
    raise _Unknown


def joined_parts(node: ast.Expression) -> Iterator[ast.Expression]:
    """The operands that a string expression joins with +."""
    pending = [node]
    while pending:
        match part := pending.pop():
            case ast.Brackets(inner):
                pending.append(inner)
            case ast.Binary("+", left, right):
                pending += right, left
            case _:
                yield part
