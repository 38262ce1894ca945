"""The words of a listing's assembly, and what to tell someone who points at one."""

from collections.abc import Iterator
from functools import cached_property

from zxbasic.errors import Span
from zxbasic.source.line_text import Comment
from zxbasic.source.scanner import Scan
from zxbasic.tools.editing.addresses import describe_address
from zxbasic.tools.editing.tokens import Symbol, TokenKind, Word
from zxbasic.z80.disassembler import decode
from zxbasic.z80.lexer import PieceKind, pieces_of
from zxbasic.z80.names import PREDEFINED

_KINDS: dict[PieceKind, TokenKind] = {
    "label": "address",
    "name": "address",
    "mnemonic": "mnemonic",
    "directive": "directive",
    "register": "register",
    "condition": "register",
    "number": "number",
    "string": "string",
    "comment": "comment",
}


class AssemblyWords:
    """The rows of all the `#asm` blocks and `.asm` files of a listing."""

    def __init__(self, scan: Scan) -> None:
        self._scan = scan
        sources = (source for source in scan.assets.assembly if source.is_written)
        self.rows = {(row.file, row.row): row for source in sources for row in source.rows}

    def words(self, row: Comment) -> Iterator[Word]:
        for piece in pieces_of(row.text):
            span = Span(row.file, row.row, piece.column, row.row, piece.end_column)
            symbol = self._symbols.get(span)
            kind = symbol.kind if symbol else _KINDS.get(piece.kind, "operator")
            yield Word(span, kind, piece.text.encode(errors="replace"), symbol, piece.kind == "label")

    def definition_of(self, name: str) -> Span | None:
        label = self._scan.assembled.labels.get(name) if self._scan.assembled else None
        return label.definition if label else None

    def describe_label(self, name: str) -> str:
        """A label's value, or the meaning of a predefined name."""
        if self._scan.assembled and (label := self._scan.assembled.labels.get(name)):
            kind = "Value" if label.is_constant else "Address"
            return "" if label.value is None else f"{kind} {label.value}, or ${label.value:04X}"
        if name not in PREDEFINED:
            return ""
        address = PREDEFINED[name]
        meaning = describe_address(address) or f"The ROM's routine **{name}**."
        return f"{meaning}\n\nAddress {address}, or ${address:04X}"

    def describe_instruction(self, span: Span) -> str | None:
        """The address, bytes and time of the instruction in a row."""
        addresses = (at for at, row in self._scan.assembly.rows.items() if (row.file, row.row) == span[:2])
        address = next(addresses, -1)
        for asset in self._scan.assets.items:
            if asset.overlaps(address, address + 1):
                instruction = decode(asset.data[address - asset.address :], address)
                times = " or ".join(map(str, instruction.t_states))
                return f"`{instruction.data.hex(' ').upper()}` at {address}, taking {times} T-states"
        return None

    @cached_property
    def _symbols(self) -> dict[Span, Symbol]:
        """What each name stands for. One in a row with a mistake, or that is not defined, is left out."""
        symbols, assembled = dict[Span, Symbol](), self._scan.assembled
        for name, label in assembled.labels.items() if assembled else ():
            symbols |= dict.fromkeys([label.definition, *label.uses], Symbol("address", name))
        for name, spans in assembled.outside_uses.items() if assembled else ():
            symbols |= dict.fromkeys(
                spans, Symbol("define" if name in self._scan.defines else "address", name)
            )
        return symbols
