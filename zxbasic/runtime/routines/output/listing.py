"""Program lines on the screen or the printer, as LIST shows them."""

import re
from typing import TYPE_CHECKING

from zxbasic.language.charset import ENTER
from zxbasic.language.lines import HIDDEN
from zxbasic.machine.memory import set_word, word
from zxbasic.machine.sysvars import AFTER_SPACE, E_PPC, FLAGS
from zxbasic.runtime.routines.output.channels import Channels
from zxbasic.runtime.state.program import Line
from zxbasic.runtime.timing import costs

if TYPE_CHECKING:
    from zxbasic.runtime.execution.runtime import Runtime

_HIDDEN = re.compile(HIDDEN, re.DOTALL)


def list_from(rt: "Runtime", number: int) -> None:
    """LIST. The line that it names becomes the current one."""
    set_word(rt.memory, E_PPC, number & 0x3FFF)
    line = rt.program.find(number & 0x3FFF)
    while line:
        list_line(rt, line)
        line = line.next


def list_line(rt: "Runtime", line: Line) -> None:
    rt.clock.work += costs.LINE_LISTED + costs.BYTE_LISTED * len(_HIDDEN.sub(b"", line.body))
    thousands, rest = divmod(line.number, 1000)  # past 9999, the ROM counts on from "9" into punctuation
    rt.channels.write(bytes([ord("0") + thousands]) + b"%03d" % rest if thousands else b"%4d" % rest)
    if line.number == word(rt.memory, E_PPC):
        rt.channels.write(b">")
        rt.memory[FLAGS] |= AFTER_SPACE
    show_tokens(rt.channels, line.body)
    rt.channels.send(ENTER)


def show_tokens(channels: Channels, body: bytes) -> None:
    channels.write(_HIDDEN.sub(b"", body).partition(b"\r")[0])
