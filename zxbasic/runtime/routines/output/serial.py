"""The printer on the 128K's serial port, to which 128 BASIC sends LPRINT and LLIST as text."""

from zxbasic.language.charset import ENTER
from zxbasic.language.keywords import BY_CODE, spelled
from zxbasic.machine.printer import Printer
from zxbasic.machine.sysvars import AFTER_SPACE, FLAGS, WIDTH
from zxbasic.runtime.routines.output.channels import AT, COMMA, TAB
from zxbasic.runtime.routines.output.colours import INK
from zxbasic.runtime.routines.output.transcript import decode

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
        """So that the text of a last LPRINT that ends with a semicolon is not lost."""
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
