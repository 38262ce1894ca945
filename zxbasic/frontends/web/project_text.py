"""The editing tools' reading of a project, with places as the page's editor counts them."""

import re
from bisect import bisect_left
from functools import partial
from typing import TypedDict

from zxbasic.errors import Diagnostic, Span
from zxbasic.frontends.web import project as projects
from zxbasic.frontends.web.project import MAIN, Project
from zxbasic.source.source_map import SourceMap
from zxbasic.tools import editing

EditorPlace = TypedDict("EditorPlace", {"file": str, "row": int, "from": int, "to": int})
"""Some text in the file with this key. It is counted in UTF-16, from the start of the file."""


class ProjectText:
    """Reads one version of a project. It takes over the last one's documents, which cache their lines."""

    def __init__(self, project: Project, last: "ProjectText | None" = None) -> None:
        self.project = project
        self._texts = projects.texts(project)
        self._offsets: dict[str, _Offsets] = {}
        self._unused: dict[str, editing.Document] = last._unused | last._documents if last else {}
        self._documents: dict[str, editing.Document] = {}
        self.main = self._read(MAIN)

    def _read(self, key: str) -> editing.Document:
        file = key or projects.file_name(self.project)
        document = self._unused.pop(key, None)
        if document is None or document.file != file:
            document = editing.Document(file=file)
        document.read_file = partial(projects.read_file, self.project)
        document.update(self._texts.get(key, ""))
        self._documents[key] = document
        return document

    def document_for(self, key: str) -> tuple[editing.Document, str] | None:
        """The listing that a file is part of, and the file's path there.

        A .bas file that the main one does not include, such as a part that it LOADs, is a listing of its own.
        """
        for document in self._documents.values():
            for path in document.scan.files:
                if projects.key_of(self.project, path) == key:
                    return document, path
        return (self._read(key), key) if key.lower().endswith(".bas") and key in self._texts else None

    def paths(self) -> list[str]:
        """The path of every file that one of the listings uses."""
        for key in self._texts:
            self.document_for(key)
        scans = [document.scan for document in self._documents.values()]
        return [path for scan in scans for path in SourceMap.of(scan).files]

    def cursor(self, key: str, offset: int) -> tuple[editing.Document, editing.Place] | None:
        found = self.document_for(key)
        return found and (found[0], editing.Place(found[1], *self._offsets_in(key).place(offset)))

    def place(self, span: Span) -> EditorPlace | None:
        key = projects.key_of(self.project, span.file)
        if key is None or key not in self._texts:
            return None
        start, end = self._offsets_in(key).range(span)
        return {"file": key, "row": span.row, "from": start, "to": end}

    def words(self, key: str) -> list[tuple[int, int, str]]:
        """The start, the end and the kind of each word in a file."""
        found, offsets = self.document_for(key), self._offsets_in(key)
        return [(*offsets.range(word.span), word.kind) for word in found[0].words(found[1])] if found else []

    def marks(self, key: str) -> list[dict[str, object]]:
        """The mistakes in all the program's files, and in this one if it is a listing of its own."""
        found = self.document_for(key)
        documents = dict.fromkeys([self.main, found[0] if found else self.main])
        return [self._mark(mistake) for document in documents for mistake in document.diagnostics]

    def _mark(self, mistake: Diagnostic) -> dict[str, object]:
        place = self.place(mistake.span) or {"file": MAIN, "row": 1, "from": 0, "to": 0}
        message = mistake.message + (f"\n{mistake.hint}" if mistake.hint else "")
        mark: dict[str, object] = {**place, "severity": mistake.severity, "message": message}
        if (fix := mistake.fix) and fix.span.file == mistake.span.file and (at := self.place(fix.span)):
            mark["fix"] = {"title": fix.title, "range": (at["from"], at["to"]), "text": fix.text}
        return mark

    def place_named_in(self, message: str) -> EditorPlace | None:
        """The place that a message gives, as "file.bas:12:" or as "line 30"."""
        for path in (*self.main.scan.files, *self._texts):
            if path and (found := re.search(rf"(?<![\w.-]){re.escape(path)}:(\d+):(\d*)", message)):
                return self.place(Span(path, int(found[1]), int(found[2] or 1)))
        found = re.match(r"lines? (\d+)", message)
        line = self.main.scan.program_lines.get(int(found[1])) if found else None
        return self.place(line.origin.whole_rows) if line else None

    def _offsets_in(self, key: str) -> "_Offsets":
        if key not in self._offsets:
            self._offsets[key] = _Offsets(self._texts.get(key, ""))
        return self._offsets[key]


class _Offsets:
    """Converts between rows and columns and the editor's offsets, in which an emoji counts as two."""

    def __init__(self, text: str) -> None:
        self._page = editing.FileText(text)
        self._wide = [found.start() for found in re.finditer("[\U00010000-\U0010ffff]", text)]

    def range(self, span: Span) -> tuple[int, int]:
        start, end = (index + bisect_left(self._wide, index) for index in self._page.range(span))
        return start, end

    def place(self, offset: int) -> tuple[int, int]:
        return self._page.place(
            offset - sum(index + count < offset for count, index in enumerate(self._wide))
        )
