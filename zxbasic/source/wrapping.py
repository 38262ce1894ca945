"""Recognises a listing whose lines a screen or a printer cut at a fixed width, even within words."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from zxbasic.source.line_text import indent
from zxbasic.source.rows import is_comment, is_prose, starts_line
from zxbasic.source.words import SPELLINGS, ends_in

_USUAL_WIDTHS = (32, 40, 42, 48, 50, 51, 60, 64, 70, 72, 76, 78, 79, 80, 100, 120, 132)
_NARROWEST = 20
_SHARE_AT_WIDTH = 0.7  # of the rows that are followed by a tail, more than this must be of full width
_NEVER_A_TAIL = r"\s*(?:#[ !]|```|\[/code\])"


class Wrap(NamedTuple):
    width: int
    margin: int  # of spaces before every row, counted in the width


def find_wrap(rows: list[str], starts: list[bool]) -> Wrap | None:
    """How the lines were wrapped, if they were. `starts` says which rows start a numbered line."""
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
