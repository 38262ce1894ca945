"""`Spectrum`, which puts the parts together, and the `Result` of running it."""

import os
from collections.abc import Callable, Iterable, Mapping
from math import isnan
from typing import TYPE_CHECKING, NamedTuple

from zxbasic import formats
from zxbasic.errors import EvaluationError, ListingError, notify
from zxbasic.formats.listing import Entry
from zxbasic.formats.tape import first_program
from zxbasic.language import ast
from zxbasic.language.keywords import CODES
from zxbasic.language.lines import join_line, split_program
from zxbasic.language.parser import BadSyntax, check_expression, check_line, parse_line
from zxbasic.machine import display
from zxbasic.machine.beeper import Sound, Tone
from zxbasic.machine.clock import FLASH_FRAMES, FrontEnd
from zxbasic.machine.deck import Deck, Folder
from zxbasic.machine.memory import UDG_COUNT, set_word, word
from zxbasic.machine.printer import Printer
from zxbasic.machine.sysvars import DIRECT_LINE, E_PPC, UDG
from zxbasic.reports import BasicError, Code, Report
from zxbasic.runtime.compiler.expressions import Compiler
from zxbasic.runtime.loop import Loop, Tracer, deep_recursion
from zxbasic.runtime.runtime import Runtime
from zxbasic.runtime.supervisor import Status, Suspended
from zxbasic.views import Memory, VariablesView, to_text

if TYPE_CHECKING:
    from zxbasic.machine.speech import Utterance

_RUN = bytes([CODES["RUN"]])


class Result(NamedTuple):
    """How a stretch of running ended. `output`, `seconds` and `statements` count from the run's start."""

    status: Status
    report: Report | None
    output: str
    seconds: float
    statements: int


class Spectrum:
    """A 48K Spectrum with no window. It runs flat out on its own clock, and the same calls give the same bytes.

    `inputs` answers INPUT, one string an item. `skip_waits` makes PAUSE 0 return at once. `currah` and
    `kempston` attach the speech unit and the joystick. SAVE writes files only if given a `save_dir`,
    and LOAD looks in `load_dir` for what is not on the tape.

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
    ) -> None:
        answers = [inputs] if isinstance(inputs, str) else inputs
        self._rt = Runtime(answers, skip_waits, currah, kempston, Deck(save_dir, load_dir))
        self._loop = Loop(self._rt)
        self._start: Callable[[], None] = lambda: self._command(_RUN)
        self._has_run = False
        self.memory = Memory(self._rt)
        self.variables = VariablesView(self._rt)

    # Getting a program in

    def enter(
        self, text: str, max_statements: int | None = None, max_seconds: float | None = None
    ) -> Result | None:
        """As if typed: numbered lines are stored, and others run at once. Returns the last one's result.

        Raises `ListingError`, and changes nothing, if any line is bad.
        """
        typed = formats.read_typed(text, names=self._names())
        for warning in typed.warnings:
            notify(warning)
        return self._take(typed.entries, max_statements, max_seconds)

    def load(self, path: str | os.PathLike[str], dialect: str | None = None) -> None:
        """Take in a listing, a tape, a snapshot or a screen. Raises `FileError` or `ListingError`."""
        self._load(formats.read(path, dialect), os.fspath(path))

    def load_bytes(self, data: bytes, name: str = "<bytes>", dialect: str | None = None) -> None:
        """The same, for a file's contents."""
        self._load(formats.read_bytes(data, name, dialect), name)

    @property
    def lines(self) -> dict[int, bytes]:
        """The program's lines, tokenised, by number."""
        return {line.number: line.body for line in self._rt.program.lines}

    def replace_lines(self, lines: Mapping[int, bytes]) -> None:
        self._install(b"".join(join_line(*line) for line in sorted(lines.items())))

    def listing(self) -> str:
        """The program as text that loads back to the same bytes."""
        return formats.list_program(self._rt.program.area)

    # Running

    def run(self, max_statements: int | None = None, max_seconds: float | None = None) -> Result:
        """RUN; or GO TO the autostart line; or carry on from a snapshot."""
        _check_limits(max_statements, max_seconds)
        if self.observer:
            self._rt.program.reindex()
        self._restart_counts()
        self._start()
        self._restart_counts()
        return self.resume(max_statements, max_seconds)

    def resume(self, max_statements: int | None = None, max_seconds: float | None = None) -> Result:
        """Carry on after the status "limit" or "waiting". The limits count from this call."""
        _check_limits(max_statements, max_seconds)
        rt, loop = self._rt, self._loop
        loop.go(max_statements, max_seconds)
        if loop.status == "reset":
            self._start = lambda: self._command(_RUN)
        output = rt.channels.upper.transcript.text
        return Result(loop.status, loop.report, output, rt.clock.seconds - rt.began, rt.executed)

    def command_line(self) -> Result | None:
        """With a front end: edit one line on the Spectrum's own screen, then store it or run it."""
        from zxbasic.runtime.command_line import read_entries, show_program

        entries = read_entries(self._rt)
        result = self._take(entries or [], None, None)
        if entries is not None and result is None:
            show_program(self._rt)
        return result

    def evaluate(self, expression: str) -> int | float | str:
        """The value of a BASIC expression. It takes no Spectrum time. Raises `EvaluationError` on a report."""
        rt = self._rt
        try:
            node = check_expression(formats.tokenise(expression, self._names()))
        except BadSyntax as error:
            raise ListingError("<expression>", 1, 1, error.cause, expression, error.hint) from None
        except ValueError as error:
            raise ListingError("<expression>", 1, 1, str(error), expression) from None
        work, depth, litter = rt.clock.work, len(rt.calls), rt.litter
        try:
            with deep_recursion():
                value = Compiler(rt).expression(node).closure(rt.clock)()
        except (BasicError, RecursionError, Suspended) as error:
            raise EvaluationError(Report.numbered(getattr(error, "code", Code.OUT_OF_MEMORY), 0, 1)) from None
        finally:
            rt.clock.work, rt.calls[depth:], rt.litter = work, [], litter
        return to_text(value) if isinstance(value, bytes) else value

    # Keys and answers

    def hold(self, *keys: str) -> None:
        """These keys are down from now on, and no others: "a"-"z", "0"-"9", ENTER, SPACE, CAPS, SYMBOL."""
        self._rt.interrupt.catch_up()
        self._rt.keyboard.hold(keys)
        if self._rt.keyboard.break_held:
            self._rt.clock.ring()

    def type(self, text: str) -> None:
        """Queue text for INPUT or the command line, with "\\n" for ENTER."""
        self._rt.keyboard.typed.extend(text)

    def answer(self, *answers: str) -> None:
        """Supply more answers for INPUT."""
        self._rt.queued_answers.extend(answers)

    def joystick(self, *directions: str) -> None:
        """Push the Kempston joystick: "up", "down", "left", "right", "fire"."""
        self._rt.ports.push_joystick(directions)

    def press_break(self) -> None:
        """Press BREAK. This is safe in a signal handler."""
        self._rt.supervisor.press_break()

    # Looking and listening

    @property
    def display(self) -> bytes:
        """The display file and the attributes: 6,912 bytes."""
        return bytes(self._rt.memory[display.DISPLAY : display.DISPLAY_END])

    @property
    def border(self) -> int:
        return self._rt.ports.border

    @property
    def flash(self) -> bool:
        """Whether flashing cells have their ink and paper exchanged at this moment."""
        return bool(self._rt.clock.frame & FLASH_FRAMES)

    @property
    def seconds(self) -> float:
        """Time on the Spectrum's clock since it was made."""
        return self._rt.clock.seconds

    @property
    def tones(self) -> list[Tone]:
        """Each BEEP as the ROM plays it. Starts count from the start of its run."""
        return list(self._rt.beeper.tones)

    @property
    def speech(self) -> "list[Utterance]":
        """What the Currah MicroSpeech has been given to say."""
        return list(self._rt.currah.utterances) if self._rt.currah else []

    @property
    def printer(self) -> Printer:
        return self._rt.printer

    @property
    def tape(self) -> list[bytes]:
        """The blocks of the inserted tape, with all that SAVE has added. See `formats.tap_bytes`."""
        return list(self._rt.deck.blocks)

    @property
    def load_dir(self) -> Folder:
        """Where LOAD looks for what is not on the tape."""
        return self._rt.deck.load_dir

    @load_dir.setter
    def load_dir(self, folder: Folder) -> None:
        self._rt.deck.load_dir = folder

    @property
    def question(self) -> str:
        """What the current INPUT has printed."""
        return self._rt.channels.lower.text

    def read_output(self) -> str:
        """The text printed to the upper screen since the last call."""
        return self._rt.channels.upper.transcript.read()

    def screen_text(self) -> list[str]:
        """The screen as 24 strings. UDGs are circled capitals; a cell that is no character is shaded."""
        graphics = self._rt.addresses.read(word(self._rt.memory, UDG), 8 * UDG_COUNT)
        return display.read_text(self.display, graphics)

    def screenshot(self, path: str | os.PathLike[str], scale: int = 1) -> None:
        """Write the screen and its border as a PNG."""
        from zxbasic.formats.folder import write_safely

        write_safely(path, self._png(scale), backup=False)

    def _repr_png_(self) -> bytes:
        return self._png(scale=2)

    # For front ends

    def attach(self, front_end: FrontEnd | None) -> None:
        """Have a front end called as frames pass."""
        self._rt.supervisor.attach(front_end)

    def listen(self, listener: Callable[[Sound], None]) -> None:
        """Have `listener` called as each sound begins. Its times are on the clock of `seconds`."""
        self._rt.beeper.listeners.append(listener)

    def stop(self) -> None:
        """From a front end's frame: end this stretch of running soon, with the status "limit"."""
        self._rt.supervisor.stop()

    @property
    def idle(self) -> bool:
        """Whether it is in a wait that only a key will end."""
        return self._rt.supervisor.idle

    @property
    def editing(self) -> bool:
        """Whether INPUT or the command line is waiting for `type`."""
        return self._rt.is_editing

    @property
    def edit_line(self) -> str:
        """What has been typed for INPUT so far. An answer that is refused stays here."""
        return self._rt.editor.text if self._rt.editor else ""

    # For tools

    @property
    def tracer(self) -> Tracer | None:
        """Called with the line and statement number before each statement. True stops the run there."""
        return self._loop.tracer

    @tracer.setter
    def tracer(self, tracer: Tracer | None) -> None:
        self._loop.tracer = tracer
        self._rt.clock.ring()

    @property
    def observer(self) -> Callable[[ast.Statement], None] | None:
        """Called with each statement's tree when a run first reaches it."""
        return self._rt.observer

    @observer.setter
    def observer(self, observer: Callable[[ast.Statement], None] | None) -> None:
        self._rt.observer = observer
        self._rt.program.reindex()  # so that it hears of statements that are compiled already

    @property
    def position(self) -> tuple[int, int] | None:
        """The line and statement that `resume` would run next. A direct command is line -2."""
        statement = self._loop.next
        return (statement.line.label, statement.number) if statement else None

    @property
    def gosub_stack(self) -> list[tuple[int, int]]:
        """The line and statement that each RETURN will go to, innermost last."""
        stack = self._rt.variables.gosub_stack
        return [(-2 if place.line == DIRECT_LINE else place.line, place.statement) for place in stack]

    def _names(self) -> list[str]:
        return [variable.name for variable in self._rt.variables.order]

    def _png(self, scale: int) -> bytes:
        from io import BytesIO

        from zxbasic.machine.picture import image

        stream = BytesIO()
        image(self.display, self.border, self.flash, scale).save(stream, "PNG")
        return stream.getvalue()

    def _restart_counts(self) -> None:
        rt, self._has_run = self._rt, True
        rt.began, rt.executed = rt.clock.seconds, 0
        rt.channels.upper.transcript.restart()

    def _command(self, command: bytes) -> None:
        """Run the one statement that starts the program. It is not counted, timed or traced."""
        loop = self._loop
        tracer, loop.tracer = loop.tracer, None
        loop.begin(command)
        loop.go(max_statements=1)
        loop.tracer = tracer

    def _take(
        self, entries: list[Entry], max_statements: int | None, max_seconds: float | None
    ) -> Result | None:
        result, edits = None, {}
        for index, (number, body) in enumerate(entries, 1):
            if number is None:
                result = self._run_direct(body, max_statements, max_seconds)
                if result.status in ("limit", "waiting"):
                    break
                continue
            edits[number] = body
            if index == len(entries) or entries[index].number is None:
                if not self._edit(edits):
                    return self.resume()
                edits = {}
        return result

    def _edit(self, edits: dict[int, bytes]) -> bool:
        set_word(self._rt.memory, E_PPC, next(reversed(edits)))
        lines = [(line.number, line.body) for line in self._rt.program.lines if line.number not in edits]
        lines += [(number, body) for number, body in edits.items() if body]
        return self._install(b"".join(join_line(*line) for line in sorted(lines, key=lambda line: line[0])))

    def _run_direct(self, command: bytes, max_statements: int | None, max_seconds: float | None) -> Result:
        """A program that was only paused stays so, unless the command goes into it."""
        _check_limits(max_statements, max_seconds)
        rt, loop = self._rt, self._loop
        paused = loop.next if loop.next and loop.next.line.number != DIRECT_LINE else None
        if paused:
            loop.note_continue(paused.line.number, paused.number)
        elif self.observer:
            rt.program.reindex()
        self._restart_counts()
        loop.begin(command)
        result = self.resume(max_statements, max_seconds)
        if paused and result.report and result.report.line == 0:
            loop.start_at(rt.program.current_form(paused))
        return result

    def _install(self, program: bytes, variables: bytes | None = None) -> bool:
        """A program that does not fit leaves the old one, and report 4 now and from the next `run`."""
        try:
            self._rt.install(program, variables)
        except BasicError:
            notify(f"the program needs {len(program) + len(variables or b''):,} bytes, which do not fit")
            start = self._start

            def refuse() -> None:
                self._start, self._rt.current = start, None
                self._loop.end(Code.OUT_OF_MEMORY)

            refuse()
            self._start = refuse
            return False
        return True

    def _load(self, loaded: formats.Loaded, name: str) -> None:
        rt = self._rt
        if isinstance(loaded, formats.Snapshot):
            from zxbasic.runtime.snapshots import restore

            self._start = restore(rt, self._loop, loaded, name)
            return
        if isinstance(loaded, formats.Screen):
            rt.addresses.write(display.DISPLAY, loaded.data)
            if not rt.program.lines:
                self._start = self._loop.stand_by
            return

        for warning in loaded.warnings:
            notify(warning)
        blocks = loaded.blocks if isinstance(loaded, formats.Tape) else []
        index = first_program(blocks)
        if blocks and index is None:
            rt.deck.insert(blocks)
            if not rt.program.lines:
                notify(f"{name} holds no BASIC program; its blocks wait for LOAD")
            return
        listing = formats.program_of(loaded, name)
        if self._has_run:
            rt.power_up()
        self._loop.stand_by()
        rt.deck.insert(blocks, 0 if index is None else index + 2)
        command = (
            _RUN if listing.autostart is None else check_line(b"%c%d" % (CODES["GO TO"], listing.autostart))
        )
        self._start = lambda: self._command(command)
        self._install(listing.program, listing.variables)


def _check_limits(*limits: float | None) -> None:
    if any(limit is not None and (isnan(limit) or limit < 0) for limit in limits):
        raise ValueError("max_statements and max_seconds cannot be negative")


def run(
    text: str,
    inputs: Iterable[str] = (),
    *,
    max_statements: int | None = None,
    max_seconds: float | None = None,
    skip_waits: bool = False,
    currah: bool = False,
) -> Result:
    """Enter `text` on a new machine and run it. Text without line numbers runs as direct commands.

    >>> run("PRINT 1/2-.5").output
    '2.3283064E-10\\n'
    """
    zx = Spectrum(inputs, skip_waits, currah)
    result = zx.enter(text, max_statements, max_seconds)
    return result._replace(output=zx.read_output()) if result else zx.run(max_statements, max_seconds)


def parse(text: str, dialect: str | None = None) -> dict[int, list[ast.Statement]]:
    """A listing's syntax tree: the statements of each line, by its number. Raises `ListingError`.

    >>> parse("10 GO TO n")
    {10: [Command(keyword='GO TO', arguments=(Variable(name='n'),))]}
    """
    program = formats.read_listing(text, dialect=dialect).program
    try:
        return {number: parse_line(body) for _, number, body in split_program(program)}
    except BadSyntax as error:
        raise ListingError("<text>", 1, 1, error.cause) from None
