"""The page's front end, driven as its worker drives it, on a clock that waits as long as it is told."""

import subprocess
import sys
from array import array

import pytest

from zxbasic import Spectrum, formats
from zxbasic.formats.tape import CODE, UNUSED, Header, data_block, program_blocks
from zxbasic.frontends.web import bundle
from zxbasic.frontends.web.game import Choices, make_game
from zxbasic.frontends.web.player import Player


class Page:
    def __init__(self, program, folder, saved=None, **settings):
        contents = formats.read_listing(program) if isinstance(program, str) else program
        self.now, self.shown, self.sound, self.saved = 0.0, {}, array("h"), dict(saved or {})
        game = make_game(contents, str(folder), Choices(), lambda warning: None)
        self.player = Player(game, self.saved, folder / "tapes", clock=lambda: self.now)
        self.configure(**settings)

    def configure(self, paused=False, full_speed=False, audible=True):
        self.player.configure(paused, full_speed, audible, plain_arrows=False)

    def wait(self, seconds):
        end = self.now + seconds
        while self.now < end:
            update = self.player.tick()
            self.shown |= update
            self.sound.frombytes(update.get("sound", b""))
            self.saved |= update.get("saved", {})
            self.now += update["delay"] + 0.001
        return self

    def down(self, key, code, **modifiers):
        unmodified = dict.fromkeys(("shiftKey", "ctrlKey", "altKey", "metaKey"), False)
        self.player.key_down({"key": key, "code": code} | unmodified | modifiers)
        return self

    def tap(self, key, code="Any"):
        self.down(key, code).player.key_up(code)
        return self

    @property
    def rows(self):
        return self.shown["text"].split("\n")


@pytest.fixture
def page(tmp_path):
    return lambda program, **options: Page(program, tmp_path, **options)


def test_it_keeps_to_the_wall_clock_through_long_statements(page):
    shown = page("10 CIRCLE 128,88,80: CLS: BEEP .3,0: PAUSE 7: GO TO 10", audible=False).wait(20)
    assert shown.player.zx.seconds == pytest.approx(shown.now, abs=0.1)


@pytest.mark.parametrize("full_speed", [False, True])
def test_a_run_ends_on_the_librarys_bytes(page, full_speed):
    listing = "10 FOR i=1 TO 40: PLOT RND*255,RND*175: PRINT AT 0,0;PEEK 23672: BEEP .01,i: NEXT i"
    zx = Spectrum()
    zx.enter(listing)
    zx.run()
    assert page(listing, full_speed=full_speed).wait(6).shown["display"] == zx.display


def test_at_full_speed_a_wait_for_a_key_is_not_hurried(page):
    shown = page("10 FOR i=1 TO 3000: NEXT i: PAUSE 0", full_speed=True).wait(0.1)
    before = shown.player.zx.seconds
    assert before > 10
    assert shown.wait(1).player.zx.seconds - before == pytest.approx(1, abs=0.05)


def test_it_keeps_up_when_each_stop_costs_more_than_a_frame(page, monkeypatch):
    shown, resume = page("10 GO TO 10"), Spectrum.resume

    def slow_resume(zx, max_seconds):
        shown.now += 0.05
        return resume(zx, max_seconds=max_seconds)

    monkeypatch.setattr(Spectrum, "resume", slow_resume)
    assert shown.wait(5).player.zx.seconds == pytest.approx(shown.now, abs=0.2)


def test_a_pause_is_not_made_up_for(page):
    shown = page("10 GO TO 10").wait(1)
    shown.configure(paused=True)
    shown.wait(5).configure(paused=False)
    assert shown.wait(1).player.zx.seconds == pytest.approx(2, abs=0.1)


@pytest.mark.parametrize(
    ("key", "code", "modifiers", "held"),
    [
        ("p", "KeyP", {}, "p"),
        ("з", "KeyP", {}, "p"),
        ("+", "Equal", {"shiftKey": True}, "+"),
        ("@", "KeyQ", {"ctrlKey": True, "altKey": True}, "@"),
        ("k", "KeyK", {"ctrlKey": True}, "+"),
        ("ArrowLeft", "ArrowLeft", {}, "\b"),
        ("F5", "F5", {}, "\0"),
    ],
)
def test_a_key_gives_what_it_types(page, key, code, modifiers, held):
    shown = page("10 PRINT AT 0,0;CODE INKEY$: GO TO 10").down(key, code, **modifiers).wait(0.4)
    assert shown.rows[0] == str(ord(held))


def test_after_a_report_commands_are_taken(page):
    shown = page("10 PRINT 1/0").wait(0.2)
    assert (shown.shown["ending"]["report"], shown.shown["ending"]["span"]["row"]) == (
        "6 Number too big, 10:1",
        1,
    )
    shown.player.paste("PAUSE 20: PRINT 6*7\n")
    assert shown.wait(0.2).shown["state"] == "running"
    assert (shown.wait(1).rows[0], shown.shown["state"]) == ("42", "stopped")


@pytest.mark.parametrize(
    ("program", "report"),
    [
        ("10 NEW", "The program has reset the machine"),
        ('10 LOAD "x"', "LOAD has nothing to load"),
        (formats.Screen(b"\1" * 6912), "0 OK, 0:1"),
    ],
    ids=["NEW", "LOAD", "a screen"],
)
def test_each_kind_of_ending_is_put_in_words(page, program, report):
    shown = page(program).wait(3).shown
    assert (shown["state"], shown["ending"].get("report")) == ("stopped", report)


def test_only_a_page_that_can_be_heard_is_sent_sound(page):
    assert len(page("10 BEEP .5,0").wait(1).sound) > 22050
    assert not page("10 BEEP .5,0", audible=False).wait(0.5).sound


def test_the_128ks_sound_chip_is_heard_unless_the_page_is_muted(page):
    tune = "10 OUT 65533,0: OUT 49149,200: OUT 65533,7: OUT 49149,62: OUT 65533,8: OUT 49149,15"
    shown = page(tune + ': SAVE !"x": PAUSE 0').wait(1)
    assert (shown.player.zx.model, max(shown.sound) > 1000) == ("128", True)
    shown.configure(audible=False)
    shown.wait(0.5).sound = array("h")
    assert not shown.wait(0.5).sound


def test_speech_goes_on_after_the_program_has_ended(page):
    shown = page('10 LET s$="he(ll)(oo)": PAUSE 1').wait(0.1)
    shown.sound = array("h")
    assert max(shown.wait(0.4).sound) > 5000
    assert shown.shown["caption"] == "helloo"


def test_saved_scores_replace_those_that_came_on_the_tape(page):
    text = (
        '10 LOAD "scores" CODE: PRINT AT 9,0;PEEK 40000: POKE 40000,PEEK 40000+1: SAVE "scores" CODE 40000,1'
    )
    blocks = program_blocks(b"game", formats.read_listing(text).program, b"", 10)
    tape = formats.Tape(
        [*blocks, Header(CODE, b"scores    ", 1, 40000, UNUSED).block(), data_block(b"\7")], []
    )
    first = page(tape).wait(0.5).tap("y").wait(2)
    assert (first.rows[9], page(tape, saved=first.saved).wait(0.5).rows[9]) == ("7", "8")


def test_the_bundle_is_all_that_a_game_needs(tmp_path, monkeypatch):
    """With no site-packages, so with no numpy, Pillow or SkoolKit, as in a page."""
    monkeypatch.setattr(bundle, "CACHE_TAG", sys.implementation.cache_tag)
    for name, data in bundle.python_files(with_tools=False).items():
        (path := tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(data)
    script = """if True:
        import pathlib
        from zxbasic import formats
        from zxbasic.frontends.web import bridge, game
        text = '10 LET s$="a": PAUSE 5: BEEP .1,0: SAVE "x": LOAD "x" CODE'
        made = game.make_game(formats.read_listing(text), ".", game.Choices(), print)
        player = bridge.Player(made, {}, pathlib.Path("tapes"))
        player.configure(False, False, True, False)
        seen = {key for _ in range(30) for key in player.tick()}
        player.spectrum_key_down("pad", "a", [])
        seen |= {key for _ in range(90) for key in player.tick()}
        assert seen >= {"sound", "saved"}, seen
    """
    subprocess.run([sys.executable, "-S", "-E", "-c", script], cwd=tmp_path, check=True)


def test_the_keys_on_the_screen_switch_caps_lock_and_graphics(page):
    shown = page("10 INPUT a$").wait(0.5)
    for *shifts, key in map(str.split, ["CAPS 2", "a", "CAPS 9", "a", "CAPS 5", "9", "CAPS 5", "b", "ENTER"]):
        shown.player.spectrum_key_down(key, key, shifts)
        shown.wait(0.1).player.key_up(key)
    assert shown.player.zx.variables["a$"] == "AⒶB▌"
