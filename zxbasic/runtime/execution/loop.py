"""The run loop: one statement after another, until a report, a wait or a limit."""

import sys
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import TypeAlias

from zxbasic.language.charset import encode
from zxbasic.machine import sysvars as sv
from zxbasic.machine.clock import Clock
from zxbasic.machine.memory import CHANNEL_OFFSETS, set_word, stream_address, word
from zxbasic.reports import BasicError, Code, Report
from zxbasic.runtime.compiler.planner import Planner
from zxbasic.runtime.compiler.plans import Run
from zxbasic.runtime.execution.headroom import headroom
from zxbasic.runtime.execution.recursion import deep_recursion
from zxbasic.runtime.hot import HotCode
from zxbasic.runtime.routines.flow import Flow
from zxbasic.runtime.routines.output.channels import COMMANDS, Channels
from zxbasic.runtime.state.addresses import WatchedAddresses
from zxbasic.runtime.state.program import Destination, Ending, Program, Statement
from zxbasic.runtime.state.progress import Progress
from zxbasic.runtime.state.variables import LITTLE_ROOM, Variables
from zxbasic.runtime.supervisor import Continuation, Diverted, Status, Supervisor, Suspended

Tracer: TypeAlias = Callable[[int, int], bool | None]

_NO_LIMIT = sys.maxsize


@dataclass(eq=False, repr=False)
class RunLoop:
    """`catch_error` gives a report's code to the program's own error routine."""

    memory: bytearray
    clock: Clock
    program: Program
    variables: Variables
    addresses: WatchedAddresses
    progress: Progress
    supervisor: Supervisor
    channels: Channels
    flow: Flow
    planner: Planner
    hot: HotCode
    catch_error: Callable[[int], None] = lambda code: None
    on_last_interrupt: Callable[[], None] = lambda: None

    def __post_init__(self) -> None:
        self.next: Statement | None = None  # None when there is nothing to carry on with
        self.unfinished: Continuation | None = None  # the rest of `next`, if it stopped half-way
        self.status: Status = "finished"
        self.report: Report | None = None
        self.tracer: Tracer | None = None
        self._traced: Statement | None = None
        self._code_version = self.program.code_version
        self._with_defadd: dict[Statement, tuple[Run, float]] = {}

    def begin(self, command: bytes) -> None:
        """Make ready to run a direct command, as pressing ENTER does."""
        self.program.set_direct(command, self.addresses.edit_line)
        self.addresses.note_layout()
        with suppress(BasicError, Suspended):  # POKEs may have spoilt the streams, and NEW must still work
            self.channels.clear_lower()
        self.memory[sv.SCR_CT] = self.channels.upper.row + 1 & 255
        self.memory[sv.ERR_NR], self.memory[sv.NSPPC] = sv.NO_ERROR, sv.NO_JUMP
        self.supervisor.take_break()
        self.start_at(self.program.direct.statement_after(0))

    def start_at(self, statement: Statement) -> None:
        self.next, self.unfinished, self._traced = statement, None, None

    def stand_by(self) -> None:
        """Have nothing to run, and nothing to report but that all is well."""
        self.next = self.unfinished = None
        self.status, self.report = "finished", Report.numbered(Code.OK, 0, 1)

    def refuse(self, code: Code) -> None:
        """Give a report that belongs to no line of the program."""
        self.progress.current = None
        self.end(code)

    def go(self, max_statements: int | None = None, max_seconds: float | None = None) -> None:
        """Run on from `next`. How it ends is left in `status` and `report`."""
        if self.next is None:
            return
        self.supervisor.begin(max_seconds)
        self.supervisor.counts_statements = max_statements is not None and max_seconds is None
        self.status, self.report = "limit", None
        try:
            with deep_recursion:
                self._run_on(_NO_LIMIT if max_statements is None else self.progress.executed + max_statements)
        except BasicError as error:
            self.end(error.code)
        except RecursionError:
            self.end(Code.OUT_OF_MEMORY)
        except Suspended as suspension:
            self.status, self.unfinished = suspension.status, suspension.resume
            self.next = self.progress.current if suspension.resume else None
        finally:
            self.progress.leave_expression()

    def end(self, code: int) -> None:
        """Show a report, and note where CONTINUE is to go."""
        memory = self.memory
        current = self.progress.current or Ending(self.program.direct, 1)
        if jump := self._jump_in_hand(code, current):
            self.note_continue(jump.line, jump.statement)
        elif code != Code.OK:
            moves_on = code in (Code.STOP_STATEMENT, Code.BREAK_INTO_PROGRAM)
            self.note_continue(current.line.number, current.number + moves_on)
        self.status, self.report = (
            "finished",
            Report.numbered(code, self.progress.line_number, current.number & 255),
        )
        self.next = self.unfinished = self.progress.answer = None

        self.addresses.refresh(sv.PPC, sv.SUBPPC)
        self.progress.current = None
        memory[sv.ERR_NR], memory[sv.NSPPC] = code - 1 & 255, sv.NO_JUMP
        set_word(memory, sv.DEFADD, 0)
        set_word(memory, stream_address(COMMANDS), CHANNEL_OFFSETS["K"])
        self.program.set_direct(b"", self.addresses.edit_line)
        if memory[sv.FLAGS2] & sv.PRINTER_BUFFER_USED:
            self.channels.buffer.print_row()
            self.channels.clear_buffer()
        self.on_last_interrupt()  # the ROM waits for one more interrupt
        work = self.clock.work
        with suppress(BasicError, Suspended):  # if POKEs have spoilt the channel, the result still has it
            self.channels.clear_lower()
            self.channels.write(encode(str(self.report)))
        self.clock.work = work  # the run is over before its report is printed

    def note_continue(self, line: int, statement: int) -> None:
        set_word(self.memory, sv.OLDPPC, line)
        self.memory[sv.OSPPC] = statement & 255

    def _jump_in_hand(self, code: int, current: Statement) -> Destination | None:
        """The jump that a report has cut short, if any. CONTINUE will make it."""
        jump = self.program.last_jump
        if code == Code.STATEMENT_LOST and not isinstance(current, Ending):
            return jump
        has_jumped = jump and jump.target is self.next is not current and current.traits.may_jump
        return jump if code == Code.BREAK_INTO_PROGRAM and has_jumped else None

    def _run_on(self, last: int) -> None:
        """Run, and go on from wherever machine code sends BASIC, as a program's own error routine may."""
        while True:
            try:
                try:
                    return self._run(last)
                except BasicError as error:
                    if self.addresses.errors_are_trapped:
                        self.catch_error(error.code)
                    raise
            except Diverted as diversion:
                self.progress.calls.clear()
                self.start_at(diversion.statement)

    def _run(self, last: int) -> None:
        if self.unfinished and self.next:
            self.progress.current, finish, self.unfinished = self.next, self.unfinished, None
            self.next = finish() or self.progress.current.following
            self._handle_alarm(self.progress.current)
        else:
            self._handle_alarm(None)
        while statement := self.next:
            if isinstance(statement, Ending):
                self.progress.current = statement
                raise BasicError(statement.code or self.memory[sv.ERR_NR] + 1 & 255)
            if self.progress.executed >= last or self.supervisor.must_stop:
                return
            if self.tracer or self.memory[sv.DEFADD + 1] or self.variables.room < LITTLE_ROOM:
                if self._is_stopped_at(statement):
                    return
                self._step(statement)
                self._handle_alarm(statement)
            else:
                self._handle_alarm(self._run_until_alarm(statement, last))

    def _run_until_alarm(self, statement: Statement, last: int) -> Statement | None:
        """Run until the alarm, the limit or the end. Returns the last statement that ran, if it is known.

        This is where the time goes, so it makes one test of the clock and has all else come through that.
        """
        clock, progress = self.clock, self.progress
        while True:
            statement.visits += 1
            if statement.visits > 1 and (after := self.hot.run(statement, last)):
                statement, done = after
            else:
                progress.current = done = statement
                run = statement.run or self._compile(statement)
                progress.executed += 1
                clock.work += statement.cost
                statement = run()
            if clock.work >= clock.due or progress.executed >= last or not statement.keyword:
                self.next = statement
                return done

    def _step(self, statement: Statement) -> None:
        """Run one statement, with the checks that `_run_until_alarm` leaves out."""
        self.progress.current = statement
        self.progress.executed += 1
        if self.variables.room < LITTLE_ROOM:
            self.variables.need(headroom(statement.tokens))
        if self.memory[sv.DEFADD + 1]:
            if statement not in self._with_defadd:
                plan, cost = self.planner.plan(statement, defadd_poked=True)
                self._with_defadd[statement] = plan.closure(self.clock, statement), cost
            run, cost = self._with_defadd[statement]
        else:
            run, cost = statement.run or self._compile(statement), statement.cost
        self.clock.work += cost
        self.next = run()

    def _is_stopped_at(self, statement: Statement) -> bool:
        """Ask the tracer, unless it has just stopped the run here."""
        asked, self._traced = self._traced, None
        if self.tracer and statement is not asked and self.tracer(statement.line.label, statement.number):
            self._traced = statement
        return self._traced is not None

    def _compile(self, statement: Statement) -> Run:
        plan, statement.cost = self.planner.plan(statement)
        statement.plan, statement.run = plan, plan.closure(self.clock, statement)
        return statement.run

    def _handle_alarm(self, done: Statement | None) -> None:
        """Deal with whatever set off the alarm."""
        memory = self.memory
        self.clock.silence()
        self.supervisor.tick()
        if self.next and (self._code_version != self.program.code_version or self.addresses.poked_position):
            self.next = self._after_changes(done, self.next)
        if memory[sv.NSPPC] < 128:  # a jump, by POKE
            number, memory[sv.NSPPC] = memory[sv.NSPPC], sv.NO_JUMP
            self.next = self.flow.jump(self.program.destination(word(memory, sv.NEWPPC), number))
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
            if done and not position and not program.has_moved:
                current, position = done, self.addresses.position_after(done)
        found = program.carry_on_after(current, chosen, position) if current and position else None
        return found or (program.current_form(chosen) if is_changed else chosen)
