"""What was asked of a run, whether it makes sense, and where the run is to be shown."""

import os
import sys
from itertools import combinations, product
from pathlib import Path
from typing import Literal, NamedTuple

from click import UsageError

from zxbasic.errors import printable
from zxbasic.frontends.host.options import has_display

Mode = Literal["window", "terminal", "headless"]

_RECORDINGS = ("screenshot", "wav", "gif", "printer")


class Settings(NamedTuple):
    """The options of `zxbasic run`, under their own names."""

    file: str | None
    headless: bool = False
    terminal: bool = False
    speed: float | None = None
    scale: int | None = None
    mute: bool = False
    currah: bool = False
    kempston: bool = False
    dialect: str | None = None
    program: int | None = None
    allow: tuple[Path, ...] = ()
    save_dir: Path | None = None
    inputs: tuple[str, ...] = ()
    keys: str | None = None
    seconds: float | None = None
    screenshot: Path | None = None
    wav: Path | None = None
    gif: Path | None = None
    printer: Path | None = None
    watch: bool = False
    model: str | None = None
    from_seconds: float = 0.0

    def check(self) -> None:
        """Raises UsageError if the options contradict one another."""
        if self.headless and self.terminal:
            raise UsageError("Give --headless or --terminal, not both.")
        if self.terminal and not has_terminal():
            raise UsageError("--terminal needs standard output to be a terminal that can move its cursor.")
        if self.scale and (self.headless or self.terminal) and not (self.screenshot or self.gif):
            raise UsageError("--scale needs a window, --screenshot or --gif.")
        if self.file is None and (self.watch or self.mode == "headless"):
            raise UsageError("Give a FILE to run. Only a window or a terminal can start empty.")
        if self.file is None and self.program:
            raise UsageError("--program needs a FILE.")
        if self.file is None and self.from_seconds:
            raise UsageError("--from needs a FILE.")
        if self.watch and self.file == "-":
            raise UsageError("--watch needs a file, not standard input.")
        self.check_times()
        self._check_files_differ()

    def check_times(self) -> None:
        if self.seconds is not None and self.seconds < self.from_seconds:
            raise UsageError(
                f"--seconds {self.seconds:g} is before --from {self.from_seconds:g}. Both count from the "
                f"start of the run, so you may want --seconds {self.from_seconds + self.seconds:g}."
            )

    def _check_files_differ(self) -> None:
        files = {"FILE": self.file, "--keys": self.keys}
        files |= {f"--{name}": getattr(self, name) for name in _RECORDINGS}
        for (first, one), (second, other) in combinations(files.items(), 2):
            if one and other and second != "--keys" and _same_file(one, other):
                raise UsageError(printable(f"{second} would overwrite {first}: both are {other}."))
        self._check_parts_are_spared()

    def _check_parts_are_spared(self) -> None:
        """The files that a listing includes, and its assets, are as much the user's work as it is."""
        outputs = {
            name: path for name in _RECORDINGS if (path := getattr(self, name)) and os.path.isfile(path)
        }
        if outputs and self.file and os.path.isfile(self.file):
            from zxbasic.source.includes import files_of

            for part, (name, path) in product(files_of(self.file, self.allow), outputs.items()):
                if _same_file(part, path):
                    raise UsageError(printable(f"--{name} would overwrite {part}, which {self.file} uses."))

    @property
    def mode(self) -> Mode:
        if self.headless or self.terminal:
            return "headless" if self.headless else "terminal"
        return "window" if has_display() else mode_without_window()


def mode_without_window() -> Mode:
    return "terminal" if has_terminal() else "headless"


def has_terminal() -> bool:
    return sys.stdout.isatty() and os.environ.get("TERM") not in ("dumb", "unknown")


def _same_file(one: str, other: str) -> bool:
    """A device such as /dev/null may be named twice."""
    if os.path.exists(one) and os.path.exists(other):
        return os.path.isfile(one) and os.path.samefile(one, other)
    return os.path.realpath(one) == os.path.realpath(other)
