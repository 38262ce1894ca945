"""What may be typed at a cursor: keywords, variables, labels, escapes, directives and assembly."""

import re
from collections.abc import Iterator
from itertools import chain
from string import ascii_lowercase
from typing import NamedTuple

from zxbasic.errors import Span
from zxbasic.language.charset import FIRST_BLOCK, to_unicode
from zxbasic.language.keywords import BY_WORD
from zxbasic.machine.memory import UDG_COUNT
from zxbasic.source import directives
from zxbasic.source.escapes import Escapes
from zxbasic.source.rows import is_comment
from zxbasic.tools import manual
from zxbasic.tools.editing.document import Document, Place
from zxbasic.tools.editing.roles import takes_line_number
from zxbasic.tools.editing.tokens import Symbol, Token, TokenKind, split_at_statements
from zxbasic.z80.instructions import MNEMONICS
from zxbasic.z80.lexer import DIRECTIVES, RESERVED, pieces_of
from zxbasic.z80.names import PREDEFINED

_LAST_WORD = r"(?:(?<![\w$])(?:go|def) +[a-z]*|[a-z_]\w*\$?)?$"
_LAST_LABEL = r"(?<!\\)@[^\s:;,()\"+*/=<>]*$"
_LAST_ESCAPE = r"(?<!\\)(?:\\\\)*(\\(?:\{[^{}\"]*|[.':])?)$"
_LAST_BRACES = r"(\{[^{}\"]*)$"
_BEFORE_A_NAME = ("LET", "FOR", "NEXT", "DIM", "READ", "FN")
_CONTROLS = {"ink": 8, "paper": 8, "flash": 2, "bright": 2, "over": 2}  # and how many values each has
_LONGEST_WORD = 100


class Choice(NamedTuple):
    """`documentation` is Markdown."""

    text: str
    kind: TokenKind
    detail: str = ""
    documentation: str = ""


class Completions(NamedTuple):
    """A choice takes the place of `span`. The editor narrows them down to those that match its text."""

    span: Span
    choices: list[Choice]


def complete(document: Document, place: Place) -> Completions:
    row = document.file_text(place.file).text_of(Span(place.file, place.row, 1, place.row, place.column))
    typed, choices = _choices(document, place, row)
    return Completions(Span(place.file, place.row, place.column - len(typed), *place[1:]), list(choices))


def _choices(document: Document, place: Place, row: str) -> tuple[str, Iterator[Choice]]:
    """The part of a word that has been typed, and what it may become."""
    ending = row[-_LONGEST_WORD:]
    if document.is_assembly(place) and not is_comment(row):
        word = re.findall(r"[\w.?@$#]*$", ending)[0]
        return word, _assembly_words(document, row[: len(row) - len(word)])
    if label := re.search(_LAST_LABEL, ending):
        return label[0], chain(_labels(document), _addresses(document, "@"))
    if is_comment(row):
        return (row.lstrip(), _directives()) if re.fullmatch(r"\s*#[a-z]*", row) else ("", iter(()))
    text, tokens = document.tokens_before(place)
    if tokens and _is_open_text(tokens[-1], text):
        has_braces = document.escapes.dialect in ("bas2tap", "skoolkit")
        escape = re.search(_LAST_BRACES if has_braces else _LAST_ESCAPE, ending)
        return (escape[1], _escapes(document)) if escape else ("", iter(()))
    word = re.findall(_LAST_WORD, ending, re.I | re.A)[0]
    if not word and ending[-1:].isdigit():
        return "", iter(())
    earlier = [token for token in tokens if token.end <= len(text) - len(word)]
    return word, _words(document, list(split_at_statements(earlier))[-1])


def _is_open_text(token: Token, text: str) -> bool:
    return token.kind == "comment" or (token.kind == "string" and text.count('"', token.start) % 2 == 1)


def _words(document: Document, statement: list[Token]) -> Iterator[Choice]:
    """`statement` is the part that stands before the word."""
    before = statement[-1].word if statement else ""
    if takes_line_number(before):
        yield from _labels(document)
    elif before in ("USR", "PEEK", "POKE"):
        yield from _addresses(document, "@")
    for symbol in _names(document, statement) if statement else ():
        if symbol.kind == "function":
            yield Choice(symbol.name if before == "FN" else str(symbol), "function", "function")
        elif before != "FN":
            yield Choice(symbol.name + "(" * (symbol.kind == "array"), symbol.kind, symbol.kind)
    for word, comment in document.scan.defines.items():
        yield Choice(word, "define", comment.text.strip())
    for word in sorted(BY_WORD) if before not in _BEFORE_A_NAME else ():
        is_tape_form = word == "DATA" and statement and statement[0].word in ("SAVE", "LOAD", "VERIFY")
        if word[0].isalpha() and (BY_WORD[word].fits(at_start=not statement) or is_tape_form):
            entry = manual.look_up(word)
            yield Choice(word, "keyword", entry.syntax if entry else "", entry.text if entry else "")


def _names(document: Document, statement: list[Token]) -> list[Symbol]:
    """The names that the program defines, as first written, and the parameters of this DEF FN."""
    names: dict[Symbol, Symbol] = {}
    for line in document.scan.lines:
        for token in document.tokens(line):
            if token.is_definition and token.symbol and token.kind != "parameter":
                written = line.origin.text[line.start + token.start : line.start + token.end]
                names.setdefault(token.symbol, token.symbol._replace(name=written))
    for name in directives.variable_names(document.scan.comments):
        names.setdefault(Symbol("variable", name.lower()), Symbol("variable", name))
    parameters = [token.symbol for token in statement if token.symbol and token.kind == "parameter"]
    for parameter in parameters:
        names[Symbol("variable", parameter.name)] = parameter
    return list(names.values())


def _labels(document: Document) -> Iterator[Choice]:
    for name, label in document.scan.labels.items():
        yield Choice(f"@{name}", "label", f"line {label.line}")


def _addresses(document: Document, sign: str) -> Iterator[Choice]:
    for name, value in document.scan.assembly.labels.items():
        yield Choice(sign + name, "address", str(value))


def _assembly_words(document: Document, before: str) -> Iterator[Choice]:
    """`before` is the part of the row that stands before the word."""
    kinds = {piece.kind for piece in pieces_of(before)}
    if kinds & {"comment", "unknown"}:
        return
    if not kinds & {"mnemonic", "directive"}:
        yield from (Choice(word, "mnemonic") for word in sorted(MNEMONICS))
        yield from (Choice(word, "directive") for word in sorted(DIRECTIVES))
        return
    yield from _addresses(document, "")
    local = {name[name.index(".") :] for name in document.scan.assembly.labels if "." in name}
    yield from (Choice(name, "address") for name in sorted(local))
    yield from (
        Choice(word, "define", comment.text.strip()) for word, comment in document.scan.defines.items()
    )
    yield from (Choice(word, "register") for word, kind in sorted(RESERVED.items()) if kind != "operator")
    yield from (Choice(name, "address", str(address)) for name, address in PREDEFINED.items())


def _directives() -> Iterator[Choice]:
    examples = {each.name: each.example for each in reversed(directives.DIRECTIVES) if each.example}
    return (Choice(name, "directive", example) for name, example in sorted(examples.items()))


def _escapes(document: Document) -> Iterator[Choice]:
    """The escapes that this listing's dialect reads."""
    is_guessed_plain = document.dialect is None and document.escapes.dialect == "plain"
    escapes = Escapes() if is_guessed_plain else document.escapes  # a half-typed escape leads to that guess
    letters = ascii_lowercase[:UDG_COUNT]
    meanings = {f"\\{letter}": f"user-defined graphic {letter.upper()}" for letter in letters}
    for letter in letters.upper():
        meanings |= dict.fromkeys((f"{{{letter}}}", f"{{UDG-{letter}}}"), f"user-defined graphic {letter}")
    blocks = [f"\\{left}{right}" for left in " '.:" for right in " '.:"]
    blocks += [f"{{{sign}{key}}}" for sign in "-+" for key in range(1, 9)]
    blocks += [f"{{0x{FIRST_BLOCK + block:X}}}" for block in range(16)]
    meanings |= dict.fromkeys(blocks, "") | {"\\*": "", "{(C)}": "", "\\\\": "", "\\@": ""}
    for control, count in _CONTROLS.items():
        for value in range(count):
            forms = (f"\\{{{control[0]}{value}}}", f"{{{control.upper()} {value}}}")
            meanings |= dict.fromkeys(forms, f"{control.upper()} {value}")
    meanings |= {"\\{vi}": "INVERSE 1", "\\{vn}": "INVERSE 0"}
    for escape, meaning in meanings.items():
        if re.fullmatch(escapes.pattern, escape) and (codes := escapes.escape(escape)):
            yield Choice(escape, "escape", meaning or to_unicode(codes[0]))
