"""The commands on a listing of several files."""

import errno
import os
import zipfile
from pathlib import Path

import pytest

MAIN = '#define ROW 30\n1 GO SUB @show: GO TO 7\n#include "lib/show.bas"\n#include "lib/end.bas"\n'
SHOW = "@show: CLS: PRINT AT ROW,0\nRETURN\n"
END = "7 GO TO 1\n"


@pytest.fixture(autouse=True)
def project(in_an_empty_folder):
    Path("lib").mkdir()
    for name, text in {"main.bas": MAIN, "lib/show.bas": SHOW, "lib/end.bas": END}.items():
        Path(name).write_text(text)


def test_an_error_report_is_followed_by_its_place(zxbasic):
    result = zxbasic("run", "--headless", "main.bas")
    place = f"{Path('lib/show.bas')}:1:13: in @show: PRINT AT 30,0"
    assert (result.exit_code, result.stderr) == (1, f"B Integer out of range, 3:2\n{place}\n")
    zxbasic("convert", "main.bas", "-o", "main.tap")
    assert zxbasic("run", "--headless", "main.tap").stderr == "B Integer out of range, 3:2\n"


def test_check_names_the_included_file(zxbasic):
    assert zxbasic("check", "main.bas").stdout.startswith(f"{Path('lib/show.bas')}:1:22: warning: AT:")


def test_check_names_a_row_in_a_zip(zxbasic):
    with zipfile.ZipFile("all.zip", "w") as archive:
        for name in ("main.bas", "lib/show.bas", "lib/end.bas"):
            archive.write(name)
    assert zxbasic("check", "all.zip").stdout.startswith(f"{Path('all.zip/lib/show.bas')}:1:13: warning: AT:")


def test_list_gives_the_whole_program(zxbasic):
    rows = ["1 GO SUB 3: GO TO 7", "3 CLS : PRINT AT 30,0", "5 RETURN", "7 GO TO 1"]
    assert [row.strip() for row in zxbasic("list", "main.bas").stdout.splitlines()] == rows


def test_renumber_rewrites_included_files_only_in_place(zxbasic):
    refused = zxbasic("renumber", "main.bas")
    assert (refused.exit_code, refused.stdout) == (2, "")
    assert "use --in-place" in refused.stderr
    result = zxbasic("renumber", "main.bas", "--in-place")
    assert result.stderr.splitlines() == ["rewrote main.bas", f"rewrote {Path('lib/end.bas')}"]
    assert Path("main.bas").read_text() == MAIN.replace("1 GO SUB", "10 GO SUB").replace("TO 7", "TO 40")
    assert [Path("lib", name).read_text() for name in ("show.bas", "end.bas")] == [SHOW, "40 GO TO 10\n"]


def test_renumber_leaves_alone_an_include_that_another_listing_shares(zxbasic):
    Path("main.bas").write_text('1 GO SUB 500: STOP\n2 CLS\n#include "lib/end.bas"\n')
    Path("other.bas").write_text('5 GO SUB 500: STOP\n#include "lib/end.bas"\n')
    Path("lib/end.bas").write_text("500 RETURN\n")
    result = zxbasic("renumber", "main.bas", "--in-place")
    assert "other.bas includes end.bas too, so line 500 keeps its number" in result.stderr
    assert Path("main.bas").read_text().startswith("10 GO SUB 500: STOP\n20 CLS")
    assert zxbasic("renumber", "lib/end.bas", "--in-place").exit_code == 2
    assert Path("lib/end.bas").read_text() == "500 RETURN\n"


def test_renumber_changes_no_file_if_one_cannot_be_written(zxbasic, monkeypatch):
    def replace(source, target, replace=os.replace):
        if Path(target).name == "end.bas":
            raise OSError(errno.ENOSPC, "No space left on device")
        replace(source, target)

    monkeypatch.setattr(os, "replace", replace)
    assert zxbasic("renumber", "main.bas", "--in-place").exit_code == 2
    assert (Path("main.bas").read_text(), Path("lib/end.bas").read_text()) == (MAIN, END)


def test_renumber_keeps_the_lines_that_a_merged_part_replaces(zxbasic):
    Path("game.bas").write_text('1 MERGE "level"\n2 READ a: PRINT a\n500 DATA 1\n501 DATA 2\n')
    Path("level.bas").write_text("500 DATA 7\n")
    assert (
        zxbasic("renumber", "game.bas").stdout
        == '10 MERGE "level"\n20 READ a: PRINT a\n500 DATA 1\n510 DATA 2\n'
    )
    assert "MERGE may join it to game.bas" in zxbasic("renumber", "level.bas").stderr


def test_renumber_writes_nothing_that_may_break_unless_told_to(zxbasic):
    Path("p.bas").write_text("1 INPUT n\n2 GO TO n\n")
    result = zxbasic("renumber", "p.bas", "-o", "q.bas")
    assert (result.exit_code, Path("q.bas").exists()) == (2, False)
    assert "p.bas:2:3: no line can safely be renumbered: GO TO has a computed line number" in result.stderr
    assert zxbasic("renumber", "p.bas", "--anyway").stdout == "10 INPUT n\n20 GO TO n\n"


def test_renumber_refuses_to_change_a_defined_number(zxbasic):
    Path("main.bas").write_text("#define TOP 1\n1 GO TO TOP\n")
    assert "main.bas:2:9: this line number comes from a #define" in zxbasic("renumber", "main.bas").stderr


def test_a_recording_may_not_replace_a_file_that_the_listing_uses(zxbasic):
    Path("main.bas").write_text('#include "part.txt"\n')
    Path("part.txt").write_text("10 LPRINT 1\n")
    result = zxbasic("run", "--headless", "main.bas", "--printer", "./part.txt")
    assert result.exit_code == 2 and "would overwrite part.txt" in result.stderr
    assert Path("part.txt").read_text() == "10 LPRINT 1\n"


@pytest.mark.parametrize("command", ["convert", "shrink"])
def test_replacing_a_source_is_mentioned(zxbasic, command):
    Path("main.bas").write_text('#include "part.bas"\n')
    Path("part.bas").write_text("# precious\n10 PRINT 1\n")
    assert zxbasic(command, "main.bas", "-o", "new.bas").stderr == "zxbasic: new.bas: packed part.bas\n"
    assert "kept as a backup" in zxbasic(command, "main.bas", "-o", "part.bas").stderr
    assert "precious" in Path("part.bas.bak").read_text()
