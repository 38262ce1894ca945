"""Finds the mistakes in PLAY's constant strings, with the reader that plays them."""

from collections.abc import Iterator

from zxbasic.analysis.constants import joined_parts
from zxbasic.language import ast
from zxbasic.runtime.routines.music import MOST_STRINGS, REST, PlayError, PlayReader


def mistakes_in_tune(stored: bytes, statement: ast.Statement) -> Iterator[tuple[int, str]]:
    """The first in each string, as an offset in the statement and a message."""
    if not isinstance(statement, ast.Command) or statement.keyword != "PLAY":
        return
    if len(statement.arguments) > MOST_STRINGS:
        yield 0, f"PLAY takes at most {MOST_STRINGS} strings, not {len(statement.arguments)}"
    searched = 0
    for number, argument in enumerate(statement.arguments, 1):
        if (pieces := _literals(argument)) is None:
            continue
        offsets: list[int] = []  # of each character
        for piece in pieces:
            searched = stored.find(b'"' + piece.replace(b'"', b'""') + b'"', searched) + 1
            for code in piece:
                offsets.append(searched)
                searched += 1 + (code == ord('"'))
        try:
            _read_through(PlayReader(b"".join(pieces)))
        except PlayError as error:
            yield offsets[error.position], f"PLAY, string {number}: {error.cause}"


def _literals(expression: ast.Expression) -> list[bytes] | None:
    """The strings in quotes that are added together, if there is nothing else."""
    parts = list(joined_parts(expression))
    pieces = [part.value for part in parts if isinstance(part, ast.String)]
    return pieces if len(pieces) == len(parts) else None


def _read_through(reader: PlayReader) -> None:
    """Read to the end or to an H, or until an endless repeat comes round."""
    seen = set()
    while not reader.has_ended and reader.state not in seen:
        seen.add(reader.state)
        if command := reader.command():
            if command.letter == "H":
                return
            continue
        for _ in reader.lengths():
            if (semitones := reader.note()) is not None and semitones != REST:
                reader.in_octave(semitones)
