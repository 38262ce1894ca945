"""Reads every line of a listing, and notes each mistake without stopping at it.

The steps are: lay out the rows of each file as lines and comments, put included files in place, expand
defined words, read the assets, number the lines, and tokenise each of them.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from zxbasic.errors import Diagnostic, FileError, Fix, ListingError, Severity, Span, printable
from zxbasic.language.basic_128 import FORMAT_WITH_SPEED, uses_in_line
from zxbasic.language.charset import NUMBER_MARK
from zxbasic.language.lines import HIDDEN_SIZE, join_line, split_statements
from zxbasic.source import directives
from zxbasic.source.asset_reader import AssetReader
from zxbasic.source.assets import NO_ASSETS, AssemblyMap, Assets
from zxbasic.source.cache import LineCache
from zxbasic.source.defines import DefinedWords, Defines
from zxbasic.source.dialects import DIALECTS, detect, other_basic, shows_other_basic
from zxbasic.source.escapes import ASSEMBLY_LABEL, Escapes
from zxbasic.source.extensions import store_with_interface_1
from zxbasic.source.includes import FileReader, ListingText
from zxbasic.source.line_text import Comment, LineText
from zxbasic.source.numbering import Label, LineNumbers, NumberedLine
from zxbasic.source.odd_names import foreign_words, keywords_in_names, misused_addresses
from zxbasic.source.rows import is_statement, split_rows
from zxbasic.source.tokeniser import RAW, Note, Tokeniser, Tokens
from zxbasic.source.words import Vocabulary, survey, without_text

if TYPE_CHECKING:
    from zxbasic.z80.assembler import AssembledProgram

LONGEST_LINE = 0xFFFE  # bytes, so that its length with ENTER fits in two

_TOO_FEW_TO_JUDGE = 3  # lines: a text this short is never taken for prose


class ScannedLine(NamedTuple):
    """One line of a listing. Either `body` holds it as stored, or `error` says why it is refused."""

    number: int | None
    digits: tuple[int, int] | None  # the start and end of its number in `origin.text`, if that is written
    origin: LineText
    start: int  # the index in `origin.text` at which the statements start
    tokens: Tokens
    error: Diagnostic | None = None

    @property
    def typed(self) -> bytes:
        return self.tokens.typed

    @property
    def body(self) -> bytes | None:
        return None if self.error else self.tokens.body

    def text_range(self, start: int, end: int | None = None) -> tuple[int, int]:
        """The indexes in `origin.text` of what gave `typed[start:end]`, or else of the word at `start`."""
        first, last = (self.start + index for index in self.tokens.text_range(start))
        if end is not None:
            last = first + len(self.origin.text[first : self.start + self.tokens.text_range(end)[0]].rstrip())
        return first, last

    def span(self, start: int, end: int | None = None) -> Span:
        """Where in the file `typed[start:end]` was written, or else the word at `start`."""
        return self.origin.span(*self.text_range(start, end))

    def typed_offset(self, offset: int) -> int:
        """The offset in `typed` for one in `body`, where each number is followed by its hidden form."""
        typed = self.typed
        body, stored, count = self.body or typed, 0, 0
        while stored < min(offset, len(body)):
            if body[stored] == NUMBER_MARK and typed[count : count + 1] != body[stored : stored + 1]:
                stored += HIDDEN_SIZE
            else:
                stored, count = stored + 1, count + 1
        return count

    def statement_range(self, statement: int) -> tuple[int, int] | None:
        """The indexes in `origin.text` of a statement, counted from 1 as in a report."""
        statements = split_statements(self.body or self.typed)
        if not 1 <= statement <= len(statements):
            return None
        return self.text_range(*map(self.typed_offset, statements[statement - 1]))

    def diagnostic(self, note: Note, severity: Severity = "warning") -> Diagnostic:
        start = self.start + note.start
        fix = None
        if note.insertion:
            fix = Fix(f"Insert {note.insertion.strip()}", self.origin.span(start, start), note.insertion)
        return Diagnostic(
            note.message, self.origin.span(start, self.start + note.end), severity, note.hint, fix
        )


class Scan(NamedTuple):
    """All that a listing holds, mistakes included."""

    lines: list[ScannedLine]  # in the order written
    diagnostics: list[Diagnostic]  # every warning and error, by file and row
    labels: dict[str, Label]
    defines: dict[str, Comment]  # each defined word, and its `#define`
    words: DefinedWords  # the text that each has at the end of the listing
    comments: list[Comment]
    files: dict[str, str]  # the text of each, the main one first; that of a missing file is empty
    variables: bytes
    autostart: int | None
    assets: Assets
    assembly: AssemblyMap
    assembled: "AssembledProgram | None"  # with the place of each assembly label and of its uses, for editors
    paces: Mapping[int, int] = {}  # by line, from `#pace`

    @property
    def program_lines(self) -> dict[int, ScannedLine]:
        """The lines that no later one replaces or deletes, in the order of their numbers."""
        latest = {line.number: line for line in self.lines if line.number is not None}
        return {number: latest[number] for number in sorted(latest) if latest[number].tokens.pieces}

    def use_of_128k(self, is_typed: bool) -> Diagnostic | None:
        """The first error that this would have on a 48K.

        Raw lines are stored unchecked, and so are a file's statements for Interface 1, so neither counts.
        """
        for line in self.lines:
            for statement, name in uses_in_line(line.body or b""):
                if line.tokens.pieces[0] != RAW and (is_typed or name != FORMAT_WITH_SPEED):
                    span = line.origin.span(*line.statement_range(statement) or ())
                    return Diagnostic(f"{name} is 128 BASIC", span, "error", "the 48K was chosen")
        return None


class Scanner:
    """Reads one text. `is_typed` is for text from the prompt, and the arguments after it say what exists.

    `names` are variables, `labels` are those of lines, `addresses` those of assembly, and `words` defined.
    """

    def __init__(
        self,
        text: str,
        file: str,
        dialect: str | None,
        read_file: FileReader | None,
        cache: LineCache | None = None,
        is_typed: bool = False,
        names: Iterable[str] = (),
        labels: Mapping[str, int] | None = None,
        addresses: Mapping[str, int] | None = None,
        assets: Assets = NO_ASSETS,
        words: Mapping[str, str] = {},
    ) -> None:
        if dialect not in (None, *DIALECTS):
            raise FileError(printable(f"there is no dialect {dialect!r}: choose from {', '.join(DIALECTS)}"))
        self.listing = listing = ListingText(text, file, read_file, is_typed)
        self._is_typed, self._has_refused = is_typed, False
        survey_lines = cache.survey if cache else survey
        self._defines = Defines(listing, survey_lines, words)
        is_basin = dialect == "basin" or (dialect is None and directives.has_basin_header(listing.comments))
        self.numbers = LineNumbers(listing, is_basin)
        self._labels = {**(labels or {}), **{name: label.line for name, label in self.numbers.labels.items()}}
        self._diagnostics = [*listing.diagnostics, *self._defines.diagnostics, *self.numbers.warnings]
        reader = AssetReader(listing, self._defines, assets, addresses or {})
        self._assets, self._assembled = reader.assets, reader.assembly.program if reader.assembly else None
        self._assembly = reader.assembly.map if reader.assembly else AssemblyMap()
        self._diagnostics += reader.diagnostics

        statements = [line.statements for line in self.numbers.lines]
        self._addresses = _addresses_named(
            statements, {**(addresses or {}), **self._assembly.labels}, self._labels
        )
        dialect = dialect or self._detect(statements, expects_escapes=is_basin or bool(self._labels))
        self._vocabulary = Vocabulary(
            survey_lines(statements), [*names, *directives.variable_names(listing.comments)]
        )
        self.tokeniser = Tokeniser(self._vocabulary, Escapes(dialect, self._labels, self._addresses))
        self._cache = cache or LineCache()
        self._cache.prepare(statements, dialect, self._vocabulary, self._addresses | self._labels)
        if cache:
            _ = self._other_basic  # slow the first time, so do not leave it to an editor's first mistake

    def scan(self) -> Scan:
        """Read every line, whatever mistakes there are."""
        return self._finish([self._read_line(line) for line in self.numbers.lines])

    def scan_strictly(self) -> Scan:
        """Read every line, but raise ListingError at the first mistake."""
        self._raise_any_error(self._diagnostics)
        if not self._is_typed:
            self._refuse_prose()
        lines = []
        for line in map(self._read_line, self.numbers.lines):
            if line.error:
                raise self._exception(line.error)
            lines.append(line)
        scan = self._finish(lines)
        self._raise_any_error(scan.diagnostics)
        return scan

    def program(self, scan: Scan) -> bytes:
        """The program area. With `#verbatim`, it has the lines and the `#bytes` in the order written."""
        if not self.listing.is_verbatim:
            return b"".join(
                join_line(number, line.body or b"") for number, line in scan.program_lines.items()
            )
        lines = {line.origin: join_line(line.number or 0, line.body or b"") for line in scan.lines}
        raw = directives.raw_bytes(scan.comments, directives.BYTES)
        items = self.listing.items
        return b"".join(
            raw.get(item, b"") if isinstance(item, Comment) else lines.get(item, b"") for item in items
        )

    def _raise_any_error(self, diagnostics: list[Diagnostic]) -> None:
        for diagnostic in diagnostics:
            if diagnostic.severity == "error":
                raise self._exception(diagnostic)

    def _exception(self, mistake: Diagnostic) -> ListingError:
        rows = split_rows(self.listing.files[mistake.span.file])
        return ListingError.of(mistake, rows[mistake.span.row - 1])

    def _refuse_prose(self) -> None:
        """Refuse text that is not BASIC at all. To report a syntax error in its first line would mislead."""
        lines = self.numbers.lines
        like_basic = sum(line.digits is not None or is_statement(line.statements) for line in lines)
        if len(lines) > max(_TOO_FEW_TO_JUDGE, 4 * like_basic):
            cause = "this is not a listing: hardly a line starts with a number or a command"
            raise self._exception(Diagnostic(cause, lines[0].origin.span(), "error", self._other_basic))

    def _detect(self, statements: list[str], expects_escapes: bool) -> str:
        expects_escapes |= any(
            comment.text.startswith("#udg ") or comment.text.strip() == directives.ESCAPES
            for comment in self.listing.comments
        )
        guess = detect(statements, expects_escapes)
        if guess.doubt:
            origin = next(line.origin for line in self.numbers.lines if guess.sample in line.statements)
            start = origin.text.index(guess.sample)
            self._diagnostics.append(Diagnostic(guess.doubt, origin.span(start, start + len(guess.sample))))
        return guess.dialect

    def _read_line(self, numbered: NumberedLine) -> ScannedLine:
        text = numbered.statements
        if (tokens := self._cache.tokens.get(text)) is None:
            tokens = self._cache.tokens[text] = self._tokenise(text)
        line = ScannedLine(numbered.number, numbered.digits, numbered.origin, numbered.start, tokens)
        self._diagnostics += map(line.diagnostic, tokens.warnings)
        mistake = tokens.mistake
        if self._addresses and not mistake:
            mistake = next(misused_addresses(tokens, self._addresses, self._labels), None)
        if numbered.problem:
            start, end = numbered.digits or (numbered.start, len(numbered.origin.text))
            mistake = Note(start - numbered.start, end - numbered.start, numbered.problem)
        if mistake is None:
            return line
        # A sign of another BASIC elsewhere in the listing is worth giving only with the first mistake.
        foreign = other_basic(line.origin.text) or (None if self._has_refused else self._other_basic)
        self._has_refused = True
        meaning = _meaning_at(line.origin, line.start + mistake.start) if self._is_typed else None
        hint = "; ".join(filter(None, (meaning, mistake.hint, foreign))) or None
        return line._replace(error=line.diagnostic(mistake._replace(hint=hint), "error"))

    def _tokenise(self, text: str) -> Tokens:
        tokens = self.tokeniser.read(text) if text else Tokens([], [], b"")
        warnings = list(foreign_words(text, tokens, self._vocabulary))
        if tokens.mistake and not self._is_typed and (stored := store_with_interface_1(tokens.typed)):
            warnings.append(Note(0, len(text), "a statement here needs Interface 1, and will give a report"))
            tokens = tokens._replace(body=stored, mistake=None)
        if len(tokens.body or b"") > LONGEST_LINE:
            tokens = tokens._replace(
                mistake=Note(0, len(text), f"a line may take at most {LONGEST_LINE:,} bytes")
            )
        return tokens._replace(warnings=(*tokens.warnings, *warnings)) if warnings else tokens

    @cached_property
    def _other_basic(self) -> str | None:
        headers = [comment.text for comment in self.listing.comments if comment.text.startswith("#include")]
        return other_basic(
            "\n".join([*headers, *filter(shows_other_basic, (line.text for line in self.listing.lines))])
        )

    def _finish(self, lines: list[ScannedLine]) -> Scan:
        comments, diagnostics = self.listing.comments, self._diagnostics
        diagnostics += [line.error for line in lines if line.error]
        diagnostics += directives.near_misses(comments)
        tokens = [line.tokens for line in lines]
        for index, note in keywords_in_names(tokens, self._vocabulary, is_whole_program=not self._is_typed):
            diagnostics.append(lines[index].diagnostic(note))
        variables, autostart = b"", None
        if self._is_typed:
            diagnostics += directives.skipped_when_typed(comments, has_lines=bool(lines or self._assembled))
        else:
            variables = directives.read_variables(comments, diagnostics)
            autostart = directives.read_autostart(
                comments, self._labels, self.numbers.line_after, diagnostics
            )
            diagnostics += () if self.listing.is_verbatim else _lost_lines(lines)
        files = self.listing.files
        names = self.numbers.labels, self._defines.definitions, self._defines.words
        memory = self._assets, self._assembly, self._assembled
        scan = Scan(lines, diagnostics, *names, comments, files, variables, autostart, *memory)
        if not self._is_typed:
            paces = directives.read_paces(comments, self._labels, scan.program_lines, diagnostics)
            scan = scan._replace(paces=paces)
        if self._assets.ramtop:
            diagnostics += self._assets.overlaps_with_program(len(self.program(scan)) + len(variables))
        return scan._replace(diagnostics=in_file_order(dict.fromkeys(diagnostics), files))


def _meaning_at(line: LineText, index: int) -> str | None:
    """What a defined word at this place stands for. Someone at the prompt cannot see its `#define`."""
    if not (use := line.expansion_at(index)):
        return None
    word, text = line.written[use.written_start : use.written_end], line.text[use.start : use.end]
    return f"{word} is defined as {text[:40]}"


def _addresses_named(
    statements: list[str], assembly: Mapping[str, int], labels: Mapping[str, int]
) -> dict[str, int]:
    """The value of each assembly label, system variable or ROM routine that stands after an `@`."""
    texts = [text for text in statements if "@" in text]
    names = {label[1:] for text in texts for label in re.findall(ASSEMBLY_LABEL, text)}
    named = {name: assembly[name] for name in names if name in assembly}
    if others := {name for name in names if name.isupper() and name not in named and name not in labels}:
        from zxbasic.z80.names import PREDEFINED

        code = "\n".join(without_text(text) for text in texts if not text.startswith(RAW))
        others &= {label[1:] for label in re.findall(ASSEMBLY_LABEL, code)}
        named |= {name: PREDEFINED[name] for name in others if name in PREDEFINED}
    return named


def _lost_lines(lines: list[ScannedLine]) -> Iterator[Diagnostic]:
    """Warnings for lines that a repeated number replaces or a bare number deletes, as in the editor."""
    program: dict[int, ScannedLine] = {}
    for line in lines:
        if line.number is None:
            continue
        earlier, is_bare = program.pop(line.number, None), not line.tokens.pieces
        if earlier:
            fate = "has no statements, and deletes the earlier one" if is_bare else "replaces the earlier one"
            if earlier.origin.file != line.origin.file:
                fate += f", at {earlier.origin.file}:{earlier.origin.row}"
            yield Diagnostic(f"line {line.number} {fate}", line.origin.span())
        elif is_bare:
            yield Diagnostic(f"line {line.number} has no statements, and was skipped", line.origin.span())
        if not is_bare:
            program[line.number] = line


def in_file_order(diagnostics: Iterable[Diagnostic], files: Iterable[str]) -> list[Diagnostic]:
    ranks = {file: rank for rank, file in enumerate(files)}
    return sorted(diagnostics, key=lambda each: (ranks[each.span.file], each.span.row, each.span.column))


def scan(
    text: str,
    file: str = "<text>",
    dialect: str | None = None,
    read_file: FileReader | None = None,
    cache: LineCache | None = None,
) -> Scan:
    """Every line of a listing, bad ones included. Raises ListingError only if the text is too large."""
    return Scanner(text, file, dialect, read_file, cache).scan()
