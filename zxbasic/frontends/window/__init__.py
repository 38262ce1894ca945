"""The Spectrum in a window, through pygame.

`window` is the front end. `painter` decides what is on show, and `view` draws it. `shortcuts` takes the keys
that are the window's own, and `controls` the rest, which `keymap` translates.
"""

from zxbasic.frontends.window.window import Window, WindowError

__all__ = ["Window", "WindowError"]
