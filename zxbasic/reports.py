"""The reports that end a BASIC program: 0 to 9 and A to R, and in 128 BASIC a to p."""

from collections.abc import Mapping
from enum import IntEnum
from typing import NamedTuple


class Code(IntEnum):
    """A report's number, which is one more than what ERR_NR holds."""

    OK = 0
    NEXT_WITHOUT_FOR = 1
    VARIABLE_NOT_FOUND = 2
    SUBSCRIPT_WRONG = 3
    OUT_OF_MEMORY = 4
    OUT_OF_SCREEN = 5
    NUMBER_TOO_BIG = 6
    RETURN_WITHOUT_GOSUB = 7
    END_OF_FILE = 8
    STOP_STATEMENT = 9
    INVALID_ARGUMENT = 10
    INTEGER_OUT_OF_RANGE = 11
    NONSENSE = 12
    BREAK_CONT_REPEATS = 13
    OUT_OF_DATA = 14
    INVALID_FILE_NAME = 15
    NO_ROOM_FOR_LINE = 16
    STOP_IN_INPUT = 17
    FOR_WITHOUT_NEXT = 18
    INVALID_DEVICE = 19
    INVALID_COLOUR = 20
    BREAK_INTO_PROGRAM = 21
    RAMTOP_NO_GOOD = 22
    STATEMENT_LOST = 23
    INVALID_STREAM = 24
    FN_WITHOUT_DEF = 25
    PARAMETER_ERROR = 26
    TAPE_LOADING_ERROR = 27
    # 128 BASIC
    WRONG_FILE_TYPE = 30
    CODE_ERROR = 31
    TOO_MANY_BRACKETS = 32
    FILE_ALREADY_EXISTS = 33
    INVALID_NAME = 34
    FILE_DOES_NOT_EXIST = 36
    INVALID_SERIAL_DEVICE = 37
    INVALID_BAUD_RATE = 38
    INVALID_NOTE_NAME = 39
    NOTE_NUMBER_TOO_BIG = 40
    NOTE_OUT_OF_RANGE = 41
    OUT_OF_RANGE = 42
    TOO_MANY_TIED_NOTES = 43
    TOO_MANY_STRINGS = 44


MESSAGES = (
    "OK",
    "NEXT without FOR",
    "Variable not found",
    "Subscript wrong",
    "Out of memory",
    "Out of screen",
    "Number too big",
    "RETURN without GOSUB",
    "End of file",
    "STOP statement",
    "Invalid argument",
    "Integer out of range",
    "Nonsense in BASIC",
    "BREAK - CONT repeats",
    "Out of DATA",
    "Invalid file name",
    "No room for line",
    "STOP in INPUT",
    "FOR without NEXT",
    "Invalid I/O device",
    "Invalid colour",
    "BREAK into program",
    "RAMTOP no good",
    "Statement lost",
    "Invalid stream",
    "FN without DEF",
    "Parameter error",
    "Tape loading error",
)
LETTERS = "0123456789ABCDEFGHIJKLMNOPQR"
REPORTS = dict(enumerate(zip(LETTERS, MESSAGES, strict=True)))

REPORTS_OF_128_BASIC = {  # only a POKE to ERR_NR gives a or g
    29: ("a", "MERGE error"),
    30: ("b", "Wrong file type"),
    31: ("c", "CODE error"),
    32: ("d", "Too many brackets"),
    33: ("e", "File already exists"),
    34: ("f", "Invalid name"),
    35: ("g", "File does not exist"),
    36: ("h", "File does not exist"),
    37: ("i", "Invalid device"),
    38: ("j", "Invalid baud rate"),
    39: ("k", "Invalid note name"),
    40: ("l", "Number too big"),
    41: ("m", "Note out of range"),
    42: ("n", "Out of range"),
    43: ("o", "Too many tied notes"),
    44: ("p", "© 1986 Sinclair Research Ltd"),
}


class BasicError(Exception):
    """Ends the BASIC statement in hand with a report. The run loop turns it into a `Report`."""

    def __init__(self, code: int) -> None:
        self.code = code


class Report(NamedTuple):
    """How a program ended. Its string is what the Spectrum shows, such as `0 OK, 10:2`."""

    code: str
    message: str
    line: int
    statement: int

    @classmethod
    def numbered(
        cls, number: int, line: int, statement: int, reports: Mapping[int, tuple[str, str]] = REPORTS
    ) -> "Report":
        return cls(*reports.get(number, ("?", str(number))), line, statement)  # a POKE can give any number

    @property
    def is_error(self) -> bool:
        """Whether it is any report but 0 OK and 9 STOP statement."""
        return self.code not in ("0", "9")

    def __str__(self) -> str:
        return f"{self.code} {self.message}, {self.line}:{self.statement}"
