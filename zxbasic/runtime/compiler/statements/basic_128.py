"""The statements that 128 BASIC adds or changes, apart from PLAY: the RAM disc, SPECTRUM and FORMAT."""

import struct
from dataclasses import dataclass
from itertools import takewhile

from zxbasic.formats.tape import CODE, NAME_LENGTH, PROGRAM, Header
from zxbasic.language import ast
from zxbasic.language.traits import Rounding
from zxbasic.machine import sysvars as sv
from zxbasic.machine.board import Board
from zxbasic.machine.clock import Clock
from zxbasic.machine.memory import RAM, genuine_rom, set_word, word
from zxbasic.machine.memory_128 import EDITOR_ROM, leave_128_basic
from zxbasic.machine.ram_disc import RamDisc
from zxbasic.models import SPECTRUM_128_IN_48_BASIC
from zxbasic.reports import BasicError, Code
from zxbasic.runtime.compiler.expressions import Compiler
from zxbasic.runtime.compiler.plans import Plan, Steps
from zxbasic.runtime.compiler.statements.registry import command, plans
from zxbasic.runtime.compiler.statements.tape import Request, Tape
from zxbasic.runtime.compiler.terms import Apply
from zxbasic.runtime.routines.model_choice import ModelChoice
from zxbasic.runtime.routines.output.channels import SCREEN_STREAM, Channels
from zxbasic.runtime.state.lines import Statement
from zxbasic.runtime.state.variables import HEADER_SIZE
from zxbasic.runtime.timing import basic_128 as costs

_FILE_HEADER = struct.Struct("<BHHHH")  # kind, length, address, a program's length or an array's name, line
# What BAUD holds for each speed of the serial port. Any other speed counts as the next one up.
_BIT_TIMES = {50: 2725, 110: 1236, 300: 451, 600: 224, 1200: 110, 2400: 54, 4800: 25, 9600: 11}


@dataclass(eq=False, repr=False)
class Basic128:
    """The RAM disc's statements share the code in `tape` that reads their operands and loads their data."""

    memory: bytearray
    clock: Clock
    board: Board
    disc: RamDisc
    channels: Channels
    model_choice: ModelChoice
    tape: Tape

    @plans("SAVE !", "LOAD !", "VERIFY !", "MERGE !")
    def plan_file(self, compiler: Compiler, _: Statement, node: ast.Tape) -> Plan:
        return self.tape.plan_request(compiler, node, self.save if node.keyword == "SAVE" else self.load)

    def save(self, request: Request) -> None:
        header, data = self.tape.file_for(request)
        address, detail, line = self._address(request), header.second, header.first
        if request.array:
            detail = header.first >> 8
        elif address < RAM:  # 128 BASIC has its own ROM paged in here, not 48 BASIC's
            rom = (genuine_rom(EDITOR_ROM) or bytes(RAM))[address : address + len(data)]
            data = rom + data[len(rom) :]
        self.disc.save(header.name, _FILE_HEADER.pack(header.kind, len(data), address, detail, line) + data)
        self._spend(costs.copying_cost(address, len(data)))

    def load(self, request: Request) -> Statement | None:
        """LOAD, MERGE or VERIFY. The ROM's VERIFY does not compare the bytes, but loads them."""
        name = request.name or b""
        contents = self.disc.contents(name).ljust(_FILE_HEADER.size, b"\xff")
        (kind, length, address, detail, line), data = (
            _FILE_HEADER.unpack_from(contents),
            contents[_FILE_HEADER.size :],
        )
        if kind != request.kind:
            raise BasicError(Code.WRONG_FILE_TYPE)
        self._spend(costs.copying_cost(self._address(request) or address, length))
        if kind != CODE and request.keyword != "VERIFY":
            return self.tape.take_in(request, Header(kind, name, length, line, detail), data)
        if 0 < (request.length if kind == CODE else len(self.tape.file_for(request)[1])) < length:
            raise BasicError(Code.CODE_ERROR)
        self.tape.addresses.write(self._address(request) or address, data)
        return None

    def _address(self, request: Request) -> int:
        """Where in memory the bytes are that a statement names."""
        if request.array:
            earlier = takewhile(lambda variable: variable is not request.array, self.tape.variables.order)
            before = sum(variable.size for variable in earlier)
            return word(self.memory, sv.VARS) + before + HEADER_SIZE
        return word(self.memory, sv.PROG) if request.kind == PROGRAM else request.start

    def _spend(self, work: float) -> None:
        self.clock.spend(work + costs.FILE_PASSED * len(self.disc.files))

    @plans("ERASE !")
    def plan_erase(self, compiler: Compiler, _: Statement, node: ast.Tape) -> Plan:
        return Steps(Apply(self.erase, compiler.expression(node.name)))

    def erase(self, name: bytes) -> None:
        if not 0 < len(name) <= NAME_LENGTH:
            raise BasicError(Code.INVALID_NAME)
        self._spend(costs.FILE_ERASED + costs.BYTE_MOVED * self.disc.erase(name.ljust(NAME_LENGTH)))

    @plans("CAT !")
    def plan_catalogue(self, *_: object) -> Plan:
        return Steps(Apply(self.catalogue))

    def catalogue(self) -> None:
        """The ROM goes through the whole catalogue to find each next name."""
        self.channels.open(SCREEN_STREAM)
        self._spend(costs.FILE_SORTED * len(self.disc.files) * (len(self.disc.files) + 1))
        self.channels.write(b"".join(name + b"\r" for name in sorted(self.disc.files)))

    @command("SPECTRUM")
    def spectrum(self) -> None:
        """Go to 48 BASIC, with the program and its variables, until the machine is reset."""
        leave_128_basic(self.memory)
        self.board.is_locked = True
        self.model_choice.change_to(SPECTRUM_128_IN_48_BASIC)
        raise BasicError(Code.OK)

    @plans("FORMAT")
    def plan_format(self, compiler: Compiler, _: Statement, node: ast.Command) -> Plan:
        return Steps(Apply(self.format, *compiler.arguments(node.arguments, (None, Rounding.WORD))))

    def format(self, device: bytes, speed: int | None = None) -> None:
        """In 128 BASIC, this sets the speed of the serial port."""
        if self.board.model.basic != "128":
            raise BasicError(Code.INVALID_STREAM)
        if len(device) != 1:
            raise BasicError(Code.INVALID_SERIAL_DEVICE)
        if device.lower() != b"p" or speed is None:
            raise BasicError(Code.NONSENSE)
        if not speed:
            raise BasicError(Code.INVALID_BAUD_RATE)
        set_word(self.memory, sv.BAUD, _BIT_TIMES[min((n for n in _BIT_TIMES if n >= speed), default=9600)])

    @command("CAT", "ERASE")
    def microdrive(self, *_: bytes) -> None:
        """Without Interface 1, 48 BASIC has no stream for these, and 128 BASIC wants a "!"."""
        raise BasicError(Code.NONSENSE if self.board.model.basic == "128" else Code.INVALID_STREAM)

    @command("MOVE")
    def move(self, *_: bytes) -> None:
        """In 128 BASIC, this does nothing."""
        if self.board.model.basic != "128":
            raise BasicError(Code.INVALID_STREAM)
