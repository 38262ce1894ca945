import pytest

import zxbasic
from zxbasic.tools.profile import profile

PROGRAM = """
10 FOR i=1 TO 20
20 LET a=SIN i: LET b=1
30 IF i>15 THEN GO SUB 100
40 NEXT i
50 STOP
60 PRINT "never"
100 RETURN
"""


def machine(listing):
    zx = zxbasic.Spectrum()
    zx.enter(listing)
    return zx


def test_counts_are_exact_and_the_slowest_line_comes_first():
    lines = profile(machine(PROGRAM)).lines
    assert {cost.line: (cost.passes, cost.statements) for cost in lines} == {
        10: (1, 1),
        20: (20, 40),
        30: (20, 25),
        40: (20, 20),
        50: (1, 1),
        100: (5, 5),
    }
    assert (lines[0].line, lines[0].text) == (20, "LET a=SIN i: LET b=1")
    assert [cost.seconds for cost in lines] == sorted((cost.seconds for cost in lines), reverse=True)


def test_the_lines_share_out_the_time_of_a_plain_run():
    zx = machine(PROGRAM)
    measured = profile(zx)
    assert measured.seconds == pytest.approx(machine(PROGRAM).run().seconds, rel=0.01)
    assert str(measured.result.report) == "9 STOP statement, 50:1"
    assert zx.tracer is None


def test_a_wait_belongs_to_its_own_line():
    seconds = {cost.line: cost.seconds for cost in profile(machine("10 REM\n20 PAUSE 100\n30 REM")).lines}
    assert seconds[20] == pytest.approx(2, abs=0.05)
    assert seconds[10] + seconds[30] < 0.01


def test_an_endless_program_is_cut_off():
    measured = profile(machine("10 GO TO 10"), max_seconds=3)
    assert measured.result.status == "limit"
    assert measured.seconds == pytest.approx(3, abs=0.05)


def test_the_table_keeps_to_its_rows_and_width():
    rows = profile(machine(PROGRAM)).table(top=1, width=60).splitlines()
    assert [row.split()[0] for row in rows] == ["line", "20", "total"]
    assert rows[1].endswith("...")
    assert max(map(len, rows)) == 60
    assert rows[-1].split()[-1] == "92"


def test_no_program_gives_an_empty_table():
    assert str(profile(zxbasic.Spectrum())).splitlines()[1].split() == ["total", "0.000", "0"]


def test_totals_for_labels_and_subroutines():
    zx = zxbasic.Spectrum()
    zx.load_bytes(
        b"""PAUSE 50
        @main: GO SUB @outer: GO SUB @outer: LET d=3: GO SUB @deep: STOP
        @outer: PAUSE 100: GO SUB @inner
        RETURN
        @inner: PAUSE 200: RETURN
        @deep: PAUSE 50: LET d=d-1: IF d THEN GO SUB @deep
        STOP"""
    )
    measured = profile(zx)
    labels = [(cost.name, round(cost.seconds)) for cost in measured.labels]
    assert labels == [("inner", 8), ("outer", 4), ("deep", 3), (None, 1), ("main", 0)]
    subroutines = [(s.label, s.calls, round(s.seconds), round(s.own_seconds)) for s in measured.subroutines]
    assert subroutines == [("outer", 2, 12, 4), ("inner", 2, 8, 8), ("deep", 3, 3, 3)]
    assert measured.lines[1].text == "@outer: PAUSE 100: GO SUB @inner"
    assert [table.splitlines()[1].split()[-1] for table in measured.tables().split("\n\n")[1:]] == [
        "@inner",
        "@outer",
    ]
