"""Passes the user's keys to the machine: as text while it edits a line, and otherwise through the matrix."""

from collections.abc import Hashable, Set

from zxbasic.frontends.keys.presses import KeyPress
from zxbasic.frontends.keys.strokes import KeystrokeQueue, Shifts
from zxbasic.machine.keyboard import SWITCH_CAPS_LOCK, SWITCH_GRAPHICS, WITH_CAPS_SHIFT, as_pasted
from zxbasic.spectrum import Spectrum

TYPE_AHEAD = 25
"""Frames that keys are held back once editing stops, in case it soon starts again and they are text too."""

_SWITCHES = (SWITCH_CAPS_LOCK, SWITCH_GRAPHICS)


class KeyControls:
    """Every host's handler of keys. Tell it as they go down and up, and call `apply` each frame.

    Presses wait in a queue until the program has had time to see them. Those that are still waiting when an
    INPUT begins are typed into it.
    """

    def __init__(self, zx: Spectrum, kempston: bool) -> None:
        self._zx, self._kempston = zx, kempston
        self._keys, self._joystick = KeystrokeQueue(), KeystrokeQueue()
        self._frames_held_back = 0
        self._shifts = Shifts()
        self._pressed: set[Hashable] = set()  # to tell a new press from the keyboard's own repeat
        self._silent_key: Hashable = None  # the latest key, if it is still down and is not to type its text
        self._held: set[str] = set()
        self._directions: set[str] = set()
        self.plain_arrows = False

    @property
    def is_key_down(self) -> bool:
        """Whether a key other than a shift is down on the Spectrum."""
        return bool(self._keys.down)

    @property
    def _joystick_taps_are_short(self) -> bool:
        """Whether a tap of the joystick lasts only as long as that of a key that the program has read."""
        return True

    def key_down(self, press: KeyPress) -> None:
        """A key has gone down, or is repeating. The character that it types goes to `type` as well."""
        self._pass_keys_to_editor()
        is_new = press.source not in self._pressed
        self._pressed.add(press.source)
        if is_new:
            self._silent_key = None
        if self._zx.editing:
            self._press_editing_key(press, is_new)
        elif is_new:
            self._press_spectrum_key(press)

    def key_up(self, source: Hashable) -> None:
        self._pass_keys_to_editor()
        self._pressed.discard(source)
        self._shifts.strokes.release(source)
        self._keys.release(source)
        self._joystick.release(source)
        if self._silent_key == source:
            self._silent_key = None

    def type(self, text: str) -> None:
        """Type into the line editor, unless this is from a key that has done something else."""
        self._pass_keys_to_editor()
        if text and self._zx.editing and self._silent_key is None:
            self._zx.type(text)

    def paste(self, text: str) -> bool:
        """Type text after the keys pressed so far, if a line is being edited. Says whether one was."""
        self._pass_keys_to_editor()
        if not self._zx.editing and not self._frames_held_back:
            return False
        self._zx.type(self._keys.clear() + as_pasted(_as_typed(text)))
        return True

    def apply(self, pushed: Set[str] = frozenset()) -> None:
        """Set the machine's keys and joystick for the coming frame. `pushed` is a gamepad's directions.

        Only changes reach the machine, so that a script may hold keys as well.
        """
        self._pass_keys_to_editor()
        self._frames_held_back = max(0, self._frames_held_back - 1)
        if not self._zx.editing and (self._zx.idle or not self._frames_held_back):
            self._keys.advance(self._zx.seconds_played, self._zx.keys_seen)
        held = self._shifts.combine(self._keys.down, self._zx.seconds_played)
        directions = self._joystick.advance(self._zx.seconds_played, self._joystick_taps_are_short).union(
            pushed
        )
        if held != self._held:
            self._zx.hold(*held)
        if directions != self._directions:
            self._zx.joystick(*directions)
        self._held, self._directions = held, directions

    def apply_again(self) -> None:
        """Give the machine the keys that it was last given, after it has gone back to an earlier time."""
        self._zx.hold(*self._held)
        self._zx.joystick(*self._directions)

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
        self._silent_key = None
        self.apply()

    def _pass_keys_to_editor(self) -> None:
        """If a line is being edited, give it what was typed just before the editing began."""
        if not self._zx.editing:
            return
        self._frames_held_back = TYPE_AHEAD
        self._shifts.strokes.clear()
        if typed_ahead := self._keys.clear():
            self._zx.type(typed_ahead)
            self._silent_key = None

    def _press_editing_key(self, press: KeyPress, is_new: bool) -> None:
        """Shift with 2 or 9 types a symbol that BASIC needs, so it switches the mode only once it repeats."""
        if press.shifted_digit and self._zx.cursor == "G":
            keys = press.shifted_digit
        elif press.shifted_digit in _SWITCHES and not is_new:
            keys = "\b" * bool(press.character) + press.shifted_digit
        else:
            keys = press.editing_key
        self.type(keys)
        if WITH_CAPS_SHIFT in keys:
            self._silent_key = press.source

    def _press_spectrum_key(self, press: KeyPress) -> None:
        self._silent_key = press.source
        if self._kempston and press.direction:
            self._joystick.press(press.source, (press.direction,))
        elif press.spectrum_shift:
            self._shifts.strokes.press(press.source, (press.spectrum_shift,))
        else:
            text = press.editing_key or (press.character if press.character.isprintable() else "")
            self._keys.press(
                press.source, self._shifts.add_to(press, press.matrix_keys(self.plain_arrows)), text
            )


def _as_typed(text: str) -> str:
    """Pasted text with "\\n" for each kind of line end, and no other control characters."""
    text = text.replace("\r\n", "\n").replace("\r", "\n").replace("\t", " ").replace("\xa0", " ")
    return "".join(char for char in text if char == "\n" or char.isprintable())
