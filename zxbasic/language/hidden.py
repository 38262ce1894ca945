"""Adds to a typed line what the ROM's editor hides in it: each literal's value, and a slot for the
value of each parameter of a DEF FN."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache

from zxbasic.arithmetic import pack, read_number
from zxbasic.language.charset import NUMBER_MARK
from zxbasic.language.lines import BLANK, CONTROL, HIDDEN, HIDDEN_SIZE, IGNORED, QUOTED, REM
from zxbasic.language.syntax_error import BadSyntax
from zxbasic.reports import BasicError, Code

EMPTY_SLOT = bytes([NUMBER_MARK]).ljust(HIDDEN_SIZE, b"\0")
LARGEST_BIN = 0xFFFF

_BIN, _DEF_FN = b"\xc4", b"\xce"


def with_hidden(number: int | float) -> bytes:
    """The mark and the five bytes that follow a literal's digits."""
    return bytes([NUMBER_MARK]) + pack(number)


def insertions(typed: bytes, keep_hidden: bool) -> Iterator[tuple[int, bytes]]:
    """The offsets at which the editor puts hidden bytes, in order, and those bytes.

    With `keep_hidden`, a literal or a parameter that has them already is left alone.
    """
    next_stop = _scanner(keep_hidden).match
    offset = 0
    while stop := next_stop(typed, offset):
        offset = stop.end()
        if stop.lastgroup == "literal":
            yield offset, _hidden_value(stop["literal"], stop.start("literal"))
        elif stop.lastgroup == "definition":
            for start, offset in _slots(typed, stop.start("definition")):
                if start == offset:
                    yield start, EMPTY_SLOT


def blank_slots(statement: bytes) -> bytes:
    """A stored DEF FN with spaces in place of its slots, which may hold anything."""
    blanked = bytearray(statement)
    for start, end in _slots(statement, 0):
        blanked[start:end] = b" " * (end - start)
    return bytes(blanked)


@cache
def _scanner(keep_hidden: bool) -> re.Pattern[bytes]:
    """A pattern for all up to the end of the next literal or DEF FN, unless a REM or an ENTER is first.

    The ROM skips blanks after a point or an E, in a BIN and at the end of a literal, but not among the
    digits of a whole number or an exponent.
    """
    gap = (BLANK if keep_hidden else IGNORED) + b"*+"
    name = rb"[A-Za-z](?:%b[A-Za-z0-9])*+" % gap
    other = rb'[^A-Za-z0-9.%b%b%b\r"\x10-\x17]++' % (_BIN, _DEF_FN, REM)
    decimal = rb"(?=[0-9.])[0-9]*+(?:\.%b(?:[0-9]%b)*+)?(?:[Ee]%b[+-]?%b[0-9]*+)?" % ((gap,) * 4)
    binary = rb"%b(?:%b[01])*+" % (_BIN, gap)
    kept = rb"(?P<kept>%b)?" % HIDDEN if keep_hidden else b""
    return re.compile(
        rb"(?:%b|%b|%b|%b)*+(?:(?P<literal>(?:%b|%b)%b)%b|(?P<definition>%b))"
        % (other, name, QUOTED, CONTROL, decimal, binary, gap, kept, _DEF_FN),
        re.DOTALL,
    )


def _slots(line: bytes, start: int) -> Iterator[tuple[int, int]]:
    """Where the slot of each parameter of the DEF FN at `start` lies. One that is missing has no length."""
    at = _after_blanks(line, start)
    name, bracket, _ = line[at + 1 :].partition(b"(")
    if not (line.startswith(_DEF_FN, at) and bracket) or _DEF_FN in name or b"\r" in name:
        return
    at += len(name) + 1  # the bracket, and then each comma
    while line[(at := _after_blanks(line, at + 1)) : at + 1].isalpha():
        dollar = _after_blanks(line, at + 1)
        at = dollar + 1 if line.startswith(b"$", dollar) else at + 1
        is_there = line.startswith(EMPTY_SLOT[:1], at) and at + HIDDEN_SIZE <= len(line)
        yield at, (at := at + HIDDEN_SIZE * is_there)
        if not line.startswith(b",", at := _after_blanks(line, at)):
            return


def _after_blanks(line: bytes, at: int) -> int:
    while line.startswith(b" ", at):
        at += 1
    if line[at : at + 1] > b" " or line.startswith(EMPTY_SLOT[:1], at):
        return at  # for speed: so the pattern is seldom compiled
    blanks = re.compile(BLANK + b"*+", re.DOTALL).match(line, at)
    return blanks.end() if blanks else at


def _hidden_value(literal: bytes, offset: int) -> bytes:
    try:
        return _read_literal(literal)
    except BasicError as error:
        if error.code == Code.NONSENSE:
            raise BadSyntax(offset, "expected a digit after this number's point or E") from None
        largest = f"BIN is {LARGEST_BIN}" if literal.startswith(_BIN) else "number is about 1.7E38"
        cause = f"this number is out of range: the largest {largest}"
        raise BadSyntax(offset, cause, Code.NUMBER_TOO_BIG) from None


@lru_cache(maxsize=1024)
def _read_literal(literal: bytes) -> bytes:
    digits = literal if literal.isdigit() else re.sub(IGNORED, b"", literal, flags=re.DOTALL)
    if digits.startswith(_BIN):
        value = int(b"0" + digits[1:], 2)
        if value > LARGEST_BIN:
            raise BasicError(Code.NUMBER_TOO_BIG)
        return with_hidden(value)
    return with_hidden(read_number(digits))
