"""The screenshots and snapshots that a key saves. They are numbered, so that none replaces a file."""

import os
import re
from itertools import count, filterfalse
from pathlib import Path

from zxbasic.errors import FileError, printable
from zxbasic.spectrum import Spectrum

SCREENSHOT_SCALE = 2

_SNAPSHOT_ENDING = ".szx"
_NUMBER = r"-[0-9]{3,}"


def first_free(stem: str | Path, ending: str) -> Path:
    """The first of STEM-001.ENDING, STEM-002.ENDING and so on that nothing has."""
    return next(filterfalse(os.path.lexists, (Path(f"{stem}-{number:03}{ending}") for number in count(1))))


def save_screenshot(zx: Spectrum, path: Path | None = None) -> Path:
    """With no `path`, it takes the first zxbasic-NNN.png that is free. Raises FileError."""
    path = path or first_free("zxbasic", ".png")
    if os.path.lexists(path):
        raise FileError(printable(f"{path} already exists: choose another name"))
    zx.screenshot(path, SCREENSHOT_SCALE)
    return path


def save_game(zx: Spectrum, program: Path | None) -> Path:
    """Write a new snapshot. Raises ZXBasicError."""
    path = first_free(_stem(program), _SNAPSHOT_ENDING)
    zx.save_snapshot(path)
    return path


def latest_saved_game(program: Path | None) -> Path:
    """Raises FileError if there is none."""
    pattern = re.compile(re.escape(stem := _stem(program)) + _NUMBER + re.escape(_SNAPSHOT_ENDING))
    try:
        with os.scandir() as entries:
            saved = [
                (each.stat().st_mtime_ns, each.name)
                for each in entries
                if pattern.fullmatch(each.name) and each.is_file()
            ]
    except OSError as error:
        raise FileError(f"cannot read this folder: {error.strerror}") from None
    if not saved:
        raise FileError(printable(f"There is no snapshot of {stem} here: F5 saves one"))
    return Path(max(saved)[1])


def _stem(program: Path | None) -> str:
    """A game that was loaded from one of these snapshots saves more of the same name."""
    if program is None:
        return "zxbasic"
    return re.sub(_NUMBER + "$", "", program.stem) if program.suffix == _SNAPSHOT_ENDING else program.stem
