"""What the playground's worker holds: the editing tools, the player, and the making of downloads."""

import json
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from zxbasic import formats
from zxbasic.errors import Diagnostic, FileError, Span, ZXBasicError
from zxbasic.formats.files import tape_name
from zxbasic.formats.folder import blocks_of
from zxbasic.formats.tape.tap import tap_bytes
from zxbasic.frontends.web import project as projects
from zxbasic.frontends.web.game import Choices, Game, make_game
from zxbasic.frontends.web.player import Player
from zxbasic.frontends.web.project import Project
from zxbasic.frontends.web.saves import SaveFolder
from zxbasic.frontends.web.typed_lines import EditablePlayer, TypedLine, with_typed_lines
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

    def locate(self, project: Project, span: Mapping[str, Any]) -> list[int]:
        """The start and end of a report's statement, or nothing if that is not in the listing's own text."""
        is_here = span["file"] == projects.file_name(project)
        return list(_Text(project["text"]).range(Span(**span))) if is_here else []

    def take_lines(self, project: Project, lines: list[TypedLine]) -> str | None:
        """The text with lines that were typed on the screen, or None if they do not fit into it."""
        return with_typed_lines(project, lines)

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
            self._check_replacements(project, texts, files)
            return {"attached": projects.encoded(files)}
        return {"opened": projects.opened(files)}

    def _check_replacements(self, project: Project, texts: list[str], files: Mapping[str, bytes]) -> None:
        """Raises FileError if a file would take the place of one that the project has, and is not usable."""
        replaced = [name for name in files if name in project["files"]]
        if not replaced:
            return
        changed = project.copy()
        changed["files"] = project["files"] | projects.encoded(files)
        try:
            for name in replaced:
                if not any(projects.is_in_directive(text, name) for text in texts):  # then LOAD reads it
                    formats.read_bytes(files[name], name, read_file=partial(projects.read_file, changed))
            old_errors = Counter(error.message for error in self._errors(project))
            for error in self._errors(changed):
                old_errors[error.message] -= 1
                if old_errors[error.message] < 0 and projects.MISSING not in error.message:
                    raise FileError(str(error))
        except ZXBasicError as error:
            raise FileError(f"{error}\nThe program keeps its old {', '.join(replaced)}.") from None

    def _errors(self, project: Project) -> list[Diagnostic]:
        return [each for each in self._read(project).diagnostics if each.severity == "error"]

    def _read_includes(self, project: Project) -> list[str]:
        try:
            return list(self._read(project).scan.files.values())
        except ModuleNotFoundError:  # a picture that cannot be read must not stop another program opening
            return []

    def start(self, project: Project, saved: Mapping[str, bytes]) -> None:
        self.player = EditablePlayer(self._game(project, []), saved, self._folder / "tapes")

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
        self._page = editing.FileText(text)
        self._wide = [found.start() for found in re.finditer("[\U00010000-\U0010ffff]", text)]

    def range(self, span: Span) -> tuple[int, int]:
        start, end = (index + bisect_left(self._wide, index) for index in self._page.range(span))
        return start, end

    def place(self, offset: int) -> tuple[int, int]:
        return self._page.place(
            offset - sum(index + count < offset for count, index in enumerate(self._wide))
        )
