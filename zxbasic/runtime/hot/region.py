"""A set of statements, run as one generated function."""

from collections.abc import Sequence
from types import TracebackType
from typing import TYPE_CHECKING

from zxbasic.runtime.compiler.plans import Jump, ResumableSteps, TrailingJunk
from zxbasic.runtime.hot.statements import StatementWriter
from zxbasic.runtime.state.program import Statement

if TYPE_CHECKING:
    from zxbasic.runtime.execution.runtime import Runtime

_MOST_IFS = 20  # in one line; Python limits how deep blocks may nest


def is_suitable(statement: Statement) -> bool:
    """Generated code takes it that no variable goes away in the middle of a statement."""
    plan = statement.plan
    if plan is None or isinstance(plan, ResumableSteps | TrailingJunk):
        return False
    if plan.runs_machine_code or statement.keyword == "DIM":
        return False
    if sum(each.keyword == "IF" for each in statement.line.statements) > _MOST_IFS:
        return False
    return not isinstance(plan, Jump) or plan.place.target is not None


class Region:
    def __init__(self, rt: "Runtime", statements: Sequence[Statement]) -> None:
        self._rt = rt
        self.statements = set(statements)
        self.entered = 0
        self.epoch = rt.variables.epoch
        writer = StatementWriter(rt, self.statements)
        writer.write()
        if failing := writer.expressions.failing:  # those are left to their closures
            writer = StatementWriter(rt, self.statements - failing)
            writer.write()
        self._function = writer.build()
        self.labels, self._source = writer.labels, writer.source
        self._assumptions = writer.expressions.assumptions

    def still_fits(self) -> bool:
        """Whether the variables, which have been disturbed, are all back as the code assumes."""
        self.epoch = self._rt.variables.epoch
        return all(
            variable.rank >= 0 and (variable.search, getattr(variable, "sizes", ())) == assumed
            for variable, assumed in self._assumptions.items()
        )

    def run(self, label: int, last: int) -> Statement:
        rt = self._rt
        try:
            following, rt.executed, owed = self._function(label, rt.executed, last)
        except BaseException as error:
            self._account_for(error.__traceback__)
            raise
        rt.clock.work += owed
        return following

    def _account_for(self, traceback: TracebackType | None) -> None:
        """The line that raised tells which statement it was, so the code need not keep track."""
        if traceback and (inside := traceback.tb_next):
            self._rt.current, owed = self._source.note_for(inside.tb_lineno)
            self._rt.clock.work += owed.work
            self._rt.executed = inside.tb_frame.f_locals["n"] + owed.statements
