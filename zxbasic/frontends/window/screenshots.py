"""Saves screenshots under numbered names."""

import io
from itertools import count
from pathlib import Path

from zxbasic.machine.picture import image
from zxbasic.spectrum import Spectrum

SCALE = 2


def save_screenshot(zx: Spectrum, folder: Path) -> Path:
    """Write the first zxbasic-NNN.png that `folder` does not hold. Raises OSError if that fails."""
    png = io.BytesIO()
    image(zx.display, zx.border, zx.flash, SCALE).save(png, "PNG")
    path = _claim_name(folder)
    try:
        path.write_bytes(png.getvalue())
    except OSError:
        path.unlink()
        raise
    return path


def _claim_name(folder: Path) -> Path:
    """Make the file there and then, so that not even another window's screenshot is overwritten."""
    numbers = count(1)
    while True:
        path = folder / f"zxbasic-{next(numbers):03}.png"
        try:
            path.touch(exist_ok=False)
        except FileExistsError:
            continue
        return path
