"""The tape recorder: the inserted tape, and the folders in which SAVE and LOAD keep other tapes."""

import os
from collections import defaultdict
from typing import TYPE_CHECKING, TypeAlias

from zxbasic.formats.tape import Header

if TYPE_CHECKING:
    from zxbasic.formats.folder import Identity, TapeFolder

Folder: TypeAlias = str | os.PathLike[str] | None

_MOST_FROM_FOLDERS = 16  # part-played tapes from folders that are kept for later LOADs


class _Cassette:
    """A tape, how far it has been played, and where its headers are. Blocks may be appended at any time."""

    def __init__(self, blocks: list[bytes], position: int = 0, file: str = "") -> None:
        self.blocks, self.position, self.file = blocks, position, file
        self._headers: defaultdict[tuple[int, bytes | None], list[int]] = defaultdict(list)
        self._indexed = 0

    @property
    def has_ended(self) -> bool:
        return self.position >= len(self.blocks)

    def find(self, kind: int, name: bytes | None) -> list[int]:
        """The positions of the headers of this kind and name. A name of None is any name."""
        for position in range(self._indexed, len(self.blocks)):
            if header := Header.parse(self.blocks[position]):
                self._headers[header.kind, header.name].append(position)
                self._headers[header.kind, None].append(position)
        self._indexed = len(self.blocks)
        return self._headers.get((kind, name), [])

    def has_ahead(self, kind: int, name: bytes | None) -> bool:
        positions = self.find(kind, name)
        return bool(positions) and positions[-1] >= self.position

    def update(self, header: Header, data: bytes, just_saved: "set[Identity]") -> None:
        """If the tape has an older copy of a file that has been saved, replace it, or LOAD would find it."""
        from zxbasic.formats.folder import file_to_replace

        headers = ((at, Header.parse(self.blocks[at])) for at in self.find(header.kind, header.name))
        at = file_to_replace(headers, header, just_saved)
        if at is not None and at + 1 < len(self.blocks) and not Header.parse(self.blocks[at + 1]):
            self.blocks[at : at + 2] = header.block(), data


class Deck:
    """Plays and records tapes. One that LOAD finds in a folder is played out before the previous resumes."""

    def __init__(self, save_dir: Folder = None, load_dir: Folder = None, allow: tuple[str, ...] = ()) -> None:
        self.save_dir, self.load_dir = save_dir, load_dir
        self.allow = allow  # other folders, from which a listing may take its includes and assets
        self._folders: dict[str, TapeFolder] = {}
        self._saved: set[Identity] = set()
        self._saved_names: set[bytes] = set()
        self._last_saved_name = b""
        self._files_read: set[str] = set()
        self._files_written: set[str] = set()
        self.insert([])

    def __getstate__(self) -> dict[str, object]:
        """A copy may read the original's files, but what it saves goes on its own tape."""
        load_dir = self.save_dir if self.load_dir is None else self.load_dir
        return vars(self) | {"save_dir": None, "load_dir": load_dir, "_folders": {}}

    def take_folders_from(self, other: "Deck") -> None:
        """Use the same folders, with all that it knows of the files in them."""
        self.save_dir, self.load_dir, self._folders = other.save_dir, other.load_dir, other._folders
        self.allow = other.allow
        self._saved_names, self._files_written = other._saved_names, other._files_written

    @property
    def has_folders(self) -> bool:
        return self.save_dir is not None or self.load_dir is not None

    @property
    def loaded_files(self) -> list[str]:
        """The files that LOAD has taken from the folders, except those that SAVE has written to."""
        return sorted(self._files_read - self._files_written)

    @property
    def blocks(self) -> list[bytes]:
        """The blocks of the inserted tape."""
        return self._inserted.blocks

    @property
    def position(self) -> int:
        """How many of the inserted tape's blocks have been played."""
        return self._inserted.position

    def begin_run(self) -> None:
        for folder in self._folders.values():
            folder.begin_run()

    def insert(self, blocks: list[bytes], position: int = 0) -> None:
        self._inserted = _Cassette(list(blocks), position)
        self._from_folders: list[_Cassette] = []  # in the order in which they will play

    @property
    def _cassettes(self) -> list[_Cassette]:
        return [*self._from_folders, self._inserted]

    def play(self) -> bytes | None:
        """The next block, or None at the end of the tape."""
        for cassette in self._cassettes:
            if not cassette.has_ended:
                cassette.position += 1
                return cassette.blocks[cassette.position - 1]
        return None

    def record(self, header: Header, data: bytes) -> None:
        """SAVE a header and its data block. Raises FileError if the folder will not take them."""
        if self.save_dir is None:
            self.blocks.extend([header.block(), data])
            return
        from zxbasic.formats.folder import identity

        self._files_written.add(os.path.abspath(self._folder(self.save_dir).save(header, data, self._saved)))
        for cassette in self._cassettes:
            cassette.update(header, data, self._saved)
        self._saved.add(identity(header))
        self._saved_names.add(header.name)
        self._last_saved_name = header.name

    def cue(self, kind: int, name: bytes | None, chained: bool, keyword: str = "LOAD") -> bool:
        """With folders, make sure that a file lies ahead on the tape. False if it is nowhere.

        A name of None is any name. The tape comes first, then the folders, then the tape from its start.
        `chained` says that a program is asking, rather than a direct command.
        """
        if any(cassette.has_ahead(kind, name) for cassette in self._cassettes):
            return True
        if found := self._search_folders(kind, name or self._last_saved_name, chained, keyword):
            others = [each for each in self._from_folders if each.file != found.file and not each.has_ended]
            self._from_folders = [found, *others][:_MOST_FROM_FOLDERS]
            return True
        for index, cassette in enumerate(self._cassettes):
            if name and (positions := cassette.find(kind, name)):
                cassette.position = positions[0]
                del self._from_folders[:index]
                return True
        return False

    def _search_folders(self, kind: int, name: bytes, chained: bool, keyword: str) -> _Cassette | None:
        paths = (
            [self.save_dir, self.load_dir] if name in self._saved_names else [self.load_dir, self.save_dir]
        )
        for folder in dict.fromkeys(self._folder(path) for path in paths if path is not None):
            if found := folder.find(name, kind, chained, keyword):
                self._files_read.update(map(os.path.abspath, (found.file, *found.sources)))
                return _Cassette(found.blocks, file=found.file)
        return None

    def _folder(self, path: str | os.PathLike[str]) -> "TapeFolder":
        from zxbasic.formats.folder import TapeFolder

        key = os.path.abspath(path)
        if key not in self._folders:
            self._folders[key] = TapeFolder(path, self.allow)
        return self._folders[key]
