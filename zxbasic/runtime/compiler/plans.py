"""Plans: what a statement does, and where it goes next. Each makes the closure that runs it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple, TypeAlias

from zxbasic.machine.clock import Clock
from zxbasic.reports import BasicError, Code
from zxbasic.runtime.compiler.terms import Term
from zxbasic.runtime.routines.flow import Flow
from zxbasic.runtime.state.lines import Statement
from zxbasic.runtime.state.program import Destination
from zxbasic.runtime.state.variables import Scalar
from zxbasic.runtime.suspension import Suspended

Run: TypeAlias = Callable[[], Statement]


class Plan:
    """What one statement does. It is run by its `closure`, or written as Python by `runtime.hot`."""

    needs_journal = False  # the run may have to stop inside one of its expressions

    def closure(self, clock: Clock, statement: Statement) -> Run:
        raise NotImplementedError

    def wrap_steps(self, wrap: Callable[[Term], Term]) -> None:
        """Replace each of the plan's outermost terms with `wrap(term)`."""


class Shortcut(NamedTuple):
    """For generated code: one function that may do the work of `length` steps, and says whether it has.

    It takes the operands of the first of them, which is an `Apply`. The others have only constant operands.
    """

    function: Callable[..., bool]
    length: int


class Steps(Plan):
    """Evaluate terms for their effect, then go on. `shortcut` finds one for the first few of some steps."""

    def __init__(
        self, *steps: Term, shortcut: Callable[[Sequence[Term]], Shortcut | None] = lambda steps: None
    ) -> None:
        self.steps, self.shortcut = steps, shortcut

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

    def __init__(self, flow: Flow, destination: Destination, back: Destination | None = None) -> None:
        self.flow, self.destination, self.back = flow, destination, back

    def closure(self, clock: Clock, statement: Statement) -> Run:
        if self.back:
            return partial(self.flow.call, self.destination, self.back)
        return partial(self.flow.jump, self.destination)


class Return(Plan):
    def __init__(self, flow: Flow) -> None:
        self.flow = flow

    def closure(self, clock: Clock, statement: Statement) -> Run:
        return self.flow.return_from_call


class Next(Plan):
    """NEXT: add the step, and go back unless the variable has passed its limit."""

    def __init__(self, flow: Flow, variable: Scalar) -> None:
        self.flow, self.variable = flow, variable
        self.last_destination: Destination | None = None  # where it last went, and so probably will again
        self.endings = 0  # how often its closure has ended the loop
        self.may_be_counted = True  # as a Python `for`: see hot/counted_loops.py

    def closure(self, clock: Clock, statement: Statement) -> Run:
        variable, following, flow = self.variable, statement.following, self.flow

        def run() -> Statement:
            clock.work += variable.search_cost
            if destination := flow.step_loop(variable):
                self.last_destination = destination
                return flow.jump(destination)
            self.endings += 1
            return following

        return run
