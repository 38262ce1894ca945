import pytest

from tests.library.machines import spectrum
from zxbasic.errors import ListingError, ZXBasicError
from zxbasic.machine.key_script import At, AtFrame, EditorKeys, Enter, KeyScript, Press, Wait, parse
from zxbasic.machine.keyboard import as_pasted
from zxbasic.tools.debugger import Debugger


@pytest.mark.parametrize(
    ("script", "steps"),
    [
        ("", []),
        ("wait 1.5;; AT 3 # later\n\nenter", [Wait(1.5), At(3), Enter("")]),
        ("press a P enter", [Press(("a",)), Press(("P",)), Press(("ENTER",))]),
        ("hold caps+q .5", [Press(("CAPS", "q"), 0.5)]),
        ('press + q++ ";" "#"', [Press(("+",)), Press(("q", "+")), Press((";",)), Press(("#",))]),
        ("type a  £", [Press(("a",)), Press((" ",)), Press(("£",))]),
        ('enter "say  ""hi""; #"', [Enter('say  "hi"; #')]),
    ],
)
def test_steps(script, steps):
    assert parse(script).steps == tuple(steps)


@pytest.mark.parametrize(
    ("script", "line", "column", "cause"),
    [
        ("wait 1; jump", 1, 9, 'not "jump"'),
        ("wait 1\nwait nan", 2, 6, "number of seconds"),
        ("at -1", 1, 4, "number of seconds"),
        ("wait 1e300", 1, 6, "number of seconds"),
        ("wait", 1, 1, "as in: wait 1.5"),
        ("hold p", 1, 1, "as in: hold p 1.5"),
        ("press", 1, 1, "as in: press y"),
        ("press a SHIFT+b", 1, 9, 'no key "SHIFT"'),
        ("type é", 1, 1, 'no key "é"'),
        ('type "open', 1, 6, "never closed"),
        ("frame 1.5", 1, 7, "whole number"),
        ("keys", 1, 1, "keys none"),
        ("joystick up+jump", 1, 10, 'not "up+jump"'),
        ("text yes", 1, 6, "text in quotes"),
        ("text U+110000", 1, 6, "text in quotes"),
        ("option allow /", 1, 1, "option kempston"),
    ],
)
def test_mistakes_name_their_place(script, line, column, cause):
    with pytest.raises(ListingError) as caught:
        parse(script)
    assert (caught.value.line, caught.value.column) == (line, column)
    assert cause in caught.value.cause


def test_any_typed_text_reads_back_from_a_recording():
    typed = 'say "hi"; # é\xa0\u2028\b\x0f2\x7f\n' + as_pasted('10 PRINT "a"\n\n20 STOP') + " "
    script = parse(KeyScript((AtFrame(3), EditorKeys(typed)), answers=("", 'a"; b')).text())
    assert "".join(step.text for step in script.steps[1:]) == typed
    assert script.answers == ("", 'a"; b')


ECHO = "10 PAUSE 0: PRINT INKEY$;: GO TO 10"


def test_presses_and_scripts_are_played_in_turn_and_then_the_program_is_left_waiting():
    zx = spectrum(ECHO)
    zx.press("a", "a", "CAPS+b", "+")
    zx.play("at 2; type xy")
    result = zx.run()
    assert (result.status, result.output) == ("waiting", "aaB+xy")
    assert zx.seconds == pytest.approx(2.4, abs=0.05)
    zx.press(";")
    assert zx.resume().output == "aaB+xy;"


def test_presses_answer_an_input_that_is_waiting():
    zx = spectrum("10 INPUT n: PRINT n*n")
    zx.run()
    zx.press("1", "3", "DELETE", "2", "ENTER")
    assert zx.resume().output == "144\n"


def test_a_script_that_wants_an_input_does_not_keep_a_pause_waiting_for_ever():
    zx = spectrum("10 PAUSE 0: INPUT n: PRINT n")
    zx.play("enter 7")
    assert zx.run().status == "waiting"
    zx.hold("x")
    assert zx.resume().output == "7\n"


def test_a_bad_key_or_the_wrong_machine_queues_nothing():
    zx = spectrum(ECHO)
    with pytest.raises(ValueError, match='no key "SHIFT"'):
        zx.press("a", "SHIFT")
    with pytest.raises(ZXBasicError, match="kempston=True"):
        zx.play("recording; option kempston; press a")
    assert zx.run().output == ""


def test_a_copy_plays_the_rest_of_the_script_by_itself():
    zx = spectrum(ECHO)
    zx.play("type abc; hold d 1")
    zx.run(max_seconds=0.25)
    other = zx.copy()
    assert other.resume() == zx.resume()
    assert bytes(other.memory) == bytes(zx.memory)
    assert other.read_output().startswith("abcdd")


def test_the_debugger_goes_back_into_a_script_and_plays_it_again():
    zx = spectrum(ECHO)
    debugger = Debugger(zx)
    zx.press("a")
    debugger.run()
    zx.press("b", "c")
    ending, memory = debugger.resume(), bytes(zx.memory)
    for _ in range(6):
        debugger.step_back()
    assert zx.screen_text()[0].strip() == "a"
    assert debugger.resume().output == ending.output == "abc"
    assert bytes(zx.memory) == memory


def test_an_input_at_the_very_start_is_answered_in_the_same_frame_as_by_earlier_releases():
    zx = spectrum("10 INPUT a$: PRINT a$;PEEK 23672")
    zx.play("enter x")
    assert zx.run().output == "x6\n"
