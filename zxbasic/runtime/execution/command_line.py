"""Typing at the Spectrum's own screen, as on the real machine but with keywords spelled out."""

import textwrap
from collections.abc import Callable
from contextlib import suppress

from zxbasic.errors import ListingError
from zxbasic.language.charset import encode
from zxbasic.machine.clock import Clock
from zxbasic.machine.display import COLUMNS, ROWS
from zxbasic.machine.keyboard import DOWN, EDIT, PAGE_DOWN, PAGE_UP, UP
from zxbasic.machine.memory import set_word, word
from zxbasic.reports import BasicError
from zxbasic.runtime import MachinePart
from zxbasic.runtime.execution.loop import RunLoop
from zxbasic.runtime.routines.editor import BREAK, ENTER_KEY, Editor
from zxbasic.runtime.routines.model_choice import ModelChoice
from zxbasic.runtime.routines.output.channels import SYSTEM_KEYBOARD, SYSTEM_SCREEN, Channels
from zxbasic.runtime.routines.output.listing import Lister
from zxbasic.runtime.state.lines import Line
from zxbasic.runtime.state.program import Program
from zxbasic.runtime.state.progress import EditLine, Progress
from zxbasic.runtime.state.variables import Variables
from zxbasic.runtime.supervisor import Supervisor
from zxbasic.runtime.suspension import Status, Suspended, Task, if_suspended, in_turn
from zxbasic.source.lister import editable_line, list_line
from zxbasic.source.listing import read_typed
from zxbasic.source.source_map import SourceMap
from zxbasic.sysvars import E_PPC, SCR_CT

# The automatic listing
#
# The screenful of the program that is shown while lines are being typed, with `>` at the current line.

_LISTING_ROWS = ROWS - 2
_NUMBER_COLUMNS = 5  # the line number, and the cursor or a space


class AutomaticListing(MachinePart):
    """The listing between typed lines. It scrolls only to show the current line, and takes no time."""

    memory: bytearray
    clock: Clock
    program: Program
    channels: Channels
    lister: Lister

    def __post_init__(self) -> None:
        self._top = 0  # the number of the first line that was last shown

    @property
    def current_line(self) -> Line | None:
        return self.program.find(word(self.memory, E_PPC)) or next(reversed(self.program.lines), None)

    def move_cursor(self, count: int) -> None:
        """Make a later line the current one; or an earlier, if `count` is negative."""
        if current := self.current_line:
            lines = self.program.lines
            set_word(self.memory, E_PPC, lines[max(0, min(current.index + count, len(lines) - 1))].number)

    def show(self) -> None:
        self.move_cursor(0)  # the current line may have been deleted
        with self.clock.stopped():
            self.channels.clear_screen()
            self.channels.open(SYSTEM_SCREEN)
            self.memory[SCR_CT] = 255
            # A line with bad control codes in it ends the listing, as it does on a Spectrum.
            with suppress(BasicError), self.channels.without_waiting():
                for line in self._lines_to_show():
                    self.lister.list_line(line)
            self.channels.open(SYSTEM_KEYBOARD)

    def _lines_to_show(self) -> list[Line]:
        """The current line; those above it as far as the old top; those below; then more above."""
        lines, current = self.program.lines, self.current_line
        if current is None:
            return []
        first, end, room = current.index, current.index + 1, _LISTING_ROWS - _rows(current)
        while first and lines[first - 1].number >= self._top and _rows(lines[first - 1]) <= room:
            first, room = first - 1, room - _rows(lines[first - 1])
        while end < len(lines) and _rows(lines[end]) <= room:
            end, room = end + 1, room - _rows(lines[end])
        while first and end == len(lines) and _rows(lines[first - 1]) <= room:
            first, room = first - 1, room - _rows(lines[first - 1])
        self._top = lines[first].number
        return lines[first:end]


def _rows(line: Line) -> int:
    """At least as many rows as a line takes on the screen."""
    statements = list_line(line.number, line.body).strip().partition(" ")[2]
    return (_NUMBER_COLUMNS + len(encode(statements))) // COLUMNS + 1


_CURSOR_MOVES = {UP: -1, DOWN: 1, PAGE_UP: -10, PAGE_DOWN: 10}  # in lines
_COMMANDS_KEPT = 50
_MOST_ROWS_OF_CAUSE = 5


class _History:
    """The latest direct commands, and how far back among them the user has gone."""

    def __init__(self) -> None:
        self._commands: list[str] = []
        self.start_again()

    def start_again(self) -> None:
        self.recalled: str | None = None
        self._typed = ""  # what the line held before the first Up

    def add(self, command: str) -> None:
        self._commands = [*(each for each in self._commands if each != command), command][-_COMMANDS_KEPT:]

    def step(self, text: str, direction: int) -> str:
        """The previous or next command that starts with what was typed. After the last comes the typing."""
        if text != self.recalled:
            self._typed = text
        start = self._typed.lower()
        choices = [each for each in self._commands if each.lower().startswith(start) and each != self._typed]
        choices.append(self._typed)
        self.recalled = choices[max(0, min(choices.index(text) + direction, len(choices) - 1))]
        return self.recalled

    @property
    def is_empty(self) -> bool:
        return not self._commands


class CommandLine(MachinePart):
    """Reads lines at the keyboard, and shows the program between them."""

    program: Program
    variables: Variables
    progress: Progress
    supervisor: Supervisor
    channels: Channels
    editor: Editor
    listing: AutomaticListing
    loop: RunLoop
    model_choice: ModelChoice

    def __post_init__(self) -> None:
        self._tasks: list[Task] = []  # what is left of reading a line
        self.status: Status = "limit"  # why `read` last returned without a line
        self._history = _History()
        self._listed_at: float | None = None  # `progress.began` when the listing was shown
        self._source_map: Callable[[], SourceMap] = SourceMap

    @property
    def is_open(self) -> bool:
        """Whether a line is being read. Running anything else ends that."""
        return bool(self._tasks) and self.supervisor.is_editing and not self.loop.unfinished

    def read(self, max_seconds: float | None, source_map: Callable[[], SourceMap]) -> str | None:
        """Edit a line until it is good. None if the run must stop first; the next call then carries on."""
        tasks, self._tasks = self._tasks if self.is_open else [Task(self._start)], []
        self.supervisor.set_limit(max_seconds)
        self._source_map = source_map
        try:
            text: str = in_turn(*tasks)
        except Suspended as suspension:
            self._tasks, self.status = suspension.tasks, suspension.status
            return None
        finally:
            self._source_map = SourceMap  # so that copying the machine does not copy the caller too
        self.progress.edit_line = None
        return text

    def close(self) -> None:
        """Drop the line that is being read."""
        self._tasks, self.progress.edit_line, self._listed_at = [], None, None
        self.supervisor.give_up_waiting()
        self.channels.clear_lower()

    def show_program(self) -> None:
        self.listing.show()
        self._listed_at = self.progress.began

    @property
    def _is_listing_shown(self) -> bool:
        return self._listed_at == self.progress.began

    def _start(self) -> str:
        """Begin to read a line. A report stays on the screen until the first key."""
        if not self._is_listing_shown:
            with if_suspended(self._start):
                self.editor.wait_for_key()
        self._history.start_again()
        return self._edit(self._new_line())

    def _edit(self, line: EditLine) -> str:
        while True:
            with if_suspended(self._edit, line):
                key = self.editor.edit(line)
            if key != ENTER_KEY:
                line = self._after_key(key, line)
            elif mistake := self._mistake_in(line.text):
                line = self._new_line(line.text, "; ".join(filter(None, (mistake.cause, mistake.hint))))
                self.editor.refuse(line, mistake.column - 1)
            else:
                self._accept(line.text.strip())
                return line.text

    def _mistake_in(self, text: str) -> ListingError | None:
        source_map, names = self._source_map(), self.variables.names
        try:
            self.model_choice.check(read_typed(text, names=names, source_map=source_map))
        except ListingError as error:
            return error
        return None

    def _accept(self, text: str) -> None:
        self.channels.clear_lower()
        if text and not text[0].isdigit():
            self._history.add(text)
            self._listed_at = None

    def _after_key(self, key: str, line: EditLine) -> EditLine:
        """The line to carry on with after BREAK, EDIT or a key that goes up or down."""
        if key == BREAK:
            return self._new_line()
        if key == EDIT:
            return self._fetch_line(line)
        if key in (UP, DOWN) and (line.text or not (self._is_listing_shown or self._history.is_empty)):
            recalled = self._history.step(line.text, _CURSOR_MOVES[key])
            return line if recalled == line.text else self._new_line(recalled)
        self.listing.move_cursor(_CURSOR_MOVES.get(key, 0))
        self.show_program()
        return self._new_line(line.text)

    def _fetch_line(self, line: EditLine) -> EditLine:
        """EDIT fetches the current line, or the one whose number has been typed. Other typing is kept."""
        typed = line.text.strip()
        is_number = typed.isdecimal() and len(typed) <= len("9999")
        if typed and not is_number:
            return line
        found = self.program.find(int(typed)) if typed else self.listing.current_line
        if found is None or (typed and found.number != int(typed)):
            return self._new_line(typed, "there is no such line")
        return self._new_line(editable_line(found.number, found.body, self._source_map()))

    def _new_line(self, text: str = "", message: str = "") -> EditLine:
        """Clear the lower screen, and start a line there under any message."""
        self.channels.clear_lower()
        if message:
            self._say(message[0].upper() + message[1:])
        line = self.progress.edit_line = self.editor.new_line()
        line.set_text(text)
        return line

    def _say(self, message: str) -> None:
        rows = textwrap.wrap(message, COLUMNS, max_lines=_MOST_ROWS_OF_CAUSE, placeholder="...")
        with suppress(BasicError), self.channels.without_waiting():
            self.channels.write(b"".join(encode(row) + b"\r" for row in rows))
