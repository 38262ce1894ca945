"""Snapshots of the 128K, to and from the genuine ROMs."""

import shutil
import subprocess

import pytest

from zxbasic import FileError, Spectrum, ZXBasicWarning, formats
from zxbasic import sysvars as sv
from zxbasic.formats.conversion import convert, snapshot_bytes
from zxbasic.tools.snapshots import snapshot_writers

pytestmark = pytest.mark.filterwarnings("ignore:.*so this is a 128K Spectrum")

# It crosses a bank of the RAM disc, and uses the disc, a GO SUB and a keyword's code after each stop.
PROGRAM = """
10 DIM t(2): LET t(1)=7: SAVE !"big" CODE 0,16400: SAVE !"t" DATA t(): LET n=0
20 OUT 65533,2: OUT 49149,99: POKE 40000,1: POKE 40001,5: POKE 40002,0: POKE 40003,201
30 FOR i=1 TO 12: GO SUB 100: NEXT i
40 ERASE !"big": LOAD !"t" DATA u(): CAT !: PRINT n;CHR$ 164;u(1): STOP
100 LET n=n+USR 40000: IF i>9 THEN PRINT "row ";i
110 IF i=5 THEN PAUSE 10: BEEP .1,0
120 RETURN
"""


def finished(source=PROGRAM):
    zx = Spectrum(model="128")
    zx.enter(source)
    return zx, zx.run()


def assert_same_ending(machine, report):
    zx, result = finished()
    assert (report, machine.screen_text()[:22]) == (result.report, zx.screen_text()[:22])


@pytest.mark.parametrize("ending", [".z80", ".szx", ".sna"])
@pytest.mark.parametrize("seconds", [0, 0.65, 0.8])
def test_the_roms_and_zxbasic_carry_on_from_ours(rom, tmp_path, ending, seconds):
    zx, again, path = Spectrum(model="128"), Spectrum(), tmp_path / f"stopped{ending}"
    zx.enter(PROGRAM)
    assert zx.run(max_seconds=seconds).status == "limit"
    zx.save_snapshot(path)
    rom.load_snapshot(path)
    assert_same_ending(rom, rom.resume().report)
    again.load(path)
    assert_same_ending(again, again.run().report)
    assert ending == ".sna" or rom.ay[2] == again.ay_state.registers[2] == 99


@pytest.mark.parametrize("step", range(16))
def test_we_carry_on_from_theirs(rom, tmp_path, step):
    rom.enter(PROGRAM)
    assert rom.run(max_seconds=0.003 + 0.061 * step).status == "limit"
    rom.save_snapshot(path := tmp_path / ("theirs" + (".z80", ".szx")[step % 2]))
    zx = Spectrum()
    with pytest.warns(ZXBasicWarning, match="saved on a 128K"):
        zx.load(path)
    assert zx.listing() == finished()[0].listing()
    assert_same_ending(zx, zx.run().report)


def test_one_taken_while_the_rom_moves_its_pointers(rom, tmp_path):
    rom.enter(PROGRAM)
    rom.run(max_seconds=0.3)
    assert rom._run_until((1, 0x167D), 1)
    rom.save_snapshot(path := tmp_path / "moving.z80")
    zx = Spectrum()
    zx.load(path)
    assert_same_ending(zx, zx.run().report)


def test_one_made_in_the_editor_lists_and_has_its_files(rom, tmp_path):
    rom.enter(PROGRAM)
    rom.run()
    rom.type("")
    rom.save_snapshot(path := tmp_path / "editor.z80")
    assert formats.program_of(formats.read(path)).program == rom.area(sv.PROG, sv.VARS)
    zx = Spectrum()
    zx.load(path)
    assert zx.enter('LOAD !"t" DATA v(): PRINT n,v(1)').output.split() == ["60", "7"]


def test_their_editor_takes_over_from_our_prompt(rom, tmp_path):
    finished()[0].save_snapshot(path := tmp_path / "prompt.szx")
    rom.load_snapshot(path)
    rom.wait(0.1)
    rom.type("5 REM new\r")
    assert any("5 REM new" in row for row in rom.screen_text())
    assert str(rom.command("CLS: CAT !").report) == "0 OK, 0:2"
    assert "t" in [row.strip() for row in rom.screen_text()]


def test_an_input_is_carried_on_both_ways(rom, tmp_path):
    source = '10 INPUT "a?";a;"b?";b: PRINT a*b;CHR$ 163'
    rom.enter(source)
    rom.run(max_seconds=0.2)
    rom.type("6\r")
    rom.save_snapshot(tmp_path / "theirs.z80")
    zx = Spectrum()
    zx.load(tmp_path / "theirs.z80")
    assert zx.run().status == "waiting"
    zx.save_snapshot(tmp_path / "ours.z80")
    zx.answer("7")
    assert zx.resume().output == "42 SPECTRUM \n"
    rom.load_snapshot(tmp_path / "ours.z80")
    rom.wait(0.2)
    rom.type("7\r")
    assert rom.screen_text()[0].strip() == "42 SPECTRUM"


def test_48_basic_on_a_128k(rom, tmp_path):
    zx, _ = finished("10 SPECTRUM\n20 FOR i=1 TO 50: NEXT i: PRINT i;CHR$ 163")
    zx.enter("GO TO 20", max_statements=9)
    zx.save_snapshot(tmp_path / "ours.z80")
    rom.load_snapshot(tmp_path / "ours.z80")
    rom.wait(0.05)
    rom.save_snapshot(tmp_path / "theirs.z80")
    assert (str(rom.resume().report), rom.paging) == ("0 OK, 20:3", 48)
    for model in (None, "48"):
        zx = Spectrum(model=model)
        zx.load(tmp_path / "theirs.z80")
        assert (zx.run().output, zx.model) == ("51Ⓣ\n", model or "128")


def test_without_the_extra(rom, tmp_path, monkeypatch):
    monkeypatch.setattr("zxbasic.machine.memory.genuine_rom", lambda name=None: None)
    zx = Spectrum(model="128")
    zx.enter('10 SAVE !"a" CODE 0,1: PAUSE 20: CAT !')
    for seconds in (0, 0.2):
        zx.run(max_seconds=seconds)
        zx.save_snapshot(path := tmp_path / "bare.z80")
        rom.load_snapshot(path)
        assert (str(rom.resume().report), rom.screen_text()[0].strip()) == ("0 OK, 10:3", "a")
        zx.load(path)
        assert zx.run().output.strip() == "a"
        zx = Spectrum(model="128")
        zx.enter('10 SAVE !"a" CODE 0,1: PAUSE 20: CAT !')


def test_one_that_has_paged_gets_the_message(tmp_path):
    zx, _ = finished("10 SPECTRUM\n20 GO TO 20")
    zx.enter("GO TO 20", max_statements=5)
    snapshot = zx.snapshot()
    paged = snapshot._replace(state_128=snapshot.state_128._replace(paging=0x13))
    zx.load_bytes(snapshot_bytes(paged, "paged.sna"))
    with pytest.warns(ZXBasicWarning, match="pages the 128K's memory"):
        assert zx.run(max_seconds=1).report.code == "A"


def test_the_48k_refuses_128_basic():
    with pytest.raises(FileError, match="128 BASIC"):
        Spectrum(model="48").load_contents(finished()[0].snapshot())


@pytest.mark.parametrize("ending", [".z80", ".szx"])
@pytest.mark.parametrize("variant", ["128K", "+2", "+3"])
def test_files_keep_everything(ending, variant):
    snapshot = finished()[0].snapshot()
    snapshot = snapshot._replace(state_128=snapshot.state_128._replace(variant=variant))
    again = formats.read_bytes(snapshot_bytes(snapshot, "x" + ending), "x")
    assert again[:5] == snapshot[:5]  # up to the time and the 128K's state


@pytest.mark.skipif(not shutil.which("snapconv"), reason="needs Fuse's snapconv")
@pytest.mark.parametrize(("ending", "other"), [(".z80", ".szx"), (".szx", ".sna"), (".sna", ".z80")])
def test_convert_writes_what_snapconv_reads(rom, tmp_path, ending, other):
    (tmp_path / "disc.bas").write_text(PROGRAM)
    ours, theirs = tmp_path / f"ours{ending}", tmp_path / f"theirs{other}"
    (warning,) = convert([tmp_path / "disc.bas"], ours, writers=snapshot_writers())
    assert "SAVE !" in warning
    subprocess.run(["snapconv", ours, theirs], check=True, capture_output=True)
    rom.load_snapshot(theirs)
    assert_same_ending(rom, rom.resume().report)


def test_a_snapshot_that_is_saved_again_before_it_runs_keeps_its_other_memory():
    first, second = Spectrum(model="128"), Spectrum(model="128")
    first.enter('SAVE !"kept" CODE 0,99: OUT 65533,1: OUT 49149,9')
    second.load_contents(saved := first.snapshot())
    again = second.snapshot()
    assert (again.banks, again.sound, again.t_states) == (saved.banks, saved.sound, saved.t_states)
