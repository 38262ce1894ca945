"""Wall time of `zxbasic run --headless`, from start to exit."""

import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

ROUNDS = 15
LARGE = 40_000  # bytes of text


def large_listing() -> str:
    """Dense lines, no two statements alike, of which only the first runs."""
    text, n = "1 STOP\n", 1
    while len(text) < LARGE:
        n += 1
        text += f'{n} IF score>x*{n} THEN PRINT AT y,x;"Room {n}";a$(i TO j): LET total=total+a(i)*{n}\n'
    return text


def main() -> None:
    with TemporaryDirectory() as folder:
        small, large = Path(folder, "small.bas"), Path(folder, "large.bas")
        small.write_text("10 PRINT 1\n")
        large.write_text(large_listing())
        run = [Path(sys.executable).with_name("zxbasic"), "run", "--headless"]
        commands = [[sys.executable, "-c", "import lark"], [*run, small], [*run, large]]
        best = [float("inf")] * len(commands)
        for _ in range(ROUNDS):
            for index, command in enumerate(commands):
                start = time.perf_counter()
                subprocess.run(command, check=True, capture_output=True)
                best[index] = min(best[index], time.perf_counter() - start)
    print(f"one line:      {best[1] / best[0]:.2f} times `python -c 'import lark'` ({best[1] * 1000:.0f} ms)")
    print(f"a 40K listing: {best[2] / best[1]:.2f} times one line")


if __name__ == "__main__":
    main()
