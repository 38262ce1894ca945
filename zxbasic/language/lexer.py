"""Cuts a stored statement into the grammar's terminals, as the ROM reads it when running.

Unlike a general lexer, it knows of hidden numbers, and of the control codes that the ROM skips.
"""

import re
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import Any

from zxbasic.arithmetic import unpack
from zxbasic.language import ast
from zxbasic.language.charset import ENTER, NUMBER_MARK
from zxbasic.language.keywords import BY_CODE, CODES, TABLE, Keyword, Kind, Quirk
from zxbasic.language.lines import HIDDEN, HIDDEN_SIZE, IGNORED
from zxbasic.language.syntax_error import BadSyntax

# Some tools put a hidden number after a name. The ROM passes over any letters and digits among its bytes,
# but looks the name up only as far as the number's mark.
_MORE_LETTERS = rb"(?:%b*+[A-Za-z0-9])*+" % IGNORED
_NAME = rb"[A-Za-z]%b(?:%b*+\$(?:(?=\x0e)%b)?)?" % (_MORE_LETTERS, IGNORED, _MORE_LETTERS)
_AFTER_NAME = re.compile(rb"(?<=[A-Za-z0-9$])(?<!^.)\x0e[^$]*\Z", re.DOTALL)
_STRING = rb'(?:"[^"\r]*+")++'
_LITERAL = rb"[0-9.\xc4][^\x0e]*+(?:%b)?" % HIDDEN  # the running ROM passes over anything up to the mark
_PIECES = re.compile(b"|".join((_NAME, _LITERAL, _STRING, IGNORED + b"++", b".")), re.DOTALL)

_LETTERS = frozenset(b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz")
_LITERAL_STARTS = frozenset((*b"0123456789.", CODES["BIN"]))
_QUOTE, _SPACE = b'" '
_FIRST_CONTROL, _LAST_CONTROL = 16, 23

_SPELLINGS = {code: chr(code) for code in range(33, 127)} | {row.code: row.word for row in TABLE}


class Lexeme:
    """A piece of a statement: the name of its terminal in the grammar, and its offset."""

    __slots__ = ("offset", "type")
    type: str
    offset: int


class KeywordOrMark(Lexeme):
    """A keyword or a punctuation mark."""

    __slots__ = ("word",)

    def __init__(self, terminal: str, offset: int, word: str) -> None:
        self.type = terminal
        self.offset = offset
        self.word = word


class Subtree(Lexeme):
    """A literal, a name or any other finished part of an expression, with the depth of its tree."""

    __slots__ = ("depth", "is_string", "node")

    def __init__(self, terminal: str, offset: int, node: Any, is_string: bool, depth: int = 1) -> None:
        self.type = terminal
        self.offset = offset
        self.node = node
        self.is_string = is_string
        self.depth = depth


class Lexer:
    """`spelled_out` has the terminal for each keyword and mark that the grammar names."""

    def __init__(self, spelled_out: Mapping[str, str]) -> None:
        terminals = {code: spelled_out[word] for code, word in _SPELLINGS.items() if word in spelled_out}
        for code in BY_CODE.keys() - terminals.keys() - _LITERAL_STARTS:
            terminals[code] = _terminal_for(BY_CODE[code])
        self._symbols = {code: (terminal, _SPELLINGS[code]) for code, terminal in terminals.items()}

    def lex(self, stored: bytes) -> Iterator[Lexeme]:
        symbols = self._symbols
        end = 0
        for piece in _PIECES.findall(stored):
            start, first = end, piece[0]
            end += len(piece)
            if first in symbols:
                terminal, word = symbols[first]
                yield KeywordOrMark(terminal, start, word)
            elif first in _LETTERS:
                yield _name(piece, start)
            elif first in _LITERAL_STARTS:
                yield _number(piece, start, end)
            elif first == _QUOTE:
                yield _string(piece, start)
            elif first == ENTER:
                return
            elif first > _SPACE or (_FIRST_CONTROL <= first <= _LAST_CONTROL and len(piece) == 1):
                yield KeywordOrMark("UNKNOWN", start, _SPELLINGS.get(first, f"character {first}"))


def _terminal_for(keyword: Keyword) -> str:
    """The terminal for a keyword that the grammar does not spell out: it depends on its operands."""
    count = len(keyword.operands)
    if keyword.kind is Kind.OPERATOR:
        return "OPERATOR"
    if keyword.kind is Kind.FUNCTION:
        return f"FUNCTION_{count}"
    if Quirk.COLOUR_ITEM in keyword.quirks:
        return "COLOUR"
    if count and keyword.operands[-1].repeats:
        return "COMMAND_LIST"
    return "COMMAND_0_OR_1" if count == 1 and not keyword.needs_operand else f"COMMAND_{count}"


@lru_cache(maxsize=1024)
def _variable(piece: bytes) -> ast.Variable:
    if not piece.removesuffix(b"$").isalnum():
        piece = re.sub(IGNORED, b"", _AFTER_NAME.sub(b"", piece), flags=re.DOTALL)
    return ast.Variable(piece.decode().lower())


def _name(piece: bytes, start: int) -> Subtree:
    variable = _variable(piece)
    is_string = variable.name.endswith("$")
    if is_string and len(variable.name) > 2:
        raise BadSyntax(
            start, f"expected one letter and $ as a string's name, found {shortened(variable.name)}"
        )
    return Subtree("NAME", start, variable, is_string)


def _number(piece: bytes, start: int, end: int) -> Subtree:
    if len(piece) <= HIDDEN_SIZE or piece[-HIDDEN_SIZE] != NUMBER_MARK:
        raise BadSyntax(start, f"expected a number's hidden value (character {NUMBER_MARK} and five bytes)")
    return Subtree("NUMBER", start, ast.Number(unpack(piece[-5:]), start, end), False)


def _string(piece: bytes, start: int) -> Subtree:
    if len(piece) == 1:
        raise BadSyntax(start, "expected a closing quote for this string, found the end of the line")
    return Subtree("STRING", start, ast.String(piece[1:-1].replace(b'""', b'"')), True)


def shortened(name: str, longest: int = 24) -> str:
    """A name, short enough for a message."""
    return name if len(name) <= longest else name[:longest] + "..."


def pieces(stored: bytes) -> list[bytes]:
    """A statement cut into names, literals, strings, runs of blanks, and single keywords and signs."""
    return _PIECES.findall(stored)


def first_code(stored: bytes) -> int | None:
    """The first character that the ROM does not skip, or None if there is none before the end of the line."""
    if stored and stored[0] > _SPACE:
        return stored[0]
    found = re.match(rb"%b*+([^\r])" % IGNORED, stored, re.DOTALL)
    return found[1][0] if found else None


def names_in(statement: bytes) -> Iterator[tuple[int, str]]:
    """The offset and name of everything that looks like a variable, even in a statement that is bad."""
    for piece in re.finditer(b"|".join((b"(%b)" % _NAME, HIDDEN, _STRING, IGNORED)), statement, re.DOTALL):
        if piece[1]:
            yield piece.start(), _variable(piece[1]).name
