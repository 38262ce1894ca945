"""Timing micro-programs on the ROM, solving for the costs, and writing them into the table."""

import re
from collections.abc import Iterable
from itertools import cycle
from pathlib import Path
from statistics import mean
from typing import NamedTuple

import numpy as np

from benchmarks.timing import kinds
from benchmarks.timing.micro import Kind, Micro
from tests.rom.machine import Machine
from zxbasic import Spectrum, formats
from zxbasic.machine.clock import FRAME, T_STATES_PER_SECOND
from zxbasic.runtime.timing import costs
from zxbasic.runtime.timing.tally import Entry, Tally, table, using

SEEDS = 3  # programs of each kind
LONG_ENOUGH = 12 * FRAME  # for contention and the interrupt to average out
RIDGE = 1e-3  # just enough to settle how costs that always come together are shared out
LAYOUTS = {"RATE_WITH_LOW_STACK": kinds.LOW_STACK, "RATE_WITH_HIGH_WORKSPACE": kinds.HIGH_WORKSPACE}


class Sample(NamedTuple):
    """The extra rounds of a micro-program: the ROM's time, what we charge, and what we merely wait."""

    kind: Kind
    t_states: float
    counts: dict[Entry, float]
    waited: float

    def error(self, figures: dict[Entry, float]) -> float:
        charged = sum(figures[entry] * count for entry, count in self.counts.items())
        return (charged + self.waited) / self.t_states - 1


def measure(micro: Micro, contention: dict[Entry, float]) -> Sample:
    """Only the difference between many rounds and one is used, so the setting up does not count."""
    rounds, t_states = _extra_rounds(micro)
    with using({entry: Tally(cost, {entry: 1}) for entry, cost in table().items()} | contention):
        ours = _our_time(micro, rounds) - _our_time(micro, 1)
    counts = {entry: count for entry, count in ours.counts.items() if abs(count) > 1e-6}
    figures = table()
    waited = float(ours) - sum(figures[entry] * count for entry, count in counts.items())
    return Sample(micro.kind, t_states, counts, waited)


def solve(samples: list[Sample]) -> dict[Entry, float]:
    """The costs that give the least squared relative error. Those that nothing charged are left out."""
    entries = [entry for entry in table() if any(entry in sample.counts for sample in samples)]
    shares = np.array([[each.counts.get(entry, 0) / each.t_states for entry in entries] for each in samples])
    wanted = np.array([1 - each.waited / each.t_states for each in samples])
    scale = np.linalg.norm(shares, axis=0)
    figures = non_negative_least_squares(shares / scale, wanted) / scale
    return {entry: float(round(figure)) for entry, figure in zip(entries, figures, strict=True)}


def non_negative_least_squares(matrix: np.ndarray, wanted: np.ndarray) -> np.ndarray:
    """Lawson and Hanson's active-set method, on the normal equations."""
    size = matrix.shape[1]
    gram, moments = matrix.T @ matrix + RIDGE**2 * np.eye(size), matrix.T @ wanted
    found, free = np.zeros(size), np.zeros(size, bool)
    while (gain := np.where(free, 0, moments - gram @ found)).max() > 1e-9:
        free[gain.argmax()] = True
        while True:
            trial = np.zeros(size)
            trial[free] = np.linalg.solve(gram[np.ix_(free, free)], moments[free])
            if not (negative := trial < 0).any():
                break
            found += (found[negative] / (found - trial)[negative]).min() * (trial - found)
            free &= found > 1e-12
        found = trial
    return found


def rates() -> dict[Entry, float]:
    """How much longer the ROM takes over the same work when its stacks are elsewhere."""
    return {(name,): round(mean(_rates(layout)), 3) for name, layout in LAYOUTS.items()}


def rewritten(source: str, figures: dict[Entry, float]) -> str:
    """The text of the table with new figures."""
    lines, name = [], ""
    for line in source.splitlines(keepends=True):
        if found := re.match(r'(?:(\w+) =|    "(.+)":) ([\d.]+|\{)', line):
            name = found[1] or name
            entry = (name,) if found[1] else (name, found[2])
            if entry in figures:
                line = f"{line[: found.start(3)]}{figures[entry]}{line[found.end(3) :]}"
        lines.append(line)
    return "".join(lines)


def save(figures: dict[Entry, float]) -> None:
    path = Path(costs.__file__)
    path.write_text(rewritten(path.read_text(encoding="utf-8"), figures), encoding="utf-8")


def micro_programs() -> list[Micro]:
    return [Micro(kind, seed) for family in kinds.FAMILIES for kind in family() for seed in range(SEEDS)]


def _rates(layout: str) -> Iterable[float]:
    for kind in kinds.mixtures():
        # The usual layout gets a like statement, so that each search is as long in both.
        usual = "CLEAR" if layout == kinds.LOW_STACK else "DIM z(1)"
        moved, plain = (Micro(kind._replace(before=f"{first}|{kind.before}"), 0) for first in (layout, usual))
        rounds, t_states = _extra_rounds(plain)
        yield (_rom_time(moved, rounds) - _rom_time(moved, 1)) / t_states


def _extra_rounds(micro: Micro) -> tuple[int, int]:
    """How many rounds are enough, and how much longer than one they take the ROM."""
    one, two = _rom_time(micro, 1), _rom_time(micro, 2)
    rounds = 2 if micro.kind.once else 2 + LONG_ENOUGH // (two - one)
    return rounds, (two if rounds == 2 else _rom_time(micro, rounds)) - one


def _rom_time(micro: Micro, rounds: int) -> int:
    rom = Machine(cycle(micro.answers), contended=True)
    rom.install(formats.read_listing(micro.listing(rounds)).program)
    rom.hold(*micro.kind.keys)
    outcome = rom.run()
    _require_stop(micro, outcome.report)
    return outcome.t_states


def _our_time(micro: Micro, rounds: int) -> float:
    zx = Spectrum(cycle(micro.answers))
    zx.enter(micro.listing(rounds))
    zx.hold(*micro.kind.keys)
    zx.tracer = lambda line, statement: None  # keeps to closures; generated code has its costs as text
    result = zx.run()
    _require_stop(micro, result.report)
    clock = zx._parts.clock  # its time is a plain number, but its work is a tally
    return result.seconds * T_STATES_PER_SECOND + (clock.work - float(clock.work)) * clock.rate


def _require_stop(micro: Micro, report: object) -> None:
    if not str(report).endswith("STOP statement, 4001:1"):
        raise RuntimeError(f"a micro-program ended with {report}:\n{micro.listing(2)}")
