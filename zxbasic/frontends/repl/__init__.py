"""The interactive prompt: one live Spectrum, at a terminal or through a pipe.

`start` puts the parts together. `loop` reads lines, and gives each to BASIC (through `session`) or to a
command (in the `*_commands` files). Lines come from, and text goes to, a `console`.

At a terminal, the console is `prompt` and the machine's front end is `terminal_front_end`. Through a pipe
they are the plain `console` and `pipe_front_end`.
"""

from zxbasic.frontends.repl.start import main

__all__ = ["main"]
