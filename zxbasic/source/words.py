"""The ways in which a word can be read: as a name, as a keyword, or as several of them run together.

Each way is a *reading*. Which is likeliest depends on the names that the rest of the program assigns.
"""

import re
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import Literal, NamedTuple

from zxbasic.language.keywords import BY_CODE, CODES, Kind

# The code of each keyword that is a word, by its spelling in capitals and without spaces.
SPELLINGS = {word.replace(" ", ""): code for word, code in CODES.items() if word[0].isalpha()}
SPELLINGS["RANDOMISE"] = CODES["RANDOMIZE"]
COMMANDS = tuple(word for word, code in SPELLINGS.items() if BY_CODE[code].kind is Kind.STATEMENT)

NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?"
# A word runs on over the space inside GO TO, GO SUB, DEF FN, OPEN # and CLOSE #.
WORD = (
    r"[a-z][a-z0-9]*(?:(?:(?<=go)\s+(?=to|sub)|(?<=def)\s+(?=fn))[a-z0-9]+)*"
    r"(?:\$|(?:(?<=open)|(?<=close))\s*#)?"
)

_WHOLE_WORDS = {*SPELLINGS, "SQRT"}
_LONGEST_KEYWORD = max(map(len, SPELLINGS))
_LONGEST_SPLIT = 80  # a longer word can only be a name
_MOST_SPLITS = 200
_MOST_READINGS = 12
_SIGNS_AS_SPACES = str.maketrans(dict.fromkeys("(),+-*/^<>", " "))
_DEEPEST_BRACKETS = 4
_ITEM_WORDS = ("AT", "TAB", "INK", "PAPER", "FLASH", "BRIGHT", "INVERSE", "OVER", "LINE")
# The keywords that have no space before them in a listing: the functions, AT, TAB and BIN.
_PREFIXES = {code for code, keyword in BY_CODE.items() if keyword.kind is Kind.FUNCTION}
_PREFIXES |= {CODES["AT"], CODES["TAB"], CODES["BIN"]}

_STRING_OR_REM = (
    r'"[^"\n]*"?|(?:^|(?<=[:0-9}])|(?<=then))[ \t]*(?:(?-i:REM[a-z])|rem(?![a-z0-9]+\$?[ \t]*=)).*'
)
_LET_OR_FOR = r"(?:^|[:0-9>}]|then)[ \t]*(?:let|for)[ \t]*([a-z][a-z0-9 \t]{0,255}\$?)[ \t]*[=(]"
# In `PAPER PAPER` the second word can only be a variable. In `PAPER PAPER -1` it was typed twice.
_KEYWORD_TWICE = r"\b(ink|paper|border|bright|flash|inverse|over|pause) +(?=\1\b(?! +[-+(.0-9]))"
_LIST_OF_VARIABLES = r"(?:^|[:0-9>}]|then)[ \t]*(read|input|dim|def[ \t]*fn)([^:\n]*)"


class WordPart(NamedTuple):
    """A stretch of a word: a keyword with its code, or else a name or a number."""

    text: str
    code: int | None = None


Reading = tuple[WordPart, ...]


def codes_of(reading: Reading) -> bytes:
    return b"".join(bytes([part.code]) if part.code else part.text.encode() for part in reading)


def is_keyword_as_name(reading: Reading) -> bool:
    return len(reading) == 1 and not reading[0].code and reading[0].text.upper() in SPELLINGS


def keyword_length(text: str, start: int, code: int) -> int:
    """How many characters of `text`, from `start`, spell this keyword."""
    for end in range(start + 1, len(text) + 1):
        if SPELLINGS.get("".join(text[start:end].split()).upper()) == code:
            return end - start
    return 1


def without_text(program: str) -> str:
    """Lines of BASIC with their strings emptied and their REMs taken out."""
    return re.sub(_STRING_OR_REM, lambda text: '""' * (text[0][0] == '"'), program, flags=re.I | re.M)


def ends_in(line: str) -> Literal["code", "string", "remark"]:
    """What is still open at the end of the text of a line."""
    texts = re.findall(_STRING_OR_REM, line, re.I)
    if not texts:
        return "code"
    if texts[-1][0] != '"':
        return "remark"
    return "string" if texts[-1].count('"') == 1 else "code"


def _is_variable(item: str, command: str, is_last: bool) -> bool:
    """Whether an item of READ or INPUT is a variable, rather than `TAB 5` or `INT x`."""
    if not re.fullmatch(r"[a-z][a-z0-9 \t]*\$?", item, re.I):
        return False
    first, *others = re.findall(r"[a-z]+\$?|[0-9]+", item, re.I)
    if any(word.upper() in COMMANDS or word in SPELLINGS for word in others):
        return False
    if command.upper() == "INPUT" and re.match(f"(?:{'|'.join(_ITEM_WORDS)})[a-z]", item):
        return False
    if item == "LINE" and command.upper() == "INPUT":
        return False
    if command.upper() != "INPUT" or first.upper() not in SPELLINGS:
        return True
    if first.isupper() and SPELLINGS[first] in _PREFIXES:
        return False
    return not others or (is_last and " " not in item and first.upper() in _ITEM_WORDS)


def _assigned(code: str) -> Iterator[str]:
    """The names that get a value in some BASIC that has no strings or REMs."""
    yield from re.findall(_LET_OR_FOR, code, re.I | re.M)
    yield from re.findall(_KEYWORD_TWICE, code, re.I)
    for command, rest in set(re.findall(_LIST_OF_VARIABLES, code, re.I | re.M)):
        if command.upper() not in ("READ", "INPUT"):
            words = rest.partition("=")[0].translate(_SIGNS_AS_SPACES).split()
            yield from (word for word in words if word[0].isalpha() and word[1:] in ("", "$"))
            continue
        for _ in range(_DEEPEST_BRACKETS):
            rest = re.sub(r"\([^()]*\)", "", rest)
        items = [item.strip() for item in re.split("[,;']", rest)]
        for count, item in enumerate(items, 1):
            if _is_variable(item, command, is_last=count == len(items)):
                yield item


class NameSurvey(NamedTuple):
    """The names that some lines assign, as written, and whether a statement there starts in lower case."""

    names: frozenset[str]
    has_lower_case: bool


def survey(lines: list[str]) -> NameSurvey:
    code = without_text("\n".join(lines))
    has_lower_case = bool(re.search(r"(?:^|:|THEN)[ \t0-9]*[A-Z]?[a-z]", code, re.M))
    return NameSurvey(frozenset(_assigned(code)), has_lower_case)


class Vocabulary:
    """What a whole program shows about its words: the names that it assigns, and the case of its keywords.

    `names` are variables that exist already. `phrases` are the names of several words, such as
    `hit or miss`, in which one word is a keyword.
    """

    def __init__(self, program: NameSurvey, names: Iterable[str] = ()) -> None:
        self.names = {" ".join(name.split()) for name in {*names, *program.names}}
        self.phrases = sorted(filter(_is_phrase, self.names), key=len, reverse=True)
        self.keywords_in_any_case = program.has_lower_case
        self._as_written = {name.replace(" ", "") for name in self.names}
        self._in_lower_case = {name.lower() for name in self._as_written}
        self._readings: dict[str, list[Reading]] = {}

    def is_assigned(self, name: str) -> bool:
        """Whether the program gives this name a value.

        `LET ink=1` makes names of ink and Ink, but only `LET INK=1` makes one of INK.
        """
        if name.isupper() and _split_at_non_letters(name) != (WordPart(name),):
            return name in self._as_written
        return name.lower() in self._in_lower_case

    def looks_like_keyword(self, text: str) -> bool:
        """Whether `text` is in the case in which the program writes its keywords."""
        return self.keywords_in_any_case or text.isupper()

    def plain_keyword(self, word: str) -> int | None:
        """The code of a word that is written as the program writes its keywords, and cannot be a name."""
        letters = "".join(word.split())
        is_in_their_case = word.isupper() or (word.islower() and self.keywords_in_any_case)
        return SPELLINGS.get(letters.upper()) if is_in_their_case and not self.is_assigned(letters) else None

    def likeliest(self, word: str) -> Reading:
        """The first of `readings`. For speed, a name or a keyword that stands alone needs no search."""
        if code := self.plain_keyword(word):
            return (WordPart(word, code),)
        letters = "".join(word.split())
        return (WordPart(letters),) if self.is_assigned(letters) else self.readings(word)[0]

    def readings(self, word: str) -> list[Reading]:
        """Every sensible reading of a word, the likeliest first."""
        if word not in self._readings:
            self._readings[word] = self._find_readings(word)
        return self._readings[word]

    def _find_readings(self, word: str) -> list[Reading]:
        letters = "".join(word.split())
        name, plain = (WordPart(letters),), _split_at_non_letters(word)
        keywords = [part.text for part in plain if part.code]
        sensible = filter(self._is_sensible, islice(self._splits(word), _MOST_SPLITS))
        splits = sorted(sensible, key=self._unlikeliness)[:_MOST_READINGS]
        if self.is_assigned(letters):
            order = [name, plain, *splits]
        elif re.match("[A-Z]{2,}[a-z]", word):  # the change of case tells ATn from ATN
            marked = [split for split in splits if split[0].code and split[0].text.isupper()]
            order = [*filter(self._is_obvious, marked + splits), plain, name, *splits]
        elif any(map(self.looks_like_keyword, keywords)):
            order = [plain, *splits]
        elif keywords:
            order = [plain, name, *splits] if len(plain) == 1 else [name, plain, *splits]
        else:
            order = [*filter(self._is_obvious, splits), name, *splits]
        return list({codes_of(reading): reading for reading in order}.values())

    def _splits(self, word: str, after_name: bool = False) -> Iterator[Reading]:
        """Every way to cut a word into keywords, with a name or a number between any two."""
        word = word.lstrip()
        if not word:
            yield ()
        if not word or len(word) > _LONGEST_SPLIT:
            return
        for end in range(min(len(word), 2 * _LONGEST_KEYWORD), 1, -1):
            code = SPELLINGS.get("".join(word[:end].split()).upper())
            if code and code != CODES["REM"] and not word[end - 1].isspace():
                yield from ((WordPart(word[:end], code), *rest) for rest in self._splits(word[end:]))
        if after_name:
            return
        longest = re.match(r"[0-9]+(?:e[0-9]*)?|[a-z][a-z0-9]*\$?|", word, re.I)
        for end in range(longest.end() if longest else 0, 0, -1):
            yield from ((WordPart(word[:end]), *rest) for rest in self._splits(word[end:], after_name=True))

    def _unassigned(self, reading: Reading) -> list[str]:
        names = (part.text for part in reading if not part.code and part.text[0].isalpha())
        return [name for name in names if not self.is_assigned(name)]

    def _is_sensible(self, reading: Reading) -> bool:
        """Whether a reading is worth trying.

        A keyword is a name only in a program that assigns it, or `PRINT LEN` would pass.
        Nor is `INK` to be read as `IN K`, or another BASIC's `SQRT` as `SQR T`, if it has no such variable.
        """
        unassigned = self._unassigned(reading)
        word = "".join(part.text for part in reading)
        is_one_word = (word.isupper() or word.islower()) and word.upper() in _WHOLE_WORDS
        return not any(is_one_word or name.upper() in SPELLINGS for name in unassigned)

    def _unlikeliness(self, reading: Reading) -> tuple[int, int]:
        """A split is likelier the fewer letters it leaves in unknown names, and the fewer parts it has."""
        return sum(map(len, self._unassigned(reading))), len(reading)

    def _is_obvious(self, reading: Reading) -> bool:
        """Whether a split is likelier than a name that is never assigned: `LENa$` is, and `SCORE` is not."""
        keywords = [part for part in reading if part.code]
        if not keywords or not all(self.looks_like_keyword(part.text) for part in keywords):
            return False
        if all(part.text.isupper() for part in keywords):
            return all(name.islower() for name in self._unassigned(reading))
        return not self._unassigned(reading)


def _is_phrase(name: str) -> bool:
    return " " in name and any(word.upper() in SPELLINGS for word in name.split())


def _split_at_non_letters(word: str) -> Reading:
    """The reading in which a keyword is one with no letter on either side."""
    letters = "".join(word.split())
    if code := SPELLINGS.get(letters.upper()):
        return (WordPart(word, code),)
    parts: list[WordPart] = []
    for run in re.findall(r"(?:go\s+(?=to|sub)|def\s+(?=fn))?[a-z]+(?:\$|\s*#)?|\S", word, re.I):
        joined = "".join(run.split())
        if code := SPELLINGS.get(joined.upper()):
            parts.append(WordPart(run, code))
        elif parts and not parts[-1].code:
            parts[-1] = WordPart(parts[-1].text + joined)
        else:
            parts.append(WordPart(joined))
    return tuple(parts)


def is_surprising(reading: Reading) -> bool:
    """Whether a split could be taken for one word, as `COS T` in `COST` or `LET ter` in `letter`."""
    for keyword, name in zip(reading, reading[1:], strict=False):
        if keyword.code is None or name.code or not name.text[0].isalpha():
            continue
        is_function = keyword.code in _PREFIXES and keyword.code != CODES["FN"]
        same_case = keyword.text[-1].isalpha() and keyword.text[-1].isupper() == name.text[0].isupper()
        if keyword is reading[0] and same_case and (is_function or name.text[1:2].isalpha()):
            return True
    return False
