"""The keys that belong to the window: BREAK, paste and the function keys."""

from collections.abc import Callable

from zxbasic.errors import FileError
from zxbasic.frontends.host.pace import Pace
from zxbasic.frontends.project.quick_saves import save_screenshot
from zxbasic.frontends.sdl import pygame
from zxbasic.frontends.window.controls import WindowKeys, clipboard_text, command_letter, is_paste
from zxbasic.frontends.window.view import View
from zxbasic.machine.keyboard import SWITCH_CAPS_LOCK, SWITCH_GRAPHICS
from zxbasic.spectrum import Spectrum

HELP = """\
F1   This help
F2   Full speed, on or off
F3   Pause, on or off
F4   Arrows: cursor keys or 5 to 8
F5   Save a snapshot
F7   Hold to rewind
F9   Load the last snapshot
F11  Full screen, on or off
F12  Save a screenshot

Esc     BREAK
Shift   CAPS SHIFT
Ctrl    SYMBOL SHIFT
Tab     EDIT the line at >
Up      Move >, or last command
Ctrl+V  Paste
Ctrl+S  Save the program
Ctrl+R  Bring back unsaved lines
Ctrl+K  CAPS LOCK, or hold Shift+2
Ctrl+G  GRAPHICS, or hold Shift+9:
        then 1-8 and A-U; 9 ends

Drop a file here to run it.
Type keywords in full."""

SAVE_KEY, REWIND_KEY, LOAD_KEY = pygame.K_F5, pygame.K_F7, pygame.K_F9

PAUSED = "Paused: F3 carries on"


class Shortcuts:
    """Acts on the window's own keys, and keeps track of whether they have paused the machine."""

    def __init__(
        self, zx: Spectrum, view: View, controls: WindowKeys, pace: Pace, notify: Callable[[str], None]
    ) -> None:
        self._zx, self._controls, self._pace, self._notify = zx, controls, pace, notify
        self._down: set[int] = set()
        self._paused = self._helping = False
        self.with_ctrl: dict[str, Callable[[], object]] = {
            "g": lambda: zx.type(SWITCH_GRAPHICS),
            "k": lambda: zx.type(SWITCH_CAPS_LOCK),
        }
        """What Ctrl does with each letter, except while a program reads keys: Ctrl is then SYMBOL SHIFT."""
        self.actions: dict[int, Callable[[], object]] = {
            pygame.K_ESCAPE: self._escape,
            pygame.K_F1: self._toggle_help,
            pygame.K_F2: lambda: notify(pace.toggle_full_speed()),
            pygame.K_F3: self._toggle_pause,
            pygame.K_F4: self._toggle_arrows,
            pygame.K_F11: view.toggle_full_screen,
            pygame.K_F12: self._take_screenshot,
        }

    @property
    def is_paused(self) -> bool:
        """Whether the user has paused the machine, or is reading the help."""
        return self._paused or self._helping

    @property
    def panel(self) -> str:
        """The text to show over the picture."""
        return HELP if self._helping else PAUSED * self._paused

    @property
    def status(self) -> str:
        """What the title should say of the speed, if it is not the Spectrum's own."""
        if self.is_paused:
            return "paused"
        if self._pace.is_fast_forwarding:
            return "skipping ahead"
        if self._pace.speed is None:
            return "full speed"
        return "" if self._pace.speed == 1 else f"speed {self._pace.speed:g}"

    def is_down(self, key: int) -> bool:
        return key in self._down

    def unpause(self) -> None:
        self._paused = self._helping = False

    def handle(self, event: pygame.event.Event, is_running: bool) -> bool:
        """Act on the event if it is one of these keys, and say whether it was. They do not repeat."""
        if event.type == pygame.KEYUP:
            self._down.discard(event.key)
        if event.type == pygame.WINDOWFOCUSLOST:
            self._down.clear()
        if event.type != pygame.KEYDOWN:
            return False
        action = self._paste if is_paste(event) else self.actions.get(event.key)
        if self._zx.editing or not is_running:
            action = action or self.with_ctrl.get(command_letter(event))
        if not action or event.mod & pygame.KMOD_ALT:  # Alt+F4 and the like are the desktop's
            return False
        if event.key not in self._down:
            self._down.add(event.key)
            action()
        return True

    def _escape(self) -> None:
        if self._helping:
            self._helping = False
            return
        self._paused = False
        self._zx.press_break()

    def _toggle_help(self) -> None:
        self._helping = not self._helping

    def _toggle_pause(self) -> None:
        self._paused = not self._paused

    def _toggle_arrows(self) -> None:
        plain = self._controls.plain_arrows = not self._controls.plain_arrows
        self._notify("The arrows are 5, 6, 7 and 8" if plain else "The arrows are the cursor keys")

    def _take_screenshot(self) -> None:
        try:
            self._notify(f"Saved {save_screenshot(self._zx)}")
        except FileError as error:
            self._notify(str(error))

    def _paste(self) -> None:
        if not (text := clipboard_text()):
            self._notify("There is no text to paste")
        elif not self._controls.paste(text):
            self._notify("Paste works in INPUT and after a report")
