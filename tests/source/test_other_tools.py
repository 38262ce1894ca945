"""Listings written for zmakebas, BASin and txt2bas, and slips that must not pass in silence."""

import shutil
import string
import subprocess

import pytest

from zxbasic import Spectrum
from zxbasic.errors import ListingError
from zxbasic.formats import list_program, read_listing

LABEL_CHARACTERS = [char for char in string.punctuation if char not in ':"']
ZMAKEBAS = [
    ('10 print "key \\\n1 to run"\n20 stop\n', '10 PRINT "key 1 to run"\n20 STOP'),
    ('10 print "key \\\n1 for on"\n20 stop\n', '10 PRINT "key 1 for on"\n20 STOP'),
    ('print "key \\\n1 for on"\nstop\n', '10 PRINT "key 1 for on"\n12 STOP'),
    ('@a: print "key \\\n1 for on"\nstop\n', '10 PRINT "key 1 for on"\n12 STOP'),
    ("10 if a=\\\n2 or b then cls\n", "10 IF a=2 OR b THEN CLS"),
    ("10 cls\\\n\n20 stop\n", "10 CLS\n20 STOP"),
    ("10 print \\\n#1;2\n", "10 PRINT #1;2"),
    ("10 rem \\: \n20 rem \\' \n", "10 REM ▌\n20 REM ▘"),
    ("10 rem a\\. \n20 print 12\n", "10 REM a▖\n20 PRINT 12"),
    ("10 rem \\  \n20 rem b\\  \n", "10 REM \\{128}\n20 REM b\\{128}"),
    ("@a: rem \\  \nrem \\: \n", "10 REM \\{128}\n12 REM ▌"),
    *(
        (f"goto @x{c}y: stop\n@x{c}y: goto @x{c}y\n", "10 GO TO 12: STOP\n12 GO TO 12")
        for c in LABEL_CHARACTERS
    ),
    ("@f(x): goto @f\n@f: goto @f(x)\n", "10 GO TO 12\n12 GO TO 10"),
]
OTHERS = [
    ("@a: cls\n@b: goto @b/2+@a\n", "10 CLS\n12 GO TO 12/2+10"),
    ("10 REM /\\\n20 CLS\n", "10 REM /\\\\\n20 CLS"),
    ('@a"b: cls\ngoto @a"b: cls\n', "10 CLS\n12 GO TO 10: CLS"),
    ("10 CLS\\", "10 CLS"),
    ("cls\n300+20 stop\nnew\n900 cls\nnew\n", "10 CLS\n300 STOP\n320 NEW\n900 CLS\n920 NEW"),
    ("@a: cls\n70+1\n@b:\ngoto @b\nnew\n", "10 CLS\n70 GO TO 70\n71 NEW"),
    ("#autoline 200, 3\nCLS\nRUN\n#autoline 500\nNEW\nCLS\n", "200 CLS\n203 RUN\n500 NEW\n510 CLS"),
    ("#autoline\nCLS\n95 NEW\nRUN\n", "10 CLS\n95 NEW\n105 RUN"),
    ("#autoline 5\n10 CLS:\n  NEW\n", "10 CLS: NEW"),
    ("check 0A1B2C3D\n@a: CLS\n@b: GO TO @b\n", "10 CLS\n20 GO TO 20"),
    ("Auto 12\n@a: CLS\n@b: GO TO @b\n", "10 CLS\n12 GO TO 12"),
    ('10 PRINT "\\{i2t4}\\#001a\\{t4}b"', '10 PRINT "\\{16}\\{2}\\{23}\\{4}\\{1}a\\{23}\\{4}\\{0}b"'),
    ('10 PRINT "a";\n   PRINT\n   let b=2\n20 NEW', '10 PRINT "a";\n11 PRINT\n12 LET b=2\n20 NEW'),
    ('10 PRINT "a";\n   INK 2;"b"\n', '10 PRINT "a";INK 2;"b"'),
]


def program(text):
    return read_listing(text, dialect="zmakebas").program


def messages(text):
    return [warning.message for warning in read_listing(text).warnings]


@pytest.mark.parametrize(("text", "plain"), ZMAKEBAS + OTHERS)
def test_a_form_gives_the_plain_listings_bytes(text, plain):
    assert read_listing(text).program == program(plain)


@pytest.mark.skipif(not shutil.which("zmakebas"), reason="needs zmakebas")
@pytest.mark.parametrize(("text", "plain"), ZMAKEBAS)
def test_zmakebas_agrees(text, plain, tmp_path):
    (tmp_path / "in.bas").write_text(text)
    labels = [] if text[0].isdigit() else ["-l"]
    subprocess.run(["zmakebas", *labels, "-r", "-o", "out", "in.bas"], cwd=tmp_path, check=True)
    assert (tmp_path / "out").read_bytes() == program(plain)


def test_basin_numbers_closer_when_tens_would_not_fit():
    assert read_listing("@a: CLS\n" + "NEW\n" * 1200, dialect="basin").source_map.locate(15).span.row == 2


def test_basin_headers_in_lower_case_and_arrays_of_several_strings():
    lower = read_listing('auto 20\nvar n$: strarray(3, 2) = "ab", "\\a ","e,"\nVAR k : NUM = 2\n20 CLS\n')
    assert (
        lower[:4]
        == read_listing('Auto 20\nVar n$: StrArray(3, 2) = "ab\\a e,"\nVar k: Num = 2\n20 CLS\n')[:4]
    )
    assert (lower.autostart, lower.warnings) == (20, [])


@pytest.mark.parametrize(("header", "output"), [("", "7\n"), ("Auto 8224\n", "")])
def test_var_rows_survive_the_start_unless_auto_says_that_there_is_none(header, output):
    zx = Spectrum()
    zx.load_bytes(f"{header}Var k: Num = 7\n10 PRINT k".encode())
    assert zx.run().output == output


def test_a_string_array_may_hold_quotes_and_commas():
    variables = b'\xc1\x09\x00\x01\x06\x00a", "b'
    assert read_listing(list_program(b"", None, variables)).variables == variables


@pytest.mark.parametrize(
    ("text", "line"), [("5 CLS\n#autostart\n\n# go\n70 NEW", 70), ("CLS\n#autostart\n@a:\nNEW", 12)]
)
def test_a_bare_autostart_means_the_next_line(text, line):
    assert read_listing(text).autostart == line


def test_a_row_without_a_number_gets_a_warning():
    assert messages("10 CLS\n   NEW\n") == ["this row has no line number, and became line 11"]


@pytest.mark.parametrize("text", [r"\o/", r"yes\no", r"C:\temp", r"\n"])
def test_a_backslash_that_may_be_text_is_a_graphic_with_a_warning(text):
    listing = read_listing(f'10 PRINT "{text}"')
    assert listing.program == program(f'10 PRINT "{text}"')
    (warning,) = listing.warnings
    assert "read as a user-defined graphic" in warning
    assert warning.span.column == 11 + text.index("\\")


@pytest.mark.parametrize(
    "text",
    [
        r'1 PRINT "\a\b \c"',
        r'1 PRINT "\o/": POKE USR "o",1',
        r'1 PRINT "\o/\*"',
        r'1 PRINT "\o▙"',
        r'@a: PRINT "\o/"',
    ],
)
def test_graphics_that_are_surely_meant_get_no_warning(text):
    assert messages(text) == []


@pytest.mark.parametrize(
    ("row", "warning"),
    [
        ("#autostrat 10", "did you mean #autostart?"),
        ("#AUTOSTART", "did you mean #autostart?"),
        ('#inlcude "a.bas"', "did you mean #include?"),
        ("#defin N 3", "did you mean #define?"),
        ("#autostart ten", "write it like #autostart 10"),
        ("#include <sprites.bas>", 'write it like #include "file.bas"'),
        ("#include sprites.bas", 'write it like #include "file.bas"'),
        ("#autoline 10,0", "write it like #autoline 100,5"),
    ],
)
def test_a_near_miss_is_a_comment_with_a_warning(row, warning):
    assert read_listing(row + "\n10 CLS")[:3] == (program("10 CLS"), b"", None)
    (message,) = messages(row + "\n10 CLS")
    assert message.endswith(warning)


@pytest.mark.parametrize(
    "row", ["# autostart 10", "#variables", "#defines the ship", "#include a title later", "#program demo"]
)
def test_other_comments_get_no_warning(row):
    assert messages(row + "\n10 CLS") == []


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("LET LET k=2: PRINT k", "LET is a keyword, but was read as part of the name LET k"),
        ("let let k=2", "let is a keyword, but was read as part of the name let k"),
        ("LET b PRINT=1", "PRINT is a keyword, but was read as part of the name b PRINT"),
        ("LET b TO=1", "TO is a keyword, but was read as part of the name b TO"),
        ("INPUT STOP: INPUT STOP", "STOP is a keyword, but was read as a name"),
        ("input cls: cls", "cls is a keyword, but was read as a name"),
        ("READ DATA", "DATA is a keyword, but was read as a name"),
        ("IF a THEN PRINT a ELSE", "ELSE is not a keyword, and was read as part of a name"),
    ],
)
def test_a_slip_that_passes_as_a_name_gets_a_warning(text, message):
    assert messages(f"10 {text}") == [message]


@pytest.mark.parametrize(
    "text", ["LET stop=1", "LET LINE=1: PRINT LINE", "let ink=2: ink ink", "LET GAME OVER=0: PRINT GAME OVER"]
)
def test_a_name_that_is_meant_gets_no_warning(text):
    assert messages(f"10 {text}") == []


@pytest.mark.parametrize(
    ("text", "column", "advice"),
    [
        ("LET top=5OO", 13, "the digit 0"),
        ("POKE 236O9,1", 12, "the digit 0"),
        ("PAUSE 2l", 11, "the digit 1"),
        ("PRINT 7 # lives", 12, ": REM"),
        ("GO TO 10 // again", 14, ": REM"),
        ("LET a=1 ' first", 12, ": REM"),
        ("IF a THEN PRINT 7 ELSE", 22, "found ELSE.*there is no ELSE"),
    ],
)
def test_a_hint_names_the_real_cause(text, column, advice):
    with pytest.raises(ListingError, match="(?s)" + advice) as caught:
        read_listing(f"10 {text}")
    assert caught.value.column == column
