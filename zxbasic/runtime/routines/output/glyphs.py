"""Putting characters' shapes into memory, from the font that CHARS names and the graphics at UDG."""

from collections.abc import Iterable
from functools import lru_cache

from zxbasic.language.charset import FIRST_BLOCK, FIRST_UDG
from zxbasic.machine.display import (
    ATTRIBUTES,
    DISPLAY,
    DISPLAY_END,
    GLYPHS,
    INVERTED,
    LINE_STEP,
    THIRD,
    attribute_address,
)
from zxbasic.machine.font import FONT, FONT_ADDRESS
from zxbasic.machine.memory import SIZE, UDG_COUNT, word
from zxbasic.runtime.routines.output.colours import INVERSE_FLAG, OVER_FLAG, recolouring
from zxbasic.runtime.state.addresses import ROM, WatchedAddresses
from zxbasic.sysvars import ATTR_T, CHARS, KSTATE, MASK_T, P_FLAG, UDG

_ROM_CHARS = FONT_ADDRESS - 8 * 32  # CHARS points to where the glyph for code 0 would be
_ROM_FONT_PAGE = _ROM_CHARS >> 8
_CHARS_PAGE, _UDG_PAGE = CHARS + 1, UDG + 1

# For speed, tables of the cells. `_PIXELS` has each one's eight bytes as a slice, in reading order. `_CELLS`
# has, by the address of its top byte, its place in that order, its attribute's address, and how many cells
# lie side by side in memory from there.
_TOPS = [top for third in range(DISPLAY, ATTRIBUTES, THIRD) for top in range(third, third + LINE_STEP)]
_PIXELS = [slice(top, top + THIRD, LINE_STEP) for top in _TOPS]
_CELLS = {top: (cell, ATTRIBUTES + cell, LINE_STEP - top % LINE_STEP) for cell, top in enumerate(_TOPS)}
_NO_CELL = (0, 0, 0)

# These are bytearrays, since Python copies any other type twice on its way into memory.
_ROM_GLYPHS = [bytearray(glyph) for glyph in GLYPHS]
_BYTES = [bytearray([byte]) for byte in range(256)]
_BLOCKS = b"".join(GLYPHS[FIRST_BLOCK:])
_as_number = int.from_bytes

# From these lengths, text is drawn faster by pixel lines than by cells: in the ROM's font, and in any other.
_LONG_RUN, _SHORT_RUN = 12, 5
_MOST_FONTS = 8  # that are remembered


def _line_tables(shapes: bytes) -> tuple[bytes, ...]:
    """A table for `bytes.translate` for each pixel line. `shapes` starts with the space's."""
    return tuple([(bytes(32) + shapes[line::8]).ljust(256) for line in range(8)])


_ROM_LINES = _line_tables(FONT)


def _over(old: bytearray | memoryview, new: bytes | bytearray) -> bytes:
    """What OVER 1 makes of some pixels."""
    return (_as_number(old) ^ _as_number(new)).to_bytes(len(new))


@lru_cache(maxsize=_MOST_FONTS)
def _places_in(font: bytes) -> dict[bytes, int]:
    """Where in a font each shape first comes, plain or inverted."""
    places = {}
    for place in reversed(range(len(font) // 8)):
        shape = font[8 * place : 8 * place + 8]
        places[shape] = places[shape.translate(INVERTED)] = place
    return places


class Glyphs:
    def __init__(self, memory: bytearray, addresses: WatchedAddresses, used: Iterable[int] = (0,)) -> None:
        self._memory, self._view, self._addresses = memory, memoryview(memory), addresses
        self._used = list(used)  # the values of CHARS that have been printed with, the latest first
        self._shapes: tuple[bytes | bytearray, ...] = ()  # the font and graphics that `_lines` were made from
        self._lines = _ROM_LINES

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

    def place_in_font(self, top: int) -> int | None:
        """Which of the font's characters a cell shows, counting from the space. `top` is its top byte."""
        return _places_in(self.font()).get(self._view[top : top + THIRD : LINE_STEP].tobytes())

    def _note_font(self, chars: int) -> None:
        self._used = list(dict.fromkeys([chars, *self._used]))[:_MOST_FONTS]

    def shape(self, code: int) -> bytearray:
        """A character's eight bytes, inverted if INVERSE is on."""
        memory = self._memory
        if code >= FIRST_UDG:
            glyph = self._read(memory[UDG] + 256 * memory[_UDG_PAGE] + 8 * (code - FIRST_UDG), 8)
        elif code >= FIRST_BLOCK or (memory[_CHARS_PAGE] == _ROM_FONT_PAGE and not memory[CHARS]):
            glyph = _ROM_GLYPHS[code]
        else:
            chars = memory[CHARS] + 256 * memory[_CHARS_PAGE]
            if chars != self._used[0]:
                self._note_font(chars)
            glyph = self._read(chars + 8 * code, 8)
        return glyph.translate(INVERTED) if memory[P_FLAG] & INVERSE_FLAG else glyph

    def draw(self, address: int, text: bytes) -> None:
        """Print characters side by side, from the cell whose top byte is at `address`."""
        memory, count = self._memory, len(text)
        cell, colour, room = _CELLS.get(address, _NO_CELL)
        if count > room:
            self._draw_bytewise(address, text)
            return

        flags = memory[P_FLAG]
        is_rom_font = memory[_CHARS_PAGE] == _ROM_FONT_PAGE and not memory[CHARS]
        if is_rom_font and not flags and count < _LONG_RUN and text.isascii():
            for code in text:
                memory[_PIXELS[cell]] = _ROM_GLYPHS[code]
                cell += 1
        elif count < _SHORT_RUN or not self.draw_by_lines(address, LINE_STEP, text):
            for code in text:
                shape = self.shape(code)
                memory[_PIXELS[cell]] = _over(memory[_PIXELS[cell]], shape) if flags & OVER_FLAG else shape
                cell += 1

        if flags or memory[MASK_T]:
            table = recolouring(memory[ATTR_T], memory[MASK_T], flags)
            memory[colour : colour + count] = memory[colour : colour + count].translate(table)
        else:
            memory[colour : colour + count] = _BYTES[memory[ATTR_T]] * count

    def draw_one(self, address: int, code: int) -> None:
        """For speed: `draw` for one character."""
        memory = self._memory
        cell, colour, room = _CELLS.get(address, _NO_CELL)
        if not room:
            self._draw_bytewise(address, bytes([code]))
        elif (flags := memory[P_FLAG]) or memory[MASK_T]:
            shape = self.shape(code)
            memory[_PIXELS[cell]] = _over(memory[_PIXELS[cell]], shape) if flags & OVER_FLAG else shape
            memory[colour] = recolouring(memory[ATTR_T], memory[MASK_T], flags)[memory[colour]]
        else:
            if code >= FIRST_UDG:
                shape = self._read(memory[UDG] + 256 * memory[_UDG_PAGE] + 8 * (code - FIRST_UDG), 8)
            elif memory[_CHARS_PAGE] == _ROM_FONT_PAGE and not memory[CHARS]:
                shape = _ROM_GLYPHS[code]
            else:
                shape = self.shape(code)
            memory[_PIXELS[cell]] = shape
            memory[colour] = memory[ATTR_T]

    def draw_by_lines(self, address: int, step: int, text: bytes) -> bool:
        """For speed: put the shapes on the screen or in the printer's buffer a pixel line at a time.

        The lines are `step` apart. Does nothing, and gives False, if drawing might change the shapes.
        """
        memory = self._memory
        chars = memory[CHARS] + 256 * memory[_CHARS_PAGE]
        if chars == _ROM_CHARS and text.isascii():
            lines = _ROM_LINES
        else:
            graphics = memory[UDG] + 256 * memory[_UDG_PAGE]
            if _ROM_CHARS < chars < KSTATE - 8 * 32 or graphics < KSTATE:
                return False
            lines = self._lines_for(chars, graphics)
        if memory[P_FLAG] & (OVER_FLAG | INVERSE_FLAG):
            self._mix_lines(address, step, text, lines)
        else:
            view, count = self._view, len(text)
            for table in lines:
                view[address : address + count] = text.translate(table)
                address += step
        return True

    def _lines_for(self, chars: int, graphics: int) -> tuple[bytes, ...]:
        """The tables for a font and a set of graphics. They are made again only when a shape has changed."""
        if chars != _ROM_CHARS and chars != self._used[0]:
            self._note_font(chars)
        font = FONT if chars == _ROM_CHARS else self._read(chars + 8 * 32, len(FONT))
        shapes = font, self._read(graphics, 8 * UDG_COUNT)
        if shapes != self._shapes:
            self._shapes, self._lines = shapes, _line_tables(_BLOCKS.join(shapes))
        return self._lines

    def _mix_lines(self, address: int, step: int, text: bytes, lines: tuple[bytes, ...]) -> None:
        """Draw text a pixel line at a time, with INVERSE or OVER."""
        view, count, flags = self._view, len(text), self._memory[P_FLAG]
        for table in lines:
            line, place = text.translate(table), view[address : address + count]
            if flags & INVERSE_FLAG:
                line = line.translate(INVERTED)
            place[:] = _over(place, line) if flags & OVER_FLAG else line
            address += step

    def overlay(self, addresses: Iterable[int], code: int) -> None:
        """Write one shape to these eight addresses, heeding OVER."""
        memory, watched = self._memory, self._addresses.watched
        keep = 255 if memory[P_FLAG] & OVER_FLAG else 0
        for address, byte in zip(addresses, self.shape(code), strict=True):
            if watched[address]:  # CHR$ 8 at the top left sends the next character into the program
                self._addresses.poke(address, self._addresses.peek(address) & keep ^ byte)
            else:
                memory[address] = memory[address] & keep ^ byte

    def _draw_bytewise(self, address: int, text: bytes) -> None:
        """Draw text a byte at a time, which is right even if the print position is off the screen."""
        memory = self._memory
        table = recolouring(memory[ATTR_T], memory[MASK_T], memory[P_FLAG])
        for top, code in enumerate(text, address):
            self.overlay([at & 0xFFFF for at in range(top, top + THIRD, LINE_STEP)], code)
            colour = attribute_address(top + 7 * LINE_STEP)
            memory[colour] = table[memory[colour]]

    def _read(self, address: int, length: int) -> bytearray:
        watched, end = self._addresses.watched, address + length
        if end > SIZE or watched[address] > ROM or watched[end - 1] > ROM:  # it may be in a variable
            return bytearray(self._addresses.read(address & 0xFFFF, length))
        return self._memory[address:end]
