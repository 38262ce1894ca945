"""The screenful of the program that is shown while lines are being typed, with `>` at the current line."""

from contextlib import suppress
from dataclasses import dataclass

from zxbasic.language.charset import encode
from zxbasic.machine.clock import Clock
from zxbasic.machine.display import COLUMNS, ROWS
from zxbasic.machine.memory import set_word, word
from zxbasic.machine.sysvars import E_PPC, SCR_CT
from zxbasic.reports import BasicError
from zxbasic.runtime.routines.output.channels import SYSTEM_KEYBOARD, SYSTEM_SCREEN, Channels
from zxbasic.runtime.routines.output.listing import Lister
from zxbasic.runtime.state.lines import Line
from zxbasic.runtime.state.program import Program
from zxbasic.source.lister import list_line

_LISTING_ROWS = ROWS - 2
_NUMBER_COLUMNS = 5  # the line number, and the cursor or a space


@dataclass(eq=False, repr=False)
class AutomaticListing:
    """It scrolls only as far as it must to show the current line. Unlike the ROM's, it takes no time."""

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
