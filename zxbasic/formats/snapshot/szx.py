"""SZX files: a header of eight bytes, then chunks that each have a name of four letters and a length."""

import struct
import zlib
from collections.abc import Iterator

from zxbasic.formats.snapshot import (
    BANK_SIZE,
    BANKS_48K,
    REGISTERS,
    SZX_SIGNATURE,
    VARIANTS,
    Equipment,
    Fields,
    Snapshot,
    SoundRegisters,
    State128,
    frame_length,
    join_pages,
    other_banks,
    other_machine,
)

_HEADER = struct.Struct("<4s2sBB")  # the signature, the version, the machine and flags
_VERSION = bytes([1, 4])
_MACHINES = {
    **dict(enumerate(("16K", "48K", "128K", "+2", "+2A", "+3", "+3e", "Pentagon"))),
    15: "NTSC 48K",
    16: "128Ke",
}
_NUMBER_OF_MACHINE = {name: number for number, name in _MACHINES.items()}
_JOYSTICKS = ("Kempston", "Fuller", "cursor", "Sinclair 1", "Sinclair 2", "Comcom", "Timex 1", "Timex 2")
_NO_JOYSTICK = len(_JOYSTICKS)

_CHUNK_HEADER = struct.Struct("<4sI")
_PROCESSOR, _ULA, _RAM_BANK, _SOUND_CHIP = b"Z80R", b"SPCR", b"RAMP", b"AY\0\0"
_KEYBOARD, _JOYSTICK, _INTERFACE_1, _PLUS_D = b"KEYB", b"JOY\0", b"IF1\0", b"PLSD"
_PROCESSOR_FIELDS = Fields("<12H5BI", "af bc de hl af2 bc2 de2 hl2 ix iy sp pc i r iff iff2 im t_states")
_ULA_FIELDS = Fields("<3B", "border paging second_paging")
_SOUND_FIELDS = struct.Struct("<BB16s")  # flags, the selected register, and all of them
_INPUT_FIELDS = struct.Struct("<B3xB")  # of the keyboard's chunk and the joystick's: flags, and a joystick
_INTERFACE_1_FIELDS = struct.Struct("<BxB37x")  # flags, and the number of drives
_BANK_HEADER = struct.Struct("<HB")  # flags, and the bank's number

# Flags
_IS_COMPRESSED = 0x01
_IS_IN_FULLER_BOX, _IS_ON_48K = 0x01, 0x02  # of the sound chip
_IS_ISSUE_2 = 0x01
_IS_ENABLED, _IS_PAGED = 0x01, 0x04  # of Interface 1


def read_szx(data: bytes, file: str) -> Snapshot:
    header = data[: _HEADER.size]
    chunks = list(_chunks(data))
    named = dict(chunks)
    machine = _MACHINES.get(_HEADER.unpack(header.ljust(_HEADER.size, b"\0"))[2])
    if machine is None:
        raise other_machine(file)
    processor = _PROCESSOR_FIELDS.read(named.get(_PROCESSOR, b""), file)
    registers = {name: processor[name] for name in REGISTERS}
    registers["iff"], registers["im"] = int(registers["iff"] != 0), min(registers["im"], 2)
    stored = {chunk[2]: chunk for name, chunk in chunks if name == _RAM_BANK and chunk[_BANK_HEADER.size :]}
    banks = {number: _bank(chunk) for number, chunk in stored.items()}
    ram = join_pages(banks, list(BANKS_48K), machine == "16K", file)
    state = sound = None
    if variant := VARIANTS[machine]:
        ports = _ULA_FIELDS.read(named.get(_ULA, b""), file)
        state = State128(other_banks(banks, 0, file), ports["paging"], variant, ports["second_paging"])
    if len(named.get(_SOUND_CHIP, b"")) >= _SOUND_FIELDS.size:
        flags, selected, values = _SOUND_FIELDS.unpack_from(named[_SOUND_CHIP])
        sound = SoundRegisters(values, selected) if variant or flags else None
    return Snapshot(
        ram,
        registers,
        (named.get(_ULA) or b"\7")[0] & 7,
        processor["t_states"] % frame_length(machine),
        state,
        sound,
        _read_equipment(machine, named),
        is_in_nmi=bool(processor["iff2"] and not processor["iff"]),
        original=((SZX_SIGNATURE, header), *(each for each in chunks if each[0] != _RAM_BANK)),
    )


def szx_bytes(snapshot: Snapshot) -> bytes:
    state, equipment = snapshot.state_128, snapshot.equipment
    original = dict(snapshot.original) if SZX_SIGNATURE in dict(snapshot.original) else {}
    processor = snapshot.registers | {"iff2": snapshot.iff2, "t_states": snapshot.t_states or 0}
    ports = {"paging": state.paging if state else 0, "second_paging": state.second_paging if state else 0}
    rest_of_processor = original.get(_PROCESSOR, b"")[_PROCESSOR_FIELDS.size :]
    rest_of_ula = original.get(_ULA, b"")[_ULA_FIELDS.size :] or bytes([snapshot.border])  # port 254 first
    chunks = {
        _PROCESSOR: _PROCESSOR_FIELDS.pack(processor) + rest_of_processor.ljust(4, b"\0"),
        _ULA: _ULA_FIELDS.pack(ports | {"border": snapshot.border}) + rest_of_ula.ljust(5, b"\0"),
    }
    if state or snapshot.sound:
        flags = _IS_IN_FULLER_BOX if equipment.has_fuller_box else 0 if state else _IS_ON_48K
        values, selected = snapshot.sound or SoundRegisters()
        chunks[_SOUND_CHIP] = _SOUND_FIELDS.pack(flags, selected, values)
    others = snapshot.original[1:] if original else _equipment_chunks(equipment)
    stored = [*chunks.items(), *(each for each in others if each[0] not in chunks)]
    for number, ram in snapshot.banks.items():
        stored.append((_RAM_BANK, _BANK_HEADER.pack(_IS_COMPRESSED, number) + zlib.compress(ram)))
    _, version, _, flags = _HEADER.unpack(snapshot.original[0][1]) if original else (b"", _VERSION, 0, 0)
    header = _HEADER.pack(SZX_SIGNATURE, version, _NUMBER_OF_MACHINE[snapshot.machine], flags)
    return header + b"".join(_CHUNK_HEADER.pack(name, len(chunk)) + chunk for name, chunk in stored)


def _read_equipment(machine: str, chunks: dict[bytes, bytes]) -> Equipment:
    """The add-ons in a file. Its joystick is the first player's, or else the one that cursor keys work."""

    def flags(name: bytes) -> int:
        return (chunks.get(name) or b"\0")[0]

    inputs = (chunks.get(name, b"") for name in (_JOYSTICK, _KEYBOARD))
    numbers = [_INPUT_FIELDS.unpack_from(chunk)[1] for chunk in inputs if len(chunk) >= _INPUT_FIELDS.size]
    has_interface_1 = bool(flags(_INTERFACE_1) & _IS_ENABLED)
    return Equipment(
        machine,
        has_issue_2_keyboard=bool(flags(_KEYBOARD) & _IS_ISSUE_2),
        joystick=next((_JOYSTICKS[number] for number in numbers if number < _NO_JOYSTICK), ""),
        interface="Interface 1" if has_interface_1 else "MGT interface" if _PLUS_D in chunks else "",
        is_interface_1_paged=has_interface_1 and bool(flags(_INTERFACE_1) & _IS_PAGED),
        has_fuller_box=bool(flags(_SOUND_CHIP) & _IS_IN_FULLER_BOX),
    )


def _equipment_chunks(equipment: Equipment) -> Iterator[tuple[bytes, bytes]]:
    """The chunks for the keyboard, joystick and Interface 1. With none, an emulator makes its own choice."""
    joystick = _JOYSTICKS.index(equipment.joystick) if equipment.joystick in _JOYSTICKS else _NO_JOYSTICK
    if equipment.has_issue_2_keyboard or joystick != _NO_JOYSTICK:
        yield _KEYBOARD, _INPUT_FIELDS.pack(_IS_ISSUE_2 * equipment.has_issue_2_keyboard, joystick)
        yield _JOYSTICK, _INPUT_FIELDS.pack(0, joystick) + bytes([_NO_JOYSTICK])  # for the second player
    if equipment.interface == "Interface 1":
        flags = _IS_ENABLED | _IS_PAGED * equipment.is_interface_1_paged
        yield _INTERFACE_1, _INTERFACE_1_FIELDS.pack(flags, 1)


def _chunks(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    """The name and contents of each chunk."""
    end = _HEADER.size
    while (start := end + _CHUNK_HEADER.size) <= len(data):
        name, length = _CHUNK_HEADER.unpack_from(data, end)
        end = start + length
        yield name, data[start:end]


def _bank(chunk: bytes) -> bytes:
    """The RAM in a chunk, or nothing if it is damaged."""
    ram = chunk[_BANK_HEADER.size :]
    try:
        return zlib.decompressobj().decompress(ram, BANK_SIZE + 1) if chunk[0] & _IS_COMPRESSED else ram
    except zlib.error:
        return b""
