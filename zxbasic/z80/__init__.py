"""The Z80's instructions, as text and as bytes.

`instructions` is the one table. Text goes through `lexer`, `parser` and `expressions` to `assembler`, which
has `encoder` make the bytes. `disassembler` goes the other way, and `names` has the predefined addresses.
"""
