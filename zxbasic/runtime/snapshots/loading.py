"""Putting a snapshot in memory, and carrying on from it."""

from contextlib import suppress

from zxbasic import sysvars as sv
from zxbasic.errors import notify, refusal
from zxbasic.formats import Snapshot
from zxbasic.language import ast
from zxbasic.language.basic_128 import uses_in_line
from zxbasic.language.keywords import CODES
from zxbasic.machine.board import USUAL_PAGING
from zxbasic.machine.clock import FRAME, Clock
from zxbasic.machine.interrupt import Interrupt
from zxbasic.machine.memory import RAM, read, rom_of, set_word, word
from zxbasic.machine.ports import Ports
from zxbasic.models import SPECTRUM_48, SPECTRUM_128_IN_48_BASIC
from zxbasic.reports import BasicError
from zxbasic.runtime import MachinePart
from zxbasic.runtime.execution.loop import RunLoop
from zxbasic.runtime.routines.jumps import is_past_limit
from zxbasic.runtime.routines.output.channels import Channels
from zxbasic.runtime.routines.output.listing import Lister
from zxbasic.runtime.routines.reset import Reset
from zxbasic.runtime.snapshots import model_128, rom_state
from zxbasic.runtime.snapshots.rom_state import CallStack, EntryPoint, LocatedItem, items_of
from zxbasic.runtime.state.addresses import WatchedAddresses, read_position
from zxbasic.runtime.state.lines import Ending, Line, Statement
from zxbasic.runtime.state.program import Program
from zxbasic.runtime.state.progress import Progress
from zxbasic.runtime.state.variables import Scalar, Variables
from zxbasic.runtime.statements.hardware import HardwareStatements
from zxbasic.runtime.statements.input import InputStatement
from zxbasic.runtime.suspension import Diverted, Task, Unfinished, in_turn
from zxbasic.runtime.usr.handover import differences
from zxbasic.runtime.usr.machine_code import MachineCode, is_available

_WAITING = ("INPUT", "PAUSE", "LOAD", "SAVE", "VERIFY", "MERGE", "PLAY")  # not left to the ROM to finish
_LONGEST_STATEMENT, _BRIEF_ROUTINE = 550, 5  # frames; the first is a little more than the longest BEEP


class LoadedSnapshot(MachinePart):
    """A snapshot that has been put in memory, where it can be listed and changed before `start`."""

    snapshot: Snapshot
    name: str
    memory: bytearray
    clock: Clock
    interrupt: Interrupt
    ports: Ports
    program: Program
    variables: Variables
    addresses: WatchedAddresses
    progress: Progress
    reset: Reset
    channels: Channels
    lister: Lister
    hardware: HardwareStatements
    input: InputStatement
    machine_code: MachineCode
    loop: RunLoop

    def __post_init__(self) -> None:
        self._has_started, board = False, self.ports.board
        self._model = model_128.model_of(self.snapshot)
        if board.fixed_model == SPECTRUM_48 and self._model.basic == "128":
            raise refusal(self.name, "this snapshot is of 128 BASIC, and the 48K was chosen")
        if board.fixed_model == SPECTRUM_48:
            self._model, self.snapshot = SPECTRUM_48, self.snapshot._replace(state_128=None)
        elif board.fixed_model and self._model == SPECTRUM_48:
            self._model = SPECTRUM_128_IN_48_BASIC
        elif self._model.has_banks and not board.fixed_model:
            notify(f"{self.name} was saved on a 128K, so this is a 128K Spectrum")
        self._take(self.snapshot)

    def _take(self, original: Snapshot) -> None:
        """Put a snapshot in memory. From here on, `self.snapshot` is as a 48K would have made it."""
        self._original, self.snapshot = original, model_128.for_48k(original)
        self._needs_first_rom = model_128.is_inside_first_rom(original)
        self._as_saved = bytearray(rom_of(self._model) + self.snapshot.ram)
        self._stack = CallStack(self._as_saved, self.snapshot.registers)
        self.loop.clear_run()
        self._install()
        self._as_installed = bytes(self.memory)

    def start(self) -> None:
        """Make the run loop ready: the first time to carry on, and after that to RUN."""
        has_started, self._has_started = self._has_started, True
        if has_started:
            return self.loop.begin(bytes([CODES["RUN"]]))
        if self._needs_first_rom:
            self._finish_in_first_rom()
        if self._stack.is_in_basic:
            self.machine_code.set_interrupts(self.snapshot.registers["im"], self.snapshot.registers["i"])
            if self._stack.is_at_prompt:
                return self.loop.clear_run()
        position = read_position(self._as_saved)
        for_reports = Ending(Line(position.line, 0, b""), position.statement)
        go_on = self._go_on_in_basic if self._stack.is_in_basic else self._go_on_in_z80
        return self.loop.start_at(for_reports, Unfinished([Task(self._check_paging), Task(go_on)]))

    def with_changes(self) -> Snapshot | None:
        """The snapshot and what has been POKEd since, unless the program or variables have changed size."""
        if self._has_been_resized():
            return None
        ram, poked = bytearray(self._original.ram), self._poked_memory()
        for address in differences(self._as_saved, poked):
            ram[address - RAM] = poked[address]
        return self._original._replace(ram=bytes(ram))

    def _finish_in_first_rom(self) -> None:
        """Have the 128K's own ROMs finish a statement that they have begun, unless it is one that waits."""
        line, number, _, _ = read_position(self._as_saved)
        is_in_statement = self._stack.is_in_basic and self._stack.is_in_statement
        with suppress(BasicError):
            if is_in_statement and _waits(self.program.destination(line, number).find()):
                return
        most_frames = _LONGEST_STATEMENT if self._stack.is_in_basic else _BRIEF_ROUTINE
        poked = self.with_changes() if is_available() else None
        if poked and (later := model_128.with_statement_finished(poked, most_frames)):
            self._take(later._replace(equipment=poked.equipment))

    def _check_paging(self) -> None:
        """Refuse a program that has paged memory. Paging by 128 BASIC's own first ROM does not count."""
        state = self._original.state_128
        if state and not (self._needs_first_rom and self._stack.is_in_basic):
            usual_rom = USUAL_PAGING if self._model.basic == "128" else 0
            self.ports.board.check_paging(state.paging | usual_rom, f"the program in {self.name}")

    def _install(self) -> None:
        memory, addresses = self.memory, self.addresses
        self.reset.power_up(self._model)
        if self.snapshot.t_states is not None:  # so that the next interrupt comes when it would have
            self.clock.wait_until(self.clock.now + (self.snapshot.t_states - self.clock.now) % FRAME)
            self.interrupt.skip()
        memory[RAM:] = self.snapshot.ram
        self.ports.border = self.snapshot.border
        if self.snapshot.sound:
            self.ports.sound_chip.load(self.clock.seconds, *self.snapshot.sound)
        self.ports.board.equipment = self.snapshot.equipment
        self._install_128k()
        addresses.move_stack(word(memory, sv.RAMTOP))
        addresses.take_back()
        addresses.untrap_errors()
        if not self._stack.has_basic:
            return addresses.stop_watching()
        self.machine_code.handover.adopt_edit_line()
        addresses.adopt_stack(self._stack.bottom)
        if self._stack.is_in_main_loop and not self._stack.entry_point:
            addresses.untrap_errors()
        memory[sv.FLAGS] |= sv.RUNNING | sv.LETTER_MODES
        memory[sv.FLAGX] = 0
        set_word(memory, sv.MEM, sv.MEMBOT)
        if not self._stack.entry_point:  # at which no FN is running, so DEFADD holds what the program POKEd
            set_word(memory, sv.DEFADD, 0)
        return addresses.write_back()

    def _install_128k(self) -> None:
        state, choice = self.snapshot.state_128, self.reset.model_choice
        self.ports.board.is_locked = state.is_locked if state else self._model.has_banks
        if state and self._model.basic == "128":
            if state.variant == "+3":  # its variables and its RAM disc are laid out in another way
                choice.set_up_basic()
            choice.disc.read_banks(state.banks)
            choice.disc.write_variables()

    def _has_been_resized(self) -> bool:
        """Whether the program or the variables have changed size since the snapshot was loaded."""
        self.addresses.write_back()
        return any(word(self.memory, at) != word(self._as_installed, at) for at in (sv.VARS, sv.E_LINE))

    def _poked_memory(self) -> bytearray:
        """Memory as it was saved, with what has been POKEd since, except in the ROM's own working state."""
        memory = bytearray(self._as_saved)
        self.addresses.write_back()
        working_state = (
            range(sv.ERR_NR, sv.FLAGS2),
            range(word(memory, sv.E_LINE), word(memory, sv.STKEND)),
            range(self._stack.bottom, self._stack.bottom + 2),
        )
        for address in differences(self._as_installed, self.memory):
            if not self._stack.has_basic or not any(address in part for part in working_state):
                memory[address] = self.memory[address]
        return memory

    # Carrying on. Each of these returns the statement to run next, or None for the one after `current`.

    def _go_on_in_z80(self) -> Statement | None:
        self.machine_code.carry_on(bytes(self._poked_memory()[RAM:]), self.snapshot.registers, self.name)
        return None

    def _go_on_in_basic(self) -> Statement | None:
        """A half-done statement is finished by the ROM if that is installed, and otherwise begins again."""
        stack, (line, number, _, _) = self._stack, read_position(self._as_saved)
        if stack.entry_point == rom_state.BETWEEN_STATEMENTS:
            return self._next_statement()
        statement = self.program.destination(line, number).find() if stack.is_in_statement else None
        if statement and (stack.entry_point or _waits(statement)):
            self.progress.current = statement
            return self._finish(statement)
        if is_available() and not (self._has_been_resized() or self._needs_first_rom):
            return self._go_on_in_z80()
        self.memory[sv.NSPPC] = sv.NO_JUMP
        if self._as_saved[sv.NSPPC] < 128:  # a jump was about to be made
            return self.program.destination(word(self._as_saved, sv.NEWPPC), self._as_saved[sv.NSPPC]).find()
        if statement:
            has_stepped = statement.keyword == "NEXT" and stack.has_stepped_loop
            return self._after_step(statement) if has_stepped else statement
        if stack.has_ended_line:
            return self.program.destination(line + 1).find() if line != sv.DIRECT_LINE else None
        return self.program.destination(line, number + (not stack.has_counted_statement)).find()

    def _next_statement(self) -> Statement:
        position = read_position(self._as_saved)
        if position.line == sv.DIRECT_LINE or self._has_been_resized():
            return self.program.destination(position.line, position.statement + 1).find()
        return self.program.statement_after(position)

    def _after_step(self, statement: Statement) -> Statement:
        """The rest of a NEXT that has added its step."""
        variable = self.variables.get(Scalar, statement.tokens.strip()[-1:].decode("latin-1").lower())
        if variable.loop is None or is_past_limit(variable):
            return statement.following
        return variable.loop.find()

    def _finish(self, statement: Statement) -> Statement | None:
        """Carry on with a statement that was waiting."""
        entry = self._stack.entry_point
        if entry and entry.pc == rom_state.ENDING_STATEMENT.pc:
            return self._finish_printing(statement, entry)
        if statement.keyword == "INPUT":
            raise Diverted(statement, self._rest_of_input(statement))
        if statement.keyword == "PAUSE" and (frames := self._stack.frames_of_pause) is not None:
            return self.hardware.pause(frames)
        return statement

    def _finish_printing(self, statement: Statement, entry: EntryPoint) -> Statement | None:
        registers = self.snapshot.registers
        tasks = [Task(self.channels.write, read(self._as_saved, registers["de"], registers["bc"]))]
        is_separator = entry in rom_state.ENDING_SEPARATOR.values()
        if is_separator or entry in rom_state.ENDING_ITEM.values():
            end = self._offset_reached(statement) + is_separator
            item = next((item for item in items_of(statement.tokens) if item.end >= end), None)
            raise Diverted(statement, item and Unfinished.at_step(statement, item.steps.stop - 1, tasks))
        if entry != rom_state.ENDING_STATEMENT:
            tasks.append(Task(self.lister.list_on, self.program.line_from(entry.stack[-2])))
        in_turn(*tasks)
        return None

    def _rest_of_input(self, statement: Statement) -> Unfinished | None:
        """What remains of an INPUT. The items that have been answered are not asked again."""
        items, reached = items_of(statement.tokens), self._offset_reached(statement)
        is_before_item = self._stack.entry_point == rom_state.BEFORE_INPUT_ITEM
        begun = [item for item in items if item.start < reached + is_before_item]
        if not begun:
            return None
        answered = [item for item in begun[:-1] if isinstance(item.node, ast.Ask)]
        first_step = answered[-1].steps.stop if answered else 1
        if not is_before_item:  # the lower screen holds the ROM's editing, so the prompt is printed afresh
            return Unfinished.at_step(statement, first_step - 1, [Task(self.input.begin)])
        prompt = _first_text([item for item in begun if item.steps.start >= first_step])
        return Unfinished.at_step(
            statement, begun[-1].steps.start - 1, [Task(self.channels.lower.recall_text, prompt)]
        )

    def _offset_reached(self, statement: Statement) -> int:
        """How far the ROM has read a statement. While it edits an answer, CH_ADD is kept on the stack."""
        saved, start = self._as_saved, statement.address
        if statement.line.number == sv.DIRECT_LINE:
            start = word(saved, sv.E_LINE) + statement.start
        offsets = (address - start for address in (word(saved, sv.CH_ADD), *self._stack.words))
        return next((offset for offset in offsets if 0 < offset <= len(statement.tokens)), 0)


def _waits(statement: Statement) -> bool:
    is_for_disc = any(name.endswith("!") for _, name in uses_in_line(statement.tokens))
    return statement.keyword in _WAITING and not is_for_disc


def _first_text(items: list[LocatedItem]) -> bytes:
    """The string with which a prompt begins, if it begins with one."""
    nodes = (item.node for item in items if not isinstance(item.node, ast.Control))
    return first.value if isinstance(first := next(nodes, None), ast.String) else b""
