"""Replaces ordinary files, each in one step, by renaming a finished temporary file over it.

Neither another process nor a signal can come between the steps of a write.
"""

import errno
import filecmp
import os
import shutil
import signal
import stat
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import IO, NamedTuple, TypeAlias

from zxbasic.errors import FileError, refusal
from zxbasic.writing.backups import history_of

AnyPath: TypeAlias = str | os.PathLike[str]

_ENDING_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT")


class NewFile(NamedTuple):
    target: Path
    contents: IO[bytes]
    name: AnyPath  # for messages: the file as the user named it
    what: str = ""  # for messages: what the contents are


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


def replace(files: Sequence[NewFile], backup: bool = True, writer: object = None) -> None:
    """Replace all the files, or raise FileError and replace none. The caller has locked their folders."""
    with signals_postponed(), ExitStack() as temporaries:
        replacements: list[_Replacement] = []
        try:
            for file in files:
                with failures_reported(file.name, file.what):
                    replacements.append(_prepare(file, backup, temporaries))
            for each in replacements:
                with failures_reported(each.file.name, each.file.what):
                    _move_over(each.new, each.file.target)
                each.is_done = True
        except FileError:
            for each in reversed(replacements):
                with suppress(OSError):  # then the old version is still in its backup
                    each.undo()
            raise
        for each in replacements:
            if backup and each.differs:
                with suppress(OSError):  # the file is written, and a spare backup does no harm
                    history_of(each.file.target).note_write(writer, each.backup)


@dataclass
class _Replacement:
    file: NewFile
    new: Path  # a temporary file with the new contents
    existed: bool
    differs: bool
    backup: Path | None
    is_done: bool = False

    def undo(self) -> None:
        if self.is_done and self.backup:
            _move_over(self.backup, self.file.target)
        elif self.is_done and not self.existed:
            self.file.target.unlink()
        elif self.is_done and self.differs:
            os.truncate(self.file.target, 0)  # only an empty file has no backup
        if self.backup:
            self.backup.unlink(missing_ok=True)


def _prepare(file: NewFile, backup: bool, temporaries: ExitStack) -> _Replacement:
    """Do all that needs room on the disk, and leave the file itself alone."""
    check_replaceable(target := file.target)
    old = target.stat() if target.exists() else None
    new = temporaries.enter_context(_temporary_copy(file.contents, target.parent, old))
    differs = not (old and filecmp.cmp(target, new, shallow=False))
    kept = _back_up(target, old) if backup and differs and old and old.st_size else None
    return _Replacement(file, new, old is not None, differs, kept)


def _back_up(target: Path, old: os.stat_result) -> Path:
    with open(target, "rb") as stream, _temporary_copy(stream, target.parent, old) as copy:
        with suppress(OSError):
            os.utime(copy, ns=(old.st_atime_ns, old.st_mtime_ns))
        os.replace(copy, backup := history_of(target).next_backup())
    return backup


def _move_over(source: Path, target: Path) -> None:
    """A file that is mounted on its own in a container, or is open in Windows, can only be overwritten."""
    try:
        os.replace(source, target)
    except OSError as error:
        is_fixed = error.errno in (errno.EACCES, errno.EPERM, errno.EBUSY)
        if not (is_fixed and target.is_file()) or target.is_symlink():
            raise
        _overwrite(target, source.read_bytes())


def _overwrite(target: Path, data: bytes) -> None:
    """The part that needs more space goes first, so that a full disk leaves the old contents."""
    old_size = target.stat().st_size
    try:
        with open(target, "ab") as stream:
            stream.write(data[old_size:])
    except OSError:
        os.truncate(target, old_size)
        raise
    with open(target, "r+b") as stream:
        stream.write(data[:old_size])
        stream.truncate(len(data))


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


@contextmanager
def folders_locked(folders: Iterable[Path]) -> Iterator[None]:
    """Wait until no other zxbasic is writing in these folders. Where locks do not work, go on without."""
    with ExitStack() as release:
        with suppress(OSError, ImportError):
            _lock(folders, release)
        yield


def _lock(folders: Iterable[Path], release: ExitStack) -> None:
    if sys.platform == "win32":  # a folder cannot be locked there, so one file stands for them all
        import tempfile

        from filelock import FileLock

        release.enter_context(FileLock(os.path.join(tempfile.gettempdir(), "zxbasic.lock")))
    else:
        import fcntl

        # Each is locked once, whatever its names, and all processes lock them in the same order.
        distinct = {(status.st_dev, status.st_ino): each for each in folders for status in [each.stat()]}
        for _, folder in sorted(distinct.items()):
            lock = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
            release.callback(os.close, lock)
            fcntl.flock(lock, fcntl.LOCK_EX)


@contextmanager
def signals_postponed() -> Iterator[None]:
    """A signal that would end the process takes effect after the `with` block."""
    received: list[int] = []
    try:
        with ExitStack() as restore:
            for number in (getattr(signal, name) for name in _ENDING_SIGNALS if hasattr(signal, name)):
                if signal.getsignal(number) not in (None, signal.SIG_IGN):
                    with suppress(ValueError):  # only the main thread has signals
                        handler = signal.signal(number, lambda number, _: received.append(number))
                        restore.callback(signal.signal, number, handler)
            yield
    finally:
        for number in received:
            signal.raise_signal(number)
