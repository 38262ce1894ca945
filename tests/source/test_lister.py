"""Program bytes as text, and back."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from zxbasic.formats import list_program, program_blocks, program_of, read_bytes, read_listing, tap_bytes
from zxbasic.language.lines import join_line
from zxbasic.source.lister import list_line
from zxbasic.source.numbers import parse_number, show_number

ONE = b"1\x0e\0\0\1\0\0"


@pytest.mark.parametrize(
    "text",
    [
        '   0 REM © "me"\n  10 PRINT AT 1,2; INK 3;"£5 \\a▙ \\\\";RND;a$( TO 2^.5): GO TO 10\n',
        "  10 DEF FN a(x,y$)=x+LEN y$: IF a<>b THEN RETURN\n",
        "  10 LET ink=2: LET cost=ink: INK ink\n",
        '#autostart 10\n  10 CLS\n#variable a$: Str = "x"\n#variable i: NumFOR = 1, 2.5, -1, 10, 2\n',
        "  10 CLS\n#variable top: Num = 0.1\n#variable a: NumArray(1, 2) = 1, 2\n",
        '  10 CLS\n#variable b$: StrArray(1) = " "\n',
        "#verbatim\n  20 CLS\n  10 CLS\n  10 STOP\n12000 STOP\n",
        '  10 \\{raw}PRINT "open\n#variable a: Num = 1\n',
        "  10 CLS\n#variable bytes 01020304 05\n",
    ],
)
def test_a_listing_lists_as_it_was_written(text):
    listing = read_listing(text)
    assert list_program(listing.program, listing.autostart, listing.variables) == text


@pytest.mark.parametrize(
    ("body", "text"),
    [
        (b'\xf5"\x10\x02a\xec"', r'PRINT "\{16}\{2}a\{GO TO}"'),
        (b"\xec1\x0e\0\0\x64\0\0", r"GO TO 1\{=100}"),
        (b"\xf5 a", r"PRINT \{32}a"),
        (b"\xea\x21\x00\r\xc9 ", r"REM !\{0}\{13}\{<>}\{32}"),
        (b"\xcea(x\x0e\0\0\5\0\0)=x", r"DEF FN a(x\{=5})=x"),
        (b"\xf5PI", r"PRINT \{80}I"),
        (b'\xf5"{A}"', r'PRINT "\{123}A}"'),
        (b"\xf5\xf5" + ONE, r"\{raw}PRINT PRINT 1\{=1}"),
        (b"\xf51", r"\{raw}PRINT 1"),
        (b"", r"\{raw}"),
    ],
)
def test_what_text_cannot_hold_gets_an_escape(body, text):
    assert list_line(10, body) == f"  10 {text}"
    assert read_listing(f"10 {text}").program == join_line(10, body)


def test_a_line_with_a_bad_length_is_kept_as_bytes():
    text = list_program(b"\0\1\xff\xff\xfb\r")
    assert text == "#verbatim\n# line 1 has a bad length: CLS\n#bytes 0001FFFF FB0D\n"


@given(st.binary(min_size=5, max_size=5))
def test_any_five_bytes_survive_as_text(five):
    assert parse_number(show_number(five)) == five


SCRAPS = [ONE, b"ink", b"TO", b"REM", b"rem", b"GO", b"{A}", b"\xf1a=", b"\xcea(x", b"\xf5", b"\xea", b"\xcb"]
scraps = st.sampled_from([*SCRAPS, *(bytes([code]) for code in b'\r\x0e\x10 "\\:@#>=e.1a\xa7\xc4\xcc')])
bodies = st.lists(scraps | st.binary(max_size=2), max_size=12).map(b"".join)
lines = st.builds(join_line, st.integers(0, 20) | st.integers(0, 0xFFFF), bodies)
programs = st.lists(lines | lines | st.binary(max_size=8), min_size=1, max_size=6).map(b"".join).filter(bool)


@given(programs, st.binary(max_size=24), st.none() | st.integers(0, 0x7FFF))
def test_any_program_survives_tape_to_text_to_tape(program, variables, autostart):
    tape = tap_bytes(program_blocks(b"name", program, variables, autostart))
    first = program_of(read_bytes(tape, "name.tap"))
    text = list_program(first.program, first.autostart, first.variables)
    second = program_of(read_bytes(text.encode(), "name.bas"))
    assert tap_bytes(program_blocks(b"name", second.program, second.variables, second.autostart)) == tape
