"""Time on the Spectrum's clock, against the ROM's own."""

import pytest

from benchmarks.timing.compare import PROGRAMS, in_play, to_the_end

LONG_STRING = f'LET a$="{"x" * 300}"'
CROWD = ": ".join(f"LET position{letter}=0" for letter in "abcdefghij")
PADDING = "\n".join(f"{number} REM" for number in range(2, 90))

WORK = {
    "nothing": ("REM", "REM"),
    "small integers": ("LET x=0", "LET x=x+i*3-7"),
    "floating point": ("LET x=.3", "LET x=x*1.01+i/7"),
    "INT of a negative number": ("REM", "LET x=INT (-i/7)"),
    "functions": ("REM", "LET x=SQR i+SIN i+i^3"),
    "functions of zero": ("LET z=0", "LET x=SQR z+SIN z+z^3"),
    "arrays": ("DIM a(50,3)", "LET a(i,2)=a(i,1)"),
    "long names that begin alike": (CROWD, "LET positionj=positioni+1"),
    "a far line": (f"GO TO 100\n{PADDING}\n90 RETURN", "GO SUB 90"),
    "a far DATA": (f"GO TO 100\n{PADDING}\n90 DATA 1", "RESTORE : READ x"),
    "FN": ("DEF FN f(a,b)=a*b", "LET x=FN f(i,2)"),
    "VAL": ("REM", 'LET x=VAL "12.5"+VAL "i*200"'),
    "moving strings": (LONG_STRING, "LET a$=a$(2 TO )+a$(1)"),
    "moving strings in high memory": (f"DIM z(2000): {LONG_STRING}", "LET a$=a$(2 TO )+a$(1)"),
    "comparing long strings": (f"{LONG_STRING}: LET b$=a$", "LET x=a$=b$"),
    "a low stack": ("CLEAR 30000", "LET x=i*2"),
    "printing numbers": ("REM", "PRINT AT 0,0;i;1/i;i*1e10"),
    "scrolling": ("REM", 'PRINT "a line of text"'),
    "CLS": ("REM", "CLS"),
    "INPUT": ("REM", 'INPUT "Name? ";n$'),
    "lines": ("REM", "PLOT 200,100: DRAW -i*1.5,-i"),
    "curves": ("REM", "CIRCLE 128,88,i: DRAW -20,-20,1"),
    "short notes": ("REM", "BEEP .01,i-25"),
    "machine code": ("REM", "LET x=USR 3582"),
}


@pytest.mark.parametrize(("before", "body"), WORK.values(), ids=WORK)
def test_each_kind_of_work_takes_the_roms_time(before, body):
    times = to_the_end(f"1 {before}\n100 FOR i=1 TO 50\n110 {body}\n120 NEXT i")
    assert abs(times.error) < 0.05


@pytest.mark.parametrize("name", ["bat", "calendar", "gauss", "words"])
def test_whole_programs_take_the_roms_time(name):
    assert abs(to_the_end((PROGRAMS / f"{name}.bas").read_text("utf-8")).error) < 0.05


def test_a_game_under_keys_takes_the_roms_time():
    times = in_play(PROGRAMS.parents[1] / "programs" / "moon.bas", statements=1200)
    assert times.rom_seconds > 5
    assert abs(times.error) < 0.05
