"""Entering a program, running it, and the ways in which a run ends."""

import math
from itertools import pairwise
from string import ascii_lowercase

import pytest

import zxbasic
from tests.library.machines import rows, spectrum
from tests.rom.machine import Machine
from zxbasic import ListingError, Report, Spectrum, ZXBasicWarning
from zxbasic import sysvars as sv
from zxbasic.language import ast


def test_one_call_runs_a_program():
    result = zxbasic.run("10 INPUT n: PRINT n*n", inputs=["12"], max_seconds=60)
    assert (result.status, result.output, str(result.report)) == ("finished", "144\n", "0 OK, 10:2")
    assert result.report == Report("0", "OK", 10, 2)
    assert 0 < result.seconds < 1


def test_text_without_line_numbers_is_direct_commands():
    result = zxbasic.run("LET a=2\nPRINT a\nPRINT a*3: STOP")
    assert (result.output, str(result.report)) == ("2\n6\n", "9 STOP statement, 0:2")


def test_no_program_at_all_is_ok():
    assert str(zxbasic.run("").report) == "0 OK, 0:1"


def test_an_error_is_a_result_and_is_on_the_lower_screen():
    zx = spectrum("10 PRINT 1/0")
    assert zx.run().status == "finished"
    assert rows(zx)[23] == "6 Number too big, 10:1"


@pytest.mark.parametrize(
    ("statement", "status"),
    [
        ("GO TO 10", "limit"),
        ("INPUT a", "waiting"),
        ("PAUSE 0", "waiting"),
        ('LOAD ""', "waiting"),
        ("NEW", "reset"),
        ("RANDOMIZE USR 0", "reset"),
    ],
)
def test_other_statuses_have_no_report(statement, status):
    result = zxbasic.run(f"10 {statement}", max_statements=50)
    assert (result.status, result.report) == (status, None)


def test_a_machine_is_usable_after_new():
    zx = spectrum("10 LET a=1: NEW")
    zx.run()
    assert (zx.lines, dict(zx.variables)) == ({}, {})
    zx.enter("10 PRINT 2")
    assert zx.run().output == "2\n"


def test_lines_are_sorted_replaced_and_deleted():
    zx = spectrum("30 PRINT 3\n10 PRINT 1\n20 PRINT 2")
    zx.enter("20\n10 PRINT 9")
    assert list(zx.lines) == [10, 30]
    assert zx.run().output == "9\n3\n"


def test_spaces_are_dropped_and_escapes_understood():
    zx = spectrum('10 PRINT   "\\a \\:.\\{17}" ;  a\n20 REM  b  c')
    assert zx.lines == {10: b'\xf5"\x90 \x8e\x11";a', 20: b"\xea b  c"}


def test_a_bad_line_changes_nothing():
    zx = spectrum("10 PRINT 1")
    before = bytes(zx.memory)
    with pytest.raises(ListingError) as caught:
        zx.enter("10 PRINT 2\nLET a=1\n30 PRINT (")
    assert (caught.value.line, caught.value.column) == (3, 11)
    assert caught.value.cause
    assert bytes(zx.memory) == before


def test_the_listing_loads_back_to_the_same_bytes():
    zx = spectrum('10 PRINT "\\a\\{16}\\{2}£";1.50: REM x\n20 DEF FN f(x)=x')
    assert spectrum(zx.listing()).lines == zx.lines


def test_replacing_lines_keeps_the_variables():
    zx = spectrum("10 PRINT a\nLET a=7")
    zx.replace_lines({50: zx.lines[10]})
    result = zx.enter("GO TO 1")
    assert (result.output, result.report.line) == ("7\n", 50)


def test_parse_gives_each_line_its_statements():
    tree = zxbasic.parse("10 GO TO n: STOP\n20 NEXT i")
    assert tree == {
        10: [ast.Command("GO TO", (ast.Variable("n"),)), ast.Command("STOP", ())],
        20: [ast.Next("i")],
    }
    with pytest.raises(ListingError):
        zxbasic.parse("10 GO TO")


@pytest.mark.parametrize(
    ("listing", "count"),
    [
        ("10 IF 1 THEN PRINT", 2),
        ("10 IF 0 THEN PRINT", 1),
        ("10 REM\n20 DATA 1: DEF FN f()=1", 3),
        ("10 ::PRINT ::\n20 :", 1),
        ("10 FOR i=1 TO 5000: NEXT i", 5001),
    ],
)
def test_statements_count_as_the_rom_dispatches_them(listing, count):
    assert zxbasic.run(listing).statements == count


@pytest.mark.parametrize("limit", [0, 1, 2, 7, 1000, 4321])
def test_a_limit_stops_where_the_rom_has_got_to(limit):
    listing = "10 LET n=0\n20 FOR i=1 TO 9: IF i>4 THEN GO SUB 50\n30 NEXT i:: GO TO 20\n50 LET n=n+i: RETURN"
    zx, rom = spectrum(listing), Machine()
    rom.enter(listing)
    rom.run(max_statements=limit)
    assert zx.run(max_statements=limit).statements == limit
    assert zx.memory[rom.word(sv.VARS) : rom.word(sv.E_LINE)] == rom.area(sv.VARS, sv.E_LINE)
    assert zx.position == (rom.word(sv.PPC), rom.memory[sv.SUBPPC])


def test_limits_count_from_each_call():
    zx = spectrum("10 LET n=0\n20 LET n=n+1: GO TO 20")
    zx.run(max_statements=11)
    assert zx.resume(max_statements=20).statements == 31
    assert zx.variables["n"] == 15
    began = zx.seconds
    assert zx.resume(max_seconds=30).status == "limit"
    assert 30 <= zx.seconds - began < 30.01


@pytest.mark.parametrize("limits", [{"max_statements": 1}, {"max_statements": 97}, {"max_seconds": 0.3}])
def test_a_run_in_pieces_ends_as_a_whole_one_does(limits):
    listing = "10 FOR i=1 TO 400: PLOT RND*255,i/3: LET a$=STR$ i: NEXT i: PAUSE 60: BEEP .5,0: PRINT a$"
    whole, pieces = spectrum(listing), spectrum(listing)
    expected, result = whole.run(), pieces.run(**limits)
    while result.status == "limit":
        result = pieces.resume(**limits)
    assert result == expected._replace(seconds=pytest.approx(expected.seconds))
    assert (pieces.display, dict(pieces.variables)) == (whole.display, dict(whole.variables))


def test_a_time_limit_falls_inside_a_pause():
    zx = spectrum("10 PAUSE 500")
    assert zx.run(max_seconds=1).seconds == pytest.approx(1, abs=0.03)
    assert zx.resume().seconds == pytest.approx(10, abs=0.05)


@pytest.mark.parametrize("limits", [{"max_statements": -1}, {"max_seconds": -1}, {"max_seconds": math.nan}])
def test_a_senseless_limit_is_refused(limits):
    with pytest.raises(ValueError, match="negative"):
        spectrum("10 PRINT").run(**limits)


def test_resuming_a_finished_run_does_nothing():
    zx = spectrum("10 PRINT 1: STOP: PRINT 2")
    assert zx.run() == zx.resume()


def test_each_run_starts_its_own_counts_on_one_clock():
    zx = spectrum("10 PAUSE 50: PRINT 1")
    first, second = zx.run(), zx.run()
    assert (second.output, second.statements) == ("1\n", 2)
    assert second.seconds == pytest.approx(first.seconds, abs=0.03)
    assert zx.seconds > first.seconds + second.seconds


def test_a_program_too_large_gives_report_4():
    listing = "".join(f"{n} REM {'x' * 200}\n" for n in range(1, 250))
    with pytest.warns(ZXBasicWarning, match="do not fit"):
        assert zxbasic.run(listing).report.code == "4"


@pytest.mark.parametrize(
    "listing",
    [
        "10 GO SUB 10",
        "10 DEF FN f(x)=1+FN f(x): PRINT FN f(1)",
        "10 DEF FN f(x)=FN g(x): DEF FN g(x)=FN f(x): PRINT FN f(1)",
        '10 LET a$=CHR$ 176+"a$": PRINT VAL a$',
        '10 LET a$=CHR$ 174+"a$": PRINT VAL$ a$',
    ],
)
def test_endless_recursion_gives_report_4(listing):
    assert zxbasic.run(listing).report.code == "4"


def test_an_expression_that_never_ends_meets_the_time_limit():
    chain = (f"DEF FN {this}()=" + "+".join([f"FN {then}()"] * 3) for this, then in pairwise(ascii_lowercase))
    listing = f"10 PRINT FN a(): DEF FN z()=1: {': '.join(chain)}"
    assert zxbasic.run(listing, max_seconds=1).status == "limit"


def test_direct_commands_take_limits_too():
    assert Spectrum().enter("FOR i=0 TO 1 STEP 0: NEXT i", max_statements=99).status == "limit"
