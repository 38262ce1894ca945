"""The tokeniser's pieces of a line, grouped as a reader sees them: keywords, names, numbers and strings."""

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from zxbasic.errors import Span
from zxbasic.language.keywords import ALL_KEYWORDS, CODES, KEYWORDS
from zxbasic.language.lexer import names_in
from zxbasic.source.escapes import Escapes
from zxbasic.source.tokeniser import Tokens

SymbolKind = Literal["variable", "array", "function", "parameter", "label", "address", "line", "define"]
TokenKind = Literal[
    SymbolKind,
    "keyword",
    "operator",
    "number",
    "string",
    "escape",
    "comment",
    "directive",
    "mnemonic",
    "register",
]

_KEYWORD_OR_OTHERS = re.compile(b"[%b]|[^%b]+" % (bytes(KEYWORDS), bytes(KEYWORDS)))
_EVALUATORS = ("VAL", "VAL$")


class Symbol(NamedTuple):
    """Something that has a name or a number. A string and a string array are both the "variable" `a$`.

    Variables are named in lower case without spaces. `function` is the FN that a parameter belongs to.
    A "label" is that of a line, and an "address" is an assembly label, by its full name.
    """

    kind: SymbolKind
    name: str
    function: str = ""

    def __str__(self) -> str:
        """The symbol as messages write it, such as `a()`, `FN f`, `@loop` or `line 10`."""
        forms = {"array": "{}()", "function": "FN {}", "label": "@{}", "line": "line {}"}
        return forms.get(self.kind, "{}").format(self.name)


class Token(NamedTuple):
    """The text from `start` to `end` in a line's statements, and the codes that it gives.

    `parts` are the escapes and labels in a string or a REM, and the names in a string that VAL evaluates.
    """

    kind: TokenKind
    start: int
    end: int
    codes: bytes = b""
    symbol: Symbol | None = None
    is_definition: bool = False
    parts: tuple["Token", ...] = ()

    @property
    def word(self) -> str:
        """A keyword as LIST spells it, or a punctuation mark; for any other token, ""."""
        if self.kind == "keyword":
            return ALL_KEYWORDS[self.codes[0]]
        return self.codes.decode("latin-1") if self.kind == "operator" else ""

    def naming(self, symbol: Symbol, is_definition: bool = False) -> "Token":
        return Token(symbol.kind, self.start, self.end, self.codes, symbol, is_definition)


class Word(NamedTuple):
    """A token at its place in a file. No two words overlap."""

    span: Span
    kind: TokenKind
    codes: bytes = b""
    symbol: Symbol | None = None
    is_definition: bool = False


def group_pieces(pieces: Tokens, escapes: Escapes) -> list[Token]:
    """The tokens of a line, good or bad. Every name is a "variable" so far, and has no symbol."""
    tokens: list[Token] = []
    start = 0
    for piece, codes in zip(pieces.pieces, pieces.codes, strict=True):
        for token in _split_piece(piece, codes, start, escapes) if codes else ():
            if tokens and _continues(tokens[-1], token):
                tokens[-1] = tokens[-1]._replace(end=token.end, codes=tokens[-1].codes + token.codes)
            else:
                tokens.append(token)
        start += len(piece)
    text = "".join(pieces.pieces)
    for index, token in enumerate(tokens):
        if token.kind in ("string", "comment"):
            parts = _parts(text, token, escapes, is_evaluated(tokens, index))
            tokens[index] = token._replace(parts=parts)
    return tokens


def is_evaluated(tokens: list[Token], index: int) -> bool:
    """Whether a token is the whole operand of VAL or VAL$, unlike in `VAL "xy"(i)` or `VAL ("x"+a$)`."""
    words = [token.word for token in tokens]
    first, last = index, index
    while words[first - 1 : first] == ["("] and words[last + 1 : last + 2] == [")"]:
        first, last = first - 1, last + 1
    return first > 0 and words[first - 1] in _EVALUATORS and words[last + 1 : last + 2] != ["("]


def split_at_statements(tokens: list[Token]) -> Iterator[list[Token]]:
    """Each statement's tokens, with the colon or the THEN that ends it. The last statement may be empty."""
    start = 0
    for end, token in enumerate(tokens, 1):
        if token.word in (":", "THEN"):
            yield tokens[start:end]
            start = end
    yield tokens[start:]


def _split_piece(piece: str, codes: bytes, start: int, escapes: Escapes) -> list[Token]:
    end = start + len(piece)
    if piece[0] == '"':
        return [Token("string", start, end, codes)]
    if piece[0] == "@" and len(piece) > 1:
        return [Token("label", start, end, codes, _label(piece, escapes))]
    if codes[0] == CODES["REM"] and piece[:3].upper() == "REM":
        remark = [Token("comment", start + 3, end, codes[1:])] if len(piece) > 3 else []
        return [Token("keyword", start, start + 3, codes[:1]), *remark]
    if piece[0] in "\\{" and len(piece) > 1 and not codes.isalnum() and codes[0] not in KEYWORDS:
        return [Token("escape", start, end, codes)]
    runs = list(_KEYWORD_OR_OTHERS.finditer(codes))
    if len(runs) == 1 or not piece[0].isalpha():
        return [Token(_kind(codes), start, end, codes)]
    word = Tokens([piece], [codes])  # several words that were run together, as in FORi
    starts = [word.text_range(run.start())[0] for run in runs]
    return [
        Token(_kind(run[0]), start + first, start + len(piece[:last].rstrip()), run[0])
        for run, first, last in zip(runs, starts, [*starts[1:], len(piece)], strict=True)
    ]


def _label(written: str, escapes: Escapes) -> Symbol:
    return Symbol("address" if written[1:] in escapes.addresses else "label", written[1:])


def _kind(codes: bytes) -> TokenKind:
    if codes[0] in ALL_KEYWORDS:  # outside a string, the codes of the 128K's two are no graphics
        return "keyword"
    if codes[:1].isalpha():
        return "variable"
    return "number" if codes[0] in b".0123456789" else "operator"


def _continues(token: Token, following: Token) -> bool:
    """Spaces do not end a name or a number, and a doubled quote does not end a string."""
    if token.kind == "variable" and not token.codes.endswith(b"$"):
        is_more = following.codes.removesuffix(b"$").isalnum() and following.kind != "label"
        return is_more or following.word == "$"
    if token.kind == following.kind == "string":
        return token.end == following.start
    return token.kind == following.kind == "number"


def _parts(text: str, whole: Token, escapes: Escapes, is_expression: bool) -> tuple[Token, ...]:
    parts = []
    for found in re.compile(escapes.pattern).finditer(text, whole.start, whole.end):
        if codes := escapes.escape(found[0]):
            label = _label(found[0], escapes) if found[0][0] == "@" else None
            parts.append(Token("label" if label else "escape", *found.span(), codes, label))
    if is_expression:
        parts += _names_in_expression(text, whole, parts)
    return tuple(sorted(parts, key=lambda part: part.start))


def _names_in_expression(text: str, string: Token, escaped: list[Token]) -> Iterator[Token]:
    """Keywords in a string are escapes, so each run of letters outside those is a name."""
    start = string.start + 1
    letters = bytearray(text[start : string.end].removesuffix('"').encode("ascii", "replace"))
    for part in escaped:
        letters[part.start - start : part.end - start] = b"+" * (part.end - part.start)
    expression = bytes(letters).replace(b'""', b'" ')
    for offset, name in names_in(re.sub(rb"(?<![A-Za-z0-9])[0-9.]+[Ee]", _blank, expression)):
        written = re.compile(" *".join(map(re.escape, name)), re.I).match(text, start + offset)
        if written:
            yield Token("variable", *written.span(), name.encode())


def _blank(mantissa: re.Match[bytes]) -> bytes:
    return b"+" * len(mantissa[0])
