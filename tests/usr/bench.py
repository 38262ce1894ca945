"""A Spectrum with a routine in its memory, and the ROM to compare it with."""

from tests.library import machines
from tests.rom.machine import Machine
from zxbasic import sysvars as sv

ORIGIN = 40000


def place(memory, code, address=ORIGIN):
    """`code` is hexadecimal, an instruction to a group of digits."""
    data = bytes.fromhex(code)
    memory[address : address + len(data)] = data


def spectrum(listing, code="c9", **options):
    zx = machines.spectrum(listing, **options)
    place(zx.memory, code)
    return zx


def area(memory, first_pointer, end_pointer):
    start, end = (int.from_bytes(memory[at : at + 2], "little") for at in (first_pointer, end_pointer))
    return bytes(memory[start:end])


def run_beside_rom(listing, code="c9"):
    """Run on both, check that they agree, and give zxbasic's result."""
    zx, rom = spectrum(listing, code), Machine()
    rom.enter(listing)
    place(rom.memory, code)
    result, expected = zx.run(max_seconds=20), rom.run(max_seconds=20)
    assert (result.status, result.report) == (expected.status, expected.report)
    assert zx.display == bytes(rom.memory[16384:23296])
    assert area(zx.memory, sv.VARS, sv.E_LINE) == rom.area(sv.VARS, sv.E_LINE)
    return result


class Watcher:
    """A front end that calls `act` with the number of each frame."""

    has_keys, has_viewer = True, False

    def __init__(self, zx, act):
        self._act, self.frames = act, 0
        zx.attach(self)

    def frame(self):
        self.frames += 1
        self._act(self.frames)
        return 1
