"""Commands for the program and its file."""

import os
import time
from pathlib import Path

from zxbasic.errors import ZXBasicError
from zxbasic.formats import list_line
from zxbasic.frontends.repl.commands import ANYTHING, NUMBER, CommandTable
from zxbasic.frontends.repl.session import Session, counted
from zxbasic.tools.check import check_text
from zxbasic.tools.numbering import Numbering
from zxbasic.tools.renumber import renumber_lines

COMMANDS = CommandTable()
RANGE = rf"{NUMBER}?\s*(-)?\s*{NUMBER}?"
DRAFTS_SHOWN = 10


def path_from(typed: str, ending: str) -> Path:
    """A file's name as typed: quotes around it, and its usual ending, may be there or not."""
    if not typed.isprintable() or not os.path.basename(typed.strip('"')):
        raise ZXBasicError(f"{typed} is not a file's name")
    name = os.path.expanduser(typed.strip('"'))
    return Path(name if Path(name).suffix or os.path.isfile(name) else name + ending)


def _lines_within(session: Session, first: str | None, dash: str | None, last: str | None) -> list[int]:
    last = last if dash else last or first
    lines = [line for line in session.zx.lines if int(first or 0) <= line <= int(last or line)]
    if not lines:
        raise ZXBasicError("there is no such line" if session.zx.lines else "there is no program")
    return lines


@COMMANDS.add(".list", "[FIRST-LAST]", RANGE)
def list_(session: Session, *limits: str | None) -> None:
    """Show lines, as they would be saved."""
    wanted = set(map(str, _lines_within(session, *limits)))
    rows = [row for row in session.zx.listing().splitlines() if row.lstrip().partition(" ")[0] in wanted]
    session.console.say("\n".join(rows), "basic")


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


@COMMANDS.add(".renumber", "[START [STEP]]", rf"(?:{NUMBER}(?:[\s,]+{NUMBER})?)?")
def renumber(session: Session, start: str | None, step: str | None) -> None:
    """Renumber the lines and the jumps to them."""
    old, debugger = session.zx.lines, session.debugger
    spacing = int(start or 10), int(step or 10)
    new, warnings = renumber_lines(old, *spacing)
    moved = Numbering(old, *spacing).target
    session.zx.replace_lines(new)
    debugger.breakpoints = {(moved(line), at): guard for (line, at), guard in debugger.breakpoints.items()}
    if session.zx.autostart:
        session.zx.autostart = moved(session.zx.autostart)
    debugger.forget_run()
    session.last_report = None
    session.note_edit()
    session.console.say("\n".join([*warnings, f"Renumbered {counted(len(new), 'line')}."]), "note")


@COMMANDS.add(".check")
def check(session: Session) -> None:
    """Look for likely mistakes."""
    listing = session.zx.listing()
    rows, findings = listing.splitlines(), check_text(listing)
    for finding in findings:
        session.console.say(f"line {rows[finding.line - 1].split()[0]}: {finding.message}")
    if not findings:
        session.console.say("No mistakes found.")


@COMMANDS.add(".open", "FILE", r"(.+)")
def open_(session: Session, name: str) -> None:
    """Load a listing, tape or snapshot."""
    session.open(path_from(name, ".bas"))


@COMMANDS.add(".save", "[FILE]", ANYTHING)
def save(session: Session, name: str | None, replace: bool = False) -> None:
    """Save a listing (.bas) or a tape (.tap)."""
    path = path_from(name, ".bas") if name else session.workspace.path
    if path is None:
        raise ZXBasicError("give the file a name: .save game.bas")
    backed_up = session.workspace.save(path, replace)
    session.console.say(f"Saved {path}{', and kept the old one beside it as a backup' * backed_up}.", "note")


@COMMANDS.add(".save!", "[FILE]", ANYTHING)
def save_over(session: Session, name: str | None) -> None:
    """Save even over another file, with a backup."""
    save(session, name, replace=True)


@COMMANDS.add(".recover", "[N]", NUMBER + "?")
def recover(session: Session, number: str | None) -> None:
    """Bring back unsaved lines: the latest, or draft N."""
    draft = dict(enumerate(session.workspace.drafts(), 1)).get(int(number or 1))
    if draft is None:
        raise ZXBasicError(f"there is no draft {number}" if number else "nothing was left unsaved")
    session.open(draft, draft=True)


@COMMANDS.add(".drafts")
def drafts(session: Session) -> None:
    """List the programs that were left unsaved."""
    found = session.workspace.drafts()[:DRAFTS_SHOWN]
    for number, path in enumerate(found, 1):
        when = time.strftime("%Y-%m-%d %H:%M", time.localtime(path.stat().st_mtime))
        session.console.say(f"{number:2}  {when}  {path}")
    if not found:
        session.console.say("Nothing was left unsaved.")
