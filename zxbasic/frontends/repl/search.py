"""Finding and replacing in the text of a program's lines."""

import re
from collections.abc import Iterator

_WORD_OR_SIGN = r'"[^"]*"|@?[\w.]+\$?|\S'
_ESCAPE = r"\\\{[^}]*\}|\\."
_STRING_OR_REMARK = re.compile(r'"(?P<string>(?:[^"]|"")*)"?|\bREM\b ?(?P<remark>.*)')
_LISTED_WITH_A_SPACE = {"goto": "go to", "gosub": "go sub", "deffn": "def fn"}


class Search:
    """Something to look for, in any case.

    In quotes, it is any part of a string or a REM. Otherwise it is code: whole words with any spacing, so
    that `a` is not found in `a$` or `PAUSE`.
    """

    def __init__(self, typed: str) -> None:
        text = _inside_quotes(typed)
        self.is_text = bool(text)
        self._pattern = re.compile(re.escape(text) if text else _code_pattern(typed), re.IGNORECASE)

    def occurs_in(self, line: str) -> bool:
        """For looking, and not changing, words count inside strings and REMs too."""
        return any(self._matches(line)) if self.is_text else bool(self._pattern.search(line))

    def replaced(self, line: str, replacement: str) -> tuple[str, int]:
        """The line after replacing, and the number of changes."""
        if self.is_text and (text := _inside_quotes(replacement)) is not None:
            replacement = text
        matches = list(self._matches(line))
        for match in reversed(matches):
            line = line[: match.start()] + replacement + line[match.end() :]
        return line, len(matches)

    def _matches(self, line: str) -> Iterator[re.Match[str]]:
        texts = [found.span(found.lastgroup or 0) for found in _STRING_OR_REMARK.finditer(line)]
        escapes = [found.span() for found in re.finditer(_ESCAPE, line)]
        if self.is_text:
            matches = [match for span in texts for match in self._pattern.finditer(line, *span)]
        else:
            matches = [
                match
                for match in self._pattern.finditer(line)
                if not any(start <= match.start() <= end for start, end in texts)
            ]
        for match in matches:
            if not any(start < edge < end for start, end in escapes for edge in match.span()):
                yield match


def _inside_quotes(typed: str) -> str | None:
    found = re.fullmatch(r'"((?:[^"]|"")*)"', typed)
    return found[1] if found else None


def _code_pattern(typed: str) -> str:
    words = re.findall(_WORD_OR_SIGN, typed)
    words = [part for word in words for part in _LISTED_WITH_A_SPACE.get(word.lower(), "").split() or [word]]
    before = r"(?<![\w.@])" if re.match(r"[\w.]", typed) else ""
    after = r"(?![\w.$])" if re.search(r"\w$", typed) else ""
    return before + " *".join(map(re.escape, words)) + after
