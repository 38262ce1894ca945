"""For speed: the usual work of printing on either screen, each part in one or two calls.

Every method checks that nothing unusual is going on, and otherwise hands over to the method of `Channels`
that does all that the ROM does. Most of a game's time is spent here.

Neighbouring items, as in `"Score ";s;TAB 20`, are drawn together. The caller says that `more` follows if the
next item is text or spaces, and cannot look at the screen. The text is then held until the last of them.
"""

import re
from functools import lru_cache

from zxbasic.language.charset import AT, COMMA, ENTER, FIRST_BLOCK, FIRST_UDG, PRINTABLE
from zxbasic.machine.clock import Clock
from zxbasic.machine.display import COLUMNS, ROW_ADDRESSES, ROWS
from zxbasic.runtime.routines.output import colours
from zxbasic.runtime.routines.output.channels import Channels, Printout, is_printable
from zxbasic.runtime.routines.output.colours import INK, INK_BITS, PAPER, PAPER_BITS
from zxbasic.runtime.routines.output.devices import LEFT_EDGE, LONGEST, MOVE, NEWLINE, ScreenDevice
from zxbasic.runtime.routines.output.glyphs import Glyphs
from zxbasic.runtime.suspension import Suspended
from zxbasic.runtime.timing import costs
from zxbasic.sysvars import (
    AFTER_SPACE,
    ATTR_P,
    ATTR_T,
    DF_CC,
    DF_SZ,
    FLAGS,
    MASK_P,
    MASK_T,
    P_FLAG,
    S_POSN,
    TVDATA,
)

_S_POSN_ROW, _DF_CC_PAGE = S_POSN + 1, DF_CC + 1
_NOT_AFTER_SPACE, _NOT_INK, _NOT_PAPER = 255 ^ AFTER_SPACE, 255 ^ INK_BITS, 255 ^ PAPER_BITS
_ROW_STARTS = [(address & 255, address >> 8) for address in ROW_ADDRESSES]
_IS_PRINTABLE = [code in PRINTABLE for code in range(256)]
_SPACES = [b" " * count for count in range(COLUMNS)]

# A run of characters, or a control code with all its operands, or else any one code
_PIECE = re.compile(rb"([%b]+)|[\x10-\x15].|[\x16\x17]..|." % re.escape(PRINTABLE), re.S)
_LONGEST_DECODED = 1024  # codes; this bounds the cache


class FastPrint(Printout):
    def __init__(self, memory: bytearray, clock: Clock, channels: Channels, glyphs: Glyphs) -> None:
        super().__init__(channels)
        self._memory, self._clock, self._glyphs = memory, clock, glyphs
        self._upper, self._record = channels.upper, channels.upper.record
        # Text that has not been drawn yet, its screen, and how many more characters fit in its row
        self._screen: ScreenDevice = channels.upper
        self._held, self._room = b"", 0

    def begin(self) -> None:
        """The start of a PRINT."""
        memory = self._memory
        if not self._channels.is_screen_stream or len(self._record) > LONGEST:
            self._channels.open_screen()
        elif memory[P_FLAG]:
            colours.use_permanent(memory)
        else:
            memory[ATTR_T], memory[MASK_T] = memory[ATTR_P], memory[MASK_P]

    def at(self, row: int, column: int) -> None:
        memory = self._memory
        if self._channels.plain_screen is not self._upper or column > 31 or row > 21 or memory[DF_SZ] != 2:
            self._channels.at(row, column)
            return
        low, memory[_DF_CC_PAGE] = _ROW_STARTS[row]
        memory[DF_CC], memory[S_POSN], memory[_S_POSN_ROW] = low + column, LEFT_EDGE - column, ROWS - row
        self._record.append(MOVE)
        self._clock.work += costs.POSITION

    def new_line(self) -> None:
        memory = self._memory
        rows_left = memory[_S_POSN_ROW]
        if self._channels.plain_screen is not self._upper or rows_left <= memory[DF_SZ] or rows_left > ROWS:
            self._channels.send(ENTER)
            return
        memory[DF_CC], memory[_DF_CC_PAGE] = _ROW_STARTS[ROWS + 1 - rows_left]
        memory[S_POSN], memory[_S_POSN_ROW] = LEFT_EDGE, rows_left - 1
        self._record.append(NEWLINE)
        self._clock.work += costs.NEW_ROW

    def comma(self, more: bool = False) -> None:
        if (screen := self._channels.plain_screen) is None:
            self._channels.send(COMMA)
            return
        self._clock.work += costs.CURSOR_MOVE
        left = self._room + 1 if self._held else self._memory[screen.position]
        self.print(_SPACES[((left - 2 & 16) + left - LEFT_EDGE) % COLUMNS], more)

    def tab(self, column: int, more: bool = False) -> None:
        if (screen := self._channels.plain_screen) is None:
            self._channels.tab(column)
            return
        self._clock.work += costs.POSITION
        left = self._room + 1 if self._held else self._memory[screen.position]
        self.print(_SPACES[(column + left - LEFT_EDGE) % COLUMNS], more)

    def colour(self, control: int, value: int) -> None:
        if self._channels.plain_screen is None:
            self._channels.colour(control, value)
            return
        memory = self._memory
        self._clock.work += costs.COLOUR
        if control > PAPER or value > 7 or memory[MASK_T] or memory[P_FLAG]:
            colours.change(memory, control, value)
        elif control == INK:
            memory[ATTR_T] = memory[ATTR_T] & _NOT_INK | value
        else:
            memory[ATTR_T] = memory[ATTR_T] & _NOT_PAPER | value << 3

    def print(self, text: bytes, more: bool = False) -> None:
        """Print characters that are known to be PRINTABLE. Those that fit in the row are drawn here."""
        count = len(text)
        if count <= self._room:
            self._screen.record += text
            text, room = self._held + text, self._room - count
        else:
            if self._held:
                self.draw_held()
            screen = self._channels.plain_screen
            if screen is None or not count < (left := self._memory[screen.position]) <= LEFT_EDGE:
                self._channels.print(text)
                return
            screen.record += text
            if left == LEFT_EDGE:
                try:
                    screen.start_row()
                except Suspended as suspension:
                    suspension.then(screen.draw, text, True).then(self._channels.note_printed, text)
                    raise
            self._screen, room = screen, left - 1 - count
        self._held, self._room = text, room
        if text and not more:
            self.draw_held()
            if self._clock.work >= self._clock.due:
                self._clock.on_alarm()

    def print_one(self, text: bytes) -> None:
        """`print` for what games print most: one character, in the middle of a row of the upper screen."""
        memory, code = self._memory, text[0]
        left, low = memory[S_POSN], memory[DF_CC]
        is_usual = 1 < left < LEFT_EDGE and low < 255 and not self._held
        if not is_usual or self._channels.plain_screen is not self._upper:
            self.print(text)
            return
        self._glyphs.draw_one(low + 256 * memory[_DF_CC_PAGE], code)
        memory[DF_CC], memory[S_POSN], clock = low + 1, left - 1, self._clock
        self._record.append(code)
        if code == 32:
            memory[FLAGS] |= AFTER_SPACE
        elif FIRST_BLOCK <= code < FIRST_UDG:
            clock.work += costs.BLOCK
        else:
            memory[FLAGS] &= _NOT_AFTER_SPACE
        clock.work += costs.CHARACTER
        if clock.work >= clock.due:
            clock.on_alarm()

    def draw_held(self) -> None:
        """Draw any held text. The run loop calls this too, in case a report comes between two items."""
        screen, memory, text = self._screen, self._memory, self._held
        if not text:
            return
        left, self._held, self._room = self._room + 1, b"", 0
        low, page, count = memory[screen.cursor], memory[screen.cursor_page], len(text)
        self._glyphs.draw(low + 256 * page, text)
        low += count
        if low > 255:
            low, memory[screen.cursor_page] = low - 256, page + 1 & 255
        memory[screen.cursor], memory[screen.position] = low, left
        self._clock.work += costs.CHARACTER * count
        if not text.isascii():  # it may have block graphics
            self._channels.note_printed(text)
        elif text[-1] == 32:
            memory[FLAGS] |= AFTER_SPACE
        else:
            memory[FLAGS] &= _NOT_AFTER_SPACE

    def write(self, text: bytes, more: bool = False) -> None:
        """Print any string. One with control codes is split into its items once, and those are remembered."""
        count = len(text)
        is_usual = _IS_PRINTABLE[text[0]] if count == 1 else is_printable(text)
        if is_usual or (not text.isascii() and self._channels.is_printable_here(text)):
            if count == 1 and not more:
                self.print_one(text)
            else:
                self.print(text, more)
            return
        if self._held:
            self.draw_held()
        if count == 1:
            self._channels.send(text[0])
        elif self._channels.plain_screen is None or count > _LONGEST_DECODED:
            self._channels.write(text)
        else:
            self._write_decoded(text)

    def _write_decoded(self, text: bytes) -> None:
        """Print a string with control codes. The ROM keeps each, and its first operand of two, in TVDATA."""
        memory = self._memory
        for code, first, second, characters, end in _decoded(text):
            try:
                if characters:
                    (self.print_one if len(characters) == 1 else self.print)(characters)
                elif first < 0:
                    self._channels.send(code)
                elif code < AT:
                    memory[TVDATA] = code
                    self.colour(code, first)
                else:
                    memory[TVDATA], memory[TVDATA + 1] = code, first
                    if code == AT:
                        self.at(first, second)
                    else:
                        self.tab(first)
            except Suspended as suspension:
                suspension.then(self.write, text[end:])
                raise


@lru_cache(maxsize=512)
def _decoded(text: bytes) -> list[tuple[int, int, int, bytes | None, int]]:
    """For each piece: its first code, two operands or -1 for each, any run of characters, and its end."""
    pieces = []
    for found in _PIECE.finditer(text):
        code, first, second = (*found[0][:3], -1, -1)[:3]
        pieces.append((code, first, second, found[1], found.end()))
    return pieces
