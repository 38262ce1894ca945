"""Typing at INPUT and at the command line, on the Spectrum's own screen."""

import pytest

from tests.library.machines import Script, rows, spectrum
from zxbasic import Spectrum
from zxbasic.machine.keyboard import DELETE_RIGHT, DOWN, EDIT, END, HOME, LEFT, PAGE_DOWN, PAGE_UP, RIGHT, UP


@pytest.mark.parametrize(
    ("typed", "answer"),
    [
        ("abc", "abc"),
        ("abd\bc", "abc"),
        (f"\b\bac{LEFT}b", "abc"),
        (f"b{HOME}a{END}{RIGHT}c", "abc"),
        (f"axbc{HOME}{LEFT}{RIGHT}{DELETE_RIGHT}", "abc"),
        ('£"', '£"'),
        ("x" * 900, "x" * 900),
    ],
    ids=lambda text: repr(text[:12]),
)
def test_editing_an_answer(typed, answer):
    zx = spectrum("10 INPUT a$")
    Script(zx, typed, "\n")
    assert zx.run().report.code == "0"
    assert zx.variables["a$"] == answer


def test_the_line_is_shown_after_its_prompt():
    zx, seen = spectrum('10 INPUT "Name? ";a$'), []
    Script(zx, "Jo", lambda: seen.extend([rows(zx)[23], zx.editing, zx.question]), "\n")
    zx.run()
    assert seen == ['Name? "JoL"', True, "Name? "]
    assert not zx.editing


def test_a_refused_number_stays_to_be_corrected():
    zx, seen = spectrum("10 INPUT a"), []
    Script(zx, "1+\n", lambda: seen.append(rows(zx)[23]), "2\n")
    zx.run()
    assert (seen, zx.variables["a"]) == (["1+?"], 3)


def test_a_half_typed_answer_survives_a_stop():
    zx = spectrum("10 INPUT a")
    Script(zx, "12")
    assert zx.run().status == "limit"
    Script(zx, "3\n")
    zx.resume()
    assert zx.variables["a"] == 123


def test_supplied_answers_come_before_the_keyboard():
    zx = spectrum("10 INPUT a,b: PRINT a;b", ["1"])
    Script(zx, "2\n")
    assert zx.run().output == "12\n"


def test_a_numbered_line_is_stored_and_listed():
    zx = Spectrum()
    Script(zx, '10 print "hi"\n', "run\n")
    assert zx.command_line() is None
    assert rows(zx)[0] == '  10>PRINT "hi"'
    assert zx.command_line().output == "hi\n"


def test_the_report_stays_until_the_first_key():
    zx, seen = spectrum("PRINT 1/0"), []
    Script(zx, *[lambda: seen.append(rows(zx)[23]), "p"] * 2)
    assert zx.command_line() is None
    assert seen == ["6 Number too big, 0:1", "pL"]


def test_a_bad_command_stays_to_be_corrected():
    zx = Spectrum()
    Script(zx, "PRINT (1\n", f"{END})\n")
    assert zx.command_line().output == "1\n"


def test_a_line_is_chosen_and_brought_down_to_edit():
    zx = spectrum("10 PRINT 1\n20 PRINT 2")
    Script(zx, UP, EDIT, "+4\n")
    zx.command_line()
    zx.attach(None)
    assert zx.run().output == "5\n2\n"


def after(zx, keys):
    """Type at the command line, and give the screen's rows once the machine is waiting for more."""
    zx.type(keys)
    for _ in range(keys.count("\n") + 1):
        zx.command_line(max_seconds=60)
    return rows(zx)


def test_a_refused_line_has_its_cause_above_it_until_it_is_mended():
    zx = Spectrum()
    shown = [row for row in after(zx, "10 a=1\n") if row]
    assert "LET" in " ".join(shown[:-1])
    assert shown[-1] == "10 ?a=1"
    assert [row for row in after(zx, "let \n") if row] == ["  10>LET a=1", "L"]


def test_up_and_down_go_through_the_commands_that_start_with_what_is_typed():
    zx = Spectrum()
    after(zx, "print 1\ncls\nprint 2\ncls\n")
    recalled = [after(zx, keys)[23] for keys in (UP, UP, UP, UP, DOWN, DOWN * 2, "PR" + UP, UP)]
    assert recalled == ["clsL", "print 2L", "print 1L", "print 1L", "print 2L", "L", "print 2L", "print 1L"]


def test_up_leaves_a_half_typed_line_alone():
    zx = Spectrum()
    assert after(zx, "cls\n10 print" + UP + EDIT + PAGE_UP)[23] == "10 printL"


def test_the_listing_scrolls_only_to_keep_its_cursor_in_view():
    zx = spectrum("\n".join(f"{line} REM" for line in range(1, 61)))
    seen = []
    for keys in ("cls\n60 REM\n", UP, PAGE_UP * 2, UP, PAGE_DOWN, PAGE_UP * 9):
        screen = after(zx, keys)
        seen.append((int(screen[0][:4]), *(int(row[:4]) for row in screen if ">" in row)))
    assert seen == [(39, 60), (39, 59), (39, 39), (38, 38), (38, 48), (1, 1)]


def test_edit_takes_a_typed_number_and_keeps_the_labels():
    zx = spectrum("10 @top: CLS\n20 GO TO @top\n30 STOP")
    assert after(zx, "20" + EDIT)[23] == "20 GO TO @topL"
    assert after(zx, "+1\n25" + EDIT)[-2:] == ["There is no such line", "25L"]
    assert zx.listing().splitlines()[1] == "  20 GO TO 10+1"


def test_a_line_with_an_assembly_label_can_be_edited():
    zx = spectrum("10 PRINT @go\n#asm 60000\ngo: ret\n#endasm")
    assert after(zx, "10" + EDIT)[23] == "10 PRINT @goL"
    after(zx, "+1\n")
    assert zx.listing().strip() == "10 PRINT 60000+1"


def test_a_copy_carries_on_with_the_line_and_the_history():
    zx = Spectrum()
    after(zx, "print 7\npr")
    assert after(zx.copy(), UP + "*6\n")[1] == "42"


@pytest.mark.parametrize("carry_on", [Spectrum.resume, Spectrum.run])
def test_a_stopped_program_that_runs_again_closes_the_command_line(carry_on):
    zx = spectrum("10 CLS\n20 GO TO 20")
    zx.run(max_statements=1)
    after(zx, "pri")
    assert carry_on(zx, max_statements=5).statements >= 5
    assert (zx.editing, zx.idle, zx.edit_line) == (False, False, "")
