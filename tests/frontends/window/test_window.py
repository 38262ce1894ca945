import subprocess
import sys
import time
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest
from PIL import Image

import zxbasic
from tests.frontends.window.user import down, event, tap, typing
from zxbasic.frontends.sdl import pygame
from zxbasic.frontends.sound import audio
from zxbasic.frontends.sound.live import CAPTION_SECONDS, Captions
from zxbasic.frontends.window import Window, WindowError
from zxbasic.frontends.window.view import Scene, View
from zxbasic.machine.sound_chip import ChipState
from zxbasic.machine.speech import Utterance
from zxbasic.pictures.rendering import PALETTE, image

COUNT = "10 LET n=0\n20 LET n=n+1: GO TO 20"


def on_show():
    surface = pygame.display.get_surface()
    return Image.frombytes("RGB", surface.get_size(), pygame.image.tobytes(surface, "RGB"))


@pytest.fixture
def scenes(monkeypatch):
    """Each scene that the window is asked to show."""
    shown, show = [], View.show
    monkeypatch.setattr(View, "show", lambda view, scene: (shown.append(scene), show(view, scene)))
    return shown


def test_the_window_shows_the_picture_and_keeps_the_report(desk):
    at = desk('10 BORDER 2: PRINT BRIGHT 1; PAPER 6;"hi": STOP', scale=2)
    assert str(at.play(50).report) == "9 STOP statement, 10:3"
    assert at.zx.screen_text()[23].rstrip() == "9 STOP statement, 10:3"
    assert on_show().tobytes() == image(at.zx.display, 2, scale=2).convert("RGB").tobytes()


@pytest.mark.parametrize(("size", "scale"), [((1000, 500), 2), ((639, 2000), 1), ((300, 200), 1)])
def test_a_resized_window_keeps_to_a_whole_scale(desk, size, scale):
    desk()
    view = View(1, captions=False)
    pygame.display.set_mode(size)
    view.show(Scene(bytes(6144) + bytes([56]) * 768, border=1, flash=False))
    screen = 256 * 192 * scale**2
    assert set(on_show().getcolors()) == {(screen, PALETTE[7]), (size[0] * size[1] - screen, PALETTE[1])}


def test_full_screen_and_back(desk):
    sizes = []
    toggle = (tap(pygame.K_F11), lambda: sizes.append(on_show().size))
    desk("10 PAUSE 0").play(*toggle, *toggle)
    assert sizes == [pygame.display.get_desktop_sizes()[0], (320, 240)]


@pytest.mark.parametrize(("flash", "drawings"), [(0, 0), (1, 10)])
def test_it_draws_only_what_changes(desk, monkeypatch, flash, drawings):
    flips, counts = [], []
    monkeypatch.setattr(pygame.display, "flip", lambda: flips.append(1))
    desk(f"10 PRINT FLASH {flash};1: PAUSE 0").play(30, flips.clear, 160, lambda: counts.append(len(flips)))
    assert counts == [drawings]


@pytest.mark.parametrize(
    ("speed", "keys", "wall"), [(1, [], 10), (4, [], 2.5), (1, down(pygame.K_F2) * 2, 0)]
)
def test_the_speed(desk, speed, keys, wall):
    desk(COUNT, speed=speed).play(keys, 480)
    assert time.perf_counter() == pytest.approx(wall, abs=0.3)


@pytest.mark.parametrize("key", [pygame.K_F1, pygame.K_F3])
def test_help_and_pause_hold_the_machine_and_swallow_taps(desk, monkeypatch, scenes, key):
    at = desk('10 IF INKEY$="" THEN GO TO 10')
    times, sleep = [], time.sleep

    def user_comes_back(seconds):
        sleep(seconds)
        if scenes[-1].panel:
            times.append(at.zx.seconds)
            for happening in {10: typing("p"), 50: tap(key)}.get(len(times), []):
                pygame.event.post(happening)

    monkeypatch.setattr(time, "sleep", user_comes_back)
    assert at.play(10, tap(key)).status == "limit"
    assert times == [times[0]] * 50
    assert not scenes[-1].panel


def test_a_screenshot_never_overwrites_a_file(desk, scenes):
    Path("zxbasic-001.png").write_text("precious")
    desk("10 BORDER 4: PAUSE 0").play(20, tap(pygame.K_F12))
    assert Path("zxbasic-001.png").read_text() == "precious"
    with Image.open("zxbasic-002.png") as picture:
        assert picture.convert("RGB").getpixel((0, 0)) == PALETTE[4]
    assert scenes[-1].notice == "Saved zxbasic-002.png"


def test_a_screenshot_that_fails_gives_a_message(desk, scenes, monkeypatch):
    def disk_full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr("os.fsync", disk_full)
    desk(COUNT).play(tap(pygame.K_F12))
    assert "No space left" in scenes[-1].notice
    assert not list(Path().iterdir())


@pytest.mark.parametrize("program", [COUNT, "10 INPUT a", "10 PAUSE 0", "10 BEEP 10,0", "10 STOP"])
def test_a_dropped_file_is_run(desk, program):
    Path("new.bas").write_text('10 PRINT "new"')
    assert desk(program).play(20, event(pygame.DROPFILE, file="new.bas"), 20).output == "new\n"
    assert pygame.display.get_caption()[0] == "new.bas"
    assert time.perf_counter() < 2  # the imaginary clock: nothing waited for the old program's BEEP


@pytest.mark.parametrize("name", ["bad.bas", "missing.bas", "."])
def test_a_bad_drop_gives_a_message_and_the_machine_goes_on(desk, scenes, name):
    Path("bad.bas").write_text("10 PRINT 1+")
    at = desk('10 PAUSE 40: PRINT "old"')
    assert at.play(20, event(pygame.DROPFILE, file=name), 30).output == "old\n"
    assert scenes[-1].notice.startswith(name)


def test_a_program_is_typed_after_the_report(desk):
    at = desk("10 PRINT 6")
    at.play(20, typing("20 print 7\n"), 20, typing("run\n"), 20)
    assert [result.output for result in at.results] == ["6\n", "6\n7\n"]


def test_a_callback_can_limit_the_frames_between_calls_and_close_the_window(desk):
    zx, times = zxbasic.Spectrum(), []
    zx.enter(COUNT)
    with Window(zx, speed=None, mute=True) as window:

        def callback():
            times.append(zx.seconds)
            if len(times) == 50:
                window.quit()
            return 5

        window.on_frame(callback)
        assert window.play().status == "limit"
    assert window.closed
    assert times[-1] - times[-2] == pytest.approx(0.1, abs=0.02)


def test_an_empty_window_mentions_f1_until_a_key_is_pressed(desk, scenes):
    notices = []

    def look():
        notices.append(scenes[-1].notice)

    desk().play(1000, look, tap("p", "p"), 5, look, run=False)
    assert [notice.partition("\n")[2] for notice in notices] == ["F1 lists the keys", ""]


def test_pump_draws_and_notices_a_closed_window(desk):
    at = desk()
    at.zx.attach(None)
    at.zx.enter("BORDER 5")
    at.window.pump()
    assert (on_show().getpixel((0, 0)), at.window.closed) == (PALETTE[5], False)
    pygame.event.post(pygame.event.Event(pygame.QUIT))
    at.window.pump()
    assert at.window.closed


def test_a_caption_is_drawn_below_the_picture(desk, scenes):
    at = desk('10 LET s$="he(ll)(oo)": PAUSE 0', currah=True)
    at.play(10)
    assert scenes[-1].caption == "helloo"
    shown = on_show()
    assert shown.crop((0, 0, 320, 240)).tobytes() == image(at.zx.display, 7).convert("RGB").tobytes()
    assert len(shown.crop((0, 240, 320, shown.height)).getcolors()) == 2


def test_a_caption_waits_its_turn_and_expires():
    captions = Captions()
    captions.hear(Utterance.from_text("y(ouu)'win", start=2))
    times = [(1, 0), (2, 1), (2, 1 + CAPTION_SECONDS), (2, 9)]
    assert [captions.text(*both) for both in times] == ["", "youu win", "youu win", ""]


def test_no_display_gives_a_clear_error(monkeypatch):
    monkeypatch.setenv("SDL_VIDEODRIVER", "none-such")
    with pytest.raises(WindowError, match="cannot open a window: none-such"):
        Window(zxbasic.Spectrum()).open()


def test_a_window_that_nobody_could_see_is_refused(monkeypatch):
    pygame.display.init()
    monkeypatch.delenv("SDL_VIDEODRIVER")
    with pytest.raises(WindowError, match="there is no display"):
        Window(zxbasic.Spectrum()).open()


def test_pygame_says_nothing_on_import(monkeypatch):
    monkeypatch.delenv("PYGAME_HIDE_SUPPORT_PROMPT")
    done = subprocess.run([sys.executable, "-c", "import zxbasic.frontends.window"], capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


def test_a_hurry_is_unheard_and_takes_no_time_but_a_wait_in_it_does(desk, monkeypatch):
    heard = []
    device = SimpleNamespace(close=lambda: None)
    monkeypatch.setattr(audio, "Speaker", partial(audio.Speaker, connect=lambda source: device))
    monkeypatch.setattr(audio.LiveSound, "hear", lambda self, sound: heard.append(sound))
    program = '10 LET keys=0: LET s$="(oo)": PAUSE 2: BEEP .1,0: PAUSE 0: PAUSE 150: BEEP .1,12: PAUSE 0'
    at = desk(program, currah=True, mute=False)
    at.window.fast_forward.begin(3)
    at.play(50, tap("a", "a"), 100, lambda: heard.append(time.perf_counter()), 80)
    wall, note = (sound for sound in heard if not isinstance(sound, ChipState))
    assert wall == pytest.approx(0.9, abs=0.2) and note.hertz == pytest.approx(523, abs=2)
