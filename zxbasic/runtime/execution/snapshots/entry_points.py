"""The places in the ROM from which it can take a run over. zxbasic's own snapshots start at these."""

from typing import NamedTuple

from zxbasic.runtime.machine_code.landmarks import (
    AFTER_STATEMENT,
    PAUSE_LOOP,
    STATEMENT_LOOP,
    WAIT_FOR_COMMAND,
)


class EntryPoint(NamedTuple):
    """`stack` is the words on the machine stack after the error address, outermost first."""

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
    """The same for LIST, which goes on with the line at an address."""
    return EntryPoint(_PRINT_STRING, (AFTER_STATEMENT, _LIST_LINES, next_line, _POP_HL))


def entry_point_of(pc: int, innermost_first: list[int]) -> EntryPoint | None:
    """The entry point, within a run, that a program counter and the words on top of the stack agree with."""
    fixed = (BETWEEN_STATEMENTS, IN_PAUSE, BEFORE_INPUT_ITEM, ENDING_STATEMENT)
    listing = ending_listed_line(innermost_first[1])
    for entry in (*fixed, *ENDING_ITEM.values(), *ENDING_SEPARATOR.values(), listing):
        if entry == (pc, tuple(reversed(innermost_first[: len(entry.stack)]))):
            return entry
    return None
