"""Gamepads, as the Kempston joystick: the first stick or the D-pad moves, and any button fires."""

from contextlib import suppress

from zxbasic.frontends.sdl import pygame

DEAD_ZONE = 0.5
_DIRECTIONS = (("left", "right"), ("up", "down"))  # for each axis, its negative and its positive end


class Gamepads:
    """Follows every gamepad that is plugged in, now or later."""

    def __init__(self) -> None:
        self._open: dict[int, pygame.joystick.JoystickType] = {}
        self._controls: dict[tuple[int, str, int], set[str]] = {}
        with suppress(pygame.error):  # the arrow keys still work
            pygame.joystick.init()

    @property
    def directions(self) -> set[str]:
        return set().union(*self._controls.values())

    def handle(self, event: pygame.event.Event) -> None:
        match event.type:
            case pygame.JOYDEVICEADDED:
                with suppress(pygame.error):  # it has gone again, or is not ours to open
                    pad = pygame.joystick.Joystick(event.device_index)
                    self._open[pad.get_instance_id()] = pad
            case pygame.JOYDEVICEREMOVED:
                self._open.pop(event.instance_id, None)
                self._controls = {c: held for c, held in self._controls.items() if c[0] != event.instance_id}
            case pygame.JOYAXISMOTION if event.axis < len(_DIRECTIONS):
                self._controls[event.instance_id, "axis", event.axis] = _pushed(event.axis, event.value)
            case pygame.JOYHATMOTION:
                right, up = event.value
                self._controls[event.instance_id, "hat", event.hat] = _pushed(0, right) | _pushed(1, -up)
            case pygame.JOYBUTTONDOWN:
                self._controls[event.instance_id, "button", event.button] = {"fire"}
            case pygame.JOYBUTTONUP:
                self._controls.pop((event.instance_id, "button", event.button), None)

    def close(self) -> None:
        self._open.clear()
        pygame.joystick.quit()


def _pushed(axis: int, value: float) -> set[str]:
    return {_DIRECTIONS[axis][value > 0]} if abs(value) > DEAD_ZONE else set()
