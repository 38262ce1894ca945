"""How long a minute of sound takes to write as a WAV file, against another copy of zxbasic.

    git worktree add ../before 93ec197
    python -m benchmarks.wav ../before

Each time is the least processor time of five runs of `zxbasic run --headless`, with bytecode cached. The
sound alone is the difference that `--wav` makes, so it includes importing numpy.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np

from benchmarks import startup

RUNS = 5
PROGRAMS = {
    "a tune": "10 FOR i=0 TO 23: BEEP .25,i: NEXT i: GO TO 10",
    "short notes": "10 BEEP .02,INT (RND*40): GO TO 10",
    "high notes": "10 BEEP 1,45: GO TO 10",
    "speech": '10 LET s$="he(ll)(oo) (dth)is iz a spektrum sp(ee)ki(ng) t(ouu) y(ouu)": PAUSE 200: GO TO 10',
    "sound chip": '10 PLAY "cdefgabC","O3CEG","O6gec": GO TO 10',
}


def seconds(copy: Path, folder: Path, *options: str) -> float:
    command = ["-m", "zxbasic", "run", "--headless", "p.bas", "--seconds", "60", *options]
    return startup.seconds(command, copy, str(folder))


def compare(copies: list[Path], folder: Path, program: str) -> str:
    (folder / "p.bas").write_text(program)
    speech = ["--currah"] * ("s$" in program)
    outputs = [folder / "before.wav", folder / "after.wav"]
    times = np.zeros((RUNS, len(copies), 2))  # with --wav and without
    for run in times:
        for row, copy, output in zip(run, copies, outputs, strict=True):
            output.unlink(missing_ok=True)
            row[:] = seconds(copy, folder, *speech, "--wav", str(output)), seconds(copy, folder, *speech)
    (old, old_silent), (new, new_silent) = times.min(axis=0)
    old_samples, new_samples = (np.fromfile(each, np.int16).astype(int) for each in outputs)
    return (
        f"{old:.2f} s to {new:.2f} s: {old / new:.1f}x for the command, "
        f"{(old - old_silent) / (new - new_silent):.1f}x for the sound alone; "
        f"samples differ by at most {abs(old_samples - new_samples).max()}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("before", type=Path, help="the root of the other copy")
    copies = [parser.parse_args().before.resolve(), Path(__file__).resolve().parents[1]]
    with tempfile.TemporaryDirectory() as folder:
        for name, program in PROGRAMS.items():
            print(f"{name:12} {compare(copies, Path(folder), program)}", flush=True)


if __name__ == "__main__":
    main()
