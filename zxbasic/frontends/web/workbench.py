"""What the playground's worker holds: the editing tools, the player, and the making of downloads."""

import json
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any, TypedDict

from zxbasic import formats
from zxbasic.errors import Diagnostic, FileError, Span, ZXBasicError
from zxbasic.formats.files import tape_name
from zxbasic.formats.folder import blocks_of
from zxbasic.formats.tape.tap import tap_bytes
from zxbasic.frontends.project.source_file import SourceFile
from zxbasic.frontends.web import project as projects
from zxbasic.frontends.web.game import Choices, Game, make_game, takes_rom
from zxbasic.frontends.web.player import Player, Update
from zxbasic.frontends.web.project import Project
from zxbasic.frontends.web.saves import SaveFolder
from zxbasic.source.lister import list_line, with_escapes_declared
from zxbasic.source.source_map import is_same_line
from zxbasic.spectrum import Result, Spectrum
from zxbasic.tools import editing


class ScreenEdit(TypedDict):
    """A line that has been stored or deleted on the screen. It is JSON, for the page to hold."""

    number: int
    old: str
    """The tokens that the line had before, in hexadecimal; or "" if it is a new line."""
    old_numbers: list[int]
    """The numbers of all the lines that the program had before."""
    text: str
    """The line as it could be typed again. For one that was deleted, that is just its number."""
    program: str
    """A listing of the Spectrum's whole program, afterwards."""
    is_another_program: bool
    """Whether NEW or LOAD had replaced the program since it was started, or since a line was last typed."""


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

    def take_lines(self, project: Project, lines: list[ScreenEdit]) -> str | None:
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

    def page(self, project: Project, supplies: Mapping[str, str]) -> dict[str, object]:
        from zxbasic.frontends.web.pages import game_page

        warnings: list[str] = []
        game = self._game(project, warnings)
        page = game_page(project["name"], game, takes_rom(game, warnings.append), supplies)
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


class EditablePlayer(Player):
    """A player whose updates also tell of each `ScreenEdit`."""

    _known: dict[int, bytes] | None = None  # the lines at the start, or after the last one was typed
    _before: dict[int, bytes] | None = None  # the lines as they were when the present typing began
    _typed: ScreenEdit | None = None

    def tick(self) -> Update:
        if self._known is None:
            self._known = self.zx.lines
        update = super().tick()
        typed, self._typed = self._typed, None
        return update | {"typed": typed} if typed else update

    def _command_line(self, max_seconds: float) -> Result | None:
        before = self.zx.lines if self._before is None else self._before
        result = super()._command_line(max_seconds)
        self._before = before if result is None and self.zx.editing else None
        if result is None and not self.zx.editing:
            self._note_change(before, self.zx.lines)
        return result

    def _note_change(self, before: dict[int, bytes], after: dict[int, bytes]) -> None:
        for number in {number for number, _ in before.items() ^ after.items()}:
            known, self._known = self._known or {}, after
            left = sum(is_same_line(body, before.get(line, b"")) for line, body in known.items())
            is_another_program = 2 * left < len(known)
            assets = "" if is_another_program else self.zx.assets.directives(".")
            self._typed = ScreenEdit(
                number=number,
                old=before.get(number, b"").hex(),
                old_numbers=list(before),
                text=list_line(number, after[number]) if number in after else str(number),
                program=assets + with_escapes_declared(self.zx.listing()),
                is_another_program=is_another_program,
            )


def with_typed_lines(project: Project, lines: list[ScreenEdit]) -> str | None:
    """The project's text with these lines in it, and its comments and layout as they were.

    It is None if a line cannot go there, or its number does not mean there what it does on the Spectrum.
    """
    text, file, read_file = project["text"], projects.file_name(project), partial(projects.read_file, project)
    try:
        zx = Spectrum()
        zx.load_contents(listing := formats.read_listing(text, file, read_file=read_file))
        has_own_numbers = all(line.digits for line in listing.source_map.lines.values())
        for line in lines:
            if (
                line["is_another_program"]
                or not is_same_line(zx.lines.get(line["number"], b""), bytes.fromhex(line["old"]))
                or not (has_own_numbers or list(zx.lines) == line["old_numbers"])
            ):
                return None
            zx.enter(line["text"])
        if not listing.program:
            return (text and text.removesuffix("\n") + "\n") + zx.listing()
        return SourceFile(text, listing.source_map, None).edited(zx, Path(file), read_file)
    except ZXBasicError:
        return None
