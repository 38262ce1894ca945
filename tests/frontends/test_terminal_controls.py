"""From a terminal's key presses to holds. Each character of a picture is one frame."""

import pytest
from prompt_toolkit.key_binding import KeyPress

from zxbasic.frontends.terminal.controls import TerminalKeys
from zxbasic.machine.clock import FRAME_SECONDS


class Machine:
    """Reads its keys at once, and never edits."""

    editing = idle = False
    keys_seen = True
    seconds_played = 0.0
    held = ""

    def hold(self, *keys):
        self.held = "".join(keys)

    def joystick(self, *directions):
        pass


@pytest.mark.parametrize(
    ("typed", "down"),
    [
        ("a........", "aaaaa...."),
        ("ab..........", "aaa.bbbbb..."),
        ("a......a..........", "aaaaa......aaaaa.."),
        ("a.a.a.a.a.a.a.a.a........", "aaaaaaaaaaaaaaaaaaaaa...."),
        ("a.a.a.a.b.......", "aaaaaaaa.bbbbb.."),
    ],
)
def test_holds(typed, down):
    zx, seen = Machine(), ""
    controls = TerminalKeys(zx, kempston=False)
    for frame, key in enumerate(typed):
        zx.seconds_played, now = frame * FRAME_SECONDS, frame * 0.021
        if key != ".":
            controls.handle(KeyPress(key), now)
        controls.update(now)
        seen += zx.held or "."
    assert seen == down
