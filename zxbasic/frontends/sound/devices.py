"""The ways to reach a sound card: sounddevice, or failing that pygame's mixer."""

import os
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from zxbasic.frontends.sound.mixer import RATE

Samples = NDArray[np.int16]
SampleSource = Callable[[int], Samples]
"""Returns the number of samples asked for, without waiting. A device calls it from a thread of its own."""

STDERR = 2


class Device(Protocol):
    def close(self) -> None: ...


class NoDevice(Exception):
    """This way of making sound does not work here."""


def open_device(source: SampleSource) -> Device | None:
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
