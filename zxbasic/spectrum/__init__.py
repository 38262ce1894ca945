"""`Spectrum`, the machine as Python code drives it; and `run` and `parse`, for the simple cases.

Loading, running and copying are here. `Spectrum` inherits the rest of its members: keys.py has those that
give a program keys and answers, outputs.py those that show what it has done, and hooks.py those by which
front ends and tools follow a run.
"""

import os
from collections.abc import Callable, Iterable, Mapping
from typing import Self

from zxbasic import formats
from zxbasic.copying import duplicate, duplicate_with_size
from zxbasic.errors import ListingError, ZXBasicError, notify
from zxbasic.language import ast
from zxbasic.language.lines import join_line, split_program
from zxbasic.language.parser import parse_line
from zxbasic.language.syntax_error import BadSyntax
from zxbasic.machine.board import Board
from zxbasic.machine.deck import Deck, Folder
from zxbasic.models import model_named
from zxbasic.runtime.assembly import Assembly
from zxbasic.runtime.driver import Result, RunLimits
from zxbasic.source.allowed import Allowed, allowed_folders
from zxbasic.source.assets import Assets
from zxbasic.source.listing import read_typed
from zxbasic.source.source_map import SourceMap
from zxbasic.spectrum.hooks import Hooks
from zxbasic.spectrum.keys import KeysAndAnswers
from zxbasic.spectrum.outputs import Outputs
from zxbasic.views import Memory, VariablesView, evaluate

__all__ = ["Result", "Spectrum", "parse", "run"]


class Spectrum(KeysAndAnswers, Outputs, Hooks):
    """A Spectrum with no window. It runs flat out on its own clock; the same calls give the same bytes.

    `inputs` answers INPUT, one string an item. `skip_waits` makes PAUSE 0 return at once. `currah` and
    `kempston` attach the speech unit and the joystick. SAVE writes files only if given a `save_dir`,
    and LOAD looks in `load_dir` for what is not on the tape. A listing may read only its own folder and those
    of `allow`. `model` is "48" or "128"; left out, it is the 48K unless the program needs the other.

    >>> zx = Spectrum(inputs=["12"])
    >>> zx.enter("10 INPUT n: PRINT n*n")
    >>> zx.run().output
    '144\\n'
    """

    def __init__(
        self,
        inputs: Iterable[str] = (),
        skip_waits: bool = False,
        currah: bool = False,
        *,
        kempston: bool = False,
        save_dir: Folder = None,
        load_dir: Folder = None,
        allow: Allowed = (),
        model: str | int | None = None,
    ) -> None:
        answers = [inputs] if isinstance(inputs, str) else inputs
        board = Board(None if model is None else model_named(model))
        deck = Deck(save_dir, load_dir, allowed_folders(allow))
        self._parts = parts = Assembly(answers, skip_waits, currah, kempston, deck, board)
        self._loop, self._driver = parts.loop, parts.driver
        self.memory = Memory(parts.addresses, parts.supervisor.note_edit)
        self.variables = VariablesView(
            parts.variables, parts.environment.strings, parts.supervisor.note_edit, parts.expand_words
        )
        self._seconds_undone = 0.0
        self._mapped_at = 0.0  # on the Spectrum's clock; only a run since then can have outdated the map

    @property
    def model(self) -> str:
        """Which Spectrum this is at the moment: "48" or "128"."""
        return self._parts.board.model.name

    # Getting a program in

    def enter(
        self, text: str, max_statements: int | None = None, max_seconds: float | None = None
    ) -> Result | None:
        """Type in lines: numbered ones are stored, and others run at once. Returns the last one's result.

        Raises `ListingError`, and changes nothing, if any line is bad.
        """
        source_map = self._checked_map()
        typed = read_typed(
            text,
            names=self._parts.variables.names,
            source_map=source_map,
            assets=self.assets,
            allow=self.allow,
        )
        self._parts.model_choice.check(typed)
        for warning in typed.warnings:
            notify(warning)
        limits = RunLimits(max_statements, max_seconds).checked()
        if typed.assets.items:
            size = len(self._parts.program.area) + self._parts.variables.size
            if overlap := next(typed.assets.overlaps_with_program(size), None):
                raise ListingError.of(overlap)
            self._driver.add_assets(typed.assets)
        if typed.use_of_128k:
            self._parts.model_choice.use_128k(typed.use_of_128k)
        deleted = [number for number, body in dict(typed.entries).items() if number is not None and not body]
        self._keep_map(source_map.updated(typed.source_map, deleted))
        return self._driver.enter(typed.entries, limits)

    def load(
        self, path: str | os.PathLike[str], dialect: str | None = None, program: int | None = None
    ) -> None:
        """Take in a listing, a tape, a snapshot or a screen. Raises `FileError` or `ListingError`.

        `program` is the number in a tape's catalogue of the program to take in place of the first.
        """
        self.load_contents(formats.read(path, dialect, program, allow=self.allow), os.fspath(path))

    def load_bytes(
        self, data: bytes, name: str = "<bytes>", dialect: str | None = None, program: int | None = None
    ) -> None:
        """Take in a listing, a tape, a snapshot or a screen from a file's bytes. See `load`."""
        self.load_contents(formats.read_bytes(data, name, dialect, program, allow=self.allow), name)

    def load_contents(self, contents: formats.Loaded, name: str = "<contents>") -> None:
        """Take in a listing, a tape, a snapshot or a screen that `formats.read` has read already."""
        if isinstance(contents, formats.Listing):
            self._parts.model_choice.check(contents)
        self._end_recording()
        self._driver.load(contents, name)
        if isinstance(contents, formats.Listing):
            self._keep_map(contents.source_map)
            if contents.needs_its_variables and contents.autostart is None:
                self.autostart = 0
        elif not isinstance(contents, formats.Screen):
            self._keep_map(SourceMap())

    def insert_tape(self, blocks: Iterable[bytes]) -> None:
        """Change the tape, and nothing else. Its blocks wait for LOAD."""
        self._parts.deck.insert(list(blocks))

    @property
    def load_dir(self) -> Folder:
        """Where LOAD looks for what is not on the tape."""
        return self._parts.deck.load_dir

    @load_dir.setter
    def load_dir(self, folder: Folder) -> None:
        self._parts.deck.load_dir = folder

    @property
    def allow(self) -> tuple[str, ...]:
        """The folders from which a listing may take its includes and assets, besides its own."""
        return self._parts.deck.allow

    @property
    def lines(self) -> dict[int, bytes]:
        """The program's lines, tokenised, by number."""
        return {line.number: line.body for line in self._parts.program.lines}

    def replace_lines(self, lines: Mapping[int, bytes], source_map: SourceMap | None = None) -> None:
        """Lines that change lose their labels and their places in the source, unless a new map is given."""
        self._keep_map((source_map or self._checked_map()).without_changed(lines))
        self._driver.install(b"".join(join_line(*line) for line in sorted(lines.items())))

    @property
    def source_map(self) -> SourceMap:
        """Where the program's statements were written, and its labels. Lines that have changed are left out.

        >>> zx = Spectrum()
        >>> zx.enter("10 @start: CLS: PRINT 1/0")
        >>> report = zx.run().report
        >>> print(zx.source_map.locate(report.line, report.statement))
        <text>:1:17: in @start: PRINT 1/0
        """
        return self._parts.source_map.for_program(self.lines)

    def _checked_map(self) -> SourceMap:
        """The up-to-date source map. Checking it against the program is slow, and needed only after a run."""
        return self._parts.source_map if self.seconds == self._mapped_at else self.source_map

    def _keep_map(self, source_map: SourceMap) -> None:
        self._parts.source_map, self._mapped_at = source_map, self.seconds

    @property
    def autostart(self) -> int | None:
        """The line that `run` goes to, keeping the variables. With None, it is RUN."""
        return self._driver.autostart

    @autostart.setter
    def autostart(self, line: int | None) -> None:
        self._driver.autostart = line

    @property
    def assets(self) -> Assets:
        """What the listing's `#screen`, `#udg`, `#font` and `#code` gave. Setting this changes no memory."""
        return self._driver.assets

    @assets.setter
    def assets(self, assets: Assets) -> None:
        self._driver.assets = assets

    def listing(self) -> str:
        """The program as text that loads back to the same bytes."""
        return formats.list_program(self._parts.program.area)

    # Running

    def run(self, max_statements: int | None = None, max_seconds: float | None = None) -> Result:
        """RUN; or GO TO the autostart line; or carry on from a snapshot."""
        return self._with_recorded_commands(
            self._driver.run, RunLimits(max_statements, max_seconds).checked()
        )

    def resume(self, max_statements: int | None = None, max_seconds: float | None = None) -> Result:
        """Carry on after the status "limit" or "waiting", or with the line that `command_line` was reading.

        The limits count from this call. Where they fall makes no difference to what the program does.
        """
        return self._with_recorded_commands(self._resume, RunLimits(max_statements, max_seconds).checked())

    def _with_recorded_commands(self, go: Callable[[RunLimits], Result], limits: RunLimits) -> Result:
        """Run; and then, while a recording lasts, take the lines that were typed in it after the report.

        A front end with a viewer offers the command line itself.
        """
        if not self._is_replaying_unwatched:
            return go(limits)
        statements, seconds = self.statements, self.seconds
        result = go(limits)
        while result.status != "limit" and self._is_replaying_unwatched:
            result = self._take_command(limits.less(self.statements - statements, self.seconds - seconds))
        return self._driver.result() if self._is_at_command_line and not self.steps_to_play else result

    @property
    def _is_replaying_unwatched(self) -> bool:
        supervisor = self._parts.supervisor
        return self.steps_to_play > 0 and self._parts.key_player.is_replaying and not supervisor.is_watched

    @property
    def _is_at_command_line(self) -> bool:
        return self.editing and self._parts.command_line.is_open

    def _resume(self, limits: RunLimits) -> Result:
        if self._is_at_command_line and self.position is not None:
            self._parts.command_line.close()  # it was opened while a program was stopped
        return self._take_command(limits) if self._is_at_command_line else self._driver.resume(limits)

    def _take_command(self, limits: RunLimits) -> Result:
        """`command_line`, with a result even if nothing is run."""
        result, command_line = self.command_line(*limits) or self._driver.result(), self._parts.command_line
        return result._replace(status=command_line.status, report=None) if command_line.is_open else result

    def command_line(
        self, max_statements: int | None = None, max_seconds: float | None = None
    ) -> Result | None:
        """Edit one line on the Spectrum's own screen, then store it, or run it and give the result.

        If the time is up first, `editing` stays true, and the next call carries on with the same line.
        """
        limits, began = RunLimits(max_statements, max_seconds).checked(), self.seconds
        if (text := self.read_line(max_seconds)) is None:
            return None
        if (result := self.enter(text, *limits.less(0, self.seconds - began))) is None:
            self.show_program()
        return result

    def read_line(self, max_seconds: float | None = None) -> str | None:
        """The first half of `command_line`: a line that `enter` would take, or None if time is up first."""
        if not self._parts.command_line.is_open:
            self._driver.leave_statement()
        return self._parts.command_line.read(max_seconds, self._checked_map)

    def show_program(self) -> None:
        """Put the automatic listing on the screen, as `command_line` does after it has stored a line."""
        self._parts.command_line.show_program()

    def evaluate(self, expression: str) -> int | float | str:
        """The value of a BASIC expression, in no Spectrum time. Raises `EvaluationError` on a report.

        It may use the listing's defined words and labels.
        """
        source_map = self._checked_map() if "@" in expression else None
        return evaluate(
            self._parts.environment, self._parts.progress, self.expand_words(expression), source_map
        )

    def expand_words(self, text: str) -> str:
        """Some BASIC, with the text of each of the listing's defined words in place of the word."""
        return self._parts.expand_words(text)

    # Copies

    def copy(self) -> Self:
        """An independent machine at the same instant, even one that is stopped inside a statement.

        It has no front end, listeners, tracer or `inputs`, and what it SAVEs goes on its own tape.

        >>> zx = Spectrum()
        >>> zx.enter("INPUT n: PRINT n*n").status
        'waiting'
        >>> other = zx.copy()
        >>> zx.answer("3"), other.answer("4")
        (None, None)
        >>> zx.resume().output, other.resume().output
        ('9\\n', '16\\n')
        """
        return self.copy_with_size()[0]

    def copy_with_size(self) -> tuple[Self, int]:
        """A copy, and about how many bytes it takes."""
        if not self._loop.is_tracing:
            self._check_stopped("copied")
        copy = object.__new__(type(self))
        state, size = duplicate_with_size(vars(self))
        vars(copy).update(state)
        return copy, size

    def restore(self, copy: "Spectrum") -> None:
        """Make this machine as `copy` is, clock and held keys included. `copy` stays as it was.

        The front end, listeners, tracer, `inputs` and folders remain this machine's own.
        """
        self._check_stopped("restored")
        copy._check_stopped("copied")
        old, printer_listeners, played = self._parts, self.printer.listeners, self.seconds_played
        held_by_hosts = [
            (copy.memory, self.memory),
            (copy.variables, self.variables),
            (copy.printer, self.printer),
        ]
        vars(self).update(duplicate(vars(copy), reusing=held_by_hosts))
        self._parts.take_connections_from(old)
        self.printer.listeners, self._seconds_undone = printer_listeners, played - self.seconds

    def rewind(self, copy: "Spectrum") -> None:
        """`restore` for a person who is playing: a key script goes on, and repeats nothing.

        A recording does go back, since its keys suit only the frames that they were pressed in.
        """
        later = self._parts
        self.restore(copy)
        if later.supervisor.script and not self._parts.key_player.is_replaying:
            self._parts.key_player.carry_on_from(later.key_player)

    @property
    def seconds_played(self) -> float:
        """Seconds played since the machine was made, counting those that `restore` undid."""
        return self.seconds + self._seconds_undone

    def snapshot(self) -> formats.Snapshot:
        """The memory and registers from which a real Spectrum would carry on. This machine is not disturbed.

        A program that has not been run yet is started, as `run` would start it.
        """
        if not self._loop.is_tracing:
            self._check_stopped("saved")
        return self.copy()._parts.take_snapshot()

    def save_snapshot(self, path: str | os.PathLike[str]) -> None:
        """Write `snapshot` as a .z80, .szx or .sna file, for an emulator or `load`. Raises `FileError`."""
        from zxbasic.formats.conversion import snapshot_bytes
        from zxbasic.writing import write_output

        write_output(path, snapshot_bytes(self.snapshot(), path))

    def __copy__(self) -> Self:
        return self.copy()

    def __deepcopy__(self, memo: object) -> Self:
        return self.copy()

    def _check_stopped(self, verb: str) -> None:
        if self._loop.is_running or self._parts.supervisor.is_in_front_end:
            raise ZXBasicError(
                f"a Spectrum cannot be {verb} while it is running: call stop(), and do it then"
            )


def run(
    text: str,
    inputs: Iterable[str] = (),
    *,
    max_statements: int | None = None,
    max_seconds: float | None = None,
    skip_waits: bool = False,
    currah: bool = False,
    model: str | int | None = None,
    allow: Allowed = (),
) -> Result:
    """Enter `text` on a new machine and run it. Text without line numbers runs as direct commands.

    >>> run("PRINT 1/2-.5").output
    '2.3283064E-10\\n'
    """
    zx = Spectrum(inputs, skip_waits, currah, model=model, allow=allow)
    result = zx.enter(text, max_statements, max_seconds)
    return result._replace(output=zx.read_output()) if result else zx.run(max_statements, max_seconds)


def parse(text: str, dialect: str | None = None, *, allow: Allowed = ()) -> dict[int, list[ast.Statement]]:
    """A listing's syntax tree: the statements of each line, by its number. Raises `ListingError`.

    The nodes are the caller's own, to change at will.

    >>> parse("10 GO TO n")
    {10: [Command(keyword='GO TO', arguments=(Variable(name='n'),))]}
    """
    program = formats.read_listing(text, dialect=dialect, allow=allow).program
    try:
        return {number: [*map(ast.copied, parse_line(body))] for _, number, body in split_program(program)}
    except BadSyntax as error:
        raise ListingError("<text>", 1, 1, error.cause) from None
