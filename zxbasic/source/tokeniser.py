"""From the text of one line to the codes that typing it on a Spectrum would give."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from heapq import heappop, heappush
from itertools import accumulate
from typing import NamedTuple

from zxbasic.language.charset import from_unicode
from zxbasic.language.keywords import BY_CODE, BY_WORD, CODES, TABLE
from zxbasic.language.parser import check_line
from zxbasic.language.syntax_error import INSERTIONS, BadSyntax
from zxbasic.source.escapes import Escapes
from zxbasic.source.words import (
    NUMBER,
    SPELLINGS,
    WORD,
    Reading,
    Vocabulary,
    WordPart,
    codes_of,
    is_keyword_as_name,
    is_surprising,
    keyword_length,
    survey,
)

RAW = r"\{raw}"  # at the start of a line: store it as written, unchecked and with no hidden numbers added

_HEX = r"bin\s*0x[0-9a-f]{1,8}"
# A string, which is passed over; or a REM at the start of a statement, which is the pattern's group.
_REM = r'"[^"]*"?|(?:^|:|then)(?:\s|\\?\{[^{}"]*\})*((?-i:REM[a-z])|rem(?![a-z0-9]+\$?\s*=))'
_NUMBER_THEN_WORD = r"[0-9][0-9.]*\s*([Ee][A-Za-z]+)"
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
_SPACES = (" ", "\t", "\u00a0")  # one of these after REM is not stored
_REM_CODE = bytes([CODES["REM"]])
_UNKNOWN = b"?"  # stands for a piece that has no codes; the parser refuses it wherever it is

_MOST_TRIES = 400
_MOST_FRUITLESS_TRIES = 40  # in a row, that get no further along the statement
_MOST_SUSPECTS = 12  # words before a mistake that may be to blame for it

Choices = tuple[tuple[int, int], ...]
"""For each word that does not have its likeliest reading: its index, and the rank of the reading chosen."""

_KEYWORDS_OF_128 = [row for row in TABLE if row.model == "128"]
_ANY_OF_128 = "|".join(re.escape(row.word) for row in _KEYWORDS_OF_128)
_may_have_128_keyword = re.compile(_ANY_OF_128, re.I).search
# The keyword, and any string that follows it with no space, as in `playa$`
_WORD_OF_128 = re.compile(rf"({_ANY_OF_128})((?:[a-z]|str|chr|val|inkey|screen)\$)?", re.I)
_BEFORE_STATEMENT = (b":", bytes([BY_WORD["THEN"].code]))
CODES_OF_128 = tuple(bytes([row.code]) for row in _KEYWORDS_OF_128)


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


class Tokeniser:
    """Reads the lines of one program.

    For speed, a line is cut into pieces by one regular expression, and the codes of each distinct piece
    are worked out once. Other readings of its words are tried only if the line is then refused.
    """

    def __init__(self, vocabulary: Vocabulary, escapes: Escapes) -> None:
        self._vocabulary, self.escapes = vocabulary, escapes
        self._codes: dict[str, bytes] = dict(_SYMBOLS)
        self._words: set[str] = set()  # pieces that may have other readings
        self._doubtful: set[str] = set()  # pieces that need a second look even in a line that parses
        self._keyword_names: dict[str, bytes] = {}  # pieces that hold a keyword, and their codes as names
        phrases = [r"\s+".join(map(re.escape, name.split())) + "(?![a-z0-9])" for name in vocabulary.phrases]
        kinds = [*phrases, _HEX, WORD, NUMBER, '"[^"]*"?', "<[=>]|>=", escapes.pattern, "."]
        self._cut = re.compile("|".join(kinds), re.I | re.S | re.A).findall

    def first_reading(self, text: str) -> Tokens:
        """The likeliest reading of each word, unchecked."""
        self.escapes.guesses.clear()
        code, remark = _split_remark(text if text.isascii() else _straighten_quotes(text))
        pieces: list[str] = self._cut(code)
        known = self._codes
        codes = [known[piece] if piece in known else self._new_piece(piece) for piece in pieces]
        warnings = []
        if remark:
            comment = remark[len("REM") :]
            pieces.append(remark)
            codes.append(_REM_CODE + self.escapes.decode(comment[comment.startswith(_SPACES) :]))
            if comment[:1].isalpha():
                word = "REM" + comment.split()[0]
                warnings.append(
                    Note(len(code), len(code) + len(word), f"{word} was read as REM and a remark")
                )
        for written, message in self.escapes.guesses.items():
            start = max(0, text.find(written))
            warnings.append(Note(start, start + len(written), message))
        return Tokens(pieces, codes, warnings=tuple(warnings))

    def read(self, text: str) -> Tokens:
        """The line as the editor would store it, or the reason why it would not."""
        if text.startswith(RAW):
            return self._read_raw(text)
        tokens = self._checked(with_128_keywords(text, self.first_reading(text)))
        if tokens.mistake or self._keyword_names.keys().isdisjoint(tokens.pieces):
            return tokens
        pairs = enumerate(zip(tokens.pieces, tokens.codes, strict=True))
        names = (index for index, (piece, codes) in pairs if self._keyword_names.get(piece) == codes)
        return tokens._replace(keyword_names=tuple(names))

    def _new_piece(self, piece: str) -> bytes:
        if piece[0] == '"':
            return self.escapes.decode(piece)  # not kept, so that each use gets its warnings
        if "0x" in piece.lower() and re.fullmatch(_HEX, piece, re.I):  # zmakebas's hexadecimal
            codes = b"%d" % int(piece.lower().partition("x")[2], 16)
        elif piece[0].isascii() and piece[0].isalpha():
            codes = self._new_word(piece)
        elif piece.isspace():
            codes = b""
        elif piece[0] in ".0123456789":
            codes = piece.encode()
        elif (codes := self._symbol(piece)) is _UNKNOWN:
            self._doubtful.add(piece)
        self._codes[piece] = codes
        return codes

    def _new_word(self, word: str) -> bytes:
        self._words.add(word)
        reading = self._vocabulary.likeliest(word)
        if is_keyword_as_name(reading) or is_surprising(reading):
            self._doubtful.add(word)
        as_name = "".join(word.split())
        is_just_keyword = self._vocabulary.plain_keyword(word) is not None
        holds_keyword = any(part.upper() in SPELLINGS for part in (as_name, *word.split()))
        if holds_keyword and not is_just_keyword and (WordPart(as_name),) in self._vocabulary.readings(word):
            self._keyword_names[word] = as_name.encode()
        return codes_of(reading)

    def _symbol(self, piece: str) -> bytes:
        if codes := self.escapes.escape_in_code(piece):
            return codes
        code = from_unicode(piece)
        return _UNKNOWN if code is None else bytes([code])

    def _read_raw(self, text: str) -> Tokens:
        """Read a line that starts with RAW. A word there is a keyword only if spelled as one, in capitals."""
        tokens = self.first_reading(text.removeprefix(RAW))
        codes = tokens.codes
        for index, piece in enumerate(tokens.pieces):
            if piece in self._words:
                codes[index] = codes_of((WordPart(piece, SPELLINGS.get(piece.replace(" ", ""))),))
        moved = (
            note._replace(start=note.start + len(RAW), end=note.end + len(RAW)) for note in tokens.warnings
        )
        return Tokens([RAW, *tokens.pieces], [b"", *codes], b"".join(codes), warnings=tuple(moved))

    def _checked(self, tokens: Tokens) -> Tokens:
        if self._doubtful.isdisjoint(tokens.pieces):
            try:
                return Tokens(tokens.pieces, tokens.codes, check_line(tokens.typed), None, tokens.warnings)
            except BadSyntax:
                pass
        for index, piece in enumerate(tokens.pieces):
            if piece != "?" and tokens.codes[index] is _UNKNOWN:
                return tokens._replace(mistake=Note(*tokens.piece_range(index), _why_unknown(piece)))
        tokens = self._with_best_readings(tokens)
        try:
            return tokens._replace(body=check_line(tokens.typed))
        except BadSyntax as error:
            return tokens._replace(mistake=describe_mistake(tokens, error))

    def _with_best_readings(self, tokens: Tokens) -> Tokens:
        """Search each statement in turn, as far as the first one that no reading can mend."""
        pieces, codes, warnings = tokens.pieces, tokens.codes.copy(), list(tokens.warnings)
        colons = [index for index, piece in enumerate(pieces) if piece == ":"]
        for start, end in zip([0, *(colon + 1 for colon in colons)], [*colons, len(pieces)], strict=True):
            words = {at - start: pieces[at] for at in range(start, end) if pieces[at] in self._words}
            if end > start and codes[end - 1][:1] == _REM_CODE:
                words.pop(end - 1 - start, None)
            options = {
                at: self._vocabulary.readings(word)
                for at, word in words.items()
                if codes[start + at] not in CODES_OF_128
            }
            best = StatementSearch(codes[start:end], options, self._vocabulary).best_readings()
            if best is None:
                break
            readings = {start + at: reading for at, reading in best.items()}
            for index, reading in readings.items():
                codes[index] = codes_of(reading)
            warnings += self._surprises(Tokens(pieces, codes), readings)
        return Tokens(pieces, codes, warnings=tuple(warnings))

    def _surprises(self, tokens: Tokens, readings: dict[int, Reading]) -> Iterator[Note]:
        """Warnings for words that were split where their writer may not have meant it."""
        for index, reading in readings.items():
            if len(reading) == 1:
                continue
            word, parts = tokens.pieces[index], " ".join(part.text for part in reading)
            if following := self._word_run_into(tokens, index, reading[-1]):
                yield Note(*tokens.piece_range(index), f"{word} {following} was read as {parts}{following}")
            elif is_surprising(reading):
                yield Note(*tokens.piece_range(index), f"{word} was read as {parts}")

    def _word_run_into(self, tokens: Tokens, index: int, last_part: WordPart) -> str | None:
        """The next word, if what is left over from a keyword makes a new name with it, as in `GOTOO 10`."""
        following = next((at for at in range(index + 1, len(tokens.codes)) if tokens.codes[at]), None)
        if last_part.code or following is None or not tokens.codes[following][:1].isalnum():
            return None
        word = tokens.pieces[following]
        return None if self._vocabulary.is_assigned(last_part.text + word) else word


def describe_mistake(tokens: Tokens, error: BadSyntax) -> Note:
    """A mistake in the typed codes of a line, at its place in the line's text."""
    start, end = tokens.text_range(error.offset)
    cause, hint = error.cause, error.hint
    word = re.compile(_NUMBER_THEN_WORD).match("".join(tokens.pieces), start)
    if word and hint not in INSERTIONS:
        # Spaces are dropped, so the parser took the E of a word such as ELSE for the start of an exponent.
        start, end = word.span(1)
        cause = f"expected an operator or the end of the statement, found {word[1]}"
    return Note(start, end, cause, hint, INSERTIONS.get(hint or ""))


def _straighten_quotes(text: str) -> str:
    """Curly quotes open and close strings, unless all stand inside straight ones, where they are text."""
    straight = text.translate(_CURLY_QUOTES)
    if straight == text or '"' in re.sub('"[^"]*"', "", text).translate(_CURLY_QUOTES):
        return straight
    return re.sub("[“”„″]", '""', text)


def _split_remark(text: str) -> tuple[str, str]:
    """A line up to its REM, and from there on."""
    if "rem" in text.lower():
        for found in re.finditer(_REM, text, re.I | re.A):
            if found[1]:
                return text[: found.start(1)], text[found.start(1) :]
    return text, ""


def _why_unknown(piece: str) -> str:
    if len(piece) == 1:
        return f"the Spectrum has no character {piece!r}"
    return f"the label {piece} is not defined" if piece[0] == "@" else f"{piece} is not an escape"


def tokenise(text: str, names: Iterable[str] = (), escapes: Escapes | None = None) -> bytes:
    """The codes that typing a line or an expression gives, unchecked. `names` are variables that exist."""
    return Tokeniser(Vocabulary(survey([text]), names), escapes or Escapes()).first_reading(text).typed


class StatementSearch:
    """Searches for readings of a statement's words with which it parses, when the likeliest ones fail.

    `codes` has the codes of each piece of the statement, and `options` the readings of each word.
    The search is best-first: it changes one word at a time, in the attempt that has got furthest.
    """

    def __init__(self, codes: list[bytes], options: dict[int, list[Reading]], vocabulary: Vocabulary) -> None:
        self._codes, self._options, self._words = codes, options, list(options)
        self._option_codes = {index: list(map(codes_of, readings)) for index, readings in options.items()}
        self._keywords_as_names = [
            (index, codes_of(reading))
            for index, readings in options.items()
            for reading in readings
            if is_keyword_as_name(reading) and vocabulary.looks_like_keyword(reading[0].text)
        ]

    def best_readings(self) -> dict[int, Reading] | None:
        """The likeliest reading of each word with which the statement parses, if there is one."""
        queue: list[tuple[int, int, int, Choices]] = [(0, 0, 0, ())]
        seen: set[Choices] = {()}
        furthest, fruitless = -1, 0
        for _ in range(_MOST_TRIES):
            if not queue or fruitless == _MOST_FRUITLESS_TRIES:
                break
            _, cost, _, choices = heappop(queue)
            ranks = dict(choices)
            fault = self._first_fault(choices)
            if fault is None:
                return {index: readings[ranks.get(index, 0)] for index, readings in self._options.items()}
            furthest, fruitless = (fault, 0) if fault > furthest else (furthest, fruitless + 1)
            for index in self._words[: bisect_right(self._words, fault)][-_MOST_SUSPECTS:]:
                for rank in range(1, len(self._options[index])):
                    if ranks.get(index) == rank:
                        continue
                    changed = tuple(sorted({**ranks, index: rank}.items()))
                    if changed not in seen:
                        seen.add(changed)
                        heappush(queue, (-fault, cost + rank, -index, changed))
        return None

    def _first_fault(self, choices: Choices) -> int | None:
        """The index of the piece at which the statement goes wrong with these readings."""
        codes = self._codes.copy()
        for index, rank in choices:
            codes[index] = self._option_codes[index][rank]
        faults = [self._first_run_together(codes)]
        try:
            check_line(b"".join(codes))
        except BadSyntax as error:
            faults.append(bisect_right(list(accumulate(map(len, codes))), error.offset))
        return min((fault for fault in faults if fault is not None), default=None)

    def _first_run_together(self, codes: list[bytes]) -> int | None:
        """Where a keyword, read as a name, would make one longer name with its neighbour.

        Spaces are dropped, so `ink 2` would pass as the name ink2 in a program that has a variable ink.
        """
        for index, as_name in self._keywords_as_names:
            if codes[index] != as_name:
                continue
            before = next((codes[at] for at in reversed(range(index)) if codes[at]), b"")
            if before[-1:].isalnum():
                return index
            following = next((at for at in range(index + 1, len(codes)) if codes[at]), None)
            if following and codes[following][:1].isalnum():
                return following
        return None


def with_128_keywords(text: str, tokens: Tokens) -> Tokens:
    """The tokens with the 128K's own words read as keywords, where they can be.

    A statement's word, such as PLAY, is a keyword only at the start of a statement, and a function's would be
    one everywhere else. No statement of 48 BASIC begins with a name, so no line that a 48K takes is changed.
    """
    if not _may_have_128_keyword(text):
        return tokens
    pieces, codes, previous = [], [], b":"
    for index, (piece, code) in enumerate(zip(tokens.pieces, tokens.codes, strict=True)):
        word, at_start = _WORD_OF_128.fullmatch(piece), previous.endswith(_BEFORE_STATEMENT)
        lacks_let = word and at_start and next(filter(None, tokens.codes[index + 1 :]), b"") == b"="
        if word and (row := BY_WORD[word[1].upper()]).fits(at_start) and not lacks_let:
            pieces.append(word[1])
            codes.append(bytes([row.code]))
            if rest := word[2]:
                pieces.append(rest)
                codes.append(
                    bytes([BY_WORD[rest.upper()].code]) if rest.upper() in BY_WORD else rest.encode()
                )
        else:
            pieces.append(piece)
            codes.append(code)
        previous = code or previous
    return tokens._replace(pieces=pieces, codes=codes)
