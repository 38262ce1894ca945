"""The intermediate form: typed expressions whose names are resolved, and the actions of a statement.

A *short* is a number from -32768 to 32767 in the ROM's small-integer form, which fits a register pair. Each
expression says whether it is sure to be one (`bounds`), or is likely enough to be worth trying (`is_whole`).
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property

from zxbasic.analysis.bounds import COMPARISONS
from zxbasic.arithmetic import Number
from zxbasic.tools.compile.symbols import VariableRecord

SHORTS = range(-0x8000, 0x8000)
COUNTS_DOWN = 2  # the bit of a FOR's tag which says that its step is taken to be negative
LONGEST_STRING = 0x7F00  # the runtime leaves a program with a longer one to the ROM

Interval = tuple[int, int]

_BOUNDS: dict[str, Interval] = {
    **dict.fromkeys((*COMPARISONS, "NOT", "POINT"), (0, 1)),
    **dict.fromkeys(("CODE", "PEEK", "IN", "ATTR"), (0, 255)),
    "SGN": (-1, 1),
    "LEN": (0, LONGEST_STRING),
}
WHOLE_ARITHMETIC = ("+", "-", "*", "NEGATE", "ABS", "INT", "INT /")  # shorts give a short, or overflow
_IMPURE = ("RND", "RND *", "INT RND *", "INKEY$", "IN", "USR", "VAL", "VAL$", "READ", "READ$")


class Expr:
    """An expression. Its operands are evaluated from left to right."""

    is_string = False

    @property
    def operands(self) -> tuple[Expr, ...]:
        return ()

    @cached_property
    def bounds(self) -> Interval | None:
        """Its least and greatest values, if it is sure to be a short."""
        return None

    @cached_property
    def is_whole(self) -> bool:
        """Whether it is likely to be a short."""
        return self.bounds is not None

    @cached_property
    def is_pure(self) -> bool:
        """Whether evaluating it twice is the same as evaluating it once."""
        return all(operand.is_pure for operand in self.operands)

    def walk(self) -> Iterator[Expr]:
        yield self
        for operand in self.operands:
            yield from operand.walk()


@dataclass
class NumberConstant(Expr):
    value: Number

    @cached_property
    def bounds(self) -> Interval | None:
        return (self.value, self.value) if type(self.value) is int and self.value in SHORTS else None


@dataclass
class StringConstant(Expr):
    """`address` is where the program's own text has these bytes, if it does."""

    value: bytes
    address: int | None = None
    is_string = True


@dataclass
class NumberVariable(Expr):
    record: VariableRecord

    @cached_property
    def is_whole(self) -> bool:
        return self.record.is_whole


@dataclass
class StringVariable(Expr):
    """A simple string, or a string array of one dimension."""

    record: VariableRecord
    is_string = True


@dataclass
class Subscripted(Expr):
    """A number in a numeric array, or a row of a string array."""

    record: VariableRecord
    subscripts: tuple[Expr, ...]

    def __post_init__(self) -> None:
        self.is_string = self.record.name.endswith("$")

    @property
    def operands(self) -> tuple[Expr, ...]:
        return self.subscripts

    @cached_property
    def is_whole(self) -> bool:
        return self.record.is_whole


@dataclass
class Operation(Expr):
    """An operator or a function, by its keyword. These others stand for what BASIC spells in several ways:

    NEGATE                     unary minus
    INT /, RND *, INT RND *    INT (a/b); and RND*n and INT (RND*n), where n is a constant
    USR$                       USR of a string, which is a number
    AT$, TO$, FROM$, ALL$      a$(n), a$(m TO n), a$(m TO ) and a$()
    READ, READ$                the next item of DATA
    CHECKED STR$               STR$, where a stray value would matter
    """

    word: str
    arguments: tuple[Expr, ...] = ()

    def __post_init__(self) -> None:
        is_like_left = self.word in ("+", "AND")
        self.is_string = self.arguments[0].is_string if is_like_left else self.word.endswith("$")
        self.is_string &= self.word != "USR$"

    @property
    def operands(self) -> tuple[Expr, ...]:
        return self.arguments

    @cached_property
    def bounds(self) -> Interval | None:
        if self.word in _BOUNDS:
            return _BOUNDS[self.word]
        match self.word, *(each.bounds for each in self.arguments):
            case "AND" | "OR", (a, b), _:
                ends = [a, b, int(self.word == "OR")]
            case "+", (a, b), (c, d):
                ends = [a + c, b + d]
            case "-", (a, b), (c, d):
                ends = [a - d, b - c]
            case "*", (a, b), (c, d):
                ends = [a * c, a * d, b * c, b * d]
            case "NEGATE", (a, b):
                ends = [-a, -b]
            case "ABS", (a, b):
                ends = [0, abs(a), abs(b)]
            case "INT", (a, b):
                ends = [a, b]
            case "INT /", (a, b), (c, _) if a >= 0 and c > 0:
                ends = [0, b // c]
            case "INT RND *", (_, b):
                ends = [0, b - 1]
            case _:
                return None
        return (min(ends), max(ends)) if all(end in SHORTS for end in ends) else None

    @cached_property
    def is_whole(self) -> bool:
        if self.word in ("AND", "OR"):
            return self.arguments[0].is_whole
        is_closed = self.word in WHOLE_ARITHMETIC and all(each.is_whole for each in self.arguments)
        return is_closed or self.bounds is not None

    @cached_property
    def is_pure(self) -> bool:
        return self.word not in _IMPURE and all(each.is_pure for each in self.arguments)


@dataclass
class DefinedFunction:
    """A DEF FN. As in the ROM, each parameter has one record, which all calls share."""

    label: str
    parameters: tuple[VariableRecord, ...]
    body: Expr


@dataclass
class FunctionCall(Expr):
    function: DefinedFunction
    arguments: tuple[Expr, ...]

    def __post_init__(self) -> None:
        self.is_string = self.function.body.is_string

    @property
    def operands(self) -> tuple[Expr, ...]:
        return (*self.arguments, self.function.body)


class Passed(Enum):
    """How a routine takes an operand. The whole numbers are rounded, and give report B if out of range."""

    AS_IT_IS = auto()  # a number or a string
    BYTE = auto()
    WORD = auto()
    MAGNITUDE = auto()  # up to 255, with its sign ignored
    SIGNED = auto()  # a short, whose range the routine checks
    POKED = auto()  # from -255 to 255, as a byte


# Actions. A statement is known by its index, and one past the last stands for the end of the program.


@dataclass
class Assign:
    target: Expr
    value: Expr


@dataclass
class Invoke:
    """A call of a routine of the runtime, with its operands in the named registers."""

    routine: str
    operands: tuple[tuple[Expr, Passed], ...] = ()
    registers: str = ""


@dataclass
class StoreNumber:
    """Puts a number in five bytes of the runtime's own."""

    label: str
    value: Expr


@dataclass
class SetCheckpoint:
    """Lets the statement be taken back to here. `item` is the address of an item of PRINT."""

    item: int | None = None


@dataclass
class SkipLineUnless:
    condition: Expr


@dataclass
class Transfer:
    """GO TO or GO SUB, to a statement or to a computed line."""

    target: int | Expr
    is_call: bool


@dataclass
class ReturnFromCall:
    pass


@dataclass
class BeginLoop:
    """FOR. `tag` is its own, as runtime/control.asm explains; `after` is where it goes to run no times."""

    record: VariableRecord
    operands: tuple[Expr, Expr, Expr]  # the first value, the limit and the step
    tag: int
    after: int | None


@dataclass
class RepeatLoop:
    """NEXT. `head` is the FOR that it most likely belongs to."""

    record: VariableRecord
    head: int | None


@dataclass
class RunByRom:
    """The whole of a statement that compiled code has the ROM run, with only the numbers that it needs.

    `needed` is None for all of them. There is no `reason` if the ROM's way is the usual one, as for DIM.
    """

    reason: str | None
    needed: list[VariableRecord] | None
    assigned: list[VariableRecord]
    may_grow: bool  # it makes a string or an array
    is_if: bool


@dataclass
class LeaveToRom:
    """The whole of a statement at which the ROM takes over the run, for a while or for good."""

    reason: str
    is_for_good: bool = False
    is_delay: bool = False


Action = (
    Assign
    | Invoke
    | StoreNumber
    | SetCheckpoint
    | SkipLineUnless
    | Transfer
    | ReturnFromCall
    | BeginLoop
    | RepeatLoop
    | RunByRom
    | LeaveToRom
)
