"""Breakpoints, stepping forwards and back, watches and a trace, for a program in a Spectrum.

Going back is the work of `history`, which replays the run from one of the copies that `checkpoints` keeps.
For machine code, `code` has what is shown, and `stepping` knows where a step ends. `expressions` works out
watches and conditions.
"""

import re
from collections.abc import Callable, Set
from functools import partial
from math import inf
from typing import Literal, NamedTuple, TypeVar

from zxbasic.errors import ZXBasicError, printable
from zxbasic.language.lines import LAST_LINE, nth_statement, split_statements
from zxbasic.machine.memory import RAM, SIZE
from zxbasic.reports import Report
from zxbasic.spectrum import Result, Spectrum
from zxbasic.sysvars import DIRECT_LINE, OLDPPC, OSPPC
from zxbasic.tools.debugger.checkpoints import MOST_MEMORY
from zxbasic.tools.debugger.code import CodeView, Registers, stopped_z80, would_return
from zxbasic.tools.debugger.expressions import (
    Value,
    array_named,
    check_condition,
    checked,
    holds,
    keywords_in,
    run_beside_code,
    value_of,
)
from zxbasic.tools.debugger.history import History
from zxbasic.tools.debugger.replay import Moment, is_direct
from zxbasic.tools.debugger.stepping import CodeStep, StepKind
from zxbasic.tools.profile import Profile, profile
from zxbasic.views import Value as VariableValue

Place = tuple[int, int]  # a line, and a statement in it counted from 1
Outcome = TypeVar("Outcome", bound=Result | None)


class Stop(NamedTuple):
    """Why the debugger stopped the program, and before which statement.

    The reason "start" is for going back to where the history starts. `error` is the report that a
    breakpoint's condition gave in place of an answer. A stop in the statement's machine code has the
    `address` of the next instruction. At a "crash", `Spectrum.crash` says what went wrong. The reason
    "stray" follows a warning that a RET has gone astray.
    """

    reason: Literal["breakpoint", "condition", "step", "pause", "start", "crash", "stray"]
    line: int
    statement: int
    condition: str | None = None
    error: Report | None = None
    address: int | None = None


class _CodeStops:
    """The `CodeTracer` for one of a debugger's runs. It sets the debugger's `stop`."""

    def __init__(self, debugger: "Debugger", step: StepKind | None) -> None:
        self._debugger, self._zx = debugger, debugger.zx
        z80 = self._zx.z80
        self._resumed_at = z80 and (z80.time, z80.pc)
        self.stray_return: int | None = None  # its T-state
        self._step = step and CodeStep(step, is_in_code=z80 is not None)

    @property
    def addresses(self) -> Set[int]:
        breakpoints = self._debugger.code_breakpoints.keys()
        if self._step and self._step.addresses:
            return self._step.addresses.union(breakpoints) if breakpoints else self._step.addresses
        return breakpoints

    @property
    def due(self) -> float:
        return self._step.due if self._step else inf

    def stops_before(self) -> bool:
        debugger, z80, place = self._debugger, stopped_z80(self._zx), self._zx.position or (0, 0)
        if (z80.time, z80.pc) != self._resumed_at:
            debugger.stop = debugger.breakpoint_stop(self._zx, place)
        if not debugger.stop and self._step and self._step.is_over(z80):
            debugger.stop = Stop("step", *place, address=z80.pc)
        return debugger.stop is not None

    def stops_at_end(self) -> bool:
        if self._step:
            self._step.note_end_of_code()
        if self._zx.crash:
            self._debugger.stop = Stop("crash", *self._zx.position or (0, 0), address=self._debugger.address)
        return True

    def note_stray_return(self, time: int) -> None:
        self.stray_return = time
        self._zx.pause()


class _Standing(NamedTuple):
    """What a debugger knows of where its program stands. Its own fields of these names explain each."""

    stop: Stop | None
    place: Place | None
    stopped_at: Place | None
    is_forgotten: bool
    stray_return: int | None


class Debugger:
    """Runs a machine's program under control. When it stops the program, the result's status is "limit".

    The machine is traced only during this object's calls, and only if there is something to look out for.
    `memory` is the most bytes that the history for going back may take. With 0, none is kept.
    """

    def __init__(self, zx: Spectrum, memory: int = MOST_MEMORY) -> None:
        self.zx = zx
        self.history = History(zx, memory)
        self.breakpoints: dict[Place, str | None] = {}
        """Each breakpoint's place, with its condition if it has one."""
        self.code_breakpoints: dict[int, str | None] = {}
        """The address of each breakpoint in machine code, with its condition if it has one."""
        self.registers = Registers(zx)
        self.conditions: dict[str, bool] = {}
        """The conditions of `break_when`, each with whether it held when last tried."""
        self.watches: list[str] = []
        self.trace: Callable[[int, int], object] | None = None
        """Called with the line and statement of each statement that is about to run."""
        self.stop: Stop | None = None
        """Set if it was the debugger that ended the latest run."""
        self._place: Place | None = None  # where the program would carry on, across direct commands
        self._stopped_at: Place | None = None  # that place, if the debugger stopped the program there
        self._step_is_over: Callable[[], bool] | None = None
        self._passing = False  # whether the next statement may run, being the one last stopped at
        self._is_forgotten = False  # whether the machine's position is in a program that has been replaced
        self._resumed_at: float | None = None
        self._is_in_control = False
        self._unfinished: _CodeStops | None = None  # of the latest call, if only its time limit ended it
        self._latest: _Standing | None = None  # from before going back
        self._stray_return: int | None = None  # the T-state of one that the latest run has warned of

    def break_at(self, line: int | str, statement: int = 1, condition: str | None = None) -> None:
        """Stop before a statement, if the condition holds. Raises ZXBasicError.

        `line` may be the label of a line, or of an instruction.
        """
        if isinstance(line, str):
            if self.names_code(label := "@" + line.removeprefix("@")):
                return self.break_at_address(label, condition)
            line = self.zx.source_map.line_of(line)
        if line not in self.zx.lines:
            raise ZXBasicError(f"there is no line {line}")
        if not self.statement_at((line, statement)):
            raise ZXBasicError(f"line {line} has no statement {statement}")
        if condition is not None:
            check_condition(self.zx, condition)
        self.breakpoints[line, statement] = condition
        return self._trace_if_needed()

    def break_at_address(self, address: int | str, condition: str | None = None) -> None:
        """Stop before an instruction, if the condition holds. Text is read by `address_of`."""
        address = self.address_of(str(address))
        if condition is not None:
            check_condition(self.zx, condition)
        self.code_breakpoints[address] = condition

    def names_code(self, place: str) -> bool:
        """Whether a number or an "@label" is an address, and not a line. Lines end where RAM begins."""
        source_map, label = self.zx.source_map, place.removeprefix("@").partition("+")[0]
        if place.isdecimal():
            return RAM <= float(place) < SIZE
        return label in source_map.assembly.labels and label not in source_map.labels

    def address_of(self, text: str) -> int:
        """The address for an expression, a name in the ROM, or a "file:row". Raises ZXBasicError."""
        from zxbasic.z80.names import PREDEFINED

        if found := re.fullmatch(r"(.+):([0-9]{1,9})", text):
            return CodeView(self.zx).address_in_file_named(found[1], int(found[2]))
        if text.upper() in PREDEFINED and text not in self.zx.variables:
            return PREDEFINED[text.upper()]
        return self.whole_number(text, SIZE - 1)

    def whole_number(self, expression: str, most: int) -> int:
        """An expression's value. Raises ZXBasicError unless that is a whole number from 0 to `most`."""
        if isinstance(value := self.look(expression), Report):
            raise ZXBasicError(printable(f"{expression} gives {value.code} {value.message}"))
        if isinstance(value, str) or value % 1 or not 0 <= value <= most:
            raise ZXBasicError(printable(f"{expression} is not a whole number from 0 to {most}"))
        return int(value)

    def break_when(self, condition: str) -> None:
        """Stop wherever the program is, each time the condition becomes true."""
        check_condition(self.zx, condition)
        self.conditions[condition] = holds(self.zx, condition) is True
        self._trace_if_needed()

    def watch(self, expression: str) -> None:
        """Add to what `watched` gives. Raises ZXBasicError if it is no expression."""
        if array_named(self.zx, expression) is None:
            self.look(expression)
        if expression not in self.watches:
            self.watches.append(expression)

    def watched(self) -> "dict[str, VariableValue | Report]":
        """The value of each watch. One such as y() gives the whole array, as lists."""
        return {each: array_named(self.zx, each) or value_of(self.zx, each) for each in self.watches}

    def look(self, expression: str) -> Value | Report:
        """An expression's value, or the report that it gives. The program cannot tell that it was asked."""
        checked(self.zx, expression)
        return value_of(self.zx, expression)

    @property
    def place(self) -> Place | None:
        """The statement that would run next, or None if no program is under way."""
        place = self._position
        if place is None or place[0] < 0:
            place = self._place
        return place and self._first_statement_from(place)

    @property
    def address(self) -> int | None:
        """The instruction that would run next, or None if the program is not stopped in machine code."""
        return z80.pc if (z80 := self.zx.z80) else None

    @property
    def code(self) -> CodeView:
        """The machine code as it is now. Ask again after the program has run."""
        return CodeView(self.zx)

    @property
    def stack(self) -> list[Place]:
        """The GO SUB statements that have yet to be returned to, innermost last."""
        return [(line, statement - 1) for line, statement in self.zx.gosub_stack]

    def statement_at(self, place: Place) -> bytes:
        """A statement as it is stored, or nothing if it is empty or missing."""
        return nth_statement(self.zx.lines.get(place[0], b""), place[1])

    def run(self, max_seconds: float | None = None) -> Result:
        """Run the program from its start."""
        self.forget_run()
        return self._control(partial(self.zx.run, max_seconds=max_seconds))

    def resume(self, max_seconds: float | None = None) -> Result:
        """Carry on after a stop, a limit or a wait; or, as CONTINUE does, after STOP, BREAK or an error."""
        return self._carry_on(None, max_seconds)

    def go_on(self, max_seconds: float | None = None) -> Result:
        """Give more time to the latest step or run. It is for a host that runs a frame at a time."""
        if not self._unfinished:
            return self.resume(max_seconds)
        resume = partial(self.zx.resume, max_seconds=max_seconds)
        return self._control(resume, self._step_is_over, self._passing, code_stops=self._unfinished)

    def step(self, max_seconds: float | None = None) -> Result:
        """Run one statement or instruction, or go into a USR.

        With no program under way, start it and stop before its first statement.
        """
        return self._carry_on(lambda: True, max_seconds, "in")

    def step_over(self, max_seconds: float | None = None) -> Result:
        """Run one statement or instruction, with the whole of any GO SUB, USR or CALL that it makes."""
        depth = self.zx.gosub_depth
        return self._carry_on(lambda: self.zx.gosub_depth <= depth, max_seconds, "over")

    def step_out(self, max_seconds: float | None = None) -> Result:
        """Run until the present subroutine returns, be it BASIC or machine code."""
        if self.zx.z80:
            return self._carry_on(lambda: True, max_seconds, "out")
        depth = self.zx.gosub_depth
        if not depth or self.place is None:
            raise ZXBasicError("the program is not in a subroutine")
        return self._carry_on(lambda: self.zx.gosub_depth < depth, max_seconds)

    def pause(self) -> None:
        """Stop the program where it is, even inside a statement. This is for a front end's frame."""
        self.zx.pause()

    def step_back(self, into_code: bool = True) -> None:
        """Undo the latest statement or instruction. Raises ZXBasicError if the history does not reach so far.

        From a crash or a stray RET it goes to the instruction to blame. If not `into_code`, it undoes all of
        the latest statement, with any machine code that it has run.
        """
        blamed = self.zx.crash.time if self.zx.crash else self._stray_return
        moment = self.history.instruction_at(blamed) if blamed and into_code else None
        moment = moment or self.history.last_moment(into_code)
        self._go_back(moment and (moment, Stop("step", *moment.place)))

    def reverse_continue(self, must_stop: Callable[[], bool] = lambda: False) -> None:
        """Go back to the latest stop that the breakpoints would have made, or as far as the history reaches.

        `must_stop` is asked now and then, and may end a long search where it has got to.
        """
        self._go_back(self._search_back(must_stop))

    def go_to(self, number: int) -> None:
        """Go to one of the history's moments, from 0 to `history.length`, earlier or later than this one.

        The later ones are kept until the program runs again. Raises ZXBasicError if there is no such moment.
        """
        if not 0 <= number <= self.history.length:
            raise ZXBasicError(f"there is no moment {number}: they run from 0 to {self.history.length}")
        if moment := self.history.moment_numbered(number):
            self._go_back((moment, Stop("step", *moment.place)))
        elif self.history.is_in_past and self._latest:
            self.history.go_to_latest()
            self.stop, self._place, self._stopped_at, self._is_forgotten, self._stray_return = self._latest
            self._try_conditions()

    def enter(self, text: str, max_seconds: float | None = None) -> Result | None:
        """Store or run typed lines, with breakpoints in force. CONTINUE still works after one that fails.

        Stopped machine code is first finished if it would return in a moment, and otherwise abandoned.
        """
        if self.zx.z80:
            if keywords_in(self.zx, text) == ["CONTINUE"]:
                return self.resume(max_seconds)
            self.zx.leave_machine_code(gives_time=would_return(self.zx))
            if not is_direct(position := self.zx.position):
                self._place = self._stopped_at = position
        passing = self._stopped_at is not None and "CONTINUE" in keywords_in(self.zx, text)
        if self.history.size and "run" in text.lower() and "RUN" in keywords_in(self.zx, text):
            self.history.clear()
        return self._control(partial(self.zx.enter, text, max_seconds=max_seconds), passing=passing)

    def enter_beside_code(self, text: str) -> Result | None:
        """Run a PRINT or a POKE without disturbing stopped machine code. For anything else, give None.

        What is printed is only in the result, and not on the screen.
        """
        return run_beside_code(self.zx, text) if self.zx.z80 else None

    def profile(self, max_seconds: float | None = None) -> Profile:
        """Run the program from its start, past any breakpoints, and time its statements."""
        self.forget_run()
        self.stop = None
        measured = profile(self.zx, max_seconds)
        self._note_place(measured.result)
        if not self.zx.z80:
            self._continue_target = self._place or self._continue_target
        return measured

    def forget_run(self) -> None:
        """No program is under way any longer: it has been replaced or renumbered."""
        self.history.clear()
        self._stray_return = None
        self._end_run()

    def _end_run(self) -> None:
        self._place = self._stopped_at = self._unfinished = None
        self._is_forgotten = True

    @property
    def _position(self) -> Place | None:
        return None if self._is_forgotten else self.zx.position

    def _carry_on(
        self, step_is_over: Callable[[], bool] | None, max_seconds: float | None, kind: StepKind | None = None
    ) -> Result:
        passing = bool(step_is_over or self._stopped_at)
        if position := self._position:
            self._resumed_at = self.zx.seconds if passing else None
            if self.trace and self._stopped_at and not self.zx.z80:
                self.trace(*position)
            return self._control(partial(self.zx.resume, max_seconds=max_seconds), step_is_over, kind=kind)
        if self._place is None:
            self.history.clear()
            return self._control(
                partial(self.zx.run, max_seconds=max_seconds), step_is_over, kind=kind and "in"
            )
        command = partial(self.zx.enter, "CONTINUE", max_seconds=max_seconds)
        result = self._control(command, step_is_over, passing, kind)
        assert result is not None  # a direct command always has one
        return result

    def _control(
        self,
        go: Callable[[], Outcome],
        step_is_over: Callable[[], bool] | None = None,
        passing: bool = False,
        kind: StepKind | None = None,
        code_stops: _CodeStops | None = None,
    ) -> Outcome:
        """Run the machine. With `passing`, the first statement of the program does not stop it."""
        self.stop, self._step_is_over, self._passing = None, step_is_over, passing
        earlier_tracer, earlier_target = self.zx.tracer, self._continue_target
        code_stops, self._unfinished = code_stops or _CodeStops(self, kind), None
        earlier_code_tracer, self.zx.code_tracer = self.zx.code_tracer, code_stops
        self._is_in_control = True
        self._trace_if_needed()
        with self.history.recording():
            try:
                result = go()
            finally:
                self.zx.tracer, self._resumed_at, self._is_in_control = earlier_tracer, None, False
                self.zx.code_tracer, self._stray_return = earlier_code_tracer, code_stops.stray_return
            if isinstance(result, Result):
                if self.zx.paused and not self.stop and result.status == "limit" and self.zx.position:
                    place, address = self.zx.position, self.address
                    self.stop = Stop("stray" if self._stray_return else "pause", *place, address=address)
                self._note_place(result)
                if result.status == "limit" and not self.stop:
                    self._unfinished = code_stops
                elif not self.zx.z80 and (self._place or self._continue_target[0] == DIRECT_LINE):
                    self._continue_target = self._place or earlier_target
        return result

    def _trace_if_needed(self) -> None:
        """Set the tracer if there is anything to stop for. A front end may add a breakpoint during a run."""
        if self._is_in_control and (self.breakpoints or self.conditions or self.trace or self._step_is_over):
            self.zx.tracer = self._stops_before

    def _search_back(self, must_stop: Callable[[], bool]) -> tuple[Moment, Stop] | None:
        """The latest moment at which the debugger would have stopped, or else the earliest that is kept.

        The search goes backwards, so it learns that a condition became true only on seeing the moment before.
        """
        later: tuple[Moment, list[str]] | None = None
        if self.breakpoints or self.conditions or self.code_breakpoints:
            found = self.history.search(self._findings, self.code_breakpoints.keys(), must_stop)
            for moment, (stop, holding) in found:
                if moment.instruction and not stop:
                    continue
                if later and (risen := [condition for condition in later[1] if condition not in holding]):
                    return later[0], Stop("condition", *later[0].place, risen[0])
                if stop:
                    return moment, stop
                later = moment, holding
        if later and must_stop():
            return later[0], Stop("pause", *later[0].place)
        first = self.history.first_moment()
        return first and (first, Stop("start", *first.place))

    def _findings(self, replay: Spectrum, place: Place) -> tuple[Stop | None, list[str]]:
        """At a moment that is being replayed: its breakpoint's stop, and the conditions that hold."""
        holding = [condition for condition in self.conditions if holds(replay, condition) is True]
        return self.breakpoint_stop(replay, place), holding

    def _go_back(self, target: tuple[Moment, Stop] | None) -> None:
        if target is None:
            raise ZXBasicError("there is no earlier statement to go back to")
        moment, stop = target
        if not self.history.is_in_past:
            self._latest = _Standing(
                self.stop, self._place, self._stopped_at, self._is_forgotten, self._stray_return
            )
        with self.history.gone_to(moment):
            line, statement = place = self.zx.position or moment.place
            self._place = self._stopped_at = None if is_direct(place) else place
            if self._place and not moment.instruction:  # machine code may be using the system variables
                self._continue_target = place
        self.stop = stop._replace(line=line, statement=statement, address=self.address)
        self._is_forgotten, self._stray_return, self._unfinished = False, None, None
        self._try_conditions()

    def _try_conditions(self) -> None:
        for condition in self.conditions:
            self.conditions[condition] = holds(self.zx, condition) is True

    def _stops_before(self, line: int, statement: int) -> bool:
        if line < 0 or self.zx.seconds == self._resumed_at:
            return False
        if not self._passing:
            self.stop = self._reason_to_stop(line, statement)
        self._passing = False
        if self.trace and not self.stop:
            self.trace(line, statement)
        return self.stop is not None

    def _reason_to_stop(self, line: int, statement: int) -> Stop | None:
        for condition, held in self.conditions.items():
            self.conditions[condition] = holds(self.zx, condition) is True
            if self.conditions[condition] and not held:
                return Stop("condition", line, statement, condition)
        if stop := self.breakpoint_stop(self.zx, (line, statement)):
            return stop
        if self._step_is_over and self._step_is_over():
            return Stop("step", line, statement)
        return None

    def breakpoint_stop(self, zx: Spectrum, place: Place) -> Stop | None:
        """The stop that a breakpoint makes before a machine's next statement or instruction, if any does."""
        if z80 := zx.z80:
            is_set, guard = (
                z80.pc in self.code_breakpoints and not z80.halted,
                self.code_breakpoints.get(z80.pc),
            )
        else:
            is_set, guard = place in self.breakpoints, self.breakpoints.get(place)
        if is_set and (answer := guard is None or holds(zx, guard)):
            return Stop(
                "breakpoint", *place, guard, None if answer is True else answer, z80.pc if z80 else None
            )
        return None

    def _note_place(self, result: Result) -> None:
        position, report = self.zx.position, result.report
        self._is_forgotten &= report is not None
        if position and position[0] >= 0 and not report:
            self._place, self._stopped_at = position, position if self.stop else None
        elif report and report.line and report.code != "0" and self._continue_target[0] != DIRECT_LINE:
            self._place, self._stopped_at = self._continue_target, None
        elif result.status == "reset" or (report and report.line):
            self._end_run()

    @property
    def _continue_target(self) -> Place:
        """Where CONTINUE goes: OLDPPC and OSPPC.

        After a failed direct command the ROM points them at the direct line, where CONTINUE would find
        itself and loop for ever. So `_control` puts back the place in the program.
        """
        memory = self.zx.memory
        return memory[OLDPPC] + 256 * memory[OLDPPC + 1], memory[OSPPC]

    @_continue_target.setter
    def _continue_target(self, place: Place) -> None:
        self.zx.memory[OLDPPC : OSPPC + 1] = [place[0] % 256, place[0] // 256, place[1] % 256]

    def _first_statement_from(self, place: Place) -> Place | None:
        """CONTINUE may be aimed past the end of a line, or at a line that is missing."""
        for line, body in self.zx.lines.items():
            if place[0] <= line <= LAST_LINE:
                for statement in range(1, len(split_statements(body)) + 1):
                    if (line, statement) >= place and self.statement_at((line, statement)):
                        return line, statement
        return None
