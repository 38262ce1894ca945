"""Writes a file that the user named, which may be a symbolic link, a pipe or a device."""

import errno
import io
import os
import re
import shutil
import sys
from contextlib import suppress
from pathlib import Path
from typing import IO

from zxbasic.writing.guards import folder_locked, signals_postponed
from zxbasic.writing.replacing import AnyPath, check_replaceable, failures_reported, replace

_DESCRIPTOR_NAME = r"/dev/std(out|err)|/(dev|proc/\w+)/fd/\d+"


def write_output(path: AnyPath, data: bytes, backup: bool = False, what: str = "") -> None:
    """With `backup`, a different file that it replaces is kept. `what` describes the data, for messages."""
    with failures_reported(path, what):
        _deliver(path, io.BytesIO(data), backup)


class Spool:
    """An output that is written to `stream` a piece at a time, and reaches `path` only on `finish`.

    Until then it is in a file with no name, so nothing is left behind however the process ends.
    """

    def __init__(self, path: AnyPath, what: str = "") -> None:
        import tempfile

        self._name, self._path, self._what = path, Path(path).absolute(), what
        with failures_reported(path, what):
            folder = None
            if not _is_stream(path):
                check_replaceable(target := Path(os.path.realpath(path)))
                if not target.exists() or os.access(target.parent, os.W_OK):
                    folder = target.parent
            self.stream: IO[bytes] = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115 (finish closes it)

    def finish(self, failure: OSError | None = None) -> None:
        """Raises FileError, and leaves `path` as it was, if it fails or an earlier write had a `failure`."""
        try:
            with failures_reported(self._name, self._what):
                if failure:
                    raise failure
                self.stream.seek(0)
                _deliver(self._path, self.stream, backup=False)
        finally:
            with suppress(OSError):  # it would only repeat the failure
                self.stream.close()


def _is_stream(path: AnyPath) -> bool:
    """Whether it is a pipe, a device or an open descriptor, none of which can be replaced."""
    if re.fullmatch(_DESCRIPTOR_NAME, os.path.abspath(path)):
        return True
    return os.path.exists(path) and not os.path.isfile(path)


def _deliver(path: AnyPath, contents: IO[bytes], backup: bool) -> None:
    if _is_stream(path):
        with _open_stream(path) as stream:
            shutil.copyfileobj(contents, stream)
        return
    target = Path(os.path.realpath(path))
    if target.is_symlink():
        raise OSError(errno.ELOOP, os.strerror(errno.ELOOP))
    with folder_locked(target.parent):
        try:
            replace(target, contents, backup)
        except OSError as error:
            # The file may be writable though its folder is not, or be mounted on its own in a container.
            is_fixed = error.errno in (errno.EACCES, errno.EPERM, errno.EROFS, errno.EBUSY)
            if not (is_fixed and target.is_file()):
                raise
            if backup:
                raise OSError(f"no backup of it can be made there ({error.strerror})") from None
            contents.seek(0)
            _overwrite(target, contents.read())


def _open_stream(path: AnyPath) -> IO[bytes]:
    """Standard output or error is continued from where it has got to, even if it goes to a file."""
    for standard in filter(None, (sys.__stdout__, sys.__stderr__)):
        with suppress(OSError, ValueError):
            if os.path.samestat(os.stat(path), os.fstat(standard.fileno())):
                standard.flush()
                return open(standard.fileno(), "wb", closefd=False)
    return open(path, "wb")


def _overwrite(target: Path, data: bytes) -> None:
    """The part that needs more space goes first, so that a full disk leaves the old contents."""
    old_size = target.stat().st_size
    with signals_postponed():
        try:
            with open(target, "ab") as stream:
                stream.write(data[old_size:])
        except OSError:
            os.truncate(target, old_size)
            raise
        with open(target, "r+b") as stream:
            stream.write(data[:old_size])
            stream.truncate(len(data))
