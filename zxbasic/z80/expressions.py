"""An operand's arithmetic: reading it as a tree, and working it out.

The priorities and the results are pasmo's. Every value is a 16-bit word with no sign, and true is 65535.
"""

import operator
import re
from collections.abc import Callable
from typing import NamedTuple

from zxbasic.z80.lexer import AsmMistake, AsmPiece

WORD = 0xFFFF
MOST_OPERATORS = 100
"""In one expression, counting its opening brackets too."""


class AsmOperation(NamedTuple):
    """An operator with its one or two operands."""

    sign: AsmPiece
    function: Callable[..., int]
    operands: tuple["AsmExpression", ...]


AsmExpression = int | AsmPiece | AsmOperation
"""A number; the piece for a name, or for `$`; or an operation."""


def _truth(test: Callable[..., object]) -> Callable[..., int]:
    return lambda *values: WORD if test(*values) else 0


def _by_spelling(*rows: tuple[int, str, Callable[..., int]]) -> dict[str, tuple[int, Callable[..., int]]]:
    return {sign: (priority, function) for priority, signs, function in rows for sign in signs.split()}


# A higher priority binds more tightly.
_SUM = 8
_BINARY = _by_spelling(
    (9, "*", operator.mul),
    (9, "/", operator.floordiv),
    (9, "% mod", operator.mod),
    (9, "<< shl", operator.lshift),
    (9, ">> shr", operator.rshift),
    (_SUM, "+", operator.add),
    (_SUM, "-", operator.sub),
    (7, "= == eq", _truth(operator.eq)),
    (7, "!= ne", _truth(operator.ne)),
    (7, "< lt", _truth(operator.lt)),
    (7, "<= le", _truth(operator.le)),
    (7, "> gt", _truth(operator.gt)),
    (7, ">= ge", _truth(operator.ge)),
    (5, "& and", operator.and_),
    (4, "| or", operator.or_),
    (4, "^ xor", operator.xor),
    (3, "&&", _truth(lambda left, right: left and right)),
    (2, "||", _truth(lambda left, right: left or right)),
)
_UNARY = _by_spelling(
    (6, "+", operator.pos),
    (6, "-", operator.neg),
    (6, "~ not", operator.invert),
    (6, "!", _truth(operator.not_)),
    (1, "high", lambda value: value >> 8),
    (1, "low", lambda value: value & 0xFF),
)

_NUMBERS = (
    (re.compile(r"([0-9]+)d?"), 10),
    (re.compile(r"(?:\$|#|0x)([0-9a-f]+)|([0-9a-f]+)h"), 16),
    (re.compile(r"(?:%|0b)([01]+)|([01]+)b"), 2),
    (re.compile(r"([0-7]+)[oq]"), 8),
)
_ESCAPE = re.compile(r"\\(?:x([0-9a-fA-F]{1,2})|([0-3][0-7]{2}|[0-7]{1,2})|(.))")
_ESCAPED_LETTERS = {"n": "\n", "r": "\r", "t": "\t", "a": "\a"}


def evaluate(expression: AsmExpression, value_of: Callable[[str], int]) -> int:
    """Work out an expression, asking `value_of` for each name."""
    if isinstance(expression, int):
        return expression
    if isinstance(expression, AsmPiece):
        return value_of(expression.text)
    sign, function, operands = expression
    first = evaluate(operands[0], value_of)
    if len(operands) == 1:
        return function(first) & WORD
    if sign.text == ("||" if first else "&&"):  # the second operand cannot matter
        return function(first, first)
    try:
        return function(first, evaluate(operands[1], value_of)) & WORD
    except ZeroDivisionError:
        raise AsmMistake("this divides by zero", sign) from None


def string_bytes(piece: AsmPiece) -> bytes:
    """The codes of a string. Double quotes allow escapes; in single quotes, a quote is written twice."""
    text = piece.text[1:-1]
    if not text.isascii():
        odd = next(character for character in text if not character.isascii())
        raise AsmMistake(f"{odd} is not an ASCII character", piece, "write its code as a number")
    if piece.text[0] == "'":
        return text.replace("''", "'").encode()
    return _ESCAPE.sub(_unescaped, text).encode("latin-1")


def _unescaped(escape: re.Match[str]) -> str:
    hexadecimal, octal, other = escape.groups()
    if other:
        return _ESCAPED_LETTERS.get(other, other)
    return chr(int(hexadecimal, 16) if hexadecimal else int(octal, 8))


def _number(piece: AsmPiece) -> int:
    for pattern, base in _NUMBERS:
        if found := pattern.fullmatch(piece.text.lower()):
            value = int(found[1] or found[2], base)
            if value > WORD:
                raise AsmMistake(f"{piece.text} is more than 65535", piece)
            return value
    raise AsmMistake(f"{piece.text} is not a number", piece)


def read_expression(pieces: list[AsmPiece], warnings: list[AsmMistake]) -> AsmExpression:
    """The tree for all of these pieces. What may not mean what it seems to is added to `warnings`."""
    reader = _ExpressionReader(pieces, warnings)
    expression = reader.read(0)
    if reader.unread:
        raise AsmMistake(f"expected an operator or a comma, not {reader.unread[-1].text}", reader.unread[-1])
    return expression


class _ExpressionReader:
    """A parser that works by precedence climbing."""

    def __init__(self, pieces: list[AsmPiece], warnings: list[AsmMistake]) -> None:
        self.unread, self.last, self.warnings = pieces[::-1], pieces[-1], warnings
        if sum(piece.kind == "operator" or piece.text == "(" for piece in pieces) > MOST_OPERATORS:
            raise AsmMistake(f"an expression may have {MOST_OPERATORS} operators and brackets", pieces[0])

    def read(self, floor: int) -> AsmExpression:
        """An operand, and all the operations after it whose priority is above `floor`."""
        return self._operations(self._operand(floor), floor)

    def _operations(self, left: AsmExpression, floor: int) -> AsmExpression:
        while self._next_priority() > floor:
            sign = self.unread.pop()
            priority, function = _BINARY[sign.text.lower()]
            left = AsmOperation(sign, function, (left, self.read(priority)))
        return left

    def _next_priority(self) -> int:
        following = _BINARY.get(self.unread[-1].text.lower()) if self.unread else None
        return following[0] if following else 0

    def _operand(self, floor: int) -> AsmExpression:
        if not self.unread:
            raise AsmMistake(f"a value is missing after {self.last.text}", self.last)
        piece = self.unread.pop()
        if piece.kind == "name" or piece.text == "$":
            return piece
        if piece.kind == "number":
            return _number(piece)
        if piece.kind == "string":
            if len(codes := string_bytes(piece)) != 1:
                raise AsmMistake("a string that stands for a number must have one character", piece)
            return codes[0]
        if piece.text == "(":
            inner = self.read(0)
            if not self.unread or self.unread.pop().text != ")":
                raise AsmMistake("this bracket is not closed", piece)
            return inner
        if piece.text.lower() in _UNARY:
            return self._unary(piece, floor)
        if piece.kind in ("register", "condition"):
            raise AsmMistake(f"{piece.text} is a {piece.kind}, and cannot be part of a value", piece)
        raise AsmMistake(f"expected a value, not {piece.text}", piece)

    def _unary(self, sign: AsmPiece, floor: int) -> AsmOperation:
        priority, function = _UNARY[sign.text.lower()]
        floor = max(floor, priority)
        operand = self.read(max(floor, _SUM))
        if sign.text == "-" and self._next_priority() > floor:
            cause = "as in pasmo, this minus applies to all that follows it, so that -1+2 is -3"
            self.warnings.append(AsmMistake(cause, sign, "write 0-1+2 or -(1+2)"))
        return AsmOperation(sign, function, (self._operations(operand, floor),))
