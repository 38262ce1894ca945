"""How much free memory a statement needs just to be read.

The ROM tests for room whenever it stacks a value, so a program that fills memory little by little
stops in whichever statement goes deepest. This is asked only when memory is nearly full.
"""

from zxbasic.language import ast
from zxbasic.language.parser import BadSyntax, parse_statement
from zxbasic.runtime.flow import GO_SUB_ROOM

# Bytes of the machine stack
_IN_LET, _IN_OTHERS = 10, 12
_TO_STACK_A_VALUE = 15  # its five bytes too
_PER_OPERATOR, _PER_BRACKET, _PER_SUBSCRIPT = 2, 4, 20
_VALUE = 5


def headroom(source: bytes) -> int:
    try:
        node = parse_statement(source)
    except BadSyntax:
        return 0
    match node:
        case ast.Let(target, value):
            return _IN_LET + max(_depth(value), _depth(target) - _PER_BRACKET)
        case ast.Command("GO SUB", (line,)):
            return max(GO_SUB_ROOM + 3, _IN_LET + _depth(line))
        case ast.Command("DATA") | ast.DefFn():
            return 0
    operands = [child for child in ast.walk(node) if isinstance(child, ast.Expression)]
    return _IN_OTHERS + max(map(_depth, operands)) if operands else 0


def _depth(node: ast.Expression | ast.Range | None) -> int:
    match node:
        case ast.Binary(_, left, right):
            return max(_depth(left), _VALUE + _PER_OPERATOR + _depth(right))
        case ast.Unary(_, operand):
            return _PER_OPERATOR + _depth(operand)
        case ast.Brackets(inner):
            return _PER_BRACKET + _depth(inner)
        case ast.Element(_, inner) | ast.Call(_, inner) | ast.FnCall(_, inner) if inner:
            return _PER_SUBSCRIPT + max(map(_depth, inner))
    return _TO_STACK_A_VALUE
