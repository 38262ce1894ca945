"""The files that an editor has open, and the listing that each is part of."""

import os
from collections.abc import Iterable, Iterator
from itertools import islice

from zxbasic.errors import Diagnostic
from zxbasic.formats.files import LISTING_ENDINGS
from zxbasic.source import directives
from zxbasic.source.allowed import Allowed, allowed_folders
from zxbasic.source.encoding import decode
from zxbasic.source.includes import path_named_in, read_from_disk, reader_for
from zxbasic.source.line_text import Comment
from zxbasic.source.page import Edit
from zxbasic.source.rows import split_rows
from zxbasic.tools.editing.document import Document, Place
from zxbasic.tools.editing.renaming import rename

MOST_FOLDERS, MOST_FILES = 500, 2000  # that are searched for listings with includes
_FOLDERS_ABOVE = 2


class Workspace:
    """An open file's text counts in place of what is on disk, for the listings that include it too.

    A file that another includes is read as part of that one. Such listings are looked for in `folders`,
    and beside and just above each open file. Each may read only its own folder and those of `allow`.
    """

    def __init__(self, folders: Iterable[str] = (), dialect: str | None = None, allow: Allowed = ()) -> None:
        self.folders, self.dialect = list(folders), dialect
        self._allow = allowed_folders(allow)
        self.texts: dict[str, str] = {}  # of the open files
        self._documents: dict[str, Document] = {}  # by their main files
        self._stale: set[str] = set()
        self._on_disk: dict[str, tuple[int, list[str]]] = {}  # when each file was saved, and what it includes
        self._open_includes: dict[str, list[str]] = {}

    def set_text(self, file: str, text: str) -> None:
        """Open a file, or take its new text."""
        is_new = file not in self.texts
        self.texts[file], self._open_includes[file] = text, _includes(file, text)
        self._stale.update(main for main, document in self._documents.items() if file in document.scan.files)
        self._stale.add(file)
        if is_new:
            self.look_at_disk()

    def close(self, file: str) -> None:
        self.texts.pop(file, None)
        self._open_includes.pop(file, None)
        self.look_at_disk()

    def look_at_disk(self) -> None:
        """Take note of any files that have changed, appeared or gone."""
        known, self._on_disk = self._on_disk, {}
        for file in islice(self._listings_nearby(), MOST_FILES):
            try:
                saved = os.stat(file).st_mtime_ns
                is_same = file in known and known[file][0] == saved
                self._on_disk[file] = known[file] if is_same else (saved, _includes(file, self.text(file)))
            except OSError:
                continue
        self._stale.update(self._documents)

    def document(self, file: str) -> Document:
        """The listing that a file is part of. Of several, it is one that is open."""
        return next(self._documents_with(file), None) or self._document(file)

    def _documents_with(self, file: str) -> Iterator[Document]:
        """The listings that name a file and may read it."""
        return (each for each in map(self._document, self._main_files(file)) if file in each.scan.files)

    def diagnostics(self) -> dict[str, list[Diagnostic]]:
        """Those of each file in the listings of the open files."""
        owners = {file: self.document(file) for file in self.texts}
        self._documents = {document.file: document for document in owners.values()}
        for document in self._documents.values():
            owners = dict.fromkeys(document.scan.files, document) | owners
        return {
            file: [each for each in document.diagnostics if each.span.file == file]
            for file, document in owners.items()
        }

    def rename(self, place: Place, text: str) -> list[Edit]:
        """As `rename`, in every listing that shares a file in which the name stands."""
        edits: dict[Edit, None] = {}
        pending, done = [(self.document(place.file).file, place)], set()
        while pending:
            main, place = pending.pop()
            if main not in done:
                done.add(main)
                edits |= dict.fromkeys(found := rename(self._document(main), place, text))
                places = {span.file: Place(*span[:3]) for span, _ in found}
                pending += [
                    (other.file, at) for file, at in places.items() for other in self._documents_with(file)
                ]
        return list(edits)

    def _document(self, main: str) -> Document:
        if main not in self._documents:
            read_file = reader_for(main, self._allow, self._read)
            self._documents[main] = Document(self.text(main), main, self.dialect, read_file)
        elif main in self._stale:
            self._documents[main].update(self.text(main))
        self._stale.discard(main)
        return self._documents[main]

    def _read(self, file: str) -> bytes | str:
        return self.texts[file] if file in self.texts else read_from_disk(file)

    def text(self, file: str) -> str:
        """That of a file that is open or on disk. It is empty if it cannot be read."""
        try:
            content = self._read(file)
        except (OSError, ValueError):
            return ""
        return content if isinstance(content, str) else decode(content) or ""

    def _main_files(self, file: str) -> list[str]:
        """Each file that nothing includes, and that is this one or leads to it. In a circle, the first."""
        includes = {path: names for path, (_, names) in self._on_disk.items() if names} | self._open_includes
        mains, seen, pending = [], {file}, [file]
        for current in pending:
            includers = [path for path, names in includes.items() if current in names]
            mains += [] if includers else [current]
            pending += [path for path in includers if path not in seen]
            seen.update(includers)
        return sorted(mains, key=lambda main: (main not in self.texts, main)) or [min(seen)]

    def _listings_nearby(self) -> Iterator[str]:
        folders = []
        for file in filter(os.path.isabs, self.texts):
            folders += [
                os.path.normpath(os.path.join(file, *[".."] * (1 + up))) for up in range(1 + _FOLDERS_ABOVE)
            ]
        folders += islice((folder for top in self.folders for folder in _folders_within(top)), MOST_FOLDERS)
        for folder in dict.fromkeys(folders):
            try:
                names = sorted(os.listdir(folder))
            except (OSError, ValueError):
                continue
            yield from (
                os.path.join(folder, name) for name in names if name.lower().endswith(LISTING_ENDINGS)
            )


def _folders_within(top: str) -> Iterator[str]:
    for folder, inner, _ in os.walk(top):
        inner[:] = sorted(name for name in inner if not name.startswith(".") and name != "node_modules")
        yield folder


def _includes(file: str, text: str) -> list[str]:
    if directives.INCLUDE.name not in text:
        return []
    comments = [Comment(file, 0, row) for row in split_rows(text) if "#" in row]
    return [path_named_in(file, found["file"]) for _, found in directives.INCLUDE.uses(comments)]
