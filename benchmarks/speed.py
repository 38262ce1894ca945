"""Processor time for each of benchmarks/programs, beside the ROM on SkoolKit's C core and spectrum-basic."""

import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import geometric_mean
from typing import TypeVar

import zxbasic
from tests.rom.machine import Machine
from zxbasic.machine.display import DISPLAY, DISPLAY_END

PROGRAMS = sorted(Path(__file__).with_name("programs").glob("*.bas"))
ROUNDS = 3
PEER_SECONDS = 10
PEER = """
import sys, time
from spectrum_basic.core import parse_string
from spectrum_basic.run import run_program
program, start = parse_string(sys.argv[1]), time.process_time()
run_program(program)
print(time.process_time() - start, file=sys.stderr)
"""

T = TypeVar("T")


def fastest(prepare: Callable[[], T], run: Callable[[T], object]) -> tuple[float, T]:
    """The least processor time that `run` takes, and what it last ran on."""
    times = []
    for _ in range(ROUNDS):
        subject = prepare()
        start = time.process_time()
        run(subject)
        times.append(time.process_time() - start)
    return min(times), subject


def entered(machine: T, listing: str) -> T:
    machine.enter(listing)
    return machine


def peer_time(listing: str) -> float | None:
    """None if spectrum-basic is missing, or cannot run the program. Its results are not checked."""
    command = [sys.executable, "-c", PEER, listing]
    try:
        return float(subprocess.run(command, capture_output=True, check=True, timeout=PEER_SECONDS).stderr)
    except (subprocess.SubprocessError, ValueError):
        return None


def main() -> None:
    print(f"{'zxbasic is faster than:':24}{'a Spectrum':>12}{'the C core':>12}{'spectrum-basic':>16}")
    over_real, over_rom, over_peer = [], [], []
    for path in PROGRAMS:
        listing = "".join(line for line in path.read_text().splitlines(True) if not line.startswith("#"))
        theirs, rom = fastest(lambda text=listing: entered(Machine(), text), Machine.run)
        ours, zx = fastest(lambda text=listing: entered(zxbasic.Spectrum(), text), zxbasic.Spectrum.run)
        if zx.display != bytes(rom.memory[DISPLAY:DISPLAY_END]):
            raise SystemExit(f"{path.name}: zxbasic and the ROM end with different screens")
        over_real.append(zx.seconds / ours)
        over_rom.append(theirs / ours)
        peer = peer_time(listing)
        over_peer += [peer / ours] if peer else []
        last = f"{peer / ours:.0f}x" if peer else "-"
        print(f"{path.stem:24}{over_real[-1]:11.0f}x{over_rom[-1]:11.0f}x{last:>16}")
    for name, summary in (("geometric mean", geometric_mean), ("least", min)):
        last = f"{summary(over_peer):.0f}x" if over_peer else "-"
        print(f"{name:24}{summary(over_real):11.0f}x{summary(over_rom):11.0f}x{last:>16}")


if __name__ == "__main__":
    main()
