"""Spectrums that are ready to run, and a front end that follows a script."""

from zxbasic import Spectrum
from zxbasic.tools.debugger import Debugger

MOST_FRAMES = 5000


def spectrum(listing, *arguments, **options):
    zx = Spectrum(*arguments, **options)
    zx.enter(listing)
    return zx


def debugging(listing, **options):
    return Debugger(spectrum(listing, **options))


def display_after(commands):
    return spectrum(commands).display


def word(zx, address):
    return int.from_bytes(zx.memory[address : address + 2], "little")


def rows(zx):
    return [row.rstrip() for row in zx.screen_text()]


class Script:
    """Does the next action, or types it, in each idle frame. After the last, it stops the Spectrum."""

    has_keys = has_viewer = True

    def __init__(self, zx, *actions):
        self._zx, self._actions = zx, iter(actions)
        self.frames = 0
        zx.attach(self)

    def frame(self):
        self.frames += 1
        assert self.frames < MOST_FRAMES
        if self._zx.idle:
            action = next(self._actions, self._zx.stop)
            if isinstance(action, str):
                self._zx.type(action)
            else:
                action()
        return 1


class Watcher:
    """A front end with nobody at it. It calls `action` every `interval` frames."""

    has_keys = has_viewer = False

    def __init__(self, zx, action, interval=1):
        self._action, self._interval = action, interval
        zx.attach(self)

    def frame(self):
        self._action()
        return self._interval
