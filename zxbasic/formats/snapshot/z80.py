"""Z80 files. All three versions are read, and version 3 is written.

Version 1 is a header of 30 bytes and then the RAM. Later versions put 0 for the program counter in
that header, and follow it with a second header and then the RAM in numbered pages of 16K.
"""

import re
import struct
from collections.abc import Iterator

from zxbasic.errors import refusal
from zxbasic.formats.snapshot import (
    BANK_SIZE,
    BANKS_48K,
    RAM_SIZE,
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

_HEADER = Fields("<5H3B7H3B", "af bc hl pc sp i r flags de bc2 de2 hl2 af2 iy ix iff iff2 settings")
_SECOND_HEADER = Fields("<HH4B", "size pc hardware paging interface_1_paged options")
_SOUND_CHIP = struct.Struct("<B16s")  # follows those fields: the selected register, and all of them
_TIME = Fields("<HB", "left quarter")  # and this follows that, in version 3
_PAGE_HEADER = struct.Struct("<HB")  # the length as stored, and the page's number

_VERSION_2, _VERSION_3 = 23, 54  # the sizes of the second header
_SIZES = (_VERSION_2, _VERSION_3, _VERSION_3 + 1)  # the last has a +3's second paging port

# The rest of version 3's second header, which is about add-ons, and the joystick's keys within it
_REST = slice(_SECOND_HEADER.size + _SOUND_CHIP.size + _TIME.size, 2 + _VERSION_3)
_USUAL_REST = b"\0\0\0\xff\xff".ljust(_REST.stop - _REST.start, b"\0")  # the first two 8K of memory are ROM
_JOYSTICK_KEYS = slice(5, 25)  # the places of five keys in the matrix, then their characters
_SINCLAIR_2_KEYS = struct.pack("<10H", 0x0F03, 0x0803, 0x0403, 0x0203, 0x0103, *b"12345")  # as Fuse has them

# The machine and its interface, by `hardware`
_HARDWARE = {
    0: ("48K", ""),
    1: ("48K", "Interface 1"),
    3: ("48K", "MGT interface"),
    4: ("128K", ""),
    5: ("128K", "Interface 1"),
    6: ("128K", "MGT interface"),
    7: ("+3", ""),
    8: ("+3", ""),
    9: ("Pentagon", ""),
    12: ("+2", ""),
    13: ("+2A", ""),
}
_HARDWARE_IN_VERSION_2 = _HARDWARE | {3: _HARDWARE[4], 4: _HARDWARE[5]}
_MODIFIED = {"48K": "16K", "128K": "+2", "+3": "+2A"}  # what each is with _IS_MODIFIED
_JOYSTICKS = ("cursor", "Kempston", "Sinclair 2", "Sinclair 1")  # in version 3 the third may be any five keys
_OWN_KEYS = "user-defined"
_PAGE_OF_BANK = {5: 8, 2: 4, 0: 5}  # on a 48K
_FIRST_PAGE_OF_128K = 3  # bank 0
_MOST_PAGES = 16

_IS_COMPRESSED = 0x20  # in `flags`, whose low bits hold the top bit of R and then the border
_INTERRUPT_MODE, _IS_ISSUE_2, _OTHER_SETTINGS, _JOYSTICK_SHIFT = 0x03, 0x04, 0x38, 6  # in `settings`
_OTHER_OPTIONS, _HAS_SOUND_CHIP, _IS_IN_FULLER_BOX, _IS_MODIFIED = 0x03, 0x04, 0x40, 0x80  # in `options`
_FIRST, _SECOND = b"Z80 header", b"Z80 second header"  # their names in `Snapshot.original`
_END_OF_VERSION_1 = b"\x00\xed\xed\x00"
_NOT_COMPRESSED = 0xFFFF  # as a page's length


def is_z80(data: bytes) -> bool:
    """A Z80 file has no signature, but each version has features that other files are unlikely to have."""
    if len(data) < _HEADER.size + 2:
        return False
    if data[6:8] == b"\0\0":
        return int.from_bytes(data[_HEADER.size :][:2], "little") in _SIZES
    return data.endswith(_END_OF_VERSION_1) or len(data) == _HEADER.size + RAM_SIZE


def read_z80(data: bytes, file: str) -> Snapshot:
    registers, rest = _with_af_swapped(_HEADER.read(data, file)), data[_HEADER.size :]
    flags, iff2, settings = (registers.pop(name) for name in ("flags", "iff2", "settings"))
    flags = 1 if flags == 255 else flags  # as the format's description asks, for the sake of old files
    registers["r"] = registers["r"] & 0x7F | (flags & 1) << 7
    registers["iff"], registers["im"] = int(registers["iff"] != 0), min(settings & _INTERRUPT_MODE, 2)
    snapshot = Snapshot(
        b"",
        registers,
        flags >> 1 & 7,
        equipment=Equipment("48K", bool(settings & _IS_ISSUE_2), _JOYSTICKS[settings >> _JOYSTICK_SHIFT]),
        is_in_nmi=bool(iff2 and not registers["iff"]),
        original=((_FIRST, data[: _HEADER.size]),),
    )
    if registers["pc"] == 0:
        return _read_later_version(rest, snapshot, file)
    ram = _expand(rest.removesuffix(_END_OF_VERSION_1), RAM_SIZE) if flags & _IS_COMPRESSED else rest
    if len(ram) != RAM_SIZE:
        raise refusal(file, f"the snapshot is cut short or damaged: its memory holds {len(ram):,} bytes")
    return snapshot._replace(ram=ram)


def z80_bytes(snapshot: Snapshot) -> bytes:
    is_128k = bool(snapshot.state_128)
    pages = ((_page(bank, is_128k), _compress(ram)) for bank, ram in snapshot.banks.items())
    stored = b"".join(_PAGE_HEADER.pack(len(page), number) + page for number, page in pages)
    return _first_header(snapshot) + _second_header(snapshot) + stored


def _first_header(snapshot: Snapshot) -> bytes:
    registers, equipment = snapshot.registers, snapshot.equipment
    name = "Sinclair 2" if equipment.joystick == _OWN_KEYS else equipment.joystick
    joystick = _JOYSTICKS.index(name) if name in _JOYSTICKS else 0
    settings = registers["im"] | _IS_ISSUE_2 * equipment.has_issue_2_keyboard | joystick << _JOYSTICK_SHIFT
    settings |= dict(snapshot.original).get(_FIRST, b"\0")[-1] & _OTHER_SETTINGS
    flags = registers["r"] >> 7 | snapshot.border << 1
    others = {"pc": 0, "flags": flags, "iff2": snapshot.iff2, "settings": settings}
    return _HEADER.pack(_with_af_swapped(registers) | others)


def _second_header(snapshot: Snapshot) -> bytes:
    state, equipment, original = snapshot.state_128, snapshot.equipment, dict(snapshot.original).get(_SECOND)
    hardware, options = _hardware_for(snapshot)
    if snapshot.sound and (equipment.has_fuller_box or not state):
        options |= _HAS_SOUND_CHIP | _IS_IN_FULLER_BOX * equipment.has_fuller_box
    if original:
        options |= _SECOND_HEADER.read(original, "")["options"] & _OTHER_OPTIONS
    rest = bytearray((original or b"")[_REST] or _USUAL_REST)
    if equipment.joystick == "Sinclair 2":
        rest[_JOYSTICK_KEYS] = _SINCLAIR_2_KEYS
    second_paging = bytes([state.second_paging]) if state and state.variant == "+3" else b""
    fields = {
        "size": _VERSION_3 + len(second_paging),
        "pc": snapshot.registers["pc"],
        "hardware": hardware,
        "paging": state.paging if state else 0,
        "interface_1_paged": 255 * equipment.is_interface_1_paged,
        "options": options,
    }
    values, selected = snapshot.sound or (SoundRegisters() if state else SoundRegisters(b""))
    quarter = frame_length(snapshot.machine) // 4
    quarters, passed = divmod(snapshot.t_states or 0, quarter)
    time = _TIME.pack({"left": quarter - 1 - passed, "quarter": (quarters - 1) % 4})
    return _SECOND_HEADER.pack(fields) + _SOUND_CHIP.pack(selected, values) + time + rest + second_paging


def _hardware_for(snapshot: Snapshot) -> tuple[int, int]:
    """The nearest `hardware` that the format has, and _IS_MODIFIED or 0."""
    choices = {each: (number, 0) for number, each in reversed(_HARDWARE.items())}
    for (name, interface), (number, _) in list(choices.items()):
        choices.setdefault((_MODIFIED.get(name, name), interface), (number, _IS_MODIFIED))
    machine, interface = snapshot.machine, snapshot.equipment.interface
    if (machine, "") not in choices:
        machine = VARIANTS[machine] or "48K"
    return choices.get((machine, interface)) or choices[machine, ""]


def _page(bank: int, is_128k: bool) -> int:
    return _FIRST_PAGE_OF_128K + bank if is_128k else _PAGE_OF_BANK[bank]


def _with_af_swapped(registers: dict[str, int]) -> dict[str, int]:
    """AF and AF' are stored high byte first, unlike the other pairs."""
    return registers | {pair: registers[pair] >> 8 | (registers[pair] & 255) << 8 for pair in ("af", "af2")}


def _read_later_version(data: bytes, snapshot: Snapshot, file: str) -> Snapshot:
    """`data` begins at the second header, and `snapshot` has what the first one says."""
    header = _SECOND_HEADER.read(data, file)
    size, options = header["size"], header["options"]
    if size not in _SIZES:
        raise refusal(file, "the snapshot's header is damaged")
    equipment = _read_equipment(header, data[_REST], snapshot.equipment, file)
    variant = VARIANTS[equipment.machine]
    pages, numbers = dict(_pages(data[2 + size :])), [_page(bank, bool(variant)) for bank in BANKS_48K]
    ram = join_pages(pages, numbers, equipment.machine == "16K", file)
    state = sound = t_states = None
    if variant:
        second_paging = data[2 + _VERSION_3] if size > _VERSION_3 else 0
        state = State128(
            other_banks(pages, _FIRST_PAGE_OF_128K, file), header["paging"], variant, second_paging
        )
    if variant or options & _HAS_SOUND_CHIP:
        selected, values = _SOUND_CHIP.unpack_from(data, _SECOND_HEADER.size)
        sound = SoundRegisters(values, selected)
    if size != _VERSION_2:  # `left` counts down through each quarter, and the first is quarter 3
        time = _TIME.read(data[_SECOND_HEADER.size + _SOUND_CHIP.size :], file)
        frame = frame_length(equipment.machine)
        t_states = ((time["quarter"] + 2) * frame // 4 - 1 - time["left"]) % frame
    return snapshot._replace(
        ram=ram,
        registers=snapshot.registers | {"pc": header["pc"]},
        t_states=t_states,
        state_128=state,
        sound=sound,
        equipment=equipment,
        original=(*snapshot.original, (_SECOND, data[: 2 + size])),
    )


def _read_equipment(header: dict[str, int], rest: bytes, equipment: Equipment, file: str) -> Equipment:
    """What the second header adds to the `equipment` of the first."""
    is_version_2, options = header["size"] == _VERSION_2, header["options"]
    hardware = (_HARDWARE_IN_VERSION_2 if is_version_2 else _HARDWARE).get(header["hardware"])
    if hardware is None:
        raise other_machine(file)
    machine, interface = hardware
    keys = b"" if is_version_2 else rest[_JOYSTICK_KEYS]
    if equipment.joystick == "Sinclair 2" and any(keys) and not keys.endswith(_SINCLAIR_2_KEYS[10:]):
        equipment = equipment._replace(joystick=_OWN_KEYS)
    return equipment._replace(
        machine=_MODIFIED.get(machine, machine) if options & _IS_MODIFIED else machine,
        interface=interface,
        is_interface_1_paged=interface == "Interface 1" and header["interface_1_paged"] == 255,
        has_fuller_box=bool(options & _HAS_SOUND_CHIP and options & _IS_IN_FULLER_BOX),
    )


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
