"""PRINT, LPRINT, LIST, LLIST, CLS, COPY, the colour statements, and streams."""

from collections.abc import Iterator, Sequence

from zxbasic import sysvars as sv
from zxbasic.arithmetic import format_number
from zxbasic.language import ast
from zxbasic.language.keywords import BY_WORD, Effect, Rounding
from zxbasic.machine import display
from zxbasic.machine.memory import CHANNEL_OFFSETS, FIRST_STREAMS, set_word, stream_address
from zxbasic.machine.ports import Ports
from zxbasic.machine.printer import Printer
from zxbasic.reports import BasicError, Code
from zxbasic.runtime import MachinePart
from zxbasic.runtime.expressions.terms import Apply, Constant, Term, pure
from zxbasic.runtime.expressions.translator import Translator
from zxbasic.runtime.routines.output import colours
from zxbasic.runtime.routines.output.channels import (
    LAST_STREAM,
    PRINTER_STREAM,
    SCREEN_STREAM,
    Channels,
    Printout,
)
from zxbasic.runtime.routines.output.colours import CONTROL_CODES
from zxbasic.runtime.routines.output.listing import Lister
from zxbasic.runtime.state.lines import Statement
from zxbasic.runtime.statements.plans import Plan, Steps, command, plans
from zxbasic.runtime.suspension import if_suspended
from zxbasic.runtime.timing import costs
from zxbasic.runtime.timing.formulas import printing_cost


class PrintItems(MachinePart):
    """Makes a term for each item of PRINT, LPRINT or INPUT, which sends it down the current channel.

    PLOT, DRAW and CIRCLE use it for their colour items.
    """

    channels: Channels
    printout: Printout

    def terms(self, translator: Translator, items: Sequence[ast.Item]) -> Iterator[Term]:
        output = self.printout
        for index, item in enumerate(items):
            translator.cost += _cost_of(item)
            # For speed, an item is told if text follows it, so that the two can be drawn together.
            more = [Constant(True)] if _is_text(item) and _is_text_next(items, index + 1) else []
            match item:
                case ast.Control(";"):
                    pass
                case ast.Control(","):
                    yield Apply(output.comma, *more)
                case ast.Control("'"):
                    yield Apply(output.new_line)
                case ast.Control("AT", operands):
                    yield Apply(output.at, *translator.operands(BY_WORD["AT"], operands))
                case ast.Control("TAB", operands):
                    yield Apply(output.tab, *translator.operands(BY_WORD["TAB"], operands), *more)
                case ast.Control("#", (stream,)):
                    yield Apply(self.channels.open, translator.rounded(stream, Rounding.BYTE))
                case ast.Control(word, operands):
                    control = Constant(CONTROL_CODES[word])
                    yield Apply(output.colour, control, *translator.operands(BY_WORD[word], operands))
                case ast.Group(inner):
                    yield from self.terms(translator, inner)
                case ast.Ask():
                    raise AssertionError(item)
                case _ if ast.is_string(item):
                    text = translator.expression(item)
                    if not (isinstance(text, Constant) and self.channels.is_printable_here(text.value)):
                        yield Apply(output.write, text, *more)
                    elif more or len(text.value) != 1:
                        yield Apply(output.print, text, *more)
                    else:
                        yield Apply(output.print_one, text)
                case _:
                    digits = pure(format_number, translator.expression(item), cost=printing_cost)
                    yield Apply(output.print, digits, *more)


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


_SEPARATORS = (";", ",", "'")


class PrintingStatements(MachinePart):
    """The statements that send characters down a channel, or choose where they go and how they look."""

    memory: bytearray
    ports: Ports
    printer: Printer
    channels: Channels
    printout: Printout
    lister: Lister
    print_items: PrintItems

    @plans("PRINT", "LPRINT")
    def plan_print(self, translator: Translator, _: Statement, node: ast.Print) -> Plan:
        """Open the channel, print the items, and start a new line unless the last is a separator."""
        begin = self.printout.begin if node.keyword == "PRINT" else self._open_printer
        items = list(node.items)
        if not (items and isinstance(items[-1], ast.Control) and items[-1].keyword in _SEPARATORS):
            items.append(ast.Control("'"))
        opening = Apply(begin, effects=Effect.CHANGES | Effect.KEYS)  # opening channel K drops a waiting key
        return Steps(opening, *self.print_items.terms(translator, items))

    def _open_printer(self) -> None:
        self.channels.open(PRINTER_STREAM)
        self.channels.device.reset_colours()

    @plans("LIST", "LLIST")
    def plan_list(self, translator: Translator, _: Statement, node: ast.List) -> Plan:
        streams: list[Term] = [Constant(SCREEN_STREAM if node.keyword == "LIST" else PRINTER_STREAM)]
        if node.stream:
            streams.append(translator.rounded(node.stream, Rounding.BYTE))
        line = translator.rounded(node.line, Rounding.WORD) if node.line else Constant(0)
        return Steps(
            *(Apply(self.channels.open, stream) for stream in streams), Apply(self.lister.list_from, line)
        )

    @plans(*colours.CONTROL_CODES)
    def plan_colour(self, translator: Translator, _: Statement, node: ast.Command) -> Plan:
        control = Constant(colours.CONTROL_CODES[node.keyword])
        return Steps(Apply(self.set_colour, control, translator.rounded(node.arguments[0], Rounding.BYTE)))

    def set_colour(self, control: int, value: int) -> None:
        """INK, PAPER, FLASH, BRIGHT, INVERSE or OVER as a statement of its own."""
        self.channels.leave_lower()
        colours.use_permanent(self.memory)
        with if_suspended(colours.make_permanent, self.memory):  # in a channel's own routine
            self.channels.colour(control, value)
        colours.make_permanent(self.memory)

    @command("BORDER")
    def border(self, colour: int) -> None:
        """The lower screen takes the border's colour as its paper, with an ink that shows on it."""
        if colour > 7:
            raise BasicError(Code.INVALID_COLOUR)
        self.ports.set_border(colour)
        self.memory[sv.BORDCR] = colour << 3 | (7 if colour < 4 else 0)

    @command("CLS")
    def cls(self) -> None:
        self.channels.clear_screen()

    @command("COPY")
    def copy(self) -> None:
        """Print the top 22 rows of the screen. Anything left in the printer's buffer is lost."""
        memory = self.memory
        rows = [
            bytes(memory[at : at + display.COLUMNS]) for at in display.LINE_ADDRESSES[: display.PLOT_HEIGHT]
        ]
        text = display.read_text(bytes(memory[display.DISPLAY : display.DISPLAY_END]))
        self.printer.feed(rows, text[: display.PLOT_HEIGHT // 8])
        if self.ports.board.model.has_zx_printer:
            self.channels.clear_buffer()

    @command("OPEN #")
    def open_stream(self, stream: int, channel: bytes) -> None:
        if stream > LAST_STREAM:
            raise BasicError(Code.INVALID_STREAM)
        if channel.upper() not in (b"K", b"S", b"P"):
            raise BasicError(Code.INVALID_FILE_NAME)
        self._attach(stream, CHANNEL_OFFSETS[channel.upper().decode()])

    @command("CLOSE #")
    def close_stream(self, stream: int) -> None:
        """Streams 0 to 3 go back to their first channels. The ROM may crash on one that is not open."""
        if stream > LAST_STREAM:
            raise BasicError(Code.INVALID_STREAM)
        self._attach(stream, CHANNEL_OFFSETS[FIRST_STREAMS[stream]] if stream in FIRST_STREAMS else 0)

    def _attach(self, stream: int, offset: int) -> None:
        set_word(self.memory, stream_address(stream), offset)
        self.channels.take_back()
