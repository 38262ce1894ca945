"""Writes a statement in fewer bytes: without blanks, with shorter names, and with shorter numbers."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import fields
from fractions import Fraction
from functools import lru_cache
from itertools import product, takewhile
from string import ascii_lowercase, digits

from zxbasic.analysis.constants import constant, number_constant
from zxbasic.analysis.statements import StoredStatement
from zxbasic.arithmetic import format_number, pack, unpack
from zxbasic.language import ast
from zxbasic.language.charset import NUMBER_MARK
from zxbasic.language.hidden import blank_slots, with_hidden
from zxbasic.language.keywords import BY_WORD, CODES
from zxbasic.language.lexer import first_code, names_in, pieces
from zxbasic.language.lines import HIDDEN, HIDDEN_SIZE, IGNORED, QUOTED
from zxbasic.language.parser import check_expression, parse_expression, parse_statement
from zxbasic.language.syntax_error import BadSyntax


def _codes(*words: str) -> bytes:
    return bytes(CODES[word] for word in words)


_NOT_PI = _codes("NOT", "PI")
_FORMULAS = (_codes("PI"), _codes("SGN", "PI"), _codes("INT", "PI"), _NOT_PI, _codes("LEN") + b'""')
# NOT takes in all that follows it, up to one of these or the end of the statement.
_ENDS_OF_NOT = b",;')" + _codes("AND", "OR", "THEN", "TO", "STEP")
_LONGEST_CONSTANT = 16  # pieces that are folded at once


def short_names(statements: Iterable[StoredStatement], is_kept: Callable[[str], bool]) -> dict[str, str]:
    """A shorter name for each long one that is not kept. The most used get the shortest."""
    uses: Counter[str] = Counter()
    for statement in statements:
        for node in ast.walk(statement.tree) if statement.tree else ():
            if isinstance(node, ast.Variable | ast.For | ast.Next):
                uses[node.name] += 1
            elif isinstance(node, ast.DefFn):
                uses.update(node.parameters)
    free = (name for name in _all_names() if name not in uses and not is_kept(name))
    renamed, shortest = {}, next(free, None)
    for name, _ in uses.most_common():
        if shortest and len(shortest) < len(name) and not name.endswith("$") and not is_kept(name):
            renamed[name], shortest = shortest, next(free, None)
    return renamed


def _all_names() -> Iterator[str]:
    yield from ascii_lowercase
    pairs = map("".join, product(ascii_lowercase, digits + ascii_lowercase))
    yield from (name for name in pairs if name.upper() not in BY_WORD)


def respelled(statement: StoredStatement, names: Mapping[str, str], use_formulas: bool) -> bytes:
    """`use_formulas` lets a literal become an expression, such as `VAL "300"`, that has no hidden number."""
    head, rest = b"", statement.stored
    if isinstance(statement.tree, ast.DefFn):  # its slots for arguments may hold any bytes
        end = blank_slots(rest).index(b"=") + 1
        head, rest = rest[:end], rest[end:]
    parts = [piece for piece in pieces(rest) if first_code(piece) is not None]
    if statement.tree and any(map(_is_foldable, ast.walk(statement.tree))):
        parts = _folded(head, parts)
    for index, piece in enumerate(parts):
        if piece[:1].isalpha():
            name = next(names_in(piece))[1]
            parts[index] = names[name].encode() if name in names else _without_blanks(piece)
        elif len(piece) > HIDDEN_SIZE and piece[-HIDDEN_SIZE] == NUMBER_MARK and not piece.startswith(b'"'):
            ends_not = index + 1 == len(parts) or parts[index + 1][0] in _ENDS_OF_NOT
            parts[index] = shortest_literal(piece, use_formulas, ends_not)
    return head + b"".join(parts)


def _is_foldable(node: ast.Node) -> bool:
    return isinstance(node, ast.Binary) and number_constant(node) is not None


def _folded(head: bytes, parts: list[bytes]) -> list[bytes]:
    """The pieces of a statement, with a literal for each constant such as `19+1` if that is shorter.

    The tree does not say where a constant is. So each run of pieces that reads as one is tried, the longest
    first, and is replaced if the statement then means the same: in `a*19+1` it would not.
    """
    meaning, start = _meaning(head + b"".join(parts)), 0
    while meaning and start < len(parts):
        run = list(takewhile(_may_be_in_constant, parts[start : start + _LONGEST_CONSTANT]))
        for length in range(len(run), 2, -1):
            literal = _as_literal(b"".join(run[:length]))
            shorter = [*parts[:start], literal, *parts[start + length :]]
            if literal and _meaning(head + b"".join(shorter)) == meaning:
                parts = shorter
                break
        start += 1
    return parts


def _may_be_in_constant(piece: bytes) -> bool:
    return not piece[:1].isalpha() and piece not in (b",", b";") and piece[0] <= CODES["<>"]


@lru_cache(maxsize=4096)
def _as_literal(written: bytes) -> bytes:
    """A literal with the value of an expression and fewer characters, or nothing if there is none."""
    try:
        value = number_constant(parse_expression(written))
    except BadSyntax:
        return b""
    if value is None or value < 0:
        return b""
    hidden = with_hidden(value)
    literals = (text + hidden for text in _as_digits(b"", value) if _gives(text, hidden))
    fitting = (each for each in literals if characters(each) <= characters(written))
    return min((each for each in fitting if len(each) < len(written)), key=len, default=b"")


def _meaning(stored: bytes) -> list[object]:
    """A statement's nodes in order, with each constant as its value. It is empty for a bad statement."""
    try:
        pending: list[ast.Node] = [parse_statement(stored)]
    except BadSyntax:
        return []
    meaning: list[object] = []
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Expression) and (value := constant(node)) is not None:
            meaning.append(repr(value))  # which tells 1 from 1.0, as the ROM does
        else:
            children = ast.children(node)
            words = [word for field in fields(node) if isinstance(word := getattr(node, field.name), str)]
            meaning.append((type(node), len(children), words))
            pending += children
    return meaning


def characters(stored: bytes) -> int:
    """The length of some BASIC as the ten-liner contests count it, with a keyword as one character."""
    return len(re.sub(b"(%b)|%b" % (QUOTED, HIDDEN), lambda found: found[1] or b"", stored, flags=re.DOTALL))


@lru_cache(maxsize=4096)
def shortest_literal(literal: bytes, use_formulas: bool, ends_not: bool) -> bytes:
    """The shortest way to get the very five bytes that are hidden in a literal, whatever its digits say."""
    hidden = literal[-HIDDEN_SIZE:]
    value = unpack(hidden[1:])
    plain = [text for text in _as_digits(literal[:-HIDDEN_SIZE], value) if _gives(text, hidden)]
    choices = [literal, *(text + hidden for text in plain if value >= 0)]
    if use_formulas:
        formulas = [each for each in _FORMULAS if ends_not or each != _NOT_PI]
        if value in range(ord(" "), 256) and value != ord('"'):
            formulas.append(_codes("CODE") + b'"%c"' % int(value))
        fraction = Fraction(value).limit_denominator(100)
        texts = [*plain, b"%d/%d" % (fraction.numerator, fraction.denominator)]
        formulas += [_codes("VAL") + b'"%b"' % text for text in texts]
        choices += [formula for formula in formulas if _gives(formula, hidden)]
    return min(choices, key=len)


def _as_digits(written: bytes, value: int | float) -> list[bytes]:
    """Ways of writing a number, which the ROM may or may not read as exactly that number."""
    texts = [format_number(value).replace(b"E+", b"e").removeprefix(b"0") or b"0"]
    if re.fullmatch(rb"[0-9.]+(?:[Ee][-+]?[0-9]+)?", written := _without_blanks(written)):
        texts.append(written)
    if round_number := re.fullmatch(rb"([0-9]+?)(000+)", texts[0]):
        texts.append(b"%be%d" % (round_number[1], len(round_number[2])))
    return texts


def _gives(text: bytes, hidden: bytes) -> bool:
    """The small-integer and floating forms of a number are not the same to the ROM, so bytes are compared."""
    try:
        value = number_constant(check_expression(text))
    except BadSyntax:
        return False
    return value is not None and pack(value) == hidden[1:]


def _without_blanks(piece: bytes) -> bytes:
    return re.sub(IGNORED, b"", piece, flags=re.DOTALL)
