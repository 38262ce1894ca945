"""Finds likely mistakes in a program whose syntax is good.

It follows no jumps, so it warns only of what is wrong in whatever order the lines run.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from zxbasic.language import ast
from zxbasic.language.keywords import KEYWORDS
from zxbasic.language.lexer import names_in, shortened
from zxbasic.machine.sysvars import DF_SZ
from zxbasic.source.lister import show_text
from zxbasic.source.variables import describe_variables
from zxbasic.tools.constants import line_operand, whole_constant
from zxbasic.tools.ranges import out_of_range

_WAYS_TO_SAY_START = (0, 1)


class Statement(NamedTuple):
    """A statement's bytes, with its line's number. `tree` is None if its syntax is bad."""

    line: int
    stored: bytes
    tree: ast.Statement | None


class Mistake(NamedTuple):
    statement: int  # an index into the program's statements
    offset: int
    message: str


def find_mistakes(statements: list[Statement], saved_variables: bytes = b"") -> Iterator[Mistake]:
    program = _Program(statements, saved_variables)
    for index, statement in enumerate(statements):
        if statement.tree:
            for offset, message in program.mistakes(statement.stored, statement.tree):
                yield Mistake(index, offset, message)


class _Program:
    """What a program provides, as labels: "a", "a$", "a()", "FOR a", "FN a", "DATA" and "GO SUB"."""

    def __init__(self, statements: list[Statement], saved_variables: bytes) -> None:
        trees = [statement.tree for statement in statements if statement.tree]
        self._lines = sorted({statement.line for statement in statements})
        self._provided = set(_saved(saved_variables))
        for statement in statements:
            self._provided.update(_provides(statement.tree) if statement.tree else _might(statement.stored))
        self._functions = {tree.name: tree for tree in reversed(trees) if isinstance(tree, ast.DefFn)}
        self._merges = any(isinstance(tree, ast.Tape) and tree.keyword == "MERGE" for tree in trees)
        self._has_whole_screen = any(map(_pokes_screen_size, trees))

    def mistakes(self, stored: bytes, tree: ast.Statement) -> Iterator[tuple[int, str]]:
        for operand, message in out_of_range(tree, self._has_whole_screen):
            yield _offset_of(operand), message
        if self._merges:
            return  # whatever is missing may arrive from tape
        for label, name, message in _needs(tree):
            if label not in self._provided:
                self._provided.add(label)  # once is enough
                yield _offset_of_name(stored, name), message
        for node in ast.walk(tree):
            if isinstance(node, ast.FnCall) and (misfit := self._wrong_arguments(node)):
                yield _offset_of_name(stored, node.name), misfit
        if (named := line_operand(tree)) and (missing := self._missing_line(*named)):
            yield _offset_of(named[1]), missing

    def _wrong_arguments(self, call: ast.FnCall) -> str | None:
        if call.name not in self._functions:
            return None
        parameters = self._functions[call.name].parameters
        if [name.endswith("$") for name in parameters] == list(map(ast.is_string, call.arguments)):
            return None
        return f"these arguments do not fit DEF FN {call.name}({shortened(','.join(parameters))})"

    def _missing_line(self, keyword: str, operand: ast.Expression) -> str | None:
        line = whole_constant(operand)
        if line is None or line < 0 or line in _WAYS_TO_SAY_START or keyword in ("LIST", "LLIST"):
            return None
        index = bisect_left(self._lines, line)
        if index == len(self._lines):
            return f"there is no line {line}, nor any after it"
        if self._lines[index] == line:
            return None
        return f"there is no line {line}, so {keyword} goes to line {self._lines[index]}"


def _targets(tree: ast.Statement) -> list[ast.Target]:
    match tree:
        case ast.Let(target):
            return [target]
        case ast.Read(targets):
            return list(targets)
        case ast.Print(_, items):
            return [item.target for item in items if isinstance(item, ast.Ask)]
    return []


def _array(name: str) -> str:
    """A string and a string array cannot share a name, but a number and a numeric array can."""
    return name if name.endswith("$") else f"{name}()"


def _provides(tree: ast.Statement) -> Iterable[str]:
    match tree:
        case ast.For(name):
            return name, f"FOR {name}"
        case ast.Dim(name) | ast.Tape("LOAD", form="DATA", array=name):
            return (_array(name),)
        case ast.DefFn(name):
            return (f"FN {name}",)
        case ast.Command("DATA" | "GO SUB" as keyword):
            return (keyword,)
    return [target.name for target in _targets(tree) if isinstance(target, ast.Variable)]


def _might(bad_statement: bytes) -> Iterator[str]:
    """All that a bad statement may have been meant to provide, so that one mistake makes one message."""
    yield from (KEYWORDS[code] for code in bad_statement if code in KEYWORDS)
    for _, name in names_in(bad_statement):
        yield from (name, _array(name), f"FOR {name}", f"FN {name}")


def _saved(variables: bytes) -> Iterator[str]:
    for described in describe_variables(variables, show_text):
        if isinstance(described, str) and (found := re.match(r"(\w+)\$?: (Num|Str)(\w*)", described)):
            name = found[1] + "$" * (found[2] == "Str")
            yield _array(name) if found[3] == "Array" else name
            if found[3] == "FOR":
                yield f"FOR {name}"


def _needs(tree: ast.Statement) -> Iterator[tuple[str, str, str]]:
    """The label of each thing that a statement needs, the name to point at, and what to say without it."""
    parameters = tree.parameters if isinstance(tree, ast.DefFn) else ()
    for node in ast.walk(tree):
        match node:
            case ast.Variable(name) if name not in parameters:
                yield name, name, f"the variable {shortened(name)} is never assigned"
            case ast.Element(name) if name.endswith("$") and name not in parameters:
                yield name, name, f"the variable {name} is never assigned"
            case ast.Element(name) if not name.endswith("$"):
                yield _array(name), name, f"the array {name}() has no DIM"
            case ast.FnCall(name):
                yield f"FN {name}", name, f"FN without DEF: there is no DEF FN {name}"
            case ast.Next(name):
                yield f"FOR {name}", name, f"NEXT without FOR: there is no FOR {name}"
            case ast.Read():
                yield "DATA", "", "there is no DATA to READ"
            case ast.Command("RETURN"):
                yield "GO SUB", "", "RETURN without GO SUB: the program has none"


def _pokes_screen_size(tree: ast.Statement) -> bool:
    match tree:
        case ast.Command("POKE", (address, _)):
            return whole_constant(address) == DF_SZ
    return False


def _offset_of(operand: ast.Expression) -> int:
    return next((node.start for node in ast.walk(operand) if isinstance(node, ast.Number)), 0)


def _offset_of_name(stored: bytes, name: str) -> int:
    return next((offset for offset, found in names_in(stored) if found == name), 0)
