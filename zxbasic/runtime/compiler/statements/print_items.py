"""The items of PRINT, LPRINT and INPUT. PLOT, DRAW and CIRCLE take the colour items too."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from zxbasic.arithmetic import format_number
from zxbasic.language import ast
from zxbasic.language.keywords import BY_WORD
from zxbasic.language.traits import Rounding
from zxbasic.runtime.compiler.expressions import Compiler
from zxbasic.runtime.compiler.plans import Shortcut
from zxbasic.runtime.compiler.terms import Apply, Constant, Term, pure
from zxbasic.runtime.routines.output.channels import Channels
from zxbasic.runtime.routines.output.colours import CONTROL_CODES, is_plain
from zxbasic.runtime.routines.output.fast_print import FastPrint
from zxbasic.runtime.timing import costs
from zxbasic.runtime.timing.numbers import printing_cost


@dataclass(eq=False, repr=False)
class PrintItems:
    """Makes a term for each item, which sends it down the current channel."""

    channels: Channels
    fast_print: FastPrint

    def terms(self, compiler: Compiler, items: Sequence[ast.Item]) -> Iterator[Term]:
        output = self.fast_print
        for index, item in enumerate(items):
            compiler.cost += _cost_of(item)
            more = [Constant(True)] if _is_text(item) and _is_text_next(items, index + 1) else []
            match item:
                case ast.Control(";"):
                    pass
                case ast.Control(","):
                    yield Apply(output.comma, *more)
                case ast.Control("'"):
                    yield Apply(output.new_line)
                case ast.Control("AT", operands):
                    yield Apply(output.at, *compiler.operands(BY_WORD["AT"], operands))
                case ast.Control("TAB", operands):
                    yield Apply(output.tab, *compiler.operands(BY_WORD["TAB"], operands), *more)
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
                    if not (isinstance(text, Constant) and self.channels.is_printable_here(text.value)):
                        yield Apply(output.write, text, *more)
                    elif more or len(text.value) != 1:
                        yield Apply(output.print, text, *more)
                    else:
                        yield Apply(output.print_one, text)
                case _:
                    digits = pure(format_number, compiler.expression(item), cost=printing_cost)
                    yield Apply(output.print, digits, *more)

    def sprite(self, steps: Sequence[Term]) -> Shortcut | None:
        """For speed: a shortcut, if the steps begin with AT, any constant colours, and constant text."""
        output, items = self.fast_print, []
        if not _calls(steps[0], output.at):
            return None
        for index in range(1, len(steps)):
            match _constant_operands(steps[index], output.colour, output.print, output.print_one):
                case [int(control), int(value)] if is_plain(control, value):
                    items.append((control, value))
                case [bytes(text)] if text:
                    ends_line = index + 1 < len(steps) and _calls(steps[index + 1], output.new_line)
                    return Shortcut(output.sprite(items, text, ends_line), index + 1 + ends_line)
                case _:
                    break
        return None


def _calls(step: Term, *functions: object) -> bool:
    return isinstance(step, Apply) and step.function in functions


def _constant_operands(step: Term, *functions: object) -> list[object] | None:
    """The values that a step passes to one of the functions, if it calls one and they are all constants."""
    if not (isinstance(step, Apply) and _calls(step, *functions)):
        return None
    values = [operand.value for operand in step.operands if isinstance(operand, Constant)]
    return values if len(values) == len(step.operands) else None


def _is_text(item: ast.Item) -> bool:
    """Whether it prints characters or spaces."""
    if isinstance(item, ast.Control):
        return item.keyword in (",", "TAB")
    return not isinstance(item, ast.Group | ast.Ask)


def _is_text_next(items: Sequence[ast.Item], start: int) -> bool:
    """Whether the next item, after any semicolons, is text whose value cannot depend on the screen."""
    for index in range(start, len(items)):
        item = items[index]
        if not (isinstance(item, ast.Control) and item.keyword == ";"):
            return _is_text(item) and _only_calculates(item)
    return False


def _only_calculates(node: ast.Node) -> bool:
    match node:
        case ast.String() | ast.Number() | ast.Variable():
            return True
        case ast.FnCall():
            return False
        case ast.Unary(word) | ast.Call(word) if word != "-" and not BY_WORD[word].is_pure:
            return False
    return all(map(_only_calculates, ast.children(node)))


def _cost_of(item: ast.Item) -> float:
    if isinstance(item, ast.Group | ast.Ask):
        return 0.0
    if isinstance(item, ast.Control):
        return costs.PRINT_ITEMS[item.keyword]
    return costs.PRINT_ITEMS["string" if ast.is_string(item) else "number"]
