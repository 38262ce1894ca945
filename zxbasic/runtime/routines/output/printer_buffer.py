"""The ZX Printer's buffer, where LPRINT and LLIST draw their characters."""

from struct import Struct

from zxbasic.machine import sysvars as sv
from zxbasic.machine.clock import Clock
from zxbasic.machine.display import COLUMNS
from zxbasic.machine.memory import set_word, word
from zxbasic.machine.printer import Printer
from zxbasic.runtime.routines.output import colours
from zxbasic.runtime.routines.output.devices import LEFT_EDGE, Device
from zxbasic.runtime.routines.output.glyphs import Glyphs
from zxbasic.runtime.routines.output.transcript import decode
from zxbasic.runtime.timing import costs

_BLANK_ROW = b" " * COLUMNS
_PRINTER_ROWS = Struct(f"{COLUMNS}s" * 8)  # the rows of dots in its buffer


class PrinterBuffer(Device):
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
