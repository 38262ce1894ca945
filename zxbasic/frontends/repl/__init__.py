"""The interactive prompt: one live Spectrum, at a terminal or through a pipe.

`main` puts the parts together. `loop` reads lines, and gives each to BASIC (through `session`) or to a
command (in the `*_commands` files). At a terminal, `prompt` reads the lines and `terminal_front_end` is the
machine's front end. Through a pipe, `console` has the plain form of both.
"""

import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from zxbasic.errors import ZXBasicWarning
from zxbasic.frontends.host.options import HostOptions
from zxbasic.frontends.host.signals import handling, terminate
from zxbasic.frontends.project.drafts import history_file
from zxbasic.frontends.project.workspace import ProgramWorkspace
from zxbasic.frontends.repl.console import Console, PipeFrontEnd
from zxbasic.frontends.repl.loop import COMMANDS, read_lines
from zxbasic.frontends.repl.session import TYPED_FILE, Session

GREETING = "{}K Sinclair BASIC. Type .help for help, and Ctrl-D to leave."
LEFT_WAITING = 3  # the exit status
_TYPED_PLACE = rf"^{TYPED_FILE}:[0-9]+: "  # how a warning about a typed line begins


def main(options: HostOptions) -> int:
    """Take lines until the user leaves, and return the exit status.

    Raises ZXBasicError if the file in the options cannot be opened.
    """
    at_terminal = all(stream and stream.isatty() for stream in (sys.stdin, sys.stdout))
    console = Console()
    pipe = PipeFrontEnd(console)
    zx = options.new_machine(() if at_terminal else pipe.answers(), skip_waits=not at_terminal)
    workspace = ProgramWorkspace(zx, dialect=options.dialect)
    if not at_terminal:
        pipe.connect(zx)
        return _run_session(Session(zx, console, workspace, None), options)

    from zxbasic.frontends.repl.completion import BasicCompleter
    from zxbasic.frontends.repl.prompt import Prompt
    from zxbasic.frontends.repl.terminal_front_end import TerminalFrontEnd

    options.prepare_for_play(zx, "terminal")
    completer = BasicCompleter(
        {name: each.summary for name, each in COMMANDS.items()},
        lambda: zx.variables,
        lambda: {**zx.source_map.labels, **zx.source_map.assembly.labels},
        lambda: zx.source_map.words,
    )
    with (
        handling(lambda *_: None, "SIGINT"),  # one Ctrl-C too many must not end the REPL
        closing(Prompt(history_file(), completer)) as prompt,
        closing(TerminalFrontEnd(zx, prompt, options)) as terminal,
    ):
        prompt.say(GREETING.format(zx.model), "note")
        if not options.file and workspace.has_typed_drafts:
            prompt.say("Some lines were left unsaved earlier: .recover brings them back.", "note")
        return _run_session(Session(zx, prompt, workspace, terminal), options)


def _run_session(session: Session, options: HostOptions) -> int:
    with _notices_shown(session), handling(terminate, "SIGTERM", "SIGHUP"):
        if options.file:
            session.open(Path(options.file), program=options.program)
        try:
            read_lines(session)
        finally:
            session.keep_draft()
            session.workspace.close()
    return LEFT_WAITING if session.left_waiting and not session.terminal else 0


@contextmanager
def _notices_shown(session: Session) -> Iterator[None]:
    """Each of the library's warnings becomes one plain line, after what has been printed so far."""

    def show(message: Warning | str, *_: object, **__: object) -> None:
        session.console.write(session.zx.read_output())
        session.console.say(re.sub(_TYPED_PLACE, "", str(message)), "note")

    with warnings.catch_warnings():
        warnings.simplefilter("always", ZXBasicWarning)
        warnings.showwarning = show
        yield
