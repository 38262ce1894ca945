import pytest

from tests.frontends.window.user import down, event
from zxbasic.frontends.sdl import pygame
from zxbasic.frontends.window.gamepad import Gamepads
from zxbasic.frontends.window.keymap import is_paste, key_press

SHIFT, CTRL, ALT = pygame.KMOD_LSHIFT, pygame.KMOD_LCTRL, pygame.KMOD_RALT

PRESSES = {
    "letter": (down("p", "p"), ("p",)),
    "capital": (down("p", "P", SHIFT), ("CAPS", "p")),
    "symbol": (down("=", "+", SHIFT), ("SYMBOL", "k")),
    "British pound": (down("3", "£", SHIFT), ("SYMBOL", "x")),
    "French digit": (down("&", "1", SHIFT), ("1",)),
    "German AltGr on Windows": (down("q", "@", CTRL | ALT), ("SYMBOL", "2")),
    "Russian letter": (down("з", "з", scancode=pygame.KSCAN_P), ("p",)),
    "extended mode only": (down("8", "[", ALT), ()),
    "Ctrl": (down("a", "\x01", CTRL), ("SYMBOL", "a")),
    "Shift and space is not BREAK": (down(" ", " ", SHIFT), ("SPACE",)),
    "arrow": (down(pygame.K_LEFT), ("CAPS", "5")),
    "backspace": (down(pygame.K_BACKSPACE, "\b"), ("CAPS", "0")),
    "unknown": (down(pygame.K_PAGEUP), ()),
}


@pytest.mark.parametrize(("events", "keys"), PRESSES.values(), ids=PRESSES)
def test_a_key_gives_what_it_types(events, keys):
    assert key_press(events[0]).matrix_keys() == keys


def test_the_keys_that_paste():
    presses = [down("v", "", CTRL), down("v", "", pygame.KMOD_LGUI), down(pygame.K_INSERT, "", SHIFT)]
    others = [down("v", "v"), down("v", "@", CTRL | ALT), down("c", "", CTRL), down(pygame.K_INSERT)]
    assert [is_paste(events[0]) for events in presses + others] == [True] * 3 + [False] * 4


def test_a_gamepad_moves_and_fires_until_it_is_unplugged():
    pads = Gamepads()
    steps = [
        (event(pygame.JOYAXISMOTION, instance_id=0, axis=0, value=-0.2), set()),
        (event(pygame.JOYAXISMOTION, instance_id=0, axis=4, value=-1), set()),
        (event(pygame.JOYAXISMOTION, instance_id=0, axis=0, value=-0.9), {"left"}),
        (event(pygame.JOYHATMOTION, instance_id=0, hat=0, value=(0, 1)), {"left", "up"}),
        (event(pygame.JOYBUTTONDOWN, instance_id=0, button=3), {"left", "up", "fire"}),
        (event(pygame.JOYBUTTONUP, instance_id=0, button=3), {"left", "up"}),
        (event(pygame.JOYDEVICEREMOVED, instance_id=0), set()),
    ]
    for (happening,), directions in steps:
        pads.handle(happening)
        assert pads.directions == directions
    pads.close()
