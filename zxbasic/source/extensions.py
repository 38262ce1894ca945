"""Statements of other Sinclair machines that turn up in programs for the Spectrum."""

import re
from collections.abc import Iterator, Set

from zxbasic.language.hidden import insertions
from zxbasic.language.lines import split_program, split_statements
from zxbasic.language.parser import check_line
from zxbasic.language.syntax_error import BadSyntax

# SAVE *, LOAD *, VERIFY * and MERGE *; CLS # and CLEAR #; CAT 1; FORMAT, MOVE, ERASE and OPEN # with a ";".
_INTERFACE_1 = rb"[\xf8\xef\xd6\xd5]\*|[\xfb\xfd]#|\xcf[^!]|[\xd0-\xd3].*;"
# The Timex 2068 gave keywords to codes that are symbols on a Spectrum.
_WORDS_OF_TIMEX = {0x0C: "DELETE", 0x7B: "ON ERR", 0x7C: "STICK", 0x7D: "SOUND", 0x7E: "FREE", 0x7F: "RESET"}
_TIMEX_WORD = rb"""\ *(\{)\ *[\xec\xe8\x7f]    # ON ERR, with GO TO, CONTINUE or RESET
    | \ *(\})\ *[\w(]             # SOUND
    | \ *(\x0c)\ *[\d,]           # DELETE
    | \ *(\x7f)\ *(?:$|[*\#])      # RESET
    | \ *[\xf1\xf5\xfa](?:"[^"]*"|\x0e.{5}|[^"\x0e])*?(?:(\|)\ *\(|(~))  # STICK or FREE in LET, PRINT or IF
    """


def with_hidden_numbers(typed: bytes) -> bytes:
    """A line with the hidden numbers that the editor adds, whatever its syntax. Raises BadSyntax."""
    pieces, done = [], 0
    for offset, hidden in insertions(typed, keep_hidden=True):
        pieces += [typed[done:offset], hidden]
        done = offset
    return b"".join([*pieces, typed[done:]])


def store_with_interface_1(typed: bytes) -> bytes | None:
    """The stored form of a line whose only fault is that it uses a Microdrive or the network."""
    statements = [typed[start:end] for start, end in split_statements(typed)]
    ordinary = [statement for statement in statements if not re.match(_INTERFACE_1, statement, re.S)]
    if len(ordinary) == len(statements):
        return None
    try:
        check_line(b":".join(ordinary))
        return with_hidden_numbers(typed)
    except BadSyntax:
        return None


def _statements_near(codes: Set[int], program: bytes) -> Iterator[tuple[int, bytes]]:
    """The line number and bytes of each statement in the lines that hold any of these codes."""
    for _, number, body in split_program(program):
        if not codes.isdisjoint(body):
            yield from ((number, body[start:end]) for start, end in split_statements(body))


def remark_on_timex(program: bytes) -> str | None:
    """A warning for a stored program with a keyword that only the Timex 2068 has."""
    for number, statement in _statements_near(_WORDS_OF_TIMEX.keys(), program):
        if found := re.match(_TIMEX_WORD, statement, re.S | re.X):
            word = _WORDS_OF_TIMEX[found[found.lastindex or 0][0]]
            return f"line {number} has {word}, which is Timex BASIC: a Spectrum cannot run it"
    return None
