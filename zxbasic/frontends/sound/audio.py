"""Plays a machine's sound on the sound card, through sounddevice or, failing that, pygame's mixer."""

import os
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from zxbasic.errors import notify
from zxbasic.frontends.sound.live import LONGEST_DELAY, LiveSound
from zxbasic.frontends.sound.mixer import RATE
from zxbasic.machine.beeper import Sound
from zxbasic.machine.clock import FRAME_SECONDS
from zxbasic.spectrum import Spectrum

Samples = NDArray[np.int16]
SampleSource = Callable[[int], Samples]
"""Returns the number of samples asked for, without waiting. A device calls it from a thread of its own."""

STDERR = 2

RESERVE = 0.06
"""Seconds of sound kept ready for the device, so that a late frame leaves no gap."""

FADE = 128
"""Samples over which sound fades where it is interrupted, and where it starts again."""


class SoundDevice(Protocol):
    def close(self) -> None: ...


class NoDevice(Exception):
    """A library for playing sound is missing, or has found no sound card."""


def open_device(source: SampleSource) -> SoundDevice | None:
    """Start playing from `source` on the first device that works, if any does."""
    for kind in (PortAudioDevice, PygameDevice):
        try:
            with _without_stderr():
                return kind(source)
        except NoDevice:
            continue
    return None


class PortAudioDevice:
    BLOCK, LATENCY = 512, 0.03

    def __init__(self, source: SampleSource) -> None:
        try:
            import sounddevice
        # A missing PortAudio library is an OSError. A broken sound set-up is a PortAudioError, which
        # cannot be named here, since it belongs to the module that has failed to import.
        except Exception as error:
            raise NoDevice from error

        def fill(buffer: Any, count: int, *timing_and_status: object) -> None:
            buffer[:] = source(count).tobytes()

        try:
            self._stream = sounddevice.RawOutputStream(
                RATE, self.BLOCK, channels=1, dtype="int16", latency=self.LATENCY, callback=fill
            )
            self._stream.start()
        except sounddevice.PortAudioError as error:
            raise NoDevice from error

    def close(self) -> None:
        self._stream.stop()
        self._stream.close()


class PygameDevice:
    """pygame's mixer queues one sound behind the one that is playing. A thread keeps that queue filled."""

    BUFFER, BLOCK = 512, 1024
    POLL = BLOCK / RATE / 4

    def __init__(self, source: SampleSource) -> None:
        from zxbasic.frontends.sdl import pygame

        try:
            pygame.mixer.init(RATE, size=-16, channels=1, buffer=self.BUFFER, allowedchanges=0)
        except (pygame.error, NotImplementedError) as error:  # the second: pygame was built without it
            raise NoDevice from error
        self._mixer, self._source = pygame.mixer, source
        self._closing = threading.Event()
        self._feeder = threading.Thread(target=self._feed, name="zxbasic sound", daemon=True)
        self._feeder.start()

    def close(self) -> None:
        self._closing.set()
        self._feeder.join()
        self._mixer.quit()

    def _feed(self) -> None:
        channel = self._mixer.Channel(0)
        while not self._closing.wait(self.POLL) and self._mixer.get_init():
            if not channel.get_busy() or channel.get_queue() is None:
                channel.queue(self._mixer.Sound(buffer=self._source(self.BLOCK).tobytes()))


@contextmanager
def _without_stderr() -> Iterator[None]:
    """ALSA writes a screenful of complaints straight to the terminal while it looks for a card."""
    try:
        saved = os.dup(STDERR)
    except OSError:  # there is no standard error to protect
        yield
        return
    try:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), STDERR)
        yield
    finally:
        os.dup2(saved, STDERR)
        os.close(saved)


class Speaker:
    """Plays a machine's sounds. A front end calls `update` every frame, before it sleeps.

    With no sound device it gives one warning, and does nothing more.
    """

    def __init__(
        self,
        zx: Spectrum,
        speed: float | None = 1.0,
        *,
        connect: Callable[[SampleSource], SoundDevice | None] = open_device,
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
        """Play what has sounded since the last call. `speed` is the machine's from now on, or None."""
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
