"""Directives: the comments that mean something. Their shapes, and the meanings of the simple ones."""

import re
from collections.abc import Container, Iterator, Mapping

from zxbasic.errors import Diagnostic, Fix, Span
from zxbasic.language.lines import LAST_LINE, NO_AUTOSTART
from zxbasic.source.line_text import Comment
from zxbasic.source.variables import parse_variable


class Directive:
    """One kind of directive, such as `#include`.

    `arguments` is a pattern for all that follows the name, and `example` shows a right use.
    A row that only starts with the name gets a warning if the pattern `attempt` is found in the rest of it.
    """

    def __init__(self, name: str, arguments: str, example: str = "", attempt: str = "") -> None:
        self.name, self.arguments, self.example, self.attempt = name, arguments, example, attempt

    def match(self, comment: Comment) -> re.Match[str] | None:
        if self.name not in comment.text:
            return None
        return re.fullmatch(rf"\s*{self.name}(?:{self.arguments})\s*", comment.text)

    def uses(self, comments: list[Comment]) -> Iterator[tuple[Comment, re.Match[str]]]:
        return ((comment, found) for comment in comments if (found := self.match(comment)))


DEFINED_WORD = r"[A-Za-z_][A-Za-z0-9_]*\$?"
_HEX = r"(?P<digits>(?: +(?:[0-9A-Fa-f]{2})+)+)"
_NOTE = r"(?:\s+#.*)?"
_FILE = r'\s*["“](?P<file>[^"”]+)["”]'
_NAME = r'(?:\s+(?i:as)\s*["“](?P<name>[^"”]+)["”])?'
_ADDRESS = rf"(?P<address>[0-9]{{1,9}}|(?:0[xX]|\$)[0-9A-Fa-f]{{1,8}}|{DEFINED_WORD}\b)"
_ASSEMBLY_NOTE = r"(?:\s+#.*|\s*;.*)?"
_NAMES_A_FILE = r'"|\w\.\w'

VERBATIM = "#verbatim"  # lines stay in the order written, with any numbers, repeats included
ESCAPES = "#escapes"  # backslashes begin escapes, so there is no doubt to warn of
AUTOSTART = Directive("#autostart", r"(?: +(?P<line>@\S+|[0-9]{1,9}))?", "#autostart 10")
AUTOLINE = Directive(
    "#autoline", r"(?:\s+(?P<first>[0-9]{1,9})(?:\s*,\s*(?P<step>0*[1-9][0-9]{0,8}))?)?", "#autoline 100,5"
)
PACE = Directive(
    "#pace",
    rf"\s+(?P<line>@\S+|[0-9]{{1,9}})\s+(?P<rate>[0-9]{{1,9}}){_NOTE}",
    "#pace @loop 12",
    r"^\s+[@0-9]",
)
INCLUDE = Directive("#include", _FILE + _NOTE, '#include "file.bas"')
DEFINE = Directive("#define", rf"\s+(?P<word>{DEFINED_WORD})\s+(?P<value>\S(?:.*\S)?)", "#define SPEED 3")
BYTES = Directive("#bytes", _HEX, "#bytes 0001FFFF")
VARIABLE = Directive("#variable", r" (?P<variable>\S+: (?:Num|Str).*)", "#variable a: Num = 1")
VARIABLE_BYTES = Directive("#variable bytes", _HEX)
SCREEN = Directive("#screen", _FILE + _NAME + _NOTE, '#screen "title.png"', _NAMES_A_FILE)
UDG = Directive(
    "#udg", rf"\s+(?P<letter>[A-Za-z])(?:{_FILE})?{_NAME}{_NOTE}", '#udg a "ship.png"', _NAMES_A_FILE
)
FONT = Directive("#font", _FILE + _NAME + _NOTE, '#font "bold.ch8"', _NAMES_A_FILE)
CODE = Directive(  # only a file of assembly may do without the address
    "#code",
    rf'{_FILE}(?:\s*{_ADDRESS}|(?<=(?i:\.asm)["”])){_NAME}{_NOTE}',
    '#code "scroll.bin" 60000',
    _NAMES_A_FILE,
)
ASM = Directive("#asm", rf"(?:\s+{_ADDRESS})?{_NAME}{_ASSEMBLY_NOTE}", "#asm 60000", r"^\s+[0-9$]")
END_ASM = Directive("#endasm", _ASSEMBLY_NOTE, "#endasm")
TAPE_NAME = Directive("#tapename", rf'\s*["“]([^"”]+)["”](?:\s*["“]([^"”]+)["”])?{_NOTE}', '#tapename "game"')

ASSETS = [SCREEN, UDG, FONT, CODE]
DIRECTIVES = [AUTOSTART, AUTOLINE, INCLUDE, DEFINE, BYTES, VARIABLE, VARIABLE_BYTES, *ASSETS, TAPE_NAME]
DIRECTIVES += ASM, END_ASM, PACE, Directive(VERBATIM, "", VERBATIM)
_ONLY_WHEN_LOADED = (
    rf"\s*({VERBATIM}|#autostart|#autoline|#bytes|#variable|#tapename|#pace|(?i:Var|Auto|Check))(?![A-Za-z])"
)

_BYTES_AFTER_ADDRESS = rf"\s+{_ADDRESS}(?:[\s,:]+(?:\$|0[xX])?[0-9A-Fa-f]++)+\s*"

_BASIN_AUTO = r"(?i)\s*Auto *([0-9]{1,9})\s*"
_BASIN_AUTO_LABEL = r"(?i)\s*Auto *(?P<line>@[^\s:]+)\s*"
_BASIN_VARIABLE = r"(?i)\s*Var (.*)"
_BASIN_HEADER = r"(?i)\s*(?:Auto|Check|Var)"
_BASIN_NO_AUTOSTART = 8224  # two spaces, read as a number
_FASTEST_PACE = 50  # times a second, since a pace is kept by counting frames
_ALIKE = 0.8  # how much of a directive's name a misspelling must keep, as difflib measures it


def is_assembly_file(name: str) -> bool:
    return name.lower().endswith(".asm")


def raw_bytes(comments: list[Comment], directive: Directive) -> dict[Comment, bytes]:
    """The bytes that each use of a directive gives in hexadecimal."""
    return {comment: bytes.fromhex(found["digits"]) for comment, found in directive.uses(comments)}


def _variable(comment: Comment) -> str | None:
    found = VARIABLE.match(comment) or re.fullmatch(_BASIN_VARIABLE, comment.text)
    return found[1] if found else None


def variable_names(comments: list[Comment]) -> list[str]:
    return [text.partition(":")[0].strip() for text in map(_variable, comments) if text]


def read_variables(comments: list[Comment], warnings: list[Diagnostic]) -> bytes:
    """The variables area that is saved with the program."""
    raw, areas = raw_bytes(comments, VARIABLE_BYTES), []
    for comment in comments:
        text = _variable(comment)
        try:
            areas.append(parse_variable(text) if text else raw.get(comment, b""))
        except ValueError as error:
            name = (text or "").partition(":")[0]
            warnings.append(comment.diagnostic(f"skipped the saved variable {name}: {error}"))
    return b"".join(areas)


def match_autostart(comment: Comment) -> re.Match[str] | None:
    """A match of `#autostart`, or of BASin's `Auto @label`, which means the same."""
    return AUTOSTART.match(comment) or re.fullmatch(_BASIN_AUTO_LABEL, comment.text)


def read_autostart(
    comments: list[Comment],
    labels: Mapping[str, int],
    line_after: Mapping[Comment, int],
    warnings: list[Diagnostic],
) -> int | None:
    for comment in comments:
        if not (found := match_autostart(comment)):
            continue
        target = found["line"] or str(line_after.get(comment, 0))
        line = labels.get(target[1:]) if target[0] == "@" else int(target)
        if line is not None and line < NO_AUTOSTART:
            return line
        name = AUTOSTART.name if AUTOSTART.match(comment) else "Auto"
        warnings.append(comment.diagnostic(f"skipped {name}: there can be no line {target}"))
    return basin_autostart(comments)


def basin_autostart(comments: list[Comment]) -> int | None:
    lines = (int(found[1]) for comment in comments if (found := re.fullmatch(_BASIN_AUTO, comment.text)))
    return next((line for line in lines if line != _BASIN_NO_AUTOSTART and line <= LAST_LINE), None)


def read_paces(
    comments: list[Comment], labels: Mapping[str, int], lines: Container[int], mistakes: list[Diagnostic]
) -> dict[int, int]:
    """For each line that a `#pace` names, the most times that it may be reached in a second."""
    paces: dict[int, int] = {}
    for comment, found in PACE.uses(comments):
        target, rate = found["line"], int(found["rate"])
        line = labels.get(target[1:]) if target[0] == "@" else int(target)
        if line is None:
            part, cause = "line", f"there is no label {target}"
        elif line not in lines:
            part, cause = "line", f"there is no line {'at ' * (target[0] == '@')}{target}"
        elif line in paces:
            part, cause = "line", "this line has a pace already"
        elif not 1 <= rate <= _FASTEST_PACE:
            part, cause = "rate", f"a pace must be from 1 to {_FASTEST_PACE} times a second"
        else:
            paces[line] = rate
            continue
        mistakes.append(Diagnostic(cause, span_of_argument(comment, found, part), "error"))
    return paces


def span_of_argument(comment: Comment, found: re.Match[str], group: int | str) -> Span:
    """Where a group of a directive's match was written."""
    return comment.span._replace(column=found.start(group) + 1, end_column=found.end(group) + 1)


def has_basin_header(comments: list[Comment]) -> bool:
    return any(re.match(_BASIN_HEADER, comment.text) for comment in comments)


def declares_variables_to_run_with(comments: list[Comment]) -> bool:
    """Whether there are `Var` rows, and no `Auto` row to say how the program starts."""
    texts = [comment.text for comment in comments]
    has_auto = any(re.fullmatch(_BASIN_AUTO, text) for text in texts)
    return not has_auto and any(re.fullmatch(_BASIN_VARIABLE, text) for text in texts)


def skipped_when_typed(comments: list[Comment], has_lines: bool) -> Iterator[Diagnostic]:
    """Warnings for directives that describe a whole program, and so do nothing among typed lines."""
    for comment in comments:
        if found := re.match(_ONLY_WHEN_LOADED, comment.text):
            yield comment.diagnostic(f"skipped {found[1]}, which works only in a listing that is loaded")
        elif DEFINE.match(comment) and not has_lines:
            yield comment.diagnostic("skipped #define, which works only on the lines entered with it")


def near_misses(comments: list[Comment]) -> Iterator[Diagnostic]:
    """Warnings for comments that were probably meant as directives."""
    for comment in comments:
        found = re.match(r"(\s*)(#[A-Za-z]{3,20})(?![A-Za-z])(.*)", comment.text)
        if not found or any(directive.match(comment) for directive in DIRECTIVES):
            continue
        margin, word, arguments = found.groups()
        if word == CODE.name and (listed := re.fullmatch(_BYTES_AFTER_ADDRESS, arguments)):
            cause = "this row was read as a comment, since #code takes a file"
            hint = f"for bytes, write #asm {listed[1]}, then rows such as defb $01,$39, then #endasm"
            yield Diagnostic(cause, comment.span, hint=hint)
            continue
        for directive in DIRECTIVES:
            mended = comment._replace(text=margin + directive.name + arguments)
            if directive.match(mended) and _is_misspelt(word, directive.name, arguments):
                span = comment.span._replace(end_column=found.end(2) + 1)
                fix = Fix(f"Change to {directive.name}", span, directive.name)
                yield Diagnostic(
                    f"{word} was read as a comment: did you mean {directive.name}?", span, fix=fix
                )
            elif (
                word == directive.name
                and re.search(directive.attempt, arguments)
                and not _is_prose(arguments)
            ):
                yield comment.diagnostic(f"this row was read as a comment: write it like {directive.example}")


def _is_misspelt(word: str, name: str, arguments: str) -> bool:
    from difflib import SequenceMatcher

    if word.lower() in (name + "s", name + "d") and _is_prose(arguments):
        return False  # as in "#defines the ship"
    return SequenceMatcher(None, word.lower(), name).ratio() >= _ALIKE


def _is_prose(text: str) -> bool:
    return bool(re.fullmatch(r"(?: +[A-Za-z][a-z']*[,.:]?){2,}\s*", text))
