"""Drawing the moves of a circle or an arc gives the ROM's pixels, COORDS and report."""

from itertools import product

import pytest

from tests.arithmetic.operands import Operands, outcome
from tests.rom.calculator import calculator
from zxbasic.arithmetic import PI, arc_steps, circle_steps, multiply, pack, sign
from zxbasic.reports import BasicError, Code


class Plotter:
    """The caller's side of the bargain: PLOT and straight lines."""

    def __init__(self, coords):
        self.pixels = bytearray(6144)
        self.coords = coords

    def circle(self, *operands):
        x, y, moves = circle_steps(*operands)
        if moves is None:
            self.plot(x, y)
        else:
            self.coords = x, y
            self.draw(moves)

    def arc(self, *operands):
        self.draw(arc_steps(*operands, *self.coords))

    def plot(self, x, y):
        if not 0 <= x <= 255:
            raise BasicError(Code.INTEGER_OUT_OF_RANGE)
        self.coords = x, y
        if y > 175:
            raise BasicError(Code.INTEGER_OUT_OF_RANGE)
        row = 175 - y
        self.pixels[row // 64 * 2048 + row % 8 * 256 + row // 8 % 8 * 32 + x // 8] |= 128 >> x % 8

    def draw(self, moves):
        for dx, dy in moves:
            (x, y), length = self.coords, max(abs(dx), abs(dy))
            for step in range(1, length + 1):
                across, up = (sign(d) * ((step * abs(d) + length // 2) // length) for d in (dx, dy))
                self.plot(x + across, (y + up) % 256)


def assert_draws_as_rom(keyword, operands, coords=(7, 9)):
    rom, plotter = calculator(), Plotter(coords)
    expected = outcome(lambda: rom.execute(keyword, *map(pack, operands), coords=coords))
    report = outcome(plotter.circle if keyword == "CIRCLE" else plotter.arc, *operands)
    assert (report, plotter.coords) == (expected, rom.coords), (operands, coords)
    assert plotter.pixels == rom.pixels, (operands, coords)


def test_circles_of_every_whole_radius():
    for radius in range(90):
        assert_draws_as_rom("CIRCLE", (128, 87, radius))


def test_circles_anywhere():
    operands = Operands("circle")
    for _ in range(300):
        radius = operands.between(-2, operands.choice((3, 20, 90)))
        assert_draws_as_rom("CIRCLE", (operands.between(-9, 260), operands.between(-9, 180), radius))


def test_arcs_anywhere():
    operands = Operands("arc")
    for _ in range(200):
        reach, turn = operands.choice((2, 20, 80)), operands.choice((1, 7, 7, 500))
        arc = [operands.between(-limit, limit) for limit in (reach, reach, turn)]
        assert_draws_as_rom("DRAW", arc, coords=(operands.randrange(256), operands.randrange(176)))


@pytest.mark.parametrize("half_turns", [0, 1, -1, 2, 3, 4, 0.5, 59, 189, 1001])
def test_arcs_of_whole_half_turns(half_turns):
    for x, y in product((0, 1, -30, 40), repeat=2):
        assert_draws_as_rom("DRAW", (x, y, multiply(half_turns, PI)), coords=(120, 80))


@pytest.mark.parametrize("keyword", ["CIRCLE", "DRAW"])
def test_wild_operands(keyword):
    operands = Operands(keyword)
    for _ in range(300):
        wild = [operands.choice((operands.number(), operands.between(0, 99))) for _ in range(3)]
        assert_draws_as_rom(keyword, wild, coords=(operands.randrange(256), operands.choice((80, 176, 255))))
