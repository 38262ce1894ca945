"""Writes the new program, within the limits that its survey found."""

import sys
from bisect import bisect_left
from itertools import groupby

from zxbasic.language import ast
from zxbasic.language.hidden import with_hidden
from zxbasic.language.keywords import CODES
from zxbasic.language.lexer import names_in, pieces
from zxbasic.language.lines import LAST_LINE, join_line, split_program
from zxbasic.source.listing import Listing
from zxbasic.tools.constants import line_operand, whole_constant
from zxbasic.tools.flow import reached_by
from zxbasic.tools.shrink.layout import Layout, NewLine
from zxbasic.tools.shrink.limits import Keep
from zxbasic.tools.shrink.spelling import respelled, short_names, shortest_literal
from zxbasic.tools.shrink.survey import Survey

ANY_WIDTH = sys.maxsize

_REM = bytes([CODES["REM"]])
_MOST_ROUNDS = 10


class Rewriter:
    """`use_formulas` is `--numbers`. A `width` packs lines for their count and length, not for speed."""

    def __init__(self, listing: Listing, survey: Survey, use_formulas: bool, width: int | None) -> None:
        self._listing, self._survey, self._use_formulas, self._width = listing, survey, use_formulas, width
        self._flow, self._limits = survey.flow, survey.limits
        self._statements = survey.flow.statements
        self._note_fixed_lines()
        needed = [self._statements[index] for index in sorted(survey.needed)]
        self.names = {} if Keep.NAMES in self._limits.kept else short_names(needed, self._limits.names)
        self._texts: dict[int, bytes] = {}
        self._lines: list[NewLine] = []
        self._line_ends: list[int] = []  # the last statement of each new line

    def rewritten(self) -> Listing:
        layout = Layout(self._survey, self._text_of, self._width)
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
        autostart = self._listing.autostart
        return self._listing._replace(
            program=program or join_line(1, _REM), autostart=autostart and self._new_number(autostart)
        )

    def _note_fixed_lines(self) -> None:
        """The names and line numbers in a line that stays as it is must keep their meanings."""
        for index in sorted(self._survey.needed):
            line, stored, tree = self._statements[index]
            if line in self._limits.fixed_lines:
                self._limits.names.update(name for _, name in names_in(stored))
                if tree and (named := line_operand(tree)) and Keep.LINE_NUMBERS not in self._limits.kept:
                    self._limits.keep(
                        Keep.LINE_NUMBERS, line, f"{named[0]} is in a line that was kept as it is"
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
        text = respelled(statement, self.names, self._use_formulas)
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
