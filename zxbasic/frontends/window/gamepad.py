"""Gamepads, as the Kempston joystick: the first stick or the D-pad moves, and any other button fires."""

from contextlib import suppress

from zxbasic.frontends.sdl import controller, pygame

DEAD_ZONE = 0.5
_FULL_TILT = 32768  # of a mapped axis; a raw one goes to 1
_DIRECTIONS = (("left", "right"), ("up", "down"))  # for each axis, its negative and its positive end
_D_PAD = {
    pygame.CONTROLLER_BUTTON_DPAD_UP: "up",
    pygame.CONTROLLER_BUTTON_DPAD_DOWN: "down",
    pygame.CONTROLLER_BUTTON_DPAD_LEFT: "left",
    pygame.CONTROLLER_BUTTON_DPAD_RIGHT: "right",
}
_SDL_ERROR = RuntimeError  # the base of pygame's error, and of the controller module's own
_TRIGGERS = (pygame.CONTROLLER_AXIS_TRIGGERLEFT, pygame.CONTROLLER_AXIS_TRIGGERRIGHT)


class Gamepads:
    """Follows every gamepad that is plugged in, now or later.

    One that is in SDL's table of game controllers is read through its mapping, since only that says which
    buttons are the D-pad. Any other is read raw, as a joystick with axes, hats and fire buttons.
    """

    def __init__(self) -> None:
        # These are by instance id. A device sends events only while it is kept open.
        self._joysticks: dict[int, pygame.joystick.JoystickType] = {}
        self._mapped: dict[int, controller.Controller] = {}
        self._controls: dict[tuple[int, str, int], set[str]] = {}
        with suppress(_SDL_ERROR):  # the arrow keys still work
            pygame.joystick.init()
            controller.init()

    @property
    def directions(self) -> set[str]:
        return set().union(*self._controls.values())

    def handle(self, event: pygame.event.Event) -> None:
        if event.type == pygame.JOYDEVICEADDED:
            self._add(event.device_index)
        elif event.type == pygame.JOYDEVICEREMOVED:
            self._remove(event.instance_id)
        elif getattr(event, "instance_id", None) in self._mapped:
            self._handle_mapped(event)
        else:
            self._handle_raw(event)

    def close(self) -> None:
        self._joysticks.clear()
        self._mapped.clear()
        controller.quit()
        pygame.joystick.quit()

    def _add(self, index: int) -> None:
        with suppress(_SDL_ERROR):  # it has gone again, or is not ours to open
            joystick = pygame.joystick.Joystick(index)
            self._joysticks[pad := joystick.get_instance_id()] = joystick
            if controller.is_controller(index):
                self._mapped[pad] = controller.Controller(index)

    def _remove(self, pad: int) -> None:
        self._joysticks.pop(pad, None)
        self._mapped.pop(pad, None)
        self._controls = {control: held for control, held in self._controls.items() if control[0] != pad}

    def _handle_mapped(self, event: pygame.event.Event) -> None:
        pad = event.instance_id
        match event.type:
            case pygame.CONTROLLERAXISMOTION if event.axis < len(_DIRECTIONS):  # the left stick
                self._controls[pad, "axis", event.axis] = _pushed(event.axis, event.value / _FULL_TILT)
            case pygame.CONTROLLERAXISMOTION if event.axis in _TRIGGERS:
                is_pulled = event.value / _FULL_TILT > DEAD_ZONE
                self._controls[pad, "axis", event.axis] = {"fire"} if is_pulled else set()
            case pygame.CONTROLLERBUTTONDOWN:
                self._controls[pad, "button", event.button] = {_D_PAD.get(event.button, "fire")}
            case pygame.CONTROLLERBUTTONUP:
                self._controls.pop((pad, "button", event.button), None)

    def _handle_raw(self, event: pygame.event.Event) -> None:
        match event.type:
            case pygame.JOYAXISMOTION if event.axis < len(_DIRECTIONS):
                self._controls[event.instance_id, "axis", event.axis] = _pushed(event.axis, event.value)
            case pygame.JOYHATMOTION:
                right, up = event.value
                self._controls[event.instance_id, "hat", event.hat] = _pushed(0, right) | _pushed(1, -up)
            case pygame.JOYBUTTONDOWN:
                self._controls[event.instance_id, "button", event.button] = {"fire"}
            case pygame.JOYBUTTONUP:
                self._controls.pop((event.instance_id, "button", event.button), None)


def _pushed(axis: int, value: float) -> set[str]:
    return {_DIRECTIONS[axis][value > 0]} if abs(value) > DEAD_ZONE else set()
