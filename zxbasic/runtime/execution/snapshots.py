"""Going on from a snapshot. The ROM's machine stack tells what the Spectrum was doing."""

from collections.abc import Callable
from itertools import pairwise

from zxbasic.formats import Snapshot
from zxbasic.language import ast
from zxbasic.language.keywords import CODES
from zxbasic.language.parser import BadSyntax, parse_statement
from zxbasic.machine import sysvars as sv
from zxbasic.machine.memory import RAM, set_word, word
from zxbasic.runtime import machine_code
from zxbasic.runtime.compiler.expressions import Compiler
from zxbasic.runtime.compiler.statements.hardware import pause
from zxbasic.runtime.compiler.statements.registry import PLANNERS
from zxbasic.runtime.execution.loop import RunLoop
from zxbasic.runtime.execution.runtime import Runtime
from zxbasic.runtime.machine_code import handover, landmarks
from zxbasic.runtime.machine_code.exchange import differences
from zxbasic.runtime.routines import flow
from zxbasic.runtime.state.program import Ending, Line, Statement
from zxbasic.runtime.state.variables import Scalar

_WAITING = ("INPUT", "PAUSE", "LOAD", "SAVE", "VERIFY", "MERGE")  # the ROM would not get their keys or tape


def restore(rt: Runtime, loop: RunLoop, snapshot: Snapshot, name: str) -> Callable[[], None]:
    """Put a snapshot in memory. Returns what makes the loop ready: to carry on, and after that to RUN."""
    moment = _Moment(rt, snapshot, name)
    loop.stand_by()
    starts = [moment.prepare]

    def run(loop: RunLoop) -> None:
        loop.begin(bytes([CODES["RUN"]]))

    return lambda: (starts.pop() if starts else run)(loop)


class _Moment:
    """The moment at which a snapshot was taken."""

    def __init__(self, rt: Runtime, snapshot: Snapshot, name: str) -> None:
        self._rt, self._name, self._registers = rt, name, snapshot.registers
        self._memory = memory = rt.memory[:RAM] + snapshot.ram
        self._has_basic = handover.holds_basic(memory)
        self._bottom = word(memory, sv.ERR_SP)
        for _ in landmarks.NESTED_ERRORS:
            if word(memory, self._bottom) in landmarks.NESTED_ERRORS:
                self._bottom = word(memory, self._bottom + 2 & 0xFFFF)
        # The return addresses and other words, outermost first, down to the place that the Z80 had reached
        self._trail = [word(memory, at) for at in range(self._bottom, self._registers["sp"] - 1, -2)]
        self._trail.append(self._registers["pc"])
        self._install(snapshot.border)
        self._installed = bytes(rt.memory)

    def prepare(self, loop: RunLoop) -> None:
        rt, memory = self._rt, self._memory
        is_in_basic = self._is_in_basic()
        if is_in_basic:
            rt.machine_code.set_interrupts(self._registers["im"], self._registers["i"])
            if self._is_at_prompt():
                return loop.stand_by()
        loop.start_at(Ending(Line(word(memory, sv.PPC), 0, b""), memory[sv.SUBPPC]))
        loop.unfinished = self._go_on_in_basic if is_in_basic else self._go_on_in_z80
        return None

    def _install(self, border: int) -> None:
        rt, memory = self._rt, self._rt.memory
        rt.power_up()
        memory[RAM:] = self._memory[RAM:]
        rt.ports.border = border
        rt.addresses.move_stack(word(memory, sv.RAMTOP))
        rt.addresses.take_back()
        rt.addresses.untrap_errors()
        if self._has_basic:
            handover.adopt_edit_line(rt)
            rt.addresses.adopt_stack(self._bottom)
            if self._trail[0] in landmarks.MAIN_LOOP:
                rt.addresses.untrap_errors()
            memory[sv.FLAGS] |= sv.RUNNING | sv.LETTER_MODES
            memory[sv.FLAGX] = 0
            set_word(memory, sv.DEFADD, 0)
            set_word(memory, sv.MEM, sv.MEMBOT)
            rt.addresses.write_back()
        else:
            rt.addresses.let_go()

    def _is_in_basic(self) -> bool:
        in_usr = (landmarks.CALCULATOR_LOOP, landmarks.AFTER_USR) in pairwise(self._trail[:-1])
        on_its_stack = word(self._memory, sv.STKEND) < self._registers["sp"] <= self._bottom + 2
        return self._has_basic and self._registers["pc"] < RAM and on_its_stack and not in_usr

    def _is_at_prompt(self) -> bool:
        is_running = self._trail[0] == landmarks.SHOW_REPORT or self._trail[0] not in landmarks.MAIN_LOOP
        return len(self._trail) == 1 or not is_running

    def _has_moved(self) -> bool:
        """Whether the program or the variables have changed size since the snapshot was loaded."""
        self._rt.addresses.write_back()
        return any(word(self._rt.memory, at) != word(self._installed, at) for at in (sv.VARS, sv.E_LINE))

    def _go_on_in_z80(self) -> Statement | None:
        """What has been POKEd since loading is kept, but for the interpreter's own state."""
        rt, memory = self._rt, self._memory
        rt.addresses.write_back()
        own_state = (range(sv.ERR_NR, sv.FLAGS2), range(word(memory, sv.E_LINE), self._bottom + 2))
        for address in differences(self._installed, rt.memory):
            if not self._has_basic or not any(address in part for part in own_state):
                memory[address] = rt.memory[address]
        rt.machine_code.carry_on(bytes(memory[RAM:]), self._registers, self._name)
        return None

    def _go_on_in_basic(self) -> Statement | None:
        """With the ROM at hand, it finishes its half-done statement. Otherwise that begins again."""
        rt, memory = self._rt, self._memory
        line, number = word(memory, sv.PPC), memory[sv.SUBPPC]
        is_within = self._trail[1] == landmarks.AFTER_STATEMENT and len(self._trail) > 2
        statement = rt.program.place(line, number).find() if is_within else None
        if statement and statement.keyword in _WAITING:
            rt.current = statement
            return self._finish_waiting(statement)
        if machine_code.is_available() and not self._has_moved():
            return self._go_on_in_z80()
        rt.memory[sv.NSPPC] = sv.NO_JUMP
        if memory[sv.NSPPC] < 128:
            return rt.program.place(word(memory, sv.NEWPPC), memory[sv.NSPPC]).find()
        if statement:
            places = (*self._trail[2:], self._registers["hl"], self._registers["hl2"])
            has_stepped = statement.keyword == "NEXT" and any(at in landmarks.LOOP_STEPPED for at in places)
            return self._after_next(statement) if has_stepped else statement
        if self._trail[1] in landmarks.LINE_ENDED:
            return rt.program.place(line + 1).find() if line != sv.DIRECT_LINE else None
        return rt.program.place(line, number + (self._trail[1] not in landmarks.STATEMENT_COUNTED)).find()

    def _after_next(self, statement: Statement) -> Statement:
        variable = self._rt.variables.get(Scalar, statement.source.strip()[-1:].decode("latin-1").lower())
        if variable.loop is None or flow.is_past_limit(variable):
            return statement.following
        return variable.loop.find()

    def _finish_waiting(self, statement: Statement) -> Statement | None:
        if statement.keyword == "INPUT":
            return self._rest_of_input(statement)()
        if statement.keyword == "PAUSE" and self._trail[2] in landmarks.PAUSE_LOOP:
            is_scanning = self._trail[7:8] == [landmarks.AFTER_KEY_SCAN]  # the interrupt has stacked BC
            pause(self._rt, self._trail[5] if is_scanning else self._registers["bc"])
            return None
        return statement

    def _rest_of_input(self, statement: Statement) -> Callable[[], Statement]:
        """The items that have been answered are not asked again. CH_ADD, or its stacked copy, tells which."""
        start = self._rt.addresses.text_address(statement.line) + statement.start
        offsets = (address - start for address in (word(self._memory, sv.CH_ADD), *self._trail))
        reached = next((offset for offset in offsets if 0 < offset <= len(statement.source)), 0)
        try:
            whole, begun = parse_statement(statement.source), parse_statement(statement.source[:reached])
        except BadSyntax:
            return lambda: statement
        if not (isinstance(whole, ast.Print) and isinstance(begun, ast.Print)):
            return lambda: statement
        answered = [index for index, item in enumerate(begun.items, 1) if isinstance(item, ast.Ask)][:-1]
        rest = ast.Print("INPUT", whole.items[max(answered, default=0) :])
        return PLANNERS["INPUT"](Compiler(self._rt), statement, rest).closure(self._rt, statement)
