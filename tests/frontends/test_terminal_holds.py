"""From a terminal's key presses to holds. Each character of a picture is one frame."""

import pytest

from zxbasic.frontends.terminal.holds import Holds


@pytest.mark.parametrize(
    ("typed", "down"),
    [
        ("a.............", "aaaaaaaaaa...."),
        ("ab................", "aaaabbbbbbbbbb...."),
        ("a......a..............", "aaaaaaa.....aaaaaaaaaa"),
        ("a.a.a.a.a.a.a.a.a........", "aaaaaaaaaaaaaaaaaaaaa...."),
    ],
)
def test_holds(typed, down):
    holds, seen = Holds(), ""
    for frame, key in enumerate(typed):
        now = frame * 0.021
        if key != ".":
            holds.typed((key,), now)
        seen += "".join(holds.down(frame, now)) or "."
    assert seen == down
