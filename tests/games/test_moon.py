"""Moon Rescue, played by keys and screen."""

from tests.games.playing import colours, number_after, screen, switch_on, tap, wait_for

METEOR, ASTRONAUT, DOME, LADDER = 66, 68, 69, 71
GROUND, LOWEST, HIGHEST = 19, 11, 2
MOVES = {"": (0, 0), "1": (0, 1), "2": (0, -1), "9": (1, 0), "0": (-1, 0)}


def launch(seed=1):
    zx = switch_on("moon.bas", seed)
    wait_for(zx, "Press a key to launch")
    tap(zx, "SPACE", then=4)
    return zx


def find(zx, colour):
    return [place for place, attribute in colours(zx, GROUND + 1).items() if attribute == colour and place[0]]


def threats(meteors, top, bottom, x, reach):
    """Meteors fly leftwards, so those to the right matter for further."""
    return sum(top <= row <= bottom and (column - x + 2) % 32 <= reach for row, column in meteors)


def best_move(y, x, goal, meteors):
    def cost(key):
        row, column = y + MOVES[key][0], x + MOVES[key][1]
        if not (HIGHEST <= row <= LOWEST and 1 <= column <= 30):
            return 1000
        danger = sum(threats(meteors, row - 1, row, column, reach) for reach in (4, 6))
        return 50 * danger + 2 * abs(column - goal) + LOWEST - row

    return min(MOVES, key=cost)


def hover_over_astronaut(zx, ready):
    """Dodge the meteors until the ship is over the astronaut, and `ready` likes the sky."""
    ((_, goal),) = find(zx, ASTRONAUT)
    for _ in range(3000):
        zx.resume(max_seconds=0.05)
        for dome, x in find(zx, DOME):
            meteors = find(zx, METEOR)
            if x == goal and ready(dome + 1, x, meteors):
                return
            zx.hold(*best_move(dome + 1, x, goal, meteors))
    raise AssertionError(f"never got there:\n{screen(zx)}")


def lower_ladder_safely(zx):
    hover_over_astronaut(zx, lambda y, x, meteors: y >= 9 and not threats(meteors, y - 1, GROUND, x, 9))
    tap(zx, "3", then=0.5)


def test_one_rescue_and_then_three_ships_are_lost():
    zx = launch()
    lower_ladder_safely(zx)
    zx.hold("4")
    wait_for(zx, "SCORE 100", seconds=6)
    assert number_after(zx, "SHIPS") == 3

    zx.hold()
    for ships in (2, 1, 0):
        wait_for(zx, f"SHIPS {ships}", seconds=600, glance=2)
    wait_for(zx, "Press a key to launch again")
    assert "Astronauts rescued: 1" in screen(zx)

    tap(zx, "SPACE", then=4)
    assert [number_after(zx, label) for label in ("SCORE", "BEST", "SHIPS")] == [0, 100, 3]


def test_the_astronaut_climbs_only_while_4_is_held():
    zx = launch()
    lower_ladder_safely(zx)
    ((row, column),) = find(zx, ASTRONAUT)
    assert row == GROUND
    assert (GROUND - 1, column) in find(zx, LADDER)

    zx.hold("4")
    zx.resume(max_seconds=0.6)
    zx.hold()
    zx.resume(max_seconds=0.3)
    halfway = find(zx, ASTRONAUT)
    zx.resume(max_seconds=0.6)
    assert find(zx, ASTRONAUT) == halfway
    assert halfway[0][0] < GROUND

    tap(zx, "0", then=0.6)
    assert (find(zx, LADDER), find(zx, ASTRONAUT)) == ([], [(GROUND, column)])


def test_the_ladder_drops_only_over_the_astronaut():
    zx = launch()
    tap(zx, "3", then=0.5)
    assert find(zx, LADDER) == []


def test_a_meteor_that_hits_the_ladder_wrecks_the_ship():
    def only_the_ladder_is_at_risk(y, x, meteors):
        return threats(meteors, y + 1, GROUND, x, 4) and not threats(meteors, y - 1, y, x, 12)

    zx = launch()
    hover_over_astronaut(zx, lambda y, x, sky: only_the_ladder_is_at_risk(y, x + 2, sky))
    assert number_after(zx, "SHIPS") == 3
    tap(zx, "3", then=0.1)
    wait_for(zx, "SHIPS 2", seconds=7)
