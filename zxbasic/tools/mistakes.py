"""Finds likely mistakes in a program whose syntax is good.

It follows no jumps, so it warns only of what is wrong in whatever order the lines run.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from zxbasic.language import ast
from zxbasic.language.keywords import KEYWORDS
from zxbasic.language.lexer import names_in, shortened
from zxbasic.language.parser import CACHED_STATEMENTS, parse_statement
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


class _Facts(NamedTuple):
    """All that the checks need to know of one statement, whatever program it is in.

    What a statement provides or needs is a label: "a", "a$", "a()", "FOR a", "FN a", "DATA" or "GO SUB".
    """

    provides: frozenset[str]
    needs: tuple[tuple[str, str, str], ...] = ()
    calls: tuple[ast.FnCall, ...] = ()
    jump: tuple[str, int, int] | None = None  # the keyword, the line that it names, and that operand's offset
    may_be_out_of_range: bool = False
    defines: ast.DefFn | None = None
    merges: bool = False
    pokes_screen_size: bool = False


def find_mistakes(statements: list[Statement], saved_variables: bytes = b"") -> Iterator[Mistake]:
    facts = [_facts(stored, tree is not None) for _, stored, tree in statements]
    program = _Program(statements, facts, saved_variables)
    for index, (statement, known) in enumerate(zip(statements, facts, strict=True)):
        if statement.tree and (known.needs or known.jump or known.may_be_out_of_range):
            for offset, message in program.mistakes(statement.stored, statement.tree, known):
                yield Mistake(index, offset, message)


@lru_cache(maxsize=CACHED_STATEMENTS)
def _facts(stored: bytes, is_good: bool) -> _Facts:
    """Cached, because an editor checks the whole program again after each keystroke."""
    if not is_good:
        return _Facts(frozenset(_might(stored)))
    tree = parse_statement(stored)
    return _Facts(
        provides=frozenset(_provides(tree)),
        needs=tuple(_needs(tree)),
        calls=tuple(node for node in ast.walk(tree) if isinstance(node, ast.FnCall)),
        jump=_jump(tree),
        may_be_out_of_range=any(out_of_range(tree, has_whole_screen=False)),
        defines=tree if isinstance(tree, ast.DefFn) else None,
        merges=isinstance(tree, ast.Tape) and tree.keyword == "MERGE",
        pokes_screen_size=_pokes_screen_size(tree),
    )


class _Program:
    """What the statements of a program provide for each other."""

    def __init__(self, statements: list[Statement], facts: list[_Facts], saved_variables: bytes) -> None:
        self._lines = sorted({statement.line for statement in statements})
        self._provided = set(_saved(saved_variables)).union(*(each.provides for each in facts))
        self._functions = {each.defines.name: each.defines for each in reversed(facts) if each.defines}
        self._merges = any(each.merges for each in facts)
        self._has_whole_screen = any(each.pokes_screen_size for each in facts)

    def mistakes(self, stored: bytes, tree: ast.Statement, facts: _Facts) -> Iterator[tuple[int, str]]:
        if facts.may_be_out_of_range:
            for operand, message in out_of_range(tree, self._has_whole_screen):
                yield _offset_of(operand), message
        if self._merges:
            return  # whatever is missing may arrive from tape
        for label, name, message in facts.needs:
            if label not in self._provided:
                self._provided.add(label)  # once is enough
                yield _offset_of_name(stored, name), message
        for call in facts.calls:
            if misfit := self._wrong_arguments(call):
                yield _offset_of_name(stored, call.name), misfit
        if facts.jump and (missing := self._missing_line(*facts.jump[:2])):
            yield facts.jump[2], missing

    def _wrong_arguments(self, call: ast.FnCall) -> str | None:
        if call.name not in self._functions:
            return None
        parameters = self._functions[call.name].parameters
        if [name.endswith("$") for name in parameters] == list(map(ast.is_string, call.arguments)):
            return None
        return f"these arguments do not fit DEF FN {call.name}({shortened(','.join(parameters))})"

    def _missing_line(self, keyword: str, line: int) -> str | None:
        if line < 0 or line in _WAYS_TO_SAY_START or keyword in ("LIST", "LLIST"):
            return None
        index = bisect_left(self._lines, line)
        if index == len(self._lines):
            return f"there is no line {line}, nor any after it"
        if self._lines[index] == line:
            return None
        return f"there is no line {line}, so {keyword} goes to line {self._lines[index]}"


def _jump(tree: ast.Statement) -> tuple[str, int, int] | None:
    named = line_operand(tree)
    line = whole_constant(named[1]) if named else None
    return None if named is None or line is None else (named[0], line, _offset_of(named[1]))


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
