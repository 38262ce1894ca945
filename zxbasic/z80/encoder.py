"""The bytes of one parsed row, once its address and the values of its operands are known."""

from zxbasic.z80.instructions import Encoding, signed
from zxbasic.z80.lexer import SHORTEST_JUMP, AsmMistake, AsmPiece
from zxbasic.z80.parser import ParsedRow

IN_REACH = range(-128, 128)
"""The distances that a relative jump, or a displacement from IX or IY, can have."""


def jump_distance(address: int, target: int) -> int:
    """How far a relative jump at `address` has to go. The Z80 counts from the end of its two bytes."""
    return signed(target - (address + 2), 16)


def encode(
    row: ParsedRow, numbers: list[int | None], address: int, size: int, mistakes: list[AsmMistake]
) -> bytes:
    """The bytes of an instruction, DEFB, DEFW or DEFS. `numbers` has the row's values, where they are known.

    A value that does not fit is added to `mistakes`. It is stored as zero, and so is one that is not known.
    """

    def stored(index: int, kind: str) -> bytes:
        number, (_, piece, string) = numbers[index], row.values[index]
        if string is not None:
            return string
        if kind == "nn":
            return (number or 0).to_bytes(2, "little")
        try:
            if number is None:
                return bytes(1)
            if kind == "e":
                return bytes([_relative_jump(row.command, jump_distance(address, number), piece)])
            return bytes([_displacement(number, piece) if kind == "d" else _byte(number, piece)])
        except AsmMistake as mistake:
            mistakes.append(mistake)
            return bytes(1)

    indexes = iter(range(len(numbers)))
    if row.command in ("defb", "defw"):
        return b"".join(stored(index, "n" if row.command == "defb" else "nn") for index in indexes)
    if row.command == "defs":
        return (stored(1, "n") if numbers[1:] else bytes(1)) * size
    encoding = row.encodings[0]
    if row.command == SHORTEST_JUMP:
        encoding = row.encodings[0 if size == row.size else -1]
    elif any(map(str.isdigit, encoding.operands)) and (number := numbers[next(indexes)]) is not None:
        try:
            encoding = _chosen_by_number(row.encodings, number, row.values[0].piece)
        except AsmMistake as mistake:
            mistakes.append(mistake)
    return b"".join(
        [bytes([part]) if isinstance(part, int) else stored(next(indexes), part) for part in encoding.layout]
    )


def _chosen_by_number(encodings: tuple[Encoding, ...], number: int, piece: AsmPiece) -> Encoding:
    """The opcode for a bit's number, a restart's address or an interrupt mode."""
    choices = {int(operand): each for each in encodings for operand in each.operands if operand.isdigit()}
    if number not in choices:
        allowed = ", ".join(map(str, choices))
        raise AsmMistake(f"{encodings[0].mnemonic.upper()} takes only {allowed} here, not {number}", piece)
    return choices[number]


def _byte(number: int, piece: AsmPiece) -> int:
    if not -256 <= signed(number, 16) <= 255:  # as far down as the complement of a byte goes
        shown = signed(number, 16) if piece.text == "-" else number
        raise AsmMistake(f"{shown} does not fit in a byte", piece)
    return number & 0xFF


def _displacement(number: int, piece: AsmPiece) -> int:
    if signed(number, 16) not in IN_REACH:
        raise AsmMistake(f"a displacement goes from -128 to 127, and this is {signed(number, 16)}", piece)
    return number & 0xFF


def _relative_jump(mnemonic: str, distance: int, piece: AsmPiece) -> int:
    if distance not in IN_REACH:
        excess = max(distance - IN_REACH[-1], IN_REACH[0] - distance)
        cause = f"{mnemonic.upper()} is out of range by {excess} byte{'s' * (excess > 1)}"
        raise AsmMistake(cause, piece, "use JP" if mnemonic == "jr" else "use DEC B and JP NZ")
    return distance & 0xFF
