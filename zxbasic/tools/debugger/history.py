"""The past of a run, so that the debugger can go back to the start of any statement or instruction in it.

A run depends only on the program and on what reaches it from outside. So the history is kept as stretches,
each a copy of the machine with the keys and answers that came after. Anything else from outside, such as an
edit at a stop, a file or BREAK, ends the stretch, and the next copy holds its effect.

Going back cuts the history at that moment. What came after is set aside until the machine runs again.
"""

import warnings
from collections import deque
from collections.abc import Callable, Iterator, Set, Sized
from contextlib import contextmanager
from copy import copy
from math import inf
from typing import NamedTuple, TypeVar

from zxbasic.errors import ZXBasicError, ZXBasicWarning
from zxbasic.machine.clock import FRAME, T_STATES_PER_SECOND, FrontEnd
from zxbasic.runtime.driver import HostInput
from zxbasic.runtime.execution.loop import Tracer
from zxbasic.spectrum import Spectrum
from zxbasic.sysvars import E_LINE, VARS
from zxbasic.tools.debugger.checkpoints import Checkpoint, Checkpoints, go_back_to
from zxbasic.tools.debugger.code import stopped_z80
from zxbasic.tools.debugger.stepping import InterruptFilter

_NEVER = 1 << 40  # frames
_UNRECORDED = "cannot go back: something changed the machine while it ran, unrecorded"

Finding = TypeVar("Finding")
Entry = TypeVar("Entry")

_USUAL_SPACING = 120  # seconds
_SPACING_IN_CODE = 10  # machine code is stepped in smaller steps, and so more often
_HALF_T_STATE = 0.5 / T_STATES_PER_SECOND  # a limit falls in the first T-state that is past it
_LONGEST_INSTRUCTION, _LONGEST_INTERRUPT = 64, 6000  # T-states, with contention; the ROM's interrupt routine
_FEWEST_BETWEEN_VISITS, _MOST_BETWEEN_VISITS = 50, 20_000  # statements
_SHORT_COMMAND = 20  # statements of a direct command that are not worth a copy
_CONTROLS_SIZE = 500  # bytes for one change of keys, besides its text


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


class _Future(NamedTuple):
    """What going back has set aside."""

    latest: Checkpoint  # the machine as it was before it went back
    length: int  # of the whole history, in moments
    uncut: Stretch  # the last that is kept, as it was whole
    stretches: list[Stretch]  # those after it
    answers_given_back: int
    replay: Replay  # which is still at the moment gone back to, and can run on from there


class History:
    """Keeps what happens to a machine inside `recording`, in at most `memory` bytes."""

    def __init__(self, zx: Spectrum, memory: int) -> None:
        self._zx = zx
        self.spacing: float = _USUAL_SPACING
        """Seconds on the Spectrum's clock between copies. Going back replays about this much at most."""
        self._future: _Future | None = None
        self._stretches: Checkpoints[Stretch] = Checkpoints(memory)
        self._inputs = Inputs()
        self._current: Stretch | None = None  # the latest, while it may still grow
        self._must_end = False  # the current stretch, with the statement that is running
        self._left_as: object = None  # the machine's fingerprint when it last stopped
        self._left_controls = zx.controls  # and its keys
        self._is_left_at_limit = False  # where a replay can stop too, by the same limit on time
        self._has_run = False  # in this recording
        self._command_statements = 0  # that have run with no current stretch
        self._lines: dict[int, bytes] = {}  # the program when it last stopped
        self._edits: dict[int, bytes | None] = {}  # lines that the user has typed, or deleted, at stops

    @property
    def size(self) -> int:
        """About how many bytes it takes."""
        future = self._future
        aside = [future.latest, *future.stretches] if future else []
        return self._stretches.size + sum(each.size for each in aside)

    @property
    def present(self) -> int:
        """The number of the moment that the machine is at. The earliest that is kept is 0."""
        return sum(stretch.moments for stretch in self._stretches)

    @property
    def length(self) -> int:
        """The number of the latest moment."""
        return self._future.length if self._future else self.present

    @property
    def is_in_past(self) -> bool:
        """Whether the machine has gone back, and could go forward again to where it was."""
        return self._future is not None

    def forget_future(self) -> None:
        self._future = None

    def clear(self) -> None:
        self.forget_future()
        self._stretches.clear()
        self._edits.clear()
        self._end_stretch()

    # Recording

    @contextmanager
    def recording(self) -> Iterator[None]:
        zx, began = self._zx, self._zx.seconds
        self.forget_future()
        self._note_changes_at_stop()
        if self._stretches.memory:
            if zx.inputs is not self._inputs:
                zx.inputs = self._inputs = Inputs(zx.inputs)
            zx.attach(zx.front_end)  # drops any call that a stop has put off, which a replay would not
            zx.set_witness(self)
        self._inputs.given = self._current.answers if self._current else None
        self._has_run, self._command_statements = False, 0
        try:
            yield
        finally:
            zx.set_witness(None)
            self._measure_stretch()
            self._inputs.given = None
            if self._has_run or (self._current and zx.seconds > began and zx.out_of_time):
                self._note_stop()
            else:
                self._note_changes_at_stop()
            self._is_left_at_limit = zx.out_of_time and zx.seconds > began

    def _note_changes_at_stop(self) -> None:
        """A host that runs the machine a frame at a time gives it keys in between. Those need no new copy."""
        stretch, controls = self._current, self._zx.controls
        if not stretch:
            return
        has_new_keys = controls != self._left_controls
        if self._fingerprint() != self._left_as or (has_new_keys and not self._is_left_at_limit):
            self._end_stretch()
        elif has_new_keys:
            stretch.controls_at_limits.append((self._zx.seconds, controls))
            self._count_size_of(controls)
            self._left_controls = controls

    def visit(self) -> int:
        """Start a new stretch if one is due, and return how many statements may run before the next visit.

        Visits come less often once it is known how long the statements take.
        """
        zx = self._zx
        if not self._has_run:
            self._has_run = True
            self._note_edits()
        self._measure_stretch()
        stretch = self._current
        taken = stretch.ends - stretch.machine.seconds if stretch else 0
        if stretch and not self._must_end and taken < self._present_spacing:
            left = stretch.length * (self.spacing / taken - 1) if taken else 0
            return max(_FEWEST_BETWEEN_VISITS, min(int(left), 4 * stretch.length, _MOST_BETWEEN_VISITS))
        self._end_stretch()
        if is_direct(zx.position) and not zx.z80 and self._command_statements < _SHORT_COMMAND:
            self._command_statements += 1
            return 1
        self._current = Stretch(zx)
        self._stretches.add(self._current)
        self._inputs.given = self._current.answers
        return _FEWEST_BETWEEN_VISITS

    def wants_visit_in_code(self) -> bool:
        stretch = self._current
        if self._has_run and stretch and not self._must_end:
            return self._zx.seconds - stretch.machine.seconds >= self._present_spacing and bool(self._zx.z80)
        return bool(self._zx.z80)

    @property
    def _present_spacing(self) -> float:
        return min(self.spacing, _SPACING_IN_CODE) if self._zx.z80 else self.spacing

    def call(self, front_end: FrontEnd) -> int:
        """Give the front end its frame, and record any keys or answers that it gives the machine."""
        zx, before = self._zx, self._zx.controls
        frames = front_end.frame()
        if stretch := self._current:
            if (controls := zx.controls) != before:
                stretch.controls.append((zx.frames, controls))
                self._count_size_of(controls)
            if HostAbilities.of(zx) != stretch.abilities:
                self._must_end = True
                zx.set_witness(self)
        return frames

    def note_unrepeatable(self) -> None:
        """End the stretch with the running statement, which has done something that a replay cannot."""
        self._must_end = True

    def _count_size_of(self, controls: HostInput) -> None:
        self._stretches.enlarge_latest(_CONTROLS_SIZE + len(controls.typed) + sum(map(len, controls.answers)))

    def _measure_stretch(self) -> None:
        if stretch := self._current:
            stretch.length, stretch.ends = self._zx.statements - stretch.machine.statements, self._zx.seconds
            stretch.code_ends = self._zx.code_time

    def _end_stretch(self) -> None:
        self._current, self._must_end, self._inputs.given = None, False, None

    def _note_stop(self) -> None:
        if self._stretches:
            self._lines, self._left_as = self._zx.lines, self._fingerprint()
            self._left_controls, self._is_left_at_limit = self._zx.controls, False

    def _fingerprint(self) -> object:
        """What differs if anything has been done to the machine, except to its keys.

        For speed it leaves out the variables, whose bytes would have to be made. `interventions` covers them.
        """
        zx = self._zx
        start, end = (int.from_bytes(zx.memory[at : at + 2], "little") for at in (VARS, E_LINE))
        return (
            zx.seconds,
            zx.statements,
            zx.position,
            zx.steps_to_play,
            zx.interventions,
            HostAbilities.of(zx),
            zx.tape,
            zx.memory[:start],
            zx.memory[end:],
            zx.z80 and tuple(zx.z80.registers),
        )

    def _note_edits(self) -> None:
        if self._stretches and (lines := self._zx.lines) != self._lines:
            numbers = lines.keys() | self._lines.keys()
            self._edits |= {at: lines.get(at) for at in numbers if lines.get(at) != self._lines.get(at)}
            self._lines = lines

    # Looking back

    def first_moment(self) -> Moment | None:
        """The start of the earliest statement or instruction that is kept."""
        for stretch in self._stretches:
            place = stretch.machine.position
            if stretch.first_instruction:
                if place and self._can_enter_code(stretch):
                    return Moment(stretch, 0, place, stretch.first_instruction)
            elif stretch.length and place and not is_direct(place):
                return Moment(stretch, 0, place)
            if found := _examine_each_moment(stretch, lambda zx, place: None):
                return found[0][0]
        return None

    def last_moment(self, into_code: bool) -> Moment | None:
        """The start of the statement that was last begun; or of its last instruction, if it ran any."""
        for stretch in reversed(self._stretches):
            replay = Replay(stretch)
            if stretch.length:
                replay.run_to(stretch.length - 1)
            may_enter, since = into_code and self._can_enter_code(stretch), replay.zx.code_time
            if may_enter and (moment := _last_instruction(stretch, since, stretch.code_ends)):
                return moment
            if stretch.length and not is_direct(replay.zx.position):
                return replay.moment()
            if found := _examine_each_moment(stretch, lambda zx, place: None):
                return found[-1][0]
        return None

    def moment_numbered(self, number: int) -> Moment | None:
        """The moment with this number, be it before the present one or after. The latest gives None."""
        kept, future = list(self._stretches), self._future
        wholes = [*kept[:-1], future.uncut, *future.stretches] if future else kept
        for stretch, whole in zip([*kept, *wholes[len(kept) :]], wholes, strict=True):
            if number == 0 and whole.starts_in_code and self._can_enter_code(whole):
                return Moment(stretch, 0, whole.machine.position or (0, 0), whole.first_instruction)
            if whole.length and number < whole.moments:
                return Moment(stretch, max(0, number - whole.starts_in_code))
            number = max(0, number - whole.moments)
        return None

    def instruction_at(self, time: int) -> Moment | None:
        """The start of the instruction that began at a T-state."""
        for stretch in self._stretches:
            if stretch.machine.code_time <= time < stretch.code_ends and self._can_enter_code(stretch):
                replay = Replay(stretch)
                replay.run_code_to(time)
                return replay.moment()
        return None

    def _can_enter_code(self, stretch: Stretch) -> bool:
        """Whether it ran machine code, and no line has been edited since: that cannot be done under a USR."""
        if stretch.code_ends <= stretch.machine.code_time:
            return False
        self._note_edits()
        return not self._edits or self._edited(stretch.machine.lines) == stretch.machine.lines

    def _edited(self, lines: dict[int, bytes]) -> dict[int, bytes]:
        return {at: body for at, body in (lines | self._edits).items() if body}

    def search(
        self,
        examine: Callable[[Spectrum, tuple[int, int]], Finding],
        addresses: Set[int],
        must_stop: Callable[[], bool],
    ) -> Iterator[tuple[Moment, Finding]]:
        """Each moment, the latest first, with what `examine` made of a copy of the machine at that moment.

        Of the instructions, only those at the `addresses` count.
        """
        for stretch in reversed(self._stretches):
            wanted = addresses if self._can_enter_code(stretch) else frozenset()
            found = _examine_each_moment(stretch, examine, wanted)
            yield from reversed(found)
            if found and must_stop():
                return

    # Going back, and forward again

    @contextmanager
    def gone_to(self, moment: Moment) -> Iterator[None]:
        """Put the machine as it was, and set aside what came after. What the block does to it is no edit.

        Answers that `inputs` gave since then will be given again. Lines that the user has edited stay so.
        """
        zx, stretch, future, length = self._zx, moment.stretch, self._future, self.length
        latest = future.latest if future else Checkpoint(zx)
        self._rejoin_future()
        # For speed, a slider that moves forward runs on with the same copy.
        replay = future.replay if future and future.replay.can_reach(moment) else Replay(stretch)
        try:
            replay.run_to_moment(moment)
        except ZXBasicError:
            if future:  # the history is whole again, so the machine must be at its end
                self._restore_latest(latest)
            raise

        uncut, later = copy(stretch), list[Stretch]()
        while self._stretches[-1] is not stretch:
            later.insert(0, self._stretches.drop_latest())
        unused = [*replay.inputs.waiting, *(answer for each in later for answer in each.answers)]
        answers = [answer for answer in unused if answer is not None]
        self._inputs.waiting.extendleft(reversed(answers))
        stretch.answers = _used(stretch.answers, replay.inputs.waiting)
        stretch.controls = _used(stretch.controls, replay.controls_left)
        stretch.controls_at_limits = _used(stretch.controls_at_limits, replay.controls_at_limits_left)
        self._future = _Future(latest, length, uncut, later, len(answers), replay)

        is_edited = self._restore(replay.zx)
        self._current, self._must_end = stretch, False
        self._measure_stretch()
        if is_edited or HostAbilities.of(zx) != stretch.abilities:
            self._end_stretch()
        yield
        self._note_stop()

    def go_to_latest(self) -> None:
        """Put the machine as it was before it went back, if it has."""
        if future := self._future:
            self._rejoin_future()
            self._restore_latest(future.latest)

    def _restore_latest(self, latest: Checkpoint) -> None:
        self._restore(latest.machine)
        self._end_stretch()
        self._note_stop()

    def _rejoin_future(self) -> None:
        """Make the history whole again."""
        if future := self._future:
            vars(self._stretches[-1]).update(vars(future.uncut))
            for stretch in future.stretches:
                self._stretches.add(stretch)
            for _ in range(future.answers_given_back):
                self._inputs.waiting.popleft()
            self._future = None

    def _restore(self, machine: Spectrum) -> bool:
        """Returns whether lines that the user has edited had to be put into it."""
        zx, source_map = self._zx, self._zx.source_map
        self._note_edits()
        go_back_to(zx, machine)
        if is_edited := bool(self._edits) and (lines := self._edited(zx.lines)) != zx.lines:
            zx.replace_lines(lines, source_map)
        return is_edited


def _used(entries: list[Entry], left: Sized) -> list[Entry]:
    """Those that a replay has come to, given those that it has `left`."""
    return entries[: len(entries) - len(left)]


def is_direct(place: tuple[int, int] | None) -> bool:
    return place is None or place[0] < 0


def _last_instruction(stretch: Stretch, since: int, end: int) -> Moment | None:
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


def _examine_each_moment(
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
