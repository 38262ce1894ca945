"""The statements, a file for each family. Importing this package registers them all."""

import re
from typing import TYPE_CHECKING

from zxbasic.language.lines import HIDDEN
from zxbasic.language.parser import BadSyntax, parse_statement
from zxbasic.runtime import costs
from zxbasic.runtime.compiler.expressions import Compiler
from zxbasic.runtime.compiler.plans import Plan, Steps
from zxbasic.runtime.compiler.terms import failure
from zxbasic.runtime.program import Statement, scanning_cost
from zxbasic.runtime.statements import (  # noqa: F401
    assignment,
    control,
    data,
    drawing,
    hardware,
    input,
    printing,
    tape,
)
from zxbasic.runtime.statements.registry import PLANNERS

if TYPE_CHECKING:
    from zxbasic.runtime.runtime import Runtime

_PASSED_OVER = ("REM", "DATA", "DEF FN")  # the ROM does not read these when it meets them
_JUMPS = ("GO TO", "RETURN", "NEXT")
_PRICED_AS = {"LLIST": "LIST", "PAUSE": "RANDOMIZE", "CONTINUE": "RETURN"}
_LITERALS = re.compile(HIDDEN + rb'|"[^"]*"', re.DOTALL)


def plan(rt: "Runtime", statement: Statement, defadd_poked: bool = False) -> tuple[Plan, float]:
    """What a statement does, and the part of its cost that is the same every time."""
    cost = (
        costs.STATEMENT
        + costs.STATEMENTS.get(_PRICED_AS.get(statement.keyword, statement.keyword), 0.0)
        + costs.LINE * (statement.number == 1)
    )
    cost += costs.EMPTY_STATEMENT * _empty_after(statement)
    if statement.keyword in _PASSED_OVER:
        return Steps(), cost + (statement.keyword != "REM") * scanning_cost(statement.source)
    try:
        node = parse_statement(statement.source)
    except BadSyntax as error:
        return Steps(failure(error.code)), cost
    if rt.observer:
        rt.observer(node)
    compiler = Compiler(rt, defadd_poked=defadd_poked)
    planned = PLANNERS[statement.keyword](compiler, statement, node)
    planned.runs_machine_code = compiler.runs_machine_code
    blanks = _LITERALS.sub(b"", statement.source).count(b" ")
    return planned, cost + compiler.cost + costs.BLANK * blanks


def _empty_after(statement: Statement) -> int:
    """How many empty statements come next in its line. They are never run, so it pays for them."""
    if statement.keyword in _JUMPS:
        return 0
    following = statement.following
    end = following.number if following.line is statement.line and following.keyword else None
    return (end or len(statement.line.statements) + 1) - statement.number - 1
