"""The three games, each played from a file made with --offline, with the network off."""

import re

import pytest

from tests.browser.visitor import PHONE, Visitor
from tests.games.playing import PROGRAMS


@pytest.fixture(scope="module")
def games(new_context, convert):
    """They are opened together, so that they draw their slow first screens together."""
    devices = {"runaway": {}, "moon": PHONE, "rubik": {}}
    return {
        name: Visitor(new_context(**device), convert(PROGRAMS / f"{name}.bas", "--offline"))
        for name, device in devices.items()
    }


def test_moon_rescue_is_flown_by_a_key_and_by_the_pad_on_a_phone(games):
    player = games["moon"]
    page = player.page
    player.sees("Press a key to launch")
    player.lets_pass(0.2)
    page.tap("[data-key=SPACE]")
    player.sees("ⒷⒸⒹ")

    column = "document.getElementById('screen-text').textContent.match(/^(.*)ⒷⒸⒹ/m)?.[1].length"
    start = page.wait_for_function(column).json_value()
    player.touch("[data-key='1']")
    page.wait_for_function(f"{column} >= {start + 5}")
    player.touch()
    page.wait_for_selector(".key.down", state="detached")
    player.press("Keys on the screen")
    player.touch("#pad [value=left]")
    page.wait_for_function(f"{column} < {start}")
    assert page.evaluate("document.documentElement.scrollWidth") == PHONE["viewport"]["width"]
    page.close()


def test_rubik_code_loads_its_second_part_and_speaks(games):
    player = games["rubik"]
    player.sees(re.compile("Hopeless.*From a game by", re.S))
    player.lets_pass(0.5)
    player.type("1")
    player.reads("caption", "guhd luk")
    player.sees("MOVES 0")
    player.type("q")
    player.sees("MOVES 1")
    player.page.close()


def test_runaway_robot_takes_an_answer_and_is_steered(games):
    player = games["runaway"]
    player.sees("How many players")
    player.type("1\n")
    player.sees("ENERGY 200")
    player.page.keyboard.down("o")
    player.hears()
    player.sees(re.compile(r"ENERGY 1?\d?\d\b"))
    player.page.close()
