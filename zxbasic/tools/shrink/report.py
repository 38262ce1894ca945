"""Tells what shrinking did to a program, and whether it fits the limits that it was packed for."""

from collections.abc import Iterator

from zxbasic.language.lines import split_program
from zxbasic.tools.shrink import Options, Shrunk
from zxbasic.tools.shrink.spelling import characters
from zxbasic.tools.shrink.trial import compare_times

_MOST_LINES_NAMED = 10


def describe(shrunk: Shrunk) -> Iterator[str]:
    """The sizes, then the times, the lines that were dropped, and each reason for holding back."""
    before, after = len(shrunk.old.program), len(shrunk.new.program)
    counts = [len(line_lengths(listing.program)) for listing in (shrunk.old, shrunk.new)]
    sizes = f"{before:,} bytes in {_count(counts[0], 'line')} became {after:,} in {_count(counts[1], 'line')}"
    yield f"{sizes}: {_change(before, after, 'smaller', 'larger')}"
    if shrunk.new != shrunk.old:
        yield _time(shrunk)
    if dead := shrunk.dead_lines:
        others = f" and {len(dead) - _MOST_LINES_NAMED:,} more" if len(dead) > _MOST_LINES_NAMED else ""
        named = ", ".join(map(str, dead[:_MOST_LINES_NAMED]))
        yield f"dropped, as nothing leads there: line{'s' * (len(dead) > 1)} {named}{others}"
    yield from shrunk.reasons


def line_lengths(program: bytes) -> list[tuple[int, int]]:
    """The number of each line, and its length in characters, with the digits of that number."""
    return [(number, len(str(number)) + characters(body)) for _, number, body in split_program(program)]


def proof(program: bytes) -> Iterator[str]:
    yield "Lengths, with the line number, and with a keyword as one character:"
    for number, length in line_lengths(program):
        yield f"  line {number} has {_count(length, 'character')}"


def misses(program: bytes, options: Options) -> Iterator[str]:
    """Each way in which a program is over the limits, and by how much."""
    lengths = line_lengths(program)
    if options.lines and len(lengths) > options.lines:
        extra = sum(length for _, length in lengths[options.lines :])
        over = _count(len(lengths) - options.lines, "line")
        yield f"missed by {over}: it needs {len(lengths)}, with {_count(extra, 'character')} past the limit"
    for number, length in lengths:
        if options.width and length > options.width:
            over = _count(length - options.width, "character")
            yield f"missed by {over}: line {number} has {length}, and cannot be split"


def _time(shrunk: Shrunk) -> str:
    timing = compare_times(shrunk.old, shrunk.new)
    if timing.statements < 1:
        return f"its time was not measured, as {timing.cut_short or 'it stops at once'}"
    return (
        f"on a Spectrum, its first {_count(timing.statements, 'statement')} took {timing.before:.2f} s "
        f"and now {timing.after:.2f} s: {_change(timing.before, timing.after, 'less time', 'more time')}"
        + (f"; the trial went no further, as {timing.cut_short}" if timing.cut_short else "")
    )


def _change(before: float, after: float, less: str, more: str) -> str:
    if before == after or not before:
        return "no change"
    return f"{abs(after - before) / before:.1%} {less if after < before else more}"


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
