"""`convert` to a snapshot. The genuine ROM runs what it writes."""

from pathlib import Path

import pytest

from tests.rom.machine import Machine
from zxbasic import formats
from zxbasic.machine import display
from zxbasic.machine import sysvars as sv


def run_on_rom(path):
    """The machine, and the text on its screen when the program has ended."""
    rom = Machine()
    rom.load_snapshot(path)
    assert rom.resume(max_seconds=5).status == "finished"
    rows = display.read_text(bytes(rom.memory[display.DISPLAY : display.DISPLAY_END]))
    return rom, [row.strip() for row in rows if row.strip()]


@pytest.fixture(autouse=True)
def files(in_an_empty_folder):
    Path("p.bas").write_text('10 PRINT "top"\n20 PRINT USR 50000')
    Path("c.bin").write_bytes(bytes.fromhex("013930 c9"))  # gives 12345
    Path("s.scr").write_bytes(bytes(6144) + bytes([0x16]) * 768)


@pytest.mark.parametrize("output", ["o.z80", "o.szx", "o.SNA"])
def test_code_and_a_screen_are_put_in_place(zxbasic, output):
    assert zxbasic("convert", "s.scr", "p.bas", "c.bin@50000", "-o", output).output == ""
    rom, text = run_on_rom(output)
    assert text == ["top", "12345", "0 OK, 20:1"]
    assert (rom.word(sv.RAMTOP), rom.memory[22528 + 300]) == (49999, 0x16)
    assert zxbasic("run", "--headless", output).stdout == "top\n12345\n"


def test_autostart(zxbasic):
    zxbasic("convert", "p.bas", "c.bin@50000", "--autostart", "20", "-o", "o.z80")
    assert run_on_rom("o.z80")[1] == ["12345", "0 OK, 20:1"]


def test_a_loader_is_run_until_it_has_loaded_everything(zxbasic):
    Path("l.bas").write_text('10 CLEAR 44999: PAUSE 0: LOAD "" CODE 50000: LOAD ""')
    Path("g.bas").write_text("#autostart 10\n10 CLS: PRINT USR 50000")
    zxbasic("convert", "l.bas", "c.bin@60000", "g.bas", "--autostart", "10", "-o", "t.tap")
    assert zxbasic("convert", "t.tap", "-o", "o.z80").output == ""
    rom, text = run_on_rom("o.z80")
    assert (text, rom.word(sv.RAMTOP), rom.memory[60000]) == (["12345", "0 OK, 10:2"], 44999, 0)


def test_blocks_that_are_left_out_are_counted(zxbasic):
    Path("q.bas").write_text("10 STOP")
    assert "2 blocks of the tape are left out" in zxbasic("convert", "q.bas", "p.bas", "-o", "o.z80").stderr


def test_one_snapshot_becomes_another(zxbasic):
    zxbasic("convert", "p.bas", "-o", "a.z80")
    zxbasic("convert", "a.z80", "-o", "b.szx")
    assert formats.read("a.z80") == formats.read("b.szx")


@pytest.mark.parametrize(
    ("inputs", "cause"),
    [
        (["s.scr"], "no program"),
        (["p.bas", "c.bin@23760"], "the code at 23760 to 23763 overlaps the program"),
        (["p.bas", "c.bin@23600"], "overlaps the system variables"),
        (["a.z80", "c.bin@50000"], "no other file can be added"),
        (["p.bas", "a.z80"], "no other file can be added"),
    ],
)
def test_refusals(zxbasic, inputs, cause):
    zxbasic("convert", "p.bas", "-o", "a.z80")
    result = zxbasic("convert", *inputs, "-o", "o.z80")
    assert (result.exit_code, cause in result.stderr, Path("o.z80").exists()) == (2, True, False)
