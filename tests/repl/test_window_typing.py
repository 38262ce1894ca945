"""Lines typed in the REPL's window are taken as those at its prompt are."""

from contextlib import closing

import zxbasic
from tests.frontends.window.user import typing
from zxbasic.frontends.host.options import FLAT_OUT, HostOptions
from zxbasic.frontends.project.workspace import ProgramWorkspace
from zxbasic.frontends.repl.console import Console
from zxbasic.frontends.repl.loop import read_lines
from zxbasic.frontends.repl.session import Session
from zxbasic.frontends.repl.terminal_front_end import TerminalFrontEnd
from zxbasic.frontends.sdl import pygame


class IdlePrompt(Console):
    """Nobody types at it, and it ends once the window has been quiet for a while."""

    submitted = None

    def submit(self, line):
        self.submitted = line

    def read(self):
        for _ in range(100):
            self.while_waiting()
            if self.submitted is not None:
                line, self.submitted = self.submitted, None
                return line
        return None


def test_they_are_stored_listed_and_run_with_breakpoints(capsys):
    zx, prompt, screens = zxbasic.Spectrum(), IdlePrompt(), []
    with closing(TerminalFrontEnd(zx, prompt, HostOptions(speed=FLAT_OUT, scale=1, mute=True))) as terminal:
        session = Session(zx, prompt, ProgramWorkspace(zx), terminal)
        terminal.open_window()
        for text in ("10 print 6*7: stop\n", "run\n"):
            for event in typing(text):
                pygame.event.post(event)
            read_lines(session)
            session.debugger.break_at(10, 2)
            screens.append(zx.screen_text()[0].rstrip())
    assert screens == ["  10>PRINT 6*7: STOP", "42"]
    assert capsys.readouterr().out == "42\nBreakpoint 10:2  STOP\n"
