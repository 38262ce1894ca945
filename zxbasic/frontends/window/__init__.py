"""The Spectrum in a window, through pygame.

`window` is the frame hook, and `player` runs programs in it. `view` draws, with `lettering` and `captions`.
`controls` takes the user's input: `keymap` and `gamepad` translate it, and `strokes` times it.
"""

from zxbasic.frontends.window.window import Window, WindowError

__all__ = ["Window", "WindowError"]
