"""The checker's warnings about PLAY's strings."""

import pytest

from zxbasic.tools.check import check_text


def found(text):
    return [(each.span.column, each.message) for each in check_text(text) if "PLAY" in each.message[:5]]


@pytest.mark.parametrize(
    ("before", "after", "message"),
    [
        ('"cd","cd', 'z"', "string 2: this is neither a note nor a command"),
        ('"c3', 'V5c"', "string 1: a note must come here"),
        ('"!a ""b""!"+("c"+"', 'O9c")', "string 1: O takes a number from 0 to 8, not 9"),
        ('"cN', '13c"', "string 1: a length must be from 1 to 12, not 13"),
        ('"X', '99999"', "string 1: no number may be above 65535"),
        ('"((((', '(c"', "string 1: brackets can be only four deep"),
        ('"$', 'cO0)"', "string 1: this note is too high or too low"),  # the second time round
        ('"', '10_10_10_10_10c"', "string 1: only four triplets can be tied together"),
    ],
)
def test_a_mistake_is_placed_at_its_character(before, after, message):
    assert found(f"10 PLAY {before}{after}") == [(len(f"10 PLAY {before}") + 1, f"PLAY, {message}")]


def test_too_many_strings():
    assert found("10 PLAY " + ",".join(['"c"'] * 9)) == [(4, "PLAY takes at most 8 strings, not 9")]


@pytest.mark.parametrize("strings", ['"T90(3c#d)10&ef)"', '")"', '"cHz"', '"c)z"', '"T"+STR$ 90+"c"', '""'])
def test_what_would_play_is_left_alone(strings):
    assert found(f"10 PLAY {strings}") == []
