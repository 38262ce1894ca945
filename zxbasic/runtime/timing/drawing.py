"""The costs that depend on a line's length and direction, besides the pen's time for each pixel."""

from zxbasic.arithmetic import Number, round_to_signed_byte
from zxbasic.reports import BasicError
from zxbasic.runtime.timing import costs


def line_cost(x: Number, y: Number, from_x: int) -> float:
    """DRAW x,y. If a distance is out of range, this is the time up to the report."""
    if type(x) is not int or type(y) is not int or not (-256 < x < 256 and -256 < y < 256):
        return _cost_with_rounding(x, y, from_x)
    across, up = abs(x), abs(y)
    longer, shorter = (across, up) if across > up else (up, across)
    # The ROM finds a pixel's bit by shifting, from 0 to 7 places. Only an upright line keeps to one bit.
    half_shifts = 7 * longer if across else 2 * (from_x & 7) * up
    return costs.HALF_SHIFT * half_shifts + costs.DIAGONAL_STEP * shorter


def _cost_with_rounding(x: Number, y: Number, from_x: int) -> float:
    cost, rounded = 0.0, []
    for distance in (x, y):
        if type(distance) is not int or not -256 < distance < 256:
            cost += costs.ROUNDING + costs.NEGATIVE_TRUNCATION * (distance < -0.5)
        try:
            rounded.append(round_to_signed_byte(distance))
        except BasicError:
            return cost
    return cost + line_cost(rounded[0], rounded[1], from_x)


def chord_cost(dx: int, dy: int) -> float:
    """Working out one of the straight lines that make up a circle or an arc."""
    return costs.CHORD + costs.NEGATIVE_TRUNCATION * ((dx < 0) + (dy < 0))
