"""For speed: PRINT's usual work on the upper screen, each part in a single call.

Every method checks that nothing unusual is going on, and otherwise hands over to `Channels`, which does
all that the ROM does. Most of a game's time is spent here.
"""

from zxbasic.language.charset import ENTER, FIRST_BLOCK, FIRST_UDG
from zxbasic.language.keywords import KEYWORDS
from zxbasic.machine.clock import Clock
from zxbasic.machine.display import COLUMNS, ROW_ADDRESSES, ROWS
from zxbasic.machine.sysvars import (
    AFTER_SPACE,
    ATTR_P,
    ATTR_T,
    CHARS,
    DF_CC,
    DF_SZ,
    FLAGS,
    MASK_P,
    MASK_T,
    P_FLAG,
    S_POSN,
)
from zxbasic.runtime.routines.output.channels import COMMA, Channels, is_printable
from zxbasic.runtime.routines.output.colours import INK, INK_BITS, PAPER, PAPER_BITS
from zxbasic.runtime.routines.output.glyphs import CELLS, ROM_FONT_PAGE, ROM_GLYPHS, Glyphs
from zxbasic.runtime.routines.output.transcript import LONGEST, MOVE, NEWLINE
from zxbasic.runtime.timing import costs

_S_POSN_ROW, _DF_CC_PAGE, _CHARS_PAGE = S_POSN + 1, DF_CC + 1, CHARS + 1
_LEFT_EDGE = COLUMNS + 1  # S_POSN counts down from this as a row fills
_ROW_STARTS = [(address & 255, address >> 8) for address in ROW_ADDRESSES]
_NO_CELL = (slice(0), 0, -1, -1)
_SPACES = [b" " * count for count in range(COLUMNS)]


class FastPrint:
    def __init__(self, memory: bytearray, clock: Clock, channels: Channels, glyphs: Glyphs) -> None:
        self._memory, self._clock, self._channels, self._glyphs = memory, clock, channels, glyphs
        self._record = channels.upper.transcript.codes

    def begin(self) -> None:
        memory = self._memory
        if not self._channels.is_plain_screen or memory[P_FLAG] or len(self._record) > LONGEST:
            self._channels.open_screen()
            return
        memory[ATTR_T], memory[MASK_T] = memory[ATTR_P], memory[MASK_P]

    def at(self, row: int, column: int) -> None:
        memory = self._memory
        if not self._channels.is_plain_screen or column >= COLUMNS or row > 21 or memory[DF_SZ] != 2:
            self._channels.at(row, column)
            return
        low, memory[_DF_CC_PAGE] = _ROW_STARTS[row]
        memory[DF_CC], memory[S_POSN], memory[_S_POSN_ROW] = low + column, _LEFT_EDGE - column, ROWS - row
        self._record.append(MOVE)
        self._clock.work += costs.POSITION

    def new_line(self) -> None:
        memory = self._memory
        rows_left = memory[_S_POSN_ROW]
        if not self._channels.is_plain_screen or rows_left <= memory[DF_SZ] or rows_left > ROWS:
            self._channels.send(ENTER)
            return
        memory[DF_CC], memory[_DF_CC_PAGE] = _ROW_STARTS[ROWS + 1 - rows_left]
        memory[S_POSN], memory[_S_POSN_ROW] = _LEFT_EDGE, rows_left - 1
        self._record.append(NEWLINE)
        self._clock.work += costs.NEW_ROW

    def comma(self) -> None:
        if not self._channels.is_plain_screen:
            self._channels.send(COMMA)
            return
        self._clock.work += costs.CURSOR_MOVE
        left = self._memory[S_POSN]
        self.write(_SPACES[((left - 2 & 16) + left - _LEFT_EDGE) % COLUMNS])

    def tab(self, column: int) -> None:
        if not self._channels.is_plain_screen:
            self._channels.tab(column)
            return
        self._clock.work += costs.POSITION
        self.write(_SPACES[(column + self._memory[S_POSN] - _LEFT_EDGE) % COLUMNS])

    def colour(self, control: int, value: int) -> None:
        memory = self._memory
        if (
            not self._channels.is_plain_screen
            or control > PAPER
            or value > 7
            or memory[MASK_T]
            or memory[P_FLAG]
        ):
            self._channels.colour(control, value)
            return
        old = memory[ATTR_T]
        memory[ATTR_T] = old & ~INK_BITS | value if control == INK else old & ~PAPER_BITS | value << 3
        self._clock.work += costs.COLOUR

    def write(self, text: bytes) -> None:
        """Any string. One that is printable and fits in the row is drawn here."""
        memory, count = self._memory, len(text)
        left, address = memory[S_POSN], memory[DF_CC] + 256 * memory[_DF_CC_PAGE]
        pixels, attribute, cell_left, cell_row = CELLS.get(address, _NO_CELL)
        fits = left == cell_left and 0 < count < left  # S_POSN agrees with DF_CC, and the row has room
        may_scroll = left == _LEFT_EDGE and not memory[_S_POSN_ROW] == cell_row > memory[DF_SZ]
        if may_scroll or not (fits and self._channels.is_plain_screen):
            self._channels.write(text)
            return

        last = text[-1]
        if count == 1 and last >= 32 and last not in KEYWORDS and not (memory[P_FLAG] or memory[MASK_T]):
            in_rom_font = last < FIRST_UDG and memory[_CHARS_PAGE] == ROM_FONT_PAGE and not memory[CHARS]
            memory[pixels] = ROM_GLYPHS[last] if in_rom_font else self._glyphs.shape(last)
            memory[attribute] = memory[ATTR_T]
            may_have_blocks = last >= FIRST_BLOCK and last < FIRST_UDG
        elif is_printable(text):
            self._glyphs.draw(address, text)
            may_have_blocks = not text.isascii()
        else:
            self._channels.write(text)
            return

        address += count
        memory[DF_CC], memory[_DF_CC_PAGE], memory[S_POSN] = address & 255, address >> 8, left - count
        self._record += text
        if may_have_blocks:
            self._channels.note_printed(text)
        else:
            memory[FLAGS] = memory[FLAGS] | AFTER_SPACE if last == 32 else memory[FLAGS] & ~AFTER_SPACE
        clock = self._clock
        clock.work += costs.CHARACTER * count
        if clock.work >= clock.due:
            clock.on_alarm()
