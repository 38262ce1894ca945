"""Typing a program at the window's command line."""

import pytest

import zxbasic
from tests.frontends.window.user import typing
from zxbasic.errors import ZXBasicWarning
from zxbasic.frontends.common.workspace import Workspace


@pytest.fixture(autouse=True)
def drafts(tmp_path, monkeypatch):
    """Gives the text of each draft that could be recovered."""
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    return lambda: sorted(path.read_text() for path in Workspace(zxbasic.Spectrum()).drafts())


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
