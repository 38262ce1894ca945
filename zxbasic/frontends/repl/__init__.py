"""The interactive prompt: one live Spectrum, at a terminal or through a pipe.

`loop` gives each line to BASIC (`session`) or to one of the tables of `commands`. `console` is the plain
input and output. At a terminal it is `prompt` with `editing`, and `monitor` is the machine's front end;
through a pipe, `relay` is.
"""

from zxbasic.frontends.repl.start import main

__all__ = ["main"]
