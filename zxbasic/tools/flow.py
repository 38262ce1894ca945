"""Which statements can run after which, worked out without running the program."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from zxbasic.language import ast
from zxbasic.language.keywords import BY_CODE, BY_WORD, LINE
from zxbasic.language.lexer import first_code
from zxbasic.language.lines import split_program, split_statements
from zxbasic.language.parser import CACHED_STATEMENTS, BadSyntax, parse_statement
from zxbasic.language.traits import Quirk
from zxbasic.tools.constants import line_operand, whole_constant

ANY_LINE = range(0x10000)

_NOT_FOLLOWED = ("GO TO", "RUN", "RETURN", "NEW")  # after STOP, CONTINUE goes on with the next statement
_NOT_JUMPS = ("RESTORE", "LIST", "LLIST")  # though they name a line


class StoredStatement(NamedTuple):
    """A statement's bytes, with its line's number. `tree` is None if its syntax is bad."""

    line: int
    stored: bytes
    tree: ast.Statement | None

    @property
    def keyword(self) -> str:
        """The keyword that it begins with: "" if it is empty, and "?" if it begins with anything else."""
        code = first_code(self.stored)
        return "" if code is None else BY_CODE[code].word if code in BY_CODE else "?"

    @property
    def does_nothing(self) -> bool:
        """Whether it is empty, a REM, or a statement that the ROM passes over, as it does DATA."""
        word = self.keyword
        return word in ("", "REM") or (word in BY_WORD and Quirk.PASSED_OVER in BY_WORD[word].quirks)


def statements_of(program: bytes) -> list[StoredStatement]:
    """Every statement of a program area, in order, empty ones included."""
    return [
        StoredStatement(number, body[start:end], _tree(body[start:end]))
        for _, number, body in split_program(program)
        for start, end in split_statements(body)
    ]


def _tree(stored: bytes) -> ast.Statement | None:
    try:
        return parse_statement(stored)
    except BadSyntax:
        return None


@lru_cache(maxsize=CACHED_STATEMENTS)
def _line_named(stored: bytes) -> int | ast.Expression | None:
    """The line that a good statement names, if any. Cached, as an editor asks again after each keystroke."""
    tree = parse_statement(stored)
    if tree == ast.Command("RUN"):
        return 0
    if not (named := line_operand(tree)):
        return None
    line = whole_constant(named[1])
    return named[1] if line is None else line


def reached_by(numbers: Sequence[int], line: int) -> int:
    """Where in ascending `numbers` a jump lands: at that line, else at the next, else past the end."""
    return bisect_left(numbers, line)


class Flow:
    """The paths through a program whose lines are in order. A statement is known by its index.

    A GO SUB leads both to its subroutine and to the statement after it, so RETURN leads nowhere. NEXT leads
    only forwards: the statement that it goes back to has been reached already, from its FOR.

    `computed_lines` gives the values that a line number may have when it is not a constant.
    """

    def __init__(
        self,
        statements: Sequence[StoredStatement],
        autostart: int | None = None,
        computed_lines: Callable[[int, ast.Expression], range] = lambda index, operand: ANY_LINE,
    ) -> None:
        self.statements = statements
        self.end = len(statements)  # stands for running off the end of the program
        self._lines = [statement.line for statement in statements]
        self._computed_lines = computed_lines
        self.entries = {0, self.start_of(autostart or 0)}

    def start_of(self, line: int) -> int:
        """The statement that a jump to a line reaches."""
        return reached_by(self._lines, line)

    def line_after(self, index: int) -> int:
        """The first statement of the next line, which is where a false IF goes."""
        return bisect_right(self._lines, self._lines[index])

    def named_by(self, index: int) -> list[int]:
        """The first statement of each line that a statement may name, as GO TO and RESTORE do."""
        _, stored, tree = self.statements[index]
        line = _line_named(stored) if tree else None
        if line is None:
            return []
        if isinstance(line, int):
            return [self.start_of(line)] if LINE.allows(line) else []
        lines = self._computed_lines(index, line)
        if not lines:
            return []
        first, last = (bisect_left(self._line_starts, self.start_of(end)) for end in (lines[0], lines[-1]))
        return self._line_starts[first : last + 1]

    @cached_property
    def successors(self) -> list[list[int]]:
        """The statements that may come straight after each one. The last item is for `end`."""
        return [*map(self._successors, range(self.end)), []]

    def reachable_from(self, starts: Iterable[int], extra: Mapping[int, set[int]] = {}) -> set[int]:
        """`extra` gives further successors for some statements."""
        found = set(starts)
        pending, successors = list(found), self.successors
        while pending:
            index = pending.pop()
            for following in (*successors[index], *extra[index]) if index in extra else successors[index]:
                if following not in found:
                    found.add(following)
                    pending.append(following)
        return found - {self.end}

    @cached_property
    def reachable(self) -> set[int]:
        """The statements that may run, after RUN or from the autostart line."""
        return self.reachable_from(self.entries)

    @cached_property
    def _line_starts(self) -> list[int]:
        return [*(self.start_of(line) for line in sorted(set(self._lines))), self.end]

    @cached_property
    def _nexts(self) -> dict[str, list[int]]:
        nexts: dict[str, list[int]] = {}
        for index, statement in enumerate(self.statements):
            if isinstance(statement.tree, ast.Next):
                nexts.setdefault(statement.tree.name, []).append(index)
        return nexts

    def _successors(self, index: int) -> list[int]:
        following = index + 1
        match self.statements[index].tree:
            case ast.Let() | ast.Print() | ast.Command(arguments=(_, _)):  # for speed: most are one of these
                pass
            case ast.If():
                return [following, self.line_after(index)]
            case ast.For(name):  # a loop that runs no times goes on from the first NEXT of its variable
                nexts = self._nexts.get(name, [])
                return [following, *nexts[bisect_right(nexts, index) :][:1]]
            case ast.Command(word) if word in _NOT_FOLLOWED:
                return self.named_by(index)
            case ast.Command(word) | ast.Tape(word) if word not in _NOT_JUMPS:
                return [following, *self.named_by(index)]
        return [following]
