"""Puts the REPL together, and takes it apart however it ends."""

import sys
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from zxbasic.errors import ZXBasicWarning
from zxbasic.frontends.repl.console import Console
from zxbasic.frontends.repl.loop import COMMANDS, converse
from zxbasic.frontends.repl.session import Session
from zxbasic.frontends.repl.workspace import Workspace, state_folder
from zxbasic.spectrum import Spectrum

GREETING = "Sinclair BASIC, as on the 48K Spectrum. Type .help for more, and Ctrl-D to leave."
LEFT_WAITING = 3


def main(
    file: str | Path | None = None,
    *,
    speed: float | None = 1.0,
    scale: int | None = None,
    mute: bool = False,
    currah: bool = False,
    kempston: bool = False,
    dialect: str | None = None,
    save_dir: str | Path | None = None,
) -> int:
    """Take lines until the user leaves, and return the exit status. A `speed` of None is flat out.

    Raises ZXBasicError if `file` cannot be opened.
    """
    is_terminal = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
    with ExitStack() as stack:
        console = Console()
        zx = Spectrum(
            inputs=() if is_terminal else console.rows(),
            skip_waits=not is_terminal,
            currah=currah,
            kempston=kempston,
            save_dir=save_dir or Path(),
            load_dir=Path(file).parent if file else save_dir or Path(),
        )
        monitor = None
        if is_terminal:
            from zxbasic.frontends.repl.editing import BasicCompleter
            from zxbasic.frontends.repl.monitor import Monitor, Settings
            from zxbasic.frontends.repl.prompt import Prompt

            summaries = {name: command.summary for name, command in COMMANDS.items()}
            completer = BasicCompleter(summaries, lambda: zx.variables)
            console = prompt = stack.enter_context(closing(Prompt(state_folder() / "history", completer)))
            settings = Settings(speed, scale, mute, currah, kempston)
            monitor = stack.enter_context(closing(Monitor(zx, prompt, settings)))
        session = Session(zx, console, Workspace(zx, state_folder() / "drafts", dialect), monitor)
        stack.enter_context(_notices_shown(session))
        return _hold(session, Path(file) if file else None)


def _hold(session: Session, file: Path | None) -> int:
    if session.monitor:
        session.console.say(GREETING, "note")
    if file:
        session.open(file)
    elif session.monitor and session.workspace.drafts():
        session.console.say("Some lines were left unsaved earlier: .recover brings them back.", "note")
    converse(session)
    session.mention_draft()
    return LEFT_WAITING if session.left_waiting and not session.monitor else 0


@contextmanager
def _notices_shown(session: Session) -> Iterator[None]:
    """Each of the library's warnings becomes one plain line, after what has been printed so far."""

    def show(message: Warning | str, *_: object, **__: object) -> None:
        session.console.write(session.zx.read_output())
        session.console.say(str(message), "note")

    with warnings.catch_warnings():
        warnings.simplefilter("always", ZXBasicWarning)
        warnings.showwarning = show
        yield
