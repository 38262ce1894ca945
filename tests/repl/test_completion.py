from pathlib import Path

import pytest
from prompt_toolkit.completion import CompleteEvent
from prompt_toolkit.document import Document

import zxbasic
from zxbasic.analysis.needs import Need, needs
from zxbasic.frontends.repl.completion import BasicCompleter, highlighted, syntax_hint


def test_highlighting_tells_keywords_from_names_and_text():
    row = '10 if total>1e3 then goto 5: print "to";inkey$: rem print'
    pieces = highlighted(row)
    assert "".join(text for _, text in pieces) == row
    assert [f"{style[6:]} {text}" for style, text in pieces if style != "class:other"] == [
        *("label 10", "keyword if", "name total", "number 1e3", "keyword then", "keyword goto", "number 5"),
        *("keyword print", 'string "to"', "keyword inkey$", "remark rem", "remark  print"),
    ]


def test_words_that_run_together_are_coloured_as_they_will_be_read():
    assert [f"{style[6:]} {text}" for style, text in highlighted("FORi=1TO9")] == [
        *("keyword FOR", "name i", "other =", "number 1", "keyword TO", "number 9")
    ]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        ("10 pr", ["PRINT"]),
        ("go ", ["GO SUB", "GO TO"]),
        ("if a then gos", ["GO SUB"]),
        ("print sc", ["score", "SCREEN$"]),
        ("print pa", ["PAPER"]),
        ("let b", ["b(", "BIN", "BRIGHT"]),
        ('print "pr', []),
        ("rem pr", []),
        (".re", [".renumber"]),
        (".help circ", ["CIRCLE"]),
        (".open ga", ["me.bas"]),
    ],
)
def test_completion(typed, expected):
    Path("game.bas").touch()
    completer = BasicCompleter({".renumber": "", ".save": ""}, lambda: ["score", "b()"])
    assert [each.text for each in completer.get_completions(Document(typed), CompleteEvent())] == expected


@pytest.mark.parametrize(
    ("typed", "hint"),
    [
        ("10 beep sin 1,", "BEEP seconds,pitch"),
        ("circle ink 2;", "CIRCLE [colours;]x,y,radius"),
        ("if a then poke ", "POKE address,n"),
        ("cls: ", ""),
        (".break 10 if ", ""),
    ],
)
def test_the_hint_is_for_the_statement_in_hand(typed, hint):
    assert syntax_hint(typed) == hint


@pytest.mark.parametrize(
    ("statements", "need"),
    [
        ('PRINT 1,TAB 3: CLS: INPUT a: PAUSE 50: POKE 23692,255: POKE USR "a",1', Need.NOTHING),
        ("PLOT 1,1: PRINT AT 1,1: PRINT INK 2: BORDER 1: PAPER 1: POKE 22528+i,0", Need.SCREEN),
        ('LET k$=INKEY$: PAUSE 0: PAUSE NOT PI: IF IN 254 THEN PRINT INKEY$=""', Need.KEYS),
        ("BEEP 1,1", Need.SOUND),
        (r'RANDOMIZE USR 40000: PRINT VAL "\{USR}40000"', Need.SCREEN | Need.KEYS | Need.SOUND),
    ],
)
def test_what_statements_need(statements, need):
    assert set(map(needs, zxbasic.parse(f"10 {statements}")[10])) == {need}


def test_a_defined_word_is_completed_in_its_own_case_and_shows_its_text():
    completer = BasicCompleter({}, list, words=lambda: {"LAST_K": "23560"})
    (found,) = completer.get_completions(Document("PRINT PEEK last_"), CompleteEvent())
    assert (found.text, found.display_meta_text) == ("LAST_K", "23560")
