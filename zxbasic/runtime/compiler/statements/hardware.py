"""The statements that deal with the machine itself: POKE, OUT, BEEP, PAUSE and RANDOMIZE."""

from dataclasses import dataclass
from functools import partial

from zxbasic.arithmetic import Number, beep_parameters
from zxbasic.language import ast
from zxbasic.machine.beeper import Beeper, Tone
from zxbasic.machine.clock import T_STATES_PER_SECOND, Clock
from zxbasic.machine.interrupt import Interrupt
from zxbasic.machine.keyboard import Keyboard
from zxbasic.machine.memory import set_word, word
from zxbasic.machine.ports import Ports
from zxbasic.machine.sysvars import BORDCR, FLAGS, FRAMES, NEW_KEY, SEED
from zxbasic.runtime.compiler.expressions import Compiler
from zxbasic.runtime.compiler.plans import Plan, Steps
from zxbasic.runtime.compiler.statements.registry import command, plans
from zxbasic.runtime.compiler.terms import Apply
from zxbasic.runtime.state.addresses import WatchedAddresses
from zxbasic.runtime.state.program import Statement
from zxbasic.runtime.state.progress import Progress
from zxbasic.runtime.supervisor import Supervisor, Suspended
from zxbasic.runtime.timing.numbers import beep_cost


@dataclass(eq=False, repr=False)
class Hardware:
    """BEEP and PAUSE let frames pass through the supervisor."""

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
    def plan_poke(self, compiler: Compiler, statement: Statement, node: ast.Command) -> Plan:
        return Steps(
            Apply(self.addresses.poke, *compiler.operands(statement.traits, node.arguments), inline="poke")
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
        if wave := beep_parameters(duration, pitch):
            cycles, period = wave
            tone = Tone(
                self.clock.seconds, cycles * period / T_STATES_PER_SECOND, T_STATES_PER_SECOND / period
            )
            self.beeper.tones.append(Tone(tone.start - self.progress.began, tone.duration, tone.hertz))
            self.play(tone)

    def play(self, tone: Tone) -> None:
        """Sound a tone to its end. Interrupts are off meanwhile, so FRAMES and the key scan stop."""
        self.ports.set_border(
            self.memory[BORDCR] >> 3 & 7
        )  # each edge of the wave puts the border back to BORDCR
        self.beeper.emit(tone)
        with self.interrupt.disabled():
            # The ROM returns at the wave's last edge, without waiting out the half cycle that follows it.
            self.supervisor.pass_time((tone.duration - 0.5 / tone.hertz) * T_STATES_PER_SECOND)

    @command("PAUSE")
    def pause(self, frames: int) -> None:
        """Wait for so many frames, or for ever if 0. A key ends the wait, even one pressed before it."""
        supervisor = self.supervisor
        while True:
            self.interrupt.catch_up()
            if frames:
                frames -= supervisor.wait_frames(1 if self.memory[FLAGS] & NEW_KEY else frames)
                over = self.interrupt.drop_key() or not frames
            else:
                is_skipped = self._wait_for_ever()
                over = self.interrupt.take_key() is not None or is_skipped
            if over or supervisor.break_wanted:
                return
            if supervisor.must_stop:
                raise Suspended("limit", partial(self.pause, frames))

    def _wait_for_ever(self) -> bool:
        """One frame of PAUSE 0. Returns True if the pause is to be skipped."""
        supervisor = self.supervisor
        if supervisor.has_keys and not self.supervisor.skip_waits:
            supervisor.wait_idly()
            return False
        if not (self.supervisor.skip_waits or self.keyboard.held or self.memory[FLAGS] & NEW_KEY):
            raise Suspended("waiting", partial(self.pause, 0))
        supervisor.wait_frames(1)
        return True
