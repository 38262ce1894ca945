"""Finds lines that nothing leads to, and labels that nothing names."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from zxbasic.analysis.flow import ControlFlow
from zxbasic.analysis.statements import StoredStatement
from zxbasic.errors import Diagnostic
from zxbasic.source.directives import match_autostart
from zxbasic.source.escapes import LABEL
from zxbasic.source.scanner import Scan

# Dead lines with one of these are usually there for the author to start by hand, as in 9999 SAVE "game".
_RUN_BY_HAND = frozenset(("SAVE", "LOAD", "VERIFY", "MERGE", "LIST", "LLIST", "COPY"))
_GUARDS = frozenset(("STOP", "RETURN"))  # often written where they cannot be reached, to be safe


def unreachable(statements: Sequence[StoredStatement], autostart: int | None) -> Iterator[tuple[int, str]]:
    """The index of the first statement in each run of lines that cannot be reached, and a message."""
    if any(earlier.line > later.line for earlier, later in pairwise(statements)):
        return
    reachable = ControlFlow(statements, autostart).reachable
    live_lines = {statements[index].line for index in reachable}
    for is_live, run in groupby(range(len(statements)), lambda index: statements[index].line in live_lines):
        working = [] if is_live else [index for index in run if not statements[index].does_nothing]
        keywords = {statements[index].keyword for index in working}
        if keywords - _GUARDS and not keywords & _RUN_BY_HAND:
            first, last = statements[working[0]].line, statements[working[-1]].line
            lines = f"line {first}" if first == last else f"lines {first} to {last}"
            yield working[0], f"{lines} can never be reached"


def unused_labels(listing: Scan) -> Iterator[Diagnostic]:
    if not listing.labels:
        return
    texts = [line.origin.text[line.start :] for line in listing.lines]
    texts += [comment.text for comment in listing.comments if match_autostart(comment)]
    text = "\n".join(texts)
    used = set(re.findall(LABEL, text))
    for name, label in listing.labels.items():
        is_used = f"@{name}" in (used if re.fullmatch(LABEL, f"@{name}") else text)
        if not is_used:
            yield Diagnostic(f"the label @{name} is never used", label.span)
