"""The program in memory, indexed for running: its lines, their statements, and the places that jumps go to.

Nothing here is the truth. It is all made on demand from the program's bytes, and dropped when they change.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import accumulate
from typing import Any

from zxbasic.language.keywords import BY_WORD, KEYWORDS
from zxbasic.language.lines import BLANK, HEADER_SIZE, HIDDEN, REM, split_program, split_statements
from zxbasic.language.traits import Effect, Keyword, Kind
from zxbasic.machine.clock import Clock
from zxbasic.machine.memory import word
from zxbasic.machine.sysvars import DIRECT_LINE, PROG, VARS
from zxbasic.reports import BasicError, Code
from zxbasic.runtime.timing import costs

_FIRST_CHARACTER = re.compile(BLANK + b"*+(.?)", re.DOTALL)
_REMARK = re.compile(b"(?:%b*+%b)+" % (BLANK, REM), re.DOTALL)
_HIDDEN = re.compile(HIDDEN, re.DOTALL)
_NO_KEYWORD = Keyword(0, "", Kind.STATEMENT, effects=Effect.NOTHING)
_DIRECT_BIT = 0x8000  # any line number with this bit means the direct command


def scanning_cost(text: bytes) -> float:
    """What the ROM spends to pass over program text. It jumps the five bytes of each number."""
    shown, numbers = _HIDDEN.subn(b"", text)
    blanks = shown.count(b" ")
    return (
        costs.BYTE_PASSED * (len(shown) - blanks)
        + costs.BLANK_PASSED * blanks
        + costs.LITERAL_PASSED * numbers
    )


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


class Statement:
    """`run` does what the statement says and returns the next one. It is None until first reached."""

    __slots__ = ("cost", "keyword", "line", "number", "plan", "run", "tokens", "start", "visits")

    def __init__(self, line: "Line", number: int, start: int, tokens: bytes) -> None:
        self.line, self.number, self.start = line, number, start
        self.reset(tokens)

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy is the same statement of the line's copy, and has yet to be compiled."""
        return self.line.statement, (self.number,)

    def reset(self, tokens: bytes) -> None:
        self.tokens = tokens
        first = _FIRST_CHARACTER.match(tokens)
        self.keyword = KEYWORDS.get(first[1][0], "?") if first and first[1] else ""
        self.run: Callable[[], Statement] | None = None
        self.plan: object = None  # what the compiler made `run` from
        self.cost = 0.0
        self.visits = 0

    @property
    def traits(self) -> Keyword:
        """Its row in the table of keywords."""
        return BY_WORD.get(self.keyword, _NO_KEYWORD)

    @property
    def following(self) -> "Statement":
        return self.line.statement_after(self.number)

    @property
    def end_address(self) -> int:
        """The address of the colon or ENTER that ends it."""
        return self.line.address + HEADER_SIZE + self.start + len(self.tokens)

    def renumbered(self, line_number: int, number: int) -> "Statement":
        """The rest of the line from here on, under other numbers. The ROM goes by PPC and SUBPPC alone."""
        old, padding = self.line, b":" * (number - 1)
        address = old.address + self.start - len(padding)
        line = Line(line_number, address, padding + old.body[self.start :], old.index, old.owner)
        return line.statement_after(number - 1) if self.keyword else Ending(line, number - 1)


class Ending(Statement):
    """Where running stops for want of a statement. It bears the line and number for the report."""

    __slots__ = ("code",)

    def __init__(self, line: "Line", number: int, code: Code | None = None) -> None:
        super().__init__(line, number, 0, b"")
        self.code = code

    def __reduce__(self) -> tuple[Any, ...]:
        return Ending, (self.line, self.number, self.code)


class Line:
    """Line `index` of those in `owner`. A direct command has no owner, and so no next line."""

    def __init__(
        self, number: int, address: int, body: bytes, index: int = 0, owner: "LineIndex | None" = None
    ) -> None:
        self.number, self.address, self.body, self.index, self.owner = number, address, body, index, owner

    def __reduce__(self) -> tuple[Any, ...]:
        if self.owner and self.owner.made.get(self.index) is self:
            return self.owner.line, (self.index, self.number, self.address, self.body)
        return Line, (self.number, self.address, self.body, self.index, self.owner)

    @cached_property
    def next(self) -> "Line | None":
        lines = self.owner.lines if self.owner else ()
        return lines[self.index + 1] if self.index + 1 < len(lines) else None

    @property
    def label(self) -> int:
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
        while True:
            for statement in line.statements[number:]:
                if statement.keyword:
                    return statement
            if line.next is None:
                return Ending(line, len(line.statements))
            line, number = line.next, 0

    def skip_rest(self, number: int) -> Statement:
        """Where a false IF, which is statement `number`, goes on from."""
        return self.next.statement_after(0) if self.next else Ending(self, number)


class LineIndex:
    """The lines of one version of the program. A copy makes them only when they are wanted."""

    def __init__(self, start: int, area: bytes) -> None:
        self.start, self.area = start, area
        self.made: dict[int, Line] = {}

    def __reduce__(self) -> tuple[Any, ...]:
        return LineIndex, (self.start, self.area)

    @cached_property
    def lines(self) -> list[Line]:
        found = enumerate(split_program(self.area))
        return [self.line(index, number, self.start + at, body) for index, (at, number, body) in found]

    @cached_property
    def highest(self) -> list[int]:
        """The highest line number so far, at each line. It can be searched even if the lines are unsorted."""
        return [*accumulate((line.number for line in self.lines), max)]

    def line(self, index: int, number: int, address: int, body: bytes) -> Line:
        if index not in self.made:
            self.made[index] = Line(number, address, body, index, self)
        return self.made[index]

    def note_byte(self, address: int, value: int) -> None:
        at = address - self.start
        self.area = b"%b%c%b" % (self.area[:at], value, self.area[at + 1 :])


class Destination:
    """A line and statement number, as a jump names them. Statement 0 lets the line be missing."""

    __slots__ = ("_program", "cost", "line", "statement", "target")

    def __init__(self, program: "Program", line: int, statement: int) -> None:
        self._program, self.line, self.statement = program, line, statement
        self.target: Statement | None = None
        self.cost = 0.0  # of the ROM's search for it

    def __reduce__(self) -> tuple[Any, ...]:
        """A copy will look for its target again. Only the last jump's is kept, since BREAK asks for it."""
        target = self.target if self is self._program.last_jump else None
        return _copied_destination, (self._program, self.line, self.statement, target, self.cost)

    def find(self) -> Statement:
        """Look up and keep the `target`. A jump past the last line ends the program, with report 0."""
        direct = self.line & _DIRECT_BIT
        line = self._program.direct if direct else self._program.find(self.line)
        if self.statement and not direct and (line is None or line.number != self.line):
            raise BasicError(Code.STATEMENT_LOST)
        if line is None:
            raise BasicError(Code.OK)
        passed = self.statement - 1 & 255 if direct else max(0, self.statement - 1)
        if passed > len(line.statements):
            self.target = Ending(line, passed, Code.STATEMENT_LOST)
            return self.target
        self.cost = costs.JUMP_INTO_LINE if passed else costs.JUMP
        self.cost += 0.0 if direct else self._program.finding_cost(self.line)
        for statement in line.statements[:passed]:
            self.cost += costs.STATEMENT_PASSED + scanning_cost(statement.tokens)
        self.target = line.statement_after(passed)
        return self.target


def _copied_destination(
    program: "Program", line: int, statement: int, target: Statement | None, cost: float
) -> Destination:
    destination = program.destination(line, statement)
    destination.target, destination.cost = target, cost
    return destination


class Program:
    def __init__(self, memory: bytearray, clock: Clock) -> None:
        self._memory, self._clock = memory, clock
        self.code_version = 0  # goes up whenever compiled code is dropped
        # The compiler keeps these here, so that they are dropped with the statements
        self.compiled_functions: dict[str, Any] = {}  # each DEF FN, by name
        self.compiled_data: dict[int, Any] = {}  # each item of DATA, by the address before it
        self._destinations: dict[tuple[int, int], Destination] = {}
        self.direct = Line(DIRECT_LINE, 0, b"")
        self.last_jump: Destination | None = None  # what NEWPPC should say
        self._index = LineIndex(word(memory, PROG), self.area)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"compiled_functions": {}, "compiled_data": {}, "_destinations": {}}

    @property
    def lines(self) -> list[Line]:
        return self._index.lines

    @property
    def area(self) -> bytes:
        return bytes(self._memory[word(self._memory, PROG) : word(self._memory, VARS)])

    def reindex(self) -> None:
        """Drop all that was compiled: the bytes have changed, or moved."""
        self._index = LineIndex(word(self._memory, PROG), self.area)
        self.direct = Line(DIRECT_LINE, self.direct.address, self.direct.body)
        for destination in self._destinations.values():
            destination.target = None
        self.compiled_functions.clear()
        self.compiled_data.clear()
        self._note_new_code()

    def reindex_if_changed(self) -> None:
        if self._index.start != word(self._memory, PROG) or self._index.area != self.area:
            self.reindex()

    def set_direct(self, body: bytes, address: int) -> None:
        self.direct = Line(DIRECT_LINE, address - HEADER_SIZE, body)
        for destination in self._destinations.values():
            if destination.line & _DIRECT_BIT:
                destination.target = None

    def destination(self, line: int, statement: int = 0) -> Destination:
        destination = self._destinations.get((line, statement))
        if destination is None:
            destination = self._destinations[line, statement] = Destination(self, line, statement)
        return destination

    @property
    def jump_targets(self) -> set[Statement]:
        """Every statement that has been jumped to."""
        return {destination.target for destination in self._destinations.values() if destination.target}

    def find(self, number: int) -> Line | None:
        """The first line in memory with this number or a higher one."""
        index = bisect_left(self._index.highest, number)
        return self.lines[index] if index < len(self.lines) else None

    def finding_cost(self, number: int) -> float:
        """What the ROM spends to find a line. It compares low bytes only where the high bytes agree."""
        passed = bisect_left(self._index.highest, number)
        near = passed - bisect_left(self._index.highest, number & ~255)
        return costs.LINE_PASSED * passed + costs.NEAR_LINE_PASSED * near

    def line_at(self, address: int) -> Line | None:
        index = bisect_right(self.lines, address, key=lambda line: line.address) - 1
        return self.lines[index] if index >= 0 else None

    def current_form(self, statement: Statement) -> Statement:
        """The statement that now stands where this one did when it was indexed."""
        old = statement.line
        line = self.direct if old.number == DIRECT_LINE else self.line_at(old.address)
        if line is None or line is old or isinstance(statement, Ending):
            return statement
        if line is not self.direct and (line.address, line.body) != (old.address, old.body):
            line = self.find(old.number) or old
        found = line.statement_after(statement.number - 1)
        was_renumbered = found.line.number != old.number and line.body == old.body and statement.number > 1
        return found.renumbered(old.number, found.number) if was_renumbered else found

    def search(self, keyword: str, line: Line | None, after: int = 0) -> Iterator[tuple[Statement, float]]:
        """Each later statement that begins with `keyword`, and what the ROM has spent on reaching it."""
        cost = 0.0
        while line is not None:
            for statement in line.statements[after:]:
                if statement.keyword == keyword:
                    yield statement, cost
                cost += costs.STATEMENT_SEARCHED + scanning_cost(statement.tokens)
            line, after, cost = line.next, 0, cost + costs.LINE_SEARCHED

    def note_poke(self, address: int) -> None:
        """Take in a changed byte. If the line keeps its shape, only one statement is dropped."""
        line = self.line_at(address)
        offset = address - line.address - HEADER_SIZE if line else -1
        if line and 0 <= offset < len(line.body):
            body = line.body[:offset] + bytes([self._memory[address]]) + line.body[offset + 1 :]
            if _spans(body) == _spans(line.body):
                statement = next(s for s in reversed(line.statements) if s.start <= offset)
                keyword, line.body = statement.keyword, body
                statement.reset(body[statement.start : statement.start + len(statement.tokens)])
                if statement.keyword == keyword not in ("DEF FN", "NEXT"):  # others have searched for these
                    self._index.note_byte(address, self._memory[address])
                    if keyword == "DATA":
                        self.compiled_data.clear()
                    elif keyword != "REM":
                        self._note_new_code()
                    return
        self.reindex()

    def _note_new_code(self) -> None:
        self.code_version += 1
        self._clock.ring()
