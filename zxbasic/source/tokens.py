"""What the tokeniser makes of a line, and the way back from its codes to its text."""

from typing import NamedTuple

from zxbasic.language.keywords import BY_CODE
from zxbasic.source.words import keyword_length


class Note(NamedTuple):
    """A warning or a mistake about the characters of a line's statements from `start` to `end`.

    `insertion` is text that would mend the mistake if it were put at `start`.
    """

    start: int
    end: int
    message: str
    hint: str | None = None
    insertion: str | None = None


class Tokens(NamedTuple):
    """A line's statements cut into pieces of text, with the character codes that each piece gives.

    Either `body` is the line as the editor stores it, or `mistake` says why the editor would refuse it.
    """

    pieces: list[str]
    codes: list[bytes]
    body: bytes | None = None
    mistake: Note | None = None
    warnings: tuple[Note, ...] = ()
    keyword_names: tuple[int, ...] = ()  # the indexes of pieces that hold a keyword, yet were read as names

    @property
    def typed(self) -> bytes:
        """The codes that typing the line gives, before the editor adds its hidden numbers."""
        return b"".join(self.codes)

    def piece_range(self, index: int) -> tuple[int, int]:
        """The start and end in the text of one of the pieces."""
        start = sum(map(len, self.pieces[:index]))
        return start, start + len(self.pieces[index])

    def text_range(self, offset: int) -> tuple[int, int]:
        """The index in the text of the typed code at `offset`, and the end of the piece that it is in."""
        start = 0
        for piece, codes in zip(self.pieces, self.codes, strict=True):
            if offset < len(codes):
                return start + _length_of(codes[:offset], piece), start + len(piece)
            start, offset = start + len(piece), offset - len(codes)
        end = len("".join(self.pieces).rstrip())
        return end, end


def _length_of(codes: bytes, piece: str) -> int:
    """How many characters at the start of a piece gave these codes."""
    if not piece[0].isalpha():
        return min(len(codes), len(piece) - 1)
    length = 0
    for code in codes:
        length += keyword_length(piece, length, code) if code in BY_CODE else 1
        length = len(piece) - len(piece[length:].lstrip())
    return length
