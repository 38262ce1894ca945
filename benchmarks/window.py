"""Measures the window: its cost at full speed, its drift, and its use of the processor while it waits.

It needs a display: `python benchmarks/window.py`.
"""

import time

from zxbasic import Spectrum
from zxbasic.frontends.window import Window

BUSY = {
    "arithmetic": "10 FOR n=1 TO 1000: LET a=n*n/7+n: NEXT n: GO TO 10",
    "printing": "10 FOR n=0 TO 21: PRINT AT n,n/2; INK RND*7;RND: NEXT n: GO TO 10",
    "drawing": "10 FOR n=0 TO 255: PLOT n,0: DRAW OVER 1;255-2*n,175: NEXT n: GO TO 10",
    "beeping": "10 FOR n=0 TO 40: BEEP .01,n: NEXT n: GO TO 10",
}
WAITING = {"PAUSE 0": "10 PAUSE 0", "INPUT": "10 INPUT a"}
ROUNDS = 15


def measure(program: str, seconds: float, window: bool, speed: float | None = None) -> tuple[float, float]:
    """The wall time and the processor time that so many of the Spectrum's seconds take."""
    zx = Spectrum()
    zx.enter(program)
    front_end = Window(zx, speed=speed)
    if window:
        front_end.open()
    wall, processor = time.perf_counter(), time.process_time()
    zx.run(max_seconds=seconds)
    taken = time.perf_counter() - wall, time.process_time() - processor
    front_end.close()
    return taken


def speed_lost(program: str) -> float:
    """The share of the headless speed that the window takes: from the best of each kind's one-second runs."""
    seconds = 1000 / measure(program, 1000, window=False)[0]
    pairs = [(measure(program, seconds, False)[0], measure(program, seconds, True)[0]) for _ in range(ROUNDS)]
    headless, windowed = map(min, zip(*pairs, strict=True))
    return 1 - headless / windowed


def main() -> None:
    for name, program in BUSY.items():
        print(f"speed lost at full speed, {name}: {speed_lost(program):.0%}")
    for name, program in WAITING.items():
        for speed in (1, None):
            wall, processor = measure(program, 5, True, speed)
            print(f"processor used in {name}, speed {speed or 'max'}: {processor / wall:.1%}")
    wall, processor = measure(BUSY["printing"], 30, True, speed=1)
    print(f"30 Spectrum seconds of printing: {wall:.2f} s, using {processor / wall:.0%} of the processor")


if __name__ == "__main__":
    main()
