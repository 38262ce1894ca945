"""What a program needs: a screen, keys, sound, files, machine code, or an add-on."""

from collections.abc import Iterable, Iterator, Sequence
from enum import Flag, auto
from typing import NamedTuple

from zxbasic import sysvars as sv
from zxbasic.analysis.bounds import within
from zxbasic.analysis.constants import string_constant, walk_into_val, whole_constant
from zxbasic.analysis.dataflow import DataFlow, Entries
from zxbasic.analysis.evaluation import Access
from zxbasic.analysis.statements import StoredStatement, any_keyword, irregularity
from zxbasic.formats.tape import CHARACTER_ARRAY, CODE, NAME_LENGTH, NUMBER_ARRAY, PROGRAM
from zxbasic.language import ast
from zxbasic.language.keywords import CODES, COLOUR_WORDS
from zxbasic.machine.display import DISPLAY, DISPLAY_END
from zxbasic.machine.font import FONT_ADDRESS
from zxbasic.machine.memory import PAGING_ROUTINES
from zxbasic.source.assets import PROGRAM_ADDRESS
from zxbasic.source.listing import Listing

_KEMPSTON_PORT = 31


class Need(Flag):
    """What a statement needs beyond a terminal that shows its text."""

    NOTHING = 0
    SCREEN = auto()
    KEYS = auto()
    SOUND = auto()


def needs(statement: ast.Statement) -> Need:
    found = Need.NOTHING
    for node in walk_into_val(statement):
        found |= _need(node)
    return found


def _need(node: ast.Node) -> Need:
    match node:
        case ast.Draw() | ast.Control("AT") | ast.Command("BORDER") | ast.Tape("LOAD", form="SCREEN$"):
            return Need.SCREEN
        case ast.Command(keyword) | ast.Control(keyword) if keyword in COLOUR_WORDS:
            return Need.SCREEN
        case ast.Command("POKE", (address, _)) if any(map(_is_screen_address, ast.walk(address))):
            return Need.SCREEN
        case ast.Call("INKEY$") | ast.Unary("IN"):
            return Need.KEYS
        case ast.Command("PAUSE", (frames,)) if whole_constant(frames) == 0:
            return Need.KEYS
        case ast.Command("BEEP" | "PLAY"):
            return Need.SOUND
        case ast.Command("OUT"):
            return Need.SCREEN | Need.SOUND
        case ast.Unary() if ast.calls_machine_code(node):
            return Need.SCREEN | Need.KEYS | Need.SOUND  # machine code may do anything
    return Need.NOTHING


def _is_screen_address(node: ast.Node) -> bool:
    return isinstance(node, ast.Number) and DISPLAY <= node.value < DISPLAY_END


def _nodes(statements: Iterable[StoredStatement]) -> Iterator[ast.Node]:
    return (node for statement in statements if statement.tree for node in walk_into_val(statement.tree))


def speaks(statements: Sequence[StoredStatement]) -> bool:
    """Whether it is written for the Currah MicroSpeech, which would spoil any other program's `s$`.

    Such a program sets `s$`. It also sets `keys` and never reads it, or else never reads `s$` but to see
    whether the unit has taken it.
    """
    assigned: list[ast.Node] = []
    for _, _, tree in statements:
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


def reads_joystick(statements: Sequence[StoredStatement]) -> bool:
    return any(
        isinstance(node, ast.Unary)
        and node.operator == "IN"
        and whole_constant(node.operand) == _KEMPSTON_PORT
        for node in _nodes(statements)
    )


def lines_with_machine_code(listing: Listing) -> list[int]:
    """The lines that may lead to a USR of a number. USR 0 only resets the machine, and needs no Z80."""
    if CODES["USR"] not in listing.program + listing.variables and CODES["VAL"] not in listing.program:
        return []
    values = DataFlow(listing, Entries.UNUSED_LINES)
    calling = (index for index in values.reached if any(map(_calls_code, values.accesses(index))))
    return sorted({values.statements[index].line for index in calling})


def _calls_code(access: Access) -> bool:
    keyword, operand, _ = access
    if keyword == "USR":
        return [*operand.rounded()[:2]] != [0]
    return keyword != "PEEK" and not operand.listed and operand.reaches_far and CODES["USR"] in operand.codes


_ROM_CODE = (range(FONT_ADDRESS), range(sv.SWAP, sv.SWAP + len(PAGING_ROUTINES)))  # a 128K copies the second
_WAYS_TO_CODE = (
    range(sv.STRMS, sv.CHARS),
    range(sv.ERR_SP, sv.ERR_SP + 2),
    range(sv.CHANS, sv.NXTLIN),
    range(sv.CHANNELS, PROGRAM_ADDRESS),
)
_LOWEST_PAGES = {sv.CHARS + 1: FONT_ADDRESS // 256 - 1, sv.UDG + 1: FONT_ADDRESS // 256}  # that show no code
_ERROR_ADDRESS_DEPTH = 4  # bytes below RAMTOP
_may_use_memory = any_keyword("PEEK", "USR", "POKE", "VAL", "VAL$", "CODE").search


def may_need_rom(listing: Listing, is_alone: bool = True) -> bool:
    """Whether a program may run machine code or read the ROM's. Where that cannot be told, it may.

    A program is not alone if MERGE may join it to another, whose lines could give its variables any values.
    """
    if not _may_use_memory(listing.program):
        return False
    if irregularity(listing.program):
        return True
    values = DataFlow(listing, Entries.UNUSED_LINES if is_alone else Entries.ANY_LINE)
    program = range(PROGRAM_ADDRESS, PROGRAM_ADDRESS + len(listing.program))
    return any(
        any(map(_reaches_rom, values.accesses(index))) or _leads_to_rom(values, index, program)
        for index in values.reached
    )


def _reaches_rom(access: Access) -> bool:
    keyword, operand, _ = access
    if keyword == "PEEK":
        return _overlaps(operand.rounded(), _ROM_CODE)
    return _calls_code(access) or (keyword != "USR" and not operand.listed and operand.reaches_far)


def _leads_to_rom(values: DataFlow, index: int, program: range) -> bool:
    """Whether a statement may save the ROM, point a font at it, or give the ROM code of its own to call."""
    _, stored, tree = statement = values.statements[index]
    match tree:
        case None:
            return not statement.does_nothing and bool(_may_use_memory(stored))
        case ast.Command("POKE", arguments):
            address, byte = values.evaluation(index).operands(arguments)
            addresses, top = address.rounded(), values.ramtop(index)
            stack = (
                range(int(top.low) - _ERROR_ADDRESS_DEPTH, int(top.low)) if top.low == top.high else range(0)
            )
            return _overlaps(addresses, (*_WAYS_TO_CODE, program, stack)) or any(
                pointer in addresses and byte.low < page for pointer, page in _LOWEST_PAGES.items()
            )
        case ast.Tape(keyword, form="CODE", arguments=arguments):
            lowest = program.stop if keyword == "LOAD" else FONT_ADDRESS
            return not arguments or values.value(index, arguments[0]).low < lowest
    return False


def _overlaps(addresses: Sequence[int], areas: Iterable[range]) -> bool:
    return any(within(addresses, area) for area in areas)


class TapeUse(NamedTuple):
    """What a SAVE, a LOAD, a MERGE or a VERIFY asks for. None is whatever is worked out as it runs."""

    line: int
    keyword: str
    kind: int
    name: bytes | None
    address: int | None


def tape_uses(statements: Sequence[StoredStatement]) -> Iterator[TapeUse]:
    for line, _, tree in statements:
        if isinstance(tree, ast.Tape) and not tree.on_disc:
            kind = CODE if tree.form in ("CODE", "SCREEN$") else PROGRAM
            if tree.array:
                kind = CHARACTER_ARRAY if tree.array.endswith("$") else NUMBER_ARRAY
            name = (text := string_constant(tree.name)) and text[:NAME_LENGTH].rstrip(b" ")
            address = whole_constant(tree.arguments[0]) if tree.form == "CODE" and tree.arguments else None
            yield TapeUse(line, tree.keyword, kind, name, DISPLAY if tree.form == "SCREEN$" else address)
