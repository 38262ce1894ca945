"""A game page under the thumbs."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_playground import Author
from tests.browser.visitor import PHONE, Visitor

LISTING = """\
10 INPUT "Name? ";n$
20 IF n$="f" THEN LOAD "highscores" DATA h()
30 PRINT AT 0,0;"key ";INKEY$;" joy ";IN 31;" ": GO TO 30
"""


@pytest.fixture(scope="module")
def shared_visitor(new_context, convert, tmp_path_factory):
    (file := tmp_path_factory.mktemp("game") / "thumbs.bas").write_text(LISTING)
    context = new_context(**PHONE)
    context.add_init_script("navigator.audioSession = { type: 'auto' }")  # as Safari has
    return Visitor(context, convert(file, "--offline", "--pad", "q,a,o,p,m,n"))


@pytest.fixture
def visitor(shared_visitor):
    """At the program's question, upright, with the forty keys."""
    shared_visitor.page.set_viewport_size(PHONE["viewport"])
    shared_visitor.page.evaluate("player.dataset.controls = 'keys'")
    shared_visitor.restart()
    shared_visitor.sees(re.compile(r"Name\? \"L\"$"))
    return shared_visitor


def tap(visitor, keys):
    for key in keys.split():
        visitor.page.tap(f"[data-key='{key}']")


def test_sound_is_played_as_music_is_which_a_silenced_iphone_allows(visitor):
    assert visitor.page.evaluate("navigator.audioSession.type") == "playback"


def test_a_thumb_slides_across_the_pad_while_another_fires(visitor):
    tap(visitor, "ENTER")
    visitor.press("Keys on the screen")
    for buttons, seen in [
        (["left"], "joy 2"),
        (["up"], "joy 8"),
        (["up", "fire"], "joy 24"),
        (["right", "fire 2"], "key n joy 1"),
        ([], "key joy 0"),
    ]:
        visitor.touch(*(f"#pad [value='{button}']" for button in buttons))
        visitor.sees(re.compile(seen.replace(" ", " +") + r"\b"))


def test_delete_repeats(visitor):
    tap(visitor, "a b c d CAPS")
    visitor.sees('"abcdL"')
    visitor.touch("[data-key='0']")
    visitor.sees('"L"')
    visitor.touch()


def test_space_is_break_only_with_a_finger_on_caps_shift(visitor):
    tap(visitor, "a CAPS SPACE b")
    visitor.sees('"a bL"')
    visitor.touch("[data-key=CAPS]", "[data-key=SPACE]")
    visitor.touch()
    visitor.reads("report", "10:1")


def test_a_tapped_shift_is_let_go_when_the_line_is_entered(visitor):
    tap(visitor, "CAPS")
    visitor.type("\n")
    expect(visitor.page.locator(".key.down")).to_have_count(0)


@pytest.mark.parametrize("controls", ["keys", "pad"])
@pytest.mark.parametrize(("width", "height"), [(750, 330), (568, 260), (320, 520)])
def test_nothing_covers_a_message(visitor, controls, width, height):
    tap(visitor, "f ENTER")
    visitor.reads("notice", "highscores")
    visitor.page.set_viewport_size({"width": width, "height": height})
    visitor.page.evaluate("controls => player.dataset.controls = controls", controls)
    parts = visitor.page.locator("#notice, #report, #screen, .icon:visible, .key:visible")
    boxes = parts.evaluate_all("parts => parts.map((part) => part.getBoundingClientRect().toJSON())")
    for at, box in enumerate(boxes):
        assert box["top"] >= 0 and box["bottom"] <= height and box["right"] <= width
        assert not [other for other in boxes[:at] if overlap(box, other)]
    for message in ("notice", "report"):
        element = visitor.page.locator(f"#{message}")
        assert element.evaluate(
            "it => it.scrollWidth <= it.clientWidth && it.scrollHeight <= it.clientHeight"
        )


def test_the_playgrounds_screen_leaves_room_for_a_notice_when_held_sideways(new_context, playground_site):
    author = Author(new_context(**PHONE | {"viewport": {"width": 750, "height": 330}}), playground_site)
    author.sees("ZX Spectrum")
    author.drop("scores.bas", b'10 LOAD "highscores" DATA h()')
    author.reads("notice", "highscores")
    screen, notice = (author.page.locator(part).bounding_box() for part in ("#screen", "#notice"))
    assert screen["y"] + screen["height"] <= notice["y"] <= 330 - notice["height"]


def overlap(first, second):
    across = min(first["right"], second["right"]) - max(first["left"], second["left"])
    down = min(first["bottom"], second["bottom"]) - max(first["top"], second["top"])
    return across > 1 and down > 1
