"""The statements, a file for each family. Importing this package registers them all."""

import re
from contextlib import suppress
from typing import TYPE_CHECKING

from zxbasic.language import ast
from zxbasic.language.lines import HIDDEN
from zxbasic.language.parser import BadSyntax, parse_statement
from zxbasic.reports import Code
from zxbasic.runtime.compiler.expressions import Compiler
from zxbasic.runtime.compiler.plans import Branch, Plan, Steps, TrailingJunk
from zxbasic.runtime.compiler.statements import (  # noqa: F401
    assignment,
    control,
    data,
    drawing,
    hardware,
    input,
    printing,
    tape,
)
from zxbasic.runtime.compiler.statements.registry import PLANNERS
from zxbasic.runtime.compiler.terms import Constant, failure
from zxbasic.runtime.state.program import Statement, scanning_cost
from zxbasic.runtime.timing import costs

if TYPE_CHECKING:
    from zxbasic.runtime.execution.runtime import Runtime

_PASSED_OVER = ("DATA", "DEF FN")  # the ROM does not read these when it meets them
_JUMPS = ("GO TO", "RETURN", "NEXT")
_PRICED_AS = {"LLIST": "LIST", "PAUSE": "RANDOMIZE", "CONTINUE": "RETURN"}
_LITERALS = re.compile(HIDDEN + rb'|"[^"]*"', re.DOTALL)


def plan(rt: "Runtime", statement: Statement, defadd_poked: bool = False) -> tuple[Plan, float]:
    """What a statement does, and the part of its cost that is the same every time."""
    keyword, source = statement.keyword, statement.source
    cost = costs.STATEMENT + costs.STATEMENTS.get(_PRICED_AS.get(keyword, keyword), 0.0)
    cost += costs.LINE * (statement.number == 1) + costs.EMPTY_STATEMENT * _empty_after(statement)
    if keyword == "REM":
        return Steps() if statement is statement.line.statements[-1] else Branch(Constant(0)), cost
    if keyword in _PASSED_OVER:
        return Steps(), cost + scanning_cost(source)

    node, fault = _parsed(source) if keyword in PLANNERS else (None, Code.NONSENSE)
    if node is None:
        return Steps(failure(fault or Code.NONSENSE)), cost
    if rt.observer:
        rt.observer(node)
    compiler = Compiler(rt, defadd_poked=defadd_poked)
    planned = PLANNERS[keyword](compiler, statement, node)
    planned.runs_machine_code = compiler.runs_machine_code
    blanks = _LITERALS.sub(b"", source).count(b" ")
    return TrailingJunk(planned) if fault else planned, cost + compiler.cost + costs.BLANK * blanks


def _parsed(source: bytes) -> tuple[ast.Statement | None, int | None]:
    """A statement's tree and no report; or a report, and the tree of what comes before the fault, if any."""
    try:
        return parse_statement(source), None
    except BadSyntax as error:
        with suppress(BadSyntax):
            if error.code == Code.NONSENSE and source[1 : error.offset].strip():
                return parse_statement(source[: error.offset]), error.code
        return None, error.code


def _empty_after(statement: Statement) -> int:
    """How many empty statements come next in its line. They are never run, so it pays for them."""
    if statement.keyword in (*_JUMPS, "REM"):
        return 0
    following = statement.following
    end = following.number if following.line is statement.line and following.keyword else None
    return (end or len(statement.line.statements) + 1) - statement.number - 1
