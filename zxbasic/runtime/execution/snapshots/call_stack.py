"""What a snapshot's machine stack tells of what the Spectrum was doing."""

from collections.abc import Mapping
from itertools import pairwise

from zxbasic.machine import sysvars as sv
from zxbasic.machine.memory import RAM, word
from zxbasic.runtime.execution.snapshots.entry_points import entry_point_of
from zxbasic.runtime.machine_code import landmarks
from zxbasic.runtime.machine_code.handover import holds_basic

_LONGEST_ENTRY_STACK = 4  # words


class CallStack:
    """`words` are those on the stack, oldest first, and then PC. The oldest is the address for errors.

    `bottom` is the address of the first. `entry_point` is set if the snapshot was taken at one.
    """

    def __init__(self, memory: bytearray, registers: Mapping[str, int]) -> None:
        self._registers, pc, sp = registers, registers["pc"], registers["sp"]
        self.has_basic = holds_basic(memory)
        on_top = [word(memory, sp + 2 * n & 0xFFFF) for n in range(_LONGEST_ENTRY_STACK)]
        self.entry_point = entry_point_of(pc, on_top) if self.has_basic else None
        self.bottom = sp + 2 * len(self.entry_point.stack) & 0xFFFF if self.entry_point else outermost(memory)
        self.words = [*(word(memory, at) for at in range(self.bottom, sp - 1, -2)), pc]
        while self.words[2:-1][:1] == [landmarks.JUST_RETURN]:  # in place of 128 BASIC's own calls
            del self.words[2]

        is_in_usr = (landmarks.CALCULATOR_LOOP, landmarks.AFTER_USR) in pairwise(self.words[:-1])
        is_on_rom_stack = word(memory, sv.STKEND) < sp <= self.bottom + 2
        self.is_in_basic = self.has_basic and pc < RAM and is_on_rom_stack and not is_in_usr

    @property
    def is_in_main_loop(self) -> bool:
        """Whether the error address is one of the ROM's own, rather than that of a program's routine."""
        return self.words[0] in landmarks.MAIN_LOOP

    @property
    def is_at_prompt(self) -> bool:
        is_editing = self.is_in_main_loop and self.words[0] != landmarks.SHOW_REPORT
        return len(self.words) == 1 or is_editing

    @property
    def is_in_statement(self) -> bool:
        return self.words[1] == landmarks.AFTER_STATEMENT and len(self.words) > 2

    @property
    def has_ended_line(self) -> bool:
        return self.words[1] in landmarks.LINE_ENDED

    @property
    def has_counted_statement(self) -> bool:
        """Between statements: whether SUBPPC already names the one that is about to run."""
        return self.words[1] in landmarks.STATEMENT_COUNTED

    @property
    def has_stepped_loop(self) -> bool:
        """In NEXT: whether the step has been added. The calculator keeps its return address in a register."""
        addresses = (*self.words[2:], self._registers["hl"], self._registers["hl2"])
        return any(address in landmarks.LOOP_STEPPED for address in addresses)

    @property
    def frames_of_pause(self) -> int | None:
        """In PAUSE: how many frames are left, if the wait has begun."""
        if self.words[2] not in landmarks.PAUSE_LOOP:
            return None
        is_scanning_keys = self.words[7:8] == [landmarks.AFTER_KEY_SCAN]  # the interrupt has stacked BC
        return self.words[5] if is_scanning_keys else self._registers["bc"]


def outermost(memory: bytearray) -> int:
    """Where the first error address is. The editor and INPUT stack their own, each with the old ERR_SP."""
    pointer = word(memory, sv.ERR_SP)
    for _ in landmarks.NESTED_ERRORS:
        if word(memory, pointer) in landmarks.NESTED_ERRORS:
            pointer = word(memory, pointer + 2 & 0xFFFF)
    return pointer
