"""The exceptions and warnings that the library raises. A program's errors are reports, not these."""

import os
import warnings
from typing import Literal, NamedTuple, Self

from zxbasic.reports import Report

Severity = Literal["error", "warning"]


class Span(NamedTuple):
    """Some of a file's text. Rows and columns count from 1, and `end_column` is just past the last character.

    `Span(file)` stands for the whole file. In a tape or a snapshot, `row` and `column` are the numbers of a
    line and a statement, as in a report, and there is no end.
    """

    file: str
    row: int = 0
    column: int = 1
    end_row: int = 0
    end_column: int = 0


class Fix(NamedTuple):
    """An edit that an editor can offer: put `text` in place of `span`, which is empty for an insertion."""

    title: str
    span: Span
    text: str


class Diagnostic(str):
    """A mistake or a warning, and where it is.

    It is also the string `file:row: message`, so that a list of warnings is a list of strings.

    >>> warning = Diagnostic("there is no line 15", Span("game.bas", 3, 10))
    >>> warning, warning.span.column
    ('game.bas:3: there is no line 15', 10)
    >>> warning.in_full()
    'game.bas:3:10: warning: there is no line 15'
    """

    message: str
    span: Span
    severity: Severity
    hint: str | None
    fix: Fix | None

    def __new__(
        cls,
        message: str,
        span: Span,
        severity: Severity = "warning",
        hint: str | None = None,
        fix: Fix | None = None,
    ) -> Self:
        where = f"{span.file}:{span.row}" if span.row else span.file
        self = super().__new__(cls, printable(f"{where}: {message}"))
        self.message, self.span, self.severity, self.hint, self.fix = message, span, severity, hint, fix
        return self

    def __reduce__(self) -> tuple[type[Self], tuple[object, ...]]:
        return type(self), (self.message, self.span, self.severity, self.hint, self.fix)

    @property
    def details(self) -> str:
        """The message with its severity and its hint."""
        kind = "warning: " if self.severity == "warning" else ""
        hint = f" (hint: {self.hint})" if self.hint else ""
        return printable(kind + self.message + hint)

    def in_full(self) -> str:
        """The place and the details in one row, as `zxbasic check` prints them."""
        return printable(f"{self.span.file}:{self.span.row}:{self.span.column}: {self.details}")


class ZXBasicError(Exception):
    """Something that zxbasic was given cannot be used. The message names the cause and the place."""


class FileError(ZXBasicError):
    """A file cannot be read, understood or written."""


class ListingError(ZXBasicError):
    """A line of text that the Spectrum's editor would refuse. `line` and `column` count from 1."""

    def __init__(
        self, file: str, line: int, column: int, cause: str, text: str = "", hint: str | None = None
    ) -> None:
        super().__init__(file, line, column, cause, text, hint)
        self.file, self.line, self.column, self.cause = file, line, column, cause
        self.text, self.hint = text, hint
        self.diagnostic = Diagnostic(cause, Span(file, line, column, line, column + 1), "error", hint)

    @classmethod
    def of(cls, mistake: Diagnostic, text: str = "") -> Self:
        """The exception for a mistake. `text` is the row that it stands in."""
        error = cls(*mistake.span[:3], mistake.message, text, mistake.hint)
        error.diagnostic = mistake
        return error

    def __str__(self) -> str:
        rows = [printable(f"{self.file}:{self.line}:{self.column}: {self.cause}")]
        if self.text:
            skipped = max(0, self.column - 61)
            before = "..." * bool(skipped) + printable(self.text[skipped : self.column - 1])
            after = printable(self.text[self.column - 1 :])
            rows.append(f"    {before}{after[:60]}{'...' * (len(after) > 60)}")
            rows.append(f"    {' ' * len(before)}^")
        if self.hint:
            rows.append(f"    hint: {printable(self.hint)}")
        return "\n".join(rows)


class EvaluationError(ZXBasicError):
    """An expression given to `Spectrum.evaluate` ended in a report, which is `report`."""

    def __init__(self, report: Report) -> None:
        super().__init__(report)
        self.report = report

    def __str__(self) -> str:
        return f"{self.report.code} {self.report.message}"


class ZXBasicWarning(UserWarning):
    """Something was skipped, replaced or is missing, and the work goes on."""


def printable(text: str) -> str:
    """Users' text with nothing left in it that a terminal would obey, character for character."""
    return "".join(c if c.isprintable() else " " if c.isspace() else "\ufffd" for c in text)


def refusal(file: str | os.PathLike[str], cause: str) -> FileError:
    """The exception for a file that cannot be used."""
    return FileError(printable(f"{os.fspath(file)}: {cause}"))


def notify(message: str) -> None:
    """Tell the user something, as a `ZXBasicWarning`."""
    warnings.warn(printable(message), ZXBasicWarning, stacklevel=2)
