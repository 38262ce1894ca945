"""Programs that cannot be typed in, or that typing must not spoil, held against the ROM."""

from random import Random

import pytest

import zxbasic
from tests.conformance.comparison import run_on_rom, run_on_zxbasic
from tests.rom.machine import Machine
from zxbasic.formats import tokenise
from zxbasic.language.lines import join_line
from zxbasic.language.parser import check_line

NEXT_LINE = "PEEK 23637+256*PEEK 23638"


@pytest.mark.parametrize("value", [1, 17, 32, ord("7"), ord("Q"), ord("z"), 200])
@pytest.mark.parametrize(
    "text",
    [
        "LET v2=5: PRINT 1+v2?",
        "LET v2?=5: LET v2?=v2?*2: PRINT v2",
        "LET v=5: LET v7=1: PRINT v?",
        'LET v$="x": PRINT v$?',
        "DEF FN f(x)=1+x?: PRINT FN f(2)",
        "READ v2?: PRINT v2: DATA 4",
    ],
)
def test_a_hidden_number_after_a_name(text, value):
    """Some tools hide a number after the digits in a name. The ROM reads its bytes as text."""
    marked = check_line(tokenise(text.replace("?", "\\{16}\\{7}")))
    body = marked.replace(b"\x10\x07", bytes([14, 0, 0, value, 0, 0]))
    rom, zx = Machine(), zxbasic.Spectrum()
    rom.install(join_line(10, body))
    zx.replace_lines({10: body})
    assert (zx.run().report, zx.display) == (rom.run().report, bytes(rom.memory[16384:23296]))


@pytest.mark.parametrize("seed", range(40))
def test_pokes_to_the_headers_of_later_lines(seed):
    """Each line below is 20 bytes long, so each length leads to the start of a line."""
    random = Random(seed)
    bodies = ('PRINT "{}"', 'DATA "{}"', 'READ a$: PRINT a$;"{}"', 'DEF FN a$()="{}"', 'PRINT FN a$();"{}"')
    lines = [random.choice(bodies) for _ in range(9)]
    lines = [text.format(str(n) * (15 - len(tokenise(text.format(""))))) for n, text in enumerate(lines)]
    pokes = [(0, 64), (0, 255), (0, 1), (1, 5), (1, 250), (2, 36), (2, 56)]
    chosen = [(20 * random.randrange(6) + at, value) for at, value in random.choices(pokes, k=2)]
    action = random.choice(("REM", "GO TO {}", "RESTORE {}", "LIST {}")).format(random.randrange(20, 110, 10))
    first = f"10 LET p={NEXT_LINE}: " + "".join(f"POKE p+{at},{value}: " for at, value in chosen) + action
    listing = "\n".join([first, *(f"{10 * n} {text}" for n, text in enumerate(lines, 2))])
    assert run_on_zxbasic(listing) == run_on_rom(listing)


def test_hidden_lines_outlast_editing_and_merging():
    zx = zxbasic.Spectrum()
    zx.enter(f'10 SAVE "p": POKE {NEXT_LINE},80\n20 PRINT "hidden"')
    zx.run()
    zx.enter('15 PRINT "typed"')
    assert zx.enter("GO TO 20500").output == "hidden\n"
    zx.enter('MERGE "p"')
    assert zx.enter("GO TO 20500").report.line == 20500


def test_a_command_can_point_nxtlin_into_the_program():
    zx = zxbasic.Spectrum()
    zx.enter('10 PRINT "b"')
    assert zx.enter('POKE 23637,PEEK 23635: POKE 23638,PEEK 23636: PRINT "a"').output == "a\nb\n"


def test_lines_that_lead_round_in_a_circle_can_be_stopped():
    zx = zxbasic.Spectrum()
    zx.enter(f"10 LET p={NEXT_LINE}: POKE p+2,252: POKE p+3,255\n20 :")
    assert zx.run(max_seconds=1).status in ("limit", "finished")
    assert zx.enter("GO TO 30").status == "finished"
