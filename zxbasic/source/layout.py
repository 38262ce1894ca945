"""From the rows of a text file to lines of BASIC: titles, comments, wrapping and continuation."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from zxbasic.errors import Diagnostic
from zxbasic.source import directives
from zxbasic.source.line_text import Comment, LineText, indent
from zxbasic.source.rows import (
    ends_in_backslash,
    is_comment,
    is_footer,
    is_prose,
    is_statement,
    is_title,
    line_number,
    remark_runs_on,
    runs_on,
    starts_line,
)
from zxbasic.source.words import SPELLINGS, ends_in

_LABELLED = r"\s*@[^\s:]+:"
_NUMBER_AND_STEP = re.compile(r"\s*[0-9]+\+[0-9]+\s+(.*)")
_QUOTATION_MARKS = r"(?:> ?)+"  # in mail or Markdown
_FENCE = re.compile(r"\s*(?:```|~~~)")
_MOST_ROWS = 500  # that are joined by guesswork into one line
_LONGEST_EXCERPT = 60

_USUAL_WIDTHS = (32, 40, 42, 48, 50, 51, 60, 64, 70, 72, 76, 78, 79, 80, 100, 120, 132)
_NARROWEST = 20
_SHARE_AT_WIDTH = 0.7  # of the rows that are followed by a tail, more than this must be of full width
_NEVER_A_TAIL = r"\s*(?:#[ !]|```|\[/code\])"


class Wrap(NamedTuple):
    width: int
    margin: int  # of spaces before every row, counted in the width


class LaidOutFile(NamedTuple):
    """One file's rows, sorted into lines of BASIC and comments."""

    file: str
    is_numbered: bool  # whether every line is expected to have a number
    lines: list[LineText]
    comments: list[Comment]
    warnings: list[Diagnostic]

    def add_row(self, index: int, row: str) -> None:
        """Make a row a comment, or the start of a new line."""
        if is_comment(row):
            self.comments.append(Comment(self.file, index + 1, row))
        else:
            self.lines.append(LineText(self.file, index + 1, row))

    def warn(self, index: int, row: str, message: str) -> None:
        self.warnings.append(Comment(self.file, index + 1, row).diagnostic(message))

    def skip(self, index: int, row: str, where: str) -> None:
        self.warn(index, row, f"skipped text {where}: {row.strip()[:_LONGEST_EXCERPT]}")


def lay_out_plainly(file: str, rows: list[str]) -> LaidOutFile:
    """Take each row as a line or a comment, unless the row above ends in a backslash."""
    layout = LaidOutFile(file, False, [], [], [])
    rows = [*rows, ""]  # for a backslash at the very end to lead to
    for index, row in enumerate(rows):
        if not _continue_at_backslash(layout, rows, index) and row.strip():
            layout.add_row(index, row)
    return layout


def lay_out(file: str, rows: list[str]) -> LaidOutFile:
    """The lines of a listing as someone saved it, printed it or pasted it from a page."""
    layout = LaidOutFile(file, True, [], [], [])
    rows = [*_within_fences(layout, _without_quotation_marks(rows)), ""]
    starts = list(map(starts_line, rows))
    if _leaves_out_numbers(rows, starts):
        return lay_out_plainly(file, rows)._replace(warnings=layout.warnings)
    first = _skip_title(layout, rows, starts.index(True))
    last = len(starts) - 1 - starts[::-1].index(True)
    wrap = find_wrap(rows[first:], starts[first:])
    for index in range(first, len(rows) - 1):
        row = rows[index]
        if (wrap and _continue_at_width(layout, rows, index, wrap)) or _continue_at_backslash(
            layout, rows, index
        ):
            continue
        if starts[index]:
            layout.lines.append(LineText(file, index + 1, row))
        elif row.strip():
            _place_stray_row(layout, row, index, is_below=index > last)
    _continue_at_backslash(layout, rows, len(rows) - 1)
    _trim_padding(layout.lines, rows[first : last + 1])
    if wrap:
        columns = wrap.width - wrap.margin
        layout.warn(first, rows[first], f"lines were wrapped at {columns} columns, and have been joined")
    return layout


def _leaves_out_numbers(rows: list[str], starts: list[bool]) -> bool:
    """Whether a listing is written for a tool that numbers lines, so that each row is a line of its own."""
    if True not in starts or any(re.match(_LABELLED, row) for row in rows if "@" in row):
        return True
    if any(is_statement(found[1]) for found in map(_NUMBER_AND_STEP.match, rows) if found):
        return True
    above = ["", *rows]
    if all(ends_in_backslash(above[index]) for index, is_start in enumerate(starts) if is_start):
        # The only rows that look numbered may just continue the rows above them.
        return is_statement(next(row for row in rows if row.strip() and not is_comment(row)).lstrip())
    after_autoline = False
    for row, is_start in zip(rows, starts, strict=True):
        if after_autoline and row.strip() and not is_comment(row):
            if not is_start:
                return is_statement(row.lstrip())
            after_autoline = False
        elif "#" in row and directives.AUTOLINE.match(Comment("", 0, row)):
            after_autoline = True
    return False


def _without_quotation_marks(rows: list[str]) -> list[str]:
    """The rows without the `>` that quotes them in mail. It becomes a space, so that no column moves."""
    if not any(row.startswith(">") for row in rows) or any(map(starts_line, rows)):
        return rows
    return [re.sub("^" + _QUOTATION_MARKS, lambda marks: " " * len(marks[0]), row) for row in rows]


def _within_fences(layout: LaidOutFile, rows: list[str]) -> list[str]:
    """The rows of a Markdown page, with all but its blocks of code made blank."""
    fences = [index for index, row in enumerate(rows) if _FENCE.match(row)]
    code = {index for pair in zip(fences[::2], fences[1::2], strict=False) for index in range(*pair)}
    if len(fences) % 2 or not any(starts_line(rows[index]) for index in code):
        return rows
    for index, row in enumerate(rows):
        if index not in code and row.strip() and not is_comment(row):
            layout.skip(index, row, "outside the code")
    return [row if index in code or is_comment(row) else "" for index, row in enumerate(rows)]


def _skip_title(layout: LaidOutFile, rows: list[str], first_numbered: int) -> int:
    """Pass over what stands above the listing, and return the index of the listing's first row."""
    for index, row in enumerate(rows[:first_numbered]):
        if is_comment(row):
            layout.add_row(index, row)
        elif not is_title(row, rows[index + 1], line_number(rows[first_numbered])):
            return index
        elif row.strip():
            layout.skip(index, row, "above the listing")
    return first_numbered


def _joinable_line(layout: LaidOutFile) -> LineText | None:
    """The last line so far, if more may be joined to it."""
    return layout.lines[-1] if layout.lines and layout.lines[-1].row_count < _MOST_ROWS else None


def _continue_at_backslash(layout: LaidOutFile, rows: list[str], index: int) -> bool:
    """Join a row to the line above if that ends in a backslash, as zmakebas does, and say whether it did.

    The exception is a REM that is followed by a blank row or a numbered line: it may hold a drawing.
    """
    if not layout.lines or layout.lines[-1].last_row != index or not ends_in_backslash(rows[index - 1]):
        return False
    line, row = layout.lines[-1], rows[index]
    if (not row or starts_line(row)) and (not _joinable_line(layout) or ends_in(line.text) == "remark"):
        return False
    line.text = line.text.rstrip(" \t")[:-1]
    if row:
        line.extend(index + 1, row)
    elif not line.text.strip():
        layout.lines.pop()
    return True


def _continue_at_width(layout: LaidOutFile, rows: list[str], index: int, wrap: Wrap) -> bool:
    """Join the tail of a wrapped line, with any spaces that were trimmed from the row before."""
    line, row, shortfall = _joinable_line(layout), rows[index], wrap.width - len(rows[index - 1])
    if line is None or line.last_row != index or not is_tail(line.text, row, shortfall):
        return False
    line.extend(index + 1, row, " " * shortfall, min(wrap.margin, indent(row)))
    return True


def _place_stray_row(layout: LaidOutFile, row: str, index: int, is_below: bool) -> None:
    """A row that does not start with a number and a command: the rest of a line, a footer, or on its own.

    `is_below` says that it comes after the last numbered line.
    """
    line = _joinable_line(layout)
    follows = line is not None and line.last_row == index
    is_set_apart = is_below and not follows and is_footer(row, follows) and not re.search('[=:"]', row)
    starts_afresh = is_comment(row) or re.match(r"\s*[0-9]+ ", row)
    if line and follows and ends_in(line.text) == "string" and not starts_afresh:
        layout.warn(index, row, "a string runs on from the row above, and was joined with one space")
        line.extend_wrapped(index + 1, row)
    elif line and not is_set_apart and runs_on(line.text, row, follows):
        line.extend_wrapped(index + 1, row)
    elif is_comment(row):
        layout.add_row(index, row)
    elif line and follows and remark_runs_on(line.text, row, is_below):
        layout.warn(index, row, "this row has no line number, and was joined to the REM above")
        line.extend_wrapped(index + 1, row)
    elif is_below and is_footer(row, follows):
        layout.skip(index, row, "below the listing")
    else:
        layout.add_row(index, row)


def _trim_padding(lines: list[LineText], rows: list[str]) -> None:
    """Remove trailing spaces if every row has been padded with them. Otherwise a REM keeps its own."""
    if len(lines) > 1 and (all(line.text[-1] in " \t" for line in lines) or len(set(map(len, rows))) == 1):
        for line in lines:
            line.text = _without_padding(line.text)


def _without_padding(text: str) -> str:
    r"""A space that is part of a block graphic, as in `\: `, is not padding."""
    trimmed = text.rstrip(" \t")
    spaces = text[len(trimmed) :]
    if spaces == "  " and ends_in_backslash(trimmed):
        return text
    is_half_graphic = trimmed.endswith((".", "'", ":")) and ends_in_backslash(trimmed[:-1].replace(" ", "_"))
    return trimmed + " " if is_half_graphic and spaces.startswith(" ") else trimmed


def find_wrap(rows: list[str], starts: list[bool]) -> Wrap | None:
    """The width at which a screen or a printer cut the lines, even within words, if one did.

    `starts` says which rows start a numbered line.
    """
    cuts = list(_cuts(rows, starts))
    if not cuts:
        return None
    lengths = Counter(len(row) for row, _ in cuts)
    width = max(len(row) for row, is_start in zip(rows, starts, strict=True) if is_start)
    width += lengths[width + 1] > 0  # an editor may have trimmed a space from the end of every first row
    margin = min(indent(row) for cut in cuts for row in cut)
    if margin == 1 or (width in _USUAL_WIDTHS and width - margin not in _USUAL_WIDTHS):
        margin = 0  # the spaces are the lines' own
    is_likely = width - margin in _USUAL_WIDTHS or any(_splits_keyword(*cut) for cut in cuts)
    if width < _NARROWEST or lengths[width] < (1 if is_likely else 2):
        return None
    return Wrap(width, margin) if lengths[width] + lengths[width - 1] > _SHARE_AT_WIDTH * len(cuts) else None


def is_tail(line: str, row: str, shortfall: int) -> bool:
    """Whether a row is more of a line. `shortfall` is how far the row above falls short of the width."""
    ending = ends_in(line)
    if starts_line(row):
        return shortfall == 0 and (ending == "string" or bool(re.match(r"\s*[0-9]+ +:", row)))
    if ending == "string":
        return True
    if not row or re.match(_NEVER_A_TAIL, row):
        return False
    return shortfall <= 1 or (ending == "remark" and is_prose(row) and bool(row.strip()))


def _cuts(rows: list[str], starts: list[bool]) -> Iterator[tuple[str, str]]:
    """Each row of a line that is followed at once by another row with no number, and that row."""
    in_line = False
    for row, is_start, following, next_is_start in zip(rows, starts, rows[1:], starts[1:], strict=False):
        in_line = is_start or (in_line and bool(row))
        if not in_line or next_is_start or not following.strip() or row.endswith("\\"):
            continue
        if not is_comment(row) and (not is_comment(following) or re.match(r"\s*#[0-9]", following)):
            yield row, following


def _splits_keyword(row: str, following: str) -> bool:
    end, start = re.findall("[A-Za-z]*$", row[-12:])[0], re.findall(r"[A-Za-z]*\$?", following)[0]
    return bool(end and start) and (end + start).upper() in SPELLINGS and end.upper() not in SPELLINGS
