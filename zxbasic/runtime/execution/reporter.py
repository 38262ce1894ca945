"""What the ROM does when a run ends: note where CONTINUE is to go, tidy up, and print the report."""

from collections.abc import Callable
from contextlib import suppress

from zxbasic import sysvars as sv
from zxbasic.language.charset import encode
from zxbasic.machine.board import Board
from zxbasic.machine.clock import Clock
from zxbasic.machine.memory import CHANNEL_OFFSETS, set_word, stream_address
from zxbasic.reports import BasicError, Code, Report
from zxbasic.runtime import MachinePart
from zxbasic.runtime.routines.output.channels import COMMANDS, Channels
from zxbasic.runtime.state.addresses import WatchedAddresses
from zxbasic.runtime.state.lines import Ending, Statement
from zxbasic.runtime.state.program import Destination, Program
from zxbasic.runtime.state.progress import Progress
from zxbasic.runtime.suspension import Interruption


class Reporter(MachinePart):
    """Makes and shows the report that ends a run.

    `Assembly` sets the callbacks. `on_report` does what 128 BASIC adds at a report. The ROM waits for one
    interrupt before it prints a report, and `on_last_interrupt` lets the speech unit act on that one.
    """

    memory: bytearray
    clock: Clock
    board: Board
    program: Program
    addresses: WatchedAddresses
    progress: Progress
    channels: Channels
    on_report: Callable[[], None] = lambda: None
    on_last_interrupt: Callable[[], None] = lambda: None

    def make(self, code: int, following: Statement | None) -> Report:
        """The report for the current statement. `following` is the one that would have run next, if known."""
        current = self.progress.current or Ending(self.program.direct, 1)
        if jump := self._interrupted_jump(code, current, following):
            self.note_continue(jump.line, jump.statement)
        elif code != Code.OK:
            moves_on = code in (Code.STOP_STATEMENT, Code.BREAK_INTO_PROGRAM)
            self.note_continue(current.line.number, current.number + moves_on)
        line = self.progress.line_number
        return Report.numbered(code, line, current.number & 255, self.board.model.reports)

    def show(self, code: int, report: Report) -> None:
        """Leave the system variables as they are between commands, and print on the lower screen."""
        memory = self.memory
        self.addresses.refresh(sv.PPC, sv.SUBPPC)
        self.progress.current = None
        memory[sv.ERR_NR], memory[sv.NSPPC] = code - 1 & 255, sv.NO_JUMP
        set_word(memory, sv.DEFADD, 0)
        set_word(memory, stream_address(COMMANDS), CHANNEL_OFFSETS["K"])
        self.program.set_direct(b"", self.addresses.edit_line)
        if memory[sv.FLAGS2] & sv.PRINTER_BUFFER_USED:
            self.channels.buffer.print_row()
            self.channels.clear_buffer()
        self.on_report()
        self.on_last_interrupt()
        # The run is over, so this takes no time. If POKEs have spoilt the channel, nothing may be shown.
        with self.clock.stopped(), self.channels.without_waiting(), suppress(BasicError, Interruption):
            self.channels.clear_lower()
            self.channels.write(encode(str(report)))

    def note_continue(self, line: int, statement: int) -> None:
        """Set where CONTINUE will go."""
        set_word(self.memory, sv.OLDPPC, line)
        self.memory[sv.OSPPC] = statement & 255

    def _interrupted_jump(
        self, code: int, current: Statement, following: Statement | None
    ) -> Destination | None:
        """The jump that a report has cut short, if any. CONTINUE will make it."""
        jump = self.program.last_jump
        if code == Code.STATEMENT_LOST and not isinstance(current, Ending):
            return jump
        has_jumped = jump and jump.target is following is not current and current.traits.may_jump
        return jump if code == Code.BREAK_INTO_PROGRAM and has_jumped else None
