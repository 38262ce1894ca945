"""What a row of the keyword table can say. The table itself is in keywords.py."""

from collections.abc import Sequence
from enum import Enum, Flag, auto
from typing import Literal, NamedTuple


class Kind(Enum):
    FUNCTION = auto()
    OPERATOR = auto()  # stands between two operands
    STATEMENT = auto()
    OTHER = auto()  # part of a statement, such as THEN or AT, or of a number, as BIN is


class Effect(Flag):
    """What running a keyword may do, apart from anything that its operands do.

    A row that names no effects has them all, which is slow but never wrong.
    """

    NOTHING = 0  # a function whose result depends on its operands alone
    READS = auto()  # the result depends on memory or on a device
    CHANGES = auto()  # it changes memory or a device
    CLOCK = auto()  # it may read the clock, take a long time, or ask which statement is running
    KEYS = auto()  # it may look at the keyboard
    JUMPS = auto()  # it may choose the statement that runs next
    DELETES_VARIABLES = auto()
    MACHINE_CODE = auto()
    ANYTHING = READS | CHANGES | CLOCK | KEYS | JUMPS | DELETES_VARIABLES | MACHINE_CODE


class Quirk(Flag):
    """The ways in which the ROM treats a keyword unlike most others."""

    NONE = 0
    ALWAYS_LEAVES = auto()  # it jumps or stops, so the ROM never notices junk after it
    USUALLY_JUMPS = auto()  # so the empty statements after it are not counted in its time
    NO_BREAK_TEST = auto()  # the ROM does not look at the BREAK key after it
    PASSED_OVER = auto()  # the ROM skips it unread when the program reaches it
    STRAY_VALUE = auto()  # it may leave an extra value on the calculator stack
    COLOUR_ITEM = auto()  # it is also an item of PRINT, INPUT, PLOT, DRAW and CIRCLE


class Rounding(Enum):
    """How the ROM makes a whole number of an operand. A number that does not fit gives report B."""

    WORD = auto()  # 0 to 65535
    BYTE = auto()  # 0 to 255
    WRAPPED_BYTE = auto()  # -255 to 255, with 256 added to a negative number
    COORDINATE = auto()  # -255 to 255, with the sign dropped


class Operand(NamedTuple):
    """One operand of a keyword. `name` is what messages call it."""

    name: str
    takes: Literal["number", "string", "either"] = "number"
    rounding: Rounding | None = None  # None if the keyword gets the number as it is
    allowed: Sequence[int] | None = None  # for the checker; at run time, the keyword's own code tests this
    ignores_sign: bool = False
    is_line_number: bool = False
    is_optional: bool = False
    repeats: bool = False  # more of the same may follow, after commas

    def optional(self) -> "Operand":
        return self._replace(is_optional=True)

    def accepts(self, is_string: bool) -> bool:
        return self.takes != ("number" if is_string else "string")

    def allows(self, value: int) -> bool:
        return self.allowed is None or (abs(value) if self.ignores_sign else value) in self.allowed

    @property
    def allowed_in_words(self) -> str:
        """Such as "0 to 7", or "0, 1 or 8"."""
        values = self.allowed or ()
        if len(values) > 3:
            return f"{values[0]} to {values[-1]}"
        return " or ".join(", ".join(map(str, values)).rsplit(", ", 1))


class Keyword(NamedTuple):
    """A row of the table. `word` is the spelling that LIST shows."""

    code: int
    word: str
    kind: Kind
    operands: tuple[Operand, ...] = ()
    effects: Effect = Effect.ANYTHING
    quirks: Quirk = Quirk.NONE
    priority: int = 16  # of an operator or a function, on the manual's scale: the higher binds tighter
    model: str | None = None  # "128" if only the 128K has this keyword, or None if all models do

    @property
    def gives_string(self) -> bool:
        return self.word.endswith("$")

    @property
    def needs_operand(self) -> bool:
        return bool(self.operands) and not self.operands[0].is_optional

    @property
    def takes_line_number(self) -> bool:
        return any(operand.is_line_number for operand in self.operands)

    @property
    def is_pure(self) -> bool:
        """Whether constant operands give a constant result, which can be worked out once."""
        return not self.effects

    @property
    def may_jump(self) -> bool:
        return Effect.JUMPS in self.effects

    @property
    def reads_clock_or_keys(self) -> bool:
        return Effect.CLOCK in self.effects or Effect.KEYS in self.effects

    @property
    def tests_break(self) -> bool:
        """Whether the ROM looks at the BREAK key after this statement."""
        return Quirk.NO_BREAK_TEST not in self.quirks

    def fits(self, at_start: bool) -> bool:
        """Whether it can stand at, or after, the start of a statement. Colours can do both."""
        return Quirk.COLOUR_ITEM in self.quirks or at_start == (self.kind is Kind.STATEMENT)

    def operand(self, index: int) -> Operand:
        """The description of the operand at a position, from 0. The last one stands for its repeats."""
        return self.operands[min(index, len(self.operands) - 1)]
