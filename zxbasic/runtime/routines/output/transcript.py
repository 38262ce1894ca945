"""The record of what was printed to the upper screen, as Unicode text."""

import re

from zxbasic.language.charset import to_unicode
from zxbasic.language.keywords import FIRST_KEYWORD

LONGEST = 1_000_000
NEWLINE = 10
MOVE = 22  # AT or CLS: starts a new line of the record, unless one has just begun

_UNICODE = {code: to_unicode(code) for code in range(32, FIRST_KEYWORD)}
_MOVES = re.compile(f"(\n?){chr(MOVE)}+")


def decode(codes: bytes | bytearray) -> str:
    return codes.decode("latin-1").translate(_UNICODE)


class Transcript:
    def __init__(self) -> None:
        self.codes = bytearray()  # printing only appends here; the text is made when asked for
        self._text = self._unread = self._held_move = ""
        self._last = "\n"

    @property
    def text(self) -> str:
        self.digest()
        return self._text

    def restart(self) -> None:
        self.digest()
        self._text, self._held_move, self._last = "", "", "\n"

    def read(self) -> str:
        """The text that is new since the last call."""
        self.digest()
        unread, self._unread = self._unread, ""
        return unread

    def keep_short(self) -> None:
        if len(self.codes) > LONGEST:
            self.digest()

    def digest(self) -> None:
        if not self.codes:
            return
        fresh = self._held_move + decode(self.codes)
        self.codes.clear()
        printed = fresh.rstrip(chr(MOVE))
        self._held_move = chr(MOVE) if len(printed) < len(fresh) else ""  # until something follows it
        printed = _MOVES.sub("\n", self._last + printed)[1:]
        self._last = printed[-1:] or self._last
        self._text = (self._text + printed)[-LONGEST:]
        self._unread = (self._unread + printed)[-LONGEST:]
