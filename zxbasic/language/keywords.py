"""The table of keywords: all that the parser, the runtime and the tools need to know about each one.

A keyword is one character code. The parser takes the syntax of a plain statement or function from its row.
docs/architecture.md has the recipe for a new keyword.
"""

from collections.abc import Sequence
from enum import Enum, Flag, auto
from typing import Literal, NamedTuple

# The columns of the table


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
        """The allowed values for a message, such as "0 to 7", or "0, 1 or 8"."""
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
    def tests_break(self) -> bool:
        """Whether the ROM looks at the BREAK key after this statement."""
        return Quirk.NO_BREAK_TEST not in self.quirks

    def fits(self, at_start: bool) -> bool:
        """Whether it can stand at, or after, the start of a statement. Colours can do both."""
        return Quirk.COLOUR_ITEM in self.quirks or at_start == (self.kind is Kind.STATEMENT)

    def operand(self, index: int) -> Operand:
        """The description of the operand at a position, from 0. The last one stands for its repeats."""
        return self.operands[min(index, len(self.operands) - 1)]


# The rows of the table, and the operands that they share

FUNCTION, OPERATOR, STATEMENT, OTHER = Kind.FUNCTION, Kind.OPERATOR, Kind.STATEMENT, Kind.OTHER

NOTHING, READS, CHANGES, CLOCK = Effect.NOTHING, Effect.READS, Effect.CHANGES, Effect.CLOCK
KEYS, JUMPS, DELETES_VARIABLES = Effect.KEYS, Effect.JUMPS, Effect.DELETES_VARIABLES
ACTS = READS | CHANGES | CLOCK  # the effects of an ordinary statement

ALWAYS_LEAVES, USUALLY_JUMPS, NO_BREAK_TEST = Quirk.ALWAYS_LEAVES, Quirk.USUALLY_JUMPS, Quirk.NO_BREAK_TEST
PASSED_OVER, STRAY_VALUE, COLOUR_ITEM = Quirk.PASSED_OVER, Quirk.STRAY_VALUE, Quirk.COLOUR_ITEM


def _between(low: int, high: int) -> range:
    return range(low, high + 1)


# Operands

NUMBER = Operand("number")
STRING = Operand("string", "string")
EITHER = Operand("value", "either")
SEE_GRAMMAR = Operand("operands", "either")  # not a plain list of values: grammar.lark gives the syntax

WORD = Operand("value", "number", Rounding.WORD, _between(0, 65535))  # a number that fits in two bytes
BYTE = Operand("value", "number", Rounding.WRAPPED_BYTE, _between(-255, 255))
ADDRESS = WORD._replace(name="address")
PORT = WORD._replace(name="port")
ANY_LINE = WORD._replace(name="line", is_line_number=True)
LINE = ANY_LINE._replace(allowed=_between(0, 61439))  # a line to jump to
SUBSCRIPT = Operand("subscript", "number", Rounding.WORD, _between(1, 65535))
CHARACTER = Operand("code", "number", Rounding.BYTE, _between(0, 255))
STREAM = Operand("stream", "number", Rounding.BYTE, _between(0, 15))

COLOUR = Operand("colour", "number", Rounding.BYTE, _between(0, 9))
BORDER_COLOUR = COLOUR._replace(allowed=_between(0, 7))
SWITCH = Operand("value", "number", Rounding.BYTE, (0, 1))
SWITCH_OR_8 = SWITCH._replace(allowed=(0, 1, 8))

ANY_ROW = Operand("row", "number", Rounding.COORDINATE, _between(0, 255), ignores_sign=True)
ANY_COLUMN = ANY_ROW._replace(name="column")
ROW = ANY_ROW._replace(allowed=_between(0, 21))
COLUMN = ANY_COLUMN._replace(allowed=_between(0, 31))
PIXEL_X = Operand("x", "number", Rounding.COORDINATE, _between(0, 255), ignores_sign=True)
PIXEL_Y = PIXEL_X._replace(name="y", allowed=_between(0, 175))
CENTRE_X, CENTRE_Y = PIXEL_X._replace(rounding=None), PIXEL_Y._replace(rounding=None)
ACROSS = Operand("x", allowed=_between(-255, 255))
UP = Operand("y", allowed=_between(-175, 175))

DURATION = Operand("length", allowed=_between(0, 10))
PITCH = Operand("pitch", allowed=_between(-60, 69))

# fmt: off
TABLE = (
    #       code word         kind       operands                     effects, quirks
    Keyword(163, "SPECTRUM",  STATEMENT, (),                          model="128"),
    Keyword(164, "PLAY",      STATEMENT, (STRING._replace(repeats=True),), ACTS | KEYS, model="128"),
    Keyword(165, "RND",       FUNCTION,  (),                          READS | CHANGES),
    Keyword(166, "INKEY$",    FUNCTION,  (STREAM.optional(),),        READS | KEYS),
    Keyword(167, "PI",        FUNCTION,  (),                          NOTHING),
    Keyword(168, "FN",        FUNCTION,  (SEE_GRAMMAR,)),
    Keyword(169, "POINT",     FUNCTION,  (PIXEL_X, PIXEL_Y),          READS),
    Keyword(170, "SCREEN$",   FUNCTION,  (ANY_ROW, ANY_COLUMN),       READS | CHANGES, STRAY_VALUE),
    Keyword(171, "ATTR",      FUNCTION,  (ANY_ROW, ANY_COLUMN),       READS),
    Keyword(172, "AT",        OTHER,     (ROW, COLUMN)),
    Keyword(173, "TAB",       OTHER,     (WORD,)),
    Keyword(174, "VAL$",      FUNCTION,  (STRING,)),
    Keyword(175, "CODE",      FUNCTION,  (STRING,),                   NOTHING),
    Keyword(176, "VAL",       FUNCTION,  (STRING,)),
    Keyword(177, "LEN",       FUNCTION,  (STRING,),                   NOTHING),
    Keyword(178, "SIN",       FUNCTION,  (NUMBER,),                   NOTHING),
    Keyword(179, "COS",       FUNCTION,  (NUMBER,),                   NOTHING),
    Keyword(180, "TAN",       FUNCTION,  (NUMBER,),                   NOTHING),
    Keyword(181, "ASN",       FUNCTION,  (NUMBER,),                   NOTHING),
    Keyword(182, "ACS",       FUNCTION,  (NUMBER,),                   NOTHING),
    Keyword(183, "ATN",       FUNCTION,  (NUMBER,),                   NOTHING),
    Keyword(184, "LN",        FUNCTION,  (NUMBER,),                   NOTHING),
    Keyword(185, "EXP",       FUNCTION,  (NUMBER,),                   NOTHING),
    Keyword(186, "INT",       FUNCTION,  (NUMBER,),                   NOTHING),
    Keyword(187, "SQR",       FUNCTION,  (NUMBER,),                   NOTHING),
    Keyword(188, "SGN",       FUNCTION,  (NUMBER,),                   NOTHING),
    Keyword(189, "ABS",       FUNCTION,  (NUMBER,),                   NOTHING),
    Keyword(190, "PEEK",      FUNCTION,  (ADDRESS,),                  READS | CLOCK),
    Keyword(191, "IN",        FUNCTION,  (PORT,),                     READS | KEYS),
    Keyword(192, "USR",       FUNCTION,  (ADDRESS._replace(takes="either"),)),
    Keyword(193, "STR$",      FUNCTION,  (NUMBER,),                   CHANGES, STRAY_VALUE),
    Keyword(194, "CHR$",      FUNCTION,  (CHARACTER,),                NOTHING),
    Keyword(195, "NOT",       FUNCTION,  (NUMBER,),                   NOTHING, priority=4),
    Keyword(196, "BIN",       OTHER,     (SEE_GRAMMAR,)),
    Keyword(197, "OR",        OPERATOR,  (NUMBER, NUMBER),            NOTHING, priority=2),
    Keyword(198, "AND",       OPERATOR,  (EITHER, NUMBER),            NOTHING, priority=3),
    Keyword(199, "<=",        OPERATOR,  (EITHER, EITHER),            NOTHING, priority=5),
    Keyword(200, ">=",        OPERATOR,  (EITHER, EITHER),            NOTHING, priority=5),
    Keyword(201, "<>",        OPERATOR,  (EITHER, EITHER),            NOTHING, priority=5),
    Keyword(202, "LINE",      OTHER,     (SEE_GRAMMAR,)),
    Keyword(203, "THEN",      OTHER,     (SEE_GRAMMAR,)),
    Keyword(204, "TO",        OTHER,     (SEE_GRAMMAR,)),
    Keyword(205, "STEP",      OTHER,     (SEE_GRAMMAR,)),
    Keyword(206, "DEF FN",    STATEMENT, (SEE_GRAMMAR,),              NOTHING, PASSED_OVER),
    Keyword(207, "CAT",       STATEMENT, (),                          NOTHING),
    Keyword(208, "FORMAT",    STATEMENT, (STRING,),                   NOTHING),
    Keyword(209, "MOVE",      STATEMENT, (STRING, STRING),            NOTHING),
    Keyword(210, "ERASE",     STATEMENT, (STRING,),                   NOTHING),
    Keyword(211, "OPEN #",    STATEMENT, (STREAM, STRING), ACTS),
    Keyword(212, "CLOSE #",   STATEMENT, (STREAM,),                   ACTS),
    Keyword(213, "MERGE",     STATEMENT, (SEE_GRAMMAR,),              ACTS | KEYS | DELETES_VARIABLES),
    Keyword(214, "VERIFY",    STATEMENT, (SEE_GRAMMAR,),              ACTS | KEYS),
    Keyword(215, "BEEP",      STATEMENT, (DURATION, PITCH),           ACTS),
    Keyword(216, "CIRCLE",    STATEMENT, (CENTRE_X, CENTRE_Y, NUMBER), ACTS),
    Keyword(217, "INK",       STATEMENT, (COLOUR,),                   ACTS, COLOUR_ITEM),
    Keyword(218, "PAPER",     STATEMENT, (COLOUR,),                   ACTS, COLOUR_ITEM),
    Keyword(219, "FLASH",     STATEMENT, (SWITCH_OR_8,),              ACTS, COLOUR_ITEM),
    Keyword(220, "BRIGHT",    STATEMENT, (SWITCH_OR_8,),              ACTS, COLOUR_ITEM),
    Keyword(221, "INVERSE",   STATEMENT, (SWITCH,),                   ACTS, COLOUR_ITEM),
    Keyword(222, "OVER",      STATEMENT, (SWITCH,),                   ACTS, COLOUR_ITEM),
    Keyword(223, "OUT",       STATEMENT, (PORT, BYTE),                ACTS),
    Keyword(224, "LPRINT",    STATEMENT, (SEE_GRAMMAR.optional(),),   ACTS | KEYS),
    Keyword(225, "LLIST",     STATEMENT, (ANY_LINE.optional(),),      ACTS | KEYS),
    Keyword(226, "STOP",      STATEMENT, (),                          NOTHING, ALWAYS_LEAVES),
    Keyword(227, "READ",      STATEMENT, (SEE_GRAMMAR,),              ACTS),
    Keyword(228, "DATA",      STATEMENT, (EITHER._replace(repeats=True),), NOTHING, PASSED_OVER),
    Keyword(229, "RESTORE",   STATEMENT, (ANY_LINE.optional(),),      ACTS),
    Keyword(230, "NEW",       STATEMENT, (), ACTS | DELETES_VARIABLES, ALWAYS_LEAVES),
    Keyword(231, "BORDER",    STATEMENT, (BORDER_COLOUR,),            ACTS),
    Keyword(232, "CONTINUE",  STATEMENT, (),                          ACTS | JUMPS, ALWAYS_LEAVES),
    Keyword(233, "DIM",       STATEMENT, (SEE_GRAMMAR,),              ACTS | DELETES_VARIABLES),
    Keyword(234, "REM",       STATEMENT, (SEE_GRAMMAR.optional(),),   NOTHING, NO_BREAK_TEST | USUALLY_JUMPS),
    Keyword(235, "FOR",       STATEMENT, (SEE_GRAMMAR,),              READS | CHANGES | JUMPS),
    Keyword(236, "GO TO",     STATEMENT, (LINE,),                     JUMPS, ALWAYS_LEAVES | USUALLY_JUMPS),
    Keyword(237, "GO SUB",    STATEMENT, (LINE,),                     CHANGES | JUMPS, ALWAYS_LEAVES),
    Keyword(238, "INPUT",     STATEMENT, (SEE_GRAMMAR,),              ACTS | KEYS),
    Keyword(239, "LOAD",      STATEMENT, (SEE_GRAMMAR,)),
    Keyword(240, "LIST",      STATEMENT, (ANY_LINE.optional(),),      ACTS | KEYS),
    Keyword(241, "LET",       STATEMENT, (SEE_GRAMMAR,),              READS | CHANGES),
    Keyword(242, "PAUSE",     STATEMENT, (WORD,),                     ACTS | KEYS),
    Keyword(243, "NEXT",      STATEMENT, (SEE_GRAMMAR,),              READS | CHANGES | JUMPS, USUALLY_JUMPS),
    Keyword(244, "POKE",      STATEMENT, (ADDRESS, BYTE)),
    Keyword(245, "PRINT",     STATEMENT, (SEE_GRAMMAR.optional(),),   ACTS | KEYS),
    Keyword(246, "PLOT",      STATEMENT, (PIXEL_X, PIXEL_Y),          READS | CHANGES),
    Keyword(247, "RUN",       STATEMENT, (LINE.optional(),), ACTS | JUMPS | DELETES_VARIABLES, ALWAYS_LEAVES),
    Keyword(248, "SAVE",      STATEMENT, (SEE_GRAMMAR,),              ACTS | KEYS),
    Keyword(249, "RANDOMIZE", STATEMENT, (WORD.optional(),),          ACTS),
    Keyword(250, "IF",        STATEMENT, (SEE_GRAMMAR,),              NOTHING, NO_BREAK_TEST),
    Keyword(251, "CLS",       STATEMENT, (),                          ACTS),
    Keyword(252, "DRAW",      STATEMENT, (ACROSS, UP, NUMBER.optional()), ACTS),
    Keyword(253, "CLEAR",     STATEMENT, (ADDRESS.optional(),),       ACTS | DELETES_VARIABLES),
    Keyword(254, "RETURN",    STATEMENT, (), CHANGES | JUMPS, ALWAYS_LEAVES | USUALLY_JUMPS),
    Keyword(255, "COPY",      STATEMENT, (),                          ACTS),
)
# fmt: on

BY_CODE: dict[int, Keyword] = {keyword.code: keyword for keyword in TABLE}
COLOUR_WORDS = frozenset(row.word for row in TABLE if Quirk.COLOUR_ITEM in row.quirks)
BY_WORD: dict[str, Keyword] = {keyword.word: keyword for keyword in TABLE}


def keywords_of(model: str) -> dict[int, str]:
    """The word for each code that is a keyword on a model of Spectrum. Other codes are characters."""
    return {keyword.code: keyword.word for keyword in TABLE if keyword.model in (None, model)}


KEYWORDS = keywords_of("48")  # those that every model has
ALL_KEYWORDS = {keyword.code: keyword.word for keyword in TABLE}  # of any model
CODES: dict[str, int] = {word: code for code, word in KEYWORDS.items()}

# The ROM goes by a keyword's place in its own table to decide where LIST shows spaces.
_NO_SPACE_BEFORE = range(CODES["RND"], CODES["OR"])
_NO_SPACE_AFTER = range(CODES["RND"], CODES["FN"])


def spelled(code: int, after_space: bool) -> bytes:
    """A keyword as the ROM prints it. `after_space` says that the last character printed was a space."""
    word = BY_CODE[code].word
    leading = code not in _NO_SPACE_BEFORE and word[0].isalpha() and not after_space
    trailing = code not in _NO_SPACE_AFTER and (word[-1].isalpha() or word[-1] == "$")
    return b" " * leading + word.encode() + b" " * trailing
