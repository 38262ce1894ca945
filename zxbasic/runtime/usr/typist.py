"""What a host types, as machine code gets it: BREAK, and the answer to an INPUT that the ROM itself runs.

A compiled program is the usual case. Its INPUT uses the ROM's editor, which takes one key at a time.
"""

import re
from collections import deque
from collections.abc import Iterable

from zxbasic import formats
from zxbasic import sysvars as sv
from zxbasic.language.charset import ENTER, encode
from zxbasic.language.keywords import CODES
from zxbasic.machine import keyboard as keys
from zxbasic.machine.keyboard import Keyboard
from zxbasic.machine.memory import word
from zxbasic.machine.ports import Ports
from zxbasic.runtime import MachinePart
from zxbasic.runtime.supervisor import Supervisor
from zxbasic.runtime.suspension import Suspended
from zxbasic.runtime.usr import landmarks

_IN_INPUT, _WANTS_NUMBER, _WANTS_LINE = 0x20, 0x40, 0x80  # bits of FLAGX
_CLEAR_LINE, _CURSOR_DOWN = 7, 10  # the codes of EDIT and the down arrow
_EDITING_CODES = {keys.EDIT: _CLEAR_LINE, keys.LEFT: 8, keys.RIGHT: 9, keys.DOWN: _CURSOR_DOWN, "\b": 12}
_LINES_OF_BREAK = (0x0100, 0x8000)  # the address lines that select CAPS SHIFT and SPACE, each at bit 0


def is_editing_input(memory: bytearray) -> bool:
    """Whether the ROM's editor is taking the answer to an INPUT."""
    handler = word(memory, word(memory, sv.ERR_SP))
    return handler == landmarks.EDITOR_ERROR and bool(memory[sv.FLAGX] & _IN_INPUT)


def keys_of_answer(memory: bytearray, answer: str) -> bytes:
    """The key codes that give this answer to the INPUT that is being edited."""
    if memory[sv.FLAGX] & _WANTS_NUMBER:
        codes = bytes([_CLEAR_LINE] * bool(_edited_line(memory))) + formats.tokenise(answer)
    else:
        codes = formats.characters(answer if memory[sv.FLAGX] & _WANTS_LINE else answer.replace('"', '""'))
    return codes + bytes([ENTER])


def _edited_line(memory: bytearray) -> bytes:
    start = word(memory, sv.WORKSP)
    return bytes(memory[start : memory.find(ENTER, start)])


class Typist(MachinePart):
    """Presses keys for machine code. `answers` are those that the host supplies for INPUT."""

    keyboard: Keyboard
    ports: Ports
    supervisor: Supervisor
    answers: Iterable[str]

    def __post_init__(self) -> None:
        self._codes: deque[int] = deque()

    def read_port(self, port: int) -> int:
        """Once the host has pressed BREAK, its two keys read as down, so that code can stop in good order."""
        sees_break = self.supervisor.is_break_pressed and not port & 1
        if sees_break and any(not port & line for line in _LINES_OF_BREAK):
            return self.ports.read(port) & ~1
        return self.ports.read(port)

    def type_into_editor(self, memory: bytearray) -> None:
        """Give the ROM's editor its next key, if there is one. Raises Suspended if none can come."""
        supervisor = self.supervisor
        if memory[sv.FLAGS] & sv.NEW_KEY:
            return
        self._codes = self._codes or deque(self._next_keys(memory))
        supervisor.is_editing, supervisor.is_idle = True, not self._codes
        if self._codes:
            memory[sv.LAST_K] = code = self._codes.popleft()
            memory[sv.FLAGS] |= sv.NEW_KEY
            supervisor.is_editing = not (
                code == ENTER or (code == _CURSOR_DOWN and memory[sv.FLAGX] & _WANTS_LINE)
            )
        elif supervisor.has_keys or self.keyboard.held:
            supervisor.call_next_frame()
        else:
            raise Suspended("waiting")

    def _next_keys(self, memory: bytearray) -> bytes:
        if self.supervisor.take_break():
            is_line = memory[sv.FLAGX] & _WANTS_LINE
            return bytes([_CURSOR_DOWN] if is_line else [_CLEAR_LINE, CODES["STOP"], ENTER])
        if not self.keyboard.typed:
            answer = next(iter(self.answers), None)
            return b"" if answer is None else keys_of_answer(memory, answer)
        key = self.keyboard.take_typed(keys.mode_of(memory))
        if isinstance(key, int):
            if key not in (ENTER, ord('"')):
                return bytes([key])
            key = chr(key)
        if key == '"' and not memory[sv.FLAGX] & (_WANTS_NUMBER | _WANTS_LINE):
            return b'""'  # it stands between the quotes that the ROM has typed
        if key in _EDITING_CODES:
            return bytes([_EDITING_CODES[key]])
        if key not in "\r\n":
            return encode(key) if key.isprintable() else b""
        line = _edited_line(memory)
        if memory[sv.FLAGX] & _WANTS_NUMBER and line.isascii() and re.search(b"[A-Za-z]", line):
            return keys_of_answer(memory, line.decode())  # type it again, with a code for each keyword
        return bytes([ENTER])
