import pytest

import zxbasic

pytestmark = pytest.mark.usefixtures("without_rom")


def test_usr_names_the_extra():
    with pytest.warns(zxbasic.ZXBasicWarning, match='USR 40000 .* extra "rom"'):
        assert str(zxbasic.run("10 PRINT USR 40000").report) == "A Invalid argument, 10:1"


def test_usr_0_resets():
    zx = zxbasic.Spectrum()
    assert zx.enter("CLEAR 39999: POKE 50000,1: RANDOMIZE USR 0").status == "reset"
    assert (zx.memory[50000], zx.memory[23731]) == (0, 255)


def test_a_loader_can_silence_the_screen():
    assert zxbasic.run('10 POKE 23739,111: PRINT "a": POKE 23739,244: PRINT "b"').output == "b\n"


def test_errors_are_reported_whatever_err_sp_holds():
    assert zxbasic.run("10 POKE 23613,0: STOP").report.code == "9"
