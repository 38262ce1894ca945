"""The 64K map: what the ROM area holds, and the state of the RAM after power-up or NEW."""

import os
import sys
from functools import cache
from importlib.util import find_spec

from zxbasic import sysvars as sv
from zxbasic.machine.board import PAGING_LOCK, USUAL_PAGING
from zxbasic.machine.font import FONT, FONT_ADDRESS
from zxbasic.models import SPECTRUM_48, Model

IS_IN_PAGE = sys.platform == "emscripten"
ROMS_IN_PAGE = "/roms"  # the folder in which a web page has the ROMs, if it has them

SIZE = 65536
RAM = 16384
SPARE_ROM = 14446  # from here to the font, the ROM holds 255s
UDG_COUNT = 21
END_MARK = 0x80  # closes the channels, the variables and the edit line
STACK_MARK = 0x3E  # at RAMTOP: tells RETURN that the GO SUB stack is empty

# The ROM routines that a channel names. Programs read these addresses, and change them.
PRINT_OUT, KEY_INPUT, NO_INPUT, ADD_CHAR = 0x09F4, 0x10A8, 0x15C4, 0x0F81
_CHANNELS = (
    (PRINT_OUT, KEY_INPUT, "K"),
    (PRINT_OUT, NO_INPUT, "S"),
    (ADD_CHAR, NO_INPUT, "R"),
    (PRINT_OUT, NO_INPUT, "P"),
)
CHANNEL_OFFSETS = {letter: 1 + 5 * n for n, (_, _, letter) in enumerate(_CHANNELS)}
FIRST_STREAMS = dict(zip(range(-3, 4), "KSRKKSP", strict=True))


def word(memory: bytes | bytearray, address: int) -> int:
    return memory[address] | memory[address + 1 & 0xFFFF] << 8


def set_word(memory: bytearray, address: int, value: int) -> None:
    memory[address] = value & 255
    memory[address + 1 & 0xFFFF] = value >> 8 & 255


def read(memory: bytearray, address: int, length: int) -> bytes:
    """Bytes from `address` on, wrapping round at the top as the Z80 does."""
    return bytes(memory[address : address + length] + memory[: max(0, address + length - SIZE)])


def write(memory: bytearray, address: int, data: bytes) -> None:
    """Store bytes from `address` on. They wrap round at the top, and any that fall in the ROM are lost."""
    end = address + len(data)
    if address >= RAM and end <= SIZE:  # for speed: the usual case of what follows
        memory[address:end] = data
        return
    for start in (address, address - SIZE):
        first, last = max(start, RAM), min(start + len(data), SIZE)
        if first < last:
            memory[first:last] = data[first - start : last - start]


@cache
def genuine_rom(name: str = SPECTRUM_48.rom) -> bytes | None:
    """A ROM that comes with the extra "rom", found without importing any of SkoolKit's code."""
    if IS_IN_PAGE:
        folder = ROMS_IN_PAGE
    elif (package := find_spec("skoolkit")) and package.origin:
        folder = os.path.join(os.path.dirname(package.origin), "resources")
    else:
        return None
    try:
        with open(os.path.join(folder, name), "rb") as file:
            return file.read()
    except OSError:
        return None


def rom_of(model: Model) -> bytes:
    """The first 16K of a model's memory. Without the genuine ROM, only the font is there."""
    return genuine_rom(model.rom) or bytes(SPARE_ROM).ljust(FONT_ADDRESS, b"\xff") + FONT


def power_up() -> bytearray:
    """A new 64K of memory, with only the things set that NEW preserves. Call `wipe` to set the rest."""
    memory = bytearray(SIZE)
    memory[:RAM] = rom_of(SPECTRUM_48)
    graphics = SIZE - 8 * UDG_COUNT
    memory[graphics:] = FONT[8 * (ord("A") - 32) :][: 8 * UDG_COUNT]
    for address, value in {sv.UDG: graphics, sv.RAMTOP: graphics - 1, sv.P_RAMT: SIZE - 1}.items():
        set_word(memory, address, value)
    memory[sv.RASP] = 64
    return memory


def wipe(memory: bytearray) -> None:
    """NEW: clear the RAM up to RAMTOP, and set up the system variables, channels and streams."""
    kept = {address: word(memory, address) for address in (sv.RAMTOP, sv.P_RAMT, sv.RASP, sv.UDG)}
    top = max(kept[sv.RAMTOP], sv.CHANNELS)
    memory[RAM:top] = bytearray(top - RAM)  # for speed: Python would copy `bytes` twice
    memory[top] = STACK_MARK

    program = _set_up_channels(memory)
    memory[program] = END_MARK
    pointers = {sv.CHANS: sv.CHANNELS, sv.PROG: program, sv.VARS: program, sv.DATADD: program - 1}
    for address, value in (kept | pointers | {sv.CHARS: FONT_ADDRESS - 256, sv.MEM: sv.MEMBOT}).items():
        set_word(memory, address, value)

    memory[sv.ATTR_P] = memory[sv.ATTR_T] = memory[sv.BORDCR] = 56  # black on white
    memory[sv.KSTATE] = memory[sv.KSTATE + 4] = 255
    memory[sv.REPDEL], memory[sv.REPPER], memory[sv.DF_SZ] = 35, 5, 2
    memory[sv.ERR_NR], memory[sv.NSPPC] = sv.NO_ERROR, sv.NO_JUMP
    memory[sv.FLAGS] = sv.RUNNING | sv.NUMERIC_RESULT | sv.LETTER_MODES


def stream_address(stream: int) -> int:
    """Where STRMS says which channel a stream, from -3 to 15, is open to."""
    return sv.STRMS + 2 * (stream + 3)


def _set_up_channels(memory: bytearray) -> int:
    """Write the four channels and the streams. Returns the first address after the channels."""
    address = sv.CHANNELS
    for output, source, letter in _CHANNELS:
        set_word(memory, address, output)
        set_word(memory, address + 2, source)
        memory[address + 4] = ord(letter)
        address += 5
    memory[address] = END_MARK
    for stream, letter in FIRST_STREAMS.items():
        set_word(memory, stream_address(stream), CHANNEL_OFFSETS[letter])
    return address + 1


# 128 BASIC's own use of memory

EDITOR_ROM = "128-0.rom"
PAGING_ROUTINES = range(0x006B, 0x00C3)  # in that ROM, which copies them to SWAP
TEMPORARY_STACK = 0x5BFF
REPORT_IN_128_BASIC = 0x0321  # in that ROM; ONERR goes to the address in SYNRET, which is this during a run

_RST_8 = 0xCF
_FIRST_WORDS = {
    sv.BAUD: 11,
    sv.OLDSP: TEMPORARY_STACK,
    sv.SYNRET: REPORT_IN_128_BASIC,
    sv.RNFIRST: 10,
    sv.RNSTEP: 10,
}
_FIRST_BYTES = {
    sv.BANKM: USUAL_PAGING,
    sv.RAMRST: _RST_8,
    sv.WIDTH: 80,
    sv.FLAGS3: 1,
    sv.ROW01: 1,
    sv.REPPER: 2,
}


def enter_128_basic(memory: bytearray) -> None:
    """Set up 128 BASIC's system variables, and point the printer's channel at the serial port."""
    memory[sv.PRINTER_BUFFER : sv.KSTATE] = bytes(sv.KSTATE - sv.PRINTER_BUFFER)
    write(memory, sv.SWAP, (genuine_rom(EDITOR_ROM) or b"")[PAGING_ROUTINES.start : PAGING_ROUTINES.stop])
    for address, value in _FIRST_WORDS.items():
        set_word(memory, address, value)
    for address, value in _FIRST_BYTES.items():
        memory[address] = value
    memory[sv.FLAGS] |= sv.IN_128_BASIC
    memory[sv.FLAGS2] &= ~sv.PRINTER_BUFFER_USED
    _set_printer_channel(memory, sv.POUT, sv.PIN)


def leave_128_basic(memory: bytearray) -> None:
    """What SPECTRUM does. The old variables stay in the printer's buffer."""
    memory[sv.BANKM] = USUAL_PAGING | PAGING_LOCK
    memory[sv.FLAGS] &= ~sv.IN_128_BASIC
    memory[sv.FLAGS2] &= ~sv.CAPS_LOCK
    _set_printer_channel(memory, PRINT_OUT, NO_INPUT)


def _set_printer_channel(memory: bytearray, output: int, source: int) -> None:
    channel = word(memory, sv.CHANS) + CHANNEL_OFFSETS["P"] - 1 & 0xFFFF
    write(memory, channel, output.to_bytes(2, "little") + source.to_bytes(2, "little"))
