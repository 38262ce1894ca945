"""USR and other machine code: write BASIC's state to memory, run a Z80 with the real ROM, and read it back.

Begin with `machine_code.py`. The ROM and the Z80 come with the extra "rom", but a web page has its own Z80.
"""
