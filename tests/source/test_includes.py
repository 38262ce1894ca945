"""`#include` and `#define`."""

import os

import pytest

from zxbasic import run
from zxbasic.errors import ListingError
from zxbasic.formats import read, read_listing
from zxbasic.source.includes import files_of
from zxbasic.source.scanner import scan


def reader(files):
    def read_file(path):
        try:
            return files[path.replace(os.sep, "/")]
        except KeyError:
            raise FileNotFoundError(path) from None

    return read_file


def load(text, files=None):
    return read_listing(text, "main.bas", read_file=reader({"main.bas": text, **(files or {})}))


def refusal(text, files=None):
    with pytest.raises(ListingError) as caught:
        load(text, files)
    return caught.value


def test_files_share_labels_and_words_and_name_each_other_relatively():
    files = {
        "lib/a.bas": '#include "..\\sizes.bas"\n@a: PRINT W\n#include "b.bas"\n',
        "lib/b.bas": 'PRINT "£": RETURN'.encode("utf-16"),
        "sizes.bas": "#define W 32",
    }
    listing = load('100 GO SUB @a\n#include "lib/a.bas"  # printing\n200 PRINT W\n', files)
    assert (
        listing[:4] == read_listing('100 GO SUB 102\n102 PRINT 32\n104 PRINT "£": RETURN\n200 PRINT 32')[:4]
    )
    assert listing.source_map.files == tuple(
        map(os.path.normpath, ["main.bas", "lib/a.bas", "sizes.bas", "lib/b.bas"])
    )


def test_includes_are_read_from_beside_the_file(tmp_path):
    (tmp_path / "main.bas").write_text('#include "part.bas"\n')
    (tmp_path / "part.bas").write_text("10 CLS\n")
    assert read(tmp_path / "main.bas")[:4] == read_listing("10 CLS")[:4]
    (tmp_path / "main.bas").write_text('#include "."\n')
    with pytest.raises(ListingError, match="not an ordinary file"):
        read(tmp_path / "main.bas")


@pytest.mark.parametrize(
    ("files", "file", "row", "cause"),
    [
        ({}, "main.bas", 2, "there is no file a.bas"),
        ({"a.bas": b"\0\1\2\3\4" * 9}, "main.bas", 2, "not a listing"),
        ({"a.bas": '\n\n#include "./main.bas"'}, "a.bas", 3, "(main.bas includes a.bas includes main.bas)"),
        ({"a.bas": '#include "a.bas"'}, "a.bas", 1, "(a.bas includes a.bas)"),
        ({"a.bas": "\n15 PRINT )"}, "a.bas", 2, "expected"),
        ({"a.bas": "CLS\n" * 6}, "a.bas", 5, "no room for it before line 20"),
        (
            {"a.bas": '#include "b.bas"\n' * 40, "b.bas": '#include "c.bas"\n' * 40, "c.bas": ""},
            "b.bas",
            15,
            "1,000",
        ),
        ({"a.bas": '#include "b.bas"\n' * 3, "b.bas": "#" * 900_000}, "a.bas", 3, "2,000,000"),
    ],
)
def test_a_bad_include_is_an_error_at_its_row(files, file, row, cause):
    error = refusal('10 CLS\n#include "a.bas"\n20 STOP', files)
    assert (error.file, error.line) == (file, row)
    assert cause in error.cause


def test_includes_that_never_end_are_refused():
    with pytest.raises(ListingError, match="32 deep"):
        read_listing('#include "a/a.bas"', read_file=lambda path: '#include "a/a.bas"')


def test_a_scan_goes_on_past_a_missing_file_and_depends_on_it():
    listing = scan('#include "a.bas"\n10 NEXT\n20 CLS', "main.bas", read_file=reader({}))
    assert [(each.span.row, each.severity) for each in listing.diagnostics] == [(1, "error"), (2, "error")]
    assert (list(listing.files), listing.lines[-1].body) == (["main.bas", "a.bas"], b"\xfb")


def test_the_files_of_a_listing_are_known_despite_its_mistakes(tmp_path):
    (tmp_path / "main.bas").write_text('10 NEXT\n#include "gone.bas"\n')
    assert files_of(str(tmp_path / "main.bas")) == [str(tmp_path / "main.bas"), str(tmp_path / "gone.bas")]


def test_a_line_that_replaces_one_in_another_file_names_it():
    (warning,) = load('#include "a.bas"\n10 CLS', {"a.bas": "\n10 NEW"}).warnings
    assert warning == "main.bas:2: line 10 replaces the earlier one, at a.bas:2"


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ('#define N 3\n1 PRINT N;"N";N2;n;N$: REM N', '1 PRINT 3;"N";N2;n;N$: REM N'),
        ("#define E5 3\n1 PRINT 1E5;E5", "1 PRINT 1E5;3"),
        ('#define A_B$ "x"\n#define C LEN A_B$+D\n#define D 1\n1 PRINT C', '1 PRINT LEN "x"+1'),
        ("1 PRINT N\n#define N 3\n2 PRINT N", "1 PRINT N\n2 PRINT 3"),
        ("#define REMOVE CLS: NEW\n1 REMOVE\n2 IF 1 THEN REMOVE", "1 CLS: NEW\n2 IF 1 THEN CLS: NEW"),
        ("#define N 3\n@N: GO TO @N+N", "10 GO TO 10+3"),
        ("#define SPEED 3\n1 LET speed=SPEED", "1 LET speed=3"),
        ("#define board b\n1 DIM board(8): LET board(1)=2", "1 DIM b(8): LET b(1)=2"),
        ("#define the ship and the sea\n1 CLS", "1 CLS"),
    ],
)
def test_a_defined_word_is_replaced(text, plain):
    assert load(text)[:4] == read_listing(plain)[:4]


@pytest.mark.parametrize(
    "comment", ["#define x and y", "#define high score", "#define to taste", "#define x 3"]
)
def test_a_comment_that_starts_with_define_does_not_change_the_program(comment):
    program = "10 LET x=1: LET high score=2: FOR i=x to high score"
    listing = load(f"{comment}\n{program}")
    assert listing.program == read_listing(program).program
    assert "read as a comment" in listing.warnings[0]


DOUBLING = "".join(f"#define W{n} W{n + 1}+W{n + 1}\n" for n in range(40))
CHAIN = "".join(f"#define W{n} W{n + 1}\n" for n in range(2000))


@pytest.mark.parametrize(
    ("defines", "cause"),
    [
        ("#define W0 W0+1\n", "never ends: W0 uses W0"),
        ("#define W0 B\n#define B (W0)\n", "never ends: W0 uses B uses W0"),
        pytest.param(DOUBLING, "grows past 65,536", id="doubling"),
        pytest.param(CHAIN, "more than 64", id="chain"),
    ],
)
def test_runaway_expansion_is_an_error_where_the_word_is_used(defines, cause):
    error = refusal(defines + "10 CLS\n20 PRINT W0")
    assert (error.line, error.column) == (defines.count("\n") + 2, 10)
    assert cause in error.cause


def test_many_long_expansions_are_refused():
    assert "at most 2,000,000" in refusal(f"#define W {'1+' * 20_000}1\n" + "10 PRINT W\n" * 60).cause


def test_a_mistake_has_its_written_column():
    defines = "#define WIDE 1\n#define N (2+3+4\n"
    assert refusal(defines + "1 PRINT WIDE+WIDE )").diagnostic.span == ("main.bas", 3, 19, 3, 20)
    assert refusal(defines + "1 PRINT N) WIDE").diagnostic.span == ("main.bas", 3, 12, 3, 16)


def test_typed_text_may_define_words():
    assert run("#define N 4\n10 PRINT N*N").output == "16\n"


@pytest.mark.parametrize(
    ("text", "line", "meant"),
    [
        ("3  # pixels a frame", "PRINT X;1", "PRINT 3;1"),
        ('"a # b" # a "name"', "PRINT X", 'PRINT "a # b"'),
        ("PRINT # 3;", "X 1", "PRINT #3;1"),
    ],
)
def test_a_define_may_end_in_a_note(text, line, meant):
    assert read_listing(f"#define X {text}\n10 {line}").program == read_listing(f"10 {meant}").program
