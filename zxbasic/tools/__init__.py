"""Tools for writing BASIC, which the command line, the REPL and the editors share.

`check` finds mistakes, `renumber` gives lines new numbers, and `shrink` makes a program smaller. Each asks
`zxbasic.analysis` what the program may do.

`compile` turns a program into machine code, and `disassembly` lists the machine code that comes with one.

`debugger` stops a run, and steps it forwards and back. `profile` times a run, with `stopwatch`, and
`snapshots` makes a snapshot that starts one.

`editing` answers an editor, and `manual` gives help.
"""
