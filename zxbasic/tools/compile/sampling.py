"""The profile of a compiled program, from samples of where its code is as it runs on a `Spectrum`."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from random import Random

from zxbasic import sysvars as sv
from zxbasic.machine.memory import word
from zxbasic.runtime.supervisor import PassiveCodeTracer
from zxbasic.runtime.usr.z80 import CALLS, Z80
from zxbasic.source.source_map import SourceMap
from zxbasic.spectrum import Spectrum
from zxbasic.tools.compile.compiler import CompiledProgram
from zxbasic.tools.profile import Profile, label_costs, line_costs, run_from, statement_costs
from zxbasic.tools.stopwatch import Place

_SAMPLE_GAP = 4000  # T-states, on average
_STATEMENT_LABEL = re.compile(r"line([0-9]+)(?:_([0-9]+))?")
_INTERPRETED, _IN_LINE = "the ROM's interpreter", "its own code"


class _Sampler(PassiveCodeTracer):
    """Gives the time from each sample to the next to a statement, and to the routine that it called."""

    def __init__(self, zx: Spectrum, programs: Sequence[CompiledProgram]) -> None:
        self._zx, self._random = zx, Random(0)  # so that the samples do not keep step with a loop
        self._programs = [
            (each, sorted((at, name) for name, at in each.labels.items() if at >= each.origin))
            for each in programs
            if each.code
        ]
        self.seconds = defaultdict[Place, defaultdict[str, float]](lambda: defaultdict(float))
        self.due = 0
        self.has_begun = False  # the loaders are over
        self._place: Place | None = None
        self._cause, self._since = "", zx.seconds

    def lap(self) -> None:
        if self._place:
            self.seconds[self._place][self._cause] += self._zx.seconds - self._since
        self._since = self._zx.seconds

    def trace(self, line: int, statement: int) -> None:
        """For statements that run once the compiled code has left the rest to the ROM."""
        self.lap()
        if self.has_begun and line >= 0:
            self._place, self._cause = (line, statement), _INTERPRETED

    def stops_before(self) -> bool:
        z80 = self._zx.z80
        assert z80
        self.lap()
        self.due = z80.time + self._random.randint(1, 2 * _SAMPLE_GAP)
        for program, labels in self._programs:
            if program.is_in(z80.memory):
                self.has_begun = True
                self._sample(z80, program, labels)
        return False

    def _sample(self, z80: Z80, program: CompiledProgram, labels: list[tuple[int, str]]) -> None:
        def label_at(address: int) -> str:
            return labels[bisect_right(labels, address, key=lambda label: label[0]) - 1][1]

        memory = z80.memory
        if memory[program.labels["rom_has_variables"]]:
            if self._place:
                self._place, self._cause = (word(memory, sv.PPC), max(1, memory[sv.SUBPPC])), _INTERPRETED
            return
        stacked = (word(memory, slot) - 3 for slot in range(z80.sp, program.origin, 2))
        calls = (
            (at, label_at(word(memory, at + 1)))
            for at in stacked
            if at >= program.origin and memory[at] in CALLS
        )
        for address, cause in ((z80.pc, _IN_LINE), *calls):
            if address >= program.origin and (found := _STATEMENT_LABEL.match(label_at(address))):
                self._place, self._cause = (int(found[1]), int(found[2] or 1)), cause
                return


def profile_compiled(
    zx: Spectrum,
    programs: Sequence[CompiledProgram],
    source_map: SourceMap,
    max_seconds: float | None = None,
    from_seconds: float = 0.0,
) -> Profile:
    """Profile a machine that has loaded a compiled tape. It takes samples, so it has no counts."""
    sampler, earlier_tracers = _Sampler(zx, programs), (zx.tracer, zx.code_tracer)
    if not callable(go := run_from(zx, from_seconds, max_seconds)):
        return Profile([], go)
    sampler.has_begun = from_seconds > 0
    zx.tracer, zx.code_tracer = sampler.trace, sampler
    try:
        result = go()
    finally:
        zx.tracer, zx.code_tracer = earlier_tracers
    sampler.lap()
    source_map = source_map.for_program(zx.lines)
    statements = statement_costs(sampler.seconds, Counter(), zx.lines, source_map)
    lines = line_costs(statements, {})
    return Profile(lines, result, label_costs(lines, source_map), statements=statements)
