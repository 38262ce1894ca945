"""Machine code that sends BASIC elsewhere. zxbasic takes over again, and so still counts the statements."""

import pytest

import zxbasic
from tests.usr.bench import Watcher, run_beside_rom, spectrum

GO_TO_100 = "216400 22425c fd360a00 "  # set NEWPPC and NSPPC
TO_STATEMENT_LOOP = "ed7b3d5c c3761b"

# Puts a routine under ERR_SP. That puts itself back, clears the error and goes to line 100.
ON_ERROR = "2a3d5c 364a 23 369c c9 00  3b 3b fd3600ff " + GO_TO_100 + "c37d1b"


@pytest.mark.parametrize("ending", ["c9", TO_STATEMENT_LOOP], ids=["returning", "jumping"])
def test_going_to_a_line(ending):
    listing = '10 GO SUB 20: PRINT "back": STOP\n20 RANDOMIZE USR 40000: PRINT "no"\n100 PRINT "in": RETURN'
    result = run_beside_rom(listing, GO_TO_100 + ending)
    assert (result.output, result.statements) == ("in\nback\n", 6)


def test_the_rom_s_run():
    listing = "10 LET a=1: GO SUB 20\n20 RANDOMIZE USR 40000\n100 PRINT 1: RETURN"
    result = run_beside_rom(listing, "ed7b3d5c 21761b e5 016400 cd2b2d c3a11e")
    assert (result.output, result.report.code) == ("1\n", "7")


def test_a_command_in_the_edit_line():
    print_pi = "cdb016 2a595c 010200 cd5516 23 36f5 23 36a7 ed7b3d5c e1 c3b412"
    result = run_beside_rom("10 RANDOMIZE USR 40000", print_pi)
    assert (result.output, result.statements) == ("3.1415927\n", 2)


def test_on_error():
    listing = "10 LET n=0: RANDOMIZE USR 40000\n20 PRINT 1/0\n100 LET n=n+1: PRINT n;: IF n<3 THEN GO TO 20"
    listing += "\n110 POKE 65364,3: POKE 65365,19: STOP"
    result = run_beside_rom(listing, ON_ERROR)
    assert (result.output, str(result.report)) == ("123", "9 STOP statement, 110:3")


def test_break_gets_past_on_error():
    zx = spectrum("10 RANDOMIZE USR 40000\n100 STOP", ON_ERROR)
    Watcher(zx, lambda frame: frame == 5 and zx.press_break())
    assert zx.run(max_seconds=5).report.code == "L"


def test_new_drops_the_error_routine():
    zx = spectrum("10 CLEAR 65367: RANDOMIZE USR 40000: NEW", ON_ERROR)
    zx.run()
    assert zx.enter("STOP", max_seconds=1).report.code == "9"


def test_an_error_routine_that_leads_to_no_statement():
    to_dispatch_at_enter = "2a3d5c 364a 23 369c c9 00  3b 3b 2a555c 2b 225d5c c33d1b"
    assert spectrum("10 RANDOMIZE USR 40000:", to_dispatch_at_enter).run(max_seconds=1).report.code == "C"


@pytest.mark.parametrize("address", [23613, 23614])
def test_an_err_sp_that_would_crash_gets_a_notice(address):
    with pytest.warns(zxbasic.ZXBasicWarning, match="ERR_SP"):
        assert zxbasic.run(f"10 POKE {address},0: STOP").report.code == "9"


def test_code_that_includes_the_system_variables_starts_itself():
    saver = spectrum('10 LET a=4: SAVE "x" CODE 23552,600: PRINT a')
    saver.run()
    loader = zxbasic.Spectrum()
    with pytest.warns(zxbasic.ZXBasicWarning, match="no BASIC program"):
        loader.load_bytes(zxbasic.formats.tap_bytes(saver.tape), "x.tap")
    assert loader.enter('LOAD "" CODE').output.endswith("\n4\n")


@pytest.mark.parametrize(
    ("ending", "saved"),
    [("LET a=1", "hl af bc"), ("IF 0 THEN STOP", "hl af"), ("STOP", "hl x_ptr"), ("PRINT 1/0", "hl x_ptr")],
)
def test_the_registers_on_entry_to_an_error_routine(ending, saved):
    push = {"hl": "e5", "af": "f5", "bc": "c5", "x_ptr": "2a5f5c e5"}
    to_screen = "".join(f"{push[name]} e1 22{2 * n:02x}40" for n, name in enumerate(saved.split()))
    trap = "LET e=PEEK 23613+256*PEEK 23614: POKE e,64: POKE e+1,156"
    run_beside_rom(f"10 {trap}: {ending}", f"{to_screen} c30313")


def test_code_that_changes_nxtlin():
    past_line_20 = "2a555c 010900 09 22555c c9"
    listing = '10 LET a=USR 40000: PRINT a\n20 PRINT "b"\n30 PRINT "c"'
    assert run_beside_rom(listing, past_line_20).output == "9\nc\n"
