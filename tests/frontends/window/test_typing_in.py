"""Typing a program at the window's command line."""

from pathlib import Path

import pytest

import zxbasic
from tests.frontends.window.user import tap, typing
from zxbasic.errors import ZXBasicWarning
from zxbasic.frontends.project.workspace import ProgramWorkspace
from zxbasic.frontends.sdl import pygame

SAVE, RECOVER = (tap(letter, mod=pygame.KMOD_LCTRL) for letter in "sr")


@pytest.fixture(autouse=True)
def drafts(state_folder):
    """Gives the text of each draft that could be recovered."""
    return lambda: sorted(path.read_text() for path in ProgramWorkspace(zxbasic.Spectrum()).drafts())


def test_typed_lines_outlast_the_window(desk, drafts):
    at = desk("10 CLS")
    at.play(20, typing("20 stop\n"), 50)
    assert drafts() == []  # the window still has it
    with pytest.warns(ZXBasicWarning, match=r"\.recover brings them back"):
        at.window.close()
    assert drafts() == ["  10 CLS\n  20 STOP\n"]


def test_new_and_a_dropped_file_leave_the_typed_lines_in_drafts(desk, drafts, tmp_path):
    (tmp_path / "other.bas").write_text("10 PRINT 3\n")
    at = desk()
    at.play(20, typing("1 cls\nnew\n2 stop\n"), 150, lambda: at.window.reload("other.bas"), 50)
    assert drafts() == ["   1 CLS\n", "   2 STOP\n"]


def test_commands_alone_make_no_draft(desk, drafts):
    at = desk("10 REM a")
    at.play(20, typing("poke 23760,98\n"), 50)
    at.window.close()
    assert drafts() == []


def test_an_empty_spectrum_gets_the_last_ones_lines_back(desk):
    first = desk()
    first.play(20, typing("10 print 6*7\n"), 50, run=False)
    first.window.close()
    assert first.results == []
    assert desk().play(20, RECOVER, 50, typing("run\n"), 50, run=False).output == "42\n"


def test_the_save_key_takes_a_free_name_and_keeps_to_it(desk, drafts):
    Path("zxbasic-001.bas").write_text("precious")
    at = desk()
    at.play(20, typing("1 cls\n"), 50, SAVE, typing("2 stop\n"), 50, SAVE, run=False)
    at.window.close()
    saved = {path.name: path.read_text() for path in Path().glob("*.bas*")}
    assert (saved, drafts()) == (
        {
            "zxbasic-001.bas": "precious",
            "zxbasic-002.bas": "   1 CLS\n   2 STOP\n",
            "zxbasic-002.bas.bak": "   1 CLS\n",
        },
        [],
    )


def test_the_save_key_writes_to_the_programs_own_file_unless_that_has_changed(desk):
    own = Path("own.bas")
    own.write_text("  10 CLS\n")
    at, seen = desk(), []
    first = (
        lambda: at.window.reload(own),
        30,
        typing("20 stop\n"),
        50,
        SAVE,
        lambda: seen.append(own.read_text()),
    )
    at.play(*first, lambda: own.write_text("10 REM theirs"), typing("20\n"), 50, SAVE)
    assert seen == ["  10 CLS\n  20 STOP\n"]
    assert (own.read_text(), Path("own-001.bas").read_text()) == ("10 REM theirs", "  10 CLS\n")


def test_in_a_game_ctrl_with_s_is_the_spectrums_own_key(desk):
    assert desk("10 PAUSE 0: PRINT CODE INKEY$").play(20, SAVE).output == "195\n"


def test_the_command_line_knows_defined_words_and_saves_an_edit_to_its_included_file(desk):
    Path("main.bas").write_text('#define FLOOR 20\n#define SAY PRINT\n10 CLS\n#include "more.bas"\n')
    Path("more.bas").write_text("# More\n20 LET y=FLOOR\n")
    at = desk()
    at.zx.load("main.bas")
    at.window.file = Path("main.bas")
    edit = typing("20") + tap(pygame.K_TAB) + typing("-1: SAY y\n")
    at.play(20, edit, 20, tap("s", mod=pygame.KMOD_CTRL), 5, typing("RUN\n"), 20)
    assert Path("more.bas").read_text() == "# More\n20 LET y=FLOOR-1: SAY y\n"
    assert at.results[-1].output == "19\n"
