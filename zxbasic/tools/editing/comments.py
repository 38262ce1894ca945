"""The tokens of a row that is a comment or a directive."""

import re
from collections.abc import Callable, Container

from zxbasic.source import directives
from zxbasic.source.line_text import Comment, indent
from zxbasic.tools.editing.tokens import Symbol, Token
from zxbasic.tools.renumber.listing import AUTOSTART_LINE

_SAVED_VARIABLE = r"\s*(?:#variable|(?i:Var)) +(?P<name>[A-Za-z][A-Za-z0-9 ]*?\$?) *: *(?P<kind>Num\w*|Str)"


def comment_tokens(
    comment: Comment, defines: Container[str], read_basic: Callable[[str], list[Token]]
) -> list[Token]:
    """`read_basic` gives the tokens of some BASIC, which is what the text of a `#define` is."""
    text = comment.text
    start, end = indent(text), len(text.rstrip())
    if (found := directives.DEFINE.match(comment)) and found["word"] in defines:
        word = Token("define", *found.span("word"), b"", Symbol("define", found["word"]), is_definition=True)
        arguments = [word, *_defined_text(found, defines, read_basic)]
    elif found := re.fullmatch(AUTOSTART_LINE, text):
        arguments = [_line_or_label(found, 1)]
    elif (found := directives.match_autostart(comment)) and found["line"]:
        arguments = [_line_or_label(found, "line")]
    elif found := directives.PACE.match(comment):
        arguments = [_line_or_label(found, "line"), Token("number", *found.span("rate"))]
    elif found := re.match(_SAVED_VARIABLE, text):
        name = found["name"].replace(" ", "").lower()
        symbol = Symbol("array" if found["kind"] == "NumArray" else "variable", name)
        arguments = [Token(symbol.kind, *found.span("name"), b"", symbol, is_definition=True)]
    elif not directives.DEFINE.match(comment) and any(each.match(comment) for each in directives.DIRECTIVES):
        arguments = [Token("string", *name.span()) for name in re.finditer('"[^"]*"', text)]
        found = directives.CODE.match(comment) or directives.ASM.match(comment)
        if found and found["address"] in defines:
            arguments.append(Token("define", *found.span("address"), b"", Symbol("define", found["address"])))
    else:
        return [Token("comment", start, end)]
    name_length = len(re.findall("#?[A-Za-z]*", text[start:])[0])
    return [Token("directive", start, start + name_length), *arguments]


def _line_or_label(found: re.Match[str], group: int | str) -> Token:
    target = found[group]
    symbol = Symbol("label", target[1:]) if target[0] == "@" else Symbol("line", str(int(target)))
    return Token(symbol.kind, *found.span(group), b"", symbol)


def _defined_text(
    define: re.Match[str], defines: Container[str], read_basic: Callable[[str], list[Token]]
) -> list[Token]:
    words = []

    def hide(found: re.Match[str]) -> str:
        """Note a defined word, and put in its place something that the tokeniser passes over."""
        if found[0] not in defines:
            return found[0]
        words.append(Token("define", *found.span(), b"", Symbol("define", found[0])))
        return "+" * len(found[0])

    text = " " * define.start("value") + define["value"]
    tokens = read_basic(re.sub(f'"[^"]*"?|@?{directives.DEFINED_WORD}', hide, text))
    others = [token for token in tokens if not any(word.start <= token.start < word.end for word in words)]
    if [token.kind for token in tokens] == ["line"]:  # a number by itself says nothing of how it is used
        others = [tokens[0]._replace(kind="number", symbol=None)]
    return sorted([*words, *others], key=lambda token: token.start)
