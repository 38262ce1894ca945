"""PLOT, DRAW and CIRCLE."""

from collections.abc import Callable, Iterable
from types import MethodType
from typing import TYPE_CHECKING

from zxbasic.arithmetic import Number, arc_steps, circle_steps, round_to_signed_byte
from zxbasic.language import ast
from zxbasic.machine.sysvars import COORDS
from zxbasic.runtime.compiler.expressions import Compiler
from zxbasic.runtime.compiler.plans import Plan, Steps
from zxbasic.runtime.compiler.statements.printing import print_items
from zxbasic.runtime.compiler.statements.registry import plans
from zxbasic.runtime.compiler.terms import COORDINATE, Apply, Constant, Term, bound
from zxbasic.runtime.routines.output.pen import Pen
from zxbasic.runtime.state.program import Statement
from zxbasic.runtime.timing import costs

if TYPE_CHECKING:
    from zxbasic.runtime.execution.runtime import Runtime


@plans("PLOT", "DRAW", "CIRCLE")
def plan_drawing(compiler: Compiler, _: Statement, node: ast.Draw) -> Plan:
    pen = compiler.rt.pen
    colours = [*print_items(compiler, node.colours)]
    stray_sources = compiler.stray_sources
    shape, arguments = _shape(compiler, node)
    if compiler.stray_sources > stray_sources:  # STR$ resets the temporary colours, so the pen waits
        return Steps(
            Apply(pen.reset_colours),
            *colours,
            bound(_take_colours_and_draw, pen, Constant(shape), *arguments),
        )
    colouring = (
        [Apply(pen.reset_colours), *colours, Apply(pen.take_colours)]
        if colours
        else [Apply(pen.take_permanent_colours)]
    )
    return Steps(*colouring, Apply(shape, *arguments))


def _shape(compiler: Compiler, node: ast.Draw) -> tuple[Callable[..., None], list[Term]]:
    rt = compiler.rt
    if node.keyword == "PLOT":
        return rt.pen.plot, compiler.arguments(node.arguments, (COORDINATE, COORDINATE))
    draw = circle if node.keyword == "CIRCLE" else line if len(node.arguments) == 2 else arc
    return MethodType(draw, rt), compiler.arguments(node.arguments)


def _take_colours_and_draw(pen: Pen, shape: Callable[..., None], *arguments: Number) -> None:
    pen.take_colours()
    shape(*arguments)


def line(rt: "Runtime", x: Number, y: Number) -> None:
    """DRAW x,y."""
    dx, dy = _distance(rt, x), _distance(rt, y)
    across, up = abs(dx), abs(dy)
    # The ROM finds a pixel's bit by shifting, from 0 to 7 places. Only an upright line keeps to one bit.
    half_shifts = 7 * max(across, up) if dx else 2 * (rt.memory[COORDS] & 7) * up
    rt.clock.work += costs.HALF_SHIFT * half_shifts + costs.DIAGONAL_STEP * min(across, up)
    rt.pen.line(dx, dy)


def _distance(rt: "Runtime", number: Number) -> int:
    if type(number) is int and -256 < number < 256:
        return number
    rt.clock.work += costs.ROUNDING + costs.NEGATIVE_TRUNCATION * (number < -0.5)
    return round_to_signed_byte(number)


def circle(rt: "Runtime", x: Number, y: Number, radius: Number) -> None:
    start_x, start_y, moves = circle_steps(x, y, radius)
    if moves is None:
        rt.pen.plot(start_x, start_y)
        return
    rt.clock.spend(costs.CIRCLE)
    rt.memory[COORDS], rt.memory[COORDS + 1] = start_x, start_y
    _draw_chords(rt, moves)


def arc(rt: "Runtime", x: Number, y: Number, angle: Number) -> None:
    """DRAW x,y,angle."""
    rt.clock.spend(costs.ARC if angle else costs.STRAIGHT_ARC)
    _draw_chords(rt, arc_steps(x, y, angle, rt.memory[COORDS], rt.memory[COORDS + 1]))


def _draw_chords(rt: "Runtime", moves: Iterable[tuple[int, int]]) -> None:
    for dx, dy in moves:
        rt.clock.work += costs.CHORD + costs.NEGATIVE_TRUNCATION * ((dx < 0) + (dy < 0))
        rt.pen.line(dx, dy)
