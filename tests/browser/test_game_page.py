"""The default game page, with npm's copy of Pyodide served in place of the CDN's."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.visitor import Visitor, pixels_of, serve_npm
from tests.frontends.listening import spectrum
from zxbasic import Spectrum

NAME = "<img src=x onerror=alert(1)> & $title"
LISTING = """\
#udg a
X......X
.X....X.
..X..X..
...XX...
...XX...
..X..X..
.X....X.
X......X
10 BORDER 3: PRINT "</script><!-- \\a"
20 INPUT "Name? ";n$;" Size? ";n
30 FOR i=0 TO 15: PRINT INK i/2.1; PAPER 7-i/2.1; BRIGHT i>7;n$;RND: NEXT i
40 CIRCLE 180,80,n: DRAW 30,-40,2: PRINT "Press": PAUSE 0: PRINT INKEY$
50 STOP
100 DIM h(1): LET h(1)=4321: SAVE "scores" DATA h(): PRINT "saved": STOP
110 LOAD "scores" DATA h(): PRINT "best ";h(1): STOP
120 PRINT AT 9,0;"joy ";IN 31;" ": IF IN 31<>17 THEN GO TO 120
130 STOP
"""
GAMEPAD = """
window.gamepad = { axes: [0.1, -0.9], buttons: [{ pressed: true }] };
navigator.getGamepads = () => (gamepad ? [null, gamepad] : []);
dispatchEvent(new Event("gamepadconnected"));
"""
FILL_STORAGE = """
localStorage.clear();
for (let size = 1 << 23; size; size >>= 1) {
  try { localStorage[size] = "x".repeat(size); } catch {}
}
"""


@pytest.fixture(scope="module")
def url(convert, tmp_path_factory):
    (file := tmp_path_factory.mktemp("game") / f"{NAME}.bas").write_text(LISTING)
    return convert(file)


@pytest.fixture(scope="module")
def shared_visitor(new_context, pyodide, url):
    context = new_context()
    serve_npm(context, pyodide)
    return Visitor(context, url)


@pytest.fixture
def visitor(shared_visitor):
    """At the program's first question."""
    restart(shared_visitor)
    return shared_visitor


def restart(visitor):
    visitor.restart()
    visitor.page.wait_for_selector("#player[data-state=running]")
    visitor.sees(re.compile(r"Name\? \"L\"$"))


def command(visitor, text):
    if not visitor.page.text_content("#report"):
        visitor.page.keyboard.press("Escape")
        visitor.page.wait_for_selector("#player[data-state=stopped]")
    visitor.type(text + "\n")


def test_a_scripted_run_ends_on_the_librarys_screen(visitor):
    zx = Spectrum()
    zx.load_bytes(LISTING.encode())
    zx.type('Zoe "£"\n6*5\n')
    zx.run()
    zx.hold("SYMBOL", "k")
    assert str(zx.resume().report) == "9 STOP statement, 50:1"

    for key in [*"Zoex", "Backspace", *' "']:
        visitor.page.keyboard.press(key)
    visitor.page.dispatch_event("#screen", "keydown", {"key": "£", "code": "Digit3", "shiftKey": True})
    visitor.page.dispatch_event("#screen", "keyup", {"key": "£", "code": "Digit3"})
    visitor.type('"\n6*5\n')
    visitor.sees("Press")
    visitor.type("+")
    visitor.sees("9 STOP")
    assert visitor.rows == zx.screen_text()
    assert visitor.pixels() == pixels_of(zx)
    expect(visitor.page.locator("#screen")).to_have_css("background-color", "rgb(215, 0, 215)")


def test_the_name_and_the_text_stay_text(visitor):
    assert visitor.page.title() == visitor.page.text_content("h1") == NAME
    assert visitor.rows[0] == "</script><!-- Ⓐ"


def test_every_pixel_is_a_whole_number_of_the_screens(visitor):
    visitor.page.set_viewport_size({"width": 1111, "height": 777})
    expect(visitor.page.locator("#picture")).to_have_css("width", "768px")


def test_pause_stops_the_clock_and_full_screen_fills_the_display(visitor):
    visitor.press("Pause")
    visitor.press("Full screen")
    visitor.page.wait_for_function("document.fullscreenElement")
    visitor.page.wait_for_timeout(200)
    before = visitor.seconds
    visitor.page.wait_for_timeout(200)
    assert visitor.seconds == before
    visitor.press("Full screen")
    visitor.page.click("#paused")
    visitor.lets_pass(0.1)


def test_three_voices_of_play_reach_web_audio(visitor):
    command(visitor, 'PLAY "9c)","9e)","9g)"')
    visitor.hears()
    visitor.page.wait_for_function("peaks.length > 60")
    hertz, magnitudes = spectrum(visitor.page.evaluate("blocks.flat()"))
    for note in (261.4, 329.9, 391.7):
        assert magnitudes[abs(hertz - note) < 1.3].max() > magnitudes.max() / 2


def test_the_beeper_and_the_keys_on_the_screen(visitor):
    command(visitor, "BEEP 5,0")
    visitor.hears()
    visitor.restart()
    visitor.sees("Name?")
    visitor.press("Keys on the screen")
    for key in ("CAPS", "h", "i", "x", "CAPS", "0", "SYMBOL", "1"):
        visitor.page.click(f"[data-key='{key}']")
    visitor.sees('"Hi!L"')


def test_a_gamepad_and_the_arrows_are_the_joystick_of_a_program_that_reads_one(visitor):
    command(visitor, "GO TO 120")
    visitor.page.evaluate(GAMEPAD)
    visitor.sees("joy 24")
    visitor.page.evaluate("gamepad = null")
    visitor.sees("joy 0")
    for key in ("ArrowRight", "Tab"):
        visitor.page.keyboard.down(key)
    visitor.reads("report", "9 STOP statement, 130:1")
    for key in ("ArrowRight", "Tab"):
        visitor.page.keyboard.up(key)


def test_a_page_whose_program_needs_no_z80_says_so_of_a_usr_that_is_typed(visitor):
    command(visitor, "RANDOMIZE USR 40000")
    visitor.reads("notice", "This page was made without the ROM and the Z80")


def test_a_high_score_lasts_until_the_next_visit(visitor):
    command(visitor, "GO TO 110")
    visitor.reads("notice", 'no number array "scores"')
    visitor.page.click("#go-on")
    visitor.sees("best 0")
    command(visitor, "GO TO 100")
    visitor.sees("Start tape")
    visitor.type("y")
    visitor.sees("saved")
    visitor.page.reload()
    visitor.sees("Name?")
    command(visitor, "GO TO 110")
    visitor.sees("best 4321")


def test_scores_are_found_where_version_0_2_stored_them(visitor):
    key = """JSON.stringify(["zxbasic", location.pathname, "tapes", document.title]) + "scores.tap" """
    visitor.page.evaluate(f"localStorage[{key}] = 'EwAAAXNjb3JlcyAgICAIAACIAIAaCgD/AQEAAADSBAAp'")
    restart(visitor)
    command(visitor, "GO TO 110")
    visitor.sees("best 1234")


def test_a_score_that_does_not_fit_in_storage_outlasts_restart(visitor):
    visitor.page.evaluate(FILL_STORAGE)
    command(visitor, "GO TO 100")
    visitor.sees("Start tape")
    visitor.type("y")
    visitor.reads("notice", "only until the page is closed")
    restart(visitor)
    command(visitor, "GO TO 110")
    visitor.reads("report", "110:")
    assert "best 4321" in visitor.rows
    visitor.page.evaluate("localStorage.clear()")
