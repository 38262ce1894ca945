"""For speed: `AT y,x;INK 2;"*"` and the like, which is how games draw, as one call.

A *sprite* here is fixed text in fixed colours, with or without a new line after it. All that depends only on
those is worked out once.
"""

from collections.abc import Callable, Iterable

from zxbasic.language.charset import FIRST_BLOCK, FIRST_UDG
from zxbasic.machine.clock import Clock
from zxbasic.machine.display import COLUMNS, ROW_ADDRESSES, ROWS
from zxbasic.machine.font import FONT_ADDRESS
from zxbasic.machine.sysvars import (
    AFTER_SPACE,
    ATTR_T,
    CHARS,
    DF_CC,
    DF_SZ,
    FLAGS,
    MASK_T,
    P_FLAG,
    S_POSN,
    UDG,
)
from zxbasic.runtime.routines.output import colours
from zxbasic.runtime.routines.output.channels import Channels
from zxbasic.runtime.routines.output.devices import LEFT_EDGE
from zxbasic.runtime.routines.output.glyphs import Glyphs
from zxbasic.runtime.routines.output.transcript import MOVE, NEWLINE
from zxbasic.runtime.timing import costs

_S_POSN_ROW, _DF_CC_PAGE, _CHARS_PAGE, _UDG_PAGE = S_POSN + 1, DF_CC + 1, CHARS + 1, UDG + 1
_ROM_FONT_PAGE, _SYSTEM_PAGE = (FONT_ADDRESS >> 8) - 1, DF_CC >> 8


def sprite_printer(
    memory: bytearray,
    clock: Clock,
    channels: Channels,
    glyphs: Glyphs,
    items: Iterable[tuple[int, int]],
    text: bytes,
    ends_line: bool,
) -> Callable[[int, int], bool]:
    """A function that prints at a row and a column. In any unusual case it does nothing, and gives False.

    `items` are the colour items, each a control code and a value that `colours.is_plain` accepts.
    """
    upper, count, code = channels.upper, len(text), text[0]
    record, recorded = upper.record, bytes([MOVE]) + text + bytes([NEWLINE]) * ends_line
    letters = [each for each in text if not FIRST_BLOCK <= each < FIRST_UDG]
    flags_kept, flags_set = (~AFTER_SPACE & 255, AFTER_SPACE * (letters[-1] == 32)) if letters else (255, 0)
    cost = costs.POSITION + costs.CHARACTER * count + costs.BLOCK * (count - len(letters))
    cost += costs.NEW_ROW * ends_line
    kept, added, last_column = 255, 0, COLUMNS - count
    for control, value in items:
        item_keeps, item_adds, *_ = colours.effect(control, value)
        kept, added, cost = kept & item_keeps, added & item_keeps | item_adds, cost + costs.COLOUR

    def print_sprite(row: int, column: int) -> bool:
        if row > 21 or column > last_column or channels.plain_screen is not upper:
            return False
        if clock.work + cost >= clock.due:
            return False
        if memory[DF_SZ] != 2 or (kept != 255 and (memory[MASK_T] or memory[P_FLAG])):
            return False
        if memory[_UDG_PAGE] <= _SYSTEM_PAGE or _ROM_FONT_PAGE < memory[_CHARS_PAGE] <= _SYSTEM_PAGE:
            return False  # the shapes may lie among the system variables, which printing changes as it goes
        address = ROW_ADDRESSES[row] + column
        if kept != 255:
            memory[ATTR_T] = memory[ATTR_T] & kept | added
        if count == 1:
            glyphs.draw_one(address, code)
        else:
            glyphs.draw(address, text)
        if ends_line:
            address = ROW_ADDRESSES[row + 1]
            memory[S_POSN], memory[_S_POSN_ROW] = LEFT_EDGE, ROWS - 1 - row
        else:
            address += count
            memory[S_POSN], memory[_S_POSN_ROW] = LEFT_EDGE - column - count, ROWS - row
        memory[DF_CC], memory[_DF_CC_PAGE] = address & 255, address >> 8
        memory[FLAGS] = memory[FLAGS] & flags_kept | flags_set
        record.extend(recorded)
        clock.work += cost
        return True

    return print_sprite
