"""A program's lines as text, with the labels that its source gave them in place of line numbers."""

import re
from collections import Counter

from zxbasic.source.escapes import LABEL
from zxbasic.source.lister import list_line
from zxbasic.source.source_map import SourceMap

_BEFORE_A_LINE_NUMBER = ("GO TO ", "GO SUB ", "RESTORE ", "RUN ", "LIST ", "LINE ")
_ESCAPE_OR_NUMBER = r"\\\{[^}]*\}|(?<![\w.])[0-9]+(?![\w.])"


def line_texts(listing: str, source_map: SourceMap) -> dict[int, str]:
    """The lines of a listing that zxbasic wrote, without their numbers: "@loop: PRINT n: GO TO @loop"."""
    labels = _labels_by_line(source_map)
    return {line: labels.get(line, "") + text for line, text in statement_texts(listing, source_map).items()}


def editable_line(line: int, body: bytes, source_map: SourceMap) -> str:
    """One line with its number, written so that it can be entered again by itself."""
    text = list_line(line, body).lstrip().partition(" ")[2]
    return f"{line} {_labels_by_line(source_map).get(line, '')}{with_labels(text, line, source_map)}"


def statement_texts(listing: str, source_map: SourceMap) -> dict[int, str]:
    """As `line_texts`, but without each line's own label."""
    rows = (row.strip().partition(" ") for row in listing.splitlines())
    texts = {int(number): text for number, _, text in rows if number.isdecimal()}
    return {line: with_labels(text, line, source_map) for line, text in texts.items()}


def with_labels(text: str, line: int, source_map: SourceMap) -> str:
    """The listed text of a line, or of part of it, with a label wherever the source had one."""
    if not source_map.labels:
        return text
    written = source_map.lines.get(line)
    uses = re.findall(rf"(?<!\\){LABEL}", written.origin.text[written.start :]) if written else []
    numbers = [str(source_map.labels.get(use[1:])) for use in uses]
    labels: dict[str, str] = dict(zip(numbers, uses, strict=True))
    text = text.replace("@", "\\@")  # among labels, an at sign must be escaped
    also_plain = Counter(re.findall(_ESCAPE_OR_NUMBER, text)) - Counter(numbers)

    def restore(found: re.Match[str]) -> str:
        number = found[0]
        if number in also_plain and not text.endswith(_BEFORE_A_LINE_NUMBER, 0, found.start()):
            return number
        return labels.get(number, number)

    return re.sub(_ESCAPE_OR_NUMBER, restore, text)


def _labels_by_line(source_map: SourceMap) -> dict[int, str]:
    """What stands before each labelled line. Of several labels for one line, it is the last."""
    return {line: f"@{name}: " for name, line in source_map.labels.items()}
