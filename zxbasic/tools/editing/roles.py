"""What each name and number in a line stands for.

The role comes from a token's neighbours and not from the syntax tree, so it is known in a bad line too.
"""

import re
from collections.abc import Iterator

from zxbasic.analysis.constants import whole_constant, without_brackets
from zxbasic.analysis.statements import line_operand
from zxbasic.language import ast
from zxbasic.language.keywords import BY_WORD
from zxbasic.language.parser import check_line, parse_statement
from zxbasic.language.syntax_error import BadSyntax
from zxbasic.source.escapes import Escapes
from zxbasic.source.tokeniser import Tokeniser, Tokens
from zxbasic.source.words import Vocabulary, survey
from zxbasic.tools.editing.tokens import Symbol, Token, group_pieces, split_at_statements

_BEFORE_A_TARGET = {  # for each statement that gives variables their values, what stands before one
    "LET": ("LET",),
    "FOR": ("FOR",),
    "DIM": ("DIM",),
    "LOAD": ("DATA",),
    "READ": ("READ", ","),
    "INPUT": ("INPUT", "LINE", ",", ";", "'"),
}
_LINE_NUMBER = rb"[0-9]{1,5}"


def read_tokens(pieces: Tokens, escapes: Escapes) -> list[Token]:
    """The tokens of a line, each with its symbol if it has one."""
    text, tokens = "".join(pieces.pieces), []
    for statement in split_at_statements(group_pieces(pieces, escapes)):
        named = list(_with_names(statement, text))
        _mark_line_number(named)
        tokens += named
    return tokens


def tokens_of(text: str) -> list[Token]:
    """The tokens of some statements that are no part of a listing, such as those typed at a prompt."""
    tokeniser = Tokeniser(Vocabulary(survey([text]), ()), Escapes())
    return read_tokens(tokeniser.read(text), tokeniser.escapes)


def tree_of(statement: list[Token]) -> ast.Statement | None:
    """The parser's tree for one statement, or None if it is bad."""
    try:
        return parse_statement(check_line(b"".join(token.codes for token in statement if token.word != ":")))
    except BadSyntax:
        return None


def takes_line_number(word: str) -> bool:
    return word in BY_WORD and BY_WORD[word].takes_line_number


def _with_names(statement: list[Token], text: str) -> Iterator[Token]:
    words = [token.word for token in statement]
    command = words[0] if words else ""
    function, parameters = "", set()
    in_heading = command == "DEF FN"
    depth, in_at = 0, False
    for token, before, after in zip(statement, ["", *words], [*words[1:], ""], strict=False):
        if token.kind == "variable":
            symbol = _symbol(token, before, after)
            is_definition = in_heading or (
                depth == 0 and not in_at and before in _BEFORE_A_TARGET.get(command, ())
            )
            if before == "DEF FN":
                function = symbol.name
            elif in_heading:
                parameters.add(symbol.name)
            if after == "(" and command in ("LET", "READ", "INPUT"):
                is_definition = False  # an element or a slice exists already
            token = token.naming(_in_scope(symbol, function, parameters), is_definition)
        elif token.parts:
            parts = (_named_part(part, token, text, function, parameters) for part in token.parts)
            token = token._replace(parts=tuple(parts))
        depth += (token.word == "(") - (token.word == ")")
        in_heading = in_heading and token.word != "="
        in_at = token.word == "AT" or (in_at and not (before == "," and depth == 0))
        yield token


def _symbol(name: Token, before: str, after: str) -> Symbol:
    spelling = name.codes.decode("latin-1").lower()
    if before in ("FN", "DEF FN"):
        return Symbol("function", spelling)
    return Symbol("array" if after == "(" and not spelling.endswith("$") else "variable", spelling)


def _in_scope(symbol: Symbol, function: str, parameters: set[str]) -> Symbol:
    is_parameter = symbol.kind == "variable" and symbol.name in parameters
    return Symbol("parameter", symbol.name, function) if is_parameter else symbol


def _named_part(part: Token, string: Token, text: str, function: str, parameters: set[str]) -> Token:
    """A name in a string that VAL evaluates."""
    if part.kind != "variable":
        return part
    fn = bytes([BY_WORD["FN"].code])
    is_call = any(other.codes == fn and text[other.end : part.start] in ("", " ") for other in string.parts)
    symbol = _symbol(part, "FN" if is_call else "", text[part.end : string.end].lstrip()[:1])
    return part.naming(_in_scope(symbol, function, parameters))


def _line_operand(statement: list[Token]) -> ast.Expression | None:
    if not any(takes_line_number(token.word) or token.word == "LINE" for token in statement):
        return None
    named = (tree := tree_of(statement)) and line_operand(tree)
    return named[1] if named else None


def _is_literal(operand: ast.Expression) -> bool:
    match operand := without_brackets(operand):
        case ast.Unary("VAL", ast.String(text)):
            return bool(re.fullmatch(_LINE_NUMBER, text))
    return isinstance(operand, ast.Number)


def _mark_line_number(statement: list[Token]) -> None:
    """Give its symbol to the line number that a statement names, if that is written out."""
    literals = [index for index, token in enumerate(statement) if token.kind in ("number", "string")]
    operand = _line_operand(statement)
    if operand is None:
        for index in literals:  # in a bad statement, such as `IF a GO TO 10` or the end of `THEN 10`
            follows_jump = index == 0 or takes_line_number(statement[index - 1].word)
            ends = all(token.word == ":" for token in statement[index + 1 :])
            if follows_jump and ends and re.fullmatch(_LINE_NUMBER, statement[index].codes):
                statement[index] = statement[index].naming(Symbol("line", str(int(statement[index].codes))))
    elif literals and _is_literal(operand) and not any(token.kind == "label" for token in statement):
        token, symbol = statement[literals[-1]], Symbol("line", str(whole_constant(operand)))
        if token.kind == "number":
            statement[literals[-1]] = token.naming(symbol)
        elif not token.parts:
            digits = Token("line", token.start + 1, token.end - 1, token.codes[1:-1], symbol)
            statement[literals[-1]] = token._replace(parts=(digits,))
