"""Live sound: the beeper and the speech unit, played in step with the machine."""

import threading
import time
from collections.abc import Callable
from typing import Self

import numpy as np

from zxbasic.errors import notify
from zxbasic.frontends.sound.devices import Device, SampleSource, open_device
from zxbasic.frontends.sound.mixer import RATE, Mixer, Samples
from zxbasic.machine.beeper import Edge, Sound, Tone
from zxbasic.machine.clock import FRAME_SECONDS
from zxbasic.machine.speech import Utterance
from zxbasic.spectrum import Spectrum

FASTEST_AUDIBLE = 8.0
"""Above this speed, notes are too short to be anything but noise, and the beeper is silent."""

RESERVE = 0.06
"""Seconds of sound kept ready for the device, so that a late frame leaves no gap."""

LONGEST_DELAY = 0.25
"""If more seconds of sound than this are waiting for the device, the oldest are dropped."""

SPEECH_BACKLOG = 3.0
"""Seconds that speech may fall behind a fast machine before utterances are left out."""

FADE = 128
"""Samples over which sound fades where it is interrupted, and where it starts again."""


class Speaker:
    """Plays a machine's sounds. A front end calls `update` every frame, before it sleeps.

    At other speeds than 1, notes keep their pitch and change their length, and speech keeps both.
    With no sound device it gives one warning, and does nothing more.
    """

    def __init__(
        self,
        zx: Spectrum,
        speed: float | None = 1.0,
        *,
        connect: Callable[[SampleSource], Device | None] = open_device,
        clock: Callable[[], float] = time.perf_counter,
    ) -> None:
        self._zx, self._clock = zx, clock
        self._speed = _audible(speed)
        self._mixer = Mixer(RATE)
        self._buffer = Buffer()
        # The last update's time on three clocks: the Spectrum's, the wall's and the mixer's.
        self._seconds, self._wall, self._played = zx.seconds, clock(), 0.0
        self._device = connect(self._buffer.take)
        if self._device:
            zx.listen(self._hear)
        else:
            notify("no sound device was found, so there is no sound")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def update(self, speed: float | None = 1.0) -> None:
        """Play what has sounded since the last call. `speed` is the machine's from now on.

        Give None when it runs flat out or is not running at all: then only speech is heard.
        """
        if not self._device:
            return
        now, seconds = self._clock(), self._zx.seconds
        if self._speed:
            self._played = self._mixer_time(seconds, self._speed)
        else:
            self._played += min(now - self._wall, LONGEST_DELAY)
        self._seconds, self._wall = seconds, now
        for block in self._mixer.render(self._played):
            self._buffer.put(block, self._speed)
        self._speed = _audible(speed)
        if not self._speed:
            self._mixer.silence_beeper()

    def close(self) -> None:
        """Stop at once and close the device."""
        device, self._device = self._device, None
        if device:
            device.close()

    def _mixer_time(self, seconds: float, speed: float) -> float:
        return self._played + (seconds - self._seconds) / speed

    def _hear(self, sound: Sound) -> None:
        if not self._device:
            return
        if isinstance(sound, Utterance):
            self._speak(sound)
        elif self._speed and isinstance(sound, Edge):
            self._mixer.add(Edge(self._mixer_time(sound.time, self._speed), sound.level))
        elif self._speed and isinstance(sound, Tone):
            start = self._mixer_time(sound.start, self._speed)
            self._mixer.add(Tone(start, sound.duration / self._speed, sound.hertz))

    def _speak(self, utterance: Utterance) -> None:
        now = self._mixer_time(self._zx.seconds, self._speed) if self._speed else self._played
        start = max(now, self._mixer.speech_ends)
        if (start - now) - (utterance.start - self._zx.seconds) <= SPEECH_BACKLOG:
            self._mixer.add(utterance._replace(start=start))


def _audible(speed: float | None) -> float | None:
    return speed if speed and speed <= FASTEST_AUDIBLE else None


class Buffer:
    """Samples on their way from the machine's thread to the device's.

    The two clocks drift apart, so the reserve is brought back to its size during silence, unheard.
    """

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._samples: Samples = np.zeros(0, np.int16)
        self._last = 0  # the latest sample given to the device
        self._skipped = False  # samples have been dropped since that one

    def put(self, block: Samples, speed: float | None = 1.0) -> None:
        """Add samples. A machine at a low `speed` delivers them seldom, and needs a larger reserve."""
        extra = round(RATE * FRAME_SECONDS * (1 / min(speed or 1, 1) - 1))
        reserve, most = round(RATE * RESERVE) + extra, round(RATE * LONGEST_DELAY) + extra
        with self._lock:
            held = self._samples
            if not block.any() and not held[-FADE:].any():
                block = np.zeros(max(0, reserve - len(held)), np.int16)
            elif not len(held):
                block = np.concatenate([np.zeros(max(0, reserve - len(block)), np.int16), _faded_in(block)])
            self._samples = np.concatenate([held, block])
            if len(self._samples) > most:
                self._samples, self._skipped = self._samples[-reserve:], True

    def take(self, count: int) -> Samples:
        """The next `count` samples, filled out with silence if the machine has not kept up."""
        with self._lock:
            ready, self._samples = self._samples[:count], self._samples[count:]
            skipped, self._skipped = self._skipped, False
        block = np.zeros(count, np.int16)
        block[: len(ready)] = _faded_in(ready) if skipped else ready
        if skipped:
            _add_fade_out(block, self._last)
        if len(ready) < count:
            _add_fade_out(block[len(ready) :], block[len(ready) - 1] if len(ready) else self._last)
        self._last = block[-1]
        return block


def _faded_in(samples: Samples) -> Samples:
    faded: Samples = (samples * np.minimum(np.arange(len(samples)) / FADE, 1)).astype(np.int16)
    return faded


def _add_fade_out(samples: Samples, level: int) -> None:
    """Add a slope from `level` down to zero, in place of the click of a sudden drop."""
    count = min(FADE, len(samples))
    if level:
        samples[:count] += np.linspace(level, 0, count).astype(np.int16)
