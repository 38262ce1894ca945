"""The line editor on the lower screen, for INPUT and for commands. Keywords are typed in full."""

from collections.abc import Sized
from contextlib import suppress

from zxbasic import sysvars as sv
from zxbasic.language.charset import BLANK_BLOCK, FIRST_BLOCK, encode, to_unicode
from zxbasic.machine.beeper import Beeper, Tone
from zxbasic.machine.clock import Clock
from zxbasic.machine.display import COLUMNS
from zxbasic.machine.interrupt import Interrupt
from zxbasic.machine.keyboard import (
    CAPS_LOCK_CODE,
    DELETE_RIGHT,
    DOWN,
    EDIT,
    END,
    GRAPHICS_CODE,
    GRAPHICS_MODE,
    HOME,
    LEFT,
    PAGE_DOWN,
    PAGE_UP,
    RIGHT,
    UP,
    Keyboard,
    as_pasted,
    mode_of,
)
from zxbasic.reports import BasicError
from zxbasic.runtime import MachinePart
from zxbasic.runtime.routines.output import colours
from zxbasic.runtime.routines.output.channels import Channels, Printout, is_printable
from zxbasic.runtime.routines.output.listing import as_listed
from zxbasic.runtime.state.progress import EditLine
from zxbasic.runtime.supervisor import Supervisor
from zxbasic.runtime.suspension import Suspended
from zxbasic.runtime.timing import costs

ENTER_KEY, DELETE, BREAK, NO_KEY = "\n", "\b", "\x1b", ""
_NO_EFFECT = "\0"
_KEY_CODES = {7: EDIT, 8: LEFT, 9: RIGHT, 10: DOWN, 11: UP, 12: DELETE, 13: ENTER_KEY}
_LONGEST = 4096
_CLICK_HERTZ, _RASP_HERTZ = 1906.0, 64.0


class Editor(MachinePart):
    """Takes keys into an `EditLine`, and shows it."""

    memory: bytearray
    clock: Clock
    keyboard: Keyboard
    interrupt: Interrupt
    beeper: Beeper
    supervisor: Supervisor
    channels: Channels
    printout: Printout

    def new_line(self, quote: bytes = b"") -> EditLine:
        """An empty line, at the lower screen's print position."""
        return EditLine((self.channels.lower.row, self.channels.lower.column), quote)

    def refuse(self, line: EditLine, column: int) -> None:
        """Put the cursor, as a flashing question mark, at a mistake."""
        line.cursor, line.is_refused = min(column, len(line.text)), True
        self._sound(self.memory[sv.RASP] // 8, _RASP_HERTZ)

    def edit(self, line: EditLine, unless: Sized = ()) -> str:
        """Take keys until one that the caller must act on: ENTER_KEY, BREAK, EDIT, or any up or down.

        Gives NO_KEY once `unless` holds anything. If this is suspended, the caller is to call it again.
        """
        self.supervisor.is_editing = True
        while True:
            if not (line.is_shown or self.keyboard.typed):
                self._show_with_cursor(line)
                if self.supervisor.must_stop and self.interrupt.has_keys_to_scan():
                    raise Suspended  # a held key repeats faster than a long line is shown, so no wait comes
            key = self._await_key(unless)
            line.is_refused = line.is_shown = False
            if key in (ENTER_KEY, BREAK, EDIT, UP, DOWN, PAGE_UP, PAGE_DOWN, NO_KEY):
                self.supervisor.is_editing = False
                return key
            self._press(line, key)

    def wait_for_key(self) -> None:
        """Show nothing until there is a key, which is left for `edit`."""
        self.supervisor.is_editing = True
        key = self._await_key()
        self.keyboard.typed.extendleft(reversed(as_pasted(key) if key.isprintable() else key))

    def _await_key(self, unless: Sized = ()) -> str:
        while (key := NO_KEY if unless else self._next_key()) is None:
            if not self.supervisor.has_keys:
                raise self.supervisor.no_key_can_come()
            self.supervisor.wait_idly()
        if key and not self.keyboard.typed:
            self._sound(self.memory[sv.PIP], _CLICK_HERTZ)
        return key

    def _press(self, line: EditLine, key: str) -> None:
        before, after = line.text[: line.cursor], line.text[line.cursor :]
        moves = {
            LEFT: max(0, line.cursor - 1),
            RIGHT: line.cursor + bool(after),
            HOME: 0,
            END: len(line.text),
        }
        if key in moves:
            line.cursor = moves[key]
            return
        if key == DELETE:
            before = before[:-1]
        elif key == DELETE_RIGHT:
            after = after[1:]
        elif key.isprintable() and len(line.text) < _LONGEST:
            before += key
        line.text, line.cursor = before + after, len(before)

    def finish(self, line: EditLine, codes: bytes) -> None:
        """Leave the finished line on the screen, with the print position just after it."""
        self.supervisor.is_editing = False
        codes = codes.replace(line.quote, 2 * line.quote)
        if not self._show_short(line, line.quote + codes + line.quote):
            self._show(line, codes, b"L", b"")  # as it last stood, which may have made the lower screen grow
            self._show(line, codes, b"", b"")
        self.channels.lower.move_to(*line.end)

    def _show_short(self, line: EditLine, text: bytes) -> bool:
        """For speed: finish a plain answer that the host gave, and that fits in its row with the cursor.

        The general way prints it twice. This charges the same time, and prints the space over the cursor.
        """
        lower, (row, column) = self.channels.lower, line.start
        fits = column + len(text) < COLUMNS and row < self.memory[sv.DF_SZ]
        is_new = line.end == line.start and self.channels.plain_screen is lower
        if not (fits and is_new and text.isascii() and is_printable(text)):
            return False
        colours.use_border(self.memory)
        self.clock.work += costs.CHARACTER * (len(text) + 1)
        with lower.unrecorded():
            self.printout.print(text + b" ")
        line.end = row, column + len(text)
        return True

    def _next_key(self) -> str | None:
        if self.supervisor.take_break():
            return BREAK
        if self.keyboard.typed:
            key = self.keyboard.take_typed(mode_of(self.memory))
            return key if isinstance(key, str) else self._take_code(key)
        code = self.interrupt.take_key()
        return None if code is None else self._take_code(code)

    def _take_code(self, code: int) -> str:
        """Change the mode, if that is what a key's code does. Gives the text or editing key for any other."""
        memory = self.memory
        if code == CAPS_LOCK_CODE:
            memory[sv.FLAGS2] ^= sv.CAPS_LOCK
        elif code == GRAPHICS_CODE:
            memory[sv.MODE] = 0 if memory[sv.MODE] == GRAPHICS_MODE else GRAPHICS_MODE
        if code == FIRST_BLOCK:
            return BLANK_BLOCK
        return to_unicode(code) if code >= 32 else _KEY_CODES.get(code, _NO_EFFECT)

    def _show_with_cursor(self, line: EditLine) -> None:
        cursor = b"?" if line.is_refused else mode_of(self.memory).encode()
        self._show(line, encode(line.text[: line.cursor]), cursor, encode(line.text[line.cursor :]))
        line.is_shown = True

    def _show(self, line: EditLine, before: bytes, cursor: bytes, after: bytes) -> None:
        """Print the line over its last form, and note where it ends. What does not fit is left out."""
        memory, channels, write = self.memory, self.channels, self.printout.write
        lower, old_end = channels.lower, line.end
        with suppress(BasicError), lower.unrecorded(), channels.without_waiting():
            colours.use_border(memory)
            memory[sv.FLAGS] |= sv.AFTER_SPACE
            write(as_listed(line.quote + before))
            memory[sv.ATTR_T] ^= 0x80
            write(cursor)
            memory[sv.ATTR_T] ^= 0x80
            write(as_listed(after + line.quote))
            line.end = lower.row, lower.column
            colours.use_border(memory)
            write(b" " * (COLUMNS * (old_end[0] - lower.row) + old_end[1] - lower.column))
        lower.move_to(*line.start)

    def _sound(self, extra_cycles: int, hertz: float) -> None:
        if self.supervisor.has_viewer:
            self.beeper.emit(Tone(self.clock.seconds, (extra_cycles + 1) / hertz, hertz))
