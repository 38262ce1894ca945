"""Finds likely mistakes in a program whose syntax is good.

Apart from lines that cannot be reached, it warns only of what is wrong in whatever order the lines run.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

from zxbasic.analysis.constants import joined_parts, whole_constant
from zxbasic.analysis.flow import reached_by
from zxbasic.analysis.statements import StoredStatement, line_operand, saved_variables
from zxbasic.language import ast
from zxbasic.language.keywords import BY_WORD, KEYWORDS, Kind
from zxbasic.language.lexer import names_in, shortened
from zxbasic.language.parser import CACHED_STATEMENTS, parse_statement
from zxbasic.sysvars import DF_SZ, NEWPPC, NSPPC
from zxbasic.tools.ranges import out_of_range
from zxbasic.tools.subscripts import Subscripts, misfits, subscripts_of
from zxbasic.tools.tunes import mistakes_in_tune
from zxbasic.tools.unused import unreachable

_WAYS_TO_SAY_START = (0, 1)  # GO TO 1 is not meant to name a line
_NAME_OR_COMPARISON = r'"[^"]*"|([A-Za-z][A-Za-z0-9 ]*\$?|<=|>=|<>)'  # outside any inner string
_IN_EXPRESSIONS = {word for word, row in BY_WORD.items() if row.kind in (Kind.FUNCTION, Kind.OPERATOR)}


class Mistake(NamedTuple):
    statement: int  # an index into the program's statements
    offset: int
    message: str


class _Facts(NamedTuple):
    """All that the checks need to know of one statement, whatever program it is in.

    What a statement provides or needs is named by a key: "a", "a$", "a()", "FOR a", "FN a", "DATA" or
    "GO SUB". "LET a$" is a string assigned whole, and "any a()" an array whose size no DIM shows.
    """

    provides: frozenset[str]
    needs: tuple[tuple[str, str, str], ...] = ()
    calls: tuple[ast.FnCall, ...] = ()
    jump: tuple[str, int, int] | None = None  # the keyword, the line that it names, and that operand's offset
    may_be_out_of_range: bool = False
    defines: ast.DefFn | None = None
    merges: bool = False
    pokes_screen_size: bool = False
    dim: Subscripts | None = None
    elements: tuple[Subscripts, ...] = ()
    bad_tunes: tuple[tuple[int, str], ...] = ()
    given_to_val: frozenset[str] = frozenset()  # names of strings
    constant_string: tuple[str, ast.Expression] | None = None  # the name and constant of a LET
    hides_jump: bool = False  # it may send the program to a line that no statement names

    @property
    def has_something_to_check(self) -> bool:
        return bool(
            self.needs or self.jump or self.may_be_out_of_range or self.bad_tunes or self.constant_string
        )


def find_mistakes(
    statements: list[StoredStatement], variables: bytes = b"", autostart: int | None = None
) -> Iterator[Mistake]:
    """`variables` is the area that was saved with the program."""
    facts = [_facts(stored, tree is not None) for _, stored, tree in statements]
    program = _Program(statements, facts, variables)
    if not any(each.hides_jump for each in facts):
        yield from (Mistake(index, 0, message) for index, message in unreachable(statements, autostart))
    for index, (statement, known) in enumerate(zip(statements, facts, strict=True)):
        if statement.tree and known.has_something_to_check:
            for offset, message in program.mistakes(statement.stored, statement.tree, known):
                yield Mistake(index, offset, message)


@lru_cache(maxsize=CACHED_STATEMENTS)
def _facts(stored: bytes, is_good: bool) -> _Facts:
    """Cached, because an editor checks the whole program again after each keystroke."""
    if not is_good:
        return _Facts(frozenset(_might_provide(stored)), hides_jump=True)
    tree = parse_statement(stored)
    return _Facts(
        provides=frozenset(_provides(tree)),
        needs=tuple(_needs(tree)),
        calls=tuple(node for node in ast.walk(tree) if isinstance(node, ast.FnCall)),
        jump=_jump(tree),
        may_be_out_of_range=any(out_of_range(tree, has_whole_screen=False)),
        defines=tree if isinstance(tree, ast.DefFn) else None,
        merges=isinstance(tree, ast.Tape) and tree.keyword == "MERGE",
        pokes_screen_size=_poked_address(tree) == DF_SZ,
        dim=subscripts_of(tree) if isinstance(tree, ast.Dim) else None,
        elements=tuple(_elements(tree)),
        bad_tunes=tuple(mistakes_in_tune(stored, tree)),
        given_to_val=frozenset(_strings_given_to_val(tree)),
        constant_string=_constant_string(tree),
        hides_jump=_hides_jump(tree),
    )


class _Program:
    """What the statements of a program provide for each other."""

    def __init__(self, statements: list[StoredStatement], facts: list[_Facts], variables: bytes) -> None:
        self._lines = sorted({statement.line for statement in statements})
        self._provided = set(_saved(variables)).union(*(each.provides for each in facts))
        self._functions = {each.defines.name: each.defines for each in reversed(facts) if each.defines}
        self._dims: dict[str, list[Subscripts]] = {}
        for dim in (each.dim for each in facts if each.dim):
            self._dims.setdefault(dim.name, []).append(dim)
        # A string that is ever given anything but a constant may hold words at one time and a sum at another.
        self._formulas = set[str]().union(*(each.given_to_val for each in facts))
        self._formulas.difference_update(*(each.provides for each in facts if not each.constant_string))
        self._merges = any(each.merges for each in facts)
        self._has_whole_screen = any(each.pokes_screen_size for each in facts)

    def mistakes(self, stored: bytes, tree: ast.Statement, facts: _Facts) -> Iterator[tuple[int, str]]:
        yield from facts.bad_tunes
        if facts.may_be_out_of_range:
            for operand, message in out_of_range(tree, self._has_whole_screen):
                yield _offset_of(operand), message
        if self._merges:
            return  # whatever is missing may arrive from tape
        needs = facts.needs
        if facts.constant_string and facts.constant_string[0] in self._formulas:
            needs += tuple(_keywords_as_names("VAL", facts.constant_string[1]))
        for key, name, message in needs:
            if key not in self._provided:
                self._provided.add(key)  # once is enough
                yield _offset_of_name(stored, name), message
        for element in facts.elements:
            if element.name in self._dims and not self._may_have_any_size(element):
                for node, message in misfits(element, self._dims[element.name]):
                    yield _offset_of(node), message
        for call in facts.calls:
            if misfit := self._wrong_arguments(call):
                yield _offset_of_name(stored, call.name), misfit
        if facts.jump and (missing := self._missing_line(*facts.jump[:2])):
            yield facts.jump[2], missing

    def _may_have_any_size(self, element: Subscripts) -> bool:
        """A string may also be a simple one, of any length, until its DIM has run."""
        could_be_slice = len(element.values) == 1 and f"LET {element.name}" in self._provided
        return could_be_slice or f"any {_array(element.name)}" in self._provided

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
        index = reached_by(self._lines, line)
        if index == len(self._lines):
            return f"there is no line {line}, nor any after it"
        if self._lines[index] == line:
            return None
        return f"there is no line {line}, so {keyword} goes to line {self._lines[index]}"


def _jump(tree: ast.Statement) -> tuple[str, int, int] | None:
    named = line_operand(tree)
    line = whole_constant(named[1]) if named else None
    return None if named is None or line is None else (named[0], line, _offset_of(named[1]))


def _array(name: str) -> str:
    """A string and a string array cannot share a name, but a number and a numeric array can."""
    return name if name.endswith("$") else f"{name}()"


def _provides(tree: ast.Statement) -> Iterable[str]:
    match tree:
        case ast.For(name):
            return name, f"FOR {name}"
        case ast.Dim(name):
            return (_array(name),)
        case ast.Tape("LOAD", form="DATA", array=name):
            return _array(name), f"any {_array(name)}"
        case ast.DefFn(name):
            return (f"FN {name}",)
        case ast.Command("DATA" | "GO SUB" as keyword):
            return (keyword,)
    names = [target.name for target in ast.targets(tree) if isinstance(target, ast.Variable)]
    return [*names, *(f"LET {name}" for name in names if name.endswith("$"))]


def _might_provide(bad_statement: bytes) -> Iterator[str]:
    """All that a bad statement may have been meant to provide, so that one mistake makes one message."""
    yield from (KEYWORDS[code] for code in bad_statement if code in KEYWORDS)
    for _, name in names_in(bad_statement):
        yield from (name, _array(name), f"any {_array(name)}", f"FOR {name}", f"FN {name}")


def _saved(variables: bytes) -> Iterator[str]:
    for name, _, dimensions, loop_line in saved_variables(variables):
        yield from (name, f"any {name}" if dimensions else f"LET {name}")
        if loop_line is not None:
            yield f"FOR {name}"


def _needs(tree: ast.Statement) -> Iterator[tuple[str, str, str]]:
    """The key of each thing that a statement needs, the name to point at, and what to say without it."""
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
            case ast.Unary("VAL" | "VAL$" as function, operand):
                yield from _keywords_as_names(function, operand)
            case ast.Read():
                yield "DATA", "", "there is no DATA to READ"
            case ast.Command("RETURN"):
                yield "GO SUB", "", "RETURN without GO SUB: the program has none"


def _keywords_as_names(function: str, operand: ast.Expression) -> Iterator[tuple[str, str, str]]:
    """A keyword that is in letters in a string for VAL is read as a name, so it is needed as a variable."""
    for text in (part.value for part in joined_parts(operand) if isinstance(part, ast.String)):
        for written in re.findall(_NAME_OR_COMPARISON, text.decode("latin-1")):
            name = written.replace(" ", "").lower()
            for word in map(str.upper, re.findall(r"[A-Z]+\$?|[a-z]+\$?|[<>=]+", written)):
                if word in _IN_EXPRESSIONS:
                    advice = f"so {function} will not see the keyword: write \\{{{word}}}"
                    yield name, "", f"{word} is spelled out in this string, {advice}"


def _strings_given_to_val(tree: ast.Statement) -> Iterator[str]:
    parameters = tree.parameters if isinstance(tree, ast.DefFn) else ()
    for node in ast.walk(tree):
        match node:
            case ast.Unary("VAL" | "VAL$", operand):
                names = (part.name for part in joined_parts(operand) if isinstance(part, ast.Variable))
                yield from (name for name in names if name not in parameters)


def _constant_string(tree: ast.Statement) -> tuple[str, ast.Expression] | None:
    match tree:
        case ast.Let(ast.Variable(name), value):
            if all(isinstance(part, ast.String) for part in joined_parts(value)):
                return name, value
    return None


def _elements(tree: ast.Statement) -> Iterator[Subscripts]:
    parameters = tree.parameters if isinstance(tree, ast.DefFn) else ()
    for node in ast.walk(tree):
        if isinstance(node, ast.Element) and not (node.name.endswith("$") and node.name in parameters):
            yield subscripts_of(node)


def _poked_address(tree: ast.Statement) -> int | None:
    match tree:
        case ast.Command("POKE", (address, _)):
            return whole_constant(address)
    return None


def _hides_jump(tree: ast.Statement) -> bool:
    if (named := line_operand(tree)) and named[0] != "RESTORE" and whole_constant(named[1]) is None:
        return True
    match tree:
        case ast.Command("CONTINUE") | ast.Tape("MERGE"):
            return True
    return _poked_address(tree) in range(NEWPPC, NSPPC + 1) or any(
        map(ast.calls_machine_code, ast.walk(tree))
    )


def _offset_of(operand: ast.Node) -> int:
    return next((node.start for node in ast.walk(operand) if isinstance(node, ast.Number)), 0)


def _offset_of_name(stored: bytes, name: str) -> int:
    return next((offset for offset, found in names_in(stored) if found == name), 0)
