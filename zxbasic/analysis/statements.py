"""A program as the analyses see it: a flat list of parsed statements, and the variables saved with it."""

import re
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from zxbasic.analysis.constants import Constant, whole_constant
from zxbasic.arithmetic import unpack
from zxbasic.language import ast
from zxbasic.language.keywords import BY_CODE, BY_WORD, CODES, Quirk
from zxbasic.language.lexer import first_code
from zxbasic.language.lines import THEN, join_line, split_program, split_statements
from zxbasic.language.parser import CACHED_STATEMENTS, check_line, parse_statement
from zxbasic.language.syntax_error import BadSyntax
from zxbasic.source.directives import BYTES, VERBATIM, raw_bytes
from zxbasic.source.listing import Listing
from zxbasic.source.scanner import LONGEST_LINE, Scan
from zxbasic.source.variables import split_variables


class StoredStatement(NamedTuple):
    """A statement's bytes, with its line's number. `tree` is None if its syntax is bad."""

    line: int
    stored: bytes
    tree: ast.Statement | None

    @property
    def keyword(self) -> str:
        """The keyword that it begins with: "" if it is empty, and "?" if it begins with anything else."""
        code = first_code(self.stored)
        return "" if code is None else BY_CODE[code].word if code in BY_CODE else "?"

    @property
    def does_nothing(self) -> bool:
        """Whether it is empty, a REM, or a statement that the ROM passes over, as it does DATA."""
        word = self.keyword
        return word in ("", "REM") or (word in BY_WORD and Quirk.PASSED_OVER in BY_WORD[word].quirks)


def statements_of(program: bytes) -> list[StoredStatement]:
    """Every statement of a program area, in order, empty ones included."""
    return [
        StoredStatement(number, stored, tree)
        for _, number, body in split_program(program)
        for _, stored, tree in statements_in(body)
    ]


@lru_cache(maxsize=CACHED_STATEMENTS)
def statements_in(body: bytes) -> tuple[tuple[int, bytes, ast.Statement | None], ...]:
    """The offset, bytes and tree of each statement of a line. Cached, as an editor asks at each keystroke."""
    return tuple((start, body[start:end], _tree(body[start:end])) for start, end in split_statements(body))


def _tree(stored: bytes) -> ast.Statement | None:
    try:
        return parse_statement(stored)
    except BadSyntax:
        return None


def listing_of_scan(scan: Scan) -> Listing:
    """The program in a listing that may have mistakes. The good statements of a bad line are kept."""
    is_verbatim = any(comment.text.strip() == VERBATIM for comment in scan.comments)
    lines = scan.lines if is_verbatim else scan.program_lines.values()
    program = b"".join(
        join_line((line.number or 0) & 0xFFFF, line.body or _mended(line.typed)) for line in lines
    )
    extra = b"".join(raw_bytes(scan.comments, BYTES).values()) if is_verbatim else b""
    return Listing(program + extra, scan.variables, scan.autostart, [], assets=scan.assets)


def _mended(typed: bytes) -> bytes:
    """A refused line, with hidden numbers in each statement that is good by itself."""
    stored, done = b"", 0
    for start, end in split_statements(typed):
        with suppress(BadSyntax):
            stored, done = stored + typed[done:start] + check_line(typed[start:end]), end
    return (stored + typed[done:])[:LONGEST_LINE]


def positions(statements: Sequence[StoredStatement]) -> list[tuple[int, int]]:
    """The line and statement number of each statement, as a report gives them."""
    lines = groupby(statements, lambda statement: statement.line)
    return [(line, number) for line, group in lines for number, _ in enumerate(group, 1)]


def line_operand(statement: ast.Statement | None) -> tuple[str, ast.Expression] | None:
    """The keyword and the operand, if a statement names a line."""
    if isinstance(statement, ast.Tape) and statement.form == "LINE":
        return "SAVE ... LINE", statement.arguments[0]
    if isinstance(statement, ast.Command | ast.List):
        word, arguments = ast.keyword_and_arguments(statement)
        if arguments and BY_WORD[word].takes_line_number:
            return word, arguments[0]
    return None


def poked_address(statement: ast.Statement | None) -> int | None:
    """The address of a POKE, if that is a constant."""
    is_poke = isinstance(statement, ast.Command) and statement.keyword == "POKE"
    return whole_constant(ast.keyword_and_arguments(statement)[1][0]) if statement and is_poke else None


def any_keyword(*words: str) -> re.Pattern[bytes]:
    """A pattern for the code of any of these keywords: a quick way to pass over most statements."""
    return re.compile(b"[%b]" % bytes(CODES[word] for word in words))


def sought_in_remark(*words: str) -> re.Pattern[bytes]:
    """A pattern for where the ROM's search for any of these keywords may stop inside a REM."""
    return re.compile(rb"(?::|%b)[\x00-\x20]*%b" % (THEN, any_keyword(*words).pattern))


def disorder(program: bytes) -> tuple[int | None, str] | None:
    """The line and the cause, if a program is not simply lines in ascending order."""
    lines = [(number, body) for _, number, body in split_program(program)]
    if b"".join(join_line(*line) for line in lines) != program:
        return None, "the program holds bytes that are not lines of BASIC"
    for (earlier, _), (later, _) in pairwise(lines):
        if earlier >= later:
            return later, "the lines are out of order"
    return None


def irregularity(program: bytes) -> tuple[int | None, str] | None:
    """The line and the cause, if the ROM's searches may not find the statements that a listing shows."""
    if found := disorder(program):
        return found
    for _, number, body in split_program(program):
        last = statements_in(body)[-1][1]
        if first_code(last) == CODES["REM"] and sought_in_remark("DATA", "NEXT", "DEF FN").search(last):
            return number, "the ROM's searches may find a DATA, a NEXT or a DEF FN inside a REM"
    return None


def variable_name(node: ast.Variable | ast.Element | ast.Dim | ast.FnCall | ast.DefFn) -> str:
    """A name that tells the kinds apart: "a", "a()", "a$" or "FN a". A string array is "a$" too."""
    if isinstance(node, ast.FnCall | ast.DefFn):
        return f"FN {node.name}"
    return node.name if isinstance(node, ast.Variable) else array_name(node.name)


def array_name(letter: str) -> str:
    """An array's name, "a()" or "a$". Only a numeric array can share its letter with a plain variable."""
    return letter if letter.endswith("$") else f"{letter}()"


def assigned_names(statement: ast.Statement | None) -> list[str]:
    """The variables that a statement may create or change, each as `variable_name` gives it."""
    match statement:
        case None:
            return []
        case ast.For(name) | ast.Next(name):
            return [name]
        case ast.Dim(name) | ast.Tape("LOAD" | "VERIFY", form="DATA", array=name):
            return [array_name(name)]
    return [variable_name(variable_of(target)) for target in ast.targets(statement)]


def variable_of(target: ast.Expression) -> ast.Variable | ast.Element:
    """The variable or element that an assignment changes, which may be only a slice of it."""
    while isinstance(target, ast.Slice):
        target = target.text
    assert isinstance(target, ast.Variable | ast.Element)
    return target


class SavedVariable(NamedTuple):
    """A variable that was saved with a program. `name` is as `variable_name` gives it."""

    name: str
    values: tuple[Constant, ...]  # its number, its string, or an array's elements
    dimensions: int = 0
    loop_line: int | None = None  # where NEXT goes back to, if it controls a FOR loop


def saved_variables(area: bytes) -> list[SavedVariable]:
    """The variables in a variables area, one for each name.

    The ROM finds the first of two with the same name, and the second once the first is deleted. So such a
    name has the values of both.
    """
    found: dict[str, SavedVariable] = {}
    for each in split_variables(area):
        name = array_name(each.name) if each.kind == "NumArray" else each.name
        numbers = each.numbers[:1] if each.loop else each.numbers
        values = (each.contents,) if name.endswith("$") else tuple(map(unpack, numbers))
        first = found.get(name) or SavedVariable(name, (), loop_line=each.loop[0] if each.loop else None)
        dimensions = first.dimensions or len(each.shape)
        found[name] = first._replace(values=first.values + values, dimensions=dimensions)
    return list(found.values())
