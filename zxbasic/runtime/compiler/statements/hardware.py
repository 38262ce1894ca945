"""The statements that deal with the machine itself: POKE, OUT, BEEP, PAUSE and RANDOMIZE."""

from functools import partial
from typing import TYPE_CHECKING

from zxbasic.arithmetic import Number, beep_parameters
from zxbasic.machine.beeper import Tone
from zxbasic.machine.clock import T_STATES_PER_SECOND
from zxbasic.machine.memory import set_word, word
from zxbasic.machine.sysvars import BORDCR, FLAGS, FRAMES, NEW_KEY, SEED
from zxbasic.runtime.compiler.statements.registry import command
from zxbasic.runtime.compiler.terms import WORD, WRAPPED_BYTE
from zxbasic.runtime.supervisor import Suspended
from zxbasic.runtime.timing import costs

if TYPE_CHECKING:
    from zxbasic.runtime.execution.runtime import Runtime


@command("POKE", WORD, WRAPPED_BYTE)
def poke(rt: "Runtime", address: int, value: int) -> None:
    rt.addresses.poke(address, value)


@command("OUT", WORD, WRAPPED_BYTE)
def out(rt: "Runtime", port: int, value: int) -> None:
    rt.ports.write(port, value)


@command("RANDOMIZE", WORD)
def randomize(rt: "Runtime", seed: int) -> None:
    rt.interrupt.catch_up()
    set_word(rt.memory, SEED, seed or word(rt.memory, FRAMES))


@command("BEEP")
def beep(rt: "Runtime", duration: Number, pitch: Number) -> None:
    rt.clock.work += costs.DURATION * bool(duration) + costs.FRACTIONAL_PITCH * bool(pitch % 1)
    if wave := beep_parameters(duration, pitch):
        cycles, period = wave
        tone = Tone(rt.clock.seconds, cycles * period / T_STATES_PER_SECOND, T_STATES_PER_SECOND / period)
        rt.beeper.tones.append(Tone(tone.start - rt.began, tone.duration, tone.hertz))
        play(rt, tone)


def play(rt: "Runtime", tone: Tone) -> None:
    """Sound a tone to its end. Interrupts are off meanwhile, so FRAMES and the key scan stop."""
    rt.ports.set_border(rt.memory[BORDCR] >> 3 & 7)  # each edge of the wave puts the border back to BORDCR
    rt.beeper.emit(tone)
    with rt.interrupt.disabled():
        # The ROM returns at the wave's last edge, without waiting out the half cycle that follows it.
        rt.supervisor.pass_time((tone.duration - 0.5 / tone.hertz) * T_STATES_PER_SECOND)


@command("PAUSE", WORD)
def pause(rt: "Runtime", frames: int) -> None:
    """Wait for so many frames, or for ever if 0. A key ends the wait, even one pressed before it began."""
    supervisor = rt.supervisor
    while True:
        rt.interrupt.catch_up()
        if frames:
            frames -= supervisor.wait_frames(1 if rt.memory[FLAGS] & NEW_KEY else frames)
            over = rt.interrupt.drop_key() or not frames
        else:
            is_skipped = _wait_for_ever(rt)
            over = rt.interrupt.take_key() is not None or is_skipped
        if over or supervisor.break_wanted:
            return
        if supervisor.must_stop:
            raise Suspended("limit", partial(pause, rt, frames))


def _wait_for_ever(rt: "Runtime") -> bool:
    """One frame of PAUSE 0. Returns True if the pause is to be skipped."""
    supervisor = rt.supervisor
    if supervisor.has_keys and not rt.skip_waits:
        supervisor.wait_idly()
        return False
    if not (rt.skip_waits or rt.keyboard.held or rt.memory[FLAGS] & NEW_KEY):
        raise Suspended("waiting", partial(pause, rt, 0))
    supervisor.wait_frames(1)
    return True
