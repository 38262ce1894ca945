"""Rubik Code, played by keys and screen."""

import re
from itertools import combinations_with_replacement

import pytest

from tests.games.playing import PROGRAMS, colours, number_after, screen, switch_on, tap, wait_for
from zxbasic.formats import convert
from zxbasic.machine.speech import parse

KEYS = "qweasdzxc"
PROMPT = "From a game by"
CHARS = 23606
LISTING = (PROGRAMS / "rubikgame.bas").read_text()


def front_page(seed=1, **options):
    zx = switch_on("rubikgame.bas", seed, **options)
    wait_for(zx, PROMPT)
    zx.resume(max_seconds=0.5)
    return zx


def new_puzzle(zx, level="1"):
    tap(zx, level)
    wait_for(zx, "MOVES 0")


def grid(zx):
    """A tile's paper is white for 0, yellow for 1, and so on down to red for 5."""
    board = colours(zx)
    return [7 - (board[5 + 6 * row, 3 + 6 * column] >> 3 & 7) for row in range(3) for column in range(3)]


def after(digits, keys):
    def in_line(a, b):
        return a // 3 == b // 3 or a % 3 == b % 3

    return [(digit + sum(in_line(n, KEYS.index(key)) for key in keys)) % 6 for n, digit in enumerate(digits)]


def solve(zx):
    digits, tries = grid(zx), combinations_with_replacement(KEYS, number_after(zx, "PAR"))
    for key in next(keys for keys in tries if not any(after(digits, keys))):
        tap(zx, key)
    wait_for(zx, "DELETE rubs one out")
    zx.resume(max_seconds=1)


def win(zx, initials="zx"):
    new_puzzle(zx)
    solve(zx)
    for key in (*initials, "ENTER"):
        tap(zx, key)
    wait_for(zx, "HIGH SCORES")
    zx.resume(max_seconds=1)
    tap(zx, "SPACE", then=3)


def give_up(zx):
    new_puzzle(zx)
    tap(zx, "0", then=4)


def test_the_rule_that_these_tests_play_by():
    assert after([4, 3, 1, 5, 1, 0, 2, 2, 0], "q") == [5, 4, 2, 0, 1, 0, 3, 2, 0]


def test_each_key_adds_to_its_row_and_column_and_caps_shift_takes_away():
    zx = front_page()
    new_puzzle(zx, "3")
    for key in KEYS:
        before = grid(zx)
        tap(zx, key)
        assert grid(zx) == after(before, key)
        tap(zx, "CAPS", key)
        assert grid(zx) == before
    assert number_after(zx, "MOVES") == 18


def test_a_held_key_counts_once_and_a_key_pressed_during_a_move_is_kept():
    zx = front_page()
    new_puzzle(zx, "3")
    before = grid(zx)
    zx.hold("q")
    zx.resume(max_seconds=3)
    tap(zx, "w", then=0.1)
    tap(zx, "e", then=2)
    assert grid(zx) == after(before, "qwe")


@pytest.mark.parametrize(("level", "score"), [("1", 300), ("2", 600)])
def test_solving_the_puzzle_puts_your_initials_in_the_table(level, score):
    zx = front_page()
    new_puzzle(zx, level)
    solve(zx)
    for keys in (["z"], ["y"], ["CAPS", "0"], ["x"], ["8"], ["9"], ["ENTER"]):
        tap(zx, *keys)
    zx.resume(max_seconds=2)
    tap(zx, "SPACE", then=3)
    assert PROMPT in screen(zx)
    assert re.findall(r"\d (\w{3}) +(\d+)", screen(zx))[:2] == [("ZX8", str(score)), ("ROM", "250")]


def test_each_kind_of_player_leaves_with_reports_of_its_own():
    reports = []
    for play in (lambda zx: None, give_up, win):
        codes = set()
        for seed in range(4):
            zx = front_page(seed)
            play(zx)
            codes.add(tap(zx, "0", then=20).report.code)
        assert len(codes) > 1
        reports += codes
    assert len(set(reports)) == len(reports)


def test_the_twelve_ways_out_give_twelve_reports():
    machines = (front_page(changes=f"6110 LET n={way}") for way in range(12))
    assert "".join(tap(zx, "0", then=20).report.code for zx in machines) == "9ACFB7KO643E"


def test_a_key_puts_out_the_fuse():
    zx = front_page()
    tap(zx, "0", then=2)
    assert "Press any key to stay" in screen(zx)
    assert tap(zx, "y", then=20).status == "limit"
    assert PROMPT in screen(zx)


def test_letters_jiggle_by_moving_the_font():
    zx, pointers = front_page(), set()
    for _ in range(100):
        zx.resume(max_statements=1)
        pointers.add(zx.memory[CHARS])
    assert pointers == {0, 1}


def test_the_unit_says_every_phrase_in_the_listing():
    instructions = re.findall(r'^75\d\d DATA "(.*)"', LISTING, re.M)
    phrases = re.findall(r's\$="([^"]*)"', LISTING) + instructions
    assert all(parse(phrase.encode()) for phrase in phrases)

    zx = front_page(currah=True)
    tap(zx, "i", then=60)
    tap(zx, "SPACE", then=3)
    give_up(zx)
    win(zx)
    tap(zx, "0", then=20)
    assert {utterance.text for utterance in zx.speech} == set(phrases)


def test_it_plays_the_same_without_the_unit():
    def play(currah):
        zx = front_page(currah=currah, changes="3010 RANDOMIZE 7: CLS")
        new_puzzle(zx)
        puzzle = grid(zx)
        solve(zx)
        return puzzle, zx.screen_text()[:8], [tone[1:] for tone in zx.tones], bool(zx.speech)

    *loud, spoke = play(currah=True)
    assert spoke
    assert play(currah=False) == (*loud, False)


@pytest.mark.parametrize("as_tape", [True, False])
def test_the_loader_draws_its_picture_and_starts_the_game(tmp_path, as_tape):
    path = PROGRAMS / "rubik.bas"
    if as_tape:
        convert([path, PROGRAMS / "rubikgame.bas"], path := tmp_path / "rubik.tap")
    zx = switch_on(path, load_dir=None if as_tape else PROGRAMS)
    wait_for(zx, "LOADING")
    wait_for(zx, "HIGH SCORES")
