"""TZX files: tapes described down to their pulses. Only the blocks that hold plain bytes can be used."""

from typing import NamedTuple

from zxbasic.errors import FileError, printable
from zxbasic.formats.tape import Tape, checked_tape, first_program

_FIRST_BLOCK = 10


class _Shape(NamedTuple):
    """After its ID a block has `fixed` bytes, then a count of `width` bytes, then that many `unit`s."""

    fixed: int
    width: int = 0
    unit: int = 1


_DATA = {0x10: _Shape(2, 2), 0x11: _Shape(15, 3), 0x14: _Shape(7, 3)}  # standard, turbo and pure data
_PASSED_OVER = {
    0x12: _Shape(4),  # tone
    0x13: _Shape(0, 1, 2),  # pulses
    0x20: _Shape(2),  # pause
    0x21: _Shape(0, 1),  # group start
    0x22: _Shape(0),  # group end
    0x24: _Shape(2),  # loop start
    0x25: _Shape(0),  # loop end
    0x27: _Shape(0),  # return from a call
    0x28: _Shape(0, 2),  # menu
    0x2A: _Shape(0, 4),  # stop if 48K
    0x2B: _Shape(0, 4),  # signal level
    0x30: _Shape(0, 1),  # description
    0x31: _Shape(1, 1),  # message
    0x32: _Shape(0, 2),  # archive information
    0x33: _Shape(0, 1, 3),  # hardware
    0x34: _Shape(8),  # emulation settings
    0x35: _Shape(16, 4),  # custom information
    0x5A: _Shape(9),  # the signature of a file joined on
}
_UNUSABLE = {
    0x15: ("a direct recording", _Shape(5, 3)),
    0x18: ("a CSW recording", _Shape(0, 4)),
    0x19: ("generalised data", _Shape(0, 4)),
    0x23: ("a jump", _Shape(2)),
    0x26: ("a call sequence", _Shape(0, 2, 2)),
    0x40: ("a snapshot", _Shape(1, 3)),
}
_UNKNOWN = ("of an unknown kind", _Shape(0, 4))  # the format promises that later kinds start with a length


def read_tzx(data: bytes, file: str) -> Tape:
    blocks: list[bytes] = []
    skipped: list[str] = []
    start, count, cut = _FIRST_BLOCK, 0, None
    while start < len(data):
        kind, count = data[start], count + 1
        what, shape = _UNUSABLE.get(kind, _UNKNOWN)
        shape = _DATA.get(kind) or _PASSED_OVER.get(kind) or shape
        contents = start + 1 + shape.fixed + shape.width
        size = int.from_bytes(data[contents - shape.width : contents], "little") * shape.unit
        start = contents + size
        place = printable(f"{file}: TZX block {count} (ID 0x{kind:02X})")
        if kind in _DATA and (size or start > len(data)):
            blocks.append(data[contents:start])
            if start > len(data):
                cut = f"is cut short: the file ends after {len(blocks[-1]):,} of its {size:,} bytes"
        elif start > len(data):
            skipped.append(f"{place} is cut short")
        elif kind not in _DATA and kind not in _PASSED_OVER:
            skipped.append(f"{place} is {what}, which cannot be used")
    if skipped and first_program(blocks) is None:
        raise FileError(skipped[0])
    tape = checked_tape(blocks, file, cut)
    return Tape(tape.blocks, tape.warnings + skipped)
