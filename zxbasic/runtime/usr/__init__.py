"""USR and other machine code: write BASIC's state to memory, run a Z80 with the real ROM, and read it back.

Begin with `machine_code.py`. The Z80 and the ROM are SkoolKit's, and come with the extra "rom".
"""
