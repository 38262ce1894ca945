"""What a program asks of the machine, as far as its text tells: a page has no options to say so with."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import NamedTuple

from zxbasic.formats.tape import CHARACTER_ARRAY, CODE, NAME_LENGTH, NUMBER_ARRAY, PROGRAM
from zxbasic.language import ast
from zxbasic.language.lines import split_program, split_statements
from zxbasic.language.parser import BadSyntax, parse_statement
from zxbasic.machine.display import DISPLAY
from zxbasic.tools.constants import whole_constant

_KEMPSTON_PORT = 31


class Statement(NamedTuple):
    line: int
    tree: ast.Statement


def statements_of(program: bytes) -> Iterator[Statement]:
    """Those that parse: a tape's program may hold junk that never runs."""
    for _, number, body in split_program(program):
        for start, end in split_statements(body):
            with suppress(BadSyntax):
                yield Statement(number, parse_statement(body[start:end]))


def _nodes(statements: Iterable[Statement]) -> Iterator[ast.Node]:
    return (node for statement in statements for node in ast.walk(statement.tree))


def speaks(statements: list[Statement]) -> bool:
    """Whether it is written for the Currah MicroSpeech, which would spoil any other program's `s$`.

    Such a program sets `s$`. It also sets `keys` and never reads it, or else never reads `s$` but to see
    whether the unit has taken it.
    """
    assigned: list[ast.Node] = []
    for _, tree in statements:
        assigned += [tree.target] if isinstance(tree, ast.Let) else ()
        assigned += tree.targets if isinstance(tree, ast.Read) else ()
    assigned += [node.target for node in _nodes(statements) if isinstance(node, ast.Ask)]
    tested = [
        node.left
        for node in _nodes(statements)
        if isinstance(node, ast.Binary) and node.right == ast.String(b"*")
    ]

    def is_only_set(name: str) -> bool:
        return 0 < _count(name, assigned) == _count(name, _nodes(statements)) - _count(name, tested)

    return _count("s$", assigned) > 0 and (is_only_set("keys") or is_only_set("s$"))


def _count(name: str, nodes: Iterable[ast.Node]) -> int:
    return sum(isinstance(node, ast.Variable | ast.Element) and node.name == name for node in nodes)


def reads_joystick(statements: list[Statement]) -> bool:
    return any(
        isinstance(node, ast.Unary)
        and node.operator == "IN"
        and whole_constant(node.operand) == _KEMPSTON_PORT
        for node in _nodes(statements)
    )


def lines_with_machine_code(statements: list[Statement]) -> list[int]:
    """The lines that have a USR of a number. USR 0 only resets the machine, and needs no Z80."""
    lines = (
        line
        for line, tree in statements
        for node in ast.walk(tree)
        if isinstance(node, ast.Unary) and node.operator == "USR"
        if not ast.is_string(node.operand) and whole_constant(node.operand) != 0
    )
    return list(dict.fromkeys(lines))


class TapeUse(NamedTuple):
    """What a SAVE, a LOAD, a MERGE or a VERIFY asks for. None is whatever is worked out as it runs."""

    line: int
    keyword: str
    kind: int
    name: bytes | None
    address: int | None


def tape_uses(statements: list[Statement]) -> Iterator[TapeUse]:
    for line, tree in statements:
        if isinstance(tree, ast.Tape) and not tree.on_disc:
            kind = CODE if tree.form in ("CODE", "SCREEN$") else PROGRAM
            if tree.array:
                kind = CHARACTER_ARRAY if tree.array.endswith("$") else NUMBER_ARRAY
            name = tree.name.value[:NAME_LENGTH].rstrip(b" ") if isinstance(tree.name, ast.String) else None
            address = whole_constant(tree.arguments[0]) if tree.form == "CODE" and tree.arguments else None
            yield TapeUse(line, tree.keyword, kind, name, DISPLAY if tree.form == "SCREEN$" else address)
