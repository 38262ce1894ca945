"""Each game, played to one moment, looks as its picture in `golden/` does.

When a game is changed on purpose, look at the new picture that the failure names, and copy it over the old.
"""

from pathlib import Path

import pytest
from PIL import Image

from tests.games.playing import switch_on, tap, wait_for

GOLDEN = Path(__file__).with_name("golden")


def runaway():
    zx = switch_on("runaway.bas", inputs=["1"])
    wait_for(zx, "Get ready")
    tap(zx, "p", then=1)
    return zx


def moon():
    zx = switch_on("moon.bas")
    wait_for(zx, "Press a key to launch")
    tap(zx, "SPACE", then=6)
    return zx


def rubik():
    zx = switch_on("rubikgame.bas")
    wait_for(zx, "From a game by")
    zx.resume(max_seconds=0.5)
    tap(zx, "2")
    wait_for(zx, "MOVES 0")
    tap(zx, "s", then=3)
    return zx


def pixels(path):
    with Image.open(path) as picture:
        return picture.size, picture.convert("RGB").tobytes()


@pytest.mark.parametrize("play", [runaway, moon, rubik])
def test_a_game_looks_as_it_should(play, tmp_path):
    name = f"{play.__name__}.png"
    play().screenshot(tmp_path / name)
    is_the_same = pixels(tmp_path / name) == pixels(GOLDEN / name)
    assert is_the_same, f"the game looks like {tmp_path / name}"
