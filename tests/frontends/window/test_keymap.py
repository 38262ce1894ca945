from types import SimpleNamespace

import pytest

from tests.frontends.window.user import down, event
from zxbasic.frontends.sdl import pygame
from zxbasic.frontends.window.controls import Gamepads, is_paste, key_press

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


def test_a_joystick_that_sdl_does_not_know_moves_and_fires_until_it_is_unplugged():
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


def test_a_pad_that_sdl_knows_is_read_through_its_mapping(monkeypatch):
    """A PS4's or a Switch's D-pad is four plain buttons. SDL reports each push both raw and mapped."""
    joystick = SimpleNamespace(get_instance_id=lambda: 7)
    monkeypatch.setattr(pygame.joystick, "Joystick", lambda index: joystick)
    monkeypatch.setattr("pygame._sdl2.controller.is_controller", lambda index: True)
    monkeypatch.setattr("pygame._sdl2.controller.Controller", lambda index: SimpleNamespace())

    def button(is_down, raw, mapped):
        kinds = ("JOYBUTTON", raw), ("CONTROLLERBUTTON", getattr(pygame, f"CONTROLLER_BUTTON_{mapped}"))
        ending = "DOWN" if is_down else "UP"
        return [event(getattr(pygame, kind + ending), instance_id=7, button=n)[0] for kind, n in kinds]

    def axis(mapped, value):
        number = getattr(pygame, f"CONTROLLER_AXIS_{mapped}")
        return event(pygame.CONTROLLERAXISMOTION, instance_id=7, axis=number, value=value)

    pads = Gamepads()
    steps = [
        (event(pygame.JOYDEVICEADDED, device_index=0), set()),
        (button(True, 11, "DPAD_UP"), {"up"}),
        (button(True, 14, "DPAD_RIGHT"), {"up", "right"}),
        (button(False, 11, "DPAD_UP") + button(False, 14, "DPAD_RIGHT"), set()),
        (axis("LEFTX", -3000) + axis("RIGHTX", 32767), set()),
        (axis("LEFTY", 30000), {"down"}),
        (axis("TRIGGERRIGHT", 32767), {"down", "fire"}),
        (axis("TRIGGERRIGHT", 0), {"down"}),
        (button(True, 0, "A"), {"down", "fire"}),
        (event(pygame.JOYDEVICEREMOVED, instance_id=7), set()),
    ]
    for happenings, directions in steps:
        for happening in happenings:
            pads.handle(happening)
        assert pads.directions == directions
    pads.close()
