"""The example project: it can be won, and its tape plays the same on the ROM."""

from pathlib import Path

from tests.rom.machine import Machine
from zxbasic import Spectrum, formats
from zxbasic.tools.check import check

FLOE = Path(__file__).parents[2] / "examples" / "floe" / "floe.bas"
SOLUTIONS = "qpqoq qpoqopao opqpaoqpaoq oaoqpapoapqpoa aoqaoqoapqpapoapa oqoqoapapaoqoaoqpaoqoq".split()


def started(path=FLOE):
    zx = Spectrum()
    zx.load(path)
    zx.run()
    return zx


def play(machine, keys):
    """Tap each key, and run on until the game waits for the next."""
    for key in keys:
        machine.press(key)
        assert machine.resume().status == "waiting"


def play_on_rom(rom, keys):
    for key in keys:
        rom.hold(key)
        rom.resume(max_seconds=0.1)
        rom.hold()
        assert rom.resume().status == "waiting"


def test_the_checker_finds_nothing():
    assert check(FLOE) == []


def test_each_level_can_be_won_in_its_best_number_of_moves():
    zx = started()
    assert zx.screen_text()[23].strip() == "Press a key"
    play(zx, "x")
    for level, keys in enumerate(SOLUTIONS, 1):
        assert zx.screen_text()[0].split() == ["Floe", str(level), "Moves", "0", "Best", str(len(keys))]
        play(zx, keys)
    assert zx.screen_text()[23].strip() == "All done, in 77 moves"


def test_a_splash_or_r_puts_the_fish_back():
    zx = started()
    play(zx, "x")
    start = zx.screen_text()[:17]
    for keys in ("qpr", "qpqa"):
        play(zx, keys[:2])
        assert zx.variables["fish"] == 0
        play(zx, keys[2:])
        assert (zx.variables["fish"], zx.screen_text()[:17]) == (1, start)


def test_the_penguin_can_fall_off_each_edge():
    zx = started()
    play(zx, "x")
    zx.variables["level"] = 5
    play(zx, SOLUTIONS[0])  # which leads to the last level, whose ice reaches every edge of the map
    for x, y, key in ((3, 2, "q"), (3, 9, "a"), (2, 4, "o"), (13, 4, "p")):
        zx.variables["x"], zx.variables["y"] = x, y
        play(zx, key)
        assert (zx.variables["x"], zx.variables["y"], zx.variables["moves"]) == (13, 7, 0)


def test_the_tape_gives_the_same_screens_on_the_rom(tmp_path):
    tape = tmp_path / "floe.tap"
    (notice,) = formats.convert([FLOE], tape)
    assert notice.startswith(f"{tape}: packed ")
    rom, from_listing, from_tape = Machine(), started(), started(tape)
    rom.tape.extend(formats.read(tape).blocks)
    assert rom.command('LOAD ""').status == "waiting"
    assert from_listing.display[:4096] == formats.read(FLOE.with_name("title.png")).data[:4096]
    for keys in ("", "xqp", "qoq"):
        play_on_rom(rom, keys)
        play(from_listing, keys)
        play(from_tape, keys)
        assert bytes(rom.memory[16384:23296]) == from_listing.display == from_tape.display
    assert from_tape.variables["level"] == 2
