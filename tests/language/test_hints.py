"""Habits from other BASICs, as people type them."""

import pytest

from tests.language.typing_in import hidden, typed
from zxbasic.errors import ListingError
from zxbasic.language.parser import parse_line
from zxbasic.language.syntax_error import BadSyntax
from zxbasic.source.listing import read_typed

HABITS = {
    "a=1": "begins with LET",
    'IF a THEN n$(2)="x"': "begins with LET",
    "ending=1": "begins with LET",
    "score=score+1": "begins with LET",
    "IF a=1 THEN 100": "THEN GO TO",
    "GO SUB @draw": "label is not defined",
    "IF a=1 GOTO 100": "needs THEN",
    "IF a THEN PRINT 1 ELSE PRINT 2": "no ELSE",
    'IF a THEN PRINT "x" ELSE PRINT 2': "no ELSE",
    "IF a THEN LET b=c ELSE LET b=a": "no ELSE",
    "IF a THEN CLS: ELSE STOP": "no ELSE",
    "END IF": "no END IF",
    "END": "STOP",
    "IF a THEN END": "STOP",
    "WHILE a=1": "loop with FOR",
    "WEND": "loop with FOR",
    "ON x GOTO 10,20": "no ON",
    "LOCATE 1,2": "PRINT AT",
    '? "hello"': "PRINT",
    "' a comment": "REM",
    "PRINT LEFT$(a$,2)": "a$( TO n)",
    "LET b$=MID$(a$,2,3)": "a$(m TO m+n-1)",
    'IF RIGHT$(a$,1)="s" THEN STOP': "LEN a$",
    "PRINT ASC(a$)": "CODE",
    "PLOT c,x,y": "PLOT INK c;x,y",
    "NEXT": "NEXT i",
    "NEXT j,i": "its own NEXT",
    "LET a=INT(RND(1)*6)": "RND takes no argument",
    "IF a==1 THEN STOP": "single =",
    "IF a!=1 THEN STOP": "<>",
    "IF a=>1 THEN STOP": "in that order",
    "a+=1": "LET a=a+1",
    "LET a+=1": "LET a=a+1",
    "PRINT 7 MOD 2": "no MOD",
    "POKE &H4000,1": "hexadecimal",
    "LET a%=1": "no suffix",
    'LET name$="x"': "one letter and $",
    "DIM scores(10)": "array's name",
    "FOR count=1 TO 9": "loop's variable",
    "DIM a(2),b(2)": "its own DIM",
    "DEF FN area(r)=r*r": "function's name",
    "PRINT FN a": "brackets",
    'PRINT "total" t': "put ;",
    "LET a=2(b+1)": "needs its *",
    "PAUSE": "PAUSE 0",
    "LOAD": 'LOAD ""',
}


def hint(text):
    with pytest.raises(ListingError) as raised:
        read_typed(f"10 {text}")
    return raised.value.hint


@pytest.mark.parametrize("text", HABITS)
def test_a_habit_gets_the_sinclair_way(text):
    assert HABITS[text] in hint(text)


@pytest.mark.parametrize("text", ["PRINT (1", 'PRINT "else a=1"+', "LET a=", "POKE 1", "PRINT elsewhere+"])
def test_a_plain_slip_gets_no_hint(text):
    assert hint(text) is None


@pytest.mark.parametrize(
    ("text", "advice"), [("repeat", "loop with FOR"), ("PRINT sqrt(2)", "SQR"), ("PRINT 2**3", "^")]
)
def test_stored_lines_get_hints_too(text, advice):
    with pytest.raises(BadSyntax) as raised:
        parse_line(typed(text.replace("2", "2" + hidden(2))))
    assert advice in raised.value.hint


@pytest.mark.parametrize(
    ("text", "advice"),
    [
        ("cont", "write CONTINUE"),
        ("rand USR 0", "write RANDOMIZE"),
        ("LET x=1 REM one", "put : before it"),
        ("IF a&lt;2 THEN STOP", "HTML"),
        ("DATA hello!", "needs quotes"),
    ],
)
def test_slips_in_typing_and_copying(text, advice):
    assert advice in hint(text)
