"""Tools for writing BASIC, which the command line, the REPL and the editors share.

`check` is the checker. Its rules are in `mistakes`, `ranges`, `subscripts`, `tunes`, `unused` and
`model_rules`. `renumber` renumbers a program, and `renumber_listing` its text. `shrink` makes it smaller.

`debugger` stops and steps a run. It goes back through `history`, which replays `checkpoints`. `profile` times
a run, and `snapshots` makes a snapshot that starts one.

`editing` answers an editor, and `manual` gives help.
"""
