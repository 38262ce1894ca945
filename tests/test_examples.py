"""Each example runs, and does what its first line says."""

import runpy
import sys
from pathlib import Path

import pytest
from PIL import Image

import zxbasic
from tests.rom.machine import Machine
from zxbasic import formats
from zxbasic.machine.display import read_text
from zxbasic.tools.compile.files import compile_files

EXAMPLES = Path(__file__).parents[1] / "examples"
ATTRIBUTES = 22528


def loaded(name):
    zx = zxbasic.Spectrum()
    zx.load(EXAMPLES / f"{name}.bas")
    return zx


def finished(name):
    zx = loaded(name)
    assert zx.run(max_seconds=2000).report.code == "0"
    return zx


def papers(zx, row):
    return [attribute >> 3 & 7 for attribute in zx.memory[ATTRIBUTES + 32 * row : ATTRIBUTES + 32 * row + 32]]


def inked(zx):
    """Every (x, y) of the drawing area that is ink."""
    display = zx.display
    return {
        (x, 175 - row)
        for row in range(176)
        for x in range(256)
        if display[(row & 192) * 32 + (row & 7) * 256 + (row & 56) * 4 + x // 8] << x % 8 & 128
    }


def printed_by(script, capsys, monkeypatch, *arguments):
    monkeypatch.setattr(sys, "argv", [script, *map(str, arguments)])
    runpy.run_path(str(EXAMPLES / script), run_name="__main__")
    return capsys.readouterr().out


def test_every_example_has_a_test():
    assert [path.name for path in EXAMPLES.glob("*.*") if f"test_{path.stem}" not in globals()] == []


def test_rainbow():
    zx = finished("rainbow")
    assert papers(zx, 21)[18:] == [0, 2, 2, 6, 6, 4, 4, 5, 5, 0, 0, 0, 0, 0]
    assert zx.screen_text()[4].strip() == "ZX Spectrum"


def test_moire():
    pixels = inked(finished("moire"))
    assert len(pixels) == 23380  # as the ROM draws it
    assert {(30, 0), (33, 0)} <= pixels
    assert (31, 0) not in pixels


def test_sierpinski():
    pixels = inked(finished("sierpinski"))
    assert len(pixels) > 1500
    assert not pixels & {(x, y) for x in range(115, 142) for y in range(40, 80)}  # the middle hole


def test_ripple():
    pixels = inked(finished("ripple"))
    assert len(pixels) > 3000
    assert pixels == {(256 - x, y) for x, y in pixels}


def test_mandelbrot():
    zx = finished("mandelbrot")
    assert papers(zx, 10)[10:25] == [0] * 15  # the real axis from -1.2 to 0.2 is in the set
    assert papers(zx, 0)[0] == 1
    assert all(papers(zx, row) == papers(zx, 21 - row) for row in range(11))


def test_maze():
    text = loaded("maze").run().output.replace("\n", "")
    assert len(text) == 22 * 32
    assert 300 < text.count("Ⓐ") == len(text) - text.count("Ⓑ") < 400


def test_bounce():
    zx = loaded("bounce")
    assert zx.run(max_seconds=10).status == "limit"
    assert {round(hertz, -1) for _, _, hertz in zx.tones} == {520, 780}
    zx.hold("x")
    assert zx.resume(max_seconds=1).report.code == "0"
    assert {(x // 8, 21 - y // 8) for x, y in inked(zx)} == {(zx.variables["c"], zx.variables["r"])}


def test_sketch():
    zx = loaded("sketch")
    zx.hold("q", "p")
    zx.run(max_seconds=3)
    zx.hold("SPACE")
    assert zx.resume(max_seconds=1).report.code == "0"
    assert {(128 + step, 88 + step) for step in range(10)} <= inked(zx)


def test_joy():
    hertz = [round(tone[2]) for tone in finished("joy").tones]
    assert len(hertz) == 15
    assert hertz[:5] == pytest.approx([330, 330, 349, 392, 392], abs=1)


def test_lanterns():
    with pytest.warns(zxbasic.ZXBasicWarning, match="128K"):
        zx = finished("lanterns")
    assert {register for _, register, value in zx.ay if register in (8, 9, 10) and value} == {8, 9, 10}
    assert [value for _, register, value in zx.ay if register == 13] == [0] * 32  # one bass note to a bar
    assert 37 < zx.ay[-1].seconds - zx.ay[0].seconds < 42
    assert zx.screen_text()[18].split() == ["Ⓑ"] * 16


def test_primes():
    primes = [str(n) for n in range(2, 501) if all(n % factor for factor in range(2, n))]
    assert loaded("primes").run().output.split() == [*primes, "95", "primes"]


def test_guess():
    zx = loaded("guess")
    assert zx.run().status == "waiting"
    secret = zx.variables["secret"]
    zx.answer("0", "101", str(secret))
    assert zx.resume().output.endswith(f"0 is too low\n101 is too high\n{secret} is right, in 3 goes\n")


def test_gallery(tmp_path, capsys, monkeypatch):
    assert printed_by("gallery.py", capsys, monkeypatch, tmp_path).count("seconds' work") == 4
    with Image.open(tmp_path / "mandelbrot.png") as picture:
        assert len(picture.convert("RGB").getcolors()) > 8


def test_guesser(capsys, monkeypatch):
    rows = printed_by("guesser.py", capsys, monkeypatch).splitlines()
    assert " is right, in " in rows[-1]
    assert len(rows) <= 8  # the greeting, and at most seven halvings


def test_inspector(capsys, monkeypatch):
    rows = printed_by("inspector.py", capsys, monkeypatch).splitlines()
    assert rows[0] == "The 25th prime is 97"
    assert len(rows) == 6
    assert "FOR m=n*n" in "".join(rows[2:5])


def test_scroller():
    zx, edges = loaded("scroller"), []
    zx.listen(edges.append)
    zx.run(max_seconds=4)
    before = {(x, y) for x, y in inked(zx) if 16 <= y < 24 and x < 240}
    zx.resume(max_seconds=0.06)
    after = {(x, y) for x, y in inked(zx) if 16 <= y < 24}
    assert len(before) > 50
    assert any({(x - pixels, y) for x, y in before} <= after for pixels in (2, 3, 4))
    zx.hold("z")
    zx.resume(max_seconds=0.3)
    zx.hold()
    zx.resume(max_seconds=1)
    assert zx.screen_text()[21].strip() == "Shots: 1"
    assert len(edges) == 256 - ord("z")


def test_sheepdog():
    zx = loaded("sheepdog")
    zx.hold("p")
    zx.run(max_seconds=50)
    screen = "".join(zx.screen_text())
    assert (screen.count("Ⓐ"), screen.count("Ⓑ")) == (20, 1)
    assert f"Penned {20 - zx.variables['loose']} " in screen
    assert zx.variables["loose"] < 20


def test_the_compiled_sheepdog_keeps_its_pace(tmp_path):
    compile_files([EXAMPLES / "sheepdog.bas"], tmp_path / "sheepdog.tap")
    rom, daylight = Machine(contended=True), []
    rom.tape.extend(formats.read(tmp_path / "sheepdog.tap").blocks)
    rom.command('LOAD ""', max_seconds=2)
    rom.hold("p")
    for _ in range(2):
        daylight.append(int(read_text(bytes(rom.memory[16384:23296]))[0].split()[-1]))
        rom.resume(max_seconds=10)
    assert daylight[0] - daylight[1] in (9, 10)  # it counts one for every twelve steps


def test_the_scroller_runs_from_its_tape_on_the_rom(tmp_path):
    formats.convert([EXAMPLES / "scroller.bas"], tmp_path / "scroller.tap")
    rom = Machine()
    rom.tape.extend(formats.read(tmp_path / "scroller.tap").blocks)
    rom.command('LOAD ""', max_seconds=4)
    rom.hold("z")
    rom.resume(max_seconds=1)
    assert rom.memory[loaded("scroller").source_map.assembly.labels["shots"]] > 0
    assert any(rom.memory[0x5460 + 20 : 0x5460 + 30])  # the message, part of the way along row 19
