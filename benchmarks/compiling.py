"""How much faster compiled programs run on a Spectrum, and how long compiling takes.

Each speed-up is the one that `zxbasic compile --drop-delays` reports. With a FOLDER, it measures
only the tapes in that: `python -m benchmarks.compiling FOLDER`.
"""

import subprocess
import sys
import time
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

from benchmarks.speed import GROUPS
from zxbasic.tools.compile.files import compile_files

EXAMPLES = Path(__file__).parents[1] / "examples"
ROUNDS = 3


def show_group(name: str, paths: list[Path], output: Path) -> None:
    speed_ups = {path.stem: compile_files([path], output, drop_delays=True).speed_up for path in paths}
    timed = sorted((each.ratio, stem) for stem, each in speed_ups.items() if each)
    mean = geometric_mean(ratio for ratio, _ in timed)
    print(f"{name}: {len(timed)} of {len(paths)} timed, geometric mean {mean:.1f}x")
    print("  " + ", ".join(f"{stem} {ratio:.1f}x" for ratio, stem in timed))
    if differing := [stem for stem, each in speed_ups.items() if each and each.then_differs]:
        print(f"  these showed different screens: {', '.join(differing)}")


def command_seconds(command: str, path: Path, output: Path) -> float:
    began = time.perf_counter()
    subprocess.run(
        [sys.executable, "-m", "zxbasic", command, path, "-o", output], capture_output=True, check=True
    )
    return time.perf_counter() - began


def main(folder: str | None = None) -> None:
    with TemporaryDirectory() as scratch:
        output = Path(scratch, "out.tap")
        if folder:
            show_group(folder, sorted(Path(folder).glob("*.tap")), output)
            return
        for name, paths in GROUPS.items():
            show_group(name, paths, output)
        show_group("example", [EXAMPLES / "sheepdog.bas"], output)
        for game in GROUPS["games"]:
            compiling, shrinking = (
                min(command_seconds(command, game, output) for _ in range(ROUNDS))
                for command in ("compile", "shrink")
            )
            print(f"{game.stem}: compile takes {compiling:.2f} s, {compiling / shrinking:.1f} times shrink")


if __name__ == "__main__":
    main(*sys.argv[1:])
