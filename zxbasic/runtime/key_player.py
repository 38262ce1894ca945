"""Playing key scripts on the Spectrum's clock, and recording a person's keys as one.

The supervisor calls both at the moments when it calls the front end, which are the only moments at which a
person's keys arrive. The player is part of the machine's state, so a copy carries on with the same script.
"""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import NamedTuple

from zxbasic.machine import key_script as steps
from zxbasic.machine.clock import FRAME_SECONDS, Clock
from zxbasic.machine.key_script import KeyScript, Step
from zxbasic.machine.keyboard import Keyboard, Keys, matrix_keys, text_of
from zxbasic.machine.ports import JOYSTICK_BITS, Ports
from zxbasic.runtime import MachinePart
from zxbasic.runtime.supervisor import Supervisor

TAP = 0.1
"""Seconds that a pressed key is down, and then up: the ROM needs five frames to forget a key."""

_LET_GO = (steps.KeysDown(()), steps.JoystickPush(()))


class _QueuedScript(NamedTuple):
    """A script, with the time from which its `at` and `frame` steps count."""

    script: KeyScript
    seconds: float
    frame: int


class KeyPlayer(MachinePart):
    """Plays scripts one after another."""

    clock: Clock
    keyboard: Keyboard
    ports: Ports
    supervisor: Supervisor

    def __post_init__(self) -> None:
        self._queue: deque[_QueuedScript] = deque()
        self._taken = 0  # of the first script's steps
        self._begun: list[Step] = []  # what is left to do of the step that was last taken
        self._due = 0.0  # when the latest wait is to end. The next counts from then, so none drifts
        self._next_frame = 0  # the first in which there may be something to do
        self._awaits_input = self._looks_again = self._is_stuck = False
        self._keys_to_restore: list[Step] = []  # after `carry_on_from`
        self._has_reached_end = False  # an `end` step, in the latest call

    def add(self, script: KeyScript) -> None:
        if not self._queue:
            self._due, self._next_frame = self.clock.seconds, self.clock.frame + 1
        self._queue.append(_QueuedScript(script, self.clock.seconds, self.clock.frame))
        self.supervisor.call_next_frame()

    def clear(self) -> None:
        """Drop every script, and let go of the keys."""
        self.__post_init__()
        self._hold(())

    def carry_on_from(self, later: "KeyPlayer") -> None:
        """Go on from where the player of a later machine has got to, as if no time had been undone."""
        seconds, frames = later.clock.seconds - self.clock.seconds, later.clock.frame - self.clock.frame
        self._queue = deque(
            _QueuedScript(script, began - seconds, first - frames) for script, began, first in later._queue
        )
        self._taken, self._begun = later._taken, later._begun
        self._due, self._next_frame = later._due - seconds, later._next_frame - frames
        self._awaits_input, self._is_stuck = later._awaits_input, False
        self._keys_to_restore = (later._keys_to_restore or list(later.keys_down)) if self._queue else []

    @property
    def keys_down(self) -> tuple[Step, ...]:
        """The steps that would put the keyboard and the joystick as they are."""
        pushed = (direction for direction, bit in JOYSTICK_BITS.items() if self.ports.joystick & bit)
        return steps.KeysDown(tuple(sorted(self.keyboard.held))), steps.JoystickPush(tuple(pushed))

    @property
    def steps_left(self) -> int:
        """How many steps are still to be finished. The end of each script counts as one."""
        return sum(len(queued.script.steps) + 1 for queued in self._queue) - self._taken

    @property
    def has_keys(self) -> bool:
        """Whether a script may yet end a wait. One that is at an `enter` step can end only an INPUT."""
        return self._is_ending or (bool(self._queue) and (self.supervisor.is_editing or not self._is_stuck))

    @property
    def is_replaying(self) -> bool:
        """Whether the script is a recording, and so stands for a person who saw the screen."""
        return self._is_ending or (bool(self._queue) and self._queue[0].script.is_recording)

    @property
    def _is_ending(self) -> bool:
        """A recording lasts until the run that it has stopped gets to a place where it can stop."""
        return self._has_reached_end and self.supervisor.is_stopping

    @property
    def frames_to_wait(self) -> int | None:
        """None is for no more calls, unless the program waits for a key and so makes one in each frame."""
        frames = self._next_frame - self.clock.frame
        return frames if self._queue and frames > 0 else None

    def frame(self) -> None:
        """Do what is due. Calls that only the front end has asked for change nothing."""
        self._has_reached_end = False
        while self._keys_to_restore:
            self._do(self._keys_to_restore.pop())
        while self._queue and self.clock.frame >= self._next_frame and not self._must_await_input():
            script = self._queue[0].script
            if self._begun:
                self._do(self._begun.pop(0))
            elif self._taken < len(script.steps):
                self._taken += 1
                self._do(script.steps[self._taken - 1])
            else:
                self._queue.popleft()
                self._taken = 0

    def _must_await_input(self) -> bool:
        """`enter` looks for an INPUT at once, in the next frame, and then whenever the program waits."""
        supervisor = self.supervisor
        if self._awaits_input and (supervisor.is_idle or self._looks_again):
            self._awaits_input, self._looks_again = not supervisor.is_editing, False
            self._is_stuck, self._due = self._awaits_input and supervisor.is_idle, self.clock.seconds
        return self._awaits_input

    def _do(self, step: Step) -> None:
        match step:
            case steps.Wait(seconds):
                self._wait_until(self._due + seconds)
            case steps.At(seconds):
                self._wait_until(max(self._due, self._queue[0].seconds + seconds))
            case steps.AtFrame(frame):
                self._next_frame = self._queue[0].frame + frame
                self._due = max(self._due, self._next_frame * FRAME_SECONDS)
            case steps.Press(keys, seconds):
                self._press(keys)
                down, up = (TAP, TAP) if seconds is None else (seconds, 0)
                self._begun = [steps.Wait(down), *_LET_GO, steps.Wait(up)]
            case steps.Enter(text):
                self._awaits_input = self._looks_again = not self.supervisor.is_editing
                self._next_frame = self.clock.frame + self._awaits_input
                self._due, self._begun = self.clock.seconds, [steps.EditorKeys(text + "\n"), steps.Wait(TAP)]
            case steps.KeysDown(keys):
                self.supervisor.hold(name for key in keys for name in matrix_keys(key))
            case steps.JoystickPush(directions):
                self.ports.push_joystick(directions)
            case steps.EditorKeys(text):
                self.keyboard.typed.extend(text)
            case steps.Halt.BREAK:
                self.supervisor.press_break()
            case steps.Halt.END if self.supervisor.is_watched:
                self._hold(())  # whoever is watching may play on
            case steps.Halt.END:
                self._has_reached_end = True
                self.supervisor.note_unrepeatable()
                self.supervisor.stop()

    def _wait_until(self, due: float) -> None:
        """The wait ends at the first call within half a frame of `due`, even one in the frame before."""
        self._due = due
        if round((due - self.clock.seconds) / FRAME_SECONDS) > 0:
            self._next_frame = max(self.clock.frame + 1, round(due / FRAME_SECONDS) - 1)
            self._begun.insert(0, steps.Wait(0))  # to check the time again then

    def _press(self, keys: Keys) -> None:
        if keys == ("BREAK",):
            self.supervisor.press_break()
        elif self.supervisor.is_editing:
            self.keyboard.typed.extend(text_of(keys))
        else:
            self._hold(keys)

    def _hold(self, keys: Keys) -> None:
        """Put these keys down, and no others. With a Kempston interface, the arrows and FIRE are its own."""
        pushed = [key for key in keys if self.ports.has_kempston and key.lower() in JOYSTICK_BITS]
        self._do(steps.KeysDown(tuple(key for key in keys if key not in pushed)))
        self._do(steps.JoystickPush(tuple(map(str.lower, pushed))))


class KeyRecorder:
    """Notes what each frame brings the machine. If that goes back in time, what came after is forgotten.

    It belongs to the host, and so is not copied with the machine.
    """

    def __init__(self, setup: KeyScript, frame: int) -> None:
        """`setup` has all but the steps, whose frames count from `frame`."""
        self._setup, self._first_frame = setup, frame
        self._changes: list[tuple[int, list[Step]]] = []
        self._last_frame, self._has_stopped = 0, False

    @contextmanager
    def noting(self, player: KeyPlayer) -> Iterator[None]:
        """Note what is done to the keys of the player's machine during a `with` block."""
        keyboard, supervisor = player.keyboard, player.supervisor
        self._last_frame, self._has_stopped = player.clock.frame - self._first_frame, True
        while self._changes and self._changes[-1][0] >= self._last_frame:
            self._changes.pop()
        were_down, typed = player.keys_down, len(keyboard.typed)
        was_break_pressed = supervisor.is_break_pressed
        yield
        changes: list[Step] = [
            now for now, old in zip(player.keys_down, were_down, strict=True) if now != old
        ]
        if text := "".join(islice(keyboard.typed, typed, None)):
            changes.append(steps.EditorKeys(text))
        if supervisor.is_break_pressed and not was_break_pressed:
            changes.append(steps.Halt.BREAK)
        if changes:
            self._changes.append((self._last_frame, changes))
        self._has_stopped = supervisor.is_stopping

    def script(self, has_report: bool = False) -> KeyScript:
        """The recording so far. A run that `has_report`, and was not stopped, is left to come to that."""
        ending: list[Step] = [] if has_report and not self._has_stopped else [steps.Halt.END]
        frames = [*self._changes, (self._last_frame, ending)]
        return self._setup._replace(
            steps=tuple(step for frame, changes in frames for step in (steps.AtFrame(frame), *changes))
        )
