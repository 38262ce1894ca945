"""From the text of one line to the codes that typing it on a Spectrum would give."""

import re
from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from itertools import accumulate
from typing import NamedTuple

from zxbasic.language.charset import from_unicode
from zxbasic.language.keywords import CODES, FIRST_KEYWORD
from zxbasic.language.parser import BadSyntax, check_line
from zxbasic.source.escapes import Escapes
from zxbasic.source.words import (
    SPELLINGS,
    WORD,
    Part,
    Reading,
    Vocabulary,
    codes_of,
    is_surprising,
    keyword_length,
)

RAW = r"\{raw}"  # at the start of a line: store it as written, unchecked and with no hidden numbers added

_NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?"
_HEX = r"bin\s*0x[0-9a-f]{1,8}"
_REM = r'"[^"]*"?|(?:^|:|then)(?:\s|\\?\{[^{}"]*\})*((?-i:REM[a-z])|rem(?![a-z0-9]+\$?\s*=))'
_CURLY_QUOTES = str.maketrans(dict.fromkeys("“”„″", '"'))
_SYMBOLS = {
    **{sign: bytes([CODES[sign]]) for sign in ("<=", ">=", "<>")},
    **{sign: bytes([CODES[word]]) for sign, word in {"≤": "<=", "≥": ">=", "≠": "<>", "π": "PI"}.items()},
    "×": b"*",
    "÷": b"/",
    "−": b"-",
    "–": b"-",
    "‘": b"'",
    "’": b"'",
    "\u200b": b"",
    "\ufeff": b"",
}
_REM_CODE = bytes([CODES["REM"]])
_UNKNOWN = b"?"  # the parser refuses it wherever it stands
_PATIENCE = 40  # readings of a statement that may be tried without getting any further along it
_MOST_TRIES = 400
_REACH = 12  # words before a mistake that may be to blame for it


class Problem(NamedTuple):
    """Why a line is refused, and at which character of its text."""

    position: int
    cause: str
    hint: str | None = None


class Tokens(NamedTuple):
    """A line cut into pieces of text, with the codes of each. `body` is the line as the editor stores it."""

    pieces: list[str]
    codes: list[bytes]
    body: bytes | None = None
    problem: Problem | None = None

    @property
    def typed(self) -> bytes:
        return b"".join(self.codes)

    def position(self, offset: int) -> int:
        """The index in the line's text of the typed code at `offset`."""
        start = 0
        for piece, codes in zip(self.pieces, self.codes, strict=True):
            if offset < len(codes):
                return start + _position_in(piece, codes[:offset])
            start, offset = start + len(piece), offset - len(codes)
        return len("".join(self.pieces).rstrip())


def _position_in(piece: str, before: bytes) -> int:
    if not piece[0].isalpha():
        return min(len(before), len(piece) - 1)
    position = 0
    for code in before:
        position += keyword_length(piece, position, code) if code >= FIRST_KEYWORD else 1
        position = len(piece) - len(piece[position:].lstrip())
    return position


def _straighten(text: str) -> str:
    """Curly quotes open and close strings, unless all stand inside straight ones, where they are text."""
    straight = text.translate(_CURLY_QUOTES)
    if straight == text or '"' in re.sub('"[^"]*"', "", text).translate(_CURLY_QUOTES):
        return straight
    return re.sub("[“”„″]", '""', text)


class Tokeniser:
    """Reads the lines of one program. `notes` gathers warnings about the last line read.

    For speed, a line is cut up by one regular expression, and each distinct piece is worked out once.
    Other readings of its words are tried only if the line is then refused.
    """

    def __init__(self, vocabulary: Vocabulary, escapes: Escapes) -> None:
        self.notes = escapes.notes
        self._vocabulary, self._escapes = vocabulary, escapes
        self._codes: dict[str, bytes] = dict(_SYMBOLS)
        self._readings: dict[str, list[Reading]] = {}
        self._doubtful: set[str] = set()  # pieces that need a second look even in a line that parses
        phrases = [r"\s+".join(map(re.escape, name.split())) + "(?![a-z0-9])" for name in vocabulary.phrases]
        kinds = [*phrases, _HEX, WORD, _NUMBER, '"[^"]*"?', "<[=>]|>=", escapes.pattern, "."]
        self._cut = re.compile("|".join(kinds), re.I | re.S | re.A).findall

    def first_reading(self, text: str) -> Tokens:
        """The likeliest reading of each word, unchecked."""
        self.notes.clear()
        code, remark = _split_remark(text if text.isascii() else _straighten(text))
        pieces: list[str] = self._cut(code)
        known = self._codes
        codes = [known[piece] if piece in known else self._learn(piece) for piece in pieces]
        if remark:
            pieces.append(remark)
            codes.append(_REM_CODE + self._remark(remark[3:]))
        return Tokens(pieces, codes)

    def read(self, text: str) -> Tokens:
        """The line as the editor would store it, or the reason why it would not."""
        if text.startswith(RAW):
            return self._raw(text)
        tokens = self.first_reading(text)
        if self._doubtful.isdisjoint(tokens.pieces):
            try:
                return Tokens(tokens.pieces, tokens.codes, check_line(tokens.typed))
            except BadSyntax:
                pass
        return self._read_with_care(tokens)

    def _remark(self, text: str) -> bytes:
        if text[:1].isalpha():
            self.notes.append(f"REM{text.split()[0]} was read as REM and a remark")
        return self._escapes.decode(text[1:] if text[:1] in " \t\u00a0" else text)

    def _learn(self, piece: str) -> bytes:
        if piece[0] == '"':
            return self._escapes.decode(piece)  # not kept, so that each use gets its warnings
        if re.fullmatch(_HEX, piece, re.I):  # zmakebas's hexadecimal
            codes = b"%d" % int(piece.lower().partition("x")[2], 16)
        elif piece[0].isascii() and piece[0].isalpha():
            codes = self._learn_word(piece)
        elif piece.isspace():
            codes = b""
        elif piece[0] in ".0123456789":
            codes = piece.encode()
        elif (codes := self._symbol(piece)) is _UNKNOWN:
            self._doubtful.add(piece)
        self._codes[piece] = codes
        return codes

    def _learn_word(self, word: str) -> bytes:
        readings = self._readings[word] = self._vocabulary.readings(word)
        if _is_keyword_as_name(readings[0]) or is_surprising(readings[0]):
            self._doubtful.add(word)
        return codes_of(readings[0])

    def _symbol(self, piece: str) -> bytes:
        if codes := self._escapes.escape_in_code(piece):
            return codes
        code = from_unicode(piece)
        return _UNKNOWN if code is None else bytes([code])

    def _raw(self, text: str) -> Tokens:
        pieces, codes, _, _ = self.first_reading(text.removeprefix(RAW))
        for index, piece in enumerate(pieces):
            if piece in self._readings:
                code = SPELLINGS.get(piece.replace(" ", ""))
                codes[index] = codes_of((Part(piece, code),))
        return Tokens([RAW, *pieces], [b"", *codes], b"".join(codes))

    def _read_with_care(self, tokens: Tokens) -> Tokens:
        pieces, codes = tokens.pieces, tokens.codes
        for index, piece in enumerate(pieces):
            if piece != "?" and codes[index] is _UNKNOWN:
                return tokens._replace(problem=Problem(len("".join(pieces[:index])), _unknown(piece)))
        colons = [index for index, piece in enumerate(pieces) if piece == ":"]
        for start, end in zip([-1, *colons], [*colons, len(pieces)], strict=True):
            settled = self._settle(pieces[start + 1 : end], codes[start + 1 : end])
            if settled is None:
                break
            codes[start + 1 : end] = settled
        try:
            return tokens._replace(body=check_line(tokens.typed))
        except BadSyntax as error:
            return tokens._replace(problem=Problem(tokens.position(error.offset), error.cause, error.hint))

    def _settle(self, pieces: list[str], codes: list[bytes]) -> list[bytes] | None:
        """The codes of the likeliest reading of one statement that parses, if any does.

        A best-first search: it changes one word at a time, in the reading that has got furthest.
        """
        options = {at: self._readings[piece] for at, piece in enumerate(pieces) if piece in self._readings}
        if pieces and codes[-1][:1] == _REM_CODE:
            options.pop(len(pieces) - 1, None)
        queue: list[tuple[int, int, int, tuple[tuple[int, int], ...]]] = [(0, 0, 0, ())]
        seen, furthest, patience = {queue[0][-1]}, -1, _PATIENCE
        for _ in range(_MOST_TRIES):
            if not queue or not patience:
                break
            _, cost, _, changes = heappop(queue)
            chosen = {at: readings[dict(changes).get(at, 0)] for at, readings in options.items()}
            trial = [codes_of(chosen[at]) if at in chosen else code for at, code in enumerate(codes)]
            fault = self._fault(pieces, trial, chosen)
            if fault is None:
                self._note_surprises(pieces, trial, chosen)
                return trial
            furthest, patience = (fault, _PATIENCE) if fault > furthest else (furthest, patience - 1)
            for at in [at for at in options if at <= fault][-_REACH:]:
                for rank in range(1, len(options[at])):
                    changed = tuple(sorted({**dict(changes), at: rank}.items()))
                    if changed not in seen:
                        seen.add(changed)
                        heappush(queue, (-fault, cost + rank, -at, changed))
        return None

    def _fault(self, pieces: list[str], codes: list[bytes], chosen: dict[int, Reading]) -> int | None:
        """The index of the piece at which a reading of a statement goes wrong."""
        faults = [fault for at, reading in chosen.items() for fault in self._swallowed(reading, at, codes)]
        try:
            check_line(b"".join(codes))
        except BadSyntax as error:
            faults.append(sum(end <= error.offset for end in accumulate(map(len, codes))))
        return min(faults, default=None)

    def _swallowed(self, reading: Reading, at: int, codes: list[bytes]) -> Iterator[int]:
        """Where a keyword, read as a name, runs into its neighbour.

        Spaces are dropped, so `ink 2` would pass as the name ink2 in a program that has a variable ink.
        """
        if not _is_keyword_as_name(reading) or not self._vocabulary.looks_like_keyword(reading[0].text):
            return
        if b"".join(codes[:at])[-1:].isalnum():
            yield at
        following = next((index for index in range(at + 1, len(codes)) if codes[index]), None)
        if following and codes[following][:1].isalnum():
            yield following

    def _note_surprises(self, pieces: list[str], codes: list[bytes], chosen: dict[int, Reading]) -> None:
        for at, reading in chosen.items():
            parts = " ".join(part.text for part in reading)
            if following := self._run_into(reading, pieces[at + 1 :], codes[at + 1 :]):
                self.notes.append(f"{pieces[at]} {following} was read as {parts}{following}")
            elif is_surprising(reading):
                self.notes.append(f"{pieces[at]} was read as {parts}")

    def _run_into(self, reading: Reading, pieces: list[str], codes: list[bytes]) -> str | None:
        """The next word, if what is left over from a keyword makes a new name with it, as in `GOTOO 10`."""
        if len(reading) == 1 or reading[-1].code:
            return None
        following = next((piece for piece, code in zip(pieces, codes, strict=True) if code), "")
        is_joined = b"".join(codes)[:1].isalnum()
        is_known = self._vocabulary.is_assigned(reading[-1].text + following)
        return following if is_joined and not is_known else None


def _is_keyword_as_name(reading: Reading) -> bool:
    return len(reading) == 1 and not reading[0].code and reading[0].text.upper() in SPELLINGS


def _split_remark(text: str) -> tuple[str, str]:
    """A line up to its REM, and from there on."""
    if "rem" in text.lower():
        for found in re.finditer(_REM, text, re.I | re.A):
            if found[1]:
                return text[: found.start(1)], text[found.start(1) :]
    return text, ""


def _unknown(piece: str) -> str:
    if len(piece) == 1:
        return f"the Spectrum has no character {piece!r}"
    return f"the label {piece} is not defined" if piece[0] == "@" else f"{piece} is not an escape"


def tokenise(text: str, names: Iterable[str] = ()) -> bytes:
    """The codes that typing a line or an expression gives, unchecked. `names` are variables that exist."""
    return Tokeniser(Vocabulary(text, names), Escapes()).first_reading(text).typed
