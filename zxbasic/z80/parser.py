"""What one row of assembly says, apart from the values of its names."""

from collections import defaultdict
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

from zxbasic.z80.expressions import AsmExpression, read_expression, string_bytes
from zxbasic.z80.instructions import BY_TEXT, INDEX_PREFIXES, Encoding
from zxbasic.z80.lexer import (
    MACRO_WORDS,
    RESERVED,
    SHORTEST_JUMP,
    UNSUPPORTED,
    AsmMistake,
    AsmPiece,
    pieces_of,
)

LONGEST_ROW = 4000
_SYNONYMS = {"db": "defb", "defm": "defb", "dm": "defb", "dw": "defw", "ds": "defs"}
_OPERAND_COUNTS = {"org": (1,), "equ": (1,), "defs": (1, 2), "incbin": (1,), "end": (0, 1)}


class AsmValue(NamedTuple):
    """An operand that is a number or a string. `piece` is where a mistake in its value is shown."""

    expression: AsmExpression
    piece: AsmPiece
    string: bytes | None = None


@dataclass(slots=True)
class ParsedRow:
    """A row's meaning. Equal rows share one of these, so it must not be changed."""

    label: AsmPiece | None = None
    may_be_misspelt: bool = False
    """The label stands alone, indented and with no colon, as an instruction would."""
    command: str = ""
    """The mnemonic or directive, in lower case. It is empty if the row has none, or has a mistake."""
    command_piece: AsmPiece = AsmPiece("unknown", "", 1)
    values: list[AsmValue] = field(default_factory=list)
    encodings: tuple[Encoding, ...] = ()
    """Several where a value chooses the opcode, as in BIT. The shortest jump has its JR and then its JP."""
    size: int = 0
    """In bytes. The assembler works out those of DEFS and INCBIN, and may lengthen a shortest jump."""
    names: list[AsmPiece] = field(default_factory=list)
    mistake: AsmMistake | None = None
    warnings: list[AsmMistake] = field(default_factory=list)


def _by_shape() -> dict[tuple[str, ...], tuple[Encoding, ...]]:
    """The encodings by their mnemonic and their operands, with `n` for any kind of number."""
    table: dict[tuple[str, ...], tuple[Encoding, ...]] = defaultdict(tuple)
    for encoding in BY_TEXT.values():
        shapes = ("n" if operand.isdigit() else operand.replace("nn", "n") for operand in encoding.operands)
        if "e" in encoding.layout:
            table[encoding.mnemonic, *encoding.operands[:-1], "n"] += (encoding,)
        else:
            table[encoding.mnemonic, *shapes] += (encoding,)
    for (mnemonic, *operands), encodings in list(table.items()):
        if mnemonic == "jp":
            table[SHORTEST_JUMP, *operands] = table.get(("jr", *operands), ()) + encodings
    table["in", "(c)"] = table["in", "f", "(c)"]
    return dict(table)


_BY_SHAPE = _by_shape()


@lru_cache(maxsize=32768)  # for speed: a compiler repeats its rows, and assembles them more than once
def parse_row(text: str) -> ParsedRow:
    """Read a row. One with a mistake still has its label, so that the rows which use that are not blamed."""
    row = ParsedRow()
    pieces = pieces_of(text[: LONGEST_ROW + 1])
    if pieces and pieces[-1].kind == "comment":
        pieces.pop()
    elif len(text) > LONGEST_ROW:
        row.mistake = AsmMistake(f"a row may have {LONGEST_ROW:,} characters", row.command_piece)
        return row
    row.names = [piece for piece in pieces if piece.kind == "name"]
    try:
        if pieces := _take_label(row, pieces):
            _read_command(row, pieces)
    except AsmMistake as mistake:
        row.mistake, row.names = mistake.with_traceback(None), []
    return row


def binary_name(text: str) -> AsmPiece | None:
    """The file's name with its quotes, if a row is an INCBIN."""
    row = parse_row(text)
    return row.values[0].piece if row.command == "incbin" else None


def _take_label(row: ParsedRow, pieces: list[AsmPiece]) -> list[AsmPiece]:
    """Note the row's label, and return the pieces after it."""
    if not pieces or pieces[0].kind != "label":
        return pieces
    label, *rest = pieces
    if rest and rest[0].text == ":":
        del rest[0]
    elif not rest:
        row.may_be_misspelt = label.column > 1
    elif rest[0].kind not in ("mnemonic", "directive") and (
        label.column > 1 or rest[0].text.lower() in RESERVED or not rest[0].text.isalpha()
    ):
        raise no_such_instruction(label)
    if kind := RESERVED.get(label.text.lower()):
        raise AsmMistake(f"the {kind} {label.text} cannot be a label", label)
    row.label = label
    return rest


def no_such_instruction(word: AsmPiece, hint: str | None = None) -> AsmMistake:
    """The mistake of a word that stands where a mnemonic should."""
    return AsmMistake(f"there is no instruction {word.text}", word, hint)


def _read_command(row: ParsedRow, pieces: list[AsmPiece]) -> None:
    first = row.command_piece = pieces[0]
    command = first.text.lower()
    if first.kind not in ("mnemonic", "directive"):
        raise no_such_instruction(first)
    if command in MACRO_WORDS:
        raise AsmMistake("this assembler has no macros", first, "write the rows out, or CALL them")
    if command in UNSUPPORTED:
        raise AsmMistake(f"this assembler has no {command.upper()}", first)
    command = _SYNONYMS.get(command, command)
    if first.kind == "mnemonic":
        _read_instruction(row, command, _operands(pieces))
    else:
        _read_directive(row, command, _operands(pieces))
    row.command = command


def _operands(pieces: list[AsmPiece]) -> list[list[AsmPiece]]:
    """The pieces after the first, divided at the commas."""
    operands: list[list[AsmPiece]] = [[]]
    for piece in pieces[1:]:
        if piece.kind == "unknown":
            unclosed = piece.text[0] in "'\""
            raise AsmMistake("this string is not closed" if unclosed else f"unexpected {piece.text}", piece)
        if piece.text != ",":
            operands[-1].append(piece)
        elif operands[-1] and piece is not pieces[-1]:
            operands.append([])
        else:
            raise AsmMistake("an operand is missing beside this comma", piece)
    return operands if operands[0] else []


def _value(row: ParsedRow, pieces: list[AsmPiece]) -> AsmValue:
    return AsmValue(read_expression(pieces, row.warnings), pieces[0])


def _read_directive(row: ParsedRow, command: str, operands: list[list[AsmPiece]]) -> None:
    word, counts = row.command_piece, _OPERAND_COUNTS.get(command)
    if not operands and command != "end":
        raise AsmMistake(f"{word.text.upper()} needs an operand", word)
    if counts and len(operands) not in counts:
        raise AsmMistake(f"{word.text.upper()} has too many operands", operands[counts[-1]][0])
    if command == "equ" and not row.label:
        raise AsmMistake("EQU needs a label before it", word)
    for pieces in operands:
        is_string = len(pieces) == 1 and pieces[0].kind == "string"
        if command == "incbin":
            if not is_string:
                raise AsmMistake("INCBIN needs a file's name in quotes", pieces[0])
            row.values.append(AsmValue(0, pieces[0]))
        elif command == "defb" and is_string:
            row.values.append(AsmValue(0, pieces[0], string_bytes(pieces[0])))
        else:
            row.values.append(_value(row, pieces))
    if command == "defb":
        row.size = sum(1 if value.string is None else len(value.string) for value in row.values)
    elif command == "defw":
        row.size = 2 * len(row.values)


def _read_instruction(row: ParsedRow, mnemonic: str, operands: list[list[AsmPiece]]) -> None:
    shapes = [_read_operand(row, mnemonic, pieces) for pieces in operands]
    encodings = _BY_SHAPE.get((mnemonic, *shapes))
    if not encodings and shapes[-1:] == ["(n)"]:
        # The brackets of `and (1|2)` only group. An address written so is caught as too big for a byte.
        grouped = _BY_SHAPE.get((mnemonic, *shapes[:-1], "n"), ())
        encodings = tuple(encoding for encoding in grouped if "n" in encoding.layout)
    if not encodings:
        if not operands:
            raise AsmMistake(f"{mnemonic.upper()} needs an operand", row.command_piece)
        written = ",".join("".join(piece.text for piece in pieces) for pieces in operands)
        raise AsmMistake(f"there is no {mnemonic.upper()} with the operands {written}", operands[0][0])
    row.encodings, row.size = encodings, encodings[0].size


def _read_operand(row: ParsedRow, mnemonic: str, pieces: list[AsmPiece]) -> str:
    """Add any value in an operand to the row, and return its shape, such as `hl`, `(ix+d)` or `(n)`."""
    if len(pieces) == 1 and pieces[0].kind in ("register", "condition"):
        return pieces[0].text.lower()
    if not _is_in_brackets(pieces):
        row.values.append(_value(row, pieces))
        return "n"
    first, *rest = pieces[1:-1]
    register = first.text.lower()
    if register in INDEX_PREFIXES and (rest[0].text in ("+", "-") if rest else mnemonic != "jp"):
        row.values.append(_value(row, rest) if rest else AsmValue(0, first))
        return f"({register}+d)"
    if first.kind == "register" and not rest:
        return f"({register})"
    row.values.append(_value(row, pieces[1:-1]))
    return "(n)"


def _is_in_brackets(pieces: list[AsmPiece]) -> bool:
    """Whether one pair of brackets holds all of an operand, as in `(1+2)` but not `(1)+(2)`."""
    depth = 0
    for piece in pieces:
        depth += (piece.text == "(") - (piece.text == ")")
        if depth <= 0:
            return len(pieces) > 2 and piece is pieces[-1]
    return False
