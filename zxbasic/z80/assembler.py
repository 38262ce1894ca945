"""The assembler: blocks of rows to bytes, labels and mistakes.

It reads the rows, finds what each name refers to, gives out addresses until they stop changing, and then
encodes each row. It takes the spellings that pasmo and sjasmplus share, and has no macros.

A label that begins with a dot is local to the ordinary label before it, so `.loop` after `scroll` is
`scroll.loop`. A name is looked for in the program's labels, then in the caller's names, then in the
predefined ones, and last in the labels again without regard to case. `jmp` is JR if that reaches, or else JP.

>>> result = assemble([AsmBlock(rows_of("wait: djnz wait\\n ret", "wait.asm"), origin=60000)])
>>> result.blocks[0].data.hex(), result.labels["wait"].value
('10fec9', 60000)
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from zxbasic.errors import Diagnostic, Severity, Span, ZXBasicError
from zxbasic.z80.encoder import IN_REACH, encode, jump_distance
from zxbasic.z80.expressions import WORD, evaluate
from zxbasic.z80.lexer import SHORTEST_JUMP, AsmMistake, AsmPiece
from zxbasic.z80.names import PREDEFINED
from zxbasic.z80.parser import ParsedRow, no_such_instruction, parse_row

DEFAULT_ORIGIN = 32768
MOST_ROWS = 200_000
MOST_PASSES = 20
_MEMORY_SIZE = WORD + 1

OutsideNames = Mapping[str, int] | Callable[[str], int | None]
BinaryReader = Callable[[str, str], bytes]
"""Given INCBIN's name and the file that the row is in, it returns the bytes or raises `ZXBasicError`."""


class AsmRow(NamedTuple):
    """A row of assembly and where it was written."""

    text: str
    file: str
    row: int

    def span(self, piece: AsmPiece) -> Span:
        return Span(self.file, self.row, piece.column, self.row, piece.end_column)


class AsmBlock(NamedTuple):
    """Rows that follow one another in memory. With no origin and no ORG, they follow the block before."""

    rows: Iterable[AsmRow]
    origin: int | None = None


class AsmSegment(NamedTuple):
    """Bytes at consecutive addresses."""

    address: int
    data: bytearray


@dataclass
class AssembledBlock:
    """What a block makes. It has more than one segment if an ORG in it leaves a gap."""

    address: int = 0
    size: int = 0
    """From its lowest address to just past its highest."""
    has_org: bool = False
    entry: int | None = None
    """The address after END."""
    segments: list[AsmSegment] = field(default_factory=list)
    sections: list[range] = field(default_factory=list)
    """The addresses of the rows before the first ORG, and of those after each ORG."""

    @property
    def data(self) -> bytes:
        """All of its bytes from `address` on, with zeros in the gaps."""
        data = bytearray(self.size if self.segments else 0)
        for address, part in self.segments:
            data[address - self.address : address - self.address + len(part)] = part
        return bytes(data)


@dataclass(slots=True)
class AsmLabel:
    """A label of the program's own. It has no value if a mistake hides that."""

    definition: Span
    is_constant: bool
    """It is defined by EQU."""
    value: int | None = None
    uses: list[Span] = field(default_factory=list)


@dataclass
class AssembledProgram:
    """All that the assembler finds. If there are `errors`, the bytes must not be run."""

    blocks: list[AssembledBlock] = field(default_factory=list)
    labels: dict[str, AsmLabel] = field(default_factory=dict)
    outside_uses: dict[str, list[Span]] = field(default_factory=dict)
    """Where the caller's names and the predefined ones are used."""
    rows: dict[int, AsmRow] = field(default_factory=dict)
    """The row of each instruction, by its address."""
    diagnostics: list[Diagnostic] = field(default_factory=list)

    @property
    def errors(self) -> list[Diagnostic]:
        return [diagnostic for diagnostic in self.diagnostics if diagnostic.severity == "error"]


def rows_of(text: str, file: str, first_row: int = 1) -> list[AsmRow]:
    """The rows of some text whose lines end in newlines."""
    return [AsmRow(row, file, number) for number, row in enumerate(text.split("\n"), first_row)]


def assemble(
    blocks: Sequence[AsmBlock], names: OutsideNames | None = None, read_binary: BinaryReader | None = None
) -> AssembledProgram:
    """Assemble blocks together, so that each can use the others' labels. Mistakes are in the result."""
    assembler = _Assembler(blocks, names or {}, read_binary)
    assembler.lay_out()
    return assembler.finish()


def measure(
    blocks: Sequence[AsmBlock], names: OutsideNames | None = None, read_binary: BinaryReader | None = None
) -> list[AssembledBlock]:
    """Each block's address and size, without its bytes, for a caller that has yet to choose the origins.

    Moving a block changes its size only if a DEFS depends on an address, or a `jmp` leaves the block.
    """
    assembler = _Assembler(blocks, names or {}, read_binary)
    assembler.lay_out()
    return assembler.program.blocks


class _NoValue(Exception):
    """A name has no value yet, or has none because of a mistake that is reported elsewhere."""


@dataclass(slots=True, eq=False)
class _Item:
    """A row that is not blank, with all that depends on where it stands."""

    order: int
    source: AsmRow
    parsed: ParsedRow
    scope: str
    size: int
    label: str = ""
    address: int = 0
    binary: bytes = b""

    def full_name(self, name: str) -> str:
        return self.scope + name if name[0] == "." else name


class _Assembler:
    """The state of one assembly. Making it reads the rows and resolves their names."""

    def __init__(
        self, blocks: Sequence[AsmBlock], names: OutsideNames, read_binary: BinaryReader | None
    ) -> None:
        self.program = AssembledProgram([AssembledBlock() for _ in blocks])
        self.outside = names.get if isinstance(names, Mapping) else names
        self.read_binary = read_binary
        self.binaries: dict[tuple[str, str], bytes] = {}
        self.found: list[tuple[int, Diagnostic]] = []
        self.values: dict[str, int] = {}
        self.respelt: dict[str, str] = {}
        """The label that a name stands for, where they differ in case."""
        self.row_count = 0
        self.origins = [block.origin for block in blocks]
        self.blocks = [self._read_block(number, block.rows) for number, block in enumerate(blocks, 1)]
        self.items = [item for block in self.blocks for item in block]
        self._resolve_names()
        self.constants = self._constants_in_order()

    def _report(self, item: _Item, mistake: AsmMistake, severity: Severity = "error") -> None:
        diagnostic = Diagnostic(mistake.cause, item.source.span(mistake.piece), severity, mistake.hint)
        self.found.append((item.order, diagnostic))

    def _refuse(self, item: _Item, cause: str) -> None:
        self._report(item, AsmMistake(cause, item.parsed.command_piece))

    # Reading

    def _read_block(self, number: int, rows: Iterable[AsmRow]) -> list[_Item]:
        items: list[_Item] = []
        scope, in_macro = f"block {number}", False
        for source in rows:
            self.row_count += 1
            parsed = parse_row(source.text)
            item = _Item(self.row_count, source, parsed, scope, parsed.size)
            if self.row_count > MOST_ROWS:
                self._refuse(item, f"there are more than {MOST_ROWS:,} rows of assembly")
                break
            if in_macro:  # it has been refused once, and its rows would give only false mistakes
                in_macro = parsed.command_piece.text.lower() != "endm"
                continue
            if parsed.mistake:
                self._report(item, parsed.mistake)
                in_macro = parsed.command_piece.text.lower() in ("macro", "rept", "irp")
            for warning in parsed.warnings:
                self._report(item, warning, "warning")
            if parsed.label:
                if parsed.label.text[0] != "." and parsed.command != "equ":
                    scope = item.scope = parsed.label.text
                self._define(item, parsed.label)
            if parsed.command == "incbin":
                self._include_binary(item)
            if parsed.label or parsed.command:
                items.append(item)
            if parsed.command == "end":
                break
        return items

    def _define(self, item: _Item, label: AsmPiece) -> None:
        name = item.full_name(label.text)
        if earlier := self.program.labels.get(name):
            place = f"{earlier.definition.file}:{earlier.definition.row}"
            self._report(item, AsmMistake(f"the label {label.text} is already defined, at {place}", label))
            return
        is_constant = item.parsed.command_piece.text.lower() == "equ"
        self.program.labels[name] = AsmLabel(item.source.span(label), is_constant)
        if item.parsed.command or not is_constant:  # an EQU with a mistake gives no value
            item.label = name

    def _include_binary(self, item: _Item) -> None:
        piece = item.parsed.values[0].piece
        request = (piece.text[1:-1], item.source.file)
        try:
            if not self.read_binary:
                raise ZXBasicError("INCBIN cannot read files here")
            if request not in self.binaries:
                self.binaries[request] = self.read_binary(*request)
            item.binary = self.binaries[request]
            item.size = len(item.binary)
        except ZXBasicError as error:
            self._report(item, AsmMistake(str(error), piece))

    # Names

    def _resolve_names(self) -> None:
        labels = self.program.labels
        by_lower_case = defaultdict(list)
        for name in labels:
            by_lower_case[name.lower()].append(name)
        for item in self.items:
            for piece in item.parsed.names:
                name, span = item.full_name(piece.text), item.source.span(piece)
                if name in labels:
                    labels[name].uses.append(span)
                elif (value := self._outside_value(name)) is not None:
                    self.values[name] = value & WORD
                    self.program.outside_uses.setdefault(name, []).append(span)
                elif len(alike := by_lower_case[name.lower()]) == 1:
                    self.respelt[name] = alike[0]
                    labels[alike[0]].uses.append(span)
                else:
                    hint = f"the ROM's is {name.upper()}" if name.upper() in PREDEFINED else None
                    self._report(item, AsmMistake(f"the label {piece.text} is not defined", piece, hint))
        for item in self.items:
            word = item.parsed.label
            if word and item.parsed.may_be_misspelt and item.label and not labels[item.label].uses:
                self._report(item, no_such_instruction(word, "if it is a label, put a colon after it"))

    def _outside_value(self, name: str) -> int | None:
        value = self.outside(name)
        return PREDEFINED.get(name) if value is None else value

    def _referent(self, item: _Item, name: str) -> str:
        name = item.full_name(name)
        return self.respelt.get(name, name)

    def _constants_in_order(self) -> list[_Item]:
        """The EQU rows, each after those that it uses. Those in a circle are reported and left out."""
        items = {item.label: item for item in self.items if item.label and item.parsed.command == "equ"}
        needs = {
            label: [
                name for piece in item.parsed.names if (name := self._referent(item, piece.text)) in items
            ]
            for label, item in items.items()
        }
        sorter = TopologicalSorter(needs)
        with suppress(CycleError):  # it still gives all that does not depend on a circle
            sorter.prepare()
        ordered = []
        while ready := sorter.get_ready():
            ordered += [items.pop(label) for label in ready]
            sorter.done(*ready)
        reached_from: dict[str, str] = {}
        for start in items:  # each that is left leads to a circle
            label = start
            while label not in reached_from:
                reached_from[label] = start
                label = next(name for name in needs[label] if name in items)
            if reached_from[label] == start:
                self._refuse(items[label], f"the EQU of {label} is circular: it depends on its own value")
        return ordered

    def _number(self, item: _Item, index: int = 0) -> int:
        """The value of one of a row's operands."""

        def value_of(name: str) -> int:
            value = item.address & WORD if name == "$" else self.values.get(self._referent(item, name))
            if value is None:
                raise _NoValue
            return value

        return evaluate(item.parsed.values[index].expression, value_of)

    def _number_if_known(self, item: _Item) -> int | None:
        try:
            return self._number(item)
        except (_NoValue, AsmMistake):
            return None

    # Addresses

    def lay_out(self) -> None:
        """Give each row its address. Every `jmp` starts as a JR, and becomes a JP once it cannot reach."""
        short = [
            item for item in self.items if item.parsed.command == SHORTEST_JUMP and item.parsed.encodings[1:]
        ]
        rounds = 0
        while self._settle():
            rounds += 1
            far = [item for item in short if rounds > MOST_PASSES or not self._reaches(item)]
            if not far:
                break
            for item in far:
                item.size = item.parsed.encodings[-1].size
            short = [item for item in short if item.size == item.parsed.size]

    def _reaches(self, jump: _Item) -> bool:
        target = self._number_if_known(jump)
        return target is None or jump_distance(jump.address, target) in IN_REACH

    def _settle(self) -> bool:
        """Repeat a pass until nothing changes, since an ORG or a DEFS may use a label that comes later."""
        for _ in range(MOST_PASSES):
            before = self._pass()
            if not (moved := [item for item, used in before.items() if self._number_if_known(item) != used]):
                return True
        self._refuse(moved[0], "this depends on an address that it moves, so it has no one value")
        return False

    def _pass(self) -> dict[_Item, int | None]:
        """Work out the addresses and then the constants. Return the value that each ORG and DEFS used."""
        used: dict[_Item, int | None] = {}
        address = DEFAULT_ORIGIN
        for items, origin, block in zip(self.blocks, self.origins, self.program.blocks, strict=True):
            address = start = address if origin is None else origin
            block.sections = []
            for item in items:
                item.address, command = address, item.parsed.command
                if command == "org":
                    used[item] = number = self._number_if_known(item)
                    block.sections.append(range(start, address))
                    address = start = address if number is None else number
                    block.has_org = True
                if item.label and command != "equ":
                    self.values[item.label] = address & WORD
                if command == "defs":
                    used[item] = number = self._number_if_known(item)
                    item.size = number or 0
                address += item.size
            block.sections.append(range(start, address))
            block.address = min((item.address for item in items if item.size), default=address)
            end = max((item.address + item.size for item in items if item.size), default=address)
            block.size = end - block.address
        for item in self.constants:
            if (number := self._number_if_known(item)) is not None:
                self.values[item.label] = number
        return used

    # Bytes

    def finish(self) -> AssembledProgram:
        """Encode the rows, and complete the result."""
        owners: list[_Item | None] = [None] * _MEMORY_SIZE
        for items, block in zip(self.blocks, self.program.blocks, strict=True):
            has_room = True  # after the first row that does not fit, the rest are only checked
            for item in items:
                has_room = has_room and self._claim(item, owners)
                data = self._bytes_of(item)
                if has_room and data:
                    self._store(item, data, block.segments)
                if item.parsed.command == "end" and item.parsed.values:
                    block.entry = self._number_if_known(item)
        for name, label in self.program.labels.items():
            label.value = self.values.get(name)
        self.found.sort(key=lambda found: (found[0], found[1].span.column))
        self.program.diagnostics = [diagnostic for _, diagnostic in self.found]
        return self.program

    def _claim(self, item: _Item, owners: list[_Item | None]) -> bool:
        """Take a row's addresses for it, or report why it cannot have them."""
        start, end = item.address, item.address + item.size
        if item.size and end > _MEMORY_SIZE:
            self._refuse(item, f"this ends at {end - 1}, which is past 65535")
        elif other := next(filter(None, owners[start:end]), None):
            place = f"{other.source.file}:{other.source.row}"
            self._refuse(item, f"this overlaps {place}, at address {max(start, other.address)}")
        else:
            owners[start:end] = [item] * item.size
            return True
        return False

    def _bytes_of(self, item: _Item) -> bytes:
        """A row's bytes, with zeros in place of any value that is wrong."""
        parsed = item.parsed
        if parsed.command in ("", "incbin"):
            return item.binary
        numbers: list[int | None] = [None] * len(parsed.values)
        mistakes: list[AsmMistake] = []
        for index in range(len(numbers)):
            try:
                numbers[index] = self._number(item, index)
            except AsmMistake as mistake:
                mistakes.append(mistake)
            except _NoValue:
                pass
        data = encode(parsed, numbers, item.address, item.size, mistakes) if item.size else b""
        for found in mistakes:
            self._report(item, found)
        return data

    def _store(self, item: _Item, data: bytes, segments: list[AsmSegment]) -> None:
        if not segments or segments[-1].address + len(segments[-1].data) != item.address:
            segments.append(AsmSegment(item.address, bytearray()))
        segments[-1].data.extend(data)
        if item.parsed.encodings:
            self.program.rows[item.address] = item.source
