"""How the cost grows: the larger case's processor time, or peak memory, over the smaller's."""

import tracemalloc

import zxbasic
from benchmarks.speed import entered, fastest

MIXED = "10 LET a=RND: PRINT AT 0,0;INT (a*9): LET a$=STR$ a: BEEP .001,40: GO SUB 20: GO TO 10\n20 RETURN"


def seconds(listing: str, statements: int = 300_000) -> float:
    return fastest(lambda: entered(zxbasic.Spectrum(), listing), lambda zx: zx.run(statements))[0]


def peak_memory(statements: int) -> int:
    zx = entered(zxbasic.Spectrum(), MIXED)
    tracemalloc.start()
    zx.run(statements)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def jumps(lines: int) -> str:
    padding = "".join(f"{line} REM\n" for line in range(2, lines))
    return f"1 LET n=9000: GO TO n\n{padding}9000 GO TO n"


def peeks(elements: int) -> str:
    return f"10 DIM a({elements}): LET v=PEEK 23627+256*PEEK 23628+20\n20 LET p=PEEK v+PEEK 23641: GO TO 20"


def main() -> None:
    print(f"a jump over 3,000 lines, against 3:    {seconds(jumps(3000)) / seconds(jumps(3)):.2f}")
    large, small = (seconds(peeks(elements), 30_000) for elements in (7000, 10))
    print(f"PEEK in 35K of variables, against 50:  {large / small:.2f}")
    print(f"ten times the statements:              {seconds(MIXED, 1_000_000) / seconds(MIXED, 100_000):.2f}")
    print(f"memory for 6M statements, against 3M:  {peak_memory(6_000_000) / peak_memory(3_000_000):.2f}")


if __name__ == "__main__":
    main()
