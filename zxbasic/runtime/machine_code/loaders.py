"""Noticing machine code that times the tape's signal itself. There is none, so it would wait for ever.

The EAR socket shares its port with the keyboard, and games read that port just as often. So the code is tried
on a spare Z80 for one frame with each kind of input, to see which of them it responds to.
"""

from itertools import count

from zxbasic.machine.clock import FRAME
from zxbasic.machine.ports import NO_DEVICE, NO_KEYS
from zxbasic.runtime.machine_code.z80 import INTERRUPT_LENGTH, Z80

_EAR = 0x40
_KEYS = (0x0E, 0x10)  # all but SPACE's bit, which loaders read for BREAK
_FEWEST_READS = 100  # in a frame; the ROM's loader makes over 1,000
_READS_IN_PULSE = 30


def listens_to_tape(z80: Z80) -> bool:
    """Whether the code keeps reading the port, and goes another way for the EAR socket but not for a key."""
    reads, in_silence = _trial(z80, 0)
    return (
        reads >= _FEWEST_READS
        and _trial(z80, _EAR)[1] != in_silence
        and all(_trial(z80, keys)[1] == in_silence for keys in _KEYS)
    )


def _trial(z80: Z80, bits: int) -> tuple[int, set[int]]:
    """How often the code reads the port while these bits go on and off, and the addresses that it visits."""
    reads = count()

    def read_port(port: int) -> int:
        return NO_DEVICE if port & 1 else NO_KEYS ^ bits * (next(reads) // _READS_IN_PULSE % 2)

    spare = Z80(z80.memory, read_port)
    spare.registers[:] = z80.registers
    spare.time = INTERRUPT_LENGTH  # so that no interrupt comes, to scan the keys
    visited = spare.explore(until=FRAME - INTERRUPT_LENGTH)
    return next(reads), visited
