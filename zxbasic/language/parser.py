"""From tokenised bytes to the syntax tree.

The `parse_` functions read stored bytes, as the ROM does when it runs them. The `check_` functions
read typed bytes, which have no hidden numbers yet, as its editor does. All raise `BadSyntax`.
"""

from collections.abc import Callable
from contextlib import suppress
from functools import cache, lru_cache
from typing import Any, TypeVar

from zxbasic.language import ast
from zxbasic.language.builder import resolve
from zxbasic.language.hidden import EMPTY_SLOT, blank_slots, insertions
from zxbasic.language.keywords import CODES, TABLE, Quirk
from zxbasic.language.lexer import KeywordOrMark, Subtree, first_code, shortened
from zxbasic.language.lines import HIDDEN_SIZE, MAX_STATEMENTS, split_statements
from zxbasic.language.parse_tables import END, UnexpectedToken, load_parser
from zxbasic.language.syntax_error import BadSyntax

Result = TypeVar("Result")

CACHED_STATEMENTS = 16384  # more than fit in 48K
_CACHED_EXPRESSIONS = 4096
_LONGEST_CACHED_EXPRESSION = 256  # VAL can be given thousands of different long strings

# Replaces a bad literal and all after it, so that the parser can still find any earlier mistake
_STAND_IN = b"0" + EMPTY_SLOT + b"?"
_EMPTY, _REMARK = ast.Command(""), ast.Command("REM")
_REM, _DEF_FN = CODES["REM"], CODES["DEF FN"]
_ALWAYS_LEAVING = frozenset(row.code for row in TABLE if Quirk.ALWAYS_LEAVES in row.quirks)

_parser = cache(load_parser)


def parse_statement(stored: bytes) -> ast.Statement:
    """The tree of one statement, as `lines.split_statements` cuts them."""
    try:
        return _statement(stored)
    except BadSyntax as error:
        # The ROM makes a jump, or stops, before it sees any junk at the end of that statement.
        # Nor does it look beyond the expression of a DEF FN.
        if first_code(stored) in (*_ALWAYS_LEAVING, _DEF_FN):
            with suppress(BadSyntax):
                if (statement := _statement(stored[: error.offset])) != ast.Command("RUN"):
                    return statement
        raise


def parse_line(stored: bytes) -> list[ast.Statement]:
    """The statements of a line's body, empty ones included."""
    return _each_statement(stored, parse_statement)


def parse_expression(stored: bytes) -> ast.Expression:
    return (_cached_expression if len(stored) <= _LONGEST_CACHED_EXPRESSION else _expression)(stored)


def check_line(typed: bytes) -> bytes:
    """The stored form of a line, given without its number. Hidden numbers that it has already are kept."""
    return _check(typed, _checked_line, keep_hidden=True)


def check_expression(typed: bytes) -> ast.Expression:
    """The tree of an expression without hidden numbers: a string given to VAL, or an answer to INPUT."""
    return (_cached_typed_expression if len(typed) <= _LONGEST_CACHED_EXPRESSION else _typed_expression)(
        typed
    )


def _parse(stored: bytes, start: str) -> Any:
    try:
        tree = _parser().parse(stored, start)
        return resolve(tree).node if isinstance(tree, list) else tree
    except UnexpectedToken as error:
        raise BadSyntax(error.token.offset, explain(error, start), source=stored) from None
    except BadSyntax as error:
        raise error.within(stored, error.offset) from None


def _statement(stored: bytes) -> ast.Statement:
    code = first_code(stored)
    if code is None:
        return _EMPTY
    if code == _REM:
        return _REMARK
    return _cached_statement(blank_slots(stored) if code == _DEF_FN else stored)


@lru_cache(maxsize=CACHED_STATEMENTS)
def _cached_statement(stored: bytes) -> ast.Statement:
    statement: ast.Statement = _parse(stored, "statement")
    return statement


def _expression(stored: bytes) -> ast.Expression:
    expression: ast.Expression = _parse(stored, "expression")
    return expression


def _typed_expression(typed: bytes) -> ast.Expression:
    return _check(typed, _expression, keep_hidden=False)


_cached_expression = lru_cache(maxsize=_CACHED_EXPRESSIONS)(_expression)
_cached_typed_expression = lru_cache(maxsize=_CACHED_EXPRESSIONS)(_typed_expression)


def _each_statement(stored: bytes, parse: Callable[[bytes], ast.Statement]) -> list[ast.Statement]:
    statements: list[ast.Statement] = []
    for start, end in split_statements(stored):
        if len(statements) == MAX_STATEMENTS:
            raise BadSyntax(start, f"expected at most {MAX_STATEMENTS} statements in a line", source=stored)
        try:
            statements.append(parse(stored[start:end]))
        except BadSyntax as error:
            raise error.within(stored, start + error.offset) from None
    return statements


def _checked_line(stored: bytes) -> bytes:
    _each_statement(stored, _statement)
    return stored


def _check(typed: bytes, parse: Callable[[bytes], Result], keep_hidden: bool) -> Result:
    """Parse the stored form of `typed`, and report the first mistake at its place in `typed`."""
    pieces, places, done = [], [], 0
    bad_literal = None
    try:
        for place, hidden in insertions(typed, keep_hidden):
            pieces += [typed[done:place], hidden]
            places.append(done := place)
        pieces.append(typed[done:])
    except BadSyntax as error:
        bad_literal = error.within(typed, error.offset)
        pieces += [typed[done : error.offset], _STAND_IN]
    try:
        result = parse(b"".join(pieces))
    except BadSyntax as error:
        offset = _typed_offset(error.offset, places)
        if bad_literal is None or offset <= bad_literal.offset:
            raise error.within(typed, offset) from None
    if bad_literal:
        raise bad_literal
    return result


def _typed_offset(offset: int, places: list[int]) -> int:
    """Where a stored byte was before hidden numbers were inserted at `places`."""
    for place in places:
        if offset <= place:
            break
        offset = max(place, offset - HIDDEN_SIZE)
    return offset


# Messages: what the parser expected at a mistake, and what it found

_STARTS_OF_VALUES = {
    *("NUMBER", "STRING", "NAME", "LPAR", "SIGN", "CODE"),
    *("FUNCTION_0", "FUNCTION_1", "FUNCTION_2", "INKEY", "SCREEN", "FN"),
}
_PRINT_CONTROLS = {"AT", "TAB", "HASH", "COLOUR"}
_WORDS = {
    "NAME": "a variable",
    "EQUAL": '"="',
    "LPAR": '"("',
    "COMMA": '","',
    "SEMICOLON": '";"',
    "QUOTE": '"\'"',
    "RPAR": '")"',
    "HASH": '"#"',
    "COLOUR": "a colour item",
    "SCREEN": "SCREEN$",
    **{keyword: keyword for keyword in ("THEN", "TO", "STEP", "LINE", "CODE", "DATA")},
}


def explain(error: UnexpectedToken, whole: str) -> str:
    """The cause of a syntax error. `whole` is what was being read: "statement" or "expression"."""
    end = f"the end of the {whole}"
    choices = _choices(error.expected, end) or [end]
    listed = " or ".join(filter(None, (", ".join(choices[:-1]), choices[-1])))
    return f"expected {listed}, found {_found(error.token) or end}"


def _choices(terminals: set[str], end: str) -> list[str]:
    if "LET" in terminals:
        return ["a command such as LET or PRINT"]
    choices = []
    if "NUMBER" in terminals:
        choices.append("something to print" if "AT" in terminals else "a value")
        terminals = terminals - _STARTS_OF_VALUES - _PRINT_CONTROLS
    elif "OPERATOR" in terminals:  # an operator may follow any value, so it is seldom what is missing
        terminals = terminals - {"EQUAL", "LPAR", "HASH"}
    elif len(terminals) > 1:
        terminals = terminals - {"LPAR"}  # a subscript could follow a variable, but need not
    choices += [word for terminal, word in _WORDS.items() if terminal in terminals]
    return [*choices, end] if END in terminals else choices


def _found(token: object) -> str | None:
    if isinstance(token, Subtree):
        return f"the name {shortened(token.node.name)}" if token.type == "NAME" else f"a {token.type.lower()}"
    if isinstance(token, KeywordOrMark) and token.type != END:
        return token.word if token.word[0].isalpha() else f'"{token.word}"'
    return None
