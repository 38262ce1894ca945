"""What an editor shows: words, fixes, definitions, references, the outline, completion, hover, signatures."""

import random
from pathlib import Path

import pytest

from zxbasic import Spectrum
from zxbasic.errors import Span
from zxbasic.tools import editing, manual
from zxbasic.tools.check import check_text
from zxbasic.tools.editing import Document, FileText, Place
from zxbasic.tools.editing.graphics import graphics

PROGRAMS = Path(__file__).parents[3] / "programs"


def text_of(document, span):
    return document.file_text(span.file).text_of(span)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("10 FORi=1TO9", "line:10|keyword:FOR|variable:i|number:1|keyword:TO|number:9"),
        ("10 LET high score=1e3", "line:10|keyword:LET|variable:high score|number:1e3"),
        ("10 LET ink=2: INK ink", "line:10|keyword:LET|variable:ink|number:2|keyword:INK|variable:ink"),
        ('10 PRINT "a""\\ab"', 'line:10|keyword:PRINT|string:"a""|escape:\\a|string:b"'),
        ("10 rem GO TO 5", "line:10|keyword:rem|comment: GO TO 5"),
        ("@a: go  to @a", "label:@a|keyword:go  to|label:@a"),
        ('10 GO TO VAL "10"', 'line:10|keyword:GO TO|keyword:VAL|string:"|line:10|string:"'),
        (
            "10 DEF FN f(x)=x+x(y)",
            "line:10|keyword:DEF FN|function:f|parameter:x|parameter:x|array:x|variable:y",
        ),
        (
            "#define W 3\n10 INK W+1",
            "directive:#define|define:W|number:3|line:10|keyword:INK|define:W|number:1",
        ),
        ("# note\n10 IF a THEN 20", "comment:# note|line:10|keyword:IF|variable:a|keyword:THEN|line:20"),
    ],
)
def test_words_are_classified(text, expected):
    document = Document(text)
    words = [word for word in document.words() if word.kind != "operator"]
    assert "|".join(f"{word.kind}:{text_of(document, word.span)}" for word in words) == expected


@pytest.mark.parametrize(
    ("bad", "good"), [("10 a=1", "10 LET a=1"), ("10 IF 1 THEN 10", "10 IF 1 THEN GO TO 10")]
)
def test_a_fix_mends_its_mistake(bad, good):
    document = Document(f"5 CLS\n{bad}")
    assert document.fixes(Span("<text>", 1, 1, 1, 1)) == []
    ((_, fix),) = document.fixes(Span("<text>", 2, 1, 2, 1))
    assert document.file_text("<text>").edited([(fix.span, fix.text)]) == f"5 CLS\n{good}"


def test_a_listing_that_is_too_large_is_one_mistake():
    document = Document("10 REM " + "x" * 2_000_000)
    assert ["at most" in each.message for each in document.diagnostics] == [True]


@pytest.mark.parametrize(
    ("text", "row", "found"),
    [
        ("10 PRINT ¦a\n20 LET a=1\n30 LET a=2", 2, "a"),
        ("10 PRINT ¦a(1)\n20 LET a=1: LET a(1)=2\n30 DIM a(3)", 3, "a"),
        ("10 PRINT ¦x\n20 INPUT AT 1,x;y\n30 INPUT (x);AT 1,2,x", 3, "x"),
        ("10 PRINT FN ¦f(1)\n20 LET f=1\n30 DEF FN f(x)=x", 3, "f"),
        ("10 LET x=1\n20 DEF FN f(x)=¦x", 2, "x"),
        ("10 GO SUB 3¦0\n20 STOP\n30 RETURN", 3, "30"),
        ("10 GO TO ¦15\n20 STOP", 2, "20"),
        ("GO TO @e¦nd\n@end: STOP", 2, "@end"),
        ("#define W 3\n10 INK ¦W", 1, "W"),
        ("#variable n: Num = 1\n10 PRINT ¦n", 1, "n"),
        ("10 PRINT (((¦Hi Score\n20 LET hiscore=+", 2, "hiscore"),
    ],
)
def test_definition(at, text, row, found):
    document, place = at(text)
    span = editing.definition(document, place)
    assert (span.row, text_of(document, span)) == (row, found)


def test_definitions_and_references_cross_includes(at):
    document, place = at('GO SUB @¦draw: STOP\n#include "lib.bas"', lib="\n@draw: GO TO @draw")
    assert editing.definition(document, place)[:3] == ("lib.bas", 2, 1)
    found = [(word.span.file, word.is_definition) for word in editing.references(document, place)]
    assert found == [("lib.bas", True), ("lib.bas", False), ("main.bas", False)]
    assert editing.definition(document, Place("main.bas", 2, 12)).file == "lib.bas"


def test_references_to_a_line_are_not_all_its_numbers(at):
    document, place = at('#autostart 20\n10 PRINT 20: RESTORE 20: GO TO 20+a\n¦20 SAVE "x" LINE 20')
    assert [word.span[1:3] for word in editing.references(document, place)] == [
        (1, 12),
        (2, 22),
        (3, 1),
        (3, 18),
    ]


def test_outline():
    text = "#define W 3\n10 REM ** Title **\n20 REM more\n30 GO SUB 110: DEF FN f(x)=x*2\n"
    text += "\n100 REM Draw\n110 RETURN\n"
    headings = editing.outline(Document(text), "<text>")
    assert [(each.name, each.kind, each.span.row, each.span.end_row) for each in headings] == [
        ("W", "define", 1, 1),
        ("10 Title", "section", 2, 4),
        ("FN f", "function", 4, 4),
        ("110 Draw", "subroutine", 6, 7),
    ]
    labelled = editing.outline(Document("@main: GO SUB @draw\n@draw:\nRETURN"), "<text>")
    assert [each[:2] for each in labelled] == [("@main", "section"), ("@draw", "subroutine")]


@pytest.mark.parametrize(
    ("row", "typed", "offered", "withheld"),
    [
        ("90 pr¦", "pr", {"PRINT", "INK", "PLAY"}, {"SIN", "Score"}),
        ("90 IF a THEN go s¦", "go s", {"GO SUB"}, {"THEN"}),
        ("90 PRINT s¦", "s", {"Score", "SIN", "s$", "b(", "FN f", "INK", "WIDE"}, {"STOP", "x"}),
        ("90 LET ¦", "", {"Score"}, {"SIN"}),
        ("90 PRINT FN ¦", "", {"f"}, {"Score"}),
        ("90 DEF FN g(p)=¦", "", {"p", "Score"}, {"x"}),
        ("90 GO TO @t¦", "@t", {"@top"}, {"Score"}),
        ("90 GO TO ¦", "", {"@top", "Score"}, set()),
        ('90 PRINT "é\\¦"', "\\", {"\\a", "\\u", "\\:.", "\\{i2}", "\\*"}, {"{A}", "PRINT"}),
        ("#inc¦", "#inc", {"#include", "#define"}, {"PRINT"}),
    ],
)
def test_completion(at, row, typed, offered, withheld):
    program = '#define WIDE 3\n10 @top: LET Score=1: DIM b(2): LET s$="": DEF FN f(x)=x\n20 PRINT (\n'
    document, place = at(program + row)
    span, choices = editing.complete(document, place)
    texts = {choice.text for choice in choices}
    assert (text_of(document, span), offered - texts, withheld & texts) == (typed, set(), set())


@pytest.mark.parametrize("text", ['10 PRINT "pr¦', "10 REM pr¦", "# pr¦", "10¦", '10 PRINT "\\\\¦'])
def test_nothing_is_offered_in_text(at, text):
    assert editing.complete(*at(text)).choices == []


def test_completion_offers_the_escapes_of_the_dialect(at):
    choices = editing.complete(*at('10 PRINT "{INK 2}"\n20 PRINT "{¦"')).choices
    assert {"{A}", "{+1}", "{PAPER 3}"} <= {choice.text for choice in choices}


SHIP = "DATA 24,60,126,BIN 11011011,255,36,90,129"
SHIP_ROW = "████· ████· ████ 219"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("10 go¦sub 10", "remembers the place for RETURN"),
        ("10 PRINT 1<¦>2", "x<>y"),
        ("10 POKE 236¦77,0", "**COORDS**, byte 1 of 2"),
        ("10 PRINT PEEK ¦23674", "**FRAMES**, byte 3 of 3"),
        ("10 POKE ¦22561,0", "row 1, column 1"),
        ("10 PRINT BIN ¦101", "5 in decimal"),
        ("10 GO TO ¦15\n20 STOP", "There is no line 15. The next is:\n\n```zxbasic\n20 STOP"),
        ("GO TO ¦@a\n@a:\nREM ```", "Line 12\n\n````zxbasic\nREM ```\n````"),
        ("10 LET n=5\n20 PRINT ¦n", "10 LET n=5"),
        ('10 PRINT "¦\\a"', "No definition"),
        ("#udg b\n" + "........ XX.XX.XX\n" * 8 + '10 PRINT "¦\\c"', SHIP_ROW),
        ("#u¦dg b\n" + "XX.XX.XX\n" * 8 + "10 CLS", SHIP_ROW),
        (f'10 FOR i=0 TO 7: READ n: POKE USR "b"+i,n: NEXT i\n20 PRINT "¦\\b" (\n30 {SHIP}', SHIP_ROW),
        (f'10 FOR i=USR "¦c" TO USR "c"+7\n20 READ n: POKE i,n\n30 NEXT i\n40 {SHIP}', SHIP_ROW),
        (f'10 PRINT "x¦Ⓐ"\n20 {SHIP}\n30 FOR i=0 TO 7: READ n: POKE USR "\\a"+i,n: NEXT i', SHIP_ROW),
        (
            f"10 GO SUB 90: READ a: PRINT CHR$ ¦144: STOP\n20 DATA 1\n"
            f"90 FOR i=0 TO 7: READ n: POKE USR CHR$ 144+i,n: NEXT i: RETURN\n95 {SHIP}",
            SHIP_ROW,
        ),
        ('10 POKE USR "¦a"+3,219: FOR i=0 TO 1 STEP 0: NEXT i', SHIP_ROW),
    ],
)
def test_hover(at, text, expected):
    assert expected in editing.hover(*at(text)).markdown


@pytest.mark.parametrize("game", ["runaway", "moon", "rubikgame"])
def test_the_graphics_found_in_a_game_are_those_that_it_makes(game):
    found = graphics(Document((PROGRAMS / f"{game}.bas").read_text("utf-8")))
    zx = Spectrum(inputs=["1"] * 9, skip_waits=True)
    zx.load(PROGRAMS / f"{game}.bas")
    zx.run(max_statements=3000)
    assert len(found) >= 4
    assert found == {index: zx.memory[65368 + 8 * index : 65376 + 8 * index] for index in found}


@pytest.mark.parametrize(
    ("statement", "form", "operand"),
    [
        ("BEEP ¦", "BEEP seconds,pitch", "seconds"),
        ("CLS: BEEP a(1,2)*SIN 3,-¦", "BEEP seconds,pitch", "pitch"),
        ("BEEP INT (¦", "INT x", "x"),
        ("BEEP INT (2)¦", "BEEP seconds,pitch", "seconds"),
        ("PRINT AT 1+LEN a$,¦", "PRINT AT row,column;", "column"),
        ("PRINT AT 1,2;¦", "PRINT items", "items"),
        ("IF ATTR (1,¦", "ATTR (row,column)", "column"),
        ("CIRCLE INK 2,1,¦", "CIRCLE [colours;]x,y,radius", "y"),
        ("FOR i=1 TO ¦", "FOR v=first TO limit [STEP step]", "limit"),
        ('SAVE "a" CODE 1,¦', manual.look_up("SAVE").syntax, "length"),
        ("PRINT FN d(1,¦", "FN d(x,y$)", "y$"),
    ],
)
def test_signature_help(at, statement, form, operand):
    (found,) = editing.signatures(*at(f"10 DEF FN d(x,y$)=x\n20 {statement}"))
    assert (found.form, found.form[slice(*found.operands[found.active])]) == (form, operand)


@pytest.mark.parametrize("text", ["\ufeffab\r\ncd", "\fab\r\r\nc\fd", "ab\u2028cd", "ab\r\f\ncd"])
def test_a_page_counts_rows_and_columns_as_the_scanner_does(text):
    page = FileText(text)
    assert [page.place(text.index(letter)) for letter in "abcd"] == [(1, 1), (1, 2), (2, 1), (2, 2)]
    assert page.text_of(Span("", 1, 2, 1, 3)) == "b"


def test_everything_answers_while_a_listing_is_damaged_at_random():
    chance = random.Random(1)
    text = "#define W x+1\n" + "\n".join((PROGRAMS / "moon.bas").read_text("utf-8").splitlines()[:16])
    document = Document(text)
    for _ in range(30):
        index = chance.randrange(len(text))
        typed = chance.choice([*'":(),@\\\n#é😀 ', " W ", "@a:", "FN ", "VAL ", "DEF FN ", "\\\n", ""])
        text = text[:index] + typed + text[index + chance.randrange(3) :]
        document.update(text)
        assert document.diagnostics == check_text(text)
        assert document.words() == Document(text).words()
        place = Place("<text>", *FileText(text).place(index + len(typed)))
        for ask in (editing.complete, editing.hover, editing.signatures, editing.definition):
            ask(document, place)
        editing.outline(document, "<text>")
