"""Where a program spends the Spectrum's time: by statement, line, label and subroutine, and why."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING

from zxbasic.errors import Span, printable
from zxbasic.language.lines import nth_statement
from zxbasic.machine.clock import T_STATES_PER_SECOND
from zxbasic.machine.memory import RAM
from zxbasic.runtime.supervisor import PassiveCodeTracer
from zxbasic.source.lister import line_texts, list_statement, with_labels
from zxbasic.tools.stopwatch import Place, Stopwatch

if TYPE_CHECKING:
    from zxbasic.runtime.execution.cost_meter import CostMeter
    from zxbasic.source.source_map import SourceMap
    from zxbasic.spectrum import Result, Spectrum

MOST_SHOWN = 20  # rows in each table of a summary
_MOST_CAUSES, _SMALLEST_CAUSE = 3, 0.1  # that are worth a mention; as a share of a statement's time
_HALT = 0x76
_SAMPLES = 5000  # of machine code, each time that its total time has grown about threefold

_STATEMENTS_HEADING = "  seconds   share    count  statement"
_CAUSES_HEADING = "  seconds   share  spent on"
_ROUTINES_HEADING = "  seconds   share  machine code"
_HEADING = " line   seconds   share   passes  statements  text"
_LABELS_HEADING = "        seconds   share           statements  label"
_SUBROUTINES_HEADING = " line   seconds   share    calls own seconds  subroutine"


@dataclass(frozen=True)
class StatementCost:
    """The time on one statement, which ran `count` times. `causes` splits it, the largest part first.

    `span` is where the statement was written, if that is known.
    """

    line: int
    statement: int
    seconds: float
    count: int
    text: str
    span: Span | None
    causes: dict[str, float]

    @property
    def place(self) -> str:
        """Its line and number, after its file and row if it has a file: "game.bas:12  60:2"."""
        is_in_file = self.span and not self.span.file.startswith("<")
        source = f"{Path(self.span.file).name}:{self.span.row}  " if self.span and is_in_file else ""
        return f"{source}{self.line}:{self.statement}"

    @property
    def why(self) -> str:
        """Its main causes, each with its share of this statement's time."""
        shares = {cause: seconds / self.seconds for cause, seconds in [*self.causes.items()][:_MOST_CAUSES]}
        return ", ".join(
            f"{cause} {share:.0%}" for cause, share in shares.items() if share >= _SMALLEST_CAUSE
        )


@dataclass(frozen=True)
class RoutineCost:
    """The time in the machine code from an assembly label to the next; or in code that has no label."""

    name: str
    seconds: float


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
    """All that ran, in lists that each have the slowest first, and how the run ended."""

    lines: list[LineCost]
    result: Result
    labels: list[LabelCost] = field(default_factory=list)
    subroutines: list[SubroutineCost] = field(default_factory=list)
    statements: list[StatementCost] = field(default_factory=list)
    routines: list[RoutineCost] = field(default_factory=list)

    @property
    def seconds(self) -> float:
        return sum(cost.seconds for cost in self.lines)

    @property
    def causes(self) -> dict[str, float]:
        """The seconds that the whole run spent on each cause."""
        totals: defaultdict[str, float] = defaultdict(float)
        for cost in self.statements:
            for cause, seconds in cost.causes.items():
                totals[cause] += seconds
        return _largest_first(totals)

    def summary(self, top: int | None = MOST_SHOWN, width: int = 100) -> str:
        """The `top` slowest statements with their causes, and then the totals, as the command shows them."""
        rows = [_STATEMENTS_HEADING]
        for cost in self.statements[:top]:
            start = f"{self._time(cost.seconds)} {cost.count or '-':>8}  "
            rows += [start + printable(f"{cost.place}  {cost.text}"), " " * (len(start) + 2) + cost.why]
        rows.append(
            f"{self._time(self.seconds)} {sum(cost.count for cost in self.statements) or '-':>8}  in all"
        )
        causes = [f"{self._time(seconds)}  {cause}" for cause, seconds in self.causes.items()]
        routines = [f"{self._time(cost.seconds)}  {printable(cost.name)}" for cost in self.routines[:top]]
        others = [(_CAUSES_HEADING, causes), (_ROUTINES_HEADING, routines), *self._totals(top)]
        return "\n\n".join(["\n".join(_cut(row, width) for row in rows), *_with_headings(others)])

    def _time(self, seconds: float) -> str:
        return f"{seconds:9.3f} {seconds / (self.seconds or 1):7.1%}"

    def table(self, top: int | None = None, width: int = 100) -> str:
        """The `top` slowest lines as rows of at most `width` characters, under a heading and over a total."""
        total = self.seconds
        rows = [
            f"{cost.line:5} {cost.seconds:9.3f} {cost.seconds / (total or 1):7.1%} {cost.passes:8} "
            f"{cost.statements:11}  {printable(cost.text)}"
            for cost in self.lines[:top]
        ]
        rows = [_cut(row, width) for row in rows]
        statements = sum(cost.statements for cost in self.lines)
        return "\n".join([_HEADING, *rows, f"total {total:9.3f} {statements:28}"])

    def tables(self, top: int | None = None, width: int = 100) -> str:
        """The table of lines, and then those of labels and subroutines if there are any."""
        return "\n\n".join([self.table(top, width), *_with_headings(self._totals(top))])

    def _totals(self, top: int | None) -> list[tuple[str, list[str]]]:
        """The heading and the rows for labels, and those for subroutines."""
        total = self.seconds or 1
        labels = [
            f"{cost.seconds:15.3f} {cost.seconds / total:7.1%} {cost.statements or '-':>20}  "
            + (f"@{printable(cost.name)}" if cost.name else "(before the first)")
            for cost in self.labels[:top]
        ]
        subroutines = [
            f"{cost.line:5} {cost.seconds:9.3f} {cost.seconds / total:7.1%} {cost.calls:8} "
            + f"{cost.own_seconds:11.3f}"
            + (f"  @{printable(cost.label)}" if cost.label else "")
            for cost in self.subroutines[:top]
        ]
        return [(_LABELS_HEADING, labels), (_SUBROUTINES_HEADING, subroutines)]

    def __str__(self) -> str:
        return self.table()


def _cut(row: str, width: int) -> str:
    return row if len(row) <= width else row[: width - 3] + "..."


def _with_headings(tables: Iterable[tuple[str, list[str]]]) -> list[str]:
    return ["\n".join([heading, *rows]) for heading, rows in tables if rows]


def _largest_first(seconds: Mapping[str, float]) -> dict[str, float]:
    """The parts in order of size, without any below a T-state, which are only errors of rounding."""
    parts = sorted(seconds.items(), key=lambda part: -part[1])
    return {str(name): part for name, part in parts if part * T_STATES_PER_SECOND >= 1}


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


class _CodeSampler(PassiveCodeTracer):
    """A `CodeTracer` that gives each label the time from a sample that falls in it to the next sample.

    At first every instruction is a sample. For speed, they grow further apart as the code's time adds up.
    """

    def __init__(self, zx: Spectrum) -> None:
        self._zx, self._random = zx, Random(0)  # so that the samples do not keep step with a loop
        self.t_states: Counter[str] = Counter()
        self.total = self._next_sample = 0
        self.due: float = 0
        self._since: int | None = None  # None between calls
        self._name = self._entry = ""
        self._names: dict[int, str] = {}
        assembly, name = zx.source_map.assembly, None
        labels = assembly.names
        for address in sorted(assembly.rows):
            if name := labels.get(address) or name:
                self._names[address] = f"@{name}"

    def stops_before(self) -> bool:
        z80 = self._zx.z80
        assert z80
        if self._since is None:
            self._entry = f"code from {z80.pc}"
        self.lap()
        if self.total >= self._next_sample:
            self._name = self._names.get(z80.pc) or ("the ROM" if z80.pc < RAM else self._entry)
            self._name += ", waiting in HALT" * (z80.memory[z80.pc] == _HALT)
            self._next_sample = self.total + self._random.randint(0, 2 * self.total // _SAMPLES)
        self.due = z80.time + self._next_sample - self.total
        return False

    def stops_at_end(self) -> bool:
        self.lap()
        self._since, self.due = None, 0
        return False

    def lap(self) -> None:
        z80 = self._zx.z80
        if z80 and self._since is not None:
            self.t_states[self._name] += z80.time - self._since
            self.total += z80.time - self._since
        self._since = z80.time if z80 else None


class _CauseStopwatch(Stopwatch):
    """A stopwatch that counts the statements, follows GO SUB, and divides the time among its causes."""

    def __init__(self, zx: Spectrum, meter: CostMeter, sampler: _CodeSampler) -> None:
        super().__init__(zx)
        self._meter, self._sampler, self._code_before = meter, sampler, 0
        self.causes: defaultdict[Place, defaultdict[str, float]] = defaultdict(lambda: defaultdict(float))
        self.counts: Counter[Place] = Counter()
        self.calls = _Calls(zx.gosub_depth)

    def __call__(self, line: int, statement: int) -> None:
        super().__call__(line, statement)
        self.calls.follow(line, self.zx.gosub_depth, self._since)
        if line >= 0:
            self.counts[line, statement] += 1

    def lap(self) -> None:
        work = self._meter.take(self._sampler.total - self._code_before)
        self._code_before = self._sampler.total
        if self._place:
            causes = self.causes[self._place]
            for cause, seconds in work.items():
                causes[cause] += seconds
            self.calls.spend(self.zx.seconds - self._since)
        super().lap()


def profile(zx: Spectrum, max_seconds: float | None = None, from_seconds: float = 0.0) -> Profile:
    """Run the program in `zx`, for at most `max_seconds` on its clock. A jump pays for finding its line.

    The first `from_seconds` of those are run but not measured.
    """
    if not callable(go := run_from(zx, from_seconds, max_seconds)):
        return Profile([], go)
    texts, source_map, bodies = line_texts(zx.listing(), zx.source_map), zx.source_map, zx.lines
    meter, sampler, earlier_tracers = zx.cost_meter(), _CodeSampler(zx), (zx.tracer, zx.code_tracer)
    stopwatch = _CauseStopwatch(zx, meter, sampler)
    if from_seconds:
        stopwatch.give_time_to(zx.position)
    zx.tracer, zx.code_tracer = stopwatch, sampler
    try:
        with meter.running():
            result = go()
            sampler.lap()
            stopwatch.lap()
    finally:
        zx.tracer, zx.code_tracer = earlier_tracers
    stopwatch.calls.follow(0, 0, zx.seconds)  # the calls that never returned end here
    texts |= line_texts(zx.listing(), zx.source_map)  # the program may have loaded another
    last_map = zx.source_map if zx.lines else source_map
    statements = statement_costs(stopwatch.causes, stopwatch.counts, bodies | zx.lines, last_map)
    lines = line_costs(statements, texts)
    routines = [
        RoutineCost(name, time / T_STATES_PER_SECOND) for name, time in sampler.t_states.most_common()
    ]
    labels, subroutines = label_costs(lines, source_map), _subroutine_costs(stopwatch.calls, source_map)
    return Profile(lines, result, labels, subroutines, statements, routines)


def run_from(zx: Spectrum, from_seconds: float, max_seconds: float | None) -> Callable[[], Result] | Result:
    """Run the part that is not measured. Gives a function that runs the rest, or else the result."""
    if not from_seconds:
        return partial(zx.run, max_seconds=max_seconds)
    skipped = zx.run(max_seconds=from_seconds if max_seconds is None else min(from_seconds, max_seconds))
    left = None if max_seconds is None else max(0.0, max_seconds - skipped.seconds)
    return partial(zx.resume, max_seconds=left) if skipped.status == "limit" else skipped


def statement_costs(
    seconds: Mapping[Place, Mapping[str, float]],
    counts: Counter[Place],
    bodies: dict[int, bytes],
    source_map: SourceMap,
) -> list[StatementCost]:
    costs = []
    for (line, number), causes in seconds.items():
        body, location = bodies.get(line, b""), source_map.locate(line, number)
        stored = nth_statement(body, number)
        text = location.text if location else with_labels(list_statement(stored), line, source_map)
        span = location.span if location else None
        count = counts[line, number]
        costs.append(
            StatementCost(line, number, sum(causes.values()), count, text, span, _largest_first(causes))
        )
    return sorted(costs, key=lambda cost: (-cost.seconds, cost.line, cost.statement))


def line_costs(statements: list[StatementCost], texts: dict[int, str]) -> list[LineCost]:
    groups = defaultdict(list)
    for cost in statements:
        groups[cost.line].append(cost)
    totals = (
        LineCost(
            line,
            sum(cost.seconds for cost in group),
            max(cost.count for cost in group),
            sum(cost.count for cost in group),
            texts.get(line, ""),
        )
        for line, group in groups.items()
    )
    return sorted(totals, key=lambda total: (-total.seconds, total.line))


def label_costs(costs: list[LineCost], source_map: SourceMap) -> list[LabelCost]:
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
