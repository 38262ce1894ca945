"""Records all that a machine sounds into a WAV file, on the Spectrum's own clock."""

import os
import wave
from contextlib import suppress
from typing import Self

from zxbasic.errors import FileError, notify, refusal
from zxbasic.frontends.sound.mixer import RATE, Mixer
from zxbasic.machine.beeper import Edge, Sound
from zxbasic.spectrum import Spectrum

LONGEST = 3600.0
"""Seconds that a recording may last. Running flat out, a machine could otherwise fill a disk in minutes."""

HELD_BACK = 0.1
"""Seconds of sound that may gather before it is written."""


class WavRecorder:
    """Streams 16-bit mono to `path` from now until `close`. Raises FileError if it cannot be written."""

    def __init__(self, zx: Spectrum, path: str | os.PathLike[str], longest: float = LONGEST) -> None:
        self._zx, self._path, self._longest = zx, path, longest
        self._mixer = Mixer(RATE, zx.seconds)
        self._limit = zx.seconds + longest
        self._failure: OSError | None = None
        self._recording = True
        try:
            self._file = open(path, "wb")  # noqa: SIM115 (close() closes it)
        except OSError as error:
            raise self._file_error(error) from error
        self._wave = wave.Wave_write(self._file)
        self._wave.setparams((1, 2, RATE, 0, "NONE", ""))
        zx.listen(self._hear)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Finish the file, with any speech still to be said. Raises FileError if any write failed."""
        if self._file.closed:
            return
        self._write(max(self._zx.seconds, self._mixer.speech_ends))
        self._recording = False
        try:
            self._wave.close()
            self._file.flush()
        except OSError as error:
            self._failure = self._failure or error
        with suppress(OSError):  # it would only repeat the failure
            self._file.close()
        if self._failure:
            raise self._file_error(self._failure) from self._failure

    def _hear(self, sound: Sound) -> None:
        if not self._recording:
            return
        # An utterance may start long after the present, and other sounds may yet come before it.
        settled = min(sound.time if isinstance(sound, Edge) else sound.start, self._zx.seconds)
        if settled - self._mixer.seconds > HELD_BACK:
            self._write(settled)
        self._mixer.add(sound)

    def _write(self, until: float) -> None:
        """A failure ends the recording but not the program: `close` reports it."""
        if not self._recording:
            return
        try:
            for block in self._mixer.render(min(until, self._limit)):
                self._wave.writeframesraw(block.tobytes())
        except OSError as error:
            self._failure, self._recording = error, False
            return
        if until > self._limit:
            self._recording = False
            notify(f"{self._path}: the recording stops at its limit of {self._longest:g} seconds")

    def _file_error(self, error: OSError) -> FileError:
        return refusal(self._path, f"cannot write the sound: {error.strerror or error}")
