import pytest

from tests.language.typing_in import hidden, typed
from zxbasic.language.lines import join_line, split_items, split_program, split_statements


def test_lines_are_split_as_they_were_joined():
    area = join_line(0, b"\xea\r!") + join_line(9999, b"\xfb")
    assert area.endswith(b"\x27\x0f\x02\x00\xfb\r")
    assert list(split_program(area + b"\x61variable")) == [(0, 0, b"\xea\r!"), (8, 9999, b"\xfb")]


def test_a_junk_length_ends_with_the_area():
    assert list(split_program(b"\0\1\xff\xff\xfb\r")) == [(0, 1, b"\xfb")]
    assert list(split_program(b"\0\1\0\0\0\2")) == [(0, 1, b"")]


@pytest.mark.parametrize(
    ("line", "statements"),
    [
        ("", [""]),
        (":CLS::", ["", "CLS", "", ""]),
        ("IF a THEN CLS:IF b THEN", ["IF a THEN", "CLS", "IF b THEN", ""]),
        ('PRINT ":THEN\x0e":CLS', ['PRINT ":THEN\x0e"', "CLS"]),
        (
            f"PRINT 58{hidden(58)}:PRINT 34{hidden(34)}:",
            [f"PRINT 58{hidden(58)}", f"PRINT 34{hidden(34)}", ""],
        ),
        ("CLS:\x10\x02REM a:b\rc", ["CLS", "\x10\x02REM a:b\rc"]),
        ("CLS\x16\r::CLS", ["CLS\x16\r:", "CLS"]),
        ("CLS\r:CLS", ["CLS"]),
    ],
)
def test_statements(line, statements):
    body = typed(line)
    assert [body[start:end] for start, end in split_statements(body)] == list(map(typed, statements))


def test_items_are_found_even_among_junk():
    items = [f"44{hidden(44)}", '",("', "a(b,c)", ")?", "", "DATA"]
    statement = b" " + typed("DATA" + ",".join(items))
    assert [statement[start:end] for start, end in split_items(statement)] == list(map(typed, items))
