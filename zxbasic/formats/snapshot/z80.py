"""Z80 files. All three versions are read, and version 3 is written.

Version 1 is a header of 30 bytes and then the RAM. Later versions put 0 for the program counter in
that header, and follow it with a second header and then the RAM in numbered pages of 16K.
"""

import re
import struct
from collections.abc import Iterator

from zxbasic.errors import refusal
from zxbasic.formats.snapshot.common import (
    BANK_SIZE,
    BANKS_48K,
    FRAME_LENGTH,
    RAM_SIZE,
    Fields,
    Snapshot,
    join_pages,
    other_machine,
)

_HEADER = Fields("<5H3B7H3B", "af bc hl pc sp i r flags de bc2 de2 hl2 af2 iy ix iff iff2 im")
_SECOND_HEADER = Fields("<HHB2xB", "size pc machine options")
_TIME = Fields("<17xHB", "left quarter")  # follows the second header's first fields, in version 3
_PAGE_HEADER = struct.Struct("<HB")  # the length as stored, and the page's number

_VERSION_2, _VERSION_3 = 23, 54  # the sizes of the second header
_48K_MACHINES = {_VERSION_2: (0, 1), _VERSION_3: (0, 1, 3), _VERSION_3 + 1: (0, 1, 3)}  # by that size
_PAGE_OF_BANK = {5: 8, 2: 4, 0: 5}  # on a 48K; a 128K's pages are its bank numbers plus three
_MOST_PAGES = 16

_IS_COMPRESSED = 0x20  # in `flags`, whose low bits hold the top bit of R and then the border
_IS_16K = 0x80  # in `options`
_END_OF_VERSION_1 = b"\x00\xed\xed\x00"
_NOT_COMPRESSED = 0xFFFF  # as a page's length
_QUARTER_FRAME = FRAME_LENGTH // 4
_ROM_IS_PAGED_IN = b"\0\0\0\xff\xff"  # the bytes after the time: the first two 8K of memory are ROM


def is_z80(data: bytes) -> bool:
    """A Z80 file has no signature, but each version has features that other files are unlikely to have."""
    if len(data) < _HEADER.size + 2:
        return False
    if data[6:8] == b"\0\0":
        return int.from_bytes(data[_HEADER.size :][:2], "little") in _48K_MACHINES
    return data.endswith(_END_OF_VERSION_1) or len(data) == _HEADER.size + RAM_SIZE


def read_z80(data: bytes, file: str) -> Snapshot:
    registers, rest = _with_af_swapped(_HEADER.read(data, file)), data[_HEADER.size :]
    del registers["iff2"]
    flags = registers.pop("flags")
    flags = 1 if flags == 255 else flags  # as the format's description asks, for the sake of old files
    registers["r"] = registers["r"] & 0x7F | (flags & 1) << 7
    registers["iff"], registers["im"] = int(registers["iff"] != 0), min(registers["im"] & 3, 2)
    border = flags >> 1 & 7
    if registers["pc"] == 0:
        return _read_later_version(rest, registers, border, file)
    ram = _expand(rest.removesuffix(_END_OF_VERSION_1), RAM_SIZE) if flags & _IS_COMPRESSED else rest
    if len(ram) != RAM_SIZE:
        raise refusal(file, f"the snapshot is cut short or damaged: its memory holds {len(ram):,} bytes")
    return Snapshot(ram, registers, border)


def z80_bytes(snapshot: Snapshot) -> bytes:
    registers = snapshot.registers
    flags = registers["r"] >> 7 | snapshot.border << 1
    header = _HEADER.pack(_with_af_swapped(registers) | {"pc": 0, "flags": flags, "iff2": registers["iff"]})
    second = _SECOND_HEADER.pack({"size": _VERSION_3, "pc": registers["pc"], "machine": 0, "options": 0})
    quarters, passed = divmod(snapshot.t_states or 0, _QUARTER_FRAME)
    second += _TIME.pack({"left": _QUARTER_FRAME - 1 - passed, "quarter": (quarters - 1) % 4})
    pages = ((_PAGE_OF_BANK[bank], _compress(ram)) for bank, ram in snapshot.banks.items())
    stored = b"".join(_PAGE_HEADER.pack(len(page), number) + page for number, page in pages)
    return header + (second + _ROM_IS_PAGED_IN).ljust(2 + _VERSION_3, b"\0") + stored


def _with_af_swapped(registers: dict[str, int]) -> dict[str, int]:
    """AF and AF' are stored high byte first, unlike the other pairs."""
    return registers | {pair: registers[pair] >> 8 | (registers[pair] & 255) << 8 for pair in ("af", "af2")}


def _read_later_version(data: bytes, registers: dict[str, int], border: int, file: str) -> Snapshot:
    """`data` begins at the second header."""
    header = _SECOND_HEADER.read(data, file)
    if header["size"] not in _48K_MACHINES:
        raise refusal(file, "the snapshot's header is damaged")
    if header["machine"] not in _48K_MACHINES[header["size"]]:
        raise other_machine(file)
    pages, numbers = dict(_pages(data[2 + header["size"] :])), [_PAGE_OF_BANK[bank] for bank in BANKS_48K]
    ram = join_pages(pages, numbers, bool(header["options"] & _IS_16K), file)
    t_states = None
    if header["size"] != _VERSION_2:  # `left` counts down through each quarter, and the first is quarter 3
        time = _TIME.read(data[_SECOND_HEADER.size :], file)
        t_states = ((time["quarter"] + 2) * _QUARTER_FRAME - 1 - time["left"]) % FRAME_LENGTH
    return Snapshot(ram, registers | {"pc": header["pc"]}, border, t_states)


def _pages(data: bytes) -> Iterator[tuple[int, bytes]]:
    """The number and contents of each page."""
    end = 0
    for _ in range(_MOST_PAGES):
        start = end + _PAGE_HEADER.size
        if start > len(data):
            return
        length, number = _PAGE_HEADER.unpack_from(data, end)
        end = start + (BANK_SIZE if length == _NOT_COMPRESSED else length)
        yield number, data[start:end] if length == _NOT_COMPRESSED else _expand(data[start:end], BANK_SIZE)


def _expand(data: bytes, limit: int) -> bytes:
    """Undo the run-length coding, in which ED ED n b stands for n bytes b. It stops once past `limit`."""
    expanded = bytearray()
    for run in re.finditer(rb"\xed\xed(.)(.)|[^\xed]+|.", data, re.DOTALL):
        expanded += run[2] * run[1][0] if run[1] else run[0]
        if len(expanded) > limit:
            break
    return bytes(expanded)


def _compress(page: bytes) -> bytes:
    """Code each run of five equal bytes, or of two EDs. The byte after a lone ED never begins a run."""

    def coded(found: re.Match[bytes]) -> bytes:
        return found[0] if found["lone"] else b"\xed\xed" + bytes([len(found[0]), found[0][0]])

    return re.sub(rb"\xed{2,255}|(?P<lone>\xed.)|(.)\2{4,254}", coded, page, flags=re.DOTALL)
