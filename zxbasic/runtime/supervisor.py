"""All that reaches a running program from outside: the time limit, the front end's frames, and BREAK."""

from collections.abc import Callable
from math import inf
from typing import Literal, TypeAlias

from zxbasic.machine.clock import FRAME, T_STATES_PER_SECOND, Clock, FrontEnd
from zxbasic.machine.interrupt import Interrupt
from zxbasic.machine.keyboard import Keyboard
from zxbasic.reports import BasicError, Code
from zxbasic.runtime.state.program import Statement

Status: TypeAlias = Literal["finished", "limit", "waiting", "reset"]
Continuation: TypeAlias = Callable[[], Statement | None]

_GRACE = 600.0 * T_STATES_PER_SECOND  # how far past the time limit one expression may run


class Suspended(Exception):
    """Stops the run inside a statement. `resume` finishes the statement; without it, the run is over."""

    def __init__(self, status: Status, resume: Continuation | None = None) -> None:
        self.status, self.resume = status, resume


class Diverted(Suspended):
    """Abandons the statement in hand: machine code has sent BASIC on from another."""

    def __init__(self, statement: Statement) -> None:
        super().__init__("limit")
        self.statement = statement


class Supervisor:
    def __init__(self, clock: Clock, keyboard: Keyboard, interrupt: Interrupt, skip_waits: bool) -> None:
        self._clock, self._keyboard, self._interrupt = clock, keyboard, interrupt
        self.skip_waits = skip_waits  # PAUSE 0 returns at once
        self._front_end: FrontEnd | None = None
        self._deadline = self._next_call = self._next_frame = inf
        self._each_frame: list[Callable[[], None]] = []
        self.counts_statements = False  # whether that is the only limit, which machine code would never reach
        self._stopping = self._break_pressed = False
        self.idle = False
        clock.on_alarm = self.tick

    def attach(self, front_end: FrontEnd | None) -> None:
        self._front_end = front_end
        self._next_call = self._frame_start(1) if front_end else inf
        self._set_alarm()

    def every_frame(self, action: Callable[[], None], wanted: bool = True) -> None:
        """For whatever acts on each interrupt. It is dropped again when not `wanted`."""
        self._each_frame = [other for other in self._each_frame if other != action] + [action] * wanted
        self._next_frame = min(self._next_frame, self._frame_start(1)) if self._each_frame else inf
        self._set_alarm()

    def begin(self, max_seconds: float | None) -> None:
        """Start a stretch of running."""
        self._deadline = inf if max_seconds is None else self._clock.now + max_seconds * T_STATES_PER_SECOND
        self._stopping = False
        self.attach(self._front_end)

    @property
    def has_keys(self) -> bool:
        return self._front_end is not None and self._front_end.has_keys

    @property
    def has_viewer(self) -> bool:
        return self._front_end is not None and self._front_end.has_viewer

    @property
    def must_stop(self) -> bool:
        return self._stopping or self._clock.now >= self._deadline

    @property
    def break_wanted(self) -> bool:
        return self._break_pressed or self._keyboard.break_held

    def stop(self) -> None:
        self._stopping = True
        self._clock.ring()

    def press_break(self) -> None:
        self._break_pressed = True
        self._clock.ring()

    def take_break(self) -> bool:
        """Whether BREAK has been pressed since this was last asked."""
        pressed, self._break_pressed = self._break_pressed, False
        return pressed

    def tick(self) -> None:
        """Do whatever has fallen due."""
        now = self._clock.now + 0.001
        if now >= self._next_frame:
            self._next_frame = self._frame_start(1)
            for action in self._each_frame if self._interrupt.enabled else ():
                action()
        if now >= self._next_call:
            self._interrupt.catch_up()
            self._next_call = inf
            if self._front_end and not self._stopping:
                self._next_call = self._frame_start(max(1, self._front_end.frame()))
        self._set_alarm()

    def tick_in_expression(self) -> None:
        """Recursion through VAL can make one expression last for ever, so it too must be stoppable."""
        self.tick()
        if self.take_break() or self._keyboard.break_held:
            raise BasicError(Code.BREAK_INTO_PROGRAM)
        if self._stopping or self._clock.now > self._deadline + _GRACE:
            raise Suspended("limit")

    def pass_time(self, t_states: float) -> None:
        end = self._clock.now + t_states
        while (call := min(self._next_call, self._next_frame)) <= end + 0.001:
            self._clock.wait(max(0.0, call - self._clock.now))
            self.tick()
        self._clock.wait(max(0.0, end - self._clock.now))

    def wait_frames(self, most: int) -> int:
        """Wait for the next frame, or for up to `most` while nothing can happen. Returns how many."""
        self._interrupt.catch_up()
        quiet = min(self._deadline, self._next_call, self._next_frame) - self._clock.now
        frames = 1 if self._interrupt.has_keys_to_scan() else int(max(1.0, min(most, quiet / FRAME)))
        self.pass_time(self._frame_start(frames) - self._clock.now)
        return frames

    def wait_idly(self) -> None:
        """Let one frame pass in a wait that only a key will end."""
        self.idle = True
        try:
            self._next_call = min(self._next_call, self._frame_start(1))
            self.wait_frames(1)
        finally:
            self.idle = False

    def wait_at_prompt(self) -> int | None:
        """The key that answers "scroll?" or "Start tape"; None if nobody is there to read it."""
        while self.has_viewer and not self.must_stop:
            if self.take_break():
                raise BasicError(Code.BREAK_CONT_REPEATS)
            if (key := self._interrupt.take_key()) is not None:
                return key
            self.wait_idly()
        return None

    def _frame_start(self, ahead: int) -> float:
        return float((self._clock.frame + ahead) * FRAME)

    def _set_alarm(self) -> None:
        self._clock.set_alarm(min(self._deadline, self._next_call, self._next_frame))
