"""Renumbers a program, and the lines named by GO TO, GO SUB, RESTORE, RUN, LIST and SAVE ... LINE."""

from collections.abc import Iterable

from zxbasic.tools.numbering import Numbering


def renumber_lines(
    lines: dict[int, bytes], start: int = 10, step: int = 10, only: Iterable[int] | None = None
) -> tuple[dict[int, bytes], list[str]]:
    """Stored lines with their new numbers, and warnings. Raises ZXBasicError if they would pass 9999."""
    numbering = Numbering(lines, start, step, only)
    renumbered, warnings = {}, []
    for old, new in numbering.new.items():
        changes = numbering.changes(lines[old])
        renumbered[new] = changes.applied_to(lines[old])
        warnings += [f"line {new}: {warning}" for _, warning in changes.warnings]
    return renumbered, warnings
