"""The interactive prompt: one live Spectrum, at a terminal or through a pipe."""

from pathlib import Path


def main(
    file: str | Path | None = None,
    *,
    speed: float | None = 1.0,
    scale: int | None = None,
    mute: bool = False,
    currah: bool = False,
    kempston: bool = False,
    dialect: str | None = None,
    save_dir: str | Path | None = None,
) -> int:
    """Take lines until the user leaves, and return the exit status. A `speed` of None is flat out.

    Raises ZXBasicError if `file` cannot be opened.
    """
    raise NotImplementedError
