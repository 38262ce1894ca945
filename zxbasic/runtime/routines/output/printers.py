"""Where LPRINT and LLIST send their characters: the ZX Printer's buffer, or the 128K's serial port."""

from struct import Struct

from zxbasic import sysvars as sv
from zxbasic.language.charset import AT, COMMA, ENTER, TAB
from zxbasic.language.keywords import BY_CODE, spelled
from zxbasic.machine.clock import Clock
from zxbasic.machine.display import COLUMNS
from zxbasic.machine.memory import set_word, word
from zxbasic.machine.printer import Printer
from zxbasic.runtime.routines.output import colours
from zxbasic.runtime.routines.output.colours import INK
from zxbasic.runtime.routines.output.devices import LEFT_EDGE, OutputDevice, decode
from zxbasic.runtime.routines.output.glyphs import Glyphs
from zxbasic.runtime.timing import costs
from zxbasic.sysvars import AFTER_SPACE, FLAGS, WIDTH

# The ZX Printer's buffer

_BLANK_ROW = b" " * COLUMNS
_PRINTER_ROWS = Struct(f"{COLUMNS}s" * 8)  # the rows of dots in its buffer


class PrinterBuffer(OutputDevice):
    """One row of characters at 23296, sent to the printer when it is full or ended."""

    def __init__(self, memory: bytearray, clock: Clock, glyphs: Glyphs, printer: Printer) -> None:
        super().__init__(memory, clock, glyphs, sv.P_POSN, sv.PR_CC)
        self._printer = printer
        self._text = bytearray(_BLANK_ROW)

    def write(self, text: bytes) -> None:
        memory, rest = self._memory, text
        while rest:
            if not 1 < memory[sv.P_POSN] <= LEFT_EDGE:
                self.new_line()
            column, cursor = LEFT_EDGE - memory[sv.P_POSN], word(memory, sv.PR_CC)
            piece = rest[: COLUMNS - column]
            if cursor != sv.PRINTER_BUFFER + column or not self._glyphs.draw_by_lines(cursor, COLUMNS, piece):
                # Programs POKE PR_CC to point at the screen, where this draws tall letters.
                piece, page = rest[:1], cursor & 0xFF00
                self._glyphs.overlay((page | cursor + COLUMNS * line & 255 for line in range(8)), piece[0])
            count = len(piece)
            self._text[column : column + count], rest = piece, rest[count:]
            set_word(memory, sv.PR_CC, cursor + count)
            memory[sv.P_POSN] -= count
            memory[sv.FLAGS2] |= sv.PRINTER_BUFFER_USED
        self._clock.spend(costs.PRINTER_CHARACTER * len(text))

    def new_line(self) -> None:
        self.print_row()
        self.clear()
        self.at(0, 0)

    def reset_colours(self) -> None:
        """Opening the printer's channel does not say which screen is in use, so the last one counts."""
        on_lower = self._memory[sv.TV_FLAG] & sv.LOWER_SCREEN_IN_USE
        (colours.use_border if on_lower else colours.use_permanent)(self._memory)

    def print_row(self) -> None:
        rows = _PRINTER_ROWS.unpack_from(self._memory, sv.PRINTER_BUFFER)
        self._printer.feed(rows, [decode(self._text).rstrip()])
        self._clock.work += costs.PRINTER_ROW

    def clear(self) -> None:
        self._memory[sv.PRINTER_BUFFER : sv.KSTATE] = bytes(8 * COLUMNS)
        self._memory[sv.FLAGS2] &= ~sv.PRINTER_BUFFER_USED
        self._memory[sv.PR_CC] = 0
        self._text[:] = _BLANK_ROW

    def at(self, row: int, column: int) -> None:
        self._memory[sv.P_POSN] = LEFT_EDGE - column & 255
        set_word(self._memory, sv.PR_CC, sv.PRINTER_BUFFER + column)

    def back(self) -> None:
        self.at(0, max(0, self.column - 1))


# The 128K's serial printer, which is sent text

_COMMA_COLUMNS = 8
_LAST_ASCII = 126


class SerialPrinter:
    """The ROM spells out keywords, prints "?" for graphics, and ends a row after WIDTH characters."""

    def __init__(self, memory: bytearray, printer: Printer) -> None:
        self._memory, self._printer = memory, printer
        self._row = bytearray()
        self._control = bytearray()  # a control code that is waiting for its operands

    def send(self, code: int) -> None:
        width, column = self._memory[WIDTH] or 256, len(self._row)
        if self._control or INK <= code < ord(" "):
            self._control.append(code)
            if len(self._control) == 3:  # the ROM takes two operands even for a colour
                self._obey(width)
        elif code in BY_CODE:
            self._write(spelled(code, bool(self._memory[FLAGS] & AFTER_SPACE)), width)
        elif code == ENTER:
            self._end_row()
        elif code == COMMA:
            spaces = _COMMA_COLUMNS - column % _COMMA_COLUMNS
            self._write(b" " * min(spaces, width - column or spaces), width)
        elif code >= ord(" "):
            self._write(bytes([code]) if code <= _LAST_ASCII else b"?", width)

    def finish_row(self) -> None:
        """Print any unfinished row, so that a last LPRINT that ends with a semicolon is not lost."""
        if self._row:
            self._end_row()

    def _obey(self, width: int) -> None:
        control, first, second = self._control
        self._control.clear()
        if control in (AT, TAB):
            column = (second if control == AT else first) % width
            if column:
                self._write(b" " * ((column - len(self._row)) % width), width)
            else:
                self._end_row()

    def _write(self, text: bytes, width: int) -> None:
        for code in text:
            if len(self._row) >= width:
                self._end_row()
            self._row.append(code)
            self._memory[FLAGS] = self._memory[FLAGS] & ~AFTER_SPACE | (code == ord(" "))

    def _end_row(self) -> None:
        self._printer.feed([], [decode(self._row).rstrip()])
        self._row.clear()
