"""Drafts belong to one editor at a time, do not pile up, and are found where version 0.1.0 left them."""

import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import platformdirs
import pytest
from platformdirs.macos import MacOS

import zxbasic
from zxbasic.errors import FileError
from zxbasic.frontends.host.options import HostOptions
from zxbasic.frontends.project.drafts import PIPED_DRAFTS_KEPT, Draft, history_file
from zxbasic.frontends.project.workspace import ProgramWorkspace
from zxbasic.frontends.repl import main


def kept(drafts):
    return sorted(path.read_text() for path in drafts.iterdir())


def edited(text):
    zx = zxbasic.Spectrum()
    workspace = ProgramWorkspace(zx)
    zx.enter(text)
    workspace.note_edit()
    return workspace


def test_a_live_repls_draft_is_left_alone_until_that_repl_is_killed(pipe, drafts):
    command = [sys.executable, "-m", "zxbasic", "repl"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as first:
        print("10 PRINT 77\nRUN", file=first.stdin, flush=True)
        assert first.stdout.readline() == "77\n"
        assert "nothing was left unsaved" in pipe(".recover", ".save stolen").err
        first.kill()
    assert pipe(".recover", ".list", ".save mine").out == "  10 PRINT 77\n"
    assert kept(drafts) == []


def test_a_piped_line_is_in_a_draft_before_the_next_one_comes(drafts, monkeypatch):
    seen, rows = [], iter(["10 STOP\n", ""])

    def readline():
        seen.append([path.read_text() for path in drafts.glob("*.bas")])
        return next(rows)

    monkeypatch.setattr(sys, "stdin", SimpleNamespace(readline=readline, isatty=lambda: False))
    main(HostOptions())
    assert seen == [[], ["  10 STOP\n"]]


def test_of_two_that_see_a_draft_only_one_recovers_it():
    edited("10 STOP").close()
    first, second = ProgramWorkspace(zxbasic.Spectrum()), ProgramWorkspace(zxbasic.Spectrum())
    (draft,) = second.drafts()
    first.recover(draft)
    with pytest.raises(FileError, match="being edited in another"):
        second.recover(draft)
    first.close()
    assert second.drafts() == [draft]


def test_a_script_that_is_run_again_adds_no_draft(pipe, drafts):
    for _ in range(3):
        pipe("10 PRINT 1", "RUN")
    assert kept(drafts) == ["  10 PRINT 1\n"]


def test_scripts_push_out_only_the_drafts_of_scripts(pipe, drafts):
    edited("10 REM typed").close()
    pipe(".recover", "20 REM then piped")
    for number in range(3 * PIPED_DRAFTS_KEPT):
        pipe(f"10 PRINT {number}")
    assert len(kept(drafts)) == 1 + PIPED_DRAFTS_KEPT
    assert kept(drafts)[-1] == "  10 REM typed\n  20 REM then piped\n"


def test_a_scripts_draft_lasts_once_a_person_has_recovered_it(pipe, drafts):
    pipe("10 REM wanted")
    workspace = ProgramWorkspace(zxbasic.Spectrum())
    workspace.recover(workspace.drafts()[0])
    workspace.close()
    for number in range(2 * PIPED_DRAFTS_KEPT):
        pipe(f"10 PRINT {number}")
    assert kept(drafts).count("  10 REM wanted\n") == 1


@pytest.fixture(params=["macOS", "Linux with LOCALAPPDATA", "Windows with XDG_STATE_HOME"])
def older_folder(request, tmp_path, monkeypatch):
    """Version 0.1.0's folder, on each system where it is not the usual one."""
    for name in "HOME", "USERPROFILE":
        monkeypatch.setenv(name, str(tmp_path / "home"))
    monkeypatch.delenv("LOCALAPPDATA", raising=False)
    if request.param.startswith("Windows"):
        monkeypatch.setattr(platformdirs, "user_state_path", lambda name, **_: tmp_path / "Local" / name)
        return tmp_path / "state" / "zxbasic"
    monkeypatch.delenv("XDG_STATE_HOME")
    if request.param == "macOS":
        monkeypatch.setattr(platformdirs, "user_state_path", lambda name, **_: MacOS(name).user_state_path)
        return tmp_path / "home" / ".local" / "state" / "zxbasic"
    monkeypatch.setenv("LOCALAPPDATA", str(tmp_path / "Local"))
    return tmp_path / "Local" / "zxbasic"


def test_an_older_versions_draft_is_recovered(pipe, older_folder):
    (older_folder / "drafts").mkdir(parents=True)
    (older_folder / "drafts" / "untitled-20260101-120000-ab12.bas").write_text("#autostart 10\n  10 STOP\n")
    pipe(".recover", ".save a", "20 CLS")
    assert Path("a.bas").read_text() == "#autostart 10\n  10 STOP\n"
    assert kept(older_folder / "drafts") == []
    assert len(kept(platformdirs.user_state_path("zxbasic", appauthor=False) / "drafts")) == 1


def test_an_older_versions_history_is_copied_once(older_folder):
    older_folder.mkdir(parents=True)
    (older_folder / "history").write_text("+print 1\n")
    assert history_file().parent != older_folder
    assert history_file().read_text() == "+print 1\n"
    history_file().write_text("+print 1\n+print 2\n")
    assert history_file().read_text() == "+print 1\n+print 2\n"


def test_a_draft_is_read_as_it_was_written_whatever_the_dialect(pipe):
    pipe('10 PRINT CODE "Ⓑ"')
    assert pipe(".recover", "RUN", dialect="plain").out.startswith("145\n")


def test_a_long_script_of_lines_and_commands_writes_few_drafts_and_ends_with_a_whole_one(
    pipe, drafts, monkeypatch
):
    monkeypatch.setattr("zxbasic.frontends.repl.session._FREE_DRAFT_SECONDS", 0)
    monkeypatch.setattr("zxbasic.frontends.repl.session._DRAFT_SHARE", 0)
    written, write = [], Draft.write
    monkeypatch.setattr(Draft, "write", lambda draft, text: written.append(text) or write(draft, text))
    pipe(*(row for line in range(1, 21) for row in (f"{line} REM", "CLS")))
    assert len(written) <= 2
    assert [path.read_text().count("REM") for path in drafts.glob("*.bas")] == [20]
