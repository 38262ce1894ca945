"""Takes the user's keys and gamepads from pygame's events."""

from collections.abc import Set

from zxbasic.frontends.keys.controls import KeyControls
from zxbasic.frontends.sdl import pygame
from zxbasic.frontends.window.gamepad import Gamepads
from zxbasic.frontends.window.keymap import key_press
from zxbasic.spectrum import Spectrum

KEY_REPEAT = (400, 35)
"""Milliseconds before a held editing key repeats, and between repeats."""


class Controls(KeyControls):
    """Takes pygame's events through `handle`."""

    def __init__(self, zx: Spectrum, kempston: bool) -> None:
        super().__init__(zx, kempston)
        self._gamepads = Gamepads() if kempston else None
        pygame.key.set_repeat(*KEY_REPEAT)

    def handle(self, event: pygame.event.Event) -> None:
        if event.type == pygame.KEYDOWN:
            self.key_down(key_press(event))
        elif event.type == pygame.KEYUP:
            self.key_up(event.scancode)
        elif event.type == pygame.TEXTINPUT:
            self.type(event.text)
        elif event.type == pygame.WINDOWFOCUSLOST:
            self.release_all()
        elif self._gamepads:
            self._gamepads.handle(event)

    def apply(self, pushed: Set[str] = frozenset()) -> None:
        super().apply(self._gamepads.directions.union(pushed) if self._gamepads else pushed)

    def close(self) -> None:
        if self._gamepads:
            self._gamepads.close()
            self._gamepads = None
        self.release_all()
