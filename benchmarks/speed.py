"""Processor time of a program's first run, beside the ROM on SkoolKit's C core.

Each run is in a fresh process, and includes reading and compiling the program. To measure only some, name
their groups or programs: `python -m benchmarks.speed uncommon snake`.
"""

import subprocess
import sys
import time
from collections.abc import Callable
from itertools import cycle
from multiprocessing import get_context
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple, TypeVar

import zxbasic
from tests.rom.machine import Machine
from zxbasic import formats
from zxbasic.machine import key_script
from zxbasic.machine.display import DISPLAY, DISPLAY_END

PROGRAMS = Path(__file__).with_name("programs")
GAMES = Path(__file__).parents[1] / "programs"
GROUPS = {
    "long": sorted(PROGRAMS.glob("long/*.bas")),
    "uncommon": sorted(PROGRAMS.glob("uncommon/*.bas")),
    "short": sorted(PROGRAMS.glob("*.bas")),
    "games": [GAMES / "runaway.bas", GAMES / "moon.bas", GAMES / "rubikgame.bas"],
}
KEY_SCRIPTS = {
    "runaway": "wait 15;" + "hold p 2; hold a 2; hold o 2; hold q 2;" * 20,
    "moon": "wait 10;" + "hold SPACE 1; hold 1 3; hold 9 2; hold 3 1; hold 2 3; hold 0 2;" * 15,
    "rubikgame": "wait 8; hold 3 .5; wait 5;"
    + "".join(f"hold {key} .3; wait 1.2;" for key in "qsxeadzwc" * 12),
}
ANSWERS = ("1", "250", "3.75")
ROUNDS = 3
WARM_UP = "10 FOR i=1 TO 3000: LET a=i: NEXT i: PRINT a"  # so that start-up, measured apart, is left out
PEER_SECONDS = 20
PEER = """
import sys, time
from spectrum_basic.core import parse_string
from spectrum_basic.run import run_program
start = time.process_time()
run_program(parse_string(sys.argv[1]))
print(time.process_time() - start, file=sys.stderr)
"""

T = TypeVar("T")


class Timing(NamedTuple):
    ours: float
    emulator: float
    spectrum: float


def play(machine: Machine | zxbasic.Spectrum, keys: str | None) -> float:
    """Run to the end of the program, or of its key script. Returns the seconds on the Spectrum's clock."""
    if keys is None:
        return machine.run().seconds
    result = machine.run(max_statements=1)
    for step in key_script.parse(keys).steps:
        machine.hold(*getattr(step, "keys", ()))
        result = machine.resume(max_seconds=step.seconds)
    if result.status != "limit":
        raise RuntimeError(f"the game ended before its key script: {result.status}, {result.report}")
    return result.seconds


def timed(action: Callable[[], T]) -> tuple[float, T]:
    """The processor time that a call takes, and its result."""
    start = time.process_time()
    result = action()
    return time.process_time() - start, result


def first_run(path: Path) -> Timing:
    keys = KEY_SCRIPTS.get(path.stem)
    zxbasic.run(WARM_UP)

    def load_and_play() -> float:
        zx.load(path)
        return play(zx, keys)

    zx, rom = zxbasic.Spectrum(cycle(ANSWERS)), Machine(cycle(ANSWERS))
    ours, spectrum = timed(load_and_play)
    rom.install(formats.program_of(formats.read(path)).program)
    emulator, _ = timed(lambda: play(rom, keys))
    # A game takes its random numbers from the clock, so its two runs do like work but not the same.
    if keys is None and zx.display != bytes(rom.memory[DISPLAY:DISPLAY_END]):
        raise RuntimeError(f"{path.name}: zxbasic and the ROM end with different screens")
    return Timing(ours, emulator, spectrum)


def fastest_first_run(path: Path) -> Timing:
    with get_context("spawn").Pool(1, maxtasksperchild=1) as fresh_processes:
        timings = fresh_processes.map(first_run, [path] * ROUNDS, chunksize=1)
    return Timing(*map(min, zip(*timings, strict=True)))


def peer_time(path: Path) -> float | None:
    """The time of PyPI's spectrum-basic; None if it is missing or fails. Its results are not checked."""
    command = [sys.executable, "-c", PEER, path.read_text(encoding="utf-8")]
    try:
        return float(subprocess.run(command, capture_output=True, check=True, timeout=PEER_SECONDS).stderr)
    except (subprocess.SubprocessError, ValueError):
        return None


def measure(group: str, paths: list[Path]) -> None:
    print(f"{group + ':':24}{'ms':>6}{'a Spectrum':>12}{'the C core':>12}{'spectrum-basic':>16}")
    over_real, over_rom, over_peer = [], [], []
    for path in paths:
        timing = fastest_first_run(path)
        over_real.append(timing.spectrum / timing.ours)
        over_rom.append(timing.emulator / timing.ours)
        peer = peer_time(path) if group == "long" else None
        over_peer += [peer / timing.ours] if peer else []
        last = f"{over_peer[-1]:.1f}x" if peer else "-"
        print(
            f"  {path.stem:22}{1000 * timing.ours:6.0f}{over_real[-1]:11.0f}x{over_rom[-1]:11.1f}x{last:>16}"
        )
    for name, summary in (("geometric mean", geometric_mean), ("least", min), ("most", max)):
        last = f"{summary(over_peer):.1f}x" if over_peer else "-"
        print(f"{name:30}{summary(over_real):11.0f}x{summary(over_rom):11.1f}x{last:>16}")
    print()


def main(*wanted: str) -> None:
    for group, paths in GROUPS.items():
        if chosen := [path for path in paths if not wanted or group in wanted or path.stem in wanted]:
            measure(group, chosen)


if __name__ == "__main__":
    main(*sys.argv[1:])
