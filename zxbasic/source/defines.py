"""`#define`: replaces a word with other text, in the lines that follow it, outside strings and REMs."""

import re
from collections.abc import Callable

from zxbasic import arithmetic
from zxbasic.errors import Diagnostic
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


class Defines:
    """Expands the lines of a listing in place. `definitions` has each defined word's `#define`."""

    def __init__(self, listing: ListingText, survey: Callable[[list[str]], NameSurvey]) -> None:
        self.definitions: dict[str, Comment] = {}
        self.diagnostics: list[Diagnostic] = []
        self._values: dict[str, str] = {}
        self._expanded: dict[str, str] = {}
        self._redefined: set[str] = set()
        self._added = 0  # characters, in all the lines so far
        if not any(map(directives.DEFINE.match, listing.comments)):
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
        if word not in self._values:
            raise CannotUse(f"{word} is not a defined word")
        if word in self._redefined:
            raise CannotUse(f"{word} is defined more than once, so it has no one value")
        try:
            text = self._expansion([word])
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
            if self._values.get(word, value) != value:
                self._warn(comment, f"{word} is defined again; the new text counts from here on")
                self._redefined.add(word)
            self.definitions[word], self._values[word] = comment, value
            self._expanded.clear()

    def _warn(self, comment: Comment, message: str) -> None:
        self.diagnostics.append(comment.diagnostic(message))

    def _expand_line(self, line: LineText) -> None:
        """Replace a line's defined words. One that cannot be expanded is left as it is, with an error."""
        words = []
        for found in self._defined_words(line.text):
            try:
                value = self._expansion([found[0]])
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

    def _defined_words(self, text: str) -> list[re.Match[str]]:
        words = []
        for found in re.finditer(_WORD_OR_OTHER, text, re.I | re.A):
            if found["word"] in self._values:
                words.append(found)
            elif found["word"] and _starts_remark(found):
                break
        return words

    def _expansion(self, chain: list[str]) -> str:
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
        for found in self._defined_words(value):
            text += value[done : found.start()] + self._expansion([*chain, found[0]])
            done = found.end()
            if len(text) + len(value) - done > LONGEST_EXPANSION:
                raise _EndlessExpansion(
                    f"the #define of {chain[0]} grows past {LONGEST_EXPANSION:,} characters"
                )
        self._expanded[word] = text + value[done:]
        return self._expanded[word]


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
