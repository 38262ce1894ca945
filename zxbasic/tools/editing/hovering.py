"""What to tell someone who points at a word."""

import re
from typing import NamedTuple

from zxbasic.errors import Span
from zxbasic.language.charset import FIRST_UDG
from zxbasic.language.keywords import ALL_KEYWORDS
from zxbasic.machine.memory import UDG_COUNT
from zxbasic.tools import manual
from zxbasic.tools.editing.addresses import describe_address
from zxbasic.tools.editing.document import Document, Place
from zxbasic.tools.editing.graphics import graphics, udg_index
from zxbasic.tools.editing.navigation import definition_of, line_reached
from zxbasic.tools.editing.tokens import Symbol, Word

_LONGEST_QUOTATION = 200  # characters
_MOST_PICTURES = 4


class Hover(NamedTuple):
    span: Span
    markdown: str


def hover(document: Document, place: Place) -> Hover | None:
    word = document.word_at(place)
    markdown = word and _describe(document, word)
    return Hover(word.span, markdown) if word and markdown else None


def _describe(document: Document, word: Word) -> str | None:
    if word.symbol:
        return _describe_symbol(document, word.symbol, word.is_definition)
    if document.is_assembly(Place(*word.span[:3])):
        return document.assembly.describe_instruction(word.span) if word.kind == "mnemonic" else None
    if word.kind == "keyword":
        entry = manual.look_up(ALL_KEYWORDS[word.codes[0]])
        return entry.text if entry else None
    if word.kind == "number":
        return _describe_number(document, word)
    if indexes := _graphics_in(document, word):
        return _pictures(document, indexes)
    if word.kind == "escape":
        return f"Character code{'s' * (len(word.codes) > 1)} {', '.join(map(str, word.codes))}"
    return None


def _describe_symbol(document: Document, symbol: Symbol, is_definition: bool) -> str | None:
    span = definition_of(document, symbol)
    if symbol.kind == "line":
        line = line_reached(document, int(symbol.name))
        if line is None or is_definition:
            return None
        title = "" if line.number == int(symbol.name) else f"There is no {symbol}. The next is:"
    elif symbol.kind == "label" and span:
        number = document.scan.labels[symbol.name].line
        line = line_reached(document, number)
        title, span = f"Line {number}", line.origin.span() if line else span
    elif symbol.kind == "address":
        title = document.assembly.describe_label(symbol.name)
        if span is None:
            return title
    elif symbol.kind == "parameter":
        title = f"A parameter of FN {symbol.function}"
    elif symbol.kind == "variable":
        title = f"A {'string' if symbol.name.endswith('$') else 'numeric'} variable, first set here:"
    else:
        title = ""
    return span and f"{title}\n\n{_quoted(document.file_text(span.file).rows[span.row - 1])}".strip()


def _quoted(row: str) -> str:
    """A block of code, with a fence that nothing in the row can close."""
    row = row.strip()[:_LONGEST_QUOTATION]
    fence = "`" * max(3, 1 + max(map(len, re.findall("`*", row))))
    return f"{fence}zxbasic\n{row}\n{fence}"


def _word_before(document: Document, word: Word) -> str:
    tokens = document.tokens_before(Place(*word.span[:3]))[1]
    return next((token.word for token in reversed(tokens) if token.word != "("), "")


def _describe_number(document: Document, word: Word) -> str | None:
    if not re.fullmatch(b"[0-9]{1,16}", word.codes):
        return None
    before, number = _word_before(document, word), int(word.codes)
    if before == "BIN":
        return f"{int(word.codes, 2)} in decimal" if re.fullmatch(b"[01]+", word.codes) else None
    if before == "CHR$" and 0 <= number - FIRST_UDG < UDG_COUNT:
        return _pictures(document, [number - FIRST_UDG])
    return describe_address(number)


def _graphics_in(document: Document, word: Word) -> list[int]:
    """The graphics that a `#udg`, an escape or a string gives, or that the string after USR names."""
    for asset in document.scan.assets.items:
        if asset.kind == "udg" and asset.directive[:2] == word.span[:2]:
            return list(range(udg_index(asset.address), udg_index(asset.end)))
    if word.kind == "escape":
        codes = word.codes[:1]
    elif word.kind == "string":
        codes = document.escapes.decode(document.file_text(word.span.file).text_of(word.span))
        if re.fullmatch(b'"[a-uA-U]"', codes) and _word_before(document, word) == "USR":
            return [codes.lower()[1] - ord("a")]
    else:
        return []
    return [code - FIRST_UDG for code in dict.fromkeys(codes) if 0 <= code - FIRST_UDG < UDG_COUNT]


def _pictures(document: Document, indexes: list[int]) -> str:
    defined = graphics(document)
    return "\n\n".join(_picture(index, defined.get(index)) for index in indexes[:_MOST_PICTURES])


def _picture(index: int, rows: bytes | None) -> str:
    title = f"User-defined graphic **{chr(ord('A') + index)}**, code {FIRST_UDG + index}"
    if rows is None:
        return f"{title}. No definition of it was found."
    pixels = (f"{row:08b}".replace("0", "· ").replace("1", "██") + f" {row:3}" for row in rows)
    return "\n".join([title, "", "```text", *pixels, "```"])
