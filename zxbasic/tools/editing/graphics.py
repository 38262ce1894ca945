"""The user-defined graphics that a listing makes, found without playing the program.

The stretch of the program around each `USR "a"` is run on a spare machine, with the program's DATA, and with
nothing that prints, waits or jumps. So any way of writing the loop is understood, and mistakes do not matter.

To find which number in the text gives each byte, the stretch is run again with a different small fraction
added to each number, as a tag, and with each POKE storing the tag of its value.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby, islice
from typing import NamedTuple

from zxbasic import sysvars
from zxbasic.analysis.constants import number_constant
from zxbasic.analysis.statements import StoredStatement, poked_address, statements_in
from zxbasic.errors import Span, ZXBasicError
from zxbasic.language import ast
from zxbasic.language.hidden import with_hidden
from zxbasic.language.keywords import CODES
from zxbasic.language.lines import join_line, split_items
from zxbasic.source.assets import CELL, FONT_SIZE, MEMORY_END, PROGRAM_ADDRESS, UDG_ADDRESS
from zxbasic.source.listing import Listing
from zxbasic.tools.editing.document import Document

_MOST_STATEMENTS = 20_000  # in one run
_MOST_STRETCHES = 8
_MOST_RUNS = 16  # of one stretch
_COPIED = ("FOR", "NEXT", "READ", "RESTORE", "POKE", "LET", "DIM")
_END_A_STRETCH = ("GO TO", "RETURN", "STOP", "RUN")
_TAGS_IN_ONE = 65536.0  # a tag is a byte, and is added in these parts of 1
_INT = bytes([CODES["INT"]])

_Lines = tuple[tuple[int, tuple[bytes, ...]], ...]  # each one's number and statements


class _Statement(NamedTuple):
    line: int
    position: int
    word: str
    stored: bytes
    usr_operands: list[ast.Expression]
    tree: ast.Statement


class _Number(NamedTuple):
    """An item of DATA, or a constant that is POKEd. `start` and `end` are offsets in the statement."""

    statement: _Statement
    start: int
    end: int
    value: int | float | None


class PokedCharacter(NamedTuple):
    """Eight bytes, and where the number that gives each is written, if one does."""

    data: bytes
    spans: tuple[Span | None, ...]


def graphics(document: Document) -> dict[int, bytes]:
    """The eight bytes of each graphic from `#udg` or from a POKE, by its position from 0 for A."""
    found = {
        udg_index(asset.address + start): asset.data[start : start + CELL]
        for asset in document.scan.assets.items
        for start in range(0, len(asset.data), CELL)
        if asset.address + start in range(UDG_ADDRESS, MEMORY_END, CELL)
    }
    statements = list(_statements(document))
    cells = {udg_index(at): slice(at, at + CELL) for at in range(UDG_ADDRESS, MEMORY_END, CELL)}
    for stretch in islice(_stretches(statements), _MOST_STRETCHES):
        before, after = _memory_after(()), _memory_after(_lines(_with_data(stretch, statements)))
        found = {index: after[cell] for index, cell in cells.items() if after[cell] != before[cell]} | found
    return found


def poked_characters(document: Document) -> dict[tuple[bool, int], PokedCharacter]:
    """Each character that numbers in the text are POKEd into, by whether it is a font's and its place."""
    found: dict[tuple[bool, int], PokedCharacter] = {}
    statements = list(_statements(document))
    for stretch in islice(_stretches(statements), _MOST_STRETCHES):
        copied = _with_data(stretch, statements)
        numbers = [number for statement in copied for number in _numbers_in(statement)]
        memory = _memory_after(_lines(copied))
        lows, highs = (_memory_after(_tagged_lines(copied, numbers, shift), True) for shift in (0, 8))
        for key, start in _character_addresses(memory):
            spans: list[Span | None] = []
            for at in range(start, start + CELL):
                tag = lows[at] + 256 * highs[at]
                number = numbers[tag - 1] if 0 < tag <= len(numbers) else None
                is_its_source = number and (number.value is None or round(number.value) % 256 == memory[at])
                spans.append(_span_of(document, number) if number and is_its_source else None)
            if any(spans):
                found.setdefault(key, PokedCharacter(memory[start : start + CELL], tuple(spans)))
    return found


def _character_addresses(memory: bytes) -> Iterator[tuple[tuple[bool, int], int]]:
    """Where the graphics are, and the font if it has been moved to RAM."""
    udg, chars = (int.from_bytes(memory[at : at + 2], "little") for at in (sysvars.UDG, sysvars.CHARS))
    areas = [(False, udg, MEMORY_END - UDG_ADDRESS)]
    if (font := chars + CELL * ord(" ")) >= PROGRAM_ADDRESS:
        areas.append((True, font, FONT_SIZE))
    for is_font, first, size in areas:
        for index, start in enumerate(range(first, min(first + size, MEMORY_END - CELL + 1), CELL)):
            yield (is_font, index), start


def _numbers_in(statement: _Statement) -> Iterator[_Number]:
    if statement.word == "DATA" or _stores_a_tag(statement):
        items = zip(split_items(statement.stored), _operands(statement), strict=False)
        for (start, end), node in islice(items, statement.word == "POKE", None):
            value = None if ast.is_string(node) else number_constant(node)
            if value is not None or (statement.word == "DATA" and not ast.is_string(node)):
                yield _Number(statement, start, end, value)


def _operands(statement: _Statement) -> Sequence[ast.Expression]:
    return ast.keyword_and_arguments(statement.tree)[1]


def _stores_a_tag(statement: _Statement) -> bool:
    """A POKE of a system variable may move the graphics, so it is left as it is."""
    return statement.word == "POKE" and (poked_address(statement.tree) or MEMORY_END) >= PROGRAM_ADDRESS


def _tagged_lines(statements: list[_Statement], numbers: list[_Number], shift: int) -> _Lines:
    """The program that stores one byte of each number's position in `numbers`, counting from 1."""
    stored = {each[:2]: each.stored for each in statements}
    for position, (statement, start, end, value) in reversed(list(enumerate(numbers, 1))):
        tag, old = (position >> shift) % 256 / _TAGS_IN_ONE, stored[statement[:2]]
        whole = _INT + b"(%b)+" % old[start:end] if value is None else b""
        stored[statement[:2]] = old[:start] + whole + _literal(round(value or 0) + tag) + old[end:]
    for statement in filter(_stores_a_tag, statements):
        old, node = stored[statement[:2]], _operands(statement)[1]
        start = split_items(old)[1][0]
        is_plain = isinstance(node, ast.Variable | ast.Element) or number_constant(node) is not None
        fraction = b"*((%b)-%b(%b))" % (old[start:], _INT, old[start:])
        stored[statement[:2]] = old[:start] + (_literal(_TAGS_IN_ONE) + fraction if is_plain else _literal(0))
    return _lines([each._replace(stored=stored[each[:2]]) for each in statements])


def _literal(value: int | float) -> bytes:
    """Only its hidden form is read."""
    return b"0" + with_hidden(value)


def _span_of(document: Document, number: _Number) -> Span | None:
    """None if it is only a part of what a defined word stands for."""
    line, position = document.scan.program_lines[number.statement.line], number.statement.position
    start, end = line.text_range(*(line.typed_offset(position + at) for at in (number.start, number.end)))
    for expansion in filter(None, map(line.origin.expansion_at, (start, end - 1))):
        if expansion.start < start or expansion.end > end:
            return None
    return line.origin.span(start, end)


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
                yield _Statement(number, start, word, stored, operands, tree)


def _stretches(statements: list[_Statement]) -> Iterator[list[_Statement]]:
    """What to copy from each stretch that names a graphic or moves the font. It has no machine code."""
    for _, stretch in groupby(statements, lambda each: each.word in _END_A_STRETCH):
        copied = [each for each in stretch if each.word in _COPIED and _calls_no_machine_code(each)]
        if any(each.usr_operands or poked_address(each.tree) == sysvars.CHARS + 1 for each in copied):
            yield copied


def _calls_no_machine_code(statement: _Statement) -> bool:
    return all(map(ast.is_string, statement.usr_operands))


def _with_data(stretch: list[_Statement], statements: list[_Statement]) -> list[_Statement]:
    return sorted([*stretch, *_data_for(stretch, statements)])


def _data_for(stretch: list[_Statement], statements: list[_Statement]) -> list[_Statement]:
    """With no RESTORE, a stretch reads the first DATA if nothing else is read, and otherwise the nearest."""
    data = [each for each in statements if each.word == "DATA" and _calls_no_machine_code(each)]
    words = [each.word for each in stretch]
    if "RESTORE" in words or words.count("READ") == sum(each.word == "READ" for each in statements):
        return data
    return [each for each in data if each.line >= stretch[0].line] or data


def _lines(statements: list[_Statement]) -> _Lines:
    grouped = groupby(statements, lambda each: each.line)
    return tuple((number, tuple(each.stored for each in line)) for number, line in grouped)


@lru_cache(maxsize=4 * _MOST_STRETCHES)  # an editor asks again at each keystroke
def _memory_after(program: _Lines, clears_graphics: bool = False) -> bytes:
    """A statement that fails, perhaps for want of a variable that is set elsewhere, is left out."""
    from zxbasic.spectrum import Spectrum  # slow to import, and seldom needed

    lines = {number: list(statements) for number, statements in program}
    for _ in range(_MOST_RUNS):
        zx = Spectrum()
        if clears_graphics:
            zx.memory[UDG_ADDRESS:MEMORY_END] = bytes(MEMORY_END - UDG_ADDRESS)
        stored = b"".join(join_line(number, b":".join(line)) for number, line in lines.items())
        try:
            zx.load_contents(Listing(stored, b"", None, []))
        except ZXBasicError:
            break  # it does not fit in memory
        report = zx.run(max_statements=_MOST_STATEMENTS).report
        if not report or report.code == "0" or not 0 < report.statement <= len(lines.get(report.line, ())):
            break
        lines[report.line][report.statement - 1] = b""
    return bytes(zx.memory[0:MEMORY_END])
