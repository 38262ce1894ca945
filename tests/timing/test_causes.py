"""The profiler's causes, against the time that the ROM spends in its routines for each."""

from collections import Counter

import pytest

from tests.library.machines import spectrum
from zxbasic.runtime.timing.causes import cause_of
from zxbasic.runtime.timing.tally import table
from zxbasic.runtime.usr.landmarks import SHOW_REPORT
from zxbasic.runtime.usr.z80 import Z80
from zxbasic.tools.profile import profile

# Where each piece of the ROM's work begins, and where it ends if that is not by a RET
ROUTINES = {
    0x196E: ("finding lines", None),  # LINE-ADDR
    0x198B: ("finding lines", None),  # EACH-STMT
    0x28B2: ("finding variables", None),  # LOOK-VARS
    0x25FD: ("RND", 0x2630),  # S-RND
    0x2756: ("arithmetic", 0x2759),  # the calculator, as SCANNING calls it for an operator or a function
    0x0010: ("printing", None),
    0x2DE3: ("printing", None),  # PRINT-FP
    0x203C: ("printing", None),  # PR-STRING
    0x1601: ("printing", None),  # CHAN-OPEN
    0x0D4D: ("printing", None),  # TEMPS
    0x2307: ("printing", None),  # STK-TO-BC, for AT
    0x22DC: ("drawing", None),  # PLOT
    0x24B7: ("drawing", None),  # DRAW-LINE
}

FILLER = "".join(f"{line} REM\n" for line in range(10, 310))
CROWD = "1 " + ": ".join(f"LET v{n}=0" for n in range(40)) + "\n"
PROGRAMS = {
    "finding lines": "1 GO TO 500\n" + FILLER + "500 FOR i=1 TO 60: GO SUB 600: NEXT i: STOP\n600 RETURN",
    "finding variables": CROWD + "2 LET a=1: FOR i=1 TO 90: LET b=a+a+a: NEXT i",
    "arithmetic": "1 FOR i=1 TO 30: LET a=SIN i*i/3: NEXT i",
    "RND": "1 FOR i=1 TO 60: LET a=RND: NEXT i",
    "printing": '1 FOR i=1 TO 40: PRINT AT 5,5;"Your score so far is ";i: NEXT i',
    "drawing": "1 FOR i=1 TO 30: PLOT 0,i: DRAW 200,100: NEXT i",
}


def shares_on_rom(listing):
    zx = spectrum(listing)
    snapshot = zx.snapshot()
    z80 = Z80(bytearray(zx.memory[:16384] + snapshot.ram), lambda port: 255)
    for register, value in snapshot.registers.items():
        setattr(z80, register, value)

    def run_to(stops):
        z80.step()
        while z80.pc not in stops:
            z80.run(z80.time + 20_000, stops, min(stops))

    spent = Counter()
    run_to({SHOW_REPORT, *ROUTINES})
    while z80.pc != SHOW_REPORT:
        (cause, end), began = ROUTINES[z80.pc], z80.time
        run_to({end or z80.return_address})
        spent[cause] += z80.time - began
        if z80.pc not in (SHOW_REPORT, *ROUTINES):
            run_to({SHOW_REPORT, *ROUTINES})
    return {cause: time / z80.time for cause, time in spent.items()}


def shares(listing):
    zx = spectrum(listing)
    measured = profile(zx)
    return {cause: seconds / measured.seconds for cause, seconds in measured.causes.items()}


@pytest.mark.parametrize(("cause", "listing"), PROGRAMS.items(), ids=list(PROGRAMS))
def test_the_main_cause_and_its_share_are_the_roms(cause, listing):
    ours, roms = shares(listing), shares_on_rom(listing)
    assert max(ours, key=ours.get) == max(roms, key=roms.get) == cause
    assert ours[cause] == pytest.approx(roms[cause], abs=0.1)


def test_each_cost_has_a_cause():
    assert all(map(cause_of, table()))
