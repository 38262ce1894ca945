"""Pixels and straight lines. The origin is at the bottom left, and COORDS holds the last point."""

from collections.abc import Callable, Iterable
from itertools import repeat
from operator import floordiv

from zxbasic.machine.clock import Clock
from zxbasic.machine.display import COLUMNS, LINE_ADDRESSES, PLOT_HEIGHT, attribute_address
from zxbasic.machine.sysvars import ATTR_P, ATTR_T, COORDS, MASK_P, MASK_T, P_FLAG, TV_FLAG
from zxbasic.reports import BasicError, Code
from zxbasic.runtime.routines.output import colours
from zxbasic.runtime.routines.output.colours import INK_BITS, INVERSE_FLAG, OVER_FLAG, PAPER_9_FLAG
from zxbasic.runtime.timing import costs

_PIXEL_ROWS = LINE_ADDRESSES[:PLOT_HEIGHT][::-1]
_COLOUR_ROWS = [attribute_address(address) for address in _PIXEL_ROWS]
_COLUMNS = [x >> 3 for x in range(256)]
_BITS = bytes(0x80 >> (x & 7) for x in range(256))
_NONE, _ALL, _OTHERS = bytes(256), b"\xff" * 256, bytes(255 ^ bit for bit in _BITS)

# A pixel's byte becomes `byte & keep[x] ^ flip[x]`, by the state of OVER and INVERSE.
_MODES = {
    0: (_OTHERS, _BITS),
    OVER_FLAG: (_ALL, _BITS),
    INVERSE_FLAG: (_OTHERS, _NONE),
    OVER_FLAG | INVERSE_FLAG: (_ALL, _NONE),
}
_LONG_LINE = 10  # pixels; a shorter one takes less time to recolour than to find that there is no need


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
        """Take up the temporary colours, and leave the permanent ones in their place."""
        memory = self._memory
        self._keep, self._flip = _MODES[memory[P_FLAG] & (OVER_FLAG | INVERSE_FLAG)]
        self._recolour = colours.recolouring(memory[ATTR_T], memory[MASK_T], memory[P_FLAG])
        self._permanent = None
        colours.use_permanent(memory)

    def take_permanent_colours(self) -> None:
        """For a statement with no colour items. For speed, the pen keeps them until they change."""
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
        memory[COORDS], memory[COORDS + 1] = x, y
        if y >= PLOT_HEIGHT:
            raise BasicError(Code.INTEGER_OUT_OF_RANGE)
        at = _PIXEL_ROWS[y] + _COLUMNS[x]
        memory[at] = memory[at] & self._keep[x] ^ self._flip[x]
        at = _COLOUR_ROWS[y] + _COLUMNS[x]
        memory[at] = self._recolour[memory[at]]

    def line(self, dx: int, dy: int) -> None:
        """A line from the last point, which is not plotted again."""
        memory = self._memory
        x, y = memory[COORDS], memory[COORDS + 1]
        steps = max(dx, -dx, dy, -dy)
        if not (0 <= x + dx <= 255 and 0 <= y + dy < PLOT_HEIGHT and y < PLOT_HEIGHT):
            for across, up in _points(x, y, dx, dy, steps):
                if not 0 <= across <= 255:
                    raise BasicError(Code.INTEGER_OUT_OF_RANGE)
                self.plot(across, up & 255)
        elif dy or steps < _LONG_LINE:
            recolouring = steps < _LONG_LINE or not self._is_inked(y, y + dy)
            self._plot_all(_points(x, y, dx, dy, steps), recolouring)
            memory[COORDS], memory[COORDS + 1] = x + dx, y + dy
        else:
            self._plot_level(x + 1 if dx > 0 else x + dx, y, steps)
            memory[COORDS] = x + dx
        self._clock.spend(costs.PIXEL * steps)

    def _plot_all(self, points: Iterable[tuple[int, int]], recolouring: bool) -> None:
        """For speed: `plot` for points known to be on the screen, with a loop for each usual case."""
        memory, keep, flip, recolour = self._memory, self._keep, self._flip, self._recolour
        if keep is _ALL and not recolouring:
            for x, y in points:
                memory[_PIXEL_ROWS[y] + _COLUMNS[x]] ^= flip[x]
        elif flip is _BITS and not recolouring:
            for x, y in points:
                memory[_PIXEL_ROWS[y] + _COLUMNS[x]] |= flip[x]
        else:
            for x, y in points:
                at = _PIXEL_ROWS[y] + _COLUMNS[x]
                memory[at] = memory[at] & keep[x] ^ flip[x]
                at = _COLOUR_ROWS[y] + _COLUMNS[x]
                memory[at] = recolour[memory[at]]

    def _plot_level(self, left: int, y: int, length: int) -> None:
        """For speed: a level line, with the screen's row of pixels as one number."""
        memory, row = self._memory, slice(_PIXEL_ROWS[y], _PIXEL_ROWS[y] + COLUMNS)
        pixels, line = int.from_bytes(memory[row]), (1 << length) - 1 << 256 - left - length
        pixels = pixels if self._keep is _ALL else pixels & ~line
        memory[row] = (pixels ^ line if self._flip is _BITS else pixels).to_bytes(COLUMNS)
        cells = slice(_COLOUR_ROWS[y] + _COLUMNS[left], _COLOUR_ROWS[y] + _COLUMNS[left + length - 1] + 1)
        memory[cells] = memory[cells].translate(self._recolour)

    def _is_inked(self, y: int, other_y: int) -> bool:
        """Whether all the cells between two heights have the pen's colours already."""
        cells = self._memory[_COLOUR_ROWS[max(y, other_y)] : _COLOUR_ROWS[min(y, other_y)] + COLUMNS]
        return cells.translate(self._recolour) == cells


def _points(x: int, y: int, dx: int, dy: int, steps: int) -> Iterable[tuple[int, int]]:
    return zip(_travel(x, dx, steps), _travel(y, dy, steps))  # noqa: B905 (a keyword makes it much slower)


def _travel(start: int, distance: int, steps: int) -> Iterable[int]:
    """One coordinate after each step of a line, as Bresenham's method spreads `distance` over them."""
    if not distance:
        return repeat(start, steps)
    if distance == steps:
        return range(start + 1, start + steps + 1)
    if distance == -steps:
        return range(start - 1, start - steps - 1, -1)
    origin = start * steps + (steps // 2 if distance > 0 else steps - 1 - steps // 2)
    return map(floordiv, range(origin + distance, origin + distance * (steps + 1), distance), repeat(steps))
