"""Finding, replacing, automatic numbers, renumbering a range, and the views of memory."""

import pytest

from tests.repl.conftest import rows

GAME = (
    '10 LET a=1: LET a$="a cat": PAUSE 10',
    "20 GO SUB 100: PRINT a;10.5: REM a cat",
    '30 PRINT "\\a";a$: GO TO 20',
    "100 LET a=a+10: RETURN",
)


@pytest.mark.parametrize(
    ("typed", "lines"),
    [
        ("A$", [10, 30]),
        ("goto  20", [30]),
        ("10", [10, 100]),
        ("cat", [10, 20]),
        ('"CA"', [10, 20]),
        ('"\\a"', [30]),
        ("a = a+", [100]),
    ],
)
def test_find(pipe, typed, lines):
    assert [int(row.split()[0]) for row in rows(pipe(*GAME, f".find {typed}").out)] == lines


def test_replacing_a_name_spares_strings_remarks_and_other_names(pipe):
    _, out, err = pipe(*GAME, ".replace a with cost", ".break 30", "RUN")
    assert rows(out)[:3] == [
        '10 LET cost=1: LET a$="a cat": PAUSE 10',
        "20 GO SUB 100: PRINT cost;10.5: REM a cat",
        "100 LET cost=cost+10: RETURN",
    ]
    assert "Made 4 changes in 3 lines" in err
    assert "1110.5" in out


def test_replacing_text_spares_code_and_escapes(pipe):
    assert rows(pipe(*GAME, '.replace "a" WITH "o" LINES 20-').out) == [
        "20 GO SUB 100: PRINT a;10.5: REM o cot"
    ]


def test_text_may_hold_the_word_with_and_code_may_be_replaced_with_nothing(pipe):
    out = pipe('10 PRINT "tea with milk": CLS', '.replace "a with m" with ""', ".replace : cls with").out
    assert rows(out)[-1] == '10 PRINT "teilk"'


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        (".find dog", "no line has dog"),
        (".replace cat with dog", 'only in strings or REMs: write "cat"'),
        (".replace a with a+1", "nothing was replaced"),
        (".replace a", "usage: .replace"),
        (".auto 0", "from 1 to 9999"),
        (".renumber 20-30 95", "from 95 to 105, but must stay before line 100"),
        (".renumber 20-30 10", "must stay after line 10"),
        (".renumber 40-90", "there is no such line"),
        (".memory 65536", "an address is from 0 to 65535"),
        (".memory nothing", "2 Variable not found"),
        (".memory 9 TO 8", "comes before"),
        (".udg v", "usage: .udg"),
    ],
)
def test_a_refusal_changes_nothing(pipe, command, expected):
    _, out, err = pipe(*GAME, command, ".list")
    assert expected in err
    assert rows(out) == list(GAME)


def test_renumbering_a_range_moves_the_jumps_to_it_from_everywhere(pipe):
    out = pipe("5 GO TO 30", "20 STOP", "30 GO TO 99", "99 GO TO 20", ".renumber 20-30 50 1", ".list").out
    assert rows(out) == ["5 GO TO 51", "50 STOP", "51 GO TO 99", "99 GO TO 50"]
    assert rows(pipe("7 CLS", "8 CLS", "9 GO TO 9", ".renumber 8-", ".list").out) == [
        "7 CLS",
        "8 CLS",
        "18 GO TO 18",
    ]


def test_automatic_numbers_follow_the_last_line_and_any_that_is_typed(pipe):
    out = pipe("15 CLS", ".auto", "print 1", "100 print 2", "print 3", "", "print 4", ".list").out
    assert rows(out) == ["4", "0 OK, 0:1", "15 CLS", "20 PRINT 1", "100 PRINT 2", "110 PRINT 3"]


def test_automatic_numbers_replace_no_line(pipe):
    _, out, err = pipe("6 CLS", ".auto 5 1", "STOP", "COPY", ".list")
    assert rows(out) == ["5 STOP", "6 CLS"]
    assert "There is a line 6 already" in err


@pytest.mark.parametrize("address", ["23693", "0x5c8d", "ATTR_P", "attr_p", "23690+3"])
def test_memory_by_any_form_of_address(pipe, address):
    out = pipe("PAPER 0: INK 1: BRIGHT 1", f".memory {address} TO 23694").out
    assert out.splitlines()[1].split() == ["23693", "65", "0", "A·", "ATTR_P", "MASK_P"]


def test_the_memory_map_follows_the_program_and_ramtop(pipe):
    out = [row.split()[:3] for row in pipe("10 STOP", "CLEAR 59999: LET a=1", ".memory").out.splitlines()]
    for area in (["23755", "6", "program"], ["23761", "7", "variables"], ["60000", "5536", "above"]):
        assert area in out


def test_udgs_are_drawn_from_memory(pipe):
    define = 'FOR n=0 TO 7: POKE USR "u"+n,2^n: NEXT n'
    assert rows(pipe(define, ".udg u").out)[-2:] == ["██· · · · · · ·   128", "DATA 1,2,4,8,16,32,64,128"]
    assert [row.split()[-1] for row in pipe(define, ".udg").out.splitlines()[-5:]] == ["\\u", *["▄▀"] * 4]


def test_renumbering_refuses_what_may_break_unless_told_to(pipe):
    lines = ("1 INPUT n", "2 GO TO n")
    refused = pipe(*lines, ".renumber", ".list")
    assert "line 2: no line can safely be renumbered" in refused.out + refused.err
    assert rows(refused.out)[-2:] == list(lines)
    assert rows(pipe(*lines, ".renumber!", ".list").out)[-2:] == ["10 INPUT n", "20 GO TO n"]
