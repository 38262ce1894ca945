"""Measures the window: its cost at full speed, its drift, its use of the processor, and rewind's share.

It needs a display: `python benchmarks/window.py`.
"""

import time
from pathlib import Path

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
GAMES = [Path(__file__).parent.parent / "programs" / f"{name}.bas" for name in ("runaway", "moon")]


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


def playing(game: Path, seconds: float, rewind: bool) -> float:
    """The share of a processor that a game takes at the Spectrum's speed. Only `play` keeps a history."""
    zx = Spectrum(["1"] * 9, skip_waits=True)
    zx.load(game)
    with Window(zx, mute=True) as window:
        window.on_frame(lambda: window.quit() if zx.seconds >= seconds else None)
        wall, processor = time.perf_counter(), time.process_time()
        window.play() if rewind else zx.run()
        return (time.process_time() - processor) / (time.perf_counter() - wall)


def rewind_costs() -> None:
    for game in GAMES:
        without, with_rewind = (playing(game, 20, rewind) for rewind in (False, True))
        print(f"rewind's history, {game.stem}: {with_rewind - without:.1%} of a core, besides {without:.1%}")


def main() -> None:
    for name, program in BUSY.items():
        print(f"speed lost at full speed, {name}: {speed_lost(program):.0%}")
    for name, program in WAITING.items():
        for speed in (1, None):
            wall, processor = measure(program, 5, True, speed)
            print(f"processor used in {name}, speed {speed or 'max'}: {processor / wall:.1%}")
    wall, processor = measure(BUSY["printing"], 30, True, speed=1)
    print(f"30 Spectrum seconds of printing: {wall:.2f} s, using {processor / wall:.0%} of the processor")
    rewind_costs()


if __name__ == "__main__":
    main()
