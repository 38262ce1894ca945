"""Direct commands between runs, and CONTINUE. The ROM is given the same commands."""

import pytest

from tests.conformance.comparison import describe
from tests.library.machines import spectrum
from tests.rom.machine import Machine

DIALOGUES = {
    "after STOP": ("10 PRINT 1: STOP: PRINT 2", ["CONTINUE", "CONTINUE"]),
    "after STOP at the end": ("10 PRINT 1: STOP", ["CONTINUE"]),
    "an error is tried again": ("10 PRINT 1: PRINT a", ["LET a=2", "CONTINUE"]),
    "an error in a command takes its place": ("10 STOP: PRINT 1", ["PRINT : PRINT : PRINT a", "CONTINUE"]),
    "into a loop": ("10 FOR i=1 TO 3: STOP: PRINT i: NEXT i", ["CONTINUE", "NEXT i", "GO TO 10"]),
    "into a subroutine": ("10 GO SUB 20: PRINT 1: STOP\n20 STOP", ["RETURN", "RETURN"]),
    "a subroutine returns to a command": ("10 STOP\n20 PRINT 2: RETURN", ["GO SUB 20: PRINT 3"]),
    "a loop returns to a command": ("10 STOP\n20 NEXT i", ["FOR i=1 TO 3: PRINT i: GO TO 20", "NEXT i"]),
    "a command reads DATA": ("10 READ a: DATA 1,2,3", ["READ b: PRINT b", "RESTORE : READ c"]),
    "a command calls a function": ("10 DEF FN f(x)=x+1", ["PRINT FN f(1)", "FOR i=1 TO 0"]),
    "a loop in a command is skipped": ("10 NEXT i", ["FOR i=1 TO 0: PRINT 1: NEXT i: PRINT 2"]),
    "colours last": ("10 INK 2: BORDER 1", ["PRINT 1", "CLS", "LIST", "CLEAR 30000"]),
    "commands scroll": ("10 FOR i=1 TO 20: PRINT i: NEXT i", ["PRINT 1'2'3", "GO TO 10"]),
    "a command on a full screen": ("10 FOR i=1 TO 22: PRINT i: NEXT i", ["PRINT 1", "PRINT 2"]),
    "LOAD from a command": ("10 LET a=1", ['SAVE "p"', "LET a=2: LET b=3", 'LOAD "p": PRINT a']),
    "MERGE from a command": (
        '10 LET a=1: LET b$="x": DIM c(2): LET long=3',
        ['SAVE "p" LINE 10', 'LET a=2: LET b$="yy": LET d=4: LET long=5', 'MERGE "": PRINT a;b$;d'],
    ),
}


@pytest.mark.parametrize(("listing", "commands"), DIALOGUES.values(), ids=DIALOGUES)
def test_commands_do_what_they_do_on_the_rom(listing, commands):
    zx, rom = spectrum(listing), Machine()
    rom.enter(listing)
    zx.run()
    rom.run()
    for command in commands:
        ours, theirs = zx.enter(command, max_seconds=60), rom.command(command, max_seconds=60)
        assert describe(ours, bytes(zx.memory), zx.border, [], []) == describe(
            theirs, bytes(rom.memory), rom.border, [], []
        ), command


def test_continue_runs_a_corrected_line():
    zx = spectrum("10 PRINT 1\n20 PRINT 1/0")
    zx.run()
    assert zx.enter("20 PRINT 2\nCONTINUE").output == "2\n"


def test_continue_cannot_find_a_deleted_line():
    zx = spectrum("10 STOP: PRINT 1\n20 PRINT 2")
    zx.run()
    assert zx.enter("10\nCONTINUE").report.code == "N"


def test_a_command_leaves_a_paused_run_paused():
    zx = spectrum("10 FOR i=1 TO 3: PRINT i;: NEXT i")
    zx.run(max_statements=3)
    assert zx.enter("LET i=3").report.code == "0"
    assert zx.resume().output.endswith("3")
    assert zx.variables["i"] == 4


def test_a_paused_run_takes_up_an_edited_line():
    zx = spectrum("10 LET a=1\n20 PRINT a: GO TO 20")
    zx.run(max_statements=2001)
    zx.enter("5 REM\n20 PRINT a+1: STOP")
    result = zx.resume(max_statements=9)
    assert (result.output[-4:], result.report.code) == ("1\n2\n", "9")


def test_a_command_survives_the_loss_of_the_keyboard_stream():
    zx = spectrum("POKE 23568,0")
    assert zx.enter("POKE 23568,1").status == "finished"
    assert zx.enter("PRINT 1").output == "1\n"


MERGES = {  # the lines on the tape, and the program that merges them
    "the next line is replaced": ("20 PRINT 2", '10 MERGE ""\n20 PRINT "old"\n30 PRINT 3'),
    "so is the one after it": (
        "20 PRINT 2\n30 PRINT 3\n50 PRINT 5",
        '10 MERGE "": PRINT 1\n20 REM\n30 REM\n40 PRINT 4\n50 REM',
    ),
    "lines come in before the next": ("15 PRINT 1\n16 PRINT 2", '10 MERGE ""\n20 PRINT 3'),
    "lines come after the last": ("20 PRINT 2", '10 MERGE "": PRINT 1'),
    "lines come in on both sides": (
        "5 PRINT 0\n20 PRINT 2",
        '1 REM\n5 REM\n10 MERGE "": PRINT 1\n30 PRINT 3',
    ),
    "a false IF follows": ("20 PRINT 2", '10 MERGE "": IF 0 THEN STOP\n20 REM\n30 PRINT 3'),
    "a jump finds the next line anew": ("20 PRINT 2", '10 MERGE "": FOR i=1 TO 2: NEXT i\n30 PRINT 3'),
    "it merges twice": ("20 PRINT 2", '10 MERGE "": MERGE "": PRINT 1\n30 PRINT 3'),
    "READ keeps its place": ("5 DATA 1,2\n6 DATA 7", '10 DATA 1,2,3\n20 READ a: MERGE "": READ b: PRINT b'),
    "RESTORE names a replaced line": ("30 DATA 3", '10 RESTORE 30: MERGE "": READ a\n20 DATA 1\n30 DATA 2'),
    "RESTORE names the line after one": ("20 DATA 3", '10 RESTORE 30: MERGE "": READ a\n20 REM\n30 DATA 2'),
}


@pytest.mark.parametrize(("saved", "listing"), MERGES.values(), ids=MERGES)
def test_merge_moves_the_next_line_and_the_data_pointer_as_the_rom_does(saved, listing):
    zx, rom = spectrum(saved), Machine()
    rom.enter(saved)
    zx.enter('SAVE "p": SAVE "q"')
    rom.command('SAVE "p": SAVE "q"')
    zx.replace_lines({})
    zx.enter(listing)
    rom.enter(listing)
    ours, theirs = zx.run(), rom.run()
    assert theirs.report.code == "0"
    assert describe(ours, bytes(zx.memory), zx.border, [], []) == describe(
        theirs, bytes(rom.memory), rom.border, [], []
    )
