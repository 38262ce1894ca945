"""Records the screen as an animated GIF, on the Spectrum's own clock."""

import os
from typing import NamedTuple

from PIL import GifImagePlugin, Image, ImageChops

from zxbasic.errors import notify
from zxbasic.frontends.recording import Recorder
from zxbasic.machine.clock import FRAME_SECONDS
from zxbasic.pictures.rendering import has_flash, image
from zxbasic.spectrum import Spectrum

FRAMES_APART = 2  # 25 pictures a second
LONGEST = 600
"""Seconds that a recording may last. Running flat out, a machine could otherwise fill a disk."""
SHORTEST_LAST_PICTURE = 100  # hundredths of a second
_TRAILER = b";"


class _Scene(NamedTuple):
    display: bytes
    border: int
    flash: bool


class GifRecorder(Recorder):
    """Writes only the part of each picture that has changed. Call `frame` from a frame hook.

    The recording begins `delay` seconds after now.
    """

    def __init__(
        self, zx: Spectrum, path: str | os.PathLike[str], scale: int = 1, delay: float = 0.0
    ) -> None:
        super().__init__(path, "the recording")
        self._zx, self._scale = zx, scale
        self._start = zx.seconds_played + delay
        self._scene: _Scene | None = None  # the one on show, which is written once its length is known
        self._shown_since = 0  # when it appeared
        self._written: Image.Image | None = None
        self._next_picture = (zx.frames // FRAMES_APART + 1) * FRAMES_APART  # the frame in which it is due

    def frame(self) -> int | None:
        """Returns the frames until the next picture, or None once the recording is over.

        Pictures belong to fixed frames of the clock, so it does not matter how often this is called besides.
        """
        if not self._recording:
            return None
        if (early := round((self._start - self._zx.seconds_played) / FRAME_SECONDS)) > 0:
            return early
        frame = self._zx.frames
        if not 0 < self._next_picture - frame <= FRAMES_APART:  # it is due, or the clock has been put back
            self._next_picture = (frame // FRAMES_APART + 1) * FRAMES_APART
            if self._now > 100 * LONGEST:
                self._recording = False
                notify(f"{self._path}: the recording stops at its limit of {LONGEST} seconds")
            else:
                self._take_picture()
        return self._next_picture - frame

    def _complete(self) -> None:
        if self._recording:
            self._take_picture()
        self._write_scene(
            self._scene or self._current_scene(), max(self._now - self._shown_since, SHORTEST_LAST_PICTURE)
        )
        self._write(_TRAILER)

    @property
    def _now(self) -> int:
        """In hundredths of a second, as a GIF counts, and no further than just past the limit."""
        return min(round(100 * max(0, self._zx.seconds_played - self._start)), 100 * LONGEST + 1)

    def _current_scene(self) -> _Scene:
        display = self._zx.display
        return _Scene(display, self._zx.border, self._zx.flash and has_flash(display))

    def _take_picture(self) -> None:
        scene = self._current_scene()
        if scene == self._scene:
            return
        if self._scene and self._now > self._shown_since:
            self._write_scene(self._scene, self._now - self._shown_since)
        self._scene, self._shown_since = scene, self._now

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
