"""Finding the statements that only 128 BASIC has."""

import re
from collections.abc import Iterator
from contextlib import suppress

from zxbasic.language import ast
from zxbasic.language.keywords import BY_WORD
from zxbasic.language.lines import BLANK, split_program, split_statements
from zxbasic.language.parser import parse_statement
from zxbasic.language.syntax_error import BadSyntax

FORMAT_WITH_SPEED = 'FORMAT "p"'
"""A 48K with Interface 1 has this statement too, so it does not show that a listing is for the 128K."""

# For speed, a line is parsed only if it has one of the 128K's own keywords, FORMAT, or a keyword and "!".
_OWN_CODES = bytes(row.code for row in BY_WORD.values() if row.model == "128")
_may_have_any = re.compile(rb"[%b\xd0]|[\xcf\xd2\xd5\xd6\xef\xf8]%b*+!" % (_OWN_CODES, BLANK), re.S).search


def name_in_128_basic(node: ast.Statement) -> str | None:
    """The name of a statement that only 128 BASIC has, such as "PLAY" or "SAVE !". None for any other."""
    match node:
        case ast.Tape(keyword, on_disc=True):
            return f"{keyword} !"
        case ast.Command("FORMAT", (_, _)):
            return FORMAT_WITH_SPEED
        case ast.Command(keyword) if keyword and BY_WORD[keyword].model == "128":
            return keyword
    return None


def uses_in_line(body: bytes) -> Iterator[tuple[int, str]]:
    """The number and name of each well-formed statement in a stored line that only 128 BASIC has."""
    if not _may_have_any(body):
        return
    for number, (start, end) in enumerate(split_statements(body), 1):
        with suppress(BadSyntax):
            if _may_have_any(body, start, end) and (
                name := name_in_128_basic(parse_statement(body[start:end]))
            ):
                yield number, name


def uses_in_program(program: bytes) -> Iterator[tuple[int, int, str]]:
    """The line, statement number and name of each statement in a program that only 128 BASIC has."""
    for _, line, body in split_program(program) if _may_have_any(program) else ():
        yield from ((line, *use) for use in uses_in_line(body))
