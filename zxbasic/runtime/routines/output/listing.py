"""Program lines on the screen or the printer, as LIST shows them."""

import re

from zxbasic.language.charset import ENTER
from zxbasic.language.lines import HEADER_SIZE, HIDDEN
from zxbasic.machine.clock import Clock
from zxbasic.machine.memory import set_word, word
from zxbasic.runtime import MachinePart
from zxbasic.runtime.routines.output.channels import Channels
from zxbasic.runtime.state.lines import Line
from zxbasic.runtime.state.program import Program
from zxbasic.runtime.suspension import Task, if_suspended, in_turn
from zxbasic.runtime.timing import costs
from zxbasic.sysvars import E_PPC

_HIDDEN = re.compile(HIDDEN, re.DOTALL)
_UP_TO_ENTER = re.compile(rb"(?:%b|[^\r])*+" % HIDDEN, re.DOTALL)


class Lister(MachinePart):
    """Sends lines down the current channel."""

    memory: bytearray
    clock: Clock
    program: Program
    channels: Channels

    def list_from(self, number: int) -> None:
        """LIST. The line that it names becomes the current one."""
        set_word(self.memory, E_PPC, number & 0x3FFF)
        self.list_on(self.program.line_from(self.program.address_of(number & 0x3FFF)))

    def list_on(self, line: Line | None) -> None:
        """List this line and all that follow it."""
        while line:
            following = self.program.line_from(line.address + HEADER_SIZE + len(self._text_of(line)) + 1)
            with if_suspended(self.list_on, following):
                self.list_line(line)
            line = following

    def _text_of(self, line: Line) -> bytes:
        """The bytes that LIST shows for a line: it reads on to an ENTER, whatever the line's length."""
        text = _UP_TO_ENTER.match(self.memory, line.address + HEADER_SIZE)
        return bytes(text[0]) if text else b""

    def list_line(self, line: Line) -> None:
        text = self._text_of(line)
        self.clock.work += costs.LINE_LISTED + costs.BYTE_LISTED * len(_HIDDEN.sub(b"", text))
        thousands, rest = divmod(line.number, 1000)  # past 9999, the ROM counts on from "9" into punctuation
        number = bytes([ord("0") + thousands]) + b"%03d" % rest if thousands else b"%4d" % rest
        in_turn(
            Task(self.channels.write, number),
            Task(self._mark_if_current, line.number),
            Task(self.channels.write, as_listed(text)),
            Task(self.channels.send, ENTER),
        )

    def _mark_if_current(self, number: int) -> None:
        if number == word(self.memory, E_PPC):
            in_turn(Task(self.channels.write, b">"), Task(self.channels.note_space))


def as_listed(body: bytes) -> bytes:
    """The codes of a line that are printed."""
    return _HIDDEN.sub(b"", body).partition(b"\r")[0]
