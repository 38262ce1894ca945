"""How far the ROM has got in a run, as its registers, its stack and CH_ADD record it."""

import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from zxbasic import sysvars as sv
from zxbasic.language import ast
from zxbasic.language.parser import parse_statement
from zxbasic.language.syntax_error import BadSyntax
from zxbasic.machine.memory import RAM, word
from zxbasic.runtime.usr import landmarks
from zxbasic.runtime.usr.handover import holds_basic
from zxbasic.runtime.usr.landmarks import AFTER_STATEMENT, PAUSE_LOOP, STATEMENT_LOOP, WAIT_FOR_COMMAND

# Entry points
#
# The places in the ROM from which it can take a run over. zxbasic's own snapshots start at these.


class EntryPoint(NamedTuple):
    """An address in the ROM, and the words that it needs stacked after the error address, outermost first."""

    pc: int
    stack: tuple[int, ...] = ()


# Routines
_PRINT_STRING = 0x203C  # prints BC codes from DE
_INPUT_ITEMS = 0x20C1
_PASS_SEPARATOR = 0x2067  # goes on from the comma or apostrophe at CH_ADD
_LIST_LINES = 0x1833  # from the one at HL
_POP_HL = 0x16D2  # and then RET

# Where the routines for PRINT and INPUT are returned to
_END_OF_PRINT, _AFTER_PRINT_ITEM, _AFTER_PRINT_SEPARATOR = 0x1FDB, 0x1FED, 0x1FE8
_END_OF_INPUT, _AFTER_INPUT_ITEM, _AFTER_INPUT_SEPARATOR = 0x209D, 0x21B2, 0x20C4

AT_PROMPT = EntryPoint(WAIT_FOR_COMMAND)  # there is no error address on the stack
BETWEEN_STATEMENTS = EntryPoint(STATEMENT_LOOP)  # the next begins just after CH_ADD
IN_PAUSE = EntryPoint(PAUSE_LOOP.start, (AFTER_STATEMENT,))  # BC is the frames that are left, or 0 for ever
BEFORE_INPUT_ITEM = EntryPoint(_INPUT_ITEMS, (AFTER_STATEMENT, _END_OF_INPUT))  # it begins at CH_ADD

# Each of these prints the codes that were held up by "scroll?", and then goes on from CH_ADD.
ENDING_STATEMENT = EntryPoint(_PRINT_STRING, (AFTER_STATEMENT,))
ENDING_ITEM = {
    "PRINT": EntryPoint(_PRINT_STRING, (AFTER_STATEMENT, _END_OF_PRINT, _AFTER_PRINT_ITEM)),
    "INPUT": EntryPoint(_PRINT_STRING, (AFTER_STATEMENT, _END_OF_INPUT, _AFTER_INPUT_ITEM)),
}
ENDING_SEPARATOR = {
    "PRINT": EntryPoint(
        _PRINT_STRING, (AFTER_STATEMENT, _END_OF_PRINT, _AFTER_PRINT_SEPARATOR, _PASS_SEPARATOR)
    ),
    "INPUT": EntryPoint(
        _PRINT_STRING, (AFTER_STATEMENT, _END_OF_INPUT, _AFTER_INPUT_SEPARATOR, _PASS_SEPARATOR)
    ),
}


def ending_listed_line(next_line: int) -> EntryPoint:
    """The entry point that prints what "scroll?" held up in a LIST, then lists on from `next_line`."""
    return EntryPoint(_PRINT_STRING, (AFTER_STATEMENT, _LIST_LINES, next_line, _POP_HL))


def entry_point_of(pc: int, innermost_first: list[int]) -> EntryPoint | None:
    """The entry point, within a run, that a program counter and the words on top of the stack agree with."""
    fixed = (BETWEEN_STATEMENTS, IN_PAUSE, BEFORE_INPUT_ITEM, ENDING_STATEMENT)
    listing = ending_listed_line(innermost_first[1])
    for entry in (*fixed, *ENDING_ITEM.values(), *ENDING_SEPARATOR.values(), listing):
        if entry == (pc, tuple(reversed(innermost_first[: len(entry.stack)]))):
            return entry
    return None


_LONGEST_ENTRY_STACK = 4  # words


class CallStack:
    """A snapshot's machine stack, read for what the Spectrum was doing.

    `words` are those on the stack, oldest first, and then PC. The oldest is the address for errors.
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


# The place reached in a PRINT or an INPUT
#
# The ROM keeps its place in such a statement as an address, in CH_ADD. zxbasic keeps it as a count of steps.

_BESIDE_SEPARATOR = re.compile(rb"(?=[;,'])|(?<=[;,'])|\Z")


class LocatedItem(NamedTuple):
    """An item of PRINT or INPUT, from offset `start` to `end` in its text. A semicolon has no `steps`."""

    node: ast.Item
    start: int
    end: int
    steps: range

    @property
    def is_separator(self) -> bool:
        return isinstance(self.node, ast.Control) and not self.node.arguments


def items_of(tokens: bytes) -> list[LocatedItem]:
    """The items of a statement. There are none unless it is a good PRINT, LPRINT or INPUT."""
    nodes = _nodes(tokens)
    items: list[LocatedItem] = []
    start, step = _after_keyword(tokens), 1  # step 0 opens the channel
    for found in _BESIDE_SEPARATOR.finditer(tokens):
        count = len(items) + 1
        if count <= len(nodes) and _nodes(tokens[: found.start()]) == nodes[:count]:
            steps = range(step, step + _step_count(nodes[count - 1]))
            items.append(LocatedItem(nodes[count - 1], start, found.start(), steps))
            start, step = found.start(), steps.stop
    return items


def _nodes(tokens: bytes) -> tuple[ast.Item, ...]:
    with suppress(BadSyntax):
        if isinstance(statement := parse_statement(tokens), ast.Print):
            return statement.items
    return ()


def _after_keyword(tokens: bytes) -> int:
    return next((offset for offset, code in enumerate(tokens, 1) if code > 127), 0)


def _step_count(node: ast.Item) -> int:
    if isinstance(node, ast.Group):
        return sum(map(_step_count, node.items))
    return int(node != ast.Control(";"))
