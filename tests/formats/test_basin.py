"""What BASin's own examples do: start at a label, and LOAD a file by its full name."""

import struct

import pytest

from zxbasic import Spectrum, formats
from zxbasic.errors import FileError, ZXBasicWarning
from zxbasic.tools import editing
from zxbasic.tools.check import check_text

BSC = struct.pack("<B10sHHH", 3, b"other     ", 3, 40000, 32768) + b"\1\2\3"
BSD = struct.pack("<B10sHHH", 2, b"other     ", 5, 0xC100, 32768) + b"\1\2\0hi"


@pytest.mark.parametrize("row", ["Auto @go", "AUTO  @go ", "Check 00C0FFEE\nauto@go"])
def test_auto_may_name_a_label(row):
    text = f"{row}\n\nGO TO 20\n@go: STOP\n"
    assert formats.read_listing(text).autostart == 20
    assert not [each for each in check_text(text) if "label" in each]
    assert len(editing.Document(text).uses(editing.tokens.Symbol("label", "go"))) == 2


def test_auto_with_a_label_that_is_not_there():
    assert formats.read_listing("Auto @og\n10 STOP").warnings == [
        "<text>:1: skipped Auto: there can be no line @og"
    ]


@pytest.mark.parametrize(
    ("file", "data", "text", "printed"),
    [
        ("dots.bin", b"\1\2", 'LOAD "dots.bin" CODE 40000: PRINT PEEK 40001', "2"),
        ("TEXT.BIN", b"10 CLS", 'LOAD "text.bin" CODE 40000: PRINT PEEK 40001', "48"),
        ("graphics1.bin", b"\1\2", 'LOAD "graphics1.bin" CODE 40000: PRINT PEEK 40001', "2"),
        ("dots.bsc", BSC, 'LOAD "dots.bsc" CODE : PRINT PEEK 40001', "2"),
        ("dots.bsc", BSC, 'LOAD "dots" CODE 50000: PRINT PEEK 50002', "3"),
        ("words.bsd", BSD, 'LOAD "words.bsd" DATA w$(): PRINT w$', "hi"),
    ],
)
def test_load_by_a_full_name(file, data, text, printed, tmp_path):
    (tmp_path / file).write_bytes(data)
    assert Spectrum(load_dir=tmp_path).enter(text).output.splitlines()[-1] == printed


@pytest.mark.parametrize(
    ("file", "name"), [("dots.bin", "dots"), (".netrc", ".netrc"), ("key.pem", "key.pem")]
)
def test_no_other_file_is_loaded_as_plain_bytes(file, name, tmp_path):
    (tmp_path / file).write_bytes(b"secret")
    with pytest.warns(ZXBasicWarning, match="is on the tape or beside the program"):
        assert Spectrum(load_dir=tmp_path).enter(f'LOAD "{name}" CODE 40000').status == "waiting"


def test_plain_bytes_need_an_address(tmp_path):
    (tmp_path / "dots.bin").write_bytes(b"\1")
    with pytest.warns(ZXBasicWarning, match="give an address after CODE"):
        Spectrum(load_dir=tmp_path).enter('LOAD "dots.bin" CODE')


@pytest.mark.parametrize("length", [16, 19])
def test_a_bsc_that_is_cut_short(length):
    with pytest.raises(FileError, match="cut short"):
        formats.read_bytes(BSC[:length], "dots.bsc")
