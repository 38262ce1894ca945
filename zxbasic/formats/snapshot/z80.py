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
    FRAME_LENGTH_128K,
    RAM_SIZE,
    Fields,
    Snapshot,
    State128,
    join_pages,
    other_banks,
    other_machine,
)

_HEADER = Fields("<5H3B7H3B", "af bc hl pc sp i r flags de bc2 de2 hl2 af2 iy ix iff iff2 im")
_SECOND_HEADER = Fields("<HHBBxB", "size pc machine paging options")
_SOUND_CHIP = struct.Struct("<B16s")  # follows those fields: the selected register, and all of them
_TIME = Fields("<HB", "left quarter")  # and this follows that, in version 3
_PAGE_HEADER = struct.Struct("<HB")  # the length as stored, and the page's number

_VERSION_2, _VERSION_3 = 23, 54  # the sizes of the second header
_48K_MACHINES = {_VERSION_2: (0, 1), _VERSION_3: (0, 1, 3), _VERSION_3 + 1: (0, 1, 3)}  # by that size
_VARIANTS = {
    4: "128K",
    5: "128K",
    6: "128K",
    7: "+3",
    8: "+3",
    9: "128K",
    12: "+2",
    13: "+3",
}  # 9 is a Pentagon
_128K_IN_VERSION_2 = 3
_MACHINE_OF_VARIANT = {"128K": 4, "+2": 12, "+3": 7}
_PAGE_OF_BANK = {5: 8, 2: 4, 0: 5}  # on a 48K
_FIRST_PAGE_OF_128K = 3  # bank 0
_MOST_PAGES = 16

_IS_COMPRESSED = 0x20  # in `flags`, whose low bits hold the top bit of R and then the border
_IS_MODIFIED = 0x80  # in `options`: a 48K is a 16K, and a 128K is a +2
_END_OF_VERSION_1 = b"\x00\xed\xed\x00"
_NOT_COMPRESSED = 0xFFFF  # as a page's length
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
    state = snapshot.state_128
    size = _VERSION_3 + bool(state and state.variant == "+3")  # for its second paging port
    machine, paging = (_MACHINE_OF_VARIANT[state.variant], state.paging) if state else (0, 0)
    second = _SECOND_HEADER.pack(
        {"size": size, "pc": registers["pc"], "machine": machine, "paging": paging, "options": 0}
    )
    second += _SOUND_CHIP.pack(*(state.selected_register, state.sound_registers) if state else (0, b""))
    quarter = (FRAME_LENGTH_128K if state else FRAME_LENGTH) // 4
    quarters, passed = divmod(snapshot.t_states or 0, quarter)
    second += _TIME.pack({"left": quarter - 1 - passed, "quarter": (quarters - 1) % 4})
    second = (second + _ROM_IS_PAGED_IN).ljust(2 + _VERSION_3, b"\0") + bytes(
        [state.second_paging if state else 0]
    )
    pages = ((_page(bank, bool(state)), _compress(ram)) for bank, ram in snapshot.banks.items())
    stored = b"".join(_PAGE_HEADER.pack(len(page), number) + page for number, page in pages)
    return header + second[: 2 + size] + stored


def _page(bank: int, is_128k: bool) -> int:
    return _FIRST_PAGE_OF_128K + bank if is_128k else _PAGE_OF_BANK[bank]


def _with_af_swapped(registers: dict[str, int]) -> dict[str, int]:
    """AF and AF' are stored high byte first, unlike the other pairs."""
    return registers | {pair: registers[pair] >> 8 | (registers[pair] & 255) << 8 for pair in ("af", "af2")}


def _read_later_version(data: bytes, registers: dict[str, int], border: int, file: str) -> Snapshot:
    """`data` begins at the second header."""
    header = _SECOND_HEADER.read(data, file)
    if header["size"] not in _48K_MACHINES:
        raise refusal(file, "the snapshot's header is damaged")
    size, machine, is_modified = header["size"], header["machine"], bool(header["options"] & _IS_MODIFIED)
    variant = "128K" if (size, machine) == (_VERSION_2, _128K_IN_VERSION_2) else _VARIANTS.get(machine)
    if not variant and machine not in _48K_MACHINES[size]:
        raise other_machine(file)
    pages, numbers = dict(_pages(data[2 + size :])), [_page(bank, bool(variant)) for bank in BANKS_48K]
    ram = join_pages(pages, numbers, is_modified and not variant, file)
    state = t_states = None
    if variant:
        selected, sound = _SOUND_CHIP.unpack_from(data, _SECOND_HEADER.size)
        variant = "+2" if is_modified and variant == "128K" else variant
        second_paging = data[2 + _VERSION_3] if size > _VERSION_3 else 0
        state = State128(
            other_banks(pages, _FIRST_PAGE_OF_128K, file),
            header["paging"],
            sound,
            selected,
            variant,
            second_paging,
        )
    if size != _VERSION_2:  # `left` counts down through each quarter, and the first is quarter 3
        time = _TIME.read(data[_SECOND_HEADER.size + _SOUND_CHIP.size :], file)
        frame = FRAME_LENGTH_128K if variant else FRAME_LENGTH
        t_states = ((time["quarter"] + 2) * frame // 4 - 1 - time["left"]) % frame
    return Snapshot(ram, registers | {"pc": header["pc"]}, border, t_states, state)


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
