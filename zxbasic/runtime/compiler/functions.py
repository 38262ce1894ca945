"""BASIC's functions, where they are more than arithmetic. Their parameters arrive already rounded."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

from zxbasic import arithmetic
from zxbasic.arithmetic import Number
from zxbasic.language.charset import FIRST_UDG
from zxbasic.machine.display import ATTRIBUTES, INVERTED, LINE_STEP, ROW_ADDRESSES, THIRD
from zxbasic.machine.memory import UDG_COUNT, word
from zxbasic.machine.sysvars import CAPS_LOCK, FLAGS2, SEED, STKEND, UDG
from zxbasic.reports import BasicError, Code
from zxbasic.runtime.compiler.terms import BYTE, COORDINATE, WORD, Rounding
from zxbasic.runtime.routines.output.channels import LAST_STREAM
from zxbasic.runtime.state.variables import NUMBER_SIZE
from zxbasic.runtime.timing import costs
from zxbasic.runtime.timing.numbers import DIGITS, printing_cost

if TYPE_CHECKING:
    from zxbasic.runtime.execution.runtime import Runtime

CHARACTERS = [bytes([code]) for code in range(256)]


class Function(NamedTuple):
    call: Callable[..., Any]
    roundings: tuple[Rounding, ...] = ()
    takes_runtime: bool = True
    is_pure: bool = False  # its result depends on its operands alone, so it can be worked out once
    reads_clock: bool = False  # it may read the clock, or ask which statement is running


def code(text: bytes) -> int:
    return text[0] if text else 0


def logical_not(number: Number) -> int:
    return 0 if number else 1


def integer(rt: "Runtime", number: Number) -> Number:
    """INT."""
    if type(number) is not int:
        rt.clock.work += costs.TRUNCATION + costs.NEGATIVE_TRUNCATION if number < 0 else costs.TRUNCATION
    elif number < 0:
        rt.clock.work += costs.NEGATIVE_INT
    return arithmetic.floor(number)


def power(rt: "Runtime", base: Number, exponent: Number) -> Number:
    if base:
        rt.clock.work += costs.POWER
    return arithmetic.power(base, exponent)


def rnd(rt: "Runtime") -> Number:
    memory = rt.memory
    seed, value = arithmetic.next_random(memory[SEED] | memory[SEED + 1] << 8)
    memory[SEED], memory[SEED + 1] = seed & 255, seed >> 8
    return value


def digits(rt: "Runtime", number: Number) -> bytes:
    """A number as PRINT shows it."""
    text = arithmetic.format_number(number)
    if type(number) is int and number > 0:  # for speed: the usual case of `printing_cost`
        start = costs.PRINT_BYTE if number < 256 else costs.PRINT_WORD
        rt.clock.work += start + costs.DECIMAL_PRINTED * (DIGITS - len(text))
    else:
        rt.clock.work += printing_cost(number)
    return text


def string_of(rt: "Runtime", number: Number) -> bytes:
    """STR$."""
    rt.channels.reselect()
    if -1 < number < 1 or number == -65536:
        leftover = arithmetic.leftover(number)
        if leftover is not None:
            rt.stray_values.append(leftover)
    text = digits(rt, number)
    rt.clock.work += costs.DIGIT_STORED * len(text)
    return text


def peek(rt: "Runtime", address: int) -> int:
    return rt.addresses.peek(address)


def peek_stack_end(rt: "Runtime", address: int, stacked: int) -> int:
    """STKEND, which programs read to find the free memory, counts the values that are waiting."""
    return (rt.addresses.workspace + NUMBER_SIZE * stacked).to_bytes(3, "little")[address - STKEND]


def port_in(rt: "Runtime", port: int) -> int:
    """IN."""
    return rt.ports.read(port)


def usr(rt: "Runtime", address: int) -> Number:
    """USR with a number runs machine code, and gives the BC register."""
    return rt.machine_code.usr(address)


def graphic_address(rt: "Runtime", text: bytes) -> int:
    """USR with a string: where that user-defined graphic is kept."""
    if len(text) == 1:
        index = text.lower()[0] - ord("a") if text.isalpha() else text[0] - FIRST_UDG
        if 0 <= index < UDG_COUNT:
            return word(rt.memory, UDG) + 8 * index & 0xFFFF
    raise BasicError(Code.INVALID_ARGUMENT)


def inkey(rt: "Runtime") -> bytes:
    """INKEY$ reads the keys that are down at this moment."""
    key = rt.keyboard.character(rt.memory[FLAGS2] & CAPS_LOCK)
    if key:
        rt.clock.work += costs.KEY_READ
    return key


def inkey_from_stream(rt: "Runtime", stream: int) -> bytes:
    """INKEY$#n. Opening a keyboard channel drops any key that was waiting, so it all but never finds one."""
    if stream > LAST_STREAM:
        raise BasicError(Code.INTEGER_OUT_OF_RANGE)
    rt.clock.work += costs.STREAM_READ
    with rt.channels.borrowed(stream):
        if rt.channels.letter != "K":
            raise BasicError(Code.INVALID_DEVICE)
    return b""


def attr(rt: "Runtime", row: int, column: int) -> int:
    """The ROM checks neither number: it mixes their bits into an address, whatever they are."""
    return rt.memory[ATTRIBUTES + ((row & 31) << 5 ^ column)]


def point(rt: "Runtime", x: int, y: int) -> int:
    return rt.pen.point(x, y)


def screen(rt: "Runtime", row: int, column: int) -> bytes:
    """SCREEN$: the first character of the font that a cell shows, plain or inverted."""
    top = ROW_ADDRESSES[row] ^ column
    cell, font = bytes(rt.memory[top : top + THIRD : LINE_STEP]), rt.glyphs.font()
    index = min(_glyph_index(font, cell), _glyph_index(font, cell.translate(INVERTED)))
    found = CHARACTERS[32 + index] if index < len(font) // 8 else b""
    rt.clock.work += costs.GLYPH_COMPARED * index + costs.GLYPH_FOUND * len(found)
    rt.stray_values.append(found)  # the ROM stacks its answer twice
    return found


def _glyph_index(font: bytes, shape: bytes) -> int:
    at = font.find(shape)
    while at > 0 and at % 8:
        at = font.find(shape, at + 1)
    return (at if at >= 0 else len(font)) // 8


def _pure(call: Callable[..., Any], *roundings: Rounding) -> Function:
    return Function(call, roundings, takes_runtime=False, is_pure=True)


def _quick_at_zero(name: str, calculate: Callable[[Number], Number]) -> Function:
    def call(rt: "Runtime", number: Number) -> Number:
        if number:
            rt.clock.work += costs.UNLESS_ZERO[name]
        return calculate(number)

    return Function(call, is_pure=True)


FUNCTIONS = {
    "-": _pure(arithmetic.negate),
    "NOT": _pure(logical_not),
    "ABS": _pure(arithmetic.absolute),
    "SGN": _pure(arithmetic.sign),
    "INT": Function(integer, is_pure=True),
    "SIN": _quick_at_zero("SIN", arithmetic.sin),
    "COS": _quick_at_zero("COS", arithmetic.cos),
    "TAN": _quick_at_zero("TAN", arithmetic.tan),
    "ASN": _pure(arithmetic.asn),
    "ACS": _pure(arithmetic.acs),
    "ATN": _pure(arithmetic.atn),
    "LN": _pure(arithmetic.ln),
    "EXP": _quick_at_zero("EXP", arithmetic.exp),
    "SQR": _quick_at_zero("SQR", arithmetic.sqr),
    "PI": _pure(lambda: arithmetic.PI),
    "RND": Function(rnd),
    "LEN": _pure(len),
    "CODE": _pure(code),
    "CHR$": _pure(CHARACTERS.__getitem__, BYTE),
    "STR$": Function(string_of),
    "PEEK": Function(peek, (WORD,), reads_clock=True),
    "IN": Function(port_in, (WORD,)),
    "USR": Function(usr, (WORD,), reads_clock=True),
    "INKEY$": Function(inkey),
    "ATTR": Function(attr, (COORDINATE, COORDINATE)),
    "POINT": Function(point, (COORDINATE, COORDINATE)),
    "SCREEN$": Function(screen, (COORDINATE, COORDINATE)),
}
USR_OF_STRING = Function(graphic_address)
INKEY_OF_STREAM = Function(inkey_from_stream, (BYTE,), reads_clock=True)
