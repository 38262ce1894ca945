"""What a page shows at once, and the snapshot of Python's memory that it starts from."""

import re
import tempfile
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import pytest

from tests.browser.visitor import Visitor, pixels_of
from tests.web.test_convert import file_in
from zxbasic import Spectrum
from zxbasic.frontends.web import pages

TITLE = '10 BORDER 1: PRINT INK 2;"Title": CIRCLE 99,99,9: PAUSE 0\n'
LISTING = (
    "5 RANDOMIZE: LET n=RND\n" + TITLE + '20 PRINT "seed ";n;" ";: DIM a(1): SAVE "a" DATA a(): PRINT "saved"'
)


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    (file := tmp_path_factory.mktemp("game") / "game.bas").write_text(LISTING)
    return file


@pytest.fixture(scope="module")
def offline(pyodide, convert, file):
    return convert(file, "--offline")


def path_of(url):
    return Path(url2pathname(urlsplit(url).path))


def test_the_first_screen_is_there_before_python_is(new_context, convert, file):
    (context := new_context()).add_init_script("fetch = () => new Promise(() => {})")  # a CDN that hangs
    visitor = Visitor(context, convert(file))
    visitor.page.wait_for_selector("#player[data-poster][data-state=starting]")
    zx = Spectrum()
    zx.enter(TITLE)
    zx.run()
    assert visitor.pixels() == pixels_of(zx)
    assert visitor.page.locator("#loading").bounding_box()["height"] < 20
    visitor.page.close()


def test_each_visit_is_a_new_game(new_context, offline):
    seeds = set()
    for _ in range(3):  # two may be the same by chance
        visitor = Visitor(new_context(), offline)
        visitor.sees("Title")
        visitor.type("a")
        visitor.sees("Start tape")
        visitor.type("b")
        visitor.sees("saved")
        seeds.add(visitor.rows[1])
        visitor.page.close()
        if len(seeds) > 1:
            break
    assert len(seeds) > 1


def test_an_offline_page_is_under_16_mb_and_names_no_folder_of_this_computer(pyodide, file, offline):
    page = path_of(offline)
    assert page.stat().st_size < 16_000_000
    names = re.findall('id="file:([^"]+)"', page.read_text("utf-8"))
    assert "snapshot" in names
    contents = b"".join(file_in(page, name) for name in names)
    for folder in (
        pyodide.parent,
        pages.PAGE_FOLDER.parents[2],
        file.parent,
        Path(tempfile.gettempdir(), "zxbasic-"),
    ):
        assert str(folder).encode() not in contents


def test_a_page_that_is_cut_short_says_so(new_context, offline, tmp_path):
    (page := tmp_path / "cut.html").write_bytes(path_of(offline).read_bytes()[:-1000])
    Visitor(new_context(), page.as_uri()).reads("failure", "cut short")
