"""New line numbers, and the changes that they call for in a stored line."""

import re
from collections.abc import Collection, Iterable, Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from zxbasic.analysis.constants import whole_constant, without_brackets
from zxbasic.analysis.flow import reached_by
from zxbasic.analysis.statements import line_operand, statements_in
from zxbasic.errors import ZXBasicError
from zxbasic.language import ast
from zxbasic.language.hidden import with_hidden
from zxbasic.language.lines import HIDDEN_SIZE, LAST_LINE

_SMALLER_STEPS = (100, 50, 20, 10, 5, 2, 1)  # for lines that must fit between two pins
_DIGITS = rb"[\xc4 0-9.Ee+-]*[\xc40-9.]"


class Reference(NamedTuple):
    """A line number within a line: the span of its digits and of its hidden value, and its value."""

    digits: tuple[int, int]
    hidden: tuple[int, int] | None  # there is none in VAL "100"
    number: int


class Changes(NamedTuple):
    references: list[Reference]
    warnings: list[tuple[int, str]]  # each with its offset in the line
    is_computed: bool  # whether it names a line in a way that cannot be rewritten

    def applied_to(self, body: bytes) -> bytes:
        changed = bytearray(body)
        for digits, hidden, number in reversed(self.references):
            if hidden:
                changed[slice(*hidden)] = with_hidden(number)
            changed[slice(*digits)] = b"%d" % number
        return bytes(changed)


class Numbering:
    """`new` maps each line's number to its new one. Raises ZXBasicError if those do not fit.

    Given `only`, a run of neighbouring lines, the others keep their numbers. Each of the `pins` goes on
    reaching the line that it reached, which keeps its number; the lines between them are fitted in.
    """

    def __init__(
        self,
        numbers: Iterable[int],
        start: int,
        step: int,
        only: Iterable[int] | None = None,
        pins: Collection[int] = (),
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
        self._pins = set(pins)
        if not all(map(self.keeps, pins)):
            self._fit_between_pins(set(moving), start)
        self._last = max(self.new.values(), default=self._last)

    def keeps(self, number: int) -> bool:
        """Whether a number reaches the line that it did, and that line has the number that it had."""
        index = reached_by(self._old, number)
        is_above_earlier = not index or self.new[self._old[index - 1]] < number
        return is_above_earlier and all(self.new[line] == line for line in self._old[index : index + 1])

    def _fit_between_pins(self, moving: set[int], start: int) -> None:
        old = self._old
        limits = [*old, LAST_LINE + 1]  # for each line and for the end, what all before it must be below
        for number in self._pins:
            index = reached_by(old, number)
            limits[index] = min(limits[index], number)
            moving.difference_update(old[index : index + 1])
        self.new = {line: line for line in old}
        for is_free, group in groupby(range(len(old)), lambda index: old[index] in moving):
            if is_free:
                run = list(group)
                floor = old[run[0] - 1] if run[0] else 0
                if fitted := self._spaced(len(run), start, floor, limits[run[-1] + 1]):
                    self.new.update(zip((old[index] for index in run), fitted, strict=True))

    def _spaced(self, count: int, start: int, floor: int, limit: int) -> range | None:
        """Numbers between `floor` and `limit`: from `start` in the step asked for, or as near as fits."""
        for origin in (start, 0):
            for step in (self._step, *(each for each in _SMALLER_STEPS if each < self._step)):
                first = max(origin, floor + step - (floor - origin) % step)
                if first + step * (count - 1) < limit:
                    return range(first, first + step * count, step)
        return None

    def target(self, number: int) -> int:
        """The number that now reaches what `number` reached: that line, the next, or the program's end."""
        index = reached_by(self._old, number)
        if number == 0 or number in self._pins or (self._pins and self.keeps(number)):
            return number  # 0 is always the start
        if index < len(self._old):
            return self.new[self._old[index]]
        if number > self._last:
            return number
        return max(self._last + 1, min(self._last + self._step, LAST_LINE))

    def changes(self, body: bytes) -> Changes:
        references, warnings = [], []
        literals = list(references_in(body))
        for start, keyword, reference in literals:
            old, new = reference.number, self.target(reference.number)
            if new != old:
                references.append(reference._replace(number=new))
            if old and old not in self.new and old not in self._pins:
                reached = "is past the end" if new > self._last else "is the line that it reached"
                if new in self.new.values() or new > self._last:
                    warnings.append((start, f"there was no line {old}: {keyword} {new} {reached}"))
        statements = statements_in(body)
        warnings += [
            (start, "a bad statement was left as it is") for start, _, tree in statements if not tree
        ]
        naming = sum(line_operand(tree) is not None for _, _, tree in statements)
        return Changes(references, warnings, naming > len(literals))


def references_in(body: bytes) -> Iterator[tuple[int, str, Reference]]:
    """Each line that a stored line names with one literal, after the statement's offset and its keyword."""
    for start, stored, tree in statements_in(body):
        if named := line_operand(tree):
            spans = literal_spans(named[1], body[: start + len(stored)], start)
            if spans and (number := whole_constant(named[1])) is not None and number >= 0:
                yield start, named[0], Reference(*spans, number)


def literal_spans(
    line: ast.Expression, body: bytes, start: int = 0
) -> tuple[tuple[int, int], tuple[int, int] | None] | None:
    """Where the digits and the hidden value are, if the operand is one literal.

    The statement begins at `start`, and `body` ends with it.
    """
    match without_brackets(line):
        case ast.Number(_, first, end):
            hidden = start + end - HIDDEN_SIZE
            digits = re.compile(_DIGITS).match(body, start + first, hidden)
            return (digits.span(), (hidden, start + end)) if digits else None
        case ast.Unary("VAL", ast.String(text)) if re.fullmatch(rb"[0-9.]+(?:[Ee][0-9]+)?", text):
            first = body.rindex(b'"%b"' % text) + 1
            return (first, first + len(text)), None
    return None
