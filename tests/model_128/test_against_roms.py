"""Programs in 128 BASIC give the same report, screen and variables as on the genuine ROMs, at their pace."""

import random

import pytest

from zxbasic import Spectrum
from zxbasic import sysvars as sv

SPACE = "PEEK 23429+256*PEEK 23430+65536*PEEK 23431"

PROGRAMS = [
    r'PRINT "\s\t\u";1;CHR$ 164;CHR$ 163;" \u";USR "u"',
    'LIST : STOP : PLAY "a": SPECTRUM',
    r'POKE 23611,PEEK 23611-16: PRINT "\t\u": POKE 23611,PEEK 23611+16',
    'FOR i=23734 TO 23754: PRINT PEEK i;" ";: NEXT i: PRINT PEEK 23388,PEEK 23396,PEEK 23562,PEEK 23296',
    "PRINT PEEK 75,PEEK 2899,PEEK 14446,PEEK 23611,PEEK 23613",
    "POKE 23610,28",
    "POKE 23610,34",
    "OUT 32765,16: POKE 23388,16: PRINT 1",
    'POKE 4e4,62: POKE 40001,164: POKE 40002,215: POKE 40003,201: PRINT "a";: LET a=0*USR 4e4',
    "POKE 4e4,207: POKE 40001,30: RANDOMIZE USR 4e4",
    "POKE 4e4,118: POKE 40001,118: POKE 40002,201: PRINT USR 4e4",
    "POKE 4e4,237: POKE 40001,123: POKE 40002,61: POKE 40003,92: POKE 40004,195: POKE 40005,118: "
    'POKE 40006,27: RANDOMIZE USR 4e4: PRINT "on"',
    # The RAM disc
    f'PRINT {SPACE}: SAVE !"x" CODE 9,300: PRINT {SPACE},PEEK 23427: ERASE !"x": PRINT {SPACE}',
    'DIM n$(2,3): LET n$(2)="ab": SAVE !"n" DATA n$(): LET z=1: LOAD !"n" DATA m$(): PRINT m$(2)',
    'DIM a(2): LET z=1: SAVE !"n" DATA a(): DIM a(5): LET y=2: LOAD !"n" DATA a()',
    'SAVE !"n" DATA q()',
    'DIM a(2): SAVE !"n" DATA a(): LOAD !"n" DATA a$()',
    'SAVE !"n" CODE 0,9: LOAD !"n"',
    'SAVE !"n" CODE 0,9: MERGE !"n"',
    'SAVE !"n" CODE 0,9: LOAD !"n" CODE 4e4,8',
    'SAVE !"n" CODE 0,9: LOAD !"n" CODE 4e4,20: PRINT PEEK 40001',
    'SAVE !"n" CODE 4e4,0: LOAD !"n" CODE : CAT !',
    'POKE 4e4,5: SAVE !"v" CODE 4e4,1: POKE 4e4,6: VERIFY !"v" CODE : PRINT PEEK 4e4',
    'LET z=1: DIM a(2): LET a(2)=4: SAVE !"v" DATA a(): LET a(2)=5: VERIFY !"v" DATA a(): PRINT a(2)',
    'DIM n$(2,3): LET n$(2)="ab": SAVE !"n" DATA n$(): DIM m$(1): LOAD !"n" DATA m$(): PRINT m$(2)',
    'SAVE !"" CODE 0,1',
    'SAVE !"elevenchars" CODE 0,1',
    'SAVE !"tencharact" CODE 0,1: LOAD !"tencharacters" CODE : LOAD !"" CODE',
    'ERASE !""',
    'ERASE !"elevenchars"',
    'SAVE !"a" CODE 0,1: ERASE !"A"',
    'SAVE !"b" CODE 0,1: SAVE !"B" CODE 0,1: SAVE !"a b" CODE 0,1: SAVE !"1" CODE 0,1: CAT !',
    'SAVE !"a" CODE 0,40000: SAVE !"b" CODE 0,36722: PRINT ' + SPACE + ': SAVE !"c" CODE 0,0',
    'SAVE !"a" CODE 0,40000: SAVE !"b" CODE 0,36723',
    # The serial port and the Microdrive's words
    'FORMAT "p";1000: PRINT PEEK 23391: FORMAT "P";60: PRINT PEEK 23391,PEEK 23392',
    'FORMAT "p";0',
    'LET a$="pp": FORMAT a$;300',
    'LET a$="t": FORMAT a$;300',
    'MOVE "a","b": CAT',
    'ERASE "a"',
]


def run_on_both(rom, source):
    zx = Spectrum(model="128")
    zx.enter(source)
    rom.enter(source)
    assert zx.run().report == rom.run().report
    return zx


def compare(rom, source):
    """Returns the seconds that each took."""
    zx = Spectrum(model="128")
    zx.enter(source)
    rom.enter(source)
    ours, theirs = zx.run(), rom.run()
    assert ours.report == theirs.report
    assert zx.screen_text()[:22] == rom.screen_text()[:22]
    start, end = rom.word(sv.VARS), rom.word(sv.E_LINE)
    assert bytes(zx.memory[start:end]) == rom.memory[start:end]
    return ours.seconds, theirs.t_states / 3_546_900


@pytest.mark.parametrize("statements", PROGRAMS)
def test_a_program(rom, statements):
    compare(rom, f"10 {statements}")


def test_a_file_that_does_not_fit_leaves_its_name(rom):
    source = '10 SAVE !"a" CODE 0,50000: SAVE !"b" CODE 0,50000'
    zx = run_on_both(rom, source)
    assert zx.enter("CLS: CAT !").report == rom.command("CLS: CAT !").report
    assert zx.screen_text()[:2] == rom.screen_text()[:2]
    assert bytes(zx.memory[sv.SFNEXT : sv.SFSPACE + 3]) == rom.memory[sv.SFNEXT : sv.SFSPACE + 3]


def test_merge(rom):
    source = '10 LET a=1: LET b=2: SAVE !"m": CLEAR : LET b=3: LET c=4'
    zx = run_on_both(rom, source)
    assert zx.enter('MERGE !"m"').report == rom.command('MERGE !"m"').report
    assert zx.variables == {"a": 1, "b": 2, "c": 4}
    assert rom.area(sv.PROG, sv.E_LINE) == bytes(zx.memory[rom.word(sv.PROG) : rom.word(sv.E_LINE)])


def test_a_report_drops_the_go_sub_stack(rom):
    source = "10 GO SUB 20: PRINT 1: STOP\n20 STOP : RETURN"
    zx = run_on_both(rom, source)
    assert str(zx.enter("CONTINUE").report) == str(rom.command("CONTINUE").report)


@pytest.mark.parametrize("seed", range(4))
def test_random_use_of_the_ram_disc(rom, seed):
    choose, names, lines = random.Random(seed), [], []
    for number in range(1, 13):
        if names and choose.random() < 0.3:
            lines.append(f'{number} ERASE !"{names.pop(choose.randrange(len(names)))}"')
        elif names and choose.random() < 0.4:
            lines.append(f'{number} LOAD !"{choose.choice(names)}" CODE 4e4: PRINT PEEK 40002;" ";')
        else:
            names.append(f"f{choose.randrange(99)}x{number}")
            lines.append(
                f'{number} SAVE !"{names[-1]}" CODE {choose.randrange(5000)},{choose.randrange(3, 9000)}'
            )
    ours, theirs = compare(rom, "\n".join(lines) + f"\n20 PRINT {SPACE}: CAT !")
    assert ours == pytest.approx(theirs, rel=0.1)


@pytest.mark.parametrize(
    "statements",
    [
        "REM",
        "LET a=i*2+1",
        'PRINT AT 3,3;"word";i',
        "GO SUB 40",
        "IF i>50 THEN POKE 4e4,i",
        "PLOT i,SIN i",
        "BEEP .02,9",
    ],
)
def test_the_pace(rom, statements):
    ours, theirs = compare(rom, f"10 FOR i=1 TO 100\n20 {statements}\n30 NEXT i: STOP\n40 RETURN")
    assert ours == pytest.approx(theirs, rel=0.05)
