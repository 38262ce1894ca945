"""The compiler from Sinclair BASIC to Z80 code, which does just what the ROM does.

| Stage | Module | Gives |
|---|---|---|
| Analysis | `zxbasic.analysis`, `heat` | What the program may do, and which statements run most |
| Symbols | `symbols` | Each statement's address, and each variable's record |
| Layout | `layout` | The memory that the code may have |
| Lowering | `lowering`, `hazards` | Each statement's actions (see `ir`), or why the ROM must run it |
| Code generation | `statements`, `expressions`, `emitter` | Each statement's assembly |
| Linking | `image`, `linker` | One program, with its tables and what it needs of `runtime/*.asm` |
| Output | `boot` | Blocks for a tape |

`compiler` runs the stages. No result depends on what the analysis finds: the code tests what it relies on as
it runs, and runtime/handover.asm can give any statement, or the rest of the run, to the ROM.
"""
