"""From a statement's bytes to its plan and its fixed cost."""

import re
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial

from zxbasic.copying import state_without
from zxbasic.language import ast
from zxbasic.language.basic_128 import name_in_128_basic
from zxbasic.language.keywords import Quirk
from zxbasic.language.lines import HIDDEN
from zxbasic.language.parser import parse_statement
from zxbasic.language.syntax_error import BadSyntax
from zxbasic.reports import Code
from zxbasic.runtime import MachinePart
from zxbasic.runtime.expressions.journal import Journaled
from zxbasic.runtime.expressions.terms import Apply, Constant, failure
from zxbasic.runtime.expressions.translator import Environment, Translator
from zxbasic.runtime.routines.model_choice import ModelChoice
from zxbasic.runtime.state.lines import Statement
from zxbasic.runtime.state.program import scanning_cost
from zxbasic.runtime.statements.plans import (
    Branch,
    ComputedJump,
    Plan,
    Run,
    Steps,
    TrailingJunk,
    marked_methods,
)
from zxbasic.runtime.timing import costs
from zxbasic.runtime.timing.basic_128 import extra_cost

_COSTS_AS_MUCH_AS = {"LLIST": "LIST", "PAUSE": "RANDOMIZE", "CONTINUE": "RETURN"}
_LITERALS = re.compile(HIDDEN + rb'|"[^"]*"', re.DOTALL)


class Planner(MachinePart):
    """Makes each statement's plan, and the closure that runs it.

    `families` are the objects from `statements/`, whose methods give the statements their meanings.
    `observer` is shown each statement's tree as it is planned.
    """

    environment: Environment
    families: tuple[object, ...]
    model_choice: ModelChoice
    observer: Callable[[ast.Statement], None] | None = None

    def __getstate__(self) -> dict[str, object]:
        return state_without(self, "_methods") | {"observer": None}

    @cached_property
    def _methods(self) -> dict[str, tuple[int, str]]:
        return marked_methods(*map(type, self.families))

    def closure(self, plan: Plan, statement: Statement, defadd_poked: bool = False) -> Run:
        """The function that runs a statement with this plan, and returns the next statement."""
        if plan.needs_journal:
            return self.journaled_closure(statement, defadd_poked)
        return plan.closure(self.environment.clock, statement)

    def journaled_closure(self, statement: Statement, defadd_poked: bool) -> Run:
        """The slower form of a statement, which can be left in the middle and entered again."""
        journal = self.environment.journal
        plan, _ = self.plan(statement, defadd_poked, is_journaled=True)
        plan.wrap_steps(partial(Journaled, journal))
        return journal.keeping(plan.closure(self.environment.clock, statement))

    def plan(
        self, statement: Statement, defadd_poked: bool = False, is_journaled: bool = False
    ) -> tuple[Plan, float]:
        """What a statement does, and the part of its cost that is the same every time.

        `defadd_poked` says that the program has POKEd DEFADD, which changes how variables are found.
        `is_journaled` asks for the form that records its values, so that it can be suspended half-way.
        """
        keyword, tokens, basic = statement.keyword, statement.tokens, self.model_choice.board.model.basic
        cost = costs.STATEMENT + costs.STATEMENTS.get(_COSTS_AS_MUCH_AS.get(keyword, keyword), 0.0)
        cost += costs.LINE * (statement.number == 1) + costs.EMPTY_STATEMENT * _empty_after(statement)
        cost += extra_cost(basic, keyword)
        if keyword == "REM":
            # The rest of the line is skipped, as after a false IF.
            return Steps() if statement is statement.line.statements[-1] else Branch(Constant(0)), cost
        if Quirk.PASSED_OVER in statement.traits.quirks:
            return Steps(), cost + scanning_cost(tokens)

        node, fault = _parsed(tokens) if keyword in self._methods else (None, Code.NONSENSE)
        if node is None:
            return Steps(failure(fault or Code.NONSENSE)), cost
        if (name := name_in_128_basic(node)) and basic != "128":
            change = Apply(self.model_choice.choose_for_statement, Constant(statement), Constant(name))
            return Steps(failure(fault)) if fault else ComputedJump(change), cost
        if self.observer and not is_journaled:
            self.observer(ast.copied(node))
        translator = Translator(self.environment, {}, defadd_poked, is_journaled)
        family, method_name = self._methods.get(name or keyword, self._methods[keyword])
        method = getattr(self.families[family], method_name)
        plan: Plan = method.to_planner(method)(translator, statement, node)
        if fault:
            plan = TrailingJunk(plan)
        plan.needs_journal = translator.needs_journal
        return plan, cost + translator.cost + costs.BLANK * _LITERALS.sub(b"", tokens).count(b" ")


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
    """How many empty statements follow in its line. They are never run, so their time is added to its own."""
    if Quirk.USUALLY_JUMPS in statement.traits.quirks:
        return 0
    following = statement.following
    end = following.number if following.line is statement.line and following.keyword else None
    return (end or len(statement.line.statements) + 1) - statement.number - 1
