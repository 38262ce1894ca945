"""Renames a variable, a function, a label, a defined word or a line, if that changes nothing else."""

import os
import re
from bisect import bisect_left
from collections.abc import Iterator

from zxbasic.errors import Span, ZXBasicError, printable
from zxbasic.language import ast
from zxbasic.language.keywords import BY_WORD
from zxbasic.language.lines import LAST_LINE
from zxbasic.language.parser import BadSyntax, check_expression
from zxbasic.source.directives import DEFINED_WORD
from zxbasic.source.escapes import LABEL
from zxbasic.source.file_text import Edit
from zxbasic.source.scanner import ScannedLine
from zxbasic.source.words import SPELLINGS
from zxbasic.tools.editing.document import Document, Place
from zxbasic.tools.editing.roles import has_computed_line
from zxbasic.tools.editing.tokens import Symbol, Token, split_at_statements

_HAVE_ONE_LETTER = {"array": "an array", "function": "a function", "parameter": "a parameter"}


class CannotRename(ZXBasicError):
    """Its message gives the reason."""

    def __init__(self, reason: str) -> None:
        super().__init__(printable(reason))


def word_to_rename(document: Document, place: Place) -> tuple[Span, Symbol]:
    """What is at a cursor. Raises CannotRename if it has no name."""
    word = document.word_at(place)
    if word is None or word.symbol is None:
        raise CannotRename("only a variable, a function, a label, a defined word or a line can be renamed")
    return word.span, word.symbol


def rename(document: Document, place: Place, text: str) -> list[Edit]:
    """The edits, in all the listing's files. Raises CannotRename if the program's meaning would change."""
    old = word_to_rename(document, place)[1]
    text = _spelling(old, text.strip())
    is_exact = old.kind in ("label", "define", "line")
    new = old._replace(name=text.removeprefix("@") if is_exact else text.replace(" ", "").lower())
    edits = [(word.span, text) for word in document.uses(old)]
    if new != old:
        _refuse_clash(document, new)
        if old.kind == "line":
            _refuse_lost_jumps(document, old)
        elif not is_exact:
            _refuse_long_counter(document, old, new)
            _refuse_names_in_strings(document, old)
    _refuse_other_changes(document, document.with_edits(edits), old, new)
    return edits


def _spelling(old: Symbol, text: str) -> str:
    """What is to be written. A label's `@` and a string's `$` may be left out."""
    if old.kind == "line":
        if not re.fullmatch("[0-9]{1,4}", text) or not int(text):
            raise CannotRename(f"a line's number must be from 1 to {LAST_LINE}")
        return str(int(text))
    if old.kind == "label":
        if not re.fullmatch(LABEL, label := "@" + text.removeprefix("@")):
            raise CannotRename("a label's name must not be empty, or hold a space, a quote or an operator")
        return label
    is_string = old.name.endswith("$") and old.kind != "define"
    text += "$" * (is_string and not text.endswith("$"))
    for word in (text.replace(" ", ""), *text.split()):
        if word.upper() in SPELLINGS or word.upper() in BY_WORD:
            raise CannotRename(f"{word} is a keyword")
    if old.kind == "define":
        if not re.fullmatch(DEFINED_WORD, text):
            raise CannotRename("a defined word has letters, digits and _, and does not start with a digit")
    elif is_string:
        if not re.fullmatch(r"[A-Za-z]\$", text):
            raise CannotRename("a string's name is one letter and $")
    elif text.endswith("$"):
        raise CannotRename(f"{old} is numeric, so its name cannot end in $")
    elif old.kind in _HAVE_ONE_LETTER and not re.fullmatch("[A-Za-z]", text):
        raise CannotRename(f"the name of {_HAVE_ONE_LETTER[old.kind]} is one letter")
    elif not re.fullmatch("[A-Za-z][A-Za-z0-9 ]*", text):
        raise CannotRename("a variable's name is a letter, and then letters, digits and spaces")
    return text


def _refuse_clash(document: Document, new: Symbol) -> None:
    for word in document.uses(new):
        if word.is_definition or new.kind != "line":
            raise CannotRename(f"{new} is in use already, at {_where(word.span)}")


def _statements(document: Document) -> Iterator[tuple[ScannedLine, list[Token]]]:
    for line in document.scan.lines:
        yield from (
            (line, statement) for statement in split_at_statements(document.tokens(line)) if statement
        )


def _refuse_lost_jumps(document: Document, old: Symbol) -> None:
    if int(old.name) not in document.scan.program_lines:
        raise CannotRename(f"there is no {old}")
    for line, statement in _statements(document):
        if has_computed_line(statement):
            where = _where(line.origin.span())
            raise CannotRename(f"the line number that is computed at {where} may stand for {old}")


def _refuse_long_counter(document: Document, old: Symbol, new: Symbol) -> None:
    for line, statement in _statements(document) if len(new.name) > 1 else ():
        if statement[0].word in ("FOR", "NEXT") and [token.symbol for token in statement[1:2]] == [old]:
            raise CannotRename(
                f"{old} counts a loop at {_where(line.origin.span())}, so it must be one letter"
            )


def _refuse_names_in_strings(document: Document, old: Symbol) -> None:
    """After `LET f$="x*x"`, `VAL f$` needs a variable with the name x."""
    statements = list(_statements(document))
    if not any(_evaluates_variable(statement) for _, statement in statements):
        return
    for line, statement in statements:
        if statement[0].word not in ("LET", "DATA", "DEF FN") and all(t.word != "FN" for t in statement):
            continue  # its strings are not kept
        for token in statement:
            is_renamed = any(part.symbol == old for part in token.parts)
            if token.kind == "string" and not is_renamed and _is_expression_with(token.codes, old.name):
                where = _where(line.origin.span())
                raise CannotRename(f"a string at {where} holds the name {old.name}, and VAL may evaluate it")


def _evaluates_variable(statement: list[Token]) -> bool:
    tokens = [token for token in statement if token.word != "("]
    return any(
        token.word in ("VAL", "VAL$") and operand.kind in ("variable", "parameter", "keyword")
        for token, operand in zip(tokens, tokens[1:], strict=False)
    )


def _is_expression_with(string: bytes, name: str) -> bool:
    try:
        nodes = ast.walk(check_expression(string[1:-1].replace(b'""', b'"')))
    except BadSyntax:
        return False
    return any(
        isinstance(node, ast.Variable | ast.Element | ast.FnCall) and node.name == name for node in nodes
    )


def _refuse_other_changes(before: Document, after: Document, old: Symbol, new: Symbol) -> None:
    """The last word: once it is read again, the listing must differ in that name alone."""
    for expected, found in zip(_meaning(before, {old: new}), _meaning(after, {}), strict=True):
        if expected != found:
            raise CannotRename(f"with {new} in place of {old}, {expected[0]} would not do the same")


def _meaning(document: Document, renamed: dict[Symbol, Symbol]) -> Iterator[tuple[str, object]]:
    """Each line's place, and what it says. A line number stands for the position of the line it reaches."""
    lines = document.scan.program_lines
    numbers = list(lines)

    def meaning(token: Token) -> object:
        if token.symbol is None:
            return [meaning(part) for part in token.parts if part.symbol] or token.codes
        if token.kind == "line":
            return bisect_left(numbers, int(token.symbol.name))
        symbol = renamed.get(token.symbol, token.symbol)
        if symbol.kind == "parameter" and token.symbol not in renamed:
            function = Symbol("function", symbol.function)
            return symbol._replace(function=renamed.get(function, function).name)
        return symbol

    yield "the program", len(lines)
    for line in lines.values():
        yield _where(line.origin.span()), (bool(line.error), [*map(meaning, document.tokens(line))])
    autostart = document.scan.autostart
    yield "the autostart", None if autostart is None else bisect_left(numbers, autostart)


def _where(span: Span) -> str:
    return f"{os.path.basename(span.file)}:{span.row}"
