"""The checker, the renumberer, the shrinker and the command line, given 128 BASIC."""

import subprocess
import sys

import pytest

from zxbasic.tools.check import check_text
from zxbasic.tools.renumber.listing import renumber_listing

SAVES_ITSELF = """\
5 REM a program that keeps itself on the disc
7 LET player=3: SAVE !"self" LINE 21: LET player=4: LOAD !"self"
21 PLAY "T240N1c": CAT !: ERASE !"self": PRINT player
"""


def zxbasic(*arguments, cwd):
    command = [sys.executable, "-m", "zxbasic", *arguments]
    return subprocess.run(command, cwd=cwd, capture_output=True, text=True, timeout=60)


@pytest.mark.parametrize(
    ("rows", "warning"),
    [
        ('20 PRINT "\\u"', "no graphic U: it prints as PLAY"),
        ("#udg t\n" + "XXXX....\n" * 8, "no graphic T: it prints as SPECTRUM"),
        ("20 POKE 23300,1", "would crash"),
        ('20 VERIFY !"a" CODE', "loads it"),
        ("20 CAT", "only CAT !"),
    ],
)
def test_check_warns_only_for_the_128k(rows, warning):
    for source, model in ((f"10 CAT !\n{rows}", None), (f"10 CLS\n{rows}", "128")):
        (found,) = check_text(source, model=model)
        assert warning in found.message and found.severity == "warning"
    assert "!" in rows or not check_text(f"10 CLS\n{rows}")


@pytest.mark.parametrize("model", [None, "48", "128"])
@pytest.mark.parametrize(
    "rows",
    [
        "20 OUT 32765,23",
        '20 OUT VAL "32765",VAL "17"',
        "20 FOR b=16 TO 23: POKE 23388,b: NEXT b",
        "20 DATA 62,17,1,253,127,237,121,201",
        "20 DATA 243,1,253\n30 DATA 127,62,19,237,121",
        r"20 REM \{1}\{253}\{127}\{237}\{89}",
    ],
)
def test_check_warns_of_paging_on_any_model(rows, model):
    (found,) = check_text(f"10 CLS\n{rows}", model=model)
    assert "pages the 128K's memory" in found.message and found.span.row == 2


def test_check_takes_no_other_port_or_code_for_paging():
    assert not check_text("10 OUT 32765,48: OUT 1,1: OUT 0,0\n20 DATA 1,253,127,62,48,237,121,1,253,127,201")


def test_check_passes_good_128_basic_but_not_for_the_48k():
    assert not check_text(SAVES_ITSELF + "30 OUT 32765,16: POKE 23396,64")
    errors = check_text(SAVES_ITSELF, model="48")
    assert [each.span.row for each in errors if each.severity == "error"] == [2, 2, 3, 3, 3]


def test_renumber_follows_the_line_of_a_file_on_the_disc():
    assert 'SAVE !"self" LINE 30' in renumber_listing(SAVES_ITSELF, 10, 10)[0]


def test_a_shrunk_tape_still_runs(tmp_path):
    (tmp_path / "a.bas").write_text(SAVES_ITSELF)
    assert zxbasic("shrink", "a.bas", "-o", "a.tap", "--numbers", cwd=tmp_path).returncode == 0
    done = zxbasic("run", "--headless", "a.tap", cwd=tmp_path)
    assert (done.returncode, done.stdout.split(), done.stderr.count("128K")) == (0, ["self", "3"], 1)


def test_the_option(tmp_path):
    (tmp_path / "a.bas").write_text("10 PRINT CHR$ 164")
    done = zxbasic("run", "--headless", "--model", "128K", "a.bas", cwd=tmp_path)
    assert (done.stdout.strip(), done.stderr) == ("PLAY", "0 OK, 10:1\n")
    assert "48 or 128" in zxbasic("run", "--model", "16", "a.bas", cwd=tmp_path).stderr
