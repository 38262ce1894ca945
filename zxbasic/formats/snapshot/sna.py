"""SNA files: 27 bytes of registers, then the RAM. The program counter is pushed on the machine stack.

A 128K's file has the 48K that is paged in, then the program counter and the paging, then the other banks.
"""

from zxbasic.errors import refusal
from zxbasic.formats.snapshot import (
    ALL_BANKS,
    BANKS_48K,
    RAM_SIZE,
    RAM_START,
    Fields,
    Snapshot,
    State128,
    join_pages,
    other_banks,
    split_banks,
)

_HEADER = Fields("<B9HBB2HBB", "i hl2 de2 bc2 af2 hl de bc iy ix iff r af sp im border")
_INTERRUPTS_ENABLED = 0x04  # the bit of the header's `iff`, which is IFF2
_PAGING = Fields("<HBx", "pc paging")

SNA_SIZE = _HEADER.size + RAM_SIZE
SNA_128K_SIZES = (131103, 147487)


def read_sna(data: bytes, file: str) -> Snapshot:
    if len(data) not in (SNA_SIZE, *SNA_128K_SIZES):
        fault = "is cut short" if len(data) < SNA_SIZE else "is too long"
        raise refusal(file, f"the snapshot {fault}: it has {len(data):,} bytes, and should have {SNA_SIZE:,}")
    registers, ram = _HEADER.read(data, file), data[_HEADER.size :]
    registers["iff"] = int(bool(registers["iff"] & _INTERRUPTS_ENABLED))
    registers["im"] = min(registers["im"], 2)
    border = registers.pop("border") & 7
    if len(data) > SNA_SIZE:
        return _read_128k(ram, registers, border, file)
    offset = _offset_in_ram(registers["sp"])
    if offset is None:
        raise refusal(file, "the snapshot is damaged: its stack, which holds the program counter, is in ROM")
    registers["pc"] = int.from_bytes(ram[offset : offset + 2], "little")
    registers["sp"] = registers["sp"] + 2 & 0xFFFF
    return Snapshot(ram, registers, border)


def _read_128k(data: bytes, registers: dict[str, int], border: int, file: str) -> Snapshot:
    fields = _PAGING.read(data[RAM_SIZE:], file)
    ram = data[:RAM_SIZE] + data[RAM_SIZE + _PAGING.size :]
    banks = split_banks(ram, _order_of_banks(fields["paging"]))
    state = State128(other_banks(banks, 0, file), fields["paging"])
    return Snapshot(
        join_pages(banks, list(BANKS_48K), False, file), registers | {"pc": fields["pc"]}, border, None, state
    )


def _order_of_banks(paging: int) -> list[int]:
    paged_in = [*BANKS_48K[:2], paging & 7]
    return paged_in + [bank for bank in ALL_BANKS if bank not in paged_in]


def sna_bytes(snapshot: Snapshot) -> bytes:
    """An SNA file. Raises ValueError if there is nowhere to push the program counter."""
    registers, ram = snapshot.registers, bytearray(snapshot.ram)
    registers = registers | {"iff": _INTERRUPTS_ENABLED * snapshot.iff2, "border": snapshot.border}
    if state := snapshot.state_128:
        banks = b"".join(snapshot.banks[bank] for bank in _order_of_banks(state.paging))
        paging = _PAGING.pack({"pc": registers["pc"], "paging": state.paging})
        return _HEADER.pack(registers) + banks[:RAM_SIZE] + paging + banks[RAM_SIZE:]
    pointer = registers["sp"] - 2 & 0xFFFF
    offset = _offset_in_ram(pointer)
    if offset is None:
        raise ValueError("an SNA file needs the machine stack to be in RAM; use .z80 or .szx")
    ram[offset : offset + 2] = registers["pc"].to_bytes(2, "little")
    return _HEADER.pack(registers | {"sp": pointer}) + ram


def _offset_in_ram(address: int) -> int | None:
    """Where the two bytes at an address are in a snapshot's RAM, or None if either is in the ROM."""
    return address - RAM_START if RAM_START <= address < 0xFFFF else None
