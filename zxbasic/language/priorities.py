"""Makes a tree of a flat chain of operands and operators, by the ROM's priorities, and checks its types.

An operator waits until one of no higher priority follows. A prefix never ends the wait of an earlier
operator, so `1+NOT 0+1` is `1+(NOT (0+1))` and `2^-1*4` is `(2^(-1))*4`.
"""

from zxbasic.language import ast
from zxbasic.language.keywords import BY_WORD, EITHER, NUMBER
from zxbasic.language.lexer import Subtree, Symbol
from zxbasic.language.syntax_error import BadSyntax
from zxbasic.language.traits import Keyword, Kind, Operand
from zxbasic.reports import Code

MAX_NESTING = 1000
"""The greatest depth of an expression's tree. Each bracket, function and operator in a row adds one."""

Chain = list[Subtree | Symbol]
"""The operands and operators of an expression from last to first, which is how the parser yields them."""


def _sign(sign: str, priority: int, *operands: Operand) -> Keyword:
    """An operator that is an ordinary character, described as a keyword would be."""
    return Keyword(ord(sign), sign, Kind.OPERATOR, operands, priority=priority)


_COMPARISON = 5  # the priority of all six, which give a number whatever they compare
_SIGNS = (
    *(_sign(sign, _COMPARISON, EITHER, EITHER) for sign in "=<>"),
    _sign("+", 6, EITHER, EITHER),
    _sign("-", 6, NUMBER, NUMBER),
    _sign("*", 8, NUMBER, NUMBER),
    _sign("/", 8, NUMBER, NUMBER),
    _sign("^", 10, NUMBER, NUMBER),
)
INFIX = {row.word: row for row in (*_SIGNS, *BY_WORD.values()) if row.kind is Kind.OPERATOR}
PREFIX = {row.word: row for row in BY_WORD.values() if row.kind is Kind.FUNCTION} | {
    "-": _sign("-", 9, NUMBER)
}


def resolve(chain: Chain) -> Subtree:
    """The tree of a whole expression."""
    if len(chain) == 1 and isinstance(chain[0], Subtree):
        return chain[0]
    waiting: list[tuple[int, Symbol, Subtree | None]] = []  # priority, operator, left operand
    operand = None
    for term in reversed(chain):
        if isinstance(term, Subtree):
            operand = term
        elif operand is not None:
            priority = INFIX[term.word].priority
            while waiting and waiting[-1][0] >= priority:
                operand = _apply(waiting.pop(), operand)
            waiting.append((priority, term, operand))
            operand = None
        elif term.word != "+":
            waiting.append((PREFIX[term.word].priority, term, None))
    assert operand is not None, "the grammar ends every chain with an operand"
    while waiting:
        operand = _apply(waiting.pop(), operand)
    return operand


def nest(offset: int, node: ast.Expression | ast.Range, is_string: bool, deepest: int) -> Subtree:
    """The subtree for a new node, whose deepest child has the depth given."""
    if deepest >= MAX_NESTING:
        cause = f"this expression is more than {MAX_NESTING} levels deep, counting brackets and operators"
        raise BadSyntax(offset, cause, Code.OUT_OF_MEMORY)
    return Subtree("", offset, node, is_string, deepest + 1)


def wrong_type(operand: Subtree, place: str) -> BadSyntax:
    expected, found = ("number", "string") if operand.is_string else ("string", "number")
    return BadSyntax(operand.offset, f"expected a {expected} {place}, found a {found}")


def _apply(waiting: tuple[int, Symbol, Subtree | None], right: Subtree) -> Subtree:
    _, operator, left = waiting
    if left is None:
        return _prefixed(operator, right)
    word = operator.word
    row = INFIX[word]
    on_left, on_right = row.operands
    if not on_left.accepts(left.is_string):
        raise wrong_type(left, f"before {word}")
    if right.is_string != (left.is_string and on_right.accepts(is_string=True)):
        raise wrong_type(right, f"after {word}")
    is_string = left.is_string and row.priority != _COMPARISON
    return nest(left.offset, ast.Binary(word, left.node, right.node), is_string, max(left.depth, right.depth))


def _prefixed(operator: Symbol, operand: Subtree) -> Subtree:
    word = operator.word
    row = PREFIX[word]
    if not row.operands[0].accepts(operand.is_string):
        raise wrong_type(operand, f"after {word}")
    node = ast.Call(word, (operand.node,)) if word == "INKEY$" else ast.Unary(word, operand.node)
    return nest(operator.offset, node, row.gives_string, operand.depth)
