"""The user's keys, gamepads and clipboard, as pygame reports them."""

import locale
import sys
from collections.abc import Set
from contextlib import suppress
from string import ascii_lowercase

from zxbasic.frontends.keys.controls import KeyControls
from zxbasic.frontends.keys.presses import KeyPress
from zxbasic.frontends.sdl import controller, pygame
from zxbasic.spectrum import Spectrum

KEY_REPEAT = (400, 35)
"""Milliseconds before a held editing key repeats, and between repeats."""

_NAMES = {
    pygame.K_RETURN: "ENTER",
    pygame.K_KP_ENTER: "ENTER",
    pygame.K_SPACE: "SPACE",
    pygame.K_BACKSPACE: "DELETE",
    pygame.K_DELETE: "FORWARD DELETE",
    pygame.K_LEFT: "LEFT",
    pygame.K_RIGHT: "RIGHT",
    pygame.K_UP: "UP",
    pygame.K_DOWN: "DOWN",
    pygame.K_HOME: "HOME",
    pygame.K_END: "END",
    pygame.K_PAGEUP: "PAGE UP",
    pygame.K_PAGEDOWN: "PAGE DOWN",
    pygame.K_TAB: "TAB",
    pygame.K_LSHIFT: "SHIFT",
    pygame.K_RSHIFT: "SHIFT",
    pygame.K_LCTRL: "LEFT CTRL",
    pygame.K_RCTRL: "RIGHT CTRL",
}

# The letters and digits by their places on a US keyboard, in the order of SDL's scan codes.
_PLACES = dict(enumerate(ascii_lowercase + "1234567890", pygame.KSCAN_A))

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


class WindowKeys(KeyControls):
    """Translates pygame's events, which are given to `handle`, for `KeyControls`."""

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


def key_press(event: pygame.event.Event) -> KeyPress:
    label = chr(event.key) if event.key < 128 else ""
    return KeyPress(
        event.scancode,
        _NAMES.get(event.key) or (label if label.isalnum() else _PLACES.get(event.scancode, "")),
        event.unicode,
        shift=bool(event.mod & pygame.KMOD_SHIFT),
        ctrl=bool(event.mod & pygame.KMOD_CTRL),
        # Windows reports AltGr as Ctrl with Alt.
        is_command=bool(event.mod & (pygame.KMOD_CTRL | pygame.KMOD_GUI)) and not event.mod & pygame.KMOD_ALT,
    )


def is_paste(event: pygame.event.Event) -> bool:
    if event.key == pygame.K_INSERT:
        return bool(event.mod & pygame.KMOD_SHIFT)
    return command_letter(event) == "v"


def command_letter(event: pygame.event.Event) -> str:
    """The letter of a shortcut such as Ctrl+S or Cmd+S, or "" for any other key press."""
    press = key_press(event)
    return press.name if press.is_command and len(press.name) == 1 else ""


def clipboard_text() -> str:
    try:
        if hasattr(pygame.scrap, "get_text"):  # pygame-ce
            return str(pygame.scrap.get_text())
        pygame.scrap.init()
        for text_type, encoding in _clipboard_encodings().items():
            if data := pygame.scrap.get(text_type):
                return data.decode(encoding, "replace").partition("\0")[0]
    except pygame.error:
        pass
    return ""


def _clipboard_encodings() -> dict[str, str]:
    """On Windows, pygame gives the system's own bytes, whatever the type's name says, with a NUL after."""
    unicode, plain = ("utf-16-le", locale.getencoding()) if sys.platform == "win32" else ("utf-8", "utf-8")
    return {"text/plain;charset=utf-8": unicode, "text/plain": plain}


class Gamepads:
    """Every gamepad, as the Kempston joystick: the first stick or the D-pad moves, and any button fires.

    One that is in SDL's table of game controllers is read through its mapping, since only that says which
    buttons are the D-pad. Any other is read raw, as a joystick with axes, hats and fire buttons.
    """

    def __init__(self) -> None:
        # All three are keyed by SDL's instance id. A device sends events only while it is kept open.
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
