"""PLAY: runs a `Tune` on the sound chip, and waits between its steps."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from zxbasic.language import ast
from zxbasic.machine.board import Board
from zxbasic.machine.clock import FRAME, T_STATES_PER_SECOND, Clock
from zxbasic.machine.interrupt import Interrupt
from zxbasic.machine.sound_chip import SoundChip
from zxbasic.reports import BasicError, Code
from zxbasic.runtime.compiler.expressions import Compiler
from zxbasic.runtime.compiler.plans import Plan, Steps
from zxbasic.runtime.compiler.statements.registry import plans
from zxbasic.runtime.compiler.terms import Apply
from zxbasic.runtime.state.lines import Statement
from zxbasic.runtime.state.variables import Variables
from zxbasic.runtime.supervisor import Supervisor
from zxbasic.runtime.suspension import if_suspended
from zxbasic.runtime.timing import play as costs

if TYPE_CHECKING:
    from zxbasic.runtime.routines.play.tune import Tune

_WORKSPACE, _WORKSPACE_FOR_STRING = 60, 55  # bytes
_ENDLESS = 600 * T_STATES_PER_SECOND  # ten minutes of one tune count as reaching any limit on statements


@dataclass(eq=False, repr=False)
class Play:
    """Interrupts are off while a tune plays, so FRAMES and the key scan stop."""

    clock: Clock
    board: Board
    sound_chip: SoundChip
    interrupt: Interrupt
    variables: Variables
    supervisor: Supervisor
    _shape: int = 0  # of the envelope; the ROM never resets it, so a tune usually inherits the last one's

    @plans("PLAY")
    def plan_play(self, compiler: Compiler, statement: Statement, node: ast.Command) -> Plan:
        return Steps(Apply(self.play, *compiler.operands(statement.traits, node.arguments)))

    def play(self, *strings: bytes) -> None:
        from zxbasic.runtime.routines.play.tune import MOST_STRINGS, Tune

        if len(strings) > MOST_STRINGS:
            raise BasicError(Code.TOO_MANY_STRINGS)
        self.variables.need(_WORKSPACE + _WORKSPACE_FOR_STRING * len(strings))
        tune = Tune(strings, self._write, self._shape)
        self.interrupt.disable()
        self.supervisor.on_give_up = tune.silence
        self.play_on(tune, self._after(costs.STATEMENT + costs.STRING * len(strings)))

    def play_on(self, tune: "Tune", next_step: int) -> None:
        """Play the rest of a tune, whose next step is due when the clock reaches `next_step`."""
        supervisor, endless = self.supervisor, self.clock.now + _ENDLESS
        try:
            while True:
                with if_suspended(self.play_on, tune, next_step):
                    self._wait_until(next_step, endless)
                if tune.is_over:
                    break
                if tune.looks_at_break and supervisor.break_wanted:
                    supervisor.take_break()
                    raise BasicError(Code.BREAK_INTO_PROGRAM)
                next_step = self._after(tune.step())
        except BasicError:
            self._end(tune)
            raise
        self._end(tune)

    def _wait_until(self, end: int, endless: int) -> None:
        """A host's BREAK is heeded within a frame, since a note can be very long."""
        clock, supervisor = self.clock, self.supervisor
        while clock.now < end:
            if supervisor.take_break():
                raise BasicError(Code.BREAK_INTO_PROGRAM)
            if clock.now > endless and supervisor.limits_only_statements:
                supervisor.stop()
            supervisor.wait_until(min(end, (clock.frame + 1) * FRAME))

    def _end(self, tune: "Tune") -> None:
        self._shape = tune.shape
        self.supervisor.give_up_waiting()
        self.clock.wait_until(self._after(costs.ENDING))

    def _after(self, t_states: int) -> int:
        return self.clock.now + self.board.model.duration(t_states)

    def _write(self, register: int, value: int) -> None:
        self.sound_chip.write(self.clock.seconds, register, value)
