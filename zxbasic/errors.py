"""The exceptions and warnings that the library raises. A program's errors are reports, not these."""

import os
import warnings

from zxbasic.reports import Report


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
    return FileError(printable(f"{os.fspath(file)}: {cause}"))


def notify(message: str) -> None:
    """Tell the user something, as a `ZXBasicWarning`."""
    warnings.warn(printable(message), ZXBasicWarning, stacklevel=2)
