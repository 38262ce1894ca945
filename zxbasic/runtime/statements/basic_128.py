"""The statements that 128 BASIC adds or changes: the RAM disc's, SPECTRUM, FORMAT and PLAY."""

import struct
from itertools import takewhile
from typing import TYPE_CHECKING

from zxbasic import sysvars as sv
from zxbasic.formats.tape import CODE, NAME_LENGTH, PROGRAM, Header
from zxbasic.language import ast
from zxbasic.language.keywords import Rounding
from zxbasic.machine.board import Board
from zxbasic.machine.clock import FRAME, T_STATES_PER_SECOND, Clock
from zxbasic.machine.interrupt import Interrupt
from zxbasic.machine.memory import EDITOR_ROM, RAM, genuine_rom, leave_128_basic, set_word, word
from zxbasic.machine.ram_disc import RamDisc
from zxbasic.machine.sound_chip import SoundChip
from zxbasic.models import SPECTRUM_128_IN_48_BASIC
from zxbasic.reports import BasicError, Code
from zxbasic.runtime import MachinePart
from zxbasic.runtime.expressions.terms import Apply
from zxbasic.runtime.expressions.translator import Translator
from zxbasic.runtime.routines.model_choice import ModelChoice
from zxbasic.runtime.routines.output.channels import SCREEN_STREAM, Channels
from zxbasic.runtime.state.lines import Statement
from zxbasic.runtime.state.variables import HEADER_SIZE, Variables
from zxbasic.runtime.statements.plans import Plan, Steps, command, plans
from zxbasic.runtime.statements.tape import TapeRequest, TapeStatements
from zxbasic.runtime.supervisor import Supervisor
from zxbasic.runtime.suspension import if_suspended
from zxbasic.runtime.timing import basic_128 as costs

if TYPE_CHECKING:
    from zxbasic.runtime.routines.music import Tune


_FILE_HEADER = struct.Struct("<BHHHH")  # kind, length, address, a program's length or an array's name, line
# What BAUD holds for each speed of the serial port. Any other speed counts as the next one up.
_BIT_TIMES = {50: 2725, 110: 1236, 300: 451, 600: 224, 1200: 110, 2400: 54, 4800: 25, 9600: 11}


class Basic128Statements(MachinePart):
    """The RAM disc's statements, SPECTRUM and FORMAT. The disc shares some of its code with `tape`."""

    memory: bytearray
    clock: Clock
    board: Board
    disc: RamDisc
    channels: Channels
    model_choice: ModelChoice
    tape: TapeStatements

    @plans("SAVE !", "LOAD !", "VERIFY !", "MERGE !")
    def plan_file(self, translator: Translator, _: Statement, node: ast.Tape) -> Plan:
        return self.tape.plan_request(translator, node, self.save if node.keyword == "SAVE" else self.load)

    def save(self, request: TapeRequest) -> None:
        header, data = self.tape.file_for(request)
        address, detail, line = self._address(request), header.second, header.first
        if request.array:
            detail = header.first >> 8
        elif address < RAM:  # 128 BASIC has its own ROM paged in here, not 48 BASIC's
            rom = (genuine_rom(EDITOR_ROM) or bytes(RAM))[address : address + len(data)]
            data = rom + data[len(rom) :]
        self.disc.save(header.name, _FILE_HEADER.pack(header.kind, len(data), address, detail, line) + data)
        self._spend(costs.copying_cost(address, len(data)))

    def load(self, request: TapeRequest) -> Statement | None:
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

    def _address(self, request: TapeRequest) -> int:
        """Where in memory the bytes are that a statement names."""
        if request.array:
            earlier = takewhile(lambda variable: variable is not request.array, self.tape.variables.order)
            before = sum(variable.size for variable in earlier)
            return word(self.memory, sv.VARS) + before + HEADER_SIZE
        return word(self.memory, sv.PROG) if request.kind == PROGRAM else request.start

    def _spend(self, work: float) -> None:
        self.clock.spend(work + costs.FILE_PASSED * len(self.disc.files))

    @plans("ERASE !")
    def plan_erase(self, translator: Translator, _: Statement, node: ast.Tape) -> Plan:
        return Steps(Apply(self.erase, translator.expression(node.name)))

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
    def plan_format(self, translator: Translator, _: Statement, node: ast.Command) -> Plan:
        return Steps(Apply(self.format, *translator.arguments(node.arguments, (None, Rounding.WORD))))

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


# PLAY

_WORKSPACE, _WORKSPACE_FOR_STRING = 60, 55  # bytes
_ENDLESS = 600 * T_STATES_PER_SECOND  # ten minutes of one tune count as reaching any limit on statements


class PlayStatement(MachinePart):
    """PLAY. Interrupts are off while a tune plays, so FRAMES and the key scan stop."""

    clock: Clock
    board: Board
    sound_chip: SoundChip
    interrupt: Interrupt
    variables: Variables
    supervisor: Supervisor
    _shape: int = 0  # of the envelope; the ROM never resets it, so a tune usually inherits the last one's

    @plans("PLAY")
    def plan_play(self, translator: Translator, statement: Statement, node: ast.Command) -> Plan:
        return Steps(Apply(self.play, *translator.operands(statement.traits, node.arguments)))

    def play(self, *strings: bytes) -> None:
        from zxbasic.runtime.routines.music import MOST_STRINGS, Tune

        if len(strings) > MOST_STRINGS:
            raise BasicError(Code.TOO_MANY_STRINGS)
        self.variables.need(_WORKSPACE + _WORKSPACE_FOR_STRING * len(strings))
        tune = Tune(strings, self._write, self._shape)
        self.interrupt.disable()
        self.supervisor.on_give_up = tune.silence
        self.play_on(tune, self._after(costs.PLAY_STATEMENT + costs.PLAY_STRING * len(strings)))

    def play_on(self, tune: "Tune", next_step: int) -> None:
        """Play the rest of a tune, whose next step is due when the clock reaches `next_step`."""
        supervisor, endless = self.supervisor, self.clock.now + _ENDLESS
        try:
            while True:
                with if_suspended(self.play_on, tune, next_step):
                    self._wait_until(next_step, endless)
                if tune.is_over:
                    break
                if tune.looks_at_break and supervisor.break_wanted:
                    supervisor.take_break()
                    raise BasicError(Code.BREAK_INTO_PROGRAM)
                next_step = self._after(tune.step())
        except BasicError:
            self._end(tune)
            raise
        self._end(tune)

    def _wait_until(self, end: int, endless: int) -> None:
        """A host's BREAK is heeded within a frame, since a note can be very long."""
        clock, supervisor = self.clock, self.supervisor
        while clock.now < end:
            if supervisor.take_break():
                raise BasicError(Code.BREAK_INTO_PROGRAM)
            if clock.now > endless and supervisor.limits_only_statements:
                supervisor.stop()
            supervisor.wait_until(min(end, (clock.frame + 1) * FRAME))

    def _end(self, tune: "Tune") -> None:
        self._shape = tune.shape
        self.supervisor.give_up_waiting()
        self.clock.wait_until(self._after(costs.PLAY_ENDING))

    def _after(self, t_states: int) -> int:
        return self.clock.now + self.board.model.duration(t_states)

    def _write(self, register: int, value: int) -> None:
        self.sound_chip.write(self.clock.seconds, register, value)
