"""Which words are keywords and which are names."""

import re

import pytest

from zxbasic.errors import ListingError
from zxbasic.formats import characters, tokenise
from zxbasic.language.keywords import CODES
from zxbasic.language.parser import check_line
from zxbasic.source.listing import read_typed


def typed(text):
    """The codes of a line in which each keyword is marked, as in `[PRINT]a`."""
    return re.sub(r"\[(.*?)\]", lambda word: chr(CODES[word[1]]), text).encode("latin-1")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('Print "to": goto 1: Go  Sub 2: randomise', '[PRINT]"to":[GO TO]1:[GO SUB]2:[RANDOMIZE]'),
        ('def fna(x)=x: open#2,"s": close #2', '[DEF FN]a(x)=x:[OPEN #]2,"s":[CLOSE #]2'),
        ("PRINT a$( TO );a$(1TO)", "[PRINT]a$([TO]);a$(1[TO])"),
        ("DEF FN j$(a$,n)=a$( TO n)", "[DEF FN]j$(a$,n)=a$([TO]n)"),
        ("PRINT 1e5;1E+5;a1e5;BIN 101;bin 0xFF", "[PRINT]1e5;1E+5;a1e5;[BIN]101;255"),
        ("IF a<>b AND a≤b THEN PRINT a×b", "[IF]a[<>]b[AND]a[<=]b[THEN][PRINT]a*b"),
        # Run together
        ("FORI=1TO9STEP2:PRINTI;TAB3;CHR$65:NEXTI", "[FOR]I=1[TO]9[STEP]2:[PRINT]I;[TAB]3;[CHR$]65:[NEXT]I"),
        ("fori=atobstepc", "[FOR]i=a[TO]b[STEP]c"),
        ("IFaANDbTHENPRINTLENa$;INK2;NOTa", "[IF]a[AND]b[THEN][PRINT][LEN]a$;[INK]2;[NOT]a"),
        ("PRINTATn-1,0;ATN1", "[PRINT][AT]n-1,0;[ATN]1"),
        ("INPUT INKi;a: PRINT INKi;a", "[INPUT][INK]i;a:[PRINT][INK]i;a"),
        # Names that hold keywords
        ("let t=1: let cost=2: print cost;length;score", "[LET]t=1:[LET]cost=2:[PRINT]cost;length;score"),
        ("LET t=1: PRINT cost;VALUE;TOTAL", "[LET]t=1:[PRINT]cost;VALUE;TOTAL"),
        ("LET INK2=5: PRINT INK2;INK 2;1", "[LET]INK2=5:[PRINT]INK2;[INK]2;1"),
        ("LET High Score=5", "[LET]HighScore=5"),
        ("LET hit or miss=1: PRINT hit or miss", "[LET]hitormiss=1:[PRINT]hitormiss"),
        ("LET ago=1: FOR i=ago TO 5", "[LET]ago=1:[FOR]i=ago[TO]5"),
        # Names that are keywords
        ("PAPER PAPER", "[PAPER]PAPER"),
        ("PRINT line", "[PRINT]line"),
        ("LET pi=3: PRINT pi;PI", "[LET]pi=3:[PRINT]pi;[PI]"),
        ("let ink=2: print ink ink;ink 2;ink", "[LET]ink=2:[PRINT][INK]ink;[INK]2;ink"),
        ("let to=1: let step=2: for i=to to 9 step step", "[LET]to=1:[LET]step=2:[FOR]i=to[TO]9[STEP]step"),
        ('let val=3: print val+1;val "3"', '[LET]val=3:[PRINT]val+1;[VAL]"3"'),
        ("READ ink,data: POKE ink,data", "[READ]ink,data:[POKE]ink,data"),
        ("INPUT PI;a: PRINT PI", "[INPUT][PI];a:[PRINT][PI]"),
        # REM
        ("LET rem=5: PRINT rem: REM  print it ", "[LET]rem=5:[PRINT]rem:[REM] print it "),
        ("REM = a note", "[REM]= a note"),
        ('IF a THENREM "x', '[IF]a[THEN][REM]"x'),
        ("REMx=1", "[REM]x=1"),
        # Quotes
        ("PRINT “it’s”", '[PRINT]"it\'s"'),
        ('PRINT "say “hi”"', '[PRINT]"say ""hi"""'),
    ],
)
def test_reading(text, expected):
    assert read_typed(text).entries == [(None, check_line(typed(expected)))]


@pytest.mark.parametrize(
    ("text", "column"),
    [
        ("10 PLOT 2,10,10", 13),
        ("10 a=1", 4),
        ("10 remainder=5", 4),
        ("10 IF 1 THEN 20", 14),
        ("10 IF1THEN20", 11),
        ("10 GO TO 1: NEXT", 17),
        ("10 PRINT LEN", 13),
        ("10 PRINT a PRINT b", 12),
        ("10 print a print b", 12),
        (r'10 PRINT "\a\{17}£" 1', 21),
        ("10 LET café=1", 11),
        (r"10 PRINT \{999}", 10),
        ("  10000 STOP", 3),
    ],
)
def test_a_mistake_has_its_column(text, column):
    with pytest.raises(ListingError) as caught:
        read_typed("5 CLS\n" + text, "game.bas")
    error = caught.value
    assert (error.file, error.line, error.column, error.text) == ("game.bas", 2, column, text)


def test_typed_lines_are_stored_deleted_or_direct():
    entries = read_typed("10 CLS\n\n# note\nSTOP\n10\n").entries
    assert entries == [(10, typed("[CLS]")), (None, typed("[STOP]")), (10, b"")]


def test_a_variable_that_exists_already_is_a_name():
    assert read_typed("print pi").entries[0].body == typed("[PRINT][PI]")
    assert read_typed("print pi", names=["pi"]).entries[0].body == typed("[PRINT]pi")


@pytest.mark.parametrize(
    ("text", "warning"),
    [
        ("LET t=1: PRINT COST", "COST was read as COS T"),
        ("letter=5", "letter was read as let ter"),
        ("REMARKABLE", "REMARKABLE was read as REM"),
        ("PRINT a MOD b", "MOD is not a keyword"),
        ("print a mod b", "mod is not a keyword"),
        ("GOTOO 10", "GOTOO 10 was read as GOTO O10"),
        ("FOR i=1 too 1e6", "too 1e6 was read as to o1e6"),
        ('PRINT "café"', "no 'é', so it became 'e'"),
        (r'PRINT "\x"', r"\x is not an escape"),
        ("#autostart 10", "skipped #autostart"),
    ],
)
def test_a_guess_gets_a_warning(text, warning):
    (message,) = read_typed(text).warnings
    assert message.startswith("<text>:1: ")
    assert warning in message


@pytest.mark.parametrize(
    "text", ["IF mod THEN STOP", "FOR i=a TO div STEP 2", "LET a mod b=1: PRINT a mod b"]
)
def test_a_name_that_another_basic_reserves_gets_no_warning(text):
    assert read_typed(text).warnings == []


@pytest.mark.parametrize("text", ["PRINT INK", "print 1+int", "PRINT ATTR 1,2", "INPUT LINE"])
def test_a_misplaced_keyword_is_not_taken_apart(text):
    with pytest.raises(ListingError):
        read_typed(text)


def test_answers_are_tokenised_without_checking():
    assert tokenise("2*pi") == typed("2*[PI]")
    assert tokenise("2*pi", names=["pi"]) == b"2*pi"
    assert tokenise("STOP") == typed("[STOP]")
    assert tokenise("1+") == b"1+"


@pytest.mark.parametrize(
    ("text", "codes"),
    [
        (r"\a\U\*\\\@`£©↑^", [144, 164, 127, 92, 64, 96, 96, 127, 94, 94]),
        (r"\  \':\:.▙Ⓐ", [128, 135, 142, 142, 144]),
        (r"\{42}\{0x42}\{010}\#013\157", [42, 66, 8, 13, 157]),
        (r"\{i6p1}\{vivn}\{a1,2}\{t5}", [16, 6, 17, 1, 20, 1, 20, 0, 22, 1, 2, 23, 5, 0]),
        (r"\{GO TO}TO", [236, 84, 79]),
    ],
)
def test_characters(text, codes):
    assert list(characters(text)) == codes


@pytest.mark.parametrize("line", ["BORDER BORDER -1", "PAUSE PAUSE + 5", "INK INK (2)", "PAPER PAPER 3"])
def test_a_keyword_typed_twice_before_its_operand_is_refused(line):
    with pytest.raises(ListingError):
        read_typed(line)


def test_a_variable_with_a_keywords_name_may_begin_its_operand_once_assigned():
    assert len(read_typed("LET INK=3: INK INK - 1").entries) == 1
