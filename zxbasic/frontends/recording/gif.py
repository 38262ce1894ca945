"""Records the screen as an animated GIF, on the Spectrum's own clock."""

import os
from contextlib import suppress
from typing import NamedTuple, Self

from PIL import GifImagePlugin, Image, ImageChops

from zxbasic.errors import FileError, notify, refusal
from zxbasic.formats.pictures.rendering import has_flash, image
from zxbasic.spectrum import Spectrum

FRAMES_APART = 2  # 25 pictures a second
LONGEST = 600
"""Seconds that a recording may last. Running flat out, a machine could otherwise fill a disk."""
LAST_PICTURE = 100  # hundredths of a second for which the end stays on show, at least
_TRAILER = b";"


class _Scene(NamedTuple):
    display: bytes
    border: int
    flash: bool


class GifRecorder:
    """Call `frame` from a frame hook. Only the part of a picture that changed is written, and at once."""

    def __init__(self, zx: Spectrum, path: str | os.PathLike[str], scale: int = 1) -> None:
        self._zx, self._path, self._scale = zx, path, scale
        self._start = zx.seconds
        self._scene: _Scene | None = None  # the one on show, which is written once its length is known
        self._since = 0
        self._written: Image.Image | None = None
        self._recording = True
        self._failure: OSError | None = None
        try:
            self._file = open(path, "wb")  # noqa: SIM115 (close() closes it)
        except OSError as error:
            raise self._file_error(error) from error

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def frame(self) -> int | None:
        """Returns the frames until the next picture, or None once the recording is over."""
        if not self._recording:
            return None
        if self._now > 100 * LONGEST:
            self._recording = False
            notify(f"{self._path}: the recording stops at its limit of {LONGEST} seconds")
        elif self._now - self._since >= 2 * FRAMES_APART - 1:
            self._take_picture()
        return FRAMES_APART

    def close(self) -> None:
        """Finish the file. Raises FileError if any write failed."""
        if self._recording:
            self._take_picture()
        self._write_scene(self._scene or self._look(), max(self._now - self._since, LAST_PICTURE))
        self._write(_TRAILER)
        with suppress(OSError):  # it would only repeat the failure
            self._file.close()
        if self._failure:
            raise self._file_error(self._failure) from self._failure

    @property
    def _now(self) -> int:
        """In hundredths of a second, as a GIF counts, and no further than just past the limit."""
        return min(round(100 * (self._zx.seconds - self._start)), 100 * LONGEST + 1)

    def _look(self) -> _Scene:
        display = self._zx.display
        return _Scene(display, self._zx.border, self._zx.flash and has_flash(display))

    def _take_picture(self) -> None:
        scene = self._look()
        if scene == self._scene:
            return
        if self._scene and self._now > self._since:
            self._write_scene(self._scene, self._now - self._since)
        self._scene, self._since = scene, self._now

    def _write_scene(self, scene: _Scene, hundredths: int) -> None:
        picture = image(*scene, scale=self._scale)
        if self._written is None:
            header, _ = GifImagePlugin.getheader(picture.copy(), info={"loop": 0, "optimize": False})
            self._write(b"".join(header))
            box = (0, 0, *picture.size)
        else:
            box = ImageChops.difference(picture, self._written).getbbox() or (0, 0, 1, 1)
        self._write(b"".join(GifImagePlugin.getdata(picture.crop(box), box[:2], duration=10 * hundredths)))
        self._written = picture

    def _write(self, data: bytes) -> None:
        """A failure ends the recording but not the program: `close` reports it."""
        try:
            self._file.write(data)
            self._file.flush()
        except OSError as error:
            self._failure, self._recording = self._failure or error, False

    def _file_error(self, error: OSError) -> FileError:
        return refusal(self._path, f"cannot write the recording: {error.strerror or error}")
