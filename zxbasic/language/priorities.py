"""Gives a flat chain of operands and operators its shape, by the ROM's priorities, and checks its types.

An operator waits until one of no higher priority follows. A prefix never ends the wait of an earlier
operator, so `1+NOT 0+1` is `1+(NOT (0+1))` and `2^-1*4` is `(2^(-1))*4`.
"""

from zxbasic.language import ast
from zxbasic.language.lexer import Operand, Symbol
from zxbasic.language.syntax_error import BadSyntax
from zxbasic.reports import Code

MAX_NESTING = 1000
"""The greatest depth of an expression's tree. Each bracket, function and operator in a row adds one."""

Chain = list[Operand | Symbol]
"""The terms of an expression from last to first, which is the order in which the grammar yields them."""

_COMPARISONS = ("=", "<", ">", "<=", ">=", "<>")
_INFIX = {"OR": 2, "AND": 3, **dict.fromkeys(_COMPARISONS, 5), "+": 6, "-": 6, "*": 8, "/": 8, "^": 10}
_PREFIX = {"NOT": 4, "-": 9}
_FUNCTION = 16

_TAKE_STRINGS = frozenset(("VAL$", "CODE", "VAL", "LEN"))
_GIVE_STRINGS = frozenset(("VAL$", "STR$", "CHR$", "INKEY$"))
_ALLOW_STRINGS = frozenset((*_COMPARISONS, "+", "AND"))


def resolve(chain: Chain) -> Operand:
    if len(chain) == 1 and isinstance(chain[0], Operand):
        return chain[0]
    waiting: list[tuple[int, Symbol, Operand | None]] = []  # priority, operator, left operand
    operand = None
    for term in reversed(chain):
        if isinstance(term, Operand):
            operand = term
        elif operand is not None:
            priority = _INFIX[term.word]
            while waiting and waiting[-1][0] >= priority:
                operand = _apply(waiting.pop(), operand)
            waiting.append((priority, term, operand))
            operand = None
        elif term.word != "+":
            waiting.append((_PREFIX.get(term.word, _FUNCTION), term, None))
    assert operand is not None, "the grammar ends every chain with an operand"
    while waiting:
        operand = _apply(waiting.pop(), operand)
    return operand


def nest(offset: int, node: ast.Expression | ast.Range, is_string: bool, deepest: int) -> Operand:
    """The operand for a new node, whose deepest child has the depth given."""
    if deepest >= MAX_NESTING:
        cause = f"this expression is more than {MAX_NESTING} levels deep, counting brackets and operators"
        raise BadSyntax(offset, cause, Code.OUT_OF_MEMORY)
    return Operand("", offset, node, is_string, deepest + 1)


def wrong_type(operand: Operand, place: str) -> BadSyntax:
    expected, found = ("number", "string") if operand.is_string else ("string", "number")
    return BadSyntax(operand.offset, f"expected a {expected} {place}, found a {found}")


def _apply(waiting: tuple[int, Symbol, Operand | None], right: Operand) -> Operand:
    _, operator, left = waiting
    if left is None:
        return _prefixed(operator, right)
    word = operator.word
    if left.is_string and word not in _ALLOW_STRINGS:
        raise wrong_type(left, f"before {word}")
    if right.is_string != (left.is_string and word != "AND"):
        raise wrong_type(right, f"after {word}")
    is_string = left.is_string and word not in _COMPARISONS
    return nest(left.offset, ast.Binary(word, left.node, right.node), is_string, max(left.depth, right.depth))


def _prefixed(operator: Symbol, operand: Operand) -> Operand:
    word = operator.word
    if operand.is_string != (word in _TAKE_STRINGS) and word != "USR":
        raise wrong_type(operand, f"after {word}")
    node = ast.Call(word, (operand.node,)) if word == "INKEY$" else ast.Unary(word, operand.node)
    return nest(operator.offset, node, word in _GIVE_STRINGS, operand.depth)
