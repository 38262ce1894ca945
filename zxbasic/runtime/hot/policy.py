"""When to generate code, for which statements, and when to throw it away."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from zxbasic.machine.clock import Clock
from zxbasic.runtime.routines.flow import Flow
from zxbasic.runtime.state.addresses import WatchedAddresses
from zxbasic.runtime.state.lines import Statement
from zxbasic.runtime.state.program import Program
from zxbasic.runtime.state.progress import Progress
from zxbasic.runtime.state.variables import Variables

if TYPE_CHECKING:
    from zxbasic.runtime.hot.region import Region

LARGEST_REGION = 400  # statements

# Generating a statement takes about as long as running its closure a hundred times. Closures run this
# often first, so that a program whose busy part keeps changing does not spend most of its time on it.
_RUNS_PER_STATEMENT = 20
_RUNS_TO_REPEAT = 80  # for a statement that has code already, and so will get no faster
_FEWEST_RUNS = 100


@dataclass(eq=False, repr=False)
class HotCode:
    """Keeps the generated code for one machine."""

    clock: Clock
    program: Program
    variables: Variables
    addresses: WatchedAddresses
    progress: Progress
    flow: Flow

    def __post_init__(self) -> None:
        self._code_version, self._command = self.program.code_version, self.program.direct
        self._entries: dict[Statement, tuple[Region, int]] = {}
        self._restart_counts()

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {"_entries": {}, "_missed": set()}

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
        self._missed.add(statement)
        self._misses += 1
        if self._misses > self._next_review:
            self._review()
        return None

    def _restart_counts(self) -> None:
        self._missed: set[Statement] = set()
        self._misses, self._next_review = 0, _FEWEST_RUNS
        for region, _ in self._entries.values():
            region.entered = 0

    def _review(self) -> None:
        """Make one region of the statements that had no code, and of the regions that ran between them."""
        from zxbasic.runtime.hot.region import Region, is_suitable

        busy = {region for region, _ in self._entries.values() if region.entered > 2}
        known = {statement for region in busy for statement in region.statements}
        fresh = {statement for statement in self._missed - known if is_suitable(statement)}
        wanted = fresh | known if len(fresh | known) <= LARGEST_REGION else fresh
        busiest_first = sorted(wanted, key=lambda each: (-each.visits, each.line.address, each.number))
        chosen = busiest_first[:LARGEST_REGION]
        again = len(known.intersection(chosen))
        self._next_review = _RUNS_PER_STATEMENT * (len(chosen) - again) + _RUNS_TO_REPEAT * again
        if fresh and self._misses <= self._next_review:
            return
        if fresh:
            region = Region(chosen, self.flow, self.addresses, self.progress)
            self._entries.update({statement: (region, label) for statement, label in region.labels.items()})
        self._restart_counts()
