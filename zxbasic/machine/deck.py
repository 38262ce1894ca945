"""The tape recorder: an inserted tape, and the folders that stand in for a shelf of others."""

import os
from typing import TypeAlias

from zxbasic.formats.tape import Header, tap_bytes

Folder: TypeAlias = str | os.PathLike[str] | None


class Deck:
    def __init__(self, save_dir: Folder = None, load_dir: Folder = None) -> None:
        self.save_dir, self.load_dir = save_dir, load_dir
        self._saved: dict[bytes, dict[tuple[int, int], list[bytes]]] = {}
        self.insert([])

    @property
    def has_folders(self) -> bool:
        return self.save_dir is not None or self.load_dir is not None

    def insert(self, blocks: list[bytes], position: int = 0) -> None:
        self.blocks, self._position = list(blocks), position

    def play(self) -> bytes | None:
        """The next block, or None at the end of the tape."""
        if self._position == len(self.blocks):
            return None
        self._position += 1
        return self.blocks[self._position - 1]

    def record(self, header: Header, data: bytes) -> None:
        """SAVE a header and its data block. Raises FileError if the folder will not take them."""
        if self.save_dir is None:
            self.blocks += [header.block(), data]
            return
        from zxbasic.formats.folder import file_name
        from zxbasic.writing import write_safely

        # A program and its code often share a name, and then they share a file.
        parts = self._saved.pop(header.name, {})
        parts[header.kind, header.first if header.kind else 0] = [header.block(), data]
        self._saved[header.name] = parts
        path = os.path.join(self.save_dir, file_name(header.name) + ".tap")
        write_safely(path, tap_bytes(block for part in parts.values() for block in part))

    def cue(self, kind: int, name: bytes | None, chained: bool) -> bool:
        """With folders, make sure that a file lies ahead on the tape. False if it is nowhere.

        A name of None is any name. The tape comes first, then the folders, then the tape from its start.
        `chained` says that a program is asking, rather than a direct command.
        """
        found = [
            index
            for index, header in enumerate(map(Header.parse, self.blocks))
            if header and header.kind == kind and name in (None, header.name)
        ]
        if found and found[-1] >= self._position:
            return True
        if blocks := self._from_folders(kind, name or next(reversed(self._saved), b""), chained):
            self.insert(blocks + self.blocks[self._position :])
            return True
        if found and name:
            self._position = found[0]
            return True
        return False

    def _from_folders(self, kind: int, name: bytes, chained: bool) -> list[bytes] | None:
        from zxbasic.formats.folder import find_blocks

        folders = [self.save_dir, self.load_dir] if name in self._saved else [self.load_dir, self.save_dir]
        found = (find_blocks(folder, name, kind, chained) for folder in folders if folder is not None)
        return next(filter(None, found), None)
