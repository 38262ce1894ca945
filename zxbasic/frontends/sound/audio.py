"""Plays a machine's sound on the computer's sound device."""

import threading
import time
from collections.abc import Callable
from typing import Self

import numpy as np

from zxbasic.errors import notify
from zxbasic.frontends.sound.devices import Device, Samples, SampleSource, open_device
from zxbasic.frontends.sound.live import LONGEST_DELAY, LiveSound
from zxbasic.frontends.sound.mixer import RATE
from zxbasic.machine.beeper import Sound
from zxbasic.machine.clock import FRAME_SECONDS
from zxbasic.spectrum import Spectrum

RESERVE = 0.06
"""Seconds of sound kept ready for the device, so that a late frame leaves no gap."""

FADE = 128
"""Samples over which sound fades where it is interrupted, and where it starts again."""


class Speaker:
    """Plays a machine's sounds. A front end calls `update` every frame, before it sleeps.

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
        self._sound = LiveSound(zx, speed, clock)
        self.is_muted = False
        """No sound that begins while this is true is played, not even speech."""
        self._buffer = Buffer()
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
        """Play what has sounded since the last call. `speed` is as for `LiveSound.update`."""
        if self._device:
            speed_until_now = self._sound.speed
            for block in self._sound.update(speed):
                self._buffer.put(np.frombuffer(block, np.int16), speed_until_now)

    def close(self) -> None:
        """Stop at once and close the device."""
        device, self._device = self._device, None
        if device:
            device.close()

    def _hear(self, sound: Sound) -> None:
        if self._device and not self.is_muted:
            self._sound.hear(sound)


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
