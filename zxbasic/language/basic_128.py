"""Telling the statements that only 128 BASIC has."""

import re
from bisect import bisect_left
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
_MAY_NOT_GO_ON = ("GO TO", "GO SUB", "RETURN", "RUN", "CONTINUE", "STOP", "NEW", "LOAD", "MERGE")
_LONGEST_SEARCH = 2000  # statements


def name_in_128_basic(node: ast.Statement) -> str | None:
    """Such as "PLAY" or "SAVE !". None for a statement that 48 BASIC has too."""
    match node:
        case ast.Tape(keyword, on_disc=True):
            return f"{keyword} !"
        case ast.Command("FORMAT", (_, _)):
            return FORMAT_WITH_SPEED
        case ast.Command(keyword) if keyword and BY_WORD[keyword].model == "128":
            return keyword
    return None


def uses_in_line(body: bytes) -> Iterator[tuple[int, str]]:
    """The number and name of each such statement in a stored line. Junk that only looks like one is not."""
    if not _may_have_any(body):
        return
    for number, (start, end) in enumerate(split_statements(body), 1):
        with suppress(BadSyntax):
            if _may_have_any(body, start, end) and (
                name := name_in_128_basic(parse_statement(body[start:end]))
            ):
                yield number, name


def uses_in_program(program: bytes) -> Iterator[tuple[int, int, str]]:
    """The same for a program, with the number of the line first."""
    for _, line, body in split_program(program) if _may_have_any(program) else ():
        yield from ((line, *use) for use in uses_in_line(body))


def first_sure_use(program: bytes, start: int) -> tuple[int, str] | None:
    """The line and name of such a statement, if a run from line `start` has no way round it.

    The search follows plain jumps. It gives up at a choice of ways, and at whatever could change the program.
    """
    if not _may_have_any(program):
        return None
    statements = [
        (line, body[first:end], end == len(body))
        for _, line, body in split_program(program)
        for first, end in split_statements(body)
    ]
    lines, returns = [line for line, *_ in statements], []
    index, is_conditional = bisect_left(lines, start), False
    for _ in range(_LONGEST_SEARCH):
        if index == len(statements):
            break
        line, tokens, ends_line = statements[index]
        index += 1
        try:
            node = parse_statement(tokens)
        except BadSyntax:
            break
        if (name := name_in_128_basic(node)) and not is_conditional:
            return line, name
        match node:
            case ast.Command("GO TO" | "GO SUB" as jump, (ast.Number(target),)) if not is_conditional:
                returns += [index] * (jump == "GO SUB")
                index = bisect_left(lines, round(target))
            case ast.Command("RETURN") if returns and not is_conditional:
                index = returns.pop()
            case ast.Command(keyword) | ast.Tape(keyword) if keyword in _MAY_NOT_GO_ON:
                break
            case _ if any(map(ast.calls_machine_code, ast.walk(node))):
                break
        is_conditional = (is_conditional or isinstance(node, ast.If)) and not ends_line
    return None
