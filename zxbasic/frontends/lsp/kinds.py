"""The protocol's nearest name for each kind of thing in a listing. Editors choose icons and colours by it."""

from lsprotocol import types

from zxbasic.language.keywords import BY_CODE, Kind
from zxbasic.tools.editing import TokenKind, Word

ACTIONS = [types.CodeActionKind.QuickFix, types.CodeActionKind.Source]

COMPLETIONS: dict[TokenKind, types.CompletionItemKind] = {  # the rest are variables
    "keyword": types.CompletionItemKind.Keyword,
    "directive": types.CompletionItemKind.Keyword,
    "mnemonic": types.CompletionItemKind.Keyword,
    "address": types.CompletionItemKind.Reference,
    "function": types.CompletionItemKind.Function,
    "label": types.CompletionItemKind.Reference,
    "define": types.CompletionItemKind.Constant,
    "escape": types.CompletionItemKind.Value,
}

HEADINGS = {
    "subroutine": types.SymbolKind.Method,
    "section": types.SymbolKind.Namespace,
    "function": types.SymbolKind.Function,
    "define": types.SymbolKind.Constant,
}

HIGHLIGHTS = {True: types.DocumentHighlightKind.Write, False: types.DocumentHighlightKind.Read}

_TOKENS: dict[TokenKind, str] = {
    "keyword": "keyword",
    "variable": "variable",
    "array": "variable",
    "parameter": "parameter",
    "function": "function",
    "label": "type",  # few themes have a colour for the protocol's "label"
    "line": "type",
    "address": "type",
    "mnemonic": "keyword",
    "register": "variable",
    "define": "macro",
    "directive": "keyword",
    "number": "number",
    "string": "string",
    "escape": "regexp",
    "comment": "comment",
}
LEGEND = types.SemanticTokensLegend(sorted(set(_TOKENS.values())), [])


def token_number(word: Word) -> int:
    """The place in the legend of a word's kind. SIN is coloured as FN f is."""
    is_function = word.kind == "keyword" and BY_CODE[word.codes[0]].kind is Kind.FUNCTION
    return LEGEND.token_types.index(_TOKENS["function" if is_function else word.kind])
