"""Going on from a snapshot. The ROM's machine stack tells what the Spectrum was doing."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

from zxbasic.formats import Snapshot
from zxbasic.language import ast
from zxbasic.language.keywords import CODES
from zxbasic.language.parser import BadSyntax, parse_statement
from zxbasic.machine import sysvars as sv
from zxbasic.machine.memory import RAM, set_word, word
from zxbasic.machine.ports import Ports
from zxbasic.runtime.compiler.expressions import Compiler
from zxbasic.runtime.compiler.planner import Planner
from zxbasic.runtime.compiler.plans import Steps
from zxbasic.runtime.compiler.terms import Apply
from zxbasic.runtime.execution.loop import RunLoop
from zxbasic.runtime.machine_code import MachineCode, is_available, landmarks
from zxbasic.runtime.machine_code.exchange import differences
from zxbasic.runtime.machine_code.handover import holds_basic
from zxbasic.runtime.routines.flow import is_past_limit
from zxbasic.runtime.routines.reset import Reset
from zxbasic.runtime.state.addresses import WatchedAddresses
from zxbasic.runtime.state.program import Ending, Line, Program, Statement
from zxbasic.runtime.state.progress import Progress
from zxbasic.runtime.state.variables import Scalar, Variables
from zxbasic.runtime.suspension import Diverted, Task, Unfinished

_WAITING = ("INPUT", "PAUSE", "LOAD", "SAVE", "VERIFY", "MERGE")  # the ROM would not get their keys or tape


@dataclass(eq=False, repr=False)
class Moment:
    """The moment at which a snapshot was taken. Making one puts the snapshot in memory."""

    snapshot: Snapshot
    name: str
    memory: bytearray
    ports: Ports
    program: Program
    variables: Variables
    addresses: WatchedAddresses
    progress: Progress
    reset: Reset
    planner: Planner
    machine_code: MachineCode
    loop: RunLoop
    pause: Callable[[int], None]

    def __post_init__(self) -> None:
        self._registers, self._has_started = self.snapshot.registers, False
        self._saved = memory = self.memory[:RAM] + self.snapshot.ram
        self._has_basic = holds_basic(memory)
        self._bottom = word(memory, sv.ERR_SP)
        for _ in landmarks.NESTED_ERRORS:
            if word(memory, self._bottom) in landmarks.NESTED_ERRORS:
                self._bottom = word(memory, self._bottom + 2 & 0xFFFF)
        # The return addresses and other words, outermost first, down to the place that the Z80 had reached
        self._trail = [word(memory, at) for at in range(self._bottom, self._registers["sp"] - 1, -2)]
        self._trail.append(self._registers["pc"])
        self._install(self.snapshot.border)
        self._installed = bytes(self.memory)
        self.loop.stand_by()

    def start(self) -> None:
        """Make the loop ready: the first time to carry on, and after that to RUN."""
        loop, has_started, self._has_started = self.loop, self._has_started, True
        if has_started:
            return loop.begin(bytes([CODES["RUN"]]))
        memory = self._saved
        is_in_basic = self._is_in_basic()
        if is_in_basic:
            self.machine_code.set_interrupts(self._registers["im"], self._registers["i"])
            if self._is_at_prompt():
                return loop.stand_by()
        rest = Unfinished([Task(self._go_on_in_basic if is_in_basic else self._go_on_in_z80)])
        loop.start_at(Ending(Line(word(memory, sv.PPC), 0, b""), memory[sv.SUBPPC]), rest)
        return None

    def _install(self, border: int) -> None:
        memory = self.memory
        self.reset.power_up()
        memory[RAM:] = self._saved[RAM:]
        self.ports.border = border
        self.addresses.move_stack(word(memory, sv.RAMTOP))
        self.addresses.take_back()
        self.addresses.untrap_errors()
        if self._has_basic:
            self.machine_code.handover.adopt_edit_line()
            self.addresses.adopt_stack(self._bottom)
            if self._trail[0] in landmarks.MAIN_LOOP:
                self.addresses.untrap_errors()
            memory[sv.FLAGS] |= sv.RUNNING | sv.LETTER_MODES
            memory[sv.FLAGX] = 0
            set_word(memory, sv.DEFADD, 0)
            set_word(memory, sv.MEM, sv.MEMBOT)
            self.addresses.write_back()
        else:
            self.addresses.let_go()

    def _is_in_basic(self) -> bool:
        in_usr = (landmarks.CALCULATOR_LOOP, landmarks.AFTER_USR) in pairwise(self._trail[:-1])
        on_its_stack = word(self._saved, sv.STKEND) < self._registers["sp"] <= self._bottom + 2
        return self._has_basic and self._registers["pc"] < RAM and on_its_stack and not in_usr

    def _is_at_prompt(self) -> bool:
        is_running = self._trail[0] == landmarks.SHOW_REPORT or self._trail[0] not in landmarks.MAIN_LOOP
        return len(self._trail) == 1 or not is_running

    def _has_moved(self) -> bool:
        """Whether the program or the variables have changed size since the snapshot was loaded."""
        self.addresses.write_back()
        return any(word(self.memory, at) != word(self._installed, at) for at in (sv.VARS, sv.E_LINE))

    def _go_on_in_z80(self) -> Statement | None:
        """What has been POKEd since loading is kept, but for the interpreter's own state."""
        memory = self._saved
        self.addresses.write_back()
        own_state = (range(sv.ERR_NR, sv.FLAGS2), range(word(memory, sv.E_LINE), self._bottom + 2))
        for address in differences(self._installed, self.memory):
            if not self._has_basic or not any(address in part for part in own_state):
                memory[address] = self.memory[address]
        self.machine_code.carry_on(bytes(memory[RAM:]), self._registers, self.name)
        return None

    def _go_on_in_basic(self) -> Statement | None:
        """With the ROM at hand, it finishes its half-done statement. Otherwise that begins again."""
        memory = self._saved
        line, number = word(memory, sv.PPC), memory[sv.SUBPPC]
        is_within = self._trail[1] == landmarks.AFTER_STATEMENT and len(self._trail) > 2
        statement = self.program.destination(line, number).find() if is_within else None
        if statement and statement.keyword in _WAITING:
            self.progress.current = statement
            return self._finish_waiting(statement)
        if is_available() and not self._has_moved():
            return self._go_on_in_z80()
        self.memory[sv.NSPPC] = sv.NO_JUMP
        if memory[sv.NSPPC] < 128:
            return self.program.destination(word(memory, sv.NEWPPC), memory[sv.NSPPC]).find()
        if statement:
            places = (*self._trail[2:], self._registers["hl"], self._registers["hl2"])
            has_stepped = statement.keyword == "NEXT" and any(at in landmarks.LOOP_STEPPED for at in places)
            return self._after_next(statement) if has_stepped else statement
        if self._trail[1] in landmarks.LINE_ENDED:
            return self.program.destination(line + 1).find() if line != sv.DIRECT_LINE else None
        return self.program.destination(
            line, number + (self._trail[1] not in landmarks.STATEMENT_COUNTED)
        ).find()

    def _after_next(self, statement: Statement) -> Statement:
        variable = self.variables.get(Scalar, statement.tokens.strip()[-1:].decode("latin-1").lower())
        if variable.loop is None or is_past_limit(variable):
            return statement.following
        return variable.loop.find()

    def _finish_waiting(self, statement: Statement) -> Statement | None:
        if statement.keyword == "INPUT":
            raise Diverted(statement, self._rest_of_input(statement))
        if statement.keyword == "PAUSE" and self._trail[2] in landmarks.PAUSE_LOOP:
            is_scanning = self._trail[7:8] == [landmarks.AFTER_KEY_SCAN]  # the interrupt has stacked BC
            self.pause(self._trail[5] if is_scanning else self._registers["bc"])
            return None
        return statement

    def _rest_of_input(self, statement: Statement) -> Unfinished | None:
        """The items that have been answered are not asked again. CH_ADD, or its stacked copy, tells which."""
        start = self.addresses.text_address(statement.line) + statement.start
        offsets = (address - start for address in (word(self._saved, sv.CH_ADD), *self._trail))
        reached = next((offset for offset in offsets if 0 < offset <= len(statement.tokens)), 0)
        try:
            whole, begun = parse_statement(statement.tokens), parse_statement(statement.tokens[:reached])
        except BadSyntax:
            return None
        if not (isinstance(whole, ast.Print) and isinstance(begun, ast.Print)):
            return None
        answered = [index for index, item in enumerate(begun.items, 1) if isinstance(item, ast.Ask)][:-1]
        done = ast.Print("INPUT", whole.items[: max(answered, default=0)])
        plan = self.planner.planners["INPUT"](Compiler(self.planner.environment), statement, done)
        assert isinstance(plan, Steps) and isinstance(begin := plan.steps[0], Apply)
        return Unfinished.at_step(statement, len(plan.steps) - 2, [Task(begin.function)])
