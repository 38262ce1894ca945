"""A stretch of a run, with all that reached it from outside; and running it again, unseen, to any moment."""

import warnings
from collections import deque
from collections.abc import Callable, Iterator, Set
from math import inf
from typing import NamedTuple, TypeVar

from zxbasic.errors import ZXBasicError, ZXBasicWarning
from zxbasic.machine.clock import FRAME, T_STATES_PER_SECOND
from zxbasic.runtime.driver import HostInput
from zxbasic.runtime.execution.loop import Tracer
from zxbasic.spectrum import Spectrum
from zxbasic.tools.debugger.checkpoints import Checkpoint
from zxbasic.tools.debugger.code import stopped_z80
from zxbasic.tools.debugger.stepping import InterruptFilter

_NEVER = 1 << 40  # frames
_UNRECORDED = "cannot go back: something changed the machine while it ran, unrecorded"
_HALF_T_STATE = 0.5 / T_STATES_PER_SECOND  # a limit falls in the first T-state that is past it
_LONGEST_INSTRUCTION, _LONGEST_INTERRUPT = 64, 6000  # T-states, with contention; the ROM's interrupt routine

Finding = TypeVar("Finding")


class HostAbilities(NamedTuple):
    """What a front end tells the machine of itself, which decides whether INPUT and "scroll?" wait."""

    has_keys: bool
    has_viewer: bool

    @classmethod
    def of(cls, zx: Spectrum) -> "HostAbilities":
        return cls(zx.front_end.has_keys, zx.front_end.has_viewer) if zx.front_end else cls(False, False)


class TimedAddress(NamedTuple):
    """An instruction's address, and the T-state at which it began."""

    time: int
    address: int


def _instruction_of(zx: Spectrum) -> TimedAddress | None:
    return TimedAddress(z80.time, z80.pc) if (z80 := zx.z80) else None


class Stretch(Checkpoint):
    """A copy of the machine, and all that reached it from outside in the next `length` statements.

    The last of those statements may be one that cannot be repeated. So it is replayed only as far as any
    machine code in it had run, which is to the T-state `code_ends`. A stretch may begin in machine code too.
    """

    def __init__(self, zx: Spectrum) -> None:
        super().__init__(zx)
        self.abilities = HostAbilities.of(zx)
        self.length = 0
        self.ends, self.code_ends = zx.seconds, zx.code_time
        self.first_instruction = _instruction_of(zx)
        self.controls: list[tuple[int, HostInput]] = []  # each change by the front end, with its frame
        self.controls_at_limits: list[tuple[float, HostInput]] = []  # each between two runs, with its time
        self.answers: list[str | None] = []  # what `inputs` gave each time; None if it had nothing

    @property
    def starts_in_code(self) -> bool:
        """Whether it begins inside a statement, and runs some of that statement's machine code."""
        return self.first_instruction is not None and self.code_ends > self.machine.code_time

    @property
    def moments(self) -> int:
        """How many numbered moments it has: its statements, and any start in machine code."""
        return self.length + self.starts_in_code


class _CodeFollower:
    """A `CodeTracer` that calls `note` before instructions, and stops the run at the T-state `end`."""

    def __init__(
        self, zx: Spectrum, note: Callable[[], object], addresses: Set[int], start: float, end: float
    ) -> None:
        self._zx, self._note, self._end = zx, note, end
        self.addresses, self.due = addresses, min(start, end)

    def stops_before(self) -> bool:
        if stopped_z80(self._zx).time >= self._end:
            return True
        self._note()
        return False

    def stops_at_end(self) -> bool:
        if is_end := stopped_z80(self._zx).time >= self._end:
            self._zx.pause()
        return is_end

    def note_stray_return(self, time: int) -> None:
        """A replay goes on past it."""


class Inputs(Iterator[str]):
    """A machine's `inputs` that gives those `waiting` first. None among them means nothing, for that once."""

    def __init__(self, source: Iterator[str] | None = None) -> None:
        self._source = iter(()) if source is None else source
        self.waiting: deque[str | None] = deque()
        self.given: list[str | None] | None = None
        """If this is a list, each answer is added to it."""

    def __next__(self) -> str:
        answer = self.waiting.popleft() if self.waiting else next(self._source, None)
        if self.given is not None:
            self.given.append(answer)
        if answer is None:
            raise StopIteration
        return answer


class Replay:
    """Runs a stretch again, on `zx`, a new copy that nobody sees or hears. It is that copy's front end."""

    def __init__(self, stretch: Stretch) -> None:
        self._stretch = stretch
        self.has_keys, self.has_viewer = stretch.abilities
        self.controls_left = deque(stretch.controls)
        self.controls_at_limits_left = deque(stretch.controls_at_limits)
        self.inputs = Inputs()
        self.inputs.waiting.extend(stretch.answers)
        self.zx = stretch.machine.copy()
        self.zx.inputs = self.inputs
        self.zx.attach(self)

    def frame(self) -> int:
        left = self.controls_left
        while left and left[0][0] <= self.zx.frames:
            self.zx.controls = left.popleft()[1]
        return left[0][0] - self.zx.frames if left else _NEVER

    def run_to(self, count: int, tracer: Tracer | None = None) -> None:
        """Run until so many of the stretch's statements are done."""
        zx, last = self.zx, self._stretch.machine.statements + count
        zx.tracer = tracer
        if zx.statements < last or zx.z80:
            self._resume(last - zx.statements)
        if zx.statements != last or zx.position is None:
            raise ZXBasicError(_UNRECORDED)

    def run_code_to(
        self,
        end: int,
        note: Callable[[], object] = bool,
        addresses: Set[int] = frozenset(),
        start: float = inf,
    ) -> None:
        """Run until machine code reaches a T-state, calling `note` at the addresses, and from `start` on."""
        self.zx.code_tracer = _CodeFollower(self.zx, note, addresses, start, end)
        self._resume(None)

    def run_to_moment(self, moment: "Moment") -> None:
        if not moment.instruction:
            return self.run_to(moment.count_before)
        self.run_code_to(moment.instruction.time)
        if _instruction_of(self.zx) != moment.instruction:
            raise ZXBasicError(_UNRECORDED)
        return None

    def can_reach(self, moment: "Moment") -> bool:
        here = self.moment()
        is_between_statements = not (here.instruction or moment.instruction)
        return (
            is_between_statements
            and here.stretch is moment.stretch
            and here.count_before <= moment.count_before
        )

    def moment(self) -> "Moment":
        """The moment that the replay has come to."""
        count = self.zx.statements - self._stretch.machine.statements
        return Moment(self._stretch, count, self.zx.position or (0, 0), _instruction_of(self.zx))

    def _resume(self, max_statements: int | None) -> None:
        """Run on, with a stop at each time limit after which the host changed the keys."""
        zx, left = self.zx, self.controls_at_limits_left
        last = None if max_statements is None else zx.statements + max_statements
        with warnings.catch_warnings(action="ignore", category=ZXBasicWarning):
            while True:
                end = left[0][0] if left else self._stretch.ends + 1
                if zx.seconds < end:
                    zx.resume(
                        None if last is None else last - zx.statements, end - zx.seconds - _HALF_T_STATE
                    )
                if zx.seconds < end or not left:
                    return
                zx.controls = left.popleft()[1]


class Moment(NamedTuple):
    """The start of a statement of the program, after `count_before` others in its stretch.

    With an `instruction`, it is the start of that, in the statement's machine code.
    """

    stretch: Stretch
    count_before: int
    place: tuple[int, int] = (0, 0)  # if it is known without a replay
    instruction: TimedAddress | None = None


def is_direct(place: tuple[int, int] | None) -> bool:
    return place is None or place[0] < 0


def last_instruction(stretch: Stretch, since: int, end: int) -> Moment | None:
    """The last instruction between two T-states that a step could stop before.

    Only the last few are traced, and more if those turn out to be a HALT or an interrupt routine.
    """
    span, start = _LONGEST_INSTRUCTION, end
    while start > since:
        start = end - span
        if start % FRAME < _LONGEST_INTERRUPT:
            start -= start % FRAME + _LONGEST_INSTRUCTION
        if moment := _last_instruction_from(stretch, max(start, since), end):
            return moment
        span = max(FRAME, 4 * span)
    return None


def _last_instruction_from(stretch: Stretch, start: int, end: int) -> Moment | None:
    replay, interrupts = Replay(stretch), InterruptFilter()
    last_shown = last_in_interrupt = None

    def note() -> None:
        nonlocal last_shown, last_in_interrupt
        if interrupts.shows(stopped_z80(replay.zx)):
            last_shown = replay.moment()
        elif interrupts.is_in_interrupt:
            last_in_interrupt = replay.moment()

    replay.run_code_to(end, note, start=start)
    z80 = replay.zx.z80
    is_stopped_in_interrupt = z80 and not z80.is_interrupted and not interrupts.shows(z80) and not z80.halted
    return last_in_interrupt if is_stopped_in_interrupt else last_shown


def examine_each_moment(
    stretch: Stretch,
    examine: Callable[[Spectrum, tuple[int, int]], Finding],
    addresses: Set[int] = frozenset(),
) -> list[tuple[Moment, Finding]]:
    """Replay a stretch, and examine the machine before each of the program's statements, and each address."""
    if not (stretch.length or addresses):
        return []
    replay, found = Replay(stretch), {}

    def note(*_: int) -> None:
        moment = replay.moment()
        if moment not in found and (moment.instruction or not is_direct(replay.zx.position)):
            found[moment] = examine(replay.zx, moment.place)

    if not stretch.first_instruction:
        note()  # a tracer is not asked about the statement at which one has stopped the run
    if stretch.length:
        replay.zx.code_tracer = _CodeFollower(replay.zx, note, addresses, inf, inf)
        replay.run_to(stretch.length - 1, note)
        note()
    if addresses and replay.zx.code_time < stretch.code_ends:
        replay.zx.tracer = None
        replay.run_code_to(stretch.code_ends, note, addresses)
    return list(found.items())
