"""The syntax check accepts what the ROM's editor accepts, and stores the same bytes."""

import random

import pytest

from tests.language.editor import Editor
from tests.language.typing_in import typed
from zxbasic.language.hidden import blank_slots
from zxbasic.language.lines import split_statements
from zxbasic.language.parser import check_line
from zxbasic.language.syntax_error import BadSyntax

ACCEPTED = [
    *("CAT", 'FORMAT "a"', 'MOVE "a",b$', "ERASE a$", 'OPEN #4,"s"', "CLOSE #4", "COPY:NEW:CLS:STOP"),
    *("RUN", "RUN 1", "CLEAR 3e4", "RESTORE", "RANDOMIZE USR a$", "RETURN:CONTINUE", "GO SUB a:GO TO 1"),
    *("BEEP .1,-2", "POKE 1,2:OUT 3,4", "BORDER 1:PAUSE 0", "INK 1:OVER NOT a", "::", 'REM 1:"'),
    *("LIST", "LLIST 3", "LIST #1", "LIST #1;2", "LIST #1,2"),
    *('SAVE "a" LINE 1', "SAVE a$ CODE 1,2", 'SAVE "a" DATA a()', 'LOAD "" DATA a$()', 'LOAD "" CODE'),
    *('LOAD "" CODE 1', 'VERIFY "" SCREEN$', 'MERGE ""', "LOAD CHR$ CODE a$ CODE CODE a$"),
    *("PLOT INK 1;OVER 1,2,3", "DRAW 1,2", "DRAW INK 1;1,2,PI", "CIRCLE PAPER 1,1,2,3"),
    *("PRINT", "PRINT ;,'", "LPRINT #2;AT 1,2;TAB 3'INK 4,a", 'PRINT "a""b";""""', "PRINT INKEY$ #1+a$"),
    *("INPUT ;", "INPUT ()", "INPUT (a;b$,),LINE a$(1);AT 1,2;#1;b(1)", 'INPUT +a;-a;"a"+a$;LEN a$'),
    *("LET a$()=b$()", "LET a$(1,)=b$(1,TO)", "LET a$(1)(2 TO)=b$(TO 2)(1)", 'LET a $="a"(1)'),
    *("LET my score 2=a b", "LET a(1,2)=a", "PRINT (a$)(1);INKEY$(1);SCREEN$(1,2)(1);FN a$()(1)"),
    *("PRINT 1+NOT 0+1", "PRINT 2^-1*4", "PRINT --+-1", "PRINT a$ AND a;a$<=b$;a$=b$=1", "PRINT USR a$"),
    *("PRINT POINT(1,2)+ATTR(1,2)*RND", "PRINT VAL$ STR$ VAL a$", 'PRINT FN a(1,"b")'),
    *("PRINT BIN", "PRINT BIN 1 0 1 ", "PRINT 1.;.5;1.e1;1e+ 2;1. 2 3 e -1 ;65536;1e38", "PRINT 1 ;2"),
    *("IF a THEN", "IF a THEN IF b THEN REM", "FOR i=1 TO 2", "FOR I=1 TO 2 STEP -1:NEXT I"),
    *("DIM a(1,2):DIM a$(3)", "READ a,b$(1 TO),c(2)", 'DATA 1,"a",b', "DEF FN a()=1"),
    *("DEF FN a$( x ,y $ )=y$+STR$ 1", '\x10\x02PRINT\x16\x01:1\x11";a\x141b', ":" * 126),
]
REFUSED = [
    *("CAT 1", "FORMAT 1", 'MOVE "a"', "OPEN #4,5", "CLS 1", "GO TO", 'GO TO "a"', "BEEP 1", "INK 1;"),
    *("LIST #1;", "LIST 1,2", 'LOAD "" LINE 1', 'SAVE "a" CODE', 'SAVE "a" CODE 1', 'MERGE "" CODE'),
    *('SAVE "a" DATA a', 'SAVE "a" DATA a(1)', 'SAVE "a" DATA ab()', 'MERGE "" DATA a()', "GO TO 1)"),
    *("PLOT 1,2,3", "PLOT INK 1'2,3", "CIRCLE 1,2", "PLOT AT 1,2;3,4"),
    *('PRINT "a""', 'PRINT "a"b', "PRINT )", "PRINT LINE a$", "INPUT", "INPUT a+1", "INPUT (a)+1"),
    *("INPUT LINE a", "LET a()=1", "LET a(1 TO 2)=1", "LET a(1,)=1", "LET ab$=a$", "LET ab(1)=1", "a=1"),
    *(
        "LET a=a$",
        "LET a$=1",
        "PRINT a$*2",
        "PRINT a$ OR 1",
        "PRINT 1 AND a$",
        "PRINT a$ AND a$",
        "PRINT -a$",
    ),
    *("PRINT LEN 1", "PRINT SIN a$", "PRINT a$(1 TO 2,3)", 'PRINT "a"(1,2)', "PRINT (1)(1)", "PRINT FN a"),
    *("PRINT .", "PRINT 1e", "PRINT 1 2", "PRINT 1 e2", "PRINT 1e1 0", "PRINT 2e38", "PRINT BIN 2"),
    *("PRINT BIN 1" + "0" * 16, "IF a$ THEN", "IF a", "FOR ab=1 TO 2", "FOR a$=1 TO 2", "NEXT", "NEXT a(1)"),
    *("DIM a", "DIM a$(1 TO 2)", "DIM a$()", "READ 1", "DATA", "DATA 1,", "DEF FN a(x)=a$", "DEF FN a(xy)=1"),
    *("DEF FN a=1", "PRINT \x90", ":" * 127, "PRINT a(" + "1," * 255 + "1)"),
]
PIECES = [
    *(bytes([code]) for code in (*range(165, 256), *b"(),;'#$\"=+-*/^<:.e 10ab" * 4, 6, 144)),
    *(b"a$", b'"x"', b"()", b"\x10\x02", b"\x16\x01:"),
]


@pytest.fixture(scope="module")
def editor():
    return Editor()


def checked(line):
    try:
        return check_line(line)
    except BadSyntax:
        return None


def comparable(stored):
    """The ROM leaves old bytes in the slots of a DEF FN."""
    return stored and [blank_slots(stored[start:end]) for start, end in split_statements(stored)]


@pytest.mark.parametrize("text", ACCEPTED, ids=ascii)
def test_both_store_the_same(editor, text):
    assert comparable(check_line(typed(text))) == comparable(editor.stored(typed(text)))


@pytest.mark.parametrize("text", REFUSED, ids=lambda text: ascii(text[:30]))
def test_both_refuse(editor, text):
    assert (checked(typed(text)), editor.stored(typed(text))) == (None, None)


def test_both_agree_on_damaged_lines(editor):
    chance = random.Random(48)
    accepted = 0
    for _ in range(8000):
        line = typed(chance.choice(ACCEPTED))
        at = chance.randrange(len(line) + 1)
        line = line[:at] + chance.choice([b"", *chance.sample(PIECES, 4)]) + line[at + chance.randrange(3) :]
        stored = checked(line)
        assert comparable(stored) == comparable(editor.stored(line)), line
        accepted += stored is not None
    assert accepted > 1000


def test_a_bracket_taken_for_an_operator_is_refused(editor):
    """After a long name the ROM can mistake "(" for an operator that has no routine."""
    line = typed("PRINT ab(a$")
    assert (editor.stored(line), checked(line)) == (line, None)
