"""Snapshots taken from the genuine ROM as it runs."""

import struct

import pytest
from skoolkit.simutils import IFF, IM, PC, SP

import zxbasic
from tests.rom.machine import Machine
from tests.usr.bench import place

WORK = """
10 DEF FN s(x)=x*x: FOR i=1 TO 9: GO SUB 100: NEXT i: PRINT t;a$: STOP
100 IF i=1 THEN LET t=0: LET a$=""
110 READ n: LET t=t+FN s(n): LET a$=a$+STR$ n: RETURN
120 DATA 1,2,3,4,5,6,7,8,9
"""


def sna(rom):
    registers, memory = rom.registers, bytearray(rom.memory)
    pointer = registers[SP] - 2
    memory[pointer : pointer + 2] = registers[PC].to_bytes(2, "little")
    hl2_de2_bc2_af2_hl_de_bc_iy_ix = (22, 20, 18, 16, 6, 4, 2, 10, 8)
    pairs = [registers[n] << 8 | registers[n + 1] for n in hl2_de2_bc2_af2_hl_de_bc_iy_ix]
    af = registers[0] << 8 | registers[1]
    header = struct.pack(
        "<B9HBBHHBB", 63, *pairs, 4 * registers[IFF], 0, af, pointer, registers[IM], rom.border
    )
    return header + memory[16384:]


def started(listing, code="c9", inputs=(), **limits):
    rom = Machine(inputs)
    rom.enter(listing)
    place(rom.memory, code)
    rom.run(**limits)
    return rom


def loaded(rom, **options):
    zx = zxbasic.Spectrum(**options)
    zx.load_bytes(sna(rom), "taken.sna")
    return zx


@pytest.fixture(params=["with the ROM", "without"])
def either_way(request):
    if request.param == "without":
        request.getfixturevalue("without_rom")


@pytest.mark.usefixtures("either_way")
def test_between_any_two_statements():
    rom = started(WORK, max_statements=1)
    for _ in range(40):
        rom.resume(max_statements=1)
        result = loaded(rom).run()
        assert (result.output, str(result.report)) == ("285123456789\n", "9 STOP statement, 10:6")


def test_at_any_moment():
    rom = started(WORK, max_statements=1)
    for _ in range(100):
        rom.resume(max_seconds=0.0017)
        assert loaded(rom).run().output == "285123456789\n"


def test_while_the_rom_is_moving_the_variables():
    rom = started('10 GO SUB 20: PRINT a$: STOP\n20 DIM b(9): LET a$="x": RETURN', max_statements=2)
    for _ in range(150):
        rom.resume(max_seconds=0.00003)
        assert loaded(rom).run().output == "x\n"


@pytest.mark.usefixtures("either_way")
def test_a_loop_is_not_stepped_twice():
    rom = started("10 DIM a(60): FOR i=1 TO 60: LET a(i)=1: NEXT i", max_statements=3)
    for _ in range(100):
        rom.resume(max_seconds=0.00093)
        zx = loaded(rom)
        zx.run()
        assert zx.variables["a()"] == [1] * 60


@pytest.mark.usefixtures("either_way")
def test_it_can_be_listed_and_changed_before_it_runs():
    zx = loaded(started("10 LET a=1: FOR i=1 TO 99: NEXT i: PRINT a", max_seconds=0.1))
    assert (zx.listing().split()[:3], zx.variables["a"]) == (["10", "LET", "a=1:"], 1)
    zx.variables["a"] = 2
    assert zx.run().output == "2\n"
    assert zx.run().output == "1\n"


def test_an_autostart_line_counts_only_if_it_is_set_after_loading():
    snapshot = sna(started("10 LET a=7\n20 PRINT 1\n30 PRINT a", max_statements=1))
    zx = zxbasic.Spectrum()
    zx.autostart = 30
    zx.load_bytes(snapshot, "taken.sna")
    assert (zx.autostart, zx.run().output) == (None, "1\n7\n")
    zx.load_bytes(snapshot, "taken.sna")
    zx.autostart = 30
    assert zx.run().output == "7\n"


def test_a_line_can_be_added_before_it_runs():
    zx = loaded(started("10 FOR i=1 TO 99: NEXT i", max_seconds=0.1))
    zx.enter("20 PRINT i")
    assert zx.run().output == "100\n"


@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize("last_item", ["b$", "LINE b$"])
def test_in_input(last_item):
    zx = loaded(
        started(f'10 GO SUB 20: PRINT a;b$: STOP\n20 INPUT "a?";a;"b?";{last_item}: RETURN', inputs=["5"])
    )
    assert (zx.run().status, zx.question) == ("waiting", "b?")
    zx.answer("x")
    assert zx.resume().output == "5x\n"


@pytest.mark.usefixtures("either_way")
@pytest.mark.parametrize("address", [0x1F3D, 0x02A1], ids=["halted", "in the key scan"])
def test_in_pause(address):
    rom = started("10 PAUSE 100: STOP", max_seconds=1.5)
    while abs(rom.registers[PC] - address) > 16:
        rom.resume(max_seconds=0.00005)
    result = loaded(rom).run()
    assert (result.report.code, result.seconds) == ("9", pytest.approx(0.5, abs=0.05))


@pytest.mark.usefixtures("either_way")
def test_in_pause_0():
    zx = loaded(started("10 PAUSE 0: PRINT 1"))
    assert zx.run().status == "waiting"
    zx.hold("a")
    assert zx.resume().output == "1\n"


@pytest.mark.usefixtures("either_way")
def test_at_the_prompt():
    rom = started('10 BORDER 2: PRINT "a": GO SUB 20: PRINT "b": STOP\n20 STOP: RETURN')
    zx = loaded(rom)
    assert (zx.run().statements, zx.display, zx.border) == (0, bytes(rom.memory[16384:23296]), 2)
    assert zx.enter("CONTINUE").output == "b\n"


def test_in_machine_code_that_comes_back():
    rom = started("10 LET a=1+USR 40000: PRINT a", "0632 76 10fd 0e07 c9", max_seconds=0.5)
    result = loaded(rom).run()
    assert (result.output, result.statements) == ("8\n", 1)


def test_in_a_game_that_has_no_use_for_basic():
    wipe_then_count = "f3 31ffff 21005c 11015c 01ff03 3655 edb0 210040 34 18fd"
    zx = loaded(started("10 RANDOMIZE USR 40000", wipe_then_count, max_seconds=0.1))
    before = zx.display
    assert zx.run(max_seconds=0.1).status == "limit"
    assert [n for n, byte in enumerate(zx.display) if byte != before[n]] == [0]


@pytest.mark.usefixtures("without_rom")
def test_machine_code_needs_the_extra():
    zx = loaded(started("10 RANDOMIZE USR 40000", "18fe", max_seconds=0.1))
    with pytest.warns(zxbasic.ZXBasicWarning, match='taken.sna .* extra "rom"'):
        assert str(zx.run().report) == "A Invalid argument, 10:1"
