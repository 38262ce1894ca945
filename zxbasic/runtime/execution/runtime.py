"""The state of one running Spectrum: its hardware, and the interpreter's parts that work on it."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator, MutableSequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

from zxbasic.language import ast
from zxbasic.machine import memory as ram
from zxbasic.machine import sysvars as sv
from zxbasic.machine.beeper import Beeper
from zxbasic.machine.clock import Clock
from zxbasic.machine.deck import Deck
from zxbasic.machine.interrupt import Interrupt
from zxbasic.machine.keyboard import Keyboard
from zxbasic.machine.memory import set_word, word
from zxbasic.machine.ports import Ports
from zxbasic.machine.printer import Printer
from zxbasic.runtime.routines.output.channels import Channels
from zxbasic.runtime.routines.output.fast_print import FastPrint
from zxbasic.runtime.routines.output.glyphs import Glyphs
from zxbasic.runtime.routines.output.pen import Pen
from zxbasic.runtime.state.addresses import WatchedAddresses
from zxbasic.runtime.state.program import Program, Statement
from zxbasic.runtime.state.variable_area import VariableArea
from zxbasic.runtime.state.variables import SPARE_AFTER_LOAD, Variables
from zxbasic.runtime.supervisor import Supervisor

if TYPE_CHECKING:
    from zxbasic.runtime.compiler.calls import UserFunction
    from zxbasic.runtime.compiler.statements.data import Item
    from zxbasic.runtime.machine_code import MachineCode
    from zxbasic.runtime.routines.currah import Currah
    from zxbasic.runtime.routines.editor import Editor


class Runtime:
    def __init__(
        self, inputs: Iterable[str], skip_waits: bool, currah: bool, kempston: bool, deck: Deck
    ) -> None:
        self.memory = memory = ram.power_up()
        self.clock = clock = Clock()
        self.keyboard, self.beeper, self.printer, self.deck = Keyboard(), Beeper(), Printer(), deck
        self.ports = Ports(clock, self.keyboard, self.beeper, kempston)
        self.interrupt = Interrupt(memory, clock, self.keyboard)
        self.supervisor = Supervisor(clock, self.keyboard, self.interrupt)

        self.program = Program(memory, self._drop_compiled)
        self.variables = Variables(clock)
        self.area = VariableArea(memory, self.variables, self.program.place)
        self.addresses = WatchedAddresses(self)
        self.glyphs = Glyphs(memory, self.addresses)
        self.channels = Channels(memory, clock, self.glyphs, self.printer, self.interrupt, self.supervisor)
        self.channels.call_routine = lambda address, code: self.machine_code.send(address, code)
        self.fast_print = FastPrint(memory, clock, self.channels, self.glyphs)
        self.pen = Pen(memory, clock, self.channels.leave_lower)

        # What has been compiled from the program, besides its statements
        self.user_functions: dict[str, UserFunction] = {}
        self.data_items: dict[int, Item] = {}
        self.code_version = 0  # goes up whenever compiled code is dropped

        # The run in progress
        self.began = 0.0
        self.current: Statement | None = None
        self.executed = 0
        self.calls: list[UserFunction | None] = []  # FN and VAL, innermost last
        self.stray_values: MutableSequence[Any] = deque(maxlen=0)  # see compiler.stray_values
        self.observer: Callable[[ast.Statement], None] | None = None

        self.skip_waits = skip_waits
        self.queued_answers: deque[str] = deque()
        self._inputs = iter(inputs)
        self.editor: Editor | None = None  # of an INPUT that is waiting
        self.is_editing = False

        self.currah = self._attach_currah() if currah else None
        self.power_up()

    @cached_property
    def machine_code(self) -> "MachineCode":
        from zxbasic.runtime.machine_code import MachineCode

        return MachineCode(self)

    @property
    def line_number(self) -> int:
        """The line that is running, as a report gives it."""
        number = self.current.line.number if self.current else 0
        return number if number < 0x8000 else 0

    def answers(self) -> Iterator[str]:
        while True:
            answer = self.queued_answers.popleft() if self.queued_answers else next(self._inputs, None)
            if answer is None:
                return
            yield str(answer)

    def power_up(self) -> None:
        self.memory[:] = ram.power_up()
        if self.currah:
            self.currah.power_up()
        self.restart()

    def restart(self) -> None:
        """What NEW does."""
        self.interrupt.skip()
        ram.wipe(self.memory)
        self.ports.border = 7
        self.variables.clear()
        self.program.set_direct(b"", 0)
        self.program.reindex()
        self.program.last_jump = self.current = None
        self.addresses.move_stack(word(self.memory, sv.RAMTOP))
        self.addresses.untrap_errors()
        if "machine_code" in vars(self):
            self.machine_code.reset_interrupts()
        self.channels.buffer.clear()
        self.channels.buffer.at(0, 0)
        self.channels.clear_screen()
        self.channels.write(b"\x7f 1982 Sinclair Research Ltd")

    def install(self, program: bytes, variables: bytes | None = None) -> None:
        """Replace the program, and the variables too if given. Report 4 if they do not fit."""
        memory, start = self.memory, word(self.memory, sv.PROG)
        old_end, end = word(memory, sv.VARS), start + len(program)
        growth = end - old_end + (0 if variables is None else len(variables) - self.variables.size)
        if growth > 0:
            self.variables.need(growth + SPARE_AFTER_LOAD)
        self._move_data_pointer(program)
        ram.write(memory, start, program)
        set_word(memory, sv.VARS, end)
        self.program.reindex()
        if variables is not None:
            self.area.replace(variables)
        self.addresses.note_layout()

    def note_program_poke(self, address: int) -> None:
        statement = self.program.poked(address)
        if statement and statement.keyword == "DATA":
            self.data_items.clear()
        elif statement and statement.keyword != "REM":
            self.code_version += 1
            self.clock.ring()

    def _move_data_pointer(self, program: bytes) -> None:
        """READ keeps its place if the line that it has reached is still in the program."""
        pointer, start = word(self.memory, sv.DATADD), word(self.memory, sv.PROG)
        line = self.program.line_at(pointer)
        found = program.find(self.memory[line.address : pointer + 1]) if line else -1
        set_word(
            self.memory,
            sv.DATADD,
            pointer - line.address + start + found if line and found >= 0 else start - 1,
        )

    def _drop_compiled(self) -> None:
        self.user_functions.clear()
        self.data_items.clear()
        self.code_version += 1
        self.clock.ring()

    def _attach_currah(self) -> "Currah":
        from zxbasic.runtime.routines.currah import Currah

        return Currah(self)
