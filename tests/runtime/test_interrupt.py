"""Catching up with many frames at once must leave what a scan in each frame would."""

from random import Random

from zxbasic.machine.clock import FRAME, Clock
from zxbasic.machine.interrupt import Interrupt
from zxbasic.machine.keyboard import Keyboard
from zxbasic.machine.memory import power_up, wipe
from zxbasic.sysvars import FRAMES, KSTATE, REPDEL, REPPER


def states(seed, frame_by_frame):
    r, memory, clock, keyboard = Random(seed), power_up(), Clock(), Keyboard()
    wipe(memory)
    interrupt = Interrupt(memory, clock, keyboard)
    for _ in range(40):
        keyboard.hold(r.choice(["", "a", "a", "a", "b", "ab"]))
        if r.random() < 0.4:
            memory[r.choice([*range(KSTATE, KSTATE + 8), REPDEL, REPPER])] = r.choice([0, 1, 2, 65, 255])
        frames = r.choice([1, 2, 5, 36, 300])
        if frame_by_frame:
            for _ in range(frames):
                if interrupt.has_keys_to_scan():
                    interrupt._scan()
        else:
            clock.work += frames * FRAME
            interrupt.catch_up()
        yield memory[KSTATE:FRAMES]
        interrupt.drop_key()


def test_held_keys():
    for seed in range(30):
        assert [*states(seed, frame_by_frame=False)] == [*states(seed, frame_by_frame=True)], seed
