"""What the recorders share: a file that is written as the run goes on, and appears when it is complete."""

import os
from typing import Self

from zxbasic.writing import Spool


class Recorder:
    """Records until `close`. Raises FileError at once if `path` plainly cannot be written.

    A later failure ends the recording but not the program, and `close` reports it. `what` is for messages.
    """

    def __init__(self, path: str | os.PathLike[str], what: str) -> None:
        self._path = path
        self._spool = Spool(path, what)
        self._file = self._spool.stream
        self._recording = True
        self._failure: OSError | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def close(self) -> None:
        """Finish the file. If any write failed, raises FileError and leaves an older file as it was."""
        if self._file.closed:
            return
        try:
            self._complete()
        except OSError as error:
            self._fail(error)
        self._recording = False
        self._spool.finish(self._failure)

    def _complete(self) -> None:
        """Write whatever the file still lacks."""

    def _write(self, data: bytes) -> None:
        if self._failure or self._file.closed:
            return
        try:
            self._file.write(data)
        except OSError as error:
            self._fail(error)

    def _fail(self, error: OSError) -> None:
        self._failure, self._recording = self._failure or error, False
