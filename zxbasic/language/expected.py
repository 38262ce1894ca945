"""Puts into plain words what the parser expected at a mistake, and what it found."""

from lark import UnexpectedToken

from zxbasic.language.lexer import Subtree, Symbol, shortened

_END = "$END"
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
    choices = _choices(set(error.accepts or error.expected), end) or [end]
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
    return [*choices, end] if _END in terminals else choices


def _found(token: object) -> str | None:
    if isinstance(token, Subtree):
        return f"the name {shortened(token.node.name)}" if token.type == "NAME" else f"a {token.type.lower()}"
    if isinstance(token, Symbol):
        return token.word if token.word[0].isalpha() else f'"{token.word}"'
    return None
