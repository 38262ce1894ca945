"""Constant folding: the value of an expression that is the same on every run, by the ROM's arithmetic."""

import operator
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache
from typing import Any

from zxbasic import arithmetic
from zxbasic.arithmetic import Number
from zxbasic.arithmetic.rounding import nearest
from zxbasic.language import ast
from zxbasic.language.parser import check_expression
from zxbasic.language.syntax_error import BadSyntax
from zxbasic.reports import BasicError

Constant = Number | bytes

_DEEPEST = 100  # a deeper expression is taken to be no constant

# The functions and operators whose results depend on their operands alone
_FUNCTIONS: dict[str, Callable[[Any], Constant]] = {
    "-": arithmetic.negate,
    "NOT": lambda number: int(not number),
    "ABS": arithmetic.absolute,
    "SGN": arithmetic.sign,
    "INT": arithmetic.floor,
    "SIN": arithmetic.sin,
    "COS": arithmetic.cos,
    "TAN": arithmetic.tan,
    "ASN": arithmetic.asn,
    "ACS": arithmetic.acs,
    "ATN": arithmetic.atn,
    "LN": arithmetic.ln,
    "EXP": arithmetic.exp,
    "SQR": arithmetic.sqr,
    "LEN": len,
    "CODE": lambda text: text[0] if text else 0,
    "CHR$": lambda code: bytes([arithmetic.round_unsigned(code, 255)]),
    "STR$": arithmetic.format_number,
}
_ON_NUMBERS: dict[str, Callable[[Number, Number], Number]] = {
    "+": arithmetic.add,
    "-": arithmetic.subtract,
    "*": arithmetic.multiply,
    "/": arithmetic.divide,
    "^": arithmetic.power,
    "AND": lambda left, right: left if right else 0,
    "OR": lambda left, right: 1 if right else left,
    "=": arithmetic.equal,
    "<": arithmetic.less,
    ">": arithmetic.greater,
    "<>": lambda left, right: not arithmetic.equal(left, right),
    ">=": lambda left, right: not arithmetic.less(left, right),
    "<=": lambda left, right: not arithmetic.greater(left, right),
}
_ON_STRINGS: dict[str, Callable[[bytes, Any], Constant]] = {
    "+": operator.add,
    "AND": lambda text, condition: text if condition else b"",
    "=": operator.eq,
    "<": operator.lt,
    ">": operator.gt,
    "<>": operator.ne,
    ">=": operator.ge,
    "<=": operator.le,
}
PURE_FUNCTIONS = frozenset(_FUNCTIONS)


def function_of(word: str, operand: Constant) -> Constant | None:
    """The result of one of the `PURE_FUNCTIONS`, or None if it gives a report."""
    try:
        return _FUNCTIONS[word](operand)
    except BasicError:
        return None


def operation_on(symbol: str, left: Constant, right: Any) -> Constant | None:
    """The result of an operator, or None if it gives a report."""
    try:
        if isinstance(left, bytes):
            result = _ON_STRINGS[symbol](left, right)
        else:
            result = _ON_NUMBERS[symbol](left, right)
    except BasicError:
        return None
    return int(result) if isinstance(result, bool) else result


def slice_of(text: bytes, first: int, last: int) -> bytes | None:
    """`text(first TO last)`, or None if that gives a report."""
    if min(first, last) < 0 or max(first, last) > 0xFFFF:
        return None
    if first > last:
        return b""
    return text[first - 1 : last] if first > 0 and last <= len(text) else None


def constant(node: ast.Expression, depth: int = _DEEPEST) -> Constant | None:
    """An expression's value, or None if it depends on the run or gives a report."""
    match node:
        case ast.Number(value) | ast.String(value):
            return value
        case ast.Variable() | ast.Element() | ast.FnCall():
            return None
        case _ if not depth:
            return None
        case ast.Call("PI"):
            return arithmetic.PI
        case ast.Brackets(inner):
            return constant(inner, depth - 1)
        case ast.Unary("VAL" | "VAL$"):
            held = expression_in(node, depth - 1)
            return constant(held, depth // 2) if held else None
        case ast.Unary(word, inner) if word in _FUNCTIONS:
            operand = constant(inner, depth - 1)
            if operand is None or (word == "STR$" and _leaves_stray_value(operand)):
                return None
            return function_of(word, operand)
        case ast.Binary(symbol, first, second):
            if (right := constant(second, depth - 1)) is None or (left := constant(first, depth - 1)) is None:
                return None
            return operation_on(symbol, left, right)
        case ast.Slice(inner, subscript):
            text = constant(inner, depth - 1)
            return _constant_slice(text, subscript, depth - 1) if isinstance(text, bytes) else None
    return None


def number_constant(node: ast.Expression, depth: int = _DEEPEST) -> Number | None:
    """The value of a numeric expression, or None if it is no constant."""
    value = constant(node, depth)
    return None if isinstance(value, bytes) else value


def string_constant(node: ast.Expression, depth: int = _DEEPEST) -> bytes | None:
    """The value of a string expression, or None if it is no constant."""
    value = constant(node, depth)
    return value if isinstance(value, bytes) else None


def whole_constant(node: ast.Expression, depth: int = _DEEPEST) -> int | None:
    """The whole number that the ROM rounds a constant to, when it wants an address or a line."""
    value = number_constant(node, depth)
    return None if value is None else int(nearest(value))


def _leaves_stray_value(operand: Constant) -> bool:
    """STR$ of a fraction leaves a zero on the calculator stack, which spoils the expression around it."""
    return not isinstance(operand, bytes) and arithmetic.leftover(operand) is not None


def _constant_slice(text: bytes, subscript: ast.Expression | ast.Range, depth: int) -> bytes | None:
    ends = (subscript.first, subscript.last) if isinstance(subscript, ast.Range) else (subscript, subscript)
    first, last = (
        whole_constant(end, depth) if end else default
        for end, default in zip(ends, (1, len(text)), strict=True)
    )
    return None if first is None or last is None else slice_of(text, first, last)


@lru_cache(maxsize=1024)
def read_as_expression(text: bytes, keyword: str) -> ast.Expression | None:
    """What the `keyword` VAL or VAL$ finds in a string, or None if it gives a report."""
    with suppress(BadSyntax):
        if ast.is_string(expression := check_expression(text)) == (keyword == "VAL$"):
            return expression
    return None


def expression_in(node: ast.Node, depth: int = _DEEPEST) -> ast.Expression | None:
    """For VAL or VAL$ of a constant string, the expression that the string holds, if it is one."""
    match node:
        case ast.Unary("VAL" | "VAL$" as keyword, operand):
            if (text := string_constant(operand, depth)) is not None:
                return read_as_expression(text, keyword)
    return None


def walk_into_val(root: ast.Node, depth: int = _DEEPEST) -> Iterator[ast.Node]:
    """A node and all that is under it, with the expressions in constant strings that are given to VAL."""
    for node in ast.walk(root):
        yield node
        if depth and (inner := expression_in(node)):
            yield from walk_into_val(inner, depth // 2)


def without_brackets(node: ast.Expression) -> ast.Expression:
    while isinstance(node, ast.Brackets):
        node = node.inner
    return node


def joined_parts(node: ast.Expression) -> Iterator[ast.Expression]:
    """The operands that a string expression joins with +."""
    pending = [node]
    while pending:
        match part := without_brackets(pending.pop()):
            case ast.Binary("+", left, right):
                pending += right, left
            case _:
                yield part
