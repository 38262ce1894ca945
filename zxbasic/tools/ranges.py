"""Finds constants that the ROM is sure to refuse when it reaches them."""

from collections.abc import Container, Iterator, Sequence
from typing import NamedTuple

from zxbasic.language import ast
from zxbasic.tools.constants import whole_constant


class Limit(NamedTuple):
    what: str
    allowed: Container[int]
    described: str


def _between(what: str, low: int, high: int) -> Limit:
    return Limit(what, range(low, high + 1), f"{low} to {high}")


def _unsigned(what: str, high: int) -> Limit:
    """The ROM drops the sign of a screen position."""
    return Limit(what, range(-high, high + 1), f"0 to {high}")


_PIXEL = (_unsigned("x", 255), _unsigned("y", 175))
_COLUMN = _unsigned("column", 31)
_BYTE = _between("value", -255, 255)
_STREAM = _between("stream", 0, 15)
_SUBSCRIPT = _between("subscript", 1, 65535)
_LIMITS: dict[str, Sequence[Limit]] = {
    **dict.fromkeys(("INK", "PAPER"), (_between("colour", 0, 9),)),
    **dict.fromkeys(("FLASH", "BRIGHT"), (Limit("value", (0, 1, 8), "0, 1 or 8"),)),
    **dict.fromkeys(("INVERSE", "OVER"), (Limit("value", (0, 1), "0 or 1"),)),
    **dict.fromkeys(("PLOT", "POINT", "CIRCLE"), _PIXEL),
    **dict.fromkeys(("#", "OPEN #", "CLOSE #"), (_STREAM,)),
    **dict.fromkeys(("POKE", "PEEK", "CLEAR", "USR"), (_between("address", 0, 65535), _BYTE)),
    **dict.fromkeys(("OUT", "IN"), (_between("port", 0, 65535), _BYTE)),
    **dict.fromkeys(("PAUSE", "RANDOMIZE", "TAB"), (_between("value", 0, 65535),)),
    **dict.fromkeys(("GO TO", "GO SUB", "RUN"), (_between("line", 0, 61439),)),
    "AT": (_unsigned("row", 21), _COLUMN),
    "BEEP": (
        Limit("length", range(12), "0 to 10"),
        Limit("pitch", range(-60, 71), "-60 to 69"),
    ),  # 10.9 works
    "BORDER": (_between("colour", 0, 7),),
    "CHR$": (_between("code", 0, 255),),
    "DRAW": (_between("x", -255, 255), _between("y", -175, 175)),
}


def out_of_range(statement: ast.Statement, has_whole_screen: bool) -> Iterator[tuple[ast.Expression, str]]:
    """Each such constant with a message. `has_whole_screen` says that the program changes DF SZ."""
    limits = _LIMITS | {"AT": (_row_limit(statement, has_whole_screen), _COLUMN)}
    for node in ast.walk(statement):
        keyword, operands = _operands(node)
        applicable = limits.get(keyword, [_SUBSCRIPT] * len(operands) if keyword.endswith("()") else ())
        for operand, limit in zip(operands, applicable, strict=False):
            if isinstance(operand, ast.Range):
                continue
            value = whole_constant(operand)
            if value is not None and value not in limit.allowed:
                yield operand, f"{keyword}: the {limit.what} must be {limit.described}, not {value}"


def _row_limit(statement: ast.Statement, has_whole_screen: bool) -> Limit:
    if not isinstance(statement, ast.Print):
        return _LIMITS["AT"][0]
    streams = any(isinstance(item, ast.Control) and item.keyword == "#" for item in statement.items)
    if streams or statement.keyword == "LPRINT":
        return _unsigned("row", 255)  # the printer ignores it
    return _unsigned("row", 22) if has_whole_screen or statement.keyword == "INPUT" else _LIMITS["AT"][0]


def _operands(node: ast.Node) -> tuple[str, Sequence[ast.Expression | ast.Range]]:
    match node:
        case ast.Command(keyword, arguments) | ast.Control(keyword, arguments) | ast.Call(keyword, arguments):
            return keyword, arguments
        case ast.Draw(keyword, _, arguments):
            return keyword, arguments
        case ast.Unary(function, operand):
            return function, (operand,)
        case ast.Element(name, subscripts) | ast.Dim(name, subscripts):
            return f"{name}()", subscripts
    return "", ()
