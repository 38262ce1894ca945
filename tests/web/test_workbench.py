"""The playground's Python: what it makes of dropped files, and of places in the editor."""

import io
import json
import zipfile

import pytest

from zxbasic import Spectrum, formats
from zxbasic.errors import FileError
from zxbasic.formats.tape import CODE, UNUSED, Header, data_block, program_blocks, tap_bytes
from zxbasic.formats.tape.wav import wav_bytes
from zxbasic.frontends.web import playground
from zxbasic.frontends.web.project import contents_of, new_project, opened
from zxbasic.frontends.web.workbench import Workbench
from zxbasic.pictures.rendering import screen_png

LOADER = formats.read_listing('10 LOAD "" CODE: PRINT "got ";PEEK 40000').program
BLOCKS = [
    *program_blocks(b"game", LOADER, b"", 10),
    Header(CODE, b"data      ", 1, 40000, UNUSED).block(),
    data_block(b"\7"),
]
SCREEN = b"\xf0" * 6144 + b"\x38" * 768


@pytest.fixture
def bench(tmp_path):
    return Workbench(str(tmp_path))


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
    assert list(bench.open(project, {"other.bas": b"10 STOP"})) == ["opened"]
    with pytest.raises(FileError, match="junk.bin"):
        bench.open(project, {"junk.bin": bytes(range(256))})


def test_places_count_an_emoji_as_two(bench):
    project = new_project("a.bas", "# 😀😀\n10 PRINT x: PR", {})
    found = json.loads(bench.check(project))
    assert [10, 15, "keyword"] in found["words"]
    assert bench.complete(project, 21)["from"] == 19
    assert "PRINT" in bench.describe(project, 12)


def test_every_sample_in_the_menu_has_all_its_files(bench):
    samples = dict([*playground.games(), *playground.examples()])
    assert {"Rubik Code", "Floe", "Mandelbrot"} <= set(samples)
    for project in samples.values():
        assert not [mark for mark in json.loads(bench.check(project))["marks"] if mark["severity"] == "error"]
    tape = formats.read_bytes(bench.tape(samples["Rubik Code"])["data"], "rubik.tap")
    assert [Header.parse(block).name.strip() for block in tape.blocks[::2]] == [b"rubik", b"rubikgame"]
