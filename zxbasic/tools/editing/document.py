"""A listing that is being edited: its mistakes, and what each part of its text is."""

from collections.abc import Iterable, Iterator, Mapping
from typing import NamedTuple

from zxbasic.errors import Diagnostic, Fix, ListingError, Span
from zxbasic.source.cache import LineCache
from zxbasic.source.directives import is_assembly_file
from zxbasic.source.file_text import Edit, FileText, edited
from zxbasic.source.includes import FileReader, reader_for
from zxbasic.source.line_text import Comment
from zxbasic.source.numbering import HEAD
from zxbasic.source.rows import ends_in_backslash
from zxbasic.source.scanner import ScannedLine, Scanner
from zxbasic.source.tokeniser import Tokens, with_128_keywords
from zxbasic.tools.check import check_scan
from zxbasic.tools.editing.assembly import AssemblyWords
from zxbasic.tools.editing.comments import comment_tokens
from zxbasic.tools.editing.roles import read_tokens
from zxbasic.tools.editing.tokens import Symbol, Token, Word


class Place(NamedTuple):
    """Where a cursor is: before the character in this row and column, which count from 1."""

    file: str
    row: int
    column: int


class Document:
    """A listing with all that it includes. `update` reads again only the lines that have changed."""

    def __init__(
        self,
        text: str = "",
        file: str = "<text>",
        dialect: str | None = None,
        read_file: FileReader | None = None,
    ) -> None:
        self.file, self.dialect, self.read_file = file, dialect, read_file or reader_for(file)
        self._cache = LineCache()
        self._tokens: dict[int, tuple[Tokens, list[Token]]] = {}  # by the id of the scanner's tokens
        self.update(text)

    def update(self, text: str) -> None:
        """Take the main file's new text, and read its includes again."""
        refusals = []
        try:
            scanner = Scanner(text, self.file, self.dialect, self.read_file, self._cache)
        except ListingError as error:
            scanner, refusals = Scanner("", self.file, self.dialect, self.read_file), [error.diagnostic]
        self.scan, self._tokeniser = scanner.scan(), scanner.tokeniser
        self.escapes = scanner.tokeniser.escapes
        self.assembly = AssemblyWords(self.scan)
        self.diagnostics: list[Diagnostic] = refusals or check_scan(self.scan)
        kept = self._tokens
        self._tokens = {key: kept[key] for line in self.scan.lines if (key := id(line.tokens)) in kept}
        self._file_texts: dict[str, FileText] = {}

    def with_edits(self, edits: list[Edit]) -> "Document":
        """Another document, which is what this one would be after some edits."""
        texts: Mapping[str, str] = edited(self.scan.files, edits)

        def read_file(path: str) -> bytes | str:
            return texts.get(path) or self.read_file(path)

        return Document(texts[self.file], self.file, self.dialect, read_file)

    def file_text(self, file: str) -> FileText:
        """The text of one of the listing's files."""
        if file not in self._file_texts:
            self._file_texts[file] = FileText(self.scan.files.get(file, ""))
        return self._file_texts[file]

    def is_assembly(self, place: Place) -> bool:
        """Whether a cursor is in a row of assembly."""
        return (place.file, place.row) in self.assembly.rows or is_assembly_file(place.file)

    def fixes(self, span: Span) -> list[tuple[Diagnostic, Fix]]:
        """The fixes for the mistakes in the rows that a span touches."""
        return [
            (each, each.fix)
            for each in self.diagnostics
            if each.fix and each.span.file == span.file
            if each.span.row <= max(span.row, span.end_row) and span.row <= each.span.end_row
        ]

    def tokens(self, line: ScannedLine) -> list[Token]:
        """The tokens of a line's statements, after its defined words have been replaced."""
        key = id(line.tokens)
        if key not in self._tokens:
            self._tokens[key] = line.tokens, read_tokens(line.tokens, self.escapes)
        return self._tokens[key][1]

    def tokens_before(self, place: Place) -> tuple[str, list[Token]]:
        """The statements that lead up to a cursor, and their tokens.

        They are read afresh, because the scanner may take a row that is half typed for part of another line.
        """
        rows = self.file_text(place.file).rows[: place.row]
        text = rows.pop()[: place.column - 1]
        while rows and ends_in_backslash(rows[-1]):
            text = rows.pop().rstrip()[:-1] + text
        text = HEAD.sub("", text, count=1)
        return text, self._read_basic(text)

    def lines_at(self, place: Place) -> Iterator[ScannedLine]:
        for line in self.scan.lines:
            if line.origin.row <= place.row <= line.origin.last_row and line.origin.file == place.file:
                yield line

    def words(self, file: str | None = None) -> list[Word]:
        """Every word of one file, or of them all, in order. This is what an editor colours."""
        lines = (line for line in self.scan.lines if file in (None, line.origin.file))
        return [word for word in self._words_with(lines) if file in (None, word.span.file)]

    def uses(self, symbol: Symbol) -> list[Word]:
        """The words that stand for a symbol, in all the files, with its definitions."""

        def may_use(line: ScannedLine) -> bool:
            if line.origin.expansions or symbol.name == str(line.number):
                return True
            return any(token.symbol == symbol or token.parts for token in self.tokens(line))

        return [word for word in self._words_with(filter(may_use, self.scan.lines)) if word.symbol == symbol]

    def word_at(self, place: Place) -> Word | None:
        """The word under a cursor. At the border of two, a name is preferred to a punctuation mark."""
        words = [*self._label_definitions()]
        for line in self.lines_at(place):
            words += self.line_words(line)
        for comment in self.scan.comments:
            words += self._comment_words(comment) if comment[:2] == place[:2] else ()
        if row := self.assembly.rows.get((place.file, place.row)):
            words += self.assembly.words(row)
        touching = [
            word
            for word in words
            if word.span.file == place.file and word.span[1:3] <= place[1:] <= word.span[3:]
        ]
        return max(touching, key=lambda word: (word.kind != "operator", word.span), default=None)

    def line_words(self, line: ScannedLine) -> Iterator[Word]:
        """A line's number and its statements, as they are written."""
        origin = line.origin
        if line.digits and not origin.expansion_at(line.digits[0]):
            yield Word(origin.span(*line.digits), "line", b"", Symbol("line", str(line.number)), True)
        for expansion in origin.expansions:
            word = origin.written[expansion.written_start : expansion.written_end]
            yield Word(origin.span(expansion.start, expansion.end), "define", b"", Symbol("define", word))
        for kind, start, end, codes, symbol, is_definition, _ in _flattened(self.tokens(line)):
            start, end = start + line.start, end + line.start
            if not (origin.expansions and (origin.expansion_at(start) or origin.expansion_at(end - 1))):
                yield Word(origin.span(start, end), kind, codes, symbol, is_definition)

    def _words_with(self, lines: Iterable[ScannedLine]) -> list[Word]:
        """The words of some lines, and of all that is not a line. A file included twice counts once."""
        words = [*self._label_definitions()]
        for line in lines:
            words += self.line_words(line)
        for comment in self.scan.comments:
            words += self._comment_words(comment)
        for row in self.assembly.rows.values():
            words += self.assembly.words(row)
        by_span = {word.span: word for word in words}
        return [by_span[span] for span in sorted(by_span)]

    def _label_definitions(self) -> Iterator[Word]:
        for name, label in self.scan.labels.items():
            yield Word(label.span, "label", b"", Symbol("label", name), is_definition=True)

    def _comment_words(self, comment: Comment) -> Iterator[Word]:
        tokens = _flattened(comment_tokens(comment, self.scan.defines, self._read_basic))
        for kind, start, end, codes, symbol, is_definition, _ in tokens:
            span = Span(comment.file, comment.row, start + 1, comment.row, end + 1)
            yield Word(span, kind, codes, symbol, is_definition)

    def _read_basic(self, text: str) -> list[Token]:
        return read_tokens(with_128_keywords(text, self._tokeniser.first_reading(text)), self.escapes)


def _flattened(tokens: list[Token]) -> Iterator[Token]:
    """Some tokens, with each string and REM split around the escapes, labels and names in it."""
    for token in tokens:
        if not token.parts:
            yield token
            continue
        done = token.start
        for part in token.parts:
            if part.start > done:
                yield Token(token.kind, done, part.start)
            yield part
            done = part.end
        if done < token.end:
            yield Token(token.kind, done, token.end)
