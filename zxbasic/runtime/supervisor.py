"""All that reaches a running program from outside: the time limit, the front end's frames, and BREAK.

Every wait goes through here. One that meets the limit raises `Suspended`, with a task for what is left of it.
"""

import sys
from collections.abc import Callable, Iterable, Set
from contextlib import AbstractContextManager, nullcontext
from math import inf
from typing import Protocol

from zxbasic.machine.clock import FRAME, T_STATES_PER_SECOND, Clock, FrontEnd
from zxbasic.machine.interrupt import Interrupt
from zxbasic.machine.keyboard import Keyboard
from zxbasic.reports import BasicError, Code
from zxbasic.runtime.suspension import Suspended, Task, in_turn

_LONGEST_OVERRUN = 600 * T_STATES_PER_SECOND  # of the time limit, by an expression that cannot be left


class Witness(Protocol):
    """Follows a run closely enough to repeat it, as the debugger's history does."""

    def visit(self) -> int:
        """Called between statements, when the machine may be copied. Returns how many run before the next."""

    def wants_visit_in_code(self) -> bool:
        """Whether machine code is to be suspended for a visit, in the middle of its statement."""

    def call(self, front_end: FrontEnd) -> int:
        """Call the front end's `frame`, and return what it does."""

    def note_unrepeatable(self) -> None:
        """The running statement could not be done again with the same result. A visit will follow it."""


class CodeTracer(Protocol):
    """Follows machine code, as the debugger and the profiler do. It finds the registers in `Spectrum.z80`.

    It is asked about each instruction that is at one of its `addresses`, or begins at or after the T-state
    `due`. The Z80 runs at full speed between those. Code whose run could not be resumed is not traced.
    """

    @property
    def addresses(self) -> Set[int]: ...

    @property
    def due(self) -> float: ...

    def stops_before(self) -> bool:
        """Whether to stop the run before this instruction. It is asked again when the run is resumed."""

    def stops_at_end(self) -> bool:
        """Called as the code gives the machine back. At a crash, True stops the run before the reset."""

    def note_stray_return(self, time: int) -> None:
        """The user has just been warned that the RET at this T-state went astray."""


class PassiveCodeTracer:
    """A base for a `CodeTracer` that needs only `stops_before`, and takes no notice of crashes."""

    addresses: frozenset[int] = frozenset()
    due: float = inf

    def stops_at_end(self) -> bool:
        return False

    def note_stray_return(self, time: int) -> None:
        pass


class ScriptedKeys(Protocol):
    """The player of key scripts. `KeyPlayer` explains each member."""

    @property
    def has_keys(self) -> bool: ...
    @property
    def is_replaying(self) -> bool: ...
    @property
    def frames_to_wait(self) -> int | None: ...
    def frame(self) -> None: ...


class Supervisor:
    """Sets the clock's alarm for whichever comes first, and deals with it in `tick`."""

    def __init__(self, clock: Clock, keyboard: Keyboard, interrupt: Interrupt, skip_waits: bool) -> None:
        self._clock, self._keyboard, self._interrupt = clock, keyboard, interrupt
        self.skip_waits = skip_waits  # PAUSE 0 returns at once
        self.front_end: FrontEnd | None = None
        self.is_in_front_end = False  # its `frame` is running
        self.script: ScriptedKeys | None = None
        self.recording: Callable[[], AbstractContextManager[None]] = nullcontext  # entered for each call
        self.witness: Witness | None = None
        self.code_tracer: CodeTracer | None = None
        self.forbids_crash = False  # machine code is then stopped just before it would reset the machine
        self.next_visit = sys.maxsize  # to the witness, as a count of the run's statements
        self._frame_actions: list[Callable[[], None]] = []
        # When the time limit falls, the front end is next called, and the frame actions are next done
        self.deadline = self._next_call = self._next_actions = inf
        self.limits_only_statements = False  # no time limit, so endless machine code or PLAY must be stopped
        self.is_stopping = self._pausing = self.is_break_pressed = False
        self.is_idle = False  # in a wait that only a key will end
        self.is_editing = False  # the line editor wants text
        self.interventions = 0  # how often a host has changed memory or a variable, or pressed BREAK
        self.on_give_up: Callable[[], None] | None = None  # called if the wait is given up: PLAY falls silent
        clock.on_alarm = self.tick

    def __getstate__(self) -> dict[str, object]:
        return vars(self) | {
            "front_end": None,
            "witness": None,
            "code_tracer": None,
            "recording": nullcontext,
            "next_visit": sys.maxsize,
        }

    # The front end, and others that act on each frame

    def attach(self, front_end: FrontEnd | None) -> None:
        """An overdue call is not put off, so a copy calls its front end at the same times as the original."""
        self.front_end = front_end
        self.call_next_frame()

    def call_next_frame(self) -> None:
        """Call the front end in the next frame, however many it last said could pass."""
        self._next_call = min(self._next_call, self._frame_start(1))
        self._set_alarm()

    def every_frame(self, action: Callable[[], None], wanted: bool = True) -> None:
        """Have `action` done on each interrupt; or no longer, if it is not `wanted`."""
        self._frame_actions = [other for other in self._frame_actions if other != action] + [action] * wanted
        self._next_actions = min(self._next_actions, self._frame_start(1)) if self._frame_actions else inf
        self._set_alarm()

    @property
    def has_keys(self) -> bool:
        if self.script and self.script.has_keys:
            return True
        return self.front_end is not None and self.front_end.has_keys

    @property
    def has_viewer(self) -> bool:
        """Whether prompts such as "scroll?" wait: for a person, or for the recording of one."""
        return self.is_watched or (self.script is not None and self.script.is_replaying)

    @property
    def is_watched(self) -> bool:
        return self.front_end is not None and self.front_end.has_viewer

    def tick(self) -> None:
        """Do whatever has fallen due."""
        if self._clock.now >= self._next_actions:
            self._do_frame_actions()
        if self._clock.now >= self._next_call and not self.is_stopping:
            self._next_call = inf
            if self.front_end or self.script:
                self._call()
        self._set_alarm()

    def _do_frame_actions(self) -> None:
        """An interrupt routine that begins late may run on into the next frame, which is then served at once.

        None is left due, or the run would depend on how soon the next `tick` came.
        """
        for _ in range(2):
            frame, self._next_actions = self._clock.frame, self._frame_start(1)
            for action in self._frame_actions if self._interrupt.enabled else ():
                action()
            if self._clock.frame == frame:
                break
        self._next_actions = self._frame_start(1) if self._frame_actions else inf

    def _call(self) -> None:
        """Let the key script and then the front end act, and note which of them wants the next call."""
        frames: float = 1
        self.is_in_front_end = True
        try:
            with self.recording():
                if self.script:
                    self.script.frame()
                if not (front_end := self.front_end):
                    frames = inf
                else:
                    frames = self.witness.call(front_end) if self.witness else front_end.frame()
            if self.script and (scripted := self.script.frames_to_wait) is not None:
                frames = min(frames, scripted)
        finally:
            self._next_call, self.is_in_front_end = (self._clock.frame + max(1, frames)) * FRAME, False

    def hold(self, keys: Iterable[str]) -> None:
        """These keys are down from now on, and no others."""
        self._interrupt.catch_up()
        self._keyboard.hold(keys)
        if self._keyboard.break_held:
            self._clock.ring()

    # The witness

    def set_witness(self, witness: Witness | None) -> None:
        self.witness, self.next_visit = witness, 0 if witness else sys.maxsize

    @property
    def must_visit_in_code(self) -> bool:
        return self.witness is not None and self.witness.wants_visit_in_code()

    def note_unrepeatable(self) -> None:
        """Something from outside, other than a key or an answer, has had its effect: a file, or BREAK."""
        if self.witness:
            self.witness.note_unrepeatable()
            self.next_visit = 0
            self._clock.ring()

    def note_edit(self) -> None:
        """A host has changed memory or a variable."""
        self.interventions += 1
        if self.is_in_front_end:
            self.note_unrepeatable()

    # Limits and BREAK

    def set_limit(self, max_seconds: float | None) -> None:
        """Start a stretch of running. It ends in the first T-state that is past the limit."""
        t_states = inf if max_seconds is None else max_seconds * T_STATES_PER_SECOND
        self.deadline = inf if t_states == inf else self._clock.now + int(t_states) + (t_states > 0)
        self.is_stopping = self._pausing = False
        self._set_alarm()

    def stop(self) -> None:
        self.is_stopping = True
        self._clock.ring()

    def pause(self) -> None:
        """Stop the run at the next point from which it can be resumed."""
        self._pausing = True
        self._clock.ring()

    @property
    def must_stop(self) -> bool:
        return self.is_stopping or self._pausing or self._clock.now >= self.deadline

    @property
    def is_only_pausing(self) -> bool:
        return self._pausing and not self.is_stopping and self._clock.now < self.deadline

    @property
    def has_overrun(self) -> bool:
        """Whether the run must stop even at a point from which it cannot be resumed."""
        return self.is_stopping or self._clock.now > self.deadline + _LONGEST_OVERRUN

    def press_break(self) -> None:
        self.is_break_pressed = True
        self.note_unrepeatable()
        self._clock.ring()
        self.interventions += 1

    @property
    def break_wanted(self) -> bool:
        return self.is_break_pressed or self._keyboard.break_held

    def take_break(self) -> bool:
        """Whether `press_break` has been called since this was last asked."""
        pressed, self.is_break_pressed = self.is_break_pressed, False
        return pressed

    # Waits

    def wait_until(self, end: float) -> None:
        """Let time pass, up to this T-state."""
        while self._clock.now < end:
            if self.must_stop:
                raise Suspended().then(self.wait_until, end)
            self._clock.wait_until(min(end, self.deadline, self._next_call, self._next_actions))
            self.tick()

    def wait_for_frame(self, latest: int = 0) -> None:
        """Wait for the next frame to begin. For speed, while no key can come, wait up to frame `latest`."""
        self._interrupt.catch_up()
        end: float = self._frame_start(1)
        if not (self._interrupt.has_keys_to_scan() or self.break_wanted or self.must_stop):
            quiet = min(latest * FRAME, self.deadline, self._next_call, self._next_actions)
            end = max(end, quiet - quiet % FRAME)
        self.wait_until(end)

    def wait_idly(self) -> None:
        """Let one frame pass in a wait that only a key will end."""
        self.is_idle = True
        self.call_next_frame()
        in_turn(Task(self.wait_for_frame), Task(self._stop_idling))

    def no_key_can_come(self) -> Suspended:
        """The exception that suspends a wait for a key when there is no keyboard."""
        self.is_idle = True
        return Suspended("waiting").then(self._stop_idling)

    def wait_at_prompt(self) -> int | None:
        """The key that answers "scroll?" or "Start tape"; None if nobody is there to read it.

        If this is suspended, the caller is to call it again.
        """
        while self.has_viewer:
            if self.take_break():
                raise BasicError(Code.BREAK_CONT_REPEATS)
            if (key := self._interrupt.take_key()) is not None:
                return key
            self.wait_idly()
        return None

    def give_up_waiting(self) -> None:
        """Undo what any wait has set, since its tasks will not be done."""
        self.is_idle = self.is_editing = False
        self._interrupt.enable()
        if on_give_up := self.on_give_up:
            self.on_give_up = None
            on_give_up()

    def _stop_idling(self) -> None:
        self.is_idle = False

    def _frame_start(self, ahead: int) -> int:
        return (self._clock.frame + ahead) * FRAME

    def _set_alarm(self) -> None:
        self._clock.set_alarm(min(self.deadline, self._next_call, self._next_actions))
