"""Replaces an ordinary file in one step, by renaming a finished temporary file over it."""

import filecmp
import io
import os
import shutil
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO, TypeAlias

from zxbasic.errors import refusal
from zxbasic.writing import backups
from zxbasic.writing.guards import folder_locked, signals_postponed

AnyPath: TypeAlias = str | os.PathLike[str]


def write_safely(path: AnyPath, data: bytes, backup: bool = True) -> None:
    """Write an ordinary file. With `backup`, a different one that it replaces is kept.

    A symbolic link is replaced, not followed, so nothing is written outside the folder.
    """
    with failures_reported(path), folder_locked(Path(path).parent):
        replace(Path(path), io.BytesIO(data), backup)


def update_safely(path: AnyPath, change: Callable[[], tuple[bytes, bool]]) -> None:
    """As `write_safely` with a backup, for new contents that depend on the old.

    `change` is called while no other process can write the file. It returns the new contents, and
    whether the old are just what the caller wrote last time.
    """
    with failures_reported(path), folder_locked(Path(path).parent):
        data, in_series = change()
        replace(Path(path), io.BytesIO(data), True, in_series)


@contextmanager
def failures_reported(path: AnyPath, what: str = "") -> Iterator[None]:
    try:
        yield
    except (OSError, ValueError) as error:  # a NUL in a name is a ValueError
        failure = f"cannot write {what}" if what else "cannot be written"
        raise refusal(path, f"{failure}: {getattr(error, 'strerror', None) or error}") from None


def check_replaceable(target: Path) -> None:
    if target.exists() and not target.is_file():
        raise OSError("it is not an ordinary file")
    if target.exists() and not os.access(target, os.W_OK):  # a rename checks only the folder's permissions
        raise OSError("it is read-only")


def replace(target: Path, contents: IO[bytes], backup: bool, in_series: bool = False) -> None:
    """The caller holds the lock on the folder. Raises OSError."""
    check_replaceable(target)
    old = target.stat() if target.exists() else None
    with signals_postponed(), _temporary_copy(contents, target.parent, old) as new:
        if backup and old and not filecmp.cmp(target, new, shallow=False):
            with open(target, "rb") as stream, _temporary_copy(stream, target.parent, old) as copy:
                with suppress(OSError):
                    os.utime(copy, ns=(old.st_atime_ns, old.st_mtime_ns))
                os.replace(copy, backups.make_room(target, in_series))
        os.replace(new, target)


@contextmanager
def _temporary_copy(contents: IO[bytes], folder: Path, model: os.stat_result | None) -> Iterator[Path]:
    """A file with the owner and permissions of `model`. Unless it is renamed, it is deleted afterwards."""
    path = folder / f".zxbasic-{os.urandom(6).hex()}.tmp"
    mode = stat.S_IMODE(model.st_mode) & 0o777 if model else 0o666
    try:
        with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as stream:
            if model:
                with suppress(OSError):  # a FAT disk has no permissions
                    os.chmod(path, mode)
                with suppress(OSError, AttributeError):  # only root may give a file away; Windows cannot
                    os.chown(path, model.st_uid, model.st_gid)
            shutil.copyfileobj(contents, stream)
            stream.flush()
            os.fsync(stream.fileno())
        yield path
    finally:
        with suppress(OSError, ValueError):
            path.unlink()
