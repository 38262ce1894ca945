"""The rule that finds what is used but never provided: a variable, an array of that size, a function.

It warns only of what is wrong in whatever order the lines run.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from zxbasic.analysis.constants import joined_parts, whole_constant
from zxbasic.analysis.statements import array_name, saved_variables
from zxbasic.language import ast
from zxbasic.language.keywords import BY_WORD, KEYWORDS, Kind
from zxbasic.language.lexer import names_in, shortened
from zxbasic.language.parser import CACHED_STATEMENTS, parse_statement
from zxbasic.tools.check.rule import CheckedProgram, Mistake, offset_of

_NAME_OR_COMPARISON = r'"[^"]*"|([A-Za-z][A-Za-z0-9 ]*\$?|<=|>=|<>)'  # outside any inner string
_IN_EXPRESSIONS = {word for word, row in BY_WORD.items() if row.kind in (Kind.FUNCTION, Kind.OPERATOR)}


class _Subscripts(NamedTuple):
    """The brackets after an array's name, in a DIM or an element. A value is None if it is not a constant."""

    name: str
    values: tuple[int | None, ...]
    nodes: tuple[ast.Expression | ast.Range, ...]


class _Facts(NamedTuple):
    """All that the checks need to know of one statement, whatever program it is in.

    What a statement provides or needs is named by a key: "a", "a$", "a()", "FOR a", "FN a", "DATA" or
    "GO SUB". "LET a$" is a string assigned whole, and "any a()" an array whose size no DIM shows.
    """

    provides: frozenset[str]
    needs: tuple[tuple[str, str, str], ...] = ()
    calls: tuple[ast.FnCall, ...] = ()
    defines: ast.DefFn | None = None
    dim: _Subscripts | None = None
    elements: tuple[_Subscripts, ...] = ()
    given_to_val: frozenset[str] = frozenset()  # names of strings
    constant_string: tuple[str, ast.Expression] | None = None  # the name and constant of a LET


def unprovided(program: CheckedProgram) -> Iterator[Mistake]:
    if program.merges:
        return
    facts = [_facts(stored, tree is not None) for _, stored, tree in program.statements]
    provisions = _Provisions(facts, program.variables)
    for index, (statement, known) in enumerate(zip(program.statements, facts, strict=True)):
        if known.needs or known.constant_string:
            for offset, message in provisions.lacking(statement.stored, known):
                yield Mistake(index, message, offset)


@lru_cache(maxsize=CACHED_STATEMENTS)
def _facts(stored: bytes, is_good: bool) -> _Facts:
    """Cached, because an editor checks the whole program again after each keystroke."""
    if not is_good:
        return _Facts(frozenset(_might_provide(stored)))
    tree = parse_statement(stored)
    return _Facts(
        provides=frozenset(_provides(tree)),
        needs=tuple(_needs(tree)),
        calls=tuple(node for node in ast.walk(tree) if isinstance(node, ast.FnCall)),
        defines=tree if isinstance(tree, ast.DefFn) else None,
        dim=_subscripts_of(tree) if isinstance(tree, ast.Dim) else None,
        elements=tuple(_elements(tree)),
        given_to_val=frozenset(_strings_given_to_val(tree)),
        constant_string=_constant_string(tree),
    )


class _Provisions:
    """What the statements of a program provide for each other."""

    def __init__(self, facts: list[_Facts], variables: bytes) -> None:
        self._provided = set(_saved(variables)).union(*(each.provides for each in facts))
        self._functions = {each.defines.name: each.defines for each in reversed(facts) if each.defines}
        self._dims: dict[str, list[_Subscripts]] = {}
        for dim in (each.dim for each in facts if each.dim):
            self._dims.setdefault(dim.name, []).append(dim)
        # A string that is ever given anything but a constant may hold words at one time and a sum at another.
        self._formulas = set[str]().union(*(each.given_to_val for each in facts))
        self._formulas.difference_update(*(each.provides for each in facts if not each.constant_string))

    def lacking(self, stored: bytes, facts: _Facts) -> Iterator[tuple[int, str]]:
        needs = facts.needs
        if facts.constant_string and facts.constant_string[0] in self._formulas:
            needs += tuple(_keywords_as_names("VAL", facts.constant_string[1]))
        for key, name, message in needs:
            if key not in self._provided:
                self._provided.add(key)  # once is enough
                yield _offset_of_name(stored, name), message
        for element in facts.elements:
            if element.name in self._dims and not self._may_have_any_size(element):
                for node, message in _misfits(element, self._dims[element.name]):
                    yield offset_of(node), message
        for call in facts.calls:
            if misfit := self._wrong_arguments(call):
                yield _offset_of_name(stored, call.name), misfit

    def _may_have_any_size(self, element: _Subscripts) -> bool:
        """A string may also be a simple one, of any length, until its DIM has run."""
        could_be_slice = len(element.values) == 1 and f"LET {element.name}" in self._provided
        return could_be_slice or f"any {array_name(element.name)}" in self._provided

    def _wrong_arguments(self, call: ast.FnCall) -> str | None:
        if call.name not in self._functions:
            return None
        parameters = self._functions[call.name].parameters
        if [name.endswith("$") for name in parameters] == list(map(ast.is_string, call.arguments)):
            return None
        return f"these arguments do not fit DEF FN {call.name}({shortened(','.join(parameters))})"


def _provides(tree: ast.Statement) -> Iterable[str]:
    match tree:
        case ast.For(name):
            return name, f"FOR {name}"
        case ast.Dim(name):
            return (array_name(name),)
        case ast.Tape("LOAD", form="DATA", array=name):
            return array_name(name), f"any {array_name(name)}"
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
        yield from (name, array_name(name), f"any {array_name(name)}", f"FOR {name}", f"FN {name}")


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
                yield array_name(name), name, f"the array {name}() has no DIM"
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


def _elements(tree: ast.Statement) -> Iterator[_Subscripts]:
    parameters = tree.parameters if isinstance(tree, ast.DefFn) else ()
    for node in ast.walk(tree):
        if isinstance(node, ast.Element) and not (node.name.endswith("$") and node.name in parameters):
            yield _subscripts_of(node)


def _offset_of_name(stored: bytes, name: str) -> int:
    return next((offset for offset, found in names_in(stored) if found == name), 0)


def _subscripts_of(node: ast.Dim | ast.Element) -> _Subscripts:
    nodes = node.sizes if isinstance(node, ast.Dim) else node.subscripts
    values = (None if isinstance(each, ast.Range) else whole_constant(each) for each in nodes)
    return _Subscripts(node.name, tuple(values), nodes)


def _misfits(element: _Subscripts, dims: Sequence[_Subscripts]) -> Iterator[tuple[ast.Node, str]]:
    """Each subscript that is wrong whichever of the `dims` was the last to run, with a message."""
    name, count = element.name, len(element.values)
    # An element of a string array is a whole string without its last subscript.
    counts = (count, count + 1) if name.endswith("$") else (count,)
    fitting = [dim for dim in dims if len(dim.values) in counts]
    if not fitting and element.nodes != (ast.Range(None, None),):
        yield element.nodes[0], f"{name}(): its DIM has {_counted(len(dims[0].values))}, not {count}"
    for place, (value, node) in enumerate(zip(element.values, element.nodes, strict=True)):
        sizes = [size for dim in fitting if (size := dim.values[place]) is not None]
        if value is not None and sizes and len(sizes) == len(fitting) and value > (most := max(sizes)):
            yield node, f"{name}(): the subscript must be 1 to {most}, not {value}"


def _counted(count: int) -> str:
    return f"{count} subscript{'s' * (count != 1)}"
