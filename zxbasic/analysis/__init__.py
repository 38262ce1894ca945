"""What a program may do, worked out without running it. Every tool asks here.

Each module stands on those above it.

| Module | Answers |
|---|---|
| `constants` | The value of an expression that is the same on every run |
| `statements` | A program's statements, parsed, and the variables that were saved with it |
| `flow` | The control-flow graph, as far as the text shows it |
| `bounds`, `texts` | All that is known of a number, and of a string: the two abstract domains |
| `evaluation` | The values that an expression may have, given those of its variables |
| `dependences` | The variables that each variable's values depend on |
| `dataflow` | The variables' values at each statement; the edges of computed jumps, NEXT and RETURN |
| `parts` | The other programs and the code that a program LOADs or MERGEs, or that take it in |
| `sharing` | The other listings that include one of a listing's files |
| `observations` | Which of its own line numbers, names and bytes a program can observe |
| `needs` | What it needs: a screen, keys, sound, files, machine code or the 128K |

The answers err on the side of "may": no run does anything that they leave out.
"""
