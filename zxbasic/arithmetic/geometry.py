"""CIRCLE and DRAW's arcs, as the straight lines that the ROM draws for them.

Both give *moves*: pairs (dx, dy), each from -255 to 255. The caller draws each in turn from COORDS,
exactly as `DRAW dx,dy` would, and stops at its own report B if a line leaves the screen. Moves are
worked out one at a time, so a report from here also comes after the lines before it are drawn.
"""

from collections.abc import Iterator
from functools import lru_cache
from math import floor
from typing import NamedTuple, TypeAlias

from zxbasic.arithmetic.functions import PI, cos, sin, sqr
from zxbasic.arithmetic.number import Number, floating
from zxbasic.arithmetic.operators import add, divide, multiply, subtract
from zxbasic.arithmetic.rounding import MAX_BYTE, absolute, nearest, round_to_signed_byte, round_unsigned

Move: TypeAlias = tuple[int, int]
_Vector: TypeAlias = tuple[Number, Number]

_MOST_CHORDS = 252
_SCREEN_SIZE = 256
_MOST_GROWTH = 1.0001  # of a chord over the one before; for a huge angle, sin**2 + cos**2 can exceed 1


class _Chords(NamedTuple):
    """The straight lines that stand for a curve: how many, and how far each turns from the last."""

    number: int
    angle: Number
    sine: Number
    cosine: Number
    half_sine: Number


def circle_steps(x: Number, y: Number, radius: Number) -> tuple[int, int, Iterator[Move] | None]:
    """A starting point and the moves for `CIRCLE x,y,radius`.

    Put the point in COORDS without plotting it, then draw the moves. If the moves are None, the
    circle is a dot: PLOT the point instead. The point's y may be as high as 255.
    """
    radius = floating(absolute(radius))
    if radius < 1:
        return _dot(x, y)
    chords = _divide_into_chords(2 * PI, radius)
    half_chord = multiply(radius, chords.half_sine)
    if half_chord < 0.5:
        return _dot(x, y)
    y = subtract(y, half_chord)
    x = add(x, radius)
    pen = round_unsigned(x, MAX_BYTE), round_unsigned(y, MAX_BYTE)
    return *pen, _follow(chords, (0, 2 * half_chord), pen, start=(x, y), end=(x, y))


def arc_steps(x: Number, y: Number, angle: Number, last_x: int, last_y: int) -> Iterator[Move]:
    """The moves for `DRAW x,y,angle`, when COORDS holds `last_x` and `last_y`."""
    plan = _plan_arc(x, y, angle)
    if plan is None:
        return iter([(round_to_signed_byte(x), round_to_signed_byte(y))])
    pen = last_x, last_y
    return _follow(*plan, pen, start=pen, end=(add(x, last_x), add(y, last_y)))


def _dot(x: Number, y: Number) -> tuple[int, int, None]:
    return abs(round_to_signed_byte(x)), abs(round_to_signed_byte(y)), None


def _plan_arc(x: Number, y: Number, angle: Number) -> tuple[_Chords, _Vector] | None:
    """An arc's chords and the first of them, or None if a straight line will do."""
    half_sine = sin(multiply(angle, 0.5))
    if not half_sine:
        return None
    rough_diameter = abs(divide(add(absolute(x), absolute(y)), half_sine))
    if rough_diameter < 1:
        return None
    chords = _divide_into_chords(angle, rough_diameter)
    scale = divide(chords.half_sine, half_sine)
    x, y = multiply(x, scale), multiply(y, scale)
    turn_to_first = multiply(subtract(angle, chords.angle), 0.5)
    across, up = _rotate(x, y, -sin(turn_to_first), cos(turn_to_first))
    return None if add(abs(across), abs(up)) < 1 else (chords, (across, up))


@lru_cache(maxsize=256, typed=True)  # for speed: a program draws many circles of one size
def _divide_into_chords(angle: Number, size: Number) -> _Chords:
    wanted = int(nearest(abs(divide(angle, divide(2.0, sqr(size))))))
    number = min(wanted // 4 * 4 + 4, _MOST_CHORDS)
    turn = divide(angle, number)
    half_sine = sin(multiply(turn, 0.5))
    cosine = -subtract(2 * multiply(half_sine, half_sine), 1.0)
    return _Chords(number, turn, sin(turn), cosine, half_sine)


def _rotate(x: Number, y: Number, sine: Number, cosine: Number) -> _Vector:
    return subtract(multiply(x, cosine), multiply(y, sine)), add(multiply(x, sine), multiply(y, cosine))


def _follow(chords: _Chords, first: _Vector, pen: Move, start: _Vector, end: _Vector) -> Iterator[Move]:
    """Follows the chords from `start`, with a last move to `end` that takes up any drift."""
    moves = _estimate_moves(chords, first, pen, start) or _exact_moves(chords, first, pen, start)
    pen_x, pen_y = pen
    for move in moves:
        yield move
        pen_x += move[0]
        pen_y += move[1]
    yield _distance(pen_x, end[0]), _distance(pen_y & MAX_BYTE, end[1])


def _exact_moves(chords: _Chords, first: _Vector, pen: Move, start: _Vector) -> Iterator[Move]:
    (across, up), (x, y), (pen_x, pen_y) = first, start, pen
    for chord in range(chords.number - 1):
        if chord:
            across, up = _rotate(across, up, chords.sine, chords.cosine)
        x, y = add(x, across), add(y, up)
        dx, dy = _distance(pen_x, x), _distance(pen_y, y)
        yield dx, dy
        pen_x, pen_y = pen_x + dx, pen_y + dy & MAX_BYTE  # a line from y=255 can wrap round to 0


def _estimate_moves(chords: _Chords, first: _Vector, pen: Move, start: _Vector) -> list[Move] | None:
    """For speed: the moves of `_exact_moves`, worked out in plain doubles. None if any is in doubt.

    Each of the ROM's rotations errs by under 8 parts in 2**32 of the chord, and each addition by 2
    parts in 2**32 of the position. `drift` bounds the sum of these, so a corner that is further than
    that from a pixel's edge is in the same pixel for the ROM.
    """
    chord, turn, position = complex(*first), complex(chords.cosine, chords.sine), complex(*start)
    if abs(turn) > _MOST_GROWTH:
        return None
    drift = (chords.number + 1) * (chords.number * abs(chord) + _SCREEN_SIZE) * 2.0**-29
    safe_distance = 0.5 - drift
    pen_x, pen_y = pen
    moves = []
    for _ in range(chords.number - 1):
        position += chord
        chord *= turn
        x, y = position.real, position.imag
        pixel_x, pixel_y = floor(x + 0.5), floor(y + 0.5)
        is_in_doubt = abs(x - pixel_x) > safe_distance or abs(y - pixel_y) > safe_distance
        if is_in_doubt or not 0 <= pixel_x | pixel_y <= MAX_BYTE:
            return None
        moves.append((pixel_x - pen_x, pixel_y - pen_y))
        pen_x, pen_y = pixel_x, pixel_y
    return moves


def _distance(pen: int, target: Number) -> int:
    return round_to_signed_byte(subtract(target, pen))
