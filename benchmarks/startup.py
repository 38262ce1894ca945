"""Processor time of short commands, from start to exit. Give another checkout's folder to compare with it."""

import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

ROUNDS = 15
LARGE = 40_000  # bytes of text
HERE = Path(__file__).parents[1]

COMMANDS = {
    "one line": ["-m", "zxbasic", "run", "--headless", "small.bas"],
    "a 40K listing": ["-m", "zxbasic", "run", "--headless", "large.bas"],
    "check": ["-m", "zxbasic", "check", "small.bas"],
    "--help": ["-m", "zxbasic", "--help"],
    "--version": ["-m", "zxbasic", "--version"],
    "import zxbasic": ["-c", "import zxbasic"],
    "zxbasic.run": ["-c", "import zxbasic; zxbasic.run('PRINT 1')"],
}
BASELINE = ["-c", "import lark"]


def large_listing() -> str:
    """Dense lines, no two statements alike, of which only the first runs."""
    text, n = "1 STOP\n", 1
    while len(text) < LARGE:
        n += 1
        text += f'{n} IF score>x*{n} THEN PRINT AT y,x;"Room {n}";a$(i TO j): LET total=total+a(i)*{n}\n'
    return text


def children_seconds() -> float:
    """Windows does not tell the processor time of a child, so there this is the wall clock."""
    if sys.platform == "win32":
        return perf_counter()
    import resource

    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def seconds(arguments: list[str], checkout: Path, folder: str) -> float:
    """The time for one command. Bytecode is kept in `folder`, so only the first round has to compile it."""
    settings = {"PYTHONPATH": str(checkout), "PYTHONPYCACHEPREFIX": folder, "PYTHONDONTWRITEBYTECODE": ""}
    start = children_seconds()
    subprocess.run(
        [sys.executable, *arguments], check=True, capture_output=True, cwd=folder, env=os.environ | settings
    )
    return children_seconds() - start


def main(other: str | None = None) -> None:
    checkouts = [HERE, Path(other).resolve()] if other else [HERE]
    trials = {(name, checkout): command for name, command in COMMANDS.items() for checkout in checkouts}
    trials["baseline", HERE] = BASELINE
    best = dict.fromkeys(trials, float("inf"))
    with TemporaryDirectory() as folder:
        Path(folder, "small.bas").write_text("10 PRINT 1\n")
        Path(folder, "large.bas").write_text(large_listing())
        for _ in range(ROUNDS):
            for (name, checkout), command in trials.items():
                best[name, checkout] = min(best[name, checkout], seconds(command, checkout, folder))
    for name in COMMANDS:
        taken = best[name, HERE]
        row = f"{name:15}{taken * 1000:4.0f} ms, {taken / best['baseline', HERE]:.2f} times `import lark`"
        print(row + (f", {best[name, checkouts[1]] / taken:.2f} times as fast as {other}" if other else ""))


if __name__ == "__main__":
    main(*sys.argv[1:])
