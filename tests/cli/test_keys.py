"""Key scripts, as a running program sees them."""

from pathlib import Path

import pytest

ECHO = "10 PAUSE 0: PRINT CHR$ PEEK 23560;: GO TO 10"


@pytest.mark.parametrize(
    ("listing", "script", "output", "status"),
    [
        (ECHO, "wait 1; press a a CAPS+b + ; type Hi, x", "aaB+Hi, x", 3),
        ("10 INPUT a$: PAUSE 100: INPUT b: PRINT a$;b", 'enter "a;b"; enter 7', "a;b7\n", 0),
        ("10 INPUT a$: PRINT a$", "wait 1; type acx; press DELETE LEFT b ENTER", "abc\n", 0),
        ("10 PAUSE 10: PRINT IN 57342;IN 64510", "hold p+q 1", "190190\n", 0),
        ("10 PAUSE 0: PRINT CODE INKEY$", "wait 1; press UP", "11\n", 0),
        ("10 GO TO 10", "wait 1; press BREAK", "", 1),
        ("10 PAUSE 0: INPUT a", "enter 1", "", 3),
        ("10 PRINT 1", "wait 100; press a", "1\n", 0),
    ],
)
def test_scripts(headless, listing, script, output, status):
    result = headless(listing, "--keys", script)
    assert (result.stdout, result.exit_code) == (output, status)


def test_times_are_on_the_spectrums_clock(headless):
    listing = """
        10 DEF FN t()=INT ((PEEK 23672+256*PEEK 23673)/50+.5)
        20 IF INKEY$="" THEN GO TO 20
        25 PRINT FN t()
        30 IF INKEY$<>"" THEN GO TO 30
        40 PRINT FN t(): GO TO 20
    """
    result = headless(listing, "--seconds", "12", "--keys", "wait 2; hold p 3; at 10; press q")
    assert result.stdout == "2\n5\n10\n10\n"


def test_arrows_are_the_joystick_when_there_is_one(headless):
    assert headless("10 PAUSE 10: PRINT IN 31", "--kempston", "--keys", "hold UP+FIRE 1").stdout == "24\n"


def test_standard_input_takes_over_from_a_script_in_a_file(headless):
    Path("play.keys").write_text("# the first answer\nenter 1\n")
    assert headless("10 INPUT a,b: PRINT a;b", "--keys", "play.keys", stdin="2\n").stdout == "12\n"
