"""Commands for the program's file and its drafts."""

import os
import time
from pathlib import Path

from zxbasic.errors import ZXBasicError
from zxbasic.frontends.project.workspace import IncludeChanged, SaveRefused
from zxbasic.frontends.repl.commands import ANYTHING, NUMBER, CommandTable
from zxbasic.frontends.repl.session import Session

COMMANDS = CommandTable()
DRAFTS_SHOWN = 10


def path_from(typed: str, ending: str) -> Path:
    """A file's name as typed: quotes around it, and its usual ending, may be there or not."""
    if not typed.isprintable() or not os.path.basename(typed.strip('"')):
        raise ZXBasicError(f"{typed} is not a file's name")
    name = os.path.expanduser(typed.strip('"'))
    return Path(name if Path(name).suffix or os.path.isfile(name) else name + ending)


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
    try:
        session.console.say(session.workspace.save(path, replace), "note")
    except IncludeChanged as refused:
        raise ZXBasicError(
            f"{refused}\nGive another name, to save the whole program as one listing."
        ) from None
    except SaveRefused as refused:
        raise ZXBasicError(
            f"{refused}\nGive another name, or use .save! to replace it and keep a backup."
        ) from None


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
