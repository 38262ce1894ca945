"""Where a program spends the Spectrum's time, line by line and in totals."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from zxbasic.errors import printable
from zxbasic.source.lister import line_texts

if TYPE_CHECKING:
    from zxbasic.source.source_map import SourceMap
    from zxbasic.spectrum import Result, Spectrum

_HEADING = " line   seconds   share   passes  statements  text"
_LABELS_HEADING = "        seconds   share           statements  label"
_SUBROUTINES_HEADING = " line   seconds   share    calls own seconds  subroutine"


@dataclass(frozen=True)
class LineCost:
    """The time on one line. `passes` is how often its busiest statement ran, of all its `statements`."""

    line: int
    seconds: float
    passes: int
    statements: int
    text: str


@dataclass(frozen=True)
class LabelCost:
    """The time on the lines from a label up to the next one. Those before any label have a name of None."""

    name: str | None
    seconds: float
    statements: int


@dataclass(frozen=True)
class SubroutineCost:
    """A subroutine, by the line that GO SUB reached. `own_seconds` leaves out the subroutines it called."""

    line: int
    label: str | None
    calls: int
    seconds: float
    own_seconds: float


@dataclass(frozen=True)
class Profile:
    """The lines, labels and subroutines that ran, each the slowest first, and how the run ended."""

    lines: list[LineCost]
    result: Result
    labels: list[LabelCost] = field(default_factory=list)
    subroutines: list[SubroutineCost] = field(default_factory=list)

    @property
    def seconds(self) -> float:
        return sum(cost.seconds for cost in self.lines)

    def table(self, top: int | None = None, width: int = 100) -> str:
        """The `top` slowest lines as rows of at most `width` characters, under a heading and over a total."""
        total = self.seconds
        rows = [
            f"{cost.line:5} {cost.seconds:9.3f} {cost.seconds / (total or 1):7.1%} {cost.passes:8} "
            f"{cost.statements:11}  {printable(cost.text)}"
            for cost in self.lines[:top]
        ]
        rows = [row if len(row) <= width else row[: width - 3] + "..." for row in rows]
        statements = sum(cost.statements for cost in self.lines)
        return "\n".join([_HEADING, *rows, f"total {total:9.3f} {statements:28}"])

    def tables(self, top: int | None = None, width: int = 100) -> str:
        """The table of lines, and then those of labels and subroutines if there are any."""
        total = self.seconds or 1
        labels = [
            f"{cost.seconds:15.3f} {cost.seconds / total:7.1%} {cost.statements:20}  "
            + (f"@{printable(cost.name)}" if cost.name else "(before the first)")
            for cost in self.labels[:top]
        ]
        subroutines = [
            f"{cost.line:5} {cost.seconds:9.3f} {cost.seconds / total:7.1%} {cost.calls:8} "
            + f"{cost.own_seconds:11.3f}"
            + (f"  @{printable(cost.label)}" if cost.label else "")
            for cost in self.subroutines[:top]
        ]
        totals = ((_LABELS_HEADING, labels), (_SUBROUTINES_HEADING, subroutines))
        return "\n\n".join(
            [self.table(top, width), *("\n".join([heading, *rows]) for heading, rows in totals if rows)]
        )

    def __str__(self) -> str:
        return self.table()


class _Calls:
    """Follows GO SUB and RETURN by the depth of the stack. A subroutine is known by its first line."""

    def __init__(self, depth: int) -> None:
        self.counts: Counter[int] = Counter()
        self.seconds: defaultdict[int, float] = defaultdict(float)
        self.own_seconds: defaultdict[int, float] = defaultdict(float)
        self._depth = depth
        self._stack: list[tuple[int, float]] = []  # each call's line, and when it began
        self._active: Counter[int] = Counter()  # so that the time of a recursive call counts once

    def spend(self, seconds: float) -> None:
        if self._stack:
            self.own_seconds[self._stack[-1][0]] += seconds

    def follow(self, line: int, depth: int, now: float) -> None:
        if depth > self._depth:
            self._stack.append((line, now))
            self.counts[line] += 1
            self._active[line] += 1
        for _ in range(min(self._depth - depth, len(self._stack))):
            entry, began = self._stack.pop()
            self._active[entry] -= 1
            if not self._active[entry]:
                self.seconds[entry] += now - began
        self._depth = depth


class _Stopwatch:
    """A tracer that gives each line the time from the start of its statement to the start of the next."""

    def __init__(self, zx: Spectrum) -> None:
        self.zx = zx
        self.seconds: defaultdict[int, float] = defaultdict(float)
        self.counts: defaultdict[int, Counter[int]] = defaultdict(Counter)
        self.calls = _Calls(zx.gosub_depth)
        self._line: int | None = None
        self._since = zx.seconds

    def __call__(self, line: int, statement: int) -> None:
        self.lap()
        self.calls.follow(line, self.zx.gosub_depth, self._since)
        self.join(line)
        if line >= 0:
            self.counts[line][statement] += 1

    def join(self, line: int) -> None:
        """Give the time from now on to this line. A direct command is no line of the program."""
        self._line = line if line >= 0 else None

    def lap(self) -> None:
        now = self.zx.seconds
        if self._line is not None:
            self.seconds[self._line] += now - self._since
            self.calls.spend(now - self._since)
        self._since = now


def profile(zx: Spectrum, max_seconds: float | None = None, from_seconds: float = 0.0) -> Profile:
    """Run the program in `zx`, for at most `max_seconds` on its clock. A jump pays for finding its line.

    The first `from_seconds` of those are run but not measured.
    """
    go = zx.run
    if from_seconds:
        skipped = zx.run(max_seconds=from_seconds if max_seconds is None else min(from_seconds, max_seconds))
        if skipped.status != "limit":
            return Profile([], skipped)
        go, max_seconds = zx.resume, None if max_seconds is None else max(0.0, max_seconds - skipped.seconds)
    texts, source_map = line_texts(zx.listing(), zx.source_map), zx.source_map
    stopwatch, earlier_tracer = _Stopwatch(zx), zx.tracer
    if from_seconds and zx.position:
        stopwatch.join(zx.position[0])
    zx.tracer = stopwatch
    try:
        result = go(max_seconds=max_seconds)
    finally:
        zx.tracer = earlier_tracer
    stopwatch.lap()
    stopwatch.calls.follow(0, 0, zx.seconds)  # the calls that never returned end here
    texts |= line_texts(zx.listing(), zx.source_map)  # the program may have loaded another
    costs = [
        LineCost(line, seconds, max(counts.values(), default=0), counts.total(), texts.get(line, ""))
        for line, seconds in stopwatch.seconds.items()
        if (counts := stopwatch.counts[line]) or seconds
    ]
    costs.sort(key=lambda cost: (-cost.seconds, cost.line))
    return Profile(
        costs, result, _label_costs(costs, source_map), _subroutine_costs(stopwatch.calls, source_map)
    )


def _label_costs(costs: list[LineCost], source_map: SourceMap) -> list[LabelCost]:
    groups = defaultdict(list)
    for cost in costs if source_map.labels else ():
        groups[source_map.label_of(cost.line)].append(cost)
    totals = (
        LabelCost(name, sum(cost.seconds for cost in group), sum(cost.statements for cost in group))
        for name, group in groups.items()
    )
    return sorted(totals, key=lambda total: -total.seconds)


def _subroutine_costs(calls: _Calls, source_map: SourceMap) -> list[SubroutineCost]:
    labels = {line: name for name, line in source_map.labels.items()}
    totals = (
        SubroutineCost(line, labels.get(line), count, calls.seconds[line], calls.own_seconds[line])
        for line, count in calls.counts.items()
    )
    return sorted(totals, key=lambda total: -total.seconds)
