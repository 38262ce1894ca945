"""SNA files: 27 bytes of registers, then the RAM. The program counter is pushed on the machine stack."""

from zxbasic.errors import refusal
from zxbasic.formats.snapshot.common import RAM_SIZE, RAM_START, Fields, Snapshot, other_machine

_HEADER = Fields("<B9HBB2HBB", "i hl2 de2 bc2 af2 hl de bc iy ix iff r af sp im border")
_INTERRUPTS_ENABLED = 0x04  # the bit of the header's `iff`

SNA_SIZE = _HEADER.size + RAM_SIZE
SNA_128K_SIZES = (131103, 147487)


def read_sna(data: bytes, file: str) -> Snapshot:
    if len(data) in SNA_128K_SIZES:
        raise other_machine(file)
    if len(data) != SNA_SIZE:
        fault = "is cut short" if len(data) < SNA_SIZE else "is too long"
        raise refusal(file, f"the snapshot {fault}: it has {len(data):,} bytes, and should have {SNA_SIZE:,}")
    registers, ram = _HEADER.read(data, file), data[_HEADER.size :]
    offset = _offset_in_ram(registers["sp"])
    if offset is None:
        raise refusal(file, "the snapshot is damaged: its stack, which holds the program counter, is in ROM")
    registers["pc"] = int.from_bytes(ram[offset : offset + 2], "little")
    registers["sp"] = registers["sp"] + 2 & 0xFFFF
    registers["iff"] = int(bool(registers["iff"] & _INTERRUPTS_ENABLED))
    registers["im"] = min(registers["im"], 2)
    border = registers.pop("border") & 7
    return Snapshot(ram, registers, border)


def sna_bytes(snapshot: Snapshot) -> bytes:
    """Raises ValueError if there is nowhere to push the program counter."""
    registers, ram = snapshot.registers, bytearray(snapshot.ram)
    pointer = registers["sp"] - 2 & 0xFFFF
    offset = _offset_in_ram(pointer)
    if offset is None:
        raise ValueError("an SNA file needs the machine stack to be in RAM; use .z80 or .szx")
    ram[offset : offset + 2] = registers["pc"].to_bytes(2, "little")
    changed = {"sp": pointer, "iff": _INTERRUPTS_ENABLED * registers["iff"], "border": snapshot.border}
    return _HEADER.pack(registers | changed) + ram


def _offset_in_ram(address: int) -> int | None:
    """Where the two bytes at an address are in a snapshot's RAM, or None if either is in the ROM."""
    return address - RAM_START if RAM_START <= address < 0xFFFF else None
