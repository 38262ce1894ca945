"""PLOT, DRAW and CIRCLE."""

from collections.abc import Callable, Iterable

from zxbasic.arithmetic import Number, arc_steps, circle_steps, round_to_signed_byte
from zxbasic.language import ast
from zxbasic.language.keywords import Effect
from zxbasic.machine.clock import Clock
from zxbasic.runtime import MachinePart
from zxbasic.runtime.expressions.terms import Apply, Cost, Term
from zxbasic.runtime.expressions.translator import Translator
from zxbasic.runtime.routines.output.pen import Pen
from zxbasic.runtime.state.lines import Statement
from zxbasic.runtime.statements.plans import Plan, Steps, plans
from zxbasic.runtime.statements.printing import PrintItems
from zxbasic.runtime.timing import costs
from zxbasic.runtime.timing.formulas import chord_cost, line_cost
from zxbasic.sysvars import COORDS


class DrawingStatements(MachinePart):
    """DRAW and CIRCLE, made of the pen's lines. PLOT has no method here, since it is just `Pen.plot`."""

    memory: bytearray
    clock: Clock
    pen: Pen
    print_items: PrintItems

    def line(self, x: Number, y: Number) -> None:
        """DRAW x,y: a straight line to the point that is x to the right of the last one, and y above it."""
        self.pen.line(round_to_signed_byte(x), round_to_signed_byte(y))

    def arc(self, x: Number, y: Number, angle: Number) -> None:
        """DRAW x,y,angle: part of a circle to the same point, turning left through the angle."""
        self.clock.spend(costs.ARC if angle else costs.STRAIGHT_ARC)
        self._draw_chords(arc_steps(x, y, angle, self.memory[COORDS], self.memory[COORDS + 1]))

    def circle(self, x: Number, y: Number, radius: Number) -> None:
        """CIRCLE x,y,radius. A very small one is a single point."""
        start_x, start_y, chords = circle_steps(x, y, radius)
        if chords is None:
            self.pen.plot(start_x, start_y)
            return
        self.clock.spend(costs.CIRCLE)
        self.memory[COORDS], self.memory[COORDS + 1] = start_x, start_y
        self._draw_chords(chords)

    def _draw_chords(self, chords: Iterable[tuple[int, int]]) -> None:
        for dx, dy in chords:
            self.clock.work += chord_cost(dx, dy)
            self.pen.line(dx, dy)

    @plans("PLOT", "DRAW", "CIRCLE")
    def plan_drawing(self, translator: Translator, statement: Statement, node: ast.Draw) -> Plan:
        """Set the pen's colours from the permanent ones and any colour items, then draw."""
        pen, effects = self.pen, statement.traits.effects
        draw: Callable[..., None] = self.arc if node.keyword == "DRAW" else self.circle
        if node.keyword == "PLOT":
            draw = pen.plot
        cost: Cost | None = None
        if node.keyword == "DRAW" and len(node.arguments) == 2:
            draw, cost = self.line, lambda x, y: line_cost(x, y, self.memory[COORDS])
        colours = [_step(pen.reset_colours), *self.print_items.terms(translator, node.colours)]
        stray_sources = translator.stray_sources
        operands = translator.operands(statement.traits, node.arguments)

        def take_colours_and_draw(*values: Number) -> None:
            pen.take_colours()
            draw(*values)

        if translator.stray_sources > stray_sources:  # an operand's STR$ would reset the colours
            return Steps(*colours, Apply(take_colours_and_draw, *operands, effects=effects, cost=cost))
        first = [*colours, _step(pen.take_colours)] if node.colours else [_step(pen.take_permanent_colours)]
        return Steps(*first, Apply(draw, *operands, effects=effects, cost=cost))


def _step(action: Callable[[], None]) -> Term:
    return Apply(action, effects=Effect.CHANGES)
