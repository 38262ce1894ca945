"""The time and memory for a copy of a machine, twenty seconds into each game, and the time to restore one."""

import gc
import time
import tracemalloc
from collections.abc import Callable
from functools import partial
from pathlib import Path

import zxbasic

GAMES = [
    Path(__file__).parent.parent / "programs" / f"{name}.bas" for name in ("moon", "rubikgame", "runaway")
]
COPIES = 200


def playing(path: Path) -> zxbasic.Spectrum:
    zx = zxbasic.Spectrum(["1"] * 9, skip_waits=True)
    zx.load(path)
    zx.run(max_seconds=20)
    return zx


def milliseconds(action: Callable[[], object]) -> float:
    """Of processor time, on average."""
    gc.collect()  # the copies of the last measurement
    start = time.process_time()
    for _ in range(COPIES):
        action()
    return 1000 * (time.process_time() - start) / COPIES


def kilobytes_each(zx: zxbasic.Spectrum) -> float:
    tracemalloc.start()
    copies = [zx.copy() for _ in range(COPIES)]
    size, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return size / len(copies) / 1024


def main() -> None:
    print(f"{'':12}{'copy':>10}{'restore':>10}{'size':>8}{'a copy / a new Spectrum':>26}")
    new = milliseconds(zxbasic.Spectrum)
    for path in GAMES:
        zx = playing(path)
        size, copy = kilobytes_each(zx), milliseconds(zx.copy)
        restore = milliseconds(partial(zx.restore, zx.copy()))
        print(f"{path.stem:12}{copy:7.2f} ms{restore:7.2f} ms{size:7.0f}K{copy / new:26.1f}")


if __name__ == "__main__":
    main()
