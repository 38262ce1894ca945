"""PLAY's reports, and its writes to the sound chip, against the genuine 128K ROMs."""

import pytest

from tests.play.strings import compare, statement
from tests.rom.machine128 import Machine128
from zxbasic import Spectrum
from zxbasic.sysvars import OLDPPC

SCALE = "c#cd#def#fg#ga#ab"


@pytest.mark.parametrize("seed", range(60))
def test_generated_strings(seed):
    compare(f"10 {statement(seed)}")


def test_every_note_has_the_roms_period():
    octaves = "".join(f"O{octave}{SCALE}" for octave in range(9))
    highest = "".join("#" * sharps + "B" for sharps in range(10))  # the last is out of range
    assert compare(f'10 PLAY "T240N1c{octaves}{SCALE.upper()}{highest}"', 9).report.code == "m"


@pytest.mark.parametrize(
    ("strings", "code"),
    [
        ('""', "0"),
        ('"T60N1c","T240N1cd"', "0"),  # only the first string sets the tempo
        ('"3","1c"', "0"),  # a length with no note sounds one
        ('"O0N3"', "m"),
        ('"O261V271N257c"', "0"),  # only a number's low byte counts
        ('"T316c"', "n"),
        ('"O 5c"', "0"),  # O0, and then a length
        ('"T240N1_cd"', "0"),  # length 0
        ('"1c","1c","1c","V9","V8","V7","V6","V5"', "0"),
        ('"1cHV3N1d","1eV4f"', "0"),
        ('"T240N1c)d)e"', None),
        ('"T240(1c)d)e"', None),
        ('"V1)"', None),
        ('"T240((((1c))))"', "0"),
        ('"3V5c"', "k"),
        ('"10cdV5e"', "k"),
        ('"X65536"', "l"),
        ('"T240N10_10_10_10ccccccccc"', "0"),
        ('"10_10_10_10_10c"', "o"),
        ('"T240N2cd","11efg"', None),  # one tick is left over, and lasts for minutes
        ('"c","c","c","c","c","c","c","c","c"', "p"),
        ('"W3UN1c": PLAY "UN1d"', "0"),
    ],
)
def test_quirks(strings, code):
    report = compare(f"10 PLAY {strings}", 0.3 if strings == '"V1)"' else 4).report
    assert (report and report.code) == code


def test_frames_stands_still():
    zx = Spectrum(model="128")
    assert int(zx.enter('POKE 23672,0: PLAY "7c": PRINT PEEK 23672').output) < 3


def test_break_is_seen_between_notes_and_continue_goes_on_after_the_tune():
    listing = '10 PLAY "5cd)": PRINT "after"'
    rom, zx = Machine128(), Spectrum(model="128")
    for machine in (rom, zx):
        machine.enter(listing)
        machine.run(max_seconds=0.7)
        machine.hold("CAPS", "SPACE")
    expected, found = rom.resume(), zx.resume()
    assert (found.report, found.report.code) == (expected.report, "L")
    assert [write[1:] for write in zx.ay] == [write[1:] for write in rom.ay_writes]
    assert zx.ay[-1].seconds == pytest.approx(rom.ay_writes[-1][0], abs=0.015)
    assert zx.memory[OLDPPC : OLDPPC + 3] == rom.memory[OLDPPC : OLDPPC + 3]
    zx.hold()
    assert zx.enter("CONTINUE").output == "after\n"
