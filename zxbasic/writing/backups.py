"""The rule for backups: what a run finds in a file is kept, and its own later versions cannot push that out.

A run is one process. The version that it first replaces becomes NAME.bak or, if there is such a file,
NAME.bak~2, NAME.bak~3 and so on, and only later runs remove that. If run 3 replaces the file again, it
keeps NAME.bak~3.1, NAME.bak~3.2 and so on, and makes room for those among themselves.
"""

import os
import re
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path

MOST_BACKUPS = 9
"""How many backups of a file a new run leaves, not counting NAME.bak, which is never removed."""
MOST_BYTES = 100 << 20
"""How much room those may take, though the newest stays whatever its size."""
MOST_LATER_BACKUPS = 3
"""How many backups a run may have besides its first."""


@dataclass
class FileHistory:
    """What this process has done to one file. Use it only while the file's folder is locked."""

    _target: Path
    _run: int = 0  # the number in the names of its backups; 0 until it has made one
    _later: list[Path] = field(default_factory=list)  # its backups after the first, the oldest first
    _later_count: int = 0
    _written: tuple[object, int] | None = None  # who wrote the file last, and the checksum of that version
    _own_backup: Path | None = None  # the latest, if one writer both wrote and replaced its version

    def next_backup(self) -> Path:
        """A name that no file has, for the version that is about to be replaced."""
        if self._run and os.path.lexists(self._name(self._run)):
            names = (self._name(self._run, later) for later in count(self._later_count + 1))
            self._later_count += 1
            return next(name for name in names if not os.path.lexists(name))
        latest = max((run for run, _ in self._numbered_backups()), default=0)
        self._run = next(run for run in count(latest + 1) if not os.path.lexists(self._name(run)))
        self._later, self._later_count = [], 0
        return self._name(self._run)

    def note_write(self, writer: object, backup: Path | None) -> None:
        """The file has new contents from `writer`, so remove the backups that `backup` takes the place of."""
        if backup == self._name(self._run):
            self._remove_oldest()
        elif backup:
            if self._own_backup in self._later:
                self._remove_later(self._own_backup)
            self._own_backup = backup if self._written == (writer, _checksum(backup)) else None
            self._later.append(backup)
            if len(self._later) > MOST_LATER_BACKUPS:
                self._remove_later(self._later[0])
        self._written = writer, _checksum(self._target)

    def _remove_later(self, backup: Path) -> None:
        self._later.remove(backup)
        backup.unlink(missing_ok=True)

    def _remove_oldest(self) -> None:
        """Remove backups until the limits are met. Every run's first backup outlasts any run's later ones."""
        by_worth = sorted(
            self._numbered_backups(), key=lambda numbers: (not numbers[1], numbers), reverse=True
        )
        size = 0
        for place, backup in enumerate(self._name(*numbers) for numbers in by_worth):
            with suppress(OSError):
                size += backup.stat().st_size
                if place >= MOST_BACKUPS or (place and size > MOST_BYTES):
                    backup.unlink()

    def _numbered_backups(self) -> list[tuple[int, int]]:
        """The arguments of `_name` for each backup in the folder but NAME.bak."""
        pattern = re.compile(re.escape(self._target.name) + r"\.bak~(?!1$)([1-9][0-9]*)(?:\.([1-9][0-9]*))?")
        matches = map(pattern.fullmatch, os.listdir(self._target.parent))
        return [(int(found[1]), int(found[2] or 0)) for found in matches if found]

    def _name(self, run: int, later: int = 0) -> Path:
        number = f"~{run}.{later}" if later else f"~{run}" if run != 1 else ""
        return self._target.with_name(f"{self._target.name}.bak{number}")


_histories: dict[Path, FileHistory] = {}


def history_of(target: Path) -> FileHistory:
    target = Path(os.path.realpath(target.parent), target.name)
    return _histories.setdefault(target, FileHistory(target))


def _checksum(path: Path) -> int:
    checksum = 0
    with open(path, "rb") as stream:
        while block := stream.read(1 << 20):
            checksum = zlib.crc32(block, checksum)
    return checksum
