"""SAVE, LOAD, VERIFY and MERGE. Tapes take no time."""

from collections.abc import Callable
from typing import NamedTuple, TypeAlias

from zxbasic.errors import ZXBasicError, notify
from zxbasic.formats.tape import (
    CHARACTER_ARRAY,
    CODE,
    DATA_FLAG,
    NAME_LENGTH,
    NUMBER_ARRAY,
    PROGRAM,
    UNUSED,
    Header,
    data_block,
    loads,
)
from zxbasic.language import ast
from zxbasic.language.keywords import Rounding
from zxbasic.language.lines import NO_AUTOSTART
from zxbasic.machine.clock import FRAME, Clock
from zxbasic.machine.deck import Deck
from zxbasic.machine.display import DISPLAY, DISPLAY_SIZE
from zxbasic.reports import BasicError, Code
from zxbasic.runtime import MachinePart
from zxbasic.runtime.expressions.terms import Apply, Constant, pure
from zxbasic.runtime.expressions.translator import Translator
from zxbasic.runtime.routines.jumps import Jumps
from zxbasic.runtime.routines.model_choice import ModelChoice
from zxbasic.runtime.routines.output.channels import SYSTEM_KEYBOARD, SYSTEM_SCREEN, Channels
from zxbasic.runtime.state import variable_area
from zxbasic.runtime.state.addresses import WatchedAddresses
from zxbasic.runtime.state.installer import Installer
from zxbasic.runtime.state.lines import Statement
from zxbasic.runtime.state.program import Program
from zxbasic.runtime.state.progress import Progress
from zxbasic.runtime.state.variable_area import VariableArea
from zxbasic.runtime.state.variables import HEADER_SIZE, SPARE_AFTER_LOAD, Array, Text, Variables
from zxbasic.runtime.statements.plans import ComputedJump, Plan, plans
from zxbasic.runtime.supervisor import Supervisor
from zxbasic.runtime.suspension import Suspended, Task, if_suspended, in_turn
from zxbasic.sysvars import DIRECT_LINE, SCR_CT

_TITLES = (b"\rProgram: ", b"\rNumber array: ", b"\rCharacter array: ", b"\rBytes: ")
_ANY_NAME = b"\xff"  # how the ROM marks an empty name
_GAP_FRAMES = 50  # between a header and its data
_HIGHEST_AUTOSTART = 0x3FFF


class TapeRequest(NamedTuple):
    """What a tape statement asks for. A `name` of None matches any; a `length` of 0 is any."""

    keyword: str
    kind: int
    name: bytes | None
    start: int = 0  # an address for CODE, or a program's autostart line
    length: int = 0
    array: Array | Text | None = None


Action: TypeAlias = Callable[[TapeRequest], Statement | None]


class TapeStatements(MachinePart):
    """The statements that use the tape deck."""

    memory: bytearray
    clock: Clock
    deck: Deck
    program: Program
    variables: Variables
    area: VariableArea
    addresses: WatchedAddresses
    installer: Installer
    progress: Progress
    supervisor: Supervisor
    channels: Channels
    jumps: Jumps
    model_choice: ModelChoice

    @plans("SAVE", "LOAD", "VERIFY", "MERGE")
    def plan_tape(self, translator: Translator, _: Statement, node: ast.Tape) -> Plan:
        return self.plan_request(translator, node, self.save if node.keyword == "SAVE" else self.load)

    def plan_request(self, translator: Translator, node: ast.Tape, action: Action) -> Plan:
        name = translator.expression(node.name)
        if node.keyword == "SAVE":
            name = pure(_name_to_save, name)
        numbers = translator.arguments(node.arguments, (Rounding.WORD, Rounding.WORD))
        return ComputedJump(Apply(self._request, Constant(action), Constant(node), name, *numbers))

    def _request(
        self, action: Action, node: ast.Tape, name: bytes, start: int = 0, length: int = 0
    ) -> Statement | None:
        is_any = node.keyword != "SAVE" and name[:1] in (b"", _ANY_NAME)
        request = TapeRequest(
            node.keyword, PROGRAM, None if is_any else name[:NAME_LENGTH].ljust(NAME_LENGTH), start, length
        )
        if node.form == "SCREEN$":
            request = request._replace(kind=CODE, start=DISPLAY, length=DISPLAY_SIZE)
        elif node.form == "CODE":
            request = request._replace(kind=CODE)
        elif node.form == "DATA":
            is_text = node.array.endswith("$")
            array = self.variables.get(Text, node.array) if is_text else self.variables.get(Array, node.array)
            if array.rank < 0 and node.keyword != "LOAD":
                raise BasicError(Code.VARIABLE_NOT_FOUND)
            request = request._replace(kind=CHARACTER_ARRAY if is_text else NUMBER_ARRAY, array=array)
        elif not node.form:
            request = request._replace(start=NO_AUTOSTART)
        return action(request)

    def file_for(self, request: TapeRequest) -> tuple[Header, bytes]:
        """What SAVE writes."""
        return self._header_for(request), self._contents(request)

    def _header_for(self, request: TapeRequest) -> Header:
        """The header that the ROM makes from a statement, to save or to compare with those on the tape."""
        length, first, second = request.length, request.start, UNUSED
        if request.array:
            length, first = max(0, request.array.size - HEADER_SIZE), _array_byte(request.array) << 8
        elif request.kind == PROGRAM:
            second = len(self.program.area)
            length = second + self.variables.size
        return Header(request.kind, request.name or _ANY_NAME, length, first, second)

    def _leave_headers(self, *headers: Header) -> None:
        """The ROM keeps its own header in the workspace, and then the one that it has read."""
        self.addresses.leave_in_workspace(b"".join(header.block()[1:-1] for header in headers))

    def _contents(self, request: TapeRequest) -> bytes:
        if request.array:
            return variable_area.image(request.array, HEADER_SIZE)
        if request.kind == PROGRAM:
            return self.program.area + self.area.contents()
        return self.addresses.read(request.start, request.length)

    def save(self, request: TapeRequest) -> Statement | None:
        self.channels.open(SYSTEM_KEYBOARD)
        in_turn(Task(self.channels.write, b"Start tape, then press any key."), Task(self._record, request))
        return None

    def _record(self, request: TapeRequest) -> None:
        with if_suspended(self._record, request):
            self.supervisor.wait_at_prompt()
        self.channels.clear_lower()

        self._leave_headers(self._header_for(request))
        header, data = self.file_for(request)
        self.supervisor.note_unrepeatable()
        try:
            self.deck.record(header, data_block(data))
        except ZXBasicError as error:
            notify(f"SAVE failed, and nothing in memory is lost: {error}")
            raise BasicError(Code.BREAK_CONT_REPEATS) from None
        self.supervisor.wait_until((self.clock.frame + _GAP_FRAMES) * FRAME)

    def load(self, request: TapeRequest) -> Statement | None:
        """LOAD, VERIFY or MERGE."""
        if self.deck.has_folders and not self._cue(request):
            raise Suspended("waiting").then(self.load, request)
        return self._find_header(request)

    def _find_header(self, request: TapeRequest) -> Statement | None:
        """Play the tape up to the wanted header, naming each one on the way, and go on to its data."""
        while block := self.deck.play():
            header = Header.parse(block)
            if header is None:
                continue
            self.channels.open(SYSTEM_SCREEN)
            self.memory[SCR_CT] = 3
            title = _TITLES[header.kind] + header.name
            if header.kind == request.kind and request.name in (None, header.name):
                with if_suspended(self._read_data, request, header):
                    in_turn(Task(self.channels.write, title), Task(self.channels.write, b"\r"))
                return self._read_data(request, header)
            with if_suspended(self._find_header, request):
                self.channels.write(title)
        raise Suspended("waiting").then(self.load, request)

    def _read_data(self, request: TapeRequest, header: Header) -> Statement | None:
        block = self.deck.play()
        if block is None:
            raise Suspended("waiting").then(self._read_data, request, header)
        data = block[1 : header.length + 1] if block[0] == DATA_FLAG else b""
        is_whole = loads(block, DATA_FLAG, header.length)
        asked_for = self._header_for(request)
        self._leave_headers(asked_for, header)

        if request.kind == CODE:
            if 0 < request.length < header.length:
                raise BasicError(Code.TAPE_LOADING_ERROR)
            request = request._replace(start=request.start or header.first, length=header.length)
            if request.keyword == "LOAD":
                if not request.start:  # a .bin file has no address of its own
                    notify(f"{header.describe()} went to address 0, in the ROM: give an address after CODE")
                self.addresses.write(request.start, data)
        if not is_whole or (request.keyword == "VERIFY" and data != self._contents(request)):
            raise BasicError(Code.TAPE_LOADING_ERROR)
        following = self.take_in(request, header, data)
        if request.kind != CODE:  # the workspace has moved, with all that was in it
            self._leave_headers(asked_for, header)
        return following

    def leave_first_header(self, header: Header) -> None:
        """Leave the workspace as if LOAD "" had just brought in the program, on an empty machine."""
        self._leave_headers(Header(PROGRAM, _ANY_NAME, 0, NO_AUTOSTART, 0), header)

    def take_in(self, request: TapeRequest, header: Header, data: bytes) -> Statement | None:
        """Load or merge a program, or load an array. Gives the statement with which a program starts."""
        if request.keyword == "MERGE":
            self._merge(data[: header.second], data[header.second :])
        elif request.keyword == "LOAD" and request.array:
            self._load_array(request.array, data)
        elif request.keyword == "LOAD" and request.kind == PROGRAM:
            self.installer.install(data[: header.second], data[header.second :])
            if header.first <= _HIGHEST_AUTOSTART:
                self.model_choice.choose_for_program(header.first)
                return self.jumps.jump(self.program.destination(header.first))
            if self._is_in_program():
                notify("the program that was loaded has no autostart line: RUN starts it")
                raise BasicError(Code.NONSENSE)  # the ROM reads on in a line that is no longer there
        return None

    def _is_in_program(self) -> bool:
        return self.progress.current is not None and self.progress.current.line.number != DIRECT_LINE

    def _cue(self, request: TapeRequest) -> bool:
        self.supervisor.note_unrepeatable()
        try:
            if self.deck.cue(request.kind, request.name, self._is_in_program(), request.keyword):
                return True
            wanted = Header(request.kind, request.name or b"", 0, 0, 0).describe()
            cause = f"no {wanted} is on the tape or beside the program"
            if request.name is None:
                cause = "no name was given, and the tape has no more files of this kind"
        except ZXBasicError as error:
            cause = str(error).partition("\n")[0]
        notify(f"{request.keyword} in line {self.progress.line_number}: {cause}")
        return False

    def _load_array(self, array: Array | Text, data: bytes) -> None:
        self.variables.need(HEADER_SIZE + len(data) - array.size + SPARE_AFTER_LOAD)
        first = _array_byte(array)
        if isinstance(array, Text) and array.rank < 0 and self.model_choice.board.model.basic == "128":
            first = variable_area.first_byte(variable_area.STRING, array.name)  # a fault of that ROM
        self.variables.remove(array)
        self.area.replace(self.area.contents() + bytes([first]) + len(data).to_bytes(2, "little") + data)

    def _merge(self, program: bytes, variables: bytes) -> None:
        """Lines and variables from the tape replace those with the same number or name."""
        self.variables.need(len(program) + len(variables))
        merged = variable_area.split_area(self.area.contents())
        for stored in variable_area.split_area(variables):
            names = [*map(variable_area.name_bytes, merged), name := variable_area.name_bytes(stored)]
            index = names.index(name)
            merged[index : index + 1] = [stored]
        self.installer.merge(program, b"".join(merged))


def _name_to_save(name: bytes) -> bytes:
    if not 0 < len(name) <= NAME_LENGTH:
        raise BasicError(Code.INVALID_FILE_NAME)
    return name


def _array_byte(array: Array | Text) -> int:
    kind = variable_area.ARRAY if isinstance(array, Array) else variable_area.CHARACTER_ARRAY
    return variable_area.first_byte(kind, array.name)
