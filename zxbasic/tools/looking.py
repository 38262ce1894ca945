"""The debugger's watches and conditions: expressions that the program cannot tell have been evaluated."""

from collections.abc import Iterator
from contextlib import suppress

from zxbasic.errors import EvaluationError, ZXBasicError
from zxbasic.formats import tokenise
from zxbasic.language import ast
from zxbasic.language.parser import BadSyntax, check_expression, parse_line
from zxbasic.machine.sysvars import SEED
from zxbasic.reports import Report
from zxbasic.spectrum import Spectrum

Value = int | float | str


def check(zx: Spectrum, expression: str) -> ast.Expression:
    """Raises ZXBasicError for what is no expression, or might call machine code."""
    try:
        tree = check_expression(tokenise(expression, zx.variables))
    except (BadSyntax, ValueError) as error:
        raise ZXBasicError(f"this is not an expression: {error}") from None
    nodes = list(ast.walk(tree))
    if any(isinstance(node, ast.FnCall) for node in nodes):
        nodes += (node for definition in _definitions(zx) for node in ast.walk(definition))
    if any(map(ast.calls_machine_code, nodes)):
        raise ZXBasicError("the debugger cannot look at USR, as machine code may change anything")
    return tree


def check_condition(zx: Spectrum, condition: str) -> None:
    if ast.is_string(check(zx, condition)):
        raise ZXBasicError("a condition must give a number, not a string")


def value_of(zx: Spectrum, expression: str) -> Value | Report:
    """Any RND in it is put back."""
    memory, seed = zx.memory, slice(SEED, SEED + 2)
    before = memory[seed]
    try:
        return zx.evaluate(expression)
    except EvaluationError as error:
        return error.report
    finally:
        if memory[seed] != before:
            memory[seed] = before


def holds(zx: Spectrum, condition: str) -> bool | Report:
    value = value_of(zx, condition)
    return value if isinstance(value, Report) else value != 0


def _definitions(zx: Spectrum) -> Iterator[ast.DefFn]:
    for body in zx.lines.values():
        with suppress(BadSyntax):
            yield from (statement for statement in parse_line(body) if isinstance(statement, ast.DefFn))
