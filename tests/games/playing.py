"""What a player can do: start a game, press keys and watch the screen."""

from pathlib import Path

import zxbasic

PROGRAMS = Path(__file__).parents[2] / "programs"
FRAMES = 23672
ATTRIBUTES = 22528
FLASH = 128


def switch_on(path, seed=1, changes="", **options):
    """A machine that has just begun the game. The games take their random numbers from the clock."""
    zx = zxbasic.Spectrum(**options)
    zx.load(PROGRAMS / path)
    if changes:
        zx.enter(changes)
    zx.memory[FRAMES + 1], zx.memory[FRAMES] = divmod(seed * 2477 % 65536, 256)
    zx.run(max_statements=1)
    return zx


def screen(zx):
    return "\n".join(zx.screen_text())


def colours(zx, rows=22):
    """The attribute at each (row, column), flashing or not."""
    attributes = zx.memory[ATTRIBUTES : ATTRIBUTES + 32 * rows]
    return {divmod(at, 32): attribute & ~FLASH for at, attribute in enumerate(attributes)}


def cells(zx, colour, rows=22):
    return [place for place, attribute in colours(zx, rows).items() if attribute == colour]


def wait_for(zx, text, seconds=60, glance=0.5):
    """Let the game run until `text` is on the screen. Returns the machine's time."""
    for _ in range(int(seconds / glance)):
        result = zx.resume(max_seconds=glance)
        if text in screen(zx):
            return result.seconds
        assert result.status == "limit", f"{result.status} ({result.report}) before {text!r}:\n{screen(zx)}"
    raise AssertionError(f"no {text!r} in {seconds} s:\n{screen(zx)}")


def tap(zx, *keys, then=1.2):
    """Press the keys together, let go, and give the game time to answer."""
    zx.hold(*keys)
    zx.resume(max_seconds=0.2)
    zx.hold()
    return zx.resume(max_seconds=then)


def number_after(zx, label):
    return int(screen(zx).split(label)[1].split()[0])
