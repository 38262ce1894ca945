"""Where a person plays, RANDOMIZE gives a new game each time; elsewhere, the same one."""

import os

import pytest

from tests.library.machines import spectrum
from zxbasic.formats import read_listing
from zxbasic.frontends.web.game import Choices, make_game
from zxbasic.frontends.web.player import Player

SHOW_SEED = "RANDOMIZE : LET s=PEEK 23670+256*PEEK 23671: PRINT s"
GAME = f"10 {SHOW_SEED}"


@pytest.fixture(autouse=True)
def chance(monkeypatch):
    """The system's random seed is 8. Recordings rely on its adding 1145, 3857 and 2613 to FRAMES in turn."""
    urandom = os.urandom
    monkeypatch.setattr(os, "urandom", lambda size: b"\0\0\x08" if size == 3 else urandom(size))


def thousands(result):
    return int(result.output) // 1000


def played(listing=""):
    zx = spectrum(listing)
    zx.vary_frames()
    return zx


def test_each_start_of_a_program_moves_frames_on():
    zx = played(GAME)
    assert [thousands(zx.run()), thousands(zx.enter("RUN"))] == [1, 5]
    zx.load_bytes(GAME.encode())
    assert thousands(zx.run()) == 2


def test_so_does_the_first_command_of_a_new_machine_but_no_later_one():
    zx = played()
    assert [thousands(zx.enter(SHOW_SEED)), thousands(zx.enter(SHOW_SEED))] == [1, 1]
    zx.enter("NEW")
    assert thousands(zx.enter(SHOW_SEED)) == 3


def test_continue_and_a_programs_own_run_leave_its_timer_alone():
    zx = played(f"1 STOP : RUN 10\n{GAME}")
    zx.run()
    assert thousands(zx.enter("CONTINUE")) == 1


def test_a_snapshot_keeps_its_frames():
    zx = played()
    zx.load_contents(spectrum(GAME).snapshot())
    assert thousands(zx.run()) == 0


def test_going_back_gives_the_same_game():
    zx = played(f"5 CLS\n{GAME}\n20 STOP")
    zx.run(max_statements=1)
    copy = zx.copy()
    first = zx.resume().output
    zx.restore(copy)
    assert zx.resume().output == first


def test_the_library_is_repeatable():
    assert thousands(spectrum(GAME).run()) == 0


def test_a_page_varies(tmp_path):
    game = make_game(read_listing(GAME), str(tmp_path), Choices(), lambda warning: None)
    player = Player(game, {}, tmp_path / "tapes")
    while "s" not in player.zx.variables:
        player.tick()
    assert player.zx.variables["s"] // 1000 == 1
