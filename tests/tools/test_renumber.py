import textwrap

import pytest

from zxbasic.errors import ListingError, ZXBasicError
from zxbasic.formats import read_listing
from zxbasic.language.lines import split_program
from zxbasic.tools.renumber import renumber_lines
from zxbasic.tools.renumber_listing import renumber_listing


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
    assert renumber_lines(stored(old)) == (stored(new), [])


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


def test_computed_jumps_and_junk_are_left_with_a_warning():
    lines = stored("1 GO SUB 1+a\n") | {2: b"??"}
    renumbered, warnings = renumber_lines(lines)
    assert renumbered == {10: lines[1], 20: b"??"}
    assert warnings[0] == "line 10: GO SUB has a computed line number, which was left as it is"
    assert warnings[1].startswith("line 20: a bad statement was left as it is")


def test_a_listing_wrapped_at_a_fixed_width_keeps_its_meaning():
    lines = [f'{number} PRINT "{"x" * 40}": GO TO 1' for number in (1, 2, 3)]
    wrapped = "".join(row + "\n" for line in lines for row in textwrap.wrap(line.replace(" ", "_"), 32))
    old = wrapped.replace("_", " ")
    assert stored(renumber_text(old, 95, 5)[0]) == renumber_lines(stored(old), 95, 5)[0]


@pytest.mark.parametrize(("start", "step"), [(9990, 10), (0, 10), (10, 0), (10000, 1)])
def test_numbers_must_fit(start, step):
    with pytest.raises(ZXBasicError, match="9999"):
        renumber_text("1 CLS\n2 CLS\n", start, step)


def test_a_listing_with_a_bad_line_is_refused():
    with pytest.raises(ListingError, match="game.bas:2:"):
        renumber_text("1 CLS\n2 GO TO\n", file="game.bas")
