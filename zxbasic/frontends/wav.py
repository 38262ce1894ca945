"""Records all that a machine sounds into a WAV file, on the Spectrum's own clock."""

import os
import wave

from zxbasic.errors import notify
from zxbasic.frontends.recording import Recorder
from zxbasic.frontends.sound.mixer import RATE, Mixer
from zxbasic.frontends.sound.numpy_waves import NUMPY_WAVES
from zxbasic.machine.beeper import Edge, Sound
from zxbasic.machine.sound_chip import ChipState
from zxbasic.spectrum import Spectrum

LONGEST = 3600.0
"""Seconds that a recording may last. Running flat out, a machine could otherwise fill a disk in minutes."""

WRITE_INTERVAL = 0.1
"""Seconds of sound that may gather before it is written."""


class WavRecorder(Recorder):
    """Records 16-bit mono to `path` until `close`, from `delay` seconds after now.

    Raises FileError if it cannot be written.
    """

    def __init__(
        self, zx: Spectrum, path: str | os.PathLike[str], longest: float = LONGEST, delay: float = 0.0
    ) -> None:
        super().__init__(path, "the sound")
        self._zx, self._longest = zx, longest
        self._start = zx.seconds_played + delay
        self._mixer, self._limit = Mixer(RATE, self._start, NUMPY_WAVES), self._start + longest
        self._follow_clock()
        self._wave = wave.Wave_write(self._file)
        self._wave.setparams((1, 2, RATE, 0, "NONE", ""))
        zx.listen(self._hear)

    def frame(self) -> None:
        """If the machine may be restored, call this from a frame hook: the old notes are cut off there."""
        if abs(self._zx.seconds_played - self._zx.seconds - self._undone) > 1 / RATE:
            self._mix(self._zx.seconds_played)
            self._mixer.silence_notes()
            self._follow_clock()

    def _follow_clock(self) -> None:
        self._undone = self._zx.seconds_played - self._zx.seconds  # how far the recording is ahead of it
        now = self._zx.seconds_played
        self._add(self._zx.ay_state._replace(time=now), now)

    def _add(self, sound: Sound, start: float) -> None:
        if start < self._start:
            self._mixer.join(sound)
        else:
            self._mixer.add(sound)

    def _complete(self) -> None:
        """Speech that is still to be said is included."""
        self._mix(max(self._zx.seconds_played, self._mixer.speech_ends))
        self._wave.close()

    def _hear(self, sound: Sound) -> None:
        if not self._recording:
            return
        self.frame()
        if isinstance(sound, Edge | ChipState):
            sound = sound._replace(time=(start := sound.time + self._undone))
        else:
            sound = sound._replace(start=(start := sound.start + self._undone))
        # An utterance may start long after the present, and other sounds may yet come before it.
        complete_until = min(start, self._zx.seconds_played)
        if complete_until - self._mixer.seconds > WRITE_INTERVAL:
            self._mix(complete_until)
        self._add(sound, start)

    def _mix(self, until: float) -> None:
        """Write the sound up to a time on the clock of `seconds_played`."""
        if not self._recording:
            return
        try:
            for block in self._mixer.render(min(until, self._limit)):
                self._wave.writeframesraw(block.tobytes())
        except OSError as error:
            self._fail(error)
            return
        if until > self._limit:
            self._recording = False
            notify(f"{self._path}: the recording stops at its limit of {self._longest:g} seconds")
