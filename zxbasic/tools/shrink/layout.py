"""Puts the statements that are needed into as few lines as their jumps and IFs allow."""

import re
from bisect import bisect_left
from collections.abc import Callable
from dataclasses import dataclass, field

from zxbasic.language import ast
from zxbasic.language.lines import HIDDEN, MAX_STATEMENTS, QUOTED
from zxbasic.tools.constants import line_operand, whole_constant
from zxbasic.tools.shrink.limits import Keep
from zxbasic.tools.shrink.survey import Survey

_MOST_STATEMENTS = MAX_STATEMENTS - 1  # RETURN and NEXT must be able to name the one after the last

# NEXT and RETURN read their line again from its start, so no FOR or GO SUB is moved further in than this.
_FURTHEST_RETURN = 100  # bytes


@dataclass
class NewLine:
    """`statements` are indexes into the old program. A line that `is_fixed` keeps its bytes."""

    number: int
    statements: list[int] = field(default_factory=list)
    is_fixed: bool = False


def characters(stored: bytes) -> int:
    """The length of some BASIC as the ten-liner contests count it, with a keyword as one character."""
    return len(re.sub(b"(%b)|%b" % (QUOTED, HIDDEN), lambda found: found[1] or b"", stored, flags=re.DOTALL))


class Layout:
    """`text_of` gives the new bytes of a statement. With a `width`, lines are also split to fit it."""

    def __init__(self, survey: Survey, text_of: Callable[[int], bytes], width: int | None) -> None:
        self._flow, self._limits, self._text_of, self._width = survey.flow, survey.limits, text_of, width
        self._statements = statements = survey.flow.statements
        self._keeps_numbers = Keep.LINE_NUMBERS in survey.limits.kept
        fixed = {index for index, each in enumerate(statements) if each.line in survey.limits.fixed_lines}
        self._kept = sorted(survey.needed | fixed)
        self._starts: set[int] = set()  # statements that must begin a line
        self._restored: set[int] = set()  # statements that must have no DATA before them in their line
        for index in self._flow.entries:
            self._starts.add(self._first_kept(index))
        for index in survey.needed:
            tree = statements[index].tree
            named = line_operand(tree) if tree else None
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
