"""New line numbers, and the changes that they call for in a stored line."""

import re
from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from zxbasic.errors import ZXBasicError
from zxbasic.language import ast
from zxbasic.language.hidden import with_hidden
from zxbasic.language.lines import HIDDEN_SIZE, LAST_LINE, split_statements
from zxbasic.language.parser import BadSyntax, parse_statement
from zxbasic.tools.constants import line_operand, whole_constant
from zxbasic.tools.flow import reached_by

_DIGITS = rb"[\xc4 0-9.Ee+-]*[\xc40-9.]"


class Reference(NamedTuple):
    """A line number within a line: the span of its digits and of its hidden value, and its new value."""

    digits: tuple[int, int]
    hidden: tuple[int, int] | None  # there is none in VAL "100"
    number: int


class Changes(NamedTuple):
    references: list[Reference]
    warnings: list[tuple[int, str]]  # each with its offset in the line
    computed: list[int]  # the offset of each statement whose line number is known only when it runs

    def applied_to(self, body: bytes) -> bytes:
        changed = bytearray(body)
        for digits, hidden, number in reversed(self.references):
            if hidden:
                changed[slice(*hidden)] = with_hidden(number)
            changed[slice(*digits)] = b"%d" % number
        return bytes(changed)


class Numbering:
    """`new` maps each line's number to its new one. Raises ZXBasicError if those do not fit.

    Given `only`, a run of neighbouring lines, the others keep their numbers.
    """

    def __init__(
        self, numbers: Iterable[int], start: int, step: int, only: Iterable[int] | None = None
    ) -> None:
        self._old = sorted(set(numbers))
        moving = self._old if only is None else sorted(only)
        if not 1 <= start <= LAST_LINE or step < 1:
            raise ZXBasicError(f"the first line must be from 1 to {LAST_LINE}, and the step at least 1")
        self._last, self._step = start + step * (len(moving) - 1), step
        if self._last > LAST_LINE:
            raise ZXBasicError(
                f"{len(moving)} lines from {start} in steps of {step} would end at {self._last}, "
                f"but line numbers go up to {LAST_LINE}"
            )
        self.new = {old: old for old in self._old} | {old: start + step * n for n, old in enumerate(moving)}
        for earlier, later in pairwise(self._old):
            if self.new[earlier] >= self.new[later]:
                limit = f"before line {later}" if earlier in moving else f"after line {earlier}"
                raise ZXBasicError(f"the lines would run from {start} to {self._last}, but must stay {limit}")
        self._last = max(self.new.values(), default=self._last)

    def target(self, number: int) -> int:
        """The number that now reaches what `number` reached: that line, the next, or the program's end."""
        index = reached_by(self._old, number)
        if number == 0:
            return 0  # always the start
        if index < len(self._old):
            return self.new[self._old[index]]
        if number > self._last:
            return number
        return max(self._last + 1, min(self._last + self._step, LAST_LINE))

    def changes(self, body: bytes) -> Changes:
        changes = Changes([], [], [])
        for start, end in split_statements(body):
            try:
                named = line_operand(parse_statement(body[start:end]))
            except BadSyntax as error:
                changes.warnings.append((start, f"a bad statement was left as it is: {error.cause}"))
                continue
            if named:
                self._follow(*named, body[:end], start, changes)
        return changes

    def _follow(self, keyword: str, line: ast.Expression, body: bytes, start: int, changes: Changes) -> None:
        """`body` ends with the statement, which begins at `start`."""
        old = whole_constant(line)
        if old is not None and old >= 0 and self.target(old) == old and (old in self.new or not old):
            return
        spans = _spans(line, body, start)
        if old is None or old < 0 or spans is None:
            changes.warnings.append((start, f"{keyword} has a computed line number, which was left as it is"))
            changes.computed.append(start)
            return
        new = self.target(old)
        changes.references.append(Reference(*spans, new))
        if old not in self.new:
            reached = "is past the end" if new > self._last else "is the line that it reached"
            changes.warnings.append((start, f"there was no line {old}: {keyword} {new} {reached}"))


def _spans(
    line: ast.Expression, body: bytes, start: int
) -> tuple[tuple[int, int], tuple[int, int] | None] | None:
    """Where the digits and the hidden value are, if the operand is one literal."""
    while isinstance(line, ast.Brackets):
        line = line.inner
    match line:
        case ast.Number(_, first, end):
            hidden = start + end - HIDDEN_SIZE
            digits = re.compile(_DIGITS).match(body, start + first, hidden)
            return (digits.span(), (hidden, start + end)) if digits else None
        case ast.Unary("VAL", ast.String(text)) if re.fullmatch(rb"[0-9.]+(?:[Ee][0-9]+)?", text):
            first = body.rindex(b'"%b"' % text) + 1
            return (first, first + len(text)), None
    return None
