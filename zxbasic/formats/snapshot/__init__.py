"""Snapshots: a Spectrum's memory and registers at one instant.

`sna`, `z80` and `szx` each read and write one format. Here are `Snapshot` and the helpers that they share.
"""

import struct
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from zxbasic.errors import FileError, refusal

SZX_SIGNATURE = b"ZXST"  # the other two formats have none

RAM_START = 0x4000
BANK_SIZE = 0x4000
RAM_SIZE = 3 * BANK_SIZE
BANKS_48K = (5, 2, 0)  # the RAM at 16384, 32768 and 49152, by the numbers that a 128K gives its banks
ALL_BANKS = tuple(range(8))

# Each machine, and the `State128.variant` whose ROMs it has
VARIANTS = {
    **dict.fromkeys(("16K", "48K", "NTSC 48K")),
    **dict.fromkeys(("128K", "128Ke", "Pentagon"), "128K"),
    "+2": "+2",
    **dict.fromkeys(("+2A", "+3", "+3e"), "+3"),
}

# A name that ends in 2 is a register of the alternate set. `iff` is 1 if interrupts are enabled.
REGISTERS = tuple("af bc de hl af2 bc2 de2 hl2 ix iy sp pc i r iff im".split())  # noqa: SIM905


class State128(NamedTuple):
    """What a 128K has that a 48K has not."""

    banks: Mapping[int, bytes]  # the five that are not in BANKS_48K
    paging: int  # the last value sent to port 32765
    variant: str = "128K"  # or "+2", or "+3" for that and the +2A
    second_paging: int = 0  # the last value sent to a +3's port 8189

    @property
    def is_locked(self) -> bool:
        return bool(self.paging & 0x20)


class SoundRegisters(NamedTuple):
    """The sound chip's 16 registers. By default they are silent."""

    values: bytes = bytes(7) + b"\xff" + bytes(8)
    selected: int = 0


class Equipment(NamedTuple):
    """The hardware that an emulator was imitating. zxbasic runs in the same way whatever this says."""

    machine: str = ""  # one of VARIANTS; `Snapshot.machine` says whether it still fits
    has_issue_2_keyboard: bool = False
    joystick: str = ""  # such as "Kempston", "cursor" or "Sinclair 1"
    interface: str = ""  # "Interface 1" or "MGT interface"
    is_interface_1_paged: bool = False
    has_fuller_box: bool = False  # the sound chip is in one


class Snapshot(NamedTuple):
    """A Spectrum at one instant.

    `ram` is the memory from 16384 up, and `registers` has a value for each name in REGISTERS. For a 128K,
    `ram` is what BASIC sees, whichever bank is paged in, and `state_128` has the rest.

    `original` has the headers or chunks of the file that it was read from, by name. A writer of the same
    format takes from them whatever nothing else here records.
    """

    ram: bytes
    registers: dict[str, int]
    border: int
    t_states: int | None = None  # the time since the frame began, if the file records it
    state_128: State128 | None = None
    sound: SoundRegisters | None = None  # a 48K may have the chip as an add-on
    equipment: Equipment = Equipment()
    is_in_nmi: bool = False  # interrupts are off only until RETN: IFF2 is set, and IFF1 is not
    original: tuple[tuple[bytes, bytes], ...] = ()

    @property
    def machine(self) -> str:
        """One of VARIANTS: that of its `equipment`, unless it has since become another kind."""
        variant, name = self.state_128.variant if self.state_128 else None, self.equipment.machine
        return name if VARIANTS.get(name, "") == variant else variant or "48K"

    @property
    def iff2(self) -> int:
        return self.registers["iff"] | self.is_in_nmi

    @property
    def banks(self) -> dict[int, bytes]:
        """The RAM in pieces of 16K, by bank number, which is how Z80 and SZX files store it."""
        return split_banks(self.ram, BANKS_48K) | dict(self.state_128.banks if self.state_128 else {})


class Fields:
    """A fixed run of named numbers in a file. `layout` is a format for the `struct` module."""

    def __init__(self, layout: str, names: str) -> None:
        self._layout, self._names = struct.Struct(layout), names.split()
        self.size = self._layout.size

    def read(self, data: bytes, file: str) -> dict[str, int]:
        if len(data) < self.size:
            raise refusal(file, "the snapshot is cut short in its registers")
        return dict(zip(self._names, self._layout.unpack_from(data), strict=True))

    def pack(self, values: Mapping[str, int]) -> bytes:
        return self._layout.pack(*(values[name] for name in self._names))


def frame_length(machine: str) -> int:
    """T-states from one interrupt to the next."""
    return 71680 if machine == "Pentagon" else 70908 if VARIANTS[machine] else 69888


def other_machine(file: str) -> FileError:
    return refusal(file, "this is a snapshot of a machine other than a 16K, 48K or 128K Spectrum")


def split_banks(ram: bytes, numbers: Sequence[int]) -> dict[int, bytes]:
    return {bank: ram[n * BANK_SIZE :][:BANK_SIZE] for n, bank in enumerate(numbers)}


def other_banks(pages: Mapping[int, bytes], first_page: int, file: str) -> dict[int, bytes]:
    """The banks for `State128`, from a file that gives bank 0 the number `first_page`."""
    banks = [bank for bank in ALL_BANKS if bank not in BANKS_48K]
    return split_banks(join_pages(pages, [first_page + bank for bank in banks], False, file), banks)


def join_pages(pages: Mapping[int, bytes], numbers: list[int], is_16k: bool, file: str) -> bytes:
    """The RAM from 16384 up, given a file's pages and the numbers of the three that make it."""
    if is_16k:  # a 16K Spectrum reads 255 where it has no memory
        pages = {**dict.fromkeys(numbers[1:], b"\xff" * BANK_SIZE), **pages}
    for number in numbers:
        if number not in pages:
            raise refusal(file, f"the snapshot is cut short: memory block {number} is missing")
        if (size := len(pages[number])) != BANK_SIZE:
            raise refusal(file, f"memory block {number} is cut short or damaged: it holds {size:,} bytes")
    return b"".join(pages[number] for number in numbers)
