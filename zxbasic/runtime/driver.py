"""What the person at a Spectrum does: load a program, type lines and commands, and start it running."""

from collections.abc import Callable
from itertools import groupby
from math import isnan
from typing import TYPE_CHECKING, NamedTuple

from zxbasic import formats
from zxbasic.errors import notify
from zxbasic.formats.files import screen_of
from zxbasic.formats.tape import Header, first_program
from zxbasic.language.keywords import CODES
from zxbasic.language.parser import check_line
from zxbasic.machine.clock import Clock
from zxbasic.machine.deck import Deck
from zxbasic.machine.display import DISPLAY
from zxbasic.machine.interrupt import Interrupt
from zxbasic.machine.keyboard import Keyboard
from zxbasic.machine.memory import set_word
from zxbasic.machine.ports import Ports
from zxbasic.reports import BasicError, Code, Report
from zxbasic.runtime import MachinePart
from zxbasic.runtime.execution.loop import RunLoop
from zxbasic.runtime.routines.model_choice import ModelChoice
from zxbasic.runtime.routines.output.devices import Transcript
from zxbasic.runtime.routines.reset import Reset
from zxbasic.runtime.state.addresses import WatchedAddresses
from zxbasic.runtime.state.installer import Installer, SortedLines
from zxbasic.runtime.state.program import Program
from zxbasic.runtime.state.progress import Progress
from zxbasic.runtime.statements.input import Answers
from zxbasic.runtime.supervisor import Supervisor
from zxbasic.runtime.suspension import Status
from zxbasic.source.assets import NO_ASSETS, Assets
from zxbasic.source.listing import TypedLine
from zxbasic.sysvars import DIRECT_LINE, E_PPC

if TYPE_CHECKING:
    from zxbasic.runtime.snapshots.loading import LoadedSnapshot


_RUN = bytes([CODES["RUN"]])
_MOST_FRAMES_ADDED = 4096  # about as long as a tape takes to load
_SEED_MULTIPLIER, _SEED_MODULUS = 48271, 2**31 - 1  # Lehmer's generator; stored recordings depend on it
TIME_TO_RETURN = 0.1  # seconds that unfinished machine code gets, when a command is entered


class Result(NamedTuple):
    """How a stretch of running ended. `output`, `seconds` and `statements` count from the run's start."""

    status: Status
    report: Report | None
    output: str
    seconds: float
    statements: int


class RunLimits(NamedTuple):
    statements: int | None = None
    seconds: float | None = None

    def checked(self) -> "RunLimits":
        if any(limit is not None and (isnan(limit) or limit < 0) for limit in self):
            raise ValueError("max_statements and max_seconds cannot be negative")
        return self

    def less(self, statements: int, seconds: float) -> "RunLimits":
        """What is left of the limits after so much has been run."""
        return RunLimits(
            None if self.statements is None else max(0, self.statements - statements),
            None if self.seconds is None else max(0.0, self.seconds - seconds),
        )


class Driver(MachinePart):
    """Loads programs, stores typed lines, and starts the run loop. `Spectrum` calls it for all of those."""

    memory: bytearray
    clock: Clock
    deck: Deck
    program: Program
    addresses: WatchedAddresses
    installer: Installer
    progress: Progress
    transcript: Transcript
    supervisor: Supervisor
    model_choice: ModelChoice
    reset: Reset
    loop: RunLoop
    interrupt: Interrupt
    leave_header: Callable[[Header], None]
    load_snapshot: Callable[[formats.Snapshot, str], "LoadedSnapshot"]
    is_in_machine_code: Callable[[], bool]
    forget_crash: Callable[[], None]

    def __post_init__(self) -> None:
        self.autostart: int | None = None
        self.assets = NO_ASSETS
        self.frames_seed: int | None = None  # decides what is added to FRAMES as each program starts
        self._start: Callable[[], None] = self._start_program
        self._sorted_lines = SortedLines()
        self._has_run = False
        self._is_new = True  # nothing has run since the machine was made, or a file was loaded
        self._snapshot: LoadedSnapshot | None = None  # if that file was one
        self._header: Header | None = None  # of its program, if it was a tape
        self._did_not_fit = False  # the last program was too big, so the next run gives report 4

    def run(self, limits: RunLimits) -> Result:
        self.loop.give_up_statement()
        self.supervisor.set_limit(None)
        self._begin_run(starts_program=True)
        if self._did_not_fit:
            self._did_not_fit = False
            self.loop.refuse(Code.OUT_OF_MEMORY)
        elif self.autostart is not None:  # even if a snapshot could be carried on
            self._start_program()
        else:
            self._start()
        self._restart_counts()
        if self.supervisor.must_stop and self.loop.next:  # the front end stopped it as it was being started
            return self.result()
        return self.resume(limits)

    def resume(self, limits: RunLimits) -> Result:
        self.loop.go(*limits)
        if self.loop.status == "reset":
            self._start, self.autostart, self.assets = self._start_program, None, NO_ASSETS
        return self.result()

    def result(self) -> Result:
        loop, progress = self.loop, self.progress
        seconds = self.clock.seconds - progress.began
        return Result(loop.status, loop.report, self.transcript.text, seconds, progress.executed)

    def start_if_new(self) -> None:
        """Bring a program that has been loaded or typed in, but never run, to its first statement."""
        if self._is_new and (self.program.lines or self._snapshot):
            self.run(RunLimits(0, 0.0))

    def snapshot_as_loaded(self) -> formats.Snapshot | None:
        """The snapshot that `run` would carry on from, if it has only been POKEd since it was loaded."""
        return self._snapshot.with_changes() if self._snapshot and self.autostart is None else None

    def leave_statement(self, gives_time: bool = True) -> None:
        """Bring a stopped run to a point between statements, so that something else can be done.

        A BEEP is played out, and machine code has a moment to return. Any other statement will start again,
        as will one whose code crashes meanwhile: the reset would lose the program. So does any statement, if
        not `gives_time`.
        """
        # Interrupts are off in BEEP, machine code and PLAY. Only PLAY sets `on_give_up`, and is cut short.
        if gives_time and self.loop.unfinished and not (self.interrupt.enabled or self.supervisor.on_give_up):
            self.supervisor.forbids_crash = True
            try:
                self.loop.go(0, TIME_TO_RETURN if self.is_in_machine_code() else None)
            finally:
                self.supervisor.forbids_crash = False
        self.forget_crash()
        self.loop.give_up_statement()

    def enter(self, entries: list[TypedLine], limits: RunLimits) -> Result | None:
        """Store the numbered lines and run the others, in order, until one is left unfinished."""
        result = None
        for is_command, group in groupby(entries, key=lambda entry: entry.number is None):
            if not is_command:
                if not self._edit({number or 0: body for number, body in group}):
                    return self.resume(limits)
                continue
            for entry in group:
                result = self._command(entry.body, limits)
                if result.status in ("limit", "waiting"):
                    return result
        return result

    def load(self, loaded: formats.Loaded, name: str) -> None:
        self.forget_crash()
        if isinstance(loaded, formats.Snapshot):
            self.loop.give_up_statement()
            self._is_new, self._snapshot = True, self.load_snapshot(loaded, name)
            self._start, self._has_run, self.autostart = self._snapshot.start, True, None
            self.assets, self._header = NO_ASSETS, None
        elif isinstance(loaded, formats.Screen):
            self.addresses.write(DISPLAY, loaded.data)
            if not self.program.lines:
                self._start = self.loop.clear_run
        elif isinstance(loaded, formats.Listing):
            self._load_program(loaded)
            self.deck.insert([])
        elif (index := first_program(loaded.blocks)) is not None:
            self._load_program(formats.program_of(loaded, name))
            self.deck.insert(loaded.blocks, position=index + 2)
            self._header = Header.parse(loaded.blocks[index])
        else:
            self._insert_without_program(loaded, name)

    def _insert_without_program(self, tape: formats.Tape, name: str) -> None:
        """If there is no program in memory to LOAD from it either, its screen is shown."""
        self.deck.insert(tape.blocks)
        for warning in tape.warnings:
            notify(warning)
        if self.program.lines:
            return
        if screen := screen_of(tape):
            self.load(screen, name)
        if not screen or len(tape.blocks) > 2:
            notify(f"{name} holds no BASIC program; its blocks wait for LOAD")

    def install(self, program: bytes, variables: bytes | None = None) -> bool:
        """A program that does not fit leaves the old one in place, and gives report 4."""
        if self.is_in_machine_code():
            self.leave_statement()
        try:
            self.installer.install(program, variables)
            self._did_not_fit = False
        except BasicError:
            notify(f"the program needs {len(program) + len(variables or b''):,} bytes, which do not fit")
            self.loop.refuse(Code.OUT_OF_MEMORY)
            self._did_not_fit = True
        return not self._did_not_fit

    def add_assets(self, assets: Assets) -> None:
        self.leave_statement()
        self.installer.place(assets)
        self.assets = self.assets.followed_by(assets)

    def _load_program(self, listing: formats.Listing) -> None:
        for warning in listing.warnings:
            notify(warning)
        self.loop.clear_run()
        choice = self.model_choice
        if self._has_run or self.assets.items or choice.board.model != choice.board.first_model:
            self.reset.power_up(choice.board.first_model)
        if listing.use_of_128k:
            choice.use_128k(listing.use_of_128k)
        self._start, self.autostart, self.assets = self._start_program, listing.autostart, listing.assets
        self._is_new, self._snapshot, self._header = True, None, None
        self.installer.place(listing.assets)
        if self.install(listing.program, listing.variables):
            choice.choose_for_program(listing.autostart)

    def _edit(self, edits: dict[int, bytes]) -> bool:
        if len(edits) == 1:  # one line is being typed, not a listing read in
            set_word(self.memory, E_PPC, *edits)
        return self.install(self._sorted_lines.edited(self.program.area, edits))

    def _command(self, command: bytes, limits: RunLimits) -> Result:
        """Run a direct command. A stopped program can still be resumed, unless the command jumps into it."""
        self.leave_statement()
        loop = self.loop
        paused = loop.next if loop.next and loop.next.line.number != DIRECT_LINE else None
        if paused:
            loop.reporter.note_continue(paused.line.number, paused.number)
        self._did_not_fit = False
        self._begin_run(starts_program=command.startswith(_RUN))
        loop.begin(command)
        result = self.resume(limits)
        if paused and result.report and result.report.line == 0:
            loop.start_at(self.program.current_form(paused))
        return result

    def _start_program(self) -> None:
        """Run the one statement that starts the program. It is not counted, timed or traced."""
        line = self.autostart
        command = _RUN if line is None else check_line(b"%c%d" % (CODES["GO TO"], line))
        loop = self.loop
        tracer, loop.tracer = loop.tracer, None
        loop.begin(command)
        if self._header and line is not None:  # otherwise RUN would have been typed over it
            self.leave_header(self._header)
        self._header = None
        loop.go(max_statements=1)
        loop.tracer = loop.tracer or tracer  # the front end may have set one meanwhile
        for asset in self.assets.items:
            if asset.is_on_screen:  # the command has cleared some or all of it, which a loader would not
                self.addresses.write(asset.address, asset.data)

    def _begin_run(self, starts_program: bool) -> None:
        self.forget_crash()
        is_fresh = self._is_new or self.loop.status == "reset"
        if self.frames_seed is not None and (starts_program or is_fresh) and not self._snapshot:
            self.frames_seed = self.frames_seed * _SEED_MULTIPLIER % _SEED_MODULUS
            self.interrupt.count_frames(1 + self.frames_seed % _MOST_FRAMES_ADDED)
        self._has_run, self._is_new, self._snapshot = True, False, None
        self.deck.begin_run()
        self.supervisor.call_next_frame()
        if self.loop.planner.observer:
            self.program.reindex()  # so that the observer is shown each statement again
        self._restart_counts()

    def _restart_counts(self) -> None:
        self.supervisor.note_unrepeatable()
        self.progress.executed_earlier += self.progress.executed
        self.progress.began, self.progress.executed = self.clock.seconds, 0
        self.transcript.restart()


# The input that a host has given a machine, as one value that can be recorded and played back.


class HostInput(NamedTuple):
    """The keys that are down, the joystick's bits, and the text and answers that have yet to be read."""

    held: frozenset[str]
    joystick: int
    typed: str
    answers: tuple[str, ...]

    @classmethod
    def of(cls, keyboard: Keyboard, ports: Ports, answers: Answers) -> "HostInput":
        return cls(keyboard.held, ports.joystick, "".join(keyboard.typed), tuple(answers.queued))

    def give_to(self, keyboard: Keyboard, ports: Ports, answers: Answers) -> None:
        """Set all but the held keys. The queues are changed in place, since a waiting INPUT holds them."""
        ports.joystick = self.joystick
        for queue, items in ((keyboard.typed, self.typed), (answers.queued, self.answers)):
            queue.clear()
            queue.extend(items)
