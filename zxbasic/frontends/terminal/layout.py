"""Where the screen, its border and the panel of hints go in a terminal of a given size."""

from typing import NamedTuple

from zxbasic.frontends.terminal.glyphs import Zoom
from zxbasic.machine.display import COLUMNS, ROWS

ZOOMS = (Zoom(4, 2), Zoom(2, 1), Zoom(1, 1))  # at the largest, a braille dot is a pixel
PANEL_ROWS = 2  # when it is under the screen
PANEL_COLUMNS = 12  # the least, when it is beside it


class Box(NamedTuple):
    """A rectangle of the terminal, counted from 0."""

    left: int
    top: int
    width: int
    height: int


class Layout(NamedTuple):
    zoom: Zoom
    screen: Box
    border: Box
    panel: Box
    fits: bool


def lay_out(width: int, height: int) -> Layout:
    """The largest picture that fits. The panel goes under it if there is room, and otherwise beside it."""
    fitting = [zoom for zoom in ZOOMS if COLUMNS * zoom.columns <= width and ROWS * zoom.rows <= height]
    zoom = fitting[0] if fitting else ZOOMS[-1]
    across, down = min(width, COLUMNS * zoom.columns), min(height, ROWS * zoom.rows)

    under = height - down >= PANEL_ROWS
    beside = not under and width - across >= PANEL_COLUMNS
    spare_columns, spare_rows = width - across - PANEL_COLUMNS * beside, height - down - PANEL_ROWS * under
    side, edge = min(spare_columns // 2, 2 * zoom.columns), min(spare_rows // 2, 2 * zoom.rows)
    if beside:
        side = min(side, 1 + (spare_columns > 8))

    border = Box(0, 0, across + 2 * side, down + 2 * edge)
    if under:
        border = border._replace(left=(width - border.width) // 2)
        panel = Box(border.left, border.height, width - border.left, PANEL_ROWS)
    else:
        panel = Box(border.width + 1, 0, (width - border.width - 1) * beside, height * beside)
    screen = Box(border.left + side, edge, across, down)
    return Layout(zoom, screen, border, panel, bool(fitting))
