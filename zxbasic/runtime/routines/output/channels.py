"""Streams and channels, and the meaning of each code that is sent down one."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from zxbasic import sysvars as sv
from zxbasic.language.charset import (
    AT,
    BACKSPACE,
    COMMA,
    ENTER,
    FIRST_BLOCK,
    FIRST_UDG,
    FORWARD,
    GLYPH_CODES,
    PRINTABLE,
    TAB,
)
from zxbasic.language.keywords import ALL_KEYWORDS, CODES, KEYWORDS, spelled
from zxbasic.machine.board import Board
from zxbasic.machine.clock import Clock
from zxbasic.machine.display import COLUMNS, ROWS
from zxbasic.machine.interrupt import Interrupt
from zxbasic.machine.memory import PRINT_OUT, RAM, set_word, stream_address, word
from zxbasic.machine.printer import Printer
from zxbasic.reports import BasicError, Code
from zxbasic.runtime.routines.output import colours
from zxbasic.runtime.routines.output.devices import LowerScreen, OutputDevice, ScreenDevice, UpperScreen
from zxbasic.runtime.routines.output.glyphs import Glyphs
from zxbasic.runtime.routines.output.printers import PrinterBuffer
from zxbasic.runtime.supervisor import Supervisor
from zxbasic.runtime.suspension import Suspended, Task, if_suspended, in_turn
from zxbasic.runtime.timing import costs
from zxbasic.sysvars import AFTER_SPACE, FLAGS

SYSTEM_KEYBOARD, SYSTEM_SCREEN, COMMANDS, INPUT_STREAM, SCREEN_STREAM, PRINTER_STREAM = -3, -2, 0, 1, 2, 3
LAST_STREAM = 15


# While a control code waits for operands, the ROM points the channel at one of these.
_WANTS_TWO, _WANTS_ONE = 0x0A6D, 0x0A87
_LETTER = 4  # where a channel has its name, after its two routines
_KEYBOARD, _SCREEN, _PRINTER = b"KSP"

is_printable = re.compile(b"[%b]*" % re.escape(PRINTABLE)).fullmatch
_has_only_glyphs = re.compile(b"[%b]*" % re.escape(GLYPH_CODES)).fullmatch
_PIECES = re.compile(b"([%b]+)|(.)" % re.escape(PRINTABLE), re.S)  # a run of characters, or any other code
_BLOCKS = bytes(range(FIRST_BLOCK, FIRST_UDG))
_STOP_SCROLLING = (ord(" "), ord("n"), ord("N"), CODES["STOP"])


class Channels:
    """Sends each code to the current channel's device: either screen, the printer or machine code."""

    def __init__(
        self,
        memory: bytearray,
        clock: Clock,
        glyphs: Glyphs,
        printer: Printer,
        interrupt: Interrupt,
        supervisor: Supervisor,
        board: Board,
    ) -> None:
        self._board = board
        self._memory, self._clock, self._interrupt, self._supervisor = memory, clock, interrupt, supervisor
        self.upper = UpperScreen(memory, clock, glyphs, self._ask_to_scroll)
        self.lower = LowerScreen(memory, clock, glyphs, self.upper)
        self.buffer = PrinterBuffer(memory, clock, glyphs, printer)
        self.device: OutputDevice = self.upper
        # Gives a code to a program's own output routine, and says whether the run may stop inside that
        self.call_routine: Callable[[int, int, bool], None] = lambda address, code, can_wait: None
        self._can_wait = True
        self._routine = PRINT_OUT
        # The device, if it is a screen and codes go straight to it: not as operands, nor to machine code
        self.plain_screen: ScreenDevice | None = None
        self.is_screen_stream = False  # `plain_screen` is the upper screen, and was opened as stream 2

    # Choosing a channel

    def open(self, stream: int) -> None:
        """Send all further output down this stream."""
        memory = self._memory
        offset = word(memory, stream_address(stream)) if stream <= LAST_STREAM else 0
        if not offset:
            raise BasicError(Code.INVALID_STREAM)
        self.select(word(memory, sv.CHANS) + offset - 1 & 0xFFFF)
        self.is_screen_stream = stream == SCREEN_STREAM and self.plain_screen is self.upper

    def open_screen(self) -> None:
        """The start of a PRINT. For speed, the channel is not looked up if it is the current one."""
        if not self.is_screen_stream:
            self.open(SCREEN_STREAM)
        colours.use_permanent(self._memory)
        self.upper.transcript.limit_size()

    def select(self, channel: int) -> None:
        memory = self._memory
        memory[sv.CURCHL], memory[sv.CURCHL + 1] = channel & 255, channel >> 8
        memory[sv.FLAGS2] &= ~sv.KEYBOARD_CHANNEL
        letter = memory[channel + _LETTER & 0xFFFF]
        screen: ScreenDevice
        if letter == _KEYBOARD:
            self._interrupt.drop_key()
            memory[sv.FLAGS2] |= sv.KEYBOARD_CHANNEL
            memory[sv.TV_FLAG] |= sv.LOWER_SCREEN_IN_USE
            screen = self.lower
        elif letter == _SCREEN:
            memory[sv.TV_FLAG] &= ~sv.LOWER_SCREEN_IN_USE
            screen = self.upper
        else:
            memory[FLAGS] |= sv.PRINTER_IN_USE if letter == _PRINTER else 0
            self.take_back()
            return
        memory[FLAGS] &= ~sv.PRINTER_IN_USE
        self._connect(screen, word(memory, channel))
        screen.reset_colours()

    def _connect(self, device: OutputDevice, routine: int) -> None:
        self.device, self._routine, self.is_screen_stream = device, routine, False
        is_plain = routine == PRINT_OUT and device is not self.buffer
        self.plain_screen = (self.upper if device is self.upper else self.lower) if is_plain else None

    @contextmanager
    def borrowed(self, stream: int) -> Iterator[None]:
        """Use a stream for a moment, and go back to the current channel."""
        channel = word(self._memory, sv.CURCHL)
        self.open(stream)
        yield
        self.select(channel)

    @contextmanager
    def without_waiting(self) -> Iterator[None]:
        """For printing that could not be carried on if it were suspended, such as that of a report."""
        could_wait, self._can_wait = self._can_wait, False
        try:
            yield
        finally:
            self._can_wait = could_wait

    def leave_lower(self) -> None:
        """Switch from the lower screen to the upper, as a colour statement does. The channel stays."""
        if self._memory[sv.TV_FLAG] & sv.LOWER_SCREEN_IN_USE:
            self._memory[sv.TV_FLAG] &= ~sv.LOWER_SCREEN_IN_USE
            self.take_back()

    def reselect(self) -> None:
        """Select the current channel again, as STR$ does after printing to memory. This resets colours."""
        if self.is_screen_stream:
            colours.use_permanent(self._memory)
        else:
            self.select(word(self._memory, sv.CURCHL))

    def take_back(self) -> None:
        """Find the current channel and device again from the system variables, after those have changed."""
        memory = self._memory
        on_lower = memory[sv.TV_FLAG] & sv.LOWER_SCREEN_IN_USE
        device = self.buffer if memory[FLAGS] & sv.PRINTER_IN_USE else self.lower if on_lower else self.upper
        self._connect(device, word(memory, word(memory, sv.CURCHL)))

    @property
    def letter(self) -> str:
        return chr(self._memory[word(self._memory, sv.CURCHL) + _LETTER & 0xFFFF])

    # Clearing

    def clear_screen(self) -> None:
        set_word(self._memory, sv.COORDS, 0)
        self.open(SYSTEM_SCREEN)
        self._set_routine(PRINT_OUT)
        self.upper.clear()
        self.clear_lower()

    def clear_lower(self) -> None:
        """Clear the lower screen, and leave it as the current channel."""
        self.lower.clear()
        self.open(SYSTEM_KEYBOARD)
        if self._routine != PRINT_OUT:
            self._set_routine(PRINT_OUT)

    def clear_buffer(self) -> None:
        """Empty the printer's buffer. The ROM then resets the position of whichever device is current."""
        self.buffer.clear()
        if isinstance(self.device, ScreenDevice):
            self.device.move_to(ROWS, 0)
        else:
            self.buffer.at(0, 0)

    # Sending

    def write(self, text: bytes) -> None:
        """Send any text, with its control codes and keywords."""
        if self.is_printable_here(text):
            self.print(text)
            return
        self._write_pieces(_PIECES.findall(text))

    def _write_pieces(self, pieces: Iterable[tuple[bytes, bytes]]) -> None:
        remaining = iter(pieces)
        try:
            for characters, other in remaining:
                if characters:
                    self.print(characters)
                else:
                    self.send(other[0])
        except Suspended as suspension:
            suspension.then(self._write_pieces, list(remaining))
            raise

    def print(self, text: bytes) -> None:
        """Send text that is known to be PRINTABLE: it has no control codes or keywords."""
        if self._routine != PRINT_OUT:
            self._send_each(text)
            return
        try:
            self.device.write(text)
        except Suspended as suspension:
            suspension.then(self.note_printed, text)
            raise
        self.note_printed(text)

    def _send_each(self, codes: bytes) -> None:
        remaining = iter(codes)
        try:
            for code in remaining:
                self.send(code)
        except Suspended as suspension:
            suspension.then(self._send_each, bytes(remaining))
            raise

    def note_space(self) -> None:
        """A keyword that comes next needs no space before it."""
        self._memory[FLAGS] |= AFTER_SPACE

    def note_printed(self, text: bytes) -> None:
        if not text.isascii():
            count, text = len(text), text.translate(None, _BLOCKS)
            self._clock.work += costs.BLOCK * (count - len(text))
        if text:  # A keyword gets a space before it unless there is one already. Blocks do not count.
            self._memory[FLAGS] = self._memory[FLAGS] & ~AFTER_SPACE | (text[-1] == 32)

    def send(self, code: int) -> None:
        """One code, as RST 16 takes it."""
        if self._routine != PRINT_OUT:
            self._send_elsewhere(code)
        elif code == ENTER:
            self.device.new_line()
        elif code in KEYWORDS or (code in ALL_KEYWORDS and self._shows_128_keywords):
            self._clock.work += costs.KEYWORD + costs.KEYWORD_PASSED * (code - CODES["RND"])
            self.print(spelled(code, bool(self._memory[FLAGS] & AFTER_SPACE)))
        elif code >= 32:
            self.print(bytes([code]))
        elif code == COMMA:
            self._clock.work += costs.CURSOR_MOVE
            self._tab(COLUMNS - 1 - self.device.column & 16)
        elif code == BACKSPACE:
            self._clock.work += costs.CURSOR_MOVE
            self.device.back()
        elif code == FORWARD:
            in_turn(Task(self.device.forward), Task(self.note_space))
        elif colours.INK <= code <= TAB:
            self._memory[sv.TVDATA] = code
            self._set_routine(_WANTS_TWO if code >= AT else _WANTS_ONE)
        else:
            self.print(b"?")

    def is_printable_here(self, text: bytes) -> bool:
        """Whether each code fills one cell on this model. On a 128K, two of the graphics may be keywords."""
        return bool((is_printable if self._board.model.has_banks else _has_only_glyphs)(text))

    @property
    def _shows_128_keywords(self) -> bool:
        """Whether the last two user-defined graphics print as SPECTRUM and PLAY."""
        return self._board.model.has_banks and bool(self._memory[FLAGS] & sv.IN_128_BASIC)

    def at(self, row: int, column: int) -> None:
        if self._routine != PRINT_OUT:
            return self.write(bytes((AT, row, column)))
        if column >= COLUMNS:
            raise BasicError(Code.INTEGER_OUT_OF_RANGE)
        self._clock.work += costs.POSITION
        return self.device.at(row, column)

    def tab(self, column: int) -> None:
        if self._routine != PRINT_OUT:
            return self.write(bytes((TAB, column & 255, column >> 8)))
        self._clock.work += costs.POSITION
        return self._tab(column)

    def colour(self, control: int, value: int) -> None:
        if self._routine != PRINT_OUT:
            return self.write(bytes((control, value)))
        self._clock.work += costs.COLOUR
        return colours.change(self._memory, control, value)

    def _tab(self, column: int) -> None:
        self.print(b" " * ((column - self.device.column) % COLUMNS))

    def _send_elsewhere(self, code: int) -> None:
        if self._routine == _WANTS_TWO:
            self._memory[sv.TVDATA + 1] = code
            self._set_routine(_WANTS_ONE)
        elif self._routine == _WANTS_ONE:
            self._set_routine(PRINT_OUT)
            self._obey(code)
        else:
            self.call_routine(self._routine, code, self._can_wait)

    def _obey(self, operand: int) -> None:
        """Act on the control code in TVDATA, now that its last operand has come."""
        control, first = self._memory[sv.TVDATA], self._memory[sv.TVDATA + 1]
        if control == AT:
            self.at(first, operand)
        elif control > AT:
            self.tab(first)
        else:
            self.colour(control, operand)

    def _set_routine(self, address: int) -> None:
        self._connect(self.device, address)
        if RAM <= (channel := word(self._memory, sv.CURCHL)) < 0xFFFF:
            set_word(self._memory, channel, address)

    def _ask_to_scroll(self) -> None:
        """Print "scroll?". To wait, suspend: generated code may have time to charge before a wait begins."""
        temporary_colours = bytes(self._memory[sv.ATTR_T : sv.P_FLAG + 1])
        self.open(SYSTEM_KEYBOARD)
        with self.without_waiting():
            self.write(b"scroll?")
        if self._can_wait and self._supervisor.has_viewer:
            raise Suspended().then(self.await_scroll_key, temporary_colours)
        self._answer_scroll(None, temporary_colours)

    def await_scroll_key(self, temporary_colours: bytes) -> None:
        with if_suspended(self.await_scroll_key, temporary_colours):
            key = self._supervisor.wait_at_prompt()
        self._answer_scroll(key, temporary_colours)

    def withdraw_scroll_prompt(self, tasks: list[Task]) -> bytes:
        """Go back to just before "scroll?" was asked, and give the codes that its tasks had yet to print.

        This is for a snapshot. The machine cannot be run afterwards.
        """
        memory, first = self._memory, [task.action for task in tasks].index(self.await_scroll_key)
        prompt, scroll, *rest = tasks[first:]
        self._answer_scroll(None, *prompt.arguments)
        memory[sv.SCR_CT], flags = 1, memory[FLAGS]
        (is_for_enter,) = scroll.arguments
        held_up = (ENTER,) if is_for_enter else next(iter(rest.pop(0).arguments), (FORWARD,))
        codes = bytearray(held_up)

        def record(_routine: int, code: int, _can_wait: bool) -> None:
            is_after_space = code in KEYWORDS and memory[FLAGS] & AFTER_SPACE  # which LIST's cursor counts as
            codes.extend(spelled(code, True) if is_after_space else (code,))
            memory[FLAGS] &= ~AFTER_SPACE

        self._connect(self.device, 0)
        self.call_routine = record
        in_turn(*rest)
        memory[FLAGS] = flags
        return bytes(codes)

    def _answer_scroll(self, key: int | None, temporary_colours: bytes) -> None:
        self.clear_lower()
        if key in _STOP_SCROLLING:
            raise BasicError(Code.BREAK_CONT_REPEATS)
        self.open(SYSTEM_SCREEN)
        self._memory[sv.ATTR_T : sv.P_FLAG + 1] = temporary_colours


class Printout:
    """What each item of a PRINT does, in the plain way: through the current channel.

    A machine uses `fast.printing.FastPrint`, which gives the same bytes and times. An item's `more` says that
    the next item is also text, which lets that subclass draw the two together.
    """

    def __init__(self, channels: Channels) -> None:
        self._channels = channels

    def begin(self) -> None:
        self._channels.open_screen()

    def at(self, row: int, column: int) -> None:
        self._channels.at(row, column)

    def tab(self, column: int, more: bool = False) -> None:
        self._channels.tab(column)

    def comma(self, more: bool = False) -> None:
        self._channels.send(COMMA)

    def new_line(self) -> None:
        self._channels.send(ENTER)

    def colour(self, control: int, value: int) -> None:
        self._channels.colour(control, value)

    def write(self, text: bytes, more: bool = False) -> None:
        """Print any string, with its control codes and keywords."""
        self._channels.write(text)

    def print(self, text: bytes, more: bool = False) -> None:
        """Print characters that are known to be PRINTABLE."""
        self._channels.print(text)

    def print_one(self, text: bytes) -> None:
        """Print a single character that is known to be PRINTABLE."""
        self._channels.print(text)
