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
