"""Choosing the model that a program needs, and changing to it."""

from zxbasic.errors import ListingError, notify
from zxbasic.formats.snapshot import Equipment
from zxbasic.language.basic_128 import name_in_128_basic, uses_in_program
from zxbasic.machine.board import USUAL_PAGING, Board
from zxbasic.machine.clock import Clock
from zxbasic.machine.memory import RAM, enter_128_basic, rom_of, word
from zxbasic.machine.ram_disc import RamDisc
from zxbasic.models import SPECTRUM_48, SPECTRUM_128, Model
from zxbasic.reports import BasicError, Code
from zxbasic.runtime import MachinePart
from zxbasic.runtime.routines.output.channels import Channels
from zxbasic.runtime.state.addresses import WatchedAddresses
from zxbasic.runtime.state.lines import Statement
from zxbasic.runtime.state.program import Program
from zxbasic.runtime.state.progress import Progress
from zxbasic.source.listing import Listing, TypedText
from zxbasic.sysvars import BANKM, DIRECT_LINE, RAMTOP

_PAGING_VALUES = range(USUAL_PAGING, 2 * USUAL_PAGING)  # any bank and screen, with BASIC's ROM
_NEAR = 8  # bytes


class ModelChoice(MachinePart):
    """Decides which model the machine is.

    Unless the user has chosen, a 48K becomes a 128K only for a program that could not have run on it.
    So a stored program with a PLAY that may never run starts on the 48K, and changes when it reaches that.
    """

    memory: bytearray
    clock: Clock
    board: Board
    disc: RamDisc
    program: Program
    addresses: WatchedAddresses
    progress: Progress
    channels: Channels

    def switch_on(self, model: Model) -> None:
        self._set_model(model)
        self.board.is_locked = self.board.has_tried_paging = False
        self.board.equipment = Equipment()
        self.disc.files.clear()

    def change_to(self, model: Model) -> None:
        """Change the ROM, the timing and the statements. The RAM stays as it is."""
        self._set_model(model)
        self.addresses.note_layout()
        self.program.reindex(has_moved=False)  # each statement was translated for the old model

    def _set_model(self, model: Model) -> None:
        self.board.model = model
        self.memory[:RAM] = rom_of(model)
        self.clock.slowness = SPECTRUM_48.frame / model.frame

    def poke_bankm(self, value: int) -> None:
        """128 BASIC sends BANKM to the paging port. In 48 BASIC it is a byte of the printer's buffer.

        Programs keep code and data in that buffer, so there only a lone byte is taken as meant for paging.
        """
        model, cause = self.board.model, f"POKE {BANKM},{value}"
        if model.basic == "128":
            self.board.check_paging(value, cause)
            return
        self.memory[BANKM] = value
        neighbours = self.memory[BANKM - _NEAR : BANKM] + self.memory[BANKM + 1 : BANKM + 1 + _NEAR]
        if not model.has_banks and value in _PAGING_VALUES and not any(neighbours):
            self.board.check_paging(value, cause)

    def set_up_basic(self) -> None:
        """Add what this model's BASIC has to the memory that NEW leaves."""
        if self.board.model.basic == "128":
            enter_128_basic(self.memory)
            self.disc.write_variables()
            self.channels.take_back()

    def drop_stack(self) -> None:
        """128 BASIC forgets every GO SUB at a report, so RETURN fails after CONTINUE."""
        if self.board.model.basic == "128":
            self.addresses.move_stack(word(self.memory, RAMTOP))

    def check(self, lines: Listing | TypedText) -> None:
        """Raises ListingError if they need the 128K, and the user has chosen the 48K."""
        if lines.use_of_128k and self.board.fixed_model == SPECTRUM_48:
            raise ListingError.of(lines.use_of_128k)

    def use_128k(self, reason: str) -> None:
        """Become a 128K with the same program and variables, if this is a 48K only by default."""
        if self.board.may_become_128k:
            notify(f"{reason}, so this is a 128K Spectrum")
            self.change_to(SPECTRUM_128)
            self.set_up_basic()

    def choose_for_program(self, start: int | None) -> None:
        """Become a 128K if a newly loaded program, run from line `start`, is sure to need one."""
        if self.board.may_become_128k and any(uses_in_program(self.program.area)):
            from zxbasic.analysis.flow import sure_to_run  # most programs start without it

            for line, statement in sure_to_run(self.program.area, start or 0):
                if name := name_in_128_basic(statement):
                    self.use_128k(f"line {line} has {name}")
                    break

    def choose_for_statement(self, statement: Statement, name: str) -> Statement:
        """48 BASIC has reached a statement of 128 BASIC. Become a 128K, and return it to be run again."""
        place = "the command" if statement.line.number == DIRECT_LINE else f"line {statement.line.number}"
        if not self.board.may_become_128k:
            notify(f"{place} has {name}, which only 128 BASIC can run")
            raise BasicError(Code.NONSENSE)
        self.use_128k(f"{place} has {name}")
        self.progress.executed -= 1
        return self.program.current_form(statement)
