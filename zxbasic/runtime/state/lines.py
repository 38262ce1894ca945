"""The program's lines and statements, as objects that are made from its bytes when they are first wanted.

The ROM has two ways from one line to the next, and a POKE can make them disagree. Running and jumping go
by the length in a line's header (`Line.next`). LIST, and the searches for DATA, DEF FN and NEXT, read on to
the line's ENTER (`Line.next_in_text`). Either way, a line number of 16384 or more is the end of the program.
"""

import re
from bisect import bisect_right
from collections.abc import Callable
from functools import cached_property, lru_cache
from itertools import accumulate
from operator import attrgetter
from typing import Any

from zxbasic.language.keywords import ALL_KEYWORDS, BY_WORD, Effect, Keyword, Kind
from zxbasic.language.lines import (
    BLANK,
    END_OF_PROGRAM,
    HEADER_SIZE,
    HIDDEN,
    IGNORED,
    REM,
    THEN,
    split_program,
    split_statements,
)
from zxbasic.machine.memory import SIZE, read, word
from zxbasic.reports import Code
from zxbasic.sysvars import DIRECT_LINE

MOST_LINES = SIZE // HEADER_SIZE  # a walk through more than this is going round in a circle

_START = attrgetter("start")
_FIRST_CHARACTER = re.compile(BLANK + b"*+(.?)", re.DOTALL)
_REMARK = re.compile(b"(?:%b*+%b)+" % (BLANK, REM), re.DOTALL)
_NO_KEYWORD = Keyword(0, "", Kind.STATEMENT, effects=Effect.NOTHING)

# Text up to its ENTER, as a search reads it: REM means nothing, and numbers are hidden even in strings.
_NUMBER = b"(?:%b)?+" % HIDDEN
_STRING = rb'%b"(?:%b[^"\r])*+(?:%b")?' % ((_NUMBER,) * 3)
_STATEMENT = rb'%b*+(?:[^":%b\r\x0e]++|%b|%b[^":%b\r])*+%b' % (IGNORED, THEN, _STRING, _NUMBER, THEN, _NUMBER)
_TEXT = re.compile(rb"(?:%b[:%b])*+%b" % (_STATEMENT, THEN, _STATEMENT), re.DOTALL)


@lru_cache(maxsize=512)  # for speed: a line that is POKEd again and again has few forms
def _spans(body: bytes) -> list[tuple[int, int]]:
    """A line's statements. A search of the program does not know REM, and finds more at any colons in it."""
    spans = split_statements(body)
    while (remark := _REMARK.match(body, spans[-1][0])) and body.find(b":", remark.end()) >= 0:
        first, *others = (
            (start + remark.end(), end + remark.end())
            for start, end in split_statements(body[remark.end() :])
        )
        if not others:
            break
        spans[-1:] = [(remark.start(), first[1]), *others]
    return spans


def _first_keyword(tokens: bytes) -> str:
    if tokens and tokens[0] in ALL_KEYWORDS:  # for speed: the usual case
        return ALL_KEYWORDS[tokens[0]]
    first = _FIRST_CHARACTER.match(tokens)
    return ALL_KEYWORDS.get(first[1][0], "?") if first and first[1] else ""


class Statement:
    """Statement `number` of a line, whose `tokens` begin at offset `start` in the line's body.

    `run` does what the statement says and returns the next one. It is None until first reached.
    """

    __slots__ = ("cost", "keyword", "line", "number", "plan", "run", "start", "tokens", "visits")

    def __init__(self, line: "Line", number: int, start: int, tokens: bytes) -> None:
        self.line, self.number, self.start = line, number, start
        self.tokens, self.keyword = tokens, _first_keyword(tokens)
        self.run: Callable[[], Statement] | None = None
        self.plan: object = None  # what the translator made `run` from
        self.cost = 0.0
        self.visits = 0

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy is the same statement of the line's copy, and has yet to be translated."""
        return self.line.statement, (self.number,)

    def change(self, tokens: bytes) -> None:
        """Take new tokens, and drop what was made from the old ones."""
        self.tokens, self.keyword, self.visits = tokens, _first_keyword(tokens), 0
        self.run, self.plan, self.cost = None, None, 0.0

    @property
    def traits(self) -> Keyword:
        """Its row in the table of keywords."""
        return BY_WORD.get(self.keyword, _NO_KEYWORD)

    @property
    def following(self) -> "Statement":
        return self.line.statement_after(self.number)

    @property
    def address(self) -> int:
        return self.line.address + HEADER_SIZE + self.start

    @property
    def end_address(self) -> int:
        """The address of the colon or ENTER that ends it."""
        return self.address + len(self.tokens)


class Ending(Statement):
    """Where running stops because no statement is left. It has the line and number for the report."""

    __slots__ = ("code",)

    def __init__(self, line: "Line", number: int, code: Code | None = None) -> None:
        super().__init__(line, number, len(line.body), b"")
        self.code = code

    def __reduce__(self) -> tuple[Any, ...]:
        return Ending, (self.line, self.number, self.code)


class Line:
    """A line whose header is at `address`. `next_address` is what NXTLIN holds while it runs.

    `owner` finds the lines that follow it, and `index` is its place in the owner's list.
    A direct command has no owner, and so no next line.
    """

    def __init__(
        self,
        number: int,
        address: int,
        body: bytes,
        index: int = 0,
        owner: "LineIndex | None" = None,
        next_address: int = 0,
    ) -> None:
        self.number, self.address, self.body = number, address, body
        self.index, self.owner, self.next_address = index, owner, next_address

    def __reduce__(self) -> tuple[Any, ...]:
        if self.owner and self.owner.made.get(self.address) is self:
            return self.owner.line, (self.number, self.address, self.body, self.index, self.next_address)
        return Line, (self.number, self.address, self.body, self.index, self.owner, self.next_address)

    @cached_property
    def next(self) -> "Line | None":
        """The line that runs after this one."""
        return self.owner.line_from(self.next_address) if self.owner else None

    @cached_property
    def next_in_text(self) -> "Line | None":
        """The line that a search, or LIST, comes to after this one."""
        if self.owner is None or self.number == DIRECT_LINE:
            return None
        return self.owner.line_from(self.owner.end_of_text(self.statements[-1].address) + 1)

    @property
    def public_number(self) -> int:
        """Its number as tools see it: -2 for a direct command."""
        return -2 if self.number == DIRECT_LINE else self.number

    @cached_property
    def statements(self) -> list[Statement]:
        spans = enumerate(_spans(self.body), 1)
        return [Statement(self, number, start, self.body[start:end]) for number, (start, end) in spans]

    def statement(self, number: int) -> Statement:
        return self.statements[number - 1]

    def statement_after(self, number: int) -> Statement:
        """The next statement that is not empty, on this line or a later one."""
        line = self
        for _ in range(MOST_LINES):
            for statement in line.statements[number:]:
                if statement.keyword:
                    return statement
            if line.next is None:
                break
            line, number = line.next, 0
        return Ending(line, len(line.statements))

    def skip_rest(self, number: int) -> Statement:
        """Where a false IF, which is statement `number`, goes on from."""
        return self.next.statement_after(0) if self.next else Ending(self, number)

    def holds(self, address: int) -> bool:
        """Whether the address is in its header, its body or its ENTER."""
        return self.address <= address <= self.address + HEADER_SIZE + len(self.body)

    def change_byte(self, address: int, value: int) -> Statement | None:
        """Take a POKE into the statement that it falls in, and return that.

        None if the POKE changes more: the header, where a statement or the text ends, or a keyword.
        """
        offset = address - self.address - HEADER_SIZE
        if not 0 <= offset < len(self.body):
            return None
        body = b"%b%c%b" % (self.body[:offset], value, self.body[offset + 1 :])
        if _spans(body) != _spans(self.body):
            return None
        statement = self.statements[bisect_right(self.statements, offset, key=_START) - 1]
        keyword, self.body = statement.keyword, body
        statement.change(body[statement.start : statement.start + len(statement.tokens)])
        has_been_searched = "next_in_text" in vars(self)
        if has_been_searched and vars(self).pop("next_in_text") is not self.next_in_text:
            return None
        return statement if statement.keyword == keyword else None


class LineIndex:
    """The lines of one version of the program, whose bytes from PROG to VARS are `area`.

    `lines` are those that their lengths lead to within the area. The ROM takes any address for a line,
    so others are read from memory when something leads to them.
    """

    def __init__(self, memory: bytearray, start: int, area: bytes) -> None:
        self._memory, self.start, self.area = memory, start, area
        self.made: dict[int, Line] = {}  # by address
        self.irregular: list[Line] = []  # lines that are not in `lines`, or that run on past their length
        self.ends: set[int] = set()  # addresses that were looked at for a line, and ended the program

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy makes its lines only when they are wanted."""
        return LineIndex, (self._memory, self.start, self.area)

    @cached_property
    def lines(self) -> list[Line]:
        lines: list[Line] = []
        for offset, number, body in split_program(self.area):
            address, length = self.start + offset, word(self.area, offset + 2)
            if length == len(body) or length > len(body) + 1:  # it has no ENTER where its length says
                body = self._running_text(address, body)
            line = self.line(number, address, body, len(lines), address + HEADER_SIZE + length & 0xFFFF)
            lines.append(line)
            if len(body) >= length:
                self.irregular.append(line)
        return lines

    @cached_property
    def highest(self) -> list[int]:
        """The highest line number so far, at each line. It can be searched even if the lines are unsorted."""
        return [*accumulate((line.number for line in self.lines), max)]

    def line(self, number: int, address: int, body: bytes, index: int, next_address: int) -> Line:
        """The one object for the line at an address."""
        if address not in self.made:
            self.made[address] = Line(number, address, body, index, self, next_address)
        return self.made[address]

    def line_from(self, address: int) -> Line | None:
        """The line that begins at an address, or None if the program ends there."""
        if address >= SIZE or self._memory[address] >= END_OF_PROGRAM:
            self.ends.add(address)
            return None
        return self.read_line(address)

    def read_line(self, address: int) -> Line:
        """The line that begins at an address, whatever its number."""
        last = max(0, len(self.lines) - 1)
        if address not in self.made:
            number, next_address = self.read_header(address)
            body = self.text_from(address + HEADER_SIZE)
            self.irregular.append(self.line(number, address, body, last, next_address))
        return self.made[address]

    def read_header(self, address: int) -> tuple[int, int]:
        """The number of the line at an address, and the address that its length leads to."""
        header = read(self._memory, address, HEADER_SIZE)
        return int.from_bytes(header[:2], "big"), address + HEADER_SIZE + word(header, 2) & 0xFFFF

    def end_of_text(self, address: int) -> int:
        """Where the ENTER is that ends the text from an address on. It is SIZE if there is none."""
        text = _TEXT.match(self._memory, address)
        return text.end() if text else SIZE

    def text_from(self, address: int) -> bytes:
        return bytes(self._memory[address : self.end_of_text(address)])

    def note_byte(self, address: int, value: int) -> None:
        if 0 <= (at := address - self.start) < len(self.area):
            self.area = b"%b%c%b" % (self.area[:at], value, self.area[at + 1 :])

    def _running_text(self, address: int, body: bytes) -> bytes:
        """A line runs on to an ENTER wherever that is, unless a REM ends it first."""
        has_end = _REMARK.match(body, split_statements(body)[-1][0])
        return body if has_end else max(body, self.text_from(address + HEADER_SIZE), key=len)
