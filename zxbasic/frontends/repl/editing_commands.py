"""Commands for reading and changing the program."""

import re
from collections.abc import Iterable, Iterator

from zxbasic.analysis.parts import Neighbours, Parts
from zxbasic.errors import ListingError, ZXBasicError
from zxbasic.formats import Listing, Tape
from zxbasic.frontends.repl.commands import LINE, NUMBER, CommandTable
from zxbasic.frontends.repl.session import Session, counted
from zxbasic.language.lines import LAST_LINE
from zxbasic.source.includes import reader_for
from zxbasic.source.lister import editable_line, line_texts
from zxbasic.source.listing import read_typed
from zxbasic.source.source_map import SourceMap
from zxbasic.sysvars import E_LINE, VARS
from zxbasic.tools.check import check_text
from zxbasic.tools.renumber import renumber_lines
from zxbasic.tools.renumber.pins import UnsafeRenumbering

COMMANDS = CommandTable()
RANGE = rf"{LINE}?\s*(-)?\s*{LINE}?"
SPACING = rf"(?:{NUMBER}(?:[\s,]+{NUMBER})?)?"
_RANGE_AND_SPACING = rf"(?:{LINE}?(-){LINE}?(?:\s+|$))?{SPACING}"
USUAL_STEP = 10
_NO_END = 0xFFFF  # no line has a higher number

_WORD_OR_SIGN = r'"[^"]*"|@?[\w.]+\$?|\S'
_ESCAPE = r"\\\{[^}]*\}|\\."
_STRING_OR_REMARK = re.compile(r'"(?P<string>(?:[^"]|"")*)"?|\bREM\b ?(?P<remark>.*)')
_LISTED_WITH_A_SPACE = {"goto": "go to", "gosub": "go sub", "deffn": "def fn"}


def _lines_within(session: Session, first: str | None, dash: str | None, last: str | None) -> list[int]:
    """The lines in a range. A label alone means its line and those after it, up to the next label."""
    start = session.line_number(first or "0")
    if first and first.startswith("@") and not (dash or last):
        end = min(
            (line - 1 for line in session.zx.source_map.labels.values() if line > start), default=_NO_END
        )
    else:
        last = last if dash else last or first
        end = session.line_number(last) if last else _NO_END
    lines = [line for line in session.zx.lines if start <= line <= end]
    if not lines:
        raise ZXBasicError("there is no such line" if session.zx.lines else "there is no program")
    return lines


def _show_lines(session: Session, lines: Iterable[int]) -> None:
    texts = line_texts(session.zx.listing(), session.zx.source_map)
    if rows := [f"{line:4} {texts[line]}" for line in lines if line in texts]:
        session.console.say("\n".join(rows), "basic")


@COMMANDS.add(".list", "[FIRST-LAST]", RANGE)
def list_(session: Session, *limits: str | None) -> None:
    """Show lines, as they would be saved."""
    _show_lines(session, _lines_within(session, *limits))


@COMMANDS.add(".find", "TEXT", r"(.+)")
def find(session: Session, typed: str) -> None:
    """Show the lines with this code, or "text", in them."""
    search = Search(typed)
    found = [
        line
        for line, text in line_texts(session.zx.listing(), session.zx.source_map).items()
        if search.occurs_in(text)
    ]
    if not found:
        raise ZXBasicError(f"no line has {typed}")
    _show_lines(session, found)


@COMMANDS.add(".replace", "OLD WITH NEW", rf'((?:"[^"]*"|[^"])+?)\s+with\b\s*(.*?)(?:\s*\blines\s+{RANGE})?')
def replace(session: Session, old: str, new: str, *limits: str | None) -> None:
    """Replace code or "text"; add LINES 10-90 to limit."""
    search, texts, source_map = (
        Search(old),
        line_texts(session.zx.listing(), session.zx.source_map),
        session.zx.source_map,
    )
    lines = [line for line in _lines_within(session, *limits) if line in texts]
    outcomes = {line: search.replaced(texts[line], new) for line in lines}
    changed = {line: text for line, (text, count) in outcomes.items() if count}
    if not changed:
        is_in_text = any(search.occurs_in(texts[line]) for line in lines)
        raise ZXBasicError(
            f'{old} is only in strings or REMs: write "{old}"' if is_in_text else f"no line has {old}"
        )
    try:  # with the rest of the program, which shows which words are variables
        rows = (f"{line} {text}" for line, text in (texts | changed).items())
        typed = read_typed("\n".join(rows), source_map=source_map)
    except ListingError as error:
        raise ZXBasicError(
            f"nothing was replaced, as it would make a bad line: {error.cause}\n{error.text}"
        ) from None
    bodies = session.zx.lines | {
        line: body for line, body in typed.entries if line in changed and line is not None
    }
    retyped = {line: written for line, written in typed.source_map.lines.items() if line in changed}
    source_map = source_map.updated(SourceMap(retyped, typed.source_map.labels))
    session.zx.replace_lines({line: body for line, body in bodies.items() if body}, source_map)
    session.note_edit()
    _show_lines(session, changed)
    count = sum(count for _, count in outcomes.values())
    session.console.say(f"Made {counted(count, 'change')} in {counted(len(changed), 'line')}.", "note")


@COMMANDS.add(".auto", "[START [STEP]]", SPACING)
def auto(session: Session, start: str | None, typed_step: str | None) -> None:
    """Number lines as they are typed, to an empty one."""
    step = int(typed_step or USUAL_STEP)
    first = int(start) if start else (max(session.zx.lines, default=0) // USUAL_STEP + 1) * USUAL_STEP
    if not 1 <= first <= LAST_LINE or step < 1:
        raise ZXBasicError(f"the first line must be from 1 to {LAST_LINE}, and the step at least 1")
    session.auto_numbering.start(first, step)


@COMMANDS.add(".edit", "[LINE]", LINE + "?")
def edit(session: Session, typed: str | None) -> None:
    """Edit a line; alone, the one where it stopped."""
    place, report = session.debugger.place, session.last_report
    stopped = place[0] if place and session.debugger.stop else report and report.line
    if not (typed or stopped):
        raise ZXBasicError("say which line: .edit 10")
    line = session.line_number(typed or str(stopped))
    if line not in session.zx.lines:
        raise ZXBasicError(f"there is no line {line}")
    text = editable_line(line, session.zx.lines[line], session.zx.source_map)
    if not session.console.offer(text):
        session.console.say(text, "basic")


@COMMANDS.add(".delete", "FIRST-LAST", r"(?=.*[0-9@])" + RANGE)
def delete(session: Session, *limits: str | None) -> None:
    """Delete lines."""
    deleted = set(_lines_within(session, *limits))
    session.zx.replace_lines({line: body for line, body in session.zx.lines.items() if line not in deleted})
    session.note_edit()
    session.console.say(f"Deleted {counted(len(deleted), 'line')}.", "note")


@COMMANDS.add(".renumber", "[START [STEP]]", _RANGE_AND_SPACING)
def renumber(session: Session, *typed: str | None, anyway: bool = False) -> None:
    """Renumber all; or a range, as .renumber 50-90 100."""
    first, dash, last, start, step = typed
    old, debugger = session.zx.lines, session.debugger
    chosen = _lines_within(session, first, dash, last) if dash else None
    spacing = int(start or (chosen[0] if chosen and first else USUAL_STEP)), int(step or USUAL_STEP)
    program, parts = _program_and_parts(session)
    try:
        new, numbering, warnings = renumber_lines(program, *spacing, chosen, parts, anyway)
    except UnsafeRenumbering as unsafe:
        raise ZXBasicError(f"{unsafe}\n.renumber! goes ahead, although the program may break.") from None
    moved = numbering.target
    session.zx.replace_lines(new, session.zx.source_map.renumbered(moved, new))
    session.workspace.note_renumbering({line: moved(line) for line in old})
    debugger.breakpoints = {(moved(line), at): guard for (line, at), guard in debugger.breakpoints.items()}
    if session.zx.autostart:
        session.zx.autostart = moved(session.zx.autostart)
    debugger.forget_run()
    session.last_report = None
    session.note_edit()
    session.console.say("\n".join([*warnings, f"Renumbered {counted(len(chosen or new), 'line')}."]), "note")


def _program_and_parts(session: Session) -> tuple[Listing, Parts]:
    """The program, with its present variables and those that it was opened with; and its other parts."""
    zx, program, file = session.zx, session.workspace.current(), str(session.workspace.path or "<typed>")
    start, end = (zx.memory[pointer] + 256 * zx.memory[pointer + 1] for pointer in (VARS, E_LINE))
    program = program._replace(variables=bytes(zx.memory[start : end - 1]) + program.variables)
    return program, Neighbours(file, reader_for(file, zx.allow), Tape(zx.tape, [])).parts_of(program)


@COMMANDS.add(".renumber!", "[START [STEP]]", _RANGE_AND_SPACING)
def renumber_anyway(session: Session, *typed: str | None) -> None:
    """Renumber even if the program may break."""
    renumber(session, *typed, anyway=True)


@COMMANDS.add(".check")
def check(session: Session) -> None:
    """Look for likely mistakes."""
    listing = session.zx.listing()
    rows, findings = listing.splitlines(), check_text(listing)
    for finding in findings:
        session.console.say(f"line {rows[finding.span.row - 1].split()[0]}: {finding.details}")
    if not findings:
        session.console.say("No mistakes found.")


class Search:
    """Something to look for, in any case.

    In quotes, it is any part of a string or a REM. Otherwise it is code: whole words with any spacing, so
    that `a` is not found in `a$` or `PAUSE`.
    """

    def __init__(self, typed: str) -> None:
        text = _inside_quotes(typed)
        self.is_text = bool(text)
        self._pattern = re.compile(re.escape(text) if text else _code_pattern(typed), re.IGNORECASE)

    def occurs_in(self, line: str) -> bool:
        """Whether the line has it. Unlike `replaced`, this finds code inside strings and REMs too."""
        return any(self._matches(line)) if self.is_text else bool(self._pattern.search(line))

    def replaced(self, line: str, replacement: str) -> tuple[str, int]:
        """The line after replacing, and the number of changes."""
        if self.is_text and (text := _inside_quotes(replacement)) is not None:
            replacement = text
        matches = list(self._matches(line))
        for match in reversed(matches):
            line = line[: match.start()] + replacement + line[match.end() :]
        return line, len(matches)

    def _matches(self, line: str) -> Iterator[re.Match[str]]:
        texts = [found.span(found.lastgroup or 0) for found in _STRING_OR_REMARK.finditer(line)]
        escapes = [found.span() for found in re.finditer(_ESCAPE, line)]
        if self.is_text:
            matches = [match for span in texts for match in self._pattern.finditer(line, *span)]
        else:
            matches = [
                match
                for match in self._pattern.finditer(line)
                if not any(start <= match.start() <= end for start, end in texts)
            ]
        for match in matches:
            if not any(start < edge < end for start, end in escapes for edge in match.span()):
                yield match


def _inside_quotes(typed: str) -> str | None:
    found = re.fullmatch(r'"((?:[^"]|"")*)"', typed)
    return found[1] if found else None


def _code_pattern(typed: str) -> str:
    words = re.findall(_WORD_OR_SIGN, typed)
    words = [part for word in words for part in _LISTED_WITH_A_SPACE.get(word.lower(), "").split() or [word]]
    before = r"(?<![\w.@])" if re.match(r"[\w.]", typed) else ""
    after = r"(?![\w.$])" if re.search(r"\w$", typed) else ""
    return before + " *".join(map(re.escape, words)) + after
