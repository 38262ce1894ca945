"""Keeps the tokens of a listing's lines, so that an editor can read it again after each keystroke."""

from collections.abc import Mapping

from zxbasic.source.tokeniser import Tokens
from zxbasic.source.words import SPELLINGS, NameSurvey, Vocabulary, survey

_SURVEYS_FOR_EACH_LINE = 3  # with a #define, a line is surveyed both as written and as expanded


class LineCache:
    """Tokens kept from one `scan` of a listing to the next. It drops the lines that are gone.

    Besides its own text, a line's tokens depend on the dialect, the labels and the names that the program
    assigns. When a label or a name changes, only the lines that mention it are dropped.
    """

    def __init__(self) -> None:
        self.tokens: dict[str, Tokens] = {}  # by the text of a line's statements
        self._style: tuple[str, bool] | None = None
        self._has_lower_case = False
        self._surveys: dict[str, NameSurvey] = {}
        self._names: set[str] = set()
        self._labels: Mapping[str, int] = {}

    def survey(self, lines: list[str]) -> NameSurvey:
        """The names that these lines assign. Each line is looked at only the first time that it is given."""
        if len(self._surveys) > _SURVEYS_FOR_EACH_LINE * len(lines):
            self._surveys = {text: self._surveys[text] for text in lines if text in self._surveys}
        for text in set(lines).difference(self._surveys):
            self._surveys[text] = survey([text])
        found = {self._surveys[text] for text in lines}
        names = frozenset[str]().union(*(each.names for each in found))
        return NameSurvey(names, any(each.has_lower_case for each in found))

    def prepare(
        self, lines: list[str], dialect: str, vocabulary: Vocabulary, labels: Mapping[str, int]
    ) -> None:
        """Drop whatever is of no use for reading these lines."""
        style = (dialect, bool(labels))
        kept = [text for text in lines if text in self.tokens] if style == self._style else []
        if names := {_squeezed(name) for name in self._names ^ vocabulary.names}:
            kept = [text for text in kept if not _has_any(_squeezed(text), names)]
        if self._has_lower_case != vocabulary.keywords_in_any_case:
            kept = [text for text in kept if not _depends_on_case(self.tokens[text], vocabulary)]
        if moved := {f"@{name}" for name, _ in self._labels.items() ^ labels.items()}:
            kept = [text for text in kept if "@" not in text or not _has_any(text, moved)]
        self.tokens = {text: self.tokens[text] for text in kept}
        self._style, self._names, self._labels = style, vocabulary.names, labels
        self._has_lower_case = vocabulary.keywords_in_any_case


def _depends_on_case(tokens: Tokens, vocabulary: Vocabulary) -> bool:
    """Whether a line has a word that may be a keyword, or hold one, if keywords can be in lower case."""
    words = (
        piece for piece in tokens.pieces if len(piece) > 1 and piece[0].isalpha() and not piece.isupper()
    )
    return any(
        not word.startswith("REM ") and (word.upper() in SPELLINGS or not vocabulary.is_assigned(word))
        for word in words
    )


def _has_any(text: str, parts: set[str]) -> bool:
    return any(part in text for part in parts)


def _squeezed(text: str) -> str:
    return "".join(text.split()).lower()
