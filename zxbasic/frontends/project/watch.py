"""Notices that one of a program's files has been saved."""

import os
import time
from collections.abc import Callable, Iterable

POLL_SECONDS = 0.1

_Version = tuple[int, int, int] | None


class Watcher:
    """Polls files whenever `frame` is called, and calls `on_save` once a change to them has settled.

    `files` is asked each time, as a program may LOAD more of them while it runs.
    """

    def __init__(
        self,
        files: Callable[[], Iterable[str]],
        on_save: Callable[[], object],
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._files, self._on_save, self._clock = files, on_save, clock
        self._seen = self._versions()  # at the last poll
        self._loaded = dict(self._seen)  # when `on_save` was last called, or the file was first listed
        self._polled = clock()

    def frame(self) -> None:
        is_list_new = self._seen.keys() != set(self._files())  # a new file's version is needed at once
        if self._clock() - self._polled < POLL_SECONDS and not is_list_new:
            return
        self._polled = self._clock()
        earlier, self._seen = self._seen, self._versions()
        self._loaded = {file: self._loaded.get(file, version) for file, version in self._seen.items()}
        is_saved = any(version not in (None, self._loaded[file]) for file, version in self._seen.items())
        if is_saved and self._seen == earlier:
            self._loaded = dict(self._seen)
            self._on_save()

    def _versions(self) -> dict[str, _Version]:
        return {file: _version(file) for file in self._files()}


def _version(file: str) -> _Version:
    """None while the file is missing, as it is for a moment when some editors save."""
    try:
        status = os.stat(file)
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
