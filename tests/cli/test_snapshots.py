"""`convert` to a snapshot. The genuine ROM runs what it writes."""

from pathlib import Path

import pytest

from tests.rom.machine import Machine
from zxbasic import formats
from zxbasic import sysvars as sv
from zxbasic.machine import display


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
    assert formats.read("a.z80")[:3] == formats.read("b.szx")[:3]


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


def test_saved_variables_outlast_a_tape_with_no_autostart(zxbasic):
    program = formats.read_listing("10 PRINT n").program
    blocks = formats.program_blocks(b"v", program, bytes.fromhex("6e 00002a0000"))
    Path("v.tap").write_bytes(formats.tap_bytes(blocks))
    zxbasic("convert", "v.tap", "-o", "o.z80")
    assert run_on_rom("o.z80")[1] == ["42", "0 OK, 10:1"]


# Offsets in a Z80 file
IFF1, IFF2, SETTINGS, HARDWARE, IS_PAGED, OPTIONS, SOUND, JOYSTICK_KEYS = 27, 28, 29, 34, 36, 37, 38, 63
SINCLAIR_KEYS = bytes.fromhex("030f 0308 0304 0302 0301 3100 3200 3300 3400 3500")


def emulators_file(zxbasic, model, changes):
    zxbasic("convert", "p.bas", "--model", model, "-o", "plain.z80")
    data = bytearray(Path("plain.z80").read_bytes())
    for offset, value in changes.items():
        data[offset] = value
    Path("in.z80").write_bytes(data)
    return bytes(data)


@pytest.mark.parametrize(
    ("model", "changes"),
    [
        pytest.param("48", {SETTINGS: 0x05}, id="issue 2"),
        pytest.param("48", {SETTINGS: 0x41}, id="Kempston"),
        pytest.param(
            "48", {SETTINGS: 0x81, **dict(enumerate(SINCLAIR_KEYS, JOYSTICK_KEYS))}, id="keys 1 to 5"
        ),
        pytest.param("48", {SETTINGS: 0xC1}, id="keys 6 to 0"),
        pytest.param("48", {IFF1: 0, IFF2: 1}, id="IFF2"),
        pytest.param("48", {OPTIONS: 0x80}, id="16K"),
        pytest.param("48", {OPTIONS: 0x04, SOUND: 3, SOUND + 1: 99}, id="sound chip"),
        pytest.param("48", {OPTIONS: 0x44, SOUND + 1: 99}, id="Fuller Box"),
        pytest.param("48", {HARDWARE: 1, IS_PAGED: 255}, id="Interface 1"),
        pytest.param("128", {HARDWARE: 5}, id="128K with Interface 1"),
        pytest.param("128", {HARDWARE: 9}, id="Pentagon"),
        pytest.param("128", {HARDWARE: 12}, id="+2"),
    ],
)
def test_there_and_back_changes_nothing(zxbasic, model, changes):
    data = emulators_file(zxbasic, model, changes)
    assert zxbasic("convert", "in.z80", "-o", "there.szx").output == ""
    assert zxbasic("convert", "there.szx", "-o", "back.z80").output == ""
    assert Path("back.z80").read_bytes() == data


@pytest.mark.parametrize(("machine", "hardware"), [(4, 13), (5, 7), (7, 9)], ids=["+2A", "+3", "Pentagon"])
def test_each_128k_stays_itself(zxbasic, machine, hardware):
    zxbasic("convert", "p.bas", "--model", "128", "-o", "in.szx")
    data = Path("in.szx").read_bytes()
    Path("in.szx").write_bytes(data[:6] + bytes([machine]) + data[7:])
    zxbasic("convert", "in.szx", "-o", "there.z80")
    zxbasic("convert", "there.z80", "-o", "back.szx")
    assert (Path("there.z80").read_bytes()[HARDWARE], Path("back.szx").read_bytes()[6]) == (hardware, machine)


def test_what_only_one_format_holds_is_kept_in_that_format(zxbasic):
    data = emulators_file(zxbasic, "48", {SETTINGS: 0x99, HARDWARE: 3, OPTIONS: 3, JOYSTICK_KEYS: 2, 83: 16})
    zxbasic("convert", "in.z80", "-o", "out.z80")
    assert Path("out.z80").read_bytes() == data
    zxbasic("convert", "plain.z80", "-o", "in.szx")
    Path("in.szx").write_bytes(Path("in.szx").read_bytes() + (printer := b"ZXPR\2\0\0\0\1\0"))
    zxbasic("convert", "in.szx", "-o", "out.szx")
    assert printer in Path("out.szx").read_bytes()


def test_what_a_format_cannot_hold_is_named(zxbasic):
    emulators_file(zxbasic, "128", {SETTINGS: 0x45, HARDWARE: 12, SOUND + 1: 99})
    warning = zxbasic("convert", "in.z80", "-o", "o.sna").output
    assert all(each in warning for each in ("+2", "issue 2 keyboard", "Kempston joystick", "sound chip"))


@pytest.mark.parametrize("options", [("--autostart", "10"), ("--model", "48"), ("--model", "128")])
def test_the_keyboard_and_joystick_outlast_a_change(zxbasic, options):
    emulators_file(zxbasic, "48", {SETTINGS: 0x45})
    zxbasic("convert", "in.z80", *options, "-o", "o.z80")
    assert Path("o.z80").read_bytes()[SETTINGS] == 0x45


def test_a_loader_that_pages_is_warned_of(zxbasic):
    Path("l.bas").write_text('10 OUT 32765,17: LOAD "" CODE 50000')
    assert "page the 128K's memory" in zxbasic("convert", "l.bas", "c.bin@50000", "-o", "o.z80").output
