"""The command as a process: pipes, signals and what it imports."""

import signal
import subprocess
import sys
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from subprocess import PIPE

import pytest

from tests.cli.user import COMMAND, PATIENCE, User
from tests.systems import needs_full_device, needs_signals, needs_unix
from zxbasic.language.parse_tables import load_parser


@contextmanager
def started(listing, *options, subcommand=("run", "--headless")):
    Path("p.bas").write_text(listing)
    command = [*COMMAND, *subcommand, "p.bas", *options]
    heed_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # a background job ignores it
    setup = None if sys.platform == "win32" else heed_ctrl_c
    with subprocess.Popen(
        command, stdin=PIPE, stdout=PIPE, stderr=PIPE, text=True, preexec_fn=setup
    ) as process:
        try:
            yield process
        finally:
            process.kill()


def test_text_streams_and_answers_are_read_only_when_needed():
    with started("10 PRINT 1: INPUT a: PRINT a*2\n20 GO TO 20") as process:
        assert process.stdout.readline() == "1\n"
        print(21, file=process.stdin, flush=True)
        assert process.stdout.readline() == "42\n"


@needs_signals
def test_ctrl_c_is_break():
    with started("10 PRINT 1\n20 GO TO 20") as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == 1
        assert process.stderr.read().startswith("L BREAK into program")


@needs_signals
def test_ctrl_c_ends_a_wait_for_standard_input():
    with started("10 PRINT 1: INPUT a") as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == 1
        assert process.stderr.read().startswith(("H STOP in INPUT", "L BREAK"))


def test_a_closed_pipe_ends_the_run_quietly_and_keeps_the_recordings():
    with started("10 LPRINT 1\n20 PRINT 2: GO TO 20", "--printer", "out.txt") as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.wait(PATIENCE), process.stderr.read()) == (141, "")
    assert Path("out.txt").read_text() == "1\n"


def test_the_prompt_streams_text_through_a_pipe_until_that_is_closed():
    with started("10 PRINT 1: INPUT a\n20 PRINT a: GO TO 20", subcommand=["repl"]) as process:
        print("RUN", file=process.stdin, flush=True)
        assert process.stdout.readline() == "1\n"
        print(2, file=process.stdin, flush=True)
        assert process.stdout.readline() == "2\n"
        process.stdout.close()
        assert process.wait(PATIENCE) == 141


def test_watch_starts_each_run_afresh():
    with started("10 INPUT a: PRINT a: POKE 40000,9", "--watch", "--input", "5") as process:
        assert process.stdout.readline() == "5\n"
        Path("new.bas").write_text("10 INPUT a: PRINT a+1+PEEK 40000")
        Path("new.bas").replace("p.bas")  # so that it is never seen empty
        assert process.stdout.readline() == "6\n"
        assert [process.stderr.readline() for _ in range(2)] == ["0 OK, 10:3\n", "0 OK, 10:2\n"]


@needs_signals
def test_ctrl_c_ends_watching():
    with started("10 STOP", "--watch") as process:
        process.stderr.readline()
        process.send_signal(signal.SIGINT)
        assert process.wait(PATIENCE) == 0


def test_watch_follows_a_file_that_the_program_loads():
    Path("level.bas").write_text("90 DATA 41")
    with started('10 MERGE "level": PAUSE 9: READ n: PRINT n', "--watch") as process:
        assert "41\n" in iter(process.stdout.readline, "")
        Path("new.bas").write_text("90 DATA 420")
        Path("new.bas").replace("level.bas")
        assert "420\n" in iter(process.stdout.readline, "")


def test_a_terminal_is_shown_the_question():
    Path("p.bas").write_text('10 INPUT "Age? ";a: PRINT a+1')
    with User("run", "--headless", "p.bas") as user:
        user.sees("Age?")
        user.type("41\n")
        user.sees("42")
        assert user.exit_status() == 0


@pytest.mark.parametrize(
    ("redirection", "status", "message"),
    [
        ("<&- >&-", 3, "left waiting"),
        pytest.param("</dev/null >/dev/full", 2, "cannot write the output", marks=needs_full_device),
    ],
)
@needs_unix("a shell that can close a stream")
def test_closed_and_full_streams(redirection, status, message):
    Path("p.bas").write_text("10 PRINT 1: INPUT a")
    command = ["sh", "-c", f'"$@" {redirection}', "sh", *COMMAND, "run", "--headless", "p.bas"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, len(result.stderr.splitlines())) == (status, 1)
    assert message in result.stderr


def imported_by(*arguments):
    script = "import atexit, sys, zxbasic.cli as c; atexit.register(lambda: print(*sys.modules)); c.main()"
    command = [sys.executable, "-c", script, *arguments]
    result = subprocess.run(command, input="10 PRINT 1", capture_output=True, text=True, check=True)
    return set(result.stdout.splitlines()[-1].split())


def test_a_headless_run_imports_nothing_heavy():
    load_parser()  # so that the tables are on disk
    imported = imported_by("run", "--headless", "-")
    assert {"click", "zxbasic.spectrum"} <= imported
    others = "lark numpy PIL pygame prompt_toolkit sounddevice skoolkit pygls charset_normalizer"
    standard = "asyncio difflib importlib.metadata json logging pickle random subprocess tempfile zipfile"
    ours = "analysis tools writing z80 formats.conversion formats.folder formats.snapshot.z80 source.lister"
    ours += " cli.files cli.web"
    ours += " runtime.fast.regions runtime.snapshots runtime.usr frontends.keys frontends.sound frontends.web"
    assert not imported & {*others.split(), *standard.split(), *(f"zxbasic.{name}" for name in ours.split())}


def test_help_and_check_import_no_machine():
    assert not imported_by("--help") & {"zxbasic.language", "zxbasic.machine", "zxbasic.runtime"}
    assert not imported_by("check", "-") & {"zxbasic.spectrum", "zxbasic.runtime.assembly"}


def test_watch_follows_an_included_file():
    Path("part.bas").write_text("20 PRINT 41")
    with started('10 CLS\n#include "part.bas"', "--watch") as process:
        assert process.stdout.readline() == "41\n"
        Path("new.bas").write_text("20 PRINT 420")
        Path("new.bas").replace("part.bas")
        assert process.stdout.readline() == "420\n"
