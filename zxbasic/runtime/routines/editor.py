"""The line editor on the lower screen, for INPUT and for commands. It takes text, not keywords."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import TYPE_CHECKING

from zxbasic.language.charset import encode, to_unicode
from zxbasic.machine import sysvars as sv
from zxbasic.machine.beeper import Tone
from zxbasic.machine.display import COLUMNS
from zxbasic.machine.keyboard import DELETE_RIGHT, DOWN, END, HOME, LEFT, RIGHT, UP
from zxbasic.reports import BasicError
from zxbasic.runtime.routines.output import colours
from zxbasic.runtime.routines.output.listing import show_tokens

if TYPE_CHECKING:
    from zxbasic.runtime.execution.runtime import Runtime

ENTER_KEY, DELETE, EDIT, BREAK, TIME_UP = "\n", "\b", "\a", "\x1b", ""
_CAPS_LOCK_KEY = 6
_KEY_CODES = {7: EDIT, 8: LEFT, 9: RIGHT, 10: DOWN, 11: UP, 12: DELETE, 13: ENTER_KEY}
_LONGEST = 4096
_CLICK_HERTZ, _RASP_HERTZ = 1906.0, 64.0


class Editor:
    """Edits one line, at the lower screen's print position. `quote` is shown at both ends of it."""

    def __init__(self, rt: "Runtime", quote: bytes = b"") -> None:
        self._rt, self._quote = rt, quote
        self.text, self.cursor = "", 0
        self._is_wrong = False
        self._start = self._end = rt.channels.lower.row, rt.channels.lower.column

    def set_text(self, text: str) -> None:
        self.text, self.cursor = text, len(text)

    def refuse(self, column: int) -> None:
        """Put the cursor, as a flashing question mark, at a mistake."""
        self.cursor, self._is_wrong = min(column, len(self.text)), True
        self._sound(self._rt.memory[sv.RASP] // 8, _RASP_HERTZ)

    def edit(self) -> str:
        """Take keys until one that the caller must act on: ENTER_KEY, BREAK, EDIT, UP, DOWN or TIME_UP."""
        with self._taking_text():
            while True:
                if not self._rt.keyboard.typed:
                    self._show_with_cursor()
                key = self._await_key()
                self._is_wrong = False
                if key in (ENTER_KEY, BREAK, EDIT, UP, DOWN, TIME_UP):
                    return key
                self._press(key)

    def wait_for_key(self) -> bool:
        """Show nothing until there is a key, which is left for `edit`. False if time is up first."""
        with self._taking_text():
            key = self._await_key()
        self._rt.keyboard.typed.extendleft(key)
        return key != TIME_UP

    @contextmanager
    def _taking_text(self) -> Iterator[None]:
        self._rt.is_editing = True
        try:
            yield
        finally:
            self._rt.is_editing = False

    def _await_key(self) -> str:
        rt = self._rt
        while (key := self._next_key()) is None:
            if rt.supervisor.must_stop or not rt.supervisor.has_keys:
                return TIME_UP
            rt.supervisor.wait_idly()
        if not rt.keyboard.typed:
            self._sound(rt.memory[sv.PIP], _CLICK_HERTZ)
        return key

    def _press(self, key: str) -> None:
        before, after = self.text[: self.cursor], self.text[self.cursor :]
        moves = {
            LEFT: max(0, self.cursor - 1),
            RIGHT: self.cursor + bool(after),
            HOME: 0,
            END: len(self.text),
        }
        if key in moves:
            self.cursor = moves[key]
            return
        if key == DELETE:
            before = before[:-1]
        elif key == DELETE_RIGHT:
            after = after[1:]
        elif key.isprintable() and len(self.text) < _LONGEST:
            before += key
        self.text, self.cursor = before + after, len(before)

    def finish(self, codes: bytes) -> None:
        """Leave the finished line on the screen, with the print position just after it."""
        codes = codes.replace(self._quote, 2 * self._quote)
        self._show(codes, b"L", b"")  # as it last stood, which may have made the lower screen grow
        self._rt.channels.lower.move_to(*self._show(codes, b"", b""))

    def _next_key(self) -> str | None:
        rt = self._rt
        if rt.supervisor.take_break():
            return BREAK
        if rt.keyboard.typed:
            return rt.keyboard.typed.popleft().replace("\r", ENTER_KEY)
        code = rt.interrupt.take_key()
        if code is None:
            return None
        if code == _CAPS_LOCK_KEY:
            rt.memory[sv.FLAGS2] ^= sv.CAPS_LOCK
        return to_unicode(code) if code >= 32 else _KEY_CODES.get(code, "\0")

    def _show_with_cursor(self) -> None:
        cursor = b"?" if self._is_wrong else b"C" if self._rt.memory[sv.FLAGS2] & sv.CAPS_LOCK else b"L"
        self._show(encode(self.text[: self.cursor]), cursor, encode(self.text[self.cursor :]))

    def _show(self, before: bytes, cursor: bytes, after: bytes) -> tuple[int, int]:
        """Print the line over its last form. Returns where it ends; what does not fit is left out."""
        memory, channels = self._rt.memory, self._rt.channels
        lower, old_end = channels.lower, self._end
        with suppress(BasicError), lower.unrecorded():
            colours.use_border(memory)
            memory[sv.FLAGS] |= sv.AFTER_SPACE
            show_tokens(channels, self._quote + before)
            memory[sv.ATTR_T] ^= 0x80
            channels.write(cursor)
            memory[sv.ATTR_T] ^= 0x80
            show_tokens(channels, after + self._quote)
            self._end = lower.row, lower.column
            colours.use_border(memory)
            channels.write(b" " * (COLUMNS * (old_end[0] - lower.row) + old_end[1] - lower.column))
        lower.move_to(*self._start)
        return self._end

    def _sound(self, extra_cycles: int, hertz: float) -> None:
        if self._rt.supervisor.has_viewer:
            self._rt.beeper.emit(Tone(self._rt.clock.seconds, (extra_cycles + 1) / hertz, hertz))
