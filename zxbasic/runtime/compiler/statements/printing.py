"""PRINT, LPRINT, LIST, LLIST, CLS, COPY, the colour statements, and streams."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from zxbasic.arithmetic import Number
from zxbasic.language import ast
from zxbasic.machine import display
from zxbasic.machine import sysvars as sv
from zxbasic.machine.memory import CHANNEL_OFFSETS, FIRST_STREAMS, set_word, stream_address
from zxbasic.reports import BasicError, Code
from zxbasic.runtime.compiler.expressions import Compiler
from zxbasic.runtime.compiler.functions import digits
from zxbasic.runtime.compiler.plans import Plan, Steps
from zxbasic.runtime.compiler.statements.registry import command, plans
from zxbasic.runtime.compiler.terms import BYTE, COORDINATE, WORD, Apply, Constant, Term, bound
from zxbasic.runtime.routines.output import colours
from zxbasic.runtime.routines.output.channels import LAST_STREAM, PRINTER_STREAM, SCREEN_STREAM
from zxbasic.runtime.routines.output.listing import list_from
from zxbasic.runtime.state.program import Statement
from zxbasic.runtime.timing import costs

if TYPE_CHECKING:
    from zxbasic.runtime.execution.runtime import Runtime

_SEPARATORS = (";", ",", "'")


@plans("PRINT", "LPRINT")
def plan_print(compiler: Compiler, _: Statement, node: ast.Print) -> Plan:
    rt = compiler.rt
    steps = [Apply(rt.fast_print.begin) if node.keyword == "PRINT" else bound(_open_printer, rt)]
    last = node.items[-1] if node.items else None
    ends_line = not (isinstance(last, ast.Control) and last.keyword in _SEPARATORS)
    return Steps(*steps, *print_items(compiler, [*node.items, *[ast.Control("'")] * ends_line]))


def print_items(compiler: Compiler, items: Iterable[ast.Item]) -> Iterator[Term]:
    channels, fast_print = compiler.rt.channels, compiler.rt.fast_print
    for item in items:
        compiler.cost += _cost_of(item)
        match item:
            case ast.Control(";"):
                pass
            case ast.Control(","):
                yield Apply(fast_print.comma)
            case ast.Control("'"):
                yield Apply(fast_print.new_line)
            case ast.Control("AT", place):
                yield Apply(fast_print.at, *compiler.arguments(place, (COORDINATE, COORDINATE)))
            case ast.Control("TAB", (column,)):
                yield Apply(fast_print.tab, compiler.whole(column, WORD))
            case ast.Control("#", (stream,)):
                yield Apply(channels.open, compiler.whole(stream, BYTE), reads_clock=True)
            case ast.Control(colour, (value,)):
                yield Apply(
                    fast_print.colour, Constant(colours.CONTROL_CODES[colour]), compiler.whole(value, BYTE)
                )
            case ast.Group(inner):
                yield from print_items(compiler, inner)
            case ast.Control() | ast.Ask():
                raise AssertionError(item)
            case _ if ast.is_string(item):
                yield Apply(fast_print.write, compiler.expression(item))
            case _:
                yield bound(_print_number, compiler.rt, compiler.expression(item))


def _cost_of(item: ast.Item) -> float:
    if isinstance(item, ast.Group | ast.Ask):
        return 0.0
    if isinstance(item, ast.Control):
        return costs.PRINT_ITEMS[item.keyword]
    return costs.PRINT_ITEMS["string" if ast.is_string(item) else "number"]


def _print_number(rt: "Runtime", number: Number) -> None:
    rt.fast_print.write(digits(rt, number))


def _open_printer(rt: "Runtime") -> None:
    rt.channels.open(PRINTER_STREAM)
    rt.channels.device.reset_colours()


@plans("LIST", "LLIST")
def plan_list(compiler: Compiler, _: Statement, node: ast.List) -> Plan:
    rt = compiler.rt
    streams: list[Term] = [Constant(SCREEN_STREAM if node.keyword == "LIST" else PRINTER_STREAM)]
    if node.stream:
        streams.append(compiler.whole(node.stream, BYTE))
    line = compiler.whole(node.line, WORD) if node.line else Constant(0)
    return Steps(
        *(Apply(rt.channels.open, stream, reads_clock=True) for stream in streams), bound(list_from, rt, line)
    )


@plans(*colours.CONTROL_CODES)
def plan_colour(compiler: Compiler, _: Statement, node: ast.Command) -> Plan:
    control = Constant(colours.CONTROL_CODES[node.keyword])
    return Steps(bound(set_colour, compiler.rt, control, compiler.whole(node.arguments[0], BYTE)))


def set_colour(rt: "Runtime", control: int, value: int) -> None:
    """INK, PAPER, FLASH, BRIGHT, INVERSE or OVER as a statement of its own."""
    rt.channels.leave_lower()
    colours.use_permanent(rt.memory)
    rt.channels.colour(control, value)
    colours.make_permanent(rt.memory)


@command("BORDER", BYTE)
def border(rt: "Runtime", colour: int) -> None:
    """The lower screen takes the border's colour as its paper, with an ink that shows on it."""
    if colour > 7:
        raise BasicError(Code.INVALID_COLOUR)
    rt.ports.set_border(colour)
    rt.memory[sv.BORDCR] = colour << 3 | (7 if colour < 4 else 0)


@command("CLS")
def cls(rt: "Runtime") -> None:
    rt.channels.clear_screen()


@command("COPY")
def copy(rt: "Runtime") -> None:
    """Print the top 22 rows of the screen. Anything left in the printer's buffer is lost."""
    memory = rt.memory
    rows = [bytes(memory[at : at + display.COLUMNS]) for at in display.LINE_ADDRESSES[: display.PLOT_HEIGHT]]
    text = display.read_text(bytes(memory[display.DISPLAY : display.DISPLAY_END]))
    rt.printer.feed(rows, text[: display.PLOT_HEIGHT // 8])
    rt.channels.clear_buffer()


@command("OPEN #", BYTE)
def open_stream(rt: "Runtime", stream: int, channel: bytes) -> None:
    if stream > LAST_STREAM:
        raise BasicError(Code.INVALID_STREAM)
    if channel.upper() not in (b"K", b"S", b"P"):
        raise BasicError(Code.INVALID_FILE_NAME)
    _attach(rt, stream, CHANNEL_OFFSETS[channel.upper().decode()])


@command("CLOSE #", BYTE)
def close_stream(rt: "Runtime", stream: int) -> None:
    """Streams 0 to 3 go back to their first channels. The ROM may crash on one that is not open."""
    if stream > LAST_STREAM:
        raise BasicError(Code.INVALID_STREAM)
    _attach(rt, stream, CHANNEL_OFFSETS[FIRST_STREAMS[stream]] if stream in FIRST_STREAMS else 0)


def _attach(rt: "Runtime", stream: int, offset: int) -> None:
    set_word(rt.memory, stream_address(stream), offset)
    rt.channels.take_back()


@command("CAT")
@command("ERASE")
@command("FORMAT")
@command("MOVE")
def microdrive(rt: "Runtime", *_: bytes) -> None:
    raise BasicError(Code.INVALID_STREAM)
