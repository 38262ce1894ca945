"""What a run leaves to look at: text, the screen, sounds and the printer's paper."""

import pytest
from PIL import Image

import zxbasic
from tests.library.machines import rows, spectrum
from zxbasic import FileError, Spectrum
from zxbasic.machine.beeper import Edge, Tone


@pytest.mark.parametrize(
    ("statements", "output"),
    [
        ('PRINT "£\\*\\::"', "£©█\n"),
        ("PRINT 1,2;TAB 20;3", f"1{' ' * 15}2   3\n"),
        ('PRINT "a";AT 5,5;"b";: CLS : PRINT "c"', "a\nb\nc\n"),
        ('PRINT INK 2;"a";CHR$ 17+CHR$ 1;"b"', "ab\n"),
        ('PRINT "a";CHR$ 245', "a PRINT \n"),
        ('PRINT #0;"low": LPRINT "paper": INPUT "prompt"', ""),
    ],
)
def test_output_is_the_text_of_the_upper_screen(statements, output):
    assert zxbasic.run(f"10 {statements}").output == output


def test_output_can_be_read_as_it_comes():
    zx = spectrum("10 PRINT 1: PRINT 2")
    zx.run(max_statements=1)
    assert (zx.read_output(), zx.read_output()) == ("1\n", "")
    assert zx.resume().output == "1\n2\n"
    assert zx.read_output() == "2\n"


def test_output_keeps_its_last_million_characters():
    output = zxbasic.run('10 DIM a$(700): FOR i=1 TO 1500: PRINT AT 0,0;a$;: NEXT i: PRINT "end"').output
    assert (len(output), output[-4:]) == (1_000_000, "end\n")


def test_the_screen_as_text():
    zx = spectrum('10 PRINT AT 2,3;"a";INVERSE 1;"b"')
    zx.run()
    assert rows(zx) == ["", "", "   ab", *[""] * 20, "0 OK, 10:1"]
    assert zx.display == zx.memory[16384:23296]


def test_a_screenshot_has_the_border(tmp_path):
    zx = spectrum("10 BORDER 2: PAPER 1: CLS")
    zx.run()
    zx.screenshot(tmp_path / "shot.png")
    with Image.open(tmp_path / "shot.png") as image:
        colours = image.convert("RGB")
    edge, middle = colours.getpixel((0, 0)), colours.getpixel((colours.width // 2, colours.height // 2))
    assert zx.border == 2
    assert [[bool(part) for part in colour] for colour in (edge, middle)] == [[1, 0, 0], [0, 0, 1]]


def test_a_screenshot_that_cannot_be_written(tmp_path):
    with pytest.raises(FileError, match="nowhere"):
        Spectrum().screenshot(tmp_path / "nowhere" / "shot.png")


def test_flash_changes_every_sixteen_frames():
    zx, phases = Spectrum(), []
    for _ in range(4):
        zx.enter("PAUSE 1: POKE 23672,0: PAUSE 14")
        phases.append(zx.flash)
    assert set(phases) == {False, True}


def test_tones_are_whole_cycles_one_after_another():
    zx = spectrum("10 BEEP .5,9: BEEP .25,21")
    zx.run()
    (start, duration, hertz), (next_start, _, next_hertz) = zx.tones
    assert (duration, hertz, next_hertz) == pytest.approx((0.5, 440, 880), rel=0.01)
    assert duration * hertz == pytest.approx(220)
    assert start + duration < next_start < start + duration + 0.05


def test_tones_keep_their_last_hundred_thousand():
    zx = spectrum("10 FOR i=1 TO 100001: BEEP .01,0: NEXT i: BEEP .01,12")
    zx.run()
    tones = zx.tones
    assert (len(tones), round(tones[-1].hertz / tones[0].hertz)) == (100_000, 2)


def test_a_listener_hears_tones_and_edges_in_order():
    zx, heard = spectrum("10 BEEP .1,0: OUT 254,16: OUT 254,0"), []
    zx.listen(heard.append)
    zx.run()
    assert [type(sound) for sound in heard] == [Tone, Edge, Edge]
    assert [sound.level for sound in heard[1:]] == [True, False]
    assert heard[0].start + heard[0].duration < heard[1].time < heard[2].time <= zx.seconds


@pytest.mark.parametrize(("currah", "said"), [(True, ["he(ll)(oo)"]), (False, [])])
def test_speech_needs_the_unit(currah, said):
    zx = spectrum('10 LET s$="he(ll)(oo)": PAUSE 50', currah=currah)
    zx.run()
    assert [utterance.text for utterance in zx.speech] == said


def test_the_printer_keeps_text_and_dots():
    zx = spectrum('10 LPRINT "a",1: LLIST')
    zx.run()
    assert zx.printer.text == f'a{" " * 15}1\n  10 LPRINT "a",1: LLIST\n'
    assert [len(row) for row in zx.printer.rows] == [32] * 16


def test_copy_prints_the_upper_screen():
    zx = spectrum('10 PRINT AT 1,2;"hi": PLOT 255,0: COPY')
    zx.run()
    assert zx.printer.text.splitlines()[1].rstrip() == "  hi"
    assert (len(zx.printer.rows), zx.printer.rows[-1]) == (176, bytes(31) + b"\x01")
