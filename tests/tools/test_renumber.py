import textwrap

import pytest

from benchmarks.shrinking import behaviour
from zxbasic.errors import ListingError, ZXBasicError
from zxbasic.formats import read_listing
from zxbasic.language.lines import join_line, split_program
from zxbasic.tools.renumber import renumber_lines
from zxbasic.tools.renumber.listing import renumber_listing


def renumber_text(*arguments, **options):
    text, _, warnings = renumber_listing(*arguments, **options)
    return text, [warning.in_full().replace("warning: ", "") for warning in warnings]


def stored(text):
    return {number: body for _, number, body in split_program(read_listing(text).program)}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("GO TO 2: GO SUB 2: RESTORE 2: RUN 2", "GO TO 20: GO SUB 20: RESTORE 20: RUN 20"),
        ('LIST 2: LLIST #2;2: SAVE "2" LINE 2', 'LIST 20: LLIST #2;20: SAVE "2" LINE 20'),
        ("if 2 then goto2  :gosub  (2)", "if 2 then goto20  :gosub  (20)"),
        ('GO TO VAL "2": GO TO 0: RUN', 'GO TO VAL "20": GO TO 0: RUN'),
        ("GO TO 1.6: GO TO BIN 10: GO TO 2e0", "GO TO 20: GO TO 20: GO TO 20"),
        (r"GO TO 7\{=2}: STOP", "GO TO 20: STOP"),
        (r"GO TO 2\{=2}\{32}: STOP", r"GO TO 20\{=20}\{32}: STOP"),
        (r"GO TO 2\{32}: STOP", r"GO TO 20\{32}: STOP"),
        (r"\{raw}GO TO 2\{=2}", r"\{raw}GO TO 20\{=20}"),
        ('PRINT "GO TO 2": REM GO TO 2', 'PRINT "GO TO 2": REM GO TO 2'),
    ],
)
def test_references_follow_their_lines(old, new):
    old, new = f"1 {old}\n2 STOP\n", f"10 {new}\n20 STOP\n"
    assert renumber_text(old) == (new, [])
    assert renumber_lines(read_listing(old))[::2] == (stored(new), [])


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (
            "\ufeff# 5 notes\r\n#autostart 7\r\n\r\n5 CLS:\\\r\n   GO TO 7\r\n\f7 GO TO 5",
            "\ufeff# 5 notes\r\n#autostart 20\r\n\r\n10 CLS:\\\r\n   GO TO 20\r\n\f20 GO TO 10",
        ),
        ("   5 CLS\n1000 RUN 5\n", "  10 CLS\n  20 RUN 10\n"),
        ("0005 CLS\n1000 RUN 5\n", "0010 CLS\n0020 RUN 10\n"),
        ("7 RUN 5\n5 CLS\n", "20 RUN 10\n10 CLS\n"),
        ("100 @top: CLS\n  GO TO @top\n", "10 @top: CLS\n20   GO TO @top\n"),
    ],
)
def test_comments_and_layout_are_kept(old, new):
    assert renumber_text(old) == (new, [])


def test_a_jump_to_a_missing_line_reaches_what_it_did():
    text, warnings = renumber_text("1 GO TO 2\n3 GO TO 4\n", 100, 5, "game.bas")
    assert text == "100 GO TO 105\n105 GO TO 110\n"
    assert warnings == [
        "game.bas:1:3: there was no line 2: GO TO 105 is the line that it reached",
        "game.bas:2:3: there was no line 4: GO TO 110 is past the end",
    ]


def test_a_jump_past_the_end_stays_past_it():
    assert renumber_text("1 GO TO 9999\n")[0] == "10 GO TO 9999\n"
    assert renumber_text("1 GO TO 2\n", 9999)[0] == "9999 GO TO 10000\n"


def test_junk_is_left_with_a_warning():
    listing = read_listing("1 CLS")._replace(program=join_line(2, b"??"))
    assert renumber_lines(listing)[::2] == ({10: b"??"}, ["line 10: a bad statement was left as it is"])


@pytest.mark.parametrize(
    ("old", "numbers", "note"),
    [
        (
            "1 FOR n=1 TO 2 | 2 GO SUB 100*n | 3 NEXT n: STOP | 100 CLS | 101 RETURN | 200 CLS | 201 RETURN",
            [10, 20, 30, 100, 110, 200, 210],
            "2:3: GO SUB has a computed line number, so lines 100 and 200 keep their numbers",
        ),
        (
            "1 INPUT n | 2 IF n<1 OR n>2 THEN RUN | 3 GO TO 100*n | 100 CLS | 151 CLS | 200 CLS | 201 CLS",
            [10, 20, 30, 100, 151, 200, 210],
            "lines 100 to 200 keep",
        ),
        ("1 LET n=12: GO TO n | 2 CLS | 3 CLS | 99 CLS | 101 CLS", [2, 4, 6, 99, 100], "line 99 keeps"),
        ("1 LET n=25: RESTORE n | 2 CLS | 3 CLS", [10, 15, 20], None),
        ("1 CLS | 2 GO TO 50+5 | 55 CLS | 56 CLS", [10, 20, 55, 60], "line 55 keeps"),
        ('1 LET n=44: SAVE "x" LINE n: LIST n+1 | 44 CLS | 45 CLS | 46 CLS', [10, 44, 45, 50], "line 44"),
        ("1 LET n=44: STOP | 2 NEW | 3 GO TO n | 44 CLS", [10, 20, 30, 44], "line 44 keeps"),
        ("1 PRINT PEEK 23621 | 2 CLS", [1, 10], "PPC, so line 1 keeps"),
        ("1 GO TO 3 | 2 REM abc | 3 PRINT PEEK 23773 | 4 CLS", [1, 2, 3, 10], "its own text"),
        ("1 GO TO 3 | 3 PRINT 65535-USR 7962 | 4 GO TO 11 | 11 CLS", [2, 3, 10, 20], "free memory"),
        ("#variable i: NumFOR = 1, 3, 1, 33, 1 | #autostart 34 | 33 PRINT i | 34 NEXT i", [33, 40], "saved"),
        ("#variable i: NumFOR = 1, 3, 1, 33, 2 | 33 FOR i=1 TO 3 | 34 NEXT i", [10, 20], None),
        ("1 REM see @end | 2 GO TO @end | 33 @end: STOP", [10, 20, 30], None),
        ("1 PRINT @end | 2 GO TO @end | 33 @end: STOP", [10, 20, 33], "the label @end is used as a number"),
    ],
)
def test_lines_that_the_program_can_find_keep_their_numbers(old, numbers, note):
    old = old.replace(" | ", "\n")
    new, warnings = renumber_text(old)
    assert list(stored(new)) == numbers
    assert note in warnings[0] if note else warnings == []
    assert "LIST" in old or behaviour(read_listing(new), 100) == behaviour(read_listing(old), 100)


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("INPUT n: GO TO 100*n", "GO TO has a computed line number"),
        ("POKE 23618,2: POKE 23619,0: POKE 23620,1", "POKE may change the line and statement numbers"),
        ("POKE 23662,2: CONTINUE", "OLDPPC"),
        ("POKE 23639,210", "the pointers to the program"),
        ("GO SUB 2: PRINT PEEK 65363", "the GO SUB stack"),
        ("INPUT a: PRINT PEEK a", "PEEK may read the program"),
        (r'LET a$="\{PEEK}23618": PRINT VAL a$', "NEWPPC"),
        ("RANDOMIZE USR 40000", "machine code"),
        ('MERGE "absent"', "MERGE brings in lines that were not found"),
    ],
)
def test_it_refuses_if_no_line_can_safely_move(statement, cause):
    text = f"1 CLS\n2 {statement}\n"
    with pytest.raises(ListingError, match=f"game.bas:2:[0-9]+: no line can safely be renumbered: .*{cause}"):
        renumber_text(text, file="game.bas")
    with pytest.raises(ZXBasicError, match=f"line 2: .*{cause}"):
        renumber_lines(read_listing(text))
    new, warnings = renumber_text(text, anyway=True)
    assert (list(stored(new)), "the program may break" in warnings[0]) == ([10, 20], True)


def test_a_listing_wrapped_at_a_fixed_width_keeps_its_meaning():
    lines = [f'{number} PRINT "{"x" * 40}": GO TO 1' for number in (1, 2, 3)]
    wrapped = "".join(row + "\n" for line in lines for row in textwrap.wrap(line.replace(" ", "_"), 32))
    old = wrapped.replace("_", " ")
    assert stored(renumber_text(old, 95, 5)[0]) == renumber_lines(read_listing(old), 95, 5).lines


@pytest.mark.parametrize(("start", "step"), [(9990, 10), (0, 10), (10, 0), (10000, 1)])
def test_numbers_must_fit(start, step):
    with pytest.raises(ZXBasicError, match="9999"):
        renumber_text("1 CLS\n2 CLS\n", start, step)


def test_a_listing_with_a_bad_line_is_refused():
    with pytest.raises(ListingError, match="game.bas:2:"):
        renumber_text("1 CLS\n2 GO TO\n", file="game.bas")
