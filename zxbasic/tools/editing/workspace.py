"""The files that an editor has open, and the listing that each is part of."""

import os
from collections.abc import Hashable, Iterable, Iterator
from functools import cache, partial
from pathlib import Path

from zxbasic.analysis.sharing import file_identity, included_by, listings_near
from zxbasic.errors import Diagnostic, refusal
from zxbasic.formats.files import LISTING_ENDINGS
from zxbasic.source.allowed import Allowed, allowed_folders
from zxbasic.source.directives import is_assembly_file
from zxbasic.source.encoding import decode
from zxbasic.source.file_text import Edit
from zxbasic.source.includes import read_from_disk, reader_for
from zxbasic.tools.editing.document import Document, Place
from zxbasic.tools.editing.renaming import rename


class Workspace:
    """An open file's text counts in place of what is on disk, for the listings that include it too.

    A file that another includes is read as part of that one. Such listings are looked for in `folders`,
    and beside and just above each open file. Each may read only its own folder and those of `allow`.

    A `Document` calls each file what its `#include` does, which may differ from the editor's name for it.
    `name_of` and `name_in` translate. The workspace's own answers use the editor's names.
    """

    def __init__(self, folders: Iterable[str] = (), dialect: str | None = None, allow: Allowed = ()) -> None:
        self.folders, self.dialect = list(folders), dialect
        self._allow = allowed_folders(allow)
        self.texts: dict[str, str] = {}  # of the open files
        self._documents: dict[str, Document] = {}  # by their main files
        self._files_read: dict[str, set[str]] = {}  # by the main file of the listing that read them
        self._stale: set[str] = set()
        self._on_disk: dict[str, tuple[int, list[str]]] = {}  # when each file was saved, and what it includes
        self._open_includes: dict[str, list[str]] = {}
        self._identity = cache(file_identity)
        self._names: dict[Hashable, str] = {}  # by identity

    def set_text(self, file: str, text: str) -> None:
        """Open a file, or take its new text."""
        is_new = file not in self.texts
        self.texts[file], self._open_includes[file] = text, included_by(file, text, self._allow)
        if is_new:
            self.look_at_disk()
        self._stale.update(main for main, document in self._documents.items() if self.name_in(document, file))

    def close(self, file: str) -> None:
        self.texts.pop(file, None)
        self._open_includes.pop(file, None)
        self.look_at_disk()

    def look_at_disk(self) -> None:
        """Take note of any files that have changed, appeared or gone."""
        known, self._on_disk = self._on_disk, {}
        for file in listings_near(self.texts, self.folders):
            try:
                saved = os.stat(file).st_mtime_ns
                if file not in known or known[file][0] != saved:
                    known[file] = saved, included_by(file, decode(read_from_disk(file)) or "", self._allow)
                self._on_disk[file] = known[file]
            except OSError:
                continue
        self._identity.cache_clear()
        self._names = {self._identity(file): file for file in [*self._on_disk, *self.texts]}
        self._stale.update(self._documents)

    def name_of(self, path: str) -> str:
        """The editor's name for a file: that under which it is open, or else that in its folder."""
        return path if path in self.texts else self._names.setdefault(self._identity(path), path)

    def name_in(self, document: Document, file: str) -> str | None:
        """A listing's own name for a file, or None if the file is no part of it."""
        return next((each for each in document.scan.files if self.name_of(each) == self.name_of(file)), None)

    def files_in_use(self) -> set[str]:
        """Each file that an open listing is made of or takes an asset from, even if it is missing."""
        return {*self.texts, *self._documents}.union(*(self._files_read[main] for main in self._documents))

    def is_affected_by(self, path: str) -> bool:
        """Whether a change on disk, to this file or folder, may change what is known of the listings."""
        if path.lower().endswith(LISTING_ENDINGS) or os.path.isdir(path):
            return True
        if any(file.startswith(path + os.sep) for file in self._on_disk):  # a folder of listings has gone
            return True
        changed = _folded(path)
        return any(_folded(file).is_relative_to(changed) for file in self.files_in_use())

    def document(self, file: str) -> Document:
        """The listing that a file is part of. Of several, it is one that is open."""
        return next(self._documents_with(file), None) or self._document(file)

    def _documents_with(self, file: str) -> Iterator[Document]:
        """The listings that name a file and may read it."""
        return (each for each in map(self._document, self._main_files(file)) if self.name_in(each, file))

    def diagnostics(self) -> dict[str, list[Diagnostic]]:
        """The errors and warnings, by file, for every listing that an open file is part of."""
        owners = {file: self.document(file) for file in self.texts}
        self._documents = {document.file: document for document in owners.values()}
        for document in self._documents.values():
            owners = dict.fromkeys(map(self.name_of, document.scan.files), document) | owners
        return {
            file: [each for each in document.diagnostics if self.name_of(each.span.file) == file]
            for file, document in owners.items()
        }

    def rename(self, place: Place, text: str) -> list[Edit]:
        """The edits that rename what is at a cursor, in every listing that shares a file that uses it."""
        edits: dict[Edit, None] = {}
        pending, done = [(self.document(place.file).file, place)], set()
        while pending:
            main, place = pending.pop()
            document = self._document(main)
            if main not in done and (name := self.name_in(document, place.file)):
                done.add(main)
                found = self.for_editor(rename(document, place._replace(file=name), text))
                edits |= dict.fromkeys(found)
                places = {span.file: Place(*span[:3]) for span, _ in found}
                pending += [
                    (other.file, at) for file, at in places.items() for other in self._documents_with(file)
                ]
        return list(edits)

    def for_editor(self, edits: list[Edit]) -> list[Edit]:
        """Some edits, each once, under the editor's names. Raises ZXBasicError if a file is open twice."""
        for file in {self.name_of(span.file) for span, _ in edits}:
            for other in self.texts:
                if other != file and self._identity(other) == self._identity(file):
                    raise refusal(file, f"this file is also open as {other}: close one of them first")
        renamed = ((span._replace(file=self.name_of(span.file)), text) for span, text in edits)
        return list(dict.fromkeys(renamed))

    def text(self, file: str) -> str:
        """A file's text, from the editor or else from disk. It is empty if the file cannot be read."""
        try:
            content = self._read(file)
        except (OSError, ValueError):
            return ""
        return content if isinstance(content, str) else decode(content) or ""

    def _document(self, main: str) -> Document:
        if main not in self._documents:
            self._files_read[main] = set()
            read_file = reader_for(main, self._allow, partial(self._read_for, main))
            self._documents[main] = Document(self._main_text(main), main, self.dialect, read_file)
        elif main in self._stale:
            self._files_read[main].clear()
            self._documents[main].update(self._main_text(main))
        self._stale.discard(main)
        return self._documents[main]

    def _main_text(self, main: str) -> str:
        """Assembly that no listing names may be for another assembler, so nothing is said of it."""
        return "" if is_assembly_file(main) else self.text(main)

    def _read_for(self, main: str, file: str) -> bytes | str:
        self._files_read[main].add(file)
        return self._read(file)

    def _read(self, file: str) -> bytes | str:
        name = self.name_of(file)
        return self.texts[name] if name in self.texts else read_from_disk(file)

    def _main_files(self, file: str) -> list[str]:
        """The main file of each listing that a file is part of. If includes form a circle, one stands in."""
        closed = {
            path: names
            for path, (_, names) in self._on_disk.items()
            if names and self.name_of(path) not in self.texts
        }
        includes = {
            path: {*map(self.name_of, names)} for path, names in (closed | self._open_includes).items()
        }
        mains, seen, pending = [], {file}, [file]
        for current in pending:
            name = self.name_of(current)
            includers = [path for path, names in includes.items() if name in names]
            mains += [] if includers else [current]
            pending += [path for path in includers if path not in seen]
            seen.update(includers)
        return sorted(mains, key=lambda main: (main not in self.texts, main)) or [min(seen)]


def _folded(path: str) -> Path:
    """A name to compare files by when one may have gone. It errs on the side of a match."""
    return Path(os.path.realpath(path.replace("\0", "")).casefold())
