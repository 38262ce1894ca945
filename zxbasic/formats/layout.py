"""From the rows of a text file to lines of BASIC: titles, comments, wrapping and continuation."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from zxbasic.formats.words import COMMANDS, ends_in, without_text

_NUMBERED = r"\s*[0-9]"
_DIRECTIVE = r"\s*(?:#|```|~~~|Check [0-9A-Fa-f]{8}\s*$|Auto -?[0-9]+\s*$|Var [A-Za-z][^:]*:)"
_LABELLED = r"\s*@[^\s:]+:"
_USUAL_WIDTHS = (32, 40, 42, 51, 64, 72, 76, 78, 79, 80, 132)
_NARROWEST = 20
_MOSTLY = 0.7
_MOST_ROWS = 500  # that are joined by guesswork into one line
# The ends of a line that cannot be its end, and the starts of a row that cannot start a statement.
_OPEN_END = (
    r"(?:[-+*/^=<>(,:]|\b(?:THEN|TO|STEP|AND|OR|NOT|AT|TAB|IF|LET|FOR|NEXT|GO|SUB|GOTO|GOSUB|DEF|FN|INT|"
    r"USR|PEEK|POKE|INK|PAPER|BEEP|PLOT|DRAW|DATA|READ|DIM|INPUT|PAUSE|BORDER|CODE|LEN|VAL|CHR\$|STR\$))\s*$"
)
_OPEN_START = r"""\s*(?:[:;,'"()]|[-+*/^=<>]+\s*[\w("]|(?:THEN|TO|STEP|AND|OR|AT|TAB)\b)"""


class Span(NamedTuple):
    """From `start` on, a line's text comes from this row and column of the file."""

    start: int
    row: int
    column: int = 1


class Source:
    """The text of one line of BASIC, number and all, and the rows of the file that it came from."""

    def __init__(self, row: int, text: str) -> None:
        self.text = text
        self.spans = [Span(0, row)]

    @property
    def row(self) -> int:
        return self.spans[0].row

    @property
    def last_row(self) -> int:
        return self.spans[-1].row

    def extend(self, row: int, text: str, glue: str = "") -> None:
        self.spans.append(Span(len(self.text) + len(glue), row))
        self.text += glue + text

    def extend_wrapped(self, row: int, text: str) -> None:
        """Join a row that was broken off between words, and perhaps indented."""
        self.text = self.text.rstrip() + " "
        self.spans.append(Span(len(self.text), row, 1 + len(text) - len(text.lstrip())))
        self.text += text.lstrip()

    def place(self, index: int) -> tuple[int, int]:
        """The row and column, both from 1, of a character of the text."""
        span = max(span for span in self.spans if span.start <= index)
        return span.row, index - span.start + span.column


class Layout(NamedTuple):
    lines: list[Source]
    comments: list[Source]  # and headers such as BASin's
    notes: list[tuple[int, str]]  # warnings, each with its row
    numbered: bool  # whether every line should have a number


def split_rows(text: str) -> list[str]:
    text = re.sub("[\u00a0\u2007\u2009\u202f]", " ", text.replace("\f", "").removeprefix("\ufeff"))
    return re.split("\r?\r?\n|[\r\x85\u2028\u2029]", text)


def is_statement(text: str) -> bool:
    return "".join(text[:24].split()).upper().startswith(COMMANDS)


def _starts_line(row: str) -> bool:
    """Whether a row has a number and then a statement, which the tail of a wrapped line does not."""
    number = re.match(r"\s*[0-9]+(?:( +[:\\{])|>?)", row)
    return number is not None and (bool(number[1]) or is_statement(row[number.end() :]))


def _is_continued(row: str, following: str) -> bool:
    """Whether a row ends in zmakebas's backslash, and not in an escaped one or a REM's drawing."""
    row = row if row.endswith("\\  ") else row.rstrip(" \t")  # with two spaces it is a blank graphic
    return (len(row) - len(row.rstrip("\\"))) % 2 == 1 and bool(following) and not _starts_line(following)


def _cuts(rows: list[str], starts: list[bool]) -> Iterator[int]:
    """The length of each row of a line that is followed at once by another row with no number."""
    in_line = False
    for row, is_start, following, next_is_start in zip(rows, starts, rows[1:], starts[1:], strict=False):
        in_line = is_start or (in_line and bool(row))
        if not in_line or next_is_start or not following.strip() or row.endswith("\\"):
            continue
        if not re.match(r"\s*(?:#(?![0-9])|```)", following) and not re.match(_DIRECTIVE, row):
            yield len(row)


def _wrap_width(rows: list[str], starts: list[bool]) -> int | None:
    """The width at which a screen or a printer cut the lines, wherever in a word that fell."""
    cuts = Counter(_cuts(rows, starts))
    width = max((len(row) for row, is_start in zip(rows, starts, strict=True) if is_start), default=0)
    width += cuts[width + 1] > 0  # an editor may have trimmed a space from the end of every first row
    if width < _NARROWEST or cuts[width] < (1 if width in _USUAL_WIDTHS else 2):
        return None
    return width if cuts[width] + cuts[width - 1] > _MOSTLY * cuts.total() else None


def typed_layout(rows: list[str]) -> Layout:
    """Each row stands alone, but for comments and backslash continuation."""
    layout = Layout([], [], [], numbered=False)
    for index, row in enumerate(rows):
        if _continue_at_backslash(layout, rows, index) or not row.strip():
            continue
        (layout.comments if re.match(_DIRECTIVE, row) else layout.lines).append(Source(index + 1, row))
    return layout


def _continue_at_backslash(layout: Layout, rows: list[str], index: int) -> bool:
    if not layout.lines or layout.lines[-1].last_row != index:
        return False
    if not _is_continued(rows[index - 1], rows[index]):
        return False
    line = layout.lines[-1]
    line.text = line.text.rstrip(" \t")[:-1]
    line.extend(index + 1, rows[index])
    return True


def listing_layout(rows: list[str]) -> Layout:
    """The lines of a listing as someone saved it, printed it or pasted it from a page."""
    starts = list(map(_starts_line, rows))
    if True not in starts or any(re.match(_LABELLED, row) for row in rows if "@" in row):
        return typed_layout(rows)
    layout = Layout([], [], [], numbered=True)
    first = _read_title(layout, rows, starts.index(True))
    last = len(starts) - 1 - starts[::-1].index(True)
    width = _wrap_width(rows[first:], starts[first:])
    for index in range(first, len(rows)):
        row = rows[index]
        if width and _continue_at_width(layout, rows, index, width):
            continue
        if starts[index]:
            layout.lines.append(Source(index + 1, row))
        elif not _continue_at_backslash(layout, rows, index) and row.strip():
            _place_stray_row(layout, rows, index, is_footer=index > last)
    _trim_padding(layout.lines)
    if width:
        layout.notes.append((first + 1, f"lines were wrapped at {width} columns, and have been joined"))
    return layout


def _trim_padding(lines: list[Source]) -> None:
    """Spaces at the end of a REM are its own, unless every line has been padded with them."""
    if len(lines) > 1 and all(line.text[-1] in " \t" for line in lines):
        for line in lines:
            line.text = line.text.rstrip(" \t")


def _read_title(layout: Layout, rows: list[str], first: int) -> int:
    """Pass over what stands above the listing, and return the index of its first row."""
    first_number = int(re.findall("[0-9]{1,9}", rows[first])[0])
    for index, row in enumerate(rows[:first]):
        number = re.match(r"\s*([0-9]{1,9})([\s\\{]|$)?", row)
        if number and ((number[2] is not None and int(number[1]) <= first_number) or re.search('[="]', row)):
            return index  # a line with a mistake in it, not a title such as "1984 edition"
        if re.match(r'\s*(?:LET|FOR|IF|DIM|PRINT|let|for|if|dim|print) .*[="(]', row):
            return index  # a line that has lost its number
        if re.match(_DIRECTIVE, row):
            layout.comments.append(Source(index + 1, row))
        elif row.strip():
            layout.notes.append((index + 1, f"skipped text above the listing: {row.strip()[:60]}"))
    return first


def _open_line(layout: Layout) -> Source | None:
    """The last line so far, if more may be joined to it."""
    return layout.lines[-1] if layout.lines and len(layout.lines[-1].spans) < _MOST_ROWS else None


def _continue_at_width(layout: Layout, rows: list[str], index: int, width: int) -> bool:
    """Join the tail of a wrapped line, with any spaces that were trimmed from the row before."""
    line, row, short = _open_line(layout), rows[index], width - len(rows[index - 1])
    if line is None or line.last_row != index:
        return False
    ending = ends_in(line.text)
    if _starts_line(row):
        is_tail = ending == "string" and short == 0
    elif ending == "string":
        is_tail = True
    elif not row or re.match(r"```|#[ !]", row):
        is_tail = False
    else:
        is_tail = short <= 1 or (ending == "remark" and _is_prose(row) and bool(row.strip()))
    if is_tail:
        line.extend(index + 1, row, glue=" " * short)
    return is_tail


def _place_stray_row(layout: Layout, rows: list[str], index: int, is_footer: bool) -> None:
    """A row with no number and statement is a comment, the rest of a line, a footer or a mistake."""
    line, row = _open_line(layout), rows[index]
    follows = line is not None and line.last_row == index
    if re.match(_DIRECTIVE, row):
        layout.comments.append(Source(index + 1, row))
    elif line and follows and ends_in(line.text) == "string" and not re.match(r"\s*[0-9]+ ", row):
        layout.notes.append((index + 1, "a string runs on from the row above, and was joined with one space"))
        line.extend_wrapped(index + 1, row)
    elif line and _runs_on(line.text, row):
        line.extend_wrapped(index + 1, row)
    elif line and follows and _remark_runs_on(line.text, row, is_footer):
        layout.notes.append((index + 1, "this row has no line number, and was joined to the REM above"))
        line.extend_wrapped(index + 1, row)
    elif is_footer and _is_footer(row, follows):
        layout.notes.append((index + 1, f"skipped text below the listing: {row.strip()[:60]}"))
    else:
        layout.lines.append(Source(index + 1, row))


def _remark_runs_on(text: str, row: str, is_footer: bool) -> bool:
    if ends_in(text) != "remark" or re.match(r"\s*[0-9]+(?:\s|$)", row):
        return False
    return (text.rstrip().endswith(":") and row[0].isspace()) or (_is_prose(row) and not is_footer)


def _runs_on(text: str, row: str) -> bool:
    if ends_in(text) == "remark":
        return False
    code = without_text(text).rstrip()
    if re.match(_NUMBERED, row) and (code.endswith(":") or re.fullmatch(r"\s*[0-9]+\s*", row)):
        return code.endswith(("=", "TO", "SUB"))
    if code.count("(") > code.count(")") or re.search(_OPEN_END, code[-20:], re.I):
        return True
    is_bare_number = code.strip().isdigit() and is_statement(row)
    return is_bare_number or (code.endswith(";") and row[0].isspace()) or bool(re.match(_OPEN_START, row))


def _is_prose(row: str) -> bool:
    first_word = re.match(r"\s*([A-Za-z]*)", row)
    is_command = first_word is not None and first_word[1].upper() in (*COMMANDS, "GO", "DEF")
    return not is_command and not re.match(_NUMBERED, row)


def _is_footer(row: str, follows_line: bool) -> bool:
    if re.fullmatch(r"\s*(?:RUN|LIST|0 OK, ?0:1)\s*", row, re.I):
        return True
    return _is_prose(row) and not (follows_line and re.search(r'\w\s*=|"', row))
