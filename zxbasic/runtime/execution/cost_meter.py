"""Splitting the time of a run by its causes, as the timing model charges them."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from zxbasic.machine.clock import T_STATES_PER_SECOND, Clock
from zxbasic.runtime import MachinePart
from zxbasic.runtime.execution.loop import RunLoop
from zxbasic.runtime.state.program import Program
from zxbasic.runtime.state.variables import Variables
from zxbasic.runtime.timing import tally
from zxbasic.runtime.timing.causes import Cause, cause_of
from zxbasic.runtime.timing.tally import Tally

_LONGEST_ROUNDING = 2  # T-states


class CostMeter(MachinePart):
    """It measures inside `running`. A tracer must be set meanwhile, so that only closures run."""

    clock: Clock
    program: Program
    variables: Variables
    loop: RunLoop
    z80_time: Callable[[], int]

    def __post_init__(self) -> None:
        self._work, self._time, self._z80_time = 0.0, 0, 0
        self._keyword = ""  # of the statement that is being timed

    @contextmanager
    def running(self) -> Iterator[None]:
        figures = {entry: _tallied(cost, cause_of(entry)) for entry, cost in tally.table().items()}
        try:
            with tally.using(figures):
                self._renew_costs(_tallied)
                self.take()
                yield
        finally:
            self._renew_costs(lambda cost, cause: float(cost))
            self.take()

    def take(self, traced_code: int = 0) -> dict[Cause, float]:
        """The seconds since the last call, which came between statements, as this one does.

        `traced_code` is how many T-states of them a `CodeTracer` has followed.
        """
        clock, work = self.clock, self.clock.work
        charged = (float(work) - self._work) * clock.rate
        waited = clock.now - self._time - charged - traced_code
        parts = (
            {cause: cost * clock.rate for cause, cost in work.counts.items()}
            if isinstance(work, Tally)
            else {}
        )
        t_states = defaultdict(float, parts)
        t_states[Cause.INTERPRETING] += charged - sum(parts.values())  # such as 128 BASIC's extra work
        t_states[Cause.MACHINE_CODE] += traced_code
        t_states[self._cause_of_wait() if waited > _LONGEST_ROUNDING else Cause.INTERPRETING] += waited
        clock.work = self._work = float(work)
        self._time, self._z80_time = clock.now, self.z80_time()
        self._keyword = self.loop.next.keyword if self.loop.next else ""
        return {cause: time / T_STATES_PER_SECOND for cause, time in t_states.items() if time}

    def _cause_of_wait(self) -> Cause:
        """Time that was neither charged nor traced went on a wait, or on code such as an interrupt's."""
        if self._keyword in ("BEEP", "PLAY"):
            return Cause.SOUND
        has_run_code = self.z80_time() != self._z80_time
        return (
            Cause.MACHINE_CODE if has_run_code and self._keyword not in ("PAUSE", "INPUT") else Cause.WAITING
        )

    def _renew_costs(self, convert: Callable[[float, Cause], float]) -> None:
        """Change or drop the costs that were worked out from the table before it was swapped."""
        variables = self.variables
        variables.search_cost = convert(variables.search_cost, Cause.FINDING_VARIABLES)
        variables.byte_cost = convert(variables.byte_cost, Cause.STRINGS)
        for variable in variables.all_named():
            variable.search_cost = convert(variable.search_cost, Cause.FINDING_VARIABLES)
            variable.passing_cost = convert(variable.passing_cost, Cause.FINDING_VARIABLES)
        self.program.reindex()


def _tallied(cost: float, cause: Cause) -> float:
    return Tally(cost, {cause: float(cost)})
