"""The record of what was printed to the upper screen, as Unicode text."""

import codecs
import re

from zxbasic.language.charset import GLYPH_CODES, to_unicode

LONGEST = 1_000_000
NEWLINE = 10
MOVE = 22  # AT or CLS: starts a new line of the record, unless one has just begun

_PAGE = 8192  # characters
_UNICODE = "".join(to_unicode(code) if code in GLYPH_CODES else chr(code) for code in range(256))
_MOVE = chr(MOVE)
_MOVES = re.compile(f"{_MOVE}{_MOVE}+")


def decode(codes: bytes | bytearray) -> str:
    return codecs.charmap_decode(codes, "strict", _UNICODE)[0]


class Transcript:
    """Printing only appends to `codes`. The text is made when it is asked for, in pages that copies share."""

    def __init__(self) -> None:
        self.codes = bytearray()
        self._full_pages: tuple[str, ...] = ()
        self._last_page = ""
        self._length = self._run_began = self._read_up_to = 0  # in characters, since the machine was made
        self._last_character = "\n"
        self._held_move = ""  # a MOVE, which counts only once something follows it

    @property
    def text(self) -> str:
        """What has been printed since `restart`."""
        return self._since(self._run_began)

    def restart(self) -> None:
        self._decode()
        self._run_began, self._held_move, self._last_character = self._length, "", "\n"

    def read(self) -> str:
        """The text that is new since the last call."""
        unread, self._read_up_to = self._since(self._read_up_to), self._length
        return unread

    def limit_size(self) -> None:
        if len(self.codes) > LONGEST:
            self._decode()

    def _since(self, position: int) -> str:
        self._decode()
        count = min(LONGEST, self._length - position)
        if count <= len(self._last_page):
            return self._last_page[len(self._last_page) - count :]
        return "".join((*self._full_pages[-(count // _PAGE + 1) :], self._last_page))[-count:]

    def _decode(self) -> None:
        if not self.codes:
            return
        fresh = self._held_move + decode(self.codes)
        self.codes.clear()
        printed = fresh.rstrip(_MOVE)
        self._held_move = _MOVE if len(printed) < len(fresh) else ""
        printed = _MOVES.sub(_MOVE, self._last_character + printed)
        printed = printed.replace("\n" + _MOVE, "\n").replace(_MOVE, "\n")[1:]
        self._last_character = printed[-1:] or self._last_character
        self._length += len(printed)

        text = self._last_page + printed
        whole = len(text) - len(text) % _PAGE
        if whole:
            pages = (text[at : at + _PAGE] for at in range(0, whole, _PAGE))
            self._full_pages = (*self._full_pages, *pages)[-(LONGEST // _PAGE + 1) :]
        self._last_page = text[whole:]
