"""What a listing holds besides its lines: the autostart line, saved variables and raw bytes."""

import re
from collections.abc import Iterator, Mapping

from zxbasic.language.lines import LAST_LINE, NO_AUTOSTART
from zxbasic.source.layout import Layout
from zxbasic.source.variables import parse_variable

VERBATIM = "#verbatim"  # lines stay in the order written, with any numbers, repeats included
AUTOSTART = "#autostart"
BYTES = "#bytes"
VARIABLE = "#variable"
VARIABLE_BYTES = f"{VARIABLE} bytes"

_BASIN_NO_AUTOSTART = 8224  # two spaces, read as a number
_VARIABLE = rf"(?:Var |{VARIABLE} (?=\S+: (?:Num|Str)))(.*)"
_HEX_BYTES = r"((?: +(?:[0-9A-Fa-f]{2})+)+)\s*"


def _matching(layout: Layout, pattern: str) -> Iterator[tuple[int, str]]:
    """The row of each comment that matches, with the pattern's group."""
    for comment in layout.comments:
        if found := re.fullmatch(pattern, comment.text.lstrip()):
            yield comment.row, found[1]


def raw_bytes(layout: Layout, directive: str) -> dict[int, bytes]:
    """The bytes that each use of a directive gives in hexadecimal, by row."""
    return {row: bytes.fromhex(digits) for row, digits in _matching(layout, directive + _HEX_BYTES)}


def variable_names(layout: Layout) -> list[str]:
    return [text.partition(":")[0] for _, text in _matching(layout, _VARIABLE)]


def note_ignored(layout: Layout) -> None:
    """Directives describe a whole program, so among typed lines they do nothing."""
    for row, word in _matching(layout, rf"({VERBATIM}|{AUTOSTART}|{BYTES}|{VARIABLE}|Var|Auto|Check)\b.*"):
        layout.notes.append((row, f"skipped {word}, which works only in a listing that is loaded"))


def read_variables(layout: Layout) -> bytes:
    areas = raw_bytes(layout, VARIABLE_BYTES)
    for row, text in _matching(layout, _VARIABLE):
        try:
            areas[row] = parse_variable(text)
        except ValueError as error:
            layout.notes.append((row, f"skipped the saved variable {text.partition(':')[0]}: {error}"))
    return b"".join(area for _, area in sorted(areas.items()))


def read_autostart(layout: Layout, labels: Mapping[str, int]) -> int | None:
    for row, target in _matching(layout, AUTOSTART + r"( +@\S+| +[0-9]{1,9}|)\s*"):
        target = target.strip() or "0"
        line = labels.get(target[1:]) if target[0] == "@" else int(target)
        if line is not None and line < NO_AUTOSTART:
            return line
        layout.notes.append((row, f"skipped {AUTOSTART}: there can be no line {target}"))
    for _, target in _matching(layout, r"Auto ([0-9]{1,9})\s*"):
        if int(target) != _BASIN_NO_AUTOSTART and int(target) <= LAST_LINE:
            return int(target)
    return None
