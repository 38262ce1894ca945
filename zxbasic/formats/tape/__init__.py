"""Tapes, and the files that hold them.

blocks      the blocks and headers that the ROM saves and loads
contents    the files on a tape, and what is wrong with each
playback    blocks as a reader finds them, and the check that makes a `Tape` of them
salvage     the lines that can be saved of a damaged program
timing      the lengths of the pulses that SAVE makes
tap, tzx    the usual tape files, read and written
tzx_pulses  the signal that each kind of TZX block describes
pzx, csw    files of pulses
wav, edges  sound recordings, and the pulses in them
pulses      a tape's signal, built up piece by piece
decoder     blocks from pulses

Those from tzx_pulses on need numpy, so they are imported only for a file that needs them.
"""

from zxbasic.formats.tape.blocks import (
    CHARACTER_ARRAY,
    CODE,
    DATA_FLAG,
    HEADER_FLAG,
    LARGEST_BLOCK,
    NAME_LENGTH,
    NUMBER_ARRAY,
    PROGRAM,
    UNUSED,
    Header,
    Tape,
    data_block,
    loads,
    program_blocks,
)
from zxbasic.formats.tape.contents import TapeFile, first_program, tape_files
from zxbasic.formats.tape.tap import is_tap, tap_bytes

__all__ = [
    "CHARACTER_ARRAY",
    "CODE",
    "DATA_FLAG",
    "HEADER_FLAG",
    "LARGEST_BLOCK",
    "NAME_LENGTH",
    "NUMBER_ARRAY",
    "PROGRAM",
    "UNUSED",
    "Header",
    "Tape",
    "TapeFile",
    "data_block",
    "first_program",
    "is_tap",
    "loads",
    "program_blocks",
    "tap_bytes",
    "tape_files",
]
