"""Writes a statement in fewer bytes: without blanks, with shorter names, and with shorter numbers."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import lru_cache
from itertools import product
from string import ascii_lowercase, digits

from zxbasic.arithmetic import format_number, pack, unpack
from zxbasic.language import ast
from zxbasic.language.charset import NUMBER_MARK
from zxbasic.language.hidden import blank_slots
from zxbasic.language.keywords import BY_WORD, CODES
from zxbasic.language.lexer import first_code, names_in, pieces
from zxbasic.language.lines import HIDDEN_SIZE, IGNORED
from zxbasic.language.parser import BadSyntax, check_expression
from zxbasic.tools.constants import constant
from zxbasic.tools.flow import StoredStatement


def _codes(*words: str) -> bytes:
    return bytes(CODES[word] for word in words)


_NOT_PI = _codes("NOT", "PI")
_FORMULAS = (_codes("PI"), _codes("SGN", "PI"), _codes("INT", "PI"), _NOT_PI, _codes("LEN") + b'""')
# NOT takes in all that follows it, up to one of these or the end of the statement.
_ENDS_OF_NOT = b",;')" + _codes("AND", "OR", "THEN", "TO", "STEP")


def short_names(statements: Iterable[StoredStatement], kept: set[str]) -> dict[str, str]:
    """A shorter name for each long one that is not `kept`. The most used get the shortest."""
    uses: Counter[str] = Counter()
    for statement in statements:
        for node in ast.walk(statement.tree) if statement.tree else ():
            if isinstance(node, ast.Variable | ast.For | ast.Next):
                uses[node.name] += 1
            elif isinstance(node, ast.DefFn):
                uses.update(node.parameters)
    free = (name for name in _all_names() if name not in uses and name not in kept)
    renamed, shortest = {}, next(free, None)
    for name, _ in uses.most_common():
        if shortest and len(shortest) < len(name) and name not in kept and not name.endswith("$"):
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
    for index, piece in enumerate(parts):
        if piece[:1].isalpha():
            name = next(names_in(piece))[1]
            parts[index] = names[name].encode() if name in names else _without_blanks(piece)
        elif len(piece) > HIDDEN_SIZE and piece[-HIDDEN_SIZE] == NUMBER_MARK and not piece.startswith(b'"'):
            ends_not = index + 1 == len(parts) or parts[index + 1][0] in _ENDS_OF_NOT
            parts[index] = shortest_literal(piece, use_formulas, ends_not)
    return head + b"".join(parts)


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
        value = constant(check_expression(text))
    except BadSyntax:
        return False
    return value is not None and pack(value) == hidden[1:]


def _without_blanks(piece: bytes) -> bytes:
    return re.sub(IGNORED, b"", piece, flags=re.DOTALL)
