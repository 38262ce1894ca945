"""Putting characters' shapes into memory, from the font that CHARS names and the graphics at UDG."""

from collections.abc import Iterable

from zxbasic.language.charset import FIRST_BLOCK, FIRST_UDG
from zxbasic.machine.display import (
    COLUMNS,
    DISPLAY_END,
    GLYPHS,
    INVERTED,
    LINE_STEP,
    ROW_ADDRESSES,
    ROWS,
    THIRD,
    attribute_address,
)
from zxbasic.machine.font import FONT, FONT_ADDRESS
from zxbasic.machine.memory import SIZE, UDG_COUNT, word
from zxbasic.machine.sysvars import ATTR_T, CHARS, MASK_T, P_FLAG, UDG
from zxbasic.runtime.routines.output.colours import INVERSE_FLAG, OVER_FLAG, recolouring
from zxbasic.runtime.state.addresses import ROM, WatchedAddresses

ROM_FONT_PAGE = FONT_ADDRESS // 256 - 1  # CHARS points 256 bytes below the first glyph

# For speed, by the address of its top byte: each cell's eight bytes as a slice, its attribute's address,
# and the two bytes of S_POSN that go with it.
CELLS = {
    top: (slice(top, top + THIRD, LINE_STEP), attribute_address(top), COLUMNS + 1 - top % COLUMNS, ROWS - row)
    for row, start in enumerate(ROW_ADDRESSES[:ROWS])
    for top in range(start, start + COLUMNS)
}
# The ROM's glyphs, in the type that Python copies fastest
ROM_GLYPHS = [bytearray(glyph) for glyph in GLYPHS]
# Tables for `bytes.translate`, which draws a long run a pixel line at a time
_LINES = [
    (LINE_STEP * line, bytes(glyph[line] if glyph else 0 for glyph in GLYPHS).ljust(256)) for line in range(8)
]
_BLOCKS = b"".join(GLYPHS[FIRST_BLOCK:])
_PLACES = [slice(8 * (code - 32), 8 * (code - 31)) for code in range(256)]  # of a shape, in the whole set
_SHORT_RUN, _LONG_RUN = 4, 10
_MOST_FONTS = 8  # that are remembered


class Glyphs:
    def __init__(self, memory: bytearray, addresses: WatchedAddresses, used: Iterable[int] = (0,)) -> None:
        self._memory, self._view, self._addresses = memory, memoryview(memory), addresses
        self._used = list(used)  # the values of CHARS that have been printed with, the latest first

    def __reduce__(self) -> tuple[type["Glyphs"], tuple[bytearray, WatchedAddresses, list[int]]]:
        return Glyphs, (self._memory, self._addresses, self._used)

    def font(self) -> bytes:
        address = word(self._memory, CHARS) + 8 * 32 & 0xFFFF
        return FONT if address == FONT_ADDRESS else self._addresses.read(address, len(FONT))

    def fonts(self) -> list[bytes]:
        """For reading the screen: the font in use, and then the program's other fonts."""
        starts = dict.fromkeys(chars + 8 * 32 & 0xFFFF for chars in (word(self._memory, CHARS), *self._used))
        fonts = (self._addresses.look(at, len(FONT)) if at >= DISPLAY_END else FONT for at in starts)
        return list(dict.fromkeys(fonts))

    def _note_font(self, chars: int) -> None:
        self._used = list(dict.fromkeys([chars, *self._used]))[:_MOST_FONTS]

    def shape(self, code: int) -> bytearray:
        """A character's eight bytes, inverted if INVERSE is on."""
        memory = self._memory
        if code >= FIRST_UDG:
            glyph = self._read(memory[UDG] + 256 * memory[UDG + 1] + 8 * (code - FIRST_UDG))
        elif code >= FIRST_BLOCK or (memory[CHARS + 1] == ROM_FONT_PAGE and not memory[CHARS]):
            glyph = ROM_GLYPHS[code]
        else:
            chars = memory[CHARS] + 256 * memory[CHARS + 1]
            if chars != self._used[0]:
                self._note_font(chars)
            glyph = self._read(chars + 8 * code)
        return glyph.translate(INVERTED) if memory[P_FLAG] & INVERSE_FLAG else glyph

    def draw(self, address: int, text: bytes) -> None:
        """Print characters side by side, from the cell whose top byte is at `address`."""
        memory, count = self._memory, len(text)
        flags = memory[P_FLAG]
        if address not in CELLS or address + count - 1 not in CELLS:
            self._draw_bytewise(address, text)
            return

        pixels, colour, _, _ = CELLS[address]
        if flags & OVER_FLAG:
            for top, shape in enumerate(self._shapes(text), address):
                pixels = CELLS[top][0]
                memory[pixels] = (int.from_bytes(memory[pixels]) ^ int.from_bytes(shape)).to_bytes(8)
        elif count == 1:
            memory[pixels] = self.shape(text[0])
        elif flags or memory[CHARS] or memory[CHARS + 1] != ROM_FONT_PAGE or not text.isascii():
            for top, shape in enumerate(self._shapes(text), address):
                memory[CELLS[top][0]] = shape
        elif count < _LONG_RUN:
            for top, code in enumerate(text, address):
                memory[CELLS[top][0]] = ROM_GLYPHS[code]
        else:
            for offset, line in _LINES:
                self._view[address + offset : address + offset + count] = text.translate(line)

        if flags or memory[MASK_T]:
            table = recolouring(memory[ATTR_T], memory[MASK_T], flags)
            memory[colour : colour + count] = memory[colour : colour + count].translate(table)
        elif count == 1:
            memory[colour] = memory[ATTR_T]
        else:
            memory[colour : colour + count] = memory[ATTR_T : ATTR_T + 1] * count

    def overlay(self, addresses: Iterable[int], code: int) -> None:
        """Write one shape to these eight addresses, heeding OVER."""
        memory, watched = self._memory, self._addresses.watched
        keep = 255 if memory[P_FLAG] & OVER_FLAG else 0
        for address, byte in zip(addresses, self.shape(code), strict=True):
            if watched[address]:  # CHR$ 8 at the top left sends the next character into the program
                self._addresses.poke(address, self._addresses.peek(address) & keep ^ byte)
            else:
                memory[address] = memory[address] & keep ^ byte

    def _shapes(self, text: bytes) -> Iterable[bytearray]:
        """`shape` for each character. For speed, all are read at once, unless they lie on the screen."""
        memory = self._memory
        font, graphics = word(memory, CHARS) + 8 * 32, word(memory, UDG)
        if len(text) < _SHORT_RUN or FONT_ADDRESS < font < DISPLAY_END or graphics < DISPLAY_END:
            return map(self.shape, text)
        if font - 8 * 32 != self._used[0]:
            self._note_font(font - 8 * 32)
        shapes = self._read(font, len(FONT)) + _BLOCKS + self._read(graphics, 8 * UDG_COUNT)
        if memory[P_FLAG] & INVERSE_FLAG:
            shapes = shapes.translate(INVERTED)
        return map(shapes.__getitem__, map(_PLACES.__getitem__, text))

    def _draw_bytewise(self, address: int, text: bytes) -> None:
        """For a print position that has been POKEd anywhere at all."""
        memory = self._memory
        table = recolouring(memory[ATTR_T], memory[MASK_T], memory[P_FLAG])
        for top, code in enumerate(text, address):
            self.overlay([at & 0xFFFF for at in range(top, top + THIRD, LINE_STEP)], code)
            colour = attribute_address(top + 7 * LINE_STEP)
            memory[colour] = table[memory[colour]]

    def _read(self, address: int, length: int = 8) -> bytearray:
        watched, end = self._addresses.watched, address + length
        if end > SIZE or watched[address] > ROM or watched[end - 1] > ROM:  # it may be in a variable
            return bytearray(self._addresses.read(address & 0xFFFF, length))
        return self._memory[address:end]
