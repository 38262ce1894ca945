"""The files that a run leaves behind: --wav, --gif, --screenshot and --printer."""

from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path

from zxbasic.cli.settings import Settings
from zxbasic.errors import FileError
from zxbasic.frontends.common.stage import FrameCallback
from zxbasic.spectrum import Spectrum


def start_recordings(
    zx: Spectrum, settings: Settings, stack: ExitStack, on_frame: Callable[[FrameCallback], None]
) -> None:
    """Each is finished as `stack` unwinds, however the run ends and even if another fails."""
    if settings.wav:
        from zxbasic.frontends.recording.wav import WavRecorder

        stack.enter_context(WavRecorder(zx, settings.wav))
    if settings.gif:
        from zxbasic.frontends.recording.gif import GifRecorder

        on_frame(stack.enter_context(GifRecorder(zx, settings.gif, settings.scale or 1)).frame)
    if settings.screenshot:
        stack.callback(_save_screenshot, zx, settings.screenshot, settings.scale or 1)
    if settings.printer:
        from zxbasic.frontends.recording.printout import save_printout

        stack.callback(save_printout, zx.printer, settings.printer)


def _save_screenshot(zx: Spectrum, path: Path, scale: int) -> None:
    from zxbasic.formats.pictures.rendering import image

    try:
        image(zx.display, zx.border, scale=scale).save(path, "PNG")
    except OSError as error:
        raise FileError(f"{path}: cannot write the screenshot: {error.strerror or error}") from error
