"""A host that cannot block drives every kind of wait by short calls of `resume`."""

import subprocess
import sys
from itertools import pairwise
from string import ascii_lowercase

import pytest

import zxbasic
from tests.library.machines import Watcher, rows, spectrum
from tests.library.test_copies import needs_rom
from tests.runtime.players import Player, with_routines

SLICE = 0.02


def watched(listing):
    zx = with_routines(listing)
    Player(zx, {}, has_viewer=True, stride=1000)
    zx.run(max_seconds=0)
    return zx


def slices(zx, count):
    """The last result of so many short calls."""
    return [zx.resume(max_seconds=SLICE) for _ in range(count)][-1]


@pytest.mark.parametrize(
    "statement",
    [
        "BEEP 9,0",
        "PAUSE 999",
        "PAUSE 0",
        "INPUT a",
        'SAVE "a"',
        pytest.param("RANDOMIZE USR 40110", marks=needs_rom),
    ],
)
def test_a_wait_gives_control_back_at_the_limit(statement):
    zx = watched(f"10 {statement}")
    began = slices(zx, 9).seconds
    result = slices(zx, 50)
    assert (result.status, zx.position) == ("limit", (10, 1))
    assert result.seconds - began == pytest.approx(50 * SLICE, abs=0.001)


@pytest.mark.parametrize(
    ("statement", "last_row"),
    [('PRINT a$;"end"', "end"), ("LIST 30", "  40 STOP"), ('INPUT #2;(a$);"end"', "end")],
)
def test_a_limit_does_not_answer_scroll(statement, last_row):
    zx = watched(f"10 DIM a$(704): {statement}\n20 STOP\n30 REM {'x' * 700}\n40 STOP")
    assert (slices(zx, 200).status, rows(zx)[23], zx.idle) == ("limit", "scroll?", True)
    zx.hold("y")
    assert slices(zx, 40).report.code == "9"
    assert last_row in rows(zx)


def test_scroll_in_generated_code_goes_on_from_the_same_item():
    listing = '10 POKE 23692,255: FOR i=1 TO 280: PRINT i;"a"\'RND<1;"b": NEXT i'
    zx = spectrum(listing)
    Player(zx, {frame: ("y",) if frame % 20 else () for frame in range(0, 9000, 10)}, True, stride=9000)
    assert zx.run().output == spectrum(listing).run().output


def test_the_command_line_is_driven_by_resume():
    zx = watched("10 PAUSE 9: PRINT 6*7")
    slices(zx, 20)
    assert (zx.command_line(max_seconds=SLICE), zx.editing) == (None, True)
    zx.type("CLS: RU")
    assert (slices(zx, 9).status, zx.edit_line, rows(zx)[23]) == ("limit", "CLS: RU", "CLS: RUL")
    zx = zx.copy()
    assert zx.resume().status == "waiting"
    zx.type("N\n")
    result = slices(zx, 30)
    assert (result.output, str(result.report), zx.editing) == ("42\n", "0 OK, 10:2", False)


def test_an_answer_that_comes_during_the_wait_is_taken():
    zx = spectrum("10 INPUT a: PRINT a")
    watcher = Watcher(zx, lambda: zx.frames == 40 and zx.answer("3"))
    watcher.has_keys = True
    assert zx.run(max_seconds=2).output == "3\n"


def test_asking_again_with_nothing_new_changes_nothing():
    zx = spectrum("10 DIM v(9): INPUT v(1+RND*8)")
    first, before = zx.run(), bytes(zx.memory)
    assert (zx.resume(), bytes(zx.memory)) == (first, before)


def test_a_command_lets_a_beep_finish_and_does_not_repeat_it():
    zx = spectrum("10 BEEP 2,0: PAUSE 5: PRINT PEEK 23672>3")
    zx.run(max_seconds=0.5)
    zx.enter("LET a=1")
    assert (zx.position, zx.resume().output, len(zx.tones)) == ((10, 2), "1\n", 1)


def test_a_long_recursion_is_left_and_entered_again():
    chain = (
        f"DEF FN {this}(x)=FN {then}(x)+RND+FN {then}(x)+x" for this, then in pairwise(ascii_lowercase[:9])
    )
    listing = f"10 PRINT FN a(1): DEF FN i(x)=x: {': '.join(chain)}"
    zx, expected = spectrum(listing), spectrum(listing).run()
    assert zx.run(max_seconds=1).seconds < 1.2 < expected.seconds / 4
    while (result := zx.resume(max_seconds=0.3)).status == "limit":
        zx = zx.copy()
    assert result == expected


def test_the_position_is_right_inside_a_statement():
    zx, seen = spectrum("10 FOR i=1 TO 300: NEXT i\n20 CIRCLE 99,99,70"), set()
    zx.run(max_statements=301)
    Watcher(zx, lambda: seen.add(zx.position))
    zx.resume()
    assert seen == {(20, 1)}


def test_an_exception_from_the_host_leaves_a_usable_machine():
    zx = spectrum("10 BEEP 1,0: PAUSE 5: PRINT PEEK 23672>3")
    Watcher(zx, lambda: zx.tones and 1 / 0)
    with pytest.raises(ZeroDivisionError):
        zx.run()
    zx.attach(None)
    assert zx.resume().output == "1\n"


def test_endless_recursion_needs_little_c_stack():
    script = (
        "import threading, zxbasic\n"
        "threading.stack_size(256 * 1024)\n"
        "listing = '10 DEF FN f(x)=1+FN f(x): PRINT FN f(1)'\n"
        "threading.Thread(target=lambda: print(zxbasic.run(listing).report)).start()"
    )
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.stdout == "4 Out of memory, 10:2\n"


@needs_rom
class TestInMachineCode:
    def test_a_wait_for_a_key_can_be_answered(self):
        zx = with_routines("10 PRINT 1+SGN USR 40110*0;INKEY$")
        assert (zx.run().status, zx.idle) == ("waiting", True)
        zx.hold("k")
        assert zx.resume().output == "1k\n"

    def test_a_command_takes_the_machine_back(self):
        zx = watched("10 LET a=5: RANDOMIZE USR 40110: PRINT 2")
        slices(zx, 20)
        assert (zx.enter("PRINT a: PAUSE 2").output, zx.position) == ("5\n", (10, 2))

    def test_an_expression_cannot_start_more(self):
        zx = watched("10 RANDOMIZE USR 40110: PRINT 2")
        slices(zx, 20)
        with (
            pytest.warns(match="unfinished"),
            pytest.raises(zxbasic.EvaluationError, match="Invalid argument"),
        ):
            zx.evaluate("USR 40000")
        zx.hold("k")
        assert slices(zx, 9).output == "2\n"


def test_a_limit_is_heeded_while_a_held_key_repeats_in_a_long_line():
    """Showing the line takes longer than the key's repeat, so the editor never comes to wait."""
    zx = watched("10 INPUT a$")
    slices(zx, 5)
    zx.type("x" * 300)
    zx.hold("y")
    began = zx.seconds
    assert zx.resume(max_seconds=3).status == "limit"
    assert zx.seconds - began < 3.5
    zx.hold()
    zx.type("\n")
    assert zx.resume(max_seconds=3).report.code == "0"
    assert "xyyy" in zx.variables["a$"]
