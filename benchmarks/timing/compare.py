"""Our time against the ROM's, on whole programs that the costs were not fitted to."""

from itertools import cycle
from pathlib import Path
from random import Random
from typing import NamedTuple

from tests.rom.machine import Machine
from zxbasic import Spectrum, formats
from zxbasic import sysvars as sv

PROGRAMS = Path(__file__).parents[1] / "programs"
ANSWERS = ("1", "2", "5", "3")
KEYS = (*"1234567890qaopmnys", "ENTER")
STRETCH = 40  # statements for which each key is held
LONGEST_STRETCH = 60  # seconds; machine code may never come back


class Comparison(NamedTuple):
    rom_seconds: float
    seconds: float

    @property
    def error(self) -> float:
        return self.seconds / self.rom_seconds - 1


class _Player:
    """A front end that shows nothing. With one attached, PAUSE 0 waits for a held key to repeat."""

    has_keys, has_viewer = True, False

    def frame(self) -> int:
        return 50


def to_the_end(listing: str) -> Comparison:
    rom, zx = Machine(cycle(ANSWERS), contended=True), Spectrum(cycle(ANSWERS))
    rom.install(formats.read_listing(listing).program)
    zx.enter(listing)
    theirs, ours = rom.run(), zx.run()
    if theirs.report is None or theirs.report != ours.report:
        raise RuntimeError(f"the ROM ends with {theirs.report}, and zxbasic with {ours.report}")
    return Comparison(theirs.seconds, ours.seconds)


def in_play(path: Path, statements: int) -> Comparison:
    """The start of a program that wants keys. Both machines get the same ones, for as long as they agree."""
    rom, zx = Machine(cycle(ANSWERS), contended=True), Spectrum(cycle(ANSWERS))
    blocks = getattr(loaded := formats.read(path), "blocks", [])
    listing = formats.program_of(loaded, path.name)
    rom.install(listing.program, listing.variables or b"")
    rom.tape.extend(blocks[2:])
    zx.load(path)
    zx.attach(_Player())
    start = "RUN" if listing.autostart is None else f"GO TO {listing.autostart}"
    began = rom.command(start, max_statements=1).seconds
    zx.run(max_statements=0)

    keys, agreed = Random(0), Comparison(0.0, 0.0)
    for done in range(STRETCH, statements + 1, STRETCH):
        key = keys.choice(KEYS)
        rom.hold(key)
        zx.hold(key)
        theirs, ours = rom.resume(STRETCH, LONGEST_STRETCH), zx.resume(STRETCH, LONGEST_STRETCH)
        goes_on = ours.status == "limit"
        if theirs.status != ours.status or (goes_on and (ours.statements < done or not _in_step(rom, zx))):
            break
        agreed = Comparison(theirs.seconds - began, ours.seconds)
        if not goes_on:
            break
    return agreed


def _in_step(rom: Machine, zx: Spectrum) -> bool:
    """RANDOMIZE reads the clock, so the ROM's seed is copied; but numbers drawn before then can part them."""
    zx.memory[sv.SEED], zx.memory[sv.SEED + 1] = rom.memory[sv.SEED : sv.SEED + 2]
    return zx.position == (rom.word(sv.PPC), rom.memory[sv.SUBPPC])
