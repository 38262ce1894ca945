"""Reads each line's number and label, and gives numbers to the lines that have none."""

import re
from typing import NamedTuple

from zxbasic.errors import Diagnostic, Span
from zxbasic.language.lines import LAST_LINE
from zxbasic.source import directives
from zxbasic.source.includes import ListingText
from zxbasic.source.line_text import Comment, LineText
from zxbasic.source.rows import is_statement

_FIRST_NUMBER = 10
_ZMAKEBAS_STEP, _BASIN_STEP, _AUTOLINE_STEP = 2, 10, 10
HEAD = re.compile(  # all that may stand before a line's statements
    r"\s*(?:(?P<number>[0-9]+)(?:\+(?P<step>0*[1-9][0-9]{0,3})(?![0-9]))?)?>?\s*(?:@(?P<label>[^\s:]+):\s*)?"
)


class Label(NamedTuple):
    """The line that a label stands for, and where its `@name` is defined."""

    line: int
    span: Span


class NumberedLine(NamedTuple):
    """A line's text, and the number that it has been given.

    `digits` is the start and end of the number, if it is written. The statements begin at `start`.
    """

    origin: LineText
    number: int | None
    digits: tuple[int, int] | None
    start: int
    problem: str | None = None  # why it cannot have this number

    @property
    def statements(self) -> str:
        return self.origin.text[self.start :]


class LineNumbers:
    """Gives each line of a listing its number, and each label the number of the line that follows it."""

    def __init__(self, listing: ListingText, is_basin: bool) -> None:
        self.lines: list[NumberedLine] = []
        self.labels: dict[str, Label] = {}
        self.line_after: dict[Comment, int] = {}
        self.warnings: list[Diagnostic] = []
        self.step = _basin_step(listing) if is_basin else _ZMAKEBAS_STEP
        self.has_autoline = False
        self._listing = listing
        self._previous, self._next = 0, _FIRST_NUMBER
        self._waiting_labels: list[tuple[str, Span]] = []
        self._waiting_comments: list[Comment] = []
        for item in listing.items:
            if isinstance(item, LineText):
                self._read_line(item)
            else:
                self._read_comment(item)
        self._define_labels(self._next)
        self._refuse_overlaps()

    def _read_comment(self, comment: Comment) -> None:
        self._waiting_comments.append(comment)
        if found := directives.AUTOLINE.match(comment):
            self._next, self.step = int(found["first"] or _FIRST_NUMBER), int(found["step"] or _AUTOLINE_STEP)
            self.has_autoline = True

    def _read_line(self, line: LineText) -> None:
        head = HEAD.match(line.text)
        assert head is not None  # every part of the pattern is optional
        if head["label"]:
            self._waiting_labels.append(
                (head["label"], line.span(head.start("label") - 1, head.end("label")))
            )
        written = int(head["number"].lstrip("0")[:9] or 0) if head["number"] else None
        if head["step"] and written is not None:
            self._next, self.step = written, int(head["step"])
        if head.end() == len(line.text) and (head["step"] or (head["label"] and written is None)):
            return  # the row only says something about the next line
        number = self._unwritten_number(line) if written is None else written
        if number is not None:
            self._define_labels(number)
            self.line_after.update(dict.fromkeys(self._waiting_comments, number))
            self._waiting_comments.clear()
            self._previous, self._next = number, number + self.step
        digits = None if written is None else head.span("number")
        self.lines.append(NumberedLine(line, number, digits, head.end(), self._problem(line, number)))

    def _unwritten_number(self, line: LineText) -> int | None:
        if line.file == self._listing.typed_file:
            return None  # a direct command
        if line.file not in self._listing.numbered_files:
            return self._next
        if not is_statement(line.text.lstrip()):
            return None
        number = self._previous + 1
        message = f"this row has no line number, and became line {number}"
        self.warnings.append(Diagnostic(message, line.span()))
        return number

    def _problem(self, line: LineText, number: int | None) -> str | None:
        if number is None:
            return None if line.file == self._listing.typed_file else "this line has no line number"
        highest = 0xFFFF if self._listing.is_verbatim else LAST_LINE
        return f"line numbers go up to {LAST_LINE}" if number > highest else None

    def _define_labels(self, number: int) -> None:
        for name, span in self._waiting_labels:
            if self.labels.setdefault(name, Label(number, span)).line != number:
                message = f"the label @{name} is defined again; the first one counts"
                self.warnings.append(Diagnostic(message, span))
        self._waiting_labels.clear()

    def _refuse_overlaps(self) -> None:
        """A number that nobody wrote must not replace a written line, or run on past the next one.

        A single file with labels is exempt: there a repeated number replaces its line, with a warning.
        """
        if len(self._listing.files) == 1 and not self._listing.numbered_files:
            return
        written = {line.number for line in self.lines if line.digits}
        previous = -1
        unwritten: list[tuple[int, int]] = []  # the index and number of each line since `previous`
        for index, line in enumerate(self.lines):
            if line.number is None:
                continue
            if line.digits:
                for earlier, number in unwritten:
                    if previous < line.number <= number:
                        self._refuse(earlier, f"there is no room for it before line {line.number}")
                        break
                previous, unwritten = line.number, []
            else:
                unwritten.append((index, line.number))
                if line.number in written:
                    self._refuse(index, f"the next one, {line.number}, belongs to another line")

    def _refuse(self, index: int, reason: str) -> None:
        self.lines[index] = self.lines[index]._replace(problem=f"this line has no line number, and {reason}")


def _basin_step(listing: ListingText) -> int:
    """BASin numbers in tens, or more closely if there are too many lines for that."""
    if (directives.basin_autostart(listing.comments) or 0) % _BASIN_STEP:
        return _ZMAKEBAS_STEP  # whoever wrote `Auto 14` was counting in twos
    step = _BASIN_STEP
    while step > 1 and step * (len(listing.lines) + 1) > LAST_LINE:
        step //= 2
    return step
