"""The run loop: one statement after another, until a report, a wait or a limit."""

import sys
from collections.abc import Callable
from contextlib import suppress
from threading import Lock
from typing import TypeAlias

from zxbasic import sysvars as sv
from zxbasic.machine.clock import Clock
from zxbasic.machine.memory import word
from zxbasic.reports import BasicError, Code, Report
from zxbasic.runtime import MachinePart
from zxbasic.runtime.execution.headroom import headroom
from zxbasic.runtime.execution.reporter import Reporter
from zxbasic.runtime.fast.policy import HotCode
from zxbasic.runtime.routines.jumps import Jumps
from zxbasic.runtime.routines.output.channels import Channels
from zxbasic.runtime.state.addresses import WatchedAddresses
from zxbasic.runtime.state.lines import Ending, Statement
from zxbasic.runtime.state.program import Program
from zxbasic.runtime.state.progress import Progress
from zxbasic.runtime.state.variables import LITTLE_ROOM, Variables
from zxbasic.runtime.statements.planner import Planner
from zxbasic.runtime.statements.plans import Run
from zxbasic.runtime.supervisor import Supervisor
from zxbasic.runtime.suspension import (
    Diverted,
    Ended,
    Status,
    Suspended,
    Task,
    Unfinished,
    in_turn,
)

Tracer: TypeAlias = Callable[[int, int], bool | None]

_NO_LIMIT = sys.maxsize
# For speed: generated loops compare the count of statements with a limit, and Python does that faster with
# one below 2**30. So they are given a limit this far ahead, and are entered again when they reach it.
_STATEMENTS_AT_A_TIME = 1_000_000


class RunLoop(MachinePart):
    """Runs statements from `next`, and keeps where and why it stopped.

    `Assembly` sets the callbacks. `catch_error` gives a report's code to the program's own error routine.
    `give_up_machine_code` abandons any machine code that is unfinished. `draw_held_text` draws any text
    that a PRINT has put off drawing.
    """

    memory: bytearray
    clock: Clock
    program: Program
    variables: Variables
    addresses: WatchedAddresses
    progress: Progress
    supervisor: Supervisor
    channels: Channels
    jumps: Jumps
    planner: Planner
    hot: HotCode
    reporter: Reporter
    catch_error: Callable[[int], None] = lambda code: None
    give_up_machine_code: Callable[[], None] = lambda: None
    draw_held_text: Callable[[], None] = lambda: None

    def __post_init__(self) -> None:
        self.next: Statement | None = None  # None while a statement is running, or if the run is over
        self.unfinished: Unfinished | None = None  # how far `next` has got, if it stopped half-way
        self.status: Status = "finished"
        self.report: Report | None = None
        self.is_running = False
        self.stops_before_report = False  # when the program runs out, as a snapshot may need
        self.tracer: Tracer | None = None
        self.is_tracing = False  # the tracer or the witness is being called
        self._traced: Statement | None = None  # where the tracer has just stopped the run
        self._code_version = self.program.code_version
        self._defadd_poked = False  # whether it was when the running statement began
        # Closures for use in place of a statement's own: while DEFADD is POKEd, and to resume it
        self._with_defadd: dict[tuple[Statement, bytes], tuple[Run, float]] = {}
        self._journaled: dict[tuple[Statement, bytes, bool], Run] = {}

    def __getstate__(self) -> dict[str, object]:
        stopped = {"is_running": False, "is_tracing": False}
        return vars(self) | stopped | {"tracer": None, "_with_defadd": {}, "_journaled": {}}

    @property
    def position(self) -> Statement | None:
        """The statement that is running, or else the one that will run next."""
        return self.next or (self.progress.current if self.is_running else None)

    def begin(self, command: bytes) -> None:
        """Make ready to run a direct command, as pressing ENTER does."""
        self.give_up_statement()
        self._journaled.clear()
        self.program.set_direct(command, self.addresses.edit_line)
        self.addresses.note_layout()
        with suppress(BasicError):  # POKEs may have spoilt the streams, and NEW must still work
            self.channels.clear_lower()
        self.memory[sv.SCR_CT] = self.channels.upper.row + 1 & 255
        self.memory[sv.ERR_NR], self.memory[sv.NSPPC] = sv.NO_ERROR, sv.NO_JUMP
        self.supervisor.take_break()
        self.start_at(self.program.direct.statement_after(0))

    def start_at(self, statement: Statement, unfinished: Unfinished | None = None) -> None:
        self.next, self.unfinished, self._traced = statement, unfinished, None

    def clear_run(self) -> None:
        """Drop any stopped run, and leave the report "0 OK" as the result."""
        self.give_up_statement()
        self.next, self.status, self.report = None, "finished", Report.numbered(Code.OK, 0, 1)

    def give_up_statement(self) -> None:
        """Drop all that belongs to an unfinished statement. If the run is resumed, that starts again."""
        self._leave_expression()
        self.give_up_machine_code()
        self.supervisor.give_up_waiting()
        self.unfinished = self.progress.edit_line = None

    def refuse(self, code: Code) -> None:
        """Give a report that belongs to no line of the program."""
        self.progress.current = None
        self._end(code)

    def go(self, max_statements: int | None = None, max_seconds: float | None = None) -> None:
        """Run on from `next`. How it ends is left in `status` and `report`."""
        if self.next is None:
            return
        self.supervisor.set_limit(max_seconds)
        self.supervisor.limits_only_statements = max_statements is not None and max_seconds is None
        self.status, self.report, self.is_running = "limit", None, True
        try:
            with deep_recursion:
                self._run_on(_NO_LIMIT if max_statements is None else self.progress.executed + max_statements)
        except BasicError as error:
            self._end(error.code)
        except RecursionError:
            self._end(Code.OUT_OF_MEMORY)
        except Ended as ending:
            self.give_up_statement()
            self.next, self.status = None, ending.status
        except BaseException:  # from the host's own code, or Ctrl-C
            self.next = self.position
            self.give_up_statement()
            raise
        finally:
            self.is_running = self.is_tracing = False

    def _end(self, code: int) -> None:
        """End the run with a report."""
        self.give_up_statement()
        following, self.next, self.status = self.next, None, "finished"
        self.report = self.reporter.make(code, following)
        self.reporter.show(code, self.report)

    def _run_on(self, last: int) -> None:
        """Run, and deal with whatever takes control from a statement. `last` is the limit on `executed`."""
        while True:
            try:
                return self._run_with_error_routine(last)
            except Diverted as diversion:
                self._leave_expression()
                self.start_at(diversion.statement, diversion.unfinished)
            except Suspended as suspension:
                self._note_suspension(suspension)
                if suspension.status != "limit" or self.supervisor.must_stop:
                    self.status = suspension.status
                    return None

    def _run_with_error_routine(self, last: int) -> None:
        try:
            self._run(last)
        except BasicError as error:
            if self.addresses.errors_are_trapped:
                self.give_up_statement()
                _outside_statements(Task(self.catch_error, error.code))
            raise

    def _note_suspension(self, suspension: Suspended) -> None:
        self.next = statement = self.progress.current or Ending(self.program.direct, 1)
        unfinished = self.planner.environment.journal.unfinished(statement, suspension)
        self.unfinished = unfinished._replace(defadd_poked=self._defadd_poked)
        self._leave_expression()

    def _leave_expression(self) -> None:
        self.planner.environment.journal.close()
        self.draw_held_text()
        self.progress.leave_expression()
        self._defadd_poked = False

    def _finish(self, statement: Statement, unfinished: Unfinished) -> Statement:
        """Carry on with a statement that stopped half-way. Returns the next."""
        if not unfinished.journal:
            return _outside_statements(*unfinished.tasks) or (self.progress.current or statement).following
        self._defadd_poked = unfinished.defadd_poked
        key = statement, unfinished.tokens, unfinished.defadd_poked
        if key not in self._journaled:
            as_it_was = Statement(statement.line, statement.number, statement.start, unfinished.tokens)
            self._journaled[key] = self.planner.journaled_closure(as_it_was, unfinished.defadd_poked)
        following = self.planner.environment.journal.replay(unfinished, self._journaled[key])
        self._defadd_poked = False
        return following

    def _run(self, last: int) -> None:
        statement, unfinished = self.next, self.unfinished
        if statement and unfinished:
            if self.supervisor.must_visit_in_code:
                self._visit_witness()
            self.progress.current, self.next, self.unfinished = statement, None, None
            self.next = self._finish(statement, unfinished)
            self._handle_alarm(self.progress.current)
        else:
            self._handle_alarm(None)
        while statement := self.next:
            if isinstance(statement, Ending) and not self.stops_before_report:
                self.progress.current = statement
                raise BasicError(statement.code or self.memory[sv.ERR_NR] + 1 & 255)
            if self.progress.executed >= last or self.supervisor.must_stop:
                return
            if self.progress.executed >= self.supervisor.next_visit:
                self._visit_witness()
            if self.tracer or self.memory[sv.DEFADD + 1] or self.variables.room < LITTLE_ROOM:
                if self._is_stopped_at(statement):
                    return
                self._step(statement)
                self._handle_alarm(statement)
            else:
                until = min(last, self.supervisor.next_visit, self.progress.executed + _STATEMENTS_AT_A_TIME)
                self._handle_alarm(self._run_until_alarm(statement, until))

    def _run_until_alarm(self, statement: Statement, last: int) -> Statement | None:
        """Run until the alarm, the limit or the end. Returns the last statement that ran, if it is known.

        Most time is spent here, so it tests only the alarm. Anything else that needs attention rings that.
        """
        clock, progress, self.next = self.clock, self.progress, None
        while True:
            statement.visits += 1
            if statement.visits > 1 and (after := self.hot.run(statement, last)):
                statement, done = after
            else:
                progress.current = done = statement
                run = statement.run or self._translate(statement)
                progress.executed += 1
                clock.work += statement.cost
                statement = run()
            if clock.work >= clock.due or progress.executed >= last or not statement.keyword:
                self.next = statement
                return done

    def _step(self, statement: Statement) -> None:
        """Run one statement, with the checks that `_run_until_alarm` leaves out."""
        self.progress.current, self.next = statement, None
        self.progress.executed += 1
        if self.variables.room < LITTLE_ROOM:
            self.variables.need(headroom(statement.tokens))
        if self.memory[sv.DEFADD + 1]:
            if (key := (statement, statement.tokens)) not in self._with_defadd:
                plan, cost = self.planner.plan(statement, defadd_poked=True)
                self._with_defadd[key] = self.planner.closure(plan, statement, defadd_poked=True), cost
            run, cost = self._with_defadd[key]
            self._defadd_poked = True
        else:
            run, cost = statement.run or self._translate(statement), statement.cost
        self.clock.work += cost
        self.next = run()
        self._defadd_poked = False

    def _visit_witness(self) -> None:
        if witness := self.supervisor.witness:
            self.is_tracing = True
            self.supervisor.next_visit = self.progress.executed + witness.visit()
            self.is_tracing = False

    def _is_stopped_at(self, statement: Statement) -> bool:
        """Ask the tracer, unless it has just stopped the run here."""
        asked, self._traced = self._traced, None
        if self.tracer and statement is not asked:
            self.is_tracing = True
            if self.tracer(statement.line.public_number, statement.number):
                self._traced = statement
            self.is_tracing = False
        return self._traced is not None

    def _translate(self, statement: Statement) -> Run:
        plan, statement.cost = self.planner.plan(statement)
        statement.plan, statement.run = plan, self.planner.closure(plan, statement)
        return statement.run

    def _handle_alarm(self, done: Statement | None) -> None:
        """Deal with whatever set off the alarm. `done` is the statement that has just run, if known."""
        memory = self.memory
        self.clock.silence()
        self.supervisor.tick()
        if self.next and (self._code_version != self.program.code_version or self.addresses.poked_position):
            self.next = self._after_changes(done, self.next)
        if memory[sv.NSPPC] < 128:  # a jump, by POKE
            number, memory[sv.NSPPC] = memory[sv.NSPPC], sv.NO_JUMP
            self.next = self.jumps.jump(self.program.destination(word(memory, sv.NEWPPC), number))
        if self.supervisor.break_wanted:
            if done and done.traits.tests_break:
                self.supervisor.take_break()
                raise BasicError(Code.BREAK_INTO_PROGRAM)
            self.clock.ring()

    def _after_changes(self, done: Statement | None, chosen: Statement) -> Statement:
        """What runs in place of `chosen`, now that the program or the ROM's position in it has changed."""
        program, current, position = self.program, self.progress.current, self.addresses.take_poked_position()
        is_changed, self._code_version = self._code_version != program.code_version, program.code_version
        if is_changed:
            self._with_defadd.clear()
            self._journaled.clear()
            if done and not position and not program.has_moved:
                current, position = done, self.addresses.position_after(done)
        found = program.carry_on_after(current, chosen, position) if current and position else None
        return found or (program.current_form(chosen) if is_changed else chosen)


def _outside_statements(*tasks: Task) -> Statement | None:
    """Do tasks that belong to no statement, such as an error routine's. Returns any statement to go to."""
    try:
        following: Statement | None = in_turn(*tasks)
    except Suspended as suspension:
        suspension.step = None
        raise
    return following


# Room on Python's stack: FN can nest some 4,000 deep before the Spectrum's memory is full.

_FRAMES = 200_000


class _DeepRecursion:
    """Raises the recursion limit while any machine, in any thread, is running."""

    def __init__(self) -> None:
        self._lock = Lock()
        self._runs = self._usual_limit = 0

    def __enter__(self) -> None:
        with self._lock:
            if not self._runs:
                self._usual_limit = sys.getrecursionlimit()
                sys.setrecursionlimit(max(self._usual_limit, _FRAMES))
            self._runs += 1

    def __exit__(self, *_: object) -> None:
        with self._lock:
            self._runs -= 1
            if not self._runs:
                sys.setrecursionlimit(self._usual_limit)


deep_recursion = _DeepRecursion()
