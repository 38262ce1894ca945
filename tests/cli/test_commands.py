"""The commands other than `run`."""

import os
from importlib.metadata import version
from pathlib import Path

import pytest

from zxbasic.cli.running import GAMES

LISTING = '# kept\n1 PRINT "£"\n2 IF 0 THEN GO TO 1\n'
RENUMBERED = '# kept\n10 PRINT "£"\n20 IF 0 THEN GO TO 10\n'


@pytest.fixture(autouse=True)
def program(in_an_empty_folder):
    Path("p.bas").write_text(LISTING, encoding="utf-8")


def test_version(zxbasic):
    assert zxbasic("--version").stdout == f"zxbasic {version('zxbasic-interpreter')}\n"


def test_a_listing_loads_back_whatever_the_encoding_of_the_pipe(zxbasic):
    listed = zxbasic("list", "p.bas", charset="ascii").stdout_bytes
    assert zxbasic("run", "--headless", "-", stdin=listed).stdout == "£\n"


def test_a_converted_tape_runs_from_its_autostart_line(zxbasic):
    assert zxbasic("convert", "p.bas", "-o", "p.tap", "--autostart", "2").exit_code == 0
    result = zxbasic("run", "--headless", "p.tap")
    assert (result.stdout, result.stderr) == ("", "0 OK, 2:1\n")


@pytest.mark.parametrize(
    ("listing", "options", "status", "places"),
    [
        ("10 PRINT 1", [], 0, []),
        ("10 PRINT a", [], 0, ["<stdin>:1"]),
        ("10 PRINT a", ["--strict"], 1, ["<stdin>:1"]),
        ("10 PRINT (\n20 PRINT )", [], 1, ["<stdin>:1", "<stdin>:2"]),
        ("10 PRINT (", ["missing.bas"], 2, ["<stdin>:1"]),
    ],
)
def test_check(zxbasic, listing, options, status, places):
    result = zxbasic("check", *options, "-", stdin=listing)
    assert result.exit_code == status
    assert [":".join(row.split(":")[:2]) for row in result.stdout.splitlines()] == places


def test_renumber_writes_no_file_unless_asked(zxbasic):
    assert zxbasic("renumber", "p.bas").stdout == RENUMBERED
    assert zxbasic("renumber", "p.bas", "-o", "p.bas").exit_code == 2
    assert (os.listdir(), Path("p.bas").read_text("utf-8")) == (["p.bas"], LISTING)


@pytest.mark.parametrize("options", [["--in-place"], ["-o", "p.bas", "--force"]])
def test_renumber_keeps_a_file_that_it_replaces(zxbasic, options):
    assert zxbasic("renumber", "p.bas", *options).exit_code == 0
    assert (Path("p.bas").read_text("utf-8"), Path("p.bas.bak").read_text("utf-8")) == (RENUMBERED, LISTING)


def test_renumber_lists_a_tape_but_never_rewrites_it(zxbasic):
    zxbasic("convert", "p.bas", "-o", "p.tap")
    assert "105 IF 0 THEN GO TO 100" in zxbasic("renumber", "p.tap", "--start", "100", "--step", "5").stdout
    assert "not a listing" in zxbasic("renumber", "p.tap", "--in-place").stderr
    assert "writes a listing" in zxbasic("renumber", "p.tap", "-o", "p.tap", "--force").stderr


def test_profile_shows_the_slowest_statement_and_not_the_programs_text(zxbasic):
    Path("p.bas").write_text("10 INPUT n: PRINT 6*7\n20 PAUSE n")
    result = zxbasic("profile", "p.bas", "--top", "1", stdin="100\n")
    _, row, why, total = result.stdout.partition("\n\n")[0].splitlines()
    assert row.endswith("1  p.bas:2  20:1  PAUSE n")
    assert (why.split(), total.split()[2:], result.stderr) == (
        ["waiting", "100%"],
        ["3", "in", "all"],
        "0 OK, 20:1\n",
    )


def test_profile_shows_twenty_statements_unless_asked(zxbasic):
    Path("p.bas").write_text("LET a=1\n" * 30)
    assert [zxbasic("profile", "p.bas", *top).stdout.count("p.bas:") for top in ((), ("--top", "25"))] == [
        20,
        25,
    ]


@pytest.mark.parametrize("game", GAMES)
def test_each_listed_game_runs(zxbasic, game):
    assert f"zxbasic demo {game}" in zxbasic("demo").stdout
    result = zxbasic("demo", game, "--headless", "--seconds", "5", "--keys", "wait 10")
    assert result.exit_code == 0
    assert "stopped at" in result.stderr


@pytest.mark.parametrize("arguments", [[], ["repl", "-"]])
def test_the_prompt_reads_standard_input(zxbasic, arguments):
    assert "42" in zxbasic(*arguments, stdin="PRINT 6*7\n").stdout


def test_the_prompt_opens_a_file(zxbasic):
    assert "£" in zxbasic("repl", "p.bas", "--speed", "max", stdin="RUN\n").stdout


def test_autostart_takes_a_label(zxbasic):
    Path("p.bas").write_text("PRINT 1\n@second: PRINT 2")
    zxbasic("convert", "p.bas", "-o", "p.tap", "--autostart", "@second")
    assert zxbasic("run", "--headless", "p.tap").stdout == "2\n"
    for file, cause in (("p.bas", "did you mean @second?"), ("p.tap", "not from a listing")):
        refused = zxbasic("convert", file, "-o", "q.tap", "--autostart", "@secnd")
        assert (refused.exit_code, cause in refused.stderr) == (2, True)
