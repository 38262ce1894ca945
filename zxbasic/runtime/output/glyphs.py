"""Putting characters' shapes into memory, from the font that CHARS names and the graphics at UDG."""

from collections.abc import Callable

from zxbasic.language.charset import FIRST_BLOCK, FIRST_UDG
from zxbasic.machine.display import (
    ATTRIBUTES,
    DISPLAY,
    GLYPHS,
    INVERTED,
    LINE_STEP,
    THIRD,
    attribute_address,
)
from zxbasic.machine.font import FONT_ADDRESS
from zxbasic.machine.memory import RAM, read, word
from zxbasic.machine.sysvars import ATTR_T, CHARS, MASK_T, P_FLAG, UDG
from zxbasic.runtime.output.colours import INVERSE_FLAG, OVER_FLAG, recolouring

_ROM_FONT_PAGE = FONT_ADDRESS // 256 - 1  # CHARS points 256 bytes below the first glyph

# For speed, a run of text is drawn a pixel line at a time, by `bytes.translate` with one of these.
_LINES = [
    (LINE_STEP * line, bytes(glyph[line] if glyph else 0 for glyph in GLYPHS).ljust(256)) for line in range(8)
]
_SHORT_RUN = 4


class Glyphs:
    """`refresh` brings a range of memory up to date, in case a font is kept in a variable."""

    def __init__(self, memory: bytearray, refresh: Callable[[int, int], None]) -> None:
        self._memory, self._refresh = memory, refresh

    def font(self) -> bytes:
        return self._read(word(self._memory, CHARS) + 8 * 32, 8 * 96)

    def shape(self, code: int) -> bytes:
        """A character's eight bytes, inverted if INVERSE is on."""
        memory = self._memory
        if code >= FIRST_UDG:
            glyph = self._read((memory[UDG] | memory[UDG + 1] << 8) + 8 * (code - FIRST_UDG), 8)
        elif code >= FIRST_BLOCK or (memory[CHARS + 1] == _ROM_FONT_PAGE and not memory[CHARS]):
            glyph = GLYPHS[code]
        else:
            glyph = self._read(word(memory, CHARS) + 8 * code, 8)
        return glyph.translate(INVERTED) if memory[P_FLAG] & INVERSE_FLAG else glyph

    def draw(self, address: int, text: bytes) -> None:
        """Print characters side by side, from the cell whose top byte is at `address`."""
        memory, count = self._memory, len(text)
        flags = memory[P_FLAG]
        if flags & OVER_FLAG or address & 0x700 or not DISPLAY <= address <= ATTRIBUTES - THIRD + 256 - count:
            return self._draw_bytewise(address, text)

        colours = ATTRIBUTES + (address >> 3 & 0x300) + (address & 255)
        if count == 1:
            memory[address : address + THIRD : LINE_STEP] = self.shape(text[0])
        elif (
            count > _SHORT_RUN and not flags and text.isascii() and word(memory, CHARS) == FONT_ADDRESS - 256
        ):
            run = bytearray(text)
            for offset, line in _LINES:
                memory[address + offset : address + offset + count] = run.translate(line)
        else:
            for top, code in enumerate(text, address):
                memory[top : top + THIRD : LINE_STEP] = self.shape(code)

        if flags or memory[MASK_T]:
            table = recolouring(memory[ATTR_T], memory[MASK_T], flags)
            memory[colours : colours + count] = memory[colours : colours + count].translate(table)
        elif count == 1:
            memory[colours] = memory[ATTR_T]
        else:
            memory[colours : colours + count] = memory[ATTR_T : ATTR_T + 1] * count
        return None

    def overlay(self, address: int, step: int, code: int) -> None:
        """Write one shape, a byte every `step`, heeding OVER."""
        memory = self._memory
        keep = 255 if memory[P_FLAG] & OVER_FLAG else 0
        for byte in self.shape(code):
            address &= 0xFFFF
            if address >= RAM:
                memory[address] = memory[address] & keep ^ byte
            address += step

    def _draw_bytewise(self, address: int, text: bytes) -> None:
        """For OVER, and for a print position that has been POKEd anywhere at all."""
        memory = self._memory
        table = recolouring(memory[ATTR_T], memory[MASK_T], memory[P_FLAG])
        for top, code in enumerate(text, address):
            self.overlay(top, LINE_STEP, code)
            colour = attribute_address(top + 7 * LINE_STEP)
            memory[colour] = table[memory[colour]]

    def _read(self, address: int, length: int) -> bytes:
        address &= 0xFFFF
        self._refresh(address, address + length)
        return read(self._memory, address, length)
