"""Saving clobbers nothing, and unsaved lines are never lost."""

from pathlib import Path

import pytest

import zxbasic
from tests.systems import needs_links
from zxbasic.errors import FileError
from zxbasic.formats import files
from zxbasic.frontends.project.workspace import ProgramWorkspace


def folder():
    return {path.name: path.read_text() for path in Path().iterdir()}


def kept(drafts):
    return sorted(path.read_text() for path in drafts.glob("*"))


def test_save_reopen_and_save_again(pipe, drafts):
    pipe('10 print "\\a"', ".save game")
    pipe("20 stop", ".save", file="game.bas")
    assert folder() == {"game.bas": '  10 PRINT "\\a"\n  20 STOP\n', "game.bas.bak": '  10 PRINT "\\a"\n'}
    assert kept(drafts) == []


def test_a_tape_is_saved_and_opened_but_never_saved_over_unasked(pipe):
    pipe("10 PRINT 7", '.save "my game.tap"')
    _, out, err = pipe(".open my game.tap", "RUN", "20 STOP", ".save", ".save my game.tap")
    assert out == "7\n0 OK, 10:1\n"
    assert "give the file a name" in err
    assert "already exists" in err


def test_another_file_is_replaced_only_when_told_and_then_backed_up(pipe):
    Path("a.bas").write_text("precious")
    assert "a.bas already exists" in pipe("10 STOP", ".save a").err
    assert folder() == {"a.bas": "precious"}
    pipe("10 STOP", ".save! a")
    assert folder() == {"a.bas": "  10 STOP\n", "a.bas.bak": "precious"}


def test_a_file_changed_by_something_else_is_not_replaced(drafts):
    path = Path("a.bas")
    path.write_text("10 STOP\n")
    workspace = ProgramWorkspace(zxbasic.Spectrum(), drafts)
    workspace.open(path)
    path.write_text("10 CLS\n")
    with pytest.raises(FileError, match="has changed"):
        workspace.save(path)
    assert folder() == {"a.bas": "10 CLS\n"}


def test_comments_and_the_autostart_stay(pipe):
    original = "#autostart 10\n# a note\n10 STOP\n"
    Path("a.bas").write_text(original)
    pipe("20 CLS", ".save", "30 CLS", ".save", file="a.bas")
    assert folder() == {
        "a.bas": original + "20 CLS\n30 CLS\n",
        "a.bas.bak": original,
        "a.bas.bak~1.1": original + "20 CLS\n",
    }


def test_a_renumbered_program_is_saved_to_start_from_the_same_statement(pipe):
    Path("a.bas").write_text("#autostart 2\n   1 CLS\n   2 STOP\n")
    pipe(".renumber 100", ".save", file="a.bas")
    assert folder()["a.bas"] == "#autostart 110\n 100 CLS\n 110 STOP\n"


def test_a_tape_keeps_its_autostart_line_and_variables_as_a_listing(pipe):
    pipe("10 STOP", "20 PRINT a", "LET a=7", 'SAVE "a" LINE 20')
    pipe(".save b", file="a.tap")
    assert pipe(".continue", file="b.bas").out == "7\n0 OK, 20:1\n"


def test_load_looks_beside_the_file_that_was_opened(pipe):
    Path("game").mkdir()
    Path("game/first.bas").write_text('10 LOAD "second"\n')
    Path("game/second.bas").write_text("#autostart 10\n10 PRINT 22\n")
    assert pipe(".open game/first", "RUN").out.endswith("22\n0 OK, 10:1\n")


@needs_links
def test_saving_goes_through_a_link(pipe):
    Path("real.bas").write_text("  10 STOP\n")
    Path("link.bas").symlink_to("real.bas")
    pipe("20 CLS", ".save", file="link.bas")
    assert Path("link.bas").is_symlink()
    assert Path("real.bas").read_text() == "  10 STOP\n  20 CLS\n"


@pytest.mark.parametrize("replacing", ["NEW", 'LOAD "b"', "10"])
def test_a_different_program_is_not_saved_over_the_last_ones_file(pipe, replacing):
    Path("a.bas").write_text("10 STOP\n")
    Path("b.bas").write_text("10 CLS\n")
    assert "give the file a name" in pipe(replacing, "20 COPY", ".save", file="a.bas").err
    assert folder()["a.bas"] == "10 STOP\n"


def test_a_listing_that_does_not_fit_does_not_become_the_programs_file(pipe):
    Path("big.bas").write_text("".join(f"{line} REM {'x' * 500}\n" for line in range(1, 101)))
    err = pipe("10 STOP", ".open big", ".save").err
    assert "big.bas is too large" in err
    assert "give the file a name" in err


@pytest.mark.parametrize("leaving", ["", ".quit", "NEW", ".open b", 'LOAD "b"', ".delete 1-", "PRINT USR 0"])
def test_unsaved_lines_come_back(pipe, drafts, leaving):
    Path("b.bas").write_text("10 CLS\n")
    assert ".recover brings them back" in pipe("10 PRINT 1", "20 PRINT 2", leaving).err
    assert pipe(".recover", ".list", ".save c").out == "  10 PRINT 1\n  20 PRINT 2\n"
    assert kept(drafts) == []


def test_each_program_has_its_own_draft(pipe, drafts):
    out = pipe("10 CLS", "NEW", "10 STOP", ".recover", ".list", "20 COPY", ".drafts").out
    assert out.startswith("  10 CLS\n 1  ")
    assert kept(drafts) == ["  10 CLS\n  20 COPY\n", "  10 STOP\n"]


def test_running_a_program_that_changes_its_own_bytes_keeps_its_file(pipe):
    pipe("10 REM a", "20 POKE 23760,98", ".save a", "RUN", ".save")
    assert folder() == {
        "a.bas": "  10 REM b\n  20 POKE 23760,98\n",
        "a.bas.bak": "  10 REM a\n  20 POKE 23760,98\n",
    }


def test_undoing_an_edit_leaves_nothing_unsaved(pipe, drafts):
    pipe("10 CLS", ".save a", "20 STOP", "20")
    assert kept(drafts) == []


def test_a_bad_file_leaves_the_program_as_it_was(pipe):
    Path("bad.bas").write_text("10 CLS\n20 PRINT +\n")
    _, out, err = pipe("10 STOP", ".open bad", ".list")
    assert out == "  10 STOP\n"
    assert "bad.bas:2:" in err


def test_with_nowhere_for_a_draft_the_line_is_still_stored(pipe, drafts):
    drafts.parent.parent.write_text("a file is in the way")
    _, out, err = pipe("10 STOP", ".list")
    assert out == "  10 STOP\n"
    assert "No draft" in err


def test_a_file_that_cannot_be_opened_at_the_start_is_an_error(pipe):
    with pytest.raises(FileError, match="cannot be read"):
        pipe(file="missing.bas")


def test_a_file_is_parsed_once_when_it_is_opened(pipe, monkeypatch):
    Path("a.bas").write_text("10 PRINT 31\n")
    parsed, read_listing = [], files.read_listing
    monkeypatch.setattr(
        files, "read_listing", lambda *given, **named: parsed.append(1) or read_listing(*given, **named)
    )
    assert pipe(".open a", "RUN").out == "31\n0 OK, 10:1\n"
    assert len(parsed) == 1


def test_what_is_saved_starts_where_the_machine_would(drafts):
    zx = zxbasic.Spectrum()
    workspace = ProgramWorkspace(zx, drafts)
    zx.enter("10 CLS\n20 STOP")
    zx.autostart = 20
    workspace.save(Path("a.bas"))
    assert folder() == {"a.bas": "#autostart 20\n  10 CLS\n  20 STOP\n"}


def test_a_loaded_program_does_not_start_at_the_last_ones_autostart_line(pipe):
    Path("a.bas").write_text("#autostart 20\n10 CLS\n20 STOP\n")
    Path("b.bas").write_text("10 PRINT 1\n20 PRINT 2\n")
    assert pipe('LOAD "b"', ".continue", file="a.bas").out.endswith("1\n2\n0 OK, 20:1\n")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-8-sig"])
def test_a_file_that_is_saved_in_another_encoding_is_backed_up(pipe, encoding):
    old = '# café\n10 PRINT "£"\n'.encode(encoding)
    Path("a.bas").write_bytes(old)
    said = pipe("20 STOP", ".save", "30 STOP", ".save", file="a.bas")
    assert (said.out + said.err).count("in plain UTF-8") == 1
    assert Path("a.bas").read_bytes().startswith("# café".encode())
    assert Path("a.bas.bak").read_bytes() == old


def test_a_saved_graphic_opens_without_a_warning(pipe):
    pipe('10 PRINT "Ⓞ/"', ".save a")
    said = pipe("20 STOP", ".save", file="a.bas")
    assert "dialect" not in said.out + said.err
