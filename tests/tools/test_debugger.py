import pytest

from tests.library.machines import debugging
from zxbasic.errors import ZXBasicError
from zxbasic.tools.debugger import Debugger, Stop

PROGRAM = """
10 LET total=0
20 FOR i=1 TO 5: GO SUB 100: NEXT i
30 PRINT total: GO TO 999
100 GO SUB 200: LET total=total+d: RETURN
200 LET d=2*i: RETURN
999 REM the end
"""


def places(debugger, action, count):
    return [action() and debugger.place for _ in range(count)]


def test_a_breakpoint_stops_before_its_statement_each_time():
    debugger = debugging(PROGRAM)
    debugger.break_at(100, 2)
    assert debugger.run().status == "limit"
    assert (debugger.stop, debugger.look("total")) == (Stop("breakpoint", 100, 2), 0)
    debugger.resume()
    assert debugger.look("total") == 2
    debugger.breakpoints.clear()
    result = debugger.resume()
    assert (result.output, debugger.stop, debugger.place) == ("30\n", None, None)


def test_a_condition_chooses_the_pass():
    debugger = debugging(PROGRAM)
    debugger.break_at(200, condition="i=4")
    debugger.run()
    assert (debugger.look("i"), debugger.stack) == (4, [(20, 2), (100, 1)])
    assert debugger.resume().status == "finished"


def test_a_condition_that_fails_stops_with_its_report():
    debugger = debugging(PROGRAM)
    debugger.break_at(200, condition="totl>1")
    debugger.run()
    assert debugger.stop.error.code == "2"


def test_a_condition_with_no_line_stops_only_as_it_becomes_true():
    debugger = debugging(PROGRAM)
    debugger.break_when("total>5")
    debugger.run()
    assert (debugger.stop, debugger.look("total")) == (Stop("condition", 100, 3, "total>5"), 6)
    assert debugger.resume().status == "finished"


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ((15,), ZXBasicError, "no line 15"),
        ((10, 2), ZXBasicError, "no statement 2"),
        ((10, 0), ZXBasicError, "no statement 0"),
        ((10, 1, "1+"), ZXBasicError, "not an expression"),
        ((10, 1, '"a"'), ZXBasicError, "must give a number"),
        ((10, 1, "a$"), ZXBasicError, "must give a number"),
    ],
)
def test_an_unsound_breakpoint_is_refused(arguments, error, message):
    debugger = debugging(PROGRAM)
    with pytest.raises(error, match=message):
        debugger.break_at(*arguments)
    assert not debugger.breakpoints


def test_step_starts_the_program_and_goes_into_subroutines():
    debugger = debugging(PROGRAM)
    assert places(debugger, debugger.step, 5) == [(10, 1), (20, 1), (20, 2), (100, 1), (200, 1)]
    assert places(debugger, debugger.step_out, 2) == [(100, 2), (20, 3)]
    with pytest.raises(ZXBasicError, match="not in a subroutine"):
        debugger.step_out()


def test_step_over_passes_a_subroutine_but_not_a_breakpoint_in_it():
    debugger = debugging(PROGRAM)
    assert places(debugger, debugger.step_over, 5) == [(10, 1), (20, 1), (20, 2), (20, 3), (20, 2)]
    debugger.break_at(200)
    assert places(debugger, debugger.step_over, 1) == [(200, 1)]


def test_step_goes_on_after_stop_and_after_a_mended_error():
    debugger = debugging("10 STOP\n20 PRINT a: PRINT 2")
    debugger.run()
    assert debugger.place == (20, 1)
    assert debugger.step().report.code == "2"
    debugger.enter("LET a=1")
    assert (debugger.step().output, debugger.place) == ("1\n", (20, 2))


@pytest.mark.parametrize("carry_on", [Debugger.resume, lambda debugger: debugger.enter("continue")])
def test_direct_commands_at_a_stop_keep_the_place_even_if_they_fail(carry_on):
    debugger = debugging(PROGRAM)
    debugger.break_at(200, condition="i=5")
    debugger.run()
    debugger.enter("LET total=100")
    assert debugger.enter("PRINT nothing").report.code == "2"
    assert debugger.place == (200, 1)
    assert carry_on(debugger).output == "110\n"


def test_run_stops_again_at_the_breakpoint_where_it_stood():
    debugger = debugging(PROGRAM)
    debugger.break_at(10)
    for _ in range(2):
        assert debugger.enter("RUN").status == "limit"
        assert debugger.place == (10, 1)


def test_a_line_can_be_mended_at_a_stop():
    debugger = debugging(PROGRAM)
    debugger.break_at(30)
    debugger.run()
    assert debugger.enter("30 PRINT -total: STOP") is None
    assert debugger.resume().output == "-30\n"


def test_a_breakpoint_on_input_does_not_ask_twice():
    debugger = debugging("10 INPUT a\n20 PRINT a")
    debugger.break_at(10)
    debugger.run()
    assert debugger.resume().status == "waiting"
    debugger.zx.answer("7")
    assert debugger.resume().output == "7\n"


def test_the_trace_has_each_statement_once_even_across_stops():
    debugger = debugging("10 LET a=1: IF a THEN GO TO 30\n20 STOP\n30 REM")
    seen = []
    debugger.trace = lambda *place: seen.append(place)
    debugger.break_at(10, 2)
    debugger.break_at(30)
    debugger.run()
    debugger.resume()
    debugger.enter("PRINT a")
    debugger.resume()
    assert seen == [(10, 1), (10, 2), (10, 3), (30, 1)]


def test_watches_give_values_or_reports():
    debugger = debugging(PROGRAM)
    for expression in ("total", "STR$ i", "1/0", "total"):
        debugger.watch(expression)
    debugger.run()
    total, text, report = debugger.watched().values()
    assert (total, text, report.code) == (30, "6", "6")


def test_looking_leaves_no_trace_in_memory_or_on_the_clock():
    listing = "10 FOR i=1 TO 50: PRINT INT (RND*10);: NEXT i: PRINT PEEK 23672"
    plain, debugger = debugging(listing).zx, debugging(listing)
    debugger.break_at(10, 2, "RND>2")
    debugger.break_when("SIN RND/0")
    debugger.break_when("LEN STR$ missing")
    expected, result = plain.run(), debugger.run()
    assert result.output == expected.output
    assert result.seconds == pytest.approx(expected.seconds, abs=1e-6)
    assert debugger.zx.memory[0:65536] == plain.memory[0:65536]


@pytest.mark.parametrize("expression", ["USR 0", "FN u()"])
def test_looking_never_calls_machine_code(expression):
    debugger = debugging("10 DEF FN u()=USR 0")
    with pytest.raises(ZXBasicError, match="cannot look at USR"):
        debugger.look(expression)
    assert debugger.look('USR "a"') == 65368
    assert list(debugger.zx.lines) == [10]


def test_the_machine_is_traced_only_while_there_is_something_to_look_for():
    debugger = debugging(PROGRAM)
    tracers = set()
    debugger.zx.observer = lambda statement: tracers.add(debugger.zx.tracer)
    debugger.watch("total")
    debugger.run()
    assert tracers == {None}
    debugger.break_at(30)
    debugger.run()
    assert debugger.zx.tracer is None
