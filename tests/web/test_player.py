"""The page's front end, driven as its worker drives it, on a clock that waits as long as it is told."""

import subprocess
import sys
from array import array
from base64 import b64decode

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
    listing = (
        "5 POKE 23672,0\n10 FOR i=1 TO 40: PLOT RND*255,RND*175: PRINT AT 0,0;PEEK 23672: BEEP .01,i: NEXT i"
    )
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
        (
            "10 POKE 4e4,195: PRINT USR 4e4",
            'USR 40000 at 10:2 has crashed, and reset the machine. It last ran "jp $0000" at 40000',
        ),
        ('10 LOAD "x"', "LOAD has nothing to load"),
        (formats.Screen(b"\1" * 6912), "0 OK, 0:1"),
    ],
    ids=["NEW", "a crash", "LOAD", "a screen"],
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


def test_the_bundle_is_all_that_a_game_needs(tmp_path):
    """With no site-packages, so with no Lark, numpy, Pillow or SkoolKit, as in a page."""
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


@pytest.mark.parametrize(
    ("key", "shifts", "left"), [("0", ["CAPS"], ""), ("x", [], "abcdefx")], ids=["DELETE", "a letter"]
)
def test_only_an_editing_key_on_the_screen_repeats_while_it_is_held(page, key, shifts, left):
    shown = page("10 INPUT a$").wait(0.5)
    shown.player.paste("abcdef")
    shown.player.spectrum_key_down("finger", key, shifts)
    assert len(shown.wait(0.3).player.zx.edit_line) in (5, 7)
    assert shown.wait(1.5).player.zx.edit_line == left
    shown.player.key_up("finger")
    shown.player.paste("g")
    assert shown.wait(1).player.zx.edit_line == left + "g"


@pytest.mark.parametrize(
    ("listing", "printed"),
    [
        ('10 DIM h(2): LET h(2)=50: LOAD "hi" DATA h(): PRINT h(2)', "50"),
        ('10 LOAD "hi" DATA h()\n20 PRINT h(1);h(15)', "00"),
        ('10 LOAD "hi" DATA n$(): PRINT LEN n$(20): STOP\n90 DIM n$(20,3)', "3"),
        ('10 LOAD "hi" DATA n$(): LET n$(2)="zoe": PRINT n$(2, TO 3)', "zoe"),
        ('10 FOR i=1 TO 1: GO SUB 30: NEXT i: PRINT "on": STOP\n30 IF i THEN LOAD "hi" CODE: RETURN', "on"),
    ],
    ids=["made already", "never made", "made later", "strings", "in a routine"],
)
def test_enter_goes_on_without_a_file_that_is_missing(page, listing, printed):
    shown = page(listing).wait(0.5)
    assert shown.shown["ending"]["can_go_on"]
    shown.tap("Enter").wait(1)
    assert (shown.rows[0], shown.shown["ending"]["failed"]) == (printed, False)


def test_a_command_may_be_typed_in_place_of_going_on(page):
    shown = page('10 LOAD "hi" CODE: PRINT "on"').wait(0.5)
    shown.player.paste('LOAD "x"')
    shown.wait(0.2).tap("Enter").wait(1).player.go_on_without_file()
    assert (shown.wait(1).rows[0], shown.shown["ending"].get("can_go_on")) == ("", None)


SAVES_SCORE = """\
#code "art.bin" 60000
10 PRINT AT 9,0;"edition {0} art ";PEEK 60000: PAUSE 0
20 IF INKEY$="l" THEN LOAD "zap" DATA h(): PRINT AT 10,0;h(1): STOP
30 DIM h(1): LET h(1)=4321: SAVE "zap" DATA h(): LOAD "zap"
"""


def write_edition(folder, number, listing=SAVES_SCORE):
    (folder / "art.bin").write_bytes(bytes([number]))
    (folder / "zap.bas").write_text(listing.format(number))


def test_a_score_saved_under_a_parts_name_outlasts_the_part(page, tmp_path):
    write_edition(tmp_path, 1)
    saved = page('10 LOAD "zap"').wait(1).tap("s").wait(0.5).tap("y").wait(2).saved
    assert len(formats.read_bytes(saved["zap.tap"], "zap.tap").blocks) == 2
    write_edition(tmp_path, 2)
    later = page('10 LOAD "zap"', saved=saved).wait(1)
    assert later.rows[9] == "edition 2 art 2"
    assert later.tap("l").wait(1).rows[10] == "4321"


def test_a_part_that_saves_itself_is_kept_until_its_lines_change(page, tmp_path):
    listing = '10 LET n=0\n20 PRINT AT 9,0;"edition {0} run ";n: LET n=n+1: SAVE "zap" LINE 20'
    write_edition(tmp_path, 1, listing)
    saved = page('10 LOAD "zap"').wait(1).tap("y").wait(2).saved
    assert page('10 LOAD "zap"', saved=saved).wait(1).rows[9] == "edition 1 run 1"
    write_edition(tmp_path, 2, listing)
    assert page('10 LOAD "zap"', saved=saved).wait(1).rows[9] == "edition 2 run 0"


# What pages of version 0.2.0 stored. The second has an edition's bytes and program, and then its score.
SCORES_OF_0_2 = b64decode("EwAAAXNjb3JlcyAgICAIAACIAIAaCgD/AQEAAADSBAAp")
ZAP_OF_0_2 = b64decode(
    "EwAAA3phcCAgICAgICABAGDqAIBDAwD/Af4TAAAAemFwICAgICAgIEUACgBFAEFHAP8ACkEA7yJ6YXAirzYwMDAwDgAAYOoAOuloKDEO"
    "AAABAAApOvFoKDEOAAABAAApPTQzMjEOAADhEAA6+CJ6YXAi5GgoKQ3aEwAAAXphcCAgICAgICAIAACIAIBKCgD/AQEAAADhEAAO"
)


def test_scores_saved_by_version_0_2_open(page):
    shown = page('10 LOAD "scores" DATA h(): PRINT AT 9,0;h(1)', saved={"scores.tap": SCORES_OF_0_2})
    assert shown.wait(1).rows[9] == "1234"


def test_an_edition_stored_with_a_score_by_version_0_2_gives_way_to_the_next(page, tmp_path):
    zx = Spectrum(save_dir=tmp_path)
    zx.hold("y")
    zx.enter('POKE 60000,2: SAVE "zap" CODE 60000,1')
    (tmp_path / "zap.bas").write_text(
        '10 LOAD "zap" CODE: LOAD "zap" DATA h(): CLS: PRINT "art ";PEEK 60000;" best ";h(1)\n'
        '20 LET h(1)=h(1)+1: SAVE "zap" DATA h(): LOAD "zap"'
    )
    shown = page('10 LOAD "zap"', saved={"zap.tap": ZAP_OF_0_2}).wait(1)
    assert shown.rows[0] == "art 2 best 4321"
    assert shown.tap("y").wait(2).rows[0] == "art 2 best 4322"


def test_the_keys_are_the_games_again_after_going_on(page):
    shown = page('10 LET n=30: LOAD "hi" DATA h(): PAUSE 0: PRINT INKEY$;h(n): INPUT a$: STOP\n90 DIM h(n)')
    shown.wait(0.5).tap("x").wait(0.2).player.go_on_without_file()
    shown.wait(1).tap("p").wait(1).tap("z").tap("Enter").wait(1)
    assert (shown.rows[0], shown.player.zx.variables.get("a$")) == ("p0", "z")


def test_what_is_printed_comes_as_dots_and_as_text(page):
    shown = page('10 LPRINT "A": PRINT "B": COPY')
    printed = [piece for _ in range(200) for piece in shown.player.tick().get("printed", [])]
    assert [(piece["text"].strip(), len(piece["dots"])) for piece in printed] == [
        ("A", 8 * 32),
        ("B", 176 * 32),
    ]
    assert b"".join(piece["dots"] for piece in printed) == b"".join(shown.player.zx.printer.rows)
