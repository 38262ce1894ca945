"""The user-defined graphics that a listing makes, found without playing the program.

The stretch of the program around each `USR "a"` is run on a spare machine, with the program's DATA, and with
nothing that prints, waits or jumps. So any way of writing the loop is understood, and mistakes do not matter.
"""

from collections.abc import Iterator
from itertools import groupby, islice
from typing import NamedTuple

from zxbasic.analysis.statements import StoredStatement, statements_in
from zxbasic.errors import ZXBasicError
from zxbasic.language import ast
from zxbasic.language.keywords import CODES
from zxbasic.language.lines import join_line
from zxbasic.source.assets import CELL, MEMORY_END, UDG_ADDRESS
from zxbasic.source.listing import Listing
from zxbasic.tools.editing.document import Document

_MOST_STATEMENTS = 20_000  # in one run
_MOST_STRETCHES = 8
_MOST_RUNS = 16  # of one stretch
_COPIED = ("FOR", "NEXT", "READ", "RESTORE", "POKE", "LET", "DIM")
_END_A_STRETCH = ("GO TO", "RETURN", "STOP", "RUN")


class _Statement(NamedTuple):
    line: int
    position: int
    word: str
    stored: bytes
    usr_operands: list[ast.Expression]


def graphics(document: Document) -> dict[int, bytes]:
    """The eight bytes of each graphic from `#udg` or from a POKE, by its position from 0 for A."""
    found = {
        udg_index(asset.address + start): asset.data[start : start + CELL]
        for asset in document.scan.assets.items
        for start in range(0, len(asset.data), CELL)
        if asset.address + start in range(UDG_ADDRESS, MEMORY_END, CELL)
    }
    statements = list(_statements(document))
    for stretch in islice(_stretches(statements), _MOST_STRETCHES):
        found = _run(sorted([*stretch, *_data_for(stretch, statements)])) | found
    return found


def udg_index(address: int) -> int:
    return (address - UDG_ADDRESS) // CELL


def _statements(document: Document) -> Iterator[_Statement]:
    """The good statements, without any that depend on an IF."""
    for number, line in document.scan.program_lines.items():
        body, is_conditional = line.body or b"", False
        for start, stored, tree in statements_in(body):
            if tree is None:
                continue
            word = StoredStatement(number, stored, tree).keyword
            nodes = ast.walk(tree) if CODES["USR"] in stored else ()
            operands = [
                node.operand for node in nodes if isinstance(node, ast.Unary) and node.operator == "USR"
            ]
            is_conditional |= word == "IF"
            if word == "DATA" or not is_conditional:
                yield _Statement(number, start, word, stored, operands)


def _stretches(statements: list[_Statement]) -> Iterator[list[_Statement]]:
    """What is to be copied from each stretch that names a graphic. Machine code is never run."""
    for _, stretch in groupby(statements, lambda each: each.word in _END_A_STRETCH):
        copied = [each for each in stretch if each.word in _COPIED and _calls_no_machine_code(each)]
        if any(each.usr_operands for each in copied):
            yield copied


def _calls_no_machine_code(statement: _Statement) -> bool:
    return all(map(ast.is_string, statement.usr_operands))


def _data_for(stretch: list[_Statement], statements: list[_Statement]) -> list[_Statement]:
    """With no RESTORE, a stretch reads the first DATA if nothing else is read, and otherwise the nearest."""
    data = [each for each in statements if each.word == "DATA" and _calls_no_machine_code(each)]
    words = [each.word for each in stretch]
    if "RESTORE" in words or words.count("READ") == sum(each.word == "READ" for each in statements):
        return data
    return [each for each in data if each.line >= stretch[0].line] or data


def _run(statements: list[_Statement]) -> dict[int, bytes]:
    """A statement that fails, perhaps for want of a variable that is set elsewhere, is left out."""
    from zxbasic.spectrum import Spectrum  # slow to import, and seldom needed

    grouped = groupby(statements, lambda each: each.line)
    lines = {number: [each.stored for each in line] for number, line in grouped}
    for _ in range(_MOST_RUNS):
        zx = Spectrum()
        before = zx.memory[UDG_ADDRESS:MEMORY_END]
        program = b"".join(join_line(number, b":".join(line)) for number, line in lines.items())
        try:
            zx.load_contents(Listing(program, b"", None, []))
        except ZXBasicError:
            return {}  # it does not fit in memory
        report = zx.run(max_statements=_MOST_STATEMENTS).report
        if not report or report.code == "0" or not 0 < report.statement <= len(lines.get(report.line, ())):
            break
        lines[report.line][report.statement - 1] = b""
    after = bytes(zx.memory[UDG_ADDRESS:MEMORY_END])
    cells = (slice(start, start + CELL) for start in range(0, len(after), CELL))
    return {index: after[cell] for index, cell in enumerate(cells) if after[cell] != before[cell]}
