"""The one way in which zxbasic writes a file: whole or not at all, with any failure raised as FileError.

- `write_output` is for a file that the user named, `write_outputs` for several that belong together, and
  `Spool` for one that is made a piece at a time. It may be a symbolic link, a pipe or a device.
- `write_safely` and `update_safely` are for a file whose name a program or zxbasic chose.
"""

import errno
import io
import os
import re
import shutil
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import IO, TypeVar

from zxbasic.writing.replacing import (
    AnyPath,
    NewFile,
    check_replaceable,
    failures_reported,
    folders_locked,
    replace,
)

_DESCRIPTOR_NAME = r"/dev/std(out|err)|/(dev|proc/\w+)/fd/\d+"
_Name = TypeVar("_Name", bound=AnyPath)


def write_output(path: AnyPath, data: bytes, what: str = "") -> None:
    """Write a file, and keep any different one that it replaces as a backup. `what` is for messages."""
    _deliver([NewFile(Path(path), io.BytesIO(data), path, what)])


def write_outputs(files: Mapping[_Name, bytes]) -> None:
    """Write several files, with backups. If any cannot be written, all are left as they were."""
    _deliver([NewFile(Path(path), io.BytesIO(data), path) for path, data in files.items()])


def write_safely(path: AnyPath, data: bytes, backup: bool = True) -> None:
    """Write an ordinary file. Only zxbasic's own files, such as its caches, go without a `backup`.

    A symbolic link is replaced, not followed, so nothing is written outside the folder.
    """
    with failures_reported(path), folders_locked([Path(path).parent]):
        replace([NewFile(Path(path), io.BytesIO(data), path)], backup)


def update_safely(path: AnyPath, change: Callable[[], bytes], writer: object) -> None:
    """Write an ordinary file whose new contents depend on the old, and keep a backup.

    `change` gives the new contents, and is called while no other process can write the file.
    A version that one `writer` left is not pushed out of the backups by another writer's own versions.
    """
    with failures_reported(path), folders_locked([Path(path).parent]):
        replace([NewFile(Path(path), io.BytesIO(change()), path)], writer=writer)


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
                folder = target.parent
            self.stream: IO[bytes] = tempfile.TemporaryFile(dir=folder)  # noqa: SIM115 (finish closes it)

    def finish(self, failure: OSError | None = None) -> None:
        """Raises FileError, and leaves `path` as it was, if it fails or an earlier write had a `failure`."""
        try:
            with failures_reported(self._name, self._what):
                if failure:
                    raise failure
                self.stream.seek(0)
            _deliver([NewFile(self._path, self.stream, self._name, self._what)])
        finally:
            with suppress(OSError):  # it would only repeat the failure
                self.stream.close()


def _is_stream(path: AnyPath) -> bool:
    """Whether it is a pipe, a device or an open descriptor, none of which can be replaced."""
    if re.fullmatch(_DESCRIPTOR_NAME, os.path.abspath(path)):
        return True
    return os.path.exists(path) and not os.path.isfile(path)


def _deliver(files: Sequence[NewFile]) -> None:
    """Write the files. What goes to a stream cannot be taken back, so the ordinary ones are written last."""
    ordinary = []
    for file in files:
        with failures_reported(file.name, file.what):
            if _is_stream(file.target):
                with _open_stream(file.target) as stream:
                    shutil.copyfileobj(file.contents, stream)
            elif (target := Path(os.path.realpath(file.target))).is_symlink():
                raise OSError(errno.ELOOP, os.strerror(errno.ELOOP))
            else:
                ordinary.append(file._replace(target=target))
    with folders_locked(file.target.parent for file in ordinary):
        replace(ordinary)


def _open_stream(path: AnyPath) -> IO[bytes]:
    """Standard output or error is continued from where it has got to, even if it goes to a file."""
    for standard in filter(None, (sys.__stdout__, sys.__stderr__)):
        with suppress(OSError, ValueError):
            if os.path.samestat(os.stat(path), os.fstat(standard.fileno())):
                standard.flush()
                return open(standard.fileno(), "wb", closefd=False)
    return open(path, "wb")
