"""`zxbasic run` without a screen: text, answers, statuses, recordings and refusals."""

import os
import wave
from pathlib import Path

import pytest
from PIL import Image

from tests.systems import needs_full_device
from zxbasic.pictures.rendering import HEIGHT, WIDTH

RED, BLACK, WHITE = (215, 0, 0), (0, 0, 0), (215, 215, 215)


@pytest.mark.parametrize(
    ("listing", "status", "output", "ending"),
    [
        ('10 PRINT "hi"', 0, "hi\n", "0 OK, 10:1\n"),
        ('10 PRINT "hi";: STOP', 0, "hi", "9 STOP statement, 10:2\n"),
        ("10 PRINT 1: PRINT a", 1, "1\n", "2 Variable not found, 10:2\np.bas:1:13: PRINT a\n"),
        ("10 INPUT a", 3, "", "left waiting at 10:1 for an answer: give one with --input"),
        ("10 PRINT 1: PAUSE 0", 3, "1\n", "left waiting at 10:2 for a key"),
        ('10 IF 1 THEN LOAD "x"', 3, "", "left waiting at 10:2 for a file"),
        ("10 NEW", 0, "", "reset the machine"),
        ("10 RANDOMIZE USR 0", 0, "", "reset the machine"),
        (
            "10 POKE 4e4,199: PRINT USR 4e4",
            1,
            "",
            "USR 40000 at 10:2 has crashed, and reset the machine\nIt last",
        ),
        ("10 PRINT 1\n20 PRINT (", 2, "", "p.bas:2:"),
    ],
)
def test_text_report_and_status(headless, listing, status, output, ending):
    result = headless(listing)
    assert (result.exit_code, result.stdout) == (status, output)
    assert ending in result.stderr


def test_all_of_a_long_output_arrives(headless):
    result = headless("10 FOR i=1 TO 2000: PRINT i: NEXT i")
    assert result.stdout.split() == [str(i) for i in range(1, 2001)]


def test_answers_come_from_options_and_then_standard_input(headless):
    listing = "10 INPUT a$,b$,c$,d: PRINT a$;b$;c$;d"
    assert headless(listing, "--input", "x", "--input", "", stdin="y\r\n2*3").stdout == "xy6\n"


def test_a_dropped_answer_is_one_plain_line(headless):
    result = headless("10 INPUT a: PRINT a", stdin="1+\n2\n")
    notice, report = result.stderr.splitlines()
    assert notice.startswith("zxbasic: ")
    assert (result.stdout, report) == ("2\n", "0 OK, 10:2")


def test_the_program_may_come_from_standard_input(zxbasic):
    assert zxbasic("run", "--headless", "-", stdin="10 PRINT 7").stdout == "7\n"


def test_the_time_limit_is_on_the_spectrums_clock(headless):
    result = headless("10 PRINT 1: PAUSE 5000: GO TO 10", "--seconds", "250")
    assert (result.exit_code, result.stdout) == (0, "1\n" * 3)
    assert "250.0" in result.stderr


def test_text_that_the_encoding_lacks_is_replaced(headless, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")  # without which a pipe on Windows gets UTF-8
    assert headless('10 PRINT "£1"', charset="ascii").stdout == "?1\n"


def test_save_writes_here_and_load_looks_beside_the_program(zxbasic):
    os.mkdir("games")
    Path("games/first.bas").write_text('10 LOAD "second"')
    Path("games/second.bas").write_text('#autostart 10\n10 PRINT "two": SAVE "kept"')
    assert "two" in zxbasic("run", "--headless", "games/first.bas").stdout
    assert Path("kept.tap").exists()


def test_save_dir(headless):
    os.mkdir("tapes")
    headless('10 SAVE "kept"', "--save-dir", "tapes")
    assert os.listdir("tapes") == ["kept.tap"]


def test_every_recording_is_made_even_after_an_error(headless):
    listing = '10 BORDER 2: LPRINT "ink": BEEP 1,0: PRINT a'
    options = "--screenshot s.png --wav s.wav --gif s.gif --printer s.txt --scale 2"
    assert headless(listing, *options.split()).exit_code == 1
    with Image.open("s.png") as picture, Image.open("s.gif") as film, wave.open("s.wav") as sound:
        assert picture.size == film.size == (2 * WIDTH, 2 * HEIGHT)
        assert picture.convert("RGB").getpixel((0, 0)) == RED
        assert sound.getnframes() / sound.getframerate() == pytest.approx(1, abs=0.5)
    assert Path("s.txt").read_text() == "ink\n"


def test_a_gif_shows_each_picture_for_its_time(headless):
    headless('10 PAUSE 25: BORDER 2: PAUSE 50: PRINT PAPER 0;" "', "--gif", "s.gif")
    shown = []
    with Image.open("s.gif") as film:
        for number in range(film.n_frames):
            film.seek(number)
            picture = film.convert("RGB")
            shown.append((picture.getpixel((0, 0)), picture.getpixel((33, 25)), film.info["duration"]))
    assert shown == [
        (WHITE, WHITE, pytest.approx(550, abs=100)),
        (RED, WHITE, pytest.approx(1000, abs=60)),
        (RED, BLACK, 1000),
    ]


def test_a_gif_is_the_same_at_any_speed(headless):
    listing = "10 FOR i=1 TO 12: PRINT i;: PAUSE 1+(i>6): NEXT i: CIRCLE 99,99,9"
    headless(listing, "--gif", "fast.gif")
    headless(listing, "--gif", "slow.gif", "--speed", "1.9")
    assert Path("slow.gif").read_bytes() == Path("fast.gif").read_bytes()


def test_a_gif_stops_at_its_limit(headless, monkeypatch):
    monkeypatch.setattr("zxbasic.frontends.gif.LONGEST", 2)
    result = headless("10 FOR i=1 TO 20: PRINT i: PAUSE 50: NEXT i", "--gif", "s.gif")
    assert "limit of 2 seconds" in result.stderr
    with Image.open("s.gif") as film:
        assert film.n_frames <= 4


def test_a_printout_as_dots(headless):
    headless("10 PLOT 3,175: COPY", "--printer", "paper.PNG")
    with Image.open("paper.PNG") as paper:
        assert paper.size == (256, 176)
        assert [paper.getpixel((x, 0)) for x in (2, 3, 4)] == [255, 0, 255]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--seconds nan", "not a number of seconds"),
        ("--seconds -1", "not a number of seconds"),
        ("--seconds 1e308", "not a number of seconds"),
        ("--speed 0", "neither max nor a number"),
        ("--speed fast", "neither max nor a number"),
        ("--scale 0", "not in the range"),
        ("--scale 2", "needs a window, --screenshot or --gif"),
        ("--terminal", "not both"),
        ("--dialect cobol", "zmakebas"),
        ("--save-dir nowhere", "no folder nowhere"),
        ("--screenshot nowhere/s.png", "folder does not exist"),
        ("--screenshot s.jpg", "must end in .png"),
        ("--gif other.bas", "must end in .gif"),
        ("--wav .", "it is a folder"),
        ("--gif -", "a file of its own"),
        ("--printer p.bas", "--printer would overwrite FILE"),
        ("--wav same --gif ./same", "--gif would overwrite --wav"),
        ("--keys missing.keys", "missing.keys: cannot be read"),
        ("--keys jump", "--keys:1:1: expected wait"),
    ],
)
def test_bad_options_are_refused_before_anything_runs(headless, options, cause):
    result = headless("10 PRINT 1", *options.split())
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr
    assert os.listdir() == ["p.bas"]


def test_a_bad_program_leaves_an_earlier_recording_alone(headless):
    Path("s.wav").write_text("earlier")
    assert headless("10 PRINT (", "--wav", "s.wav").exit_code == 2
    assert Path("s.wav").read_text() == "earlier"


@needs_full_device
@pytest.mark.parametrize("option", ["--screenshot", "--gif", "--wav", "--printer"])
def test_a_full_disk_is_a_message(headless, option):
    result = headless("10 LPRINT 1: BEEP .1,0", option, "/dev/full")
    assert result.exit_code == 2
    assert "/dev/full: cannot write" in result.stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", "--terminal", "-"], "needs standard output to be a terminal"),
        (["run", "--headless"], "Give a FILE"),
        (["run", "--watch", "-"], "needs a file"),
        (["run", "gone\x1b[2J.bas"], "gone\ufffd[2J.bas: cannot be read"),
        ([__file__], "To run it: zxbasic run"),
    ],
)
def test_other_refusals(zxbasic, arguments, cause):
    result = zxbasic(*arguments)
    assert result.exit_code == 2
    assert cause in result.stderr


def test_with_no_display_and_no_terminal_it_says_that_it_is_headless(zxbasic, monkeypatch):
    for name in ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("SSH_CONNECTION", "remote")  # Windows and macOS otherwise always have a display
    result = zxbasic("run", "-", "--scale", "2", stdin="10 PRINT 1")
    assert (result.exit_code, result.stdout) == (0, "1\n")
    assert "running headless" in result.stderr


def test_a_window_that_cannot_open_gives_way(zxbasic, monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "no such driver")
    result = zxbasic("run", "-", stdin="10 PRINT 1")
    assert (result.exit_code, result.stdout) == (0, "1\n")
    assert "cannot open a window" in result.stderr


def test_a_window_takes_scripts_and_limits(zxbasic):
    listing = "10 INPUT a,b: PAUSE 0: LPRINT a+b;INKEY$\n20 GO TO 20"
    options = ["--mute", "--speed", "max", "--input", "1", "--seconds", "30", "--printer", "out.txt"]
    result = zxbasic("run", "-", *options, "--keys", "enter 2; wait .1; press x", stdin=listing)
    assert (result.exit_code, Path("out.txt").read_text()) == (0, "3x\n")
    assert "stopped at 20:1" in result.stderr


def test_a_window_with_a_limit_closes_on_a_report(zxbasic):
    result = zxbasic("run", "-", "--mute", "--seconds", "1000", stdin="10 RETURN")
    assert (result.exit_code, result.stderr) == (1, "7 RETURN without GOSUB, 10:1\n<stdin>:1:4: RETURN\n")


@pytest.mark.parametrize(
    ("options", "varies"), [((), True), (("--keys", "wait 1"), False), (("--headless",), False)]
)
def test_randomize_varies_only_where_a_person_plays(zxbasic, options, varies):
    seeds, options = set(), (*options, "--speed", "max", "--seconds", "9", "--printer", "seed.txt")
    for _ in range(4):
        zxbasic("run", "-", "--mute", *options, stdin="10 RANDOMIZE : LPRINT RND")
        seeds.add(Path("seed.txt").read_text())
    assert (len(seeds) > 1) == varies
