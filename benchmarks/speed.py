"""Processor time for each of benchmarks/programs, beside the ROM on SkoolKit's C core and spectrum-basic."""

import io
import signal
import time
from collections.abc import Callable
from contextlib import redirect_stdout
from pathlib import Path
from statistics import geometric_mean
from typing import TypeVar

import zxbasic
from tests.rom.machine import Machine
from zxbasic.machine.display import DISPLAY, DISPLAY_END

PROGRAMS = sorted(Path(__file__).with_name("programs").glob("*.bas"))
ROUNDS = 3
PEER_SECONDS = 10

T = TypeVar("T")


def fastest(prepare: Callable[[], T], run: Callable[[T], object], rounds: int = ROUNDS) -> tuple[float, T]:
    """The least processor time that `run` takes, and what it last ran on."""
    times = []
    for _ in range(rounds):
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

    def give_up(*_: object) -> None:
        raise TimeoutError

    signal.signal(signal.SIGALRM, give_up)
    signal.alarm(PEER_SECONDS)
    try:
        with redirect_stdout(io.StringIO()):  # before the import, as it keeps the stream that it finds
            from spectrum_basic.core import parse_string
            from spectrum_basic.run import run_program

            return fastest(lambda: parse_string(listing), run_program, rounds=1)[0]
    except Exception:
        return None
    finally:
        signal.alarm(0)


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
