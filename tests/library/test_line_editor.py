"""Typing at INPUT and at the command line, on the Spectrum's own screen."""

import pytest

from tests.library.machines import Script, rows, spectrum
from zxbasic import Spectrum
from zxbasic.machine.keyboard import DELETE_RIGHT, END, HOME, LEFT, RIGHT, UP
from zxbasic.runtime.routines.editor import EDIT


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
