"""Snapshots of a 48K Spectrum: SNA, Z80 and SZX files."""

import re
import struct
from collections.abc import Iterator
from typing import NamedTuple

from zxbasic.errors import FileError, refusal

RAM_START = 0x4000
PAGE_SIZE = 0x4000
RAM_SIZE = 3 * PAGE_SIZE
SNA_SIZE = 27 + RAM_SIZE
SNA_128K_SIZES = (131103, 147487)
SZX_SIGNATURE = b"ZXST"

_Z80_HEADER = 30
_Z80_EXTRA_SIZES = (23, 54, 55)  # version 2, and two forms of version 3
_Z80_PAGES = (8, 4, 5)
_Z80_END = b"\x00\xed\xed\x00"
_Z80_UNCOMPRESSED = 0xFFFF
_SZX_PAGES = (5, 2, 0)
_SZX_48K_MACHINES = (0, 1, 15)  # 16K, 48K and NTSC 48K


class Snapshot(NamedTuple):
    """The RAM from 16384 up, and the registers af bc de hl af2 bc2 de2 hl2 ix iy sp pc i r iff im."""

    ram: bytes
    registers: dict[str, int]
    border: int


def _not_48k(file: str) -> FileError:
    return refusal(file, "this is a snapshot of a 128K or other machine; save it from a 48K Spectrum")


def _fields(layout: str, names: str, data: bytes, file: str) -> dict[str, int]:
    if len(data) < struct.calcsize(layout):
        raise refusal(file, "the snapshot is cut short in its registers")
    return dict(zip(names.split(), struct.unpack_from(layout, data), strict=True))


def _ram(pages: dict[int, bytes], order: tuple[int, ...], file: str) -> bytes:
    for number in order:
        if number not in pages:
            raise refusal(file, f"the snapshot is cut short: memory block {number} is missing")
        if len(pages[number]) != PAGE_SIZE:
            size = len(pages[number])
            raise refusal(file, f"memory block {number} is cut short or damaged: it holds {size:,} bytes")
    return b"".join(pages[number] for number in order)


def read_sna(data: bytes, file: str) -> Snapshot:
    if len(data) in SNA_128K_SIZES:
        raise _not_48k(file)
    if len(data) != SNA_SIZE:
        fault = "is cut short" if len(data) < SNA_SIZE else "is too long"
        raise refusal(file, f"the snapshot {fault}: it has {len(data):,} bytes, and should have {SNA_SIZE:,}")
    registers = _fields("<B9HBB2HBB", "i hl2 de2 bc2 af2 hl de bc iy ix iff r af sp im border", data, file)
    ram, stack = data[-RAM_SIZE:], registers["sp"] - RAM_START
    if not 0 <= stack < RAM_SIZE - 1:
        raise refusal(file, "the snapshot is damaged: its stack, which holds the program counter, is in ROM")
    registers["pc"] = int.from_bytes(ram[stack : stack + 2], "little")
    registers["sp"] = (registers["sp"] + 2) & 0xFFFF
    registers["iff"] = registers["iff"] >> 2 & 1
    registers["im"] = min(registers["im"], 2)
    border = registers.pop("border") & 7
    return Snapshot(ram, registers, border)


def is_z80(data: bytes) -> bool:
    """A Z80 file has no signature, but each version has marks that other files are unlikely to have."""
    if len(data) < _Z80_HEADER + 2:
        return False
    if data[6:8] == b"\0\0":
        return data[30] in _Z80_EXTRA_SIZES and data[31] == 0
    return data.endswith(_Z80_END) or len(data) == _Z80_HEADER + RAM_SIZE


def _expand(data: bytes, limit: int) -> bytes:
    """Undo the run-length coding, in which ED ED n b stands for n bytes b. It stops once past `limit`."""
    expanded = bytearray()
    for run in re.finditer(rb"\xed\xed(.)(.)|[^\xed]+|.", data, re.S):
        expanded += run[2] * run[1][0] if run[1] else run[0]
        if len(expanded) > limit:
            break
    return bytes(expanded)


def _z80_pages(data: bytes) -> Iterator[tuple[int, bytes]]:
    start = 0
    for _ in range(16):  # more than any 48K file has
        if start + 3 > len(data):
            return
        size, number = struct.unpack_from("<HB", data, start)
        end = start + 3 + (PAGE_SIZE if size == _Z80_UNCOMPRESSED else size)
        page = data[start + 3 : end]
        yield number, page if size == _Z80_UNCOMPRESSED else _expand(page, PAGE_SIZE)
        start = end


def _z80_paged_ram(data: bytes, file: str) -> tuple[int, bytes]:
    """The program counter and the RAM, from what follows the first header in versions 2 and 3."""
    extra = _fields("<HHB", "size pc machine", data, file)
    if extra["size"] not in _Z80_EXTRA_SIZES:
        raise refusal(file, "the snapshot's header is damaged")
    if extra["machine"] not in ((0, 1) if extra["size"] == _Z80_EXTRA_SIZES[0] else (0, 1, 3)):
        raise _not_48k(file)
    pages = dict(_z80_pages(data[2 + extra["size"] :]))
    if data[7:8] >= b"\x80":  # a 16K Spectrum reads 255 where it has no memory
        pages = dict.fromkeys(_Z80_PAGES[1:], b"\xff" * PAGE_SIZE) | pages
    return extra["pc"], _ram(pages, _Z80_PAGES, file)


def read_z80(data: bytes, file: str) -> Snapshot:
    names = "af bc hl pc sp i r flags de bc2 de2 hl2 af2 iy ix iff im"
    registers = _fields("<5H3B7HBxB", names, data, file)
    for pair in ("af", "af2"):  # these alone are stored high byte first
        registers[pair] = registers[pair] >> 8 | (registers[pair] & 0xFF) << 8
    flags = registers.pop("flags")
    flags = 1 if flags == 255 else flags
    registers["r"] = registers["r"] & 0x7F | (flags & 1) << 7
    registers["iff"], registers["im"] = int(registers["iff"] != 0), min(registers["im"] & 3, 2)
    ram = data[_Z80_HEADER:]
    if registers["pc"] == 0:
        registers["pc"], ram = _z80_paged_ram(ram, file)
    elif flags & 0x20:
        ram = _expand(ram.removesuffix(_Z80_END), RAM_SIZE)
    if len(ram) != RAM_SIZE:
        raise refusal(file, f"the snapshot is cut short or damaged: its memory holds {len(ram):,} bytes")
    return Snapshot(ram, registers, flags >> 1 & 7)


def _szx_chunks(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    start = 8
    while start + 8 <= len(data):
        name, size = struct.unpack_from("<4sI", data, start)
        yield name, data[start + 8 : start + 8 + size]
        start += 8 + size


def _szx_page(chunk: bytes) -> bytes:
    import zlib

    try:
        return zlib.decompressobj().decompress(chunk[3:], PAGE_SIZE + 1) if chunk[0] & 1 else chunk[3:]
    except zlib.error:
        return b""


def read_szx(data: bytes, file: str) -> Snapshot:
    machine = _fields("<6xB", "machine", data, file)["machine"]
    if machine not in _SZX_48K_MACHINES:
        raise _not_48k(file)
    chunks = list(_szx_chunks(data))
    names = "af bc de hl af2 bc2 de2 hl2 ix iy sp pc i r iff im"
    registers = _fields("<12H3BxB", names, dict(chunks).get(b"Z80R", b""), file)
    registers["iff"], registers["im"] = int(registers["iff"] != 0), min(registers["im"], 2)
    packed = {chunk[2]: chunk for name, chunk in chunks if name == b"RAMP" and len(chunk) > 3}
    pages = dict.fromkeys(_SZX_PAGES[1:], b"\xff" * PAGE_SIZE) if machine == 0 else {}
    pages |= {number: _szx_page(chunk) for number, chunk in packed.items()}
    border = (dict(chunks).get(b"SPCR") or b"\7")[0] & 7
    return Snapshot(_ram(pages, _SZX_PAGES, file), registers, border)
