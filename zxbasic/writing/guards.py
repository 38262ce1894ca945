"""Keeps other processes and signals from coming between the steps of a write."""

import os
import signal
import sys
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

_ENDING_SIGNALS = ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT")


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
