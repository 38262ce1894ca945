"""When to generate code, for which statements, and when to throw it away."""

from math import inf
from typing import TYPE_CHECKING

from zxbasic.machine.clock import Clock
from zxbasic.runtime import MachinePart
from zxbasic.runtime.routines.jumps import Jumps, is_past_limit
from zxbasic.runtime.state.addresses import WatchedAddresses
from zxbasic.runtime.state.lines import Statement
from zxbasic.runtime.state.program import Program
from zxbasic.runtime.state.progress import Progress
from zxbasic.runtime.state.variables import Scalar, Variables
from zxbasic.runtime.statements.plans import NextPlan

if TYPE_CHECKING:
    from zxbasic.runtime.fast.regions import Region

LARGEST_REGION = 400  # statements

# Generating a statement takes about as long as running its closure a hundred times. Closures run this
# often first, so that a program whose busy part keeps changing does not spend most of its time on it.
_RUNS_PER_STATEMENT = 20
_RUNS_TO_REPEAT = 80  # for a statement that has code already, and so will get no faster
_FEWEST_RUNS = 100
_RUNS_TO_PAY = 120  # a loop that will end before any statement runs this often again is left to its closures
_MOST_DELAY = 300  # runs of one statement; after these, guesses about when its loop ends are not trusted


class HotCode(MachinePart):
    """Keeps the generated code for one machine."""

    clock: Clock
    program: Program
    variables: Variables
    addresses: WatchedAddresses
    progress: Progress
    jumps: Jumps

    def __post_init__(self) -> None:
        self._code_version, self._command = self.program.code_version, self.program.direct
        self._entries: dict[Statement, tuple[Region, int]] = {}
        self._restart_counts()

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_entries": {}, "_missed": {}}

    def run(self, statement: Statement, last: int) -> tuple[Statement, Statement | None] | None:
        """Run generated code from `statement`, and return what `Region.run` does; or None if there is none.

        `last` is the limit on the count of statements that have run.
        """
        if self.clock.work >= self.clock.soon or self.progress.executed + LARGEST_REGION >= last:
            return None
        if self._code_version != self.program.code_version or self._command is not self.program.direct:
            self._code_version, self._command = self.program.code_version, self.program.direct
            self._entries.clear()
            self._restart_counts()
        if entry := self._entries.get(statement):
            region, label = entry
            if region.layout_version == self.variables.layout_version or region.assumptions_hold():
                region.entered += 1
                return region.run(label, last - LARGEST_REGION)
            self._entries = {key: entry for key, entry in self._entries.items() if entry[0] is not region}
        self._misses += 1
        self._missed[statement] = self._misses
        if self._misses > self._next_review:
            self._review()
        return None

    def _restart_counts(self) -> None:
        self._missed: dict[Statement, int] = {}  # each with what `_misses` was when it last ran
        self._misses: int = 0
        self._next_review: int = _FEWEST_RUNS
        for region, _ in self._entries.values():
            region.entered = 0

    def _review(self) -> None:
        """Make one region of the statements that had no code, and of the regions that ran between them."""
        from zxbasic.runtime.fast.regions import Region, is_suitable

        self._forget_finished_loops()
        busy = {region for region, _ in self._entries.values() if region.entered > 2}
        known = {statement for region in busy for statement in region.statements}
        fresh = {statement for statement in self._missed.keys() - known if is_suitable(statement)}
        wanted = fresh | known if len(fresh | known) <= LARGEST_REGION else fresh
        busiest_first = sorted(wanted, key=lambda each: (-each.visits, each.line.address, each.number))
        chosen = busiest_first[:LARGEST_REGION]
        again = len(known.intersection(chosen))
        self._next_review = _RUNS_PER_STATEMENT * (len(chosen) - again) + _RUNS_TO_REPEAT * again
        self._next_review = max(self._next_review, _FEWEST_RUNS)
        if fresh and self._misses <= self._next_review:
            return
        if fresh and (known or not _will_end_soon(fresh, self.variables)):
            region = Region(chosen, self.jumps, self.addresses, self.progress)
            self._entries.update({statement: (region, label) for statement, label in region.labels.items()})
        self._restart_counts()

    def _forget_finished_loops(self) -> None:
        """A FOR loop that has run just once, and whatever came before it, is probably not needed again."""
        end = max((when for statement, when in self._missed.items() if _has_finished(statement)), default=0)
        if end:
            self._missed = {statement: when - end for statement, when in self._missed.items() if when > end}
            self._misses -= end


def _has_finished(statement: Statement) -> bool:
    """Whether it is the NEXT of a loop that has ended once, and has not begun again."""
    plan = statement.plan
    if not isinstance(plan, NextPlan) or plan.endings != 1 or statement.visits > _MOST_DELAY:
        return False
    return plan.variable.loop is not plan.last_destination or is_past_limit(plan.variable)


def _will_end_soon(statements: set[Statement], variables: Variables) -> bool:
    """Whether they make up FOR loops that have few turns left, and that nothing seems about to run again."""
    ends = {each.plan: each.visits or 1 for each in statements if isinstance(each.plan, NextPlan)}
    others = set(variables.order) - {end.variable for end in ends}
    if not ends or any(isinstance(each, Scalar) and each.loop and not is_past_limit(each) for each in others):
        return False
    busiest = max(statement.visits for statement in statements)
    return busiest <= _MOST_DELAY and all(
        not end.endings and _turns_left(end.variable) * busiest / turns < _RUNS_TO_PAY
        for end, turns in ends.items()
    )


def _turns_left(variable: Scalar) -> float:
    return abs((variable.limit - (variable.value or 0)) / variable.step) if variable.step else inf
