"""The commands, on tapes that hold several files or are damaged."""

from pathlib import Path

import pytest

from tests.formats.signals import code, program
from zxbasic.formats import read, tap_bytes
from zxbasic.formats.tape import Header, data_block

LINES = [f'{number:4} PRINT "line {number}"\n' for number in (10, 20, 30, 40)]
FIRST = program(b"first", "".join(LINES), 10)
SECOND = program(b"second", '5 LOAD ""CODE : PRINT PEEK 40000')
ARRAY = [Header(2, b"names", 4, 0xC200, 32768).block(), data_block(b"\1\1\0a")]
BLOCKS = [*FIRST, *code(b"\x1b[2J", b"\1"), *SECOND, *code(b"two", b"\2"), *ARRAY, data_block(b"abc"), *FIRST]


@pytest.fixture(autouse=True)
def tape(in_an_empty_folder):
    Path("t.tap").write_bytes(tap_bytes(BLOCKS))


def test_the_catalogue(zxbasic):
    Path("t.tap").write_bytes(tap_bytes([b"?", *BLOCKS[:2], *BLOCKS[4:-1], FIRST[1][:-1] + b"?"]))
    assert [" ".join(row.split()) for row in zxbasic("catalogue", "t.tap").stdout.splitlines()] == [
        "fragment 0 flag 63 block 1 has a bad checksum",
        '1 program "first" 60 LINE 10',
        '2 program "second" 23',
        '3 bytes "two" 1 CODE 40000',
        '4 character array "names" 4 DATA b$()',
        "5 no header 3 flag 255",
        '6 program "first" 60 LINE 10 block 12 has a bad checksum',
    ]


def test_a_name_cannot_command_the_terminal(zxbasic):
    shown = zxbasic("catalogue", "t.tap").stdout
    assert "[2J" in shown
    assert "\x1b" not in shown


def test_list_names_the_programs_that_it_leaves_out(zxbasic):
    result = zxbasic("list", "t.tap")
    assert (result.exit_code, result.stdout) == (0, "#autostart 10\n" + "".join(LINES))
    assert '--program N lists: 3 "second", 7 "first"' in result.stderr


def test_list_takes_a_program_by_its_number(zxbasic):
    result = zxbasic("list", "t.tap", "--program", "3")
    assert (result.stdout, result.stderr) == ('   5 LOAD ""CODE : PRINT PEEK 40000\n', "")


@pytest.mark.parametrize(
    ("number", "message"), [("4", 'file 4 is bytes "two", not a program'), ("8", "the tape has no file 8")]
)
def test_a_number_that_is_no_programs(zxbasic, number, message):
    result = zxbasic("list", "t.tap", "--program", number)
    assert result.exit_code == 2
    assert f"{message}; the programs are numbered 1, 3, 7" in result.stderr


@pytest.mark.parametrize(
    ("command", "shown"),
    [
        (["run", "--headless"], "2\n"),
        (["renumber"], '10 LOAD ""CODE'),
        (["profile"], "LOAD"),
        (["repl"], "LOAD"),
    ],
    ids=lambda value: value[0],
)
def test_other_commands_take_a_program_by_its_number(zxbasic, command, shown):
    result = zxbasic(*command, "t.tap", "--program", "3", stdin="LIST\n")
    assert (result.exit_code, shown in result.stdout) == (0, True)


def test_check_looks_only_at_the_chosen_program(zxbasic):
    Path("t.tap").write_bytes(tap_bytes(2 * [*program(b"bad", "10 PRINT x"), *FIRST]))
    assert [bool(zxbasic("check", "t.tap", "--program", number).stdout) for number in "23"] == [False, True]


def test_convert_takes_a_program_with_its_files(zxbasic):
    zxbasic("convert", "t.tap", "--program", "3", "-o", "one.tzx")
    assert read("one.tzx").blocks == BLOCKS[4:-2]


def changed(block, place, byte):
    return block[:place] + bytes([byte]) + block[place + 1 :]


@pytest.mark.parametrize(
    ("blocks", "whole_lines", "message"),
    [
        ([FIRST[0], changed(FIRST[1], 21, 0x2B)], [0, 2, 3], "line 20 is damaged"),
        ([FIRST[0], changed(FIRST[1], 18, 0x70)], [0, 1, 2, 3], "line 20 is damaged"),
        ([FIRST[0], changed(FIRST[1], 16, 0x70)], [0, 2, 3], "something is lost before line 30"),
        ([FIRST[0], FIRST[1][:40]], [0, 1], "line 30 is damaged"),
        ([FIRST[0], FIRST[1][:31]], [0, 1], "whatever followed line 20 is lost"),
        ([changed(FIRST[0], 12, 7), FIRST[1]], [0, 1, 2, 3], "block 1 (the header of program"),
        ([FIRST[1]], [0, 1, 2, 3], "what can be saved of data with no header"),
    ],
    ids=["text", "length", "number", "cut in a line", "cut after a line", "bad header", "no header"],
)
def test_list_shows_what_can_be_saved(zxbasic, blocks, whole_lines, message):
    Path("t.tap").write_bytes(tap_bytes(blocks))
    result = zxbasic("list", "t.tap")
    assert result.exit_code == 2
    assert [place for place, line in enumerate(LINES) if line in result.stdout] == whole_lines
    assert message in result.stderr


@pytest.mark.parametrize("address", ["60000", "0xEA60", "$ea60"])
def test_a_file_at_an_address_is_code(zxbasic, address):
    Path("a@b.bin").write_bytes(b"10 CLS")
    zxbasic("convert", f"a@b.bin@{address}", "-o", "out.tap")
    assert read("out.tap").blocks == code(b"a@b", b"10 CLS", 60000)


def test_code_must_fit_in_memory(zxbasic):
    Path("c.bin").write_bytes(b"12")
    assert zxbasic("convert", "c.bin@65534", "-o", "out.tap").exit_code == 0
    assert "2 bytes do not fit at 65535" in zxbasic("convert", "c.bin@65535", "-o", "out.tap").stderr


def test_a_name_that_only_looks_like_an_address(zxbasic):
    Path("t.tap").rename("t@1")
    zxbasic("convert", "t@1", "-o", "out.tap")
    assert read("out.tap").blocks == BLOCKS
