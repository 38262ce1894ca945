"""No message passes an argument's escape codes to the terminal."""

import pytest

CODES = "\x1b]0;title\x07\x9b2J\x08"


@pytest.mark.parametrize(
    "arguments",
    [
        ["run", "a.bas", CODES],
        ["list", "a.bas", CODES, CODES],
        [CODES],
        ["--" + CODES],
        ["-" + CODES],
        ["run", "--" + CODES],
        ["demo", CODES],
        ["run", "a.bas", "--scale", CODES],
        ["run", "a.bas", "--save-dir", CODES],
        ["run", "a.bas", "--gif", CODES + ".x"],
        ["renumber", "a.bas", "-o", CODES + ".tap"],
    ],
)
def test_escape_codes_are_not_repeated(zxbasic, arguments):
    result = zxbasic(*arguments)
    assert result.exit_code == 2
    assert result.stderr.replace("\n", "").isprintable()
    assert "Error: " in result.stderr or "zxbasic: " in result.stderr


def test_a_loader_that_listens_to_the_tape_gets_one_line(headless):
    listen = "DATA 1,254,255,237,120,203,119,40,250,201"
    result = headless(f"10 FOR a=50000 TO 50009: READ b: POKE a,b: NEXT a: PRINT USR 50000: {listen}")
    assert result.exit_code == 3
    assert "its own loader" in result.stderr and result.stderr.count("\n") == 1
