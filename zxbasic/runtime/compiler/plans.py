"""Plans: what a statement does, and where it goes next. Each makes the closure that runs it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, TypeAlias

from zxbasic.machine.memory import set_word, word
from zxbasic.machine.sysvars import SEED
from zxbasic.reports import BasicError, Code
from zxbasic.runtime.compiler.terms import Term
from zxbasic.runtime.routines import flow
from zxbasic.runtime.state.program import Place, Statement
from zxbasic.runtime.state.variables import Scalar
from zxbasic.runtime.supervisor import Suspended

if TYPE_CHECKING:
    from zxbasic.runtime.execution.runtime import Runtime

Run: TypeAlias = Callable[[], Statement]


class Plan:
    runs_machine_code = False  # which may change any variable half-way through the statement

    def closure(self, rt: "Runtime", statement: Statement) -> Run:
        raise NotImplementedError


class Steps(Plan):
    """Evaluate terms for their effect, then go on."""

    def __init__(self, *steps: Term) -> None:
        self.steps = steps

    def closure(self, rt: "Runtime", statement: Statement) -> Run:
        steps, following = [step.closure(rt.clock) for step in self.steps], statement.following

        def run() -> Statement:
            for step in steps:
                step()
            return following

        return run


class ResumableSteps(Plan):
    """Steps that may have to wait for an answer. The one that waited is tried again on resuming."""

    def __init__(self, steps: Sequence[Term]) -> None:
        self.steps = steps

    def closure(self, rt: "Runtime", statement: Statement) -> Run:
        steps = [step.closure(rt.clock) for step in self.steps]

        def run(first: int = 0, seed: int | None = None) -> Statement:
            if seed is not None:
                set_word(rt.memory, SEED, seed)  # so that a subscript with RND in it comes out the same again
            for index in range(first, len(steps)):
                seed = word(rt.memory, SEED)
                try:
                    steps[index]()
                except Suspended as suspension:
                    suspension.resume = suspension.resume and partial(run, index, seed)
                    raise
            return statement.following

        return run


class TrailingJunk(Plan):
    """A good statement with junk after it. The ROM finds that out only when it looks for the colon."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan

    def closure(self, rt: "Runtime", statement: Statement) -> Run:
        good, following = self.plan.closure(rt, statement), statement.following

        def run() -> Statement:
            chosen = good()
            if (chosen.line, chosen.number) == (following.line, following.number):
                raise BasicError(Code.NONSENSE)
            return chosen

        return run


class Transfer(Plan):
    """Evaluate a term that gives the next statement, or None to go on."""

    def __init__(self, choice: Term) -> None:
        self.choice = choice

    def closure(self, rt: "Runtime", statement: Statement) -> Run:
        choose, following = self.choice.closure(rt.clock), statement.following
        return lambda: choose() or following


class Branch(Plan):
    """IF."""

    def __init__(self, condition: Term) -> None:
        self.condition = condition

    def closure(self, rt: "Runtime", statement: Statement) -> Run:
        condition = self.condition.closure(rt.clock)
        then, otherwise = statement.following, statement.line.skip_rest(statement.number)
        return lambda: then if condition() else otherwise


class Jump(Plan):
    """GO TO a fixed place; or GO SUB, if there is a place to come `back` to."""

    def __init__(self, place: Place, back: Place | None = None) -> None:
        self.place, self.back = place, back

    def closure(self, rt: "Runtime", statement: Statement) -> Run:
        if self.back:
            return partial(flow.call, rt, self.place, self.back)
        return partial(flow.jump, rt, self.place)


class Return(Plan):
    def closure(self, rt: "Runtime", statement: Statement) -> Run:
        return partial(flow.come_back, rt)


class Next(Plan):
    """NEXT."""

    def __init__(self, variable: Scalar) -> None:
        self.variable = variable
        self.last_place: Place | None = None  # where it last went back to, and so probably will again

    def closure(self, rt: "Runtime", statement: Statement) -> Run:
        variable, following, clock = self.variable, statement.following, rt.clock

        def run() -> Statement:
            clock.work += variable.search
            if place := flow.step_loop(clock, variable):
                self.last_place = place
                return flow.jump(rt, place)
            return following

        return run
