"""SAVE, LOAD, VERIFY and MERGE. Tapes take no time."""

from functools import partial, reduce
from operator import xor
from typing import TYPE_CHECKING, NamedTuple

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
)
from zxbasic.language import ast
from zxbasic.language.lines import NO_AUTOSTART, join_line, split_program
from zxbasic.machine.display import DISPLAY, DISPLAY_SIZE
from zxbasic.machine.sysvars import DIRECT_LINE, SCR_CT
from zxbasic.reports import BasicError, Code
from zxbasic.runtime.compiler.expressions import Compiler
from zxbasic.runtime.compiler.plans import Plan, Transfer
from zxbasic.runtime.compiler.statements.registry import plans
from zxbasic.runtime.compiler.terms import WORD, Apply, Constant, bound
from zxbasic.runtime.routines import flow
from zxbasic.runtime.routines.output.channels import SYSTEM_KEYBOARD, SYSTEM_SCREEN
from zxbasic.runtime.state import variable_area
from zxbasic.runtime.state.program import Statement
from zxbasic.runtime.state.variables import HEADER_SIZE, SPARE_AFTER_LOAD, Array, Text
from zxbasic.runtime.supervisor import Suspended

if TYPE_CHECKING:
    from zxbasic.runtime.execution.runtime import Runtime

_TITLES = (b"\rProgram: ", b"\rNumber array: ", b"\rCharacter array: ", b"\rBytes: ")
_ANY_NAME = b"\xff"  # how the ROM marks an empty name
_GAP_FRAMES = 50  # between a header and its data
_HIGHEST_AUTOSTART = 0x3FFF


class Request(NamedTuple):
    """What a tape statement asks for. A `name` of None matches any; a `length` of 0 is any."""

    keyword: str
    kind: int
    name: bytes | None
    start: int = 0  # an address, or an autostart line
    length: int = 0
    array: Array | Text | None = None


@plans("SAVE", "LOAD", "VERIFY", "MERGE")
def plan_tape(compiler: Compiler, _: Statement, node: ast.Tape) -> Plan:
    name = compiler.expression(node.name)
    if node.keyword == "SAVE":
        name = Apply(_name_to_save, name)
    numbers = compiler.arguments(node.arguments, (WORD, WORD))
    return Transfer(bound(_use_tape, compiler.rt, Constant(node), name, *numbers, reads_clock=True))


def _name_to_save(name: bytes) -> bytes:
    if not 0 < len(name) <= NAME_LENGTH:
        raise BasicError(Code.INVALID_FILE_NAME)
    return name


def _use_tape(
    rt: "Runtime", node: ast.Tape, name: bytes, start: int = 0, length: int = 0
) -> Statement | None:
    is_any = node.keyword != "SAVE" and name[:1] in (b"", _ANY_NAME)
    request = Request(
        node.keyword, PROGRAM, None if is_any else name[:NAME_LENGTH].ljust(NAME_LENGTH), start, length
    )
    if node.form == "SCREEN$":
        request = request._replace(kind=CODE, start=DISPLAY, length=DISPLAY_SIZE)
    elif node.form == "CODE":
        request = request._replace(kind=CODE)
    elif node.form == "DATA":
        is_text = node.array.endswith("$")
        array = rt.variables.get(Text, node.array) if is_text else rt.variables.get(Array, node.array)
        if array.rank < 0 and node.keyword != "LOAD":
            raise BasicError(Code.VARIABLE_NOT_FOUND)
        request = request._replace(kind=CHARACTER_ARRAY if is_text else NUMBER_ARRAY, array=array)
    elif not node.form:
        request = request._replace(start=NO_AUTOSTART)
    return save(rt, request) if node.keyword == "SAVE" else load(rt, request)


def _contents(rt: "Runtime", request: Request) -> bytes:
    if request.array:
        return variable_area.image(request.array, HEADER_SIZE)
    if request.kind == PROGRAM:
        return rt.program.area + rt.area.contents()
    return rt.addresses.read(request.start, request.length)


def _array_byte(array: Array | Text) -> int:
    kind = variable_area.ARRAY if isinstance(array, Array) else variable_area.CHARACTER_ARRAY
    return variable_area.first_byte(kind, array.name)


def save(rt: "Runtime", request: Request) -> Statement | None:
    rt.channels.open(SYSTEM_KEYBOARD)
    rt.channels.write(b"Start tape, then press any key.")
    rt.supervisor.wait_at_prompt()
    rt.channels.clear_lower()

    data = _contents(rt, request)
    first = _array_byte(request.array) << 8 if request.array else request.start
    second = len(rt.program.area) if request.kind == PROGRAM else UNUSED
    try:
        rt.deck.record(Header(request.kind, request.name or b"", len(data), first, second), data_block(data))
    except ZXBasicError as error:
        notify(f"SAVE failed, and nothing in memory is lost: {error}")
        raise BasicError(Code.BREAK_CONT_REPEATS) from None
    frames = _GAP_FRAMES
    while frames:
        frames -= rt.supervisor.wait_frames(frames)
    return None


def load(rt: "Runtime", request: Request, header: Header | None = None) -> Statement | None:
    """LOAD, VERIFY or MERGE. On resuming, `header` is the one that has been found already."""
    header = header or _find_header(rt, request)
    block = rt.deck.play()
    if block is None:
        raise Suspended("waiting", partial(load, rt, request, header))
    data = block[1 : header.length + 1] if block[0] == DATA_FLAG else b""
    is_whole = (
        block[0] == DATA_FLAG and len(block) > header.length + 1 and not reduce(xor, block[: len(data) + 2])
    )

    if request.kind == CODE:
        if 0 < request.length < header.length:
            raise BasicError(Code.TAPE_LOADING_ERROR)
        request = request._replace(start=request.start or header.first, length=header.length)
        if request.keyword == "LOAD":
            rt.addresses.write(request.start, data)
    if not is_whole or (request.keyword == "VERIFY" and data != _contents(rt, request)):
        raise BasicError(Code.TAPE_LOADING_ERROR)

    if request.keyword == "MERGE":
        _merge(rt, data[: header.second], data[header.second :])
    elif request.keyword == "LOAD" and request.array:
        _load_array(rt, request.array, data)
    elif request.keyword == "LOAD" and request.kind == PROGRAM:
        rt.install(data[: header.second], data[header.second :])
        if header.first <= _HIGHEST_AUTOSTART:
            return flow.jump(rt, rt.program.place(header.first))
        if _is_in_program(rt):
            notify("the program that was loaded has no autostart line: RUN starts it")
            raise BasicError(Code.NONSENSE)  # the ROM reads on in a line that is no longer there
    return None


def _is_in_program(rt: "Runtime") -> bool:
    return rt.current is not None and rt.current.line.number != DIRECT_LINE


def _find_header(rt: "Runtime", request: Request) -> Header:
    """Play the tape up to the wanted header, naming each one on the way."""
    if rt.deck.has_folders and not _cue(rt, request):
        raise Suspended("waiting", partial(load, rt, request))
    while block := rt.deck.play():
        header = Header.parse(block)
        if header is None or reduce(xor, block):
            continue
        rt.channels.open(SYSTEM_SCREEN)
        rt.memory[SCR_CT] = 3
        rt.channels.write(_TITLES[header.kind] + header.name)
        if header.kind == request.kind and request.name in (None, header.name):
            rt.channels.write(b"\r")
            return header
    raise Suspended("waiting", partial(load, rt, request))


def _cue(rt: "Runtime", request: Request) -> bool:
    try:
        if rt.deck.cue(request.kind, request.name, chained=_is_in_program(rt)):
            return True
        wanted = Header(request.kind, request.name or b"", 0, 0, 0).describe()
        cause = f"no {wanted} is on the tape or beside the program"
        if request.name is None:
            cause = "no name was given, and the tape has no more files of this kind"
    except ZXBasicError as error:
        cause = str(error).partition("\n")[0]
    notify(f"{request.keyword} in line {rt.line_number}: {cause}")
    return False


def _load_array(rt: "Runtime", array: Array | Text, data: bytes) -> None:
    rt.variables.need(HEADER_SIZE + len(data) - array.size + SPARE_AFTER_LOAD)
    rt.variables.remove(array)
    rt.area.replace(rt.area.contents() + bytes([_array_byte(array)]) + len(data).to_bytes(2, "little") + data)


def _merge(rt: "Runtime", program: bytes, variables: bytes) -> None:
    """Lines and variables from the tape replace those with the same number or name."""
    rt.variables.need(len(program) + len(variables))
    lines = [(line.number, line.body) for line in rt.program.lines]
    at = 0
    for _, number, body in split_program(program):
        while at < len(lines) and lines[at][0] < number:
            at += 1
        lines[at : at + (at < len(lines) and lines[at][0] == number)] = [(number, body)]
        at += 1

    merged = variable_area.split_area(rt.area.contents())
    for stored in variable_area.split_area(variables):
        names = [*map(variable_area.name_bytes, merged), name := variable_area.name_bytes(stored)]
        index = names.index(name)
        merged[index : index + 1] = [stored]
    rt.install(b"".join(join_line(*line) for line in lines), b"".join(merged))
