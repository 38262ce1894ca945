"""Pixels and straight lines. The origin is at the bottom left, and COORDS holds the last point."""

# ruff: noqa: B905 (a keyword makes zip much slower)

from collections.abc import Callable
from functools import lru_cache

from zxbasic.machine.clock import Clock
from zxbasic.machine.display import COLUMNS, LINE_ADDRESSES, PLOT_HEIGHT, attribute_address
from zxbasic.reports import BasicError, Code
from zxbasic.runtime.routines.output import colours
from zxbasic.runtime.routines.output.colours import INK_BITS, INVERSE_FLAG, OVER_FLAG, PAPER_9_FLAG
from zxbasic.runtime.timing import costs
from zxbasic.sysvars import ATTR_P, ATTR_T, COORDS, MASK_P, MASK_T, P_FLAG, TV_FLAG

_PIXEL_ROWS = LINE_ADDRESSES[:PLOT_HEIGHT][::-1]
_COLOUR_ROWS = [attribute_address(address) for address in _PIXEL_ROWS]
_COLUMNS = bytes(x >> 3 for x in range(256))
_CELL_BOTTOMS = bytes(y & ~7 for y in range(256))
_COORDS_Y = COORDS + 1
_BITS = bytes(0x80 >> (x & 7) for x in range(256))
_NONE, _ALL, _OTHERS = bytes(256), b"\xff" * 256, bytes(255 ^ bit for bit in _BITS)

# A pixel's byte becomes `byte & keep[x] ^ flip[x]`, by the state of OVER and INVERSE.
_MODES = {
    0: (_OTHERS, _BITS),
    OVER_FLAG: (_ALL, _BITS),
    INVERSE_FLAG: (_OTHERS, _NONE),
    OVER_FLAG | INVERSE_FLAG: (_ALL, _NONE),
}
_LONG_LINE = 10  # pixels; for a shorter line, it is quicker to colour each cell than to check if it must be

# For `_along_line`: every coordinate in order; and two numbers with a field of three bytes for each step of
# the longest line, which hold 1, 1, 1... and 1, 2, 3...
_COORDINATES, _MOST_STEPS = bytes(range(256)), 255
_ONES = int.from_bytes(b"\0\0\1" * _MOST_STEPS)
_STEP_NUMBERS = int.from_bytes(b"".join(step.to_bytes(3) for step in range(1, _MOST_STEPS + 1)))


class Pen:
    def __init__(self, memory: bytearray, clock: Clock, leave_lower_screen: Callable[[], None]) -> None:
        self._memory, self._clock, self._leave_lower_screen = memory, clock, leave_lower_screen
        self._permanent: tuple[int, ...] | None = None
        self.take_colours()

    def reset_colours(self) -> None:
        """Drawing changes only a cell's ink, unless the statement has colour items that say more."""
        memory = self._memory
        self._leave_lower_screen()
        colours.use_permanent(memory)
        memory[MASK_T] |= 255 ^ INK_BITS
        memory[P_FLAG] &= ~PAPER_9_FLAG

    def take_colours(self) -> None:
        """Give the pen the temporary colours, and then reset those to the permanent ones."""
        memory = self._memory
        self._keep, self._flip = _MODES[memory[P_FLAG] & (OVER_FLAG | INVERSE_FLAG)]
        self._recolour = colours.recolouring(memory[ATTR_T], memory[MASK_T], memory[P_FLAG])
        self._permanent = None
        colours.use_permanent(memory)

    def take_permanent_colours(self) -> None:
        """Give the pen the permanent colours. For speed, it keeps them until they change."""
        memory = self._memory
        if (memory[ATTR_P], memory[MASK_P], memory[P_FLAG], memory[TV_FLAG]) != self._permanent:
            self.reset_colours()
            self.take_colours()
            self._permanent = memory[ATTR_P], memory[MASK_P], memory[P_FLAG], memory[TV_FLAG]

    def point(self, x: int, y: int) -> int:
        if y >= PLOT_HEIGHT:
            raise BasicError(Code.INTEGER_OUT_OF_RANGE)
        return 1 if self._memory[_PIXEL_ROWS[y] + _COLUMNS[x]] & _BITS[x] else 0

    def plot(self, x: int, y: int) -> None:
        memory = self._memory
        memory[COORDS], memory[_COORDS_Y] = x, y
        if y >= PLOT_HEIGHT:
            raise BasicError(Code.INTEGER_OUT_OF_RANGE)
        column = _COLUMNS[x]
        at = _PIXEL_ROWS[y] + column
        memory[at] = memory[at] & self._keep[x] ^ self._flip[x]
        at = _COLOUR_ROWS[y] + column
        memory[at] = self._recolour[memory[at]]

    def line(self, dx: int, dy: int) -> None:
        """A line from the last point, which is not plotted again."""
        memory = self._memory
        x, y = memory[COORDS], memory[_COORDS_Y]
        across, up = abs(dx), abs(dy)
        steps = across if across > up else up
        if 0 <= x + dx <= 255 and 0 <= y + dy < PLOT_HEIGHT and y < PLOT_HEIGHT:
            if steps < _LONG_LINE:
                self._plot_few(x, y, _short_line(dx, dy))
            elif dy:
                self._plot_many(_along_line(x, dx, steps), _along_line(y, dy, steps))
            else:
                self._plot_horizontal(x + 1 if dx > 0 else x + dx, y, steps)
            memory[COORDS], memory[_COORDS_Y] = x + dx, y + dy
        else:
            self._plot_to_edge(x, y, dx, dy)
        self._clock.spend(costs.PIXEL * steps)

    def _plot_to_edge(self, x: int, y: int, dx: int, dy: int) -> None:
        """Any line, a point at a time, with a report at the first that is off the screen."""
        for across, up in _offsets(dx, dy):
            if not 0 <= x + across <= 255:
                raise BasicError(Code.INTEGER_OUT_OF_RANGE)
            self.plot(x + across, y + up & 255)

    def _plot_few(self, from_x: int, from_y: int, offsets: list[tuple[int, int]]) -> None:
        """For speed: `plot` for points that are known to be on the screen."""
        memory, keep, flip, recolour = self._memory, self._keep, self._flip, self._recolour
        for across, up in offsets:
            x, y = from_x + across, from_y + up
            column = _COLUMNS[x]
            at = _PIXEL_ROWS[y] + column
            memory[at] = memory[at] & keep[x] ^ flip[x]
            at = _COLOUR_ROWS[y] + column
            memory[at] = recolour[memory[at]]

    def _plot_many(self, xs: bytes, ys: bytes) -> None:
        """For speed: plot a long line's points, with a loop for each mode, and each cell coloured once."""
        memory, recolour, columns = self._memory, self._recolour, xs.translate(_COLUMNS)
        if self._keep is _ALL:
            for y, column, bit in zip(ys, columns, xs.translate(self._flip)):
                memory[_PIXEL_ROWS[y] + column] ^= bit
        elif self._flip is _BITS:
            for y, column, bit in zip(ys, columns, xs.translate(_BITS)):
                memory[_PIXEL_ROWS[y] + column] |= bit
        else:
            for y, column, others in zip(ys, columns, xs.translate(_OTHERS)):
                memory[_PIXEL_ROWS[y] + column] &= others
        if not self._has_pen_colours(ys[0], ys[-1]):
            for y, column in set(zip(ys.translate(_CELL_BOTTOMS), columns)):
                at = _COLOUR_ROWS[y] + column
                memory[at] = recolour[memory[at]]

    def _plot_horizontal(self, left: int, y: int, length: int) -> None:
        """For speed: a level line, with the screen's row of pixels as one number."""
        memory, row = self._memory, slice(_PIXEL_ROWS[y], _PIXEL_ROWS[y] + COLUMNS)
        pixels, line = int.from_bytes(memory[row]), (1 << length) - 1 << 256 - left - length
        pixels = pixels if self._keep is _ALL else pixels & ~line
        memory[row] = (pixels ^ line if self._flip is _BITS else pixels).to_bytes(COLUMNS)
        cells = slice(_COLOUR_ROWS[y] + _COLUMNS[left], _COLOUR_ROWS[y] + _COLUMNS[left + length - 1] + 1)
        memory[cells] = memory[cells].translate(self._recolour)

    def _has_pen_colours(self, y: int, other_y: int) -> bool:
        """Whether all the cells between two heights have the pen's colours already."""
        top, bottom = (y, other_y) if y > other_y else (other_y, y)
        cells = self._memory[_COLOUR_ROWS[top] : _COLOUR_ROWS[bottom] + COLUMNS]
        return cells.translate(self._recolour) == cells


def _starting_error(distance: int, steps: int) -> int:
    """Bresenham's method spreads a distance over a line's steps. It starts half-way to the first move."""
    return steps // 2 if distance > 0 else (steps - 1) // 2


def _offsets(dx: int, dy: int) -> list[tuple[int, int]]:
    """How far each of a line's points is from its start."""
    steps = max(abs(dx), abs(dy))
    across, up = _starting_error(dx, steps), _starting_error(dy, steps)
    return [((across + dx * step) // steps, (up + dy * step) // steps) for step in range(1, steps + 1)]


_short_line = lru_cache(maxsize=(2 * _LONG_LINE) ** 2)(_offsets)  # for speed: circles are made of these


def _along_line(start: int, distance: int, steps: int) -> bytes:
    """One coordinate after each step of a line that stays on the screen.

    For speed, all are worked out at once, each in three bytes of one large number. Two of the three hold a
    fraction. It is rounded up, and in 255 steps the error stays too small to reach the next pixel.
    """
    if distance == steps:
        return _COORDINATES[start + 1 : start + steps + 1]
    if distance == -steps:
        return _COORDINATES[start - steps : start][::-1]
    if not distance:
        return _COORDINATES[start : start + 1] * steps
    origin = (start << 16) - (-_starting_error(distance, steps) << 16) // steps
    slope = -((-distance << 16) // steps)
    unused = 24 * (_MOST_STEPS - steps)
    return (origin * (_ONES >> unused) + slope * (_STEP_NUMBERS >> unused)).to_bytes(3 * steps)[::3]
