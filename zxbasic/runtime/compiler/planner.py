"""From a statement's bytes to its plan and its fixed cost."""

import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass

from zxbasic.language import ast
from zxbasic.language.lines import HIDDEN
from zxbasic.language.parser import BadSyntax, parse_statement
from zxbasic.language.traits import Quirk
from zxbasic.reports import Code
from zxbasic.runtime.compiler.expressions import Compiler, Environment
from zxbasic.runtime.compiler.plans import Branch, Plan, Steps, TrailingJunk
from zxbasic.runtime.compiler.statements.registry import StatementPlanner
from zxbasic.runtime.compiler.terms import Constant, failure
from zxbasic.runtime.state.program import Statement, scanning_cost
from zxbasic.runtime.timing import costs

_PRICED_AS = {"LLIST": "LIST", "PAUSE": "RANDOMIZE", "CONTINUE": "RETURN"}
_LITERALS = re.compile(HIDDEN + rb'|"[^"]*"', re.DOTALL)


@dataclass(eq=False, repr=False)
class Planner:
    """`planners` has one for each keyword. `observer` is shown each statement's tree as it is planned."""

    environment: Environment
    planners: Mapping[str, StatementPlanner]
    observer: Callable[[ast.Statement], None] | None = None

    def plan(self, statement: Statement, defadd_poked: bool = False) -> tuple[Plan, float]:
        """What a statement does, and the part of its cost that is the same every time."""
        keyword, tokens = statement.keyword, statement.tokens
        cost = costs.STATEMENT + costs.STATEMENTS.get(_PRICED_AS.get(keyword, keyword), 0.0)
        cost += costs.LINE * (statement.number == 1) + costs.EMPTY_STATEMENT * _empty_after(statement)
        if keyword == "REM":
            return Steps() if statement is statement.line.statements[-1] else Branch(Constant(0)), cost
        if Quirk.PASSED_OVER in statement.traits.quirks:
            return Steps(), cost + scanning_cost(tokens)

        node, fault = _parsed(tokens) if keyword in self.planners else (None, Code.NONSENSE)
        if node is None:
            return Steps(failure(fault or Code.NONSENSE)), cost
        if self.observer:
            self.observer(node)
        compiler = Compiler(self.environment, defadd_poked=defadd_poked)
        planned = self.planners[keyword](compiler, statement, node)
        planned.runs_machine_code = compiler.runs_machine_code
        blanks = _LITERALS.sub(b"", tokens).count(b" ")
        return TrailingJunk(planned) if fault else planned, cost + compiler.cost + costs.BLANK * blanks


def _parsed(tokens: bytes) -> tuple[ast.Statement | None, int | None]:
    """A statement's tree and no report; or a report, and the tree of what comes before the fault, if any."""
    try:
        return parse_statement(tokens), None
    except BadSyntax as error:
        with suppress(BadSyntax):
            if error.code == Code.NONSENSE and tokens[1 : error.offset].strip():
                return parse_statement(tokens[: error.offset]), error.code
        return None, error.code


def _empty_after(statement: Statement) -> int:
    """How many empty statements come next in its line. They are never run, so it pays for them."""
    if Quirk.USUALLY_JUMPS in statement.traits.quirks:
        return 0
    following = statement.following
    end = following.number if following.line is statement.line and following.keyword else None
    return (end or len(statement.line.statements) + 1) - statement.number - 1
