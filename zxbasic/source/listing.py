"""Reading a whole listing, or lines typed at the prompt."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from zxbasic.errors import FileError, ListingError, printable
from zxbasic.language.charset import NUMBER_MARK
from zxbasic.language.lines import HIDDEN_SIZE, LAST_LINE, join_line
from zxbasic.source import directives
from zxbasic.source.dialects import DIALECTS, detect, other_basic
from zxbasic.source.escapes import Escapes
from zxbasic.source.extensions import store_with_interface_1
from zxbasic.source.layout import Layout, listing_layout, typed_layout
from zxbasic.source.line_text import Source
from zxbasic.source.rows import is_statement, split_rows
from zxbasic.source.tokeniser import Problem, Tokeniser, Tokens
from zxbasic.source.words import SPELLINGS, Vocabulary, without_text

LARGEST_LISTING = 2_000_000  # characters
LONGEST_LINE = 0xFFFE  # bytes, so that its length with ENTER fits in two

_FEW_LINES = 3
_FIRST_NUMBER, _STEP = 10, 2  # how zmakebas numbers a listing that has no numbers
_HEAD = r"\s*(?P<number>[0-9]+)?>?\s*(?:@(?P<label>[^\s:]+):\s*)?"
_FOREIGN_OPERATOR = r"(?i)\b([a-z][a-z0-9]*) +(MOD|XOR|DIV|ELSE) +(\w+)"
_AFTER_A_NAME = ("THEN", "TO", "STEP", "AND", "OR")


class Listing(NamedTuple):
    """A program read from text: its program area, and its variables area without the end marker."""

    program: bytes
    variables: bytes
    autostart: int | None
    warnings: list[str]


class Entry(NamedTuple):
    """A typed line. With no number it is a direct command; with no body it deletes its line."""

    number: int | None
    body: bytes


class Typed(NamedTuple):
    entries: list[Entry]
    warnings: list[str]


class ScannedLine(NamedTuple):
    """One line of a listing. Either `body` holds it as stored, or `error` says why it is refused."""

    number: int | None
    number_at: tuple[int, int, int] | None  # the row, column and length of its number, if that is written
    typed: bytes
    body: bytes | None
    error: ListingError | None
    source: Source
    start: int  # the index in the source's text at which the tokens start
    tokens: Tokens

    def place(self, offset: int) -> tuple[int, int]:
        """The row and column in the file, both from 1, of the byte at `offset` in `typed`."""
        return self.source.place(self.start + self.tokens.position(offset))

    def place_stored(self, offset: int) -> tuple[int, int]:
        """The same for an offset in `body`, where numbers are followed by their hidden form."""
        body, stored, typed = self.body or self.typed, 0, 0
        while stored < min(offset, len(body)):
            if body[stored] == NUMBER_MARK and self.typed[typed : typed + 1] != body[stored : stored + 1]:
                stored += HIDDEN_SIZE
            else:
                stored, typed = stored + 1, typed + 1
        return self.place(typed)


class Scan(NamedTuple):
    lines: list[ScannedLine]
    warnings: list[str]


class _Head(NamedTuple):
    """What stands before a line's statements."""

    source: Source
    number: int | None
    digits: tuple[int, int] | None
    start: int

    @property
    def statements(self) -> str:
        return self.source.text[self.start :]


class _Reader:
    """Reads the lines of one text."""

    def __init__(
        self, text: str, file: str, dialect: str | None, names: Iterable[str] = (), is_typed: bool = False
    ) -> None:
        if dialect not in (None, *DIALECTS):
            raise FileError(printable(f"there is no dialect {dialect!r}: choose from {', '.join(DIALECTS)}"))
        if len(text) > LARGEST_LISTING:
            raise ListingError(file, 1, 1, f"a listing may have at most {LARGEST_LISTING:,} characters")
        self._file, self._rows = file, split_rows(text)
        self._is_typed, self._has_refused = is_typed, False
        self.is_verbatim = not is_typed and directives.VERBATIM in map(str.strip, self._rows)
        self.layout: Layout = (typed_layout if is_typed or self.is_verbatim else listing_layout)(self._rows)
        self.notes = self.layout.notes
        self.labels: dict[str, int] = {}
        self._heads = list(self._read_heads())
        statements = [head.statements for head in self._heads]
        escapes = Escapes(dialect or self._detect(statements), self.labels or None)
        names = [*names, *directives.variable_names(self.layout)]
        self._vocabulary = Vocabulary("\n".join(statements), names)
        self._tokeniser = Tokeniser(self._vocabulary, escapes)

    def lines(self) -> Iterator[ScannedLine]:
        return map(self._read_line, self._heads)

    def good_lines(self) -> Iterator[tuple[ScannedLine, bytes]]:
        for line in self.lines():
            if line.error:
                raise line.error
            yield line, line.body or b""

    def refuse_prose(self) -> None:
        """A syntax error in the first line would be no help to someone who has named the wrong file."""
        statements = sum(head.digits is not None or is_statement(head.statements) for head in self._heads)
        if len(self._heads) > max(_FEW_LINES, 4 * statements):
            row = self._heads[0].source.row
            cause = "this is not a listing: hardly a line starts with a number or a command"
            raise ListingError(self._file, row, 1, cause, self._rows[row - 1], self._other_basic)

    def warnings(self) -> list[str]:
        return [printable(f"{self._file}:{row}: {note}") for row, note in sorted(set(self.notes))]

    def _detect(self, statements: list[str]) -> str:
        guess = detect(statements)
        if guess.doubt:
            self.notes.append((self._heads[guess.line].source.row, guess.doubt))
        return guess.dialect

    def _read_heads(self) -> Iterator[_Head]:
        """Give each line its number, and each label the number of the line that follows it."""
        following, waiting = _FIRST_NUMBER, []
        for source in self.layout.lines:
            head = re.match(_HEAD, source.text)
            assert head is not None  # every part of the pattern is optional
            waiting += [(head["label"], source.row)] if head["label"] else []
            if head["label"] and not head["number"] and head.end() == len(source.text):
                continue
            if head["number"]:
                number: int | None = int(head["number"].lstrip("0")[:9] or 0)
            else:
                number = None if self._is_typed or self.layout.numbered else following
            if number is not None:
                self._define(waiting, number)
                following = number + _STEP
            yield _Head(source, number, head.span("number") if head["number"] else None, head.end())
        self._define(waiting, following)

    def _define(self, labels: list[tuple[str, int]], number: int) -> None:
        for label, row in labels:
            if self.labels.setdefault(label, number) != number:
                self.notes.append((row, f"the label @{label} is defined again; the first one counts"))
        labels.clear()

    def _read_line(self, head: _Head) -> ScannedLine:
        source = head.source
        tokens = self._tokeniser.read(head.statements) if head.statements else Tokens([], [], b"")
        self.notes += [(source.row, note) for note in self._tokeniser.notes if head.statements]
        self._note_foreign_operator(head)
        if tokens.problem and not self._is_typed and (stored := store_with_interface_1(tokens.typed)):
            self.notes.append((source.row, "a statement here needs Interface 1, and will give a report"))
            tokens = tokens._replace(body=stored, problem=None)
        problem = self._number_problem(head) or tokens.problem or _length_problem(tokens)
        error = self._error(head, problem) if problem else None
        number_at = (source.row, head.digits[0] + 1, head.digits[1] - head.digits[0]) if head.digits else None
        body = None if error else tokens.body
        return ScannedLine(head.number, number_at, tokens.typed, body, error, source, head.start, tokens)

    def _note_foreign_operator(self, head: _Head) -> None:
        """The ROM ignores spaces in names, so it takes `a MOD b` for a variable."""
        if not re.search(_FOREIGN_OPERATOR, head.statements):
            return
        for before, word, after in re.findall(_FOREIGN_OPERATOR, without_text(head.statements)):
            is_operand = before.upper() not in (*SPELLINGS, "SUB") and after.upper() not in _AFTER_A_NAME
            if is_operand and not self._vocabulary.is_assigned(before + word + after):
                self.notes.append(
                    (head.source.row, f"{word} is not a keyword, and was read as part of a name")
                )

    def _number_problem(self, head: _Head) -> Problem | None:
        if head.number is None:
            return Problem(0, "this line has no line number") if self.layout.numbered else None
        if head.number <= (0xFFFF if self.is_verbatim else LAST_LINE):
            return None
        position = head.digits[0] - head.start if head.digits else 0
        return Problem(position, f"line numbers go up to {LAST_LINE}")

    def _error(self, head: _Head, problem: Problem) -> ListingError:
        row, column = head.source.place(head.start + problem.position)
        foreign = other_basic(head.source.text) or (None if self._has_refused else self._other_basic)
        self._has_refused = True  # a sign elsewhere in the file is worth saying only once
        hint = "; ".join(filter(None, (problem.hint, foreign))) or None
        return ListingError(self._file, row, column, problem.cause, self._rows[row - 1], hint)

    @cached_property
    def _other_basic(self) -> str | None:
        includes = [line for line in self.layout.comments if line.text.startswith(("#include", "#define"))]
        return other_basic("\n".join(line.text for line in includes + self.layout.lines))


def _length_problem(tokens: Tokens) -> Problem | None:
    if len(tokens.body or b"") <= LONGEST_LINE:
        return None
    return Problem(0, f"a line may take at most {LONGEST_LINE:,} bytes")


def scan(text: str, file: str, dialect: str | None = None) -> Scan:
    """Every line of a listing in the order written, bad ones included."""
    reader = _Reader(text, file, dialect)
    lines = list(reader.lines())
    if not reader.is_verbatim:
        _edit(reader, [(line, line.typed) for line in lines])
    return Scan(lines, reader.warnings())


def read_typed(text: str, file: str = "<text>", names: Iterable[str] = ()) -> Typed:
    """Lines as typed at the prompt. `names` are variables that exist already. Raises ListingError."""
    reader = _Reader(text, file, "zmakebas", names, is_typed=True)
    entries = [Entry(line.number, body) for line, body in reader.good_lines()]
    directives.note_ignored(reader.layout)
    return Typed(entries, reader.warnings())


def read_listing(text: str, file: str = "<text>", dialect: str | None = None) -> Listing:
    """The program in a listing. Raises ListingError at the first bad line."""
    reader = _Reader(text, file, dialect)
    reader.refuse_prose()
    lines = list(reader.good_lines())
    if reader.is_verbatim:
        areas = {line.source.row: join_line(line.number or 0, body) for line, body in lines}
        areas |= directives.raw_bytes(reader.layout, directives.BYTES)
        program = b"".join(area for _, area in sorted(areas.items()))
    else:
        program = b"".join(join_line(number, body) for number, body in sorted(_edit(reader, lines).items()))
    if lines and not lines[0][0].number_at and not reader.labels:
        reader.notes.append((lines[0][0].source.row, "no line numbers: lines were numbered 10, 12, 14..."))
    variables = directives.read_variables(reader.layout)
    autostart = directives.read_autostart(reader.layout, reader.labels)
    return Listing(program, variables, autostart, reader.warnings())


def _edit(reader: _Reader, lines: list[tuple[ScannedLine, bytes]]) -> dict[int, bytes]:
    """What the editor is left with: a repeated number replaces its line, and a bare one deletes it."""
    program: dict[int, bytes] = {}
    for line, body in lines:
        number, row = line.number, line.source.row
        if number is None:
            continue
        is_bare = not line.tokens.pieces
        if number in program:
            fate = "has no statements, and deletes the earlier one" if is_bare else "replaces the earlier one"
            reader.notes.append((row, f"line {number} {fate}"))
        elif is_bare:
            reader.notes.append((row, f"line {number} has no statements, and was skipped"))
        program[number] = body
        if is_bare:
            del program[number]
    return program
