"""SZX files: a header of eight bytes, then chunks that each have a name of four letters and a length."""

import struct
from collections.abc import Iterator

from zxbasic.formats.snapshot.common import (
    BANK_SIZE,
    BANKS_48K,
    FRAME_LENGTH,
    FRAME_LENGTH_128K,
    REGISTERS,
    Fields,
    Snapshot,
    State128,
    join_pages,
    other_banks,
    other_machine,
)

SZX_SIGNATURE = b"ZXST"

_HEADER = Fields("<4xBBBx", "major minor machine")
_VERSION = {"major": 1, "minor": 4}
_16K, _48K, _NTSC_48K = 0, 1, 15  # machines
_MACHINE_OF_VARIANT = {"128K": 2, "+2": 3, "+3": 5}
_VARIANTS = {
    2: "128K",
    3: "+2",
    4: "+3",
    5: "+3",
    6: "+3",
    7: "128K",
    16: "128K",
}  # with the Pentagon and the like

_CHUNK_HEADER = struct.Struct("<4sI")
_PROCESSOR, _ULA, _RAM_BANK, _SOUND_CHIP = b"Z80R", b"SPCR", b"RAMP", b"AY\0\0"
_PROCESSOR_FIELDS = Fields("<12H5BI4x", "af bc de hl af2 bc2 de2 hl2 ix iy sp pc i r iff iff2 im t_states")
_ULA_FIELDS = Fields("<4B4x", "border paging second_paging port_254")
_SOUND_FIELDS = struct.Struct("<xB16s")  # the selected register, and all of them
_BANK_HEADER = struct.Struct("<HB")  # flags, and the bank's number
_IS_COMPRESSED = 0x01


def read_szx(data: bytes, file: str) -> Snapshot:
    machine = _HEADER.read(data, file)["machine"]
    if machine not in (_16K, _48K, _NTSC_48K, *_VARIANTS):
        raise other_machine(file)
    chunks = list(_chunks(data))
    processor = _PROCESSOR_FIELDS.read(dict(chunks).get(_PROCESSOR, b""), file)
    registers = {name: processor[name] for name in REGISTERS}
    registers["iff"], registers["im"] = int(registers["iff"] != 0), min(registers["im"], 2)
    stored = {chunk[2]: chunk for name, chunk in chunks if name == _RAM_BANK and chunk[_BANK_HEADER.size :]}
    banks = {number: _bank(chunk) for number, chunk in stored.items()}
    ram = join_pages(banks, list(BANKS_48K), machine == _16K, file)
    border = (dict(chunks).get(_ULA) or b"\7")[0] & 7
    if machine not in _VARIANTS:
        return Snapshot(ram, registers, border, processor["t_states"] % FRAME_LENGTH)
    ports = _ULA_FIELDS.read(dict(chunks).get(_ULA, b""), file)
    state = State128(
        other_banks(banks, 0, file),
        ports["paging"],
        variant=_VARIANTS[machine],
        second_paging=ports["second_paging"],
    )
    if len(sound := dict(chunks).get(_SOUND_CHIP, b"")) >= _SOUND_FIELDS.size:
        selected, sound_registers = _SOUND_FIELDS.unpack_from(sound)
        state = state._replace(sound_registers=sound_registers, selected_register=selected)
    return Snapshot(ram, registers, border, processor["t_states"] % FRAME_LENGTH_128K, state)


def szx_bytes(snapshot: Snapshot) -> bytes:
    import zlib

    processor = snapshot.registers | {"iff2": snapshot.registers["iff"], "t_states": snapshot.t_states or 0}
    ports = {"border": snapshot.border, "port_254": snapshot.border, "paging": 0, "second_paging": 0}
    machine, chunks = _48K, [(_PROCESSOR, _PROCESSOR_FIELDS.pack(processor))]
    if state := snapshot.state_128:
        machine = _MACHINE_OF_VARIANT[state.variant]
        ports |= {"paging": state.paging, "second_paging": state.second_paging}
        chunks.append((_SOUND_CHIP, _SOUND_FIELDS.pack(state.selected_register, state.sound_registers)))
    chunks.append((_ULA, _ULA_FIELDS.pack(ports)))
    for number, ram in snapshot.banks.items():
        chunks.append((_RAM_BANK, _BANK_HEADER.pack(_IS_COMPRESSED, number) + zlib.compress(ram)))
    header = SZX_SIGNATURE + _HEADER.pack(_VERSION | {"machine": machine})[len(SZX_SIGNATURE) :]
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
