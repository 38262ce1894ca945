"""From the rows of a text file to lines of BASIC: titles, comments, wrapping and continuation."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from zxbasic.source.line_text import Source, indent
from zxbasic.source.rows import (
    is_comment,
    is_continued,
    is_footer,
    is_prose,
    is_title,
    line_number,
    remark_runs_on,
    runs_on,
    splits_keyword,
    starts_line,
)
from zxbasic.source.words import ends_in

_LABELLED = r"\s*@[^\s:]+:"
_QUOTED = r"(?:> ?)+"  # in mail or Markdown
_FENCE = r"\s*(?:```|~~~)"
_NO_TAIL = r"\s*(?:#[ !]|```|\[/code\])"
_USUAL_WIDTHS = (32, 40, 42, 48, 50, 51, 60, 64, 70, 72, 76, 78, 79, 80, 100, 120, 132)
_NARROWEST = 20
_MOSTLY = 0.7
_MOST_ROWS = 500  # that are joined by guesswork into one line


class Layout(NamedTuple):
    lines: list[Source]
    comments: list[Source]  # and headers such as BASin's
    notes: list[tuple[int, str]]  # warnings, each with its row
    numbered: bool  # whether every line should have a number


class _Wrap(NamedTuple):
    """A screen or a printer cut the lines at `width`, wherever in a word that fell."""

    width: int
    margin: int  # of spaces before every row, counted in the width


def typed_layout(rows: list[str]) -> Layout:
    """Each row stands alone, but for comments and backslash continuation."""
    layout = Layout([], [], [], numbered=False)
    for index, row in enumerate(rows):
        if _continue_at_backslash(layout, rows, index) or not row.strip():
            continue
        (layout.comments if is_comment(row) else layout.lines).append(Source(index + 1, row))
    return layout


def listing_layout(rows: list[str]) -> Layout:
    """The lines of a listing as someone saved it, printed it or pasted it from a page."""
    layout = Layout([], [], [], numbered=True)
    rows = _within_fences(layout, _unquoted(rows))
    starts = list(map(starts_line, rows))
    if True not in starts or any(re.match(_LABELLED, row) for row in rows if "@" in row):
        return typed_layout(rows)._replace(notes=layout.notes)
    first = _read_title(layout, rows, starts.index(True))
    last = len(starts) - 1 - starts[::-1].index(True)
    wrap = _find_wrap(rows[first:], starts[first:])
    for index in range(first, len(rows)):
        row = rows[index]
        if wrap and _continue_at_width(layout, rows, index, wrap):
            continue
        if starts[index]:
            layout.lines.append(Source(index + 1, row))
        elif not _continue_at_backslash(layout, rows, index) and row.strip():
            _place_stray_row(layout, rows, index, is_last=index > last)
    _trim_padding(layout.lines, rows[first : last + 1])
    if wrap:
        columns = wrap.width - wrap.margin
        layout.notes.append((first + 1, f"lines were wrapped at {columns} columns, and have been joined"))
    return layout


def _unquoted(rows: list[str]) -> list[str]:
    """The marks of a quotation become spaces, so that columns stay as they are in the file."""
    if any(map(starts_line, rows)):
        return rows
    return [re.sub("^" + _QUOTED, lambda marks: " " * len(marks[0]), row) for row in rows]


def _within_fences(layout: Layout, rows: list[str]) -> list[str]:
    """In a Markdown page, all but the blocks of code becomes blank."""
    fences = [index for index, row in enumerate(rows) if re.match(_FENCE, row)]
    code = {index for pair in zip(fences[::2], fences[1::2], strict=False) for index in range(*pair)}
    if len(fences) % 2 or not any(starts_line(rows[index]) for index in code):
        return rows
    for index, row in enumerate(rows):
        if index not in code and row.strip() and not is_comment(row):
            layout.notes.append((index + 1, f"skipped text outside the code: {row.strip()[:60]}"))
    return [row if index in code or is_comment(row) else "" for index, row in enumerate(rows)]


def _read_title(layout: Layout, rows: list[str], first: int) -> int:
    """Pass over what stands above the listing, and return the index of its first row."""
    for index, row in enumerate(rows[:first]):
        if is_comment(row):
            layout.comments.append(Source(index + 1, row))
        elif not is_title(row, rows[index + 1], line_number(rows[first])):
            return index
        elif row.strip():
            layout.notes.append((index + 1, f"skipped text above the listing: {row.strip()[:60]}"))
    return first


def _cuts(rows: list[str], starts: list[bool]) -> Iterator[tuple[str, str]]:
    """Each row of a line that is followed at once by another row with no number, and that row."""
    in_line = False
    for row, is_start, following, next_is_start in zip(rows, starts, rows[1:], starts[1:], strict=False):
        in_line = is_start or (in_line and bool(row))
        if not in_line or next_is_start or not following.strip() or row.endswith("\\"):
            continue
        if not is_comment(row) and (not is_comment(following) or re.match(r"\s*#[0-9]", following)):
            yield row, following


def _find_wrap(rows: list[str], starts: list[bool]) -> _Wrap | None:
    cuts = list(_cuts(rows, starts))
    if not cuts:
        return None
    lengths = Counter(len(row) for row, _ in cuts)
    width = max(len(row) for row, is_start in zip(rows, starts, strict=True) if is_start)
    width += lengths[width + 1] > 0  # an editor may have trimmed a space from the end of every first row
    margin = min(indent(row) for cut in cuts for row in cut)
    if margin == 1 or (width in _USUAL_WIDTHS and width - margin not in _USUAL_WIDTHS):
        margin = 0  # the spaces are the lines' own
    is_likely = width - margin in _USUAL_WIDTHS or any(splits_keyword(*cut) for cut in cuts)
    if width < _NARROWEST or lengths[width] < (1 if is_likely else 2):
        return None
    return _Wrap(width, margin) if lengths[width] + lengths[width - 1] > _MOSTLY * len(cuts) else None


def _open_line(layout: Layout) -> Source | None:
    """The last line so far, if more may be joined to it."""
    return layout.lines[-1] if layout.lines and len(layout.lines[-1].spans) < _MOST_ROWS else None


def _continue_at_backslash(layout: Layout, rows: list[str], index: int) -> bool:
    if not layout.lines or layout.lines[-1].last_row != index:
        return False
    if not is_continued(rows[index - 1], rows[index]):
        return False
    line = layout.lines[-1]
    line.text = line.text.rstrip(" \t")[:-1]
    line.extend(index + 1, rows[index])
    return True


def _continue_at_width(layout: Layout, rows: list[str], index: int, wrap: _Wrap) -> bool:
    """Join the tail of a wrapped line, with any spaces that were trimmed from the row before."""
    line, row, short = _open_line(layout), rows[index], wrap.width - len(rows[index - 1])
    if line is None or line.last_row != index or not _is_tail(line.text, row, short):
        return False
    line.extend(index + 1, row, " " * short, min(wrap.margin, indent(row)))
    return True


def _is_tail(line: str, row: str, short: int) -> bool:
    """`short` is how far the row before falls short of the width."""
    ending = ends_in(line)
    if starts_line(row):
        return short == 0 and (ending == "string" or bool(re.match(r"\s*[0-9]+ +:", row)))
    if ending == "string":
        return True
    if not row or re.match(_NO_TAIL, row):
        return False
    return short <= 1 or (ending == "remark" and is_prose(row) and bool(row.strip()))


def _place_stray_row(layout: Layout, rows: list[str], index: int, is_last: bool) -> None:
    """A row with no number and statement is a comment, the rest of a line, a footer or a mistake."""
    line, row = _open_line(layout), rows[index]
    follows = line is not None and line.last_row == index
    is_apart = is_last and not follows and is_footer(row, follows) and not re.search('[=:"]', row)
    if line and follows and ends_in(line.text) == "string" and not _stands_alone(row):
        layout.notes.append((index + 1, "a string runs on from the row above, and was joined with one space"))
        line.extend_wrapped(index + 1, row)
    elif line and not is_apart and runs_on(line.text, row, follows):
        line.extend_wrapped(index + 1, row)
    elif is_comment(row):
        layout.comments.append(Source(index + 1, row))
    elif line and follows and remark_runs_on(line.text, row, is_last):
        layout.notes.append((index + 1, "this row has no line number, and was joined to the REM above"))
        line.extend_wrapped(index + 1, row)
    elif is_last and is_footer(row, follows):
        layout.notes.append((index + 1, f"skipped text below the listing: {row.strip()[:60]}"))
    else:
        layout.lines.append(Source(index + 1, row))


def _stands_alone(row: str) -> bool:
    return is_comment(row) or bool(re.match(r"\s*[0-9]+ ", row))


def _trim_padding(lines: list[Source], rows: list[str]) -> None:
    """Spaces at the end of a REM are its own, unless every row has been padded with them."""
    if len(lines) > 1 and (all(line.text[-1] in " \t" for line in lines) or len(set(map(len, rows))) == 1):
        for line in lines:
            line.text = line.text.rstrip(" \t")
