"""A front end's view of a run: frames, waits for keys, and BREAK."""

import pytest

from tests.library.machines import Script, Watcher, rows, spectrum
from zxbasic.machine.clock import FRAME_SECONDS


@pytest.mark.parametrize(
    "statements",
    [
        "FOR i=1 TO 2000: NEXT i",
        "PAUSE 50",
        "BEEP 1,0",
        "CIRCLE 128,88,80",
        "DIM a$(700): PRINT a$",
    ],
)
def test_frames_come_between_statements_and_inside_long_ones(statements):
    zx, times = spectrum(f"10 {statements}"), []
    zx.run(max_statements=0)
    Watcher(zx, lambda: times.append(zx.seconds))
    seconds = zx.resume().seconds
    assert len(times) >= seconds / FRAME_SECONDS / 2  # one chord of a circle takes more than a frame
    assert times == sorted(set(times))


def test_a_front_end_can_ask_for_fewer_calls_or_leave():
    zx, calls = spectrum("10 GO TO 10"), []
    zx.run(max_statements=0)
    Watcher(zx, lambda: calls.append(zx.seconds), interval=100)
    zx.resume(max_seconds=21)
    assert len(calls) == 11
    zx.attach(None)
    zx.resume(max_seconds=21)
    assert len(calls) == 11


def test_a_front_end_does_not_change_the_result():
    listing = "10 FOR i=1 TO 300: PRINT AT 0,0;i;PEEK 23672: NEXT i"
    watched = spectrum(listing)
    Watcher(watched, watched.screen_text)
    result, expected = watched.run(), spectrum(listing).run()
    assert result == expected._replace(seconds=pytest.approx(expected.seconds))


def test_stop_ends_a_stretch_that_can_be_resumed():
    zx = spectrum("10 PAUSE 20: FOR i=1 TO 50: NEXT i: PRINT i")
    zx.run(max_statements=0)
    Watcher(zx, zx.stop)
    assert zx.resume().status == "limit"
    zx.attach(None)
    assert zx.resume().output == "51\n"


def test_pause_0_idles_until_a_key():
    zx = spectrum("10 PAUSE 0: PRINT INKEY$")
    Script(zx, *[lambda: None] * 30, lambda: zx.hold("k"), lambda: None)
    result = zx.run()
    assert (result.output, zx.idle) == ("k\n", False)
    assert result.seconds > 30 * FRAME_SECONDS


@pytest.mark.parametrize(("key", "report"), [("y", "0 OK, 10:3"), ("n", "D BREAK - CONT repeats, 10:2")])
def test_scroll_asks_a_viewer(key, report):
    zx, seen = spectrum("10 FOR i=1 TO 30: PRINT i: NEXT i"), []
    Script(zx, lambda: seen.extend(rows(zx)), lambda: zx.hold(key), lambda: None)
    assert str(zx.run().report) == report
    assert (seen[21], seen[23]) == ("22", "scroll?")


def test_save_asks_a_viewer_to_start_the_tape():
    zx, seen = spectrum('10 SAVE "a"'), []
    Script(zx, lambda: seen.extend([rows(zx)[23], zx.tape]), lambda: zx.hold("y"), lambda: None)
    assert zx.run().report.code == "0"
    assert seen == ["Start tape, then press any key.", []]
    assert len(zx.tape) == 2


def test_break_and_continue_lose_no_statement():
    zx = spectrum("10 LET n=0: FOR i=1 TO 1000: LET n=n+i: IF i THEN NEXT i")
    zx.run(max_statements=0)
    Watcher(zx, zx.press_break, interval=47)
    result, breaks = zx.resume(), 0
    while result.report.code == "L":
        result, breaks = zx.enter("CONTINUE"), breaks + 1
    assert (result.report.code, zx.variables["n"]) == ("0", 500500)
    assert breaks > 5


def test_break_needs_no_front_end():
    zx = spectrum("10 BEEP .1,0: GO TO 10")
    zx.listen(lambda sound: zx.press_break())
    assert str(zx.run().report) == "L BREAK into program, 10:1"


@pytest.mark.parametrize(
    ("statements", "report"),
    [
        ("PAUSE 0", "L BREAK into program, 10:1"),
        ("INPUT a", "H STOP in INPUT, 10:1"),
        ("PRINT : GO TO 10", "D BREAK - CONT repeats, 10:1"),
        ('SAVE "a"', "D BREAK - CONT repeats, 10:1"),
    ],
)
def test_break_ends_a_wait(statements, report):
    zx = spectrum(f"10 {statements}")
    Script(zx, zx.press_break, lambda: None)
    assert str(zx.run().report) == report


def test_a_tracer_sees_each_statement_and_can_stop_there():
    zx, seen = spectrum("10 GO SUB 30: PRINT 2\n20 STOP\n30 PRINT 1: RETURN"), []
    zx.tracer = lambda *place: seen.append(place) or place == (30, 2)
    assert zx.run().status == "limit"
    assert (zx.position, zx.gosub_stack) == ((30, 2), [(10, 2)])
    assert zx.resume().output == "1\n2\n"
    zx.enter("PRINT")
    assert seen == [(10, 1), (30, 1), (30, 2), (10, 2), (20, 1), (-2, 1)]
    assert zx.position is None


def test_an_observer_hears_of_each_statement_once_a_run():
    zx, seen = spectrum("10 FOR i=1 TO 3: NEXT i: IF 0 THEN STOP"), []
    zx.run()
    zx.observer = lambda statement: seen.append(type(statement).__name__)
    zx.run()
    assert [name for name in seen if name != "Command"] == ["For", "Next", "If"]


@pytest.mark.parametrize(
    ("statement", "seen"),
    [("LET k$=INKEY$", True), ("PAUSE 0", True), ("PAUSE 2", False), ("PRINT #1;1", False)],
)
def test_only_a_statement_that_wants_the_key_has_seen_it(statement, seen):
    zx = spectrum(f"10 FOR i=1 TO 20: NEXT i: {statement}: STOP")
    zx.run(max_statements=1)
    zx.hold("p")
    zx.resume(max_statements=21)
    assert zx.keys_seen == seen


def test_a_stop_in_the_first_frame_is_not_lost_in_the_run_command():
    class Impatient:
        has_keys = has_viewer = False

        def frame(self):
            zx.stop()
            return 1_000_000

    zx = spectrum("10 GO TO 10")
    zx.attach(Impatient())
    assert zx.run(max_seconds=60).seconds < 1
