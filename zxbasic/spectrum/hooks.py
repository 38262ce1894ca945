"""The members of `Spectrum` by which front ends and tools follow a run, and stop it."""

import os
from collections.abc import Callable
from typing import TYPE_CHECKING

from zxbasic.language import ast
from zxbasic.machine.beeper import Sound
from zxbasic.machine.clock import FrontEnd
from zxbasic.machine.keyboard import mode_of
from zxbasic.runtime.assembly import Assembly
from zxbasic.runtime.execution.loop import RunLoop, Tracer
from zxbasic.runtime.supervisor import CodeTracer, Witness
from zxbasic.sysvars import DIRECT_LINE

if TYPE_CHECKING:
    from zxbasic.runtime.execution.cost_meter import CostMeter
    from zxbasic.runtime.usr.crashes import Crash
    from zxbasic.runtime.usr.z80 import Z80


class Hooks:
    """A base class of `Spectrum`."""

    _parts: Assembly
    _loop: RunLoop

    # For front ends

    def attach(self, front_end: FrontEnd | None) -> None:
        """Have a front end called as frames pass."""
        self._parts.supervisor.attach(front_end)

    @property
    def front_end(self) -> FrontEnd | None:
        return self._parts.supervisor.front_end

    def vary_frames(self, seed: int | None = None) -> None:
        """From now on, start each program with FRAMES at an unpredictable value, for a person to play it.

        On a Spectrum the time that loading and typing take does this, and RANDOMIZE depends on it. A
        snapshot keeps its own value. The same `seed` gives the same values again.
        """
        self._parts.driver.frames_seed = int.from_bytes(os.urandom(3)) if seed is None else seed

    def listen(self, listener: Callable[[Sound], None]) -> None:
        """Have `listener` called as each sound begins. Its times are on the clock of `seconds`."""
        self._parts.beeper.listeners.append(listener)

    def stop(self) -> None:
        """From a front end's frame: end this stretch of running soon, with the status "limit"."""
        self._parts.supervisor.stop()

    def pause(self) -> None:
        """End this stretch of running at the next point from which `resume` can carry on."""
        self._parts.supervisor.pause()

    @property
    def paused(self) -> bool:
        """Whether `pause`, and no limit or `stop`, has ended this stretch of running, or is about to."""
        return self._parts.supervisor.is_only_pausing

    @property
    def idle(self) -> bool:
        """Whether it is in a wait that only a key will end."""
        return self._parts.supervisor.is_idle

    @property
    def keys_seen(self) -> bool:
        """Whether the program has read the keys that are being held."""
        return self._parts.keyboard.seen

    @property
    def editing(self) -> bool:
        """Whether INPUT or the command line is waiting for `type`."""
        return self._parts.supervisor.is_editing

    @property
    def cursor(self) -> str:
        """The line editor's mode: "L", "C" for caps lock, or "G" for graphics."""
        return mode_of(self._parts.memory)

    @property
    def edit_line(self) -> str:
        """What has been typed so far, for INPUT or the command line. A line that is refused stays here."""
        return line.text if (line := self._parts.progress.edit_line) else ""

    # For tools

    @property
    def tracer(self) -> Tracer | None:
        """Called with the line and statement number before each statement. True stops the run there."""
        return self._loop.tracer

    @tracer.setter
    def tracer(self, tracer: Tracer | None) -> None:
        self._loop.tracer = tracer
        self._parts.clock.ring()

    @property
    def code_tracer(self) -> CodeTracer | None:
        """Asked about instructions of machine code, as `tracer` is about statements."""
        return self._parts.supervisor.code_tracer

    @code_tracer.setter
    def code_tracer(self, tracer: CodeTracer | None) -> None:
        self._parts.supervisor.code_tracer = tracer

    @property
    def z80(self) -> "Z80 | None":
        """The processor, while machine code is running or has been stopped half-way."""
        return self._parts.machine_code.processor.z80 if self._parts.is_in_machine_code() else None

    def leave_machine_code(self, gives_time: bool = True) -> None:
        """Give stopped machine code a moment to return, as a command would, and abandon it if it does not."""
        self._parts.driver.leave_statement(gives_time)

    @property
    def code_time(self) -> int:
        """The T-state up to which machine code has last run, of the kind that `code_tracer` can follow."""
        return processor.traceable_until if (processor := self._parts.processor) else 0

    @property
    def crash(self) -> "Crash | None":
        """What went wrong, if machine code has ended the latest run by resetting the machine."""
        return processor.crash if (processor := self._parts.processor) else None

    @property
    def observer(self) -> Callable[[ast.Statement], None] | None:
        """Called with each statement's tree when a run first reaches it."""
        return self._parts.planner.observer

    @observer.setter
    def observer(self, observer: Callable[[ast.Statement], None] | None) -> None:
        self._parts.planner.observer = observer
        self._parts.program.reindex()  # so that it is also shown statements that are translated already

    def cost_meter(self) -> "CostMeter":
        """Something that can split this machine's time by its causes, as the profiler does."""
        return self._parts.cost_meter()

    def set_witness(self, witness: Witness | None) -> None:
        """Have the run followed so that it can be repeated, as `tools.debugger.history` does."""
        self._parts.supervisor.set_witness(witness)

    @property
    def interventions(self) -> int:
        """How many times a host has changed `memory` or `variables`, or pressed BREAK."""
        return self._parts.supervisor.interventions

    @property
    def out_of_time(self) -> bool:
        """Whether the latest stretch of running has used all of its `max_seconds`."""
        return self._parts.clock.now >= self._parts.supervisor.deadline

    @property
    def statements(self) -> int:
        """How many statements have begun since it was made."""
        return self._parts.progress.executed_earlier + self._parts.progress.executed

    @property
    def position(self) -> tuple[int, int] | None:
        """The line and statement that is running, or that `resume` would run. A direct command is line -2."""
        statement = self._loop.position
        return (statement.line.public_number, statement.number) if statement else None

    @property
    def gosub_stack(self) -> list[tuple[int, int]]:
        """The line and statement that each RETURN will go to, innermost last."""
        stack = self._parts.variables.gosub_stack
        return [(-2 if place.line == DIRECT_LINE else place.line, place.statement) for place in stack]

    @property
    def gosub_depth(self) -> int:
        """The length of `gosub_stack`, without the cost of making it."""
        return len(self._parts.variables.gosub_stack)
