"""When to generate code, for which statements, and when to throw it away."""

from typing import TYPE_CHECKING

from zxbasic.runtime.state.program import Statement

if TYPE_CHECKING:
    from zxbasic.runtime.execution.runtime import Runtime
    from zxbasic.runtime.hot.region import Region

LARGEST_REGION = 400  # statements

# Generating a statement costs about as much as running its closure a hundred times. Waiting for a
# part of that first keeps programs that never settle from spending most of their time on it.
PATIENCE = 20
_LEAST_PATIENCE = 100


class HotCode:
    def __init__(self, rt: "Runtime") -> None:
        self._rt, self._clock = rt, rt.clock
        self._code_version, self._command = rt.code_version, rt.program.direct
        self._entries: dict[Statement, tuple[Region, int]] = {}
        self._start_watching()

    def run(self, statement: Statement, last: int) -> Statement | None:
        """Run generated code from a statement that has run before, if there is any. Returns where it left."""
        rt = self._rt
        if self._clock.work >= self._clock.soon or rt.executed + LARGEST_REGION >= last:
            return None
        if self._code_version != rt.code_version or self._command is not rt.program.direct:
            self._code_version, self._command = rt.code_version, rt.program.direct
            self._entries.clear()
            self._start_watching()
        if entry := self._entries.get(statement):
            region, label = entry
            if region.epoch == rt.variables.epoch or region.still_fits():
                region.entered += 1
                return region.run(label, last - LARGEST_REGION)
            self._entries = {key: entry for key, entry in self._entries.items() if entry[0] is not region}
        self._missed.add(statement)
        self._misses += 1
        if self._misses > self._next_review:
            self._review()
        return None

    def _start_watching(self) -> None:
        self._missed: set[Statement] = set()
        self._misses, self._next_review = 0, _LEAST_PATIENCE
        for region, _ in self._entries.values():
            region.entered = 0

    def _review(self) -> None:
        """Make a region of the statements that were missed, and of the regions that ran in turn with them."""
        from zxbasic.runtime.hot.region import Region, is_suitable

        busy = {region for region, _ in self._entries.values() if region.entered > 2}
        known = {statement for region in busy for statement in region.statements}
        fresh = {statement for statement in self._missed - known if is_suitable(statement)}
        wanted = fresh | known if len(fresh | known) <= LARGEST_REGION else fresh
        busiest_first = sorted(wanted, key=lambda each: (-each.visits, each.line.address, each.number))
        chosen = busiest_first[:LARGEST_REGION]
        self._next_review = PATIENCE * len(chosen)
        if fresh and self._misses <= self._next_review:
            return
        if fresh:
            region = Region(self._rt, chosen)
            self._entries.update({statement: (region, label) for statement, label in region.labels.items()})
        self._start_watching()
