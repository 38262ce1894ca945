"""The snapshots that a key saves in the current folder, named after the program."""

import os
import re
from pathlib import Path

from zxbasic.errors import FileError, printable
from zxbasic.frontends.common.file_names import first_free
from zxbasic.spectrum import Spectrum

_ENDING = ".szx"
_NUMBER = r"-[0-9]{3,}"


def save_game(zx: Spectrum, program: Path | None) -> Path:
    """Write a new snapshot. Raises ZXBasicError."""
    path = first_free(_stem(program), _ENDING)
    zx.save_snapshot(path)
    return path


def latest_saved_game(program: Path | None) -> Path:
    """Raises FileError if there is none."""
    pattern = re.compile(re.escape(stem := _stem(program)) + _NUMBER + re.escape(_ENDING))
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
    return re.sub(_NUMBER + "$", "", program.stem) if program.suffix == _ENDING else program.stem
