"""The statements that deal with the machine itself: POKE, OUT, BEEP, PAUSE and RANDOMIZE."""

from zxbasic.arithmetic import Number, beep_parameters
from zxbasic.language import ast
from zxbasic.machine.beeper import Beeper, Tone
from zxbasic.machine.clock import Clock
from zxbasic.machine.interrupt import Interrupt
from zxbasic.machine.keyboard import Keyboard
from zxbasic.machine.memory import set_word, word
from zxbasic.machine.ports import Ports
from zxbasic.runtime import MachinePart
from zxbasic.runtime.expressions.terms import Apply
from zxbasic.runtime.expressions.translator import Translator
from zxbasic.runtime.state.addresses import WatchedAddresses
from zxbasic.runtime.state.lines import Statement
from zxbasic.runtime.state.progress import Progress
from zxbasic.runtime.statements.plans import Plan, Steps, command, plans
from zxbasic.runtime.supervisor import Supervisor
from zxbasic.runtime.suspension import Task, if_suspended, in_turn
from zxbasic.runtime.timing.formulas import beep_cost
from zxbasic.sysvars import BORDCR, FLAGS, FRAMES, NEW_KEY, SEED


class HardwareStatements(MachinePart):
    """POKE, OUT, RANDOMIZE, BEEP and PAUSE. Waits go through the supervisor, which keeps to the limits."""

    memory: bytearray
    clock: Clock
    keyboard: Keyboard
    interrupt: Interrupt
    ports: Ports
    beeper: Beeper
    addresses: WatchedAddresses
    progress: Progress
    supervisor: Supervisor

    @plans("POKE")
    def plan_poke(self, translator: Translator, statement: Statement, node: ast.Command) -> Plan:
        return Steps(
            Apply(self.addresses.poke, *translator.operands(statement.traits, node.arguments), inline="poke")
        )

    @command("OUT")
    def out(self, port: int, value: int) -> None:
        self.ports.write(port, value)

    @command("RANDOMIZE")
    def randomize(self, seed: int) -> None:
        self.interrupt.catch_up()
        set_word(self.memory, SEED, seed or word(self.memory, FRAMES))

    @command("BEEP", cost=beep_cost)
    def beep(self, duration: Number, pitch: Number) -> None:
        """Sound a tone to its end. Interrupts are off meanwhile, so FRAMES and the key scan stop."""
        wave = beep_parameters(duration, pitch)
        if not wave:
            return
        (cycles, period), model = wave, self.ports.board.model
        tone = Tone(self.clock.seconds, cycles * period / model.hertz, model.hertz / period)
        self.beeper.tones.append(Tone(tone.start - self.progress.began, tone.duration, tone.hertz))
        self.ports.set_border(self.memory[BORDCR] >> 3 & 7)  # each edge of the wave puts the border back
        self.beeper.emit(tone)
        # The ROM returns at the wave's last edge, without waiting out the half cycle that follows it.
        end = self.clock.now + model.duration(cycles * period - period // 2)
        self.interrupt.disable()
        in_turn(Task(self.supervisor.wait_until, end), Task(self.interrupt.enable))

    @command("PAUSE")
    def pause(self, frames: int) -> None:
        """Wait for so many frames, or for ever if 0. A key ends the wait, even one pressed before it."""
        if frames:
            self.pause_until(self.clock.frame + frames)
        else:
            self.pause_for_key()

    def pause_until(self, last: int, has_waited: bool = False) -> None:
        """Wait for a key, or until frame number `last`. The ROM waits one frame before it looks for a key."""
        interrupt, supervisor = self.interrupt, self.supervisor
        while not (
            has_waited and (interrupt.drop_key() or self.clock.frame >= last or supervisor.break_wanted)
        ):
            with if_suspended(self.pause_until, last, True):
                supervisor.wait_for_frame(0 if self._has_new_key() else last)
            has_waited = True

    def pause_for_key(self, has_waited: bool = False) -> None:
        interrupt, supervisor = self.interrupt, self.supervisor
        while not (has_waited and (interrupt.take_key() is not None or supervisor.break_wanted)):
            if supervisor.skip_waits or not supervisor.has_keys:
                return self._pause_without_keyboard()
            with if_suspended(self.pause_for_key, True):
                supervisor.wait_idly()
            has_waited = True
        return None

    def _pause_without_keyboard(self) -> None:
        """PAUSE 0 takes one frame if it is skipped or a key is down already. Otherwise the run must wait."""
        if not (self._has_new_key() or self.supervisor.skip_waits or self.keyboard.held):
            raise self.supervisor.no_key_can_come().then(self.pause_for_key)
        in_turn(Task(self.supervisor.wait_for_frame), Task(self._take_any_key))

    def _take_any_key(self) -> None:
        self.interrupt.take_key()

    def _has_new_key(self) -> bool:
        self.interrupt.catch_up()
        return bool(self.memory[FLAGS] & NEW_KEY)
