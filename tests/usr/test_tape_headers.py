"""The headers that the tape statements leave in the workspace, where machine code reads them."""

import pytest

from tests.rom.machine import Machine
from tests.usr.bench import place, spectrum
from zxbasic import Spectrum
from zxbasic.formats import program_blocks, read_listing, tap_bytes

COPY_WORKSPACE = "2a615c 1150c3 012200 edb0 c9"  # LD HL,(WORKSP); LD DE,50000; LD BC,34; LDIR; RET
COPY = 50000
FOUND = range(17, 32)  # the header from the tape, less its last word, which only a program uses
LONG_PART = program_blocks(
    b"part", read_listing(f"20 RANDOMIZE USR 4e4: REM {'x' * 99}").program, autostart=20
)


@pytest.mark.parametrize(
    ("statements", "offsets"),
    [
        ('SAVE "Kite" CODE 3e4,9: LOAD "" CODE', [*range(10, 15), *FOUND]),
        ('SAVE "a" CODE 3e4,9: SAVE "b" CODE 3e4,7: LOAD "b" CODE 31000,8', [*range(10, 15), *FOUND]),
        ('SAVE "ten of you" SCREEN$ : LOAD "ten of you too" SCREEN$', [*range(10, 15), *FOUND]),
        ('SAVE "Kite" CODE 3e4,9: VERIFY "Kite" CODE', FOUND),
        ('DIM a(9): SAVE "n" DATA a(): LOAD "" DATA b()', [14, *range(17, 30), 31]),
        ('DIM a$(9): SAVE "n" DATA a$(): DIM a$(40): LOAD "" DATA a$()', [11, 12, 14, *range(17, 30), 31]),
        ('LOAD ""', [11, 12, *range(14, 34)]),
        ('MERGE "part"', [11, 12, *range(14, 34)]),
        ('SAVE "ten of you" LINE 300', range(10, 17)),
    ],
)
def test_the_workspace_is_the_roms(statements, offsets):
    """The first ten bytes are left out, since USR's own operand is stacked over them."""
    listing = f"10 {statements}\n15 RANDOMIZE USR 4e4: STOP"
    zx, rom = spectrum(listing, COPY_WORKSPACE), Machine()
    rom.enter(listing)
    place(rom.memory, COPY_WORKSPACE)
    if "SAVE" not in statements:
        zx.insert_tape(LONG_PART)
        rom.tape.extend(LONG_PART)
    assert zx.run().report == rom.run().report
    assert [zx.memory[COPY + at] for at in offsets] == [rom.memory[COPY + at] for at in offsets]


def test_a_program_that_starts_itself_finds_its_own_header():
    zx = Spectrum()
    zx.load_bytes(tap_bytes(LONG_PART))
    place(zx.memory, COPY_WORKSPACE)
    zx.run()
    assert zx.memory[COPY + 17 : COPY + 34] == LONG_PART[0][1:-1]
