"""Converting files, and a folder as a tape recorder."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from zxbasic.errors import FileError, ListingError
from zxbasic.formats import convert, read
from zxbasic.formats.folder import TapeFolder, file_name
from zxbasic.formats.tape import Header

SCREEN = bytes(range(256)) * 27


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "A long game name.bas").write_text("10 CLS\n")
    (tmp_path / "title.scr").write_bytes(SCREEN)
    return tmp_path


def find_blocks(folder, name, kind=None):
    found = TapeFolder(folder).find(name, kind)
    return found and found.blocks


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_several_files_make_one_tape(folder):
    assert convert([folder / "A long game name.bas", folder / "title.scr"], folder / "out.tap", 10) == []
    assert list(map(Header.parse, read(folder / "out.tap").blocks[::2])) == [
        (0, b"A long gam", 6, 10, 6),
        (3, b"title     ", 6912, 16384, 32768),
    ]
    (warning,) = convert([folder / "out.tap"], folder / "out.bas")
    assert "only the first program" in warning
    assert (folder / "out.bas").read_text() == "#autostart 10\n  10 CLS\n"
    convert([folder / "out.tap"], folder / "out.scr")
    assert (folder / "out.scr").read_bytes() == SCREEN


@pytest.mark.parametrize(
    ("names", "output", "autostart", "message"),
    [
        (["title.scr"], "out.dsk", None, "must end in"),
        (["title.scr"], "out.bas", None, "no BASIC program"),
        (["title.scr"], "out.tap", 10, "no program"),
        (["title.scr"], "out.tap", 10000, "0 to 9999"),
        (["title.scr", "title.scr"], "out.scr", None, "give one file"),
        (["A long game name.bas"], "out.scr", None, "no screen"),
        (["title.scr"], "missing/out.tap", None, "cannot be written"),
    ],
)
def test_a_conversion_that_fails_writes_nothing(folder, names, output, autostart, message):
    before = contents(folder)
    with pytest.raises(FileError, match=message):
        convert([folder / name for name in names], folder / output, autostart)
    assert contents(folder) == before


@pytest.mark.parametrize(
    ("name", "stem"),
    [
        (b"My game   ", "My game"),
        (b"../../x", "_._.._x"),
        (b"NUL", "_NUL"),
        (b"   ", "_"),
        (b"-a\0:", "_a__"),
    ],
)
def test_file_names(name, stem):
    assert file_name(name) == stem


@given(st.binary(max_size=10))
def test_any_name_stays_in_its_folder(name):
    stem = file_name(name)
    assert stem.isprintable()
    assert stem[0] != "."
    assert not set(stem) & set('/\\:*?"<>|')


def test_finding_a_name_in_a_folder(folder):
    header, data = find_blocks(folder, b"a LONG gam")
    assert (Header.parse(header).name, data[1:-1]) == (b"a LONG gam", b"\0\n\2\0\xfb\r")
    assert find_blocks(folder, b"title.scr ") == find_blocks(folder, b"title.scr")
    assert find_blocks(folder, b"TITLE     ")[1][1:-1] == SCREEN
    for name in (b"other", b" " * 10, b"../title"):
        assert find_blocks(folder, name) is None


def test_finding_by_kind(folder):
    (folder / "title.bas").write_text("10 CLS\n")
    assert Header.parse(find_blocks(folder, b"title")[0]).kind == 0
    assert find_blocks(folder, b"title", kind=3)[1][1:-1] == SCREEN


def test_a_found_listing_with_a_mistake_says_so(folder):
    (folder / "bad.bas").write_text("10 NEXT\n")
    with pytest.raises(ListingError, match="bad.bas:1:8"):
        find_blocks(folder, b"bad")
