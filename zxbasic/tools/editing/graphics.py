"""The user-defined graphics that a listing makes, found without running all of it.

Each run of statements that POKEs to `USR "a"` is copied, with the program's DATA, to a spare machine and run
there. So any way of writing the loop is understood, and mistakes in other lines do not matter.
"""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

from zxbasic.errors import ZXBasicError
from zxbasic.language import ast
from zxbasic.language.keywords import CODES
from zxbasic.language.lines import join_line, split_statements
from zxbasic.language.parser import BadSyntax, parse_statement
from zxbasic.machine.memory import UDG_COUNT
from zxbasic.source.assets import MEMORY_END, UDG_ADDRESS
from zxbasic.source.listing import Listing
from zxbasic.spectrum import Spectrum
from zxbasic.tools.editing.document import Document

_MOST_STATEMENTS = 5000  # several times what the slowest way to define all the graphics takes
_MOST_LOOPS = 24
_IN_A_LOOP = {CODES[word] for word in ("FOR", "NEXT", "READ", "RESTORE", "DATA", "POKE", "LET", "REM")}


class _Statement(NamedTuple):
    line: int
    stored: bytes
    tree: ast.Statement

    @property
    def code(self) -> int | None:
        return self.stored[0] if self.stored else None

    @property
    def usr_operands(self) -> list[ast.Expression]:
        nodes = ast.walk(self.tree) if CODES["USR"] in self.stored else ()
        return [node.operand for node in nodes if isinstance(node, ast.Unary) and node.operator == "USR"]


def graphics(document: Document) -> dict[int, bytes]:
    """The eight bytes of each graphic from `#udg` or from a POKE, by its position from 0 for A."""
    statements = list(_statements(document))
    found = {
        (asset.address + start - UDG_ADDRESS) // 8: asset.data[start : start + 8]
        for asset in document.scan.assets.items
        for start in range(0, len(asset.data), 8)
        if asset.address + start in range(UDG_ADDRESS, MEMORY_END, 8)
    }
    for loop in list(_loops(statements))[:_MOST_LOOPS]:
        found = _run(loop, statements) | found
    return found


def _statements(document: Document) -> Iterator[_Statement]:
    for number, line in document.scan.program_lines.items():
        body = line.body or b""
        for start, end in split_statements(body):
            try:
                yield _Statement(number, body[start:end], parse_statement(body[start:end]))
            except BadSyntax:
                continue


def _loops(statements: list[_Statement]) -> Iterator[list[_Statement]]:
    """Each unbroken run of statements that may define graphics, and that calls no machine code."""

    def may_define(statement: _Statement) -> bool:
        is_harmless = statement.code is None or statement.code in _IN_A_LOOP
        return is_harmless and all(map(ast.is_string, statement.usr_operands))

    for is_loop, group in groupby(statements, may_define):
        loop = list(group)
        if is_loop and any(statement.usr_operands for statement in loop):
            yield loop


def _run(loop: list[_Statement], statements: list[_Statement]) -> dict[int, bytes]:
    """With no RESTORE, a loop reads the first DATA if nothing else is read, and otherwise the nearest."""
    chosen = set(map(id, loop))
    data = [each for each in statements if each.code == CODES["DATA"] and id(each) not in chosen]
    if any(each.code == CODES["READ"] and id(each) not in chosen for each in statements):
        is_restored = any(each.code == CODES["RESTORE"] for each in loop)
        data = data if is_restored else [each for each in data if each.line >= loop[0].line] or data
    chosen.update(map(id, data))
    lines = groupby((each for each in statements if id(each) in chosen), lambda each: each.line)
    program = b"".join(join_line(number, b":".join(each.stored for each in line)) for number, line in lines)
    zx = Spectrum()
    before = zx.memory[UDG_ADDRESS:MEMORY_END]
    try:
        zx.load_contents(Listing(program, b"", None, []))
        zx.run(max_statements=_MOST_STATEMENTS)
    except ZXBasicError:
        return {}  # it does not fit in memory
    after = bytes(zx.memory[UDG_ADDRESS:MEMORY_END])
    cells = (slice(8 * index, 8 * index + 8) for index in range(UDG_COUNT))
    return {index: after[cell] for index, cell in enumerate(cells) if after[cell] != before[cell]}
