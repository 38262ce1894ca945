"""Where printed characters land: the upper screen and the lower screen.

The ROM counts positions backwards. S_POSN holds 33 less the column, then 24 less the row.
"""

import codecs
import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from zxbasic import sysvars as sv
from zxbasic.language.charset import AT, ENTER, GLYPH_CODES, encode, to_unicode
from zxbasic.machine import display
from zxbasic.machine.clock import Clock
from zxbasic.machine.display import COLUMNS, ROW_ADDRESSES, ROWS
from zxbasic.machine.memory import word
from zxbasic.reports import BasicError, Code
from zxbasic.runtime.routines.output import colours
from zxbasic.runtime.routines.output.glyphs import Glyphs
from zxbasic.runtime.suspension import Suspended, Task, if_suspended, in_turn
from zxbasic.runtime.timing import costs
from zxbasic.sysvars import ATTR_P, DF_CC, DF_CCL, DF_SZ, S_POSN, S_POSNL, SCR_CT

_LAST_AT_ROW = 22
LEFT_EDGE = COLUMNS + 1  # a position counts down from this as its row fills
_S_POSN_ROW, _S_POSNL_ROW, _DF_CC_PAGE, _DF_CCL_PAGE = S_POSN + 1, S_POSNL + 1, DF_CC + 1, DF_CCL + 1
_SCREENFUL = ROWS * COLUMNS


class OutputDevice(ABC):
    def __init__(self, memory: bytearray, clock: Clock, glyphs: Glyphs, position: int, cursor: int) -> None:
        """`position` is the system variable that counts its columns; `cursor` has its next cell's address."""
        self._memory, self._clock, self._glyphs = memory, clock, glyphs
        self.position, self.cursor, self.cursor_page = position, cursor, cursor + 1

    @property
    def column(self) -> int:
        """From 0 to 32. It stays at 32 in a full row until another character is printed."""
        return LEFT_EDGE - self._memory[self.position]

    @abstractmethod
    def write(self, text: bytes) -> None:
        """Print characters that are PRINTABLE."""

    @abstractmethod
    def new_line(self) -> None: ...

    @abstractmethod
    def at(self, row: int, column: int) -> None: ...

    @abstractmethod
    def back(self) -> None: ...

    def forward(self) -> None:  # noqa: B027
        """CHR$ 9. The ROM prints a space OVER the cell, and then forgets to move."""

    def reset_colours(self) -> None:
        colours.use_permanent(self._memory)


class ScreenDevice(OutputDevice):
    def __init__(self, memory: bytearray, clock: Clock, glyphs: Glyphs, position: int, cursor: int) -> None:
        super().__init__(memory, clock, glyphs, position, cursor)
        self.record = bytearray()  # the codes that have been printed
        self._scroller = display.Scroller(memory)

    @property
    def row(self) -> int:
        return ROWS - self._memory[self.position + 1]

    def write(self, text: bytes) -> None:
        self.record += text
        self.draw(text)

    def draw(self, text: bytes, has_started_row: bool = False) -> None:
        """Print text that is already in the record."""
        memory, position, cursor = self._memory, self.position, self.cursor
        while text:
            room = memory[position] - 1
            if not 0 < room < COLUMNS:
                try:
                    if not has_started_row:
                        self.start_row()
                except Suspended as suspension:
                    suspension.then(self.draw, text, True)
                    raise
                room = COLUMNS
            has_started_row = False
            piece, text = (text, b"") if len(text) <= room else (text[:room], text[room:])
            count = len(piece)
            address = memory[cursor] + 256 * memory[cursor + 1]
            self._glyphs.draw(address, piece)
            address += count
            memory[cursor], memory[cursor + 1] = address & 255, address >> 8 & 255
            memory[position] = room + 1 - count
            self._clock.spend(costs.CHARACTER * count)

    def back(self) -> None:
        row, column = self.row, self.column
        if column:
            self.move_to(row, column - 1)
        elif row != 1:  # the ROM's test is out by one: it stops at row 1, and runs off row 0
            self.move_to(row - 1, COLUMNS - 1)

    def forward(self) -> None:
        if self.column in (0, COLUMNS):
            in_turn(Task(self.start_row), Task(self._draw_space_over))
        else:
            self._draw_space_over()

    def _draw_space_over(self) -> None:
        flags, self._memory[sv.P_FLAG] = self._memory[sv.P_FLAG], colours.OVER_FLAG
        self._glyphs.draw(word(self._memory, self.cursor), b" ")
        self._memory[sv.P_FLAG] = flags

    @abstractmethod
    def move_to(self, row: int, column: int) -> None: ...

    @abstractmethod
    def start_row(self) -> None:
        """Go to the start of this row, or of the next if this one is full. Scroll if that is out of reach."""


class UpperScreen(ScreenDevice):
    def __init__(self, memory: bytearray, clock: Clock, glyphs: Glyphs, ask: Callable[[], None]) -> None:
        super().__init__(memory, clock, glyphs, S_POSN, DF_CC)
        self.transcript = Transcript()
        self.record = self.transcript.codes
        self._ask_to_scroll = ask

    def at(self, row: int, column: int) -> None:
        if row > _LAST_AT_ROW:
            raise BasicError(Code.INTEGER_OUT_OF_RANGE)
        if row + self._memory[DF_SZ] >= ROWS:
            raise BasicError(Code.OUT_OF_SCREEN)
        self.record.append(MOVE)
        self.move_to(row, column)

    def new_line(self) -> None:
        self.record.append(NEWLINE)
        self._go_to_row(self.row, True)

    def move_to(self, row: int, column: int) -> None:
        memory, address = self._memory, ROW_ADDRESSES[row & 255] + column
        memory[S_POSN], memory[_S_POSN_ROW] = LEFT_EDGE - column & 255, ROWS - row & 255
        memory[DF_CC], memory[_DF_CC_PAGE] = address & 255, address >> 8
        if len(self.record) > LONGEST:
            self.transcript.limit_size()

    def clear(self) -> None:
        display.clear_rows(self._memory, 0, self._memory[ATTR_P])
        self._memory[SCR_CT] = 1
        self.move_to(0, 0)
        self.record.append(MOVE)
        self._clock.spend(costs.ROW_CLEARED * ROWS)

    def start_row(self) -> None:
        memory = self._memory
        self._go_to_row(ROWS - memory[_S_POSN_ROW] + (memory[S_POSN] == 1), False)

    def _go_to_row(self, row: int, ends_it: bool) -> None:
        """Bring `row` within reach, and go to its start; or, if a new line `ends_it`, to that of the next."""
        memory = self._memory
        height = ROWS - memory[DF_SZ]
        if row < height:
            return self._arrive(row, ends_it)
        if row > height:
            raise BasicError(Code.OUT_OF_SCREEN)
        memory[SCR_CT] = memory[SCR_CT] - 1 & 255
        if not memory[SCR_CT]:
            memory[SCR_CT] = row & 255
            with if_suspended(self._scroll, ends_it):
                self._ask_to_scroll()
        return self._scroll(ends_it)

    def _arrive(self, row: int, ends_it: bool) -> None:
        if ends_it:
            row += 1
            self._clock.work += costs.NEW_ROW
        self.move_to(row, 0)

    def _scroll(self, ends_it: bool) -> None:
        """The whole screen moves up; then the new row and the bottom one exchange their colours."""
        memory = self._memory
        lower_rows, colour = memory[DF_SZ], memory[ATTR_P]
        row = ROWS - 1 - lower_rows if lower_rows < ROWS else 0
        self._scroller.scroll(0, memory[display.ATTRIBUTES + COLUMNS * (row + 1)] if lower_rows else colour)
        display.colour_row(memory, row, colour)
        self._clock.spend(costs.ROW_SCROLLED * (ROWS - 1))
        self._arrive(row, ends_it)


class LowerScreen(ScreenDevice):
    """The rows for INPUT and reports. They count from its own top, and it grows upwards as it fills."""

    def __init__(self, memory: bytearray, clock: Clock, glyphs: Glyphs, upper: UpperScreen) -> None:
        super().__init__(memory, clock, glyphs, S_POSNL, DF_CCL)
        self._upper = upper
        self._kept = self.record  # `record` is another for as long as the editor is printing

    @property
    def text(self) -> str:
        """What has been printed since it was last cleared, apart from the editor's line."""
        return decode(self._kept)

    @contextmanager
    def unrecorded(self) -> Iterator[None]:
        self.record = bytearray()
        try:
            yield
        finally:
            self.record = self._kept

    def recall_text(self, beginning: bytes) -> None:
        """Read `text` from the screen of a snapshot, starting at `beginning` if that is there."""
        rows = display.read_text(bytes(self._memory[display.DISPLAY : display.DISPLAY_END]))
        lower_rows = (row.ljust(COLUMNS) for row in rows[-self._memory[DF_SZ] :])
        shown = encode("".join(lower_rows))[: COLUMNS * self.row + self.column]
        self.record[:] = shown[max(0, shown.rfind(beginning)) if beginning else 0 :]

    def forget_text(self) -> None:
        self.record.clear()

    def at(self, row: int, column: int) -> None:
        if row > _LAST_AT_ROW:
            raise BasicError(Code.INTEGER_OUT_OF_RANGE)
        self.move_to(self._make_room(row), column)

    def clear(self) -> None:
        """Blank it and shrink it to two rows. The rest go back to the upper screen."""
        memory = self._memory
        top = ROWS - min(memory[DF_SZ] or 2, ROWS)  # with DF_SZ at 0, the ROM would crash here
        display.clear_rows(memory, top, memory[sv.BORDCR])
        for row in range(top, ROWS - 2):
            display.colour_row(memory, row, memory[ATTR_P])
        memory[DF_SZ] = 2
        self.forget_text()
        self.move_to(1, 0)
        memory[sv.ECHO_E], memory[sv.ECHO_E + 1] = memory[S_POSNL], memory[_S_POSNL_ROW]
        self._clock.work += costs.ROW_CLEARED * (ROWS - top)

    def reset_colours(self) -> None:
        colours.use_border(self._memory)

    def new_line(self) -> None:
        self.record.append(NEWLINE)
        self.move_to(self._make_room(self.row) + 1, 0)
        self._clock.work += costs.NEW_ROW

    def move_to(self, row: int, column: int) -> None:
        memory = self._memory
        address = ROW_ADDRESSES[ROWS - memory[DF_SZ] + row & 255] + column
        memory[S_POSNL], memory[_S_POSNL_ROW] = LEFT_EDGE - column & 255, ROWS - row & 255
        memory[DF_CCL], memory[_DF_CCL_PAGE] = address & 255, address >> 8

    def start_row(self) -> None:
        memory = self._memory
        self.move_to(self._make_room(ROWS - memory[_S_POSNL_ROW] + (memory[S_POSNL] == 1)), 0)

    def _make_room(self, row: int) -> int:
        """Grow until `row` is within reach, and give it back."""
        memory, upper = self._memory, self._upper
        if row > _LAST_AT_ROW:
            raise BasicError(Code.OUT_OF_SCREEN)
        if len(self.record) > _SCREENFUL:
            del self.record[:-_SCREENFUL]
        while memory[DF_SZ] <= row:
            top = ROWS - 1 - memory[DF_SZ]
            memory[DF_SZ] += 1
            if upper.row >= top:  # it has reached the upper screen's text, which must move up too
                top = 0
                upper.move_to(upper.row - 1, upper.column)
            self._scroller.scroll(top, memory[sv.BORDCR])
            self._clock.spend(costs.LOWER_SCREEN_GROWN + costs.ROW_SCROLLED * (ROWS - 1 - top))
        return row


# The transcript: what was printed to the upper screen, as Unicode text

LONGEST = 1_000_000
NEWLINE = 10
MOVE = 22  # AT or CLS: starts a new line of the record, unless one has just begun

_PAGE = 8192  # characters
_UNICODE = "".join(to_unicode(code) if code in GLYPH_CODES else chr(code) for code in range(256))
_MOVE = chr(MOVE)
_MOVES = re.compile(f"{_MOVE}{_MOVE}+")


def decode(codes: bytes | bytearray) -> str:
    return codecs.charmap_decode(codes, "strict", _UNICODE)[0]


_UNPRINTABLE = (*range(6), 10, 11, 12, 14, 15, *range(24, 32))
_RECORDED_AS = (
    {code: code for code in GLYPH_CODES} | {ENTER: NEWLINE, AT: MOVE} | dict.fromkeys(_UNPRINTABLE, ord("?"))
)


class Transcript:
    """What has been printed. It is kept as `codes` until it is asked for, then in pages that copies share."""

    def __init__(self) -> None:
        self.codes = bytearray()
        self._full_pages: tuple[str, ...] = ()
        self._last_page = ""
        self._length = self._run_began = self._read_up_to = 0  # in characters, since the machine was made
        self._last_character = "\n"
        self._held_move = ""  # a MOVE, which counts only once something follows it

    @property
    def text(self) -> str:
        """What has been printed since `restart`."""
        return self._since(self._run_began)

    def restart(self) -> None:
        self._decode()
        self._run_began, self._held_move, self._last_character = self._length, "", "\n"

    def read(self) -> str:
        """The text that is new since the last call."""
        unread, self._read_up_to = self._since(self._read_up_to), self._length
        return unread

    def note(self, code: int) -> None:
        """Add a code that machine code has printed, if it leaves a mark."""
        if code in _RECORDED_AS:
            self.codes.append(_RECORDED_AS[code])
            self.limit_size()

    def limit_size(self) -> None:
        if len(self.codes) > LONGEST:
            self._decode()

    def _since(self, position: int) -> str:
        self._decode()
        count = min(LONGEST, self._length - position)
        if count <= len(self._last_page):
            return self._last_page[len(self._last_page) - count :]
        return "".join((*self._full_pages[-(count // _PAGE + 1) :], self._last_page))[-count:]

    def _decode(self) -> None:
        if not self.codes:
            return
        fresh = self._held_move + decode(self.codes)
        self.codes.clear()
        printed = fresh.rstrip(_MOVE)
        self._held_move = _MOVE if len(printed) < len(fresh) else ""
        printed = _MOVES.sub(_MOVE, self._last_character + printed)
        printed = printed.replace("\n" + _MOVE, "\n").replace(_MOVE, "\n")[1:]
        self._last_character = printed[-1:] or self._last_character
        self._length += len(printed)

        text = self._last_page + printed
        whole = len(text) - len(text) % _PAGE
        if whole:
            pages = (text[at : at + _PAGE] for at in range(0, whole, _PAGE))
            self._full_pages = (*self._full_pages, *pages)[-(LONGEST // _PAGE + 1) :]
        self._last_page = text[whole:]
