"""Answers for INPUT, held keys and the joystick, with no front end."""

from itertools import repeat

import pytest

import zxbasic
from tests.library.machines import spectrum
from zxbasic import Spectrum, ZXBasicWarning


def test_answers_are_read_only_when_asked_for():
    answers = iter(["1", "2", "3"])
    zx = spectrum("10 PRINT: INPUT a: INPUT b", answers)
    zx.run(max_statements=2)
    assert (zx.variables["a"], list(answers)) == (1, ["2", "3"])


def test_an_answer_can_depend_on_the_output_so_far():
    def echo():
        while True:
            yield zx.read_output().strip()

    zx = spectrum("10 PRINT 21: INPUT a: PRINT a*2: INPUT b", echo())
    zx.run()
    assert (zx.variables["a"], zx.variables["b"]) == (21, 42)


def test_an_input_carries_on_from_the_item_that_waited():
    zx = spectrum('10 INPUT "first";a,"second";b$: PRINT a;b$', ["1"])
    assert zx.run().status == "waiting"
    assert zx.resume().status == "waiting"
    assert zx.question.strip() == "second"
    zx.answer("two")
    result = zx.resume()
    assert (result.output, result.statements) == ("1two\n", 2)


def test_a_waiting_input_evaluates_its_subscript_once():
    listing = "10 DIM a(9): INPUT a(1+INT (RND*9)): PRINT RND"
    zx = spectrum(listing)
    zx.run()
    zx.answer("5")
    assert zx.resume().output == zxbasic.run(listing, ["5"]).output


def test_quotes_in_an_answer_are_text():
    assert zxbasic.run("10 INPUT a$: PRINT a$", ['"+b$+"']).output == '"+b$+"\n'


@pytest.mark.parametrize("bad", ["", "1+", '"text"', "1,2", "1)", "?", "\\", "\N{SNOWMAN}"])
def test_a_refused_answer_is_dropped_with_a_warning(bad):
    with pytest.warns(ZXBasicWarning, match="line 10"):
        assert zxbasic.run("10 INPUT a: PRINT a", [bad, "7"]).output == "7\n"


def test_endless_bad_answers_leave_it_waiting():
    with pytest.warns(ZXBasicWarning):
        assert zxbasic.run("10 INPUT a", repeat("+")).status == "waiting"


def test_held_keys_do_not_disturb_answers():
    zx = spectrum("10 PAUSE 9: INPUT a$: PRINT a$;INKEY$", ["text"])
    zx.hold("q")
    assert zx.run().output == "textq\n"


def test_hold_replaces_the_keys_that_were_down():
    zx = spectrum("10 PRINT INKEY$;: GO TO 10")
    zx.hold("a")
    zx.run(max_statements=2)
    for keys in (["CAPS", "b"], [], ["SYMBOL", "k"]):
        zx.hold(*keys)
        result = zx.resume(max_statements=2)
    assert result.output == "aB+"


def test_an_unknown_key_is_refused():
    with pytest.raises(ValueError, match="F1"):
        Spectrum().hold("F1")


def test_a_key_ends_a_waiting_pause():
    zx = spectrum("10 PAUSE 0: PRINT INKEY$")
    assert zx.run().status == "waiting"
    zx.hold("k")
    assert zx.resume().output == "k\n"


def test_skip_waits_passes_only_endless_pauses():
    assert zxbasic.run("10 PAUSE 0: PAUSE 100", skip_waits=True).seconds == pytest.approx(2, abs=0.05)


def test_prompts_never_wait():
    assert zxbasic.run('10 FOR i=1 TO 99: PRINT i: NEXT i: SAVE "a"').report.code == "0"


@pytest.mark.parametrize(("kempston", "reading"), [(True, 0b11001), (False, 255)])
def test_the_joystick_is_on_port_31_if_attached(kempston, reading):
    zx = Spectrum(kempston=kempston)
    zx.joystick("up", "right", "fire")
    assert zx.evaluate("IN 31") == reading
