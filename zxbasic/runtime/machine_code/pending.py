"""What the ROM would have left unfinished on reaching each USR in a statement."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from zxbasic.language import ast
from zxbasic.language.lines import HIDDEN, IGNORED, QUOTED
from zxbasic.language.parser import BadSyntax, parse_statement

_USR = b"\xc0"
_PIECES = re.compile(
    rb"(?P<value>[0-9.\xc4][^\x0e]*+%b|%b|[A-Za-z][A-Za-z0-9]*+|[$\xa5-\xa7])|(?P<blank>%b)|."
    % (HIDDEN, QUOTED, IGNORED),
    re.DOTALL,
)
_UNREPEATABLE = ("USR", "RND", "VAL", "VAL$", "STR$", "SCREEN$")  # each does more than give a value

# Words on the machine stack while the ROM is inside each of these
_WORDS = {ast.Unary: 1, ast.Binary: 1, ast.Brackets: 2, ast.Call: 4, ast.FnCall: 5, ast.Element: 10}
# In these, each operand stays on the calculator stack while the later ones are evaluated.
_STACKERS = (ast.Binary, ast.Call, ast.Command, ast.Control, ast.Draw, ast.For)


class Pending(NamedTuple):
    """`end` is the offset of what follows the USR's operand; `operands` wait on the calculator stack."""

    end: int = 0
    words: int = 0
    operands: tuple[ast.Expression, ...] = ()


def at_each_usr(statement: bytes) -> list[Pending]:
    """For each USR that calls code, in the order in which they run."""
    try:
        found = _search(parse_statement(statement), Pending())
    except BadSyntax:
        return []
    starts = (piece.end() for piece in _PIECES.finditer(statement) if piece[0] == _USR)
    calls = [
        pending._replace(end=_operand_end(statement, start))
        for start, (usr, pending) in zip(starts, found, strict=False)
        if not ast.is_string(usr.operand)
    ]
    return sorted(calls, key=lambda call: (call.end, -call.words))


def is_repeatable(expression: ast.Expression) -> bool:
    """Whether it can be evaluated again without changing anything."""
    return not any(
        isinstance(node, ast.FnCall)
        or (isinstance(node, ast.Unary) and node.operator in _UNREPEATABLE)
        or (isinstance(node, ast.Call) and node.function in _UNREPEATABLE)
        for node in ast.walk(expression)
    )


def _search(node: ast.Node, pending: Pending) -> Iterator[tuple[ast.Unary, Pending]]:
    """Each USR from left to right, and what is pending there."""
    if isinstance(node, ast.Unary) and node.operator == "USR":
        yield node, pending
    words, operands = pending.words + _WORDS.get(type(node), 0), pending.operands
    for child in ast.children(node):
        if isinstance(node, ast.Binary) and operands is pending.operands:
            yield from _search(child, pending)  # the operator has not been read yet
        else:
            yield from _search(child, Pending(0, words, operands))
        if isinstance(node, _STACKERS) and isinstance(child, ast.Expression):
            operands = (*operands, child)


def _operand_end(statement: bytes, start: int) -> int:
    depth, has_value = 0, False
    for piece in _PIECES.finditer(statement, start):
        if piece[0] == b"(":
            depth += 1
        elif depth:
            depth, has_value = depth - (piece[0] == b")"), True
        elif piece["value"]:
            has_value = True
        elif has_value and not piece["blank"]:
            return piece.start()
    return len(statement)
