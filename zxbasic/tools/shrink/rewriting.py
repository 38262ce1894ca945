"""Writes the new program: the statements that are needed, in as few lines as their jumps and IFs allow."""

import sys
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import groupby

from zxbasic.analysis.constants import whole_constant
from zxbasic.analysis.flow import reached_by
from zxbasic.analysis.statements import line_operand
from zxbasic.language import ast
from zxbasic.language.hidden import with_hidden
from zxbasic.language.keywords import CODES
from zxbasic.language.lexer import pieces
from zxbasic.language.lines import LAST_LINE, MAX_STATEMENTS, join_line, split_program
from zxbasic.source.listing import Listing
from zxbasic.tools.shrink.limits import Keep, Limits
from zxbasic.tools.shrink.spelling import characters, respelled, short_names, shortest_literal

ANY_WIDTH = sys.maxsize

_REM = bytes([CODES["REM"]])
_MOST_ROUNDS = 10
_MOST_STATEMENTS = MAX_STATEMENTS - 1  # RETURN and NEXT must be able to name the one after the last

# NEXT and RETURN read their line again from its start, so no FOR or GO SUB is moved further in than this.
_FURTHEST_RETURN = 100  # bytes


@dataclass
class NewLine:
    """`statements` are indexes into the old program. A line that `is_fixed` keeps its bytes."""

    number: int
    statements: list[int] = field(default_factory=list)
    is_fixed: bool = False


class Layout:
    """`text_of` gives the new bytes of a statement. With a `width`, lines are also split to fit it."""

    def __init__(self, limits: Limits, text_of: Callable[[int], bytes], width: int | None) -> None:
        self._flow, self._limits, self._text_of, self._width = limits.flow, limits, text_of, width
        self._statements = statements = limits.flow.statements
        self._keeps_numbers = Keep.LINE_NUMBERS in limits.kept
        fixed = {index for index, each in enumerate(statements) if each.line in limits.fixed_lines}
        self._kept = sorted(limits.needed | fixed)
        self._starts: set[int] = set()  # statements that must begin a line
        self._restored: set[int] = set()  # statements that must have no DATA before them in their line
        for index in (*self._flow.entries, *map(self._flow.start_of, limits.paced_lines)):
            self._starts.add(self._first_kept(index))
        for index in limits.needed:
            tree = statements[index].tree
            named = line_operand(tree)
            can_move = named and named[0] == "RESTORE" and whole_constant(named[1]) is not None
            targets = self._restored if can_move and index not in fixed else self._starts
            targets.update(map(self._first_kept, self._flow.named_by(index)))

    def lines(self) -> list[NewLine]:
        lines: list[NewLine] = []
        for group in self._groups():
            old_number = self._statements[group[0]].line
            if not lines or not self._may_join(lines[-1], group):
                number = old_number if self._keeps_numbers else len(lines) + 1
                lines.append(NewLine(number, is_fixed=old_number in self._limits.fixed_lines))
            lines[-1].statements += group
        return lines

    def text(self, statements: list[int]) -> bytes:
        """Some statements as the body of a line. THEN needs no colon after it."""
        parts = []
        for index in statements:
            parts += [self._text_of(index), b"" if self._statements[index].keyword == "IF" else b":"]
        return b"".join(parts[:-1])

    def _first_kept(self, index: int) -> int:
        place = bisect_left(self._kept, index)
        return self._kept[place] if place < len(self._kept) else self._flow.end

    def _groups(self) -> list[list[int]]:
        """The runs of statements that stay together: an old line, or when packing, as little as an IF."""
        groups: list[list[int]] = []
        for index in self._kept:
            line = self._statements[index].line
            may_split = self._width and not self._keeps_numbers and line not in self._limits.fixed_lines
            same_line = groups and self._statements[groups[-1][0]].line == line
            if same_line and (not may_split or self._has("IF", groups[-1])):
                groups[-1].append(index)
            else:
                groups.append([index])
        return groups

    def _may_join(self, line: NewLine, group: list[int]) -> bool:
        first, statements = group[0], self._statements
        if line.is_fixed or statements[first].line in self._limits.fixed_lines or first in self._starts:
            return False
        if first in self._restored and self._has("DATA", line.statements):
            return False
        if self._has("IF", line.statements) and not all(statements[each].does_nothing for each in group):
            return False
        if len(line.statements) + len(group) > _MOST_STATEMENTS:
            return False
        if statements[line.statements[-1]].line != statements[first].line and self._loads_program(line):
            return False  # what runs after that depends on where its line ends
        if self._width:
            return len(str(line.number)) + characters(self.text(line.statements + group)) <= self._width
        comes_back = self._has("FOR", group) or self._has("GO SUB", group)
        return not comes_back or len(self.text(line.statements)) <= _FURTHEST_RETURN

    def _has(self, keyword: str, indexes: list[int]) -> bool:
        return any(self._statements[index].keyword == keyword for index in indexes)

    def _loads_program(self, line: NewLine) -> bool:
        trees = (self._statements[index].tree for index in line.statements)
        return any(isinstance(tree, ast.Tape) and (tree.keyword, tree.form) == ("LOAD", "") for tree in trees)


class Rewriter:
    """`use_formulas` is `--numbers`. A `width` packs lines for their count and length, not for speed."""

    def __init__(self, listing: Listing, limits: Limits, use_formulas: bool, width: int | None) -> None:
        self._listing, self._limits, self._use_formulas, self._width = listing, limits, use_formulas, width
        self._flow, self._statements = limits.flow, limits.flow.statements
        self._names = short_names((self._statements[at] for at in sorted(limits.needed)), limits.keeps_name)
        self._texts: dict[int, bytes] = {}
        self._lines: list[NewLine] = []
        self._line_ends: list[int] = []  # the last statement of each new line

    def rewritten(self) -> Listing:
        layout = Layout(self._limits, self._text_of, self._width)
        if Keep.LINES in self._limits.kept:
            self._use(self._same_lines())
        else:
            for _ in range(_MOST_ROUNDS):  # the layout decides the jumps' digits, and they its widths
                if (lines := layout.lines()) == self._lines:
                    break
                self._use(lines)
        old = {number: body for _, number, body in split_program(self._listing.program)}
        program = b"".join(
            join_line(
                line.number, old[self._old_number(line)] if line.is_fixed else layout.text(line.statements)
            )
            for line in self._lines
        )
        autostart, paces = self._listing.autostart, self._listing.paces
        return self._listing._replace(
            program=program or join_line(1, _REM),
            autostart=autostart and self._new_number(autostart),
            paces={self._new_number(line): paces[line] for line in self._limits.paced_lines},
        )

    def _same_lines(self) -> list[NewLine]:
        by_line = groupby(range(self._flow.end), lambda index: self._statements[index].line)
        return [NewLine(line, list(indexes), line in self._limits.fixed_lines) for line, indexes in by_line]

    def _use(self, lines: list[NewLine]) -> None:
        self._lines, self._texts = lines, {}
        self._line_ends = [line.statements[-1] for line in lines]

    def _old_number(self, line: NewLine) -> int:
        return self._statements[line.statements[0]].line

    def _new_number(self, old: int) -> int:
        """The number that reaches in the new program what `old` reached in the old."""
        if not self._lines or old < 0 or old > max(LAST_LINE, self._statements[-1].line):
            return old
        numbers = [line.number for line in self._lines]
        place = bisect_left(self._line_ends, self._flow.start_of(old))
        if Keep.LINE_NUMBERS in self._limits.kept and reached_by(numbers, old) == place:
            return old
        return numbers[place] if place < len(numbers) else numbers[-1] + 1

    def _text_of(self, index: int) -> bytes:
        if index not in self._texts:
            self._texts[index] = self._rewrite(index)
        return self._texts[index]

    def _rewrite(self, index: int) -> bytes:
        statement = self._statements[index]
        if statement.keyword == "REM":
            return _REM
        if statement.tree is None:
            return statement.stored
        text = respelled(statement, self._names, self._use_formulas)
        named = line_operand(statement.tree)
        if not named or (old := whole_constant(named[1])) is None or (new := self._new_number(old)) == old:
            return text
        had_formula = not any(isinstance(node, ast.Number) for node in ast.walk(named[1]))
        use_formulas = self._use_formulas or (had_formula and not self._width)
        parts = pieces(text)
        before = parts.index(bytes([CODES["LINE"]])) if isinstance(statement.tree, ast.Tape) else 0
        return b"".join(parts[: before + 1]) + shortest_literal(
            b"%d" % new + with_hidden(new), use_formulas, True
        )
