"""`#define`: replaces a word with other text, in the lines that follow it, outside strings and REMs."""

import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress

from zxbasic import arithmetic
from zxbasic.errors import Diagnostic, ZXBasicError
from zxbasic.language import ast
from zxbasic.language.parser import check_expression
from zxbasic.language.syntax_error import BadSyntax
from zxbasic.reports import BasicError
from zxbasic.source import directives
from zxbasic.source.escapes import LABEL
from zxbasic.source.includes import LARGEST_LISTING, CannotUse, ListingText
from zxbasic.source.line_text import Comment, LineText
from zxbasic.source.tokeniser import tokenise
from zxbasic.source.words import NUMBER, SPELLINGS, NameSurvey

LONGEST_EXPANSION = 65_536  # characters, for one word
DEEPEST_EXPANSION = 64

# A word, or something that may hold letters but no word: a string, an escape, a label or a number.
_WORD_OR_OTHER = (
    rf'(?P<word>{directives.DEFINED_WORD})|"[^"]*"?|“[^”"]*[”"]?|\\?\{{[^{{}}"]*\}}|\\[^"]'
    rf"|^[\s0-9]*@[^\s:]+:|{LABEL}|0x[0-9a-f]+|{NUMBER}"
)
_PIECE = re.compile(r"[0-9.]+|\S")  # of a line, for comparing two texts of it
_SHORT_NAME = r"[A-Za-z][A-Za-z0-9]?\$?"
_STRING_OR_NOTE = r'"[^"]*"|“[^”]*”|(?P<note>\s+#\s.*)'
_BEFORE_A_STREAM = r"(?i)(?:[;,']|\b(?:L?PRINT|L?LIST|INPUT|OPEN|CLOSE|INKEY\$))\Z"
_HEXADECIMAL = r"(?:\$|0[xX])([0-9A-Fa-f]+)"
_OPERATIONS = {
    "+": arithmetic.add,
    "-": arithmetic.subtract,
    "*": arithmetic.multiply,
    "/": arithmetic.divide,
    "^": arithmetic.power,
}
_LONGEST_SUM = 200  # characters, in a word that is to be a number


class _EndlessExpansion(Exception):
    """A `#define` cannot be expanded within the limits. The argument says why."""


class DefinedWords(Mapping[str, str]):
    """Each defined word's text, as its `#define` has it."""

    def __init__(self, values: Mapping[str, str] = {}) -> None:
        self._values = dict(values)
        self._expanded: dict[str, str] = {}

    def __getitem__(self, word: str) -> str:
        return self._values[word]

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)

    def expand(self, text: str) -> str:
        """Some BASIC with its defined words replaced. Raises ZXBasicError if one of them never ends."""
        line = LineText("", 1, text)
        try:
            line.expand([(*use.span(), self.expansion([use[0]])) for use in self.uses_in(text)])
        except _EndlessExpansion as reason:
            raise ZXBasicError(str(reason)) from None
        return line.text

    def put_back(self, listed: str, line: LineText, start: int) -> str:
        """The lister's text for a line's statements, with those of these words that it was written with.

        The statements begin at `line.text[start]`. The two texts may differ in case, spacing and numbers.
        """
        if not line.expansions:
            return listed
        written, shown = list(_PIECE.finditer(line.text, start)), list(_PIECE.finditer(listed))
        starts, ends = _matching_edges(written, shown)
        for use in reversed(line.expansions):
            word = line.written[use.written_start : use.written_end]
            with suppress(KeyError, _EndlessExpansion):
                if self.expansion([word]) == line.text[use.start : use.end]:
                    before, after = listed[: starts[use.start]], listed[ends[use.end] :]
                    gaps = (" " * bool(re.match(r"[\w$]", edge)) for edge in (before[-1:], after[:1]))
                    listed = before + word.join(gaps) + after
        return listed

    def define(self, word: str, value: str) -> None:
        self._values[word] = value
        self._expanded.clear()

    def uses_in(self, text: str) -> list[re.Match[str]]:
        """The defined words in some BASIC, outside its strings and REMs."""
        words = []
        for found in re.finditer(_WORD_OR_OTHER, text, re.I | re.A):
            if found["word"] in self._values:
                words.append(found)
            elif found["word"] and _starts_remark(found):
                break
        return words

    def expansion(self, chain: list[str]) -> str:
        """The text for the last word in `chain`, in which each word's definition uses the next."""
        word = chain[-1]
        if word in self._expanded:
            return self._expanded[word]
        if word in chain[:-1]:
            raise _EndlessExpansion(f"the #define of {chain[0]} never ends: {' uses '.join(chain)}")
        if len(chain) > DEEPEST_EXPANSION:
            raise _EndlessExpansion(
                f"the #define of {chain[0]} goes through more than {DEEPEST_EXPANSION} others"
            )
        value, text, done = self._values[word], "", 0
        for found in self.uses_in(value):
            text += value[done : found.start()] + self.expansion([*chain, found[0]])
            done = found.end()
            if len(text) + len(value) - done > LONGEST_EXPANSION:
                raise _EndlessExpansion(
                    f"the #define of {chain[0]} grows past {LONGEST_EXPANSION:,} characters"
                )
        self._expanded[word] = text + value[done:]
        return self._expanded[word]


def _matching_edges(one: list[re.Match[str]], other: list[re.Match[str]]) -> tuple[dict[int, int], ...]:
    """For two texts in pieces: where pieces of the first start in the second, and where they end."""
    from difflib import SequenceMatcher

    starts, ends = {}, {}
    lowered = [piece[0].lower() for piece in one], [piece[0].lower() for piece in other]
    for kind, first, last, other_first, other_last in SequenceMatcher(None, *lowered, False).get_opcodes():
        if kind == "equal":
            for piece, match in zip(one[first:last], other[other_first:other_last], strict=True):
                starts[piece.start()], ends[piece.end()] = match.span()
        elif kind == "replace":
            starts[one[first].start()] = other[other_first].start()
            ends[one[last - 1].end()] = other[other_last - 1].end()
    return starts, ends


class Defines:
    """Expands the lines of a listing in place, with its own words and those that are `known` already.

    `words` has them all, and `definitions` has the `#define` of each of its own.
    """

    def __init__(
        self, listing: ListingText, survey: Callable[[list[str]], NameSurvey], known: Mapping[str, str] = {}
    ) -> None:
        self.definitions: dict[str, Comment] = {}
        self.diagnostics: list[Diagnostic] = []
        self.words = DefinedWords(known)
        self._redefined: set[str] = set()
        self._added = 0  # characters, in all the lines so far
        if not (known or any(map(directives.DEFINE.match, listing.comments))):
            return
        names = survey([line.text for line in listing.lines]).names
        self._variables = {word for name in names for word in name.split()}
        self._variables.update(directives.variable_names(listing.comments))
        for item in listing.items:
            if isinstance(item, LineText):
                self._expand_line(item)
            elif found := directives.DEFINE.match(item):
                self._define(item, found["word"], _without_note(found["value"]))

    def number(self, word: str) -> int:
        """The value that BASIC gives a word, for an address or for assembly. Raises CannotUse."""
        if word not in self.words:
            raise CannotUse(f"{word} is not a defined word")
        if word in self._redefined:
            raise CannotUse(f"{word} is defined more than once, so it has no one value")
        try:
            text = self.words.expansion([word])
        except _EndlessExpansion as reason:
            raise CannotUse(reason) from None
        if (value := _whole_number(text)) is None:
            raise CannotUse(f"{word} is defined as {text[:40]}, which is not a whole number up to 65535")
        return value

    def _define(self, comment: Comment, word: str, value: str) -> None:
        """Define a word, unless the row is likely to be only a comment, as `#define x and y` is."""
        renames_variable = len(word) > 1 and re.fullmatch(_SHORT_NAME, value)
        if word.upper() in SPELLINGS or word.upper() in ("GO", "SUB", "DEF"):
            self._warn(comment, f"this #define was read as a comment, since {word} is a keyword")
        elif word in self._variables and not renames_variable:
            self._warn(comment, f"this #define was read as a comment, since the program assigns to {word}")
        else:
            if word in self.definitions and self.words[word] != value:
                self._warn(comment, f"{word} is defined again; the new text counts from here on")
                self._redefined.add(word)
            self.definitions[word] = comment
            self.words.define(word, value)

    def _warn(self, comment: Comment, message: str) -> None:
        self.diagnostics.append(comment.diagnostic(message))

    def _expand_line(self, line: LineText) -> None:
        """Replace a line's defined words. One that cannot be expanded is left as it is, with an error."""
        words = []
        for found in self.words.uses_in(line.text):
            try:
                value = self.words.expansion([found[0]])
                self._count(len(value))
            except _EndlessExpansion as reason:
                self.diagnostics.append(Diagnostic(str(reason), line.span(*found.span()), "error"))
                break
            words.append((*found.span(), value))
        line.expand(words)

    def _count(self, characters: int) -> None:
        self._added += characters
        if self._added > LARGEST_LISTING:
            raise _EndlessExpansion(f"#define may add at most {LARGEST_LISTING:,} characters to a listing")


def _whole_number(text: str) -> int | None:
    if len(text) > _LONGEST_SUM:
        return None
    decimal = re.sub(rf"(?i:bin\s*)?{_HEXADECIMAL}", lambda digits: str(int(digits[1], 16)), text)
    try:
        value = _arithmetic(check_expression(tokenise(decimal)))
    except (BadSyntax, BasicError, ValueError):
        return None
    return int(value) if value == int(value) and abs(value) <= 0xFFFF else None


def _arithmetic(node: ast.Expression) -> arithmetic.Number:
    """The value of numbers joined by + - * / and ^. Raises ValueError for any other expression."""
    match node:
        case ast.Number(value):
            return value
        case ast.Brackets(inner):
            return _arithmetic(inner)
        case ast.Unary("-", inner):
            return arithmetic.negate(_arithmetic(inner))
        case ast.Unary("CODE", ast.String(text)) if text:
            return text[0]
        case ast.Binary(symbol, left, right) if symbol in _OPERATIONS:
            return _OPERATIONS[symbol](_arithmetic(left), _arithmetic(right))
    raise ValueError


def _starts_remark(word: re.Match[str]) -> bool:
    letters = word[0].upper()
    if not letters.startswith("REM"):
        return letters.startswith("THENREM")
    before = word.string[max(0, word.start() - 200) : word.start()].rstrip().upper()
    return not before or before[-1] in ":}>0123456789" or before.endswith("THEN")


def _without_note(value: str) -> str:
    """A `#` between spaces begins a note, as after other directives, unless a stream could stand there."""
    for found in re.finditer(_STRING_OR_NOTE, value):
        if found["note"] and not re.search(_BEFORE_A_STREAM, before := value[: found.start()]):
            return before
    return value
