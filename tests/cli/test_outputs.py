"""The files that commands write: nothing is lost on a full disk, and links, pipes and devices work."""

import io
import os
import subprocess
import sys
import wave
from pathlib import Path

import pytest
from PIL import Image

from tests.cli.user import COMMAND, PATIENCE
from tests.systems import needs_links, needs_unix

RECORDINGS = {"--screenshot": "s.png", "--gif": "s.gif", "--wav": "s.wav", "--printer": "s.txt"}
OPTIONS = [word for pair in RECORDINGS.items() for word in pair]
ON_A_FULL_DISK = [
    sys.executable,
    "-c",
    "import resource, sys; sys.dont_write_bytecode = True; "  # or Python would leave bytecode cut short
    "resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)); from zxbasic.cli import main; main()",
]


def run_process(listing, *options, command=COMMAND, **keywords):
    Path("p.bas").write_text(listing)
    keywords = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | keywords
    return subprocess.run([*command, "run", "--headless", "p.bas", *options], timeout=PATIENCE, **keywords)


@needs_unix("a limit on the size of files")
def test_a_full_disk_keeps_every_old_file_and_names_each():
    for name in RECORDINGS.values():
        Path(name).write_text("earlier")
    result = run_process(
        '10 FOR i=1 TO 99: LPRINT "a long line";i: NEXT i: BEEP 1,0: PRINT "done"',
        *OPTIONS,
        command=ON_A_FULL_DISK,
    )
    assert (result.returncode, result.stdout) == (2, b"done\n")
    assert sorted(os.listdir()) == ["p.bas", *sorted(RECORDINGS.values())]
    for name in RECORDINGS.values():
        assert Path(name).read_text() == "earlier"
        assert f"zxbasic: {name}: cannot write" in result.stderr.decode()


def test_a_killed_run_leaves_the_old_files_and_no_others():
    for name in RECORDINGS.values():
        Path(name).write_text("earlier")
    Path("p.bas").write_text("10 LPRINT 1: BEEP 1,0: PRINT 1: INPUT a")
    command = [*COMMAND, "run", "--headless", "p.bas", *OPTIONS]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        process.stdout.readline()
        process.kill()
    assert [Path(name).read_text() for name in os.listdir() if name != "p.bas"] == ["earlier"] * 4


def test_the_printer_keeps_more_than_the_machine_does(headless, monkeypatch):
    monkeypatch.setattr("zxbasic.machine.printer._LINES_KEPT", 3)
    listing = "10 LPRINT CHR$ 143: FOR i=1 TO 9: LPRINT i: NEXT i"
    headless(listing, "--printer", "paper.txt")
    assert Path("paper.txt").read_text("utf-8").split() == list("█123456789")
    headless(listing, "--printer", "paper.png")
    with Image.open("paper.png") as paper:
        assert (paper.size, paper.getpixel((7, 7)), paper.getpixel((8, 7))) == ((256, 80), 0, 255)


def test_an_empty_printout_is_still_a_picture(headless):
    headless("10 REM", "--printer", "paper.png")
    with Image.open("paper.png") as paper:
        assert paper.getextrema() == (255, 255)


@needs_unix("/dev/stdout")
def test_the_printer_follows_the_programs_text_on_standard_output():
    with open("out", "wb") as out:
        run_process('10 LPRINT "paper": PRINT "screen"', "--printer", "/dev/stdout", stdout=out)
    assert Path("out").read_text() == "screen\npaper\n"


@needs_unix("a pipe in a folder")
def test_sound_goes_through_a_named_pipe_with_its_right_length(headless):
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    assert headless("10 BEEP .02,0", "--wav", "pipe").exit_code == 0
    data = os.read(reader, 65536)
    os.close(reader)
    with wave.open(io.BytesIO(data)) as sound:
        assert 2 * sound.getnframes() == len(data) - 44 > 0


@pytest.mark.parametrize(
    "command", ["convert p.bas -o", "renumber p.bas --force -o", "run --headless p.bas --printer"]
)
@needs_links
def test_a_link_that_the_user_names_is_followed(zxbasic, command):
    Path("p.bas").write_text("10 LPRINT 42")
    Path("real.txt").write_text("earlier")
    Path("link.txt").symlink_to("real.txt")
    assert zxbasic(*command.split(), "link.txt").exit_code == 0
    assert Path("link.txt").is_symlink()
    assert "42" in Path("real.txt").read_text()
