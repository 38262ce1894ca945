"""What the prompt does as one types: highlighting, completion, and the syntax of the latest keyword."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping

from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.lexers import Lexer
from prompt_toolkit.styles import Style

from zxbasic.language.keywords import BY_WORD
from zxbasic.tools import manual

STYLE = Style.from_dict(
    {
        "command": "ansimagenta",
        "label": "ansiyellow",
        "remark": "italic ansibrightblack",
        "string": "ansigreen",
        "keyword": "bold ansicyan",
        "number": "ansiyellow",
        "error": "ansired",
        "note": "ansibrightblack",
    }
)

_WORDS = sorted((word for word in BY_WORD if word[0].isalpha()), key=len, reverse=True)
# What may stand before the statements: a command of the REPL's, a comment, or a line's number and its label
_HEAD = re.compile(r"\s*(?:(?P<command>\.[a-z]*)|(?P<remark>#.*)|(?P<label>\d*(?:\s*@[^\s:]+(?=:))?))", re.I)
_STYLE_OF_TOKEN = {
    **dict.fromkeys(("variable", "array", "function", "parameter"), "name"),
    **{kind: kind for kind in ("keyword", "string", "number", "label")},
    "line": "number",
    "comment": "remark",
}
_STATEMENT_START = re.compile(r"(^\s*\d*|:|\bTHEN)\s*$", re.IGNORECASE)
_LAST_WORD = re.compile(r"(?:\b(?:go|def) +[a-z]*|[a-z]\w*\$?)$", re.IGNORECASE)
_FILE_COMMANDS = (".open", ".save", ".save!", ".screenshot", ".screenshot!")


def _pieces(row: str) -> Iterator[tuple[str, str]]:
    """The whole of a row, cut as the tokeniser reads it, with the style of each piece."""
    if not row:  # as at the first prompt, which must not wait for the slow import below
        return
    from zxbasic.tools.editing.roles import tokens_of

    head = _HEAD.match(row)
    assert head is not None  # every part of the pattern is optional
    yield head.lastgroup or "other", head[0]
    text, done = row[head.end() :], 0
    for token in tokens_of(text) if text.strip() else ():
        style = "remark" if token.word == "REM" else _STYLE_OF_TOKEN.get(token.kind, "other")
        yield "other", text[done : token.start]
        yield style, text[token.start : token.end]
        done = token.end
    yield "other", text[done:]


def highlighted(row: str) -> StyleAndTextTuples:
    return [(f"class:{style}", text) for style, text in _pieces(row) if text]


def syntax_hint(before_cursor: str) -> str:
    """The forms of the statement that is being typed."""
    entry = None
    for style, text in _pieces(before_cursor):
        if text.upper() in (":", "THEN"):
            entry = None
        elif style == "keyword":
            entry = entry or manual.look_up(text)
    return entry.syntax if entry and not before_cursor.lstrip().startswith(".") else ""


class BasicLexer(Lexer):
    def lex_document(self, document: Document) -> Callable[[int], StyleAndTextTuples]:
        return lambda row: highlighted(document.lines[row])


class BasicCompleter(Completer):
    """Completes commands, their files and topics, the keywords that fit the place, and a program's names."""

    def __init__(
        self,
        commands: Mapping[str, str],
        variables: Callable[[], Iterable[str]],
        labels: Callable[[], Iterable[str]] = tuple,
        words: Callable[[], Mapping[str, str]] = dict,
    ) -> None:
        self._commands = commands
        self._variables, self._labels, self._words = variables, labels, words

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterable[Completion]:
        typed = document.current_line_before_cursor.lstrip()
        command, space, argument = typed.partition(" ")
        if command.startswith(".") and not space:
            return _matching(command, self._commands)
        if command in _FILE_COMMANDS:
            return PathCompleter(expanduser=True).get_completions(Document(argument), complete_event)
        if command == ".help":
            return _matching(argument, {name: "" for entry in manual.entries() for name in entry.names})
        if label := re.search(r"@\w*$", typed):
            return _matching(label[0], {f"@{name}": "label" for name in self._labels()})
        return self._basic(typed)

    def _basic(self, typed: str) -> Iterable[Completion]:
        word = _LAST_WORD.search(typed)
        if not word or highlighted(typed)[-1][0] in ("class:string", "class:remark"):
            return ()
        at_start = bool(_STATEMENT_START.search(typed[: word.start()]))
        choices = {} if at_start else {name.removesuffix(")"): "variable" for name in self._variables()}
        choices |= self._words()
        for keyword in sorted(_WORDS):
            if BY_WORD[keyword].fits(at_start) and (entry := manual.look_up(keyword)):
                choices[keyword] = entry.syntax
        return _matching(word[0], choices)


def _matching(typed: str, choices: Mapping[str, str]) -> Iterator[Completion]:
    start = typed.replace(" ", "").lower()
    for choice, meaning in choices.items():
        if choice.replace(" ", "").lower().startswith(start):
            yield Completion(choice, -len(typed), display_meta=meaning)
