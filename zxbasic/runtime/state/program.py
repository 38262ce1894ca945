"""The program in memory, indexed for running: how the ROM finds a line, a statement or the place for a jump.

Everything here is worked out from the bytes in memory when it is needed, and dropped when they change.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from operator import attrgetter
from typing import Any, NamedTuple

from zxbasic.language.charset import ENTER
from zxbasic.language.lines import END_OF_PROGRAM, HEADER_SIZE, HIDDEN, IGNORED, THEN
from zxbasic.machine.clock import Clock
from zxbasic.machine.memory import word
from zxbasic.reports import BasicError, Code
from zxbasic.runtime.state.lines import MOST_LINES, Ending, Line, LineIndex, Statement
from zxbasic.runtime.timing import costs
from zxbasic.sysvars import DIRECT_LINE, PROG, VARS

_HIDDEN = re.compile(HIDDEN, re.DOTALL)
_SEPARATOR = re.compile(rb"%b*+[:%b\r]" % (IGNORED, THEN), re.DOTALL)
_ADDRESS = attrgetter("address")
_DIRECT_BIT = 0x8000  # any line number with this bit means the direct command
_SEARCHED_FOR = ("DEF FN", "NEXT")  # other statements' translated code depends on these


def scanning_cost(text: bytes) -> float:
    """What the ROM spends to pass over program text. It jumps the five bytes of each number."""
    shown, numbers = _HIDDEN.subn(b"", text)
    blanks = shown.count(b" ")
    return (
        costs.BYTE_PASSED * (len(shown) - blanks)
        + costs.BLANK_PASSED * blanks
        + costs.LITERAL_PASSED * numbers
    )


class Position(NamedTuple):
    """All that the ROM knows of its place between two statements."""

    line: int  # PPC
    statement: int  # SUBPPC: the number of the statement that is over, or 0 at the start of a line
    separator: int  # CH_ADD: the address of the colon, THEN or ENTER after that statement
    next_line: int  # NXTLIN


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
        line = self._program.direct if direct else self._program.line_for_jump(self.line)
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
        self.code_version = 0  # goes up whenever translated code is dropped
        self.has_moved = False  # whether the last change may have moved lines, which POKE cannot
        # The translator keeps these here, so that they are dropped with the statements
        self.translated_functions: dict[str, Any] = {}  # each DEF FN, by name
        self.translated_data: dict[int, Any] = {}  # each item of DATA, by the address before it
        self._destinations: dict[tuple[int, int], Destination] = {}
        self.direct = Line(DIRECT_LINE, 0, b"")
        self.last_jump: Destination | None = None  # what NEWPPC should say
        self._index = LineIndex(memory, word(memory, PROG), self.area)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"translated_functions": {}, "translated_data": {}, "_destinations": {}}

    @property
    def lines(self) -> list[Line]:
        return self._index.lines

    @property
    def area(self) -> bytes:
        return bytes(self._memory[word(self._memory, PROG) : word(self._memory, VARS)])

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

    # Finding lines and statements

    def find(self, number: int) -> Line | None:
        """The first of `lines` with this number or a higher one."""
        index = bisect_left(self._index.highest, number)
        return self.lines[index] if index < len(self.lines) else None

    def address_of(self, number: int) -> int:
        """Where the ROM's search for a line stops: at that line, a higher one, or the end of the program.

        The search takes no notice of VARS, so it may go on beyond `lines`.
        """
        if line := self.find(number):
            return line.address
        address = self.lines[-1].next_address if self.lines else self._index.start
        for _ in range(MOST_LINES):
            found, next_address = self._index.read_header(address)
            if found >= min(number, END_OF_PROGRAM << 8):
                return address
            address = next_address
        return word(self._memory, VARS)

    def line_from(self, address: int) -> Line | None:
        """The line that begins at an address, or None if the program ends there."""
        return self._index.line_from(address)

    def line_for_jump(self, number: int) -> Line | None:
        """A line numbered 16384 or more ends the program, unless the jump names it exactly."""
        address = self.address_of(number)
        is_named = address != word(self._memory, VARS) and self._index.read_header(address)[0] == number
        return self._index.read_line(address) if is_named else self.line_from(address)

    def finding_cost(self, number: int) -> float:
        """What the ROM spends to find a line. It compares low bytes only where the high bytes agree."""
        passed = bisect_left(self._index.highest, number)
        near = passed - bisect_left(self._index.highest, number & ~255)
        return costs.LINE_PASSED * passed + costs.NEAR_LINE_PASSED * near

    def line_at(self, address: int) -> Line | None:
        """The last of `lines` that begins at or before an address."""
        index = bisect_right(self.lines, address, key=_ADDRESS) - 1
        return self.lines[index] if index >= 0 else None

    def search(self, keyword: str, line: Line | None, after: int = 0) -> Iterator[tuple[Statement, float]]:
        """Each later statement that begins with `keyword`, and what the ROM has spent on reaching it."""
        cost = 0.0
        while line is not None:
            for statement in line.statements[after:]:
                if statement.keyword == keyword:
                    yield statement, cost
                cost += costs.STATEMENT_SEARCHED + scanning_cost(statement.tokens)
            line, after, cost = line.next_in_text, 0, cost + costs.LINE_SEARCHED

    def search_from(self, keyword: str, address: int) -> Iterator[tuple[Statement, float]]:
        """Do a `search` from the comma or colon at an address. After any other byte, a line begins."""
        if self._memory[address] not in b",:":
            return self.search(keyword, self.line_from(address + 1))
        line = self.line_at(address)
        while line and (later := line.next_in_text) and later.address <= address:
            line = later
        passed = sum(statement.end_address <= address for statement in line.statements) if line else 0
        return self.search(keyword, line, passed)

    def statement_after(self, position: Position) -> Statement:
        """What the ROM would run next. It goes by the text in memory, whatever line that belongs to."""
        number, passed, separator, next_line = position
        line = self.line_at(separator)
        if line and (line.number, line.next_address) == (number, next_line):
            later = line.statements[passed:]
            if later and later[0].address == separator + 1:
                return line.statement_after(passed)
        if passed and self._memory[separator] == ENTER:
            return self._line_ending_with(b"", position._replace(separator=separator - 1)).skip_rest(passed)
        return self._line_ending_with(self._index.text_from(separator + 1), position).statement_after(passed)

    def _line_ending_with(self, text: bytes, position: Position) -> Line:
        """A line whose statements up to `position` are empty, and whose others are `text`."""
        padding = b":" * position.statement
        address = position.separator + 1 - len(padding) - HEADER_SIZE
        return Line(position.line, address, padding + text, 0, self._index, position.next_line)

    # Keeping up with changes

    def reindex(self, has_moved: bool | None = None) -> None:
        """Drop all that was translated. By default, `has_moved` is whether PROG or VARS has changed."""
        old, self._index = self._index, LineIndex(self._memory, word(self._memory, PROG), self.area)
        is_resized = (old.start, len(old.area)) != (self._index.start, len(self._index.area))
        self.has_moved = is_resized if has_moved is None else has_moved
        self.direct = Line(DIRECT_LINE, self.direct.address, self.direct.body)
        for destination in self._destinations.values():
            destination.target = None
        self.translated_functions.clear()
        self.translated_data.clear()
        self.note_new_code()

    def reindex_if_changed(self, has_moved: bool | None = None) -> None:
        if self._index.start != word(self._memory, PROG) or self._index.area != self.area:
            self.reindex(has_moved)
        else:
            self.forget_outside_lines()

    def forget_outside_lines(self) -> None:
        """Lines that were read from outside the program's area are not watched, and so may have changed."""
        start, end = self._index.start, self._index.start + len(self._index.area)
        if any(not start <= line.address < end for line in self._index.irregular):
            self.reindex(has_moved=False)

    def note_poke(self, address: int) -> None:
        """Allow for a POKE. If no header, separator or keyword changes, drop only that statement."""
        value, index = self._memory[address], self._index
        lines = {self.line_at(address), *index.irregular}
        changed = [line.change_byte(address, value) for line in lines if line and line.holds(address)]
        if not changed or address in index.ends:
            return self.reindex()
        index.note_byte(address, value)
        for statement in changed:
            if statement is None or statement.keyword in _SEARCHED_FOR:
                return self.reindex()
            if statement.keyword == "DATA":
                self.translated_data.clear()
            elif statement.keyword != "REM":
                self.has_moved = False
                self.note_new_code()
        return None

    def note_new_code(self) -> None:
        """Have generated code dropped, once the present statement is over."""
        self.code_version += 1
        self._clock.ring()

    def current_form(self, statement: Statement) -> Statement:
        """The statement that stands for this one, now that the program has changed."""
        old = statement.line
        if old.owner is self._index:  # the index has not changed since it was found
            return statement
        line = self.direct if old.number == DIRECT_LINE else self.line_at(old.address)
        if line is None or line is old or isinstance(statement, Ending):
            return statement
        if line is not self.direct and (line.address, line.body) != (old.address, old.body):
            line = self.find(old.number) or old
        elif line.number != old.number and statement.number > 1:  # PPC keeps the old number
            position = Position(old.number, statement.number - 1, statement.address - 1, line.next_address)
            return self.statement_after(position)
        return line.statement_after(statement.number - 1)

    def carry_on_after(self, done: Statement, chosen: Statement, position: Position) -> Statement | None:
        """What runs after a statement that has POKEd the program, or the ROM's position in it.

        `chosen` is what would have run next but for the POKE. Returns None if it was reached by a jump.
        """
        old = done.line
        goes_on = done.keyword != "REM" and _is_same(chosen, done.following)
        if not goes_on and not _is_same(chosen, old.skip_rest(done.number)):
            return None
        if not goes_on:
            return self._line_ending_with(b"", position).skip_rest(position.statement)
        if old.owner is None or old.number == DIRECT_LINE:
            return self._rest_of_command(done, position)
        if separator := _SEPARATOR.match(self._memory, position.separator):
            return self.statement_after(position._replace(separator=separator.end() - 1))
        return Ending(self._line_ending_with(b"", position), position.statement, Code.NONSENSE)

    def _rest_of_command(self, done: Statement, position: Position) -> Statement:
        """A direct command moves as the variables grow, so its own copy of its text is used.

        A line follows it only if NXTLIN has been pointed into the program.
        """
        old, later = done.line, done.line.statements[done.number :]
        body = old.body
        if position.statement != done.number:
            body = b":" * position.statement + body[later[0].start :] if later else b""
        owner = self._index if position.next_line < word(self._memory, VARS) else None
        line = Line(position.line, old.address, body, 0, owner, position.next_line)
        return line.statement_after(position.statement) if later else line.skip_rest(position.statement)


def _is_same(statement: Statement, other: Statement) -> bool:
    """Whether two statements have one place. `is` cannot tell, as an Ending is made afresh each time."""
    return statement.line is other.line and statement.number == other.number
