"""The items of PRINT, LPRINT and INPUT. PLOT, DRAW and CIRCLE take the colour items too."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from zxbasic.arithmetic import format_number
from zxbasic.language import ast
from zxbasic.language.keywords import BY_WORD
from zxbasic.language.traits import Rounding
from zxbasic.runtime.compiler.expressions import Compiler
from zxbasic.runtime.compiler.terms import Apply, Constant, Term, pure
from zxbasic.runtime.routines.output.channels import Channels, is_printable
from zxbasic.runtime.routines.output.colours import CONTROL_CODES
from zxbasic.runtime.routines.output.fast_print import FastPrint
from zxbasic.runtime.timing import costs
from zxbasic.runtime.timing.numbers import printing_cost


@dataclass(eq=False, repr=False)
class PrintItems:
    """Makes a term for each item, which sends it down the current channel."""

    channels: Channels
    fast_print: FastPrint

    def terms(self, compiler: Compiler, items: Iterable[ast.Item]) -> Iterator[Term]:
        output = self.fast_print
        for item in items:
            compiler.cost += _cost_of(item)
            match item:
                case ast.Control(";"):
                    pass
                case ast.Control(","):
                    yield Apply(output.comma)
                case ast.Control("'"):
                    yield Apply(output.new_line)
                case ast.Control("AT" | "TAB" as word, operands):
                    move = output.at if word == "AT" else output.tab
                    yield Apply(move, *compiler.operands(BY_WORD[word], operands))
                case ast.Control("#", (stream,)):
                    yield Apply(self.channels.open, compiler.rounded(stream, Rounding.BYTE))
                case ast.Control(word, operands):
                    control = Constant(CONTROL_CODES[word])
                    yield Apply(output.colour, control, *compiler.operands(BY_WORD[word], operands))
                case ast.Group(inner):
                    yield from self.terms(compiler, inner)
                case ast.Ask():
                    raise AssertionError(item)
                case _ if ast.is_string(item):
                    text = compiler.expression(item)
                    is_plain = isinstance(text, Constant) and is_printable(text.value)
                    yield Apply(output.print if is_plain else output.write, text)
                case _:
                    digits = pure(format_number, compiler.expression(item), cost=printing_cost)
                    yield Apply(output.print, digits)


def _cost_of(item: ast.Item) -> float:
    if isinstance(item, ast.Group | ast.Ask):
        return 0.0
    if isinstance(item, ast.Control):
        return costs.PRINT_ITEMS[item.keyword]
    return costs.PRINT_ITEMS["string" if ast.is_string(item) else "number"]
