"""Turning a stopped run into a snapshot from which the ROM carries on. This needs no Z80 and no ROM."""

from collections.abc import Callable
from contextlib import suppress

from zxbasic import sysvars as sv
from zxbasic.arithmetic.functions import previous_seed
from zxbasic.errors import ZXBasicError
from zxbasic.formats.snapshot import REGISTERS, Snapshot, SoundRegisters
from zxbasic.language import ast
from zxbasic.machine.clock import FRAME, Clock
from zxbasic.machine.memory import RAM, set_word, word, write
from zxbasic.machine.ports import Ports
from zxbasic.runtime import MachinePart
from zxbasic.runtime.execution.loop import RunLoop
from zxbasic.runtime.routines.editor import Editor
from zxbasic.runtime.routines.output.channels import Channels
from zxbasic.runtime.routines.output.listing import Lister
from zxbasic.runtime.snapshots import rom_state
from zxbasic.runtime.snapshots.rom_state import EntryPoint, LocatedItem, items_of
from zxbasic.runtime.state.addresses import WatchedAddresses, write_position
from zxbasic.runtime.state.lines import Ending, Statement
from zxbasic.runtime.state.progress import Progress
from zxbasic.runtime.statements.hardware import HardwareStatements
from zxbasic.runtime.supervisor import Supervisor
from zxbasic.runtime.suspension import Task, Unfinished
from zxbasic.runtime.usr import landmarks
from zxbasic.runtime.usr.machine_code import MachineCode

_TIME_TO_FINISH = 60.0  # seconds, for a statement that the ROM cannot take over in the middle
_AFTER_INTERRUPT = 64  # T-states into a frame: any earlier, and FRAMES would count the frame a second time
_ROOM_FOR_STACK = 100  # bytes
_TOP_OF_16K = 32767
_WAITS_FOR_TAPE = ("LOAD", "VERIFY", "MERGE")


class SnapshotTaker(MachinePart):
    """Makes one snapshot. That changes the machine, so give it the parts of a copy."""

    memory: bytearray
    clock: Clock
    ports: Ports
    addresses: WatchedAddresses
    progress: Progress
    supervisor: Supervisor
    channels: Channels
    editor: Editor
    lister: Lister
    hardware: HardwareStatements
    machine_code: MachineCode
    loop: RunLoop

    def take(self) -> Snapshot:
        snapshot, chip, board = self._of_processor(), self.ports.sound_chip, self.ports.board
        has_chip = board.model.has_sound_chip or chip.is_used
        equipment = board.equipment._replace(is_interface_1_paged=False)
        if self.ports.has_kempston:
            equipment = equipment._replace(joystick="Kempston")
        if equipment.machine == "16K" and word(self.memory, sv.P_RAMT) > _TOP_OF_16K:
            equipment = equipment._replace(machine="48K")
        sound = SoundRegisters(chip.state.registers, chip.selected) if has_chip else None
        return snapshot._replace(sound=sound, equipment=equipment)

    def _of_processor(self) -> Snapshot:
        """The memory and registers. What the ROM cannot take over, such as a BEEP, is finished or redone."""
        if snapshot := self._where_it_stopped():
            return snapshot
        if snapshot := self._after_last_statement(self._finish_statement()):
            return snapshot
        if snapshot := self._where_it_stopped():
            return snapshot
        self.loop.give_up_statement()
        return self._before(self.loop.next) if self.loop.next else self._at_prompt()

    def _finish_statement(self) -> Statement | None:
        """Run the unfinished statement to its end, short of any last report, and return it."""
        self.loop.stops_before_report = True
        self.loop.go(max_statements=0, max_seconds=_TIME_TO_FINISH)
        self.loop.stops_before_report = False
        return self.progress.current

    def _after_last_statement(self, done: Statement | None) -> Snapshot | None:
        """If the program has run out, a snapshot from which the ROM finds that for itself, and reports it."""
        if not isinstance(self.loop.next, Ending) or self.loop.unfinished or not done:
            return None
        if not isinstance(done.following, Ending) or self.loop.next.code:  # it has jumped off the end
            return None
        self._write_back_within(done, len(done.tokens))
        return self._snapshot(rom_state.ENDING_STATEMENT)

    def _where_it_stopped(self) -> Snapshot | None:
        statement, unfinished = self.loop.next, self.loop.unfinished
        if statement is None:
            return self._at_prompt()
        if unfinished is None:
            self.loop.go(max_statements=0)  # it takes in what has been POKEd or typed since it stopped
            return self._before(self.loop.next) if self.loop.next else self._at_prompt()
        if self.machine_code.is_running:
            return self.machine_code.snapshot(self.ports.border)
        if _task(unfinished, self.channels.await_scroll_key):
            return self._at_scroll_prompt(statement, unfinished)
        if pause := _task(unfinished, self.hardware.pause_until):
            return self._in_pause(statement, max(1, pause.arguments[0] - self.clock.frame))
        if _task(unfinished, self.hardware.pause_for_key):
            return self._in_pause(statement, 0)
        if self.progress.edit_line and (item := _item_of(statement, unfinished)):
            return self._in_input(statement, item)
        if statement.keyword in _WAITS_FOR_TAPE:
            return self._before(statement)
        if statement.keyword == "SAVE" and self.supervisor.is_idle:  # at "Start tape"
            self.channels.clear_lower()
            return self._before(statement)
        return None

    def _at_prompt(self) -> Snapshot:
        """A snapshot between commands. Any line being typed is dropped, and the report stays until a key."""
        if self.progress.edit_line and self.progress.edit_line.is_shown:
            self.channels.clear_lower()
        self._write_back()
        self.memory[sv.TV_FLAG] |= sv.CLEAR_AT_KEY
        self.memory[sv.FLAGS] &= ~sv.LETTER_MODES
        return self._snapshot(rom_state.AT_PROMPT, sp=self.addresses.stack_bottom + 2)

    def _before(self, statement: Statement) -> Snapshot:
        self._write_back()
        write_position(self.memory, self.addresses.position_before(statement))
        return self._snapshot(rom_state.BETWEEN_STATEMENTS)

    def _in_pause(self, statement: Statement, frames: int) -> Snapshot:
        self._write_back_within(statement, len(statement.tokens))
        return self._snapshot(rom_state.IN_PAUSE, bc=frames)

    def _in_input(self, statement: Statement, item: LocatedItem) -> Snapshot:
        """The ROM begins the item again, after its prompt. What has been typed for it is dropped."""
        if line := self.progress.edit_line:
            self.editor.finish(line, b"")
            self.channels.lower.move_to(*line.start)
        for node in ast.walk(item.node):
            if node == ast.Call("RND"):  # so that a subscript comes out the same again
                set_word(self.memory, sv.SEED, previous_seed(word(self.memory, sv.SEED)))
        self._write_back_within(statement, item.start)
        return self._snapshot(rom_state.BEFORE_INPUT_ITEM)

    def _at_scroll_prompt(self, statement: Statement, unfinished: Unfinished) -> Snapshot | None:
        """The ROM is given the rest of the item or line to print, and at once asks "scroll?" itself."""
        tasks, item = list(unfinished.tasks), _item_of(statement, unfinished)
        entry, offset = rom_state.ENDING_STATEMENT, len(statement.tokens)
        if rest_of_listing := _task(unfinished, self.lister.list_on):
            tasks.remove(rest_of_listing)
            if next_line := rest_of_listing.arguments[0]:
                entry = rom_state.ending_listed_line(next_line.address)
        elif item and isinstance(item.node, ast.Group):
            return None
        elif item:
            entries = rom_state.ENDING_SEPARATOR if item.is_separator else rom_state.ENDING_ITEM
            entry = entries["INPUT" if statement.keyword == "INPUT" else "PRINT"]
            offset = item.end - item.is_separator
        codes = self.channels.withdraw_scroll_prompt(tasks)
        self._write_back_within(statement, offset)
        return self._snapshot(entry, de=self._place(codes), bc=len(codes))

    def _place(self, codes: bytes) -> int:
        """Put codes in the workspace and give their address. If they do not fit, look for them in memory."""
        start = word(self.memory, sv.WORKSP)
        if start + len(codes) + _ROOM_FOR_STACK < self.addresses.stack_bottom:
            write(self.memory, start, codes)
            for pointer in (sv.STKBOT, sv.STKEND):
                set_word(self.memory, pointer, start + len(codes))
            return start
        with suppress(ValueError):
            return self.memory.index(codes, word(self.memory, sv.PROG), start)
        raise ZXBasicError('there is no room in memory for the text that "scroll?" is holding up')

    def _write_back(self) -> None:
        self.addresses.write_back()
        self.memory[sv.ECHO_E : sv.ECHO_E + 2] = self.memory[sv.S_POSNL : sv.S_POSNL + 2]

    def _write_back_within(self, statement: Statement, offset: int) -> None:
        self._write_back()
        address = self.addresses.text_address(statement.line) + statement.start + offset
        write_position(self.memory, self.addresses.position_after(statement)._replace(separator=address))

    def _snapshot(self, entry: EntryPoint, **given: int) -> Snapshot:
        pointer = self.addresses.stack_bottom
        for address in entry.stack:
            pointer = pointer - 2 & 0xFFFF
            set_word(self.memory, pointer, address)
        mode, page = self.machine_code.interrupts
        usual = {"iy": sv.ERR_NR, "hl2": landmarks.END_CALCULATION, "iff": 1, "im": mode, "i": page}
        registers = dict.fromkeys(REGISTERS, 0) | usual | {"pc": entry.pc, "sp": pointer} | given
        t_states = max(_AFTER_INTERRUPT, int(self.clock.now) % FRAME)
        return Snapshot(bytes(self.memory[RAM:]), registers, self.ports.border, t_states)


def _task(unfinished: Unfinished, action: Callable[..., object]) -> Task | None:
    return next((task for task in unfinished.tasks if task.action == action), None)


def _item_of(statement: Statement, unfinished: Unfinished) -> LocatedItem | None:
    """The item of a PRINT or INPUT at which it stopped."""
    return next((item for item in items_of(statement.tokens) if unfinished.step in item.steps), None)
