"""Where compiled code and the ROM's interpreter meet: lending it a statement, and leaving it the run."""

from random import Random

import pytest

from tests.compile import edges
from tests.compile.harness import Recorder, check_alike, compiled, run_compiled, run_original
from zxbasic.formats import read_listing
from zxbasic.formats.loader import listing_blocks
from zxbasic.tools.compile import compiler
from zxbasic.tools.compile.compiler import CompileOptions, compile_tape

VARS = "PEEK 23627+256*PEEK 23628"
MANY_VARIABLES = "".join(f"{100 + n} LET v{n}={n}\n" for n in range(60)) + "999 RETURN"

PROGRAMS = {
    "leaving inside subroutines and loops": """
        10 FOR i=1 TO 3: GO SUB 100: PRINT i: NEXT i: STOP
        100 GO SUB 200: PRINT "x";: RETURN
        200 IF i=2 THEN PRINT USR 7962
        210 RETURN""",
    "changing the GO SUB stack": """
        10 GO SUB 100: PRINT "back": STOP
        100 LET s=PEEK 23613+256*PEEK 23614: PRINT s,PEEK (s+2): POKE s+2,200: POKE s+4,1: RETURN
        200 PRINT "diverted": STOP""",
    "reading and changing a variable's bytes": f"""
        10 LET a=7: LET b$="abc": LET v={VARS}: LET b$="xyz"
        20 FOR i=0 TO 36: PRINT PEEK (v+i);" ";: NEXT i: POKE v+3+0*RND,9: PRINT a""",
    "free memory reads as empty": "10 INPUT a: LET t=0: FOR i=a TO 65000 STEP 53: LET t=t+PEEK i: NEXT i",
    "filling free memory": """
        10 INPUT a: FOR i=a TO 65000 STEP 101: POKE i,RND*255: NEXT i
        20 LET t=0: FOR i=a TO 65000 STEP 101: LET t=t+PEEK i+PEEK (i+1): NEXT i""",
    "no room half way through a PRINT": """
        10 DIM a$(9000): FOR i=1 TO 5: PRINT i;RND;LEN (a$+a$+(a$ AND i>1));"z": NEXT i""",
    "no room to pad a string": '10 DIM a$(22000): LET a$="x"',
    "a stray value half way through a statement": """
        10 LET a=.5: FOR i=1 TO 2: PRINT "x";RND;2+LEN STR$ a;AT 5,LEN STR$ a;"y"+STR$ a+"z";INK 2;STR$ a
        20 LET b=3*VAL STR$ (a*RND): NEXT i""",
    "the ROM assigns a loop's variable": "10 FOR i=1 TO 5: LET i=i+0*PEEK 23611+1: PRINT i: NEXT i",
    "VAL names variables": """
        10 FOR j=1 TO 2: LET n=j: LET ab=-j: LET a$="n": LET b$=CHR$ 176+"a$"
        20 PRINT VAL b$;VAL (a$+" +J");VAL ("a"+" b" AND j): NEXT j""",
    "VAL calls machine code": '10 FOR i=1 TO 2: LET a$=CHR$ 192+"7962": PRINT i;" ";VAL a$: NEXT i',
    "LOAD changes an array's shape": """
        10 DIM a(2,2): SAVE "a" DATA a(): DIM b(3): LET b(1)=4: LOAD "a" DATA b(): PRINT "ok": PRINT b(1)""",
    "DATA inside a REM": "10 REM a: \\{228}5\n20 READ a: PRINT a: DATA 6",
    "CLEAR takes the code's memory": "10 INPUT a: CLEAR a+RND: FOR i=1 TO 3: PRINT i,PEEK 23730: NEXT i",
    "POKE stops the program running": "10 LET a=76: POKE 23611,a: PRINT 1",
    "very many dimensions": "10 DIM w({0}): LET w({0})=2".format(",".join("1" * 130)),
    "RND is never skipped": "10 FOR i=1 TO 3: IF i<9 OR RND<.5 THEN NEXT i",
    "control codes inside a string": """
        10 LET a$=CHR$ 16+CHR$ 2+"a"+CHR$ 17+CHR$ 9+CHR$ 22+CHR$ 3+CHR$ 4+"b"+CHR$ 18+CHR$ 1+CHR$ 21+CHR$ 1
        20 FOR i=1 TO LEN a$: PRINT a$( TO i);a$(i+1 TO );"x": BEEP .001,9: NEXT i: PRINT CHR$ 19+"?"+a$""",
}


def unindented(text):
    return "\n".join(row.strip() for row in text.strip().splitlines())


@pytest.mark.parametrize("name", PROGRAMS)
def test_it_does_as_the_rom_does(name):
    check_alike(unindented(PROGRAMS[name]), ["30000"])


@pytest.mark.parametrize("theme", edges.THEMES)
def test_any_statements_may_be_left_out(theme, monkeypatch):
    random, choose = Random(1), compiler._hottest_that_fit

    def choose_some(*arguments):
        return {index: random.random() < 0.7 for index in choose(*arguments) if random.random() < 0.6}

    monkeypatch.setattr(compiler, "_hottest_that_fit", choose_some)
    check_alike(*edges.program(theme, 1))


@pytest.mark.parametrize("body", ["LET t=VAL a$", "LET t=PEEK 23611", "RESTORE : READ t: DATA i"])
def test_lending_the_rom_a_statement_does_not_cost_a_pass_over_every_variable(body):
    text = f'1 LET i=0: LET t=0: LET a$="i": GO SUB 100\n2 FOR i=1 TO 200: {body}: NEXT i: STOP\n'
    old, new = check_alike(text + MANY_VARIABLES)
    assert new.outcome.t_states < old.outcome.t_states


def test_what_is_left_to_the_rom_is_listed():
    text = '10 INPUT a: PRINT "a"+SCREEN$ (0,0)\n20 PRINT a: RANDOMIZE USR 40000'
    left = compiled(text).programs[0].left
    assert [(each.line, each.statement, each.is_for_good) for each in left] == [
        (10, 1, False),
        (10, 2, False),
        (20, 2, True),
    ]
    assert len(compiled(text, trust_code=True).programs[0].left) == 2


def test_the_code_keeps_clear_of_what_an_earlier_part_has_poked():
    first = '#autostart 10\n10 FOR i=64000 TO 64007: POKE i,i-63999: NEXT i: LOAD ""'
    second = '#autostart 10\n10 POKE 23675,0: POKE 23676,250: FOR i=1 TO 3: PRINT "\\a": NEXT i'
    blocks = [block for text in (first, second) for block in listing_blocks(read_listing(text), b"part")]
    tape = compile_tape(blocks, CompileOptions())
    assert tape.programs[1].code
    assert Recorder(tape.blocks).state() == Recorder(blocks).state()


def test_with_ramtop_too_low_for_the_code_the_plain_program_runs():
    text = "#autostart 10\n10 FOR i=1 TO 3: PRINT i: NEXT i"
    machine = run_original("10 CLEAR 30000")
    machine.tape.extend(compiled(text).blocks)
    assert machine.then('LOAD ""')["variables"] == run_original(text).state()["variables"]


def test_the_code_can_be_continued_and_started_again_after_a_report():
    text = "10 LET t=0: STOP : FOR i=1 TO 2000: LET t=t+1: NEXT i"
    old, new, origin = run_original(text), run_compiled(text), compiled(text).programs[0].origin
    assert new.then(f"RANDOMIZE USR {origin + 3}")["variables"] == old.then("CONTINUE")["variables"]
    assert new.outcome.t_states < old.outcome.t_states / 10
    assert new.then(f"RANDOMIZE USR {origin}")["variables"] == old.then("GO TO 0")["variables"]


def test_an_array_that_cannot_fit_does_not_stop_a_program_from_being_compiled():
    text = "10 FOR i=1 TO 9: PRINT i: NEXT i: DIM a(8000): DIM z(9999)"
    assert compiled(text).programs[0].code
    check_alike(text)


@pytest.mark.parametrize(
    "start", ["LET a=50000: CLEAR a", 'CLEAR USR "a"-9', "POKE 23739,244", "POKE 23611,204"]
)
def test_a_harmless_clear_or_poke_does_not_end_the_compiled_run(start):
    old, new = check_alike(f"10 {start}: FOR i=1 TO 3000: LET t=i: NEXT i")
    assert new.outcome.t_states < old.outcome.t_states / 10


def test_what_comes_only_after_the_rom_has_taken_over_is_not_compiled():
    text = "10 GO SUB 90: FOR i=1 TO 9: PRINT i: NEXT i: STOP\n90 RANDOMIZE USR 40000: RETURN"
    assert compiled(text).programs[0].compiled == 1
    assert compiled(text, trust_code=True).programs[0].compiled == 7
