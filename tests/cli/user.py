"""Someone at a terminal: the command runs in a pseudo-terminal, and they read its screen."""

import codecs
import os
import select
import subprocess
import sys
import time
from contextlib import suppress

import pytest

from tests.frontends.screen import Screen

with suppress(ImportError):
    import termios

COMMAND = [sys.executable, "-m", "zxbasic"]
PATIENCE = 60  # seconds, after which a test that would hang fails


def environment(**changes):
    kept = {
        name: value for name, value in os.environ.items() if "DISPLAY" not in name and "VIDEO" not in name
    }
    return kept | {"TERM": "xterm-256color", "PYTHONIOENCODING": "utf-8"} | changes


class User:
    def __init__(self, *arguments, command=COMMAND, stdin=None, **variables):
        if not hasattr(os, "openpty"):
            pytest.skip("needs a pseudo-terminal, which Windows lacks")
        self._keyboard, self._terminal = os.openpty()
        self._decoder = codecs.getincrementaldecoder("utf-8")()
        self._modes = termios.tcgetattr(self._terminal)
        self.received = ""
        self.resize(80, 24)
        self.process = subprocess.Popen(
            [*command, *arguments],
            stdin=stdin or self._terminal,
            stdout=self._terminal,
            stderr=self._terminal,
            env=environment(**variables),
        )

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.process.kill()
        self.process.wait()
        os.close(self._keyboard)
        os.close(self._terminal)

    def resize(self, columns, rows):
        self.screen = Screen(columns, rows)
        termios.tcsetwinsize(self._terminal, (rows, columns))

    def type(self, text):
        os.write(self._keyboard, text.encode())

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, self.screen.text + self.received[-2000:]
            self._read(0.01)

    def sees(self, text):
        """Wait for some text, however it is spaced."""
        self.until(lambda: text.replace(" ", "") in self.screen.text.replace(" ", ""))

    def is_told(self, text):
        """Wait for a notice. It may have come and gone already, as it is shown for only a few seconds."""
        self.until(lambda: text in self.received)

    def exit_status(self):
        self.until(lambda: self.process.poll() is not None)
        while self._read(0):
            pass
        return self.process.returncode

    @property
    def has_the_terminal_back(self):
        return termios.tcgetattr(self._terminal) == self._modes and self.screen.modes == Screen(1, 1).modes

    def _read(self, timeout):
        if not select.select([self._keyboard], [], [], timeout)[0]:
            return False
        text = self._decoder.decode(os.read(self._keyboard, 65536))
        self.received += text
        self.screen.feed(text)
        return True
