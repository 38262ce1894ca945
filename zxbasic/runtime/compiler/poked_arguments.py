"""Variables while a program has POKEd DEFADD.

The ROM then takes the bytes at DEFADD for a DEF FN's parameters, and looks there first for any name of
one letter. A string found so may lie anywhere in memory, which makes LET a fast way to copy bytes.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from zxbasic.arithmetic import pack, unpack
from zxbasic.language.charset import NUMBER_MARK
from zxbasic.machine.clock import Clock
from zxbasic.machine.memory import word
from zxbasic.machine.sysvars import DEFADD
from zxbasic.runtime.compiler.terms import Apply, Term
from zxbasic.runtime.routines import strings
from zxbasic.runtime.state.addresses import WatchedAddresses
from zxbasic.runtime.state.variables import NUMBER_SIZE
from zxbasic.runtime.timing import costs

_LONGEST_LIST = 1024  # bytes; the ROM would search the whole of memory for the closing bracket


@dataclass(eq=False, repr=False)
class PokedArguments:
    """Makes terms that look at DEFADD first, and otherwise do as the `ordinary` term does."""

    memory: bytearray
    clock: Clock
    addresses: WatchedAddresses

    def load(self, name: str, ordinary: Term, ends: Sequence[Term] = ()) -> Term:
        fall_back, evaluators = ordinary.closure(self.clock), [end.closure(self.clock) for end in ends]

        def load_argument() -> Any:
            slot = self._find_slot(name)
            if slot is None:
                return fall_back()
            five = self.addresses.read(slot, NUMBER_SIZE)
            if not name.endswith("$"):
                return unpack(five)
            text = self.addresses.read(word(five, 1), word(five, 3))
            subscripts = [evaluate() for evaluate in evaluators]
            return strings.cut(text, subscripts[0], subscripts[-1]) if subscripts else text

        return Apply(load_argument)

    def store(self, name: str, value: Term, ordinary: Term) -> Term:
        fall_back, evaluate = ordinary.closure(self.clock), value.closure(self.clock)

        def store_argument() -> None:
            slot = self._find_slot(name)
            if slot is None:
                fall_back()
            elif name.endswith("$"):
                five = self.addresses.read(slot, NUMBER_SIZE)
                self.addresses.write(word(five, 1), strings.fitted(evaluate(), word(five, 3)))
                self.clock.work += costs.SLICE_ASSIGNMENT + 3 * costs.BYTE_COPIED * word(five, 3)
            else:
                self.addresses.write(slot, pack(evaluate()))

        return Apply(store_argument)

    def _find_slot(self, name: str) -> int | None:
        """The address of the five bytes that follow `name` and its number mark."""
        start = word(self.memory, DEFADD)
        listed = self.addresses.read(start, _LONGEST_LIST) + b")" * 16
        at = 0
        while listed[at] != ord(")"):
            found = chr(listed[at] | 0x60)
            at += 1
            if listed[at] != NUMBER_MARK:
                found, at = found + "$", _skip_blanks(listed, at) + 1
            if found == name:
                return start + at + 1 & 0xFFFF
            at = _skip_blanks(listed, at + 1 + NUMBER_SIZE)
            if listed[at] != ord(")"):
                at = _skip_blanks(listed, at + 1)
        return None


def _skip_blanks(listed: bytes, at: int) -> int:
    while listed[at] <= ord(" "):
        at += 1
    return at
