"""The playground's Python: what it makes of dropped files, and of places in the editor."""

import io
import json
import zipfile

import pytest

from zxbasic import Spectrum, formats
from zxbasic.errors import FileError
from zxbasic.formats.tape import CODE, UNUSED, Header, data_block, program_blocks
from zxbasic.formats.tape.tap import tap_bytes
from zxbasic.formats.tape.wav import wav_bytes
from zxbasic.frontends.web import playground, project_files
from zxbasic.frontends.web.project import contents_of, new_project
from zxbasic.pictures.rendering import screen_png

LOADER = formats.read_listing('10 LOAD "" CODE: PRINT "got ";PEEK 40000').program
BLOCKS = [
    *program_blocks(b"game", LOADER, b"", 10),
    Header(CODE, b"data      ", 1, 40000, UNUSED).block(),
    data_block(b"\7"),
]
SCREEN = b"\xf0" * 6144 + b"\x38" * 768


def opened(files):
    return project_files.opened(files).project


def machine(project):
    zx = Spectrum()
    zx.load_contents(contents_of(json.loads(json.dumps(project))))
    zx.run(max_seconds=5)
    return zx


@pytest.mark.parametrize(("name", "write"), [("game.tap", tap_bytes), ("game.wav", wav_bytes)])
def test_a_tapes_other_files_outlast_an_edit(name, write):
    project = opened({name: write(BLOCKS)})
    assert (list(project["files"]), "got 7" in machine(project).read_output()) == (["game.tap"], True)
    project["text"] = project["text"].replace("got", "still")
    assert "still 7" in machine(project).read_output()


def test_a_listing_keeps_its_own_text_even_with_a_mistake():
    text = "# mine\n10 prnt 1\n"
    assert opened({"a.bas": text.encode()}) == {"name": "a", "text": text, "files": {}, "origin": ""}


def test_of_several_files_the_main_one_is_that_which_names_the_others():
    files = {
        "draw.bas": b'100 PRINT "drawn"',
        "ship.bin": b"\1",
        "main.bas": b'#code "ship.bin" 50000\n#include "lib/draw.bas"',
    }
    project = opened(files)
    assert (project["name"], machine(project).read_output()) == ("main", "drawn\n")


def test_a_zip_is_opened():
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        archive.writestr("game.bas", '10 PRINT "zipped"')
    assert machine(opened({"game.zip": stream.getvalue()})).read_output() == "zipped\n"


@pytest.mark.parametrize(
    "file",
    [
        {"a.scr": SCREEN},
        {"a.png": screen_png(SCREEN)},
        {"a.tap": tap_bytes([Header(CODE, b"picture   ", 6912, 16384, UNUSED).block(), data_block(SCREEN)])},
    ],
    ids=lambda file: next(iter(file)),
)
def test_a_picture_is_shown(file):
    assert machine(opened(file)).display[:256] in (b"\xf0" * 256, b"\x0f" * 256)


def test_only_a_file_that_the_listing_names_is_attached(bench):
    project = new_project("a.bas", '10 PRINT "other": LOAD "part2"', {})
    assert list(bench.open(project, {"part2.bas": b"10 STOP"})) == ["attached"]
    assert list(bench.open(project, {"other.bas": b"10 STOP"})) == ["opened", "remarks"]
    with pytest.raises(FileError, match="junk.bin"):
        bench.open(project, {"junk.bin": bytes(range(256))})


def test_places_count_an_emoji_as_two(bench):
    project = new_project("a.bas", "# 😀😀\n10 PRINT x: PR", {})
    found = json.loads(bench.check(project, ""))
    assert [10, 15, "keyword"] in found["words"]
    assert bench.complete(project, "", 21)["from"] == 19
    assert "PRINT" in bench.describe(project, "", 12)


def test_every_sample_in_the_menu_has_all_its_files(bench):
    samples = dict([*playground.games(), *playground.examples()])
    assert {"Rubik Code", "Floe", "Mandelbrot"} <= set(samples)
    for project in samples.values():
        assert not [
            mark for mark in json.loads(bench.check(project, ""))["marks"] if mark["severity"] == "error"
        ]
    tape = formats.read_bytes(bench.tape(samples["Rubik Code"])["data"], "rubik.tap")
    assert [Header.parse(block).name.strip() for block in tape.blocks[::2]] == [b"rubik", b"rubikgame"]


@pytest.mark.parametrize("row_end", ["\r\n", "\r", "\r\r\n", "\u2028"])
def test_a_dropped_listings_rows_end_as_the_editors_do(row_end):
    data = f"# 😀{row_end}10 CLS{row_end}".encode("utf-8-sig")
    assert opened({"a.bas": data})["text"] == "# 😀\n10 CLS\n"


@pytest.mark.parametrize(
    ("row", "name", "good", "bad"),
    [
        ('#screen "a.scr"', "a.scr", SCREEN, SCREEN[:100]),
        ('#screen "a.png"', "a.png", screen_png(SCREEN), screen_png(SCREEN)[:60]),
        ('#code "a.bin" 65000', "a.bin", b"\1", bytes(1000)),
        ('#include "lib/a.bas"', "a.bas", b"5 CLS", b"5 PRNT 1"),
        ('5 LOAD "a" CODE', "a.tap", tap_bytes(BLOCKS), bytes(range(256))),
    ],
    ids=["screen", "picture", "code", "include", "tape"],
)
@pytest.mark.parametrize("rest", ["10 STOP", "10 PRINT +"], ids=["clean", "with a mistake"])
def test_a_bad_file_does_not_replace_a_good_one(bench, row, name, good, bad, rest):
    project = new_project("main.bas", f"{row}\n{rest}", {name: good})
    with pytest.raises(FileError, match=f"keeps its old {name}"):
        bench.open(project, {name: bad})
    assert list(bench.open(project, {name: good})) == ["attached"]


def test_a_new_edition_of_an_include_may_need_files_that_are_still_to_come(bench):
    project = new_project("main.bas", '#include "a.bas"', {"a.bas": b"5 CLS"})
    assert list(bench.open(project, {"a.bas": b'#code "b.bin" 50000\n5 CLS'})) == ["attached"]


def typed_on_screen(bench, project, *lines):
    """What the page is told of, when the project has been run and these lines are typed."""
    bench.start(project, {})
    while not bench.player.tick().get("editing"):
        pass
    bench.player.paste("".join(line + "\n" for line in lines))
    return [update["typed"] for update in (bench.player.tick() for _ in range(500)) if "typed" in update]


def test_lines_typed_on_the_screen_go_into_the_listing_and_leave_the_rest_alone(bench):
    text = '# mine\n#include "lib/a.bas"\n10 let a=1\n20 cls\n30 print a\n'
    project = new_project("main.bas", text, {"a.bas": b"5 CLS"})
    typed = typed_on_screen(bench, project, "15 beep 1,2", "print 1", "20", "30 print 2")
    project["text"] += "40 rem added in the editor\n"
    assert bench.take_lines(project, typed) == (
        '# mine\n#include "lib/a.bas"\n10 let a=1\n15 BEEP 1,2\n30 PRINT 2\n40 rem added in the editor\n'
    )


def test_lines_find_their_places_in_a_listing_that_has_no_numbers(bench):
    project = new_project("main.bas", "@top: cls\nprint 1\nprint 2\n", {})
    typed = typed_on_screen(bench, project, "11 rem a", "13 rem b")
    assert bench.take_lines(project, typed) == "@top: cls\nREM a\nprint 1\nREM b\nprint 2\n"
    project["text"] = bench.take_lines(project, typed[:1])
    assert bench.take_lines(project, typed[1:]) is None  # 13 now lies before "print 1"


def test_a_first_line_goes_into_an_empty_listing(bench):
    project = new_project("main.bas", "# mine", {})
    (line,) = typed_on_screen(bench, project, "10 cls")
    assert bench.take_lines(project, [line]) == "# mine\n  10 CLS\n"


@pytest.mark.parametrize(
    ("lines", "edited", "program"),
    [
        (["10 stop"], "10 PRINT 2", "  10 STOP\n"),
        (["20 stop"], "10 PRINT 1\n20 CLS", "  10 PRINT 1\n  20 STOP\n"),
        (["20 stop"], "10 PRINT +", "  10 PRINT 1\n  20 STOP\n"),
        (["new", "20 stop"], "10 PRINT 1", "  20 STOP\n"),
    ],
    ids=["edited in both", "added in both", "a mistake", "after NEW"],
)
def test_a_line_that_does_not_fit_the_listing_comes_with_its_own_program(bench, lines, edited, program):
    (line,) = typed_on_screen(bench, new_project("main.bas", "10 PRINT 1", {}), *lines)
    assert (bench.take_lines(new_project("main.bas", edited, {}), [line]), line["program"]) == (None, program)
