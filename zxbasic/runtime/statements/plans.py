"""Plans: what a statement does, and where it goes next. Each makes the closure that runs it."""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from typing import Any, TypeAlias, TypeVar

from zxbasic.machine.clock import Clock
from zxbasic.reports import BasicError, Code
from zxbasic.runtime.expressions.terms import Apply, Constant, Cost, Term
from zxbasic.runtime.expressions.translator import Translator
from zxbasic.runtime.routines.jumps import Jumps
from zxbasic.runtime.state.lines import Statement
from zxbasic.runtime.state.program import Destination
from zxbasic.runtime.state.variables import Scalar
from zxbasic.runtime.suspension import Suspended

Run: TypeAlias = Callable[[], Statement]


class Plan:
    """What one statement does. It is run by its `closure`, or written as Python by `runtime.fast`."""

    needs_journal = False  # the run may have to stop inside one of its expressions

    def closure(self, clock: Clock, statement: Statement) -> Run:
        raise NotImplementedError

    def wrap_steps(self, wrap: Callable[[Term], Term]) -> None:
        """Replace each of the plan's outermost terms with `wrap(term)`."""


class Steps(Plan):
    """Evaluate terms for their effect, then go on."""

    def __init__(self, *steps: Term) -> None:
        self.steps = steps

    def closure(self, clock: Clock, statement: Statement) -> Run:
        steps, following = [*enumerate(step.closure(clock) for step in self.steps)], statement.following

        def run() -> Statement:
            for index, step in steps:
                try:
                    step()
                except Suspended as suspension:
                    suspension.step = index
                    raise
            return following

        return run

    def wrap_steps(self, wrap: Callable[[Term], Term]) -> None:
        self.steps = tuple(map(wrap, self.steps))


class TrailingJunk(Plan):
    """A good statement with junk after it. The ROM finds that out only when it looks for the colon."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan

    def closure(self, clock: Clock, statement: Statement) -> Run:
        good, following = self.plan.closure(clock, statement), statement.following

        def run() -> Statement:
            chosen = good()
            if (chosen.line, chosen.number) == (following.line, following.number):
                raise BasicError(Code.NONSENSE)
            return chosen

        return run

    def wrap_steps(self, wrap: Callable[[Term], Term]) -> None:
        self.plan.wrap_steps(wrap)


class ComputedJump(Plan):
    """Evaluate a term that gives the next statement, or None to go on."""

    def __init__(self, choice: Term) -> None:
        self.choice = choice

    def closure(self, clock: Clock, statement: Statement) -> Run:
        choose, following = self.choice.closure(clock), statement.following
        return lambda: choose() or following

    def wrap_steps(self, wrap: Callable[[Term], Term]) -> None:
        self.choice = wrap(self.choice)


class Branch(Plan):
    """IF: go on to the next statement, or to the next line if the condition is false."""

    def __init__(self, condition: Term) -> None:
        self.condition = condition

    def closure(self, clock: Clock, statement: Statement) -> Run:
        condition = self.condition.closure(clock)
        then, otherwise = statement.following, statement.line.skip_rest(statement.number)
        return lambda: then if condition() else otherwise

    def wrap_steps(self, wrap: Callable[[Term], Term]) -> None:
        self.condition = wrap(self.condition)


class Jump(Plan):
    """GO TO a fixed place; or GO SUB, if there is a place to come `back` to."""

    def __init__(self, jumps: Jumps, destination: Destination, back: Destination | None = None) -> None:
        self.jumps, self.destination, self.back = jumps, destination, back

    def closure(self, clock: Clock, statement: Statement) -> Run:
        if self.back:
            return partial(self.jumps.call, self.destination, self.back)
        return partial(self.jumps.jump, self.destination)


class Return(Plan):
    def __init__(self, jumps: Jumps) -> None:
        self.jumps = jumps

    def closure(self, clock: Clock, statement: Statement) -> Run:
        return self.jumps.return_from_call


class NextPlan(Plan):
    """NEXT: add the step, and go back unless the variable has passed its limit."""

    def __init__(self, jumps: Jumps, variable: Scalar) -> None:
        self.jumps, self.variable = jumps, variable
        self.last_destination: Destination | None = None  # where it last went, and so probably will again
        self.endings = 0  # how often its closure has ended the loop

    def closure(self, clock: Clock, statement: Statement) -> Run:
        variable, following, jumps = self.variable, statement.following, self.jumps

        def run() -> Statement:
            clock.work += variable.search_cost
            if destination := jumps.step_loop(variable):
                self.last_destination = destination
                return jumps.jump(destination)
            self.endings += 1
            return following

        return run


# Marking a method as the meaning of a statement

StatementPlanner: TypeAlias = Callable[[Translator, Statement, Any], Plan]
Method = TypeVar("Method", bound=Callable[..., Any])


def command(*keywords: str, cost: Cost | None = None) -> Callable[[Method], Method]:
    """Marks a method that carries out a statement. `cost` is any time that depends on its operands.

    It gets the operands rounded as the keyword's row says, with 0 for one that was left out.
    If the row's effects include JUMPS, as they do by default, it returns the statement to jump to, or None.
    """
    return lambda method: _marked(method, keywords, lambda action: partial(_plan_command, action, cost))


def plans(*keywords: str) -> Callable[[Method], Method]:
    """Marks a method that makes a statement's plan from its syntax tree, where `command` will not do."""
    return lambda method: _marked(method, keywords, lambda planner: planner)


@lru_cache(maxsize=1)  # for speed: every machine has the same classes
def marked_methods(*families: type) -> dict[str, tuple[int, str]]:
    """For each keyword, the index of the class that has a method marked with it, and that method's name."""
    return {
        keyword: (index, name)
        for index, family in enumerate(families)
        for name, method in vars(family).items()
        for keyword in getattr(method, "keywords", ())
    }


def _marked(method: Method, keywords: Sequence[str], to_planner: Callable[[Any], StatementPlanner]) -> Method:
    vars(method).update(keywords=keywords, to_planner=to_planner)
    return method


def _plan_command(
    action: Any, cost: Cost | None, translator: Translator, where: Statement, node: Any
) -> Plan:
    keyword = where.traits
    operands = translator.operands(keyword, node.arguments)
    operands += [Constant(0)] * (len(keyword.operands) - len(operands))
    term = Apply(action, *operands, effects=keyword.effects, cost=cost)
    return ComputedJump(term) if keyword.may_jump else Steps(term)
