"""Tools for writing BASIC, which the command line, the REPL and the editors share.

`check` finds mistakes, `renumber` gives lines new numbers, and `shrink` makes a program smaller. Each asks
`zxbasic.analysis` what the program may do.

`debugger` stops and steps a run. It goes back through `history`, which replays `checkpoints`. `profile` times
a run, and `snapshots` makes a snapshot that starts one.

`editing` answers an editor, and `manual` gives help.
"""
