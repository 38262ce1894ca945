"""Notices that a file has been saved."""

import os
import time
from collections.abc import Callable

POLL_SECONDS = 0.1

_Version = tuple[int, int, int] | None


class Watcher:
    """Call `frame` often. It calls `on_save` once a change has settled, so never for a half-written file."""

    def __init__(
        self,
        path: str | os.PathLike[str],
        on_save: Callable[[], object],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._path, self._on_save, self._clock = path, on_save, clock
        self._loaded = self._seen = self._version()
        self._polled = clock()

    def frame(self) -> None:
        if self._clock() - self._polled < POLL_SECONDS:
            return
        self._polled = self._clock()
        earlier, self._seen = self._seen, self._version()
        if self._seen and self._seen == earlier and self._seen != self._loaded:
            self._loaded = self._seen
            self._on_save()

    def _version(self) -> _Version:
        """None while the file is missing, as it is for a moment when some editors save."""
        try:
            status = os.stat(self._path)
        except OSError:
            return None
        return status.st_mtime_ns, status.st_size, status.st_ino
