"""Typing at the Spectrum's own screen, as on the real machine but with keywords spelled out."""

from contextlib import suppress
from dataclasses import dataclass

from zxbasic import formats
from zxbasic.errors import ListingError
from zxbasic.language.charset import encode
from zxbasic.machine.display import COLUMNS, ROWS
from zxbasic.machine.keyboard import DOWN, UP
from zxbasic.machine.memory import set_word, word
from zxbasic.machine.sysvars import E_PPC, SCR_CT
from zxbasic.reports import BasicError
from zxbasic.runtime.execution.loop import RunLoop
from zxbasic.runtime.routines.editor import BREAK, EDIT, ENTER_KEY, Editor
from zxbasic.runtime.routines.output.channels import SYSTEM_KEYBOARD, SYSTEM_SCREEN, Channels
from zxbasic.runtime.routines.output.listing import Lister
from zxbasic.runtime.state.program import Line, Program
from zxbasic.runtime.state.progress import EditLine, Progress
from zxbasic.runtime.state.variables import Variables
from zxbasic.runtime.supervisor import Supervisor
from zxbasic.runtime.suspension import Status, Suspended, Task, if_suspended, in_turn
from zxbasic.source.listing import Entry

_LISTING_ROWS = ROWS - 2


@dataclass(eq=False, repr=False)
class CommandLine:
    """Reads lines at the keyboard, and shows the program between them."""

    memory: bytearray
    program: Program
    variables: Variables
    progress: Progress
    supervisor: Supervisor
    channels: Channels
    editor: Editor
    lister: Lister
    loop: RunLoop

    def __post_init__(self) -> None:
        self._tasks: list[Task] = []  # what is left of reading a line
        self.status: Status = "limit"  # why it was left

    @property
    def is_open(self) -> bool:
        """Whether a line is being read. Running anything else ends that."""
        return bool(self._tasks) and self.supervisor.is_editing and not self.loop.unfinished

    def read_entries(self, max_seconds: float | None) -> list[Entry] | None:
        """Edit a line until it is good. None if the run must stop first; the next call then carries on."""
        tasks, self._tasks = self._tasks if self.is_open else [Task(self._await_first_key)], []
        self.supervisor.set_limit(max_seconds)
        try:
            entries: list[Entry] = in_turn(*tasks)
        except Suspended as suspension:
            self._tasks, self.status = suspension.tasks, suspension.status
            return None
        self.progress.edit_line = None
        return entries

    def _await_first_key(self) -> list[Entry]:
        """The report stays on the screen until then."""
        with if_suspended(self._await_first_key):
            self.editor.wait_for_key()
        return self._edit(self._fresh_line())

    def _edit(self, typed: EditLine) -> list[Entry]:
        """Up and down move the current line. EDIT, and ENTER on an empty line, are as on a Spectrum."""
        while True:
            with if_suspended(self._edit, typed):
                key = self.editor.edit(typed)
            if key == ENTER_KEY:
                try:
                    entries = formats.read_typed(typed.text, names=self.variables.names).entries
                    self.channels.clear_lower()
                    return entries
                except ListingError as error:
                    self.editor.refuse(typed, error.column - 1)
            elif key == BREAK:
                typed.set_text("")
            elif key == EDIT or not typed.text:
                typed = self._choose_line(key)

    def show_program(self) -> None:
        """The automatic listing: a screenful that has the current line in it."""
        lines, current = self.program.lines, self._current_line()
        first = current.index if current else 0
        rows = _rows(lines[first]) if lines else 0
        while first and rows + _rows(lines[first - 1]) <= _LISTING_ROWS:
            first -= 1
            rows += _rows(lines[first])

        self.channels.clear_screen()
        self.channels.open(SYSTEM_SCREEN)
        self.memory[SCR_CT] = 255
        # A line with bad control codes in it ends the listing, as it does on a Spectrum.
        with suppress(BasicError), self.channels.without_waiting():
            for line in lines[first:]:
                if line is not current and self.channels.upper.row + _rows(line) > _LISTING_ROWS:
                    break
                self.lister.list_line(line)
        self.channels.open(SYSTEM_KEYBOARD)

    def _choose_line(self, key: str) -> EditLine:
        current = self._current_line()
        if current and key in (UP, DOWN):
            lines = self.program.lines
            index = current.index + (1 if key == DOWN else -1)
            set_word(self.memory, E_PPC, lines[max(0, min(index, len(lines) - 1))].number)
            self.show_program()
        typed = self._fresh_line()
        if current and key == EDIT:
            typed.set_text(formats.list_line(current.number, current.body).strip())
        return typed

    def _fresh_line(self) -> EditLine:
        self.channels.clear_lower()
        line = self.progress.edit_line = self.editor.new_line()
        return line

    def _current_line(self) -> Line | None:
        return self.program.find(word(self.memory, E_PPC)) or next(reversed(self.program.lines), None)


def _rows(line: Line) -> int:
    """At least as many rows as a line takes on the screen."""
    return (len(encode(formats.list_line(line.number, line.body).strip())) + 4) // COLUMNS + 1
