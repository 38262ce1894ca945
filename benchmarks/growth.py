"""How the cost grows: the processor time for ten times the work, over the time for the work itself."""

import os
import sys
import tracemalloc
from collections.abc import Callable
from contextlib import chdir, redirect_stderr
from functools import partial
from io import StringIO
from tempfile import TemporaryDirectory, mkdtemp
from unittest.mock import patch

import zxbasic
from benchmarks.speed import ROUNDS, timed
from zxbasic import formats
from zxbasic.formats.tape import data_block
from zxbasic.formats.tape.tzx import tzx_bytes
from zxbasic.formats.tape.wav import wav_bytes

Work = Callable[[], object]
Case = Callable[[int], Work]

CASES: list[tuple[str, int, Case]] = []
MIXED = "10 LET a=RND: PRINT AT 0,0;INT (a*9): LET a$=STR$ a: BEEP .001,40: GO SUB 20: GO TO 10\n20 RETURN"


def case(what: str, size: int) -> Callable[[Case], Case]:
    """Adds a case: a function that prepares work of a given size, and returns the part to be timed.

    It is timed at `size` and at a tenth of that, each time in a new, empty current folder.
    """

    def add(prepare: Case) -> Case:
        CASES.append((what, size, prepare))
        return prepare

    return add


def running(listing: str, statements: int | None = None, **options: object) -> Work:
    zx = zxbasic.Spectrum(**options)
    zx.enter(listing)
    return partial(zx.run, statements)


@case("statements", 1_000_000)
def statements(count: int) -> Work:
    return running(MIXED, count)


@case("lines to jump over, for a fixed number of jumps (1 is ideal)", 3000)
def jumps(lines: int) -> Work:
    padding = "".join(f"{line} REM\n" for line in range(2, lines))
    return running(f"1 LET n=9000: GO TO n\n{padding}9000 GO TO n", 300_000)


@case("array elements, for a fixed number of PEEKs (1 is ideal)", 7000)
def peeks(elements: int) -> Work:
    start = f"10 DIM a({elements}): LET v=PEEK 23627+256*PEEK 23628+20"
    return running(f"{start}\n20 LET p=PEEK v+PEEK 23641: GO TO 20", 30_000)


@case("LOADs from one tape", 5000)
def loads(count: int) -> Work:
    zx = zxbasic.Spectrum(load_dir=os.curdir)
    zx.enter(f'10 FOR i=1 TO {count}: SAVE "f"+STR$ i CODE 0,1: NEXT i')
    zx.run()
    zx.enter(f'10 FOR i=1 TO {count}: LOAD "f"+STR$ i CODE 40000: NEXT i')
    return zx.run


@case("SAVEs and LOADs of one file", 2000)
def saves(count: int) -> Work:
    loop = 'LET a(1)=i: SAVE "n" DATA a(): SAVE "n" CODE 0,1: LOAD "n" DATA a()'
    return running(f"10 DIM a(1): FOR i=1 TO {count}: {loop}: NEXT i", save_dir=os.curdir)


@case("SAVEs and LOADs of different files", 2000)
def saves_under_many_names(count: int) -> Work:
    loop = "SAVE STR$ i CODE 0,1: LOAD STR$ i CODE 40000"
    return running(f"10 FOR i=1 TO {count}: {loop}: NEXT i", save_dir=os.curdir)


def typed_lines(count: int) -> list[str]:
    return [f"{line} PRINT a{line}" for line in range(1, count + 1)]


@case("lines entered one at a time", 2000)
def entering(count: int) -> Work:
    zx = zxbasic.Spectrum()
    return lambda: [zx.enter(line) for line in typed_lines(count)]


@case("lines piped to the REPL", 2000)
def piping(count: int) -> Work:
    from zxbasic.frontends import repl
    from zxbasic.frontends.host.options import HostOptions

    def work() -> None:
        script = StringIO("\n".join(typed_lines(count)))
        with (
            patch.dict(os.environ, XDG_STATE_HOME=os.getcwd()),
            patch("sys.stdin", script),
            redirect_stderr(StringIO()),
        ):
            repl.main(HostOptions())

    return work


@case("words in a statement, half of them keywords used as a name", 300)
def keywords_as_names(words: int) -> Work:
    return partial(zxbasic.parse, "10 LET " + "to a " * (words // 2) + "=1")


def reading(data: bytes) -> Work:
    return partial(formats.read_bytes, data, "tape")


@case("empty blocks in a TZX file", 320_000)
def empty_blocks(count: int) -> Work:
    return reading(tzx_bytes(formats.program_blocks(b"p", b"") + count * [b""]))


@case("bad blocks on a tape", 500_000)
def bad_blocks(count: int) -> Work:
    return reading(formats.tap_bytes(formats.program_blocks(b"p", b"") + count * [b"\xff\1\2"]))


@case("blocks in a recording", 200)
def recorded_blocks(count: int) -> Work:
    return reading(wav_bytes(count * [data_block(bytes(range(256)))]))


def seconds(prepare: Case, size: int) -> float:
    with TemporaryDirectory() as parent, chdir(parent):

        def in_new_folder() -> Work:
            os.chdir(mkdtemp(dir=parent))
            return prepare(size)

        return min(timed(in_new_folder())[0] for _ in range(ROUNDS))


def peak_memory(statements: int) -> int:
    work = running(MIXED, statements)
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def main(wanted: str = "") -> None:
    """`python -m benchmarks.growth TEXT` runs only the cases that have TEXT in their description."""
    for what, size, prepare in CASES:
        if wanted in what:
            large, small = seconds(prepare, size), seconds(prepare, size // 10)
            print(f"{large / small:6.1f}  {size:,} {what}: {large:.2f} s")
    if wanted in "peak memory":
        ratio = peak_memory(6_000_000) / peak_memory(3_000_000)
        print(f"{ratio:6.1f}  peak memory for 6 million statements, over that for 3 million")


if __name__ == "__main__":
    main(*sys.argv[1:])
