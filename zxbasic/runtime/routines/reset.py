"""Switching on, and NEW."""

from collections.abc import Callable

from zxbasic import sysvars as sv
from zxbasic.machine import memory as ram
from zxbasic.machine.board import Board
from zxbasic.machine.interrupt import Interrupt
from zxbasic.machine.memory import word
from zxbasic.machine.ports import Ports
from zxbasic.models import MODELS, Model
from zxbasic.runtime import MachinePart
from zxbasic.runtime.routines.model_choice import ModelChoice
from zxbasic.runtime.routines.output.channels import Channels
from zxbasic.runtime.state.addresses import WatchedAddresses
from zxbasic.runtime.state.program import Program
from zxbasic.runtime.state.progress import Progress
from zxbasic.runtime.state.variables import Variables


class Reset(MachinePart):
    """Starts the machine afresh.

    `on_power_up` starts any add-on. `on_restart` ends what machine code has left running.
    """

    memory: bytearray
    interrupt: Interrupt
    ports: Ports
    program: Program
    variables: Variables
    addresses: WatchedAddresses
    progress: Progress
    channels: Channels
    board: Board
    model_choice: ModelChoice
    on_power_up: Callable[[], None] = lambda: None
    on_restart: Callable[[], None] = lambda: None

    def power_up(self, model: Model | None = None) -> None:
        """Start afresh as this model, or else as the same machine."""
        self.memory[:] = ram.power_up()
        self.model_choice.switch_on(model or MODELS[self.board.model.name])
        self.on_power_up()
        self.restart()

    def restart(self) -> None:
        """What NEW does."""
        self.interrupt.skip()
        ram.wipe(self.memory)
        self.ports.reset()
        self.variables.clear()
        self.program.set_direct(b"", 0)
        self.program.reindex()
        self.program.last_jump = self.progress.current = None
        self.addresses.move_stack(word(self.memory, sv.RAMTOP))
        self.addresses.untrap_errors()
        self.on_restart()
        self.channels.buffer.clear()
        self.channels.buffer.at(0, 0)
        self.model_choice.set_up_basic()
        self.channels.clear_screen()
        self.channels.write(self.board.model.copyright)
