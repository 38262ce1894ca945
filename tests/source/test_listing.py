"""Listings as people save them."""

import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from zxbasic.errors import FileError, ListingError, ZXBasicError
from zxbasic.formats import read_bytes, read_listing
from zxbasic.source.includes import LARGEST_LISTING
from zxbasic.source.scanner import scan

PLAIN = r"""10 REM Price list for "today"
20 FOR n=1 TO 12: GO SUB 900: NEXT n: DATA 100,200,300,400,500,600,700,800,900
30 PRINT "£9 © \b\':"; PAPER 5;"a rather long string,      with gaps in it": IF n<=2 THEN GO TO 20
900 LET width=LEN STR$ n^2: RETURN
"""
PROGRAM = read_listing(PLAIN).program


def swap(*pairs):
    text = PLAIN
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return text


def wrapped(width):
    return [row[at : at + width] for row in PLAIN.splitlines() for at in range(0, len(row), width)]


def test_the_program_area():
    assert read_listing("20 STOP\n10 PRINT 1\n").program == b"\0\n\t\0\xf51\x0e\0\0\1\0\0\r\0\x14\2\0\xe2\r"


@pytest.mark.parametrize(
    "encoding",
    ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252", "mac_roman"],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_encodings(encoding, line_end):
    assert read_bytes(PLAIN.replace("\n", line_end).encode(encoding), "x")[:4] == (PROGRAM, b"", None, [])


SILENT_FORMS = {
    "DOS": swap("©", r"\*", "£", r"\{96}").encode("cp437") + b"\x1a\0\0",
    "encoded twice": PLAIN.encode().decode("cp1252"),
    "no-break spaces": swap(" ", "\u00a0"),
    "padded rows": swap("\n", "  \n"),
    "terminal colours": swap("FOR", "\x1b[1;32mFOR\x1b[0m"),
    "lower case": re.sub("[A-Z]{2,}", lambda word: word[0].lower(), PLAIN),
    "cursor": swap("20 FOR", "  20>FOR"),
    "Markdown": f"```basic\n{PLAIN}```\n",
    "a forum": f"[code]\n{PLAIN}[/code]\n",
    "quoted in mail": "".join(f"> {row}\n" for row in PLAIN.splitlines()),
    "broken after a keyword": swap("LEN ", "LEN\n", "GO SUB ", "GO SUB\n", "FOR n=1 TO ", "FOR n=1 TO\n"),
    "backslash": swap("200,", "200,\\\n  "),
    "a statement to a row": swap(": ", ":\n     "),
    "broken after a comma": swap("200,", "200,\n"),
    "broken before THEN": swap(" THEN", "\nTHEN"),
    "BASin": "Check 00C0FFEE\nAuto 8224\n\n" + swap("£", r"\`", r"\b", r"\#145"),
    "bas2tap": swap("©", "{(C)}", r"\b", "{B}", r"\':", "{-7}", "£", "{60}"),
    "SkoolKit": swap(r"\b", "{UDG-B}", r"\':", "{0x87}", "^", "↑"),
}
WARNED_FORMS = {
    "x:1: skipped text above": "1984 edition\n\n" + PLAIN,
    "x:6: skipped text below": PLAIN + "\nThanks for typing it in\n",
    "x:5: skipped text below": PLAIN + "RUN\n",
    "x:2: line 10 replaces": "10 CLS\n" + PLAIN,
    "x:6: line 40 has no statements, and deletes": PLAIN + "40 CLS\n40\n",
    "x:1: lines were wrapped at 32": "\n".join(wrapped(32)),
    "x:1: lines were wrapped at 40": "\n".join(row.rstrip() for row in wrapped(40)),
    "x:1: lines were wrapped at 42": "\n".join("    " + row for row in wrapped(42)),
    "x:1: skipped text outside the code": f"10 things to type in\n```\n{PLAIN}```\n",
    "x:1: skipped text above the listing: 3D": "3D Maze\n\n" + PLAIN,
    "x:6: skipped text below the listing: Print": PLAIN + "\nPrint it and keep it.\n",
    "x:4: a string runs on": swap("rather long", "rather\n   long"),
    "x:2: this row has no line number, and was joined": swap("REM Price", "REM\nPrice"),
}


@pytest.mark.parametrize("name", SILENT_FORMS)
def test_forms_that_need_no_warning(name):
    form = SILENT_FORMS[name]
    assert read_bytes(form if isinstance(form, bytes) else form.encode(), "x")[:4] == (PROGRAM, b"", None, [])


@pytest.mark.parametrize("warning", WARNED_FORMS)
def test_forms_that_get_a_warning(warning):
    listing = read_listing(WARNED_FORMS[warning], "x")
    assert listing.program == PROGRAM
    assert [message[: len(warning)] for message in listing.warnings] == [warning]


@pytest.mark.parametrize(
    ("text", "dialect", "same_as", "warned"),
    [
        ('"{INK 2}{AT 1,2}{+8}\\"', None, r'"\{16}\{2}\{22}\{1}\{2}\::\\"', False),
        ('"{E}";USR "e"', None, r'"\e";USR "e"', False),
        ('"{E}"', None, r'"\e"', True),
        ('"{e}"', None, r'"\{123}e}"', True),
        ('"{E}"', "plain", r'"\{123}E}"', False),
        ('"{hello} {}"', None, r'"\{123}hello} \{123}}"', False),
        ('"{0x1002}";1{2.5}', None, r'"\{16}\{2}";1\{=2.5}', False),
        ('"\\/ /\\"', None, r'"\\/ /\\"', False),
        (r'"C:\games\x"', None, r'"C:\\games\\x"', True),
        (r'"\a"', "plain", r'"\\a"', False),
    ],
)
def test_dialects(text, dialect, same_as, warned):
    listing = read_listing(f"1 PRINT {text}", dialect=dialect)
    assert listing.program == read_listing(f"1 PRINT {same_as}", dialect="zmakebas").program
    assert any("--dialect" in warning for warning in listing.warnings) == warned


def test_an_unknown_dialect():
    with pytest.raises(FileError, match="choose from plain"):
        read_listing("1 CLS", dialect="bbc")


def test_labels():
    listing = read_listing('#autostart @data\n@top:\nprint "\\@top"\ngoto @top\n@data: restore @data\n')
    assert listing[:4] == (read_listing('10 PRINT "@top"\n12 GO TO 10\n14 RESTORE 14').program, b"", 14, [])


def test_a_listing_without_numbers_is_numbered():
    listing = read_listing("cls\nstop\n")
    assert listing.program == read_listing("10 CLS\n12 STOP").program
    assert "numbered 10, 12" in listing.warnings[0]


def test_basin_variables():
    listing = read_listing(
        "Auto 10\nVar a: Num = -1\nVar top: Num = 0.5\nVar i: NumFOR = 1, 2, 1, 10, 2\n"
        'Var s$: Str = "a"b"\nVar n: NumArray(1) = 7\nVar t$: StrArray(1, 2) = "\\ay"\n'
        "Var z: NumArray(2) = 1\n10 CLS\n",
        "x",
    )
    assert listing.autostart == 10
    assert listing.variables == bytes.fromhex(
        "61 00FFFFFF00  B46FF0 8000000000  E9 0000010000 0000020000 0000010000 0A00 02"
        "53 0300 612262  8E 0800 01 0100 0000070000  D4 0700 02 0100 0200 9079"
    )
    assert [warning[:36] for warning in listing.warnings] == ["x:8: skipped the saved variable z: i"]


def test_a_microdrive_line_does_not_stop_a_listing_loading():
    listing = read_listing('10 CLS: SAVE *"m";1;"x"')
    assert listing.program[4:] == b'\xfb:\xf8*"m";1\x0e\0\0\1\0\0;"x"\r'
    assert "Interface 1" in listing.warnings[0]


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("10 CLS\nPRINT 3\n11 STOP", 2, "no line number, and there is no room for it before line 11"),
        ("10 PRINT a\nHello there\n30 STOP", 2, "no line number"),
        ("11 STOP\n10 CLS\nLET a=1", 3, "the next one, 11, belongs to another line"),
        ("10 CSL\n20 STOP", 1, "expected a command"),
        ('10 PRINT "abc\n20 PRINT "d"', 1, "closing quote"),
        ("10 DATA 1,\n20 STOP", 1, "expected a value"),
        ("10 PRINT 1:\n   PLOT 1\n20 STOP", 2, "expected"),
        ("goto @nowhere\n@here: stop", 1, "@nowhere is not defined"),
        ("Dear Sir,\nI typed\nin your\ngame and\nit failed", 1, "not a listing"),
        ("10 SCROLL", 1, "ZX81"),
        ("10 PRINT 2**3", 1, r"write \^ for \*\*$"),
        ("10 PRINT SQRT(4)", 1, "write SQR for SQRT"),
        ("10 LET %a=1", 1, "NextBASIC"),
        ("a=1\nDIM b AS UBYTE", 1, "Boriel"),
        pytest.param("#" * (LARGEST_LISTING + 1), 1, "at most 2,000,000", id="too large"),
        pytest.param("1 REM " + "x" * 70000, 1, "at most 65,534", id="line too long"),
    ],
)
def test_refusals(text, line, message):
    with pytest.raises(ListingError, match=message) as caught:
        read_listing(text)
    assert caught.value.line == line


def test_a_sign_of_another_basic_is_given_with_the_first_error_and_on_its_own_line():
    lines = scan("10 POKE 1\n20 POKE 2\n30 SCROLL\n40 POKE 4", "x").lines
    assert ["ZX81" in (line.error.hint or "") for line in lines] == [True, False, True, False]


def test_scan_goes_on_past_errors_and_maps_bytes_to_the_file():
    good, bad, last = scan("# note\n  10 PRINT 1:\n   GOTO20\n20 NEXT\n30 STOP\n", "x").lines
    assert (good.number, good.origin.span(*good.digits)) == (10, ("x", 2, 3, 2, 5))
    assert good.typed_offset(good.body.index(b"20")) == good.typed.index(b"20")
    assert good.span(good.typed.index(b"20")) == ("x", 3, 8, 3, 10)
    assert (bad.body, bad.error.span.row) == (None, 4)
    assert last.body == b"\xe2"


SCRAPS = [
    *'\n\n "\\{}:@#=(,é“',
    "10",
    "REM",
    "to",
    "LET ",
    "PRINT",
    "a",
    "Var a:",
    r"\{=1}",
    r"\{raw}",
    "{A}",
]


@given(st.lists(st.sampled_from(SCRAPS)).map("".join), st.integers(0, len(PLAIN)))
def test_damaged_text_raises_only_the_librarys_errors(scraps, place):
    for text in (scraps, PLAIN[:place] + scraps + PLAIN[place:]):
        try:
            read_bytes(text.encode(), "x")
        except ZXBasicError as error:
            assert str(error).startswith("x:")


def test_a_listing_that_holds_the_spectrums_own_bytes():
    raw = read_bytes(b'  10 PRINT "\x85\x14\x01\x90\x14\x00"\n  20 STOP\n', "raw.bas")
    assert raw.program == read_listing('10 PRINT "\\ :\\{20}\\{1}\\a\\{20}\\{0}"\n20 STOP').program
