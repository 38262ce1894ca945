"""The run loop: one statement after another, until a report, a wait or a limit."""

import sys
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import TypeAlias

from zxbasic.language.charset import encode
from zxbasic.machine import sysvars as sv
from zxbasic.machine.memory import CHANNEL_OFFSETS, set_word, stream_address, word
from zxbasic.reports import BasicError, Code, Report
from zxbasic.runtime.compiler import statements
from zxbasic.runtime.compiler.plans import Run
from zxbasic.runtime.execution.headroom import headroom
from zxbasic.runtime.execution.recursion import deep_recursion
from zxbasic.runtime.execution.runtime import Runtime
from zxbasic.runtime.hot import HotCode
from zxbasic.runtime.routines import flow
from zxbasic.runtime.routines.output.channels import COMMANDS
from zxbasic.runtime.state.program import Ending, Place, Statement
from zxbasic.runtime.state.variables import LITTLE_ROOM
from zxbasic.runtime.supervisor import Continuation, Diverted, Status, Suspended

Tracer: TypeAlias = Callable[[int, int], bool | None]

_NO_LIMIT = sys.maxsize
_JUMPS = ("GO TO", "GO SUB", "RETURN", "FOR", "NEXT", "RUN", "CONTINUE", "LOAD", "POKE")
_UNBREAKABLE = ("IF", "REM")  # the ROM does not look at the BREAK key after these


class RunLoop:
    def __init__(self, rt: Runtime) -> None:
        self._rt = rt
        self._hot = HotCode(rt)
        self.next: Statement | None = None  # None when there is nothing to carry on with
        self.unfinished: Continuation | None = None  # the rest of `next`, if it stopped half-way
        self.status: Status = "finished"
        self.report: Report | None = None
        self.tracer: Tracer | None = None
        self._traced: Statement | None = None
        self._code_version = rt.code_version
        self._with_defadd: dict[Statement, tuple[Run, float]] = {}

    def begin(self, command: bytes) -> None:
        """Make ready to run a direct command, as pressing ENTER does."""
        rt = self._rt
        rt.program.set_direct(command, rt.addresses.edit_line)
        rt.addresses.note_layout()
        with suppress(BasicError, Suspended):  # POKEs may have spoilt the streams, and NEW must still work
            rt.channels.clear_lower()
        rt.memory[sv.SCR_CT] = rt.channels.upper.row + 1 & 255
        rt.memory[sv.ERR_NR], rt.memory[sv.NSPPC] = sv.NO_ERROR, sv.NO_JUMP
        rt.supervisor.take_break()
        self.start_at(rt.program.direct.statement_after(0))

    def start_at(self, statement: Statement) -> None:
        self.next, self.unfinished, self._traced = statement, None, None

    def stand_by(self) -> None:
        """Have nothing to run, and nothing to report but that all is well."""
        self.next = self.unfinished = None
        self.status, self.report = "finished", Report.numbered(Code.OK, 0, 1)

    def refuse(self, code: Code) -> None:
        """Give a report that belongs to no line of the program."""
        self._rt.current = None
        self.end(code)

    def go(self, max_statements: int | None = None, max_seconds: float | None = None) -> None:
        """Run on from `next`. How it ends is left in `status` and `report`."""
        rt = self._rt
        if self.next is None:
            return
        rt.supervisor.begin(max_seconds)
        rt.supervisor.counts_statements = max_statements is not None and max_seconds is None
        self.status, self.report = "limit", None
        try:
            with deep_recursion:
                self._run_on(_NO_LIMIT if max_statements is None else rt.executed + max_statements)
        except BasicError as error:
            self.end(error.code)
        except RecursionError:
            self.end(Code.OUT_OF_MEMORY)
        except Suspended as suspension:
            self.status, self.unfinished = suspension.status, suspension.resume
            self.next = rt.current if suspension.resume else None
        finally:
            rt.calls.clear()
            rt.stray_values = deque(maxlen=0)

    def end(self, code: int) -> None:
        """Show a report, and note where CONTINUE is to go."""
        rt, memory = self._rt, self._rt.memory
        current = rt.current or Ending(rt.program.direct, 1)
        if jump := self._jump_in_hand(code, current):
            self.note_continue(jump.line, jump.statement)
        elif code != Code.OK:
            moves_on = code in (Code.STOP_STATEMENT, Code.BREAK_INTO_PROGRAM)
            self.note_continue(current.line.number, current.number + moves_on)
        self.status, self.report = "finished", Report.numbered(code, rt.line_number, current.number & 255)
        self.next = self.unfinished = rt.editor = None

        rt.addresses.refresh(sv.PPC, sv.SUBPPC)
        rt.current = None
        memory[sv.ERR_NR], memory[sv.NSPPC] = code - 1 & 255, sv.NO_JUMP
        set_word(memory, sv.DEFADD, 0)
        set_word(memory, stream_address(COMMANDS), CHANNEL_OFFSETS["K"])
        rt.program.set_direct(b"", rt.addresses.edit_line)
        if memory[sv.FLAGS2] & sv.PRINTER_BUFFER_USED:
            rt.channels.buffer.print_row()
            rt.channels.clear_buffer()
        if rt.currah:
            rt.currah.look()  # the ROM waits for one more interrupt
        work = rt.clock.work
        with suppress(BasicError, Suspended):  # if POKEs have spoilt the channel, the result still has it
            rt.channels.clear_lower()
            rt.channels.write(encode(str(self.report)))
        rt.clock.work = work  # the run is over before its report is printed

    def note_continue(self, line: int, statement: int) -> None:
        set_word(self._rt.memory, sv.OLDPPC, line)
        self._rt.memory[sv.OSPPC] = statement & 255

    def _jump_in_hand(self, code: int, current: Statement) -> Place | None:
        """The jump that a report has cut short, if any. CONTINUE will make it."""
        jump = self._rt.program.last_jump
        if code == Code.STATEMENT_LOST and not isinstance(current, Ending):
            return jump
        has_jumped = jump and jump.target is self.next is not current and current.keyword in _JUMPS
        return jump if code == Code.BREAK_INTO_PROGRAM and has_jumped else None

    def _run_on(self, last: int) -> None:
        """Run, and go on from wherever machine code sends BASIC, as a program's own error routine may."""
        rt = self._rt
        while True:
            try:
                try:
                    return self._run(last)
                except BasicError as error:
                    if rt.addresses.errors_are_trapped:
                        rt.machine_code.catch(error.code)
                    raise
            except Diverted as diversion:
                rt.calls.clear()
                self.start_at(diversion.statement)

    def _run(self, last: int) -> None:
        rt = self._rt
        if self.unfinished and self.next:
            rt.current, finish, self.unfinished = self.next, self.unfinished, None
            self.next = finish() or rt.current.following
            self._handle_alarm(rt.current)
        else:
            self._handle_alarm(None)
        while statement := self.next:
            if isinstance(statement, Ending):
                rt.current = statement
                raise BasicError(statement.code or rt.memory[sv.ERR_NR] + 1 & 255)
            if rt.executed >= last or rt.supervisor.must_stop:
                return
            if self.tracer or rt.memory[sv.DEFADD + 1] or rt.variables.room < LITTLE_ROOM:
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
        rt, clock = self._rt, self._rt.clock
        while True:
            statement.visits += 1
            if statement.visits > 1 and (after := self._hot.run(statement, last)):
                done, statement = None, after
            else:
                rt.current = done = statement
                run = statement.run or self._compile(statement)
                rt.executed += 1
                clock.work += statement.cost
                statement = run()
            if clock.work >= clock.due or rt.executed >= last or not statement.keyword:
                self.next = statement
                return done

    def _step(self, statement: Statement) -> None:
        """Run one statement, with the checks that `_run_until_alarm` leaves out."""
        rt = self._rt
        rt.current = statement
        rt.executed += 1
        if rt.variables.room < LITTLE_ROOM:
            rt.variables.need(headroom(statement.source))
        if rt.memory[sv.DEFADD + 1]:
            if statement not in self._with_defadd:
                plan, cost = statements.plan(rt, statement, defadd_poked=True)
                self._with_defadd[statement] = plan.closure(rt, statement), cost
            run, cost = self._with_defadd[statement]
        else:
            run, cost = statement.run or self._compile(statement), statement.cost
        rt.clock.work += cost
        self.next = run()

    def _is_stopped_at(self, statement: Statement) -> bool:
        """Ask the tracer, unless it has just stopped the run here."""
        asked, self._traced = self._traced, None
        if self.tracer and statement is not asked and self.tracer(statement.line.label, statement.number):
            self._traced = statement
        return self._traced is not None

    def _compile(self, statement: Statement) -> Run:
        statement.plan, statement.cost = statements.plan(self._rt, statement)
        statement.run = statement.plan.closure(self._rt, statement)
        return statement.run

    def _handle_alarm(self, done: Statement | None) -> None:
        """Deal with whatever set off the alarm."""
        rt, memory = self._rt, self._rt.memory
        rt.clock.silence()
        rt.supervisor.tick()
        if self._code_version != rt.code_version and self.next:
            self._code_version = rt.code_version
            self._with_defadd.clear()
            self.next = rt.program.current_form(self.next)
        if rt.addresses.position_poked:
            rt.addresses.position_poked = False
            if self.next and rt.current and self.next.line is rt.current.line:
                self.next = self.next.renumbered(word(memory, sv.PPC), memory[sv.SUBPPC] + 1)
        if memory[sv.NSPPC] < 128:  # a jump, by POKE
            number, memory[sv.NSPPC] = memory[sv.NSPPC], sv.NO_JUMP
            self.next = flow.jump(rt, rt.program.place(word(memory, sv.NEWPPC), number))
        if rt.supervisor.break_wanted:
            if done and done.keyword not in _UNBREAKABLE:
                rt.supervisor.take_break()
                raise BasicError(Code.BREAK_INTO_PROGRAM)
            rt.clock.ring()
