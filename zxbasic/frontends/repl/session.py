"""One live machine, and what happens when BASIC is typed at it."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from zxbasic.errors import FileError, printable
from zxbasic.frontends.host.signals import handling
from zxbasic.frontends.host.values import value_text
from zxbasic.frontends.project.workspace import ProgramWorkspace
from zxbasic.frontends.repl.auto_numbering import AutoNumbering
from zxbasic.frontends.repl.console import Console
from zxbasic.reports import Report
from zxbasic.source.lister import list_statement, with_labels
from zxbasic.source.source_map import SourceMap
from zxbasic.spectrum import Result, Spectrum
from zxbasic.tools.debugger import Debugger, Place, Stop
from zxbasic.tools.debugger.code import FLAGS, CodeRow, would_return
from zxbasic.tools.debugger.expressions import keywords_in

if TYPE_CHECKING:
    from zxbasic.frontends.repl.terminal_front_end import TerminalFrontEnd

TYPED_FILE = "<text>"  # the file that messages give for typed lines
_REGISTERS_SHOWN = ("bc", "de", "hl", "ix", "sp")  # at each stop in machine code
_NOT_ERRORS = "09DHL"  # the codes of the reports for the end, STOP and BREAK
_FREE_DRAFT_SECONDS = 0.1  # that any script may spend on writing drafts
_DRAFT_SHARE = 0.1  # of its time, that it may spend besides
_MOST_PRINTED_LINES_HELD = 1000  # until the end of a run


class Session:
    """What the commands work on: the machine, its debugger, its file and the console.

    `terminal` is the machine's front end at a terminal. Through a pipe it is None.
    """

    def __init__(
        self, zx: Spectrum, console: Console, workspace: ProgramWorkspace, terminal: TerminalFrontEnd | None
    ) -> None:
        self.zx, self.console, self.workspace, self.terminal = zx, console, workspace, terminal
        self.debugger = Debugger(zx)
        self.auto_numbering = AutoNumbering(zx, console)
        self.last_report: Report | None = None
        self.left_waiting = False
        self.finished = False
        self._is_draft_stale = False
        self._began, self._seconds_on_drafts = time.monotonic(), 0.0
        self._traced_map: SourceMap | None = None  # kept for one run, as it is slow to get for each statement
        self._printed: list[str] = []  # lines from the printer that are yet to be shown
        zx.printer.listeners.append(self._note_printed)
        workspace.on_draft_left, workspace.is_piped = self._mention_draft, console.is_piped

    def line_number(self, typed: str) -> int:
        """The line for a number or a label. Raises ZXBasicError if there is no such label."""
        return self.zx.source_map.line_of(typed) if typed.startswith("@") else int(typed)

    def store(self, text: str) -> None:
        """Store or delete numbered lines. Raises ListingError, and changes nothing, if any is bad."""
        if result := self._enter_leaving_code(text):
            self._show_end(result)
        self.note_edit()

    def enter(self, command: str) -> None:
        """Run a direct command."""
        if not (result := self.debugger.enter_beside_code(command)):
            return self.run(partial(self._enter_leaving_code, command))
        self.console.write(result.output)
        if result.report and result.report.is_error:
            self.console.say(str(result.report), "failure")
        return None

    def _enter_leaving_code(self, text: str) -> Result | None:
        if self.zx.z80 and keywords_in(self.zx, text) != ["CONTINUE"]:
            fate = "has been run to its end" if would_return(self.zx) else "has been abandoned"
            self.console.say(f"The machine code that was stopped {fate}.", "note")
        return self.debugger.enter(text)

    def note_edit(self) -> None:
        """Lines have been stored or deleted: drop the breakpoints of those that went, and keep a draft."""
        breakpoints = self.debugger.breakpoints
        lines = self.zx.lines if breakpoints else {}
        for place in [place for place in breakpoints if place[0] not in lines]:
            del breakpoints[place]
        self._is_draft_stale = True
        self.keep_draft_sparingly()

    def keep_draft(self) -> None:
        """Write the draft, if the program has been edited since it was last written."""
        is_stale, self._is_draft_stale = self._is_draft_stale, False
        began = time.monotonic()
        try:
            if is_stale:
                self.workspace.note_edit()
        except FileError as error:
            self.console.say(f"No draft of this change could be kept: {error}", "error")
        self._seconds_on_drafts += time.monotonic() - began

    def keep_draft_sparingly(self) -> None:
        """Write the draft, unless piped lines are coming so fast that drafts would take most of the time."""
        allowed = _FREE_DRAFT_SECONDS + _DRAFT_SHARE * (time.monotonic() - self._began)
        if self._seconds_on_drafts <= allowed or not self.console.is_piped or self.workspace.is_empty:
            self.keep_draft()
        elif self._is_draft_stale:
            self.workspace.postpone_draft()

    def run(self, go: Callable[[], Result | None]) -> None:
        """Let the machine run, with Ctrl-C as BREAK, and say how it ended."""
        self._traced_map = None
        with self._running():
            result = go()
        if result:
            self._show_end(result)
        if self.workspace.note_run():
            self._is_draft_stale = False
            self.debugger.breakpoints.clear()

    def go_back(self, go: Callable[[], None]) -> None:
        """Let the debugger go back, and say where to. Ctrl-C meanwhile leaves the machine as it was."""
        go()
        self._printed, self.left_waiting = [], False
        self.workspace.note_run()
        if self.debugger.stop:
            self._show_stop(self.debugger.stop)
        self.show_watches()

    def open(self, path: Path, draft: bool = False, program: int | None = None) -> None:
        before, code_before = self.zx.lines, self.zx.source_map.assembly
        if draft:
            self.workspace.recover(path)
        else:
            self.workspace.open(path, program)
        self.zx.load_dir = Path() if draft else path.parent
        self.debugger.forget_run()
        if self.zx.lines != before:
            self.debugger.breakpoints.clear()
        if self.zx.lines != before or self.zx.source_map.assembly != code_before:
            self.debugger.code_breakpoints.clear()
        self.console.say(f"Opened {path}: {counted(len(self.zx.lines), 'line')}.", "note")
        if (line := self.zx.autostart) is not None:
            self.console.say(f"It starts at line {line}: type GO TO {line}, or .continue", "note")

    def _mention_draft(self, draft: Path) -> None:
        with suppress(OSError):  # the terminal may have hung up
            self.console.say(f"Unsaved lines are kept in {draft}\n.recover brings them back.", "note")

    def show_place(self, place: Place, heading: str = "", source_map: SourceMap | None = None) -> None:
        source_map = source_map or self.zx.source_map
        text = with_labels(list_statement(self.debugger.statement_at(place)), place[0], source_map)
        self.console.say(f"{heading}{place_text(place, source_map)}  {text}".rstrip(), "basic")

    def show_instruction(self, address: int, heading: str = "") -> None:
        code = self.debugger.code
        self.console.say(
            f"{heading}{code.name_of(address)}  {instruction_text(code.row_at(address))}", "basic"
        )

    def show_registers(self) -> None:
        registers = self.debugger.registers
        pairs = " ".join(f"{name.upper()}={registers[name]:04X}" for name in _REGISTERS_SHOWN)
        flags = " ".join(flag for flag in FLAGS if registers[flag])
        self.console.say(f"  A={registers['a']:02X} {pairs}  {flags}".rstrip(), "basic")

    def show_watches(self) -> None:
        for expression, value in self.debugger.watched().items():
            self.console.say(f"  {expression} = {value_text(value)}", "basic")

    def trace(self, line: int, statement: int) -> None:
        self.console.write(self.zx.read_output())
        self._traced_map = self._traced_map or self.zx.source_map
        self.show_place((line, statement), "  ", self._traced_map)

    @contextmanager
    def _running(self) -> Iterator[None]:
        with handling(self._press_break, "SIGINT"):
            if self.terminal:
                self.terminal.begin_run()
            try:
                yield
            finally:
                if self.terminal:
                    self.terminal.end_run()
                self.console.write(self.zx.read_output())

    def _press_break(self, *_: object) -> None:
        self.zx.press_break()
        self.console.is_mid_row |= self.terminal is not None  # the terminal has echoed ^C

    def _show_end(self, result: Result) -> None:
        self._show_printer()
        self.left_waiting = result.status == "waiting"
        if self.debugger.stop:
            self._show_stop(self.debugger.stop)
        elif report := result.report:
            self.last_report = report
            self.console.say(str(report), "text" if report.code in _NOT_ERRORS else "failure")
            if report.code not in _NOT_ERRORS:
                self._show_source(report)
        elif crash := self.zx.crash:
            self.console.say(str(crash), "failure")
        elif result.status != "reset":
            place = self.debugger.place
            state = "Left waiting" if self.left_waiting else "Stopped"
            self.console.say(
                f"{state} at {place_text(place, self.zx.source_map)}; CONTINUE carries on."
                if place
                else f"{state}.",
                "note",
            )
        if self.debugger.stop or (result.report and result.report.line):
            self.show_watches()

    def _show_source(self, report: Report) -> None:
        """Where an error is in the program's file. A line that was typed here has no other place."""
        location = self.zx.source_map.locate(report.line, report.statement) if report.line else None
        if location and location.span.file != TYPED_FILE:
            self.console.say(str(location), "note")

    def _show_stop(self, stop: Stop) -> None:
        if stop.error:
            self.console.say(f"The condition {stop.condition} gave {value_text(stop.error)}.", "error")
        elif stop.reason == "condition":
            self.console.say(f"{stop.condition} has become true.")
        elif stop.reason == "start":
            self.console.say("This is as far back as the history goes.", "note")
        heading = "Breakpoint " * (stop.reason == "breakpoint")
        if stop.reason == "crash":
            self.console.say(str(self.zx.crash), "failure")
            self.console.say("Stopped just before the reset: .back goes to that instruction.", "note")
        elif stop.reason == "stray":
            self.console.say("Stopped: .back goes to that RET, and .continue carries on.", "note")
        elif stop.address is None:
            self.show_place((stop.line, stop.statement), heading)
        else:
            self.show_instruction(stop.address, heading)
            self.show_registers()

    def _note_printed(self, rows: Sequence[bytes], lines: Sequence[str]) -> None:
        self._printed += lines
        if len(self._printed) >= _MOST_PRINTED_LINES_HELD:
            self.console.write(self.zx.read_output())
            self._show_printer()

    def _show_printer(self) -> None:
        printed, self._printed = self._printed, []
        for row in printed:
            self.console.say(f"printer: {row}")


def counted(count: int, noun: str) -> str:
    """A number with its noun, such as "1 line" or "2 lines"."""
    return f"{count} {noun}{'s' * (count != 1)}"


def place_text(place: Place, source_map: SourceMap) -> str:
    """A line and statement as in a report, where a direct command is line 0, and the nearest label."""
    label = source_map.label_of(place[0])
    return f"{max(place[0], 0)}:{place[1]}" + f" in @{label}" * bool(label)


def instruction_text(row: CodeRow) -> str:
    """An instruction, with the file and row of its source if it has one."""
    source = row.source if row.source and row.source.file != TYPED_FILE else None
    return printable(f"{row.text}  ; {Path(source.file).name}:{source.row}" if source else row.text)
