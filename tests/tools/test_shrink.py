"""Each thing that shrinking does, and each thing that limits it. The programs are run before and after."""

import pytest

from benchmarks.shrinking import behaviour
from zxbasic.formats import list_program, read_listing
from zxbasic.language.lines import join_line, split_program, split_statements
from zxbasic.tools.shrink import Options, shrink
from zxbasic.tools.shrink.report import line_lengths


def shrunk(text, **options):
    """The new listing on one row, and the reasons, once the new program has been seen to do the same."""
    result = shrink(
        read_listing(text.replace(" | ", "\n")) if isinstance(text, str) else text, Options(**options)
    )
    new = result.new
    assert behaviour(new, 400) == behaviour(result.old, 400)
    listing = list_program(new.program, new.autostart)
    assert read_listing(listing).program == new.program
    return " | ".join(row.strip() for row in listing.splitlines()), "\n".join(result.reasons)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("10 REM hello | 20 LET total=0.50: REM x | 30 PRINT total", "1 LET a=0.50:PRINT a"),
        ("10 GO TO 35 | 20 PRINT 1 | 30 PRINT 2 | 40 REM | 50 PRINT 3", "1 GO TO 2 | 2 PRINT 3"),
        ("10 CLS: GO TO 500", "1 CLS:GO TO 2"),
        ("10 STOP | 20 PRINT 1", "1 STOP:PRINT 1"),
        ("10 IF 0 THEN PRINT 1 | 20 DATA 4 | 30 READ a", "1 IF 0 THEN PRINT 1:DATA 4 | 2 READ a"),
        ("10 IF 1 THEN REM x | 20 PRINT 1", "1 IF 1 THEN | 2 PRINT 1"),
        (
            "10 RESTORE 30: READ a: PRINT a | 20 DATA 1 | 30 DATA 2",
            "1 RESTORE 2:READ a:PRINT a:DATA 1 | 2 DATA 2",
        ),
        ("10 PRINT FN f(2): NEW | 20 DEF FN f(a)=a | 30 DATA 1", "1 PRINT FN f(2):NEW:DEF FN f(a)=a"),
        (
            "10 FOR i=2 TO 1: GO TO 40 | 20 CLS: NEXT i: PRINT 7 | 40 PRINT 8",
            "1 FOR i=2 TO 1:GO TO 2:NEXT i:PRINT 7 | 2 PRINT 8",
        ),
        ("10 DEF FN f(a)=a+big: LET big=2: PRINT FN f(1)", "1 DEF FN f(a)=a+b:LET b=2:PRINT FN f(1)"),
        ("#autostart 25 | 10 PRINT 1 | 30 PRINT 2", "#autostart 2 | 1 PRINT 1 | 2 PRINT 2"),
        ('10 SAVE "x" LINE 30: NEW | 20 CLS | 30 PRINT', '1 SAVE "x" LINE 2:NEW | 2 PRINT'),
        ('10 GO SUB VAL "300": NEW | 300 RETURN', '1 GO SUB VAL "2":NEW | 2 RETURN'),
        ("10 PRINT BIN 00111100", "1 PRINT 60"),
        ("10 REM nothing else", "1 REM"),
        ("10 PRINT AT 19+1,2*(3+4);2^4;1/3", "1 PRINT AT 20,14;2^4;1/3"),
        ("10 LET a=5: PRINT a*19+1;a-2-1;a+2*3;NOT 1+1", "1 LET a=5:PRINT a*19+1;a-2-1;a+6;0"),
        ('10 PRINT "a"+STR$ (1/2);LEN STR$ .5+1', '1 PRINT "a"+STR$ (1/2);LEN STR$ .5+1'),
    ],
)
def test_what_is_changed(before, after):
    listing, reasons = shrunk(before)
    assert (listing.replace(" ", "").replace("0.50", ".5"), reasons) == (
        after.replace(" ", "").replace("0.50", ".5"),
        "",
    )


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("0;1;3;7;65;300", 'NOT PI;SGN PI;INT PI;VAL "7";CODE "A";VAL "300"'),
        ("0+RND;0 AND RND", 'LEN ""+RND;NOT PI AND RND'),
        ("34;20000", 'VAL "34";VAL "2e4"'),
        (r"1\{=65}", 'CODE "A"'),
    ],
)
def test_numbers_are_spelled_the_short_way(before, after):
    assert shrunk(f"10 PRINT {before}", numbers=True)[0] == f"1 PRINT {after}"


def test_a_number_in_floating_form_keeps_that_form():
    floating_one = b"\xf51\x0e\x81\x00\x00\x00\x00"
    listing = read_listing("10 CLS")._replace(program=join_line(10, floating_one))
    body = next(split_program(shrink(listing, Options(numbers=True)).new.program))[2]
    assert body == b'\xf5\xb0"1/1"'


@pytest.mark.parametrize(
    ("text", "kept", "reason"),
    [
        (
            "10 FOR i=1 TO 2: GO SUB 100*i: NEXT i: NEW | 100 PRINT 1 | 200 PRINT 2 | 210 RETURN | 900 CLS",
            "100 PRINT 1 | 200 PRINT 2: RETURN",
            "GO SUB has a computed line number (line 10)",
        ),
        (
            "10 LET n=30: RESTORE n: READ a: PRINT a | 20 DATA 1 | 30 DATA 2",
            "| 30 DATA 2",
            "RESTORE has a computed",
        ),
        ('10 LET one=1: LET two=2: PRINT VAL "one"+two', "one=1: LET a=2", "the name one was kept"),
        ('10 LET one=1: LET a$="one": PRINT VAL a$', "LET one=1", "VAL is given a string"),
        ("10 LET one=1: INPUT a", "LET one=1", "an answer to INPUT"),
        ("Var top: Num = 7 | #autostart 10 | 10 PRINT top", "PRINT top", "saved with the program"),
        (
            "Var i: NumFOR = 1, 3, 1, 30, 2 | #autostart 40 | 10 REM | 30 NEW: PRINT i | 40 NEXT i",
            "30 NEW : PRINT i",
            "a loop that was saved",
        ),
        (
            "10 REM abc | 20 PRINT PEEK 23761 | 30 REM | 40 CLS",
            "10 REM abc | 20 PRINT PEEK 23761: CLS",
            "PEEK may read",
        ),
        (
            "10 REM abc | 20 POKE 23760,65 | 30 PRINT PEEK 23760",
            "10 REM abc | 20 POKE 23760,65: PRINT",
            "POKE may",
        ),
        ("10 REM x | 20 POKE 23621,0 | 30 PRINT PEEK 23623", "10 REM | 20 POKE", "NEWPPC or PPC"),
        ("10 POKE 23618,50: POKE 23620,2: NEW | 50 CLS: PRINT 1", "50 CLS", "NEWPPC or PPC"),
        ('10 LET one=1 | 20 MERGE "" | 30 REM x', "one=1 | 20 MERGE", "MERGE brings in"),
        ("10 PRINT 1 | 20 CONTINUE", "20 CONTINUE", "CONTINUE goes to"),
        ("10 POKE 23676,200: GO TO PEEK 23676 | 20 CLS | 200 PRINT 1", "200 PRINT 1", "GO TO has a computed"),
        ("10 REM | 20 GO SUB 30: NEW | 30 PRINT PEEK 65363: RETURN", "20 GO SUB 30", "the GO SUB stack"),
        (
            "10 CLEAR 40000 | 20 GO SUB 30: NEW | 30 PRINT PEEK 39996: RETURN",
            "20 GO SUB 30",
            "the GO SUB stack",
        ),
        ("10 REM abc | 20 PRINT PEEK (PEEK 23635+256*PEEK 23636+5) | 30 REM", "10 REM abc", "PEEK may read"),
        ("500 DATA 1,2 | 510 DATA 3", "500 DATA 1,2 | 510 DATA 3", "a part of another program"),
        ("500 LET one=1 | 510 RETURN", "500 LET one=1 | 510 RETURN", "another program may call it"),
        ('10 LET one=1: LET a$="o"+"ne": PRINT VAL a$', "LET one=1", "VAL is given a string"),
        ('10 LET one=1: PRINT VAL "ab"(INT RND+1)', "LET b=1", ""),
        ("10 RANDOMIZE : LET one=1", "LET a=1", "it reads the clock"),
    ],
)
def test_it_holds_back_and_says_why(text, kept, reason):
    listing, reasons = shrunk(text)
    assert kept.replace(" ", "") in listing.replace(" ", "")
    assert reason in reasons


@pytest.mark.parametrize(
    "text",
    [
        "10 REM x | 20 LIST",
        "10 REM x | 20 PRINT PEEK 23627",
        "10 REM x | 20 PRINT PEEK (PEEK 23627+256*PEEK 23628)",
        "10 REM x | 20 LET a=23000 | 30 LET a=a+253: PRINT PEEK a: GO TO 30",
        "10 REM x | 20 FOR i=23290 TO 23295 | 30 NEXT i: LET a=PEEK i: GO TO 30",
        "10 REM x | 20 FOR i=1 TO 2: GO SUB 40: PRINT PEEK i: NEW | 40 LET i=24000: RETURN",
        "10 REM x | 20 FOR i=1 TO 2: IF i=2 THEN LET a=24000: RETURN"
        " | 30 LET a=0: GO SUB 40: PRINT PEEK a: NEW | 40 NEXT i",
        "10 REM x | 20 READ a: PRINT PEEK a: DATA 24000",
        "10 REM x | 20 INPUT a: POKE a,0",
        "10 REM x | 20 DEF FN p(a)=PEEK a: PRINT FN p(24000)",
        "10 REM x | 20 DIM a(1): LET a(1)=24000: PRINT PEEK a(1)",
        r'10 REM x | 20 PRINT VAL "\{PEEK}24000"',
        r'10 REM x | 20 LET a$="\{PEEK}24000": PRINT VAL a$',
        '10 REM x | 20 POKE 23607,92: PRINT "a"',
        '10 REM x | 20 SAVE "x" CODE 23755,100',
        "10 REM x | 20 POKE 23756,0",
        "10 REM x | 20 PRINT USR 7962",
        '10 REM abc | 20 MERGE "x": PRINT PEEK 23760 | 30 PRINT 1',
        '10 LET a$="x" | 20 LET a$=a$+a$: PRINT PEEK 30000: GO TO 20',
        '10 REM x | 20 INPUT n: PRINT VAL (CHR$ n+"23627")',
        "10 REM x | 20 POKE 60000,24000+LEN STR$ .5",  # STR$ leaves a zero, so 24000 becomes the address
        r"10 REM x:\{DATA}1 | 20 READ a",
    ],
)
def test_a_program_that_may_look_at_itself_is_left_alone(text):
    listing = read_listing(text.replace(" | ", "\n"))
    result = shrink(listing, Options(numbers=True))
    assert result.new == listing
    assert result.reasons[0].startswith("nothing was changed: ")


@pytest.mark.parametrize(
    "text",
    [
        'FOR i=0 TO 7: READ a: POKE USR "a"+i,a: NEXT i: DATA 1,2,3,4,5,6,7,8: FOR i=1 TO 3e4: NEXT i',
        "LET y=INT (RND*22): POKE 22528+32*y+INT (RND*32),7",
        "CLEAR 59999: LET a=60000: FOR i=1 TO 5: POKE a,i: LET a=a+1: NEXT i",
        "FOR i=23295 TO 22528 STEP -1: IF PEEK i THEN NEXT i | 30 NEXT i",
        "POKE 23658,8: POKE 23692,255: POKE 23607,60",
    ],
)
def test_addresses_that_are_sure_to_miss_the_program_are_no_limit(text):
    listing, reasons = shrunk(f"10 REM x | 20 {text}")
    assert ("REM" in listing, reasons) == (False, "")


def test_machine_code_in_a_rem_stays_where_it_is():
    pytest.importorskip("skoolkit")
    code = r"10 REM \{195}\{217}\{92} | 20 REM \{1}\{42}\{0}\{201} | 30 PRINT USR 23760 | 40 PRINT 1"
    listing, reasons = shrunk(code, numbers=True)
    assert listing.endswith("30 PRINT USR 23760 | 40 PRINT SGN PI")
    assert "up to the end of line 20" in reasons


def test_a_line_never_gets_more_statements_than_return_can_count():
    text = " | ".join(f"{line} GO SUB 900" for line in range(1, 301)) + " | 800 NEW | 900 RETURN"
    shrunk(text, lines=1)
    lines = split_program(shrink(read_listing(text.replace(" | ", "\n")), Options(lines=1)).new.program)
    assert [len(split_statements(body)) for _, _, body in lines] == [126, 126, 49, 1]


def test_packing_splits_a_line_only_where_no_if_governs():
    old = read_listing('10 PRINT "one": PRINT "two": IF 0 THEN PRINT "three": PRINT "four"')
    assert line_lengths(shrink(old, Options(width=14)).new.program) == [(1, 14), (2, 20)]


def test_a_bad_statement_keeps_its_line_and_the_names_in_it():
    good = read_listing("10 LET one=1: LET two=2\n20 REM\n")
    listing = good._replace(program=good.program + join_line(30, b"\xf5 one;?"))
    new = shrink(listing).new
    assert behaviour(new, 10) == behaviour(listing, 10)
    assert new.program.endswith(join_line(2, b"\xf5 one;?"))
    assert b"two" not in new.program
