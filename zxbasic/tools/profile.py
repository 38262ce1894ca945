"""Where a program spends the Spectrum's time, line by line."""

from __future__ import annotations

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import TYPE_CHECKING

from zxbasic.errors import printable

if TYPE_CHECKING:
    from zxbasic.spectrum import Result, Spectrum

_HEADING = " line   seconds   share   passes  statements  text"


@dataclass(frozen=True)
class LineCost:
    """`passes` is how often the line's busiest statement ran; `statements` counts all that ran on it."""

    line: int
    seconds: float
    passes: int
    statements: int
    text: str


@dataclass(frozen=True)
class Profile:
    """The lines that ran, the slowest first, and how the run ended."""

    lines: list[LineCost]
    result: Result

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

    def __str__(self) -> str:
        return self.table()


class _Stopwatch:
    """A tracer that gives each line the time from the start of its statement to the start of the next."""

    def __init__(self, zx: Spectrum) -> None:
        self.zx = zx
        self.seconds: defaultdict[int, float] = defaultdict(float)
        self.counts: defaultdict[int, Counter[int]] = defaultdict(Counter)
        self._line: int | None = None
        self._since = zx.seconds

    def __call__(self, line: int, statement: int) -> None:
        self.lap()
        self._line = line if line >= 0 else None  # a direct command is no line of the program
        if line >= 0:
            self.counts[line][statement] += 1

    def lap(self) -> None:
        now = self.zx.seconds
        if self._line is not None:
            self.seconds[self._line] += now - self._since
        self._since = now


def profile(zx: Spectrum, max_seconds: float | None = None) -> Profile:
    """Run the program in `zx`, for at most `max_seconds` on its clock. A jump pays for finding its line."""
    texts = line_texts(zx)
    stopwatch, earlier_tracer = _Stopwatch(zx), zx.tracer
    zx.tracer = stopwatch
    try:
        result = zx.run(max_seconds=max_seconds)
    finally:
        zx.tracer = earlier_tracer
    stopwatch.lap()
    texts |= line_texts(zx)  # the program may have loaded another
    costs = [
        LineCost(line, stopwatch.seconds[line], max(counts.values()), counts.total(), texts.get(line, ""))
        for line, counts in stopwatch.counts.items()
    ]
    return Profile(sorted(costs, key=lambda cost: (-cost.seconds, cost.line)), result)


def line_texts(zx: Spectrum) -> dict[int, str]:
    """Each line as a listing shows it, without its number."""
    rows = (row.strip().partition(" ") for row in zx.listing().splitlines())
    return {int(number): text for number, _, text in rows if number.isdecimal()}
