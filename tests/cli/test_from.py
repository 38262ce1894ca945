"""`--from`, which skips the start of a run."""

import time
import wave
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence

from tests.cli.user import User
from tests.frontends.listening import pitch

SLOW_START = "10 BORDER 2: BEEP 2,0: PAUSE 400\n20 BORDER 4: BEEP 2,12\n30 BORDER 1: PAUSE 50"


def samples(path):
    with wave.open(path) as sound:
        return np.frombuffer(sound.readframes(sound.getnframes()), np.int16)


def test_the_sound_begins_there_even_inside_a_note(headless):
    headless(SLOW_START, "--wav", "whole.wav")
    assert headless(SLOW_START, "--from", "11", "--wav", "end.wav").exit_code == 0
    whole, end = samples("whole.wav"), samples("end.wav")
    assert len(whole) - len(end) == pytest.approx(11 * 44100, abs=1)
    assert pitch(end[:20000]) == pytest.approx(523, abs=3)


@pytest.mark.parametrize(
    "program, option", [('10 LET s$="he(ll)(oo) w(er)ld": PAUSE 99', "--currah"), ('10 PLAY "9c"', "--mute")]
)
def test_speech_and_the_sound_chip_are_joined_in_the_middle(headless, program, option):
    headless(program, option, "--wav", "whole.wav", "--seconds", "0.9")
    headless(program, option, "--wav", "end.wav", "--seconds", "0.9", "--from", "0.4")
    end = samples("end.wav")
    whole = samples("whole.wav")[-len(end) :]
    assert end[:9000].std() == pytest.approx(whole[:9000].std(), rel=0.1) and end[:9000].std() > 100


def test_the_animation_begins_there(headless):
    headless(SLOW_START, "--from", "11", "--gif", "end.gif")
    with Image.open("end.gif") as gif:
        frames = [
            (each.convert("RGB").getpixel((0, 0)), each.info["duration"])
            for each in ImageSequence.Iterator(gif)
        ]
    (red, green, blue), duration = frames[0]
    assert green > red == blue == 0 and duration == pytest.approx(1000, abs=120)


def test_text_and_key_scripts_count_from_the_start(headless):
    program = '10 PRINT "early": PAUSE 0: PRINT INKEY$;PEEK 23672: PAUSE 200'
    options = ("--keys", "at 2; press k")
    assert headless(program, *options, "--from", "4").output == headless(program, *options).output


def test_only_the_rest_is_paced(headless, monkeypatch):
    sleeps = []
    monkeypatch.setattr(time, "sleep", sleeps.append)
    monkeypatch.setattr(time, "perf_counter", lambda: sum(sleeps))
    headless("10 PAUSE 500", "--speed", "1", "--from", "9")
    assert sum(sleeps) == pytest.approx(1, abs=0.1)


def test_the_profile_leaves_out_the_start(zxbasic):
    Path("p.bas").write_text(SLOW_START)
    rows = zxbasic("profile", "p.bas", "--from", "11", "--seconds", "12.5").stdout.splitlines()
    statements = rows[1 : rows.index("") : 2]
    assert [row.split()[4].partition(":")[0] for row in statements] == ["20", "30", "30", "all"]
    assert float(statements[-1].split()[0]) == pytest.approx(1.5, abs=0.01)


def test_a_run_that_ends_sooner_says_so(zxbasic, headless):
    result = headless("10 PAUSE 50", "--from", "30", "--wav", "a.wav", "--gif", "a.gif")
    assert result.exit_code == 0 and "before --from 30" in result.stderr
    assert len(samples("a.wav")) == 0 and Image.open("a.gif").n_frames == 1
    assert "before --from 30" in zxbasic("profile", "p.bas", "--from", "30").stderr


@pytest.mark.parametrize("command", [("run", "--headless"), ("profile",)])
def test_a_limit_before_the_start_is_refused(zxbasic, command):
    Path("p.bas").write_text(SLOW_START)
    result = zxbasic(*command, "p.bas", "--from", "20", "--seconds", "5")
    assert result.exit_code == 2 and "--seconds 25" in result.stderr


def test_the_terminal_shows_a_question_and_then_hurries_on():
    Path("p.bas").write_text('10 INPUT "Level";n: PAUSE 30000: PRINT "go";n: PAUSE 0')
    with User("run", "--terminal", "--mute", "p.bas", "--from", "900") as user:
        user.sees("Level")
        user.type("7\r")
        user.sees("go7")
