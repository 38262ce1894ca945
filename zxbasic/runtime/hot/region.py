"""A set of statements, run as one generated function."""

from collections.abc import Sequence

from zxbasic.runtime.compiler.plans import Branch, Jump, Plan, TrailingJunk
from zxbasic.runtime.hot.statements import StatementWriter
from zxbasic.runtime.routines.flow import Flow
from zxbasic.runtime.state.addresses import WatchedAddresses
from zxbasic.runtime.state.lines import Ending, Statement
from zxbasic.runtime.state.progress import Progress
from zxbasic.runtime.suspension import Suspended

_MOST_IFS = 20  # in one line; Python limits how deep blocks may nest


def is_suitable(statement: Statement) -> bool:
    """Whether it can be written as Python. The rest always run as closures."""
    plan = statement.plan
    if statement.keeps_changing:
        return False
    if not isinstance(plan, Plan) or isinstance(plan, TrailingJunk):
        return False
    if plan.needs_journal and isinstance(plan, Branch) and isinstance(statement.following, Ending):
        return False  # each Ending is a new object, so the code could not tell that the closure chose it
    if sum(each.keyword == "IF" for each in statement.line.statements) > _MOST_IFS:
        return False
    return not isinstance(plan, Jump) or plan.destination.target is not None


class Region:
    def __init__(
        self, statements: Sequence[Statement], flow: Flow, addresses: WatchedAddresses, progress: Progress
    ) -> None:
        self._clock, self._variables, self._progress = flow.clock, flow.variables, progress
        self.statements = set(statements)
        self.entered = 0
        self.layout_version = flow.variables.layout_version
        writer = StatementWriter(self.statements, flow, addresses)
        writer.write()
        if failing := writer.expressions.failing:  # those are left to their closures
            writer = StatementWriter(self.statements - failing, flow, addresses)
            writer.write()
        stack = flow.variables.gosub_stack
        self._function = writer.code.build(
            clock=flow.clock, flow=flow, program=flow.program, progress=progress, stack=stack
        )
        self.labels, self._code = writer.labels, writer.code
        self._assumptions, self._loops = writer.expressions.assumptions, writer.counted_loops

    def assumptions_hold(self) -> bool:
        """Whether the variables, some of which have moved, are all where and what the code assumes."""
        self.layout_version = self._variables.layout_version
        return all(loop.plan.may_be_counted for loop in self._loops) and all(
            variable.rank >= 0 and (variable.search_cost, getattr(variable, "sizes", ())) == assumed
            for variable, assumed in self._assumptions.items()
        )

    def run(self, label: int, last: int) -> tuple[Statement, Statement | None]:
        """Returns the next statement, and the last that ran. The last is never None if the alarm is due."""
        progress = self._progress
        try:
            following, done, progress.executed, work = self._function(label, progress.executed, last)
        except BaseException as error:
            self._account_for(error)
            raise
        self._clock.work += work
        progress.current = done or progress.current
        return following, done

    def _account_for(self, error: BaseException) -> None:
        """After an exception, set the clock, the count and the current statement from its line number."""
        if error.__traceback__ and (inside := error.__traceback__.tb_next):
            statement, uncharged, step = self._code.note_for(inside.tb_lineno)
            if step is None:
                return
            if isinstance(error, Suspended):
                error.step = step
            self._progress.current = statement or self._progress.current
            self._clock.work += uncharged.work
            self._progress.executed = inside.tb_frame.f_locals["n"] + uncharged.statements
