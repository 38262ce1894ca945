"""Saves the screenshots that a user asks for during a run, never replacing a file."""

import os
from pathlib import Path

from zxbasic.errors import FileError, printable
from zxbasic.frontends.common.file_names import first_free
from zxbasic.spectrum import Spectrum

SCALE = 2


def save_screenshot(zx: Spectrum, path: Path | None = None) -> Path:
    """With no `path`, it takes the first zxbasic-NNN.png that is free. Raises FileError."""
    path = path or first_free("zxbasic", ".png")
    if os.path.lexists(path):
        raise FileError(printable(f"{path} already exists: choose another name"))
    zx.screenshot(path, SCALE)
    return path
