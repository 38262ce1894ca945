"""PRINT, LPRINT, LIST, LLIST, CLS, COPY, the colour statements, and streams."""

from dataclasses import dataclass

from zxbasic.language import ast
from zxbasic.language.traits import Effect, Rounding
from zxbasic.machine import display
from zxbasic.machine import sysvars as sv
from zxbasic.machine.memory import CHANNEL_OFFSETS, FIRST_STREAMS, set_word, stream_address
from zxbasic.machine.ports import Ports
from zxbasic.machine.printer import Printer
from zxbasic.reports import BasicError, Code
from zxbasic.runtime.compiler.expressions import Compiler
from zxbasic.runtime.compiler.plans import Plan, Steps
from zxbasic.runtime.compiler.statements.print_items import PrintItems
from zxbasic.runtime.compiler.statements.registry import command, plans
from zxbasic.runtime.compiler.terms import Apply, Constant, Term
from zxbasic.runtime.routines.output import colours
from zxbasic.runtime.routines.output.channels import LAST_STREAM, PRINTER_STREAM, SCREEN_STREAM, Channels
from zxbasic.runtime.routines.output.fast_print import FastPrint
from zxbasic.runtime.routines.output.listing import Lister
from zxbasic.runtime.state.lines import Statement
from zxbasic.runtime.suspension import if_suspended

_SEPARATORS = (";", ",", "'")


@dataclass(eq=False, repr=False)
class Printing:
    """The statements that send characters down a channel, or choose where they go and how they look."""

    memory: bytearray
    ports: Ports
    printer: Printer
    channels: Channels
    fast_print: FastPrint
    lister: Lister
    print_items: PrintItems

    @plans("PRINT", "LPRINT")
    def plan_print(self, compiler: Compiler, _: Statement, node: ast.Print) -> Plan:
        """The items, and then a new line unless the last is a separator."""
        begin = self.fast_print.begin if node.keyword == "PRINT" else self._open_printer
        items = list(node.items)
        if not (items and isinstance(items[-1], ast.Control) and items[-1].keyword in _SEPARATORS):
            items.append(ast.Control("'"))
        opening = Apply(begin, effects=Effect.CHANGES | Effect.KEYS)  # opening channel K drops a waiting key
        return Steps(opening, *self.print_items.terms(compiler, items), shortcut=self.print_items.sprite)

    def _open_printer(self) -> None:
        self.channels.open(PRINTER_STREAM)
        self.channels.device.reset_colours()

    @plans("LIST", "LLIST")
    def plan_list(self, compiler: Compiler, _: Statement, node: ast.List) -> Plan:
        streams: list[Term] = [Constant(SCREEN_STREAM if node.keyword == "LIST" else PRINTER_STREAM)]
        if node.stream:
            streams.append(compiler.rounded(node.stream, Rounding.BYTE))
        line = compiler.rounded(node.line, Rounding.WORD) if node.line else Constant(0)
        return Steps(
            *(Apply(self.channels.open, stream) for stream in streams), Apply(self.lister.list_from, line)
        )

    @plans(*colours.CONTROL_CODES)
    def plan_colour(self, compiler: Compiler, _: Statement, node: ast.Command) -> Plan:
        control = Constant(colours.CONTROL_CODES[node.keyword])
        return Steps(Apply(self.set_colour, control, compiler.rounded(node.arguments[0], Rounding.BYTE)))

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
