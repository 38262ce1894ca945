"""The pen's quick ways to draw a line must leave the same bytes as plotting it a point at a time."""

from random import Random

import pytest

from zxbasic import sysvars as sv
from zxbasic.machine.clock import Clock
from zxbasic.machine.display import DISPLAY, DISPLAY_END, DISPLAY_SIZE, PLOT_HEIGHT
from zxbasic.machine.memory import SIZE
from zxbasic.runtime.routines.output.pen import Pen, _along_line, _starting_error


@pytest.mark.parametrize("steps", [1, 2, 3, 7, 100, 127, 128, 251, 253, 254, 255])
def test_the_coordinates_of_every_slope(steps):
    for distance in range(-steps, steps + 1):
        start, ahead = 255 * (distance < 0), _starting_error(distance, steps)
        wanted = [start + (ahead + distance * step) // steps for step in range(1, steps + 1)]
        assert list(_along_line(start, distance, steps)) == wanted, distance


def test_random_lines():
    r = Random(1)
    for _ in range(1000):
        memory = bytearray(SIZE)
        memory[DISPLAY:DISPLAY_END] = r.choice([r.randbytes(DISPLAY_SIZE), b"8" * DISPLAY_SIZE])
        memory[sv.ATTR_T : sv.P_FLAG + 1] = r.choice([56, r.randrange(256)]), *r.randbytes(2)
        x, y = memory[sv.COORDS : sv.COORDS + 2] = r.randrange(256), r.randrange(PLOT_HEIGHT)
        dx = (r.randrange(256) - x) // r.choice([1, 1, 20])
        dy = (r.choice([y, *r.sample(range(PLOT_HEIGHT), 4)]) - y) // r.choice([1, 1, 20])
        plotted = memory.copy()
        Pen(memory, Clock(), lambda: None).line(dx, dy)
        Pen(plotted, Clock(), lambda: None)._plot_to_edge(x, y, dx, dy)
        is_same = memory == plotted
        assert is_same, (x, y, dx, dy)
