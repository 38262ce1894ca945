"""Keeps the tokens of a listing's lines, so that an editor can read it again after each keystroke."""

from collections.abc import Mapping

from zxbasic.source.tokens import Tokens
from zxbasic.source.words import Vocabulary


class LineCache:
    """Give the same one to each `scan` of a listing. It holds only the lines of the latest scan.

    Besides its own text, a line's tokens depend on the dialect, the labels and the names that the program
    assigns. When a label or a name changes, only the lines that mention it are dropped.
    """

    def __init__(self) -> None:
        self.tokens: dict[str, Tokens] = {}  # by the text of a line's statements
        self._style: tuple[str, bool, bool] | None = None
        self._names: set[str] = set()
        self._labels: Mapping[str, int] = {}

    def prepare(
        self, lines: list[str], dialect: str, vocabulary: Vocabulary, labels: Mapping[str, int]
    ) -> None:
        """Drop whatever is of no use for reading these lines."""
        style = (dialect, vocabulary.keywords_in_any_case, bool(labels))
        kept = [text for text in lines if text in self.tokens] if style == self._style else []
        if names := {_squeezed(name) for name in self._names ^ vocabulary.names}:
            kept = [text for text in kept if not _has_any(_squeezed(text), names)]
        if moved := {f"@{name}" for name, _ in self._labels.items() ^ labels.items()}:
            kept = [text for text in kept if "@" not in text or not _has_any(text, moved)]
        self.tokens = {text: self.tokens[text] for text in kept}
        self._style, self._names, self._labels = style, vocabulary.names, labels


def _has_any(text: str, parts: set[str]) -> bool:
    return any(part in text for part in parts)


def _squeezed(text: str) -> str:
    return "".join(text.split()).lower()
