"""The forms of the statement or function that is being typed, and which operand the cursor is in."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from zxbasic.language.keywords import BY_WORD, Kind, Quirk
from zxbasic.tools import manual
from zxbasic.tools.editing.document import Document, Place
from zxbasic.tools.editing.tokens import Token, split_at_statements

_OPERAND = r"(?<![A-Za-z])(?!colours)[a-z]+\$?"  # in the manual's forms, operands are in lower case
_SEPARATORS = (",", ";", "'")


class Signature(NamedTuple):
    """`operands` are the start and end of each in `form`, and `active` is the index of the current one."""

    form: str
    operands: list[tuple[int, int]]
    active: int
    documentation: str


@dataclass
class _Open:
    """A statement, a function or a bracket whose operands are still being typed."""

    word: str
    forms: list[str]
    has_bracket: bool = False
    passed: list[str] = field(default_factory=list)  # the separators and keywords between its operands


def signatures(document: Document, place: Place) -> list[Signature]:
    """Each form of the innermost keyword or FN whose operands the cursor is among."""
    if document.is_assembly(place):
        return []
    *_, statement = split_at_statements(document.tokens_before(place)[1])
    opened = [each for each in _still_open(document, statement) if each.forms]
    if not opened or statement[-1].kind == "comment":
        return []
    entry = manual.look_up(opened[-1].word)
    summary = entry.text.split("\n\n")[1] if entry and "\n\n" in entry.text else ""
    return [_signature(form, opened[-1], summary) for form in opened[-1].forms]


def _still_open(document: Document, statement: list[Token]) -> list[_Open]:
    if not statement:
        return []
    opened = [_Open(statement[0].word, _forms(statement[0].word))]
    for before, token in zip(statement, statement[1:], strict=False):
        word = token.word
        if token.kind == "function" and before.word == "FN":
            opened[-1].forms = _definition(document, token) or opened[-1].forms
        elif word == "(":
            if len(opened) > 1 and not opened[-1].has_bracket and before.kind in ("keyword", "function"):
                opened[-1].has_bracket = True
            else:
                opened.append(_Open(word, [], has_bracket=True))
        elif word == ")":
            while len(opened) > 1 and not opened.pop().has_bracket:
                pass
        elif _opens(word, opened[0].word) and not (word == "CODE" and _has_word(opened[0], word)):
            opened.append(_Open(word, _forms(word)))
        elif word and (before.kind not in ("operator", "keyword") or word != "-" or before.word == ")"):
            _close_finished(opened, word)
            opened[-1].passed.append(word)
        if word in _SEPARATORS and len(opened) == 1 and opened[0].word in ("PLOT", "DRAW", "CIRCLE"):
            _forget_colour(opened[0], statement, token)
    return opened


def _opens(word: str, command: str) -> bool:
    """Whether a keyword within a statement has operands of its own."""
    keyword = BY_WORD.get(word)
    if keyword is None or not keyword.needs_operand or (word == "SCREEN$" and command in ("SAVE", "LOAD")):
        return False
    return keyword.kind is Kind.FUNCTION or word in ("AT", "TAB") or Quirk.COLOUR_ITEM in keyword.quirks


def _close_finished(opened: list[_Open], word: str) -> None:
    """Any operator ends a function's operand, but only a separator ends a print item."""
    while len(opened) > 1 and not opened[-1].has_bracket:
        last = opened[-1]
        is_item = BY_WORD[last.word].kind is not Kind.FUNCTION
        wants_column = last.word == "AT" and word == "," and word not in last.passed
        if is_item and (word not in _SEPARATORS or wants_column):
            return
        opened.pop()


def _forget_colour(drawing: _Open, statement: list[Token], separator: Token) -> None:
    """The separator after a colour item is not the one between x and y."""
    earlier = [token.word for token in statement if token.end <= separator.start]
    colours = sum(word in BY_WORD and Quirk.COLOUR_ITEM in BY_WORD[word].quirks for word in earlier)
    if sum(word in _SEPARATORS for word in earlier) < colours:
        drawing.passed.clear()


def _has_word(opened: _Open, word: str) -> bool:
    return opened.word != word and any(word in form for form in opened.forms)


def _forms(word: str) -> list[str]:
    entry = manual.look_up(word) if word in BY_WORD else None
    return [form for form in entry.syntax.split(" / ") if word in form] if entry else []


def _definition(document: Document, call: Token) -> list[str]:
    """The form of a call to one of the program's own functions, such as `FN f(x,y)`."""
    for line in document.scan.program_lines.values():
        for statement in split_at_statements(document.tokens(line)):
            if len(statement) > 1 and statement[1].is_definition and statement[1].symbol == call.symbol:
                parameters = (t.symbol.name for t in statement[2:] if t.is_definition and t.symbol)
                return [f"{call.symbol}({','.join(parameters)})"]
    return []


def _signature(form: str, opened: _Open, summary: str) -> Signature:
    start = form.index("(") if opened.word == "FN" else form.index(opened.word) + len(opened.word)
    operands = [found.span() for found in re.compile(_OPERAND).finditer(form, start)]
    for word in opened.passed:
        if word != ";" and (found := form.find(word, start)) >= 0:
            start = found + len(word)
    active = next((index for index, (first, _) in enumerate(operands) if first >= start), len(operands) - 1)
    return Signature(form, operands, max(active, 0), summary)
