import time
import wave
from array import array
from pathlib import Path

import pytest
from PIL import Image, ImageSequence

from tests.frontends.window.user import down, event, tap, typing, up
from zxbasic import ZXBasicWarning
from zxbasic.frontends.gif import GifRecorder
from zxbasic.frontends.sdl import pygame
from zxbasic.frontends.wav import WavRecorder

SAVE, REWIND, LOAD = pygame.K_F5, pygame.K_F7, pygame.K_F9
CLIFF = '10 FOR x=1 TO 60: PAUSE 2: IF INKEY$="j" THEN PRINT "jumped": STOP\n20 NEXT x: PRINT "fell"'


def test_a_game_that_has_ended_is_rewound_and_played_again(desk, rewind):
    at = desk(CLIFF)
    at.play(400, rewind(5), 3, tap("j", "j"), 30)
    assert [result.output for result in at.results] == ["fell\n", "jumped\n"]
    assert 30 < at.zx.variables["x"] < 60


def test_it_goes_back_a_minute_and_no_further_however_long_a_wait_has_lasted(desk, rewind, monkeypatch):
    monkeypatch.setattr(time, "thread_time", lambda: 0)
    at, times = desk("10 PAUSE 3300: PAUSE 0"), []

    def note():
        times.append(at.zx.seconds)

    at.play(3900, rewind(320), 3, note)
    assert times == [pytest.approx(66 - 60, abs=0.3)]


@pytest.mark.parametrize(
    "busy", ["LET n=n+FN f(4)", "BEEP .3,n: LET n=n+1", "CIRCLE 99,99,50", 'PRINT VAL "\\{168}f(5)"']
)
def test_keeping_copies_does_not_change_a_run(desk, busy):
    functions = "10 DEF FN f(x)=FN g(x)+FN g(x)+FN g(x): DEF FN g(x)=SIN SQR x"
    at = desk(f"{functions}\n20 LET n=0: FOR i=1 TO 5: {busy}: NEXT i")
    plain = at.zx.copy().run()
    assert at.play(400) == plain._replace(seconds=pytest.approx(plain.seconds))
    assert plain.report.code == "0"


@pytest.mark.parametrize("frames", [50, 160])
def test_a_tune_is_rewound_and_plays_on_from_there(desk, rewind, frames):
    """The later rewind comes after the tune's end."""
    at, heard = desk(""), []
    with pytest.warns(ZXBasicWarning, match="128K"):
        at.zx.enter('10 PLAY "N3cdefgabC","UW0X900N5ceg&": PRINT "end"')
    plain = at.zx.copy()
    plain.run()
    at.play(frames, rewind(4), 1, lambda: heard.append((at.zx.position, len(at.zx.ay))), 200)
    assert heard[0][0] == (10, 1) and 0 < heard[0][1] < len(plain.ay)
    assert at.zx.seconds_played - at.zx.seconds > 0.5
    assert [write[1:] for write in at.zx.ay] == [write[1:] for write in plain.ay]
    assert at.results[-1].output == "end\n"


def test_keys_are_as_the_user_has_them_after_a_rewind(desk, rewind):
    at, seen = desk("10 LET k$=INKEY$: GO TO 10"), []

    def note():
        seen.append(at.zx.variables["k$"])

    at.play(
        down("a", "a"),
        100,
        up("a"),
        20,
        rewind(5),
        9,
        note,
        down("b", "b"),
        9,
        rewind(5),
        9,
        note,
        up("b"),
        9,
        note,
    )
    assert seen == ["", "b", ""]


def test_a_typed_line_is_never_undone(desk, rewind):
    at = desk("10 PAUSE 50")
    at.play(80, typing("20 cls\n"), 20, rewind(9), 20)
    assert (list(at.zx.lines), len(at.results)) == ([10, 20], 1)


def test_losing_the_focus_ends_a_rewind(desk):
    at = desk("10 GO TO 10")
    at.play(100, down(REWIND) + event(pygame.WINDOWFOCUSLOST), 10)
    assert at.zx.seconds_played - at.zx.seconds < 0.5


def test_recordings_and_key_scripts_follow_the_time_played(desk, rewind):
    at = desk('10 BEEP .5,0: PRINT "a": PAUSE 25: PRINT "b"\n20 IF INKEY$="" THEN GO TO 20')
    at.zx.play("wait 3; press x")
    began = at.zx.seconds
    with WavRecorder(at.zx, "a.wav") as wav, GifRecorder(at.zx, "a.gif") as gif:
        for callback in (wav.frame, gif.frame):
            at.window.on_frame(callback)
        result = at.play(100, rewind(20), 60)
    assert (result.report.code, result.seconds) == ("0", pytest.approx(1.1, abs=0.15))
    with wave.open("a.wav") as sound:
        samples = array("h", sound.readframes(sound.getnframes()))
    assert len(samples) / 44100 == pytest.approx(at.zx.seconds_played - began, abs=0.01)
    is_loud = [max(samples[int(44100 * when) :][:900]) > 2000 for when in (0.3, 1.5, 2.3, 2.9)]
    assert is_loud == [True, False, True, False]
    with Image.open("a.gif") as film:
        assert len([*ImageSequence.Iterator(film)]) >= 5


def test_a_snapshot_is_saved_under_a_new_name_and_the_latest_is_loaded(desk):
    pytest.importorskip("skoolkit")
    Path("cliff-001.szx").write_text("mine")
    at = desk(CLIFF)
    at.window.file = Path("games/cliff.bas")
    at.play(50, tap(SAVE), 300, tap(LOAD), 10, tap(SAVE), 3, tap("j", "j"), 30)
    assert [result.output for result in at.results] == ["fell\n", "jumped\n"]
    assert sorted(map(str, Path().glob("*.szx"))) == ["cliff-001.szx", "cliff-002.szx", "cliff-003.szx"]
    assert Path("cliff-001.szx").read_text() == "mine"


def test_with_no_snapshot_the_game_goes_on(desk):
    at, notices = desk(CLIFF), []
    at.window.notify = notices.append
    assert at.play(20, tap(LOAD), 300).output == "fell\n"
    assert notices == ["There is no snapshot of zxbasic here: F5 saves one"]
