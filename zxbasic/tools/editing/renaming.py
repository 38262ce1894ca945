"""Renames a variable, a function, a label, a defined word or a line, if that changes nothing else."""

import os
import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence

from zxbasic.analysis.constants import constant, walk_into_val
from zxbasic.analysis.dependences import names_read
from zxbasic.analysis.needs import speaks
from zxbasic.analysis.observations import Aspect, Observation, observe
from zxbasic.analysis.parts import Neighbours
from zxbasic.analysis.statements import (
    StoredStatement,
    assigned_names,
    listing_of_scan,
    positions,
    saved_variables,
    statements_of,
)
from zxbasic.errors import Span, ZXBasicError, printable
from zxbasic.language import ast
from zxbasic.language.keywords import BY_WORD
from zxbasic.language.lines import LAST_LINE, QUOTED
from zxbasic.source.assets import PROGRAM_ADDRESS
from zxbasic.source.directives import DEFINED_WORD
from zxbasic.source.escapes import LABEL
from zxbasic.source.file_text import Edit
from zxbasic.source.scanner import Scan, ScannedLine
from zxbasic.source.words import SPELLINGS
from zxbasic.tools.editing.document import Document, Place
from zxbasic.tools.editing.tokens import Symbol, Token, split_at_statements
from zxbasic.tools.renumber.listing import pins_of_scan, span_of
from zxbasic.tools.renumber.numbering import Numbering
from zxbasic.tools.renumber.pins import PinCause
from zxbasic.z80.lexer import RESERVED

_HAVE_ONE_LETTER = {"array": "an array", "function": "a function", "parameter": "a parameter"}


class CannotRename(ZXBasicError):
    """A new name is refused. The message gives the reason."""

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
    if old.kind == "address":
        return _rename_address(document, old.name, text.strip().removeprefix("@"))
    text = _spelling(old, text.strip())
    is_exact = old.kind in ("label", "define", "line")
    new = old._replace(name=text.removeprefix("@") if is_exact else text.replace(" ", "").lower())
    edits = [(word.span, text) for word in document.uses(old)]
    after = document.with_edits(edits)
    if new != old:
        if old.kind == "define":
            _refuse_unread_assembly(document)
        _refuse_clash(document, new)
        _refuse_long_counter(document, old, new)
    _refuse_other_changes(document, after, old, new)
    if new != old and old.kind == "line":
        _refuse_pinned_line(document, old, new)
    elif new != old and not is_exact:
        _refuse_observed_name(document, after, old, new)
    return edits


def _rename_address(document: Document, old: str, text: str) -> list[Edit]:
    """Rename an assembly label, also where it is the first part of a local label's full name."""
    assembled = document.scan.assembled
    if not assembled or old not in assembled.labels:
        raise CannotRename(f"{old} is predefined")
    _refuse_unread_assembly(document)
    definition = assembled.labels[old].definition
    written = document.file_text(definition.file).text_of(definition)
    scope = old.removesuffix(written)
    if scope:
        text = "." + text.removeprefix(scope).removeprefix(".")
    if not re.fullmatch(r"\.\w+" if scope else r"[A-Za-z_]\w*", text, re.A) or text.lower() in RESERVED:
        raise CannotRename("an assembly label has letters, digits and _, and is no register or operator")
    new = scope + text
    if new != old:
        for kind in ("address", "label", "define"):
            _refuse_clash(document, Symbol(kind, new))
    edits = []
    for word in document.words():
        name = word.symbol.name if word.symbol and word.symbol.kind == "address" else ""
        if name == old or name.startswith(old + "."):
            use = document.file_text(word.span.file).text_of(word.span)
            if not use.startswith("."):
                edits.append((word.span, "@" * (word.kind == "label") + new + name.removeprefix(old)))
            elif scope and name == old:
                edits.append((word.span, text))
    after = document.with_edits(edits).scan
    has_same_lines = [line.body for line in after.lines] == [line.body for line in document.scan.lines]
    if not has_same_lines or _code(after) != _code(document.scan):
        raise CannotRename(f"with {new} in place of {old}, the program would not be the same")
    return edits


def _refuse_unread_assembly(document: Document) -> None:
    """The names in a row that has a mistake are not known, and so would be missed."""
    for mistake in document.scan.assembled.errors if document.scan.assembled else ():
        raise CannotRename(f"the assembly has a mistake, at {_where(mistake.span)}")


def _code(listing: Scan) -> object:
    """What the assets put in memory, and how many mistakes the assembly has."""
    return listing.assets.contents, len(listing.assembled.errors) if listing.assembled else 0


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


def _refuse_pinned_line(document: Document, old: Symbol, new: Symbol) -> None:
    """A line may have a new number if it would be safe to renumber that line alone."""
    if (line := int(old.name)) not in document.scan.program_lines:
        raise CannotRename(f"there is no {old}")
    pins = pins_of_scan(document.scan, Neighbours(document.file, document.read_file), shared={})
    for cause in pins.against(Numbering(document.scan.program_lines, int(new.name), 1, only=[line])):
        where = _where(span_of(document.scan, cause))
        raise CannotRename(f"{old} cannot safely become {new}: {cause.text}, at {where}")


def _refuse_long_counter(document: Document, old: Symbol, new: Symbol) -> None:
    for line, statement in _statements(document) if len(new.name) > 1 else ():
        if statement[0].word in ("FOR", "NEXT") and [token.symbol for token in statement[1:2]] == [old]:
            raise CannotRename(
                f"{old} counts a loop at {_where(line.origin.span())}, so it must be one letter"
            )


def _refuse_observed_name(before: Document, after: Document, old: Symbol, new: Symbol) -> None:
    """Refuse if the program may use either name where it cannot be rewritten, as in a string for VAL."""
    program, renamed = listing_of_scan(before.scan), listing_of_scan(after.scan)
    observations = observe(program, Neighbours(before.file, before.read_file).parts_of(program))
    statements, new_statements = observations.values.statements, statements_of(renamed.program)
    names = [str(old), str(new)]

    def notices(observation: Observation) -> bool:
        aspects, index = observation.aspects, observation.statement
        if Aspect.NAMES in aspects and any(map(observation.may_name, names)):
            return True
        if Aspect.QUOTED_NAMES in aspects and index is not None and old.kind != "parameter":
            tree = new_statements[index].tree  # an escape may spell the name where no word shows it
            return tree is not None and str(old) in names_read(tree)
        if Aspect.ANSWERS in aspects and index is not None:
            return _is_offered_as_answer(str(old), statements, index)
        moves_bytes = len(old.name) != len(new.name) or len(program.program) != len(renamed.program)
        if Aspect.BYTES in aspects or (Aspect.ADDRESSES in aspects and moves_bytes):
            end = observation.addresses[-1] - PROGRAM_ADDRESS + 1
            return program.program[:end] != renamed.program[:end]
        return False

    if found := next(filter(notices, observations.found), None):
        place = None if found.statement is None else positions(statements)[found.statement]
        where = _where(span_of(before.scan, PinCause(found.cause, place)))
        raise CannotRename(f"{old} cannot safely become {new}: {found.cause}, at {where}")
    saved = {variable.name for variable in saved_variables(renamed.variables)}
    if old.kind != "parameter" and (str(old) in saved or str(new) in observations.values.saved):
        raise CannotRename(f"{old} or {new} is saved with the program, in a form that cannot be rewritten")
    if speaks(statements) != speaks(new_statements) or (speaks(statements) and {"s$", "keys"} & {*names}):
        raise CannotRename("s$ and keys have a meaning for the Currah MicroSpeech")


def _is_offered_as_answer(name: str, statements: Sequence[StoredStatement], asking: int) -> bool:
    """Whether a variable is there to be typed, as `yes` is in `LET yes=1: INPUT "yes or no?";a`.

    Such a variable is only ever given a constant. It is named in the question, or else is never used.
    """
    trees = [statement.tree for statement in statements if statement.tree]
    assignments = [tree for tree in trees if name in assigned_names(tree)]
    if not all(isinstance(tree, ast.Let) and constant(tree.value) is not None for tree in assignments):
        return False
    uses = sum(node == ast.Variable(name) for tree in trees for node in walk_into_val(tree))
    question = b" ".join(re.findall(QUOTED, statements[asking].stored)).decode("latin-1").lower()
    return bool(assignments) and (uses == len(assignments) or name in re.findall("[a-z0-9]+", question))


def _refuse_other_changes(before: Document, after: Document, old: Symbol, new: Symbol) -> None:
    """Refuse unless the edited listing, when it is read again, differs in that name alone."""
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
    yield "the machine code", _code(document.scan)
    autostart = document.scan.autostart
    yield "the autostart", None if autostart is None else bisect_left(numbers, autostart)


def _where(span: Span) -> str:
    return f"{os.path.basename(span.file)}:{span.row}"
