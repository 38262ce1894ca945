"""Each kind of page in WebKit. Starting one takes seconds, so each test does all that it can with it."""

import shutil

import pytest
from selenium.webdriver import Keys

from tests.browser.conftest import do_without
from tests.browser.test_machine_code import SCROLLER
from tests.browser.webdriver import DrivenVisitor, launch_webkit

LISTING = """\
10 INPUT "Name? ";n$: PRINT "Hello ";n$;" ";1/2-.5
20 IF INKEY$<>"p" THEN GO TO 20
30 BEEP .1,0: PRINT "held"
"""

pytestmark = pytest.mark.filterwarnings("ignore:setting remote_server_addr")  # Selenium, of its own call


@pytest.fixture(scope="module")
def webkit(pyodide):
    if not (shutil.which("WebKitWebDriver") and shutil.which("Xvfb")):
        do_without("WebKitWebDriver and Xvfb")
    with launch_webkit() as driver:
        yield driver


def test_a_game_is_played_from_disk(webkit, convert, tmp_path):
    (file := tmp_path / "hello.bas").write_text(LISTING)
    player = DrivenVisitor(webkit, convert(file, "--offline"))
    player.sees("Name")
    player.type("zoe\n")
    player.sees("Hello zoe 2.3283064E-10")
    with player.holding("p"):
        player.sees("held")
    player.reads("report", "0 OK, 30:2")


def test_the_scroller_glides_and_fires(webkit, z80, convert):
    player = DrivenVisitor(webkit, convert(SCROLLER, "--offline"))
    player.sees("BASIC prints")
    with player.holding("p"):
        player.sees("Shots: ")


def test_the_playground_runs_what_is_typed(webkit, playground_site):
    author = DrivenVisitor(webkit, playground_site)
    author.sees("ZX Spectrum")
    author.click(".cm-content")
    with author.holding(Keys.CONTROL):
        author.type("a")
    author.type("10 PRINT 6*7")
    author.click("#run")
    author.sees("42")
