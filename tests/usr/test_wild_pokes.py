"""No POKE or USR, however wild, brings a traceback, or a hang that the limits do not end."""

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

import zxbasic

pytestmark = pytest.mark.filterwarnings("ignore::zxbasic.ZXBasicWarning")

SETTING = """
1 LET x=1: LET a$="abc": DIM b(3): DIM c$(2,3): FOR i=1 TO 2: GO SUB 10: STOP
900 GO TO 10
910 DEF FN f(x,s$)=x+LEN s$+USR 82: DATA 1,"a": RETURN
"""
STATEMENTS = [
    'PRINT AT 5,5;INK 2;a$;TAB 20;CHR$ 8;CHR$ 144,1/3\'"end"',
    "FOR j=1 TO 25: PRINT j: NEXT j",
    'PRINT #0;"low": LPRINT x: LIST 900: COPY',
    "INPUT x;LINE a$",
    "PLOT 9,9: DRAW 20,20,1: PRINT SCREEN$ (0,0);POINT (1,1)",
    'LET a$=a$+"x": LET b(2)=FN f(x,a$): LET c$(2)=VAL$ "a$"',
    "DIM b(5): READ x,a$",
    "GO SUB 910: NEXT i",
    'SAVE "a": MERGE "a"',
    'SAVE "a" CODE 0,900: LOAD "a" CODE 23500',
    "BEEP .01,1: PAUSE 2: CLS",
    *("CLEAR", "RETURN", "CONTINUE", "STOP"),
]

addresses = st.one_of(
    st.integers(23552, 23755),  # system variables and channels
    st.integers(23755, 24200),  # the program
    st.integers(0, 90).map("PEEK 23627+256*PEEK 23628+{}".format),  # the variables
    st.integers(65350, 65367),  # the GO SUB stack
)
pokes = st.builds("POKE {},{}".format, addresses, st.integers(0, 255))
calls = st.integers(1, 65535).map("RANDOMIZE USR {}".format)


@example(["POKE 23568,0", "STOP"])
@settings(max_examples=120, deadline=None)
@given(st.lists(pokes | calls | st.sampled_from(STATEMENTS), min_size=4, max_size=9))
def test_the_machine_survives(statements):
    zx = zxbasic.Spectrum(inputs=["1"] * 9, skip_waits=True)
    zx.enter(SETTING + "\n".join(f"{number} {text}" for number, text in enumerate(statements, 10)))
    results = [zx.run(max_statements=200, max_seconds=0.5), zx.enter("PRINT 1", max_seconds=0.2)]
    assert all((result.report is not None) == (result.status == "finished") for result in results)
    assert all(result.seconds < 60 for result in results)
    assert len(zx.memory[:]) == 65536
    assert len(zx.screen_text()) == 24
