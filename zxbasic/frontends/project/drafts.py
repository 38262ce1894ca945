"""Drafts: listings in the user's state folder, which hold programs that have been edited but not saved.

A draft is locked for as long as a REPL or a window is editing it, so that no other takes it. The system
releases the lock when the process ends, however it ends.
"""

from __future__ import annotations

import hashlib
import os
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Self

import platformdirs

from zxbasic.errors import FileError, refusal
from zxbasic.writing import write_safely

if TYPE_CHECKING:
    from filelock import BaseFileLock

PIPED_DRAFTS_KEPT = 5
_PIPED_NAME = "piped.{}.bas"
_LONGEST_STEM = 40
_LOCK_WAIT_SECONDS = 0.2  # another process holds a lock for a moment when it lists the drafts


class Draft:
    """A draft that this process is editing. Raises FileError if another is."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = _take_lock(path, _LOCK_WAIT_SECONDS)

    @classmethod
    def new(cls, folder: Path, stem: str) -> Self:
        """A draft with a name of its own. There is no file until `write`."""
        with suppress(OSError):  # writing the file will say what is wrong
            folder.mkdir(parents=True, exist_ok=True)
        when = time.strftime("%Y%m%d-%H%M%S")
        return cls(folder / f"{stem[:_LONGEST_STEM]}-{when}-{os.urandom(2).hex()}.bas")

    def write(self, listing: bytes) -> None:
        write_safely(self.path, listing, backup=False)

    def discard(self) -> None:
        _delete(self.path)
        self.release()

    def release(self) -> None:
        """Leave the file for anyone to recover."""
        if self._lock:
            _release_lock(self._lock)
            self._lock = None

    def release_as_piped(self) -> None:
        """Leave a draft of piped lines for anyone to recover. Only the latest few of these are kept.

        Such a draft is named after its contents, so that running a script again adds nothing.
        """
        with suppress(OSError):
            name = _PIPED_NAME.format(hashlib.sha256(self.path.read_bytes()).hexdigest()[:12])
            self.path = self.path.replace(self.path.with_name(name))
        self.release()
        for old in [*filter(is_piped, free_drafts([self.path.parent]))][PIPED_DRAFTS_KEPT:]:
            _delete(old)


def is_piped(path: Path) -> bool:
    """Whether a draft is of lines that were piped in, as its name tells."""
    return path.match(_PIPED_NAME.format("?" * 12))


def free_drafts(folders: Sequence[Path]) -> list[Path]:
    """The drafts that nobody is editing, the latest first."""
    found = []
    for folder in folders:
        with suppress(OSError):
            for path in folder.glob("*.bas"):
                with suppress(OSError):  # another process has just deleted it
                    found.append((path.stat().st_mtime_ns, path))
    return [path for _, path in sorted(found, reverse=True) if not _is_locked(path)]


def _lock_file(draft: Path) -> Path:
    return draft.with_name(f"{draft.name}.lock")


def _is_locked(draft: Path) -> bool:
    try:
        if os.path.exists(_lock_file(draft)) and (lock := _take_lock(draft, wait=0)):
            _release_lock(lock)  # it was left by a process that was killed
    except FileError:
        return True
    return False


def _take_lock(draft: Path, wait: float) -> BaseFileLock | None:
    """None where no lock can be made, as in a read-only folder."""
    import filelock

    lock = filelock.FileLock(_lock_file(draft), thread_local=False)
    try:
        lock.acquire(timeout=wait)
    except filelock.Timeout:
        raise refusal(draft, "this draft is being edited in another REPL or window") from None
    except (OSError, NotImplementedError):
        return None
    return lock


def _release_lock(lock: BaseFileLock) -> None:
    _delete(Path(lock.lock_file))  # Windows refuses this, but there `release` deletes the file
    lock.release()


def _delete(path: Path) -> None:
    with suppress(OSError):
        path.unlink()


def state_folders() -> list[Path]:
    """The system's usual folder, which is written to; then version 0.1.0's, where that is another."""
    usual = platformdirs.user_state_path("zxbasic", appauthor=False)
    named = os.environ.get("XDG_STATE_HOME") or os.environ.get("LOCALAPPDATA")
    older = Path(named or os.path.expanduser("~/.local/state")) / "zxbasic"
    return [usual] if os.path.realpath(usual) == os.path.realpath(older) else [usual, older]


def history_file() -> Path:
    """The REPL's history. It begins as a copy of the one in the older folder, if there is one."""
    history, *others = (folder / "history" for folder in state_folders())
    for older in others:
        if os.path.isfile(older) and not os.path.exists(history):
            with suppress(OSError, FileError):
                history.parent.mkdir(parents=True, exist_ok=True)
                write_safely(history, older.read_bytes(), backup=False)
    return history
