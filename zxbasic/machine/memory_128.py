"""What 128 BASIC keeps in memory that 48 BASIC does not."""

from zxbasic.machine import sysvars as sv
from zxbasic.machine.board import PAGING_LOCK, USUAL_PAGING
from zxbasic.machine.memory import CHANNEL_OFFSETS, NO_INPUT, PRINT_OUT, genuine_rom, set_word, word, write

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
    """Set up its system variables, and point the printer's channel at the serial port."""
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
