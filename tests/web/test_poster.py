"""The picture that a game page shows while Python starts."""

from pathlib import Path

import pytest

from tests.library.machines import display_after
from zxbasic import formats
from zxbasic.frontends.web.game import Choices, make_game
from zxbasic.frontends.web.poster import poster_of


def poster(listing, folder="."):
    return poster_of(make_game(formats.read_listing(listing), str(folder), Choices(), print))


def upper(display):
    """The pixels of the top two thirds, where no report or prompt is."""
    return display[:4096]


@pytest.mark.parametrize(
    "rest",
    [
        "PAUSE 0: CLS",
        'INPUT a$: PRINT "later"',
        'PAUSE 20: CLS: PRINT "later"',
        "PAUSE 20: RANDOMIZE: PRINT RND",
        "PAUSE 20: PRINT PEEK 23672",
        "GO TO 20",
    ],
)
def test_it_is_the_first_screen(rest):
    first = poster(f'10 BORDER 2: PRINT "Title": PAUSE 10: PRINT "by me"\n20 {rest}')
    assert (upper(first.display), first.border) == (upper(display_after('PRINT "Title"\'"by me"')), 2)


def test_a_random_number_that_is_not_shown_yet_makes_no_difference():
    first = poster("10 RANDOMIZE: LET n=RND: CIRCLE 99,120,50: PAUSE 0: PRINT n")
    assert upper(first.display) == upper(display_after("CIRCLE 99,120,50"))


def test_a_title_picture_comes_before_anything_that_is_printed(tmp_path):
    (tmp_path / "title.scr").write_bytes(picture := bytes(range(256)) * 27)
    (file := tmp_path / "game.bas").write_text('#screen "title.scr"\n10 CLS: PRINT 1')
    assert poster_of(make_game(formats.read(file), str(tmp_path), Choices(), print)).display == picture


@pytest.mark.parametrize("listing", ["10 GO TO 10", "10 RANDOMIZE: PRINT RND: PAUSE 0"])
def test_there_is_none_of_a_blank_screen_or_of_one_game_out_of_many(listing):
    assert poster(listing) is None


def test_it_hides_quick_drawing_but_not_slow():
    listing = "10 PAUSE 100: FOR i=1 TO 4: PRINT i: PAUSE {}: NEXT i: PAUSE 0"
    assert poster(listing.format(10)).until == pytest.approx(2.7, abs=0.15)
    assert poster(listing.format(50)).until == pytest.approx(2.1, abs=0.15)


def test_the_run_loads_parts_but_writes_and_says_nothing(tmp_path, monkeypatch, recwarn):
    monkeypatch.chdir(tmp_path)
    Path("part.bas").write_text('#autostart 10\n10 PRINT "part": LOAD "missing"')
    assert upper(poster('10 LOAD "part"').display).strip(b"\0")
    poster('10 POKE 23736,181: SAVE "scores" CODE 0,1: LPRINT 1: COPY')
    assert [path.name for path in tmp_path.iterdir()] == ["part.bas"]
    assert not recwarn
