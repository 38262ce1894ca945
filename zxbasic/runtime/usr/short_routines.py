"""Routines that plainly cannot see BASIC's state, so that USR need not write it back and read it again.

For a routine of a few instructions, that exchange takes far longer than the code. One is *short* if it runs
straight to a RET, leaves the stack and the ports alone, and names each address that it uses.
"""

from functools import lru_cache

LONGEST = 48  # bytes
LONGEST_TIME = 32 * LONGEST  # T-states, with contention

_RET, _BIT_PREFIX, _EXTENDED_PREFIX = 0xC9, 0xCB, 0xED
_LD_HL, _INC_HL, _DEC_HL, _HALT = 0x21, 0x23, 0x2B, 0x76
_H, _L, _AT_HL = 4, 5, 6  # as an opcode numbers its operands

# The length of each instruction that is allowed, by its first byte
_LENGTHS = {
    **dict.fromkeys((0x00, 0x08, 0xD9, 0xEB), 1),  # NOP, and the exchanges
    **dict.fromkeys((0x03, 0x0B, 0x13, 0x1B, 0x23, 0x2B, 0x09, 0x19, 0x29), 1),  # INC, DEC and ADD of pairs
    **{row + column: 1 for row in range(0, 0x40, 8) for column in (4, 5, 7)},  # INC, DEC, and rotating A
    **dict.fromkeys({*range(0x40, 0xC0)} - {_HALT}, 1),  # LD and arithmetic
    **dict.fromkeys(range(0xC0, 0x100, 8), 1),  # RET on a condition
    **dict.fromkeys((*range(0x06, 0x40, 8), *range(0xC6, 0x100, 8), _BIT_PREFIX), 2),  # with a byte
    **dict.fromkeys((0x01, 0x11, 0x21, 0x22, 0x2A, 0x32, 0x3A), 3),  # LD with a word or an address
    _EXTENDED_PREFIX: 4,
}
_BYTES_AT_ADDRESS = {0x22: 2, 0x2A: 2, 0x32: 1, 0x3A: 1, _EXTENDED_PREFIX: 2}
_EXTENDED = (0x43, 0x4B, 0x53, 0x5B)  # LD between BC or DE and an address
_USE_BYTE_AT_HL = {0x34, 0x35, 0x36, *range(0x46, 0xC0, 8), *range(0x70, 0x78)}
_CHANGE_HL = {0x09, 0x19, 0x29, 0x24, 0x25, 0x26, 0x2A, 0x2C, 0x2D, 0x2E, 0xD9, 0xEB, *range(0x60, 0x70)}


@lru_cache(maxsize=1024)
def footprint(code: bytes) -> tuple[int, frozenset[int]] | None:
    """The length of the routine that `code` begins with, and the addresses that it uses; if it is short."""
    used: set[int] = set()
    at, hl = 0, None
    while at < len(code) and code[at] != _RET:
        opcode, length = code[at], _LENGTHS.get(code[at], len(code))
        if at + length >= len(code) or (opcode == _EXTENDED_PREFIX and code[at + 1] not in _EXTENDED):
            return None
        bit_operand = code[at + 1] & 7 if opcode == _BIT_PREFIX else None
        at += length
        word = int.from_bytes(code[at - 2 : at], "little")
        used.update(word + offset & 0xFFFF for offset in range(_BYTES_AT_ADDRESS.get(opcode, 0)))
        if opcode in _USE_BYTE_AT_HL or bit_operand == _AT_HL:
            if hl is None:
                return None
            used.add(hl)
        if opcode == _LD_HL:
            hl = word
        elif opcode in (_INC_HL, _DEC_HL) and hl is not None:
            hl = hl + (1 if opcode == _INC_HL else -1) & 0xFFFF
        elif opcode in _CHANGE_HL or bit_operand in (_H, _L):
            hl = None
    return (at + 1, frozenset(used)) if at < len(code) else None
