"""The Spectrum in a terminal, in colour.

`terminal` is the front end, and `raw_terminal` takes over the user's terminal. `layout` places the picture,
`glyphs` chooses characters for each cell, and `painter` writes those that changed. `controls` takes the keys.
"""

from zxbasic.frontends.terminal.terminal import Terminal

__all__ = ["Terminal"]
