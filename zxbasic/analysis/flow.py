"""The control-flow graph: which statements may run after which, as far as the program's text shows."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property, lru_cache

from zxbasic.analysis.constants import walk_into_val, whole_constant
from zxbasic.analysis.statements import StoredStatement, line_operand, poked_address, statements_in
from zxbasic.language import ast
from zxbasic.language.keywords import LINE
from zxbasic.language.lines import split_program
from zxbasic.language.parser import CACHED_STATEMENTS, parse_statement
from zxbasic.sysvars import NEWPPC, NSPPC

ANY_LINE = range(0x10000)

JUMPS = ("GO TO", "GO SUB", "RUN", "SAVE")  # a program that is saved with LINE starts there
_NOT_FOLLOWED = ("GO TO", "RUN", "RETURN", "NEW")  # after STOP, CONTINUE goes on with the next statement
_LONGEST_SURE_PATH = 2000  # statements


def reached_by(numbers: Sequence[int], line: int) -> int:
    """Where in ascending `numbers` a jump lands: at that line, else at the next, else past the end."""
    return bisect_left(numbers, line)


@lru_cache(maxsize=CACHED_STATEMENTS)
def _lines_named(stored: bytes) -> Sequence[int] | None:
    """The line that a good statement names, if any; or None if that is computed. Cached for the editors."""
    tree = parse_statement(stored)
    if tree == ast.Command("RUN"):
        return (0,)
    if not (named := line_operand(tree)):
        return ()
    if (line := whole_constant(named[1])) is None:
        return None
    return (line,) if LINE.allows(line) else ()


@lru_cache(maxsize=CACHED_STATEMENTS)
def may_go_anywhere(stored: bytes) -> bool:
    """Whether a good statement may send the run to a line that the text alone does not tell."""
    match tree := parse_statement(stored):
        case ast.Command("CONTINUE") | ast.Tape("MERGE"):
            return True
        case ast.Command(word) | ast.Tape(word) if word in JUMPS and _lines_named(stored) is None:
            return True
    is_jump = poked_address(tree) in range(NEWPPC, NSPPC + 1)
    return is_jump or any(map(ast.calls_machine_code, walk_into_val(tree)))


def sure_to_run(program: bytes, start: int) -> Iterator[tuple[int, ast.Statement]]:
    """The line and tree of each statement that a run from line `start` has no way round, in their order.

    It follows plain jumps, and ends at a choice of ways, or at whatever could change the program. It parses
    only the lines that it meets, since it is used as a program starts.
    """
    lines = [(number, body) for _, number, body in split_program(program)]
    numbers, returns = [number for number, _ in lines], []
    line, position, is_conditional = reached_by(numbers, start), 0, False
    for _ in range(_LONGEST_SURE_PATH):
        if line == len(lines):
            return
        if position == len(statements := statements_in(lines[line][1])):
            line, position, is_conditional = line + 1, 0, False
            continue
        _, stored, tree = statements[position]
        position += 1
        if tree is None:
            return
        if not is_conditional:
            yield numbers[line], tree
        match tree:
            case ast.Command("GO TO" | "GO SUB" as word) if not is_conditional and (
                named := _lines_named(stored)
            ):
                returns += [(line, position)] * (word == "GO SUB")
                line, position = reached_by(numbers, named[0]), 0
            case ast.Command("RETURN") if returns and not is_conditional:
                line, position = returns.pop()
            case ast.Command(word) | ast.Tape(word) if word in (*_NOT_FOLLOWED, "GO SUB", "STOP", "LOAD"):
                return
            case _ if may_go_anywhere(stored):
                return
        is_conditional |= isinstance(tree, ast.If)


class ControlFlow:
    """The paths through a program whose lines are in order. A statement is known by its index.

    The edges here need no values, and are enough to tell what can be reached. A GO SUB leads both to its
    subroutine and to the statement after it, so RETURN leads nowhere; and NEXT leads only forwards.
    `DataFlow` finds the true edges of those two, and the lines that each computed line number may be.

    `computed` gives those lines, in ascending order, by the statement. Without it they may be any.
    """

    def __init__(
        self,
        statements: Sequence[StoredStatement],
        autostart: int | None = None,
        computed: Mapping[int, Sequence[int]] | None = None,
    ) -> None:
        self.statements = statements
        self.end = len(statements)  # stands for running off the end of the program
        self._lines = [statement.line for statement in statements]
        self._computed = computed
        self.entries = {0, self.start_of(autostart or 0)}

    def start_of(self, line: int) -> int:
        """The statement that a jump to a line reaches."""
        return reached_by(self._lines, line)

    def starts_of(self, lines: Sequence[int]) -> list[int]:
        """The statements that jumps to some lines reach. The lines are in ascending order."""
        if len(lines) < 2 or not isinstance(lines, range):
            return sorted(set(map(self.start_of, lines)))
        first, last = (bisect_left(self.line_starts, self.start_of(end)) for end in (lines[0], lines[-1]))
        return self.line_starts[first : last + 1]

    def line_after(self, index: int) -> int:
        """The first statement of the next line, which is where a false IF goes."""
        return bisect_right(self._lines, self._lines[index])

    def is_computed(self, index: int) -> bool:
        """Whether a statement names a line by an expression that is not a constant."""
        _, stored, tree = self.statements[index]
        return tree is not None and _lines_named(stored) is None

    def named_by(self, index: int) -> list[int]:
        """The first statement of each line that a statement may name, as GO TO and RESTORE do."""
        _, stored, tree = self.statements[index]
        lines = _lines_named(stored) if tree else ()
        if lines is None:
            lines = ANY_LINE if self._computed is None else self._computed.get(index, ())
        return self.starts_of(lines) if lines else []

    def end_of_loop(self, index: int, name: str) -> list[int]:
        """The NEXT, if there is one, that the ROM finds when the loop of the FOR at `index` runs no times."""
        nexts = self.nexts.get(name, [])
        return nexts[bisect_right(nexts, index) :][:1]

    def successors(self, index: int) -> list[int]:
        """The statements that may come straight after one."""
        following = index + 1
        match self.statements[index].tree:
            case ast.Let() | ast.Print() | ast.Command(arguments=(_, _)):  # for speed: most are one of these
                pass
            case ast.If():
                return [following, self.line_after(index)]
            case ast.For(name):
                return [following, *self.end_of_loop(index, name)]
            case ast.Command(word) if word in _NOT_FOLLOWED:
                return self.named_by(index)
            case ast.Command(word) | ast.Tape(word) if word in JUMPS:
                return [following, *self.named_by(index)]
        return [following]

    def reachable_from(self, starts: Iterable[int]) -> set[int]:
        found = {self.end, *starts}
        pending = list(found - {self.end})
        while pending:
            for following in self.successors(pending.pop()):
                if following not in found:
                    found.add(following)
                    pending.append(following)
        return found - {self.end}

    @cached_property
    def reachable(self) -> set[int]:
        """The statements that may run, after RUN or from the autostart line."""
        return self.reachable_from(self.entries)

    @cached_property
    def line_starts(self) -> list[int]:
        """The first statement of each line, and last of all `end`."""
        return [*(self.start_of(line) for line in sorted(set(self._lines))), self.end]

    @cached_property
    def nexts(self) -> dict[str, list[int]]:
        """The NEXT statements of each variable."""
        nexts: dict[str, list[int]] = {}
        for index, statement in enumerate(self.statements):
            if isinstance(statement.tree, ast.Next):
                nexts.setdefault(statement.tree.name, []).append(index)
        return nexts
