"""A listing of several files at the prompt: its defined words, and saving edits where they came from."""

from pathlib import Path

import pytest

from zxbasic import Spectrum
from zxbasic.errors import FileError
from zxbasic.frontends.project.workspace import ProgramWorkspace, SaveRefused
from zxbasic.writing import replacing

FILES = {
    "main.bas": b"""# A game
#define FLOOR 20
#define SCREEN BIN 0x4000
#define height y
#autostart 2
1 stop
2 dim height(2): let height(2)=FLOOR: gosub 7: stop
#include "lib/draw.bas"
#include "lib/sound.bas"
""",
    "lib/draw.bas": b'# Drawing\r\n7 poke SCREEN,FLOOR: print "FLOOR";20: goto 9\r\n# The end\r\n',
    "lib/sound.bas": b"# Caf\xe9\n9 @beep: beep .1,FLOOR\n11 return\n",
}


@pytest.fixture
def project(pipe):
    Path("lib").mkdir()
    for name, data in FILES.items():
        Path(name).write_bytes(data)
    return lambda *lines: pipe(*lines, file="main.bas")


def changed():
    return {name: Path(name).read_bytes() for name in FILES if Path(name).read_bytes() != FILES[name]}


def test_defined_words_work_in_lines_commands_watches_and_conditions(project):
    typed = ["8 LET px=FLOOR-1", "GO TO 8", "PRINT px;FLOOR", ".watch FLOOR-px", ".break 11 IF px=FLOOR-1"]
    out = project(*typed, "GO TO 8", ".vars").out
    assert all(text in out for text in ("1920\n", "FLOOR-px = 1", "Breakpoint 11:1"))
    assert "floor =" not in out


def test_a_line_comes_back_with_its_words_until_the_program_goes(project):
    assert project(".edit 7").out == '7 POKE SCREEN,FLOOR: PRINT "FLOOR";20: GO TO 9\n'
    assert "Variable not found" in project("NEW", "PRINT FLOOR").out


def test_a_watch_shows_an_array(project):
    out = project(".watch height()", ".continue", ".watch y()").out
    assert "height() = (2 Variable not found)" in out
    assert out.endswith("  height() = [0, 20]\n  y() = [0, 20]\n")


def test_opening_says_how_to_start_from_the_autostart_line(project):
    assert "starts at line 2: type GO TO 2, or .continue" in project().err


def test_edits_go_back_to_the_files_that_they_came_from(project):
    said = project(".replace 20 with FLOOR+1", "10 border FLOOR-19", ".save").err
    assert changed() == {
        "lib/draw.bas": b'# Drawing\r\n7 POKE SCREEN,FLOOR: PRINT "FLOOR";FLOOR+1: GO TO 9\r\n# The end\r\n',
        "lib/sound.bas": "# Caf\xe9\n9 @beep: beep .1,FLOOR\n10 BORDER FLOOR-19\n11 return\n".encode(),
    }
    assert said.endswith(f"Saved {Path('lib/draw.bas')}.\nSaved {Path('lib/sound.bas')}.\n")
    assert Path("lib/draw.bas.bak").read_bytes() == FILES["lib/draw.bas"]


def test_renumbering_is_saved_in_every_file_with_the_words(project):
    project(".renumber", ".save")
    assert b"20 DIM height(2): LET height(2)=FLOOR: GO SUB 30: STOP\n" in changed()["main.bas"]
    assert b'30 POKE SCREEN,FLOOR: PRINT "FLOOR";20: GO TO 40\r\n' in changed()["lib/draw.bas"]
    assert b"40 @beep: beep .1,FLOOR\n50 return\n" in changed()["lib/sound.bas"]


def test_an_edit_that_is_saved_and_taken_back_leaves_the_file_as_it_was(project):
    project("11 stop", ".save", "11 return", ".save")
    assert changed() == {}


def test_saving_under_another_name_leaves_the_included_files_alone(project):
    assert "as a plain listing" in project("11 stop", ".save copy").err
    assert (changed(), "11 STOP" in Path("copy.bas").read_text()) == ({}, True)


@pytest.fixture
def workspace(project):
    zx = Spectrum()
    workspace = ProgramWorkspace(zx)
    workspace.open(Path("main.bas"))
    zx.enter("1 CLS\n11 STOP")
    return workspace


@pytest.mark.parametrize("replace", [False, True])
def test_an_include_that_was_edited_elsewhere_is_never_replaced(workspace, replace):
    Path("lib/sound.bas").write_bytes(b"9 RETURN\n")
    with pytest.raises(SaveRefused, match=r"sound\.bas has changed"):
        workspace.save(Path("main.bas"), replace)
    assert changed() == {"lib/sound.bas": b"9 RETURN\n"}


def test_an_include_that_needs_no_change_may_have_been_edited_elsewhere(workspace):
    Path("lib/draw.bas").write_bytes(b"7 RETURN\n")
    assert workspace.save_without_asking() == f"Saved main.bas.\nSaved {Path('lib/sound.bas')}."
    assert changed()["lib/draw.bas"] == b"7 RETURN\n"


def test_if_one_file_cannot_be_written_none_is(workspace, monkeypatch):
    real = replacing.os.replace

    def replace(source, target):
        if Path(target).name == "main.bas":
            raise OSError("the disk is full")
        real(source, target)

    monkeypatch.setattr(replacing.os, "replace", replace)
    with pytest.raises(FileError, match=r"main\.bas"):
        workspace.save(Path("main.bas"))
    assert changed() == {}


def test_a_mistake_at_a_defined_word_says_what_the_word_stands_for(project):
    assert "FLOOR is defined as 20" in project("LET FLOOR=3").err
