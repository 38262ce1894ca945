"""The files that a run leaves behind: --wav, --gif, --screenshot and --printer."""

import io
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from zxbasic.cli.settings import Settings
from zxbasic.errors import FileError, notify, printable
from zxbasic.frontends.common.runner import FrameCallback
from zxbasic.spectrum import Spectrum


@contextmanager
def recordings(zx: Spectrum, settings: Settings, on_frame: Callable[[FrameCallback], None]) -> Iterator[None]:
    """Records for the length of a `with` block, and finishes every file however that ends.

    Files that cannot be finished are raised together, as an ExceptionGroup of FileErrors.
    """
    finishers: list[Callable[[], None]] = []
    if settings.wav:
        os.environ.setdefault(
            "OPENBLAS_NUM_THREADS", "1"
        )  # starting numpy's threads takes longer than mixing
        from zxbasic.frontends.recording.wav import WavRecorder

        wav = WavRecorder(zx, settings.wav, delay=settings.from_seconds)
        on_frame(wav.frame)
        finishers.append(wav.close)
    if settings.gif:
        from zxbasic.frontends.recording.gif import GifRecorder

        gif = GifRecorder(zx, settings.gif, settings.scale or 1, delay=settings.from_seconds)
        on_frame(gif.frame)
        finishers.append(gif.close)
    if settings.screenshot:
        finishers.append(partial(_save_screenshot, zx, settings.screenshot, settings.scale or 1))
    if settings.printer:
        from zxbasic.frontends.recording.printout import record_printout

        finishers.append(record_printout(zx.printer, settings.printer).close)
    try:
        yield
    finally:
        failures, loaded = [], _loaded_recordings(zx, settings)
        for finish in reversed(finishers):
            try:
                finish()
            except FileError as error:
                failures.append(error)
        if failures:
            raise ExceptionGroup("recordings could not be written", failures)
        for path in loaded:
            notify(printable(f"{path}: the program loaded this file, which is kept as a backup"))


def _loaded_recordings(zx: Spectrum, settings: Settings) -> list[Path]:
    """The recordings whose names are those of files that the run has LOADed."""
    loaded = set(map(os.path.realpath, zx.loaded_files))
    paths = (settings.wav, settings.gif, settings.screenshot, settings.printer)
    return [path for path in paths if path and os.path.realpath(path) in loaded]


def _save_screenshot(zx: Spectrum, path: Path, scale: int) -> None:
    """Flashing cells are shown in their own colours, whatever the phase of FLASH."""
    from zxbasic.pictures.rendering import image
    from zxbasic.writing import write_output

    image(zx.display, zx.border, scale=scale).save(png := io.BytesIO(), "PNG")
    write_output(path, png.getvalue(), what="the screenshot")
