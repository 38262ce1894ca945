"""Runaway Robot, played by keys and screen."""

from collections import deque
from statistics import mean

import pytest

from tests.games.playing import cells, colours, number_after, screen, switch_on, tap, wait_for

WIRING, ROBOT, BATTERY = 56, 58, 59
ROWS, COLUMNS = 21, 31
STEPS = {"p": (0, 1), "a": (1, 0), "o": (0, -1), "q": (-1, 0)}


def first_section(seed=1, level=1, inputs=("1",)):
    zx = switch_on("runaway.bas", seed, f"334 LET firstlevel={level}", inputs=inputs)
    wait_for(zx, "Get ready")
    return zx


def routes(board, start):
    """The keys that lead from `start` to each crossing of the lanes that can be reached, nearest first."""
    found, queue = {start: ""}, deque([start])
    while queue:
        y, x = here = queue.popleft()
        for key, (down, across) in STEPS.items():
            there = (y + 2 * down, x + 2 * across)
            on_board = 0 <= there[0] < ROWS and 0 <= there[1] < COLUMNS
            if on_board and there not in found and board[y + down, x + across] != WIRING:
                found[there] = found[here] + key
                queue.append(there)
    return found


def steer_from(zx, crossing):
    board = colours(zx)
    ways = (keys for place, keys in routes(board, crossing).items() if keys and board[place] == BATTERY)
    zx.hold(*next(ways, "")[:1])


def clear_section(zx):
    """Collect every battery, choosing each turn just before the robot gets to it."""
    (crossing,) = cells(zx, ROBOT, ROWS)
    steer_from(zx, crossing)
    for _ in range(5000):
        zx.resume(max_seconds=0.05)
        if not cells(zx, BATTERY, ROWS):
            break
        for y, x in cells(zx, ROBOT, ROWS):
            if y % 2 or x % 2:
                steer_from(zx, (2 * y - crossing[0], 2 * x - crossing[1]))
            else:
                crossing = (y, x)
    zx.hold()
    wait_for(zx, "Section cleared", seconds=3)


def test_steering_clears_a_section_and_then_the_robot_is_lost():
    zx = first_section(inputs=["1", "n"])
    clear_section(zx)
    bonus = number_after(zx, "Bonus")
    wait_for(zx, "Get ready")
    assert (number_after(zx, "LEVEL"), number_after(zx, "SCORE")) == (2, 4 * 10 + bonus)
    assert len(cells(zx, BATTERY)) == 5

    wait_for(zx, "PLAYER 1 HAS BLOWN UP", seconds=600, glance=2)
    assert number_after(zx, "ENERGY") == 0
    score = number_after(zx, "SCORE")
    assert zx.resume(max_seconds=30).report.code == "9"
    assert "GAME OVER" in screen(zx)
    assert f"{score} pts" in screen(zx)


def test_every_crossing_can_be_reached_and_the_wiring_gets_denser():
    density = {}
    for level in (1, 15, 30):
        wiring = []
        for seed in range(12):
            zx = first_section(seed, level)
            (robot,) = cells(zx, ROBOT, ROWS)
            reached, batteries = routes(colours(zx), robot), cells(zx, BATTERY, ROWS)
            assert len(batteries) == 3 + level
            assert set(batteries) <= set(reached)
            assert len(reached) == 11 * 16
            wiring.append(frozenset(cells(zx, WIRING, ROWS)))
        assert len(set(wiring)) == len(wiring)
        density[level] = mean(map(len, wiring))
    assert density[1] < density[15] < density[30]


@pytest.mark.parametrize("level", [1, 30])
def test_a_crash_costs_more_on_a_higher_level(level):
    zx = first_section(level=level)
    for _ in range(200):
        zx.resume(max_seconds=0.1)
        if zx.screen_text()[22][7:11] not in ("200 ", "    "):
            break
    zx.resume(max_seconds=0.1)
    assert number_after(zx, "ENERGY") == 200 - 7 - level


def test_the_last_level_repeats():
    zx = first_section(level=30)
    clear_section(zx)
    wait_for(zx, "Get ready")
    assert number_after(zx, "LEVEL") == 30


def test_a_direction_key_cuts_the_wait_short():
    patient, eager = first_section(), first_section()
    eager.hold("p")
    saved = wait_for(patient, "Collect", glance=0.1) - wait_for(eager, "Collect", glance=0.1)
    assert saved == pytest.approx(4, abs=0.7)


def test_two_players_take_turns_until_both_are_lost():
    zx = first_section(inputs=["2"])
    clear_section(zx)
    wait_for(zx, "PLAYER 2 NEXT")
    wait_for(zx, "Get ready")
    assert zx.screen_text()[21].split() == ["PLAYER", "2", "LEVEL", "1", "SCORE", "0"]
    wait_for(zx, "PLAYER 2 HAS BLOWN UP", seconds=600, glance=2)
    wait_for(zx, "PLAYER 1 NEXT")
    wait_for(zx, "PLAYER 1 HAS BLOWN UP", seconds=600, glance=2)
    wait_for(zx, "Player 1 wins")


def test_a_bad_answer_is_asked_again_and_another_game_starts_afresh():
    zx = first_section(inputs=["3", "", "one", "1", "y", "1"])
    tap(zx, "p")
    wait_for(zx, "BLOWN UP", seconds=600, glance=2)
    wait_for(zx, "Get ready")
    assert [number_after(zx, label) for label in ("LEVEL", "SCORE", "ENERGY")] == [1, 0, 200]
