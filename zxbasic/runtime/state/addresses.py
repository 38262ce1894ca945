"""PEEK and POKE, and the table of watched addresses that keeps memory right for whoever looks at it.

Most addresses are plain bytes. A watched one stands for state that is held elsewhere for speed, such as a
variable or the number of the running line. That state is *written back* to memory before a PEEK, and *taken
back* from memory after a POKE.
"""

from collections.abc import Callable
from functools import cache, lru_cache
from struct import Struct
from typing import Any

from zxbasic import sysvars as sv
from zxbasic.errors import notify
from zxbasic.language.charset import ENTER
from zxbasic.language.lines import HEADER_SIZE
from zxbasic.machine import memory as ram
from zxbasic.machine.clock import Clock
from zxbasic.machine.font import FONT_ADDRESS
from zxbasic.machine.interrupt import Interrupt
from zxbasic.machine.memory import END_MARK, RAM, SIZE, SPARE_ROM, STACK_MARK, set_word, word
from zxbasic.runtime import MachinePart
from zxbasic.runtime.state.lines import Line, Statement
from zxbasic.runtime.state.program import Position, Program
from zxbasic.runtime.state.progress import Progress
from zxbasic.runtime.state.variable_area import VariableArea
from zxbasic.runtime.state.variables import Variables
from zxbasic.runtime.timing import costs

# The kinds of address
PLAIN = 0
ROM = 1  # a POKE does nothing
INTERRUPT = 2  # changed by the interrupt, whose work is done only when something looks
CONTROL = 3  # the running statement's position, and pointers that are worked out from the variables' size
LAYOUT = 4  # PROG and VARS: a POKE makes other bytes the program and the variables
CHANNEL = 5  # says where printing goes
BASIC_AREA = 6  # from the program up to RAMTOP
SPEECH = 7  # changed by the Currah MicroSpeech
PAGING = 8  # BANKM, which 128 BASIC sends to the paging port after every statement

_WATCHED_SYSTEM_VARIABLES = {  # the address and length of each run of bytes
    INTERRUPT: ((sv.KSTATE, 11), (sv.FLAGS, 1), (sv.FLAGS2, 1), (sv.FRAMES, 3)),
    CONTROL: ((sv.DEFADD, 2), (sv.ERR_SP, 2), (sv.NEWPPC, 6), (sv.NXTLIN, 2), (sv.E_LINE, 6), (sv.WORKSP, 6)),
    LAYOUT: ((sv.VARS, 2), (sv.PROG, 2)),
    PAGING: ((sv.BANKM, 1),),
    CHANNEL: ((sv.STRMS, 38), (sv.TV_FLAG, 1), (sv.CHANS, 4), (sv.CHANNELS, 21)),
}
_UNWATCHED = bytes([ROM]) * RAM + bytes(SIZE - RAM)
_DEFADD = (sv.DEFADD, sv.DEFADD + 1)
_POSITION = (sv.PPC, sv.PPC + 1, sv.SUBPPC, sv.CH_ADD, sv.CH_ADD + 1, sv.NXTLIN, sv.NXTLIN + 1)

# For speed, as each USR writes and reads these
_POSITION_FIELDS = Struct("<HB13xH6xH")  # PPC, SUBPPC, NXTLIN and CH_ADD
_put_line_and_statement = Struct("<HB").pack_into
_put_word, _put_two_words, _put_three_words = (Struct(f"<{count}H").pack_into for count in (1, 2, 3))

SHOW_REPORT = 0x1303  # the ROM's routine that shows a report; its address is kept on the stack at ERR_SP
_END_OF_EDIT_LINE = bytes([ENTER, END_MARK])
_PROGRAM_START = sv.CHANNELS + 21
# Of the line numbers that a GO SUB entry can hold. Lines run up to 16383, but RETURN stops at the mark.
_GO_SUB_HIGH_BYTES = {*range(64), sv.DIRECT_LINE >> 8} - {STACK_MARK}
_SAFETY_MARGIN = 80  # bytes that the ROM keeps free below its stack
_CONTENDED_END = 32768


@cache
def _kinds_at_power_up() -> bytes:
    kinds = bytearray(_UNWATCHED)
    for kind, runs in _WATCHED_SYSTEM_VARIABLES.items():
        for address, length in runs:
            kinds[address : address + length] = bytes([kind]) * length
    return bytes(kinds)


@lru_cache(maxsize=8)  # for speed: each new machine, RUN and CLEAR asks for the same few
def _with_kind(kinds: bytes, kind: int, start: int, end: int) -> bytes:
    return kinds[:start] + bytes([kind]) * (end - start) + kinds[end:]


def read_position(memory: bytearray) -> Position:
    line, statement, next_line, separator = _POSITION_FIELDS.unpack_from(memory, sv.PPC)
    return Position(line, statement, separator, next_line)


def write_position(memory: bytearray, position: Position) -> None:
    line, statement, separator, next_line = position
    _put_line_and_statement(memory, sv.PPC, line & 0xFFFF, statement & 255)
    _put_word(memory, sv.CH_ADD, separator & 0xFFFF)
    _put_word(memory, sv.NXTLIN, next_line & 0xFFFF)


class WatchedAddresses(MachinePart):
    """PEEK and POKE for one machine. `watched` gives the kind of each address.

    Higher layers set the callbacks, so as to hear of the addresses that concern them.
    """

    memory: bytearray
    clock: Clock
    interrupt: Interrupt
    program: Program
    variables: Variables
    area: VariableArea
    progress: Progress

    def __post_init__(self) -> None:
        self.on_channel_change: Callable[[], None] = lambda: None
        self.poke_bankm: Callable[[int], None] = lambda value: None
        self.update_speech: Callable[[], None] = lambda: None
        self.show_arguments: Callable[[Any], int] = lambda function: 0  # gives DEFADD for a running FN
        self.watched = self._kinds = _kinds_at_power_up()
        self._stack_top = _PROGRAM_START  # RAMTOP as it was at the last CLEAR
        self._error_pointer = 0  # what ERR_SP was last given, to tell whether a program has changed it
        self._error_return = SHOW_REPORT  # where an error goes: the address on top of the GO SUB stack
        self.poked_position: Position | None = None  # if the running statement has changed it
        self._must_warn_of_rom = ram.genuine_rom() is None

    def watch(self, kind: int, start: int, end: int) -> None:
        """Set the kind of some addresses. The table is replaced, so that copies of a machine can share it."""
        self.watched = self._kinds = _with_kind(self._kinds, kind, start, end)

    def stop_watching(self) -> None:
        """Treat all RAM as plain bytes until `watch_again`, so as not to overwrite machine code's work."""
        self.watched = _UNWATCHED

    def watch_again(self) -> None:
        self.watched = self._kinds

    # The layout above the program

    @property
    def edit_line(self) -> int:
        """What E_LINE should say."""
        return word(self.memory, sv.VARS) + self.variables.size + 1 + self.variables.displacement & 0xFFFF

    @property
    def workspace(self) -> int:
        """What WORKSP should say."""
        return self._workspace_after(self.edit_line)

    def _workspace_after(self, edit_line: int) -> int:
        return edit_line + len(self.program.direct.body) + len(_END_OF_EDIT_LINE) & 0xFFFF

    @property
    def stack_bottom(self) -> int:
        """Where the machine stack stands between statements: below the GO SUB stack, at ERR_SP."""
        return self._stack_top - 3 - 3 * len(self.variables.gosub_stack) & 0xFFFF

    def move_stack(self, top: int) -> None:
        """Start an empty GO SUB stack below `top`."""
        self.watch(PLAIN, _PROGRAM_START, max(self._stack_top, _PROGRAM_START))
        self.watch(BASIC_AREA, _PROGRAM_START, max(top, _PROGRAM_START))
        self._stack_top, self._error_pointer = top, 0
        self.variables.gosub_stack.clear()
        self.note_layout()

    def note_variables_cleared(self) -> None:
        """CLEAR puts the end mark at VARS, and so deletes any lines that lay beyond it."""
        self.area.write_back()
        self.program.forget_outside_lines()

    def adopt_stack(self, pointer: int) -> None:
        """Take the GO SUB stack that the ROM has built above `pointer`, if what is there looks like one."""
        memory, entry = self.memory, pointer + 2
        while RAM <= entry < SIZE - 4 and memory[entry + 1] in _GO_SUB_HIGH_BYTES:
            entry += 3
        if self.workspace < pointer and entry < SIZE - 1 and memory[entry + 1] == STACK_MARK:
            self.move_stack(entry + 1)
            self._take_back_stack((entry - pointer - 2) // 3)
            self._error_pointer = pointer
        else:
            self.untrap_errors()

    @property
    def errors_are_trapped(self) -> bool:
        """Whether the program has arranged for an error to go somewhere other than to a report."""
        pointer = word(self.memory, sv.ERR_SP)
        is_moved = self._error_pointer == self.stack_bottom != pointer
        return is_moved or self._error_return != SHOW_REPORT

    def untrap_errors(self) -> None:
        """Have errors give reports again."""
        self._error_return, self._error_pointer = SHOW_REPORT, 0

    def text_address(self, line: Line) -> int:
        """Where a line's text begins. A direct command moves as the variables grow."""
        return self.edit_line if line.number == sv.DIRECT_LINE else line.address + HEADER_SIZE

    def position_after(self, statement: Statement) -> Position:
        """Where the ROM stands when it has come to the end of a statement."""
        line, text = statement.line, self.text_address(statement.line)
        separator = text + statement.start + len(statement.tokens) - (statement.keyword == "IF")
        next_line = line.next_address or text + len(line.body) + 1
        return Position(line.number, statement.number, separator & 0xFFFF, next_line & 0xFFFF)

    def position_before(self, statement: Statement) -> Position:
        """Where the ROM stands when it is about to begin a statement."""
        separator = self.text_address(statement.line) + statement.start - 1 & 0xFFFF
        return self.position_after(statement)._replace(statement=statement.number - 1, separator=separator)

    @property
    def position(self) -> Position | None:
        """Where the ROM will stand at the end of the running statement, if there is one."""
        statement = self.progress.current
        return (self.poked_position or self.position_after(statement)) if statement else None

    def take_poked_position(self) -> Position | None:
        position, self.poked_position = self.poked_position, None
        return position

    def note_layout(self) -> None:
        """Work out again how much room there is, and how much of the ROM's work is in contended memory."""
        variables, self.watched = self.variables, self._kinds
        variables.capacity = self._stack_top - 3 - _SAFETY_MARGIN - (self.workspace - variables.size)
        variables.byte_cost = costs.BYTE_COPIED if self.workspace < _CONTENDED_END else costs.HIGH_BYTE_COPIED
        if self._stack_top <= _CONTENDED_END:
            self.clock.set_rate(costs.RATE_WITH_LOW_STACK)
        else:
            self.clock.set_rate(1.0 if self.workspace < _CONTENDED_END else costs.RATE_WITH_HIGH_WORKSPACE)

    # Reading

    def peek(self, address: int) -> int:
        if kind := self.watched[address]:
            if kind == ROM and self._must_warn_of_rom and address < SPARE_ROM:
                self._must_warn_of_rom = False
                notify(
                    f'PEEK gives 0 below {FONT_ADDRESS} without the ROM: install the extra "rom" to have it'
                )
            self._refresh(kind, address, address + 1)
            if address in _DEFADD and (function := self.progress.running_function):
                return self.show_arguments(function) >> 8 * _DEFADD.index(address) & 255
        return self.memory[address]

    def read(self, address: int, length: int) -> bytes:
        self.refresh(address, address + length)
        return ram.read(self.memory, address, length)

    def look(self, address: int, length: int) -> bytes:
        """Read bytes for a host, and undo the writing back, so that the program cannot tell."""
        if not self.watched[address : address + length].strip(bytes([PLAIN, ROM])):
            return ram.read(self.memory, address, length)
        self.interrupt.catch_up()
        before, jump, pointer = self.memory[sv.KSTATE :], self.program.last_jump, self._error_pointer
        seen = self.read(address, length)
        self.memory[sv.KSTATE :], self.program.last_jump, self._error_pointer = before, jump, pointer
        return seen

    def refresh(self, start: int, end: int) -> None:
        """Bring the memory from `start` to `end` up to date."""
        if end > sv.KSTATE and any(kinds := self.watched[start:end].strip(b"\0")):
            for kind in (INTERRUPT, CONTROL, BASIC_AREA, SPEECH):
                if kind in kinds:
                    self._refresh(kind, start, end)

    def write_back(self) -> None:
        """Bring all of memory up to date."""
        if self.watched is not _UNWATCHED:
            self.area.write_back()
            self.interrupt.catch_up()
            self._write_control()
            self._write_edit_line()
            self._write_stack()
            self.update_speech()

    def _refresh(self, kind: int, start: int, end: int) -> None:
        if kind == INTERRUPT:
            self.interrupt.catch_up()
        elif kind == CONTROL:
            self._write_control()
        elif kind == BASIC_AREA:
            self.area.write_back(start, end)
            if end > self.edit_line and start < self.workspace:
                self._write_edit_line()
            if end > self.stack_bottom and start < self._stack_top:
                self._write_stack()
        elif kind == SPEECH:
            self.update_speech()

    def _write_control(self) -> None:
        memory = self.memory
        if jump := self.program.last_jump:
            set_word(memory, sv.NEWPPC, jump.line)
            self.program.last_jump = None
        if position := self.position:
            write_position(memory, position)
        if self._error_pointer != (bottom := self.stack_bottom):
            self._error_pointer = bottom
            set_word(memory, sv.ERR_SP, bottom)
        edit_line = self.edit_line
        workspace = self._workspace_after(edit_line)
        _put_two_words(memory, sv.E_LINE, edit_line, workspace - 2 & 0xFFFF)  # and K_CUR
        _put_three_words(memory, sv.WORKSP, workspace, workspace, workspace)  # and STKBOT and STKEND

    def _write_edit_line(self) -> None:
        ram.write(self.memory, self.edit_line, self.program.direct.body + _END_OF_EDIT_LINE)

    def _write_stack(self) -> None:
        stacked = self._error_return.to_bytes(2, "little")
        for destination in reversed(self.variables.gosub_stack):
            stacked += b"%b%c" % (destination.line.to_bytes(2, "little"), destination.statement)
        ram.write(self.memory, self.stack_bottom, stacked)

    # Writing

    def poke(self, address: int, value: int) -> None:
        kind = self.watched[address]
        if kind == PLAIN:
            self.memory[address] = value
        elif kind == BASIC_AREA:
            self._poke_basic_area(address, value)
        elif kind == LAYOUT:
            self._poke_layout(address, value)
        elif kind == PAGING:
            self.poke_bankm(value)
        elif kind != ROM:
            self._refresh(kind, address, address + 1)
            self.memory[address] = value
            if kind == CHANNEL or address == sv.FLAGS:
                self.on_channel_change()
            elif kind == CONTROL:
                self._note_control_poke(address)

    def write(self, address: int, data: bytes) -> None:
        """Many POKEs at once, as LOAD CODE makes."""
        end = address + len(data)
        in_free_memory = self.workspace <= address and end <= self.stack_bottom
        if in_free_memory or not any(self.watched[max(address, RAM) : end]):
            ram.write(self.memory, address, data)
        else:
            self.write_back()
            position = self.memory[sv.PPC : sv.SUBPPC + 1]
            ram.write(self.memory, address, data)
            self.take_back()
            if address <= sv.PPC and end > sv.STKEND and position != self.memory[sv.PPC : sv.SUBPPC + 1]:
                self._go_on_after_save()

    def leave_in_workspace(self, data: bytes) -> None:
        """Put bytes where the ROM would have left them after a statement, as far as there is room."""
        ram.write(self.memory, self.workspace, data[: max(0, self.stack_bottom - self.workspace)])

    def take_back(self) -> None:
        """Read everything again from memory, which must have been written back before it was changed."""
        self._take_back_areas()
        self._take_back_stack(len(self.variables.gosub_stack))
        self.on_channel_change()
        self.clock.ring()

    def _go_on_after_save(self) -> None:
        """Loading CODE that includes the system variables makes BASIC go on after the SAVE that made it."""
        memory = self.memory
        self.program.set_direct(bytes(memory[self.edit_line : word(memory, sv.WORKSP) - 2]), self.edit_line)
        set_word(memory, sv.NEWPPC, word(memory, sv.PPC))
        memory[sv.NSPPC] = memory[sv.SUBPPC] + 1 & 255

    def _poke_basic_area(self, address: int, value: int) -> None:
        memory = self.memory
        offset = address - word(memory, sv.VARS)
        if 0 <= offset <= self.variables.size:
            if self.area.poke_contents(offset, value):
                memory[address] = value
            else:
                self._poke_layout(address, value)
        elif address >= self.stack_bottom:
            self._write_stack()
            memory[address] = value
            self._take_back_stack(len(self.variables.gosub_stack))
        elif memory[address] != value:
            memory[address] = value
            if word(memory, sv.PROG) <= address and offset < 0:
                self.program.note_poke(address)

    def _poke_layout(self, address: int, value: int) -> None:
        """Change a byte on which the division of memory into lines and variables depends."""
        self.write_back()
        self.memory[address] = value
        self._take_back_areas(has_moved=False)

    def _note_control_poke(self, address: int) -> None:
        """Have the run loop look at NSPPC, DEFADD and `poked_position` after this statement."""
        if address in _POSITION and self.progress.current:
            self.poked_position = read_position(self.memory)
            self.program.forget_outside_lines()
        self.clock.ring()

    def _take_back_areas(self, has_moved: bool | None = None) -> None:
        self.program.reindex_if_changed(has_moved)
        self.area.take_back()
        self.note_layout()

    def _take_back_stack(self, depth: int) -> None:
        """Read `depth` GO SUB entries, of three bytes each, and the error address on top of them."""
        memory, destination = self.memory, self.program.destination
        stack = self.variables.gosub_stack
        stack.clear()
        for at in range(self._stack_top - 4, 0, -3)[:depth] if depth else ():
            stack.append(destination(word(memory, at), memory[at + 2]))
        self._error_return = word(memory, self.stack_bottom)
