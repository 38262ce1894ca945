"""The REPL as a user meets it, through a pseudo-terminal."""

import os
import re
import select
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

pty = pytest.importorskip("pty")
termios = pytest.importorskip("termios")

PATIENCE = 30  # seconds, spent only when a test fails
CTRL_C, CTRL_D, UP = "\x03", "\x04", "\x1b[A"
PROMPT_BEGINS = "\x1b[?2004h"  # each prompt turns on bracketed paste
ESCAPE = re.compile(r"\x1b\[[0-9;?]*[a-zA-Z]|\r")
START = """
import fcntl, os, termios
os.setsid()
fcntl.ioctl(0, termios.TIOCSCTTY, 0)
from zxbasic.cli import main
main()
"""


class User:
    def __init__(self, *arguments, display=False):
        unwanted = ("DISPLAY", "WAYLAND_DISPLAY", *["SDL_VIDEODRIVER"] * (not display))
        environment = {name: value for name, value in os.environ.items() if name not in unwanted}
        environment |= {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1", "SSH_CONNECTION": "test"}
        self.master, self.slave = pty.openpty()
        termios.tcsetwinsize(self.slave, (40, 120))
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), self.slave)
        command = [sys.executable, "-c", START, "repl", "--mute", *arguments]
        self.process = subprocess.Popen(command, env=environment, **streams)
        self.unread = self.seen = ""

    def press(self, keys):
        os.write(self.master, keys.encode())

    def sees(self, text):
        """Read up to and including this text."""
        deadline = time.monotonic() + PATIENCE
        while text not in self.unread:
            ready = select.select([self.master], [], [], max(0, deadline - time.monotonic()))[0]
            assert ready, f"no {text!r} in {ESCAPE.sub('', self.unread)[-2000:]!r}"
            self.unread += os.read(self.master, 65536).decode(errors="replace")
        before, _, self.unread = self.unread.partition(text)
        self.seen += ESCAPE.sub("", before + text)

    def types(self, line, *expected):
        self.sees(PROMPT_BEGINS)
        self.press(line + "\r")
        self.sees("\x1b[?2004l")
        for text in expected:
            self.sees(text)

    def leaves(self):
        self.sees(PROMPT_BEGINS)
        self.press(CTRL_D)
        assert self.process.wait(PATIENCE) == 0
        assert self.has_a_sane_terminal()

    def has_a_sane_terminal(self):
        wanted = termios.ECHO | termios.ICANON | termios.ISIG
        return termios.tcgetattr(self.master)[3] & wanted == wanted

    def close(self):
        self.process.kill()
        self.process.wait()
        os.close(self.slave)
        if self.master is not None:
            os.close(self.master)


@pytest.fixture
def start():
    users = []
    yield lambda *arguments, **options: users.append(User(*arguments, **options)) or users[-1]
    for user in users:
        user.close()


@pytest.mark.parametrize(("first", "reply"), [("help", ".quit"), ("vars", "is .vars"), ("hello", "expected")])
def test_a_word_that_is_not_basic_stays_out_of_the_next_line(start, first, reply):
    user = start()
    user.types(first, reply)
    user.types(".help beep", "semitones")
    user.leaves()


def test_a_first_sitting_and_a_second(start):
    user = start("--speed", "max")
    user.types('10 let n=0: print "counting"')
    user.types("20 let n=n+*1", "expected")
    user.types("2")  # the cursor is at the star
    user.types("30 goto 20")
    user.types("run", "counting")
    user.press(CTRL_C)
    user.sees("L BREAK into program")
    user.types("let n=1: print n*111", "111\r\n")
    user.types(".break 30 if n>6")
    user.types("continue", "Breakpoint")
    user.types("print n*111", "777\r\n")
    user.types(".edit 30")
    user.types(": rem again")
    user.types(".save count", "Saved count.bas")
    user.leaves()
    assert Path("count.bas").read_text().splitlines()[1:] == ["  20 LET n=n+2*1", "  30 GO TO 20: REM again"]

    user = start("count.bas")
    user.sees("3 lines")
    user.sees(PROMPT_BEGINS)
    user.sees(">")
    user.press("\x12print n")  # Ctrl-R searches the history
    user.sees("111")


def test_input_is_asked_with_its_prompt_and_can_be_mended_or_broken(start):
    user = start()
    user.types('10 input "Age?";a;"Name?";n$: print n$;a+1')
    user.types("run", "Age?")
    user.press("4*\r")
    user.sees("wants a number")
    user.types("10", "Name?")
    user.press(CTRL_C)
    user.sees("H STOP in INPUT, 10:1")
    user.types("print a*11", "440")
    user.types("continue")
    user.types("6")
    user.types('"Al"', '"Al"7\r\n', "0 OK, 10:2")
    user.leaves()


def test_a_pasted_listing_comes_back_whole_if_a_line_is_bad(start):
    user = start()
    user.types("\x1b[200~10 LET a=6\r20 PRINT a*/7\r\rRUN\r\x1b[201~", "expected")
    user.types("49", "42\r\n", "0 OK, 20:1")


def test_with_no_display_it_says_so_once_and_reads_keys_from_the_terminal(start):
    user = start()
    user.types("plot 1,1", "no display", "0 OK")
    user.types('10 pause 5: print "ready": pause 0: print "got ";inkey$: goto 20')
    user.types('20 if inkey$<>"?" then goto 20')
    user.types("run", "ready")
    user.press("k")
    user.sees("got k")
    user.press(CTRL_C)
    user.sees("L BREAK into program")
    user.leaves()
    assert user.seen.count("no display") == 1


def test_with_a_window_text_and_input_still_use_the_terminal(start):
    user = start(display=True)
    user.types("circle 99,99,9: input a: print a*3")
    user.types("111", "333", "0 OK, 0:3")
    user.types(".speed 2.5", "Speed: 2.5")
    user.types(".speed max")
    user.types("print 5*5: for i=1 to 99: print at 0,0;inkey$;i*1001: next i", "25", "99099", "0 OK")
    user.leaves()
    assert "no display" not in user.seen
    assert "50050" not in user.seen  # it draws and reads keys, so it is a game


@pytest.mark.parametrize("how", ["hang-up", "terminate"])
def test_a_sudden_end_loses_nothing(start, pipe, how):
    user = start()
    user.types("10 print 12345")
    user.sees(PROMPT_BEGINS)
    if how == "hang-up":
        os.close(user.master)
        user.master = None
    else:
        user.process.send_signal(signal.SIGTERM)
    assert user.process.wait(PATIENCE) in (0, 128 + signal.SIGHUP, 128 + signal.SIGTERM)
    assert how == "hang-up" or user.has_a_sane_terminal()
    assert pipe(".recover", "RUN").out == "12345\n0 OK, 10:1\n"


def test_automatic_numbers_are_offered_with_any_line_that_has_one_already(start):
    user = start()
    user.types("20 print 2")
    user.types(".auto 10")
    user.types("print 1;+", "expected")
    user.types("1")  # the bad line has come back, and not the next number
    user.types("*111")
    user.types("")
    user.types("run", "11\r\n222\r\n", "0 OK, 20:1")


def test_frames_do_not_start_from_nothing(start):
    user = start("--speed", "max")
    user.types("10 let f=peek 23672+256*peek 23673")
    for _ in range(5):
        user.types("run", "0 OK")
    user.types("print 111*(f>100)", "111\r\n")
