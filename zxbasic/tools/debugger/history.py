"""The past of a run, so that the debugger can go back to the start of any statement or instruction in it.

A run depends only on the program and on what reaches it from outside. So the history is kept as stretches,
each a copy of the machine with the keys and answers that came after. Anything else from outside, such as an
edit at a stop, a file or BREAK, ends the stretch, and the next copy holds its effect.

Going back cuts the history at that moment. What came after is set aside until the machine runs again.
"""

from collections.abc import Callable, Iterator, Set, Sized
from contextlib import contextmanager
from copy import copy
from typing import NamedTuple, TypeVar

from zxbasic.errors import ZXBasicError
from zxbasic.machine.clock import FrontEnd
from zxbasic.runtime.driver import HostInput
from zxbasic.spectrum import Spectrum
from zxbasic.sysvars import E_LINE, VARS
from zxbasic.tools.debugger.checkpoints import Checkpoint, Checkpoints, go_back_to
from zxbasic.tools.debugger.replay import (
    Finding,
    HostAbilities,
    Inputs,
    Moment,
    Replay,
    Stretch,
    examine_each_moment,
    is_direct,
    last_instruction,
)

Entry = TypeVar("Entry")

_USUAL_SPACING = 120  # seconds
_SPACING_IN_CODE = 10  # machine code is stepped in smaller steps, and so more often
_FEWEST_BETWEEN_VISITS, _MOST_BETWEEN_VISITS = 50, 20_000  # statements
_SHORT_COMMAND = 20  # statements of a direct command that are not worth a copy
_CONTROLS_SIZE = 500  # bytes for one change of keys, besides its text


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
            if found := examine_each_moment(stretch, lambda zx, place: None):
                return found[0][0]
        return None

    def last_moment(self, into_code: bool) -> Moment | None:
        """The start of the statement that was last begun; or of its last instruction, if it ran any."""
        for stretch in reversed(self._stretches):
            replay = Replay(stretch)
            if stretch.length:
                replay.run_to(stretch.length - 1)
            may_enter, since = into_code and self._can_enter_code(stretch), replay.zx.code_time
            if may_enter and (moment := last_instruction(stretch, since, stretch.code_ends)):
                return moment
            if stretch.length and not is_direct(replay.zx.position):
                return replay.moment()
            if found := examine_each_moment(stretch, lambda zx, place: None):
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
            found = examine_each_moment(stretch, examine, wanted)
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
    """The entries that a replay has come to, given those that it has `left`."""
    return entries[: len(entries) - len(left)]
