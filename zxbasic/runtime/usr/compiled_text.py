"""The text that a compiled program prints. It draws characters without the ROM, so it says where it does so.

Its code has `TEXT_TABLE`, and then an address for each of `TEXT_POINTS`, or 0 for a routine that it lacks.
"""

import struct
from collections.abc import Callable, Iterator

from zxbasic.language.charset import AT, ENTER
from zxbasic.machine.memory import RAM
from zxbasic.runtime.usr.z80 import Z80

TEXT_TABLE = b"zxbasic text"

TEXT_POINTS: dict[str, Callable[[Z80], int]] = {
    "print_char.upper": lambda z80: z80.bc & 255,
    "print_run.draw": lambda z80: z80.memory[z80.hl2],
    "print_newline.move": lambda _: ENTER,
    "print_at.move": lambda _: AT,
    "clear_screen": lambda _: AT,
}
"""Labels in the compiler's runtime, each with the code that is being printed on the upper screen there."""


def text_points(memory: bytearray, table: int) -> Iterator[tuple[int, str]]:
    """The addresses in the table that begins at `table`, each with its label."""
    size = 2 * len(TEXT_POINTS)
    words = struct.iter_unpack("<H", memory[table + len(TEXT_TABLE) :][:size].ljust(size, b"\0"))
    return ((address, label) for (address,), label in zip(words, TEXT_POINTS, strict=True) if address >= RAM)
