"""Graphics that are drawn in a listing, below a `#udg`, with `X` for ink and `.` for paper."""

import re

from zxbasic.errors import ListingError
from zxbasic.source.directives import UDG
from zxbasic.source.line_text import Comment

CELL = 8  # pixels across and down, and so bytes in a graphic

_DRAWN_ROW = r"\s*(?:[.Xx][.Xx\s]*|[^\s#@0-9]*\.\.[^\s\"]*\s*)"  # the second kind has a slip in it
_TO_BITS, _FROM_BITS = str.maketrans(".Xx", "011"), str.maketrans("01", ".X")


def take_drawings(file: str, rows: list[str]) -> dict[Comment, list[Comment]]:
    """The drawn rows that follow each `#udg`. They are blanked in `rows`, since they are not BASIC."""
    drawings: dict[Comment, list[Comment]] = {}
    drawing = None
    for index, text in enumerate(rows):
        if drawing is not None and re.fullmatch(_DRAWN_ROW, text):
            drawing.append(Comment(file, index + 1, text))
            rows[index] = ""
        elif UDG.name in text and (found := UDG.match(row := Comment(file, index + 1, text))):
            drawing = None if found["file"] else drawings.setdefault(row, [])
        elif drawing or text.strip():
            drawing = None
    return drawings


def drawn_bytes(directive: Comment, rows: list[Comment]) -> bytes:
    """The graphics in a drawing, in reading order. Raises ListingError."""
    bits = ["".join(row.text.split()).translate(_TO_BITS) for row in rows]
    width = len(bits[0])
    for row, pixels in zip(rows, bits, strict=True):
        if stray := re.search(r"[^.Xx\s]", row.text):
            cause = f"a drawing has only . and X, not {stray[0]}"
        elif len(pixels) % CELL:
            cause = f"this row of the drawing is {len(pixels)} wide, which is not a multiple of {CELL}"
        elif len(pixels) != width:
            cause = f"this row of the drawing is {len(pixels)} wide, but the first is {width}"
        else:
            continue
        raise ListingError.of(row.diagnostic(cause, "error"))
    if len(rows) % CELL:
        cause = f"the drawing is {len(rows)} high, which is not a multiple of {CELL}"
        raise ListingError.of(directive.diagnostic(cause, "error"))
    return bytes(
        int(pixels[left : left + CELL], 2)
        for top in range(0, len(rows), CELL)
        for left in range(0, width, CELL)
        for pixels in bits[top : top + CELL]
    )


def drawn_rows(graphics: bytes) -> list[str]:
    """The graphics side by side."""
    rows = (" ".join(f"{byte:08b}" for byte in graphics[row::CELL]) for row in range(CELL))
    return [row.translate(_FROM_BITS) for row in rows]
