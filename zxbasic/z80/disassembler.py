"""The disassembler: any bytes to rows that assemble to the same bytes.

>>> [instruction.text for instruction in disassemble(bytes.fromhex("10fe ed4c cd"), 60000)]
['djnz $EA60', 'defb $ED,$4C ; neg', 'defb $CD']
"""

from collections.abc import Iterator, Mapping
from typing import Literal, NamedTuple

from zxbasic.z80.expressions import WORD
from zxbasic.z80.instructions import BY_OPCODE, BY_TEXT, CONDITIONS, INDEX_PREFIXES, Encoding, signed

Transfer = Literal["jump", "call", "return"]
_TRANSFERS: dict[str, Transfer] = {
    **dict.fromkeys(("jp", "jr", "djnz"), "jump"),
    **dict.fromkeys(("call", "rst"), "call"),
    **dict.fromkeys(("ret", "reti", "retn"), "return"),
}
_LONGEST = 4
_RAM = 16384


class DecodedInstruction(NamedTuple):
    """One instruction. One that is cut off has no T-states; of two, the first is for a jump or a repeat."""

    address: int
    data: bytes
    text: str
    t_states: tuple[int, ...]
    transfer: Transfer | None = None
    target: int | None = None
    """Where it may jump or call, unless a register holds that."""
    falls_through: bool = True
    """The next instruction may follow it, as after a call or a jump with a condition."""
    name_used: tuple[str, int] | None = None
    """The name that stands for an address in its text, and that address."""


def disassemble(
    data: bytes, address: int, names: Mapping[int, str] | None = None
) -> Iterator[DecodedInstruction]:
    """The instructions in some bytes that begin at `address`."""
    offset = 0
    while offset < len(data):
        instruction = decode(data[offset : offset + _LONGEST], (address + offset) & WORD, names)
        offset += len(instruction.data)
        yield instruction


def source_of(data: bytes, address: int, names: Mapping[int, str] | None = None) -> list[str]:
    """The rows of a whole file for some bytes: an EQU for each name outside them, an ORG, and the code."""
    names = names or {}
    instructions = list(disassemble(data, address, names))
    starts = {instruction.address for instruction in instructions}
    used = dict(instruction.name_used for instruction in instructions if instruction.name_used)
    rows = [f"{name} equ ${value:04X}" for name, value in used.items() if value not in starts]
    rows.append(f"        org ${address:04X}")
    for instruction in instructions:
        if instruction.address in names:
            rows.append(f"{names[instruction.address]}:")
        rows.append(f"        {instruction.text}")
    return rows


def decode(data: bytes, address: int, names: Mapping[int, str] | None = None) -> DecodedInstruction:
    """The instruction that `data` begins with. It needs four bytes at most."""
    data = bytes(data[:_LONGEST])
    opcode, size = _opcode(data)
    encoding = BY_OPCODE.get(opcode)
    if encoding:
        size = encoding.size
    if size > len(data):
        return DecodedInstruction(address, data, _as_data(data), ())
    if not encoding:  # the Z80 passes over a prefix that changes nothing, and an ED with no meaning
        data = data[: 2 if data[0] == 0xED else 1]
        return DecodedInstruction(address, data, _as_data(data), (4 * len(data),))
    instruction = _decoded(encoding, data[:size], address, names or {})
    if BY_TEXT[encoding.mnemonic, encoding.operands] is encoding:
        return instruction
    return instruction._replace(text=f"{_as_data(instruction.data)} ; {instruction.text}", name_used=None)


def _opcode(data: bytes) -> tuple[bytes, int]:
    """The bytes that choose the instruction, and how many must be read to have them."""
    if data[0] in INDEX_PREFIXES.values() and data[1:2] == b"\xcb":  # the displacement comes in between
        return data[:2] + data[3:4], 4
    size = 1 if data[:1] in BY_OPCODE else 2
    return data[:size], size


def _as_data(data: bytes) -> str:
    return "defb " + ",".join(f"${byte:02X}" for byte in data)


def _decoded(encoding: Encoding, data: bytes, address: int, names: Mapping[int, str]) -> DecodedInstruction:
    mnemonic, operands = encoding.mnemonic, list(encoding.operands)
    transfer = _TRANSFERS.get(mnemonic)
    target = int(operands[0]) if mnemonic == "rst" else None
    name_used = None
    for offset, part in enumerate(encoding.layout):
        if isinstance(part, int):
            continue
        if part == "d":
            operands = [operand.replace("+d", f"{signed(data[offset], 8):+}") for operand in operands]
            continue
        if part == "n":
            text = f"${data[offset]:02X}"
        else:
            relative = (address + len(data) + signed(data[offset], 8)) & WORD
            value = relative if part == "e" else int.from_bytes(data[offset:], "little")
            text, target = f"${value:04X}", value if transfer else None
            # A small number that is loaded into a register is more often a count than a ROM's address.
            if value in names and (transfer or "(nn)" in operands or value >= _RAM):
                text, name_used = names[value], (names[value], value)
        spellings = {part: text, f"({part})": f"({text})"}
        operands = [spellings.get(operand, operand) for operand in operands]
    has_condition = mnemonic == "djnz" or not CONDITIONS.isdisjoint(encoding.operands)
    falls_through = transfer in (None, "call") or has_condition
    text = f"{mnemonic} {','.join(operands)}".rstrip()
    return DecodedInstruction(
        address, data, text, encoding.t_states, transfer, target, falls_through, name_used
    )
