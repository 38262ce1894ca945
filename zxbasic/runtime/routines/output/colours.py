"""Temporary and permanent colours: ATTR_T and ATTR_P, their masks, and P_FLAG."""

from functools import cache, lru_cache

from zxbasic.reports import BasicError, Code
from zxbasic.sysvars import ATTR_P, ATTR_T, BORDCR, MASK_P, MASK_T, P_FLAG

INK, PAPER, FLASH, BRIGHT, INVERSE, OVER = range(16, 22)
CONTROL_CODES = {
    "INK": INK,
    "PAPER": PAPER,
    "FLASH": FLASH,
    "BRIGHT": BRIGHT,
    "INVERSE": INVERSE,
    "OVER": OVER,
}

TRANSPARENT, CONTRAST = 8, 9
INK_BITS, PAPER_BITS = 0x07, 0x38
_LIGHT_INK, _LIGHT_PAPER = 0x04, 0x20

# P_FLAG's even bits are temporary. The bit above each is its permanent twin.
OVER_FLAG, INVERSE_FLAG, INK_9_FLAG, PAPER_9_FLAG = 0x01, 0x04, 0x10, 0x40
_TEMPORARY, _PERMANENT = 0x55, 0xAA


def use_permanent(memory: bytearray) -> None:
    memory[ATTR_T], memory[MASK_T] = memory[ATTR_P], memory[MASK_P]
    if flags := memory[P_FLAG]:
        memory[P_FLAG] = flags & _PERMANENT | (flags & _PERMANENT) >> 1


def use_border(memory: bytearray) -> None:
    """The lower screen's colours."""
    memory[ATTR_T], memory[MASK_T] = memory[BORDCR], 0
    memory[P_FLAG] &= _PERMANENT


def make_permanent(memory: bytearray) -> None:
    memory[ATTR_P], memory[MASK_P] = memory[ATTR_T], memory[MASK_T]
    temporary = memory[P_FLAG] & _TEMPORARY
    memory[P_FLAG] = temporary | temporary << 1


def change(memory: bytearray, control: int, value: int) -> None:
    """Act on a colour item, such as INK 2."""
    attribute_kept, attribute, mask_kept, mask, flags_kept, flags = _bits_for(control, value)
    if value == CONTRAST:
        memory[ATTR_T] = _contrasted(memory[ATTR_T], INK_BITS if control == INK else PAPER_BITS)
    memory[ATTR_T] = memory[ATTR_T] & attribute_kept | attribute
    memory[MASK_T] = memory[MASK_T] & mask_kept | mask
    memory[P_FLAG] = memory[P_FLAG] & flags_kept | flags


@cache
def _bits_for(control: int, value: int) -> tuple[int, int, int, int, int, int]:
    """The bits that a colour item keeps and sets, in ATTR_T, in MASK_T and in P_FLAG."""
    untouched = (255, 0)
    if control in (INVERSE, OVER) and value <= 1:
        flag = INVERSE_FLAG if control == INVERSE else OVER_FLAG
        return *untouched, *untouched, ~flag, flag * value
    if control in (FLASH, BRIGHT) and value in (0, 1, TRANSPARENT):
        bit = 0x80 if control == FLASH else 0x40
        return ~bit, bit * (value == 1), ~bit, bit * (value == TRANSPARENT), *untouched
    if control in (INK, PAPER) and value <= CONTRAST:
        bits, flag = (INK_BITS, INK_9_FLAG) if control == INK else (PAPER_BITS, PAPER_9_FLAG)
        if value < TRANSPARENT:
            return ~bits, value * 9 & bits, ~bits, 0, ~flag, 0
        return *untouched, 255, bits, ~flag, flag * (value == CONTRAST)
    raise BasicError(Code.INVALID_COLOUR)


@lru_cache(maxsize=1024)
def recolouring(attribute: int, mask: int, flags: int) -> bytes:
    """What each attribute becomes when its cell is printed or plotted in."""
    results = (
        bytes([old & mask | attribute & ~mask for old in range(256)]) if mask else bytes([attribute]) * 256
    )
    if flags & PAPER_9_FLAG:
        results = results.translate(_contrasting(PAPER_BITS))
    if flags & INK_9_FLAG:
        results = results.translate(_contrasting(INK_BITS))
    return results


@cache
def _contrasting(bits: int) -> bytes:
    return bytes(_contrasted(attribute, bits) for attribute in range(256))


def _contrasted(attribute: int, bits: int) -> int:
    """The attribute with its ink or paper made black or white, to stand out against the other."""
    return attribute & ~bits if attribute & ~bits & (_LIGHT_INK | _LIGHT_PAPER) else attribute | bits
