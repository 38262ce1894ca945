"""What the playground's worker holds: the editing tools, the player, and the making of downloads."""

import json
import re
from bisect import bisect_left
from collections.abc import Mapping
from functools import partial
from pathlib import Path

from zxbasic import formats
from zxbasic.errors import Diagnostic, Span
from zxbasic.formats.files import tape_name
from zxbasic.formats.folder import blocks_of
from zxbasic.formats.tape import tap_bytes
from zxbasic.frontends.web import project as projects
from zxbasic.frontends.web.game import Choices, Game, make_game
from zxbasic.frontends.web.player import Player
from zxbasic.frontends.web.project import Project
from zxbasic.frontends.web.saves import SaveFolder
from zxbasic.tools import editing


class Workbench:
    """Places in the text are given and taken as the editor counts them: in UTF-16, from the start."""

    def __init__(self, folder: str) -> None:
        self._folder = Path(folder)
        self.player: Player | None = None
        self._document = editing.Document()
        self._project: Project | None = None

    # Editing

    def check(self, project: Project) -> str:
        """The words and the mistakes. It is JSON, since that crosses to JavaScript much faster."""
        document, text = self._read(project), _Text(project["text"])
        words = [(*text.range(word.span), word.kind) for word in document.words(document.file)]
        return json.dumps(
            {"words": words, "marks": [self._mark(text, each) for each in document.diagnostics]}
        )

    def complete(self, project: Project, offset: int) -> dict[str, object]:
        document, text = self._read(project), _Text(project["text"])
        span, choices = editing.complete(document, editing.Place(document.file, *text.place(offset)))
        options = [{"label": each.text, "type": each.kind, "detail": each.detail} for each in choices]
        return {"from": text.range(span)[0], "options": options}

    def describe(self, project: Project, offset: int) -> str:
        """Markdown about the word at a place, or ""."""
        document = self._read(project)
        hover = editing.hover(document, editing.Place(document.file, *_Text(project["text"]).place(offset)))
        return hover.markdown if hover else ""

    def _read(self, project: Project) -> editing.Document:
        if project != self._project:
            self._project = None  # in case a picture needs a package, and this is asked again
            if self._document.file != projects.file_name(project):
                self._document = editing.Document(file=projects.file_name(project))
            self._document.read_file = partial(projects.read_file, project)
            self._document.update(project["text"])
            self._project = project
        return self._document

    def _mark(self, text: "_Text", mistake: Diagnostic) -> dict[str, object]:
        """A mistake in an included file is marked at the top of the listing."""
        is_here = mistake.span.file == self._document.file
        start, end = text.range(mistake.span) if is_here else (0, 0)
        message = (mistake.message if is_here else str(mistake)) + (
            f"\n{mistake.hint}" if mistake.hint else ""
        )
        mark: dict[str, object] = {"from": start, "to": end, "severity": mistake.severity, "message": message}
        if (fix := mistake.fix) and fix.span.file == self._document.file:
            mark["fix"] = {"title": fix.title, "range": text.range(fix.span), "text": fix.text}
        return mark

    # Files

    def open(self, project: Project, files: Mapping[str, bytes]) -> dict[str, object]:
        """Dropped files are "attached" if the listing names them all, and otherwise "opened" as a new one."""
        texts = [project["text"], *self._read_includes(project)]
        if all(any(projects.names(text, name) for text in texts) for name in files):
            return {"attached": projects.encoded(files)}
        return {"opened": projects.opened(files)}

    def _read_includes(self, project: Project) -> list[str]:
        return list(self._document.scan.files.values()) if project == self._project else []

    def start(self, project: Project, saved: Mapping[str, bytes]) -> None:
        self.player = Player(self._game(project, []), saved, self._folder / "tapes")

    def tape(self, project: Project) -> dict[str, object]:
        """The program, and then the files that it LOADs."""
        game, file = self._game(project, []), projects.file_name(project)
        data = tap_bytes(blocks_of(game.contents, tape_name(file), file)) + b"".join(game.tapes.values())
        is_snapshot = isinstance(game.contents, formats.Snapshot)
        return {"data": data, "warnings": ["Only the program and its variables were taken"] * is_snapshot}

    def page(self, project: Project, pyodide: Mapping[str, str]) -> dict[str, object]:
        from zxbasic.frontends.web.pages import game_page

        warnings: list[str] = []
        page = game_page(project["name"], self._game(project, warnings), pyodide)
        return {"data": page.encode(), "warnings": warnings}

    def _game(self, project: Project, warnings: list[str]) -> Game:
        files = {
            name: projects.read_file(project, name) for name in project["files"] if name != project["origin"]
        }
        beside = SaveFolder(self._folder / "beside", files)
        return make_game(projects.contents_of(project), str(beside.path), Choices(), warnings.append)


class _Text:
    """Converts between rows and columns and the editor's offsets, in which an emoji counts as two."""

    def __init__(self, text: str) -> None:
        self._page = editing.Page(text)
        self._wide = [found.start() for found in re.finditer("[\U00010000-\U0010ffff]", text)]

    def range(self, span: Span) -> tuple[int, int]:
        start, end = (index + bisect_left(self._wide, index) for index in self._page.range(span))
        return start, end

    def place(self, offset: int) -> tuple[int, int]:
        return self._page.place(
            offset - sum(index + count < offset for count, index in enumerate(self._wide))
        )
