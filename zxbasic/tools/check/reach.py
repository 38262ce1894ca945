"""The rules that find jumps to missing lines, lines that nothing leads to, and labels that nothing names."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby, pairwise

from zxbasic.analysis.constants import whole_constant
from zxbasic.analysis.flow import ControlFlow, may_go_anywhere, reached_by
from zxbasic.analysis.statements import line_operand
from zxbasic.errors import Diagnostic
from zxbasic.language.parser import CACHED_STATEMENTS, parse_statement
from zxbasic.source.directives import PACE, match_autostart
from zxbasic.source.escapes import LABEL
from zxbasic.source.scanner import Scan
from zxbasic.tools.check.rule import CheckedProgram, Mistake, offset_of

# Dead lines with one of these are usually there for the author to start by hand, as in 9999 SAVE "game".
_RUN_BY_HAND = frozenset(("SAVE", "LOAD", "VERIFY", "MERGE", "LIST", "LLIST", "COPY"))
_GUARDS = frozenset(("STOP", "RETURN"))  # often written where they cannot be reached, to be safe


def missing_lines(program: CheckedProgram) -> Iterator[Mistake]:
    if program.merges:
        return
    lines = sorted({statement.line for statement in program.statements})
    for index, (_, stored, tree) in enumerate(program.statements):
        if tree and (jump := _jump(stored)):
            keyword, line, offset = jump
            if (reached := reached_by(lines, line)) == len(lines):
                yield Mistake(index, f"there is no line {line}, nor any after it", offset)
            elif lines[reached] != line:
                yield Mistake(
                    index, f"there is no line {line}, so {keyword} goes to line {lines[reached]}", offset
                )


@lru_cache(maxsize=CACHED_STATEMENTS)
def _jump(stored: bytes) -> tuple[str, int, int] | None:
    """A constant jump's keyword, line and offset. Not for GO TO 1, which means the start, or for LIST."""
    named = line_operand(parse_statement(stored))
    if named and named[0] not in ("LIST", "LLIST") and (line := whole_constant(named[1]) or 0) > 1:
        return named[0], line, offset_of(named[1])
    return None


def unreachable_lines(program: CheckedProgram) -> Iterator[Mistake]:
    """One mistake for each run of lines that nothing leads to."""
    statements, autostart = program.statements, program.autostart
    if any(not tree or may_go_anywhere(stored) for _, stored, tree in statements):
        return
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
            yield Mistake(working[0], f"{lines} can never be reached")


def unused_labels(listing: Scan) -> Iterator[Diagnostic]:
    if not listing.labels:
        return
    texts = [line.origin.text[line.start :] for line in listing.lines]
    texts += [comment.text for comment in listing.comments if match_autostart(comment) or PACE.match(comment)]
    text = "\n".join(texts)
    used = set(re.findall(LABEL, text))
    for name, label in listing.labels.items():
        is_used = f"@{name}" in (used if re.fullmatch(LABEL, f"@{name}") else text)
        if not is_used:
            yield Diagnostic(f"the label @{name} is never used", label.span)
