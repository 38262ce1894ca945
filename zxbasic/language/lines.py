"""The stored form of a program: its lines, their statements, and the items of a DATA statement.

A line is its number (high byte first), its length (low byte first), its body and an ENTER. In the
body, each literal is followed by the number mark and its value in five hidden bytes.
"""

import re
from collections.abc import Iterator

from zxbasic.language.charset import ENTER

HEADER_SIZE = 4
HIDDEN_SIZE = 6  # the number mark and five bytes
LAST_LINE = 9999
NO_AUTOSTART = 0x8000  # as a saved program's autostart line, this or more means that it has none
MAX_STATEMENTS = 127
END_OF_PROGRAM = 0x40  # the first byte of a variable is at least this, and that of a line is less

# Pieces of regular expressions, for all the modules that scan a line. They need re.DOTALL.
CONTROL = rb"[\x10-\x15].|[\x16\x17].."  # the control codes from INK to TAB, with their operands
BLANK = rb"(?:[\x00-\x0c\x0f\x18-\x20]|%b)" % CONTROL  # a space or a control code: the ROM skips it
IGNORED = rb"(?:[\x00-\x0c\x0e\x0f\x18-\x20]|%b)" % CONTROL  # a blank, or a misplaced number mark
HIDDEN = rb"\x0e.{5}"
QUOTED = rb'"[^"\r]*+"?'
REM, THEN = rb"\xea", rb"\xcb"

_STATEMENT = re.compile(
    rb'%b*+(?:%b.*|(?:[^:%b\r"\x0e-\x17]++|%b|%b|%b|[\x0e-\x17])*+(%b)?)'
    % (BLANK, REM, THEN, HIDDEN, QUOTED, CONTROL, THEN),
    re.DOTALL,
)
_PIECE = b"|".join((HIDDEN, QUOTED, CONTROL, rb"[(),\xe4]"))


def split_program(area: bytes) -> Iterator[tuple[int, int, bytes]]:
    """The offset, number and body of each line. A length that runs past the area ends with it."""
    offset = 0
    while offset + HEADER_SIZE <= len(area) and area[offset] < END_OF_PROGRAM:
        start = offset + HEADER_SIZE
        end = start + int.from_bytes(area[offset + 2 : start], "little")
        number = int.from_bytes(area[offset : offset + 2], "big")
        yield offset, number, bytes(area[start:end]).removesuffix(b"\r")
        offset = end


def join_line(number: int, body: bytes) -> bytes:
    return number.to_bytes(2, "big") + (len(body) + 1).to_bytes(2, "little") + body + b"\r"


def split_statements(body: bytes) -> list[tuple[int, int]]:
    """The start and end of each statement, empty ones included. THEN is part of its IF; a colon is not."""
    spans = []
    start = 0
    while statement := _STATEMENT.match(body, start):
        end = statement.end()
        spans.append((start, end))
        if statement.lastindex:
            start = end
        elif end == len(body) or body[end] == ENTER:
            break
        else:
            start = end + 1
    return spans


def split_items(statement: bytes) -> list[tuple[int, int]]:
    """The start and end of each item of a DATA statement, whether or not it makes sense."""
    spans = []
    start = depth = 0
    for piece in re.finditer(_PIECE, statement, re.DOTALL):
        match piece[0]:
            case b"\xe4" if not start:
                start = piece.end()
            case b"(":
                depth += 1
            case b")":
                depth = max(0, depth - 1)
            case b"," if not depth:
                spans.append((start, piece.start()))
                start = piece.end()
    return [*spans, (start, len(statement))]


def nth_statement(body: bytes, number: int) -> bytes:
    """A line's statement as it is stored, counting from 1; or nothing if it is empty or missing."""
    spans = dict(enumerate(split_statements(body), 1))
    return body[slice(*spans.get(number, (0, 0)))].strip(b" ")
