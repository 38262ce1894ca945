"""Assets are in place when a program starts, however it arrives; and its tape does the same on the ROM."""

import random
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

import zxbasic
from tests.library.machines import spectrum, word
from tests.rom.machine import Machine
from zxbasic import ListingError, Spectrum, ZXBasicWarning, formats
from zxbasic import sysvars as sv
from zxbasic.formats.tape import tape_files
from zxbasic.frontends.project.workspace import ProgramWorkspace
from zxbasic.machine.font import FONT
from zxbasic.source.includes import files_of

PICTURE = random.Random(1).randbytes(6912)
MIRRORED = bytes(int(f"{byte:08b}"[::-1], 2) for byte in FONT)
BOX = "#udg b\nXXXXXXXX\n" + "X......X\n" * 6 + "XXXXXXXX\n"
ASSETS = {
    "screen": '#screen "title.scr"\n',
    "font": '#font "mirror.ch8"\n',
    "udg": BOX,
    "code": '#code "four.bin" 50000\n',
    "buffer": '#code "four.bin" 23460\n',
}
PROGRAM = '10 READ a$: PRINT a$;"\\b";PEEK 50000\n20 PAUSE 0\n30 DATA "Good day"\n'
POINTERS = (sv.RAMTOP, sv.CHARS, sv.UDG, sv.PROG, sv.VARS, sv.S_POSN, sv.DF_CC, sv.ATTR_P, sv.CHANNELS + 5)


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("title.scr").write_bytes(PICTURE)
    Path("mirror.ch8").write_bytes(MIRRORED)
    Path("four.bin").write_bytes(b"four")
    Path("game.bas").write_text("".join(ASSETS.values()) + PROGRAM)


def state(machine):
    memory = machine.memory
    areas = [(16384, 23296), (23755, word(machine, sv.VARS)), (50000, 50004), (64512, 65280), (65368, 65536)]
    return [word(machine, pointer) for pointer in POINTERS], [
        bytes(memory[start:end]) for start, end in areas
    ]


def started(path):
    zx = Spectrum(allow=".")  # copies in other folders name the assets here
    zx.load(path)
    assert zx.run().status == "waiting"
    return zx


def test_assets_are_in_place():
    zx = started("game.bas")
    assert zx.screen_text()[0].startswith("Good dayⒷ102▒")
    assert zx.display[2048:6144] == PICTURE[2048:6144]
    assert (word(zx, sv.RAMTOP), word(zx, sv.CHARS), zx.fonts[0]) == (49999, 64256, MIRRORED)
    assert state(zx.copy()) == state(zx)


def test_all_but_the_picture_survives_run():
    zx = started("game.bas")
    zx.enter("RUN")
    assert [row for row in zx.screen_text() if row] == ["Good dayⒷ102"]


@pytest.mark.parametrize("kinds", ["screen", "font", "udg", "code", "screen font udg code buffer"])
def test_the_tape_gives_the_same_state(kinds):
    Path("some.bas").write_text("".join(ASSETS[kind] for kind in kinds.split()) + PROGRAM)
    formats.convert(["some.bas"], "some.tap")
    rom = Machine()
    rom.tape.extend(formats.read("some.tap").blocks)
    assert rom.command('LOAD ""').status == "waiting"
    assert state(rom) == state(started("some.tap")) == state(started("some.bas"))
    assert (bytes(rom.memory[23460:23464]) == b"four") == ("buffer" in kinds)


def test_names_and_autostart_on_the_tape():
    assets = f'#tapename "Outer" "inner"\n#screen "title.scr" as "art"\n{BOX}{BOX.replace("udg b", "udg c")}'
    Path("named.bas").write_text(assets + PROGRAM)
    formats.convert(["named.bas"], "named.tap", autostart=20)
    files = [(each.header.title, each.header.first) for each in tape_files(formats.read("named.tap").blocks)]
    assert files == [("Outer", 10), ("art", 16384), ("udg", 65376), ("inner", 20)]


def test_a_listing_in_a_zip_finds_its_assets_there():
    with zipfile.ZipFile("all.zip", "w") as archive:
        for name in ("title.scr", "mirror.ch8", "four.bin", "game.bas"):
            archive.write(name, f"folder/{name}")
    assert state(started("all.zip")) == state(started("game.bas"))
    assert len(formats.convert(["all.zip"], "flat.bas")) == 4  # warnings, one for each file that is needed


def test_the_main_file_of_a_zipped_project_is_the_one_that_includes_the_others():
    with zipfile.ZipFile("all.zip", "w") as archive:
        archive.writestr("art.bas", BOX)
        archive.writestr("main.bas", '#include "art.bas"\n' + PROGRAM)
    assert started("all.zip").screen_text()[0] == "Good dayⒷ0"


def test_a_program_loads_a_listing_with_its_assets():
    zx = spectrum('10 LOAD "game"', load_dir=".")
    assert zx.run().status == "waiting"
    assert state(zx) == state(started("game.bas"))
    assert {Path(file).name for file in zx.loaded_files} == set(files_of("game.bas")) >= {"mirror.ch8"}


def test_a_loader_never_raises_ramtop():
    zx = spectrum('10 CLEAR 39999: LOAD "game"', load_dir=".")
    zx.run()
    assert (word(zx, sv.RAMTOP), zx.memory[50000]) == (39999, ord("f"))


def test_merge_takes_the_lines_and_not_the_loader():
    zx = Spectrum(load_dir=".")
    with pytest.warns(ZXBasicWarning, match="not its assets"):
        zx.enter('MERGE "game"')
    assert zx.lines == started("game.bas").lines


def test_the_next_program_gets_none_of_them():
    zx = Spectrum()
    zx.load("game.bas")
    zx.load_bytes(b"10 PAUSE 0")
    zx.run()
    assert (word(zx, sv.RAMTOP), word(zx, sv.CHARS), any(zx.display[:6144])) == (65367, 15360, False)


def test_typed_text_may_have_assets():
    assert zxbasic.run(BOX + '10 PRINT PEEK (USR "b"+1)').output == "129\n"
    zx = spectrum("10 DIM a(2000)")
    zx.run()
    with pytest.raises(ListingError, match="overlaps the program"):
        zx.enter('#code "four.bin" 30000')


@pytest.mark.parametrize("output", ["other/copy.bas", "other/copy.tap"])
def test_converting_and_saving_keep_them(output):
    Path("other").mkdir()
    formats.convert(["game.bas"], output)
    assert state(started(output)) == state(started("game.bas"))

    zx = Spectrum()
    workspace = ProgramWorkspace(zx, drafts=Path("drafts"))
    workspace.open(Path("game.bas"))
    zx.enter("40 REM more\n" + BOX.replace("udg b", "udg u"))
    workspace.note_edit()
    zx.run()
    assert state(started(next(Path("drafts").glob("*.bas")))) == state(zx)
    workspace.save(Path(output), replace=True)
    assert state(started(output)) == state(zx)


@pytest.mark.parametrize(
    "command", ["convert -o out.z80", "convert -o out.szx", "convert -o out.sna", "shrink -o out.bas"]
)
def test_snapshots_and_shrunk_listings_keep_them(command):
    name, *options = command.split()
    subprocess.run([sys.executable, "-m", "zxbasic", name, "game.bas", *options], check=True)
    new, old = started(options[-1]), started("game.bas")
    assert (new.display, new.memory[50000:], word(new, sv.RAMTOP)) == (old.display, old.memory[50000:], 49999)


def test_a_picture_is_a_screen_wherever_one_is_read():
    zx = spectrum('10 PRINT INK 2; PAPER 6;"Hello": CIRCLE 99,99,50: PAUSE 0')
    zx.run()
    Path("hello.scr").write_bytes(zx.display)
    formats.convert(["hello.scr"], "one.tap")
    formats.convert(["one.tap"], "back.png")
    loader = spectrum('10 LOAD "back" SCREEN$: PAUSE 0', load_dir=".")
    loader.run()
    assert loader._repr_png_() == zx._repr_png_()
    assert formats.read("back.png") == formats.Screen(loader.display)


def test_text_is_read_in_each_font_that_has_been_used():
    zx = spectrum(
        '10 PRINT "Rom first": POKE 23607,195: PRINT "Mirror", INVERSE 1;"Jq": POKE 23607,199\n'
        '20 PRINT "b";: POKE 23607,60: PRINT "ack"'
    )
    zx.memory[50176 : 50176 + 768] = MIRRORED
    zx.memory[51200 : 51200 + 768] = bytes(byte | byte >> 1 for byte in FONT)
    zx.run()
    assert zx.screen_text()[:3] == zx.copy().screen_text()[:3] == ["Rom first", "Mirror          Jq", "back"]
