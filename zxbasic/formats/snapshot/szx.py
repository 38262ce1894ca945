"""SZX files: a header of eight bytes, then chunks that each have a name of four letters and a length."""

import struct
from collections.abc import Iterator

from zxbasic.formats.snapshot.common import (
    BANK_SIZE,
    BANKS_48K,
    FRAME_LENGTH,
    REGISTERS,
    Fields,
    Snapshot,
    join_pages,
    other_machine,
)

SZX_SIGNATURE = b"ZXST"

_HEADER = Fields("<4xBBBx", "major minor machine")
_VERSION = {"major": 1, "minor": 4}
_16K, _48K, _NTSC_48K = 0, 1, 15  # machines

_CHUNK_HEADER = struct.Struct("<4sI")
_PROCESSOR, _ULA, _RAM_BANK = b"Z80R", b"SPCR", b"RAMP"
_PROCESSOR_FIELDS = Fields("<12H5BI4x", "af bc de hl af2 bc2 de2 hl2 ix iy sp pc i r iff iff2 im t_states")
_ULA_FIELDS = Fields("<B2xB4x", "border port_254")  # the two bytes between are a 128K's paging ports
_BANK_HEADER = struct.Struct("<HB")  # flags, and the bank's number
_IS_COMPRESSED = 0x01


def read_szx(data: bytes, file: str) -> Snapshot:
    machine = _HEADER.read(data, file)["machine"]
    if machine not in (_16K, _48K, _NTSC_48K):
        raise other_machine(file)
    chunks = list(_chunks(data))
    processor = _PROCESSOR_FIELDS.read(dict(chunks).get(_PROCESSOR, b""), file)
    registers = {name: processor[name] for name in REGISTERS}
    registers["iff"], registers["im"] = int(registers["iff"] != 0), min(registers["im"], 2)
    stored = {chunk[2]: chunk for name, chunk in chunks if name == _RAM_BANK and chunk[_BANK_HEADER.size :]}
    banks = {number: _bank(chunk) for number, chunk in stored.items()}
    ram = join_pages(banks, list(BANKS_48K), machine == _16K, file)
    border = (dict(chunks).get(_ULA) or b"\7")[0] & 7
    return Snapshot(ram, registers, border, processor["t_states"] % FRAME_LENGTH)


def szx_bytes(snapshot: Snapshot) -> bytes:
    import zlib

    processor = snapshot.registers | {"iff2": snapshot.registers["iff"], "t_states": snapshot.t_states or 0}
    chunks = [
        (_PROCESSOR, _PROCESSOR_FIELDS.pack(processor)),
        (_ULA, _ULA_FIELDS.pack({"border": snapshot.border, "port_254": snapshot.border})),
    ]
    for number, ram in snapshot.banks.items():
        chunks.append((_RAM_BANK, _BANK_HEADER.pack(_IS_COMPRESSED, number) + zlib.compress(ram)))
    header = SZX_SIGNATURE + _HEADER.pack(_VERSION | {"machine": _48K})[len(SZX_SIGNATURE) :]
    return header + b"".join(_CHUNK_HEADER.pack(name, len(chunk)) + chunk for name, chunk in chunks)


def _chunks(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    """The name and contents of each chunk."""
    end = _HEADER.size
    while (start := end + _CHUNK_HEADER.size) <= len(data):
        name, length = _CHUNK_HEADER.unpack_from(data, end)
        end = start + length
        yield name, data[start:end]


def _bank(chunk: bytes) -> bytes:
    """The RAM in a chunk, or nothing if it is damaged."""
    import zlib

    ram = chunk[_BANK_HEADER.size :]
    try:
        return zlib.decompressobj().decompress(ram, BANK_SIZE + 1) if chunk[0] & _IS_COMPRESSED else ram
    except zlib.error:
        return b""
