"""Writing BASIC's state back for machine code, and reading it again afterwards.

For speed, as a routine may be called thousands of times a second, only what has changed is converted.
"""

import marshal
import re
from typing import TYPE_CHECKING

from zxbasic.machine import sysvars as sv
from zxbasic.machine.memory import END_MARK, word, write
from zxbasic.runtime.state.variable_area import image
from zxbasic.runtime.state.variables import Array, Scalar, Variable

if TYPE_CHECKING:
    from zxbasic.runtime.execution.runtime import Runtime

_FEW = 64  # more changed bytes than this are not worth taking one at a time
_NOT_ZERO = re.compile(rb"[^\0]")


def differences(old: bytes | bytearray, new: bytes | bytearray) -> list[int]:
    """The offsets at which two runs of bytes, of one length, differ."""
    if old == new:
        return []
    mixed = (int.from_bytes(old) ^ int.from_bytes(new)).to_bytes(len(old))
    return [found.start() for found in _NOT_ZERO.finditer(mixed)]


class Exchange:
    def __init__(self, rt: "Runtime") -> None:
        self._rt = rt
        self._images: dict[Variable, tuple[object, bytes]] = {}
        self._layout = (0, 0)
        self._program = self._variables = b""

    def write_back(self) -> None:
        rt = self._rt
        self._layout = _, start = self._read_layout()
        self._variables = b"".join(map(self._image, rt.variables.order)) + bytes([END_MARK])
        write(rt.memory, start, self._variables)
        rt.addresses.write_back_state()
        self._program = rt.program.area

    def take_back(self) -> None:
        addresses = self._rt.addresses
        if self._read_layout() == self._layout and self._take_variables():
            self._take_program()
            addresses.take_back_state()
        else:
            addresses.take_back()

    def _read_layout(self) -> tuple[int, int]:
        return word(self._rt.memory, sv.PROG), word(self._rt.memory, sv.VARS)

    def _image(self, variable: Variable) -> bytes:
        if variable.odd_bytes:
            return image(variable)
        if isinstance(variable, Scalar):
            state: object = marshal.dumps((variable.value, variable.limit, variable.step), 2), variable.loop
        elif isinstance(variable, Array):
            state = marshal.dumps(variable.values, 2), variable.sizes  # unlike ==, it tells 1 from 1.0
        else:
            return image(variable)
        known = self._images.get(variable)
        if known is None or known[0] != state:
            known = self._images[variable] = state, image(variable)
        return known[1]

    def _take_variables(self) -> bool:
        """False if they must all be read again."""
        rt, (_, start) = self._rt, self._layout
        now = rt.memory[start : start + len(self._variables)]
        if now == self._variables:
            return True
        if len(now) != len(self._variables):
            return False
        changed = differences(self._variables, now)
        return len(changed) <= _FEW and all(rt.area.poke_contents(offset, now[offset]) for offset in changed)

    def _take_program(self) -> None:
        """Code that lives in a REM often keeps its data there too."""
        rt, (start, _) = self._rt, self._layout
        changed = differences(self._program, rt.program.area)
        if len(changed) > _FEW:
            return rt.program.reindex()
        for offset in changed:
            rt.note_program_poke(start + offset)
        return None
