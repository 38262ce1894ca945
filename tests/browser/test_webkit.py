"""A game page in WebKit. Starting one takes seconds, so the test does all that it can with it."""

import pytest

from tests.browser.test_machine_code import SCROLLER
from tests.browser.webdriver import DrivenVisitor

LISTING = """\
10 INPUT "Name? ";n$: PRINT "Hello ";n$;" ";1/2-.5
20 IF INKEY$<>"p" THEN GO TO 20
30 BEEP .1,0: PRINT "held"
"""

pytestmark = pytest.mark.filterwarnings("ignore:setting remote_server_addr")  # Selenium, of its own call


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
