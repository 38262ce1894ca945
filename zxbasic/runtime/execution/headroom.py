"""How much free memory the ROM needs for its stacks while it evaluates a statement.

The ROM tests for room whenever it stacks a value, so a program that fills memory little by little
stops in whichever statement goes deepest. This is asked only when memory is nearly full. The figures
are bytes of the calculator stack and the machine stack together, measured at the ROM's test.
"""

from zxbasic.language import ast
from zxbasic.language.parser import parse_statement
from zxbasic.language.syntax_error import BadSyntax

_IN_LET, _IN_PRINT, _IN_OTHERS = 27, 27, 25  # to stack a statement's first value
_TO_PRINT_A_NUMBER, _TO_START_A_LOOP, _TO_STEP_A_LOOP, _TO_FIND_AN_ELEMENT = 39, 48, 35, 41
_VALUE, _PER_OPERATOR, _PER_BRACKET, _PER_SUBSCRIPT, _PER_STRING = 5, 2, 4, 20, 2
_FUNCTIONS = {"INT": 13, "RND": 23, "LEN": 8, "STR$": 31}  # what they stack as they work


def headroom(tokens: bytes) -> int:
    """The bytes that must be free for a statement to run without report 4."""
    try:
        node = parse_statement(tokens)
    except BadSyntax:
        return 0
    match node:
        case ast.Let(ast.Variable(), value):
            return _IN_LET + _depth(value)
        case ast.Let(_, value):
            return max(_IN_LET + _depth(value), _TO_FIND_AN_ELEMENT)
        case ast.For():
            return _TO_START_A_LOOP
        case ast.Next():
            return _TO_STEP_A_LOOP
        case ast.Print(_, items):
            return max(map(_item_depth, items), default=0)
        case ast.Command("DATA") | ast.DefFn() | ast.Dim():  # DIM first frees the old array
            return 0
    operands = [child for child in ast.walk(node) if isinstance(child, ast.Expression)]
    return _IN_OTHERS + max(map(_depth, operands)) if operands else 0


def _item_depth(item: ast.Item) -> int:
    if not isinstance(item, ast.Expression):
        return 0
    return max(_IN_PRINT + _depth(item), 0 if ast.is_string(item) else _TO_PRINT_A_NUMBER)


def _depth(node: ast.Expression | ast.Range | None) -> int:
    """How much deeper than a plain number an expression goes."""
    match node:
        case ast.Binary(_, left, right):
            return max(_depth(left), _VALUE + _PER_OPERATOR + _depth(right))
        case ast.Unary(name, operand):
            return max(_PER_OPERATOR + _depth(operand), _FUNCTIONS.get(name, 0))
        case ast.Brackets(inner):
            return _PER_BRACKET + _depth(inner)
        case ast.Element(_, inner) | ast.Call(_, inner) | ast.FnCall(_, inner) if inner:
            return _PER_SUBSCRIPT + max(map(_depth, inner))
        case ast.Call(name):
            return _FUNCTIONS.get(name, 0)
        case ast.Variable() if ast.is_string(node):
            return _PER_STRING
    return 0
