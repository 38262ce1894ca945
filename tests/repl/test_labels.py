"""Labels at the prompt, and saving a listing without flattening it."""

from pathlib import Path

import pytest

from tests.repl.conftest import rows

MAIN = """\
# Counts, slowly
#define TOP 3
#autostart @start

@start: for n=1 to TOP
  gosub @show
next n
stop

# The end
@title:
  print "me\\@home": \\
  print 1/0
#include "show.bas"
"""
SHOW = "@show: print n;\nreturn\n"


@pytest.fixture
def project(pipe):
    Path("main.bas").write_text(MAIN)
    Path("show.bas").write_text(SHOW)
    return lambda *lines: pipe(*lines, file="main.bas")


def test_lines_are_shown_and_chosen_by_label(project):
    assert rows(project(".list @start").out) == [
        "10 @start: FOR n=1 TO TOP",
        "12 GO SUB @show",
        "14 NEXT n",
        "16 STOP",
    ]
    assert rows(project(".list @title-@show").out) == [
        '18 @title: PRINT "me\\@home": PRINT 1/0',
        "20 @show: PRINT n;",
    ]
    assert project(".edit @show").out == "20 @show: PRINT n;\n"


def test_a_command_takes_a_label_and_an_error_names_its_row(project):
    _, out, err = project("GO TO @title")
    assert out == "me@home\n6 Number too big, 18:2\n"
    assert "main.bas:13:3: in @title: print 1/0" in err


@pytest.mark.parametrize("first", ["", ".renumber 100 5", ".replace n with k", "20 print n;: rem"])
def test_breakpoints_take_and_show_labels(project, first):
    out = rows(project(first, ".break @show if 1", "RUN", ".where", ".unbreak @show").out)
    assert out[-5].endswith(":1 in @show IF 1")
    assert out[-2].endswith(":1 in @start  GO SUB @show")
    assert out[-1] == "Breakpoints: none"


def test_an_unknown_label_is_refused_with_a_guess(project):
    assert "there is no label @shw: did you mean @show?" in project(".break @shw").err
    assert "@shw is not defined" in project("GO TO @shw").err


def test_a_number_that_only_equals_a_label_stays_a_number(pipe):
    assert rows(pipe("10 @top: PRINT 10: GO TO @top", ".list").out) == ["10 @top: PRINT 10: GO TO @top"]


def test_typed_labels_are_saved_and_kept_in_drafts(pipe):
    pipe("10 @top: CLS", "20 GO TO @top")
    pipe(".recover", ".save a")
    assert Path("a.bas").read_text() == "  10 @top: CLS\n  20 GO TO @top\n"


@pytest.mark.parametrize(
    ("edits", "old", "new"),
    [
        ([], "", ""),
        ([".renumber 500"], "", ""),
        (["12 gosub @show: gosub @show"], "  gosub @show\n", "  GO SUB @show: GO SUB @show\n"),
        (["13 cls", ".save", "15 copy"], "next n\n", "  CLS\nnext n\nCOPY\n"),
        (["16"], "stop\n", ""),
        (["10 for n=2 to TOP"], "for n=1 to TOP", "FOR n=2 TO TOP"),
        (["10 for n=1 to 3"], "for n=1 to TOP", "FOR n=1 TO 3"),
        ([".replace 1 with TOP-1 lines 10"], "for n=1 to TOP", "FOR n=TOP-1 TO TOP"),
        (["16 @end: stop", ".renumber"], "stop\n", "@end: STOP\n"),
        ([".replace 1/0 with 1"], '  print "me\\@home": \\\n  print 1/0', '  PRINT "me\\@home": PRINT 1'),
    ],
)
def test_saving_changes_only_the_rows_that_were_edited(project, edits, old, new):
    assert "Saved main.bas." in project(*edits, ".save").err
    assert {path.name: path.read_text() for path in Path().glob("*.bas")} == {
        "main.bas": MAIN.replace(old, new),
        "show.bas": SHOW,
    }


def test_a_pace_follows_its_line_into_the_saved_listing_and_the_draft(pipe, drafts):
    Path("a.bas").write_text("#pace 2 12\n1 cls\n2 goto 2\n")
    pipe(".renumber", file="a.bas")
    assert [path.read_text().splitlines()[0] for path in drafts.rglob("*.bas")] == ["#pace 20 12"]
    pipe(".renumber", ".save", file="a.bas")
    assert Path("a.bas").read_text() == "#pace 20 12\n10 cls\n20 GO TO 20\n"


def test_written_numbers_are_renumbered_among_the_comments(pipe):
    Path("a.bas").write_bytes(b"#autostart 2\r\n1 cls\r\n# again\r\n2 goto 1\r\n")
    pipe(".renumber", "5 copy", ".save", file="a.bas")
    assert Path("a.bas").read_bytes() == b"#autostart 20\r\n5 COPY\r\n10 cls\r\n# again\r\n20 GO TO 10\r\n"


@pytest.mark.parametrize(
    ("edits", "cause"),
    [
        (["13 cls", "16 go to 2*9"], "would not load as the same program"),
    ],
)
def test_flattening_needs_to_be_asked_for_and_is_announced(project, edits, cause):
    assert cause in project(*edits, ".save").err
    assert Path("main.bas").read_text() == MAIN
    assert "as a plain listing, without comments" in project(*edits, ".save!").err
    assert Path("main.bas.bak").read_text() == MAIN
    assert "  12 GO SUB @show\n" in Path("main.bas").read_text()


BLOCK = ["#asm", "seven: ld bc,7", "", ".on: ret", "#endasm"]


def test_a_block_of_assembly_is_typed_used_and_saved(pipe):
    typed = pipe(*BLOCK, "10 PRINT USR @seven;1", ".replace 1 with 2", "RUN", ".save a.bas")
    assert "72" in typed.out
    assert Path("a.bas").read_text().split("\n") == ["#asm 65364", *BLOCK[1:], "  10 PRINT USR @seven;2", ""]


def test_an_opened_listing_keeps_its_assembly_when_it_is_edited(pipe):
    Path("a.bas").write_text("\n".join(["10 PRINT USR @seven", *BLOCK]))
    pipe(".open a.bas", "10 PRINT 1+USR @seven", ".save")
    assert Path("a.bas").read_text().split("\n") == ["10 PRINT 1+USR @seven", *BLOCK]


def test_a_draft_keeps_the_assembly(pipe):
    Path("a.bas").write_text("\n".join(["10 PRINT USR @seven", *BLOCK]))
    pipe(".open a.bas", "20 PRINT 1+USR @seven")
    assert "7\n8\n" in pipe(".recover 1", "RUN").out
