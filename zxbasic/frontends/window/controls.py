"""Passes the user's keys to the machine: as text while it edits a line, and otherwise through the matrix."""

from zxbasic.frontends.keys.router import KeyRouter
from zxbasic.frontends.keys.strokes import KeystrokeQueue
from zxbasic.frontends.sdl import pygame
from zxbasic.frontends.window import keymap
from zxbasic.frontends.window.gamepad import Gamepads
from zxbasic.frontends.window.shifts import Shifts
from zxbasic.spectrum import Spectrum

KEY_REPEAT = (400, 35)
"""Milliseconds before a held editing key repeats, and between repeats."""


class Controls:
    """Takes pygame's events through `handle`; `apply`, each frame, sets the keyboard and joystick."""

    def __init__(self, zx: Spectrum, kempston: bool) -> None:
        self._zx = zx
        self.router = KeyRouter(zx)
        self._keys, self._joystick = self.router.strokes, KeystrokeQueue()
        self._gamepads = Gamepads() if kempston else None
        self._shifts = Shifts()
        self._pressed: set[int] = set()  # scan codes, to tell a new press from the keyboard's own repeat
        self._game_key: int | None = None  # the latest key, if it is still down and went to the matrix
        self._held: set[str] = set()
        self._directions: set[str] = set()
        self.plain_arrows = False
        pygame.key.set_repeat(*KEY_REPEAT)

    @property
    def is_key_down(self) -> bool:
        """Whether a key other than a shift is down on the Spectrum."""
        return bool(self._keys.down)

    def handle(self, event: pygame.event.Event) -> None:
        self._pass_keys_to_editor()
        if event.type == pygame.KEYDOWN:
            self._key_down(event)
        elif event.type == pygame.KEYUP:
            self._key_up(event)
        elif event.type == pygame.TEXTINPUT:
            self._type(event.text)
        elif event.type == pygame.WINDOWFOCUSLOST:
            self.release_all()
        elif self._gamepads:
            self._gamepads.handle(event)

    def apply(self) -> None:
        """Only changes reach the machine, so that a script may hold keys as well."""
        self._pass_keys_to_editor()
        self.router.advance()
        held = self._shifts.combine(self._keys.down, self._zx.seconds)
        directions = self._joystick.advance(self._zx.seconds)
        if self._gamepads:
            directions |= self._gamepads.directions
        if held != self._held:
            self._zx.hold(*held)
        if directions != self._directions:
            self._zx.joystick(*directions)
        self._held, self._directions = held, directions

    def forget_taps(self) -> None:
        """Drop the presses that began and ended before the program could see them, as in a pause."""
        self._keys.forget_taps()
        self._joystick.forget_taps()
        self._shifts.strokes.forget_taps()

    def take_text(self) -> str:
        """What has been typed while the machine was not running. It will not reach the matrix."""
        return self._keys.clear()

    def release_all(self) -> None:
        self._keys.clear()
        self._joystick.clear()
        self._shifts.strokes.clear()
        self._pressed.clear()
        self._game_key = None
        self.apply()

    def close(self) -> None:
        if self._gamepads:
            self._gamepads.close()
            self._gamepads = None
        self.release_all()

    def _pass_keys_to_editor(self) -> None:
        if self._zx.editing:
            self._shifts.strokes.clear()
        if self.router.pass_keys_to_editor():
            self._game_key = None

    def _key_down(self, event: pygame.event.Event) -> None:
        is_new = event.scancode not in self._pressed
        self._pressed.add(event.scancode)
        if is_new:
            self._game_key = None
        if self._zx.editing:
            self._type(keymap.EDITING.get(event.key, ""))
        elif is_new:
            self._press_spectrum_key(event)

    def _press_spectrum_key(self, event: pygame.event.Event) -> None:
        self._game_key = event.scancode
        if self._gamepads and event.key in keymap.JOYSTICK:
            self._joystick.press(event.scancode, (keymap.JOYSTICK[event.key],))
        elif event.key in keymap.SHIFTS:
            self._shifts.strokes.press(event.scancode, (keymap.SHIFTS[event.key],))
        else:
            text = keymap.EDITING.get(event.key, event.unicode if event.unicode.isprintable() else "")
            keys = self._shifts.add_to(event, keymap.matrix_keys(event, self.plain_arrows))
            self._keys.press(event.scancode, keys, text)

    def _key_up(self, event: pygame.event.Event) -> None:
        self._pressed.discard(event.scancode)
        self._shifts.strokes.release(event.scancode)
        self._keys.release(event.scancode)
        self._joystick.release(event.scancode)
        if self._game_key == event.scancode:
            self._game_key = None

    def _type(self, text: str) -> None:
        """Type into the line editor, unless this is the auto-repeat of a key still held from the game."""
        if text and self._zx.editing and self._game_key is None:
            self._zx.type(text)
