"""Assembly in an editor, and the way between it and BASIC."""

from pathlib import Path

import pytest

from zxbasic.errors import Span
from zxbasic.tools import editing
from zxbasic.tools.editing import CannotRename, Place, Workspace

GAME = """\
#define SPEED 3
#define BASE 60000
10 RANDOMIZE USR @scroll: PRINT PEEK @scroll.step-1
#asm BASE
scroll: ld a,SPEED ; how far
.step:  djnz .step
other:  jp scroll.step
.step:  ld (FRAMES),a
#endasm"""


def cursor_in(word):
    """The game with the cursor after the first character of some text."""
    return GAME.replace(word, f"{word[0]}¦{word[1:]}", 1)


def test_colours(at):
    document, _ = at(GAME)
    kinds = [word.kind for word in document.words() if word.span.row == 5]
    assert kinds == ["address", "operator", "mnemonic", "register", "operator", "define", "comment"]


@pytest.mark.parametrize(
    ("word", "place"),
    [
        ("@scroll", (5, 1)),
        ("@scroll.step", (6, 1)),
        ("SPEED ;", (1, 9)),
        ("BASE\n", (2, 9)),
        (" .step", (6, 1)),
    ],
)
def test_definition(at, word, place):
    assert editing.definition(*at(cursor_in(word)))[1:3] == place


def test_references_are_in_both_languages(at):
    assert [word.span.row for word in editing.references(*at(cursor_in(" .step")))] == [3, 6, 6, 7]


@pytest.mark.parametrize(
    ("word", "start"),
    [
        ("@scroll", "Address 60000, or $EA60"),
        ("djnz", "`10 FE` at 60002, taking 13 or 8 T-states"),
        ("FRAMES", "System variable **FRAMES**"),
    ],
)
def test_hover(at, word, start):
    assert editing.hover(*at(cursor_in(word))).markdown.startswith(start)


@pytest.mark.parametrize(
    ("word", "offered", "absent"),
    [("djnz", "djnz", "DIM"), ("FRAMES", "other", "ld"), ("@scroll", "@other", "ld")],
)
def test_completion(at, word, offered, absent):
    choices = {choice.text for choice in editing.complete(*at(cursor_in(word))).choices}
    assert (offered in choices, absent in choices) == (True, False)


@pytest.mark.parametrize(
    ("word", "new", "expected"),
    [
        ("@scroll", "@slide", GAME.replace("scroll", "slide")),
        (" .step", "again", GAME.replace(".step", ".again", 4)),
        ("SPEED ;", "PACE", GAME.replace("SPEED", "PACE")),
        ("BASE", "HOME", GAME.replace("BASE", "HOME")),
    ],
)
def test_rename(at, word, new, expected):
    document, place = at(cursor_in(word))
    assert document.file_text("main.bas").edited(editing.rename(document, place, new)) == expected


@pytest.mark.parametrize(
    ("word", "new"),
    [
        ("@scroll", "other"),
        ("@scroll", "hl"),
        ("@scroll", "FRAMES"),
        ("@scroll", "SPEED"),
        ("SPEED", "other"),
        ("FRAMES", "clock"),
    ],
)
def test_a_rename_that_would_change_the_code_is_refused(at, word, new):
    with pytest.raises(CannotRename):
        editing.rename(*at(cursor_in(word)), new)


def test_formatting_leaves_assembly_alone(at):
    document, _ = at(GAME.replace("RANDOMIZE", "randomize").replace("-1", " -1"))
    assert document.file_text("main.bas").edited(editing.format_file(document, "main.bas")) == GAME.replace(
        "-1", " -1"
    )


def test_a_file_of_assembly_is_read_as_part_of_the_listing_that_names_it(tmp_path):
    main, code, stray = (str(tmp_path / name) for name in ("game.bas", "code.asm", "x86.asm"))
    Path(main).write_text('#define N 1\n#code "code.asm"\n10 PRINT USR @go')
    Path(code).write_text("ret")
    workspace = Workspace()
    workspace.set_text(code, "go: ld c,N\n ld q,1")
    workspace.set_text(stray, "mov eax,1")
    found = {
        file: [each.span[1:3] for each in mistakes] for file, mistakes in workspace.diagnostics().items()
    }
    assert found == {main: [], code: [(2, 5)], stray: []}
    document = workspace.document(code)
    assert editing.definition(document, Place(main, 3, 15)) == Span(code, 1, 1, 1, 3)
    assert editing.definition(document, Place(main, 2, 10)) == Span(code, 1, 1, 1, 1)
    assert [heading.name for heading in editing.outline(document, code)] == ["go"]
    workspace.set_text(code, "go: ret")
    assert {text for _, text in workspace.rename(Place(code, 1, 1), "start")} == {"start", "@start"}
