"""Commands for reading and changing the program."""

from collections.abc import Iterable

from zxbasic.errors import ListingError, ZXBasicError
from zxbasic.formats import list_line, read_typed
from zxbasic.frontends.repl.commands import NUMBER, CommandTable
from zxbasic.frontends.repl.search import Search
from zxbasic.frontends.repl.session import Session, counted
from zxbasic.language.lines import LAST_LINE
from zxbasic.tools.check import check_text
from zxbasic.tools.numbering import Numbering
from zxbasic.tools.profile import line_texts
from zxbasic.tools.renumber import renumber_lines

COMMANDS = CommandTable()
RANGE = rf"{NUMBER}?\s*(-)?\s*{NUMBER}?"
SPACING = rf"(?:{NUMBER}(?:[\s,]+{NUMBER})?)?"
USUAL_STEP = 10


def _lines_within(session: Session, first: str | None, dash: str | None, last: str | None) -> list[int]:
    last = last if dash else last or first
    lines = [line for line in session.zx.lines if int(first or 0) <= line <= int(last or line)]
    if not lines:
        raise ZXBasicError("there is no such line" if session.zx.lines else "there is no program")
    return lines


def _show_lines(session: Session, lines: Iterable[int]) -> None:
    texts = line_texts(session.zx)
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
    found = [line for line, text in line_texts(session.zx).items() if search.occurs_in(text)]
    if not found:
        raise ZXBasicError(f"no line has {typed}")
    _show_lines(session, found)


@COMMANDS.add(".replace", "OLD WITH NEW", rf'((?:"[^"]*"|[^"])+?)\s+with\b\s*(.*?)(?:\s*\blines\s+{RANGE})?')
def replace(session: Session, old: str, new: str, *limits: str | None) -> None:
    """Replace code or "text"; add LINES 10-90 to limit."""
    search, texts = Search(old), line_texts(session.zx)
    lines = [line for line in _lines_within(session, *limits) if line in texts]
    outcomes = {line: search.replaced(texts[line], new) for line in lines}
    changed = {line: text for line, (text, count) in outcomes.items() if count}
    if not changed:
        is_in_text = any(search.occurs_in(texts[line]) for line in lines)
        raise ZXBasicError(
            f'{old} is only in strings or REMs: write "{old}"' if is_in_text else f"no line has {old}"
        )
    try:  # with the rest of the program, which shows which words are variables
        entries = read_typed("\n".join(f"{line} {text}" for line, text in (texts | changed).items())).entries
    except ListingError as error:
        raise ZXBasicError(
            f"nothing was replaced, as it would make a bad line: {error.cause}\n{error.text}"
        ) from None
    bodies = session.zx.lines | {line: body for line, body in entries if line in changed and line is not None}
    session.zx.replace_lines({line: body for line, body in bodies.items() if body})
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


@COMMANDS.add(".edit", "[LINE]", NUMBER + "?")
def edit(session: Session, typed: str | None) -> None:
    """Edit a line; alone, the one where it stopped."""
    place, report = session.debugger.place, session.last_report
    stopped = place[0] if place and session.debugger.stop else report and report.line
    if not (typed or stopped):
        raise ZXBasicError("say which line: .edit 10")
    line = int(typed or stopped or 0)
    if line not in session.zx.lines:
        raise ZXBasicError(f"there is no line {line}")
    text = list_line(line, session.zx.lines[line]).lstrip()
    if not session.console.offer(text):
        session.console.say(text, "basic")


@COMMANDS.add(".delete", "FIRST-LAST", r"(?=.*[0-9])" + RANGE)
def delete(session: Session, *limits: str | None) -> None:
    """Delete lines."""
    doomed = set(_lines_within(session, *limits))
    session.zx.replace_lines({line: body for line, body in session.zx.lines.items() if line not in doomed})
    session.note_edit()
    session.console.say(f"Deleted {counted(len(doomed), 'line')}.", "note")


@COMMANDS.add(".renumber", "[START [STEP]]", rf"(?:{NUMBER}?(-){NUMBER}?(?:\s+|$))?{SPACING}")
def renumber(session: Session, *typed: str | None) -> None:
    """Renumber all; or a range, as .renumber 50-90 100."""
    first, dash, last, start, step = typed
    old, debugger = session.zx.lines, session.debugger
    chosen = _lines_within(session, first, dash, last) if dash else None
    spacing = int(start or (chosen[0] if chosen and first else USUAL_STEP)), int(step or USUAL_STEP)
    new, warnings = renumber_lines(old, *spacing, only=chosen)
    moved = Numbering(old, *spacing, only=chosen).target
    session.zx.replace_lines(new)
    debugger.breakpoints = {(moved(line), at): guard for (line, at), guard in debugger.breakpoints.items()}
    if session.zx.autostart:
        session.zx.autostart = moved(session.zx.autostart)
    debugger.forget_run()
    session.last_report = None
    session.note_edit()
    session.console.say("\n".join([*warnings, f"Renumbered {counted(len(chosen or new), 'line')}."]), "note")


@COMMANDS.add(".check")
def check(session: Session) -> None:
    """Look for likely mistakes."""
    listing = session.zx.listing()
    rows, findings = listing.splitlines(), check_text(listing)
    for finding in findings:
        session.console.say(f"line {rows[finding.span.row - 1].split()[0]}: {finding.details}")
    if not findings:
        session.console.say("No mistakes found.")
