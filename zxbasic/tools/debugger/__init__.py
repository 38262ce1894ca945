"""Breakpoints, stepping forwards and back, watches and a trace, for a program in a Spectrum.

Going back is the work of `history`, which replays the run from one of the copies that `checkpoints` keeps.
"""

from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import Literal, NamedTuple, TypeVar

from zxbasic.errors import EvaluationError, ZXBasicError
from zxbasic.formats import tokenise
from zxbasic.language import ast
from zxbasic.language.lines import LAST_LINE, split_statements
from zxbasic.language.parser import check_expression, parse_line
from zxbasic.language.syntax_error import BadSyntax
from zxbasic.reports import Report
from zxbasic.source.listing import read_typed
from zxbasic.spectrum import Result, Spectrum
from zxbasic.sysvars import DIRECT_LINE, OLDPPC, OSPPC, SEED
from zxbasic.tools.debugger.checkpoints import MOST_MEMORY
from zxbasic.tools.debugger.history import History, Moment
from zxbasic.tools.profile import Profile, profile

Place = tuple[int, int]  # a line, and a statement in it counted from 1
Outcome = TypeVar("Outcome", bound=Result | None)

Value = int | float | str


class Stop(NamedTuple):
    """Why the debugger stopped the program, and before which statement.

    The reason "start" is for going back to where the history starts. `error` is the report that a
    breakpoint's condition gave in place of an answer.
    """

    reason: Literal["breakpoint", "condition", "step", "pause", "start"]
    line: int
    statement: int
    condition: str | None = None
    error: Report | None = None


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

    def break_at(self, line: int | str, statement: int = 1, condition: str | None = None) -> None:
        """Stop before a statement, if the condition holds. `line` may be a label. Raises ZXBasicError."""
        if isinstance(line, str):
            line = self.zx.source_map.line_of(line)
        if line not in self.zx.lines:
            raise ZXBasicError(f"there is no line {line}")
        if not self.statement_at((line, statement)):
            raise ZXBasicError(f"line {line} has no statement {statement}")
        if condition is not None:
            _check_condition(self.zx, condition)
        self.breakpoints[line, statement] = condition
        self._trace_if_needed()

    def break_when(self, condition: str) -> None:
        """Stop wherever the program is, each time the condition becomes true."""
        _check_condition(self.zx, condition)
        self.conditions[condition] = _holds(self.zx, condition) is True
        self._trace_if_needed()

    def watch(self, expression: str) -> None:
        """Add to what `watched` gives. Raises ZXBasicError if it is no expression."""
        self.look(expression)
        if expression not in self.watches:
            self.watches.append(expression)

    def watched(self) -> dict[str, Value | Report]:
        return {expression: _value_of(self.zx, expression) for expression in self.watches}

    def look(self, expression: str) -> Value | Report:
        """An expression's value, or the report that it gives. The program cannot tell that it was asked."""
        _checked(self.zx, expression)
        return _value_of(self.zx, expression)

    @property
    def place(self) -> Place | None:
        """The statement that would run next, or None if no program is under way."""
        place = self._position
        if place is None or place[0] < 0:
            place = self._place
        return place and self._first_statement_from(place)

    @property
    def stack(self) -> list[Place]:
        """The GO SUB statements that have yet to be returned to, innermost last."""
        return [(line, statement - 1) for line, statement in self.zx.gosub_stack]

    def statement_at(self, place: Place) -> bytes:
        """A statement as it is stored, or nothing if it is empty or missing."""
        body = self.zx.lines.get(place[0], b"")
        spans = dict(enumerate(split_statements(body), 1))
        return body[slice(*spans.get(place[1], (0, 0)))].strip(b" ")

    def run(self, max_seconds: float | None = None) -> Result:
        """Run the program from its start."""
        self.forget_run()
        return self._control(partial(self.zx.run, max_seconds=max_seconds))

    def resume(self, max_seconds: float | None = None) -> Result:
        """Carry on after a stop, a limit or a wait; or, as CONTINUE does, after STOP, BREAK or an error."""
        return self._carry_on(None, max_seconds)

    def step(self, max_seconds: float | None = None) -> Result:
        """Run one statement. With no program under way, start it and stop before its first statement."""
        return self._carry_on(lambda: True, max_seconds)

    def step_over(self, max_seconds: float | None = None) -> Result:
        """Run one statement, or if it is a GO SUB, run until that returns."""
        depth = self.zx.gosub_depth
        return self._carry_on(lambda: self.zx.gosub_depth <= depth, max_seconds)

    def step_out(self, max_seconds: float | None = None) -> Result:
        """Run until the present subroutine returns."""
        depth = self.zx.gosub_depth
        if not depth or self.place is None:
            raise ZXBasicError("the program is not in a subroutine")
        return self._carry_on(lambda: self.zx.gosub_depth < depth, max_seconds)

    def pause(self) -> None:
        """Stop the program where it is, even inside a statement. This is for a front end's frame."""
        self.zx.pause()

    def step_back(self) -> None:
        """Undo the latest statement. Raises ZXBasicError if the history does not reach so far."""
        moment = self.history.last_moment()
        self._go_back(moment and (moment, Stop("step", *moment.place)))

    def reverse_continue(self, must_stop: Callable[[], bool] = lambda: False) -> None:
        """Go back to the latest stop that the breakpoints would have made, or as far as the history reaches.

        `must_stop` is asked now and then, and may end a long search where it has got to.
        """
        self._go_back(self._search_back(must_stop))

    def enter(self, text: str, max_seconds: float | None = None) -> Result | None:
        """Store or run typed lines, with breakpoints in force. CONTINUE still works after one that fails."""
        passing = self._stopped_at is not None and self._has_command("CONTINUE", text)
        if self.history.size and "run" in text.lower() and self._has_command("RUN", text):
            self.history.clear()
        return self._control(partial(self.zx.enter, text, max_seconds=max_seconds), passing=passing)

    def profile(self, max_seconds: float | None = None) -> Profile:
        """Run the program from its start, past any breakpoints, and time its lines."""
        self.forget_run()
        self.stop = None
        measured = profile(self.zx, max_seconds)
        self._note_place(measured.result)
        self._continue_target = self._place or self._continue_target
        return measured

    def forget_run(self) -> None:
        """No program is under way any longer: it has been replaced or renumbered."""
        self.history.clear()
        self._end_run()

    def _end_run(self) -> None:
        self._place = self._stopped_at = None
        self._is_forgotten = True

    @property
    def _position(self) -> Place | None:
        return None if self._is_forgotten else self.zx.position

    def _has_command(self, keyword: str, text: str) -> bool:
        typed = read_typed(text, names=self.zx.variables, labels=self.zx.source_map.labels)
        commands = (line for line in typed.entries if line.number is None)
        statements = (statement for command in commands for statement in parse_line(command.body))
        return any(isinstance(each, ast.Command) and each.keyword == keyword for each in statements)

    def _carry_on(self, step_is_over: Callable[[], bool] | None, max_seconds: float | None) -> Result:
        passing = bool(step_is_over or self._stopped_at)
        if position := self._position:
            self._resumed_at = self.zx.seconds if passing else None
            if self.trace and self._stopped_at:
                self.trace(*position)
            return self._control(partial(self.zx.resume, max_seconds=max_seconds), step_is_over)
        if self._place is None:
            self.history.clear()
            return self._control(partial(self.zx.run, max_seconds=max_seconds), step_is_over)
        go_on = partial(self.zx.enter, "CONTINUE", max_seconds=max_seconds)
        result = self._control(go_on, step_is_over, passing)
        assert result is not None  # a direct command always has one
        return result

    def _control(
        self, go: Callable[[], Outcome], step_is_over: Callable[[], bool] | None = None, passing: bool = False
    ) -> Outcome:
        """Run the machine. With `passing`, the first statement of the program does not stop it."""
        self.stop, self._step_is_over, self._passing = None, step_is_over, passing
        earlier_tracer, earlier_target = self.zx.tracer, self._continue_target
        self._is_in_control = True
        self._trace_if_needed()
        with self.history.recording():
            try:
                result = go()
            finally:
                self.zx.tracer, self._resumed_at, self._is_in_control = earlier_tracer, None, False
            if isinstance(result, Result):
                if self.zx.paused and not self.stop and result.status == "limit" and self.zx.position:
                    self.stop = Stop("pause", *self.zx.position)
                self._note_place(result)
                if self._place or self._continue_target[0] == DIRECT_LINE:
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
        if self.breakpoints or self.conditions:
            for moment, (stop, holding) in self.history.search(self._findings, must_stop):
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
        """Before a statement that is being replayed: its breakpoint's stop, and the conditions that hold."""
        holding = [condition for condition in self.conditions if _holds(replay, condition) is True]
        return self._breakpoint_stop(replay, place), holding

    def _go_back(self, target: tuple[Moment, Stop] | None) -> None:
        if target is None:
            raise ZXBasicError("there is no earlier statement to go back to")
        moment, self.stop = target
        with self.history.gone_back_to(moment):
            self._place = self._stopped_at = self._continue_target = moment.place
        self._is_forgotten = False
        for condition in self.conditions:
            self.conditions[condition] = _holds(self.zx, condition) is True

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
            self.conditions[condition] = _holds(self.zx, condition) is True
            if self.conditions[condition] and not held:
                return Stop("condition", line, statement, condition)
        if stop := self._breakpoint_stop(self.zx, (line, statement)):
            return stop
        if self._step_is_over and self._step_is_over():
            return Stop("step", line, statement)
        return None

    def _breakpoint_stop(self, zx: Spectrum, place: Place) -> Stop | None:
        if place in self.breakpoints:
            guard = self.breakpoints[place]
            if answer := guard is None or _holds(zx, guard):
                return Stop("breakpoint", *place, guard, None if answer is True else answer)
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


def _checked(zx: Spectrum, expression: str) -> ast.Expression:
    """An expression's tree. Raises ZXBasicError if it is no expression, or might call machine code."""
    try:
        tree = check_expression(tokenise(expression, zx.variables))
    except (BadSyntax, ValueError) as error:
        raise ZXBasicError(f"this is not an expression: {error}") from None
    nodes = list(ast.walk(tree))
    if any(isinstance(node, ast.FnCall) for node in nodes):
        nodes += (node for definition in _definitions(zx) for node in ast.walk(definition))
    if any(map(ast.calls_machine_code, nodes)):
        raise ZXBasicError("the debugger cannot look at USR, as machine code may change anything")
    return tree


def _check_condition(zx: Spectrum, condition: str) -> None:
    if ast.is_string(_checked(zx, condition)):
        raise ZXBasicError("a condition must give a number, not a string")


def _value_of(zx: Spectrum, expression: str) -> Value | Report:
    """An expression's value, or its report. SEED is put back, so RND does not change the run."""
    memory, seed = zx.memory, slice(SEED, SEED + 2)
    before = memory[seed]
    try:
        return zx.evaluate(expression)
    except EvaluationError as error:
        return error.report
    finally:
        if memory[seed] != before:
            memory[seed] = before


def _holds(zx: Spectrum, condition: str) -> bool | Report:
    value = _value_of(zx, condition)
    return value if isinstance(value, Report) else value != 0


def _definitions(zx: Spectrum) -> Iterator[ast.DefFn]:
    for body in zx.lines.values():
        with suppress(BadSyntax):
            yield from (statement for statement in parse_line(body) if isinstance(statement, ast.DefFn))
