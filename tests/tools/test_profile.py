import pytest

import zxbasic
from tests.library.machines import spectrum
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


def test_counts_are_exact_and_the_slowest_line_comes_first():
    lines = profile(spectrum(PROGRAM)).lines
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
    zx = spectrum(PROGRAM)
    measured = profile(zx)
    assert measured.seconds == pytest.approx(spectrum(PROGRAM).run().seconds, rel=0.01)
    assert str(measured.result.report) == "9 STOP statement, 50:1"
    assert zx.tracer is None


def test_a_wait_belongs_to_its_own_line():
    seconds = {cost.line: cost.seconds for cost in profile(spectrum("10 REM\n20 PAUSE 100\n30 REM")).lines}
    assert seconds[20] == pytest.approx(2, abs=0.05)
    assert seconds[10] + seconds[30] < 0.01


def test_an_endless_program_is_cut_off():
    measured = profile(spectrum("10 GO TO 10"), max_seconds=3)
    assert measured.result.status == "limit"
    assert measured.seconds == pytest.approx(3, abs=0.05)


def test_the_table_keeps_to_its_rows_and_width():
    rows = profile(spectrum(PROGRAM)).table(top=1, width=60).splitlines()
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


MIXED = """
10 DEF FN h(x)=x/2: DIM c$(2,3): LET total=0
20 FOR i=1 TO 6: READ n: RESTORE: LET total=total+FN h(n)+VAL STR$ i: LET c$(1)="ab"+CHR$ 65
30 INPUT k: PRINT total;c$(1): BEEP .01,RND: PAUSE 2: CIRCLE 50,50,k: RANDOMIZE USR 7962: NEXT i
40 DATA 7
"""


@pytest.mark.parametrize("model", ["48", "128"])
@pytest.mark.parametrize("start", [0, 0.7, 1.9])
def test_a_profile_changes_nothing_and_its_causes_add_up(model, start):
    zx, plain = (zxbasic.Spectrum(["3"] * 6, model=model) for _ in range(2))
    zx.enter(MIXED), plain.enter(MIXED)
    measured = profile(zx, max_seconds=3, from_seconds=start)
    assert (zx.resume(), bytes(zx.memory)) == (plain.run(), bytes(plain.memory))
    for cost in measured.statements:
        assert sum(cost.causes.values()) == pytest.approx(cost.seconds, abs=1e-4)


def test_no_tally_outlives_a_profile():
    zx = zxbasic.Spectrum(["3"] * 12)
    zx.enter(MIXED)
    profile(zx)
    zx.enter("GO TO 20")
    assert type(zx._parts.clock.work) is float


@pytest.mark.parametrize(
    ("statement", "cause"),
    [
        ("PAUSE 9", "waiting"),
        ("BEEP .5,0", "sound"),
        ('PLAY "c"', "sound"),
        ("LET a=SQR 2", "arithmetic"),
        ('LET a$="abc"+"def"(2 TO )', "strings"),
        ('LET a=SCREEN$ (0,0)=""', "keys and PEEKs"),
        ("DIM a(2,2,2)", "arrays"),
        ("RANDOMIZE USR 3435", "machine code"),
    ],
)
def test_the_main_cause_of_a_statement(statement, cause):
    (cost,) = profile(spectrum(f"10 {statement}")).statements
    assert cost.why.startswith(cause)


def test_variables_that_were_made_before_the_profile_are_still_found_as_such():
    zx = spectrum("10 LET z=z+1")
    zx.enter(": ".join(f"LET {name}=0" for name in "abcdefghijklmnopqrstuvwxyz"))
    zx.autostart = 10
    assert profile(zx).statements[0].why.startswith("finding variables 7")


def test_a_statement_is_given_with_its_file_and_row(tmp_path):
    (tmp_path / "main.bas").write_text('CLS\n#include "part.bas"\n')
    (tmp_path / "part.bas").write_text("\n@wait: LET a=1: PAUSE 50\n")
    zx = zxbasic.Spectrum()
    zx.load(tmp_path / "main.bas")
    assert " 1  part.bas:2  12:2  PAUSE 50\n" in profile(zx).summary()


def test_machine_code_is_timed_by_label():
    zx = spectrum(
        """10 FOR i=1 TO 100: RANDOMIZE USR @go: NEXT i
        #asm 60000
        go:     ld b,200
        long:   djnz long
                ld b,50
        short:  djnz short
                ret
        #endasm"""
    )
    measured = profile(zx)
    t_states = {cost.name: cost.seconds * 3_500_000 / 100 for cost in measured.routines}
    assert t_states["@long"] == pytest.approx(200 * 13, rel=0.03)
    assert t_states["@short"] == pytest.approx(50 * 13, rel=0.1)
    assert sum(cost.seconds for cost in measured.routines) == pytest.approx(measured.causes["machine code"])
    assert "machine code\n" in measured.summary()
