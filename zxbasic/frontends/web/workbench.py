"""What the playground's worker holds. The page calls the methods of `Workbench`, and shows their answers."""

import json
import posixpath
import re
import time
from collections import Counter
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypedDict

from zxbasic import formats
from zxbasic.errors import FileError, Span, ZXBasicError
from zxbasic.formats.files import tape_name
from zxbasic.formats.folder import blocks_of
from zxbasic.formats.tape import catalogue
from zxbasic.formats.tape.tap import tap_bytes
from zxbasic.frontends.web import project as projects
from zxbasic.frontends.web import project_files, project_graphics, tape_programs
from zxbasic.frontends.web.editable_player import EditablePlayer, ScreenEdit, with_typed_lines
from zxbasic.frontends.web.game import Choices, Game, make_game, takes_rom
from zxbasic.frontends.web.player import Player, span_of_instruction
from zxbasic.frontends.web.project import Project
from zxbasic.frontends.web.project_text import EditorPlace, ProjectText
from zxbasic.frontends.web.saves import SaveFolder
from zxbasic.pictures import is_picture
from zxbasic.source.source_map import SourceMap, is_same_line
from zxbasic.tools import editing, manual

if TYPE_CHECKING:
    from zxbasic.tools.compile.compiler import CompiledTape


class CompilerChoices(TypedDict):
    """Those fields of `CompileOptions` that the page offers."""

    drop_delays: bool
    trust_code: bool


class StartOptions(TypedDict, total=False):
    """How the page has asked for a program to be run. The debugger's are as `DebuggedPlayer` takes them."""

    compiled: CompilerChoices
    breakpoints: list[tuple[str, int]]
    shown: tuple[bool, bool, Mapping[str, int]]
    steps: bool
    """Whether to stop before the first statement."""


_ASKED_FOR = ("9", "D", "H", "L")  # the reports that STOP and BREAK give


class Workbench:
    """A file is given by its key, which is "" for the main listing, and a cursor by its offset there."""

    def __init__(self, folder: str, clock: Callable[[], float] = time.perf_counter) -> None:
        self._folder, self._clock = Path(folder), clock
        self.player: Player | None = None
        self._last_read: ProjectText | None = None
        self._last_compiled: tuple[Project, CompilerChoices, CompiledTape] | None = None

    def _read(self, project: Project) -> ProjectText:
        last = self._last_read
        if last is None or last.project != project:
            self._last_read = None  # in case a picture needs a package, and this is asked again
            last = self._last_read = ProjectText({**project}, last)
        return last

    # Editing

    def check(self, project: Project, key: str) -> str:
        """A file's words, and every mistake. It is JSON, since that crosses to JavaScript much faster."""
        text = self._read(project)
        return json.dumps({"words": text.words(key), "marks": text.marks(key)})

    def complete(self, project: Project, key: str, offset: int) -> dict[str, object] | None:
        text = self._read(project)
        if not (cursor := text.cursor(key, offset)):
            return None
        span, choices = editing.complete(*cursor)
        options = [{"label": each.text, "type": each.kind, "detail": each.detail} for each in choices]
        place = text.place(span)
        return {"from": place["from"], "options": options} if place else None

    def describe(self, project: Project, key: str, offset: int) -> str:
        """Markdown about the word at a place, or ""."""
        cursor = self._read(project).cursor(key, offset)
        hover = editing.hover(*cursor) if cursor else None
        return hover.markdown if hover else ""

    def locate(self, project: Project, span: Mapping[str, Any]) -> EditorPlace | None:
        return self._read(project).place(Span(**span))

    def place_named_in(self, project: Project, message: str) -> EditorPlace | None:
        return self._read(project).place_named_in(message)

    def take_lines(self, project: Project, lines: list[ScreenEdit]) -> str | None:
        """The text with lines that were typed on the screen, or None if they do not fit into it."""
        return with_typed_lines(project, lines)

    # Running

    def start(
        self, project: Project, saved: Mapping[str, bytes], options: StartOptions | None = None
    ) -> None:
        options = options or {}
        game = self._game(project, [], options.get("compiled"))
        self.player = player = EditablePlayer(game, saved, self._folder / "tapes", project, self._clock)
        player.set_breakpoints(options.get("breakpoints", []))
        player.watch(*options.get("shown", (False, False, {})))
        if options.get("steps"):
            player.order("step")

    def explain(self, project: Project | None, ending: Mapping[str, Any]) -> dict[str, object]:
        """The manual's words for how a run ended, and the place of that in the project that was started."""
        if self.player and (crash := self.player.zx.crash):  # its message explains it
            span = span_of_instruction(self.player.zx, crash.address or 0)
            return {"markdown": "", "place": self._read(project).place(span) if project and span else None}
        code = ending["report"].partition(" ")[0]
        entry = manual.look_up(code, "128") if len(code) == 1 or code == "LOAD" else None
        span = self._span_of(project, ending) if project and code != "0" else None
        return {
            "markdown": entry.text.split("\n\n")[bool(entry.syntax)] if entry else "",
            "place": self._read(project).place(span) if project and span else None,
            "isQuiet": not ending.get("failed") and code != "9",
            "isHarmless": code in _ASKED_FOR,
        }

    def _span_of(self, project: Project, ending: Mapping[str, Any]) -> Span | None:
        """A tape's program has no source map, so its line is looked for in the listing."""
        if "span" in ending:
            return Span(**ending["span"])
        if not self.player:
            return None
        zx, scan = self.player.zx, self._read(project).main.scan
        found = re.search(r", (\d+):(\d+)$", ending["report"])
        line, statement = (int(found[1]), int(found[2])) if found else zx.position or (0, 0)
        written = scan.program_lines.get(line)
        if not (written and is_same_line(written.body or b"", zx.lines.get(line, b""))):
            return None
        location = SourceMap.of(scan).locate(line, statement)
        return location.span if location else None

    def _game(self, project: Project, warnings: list[str], compiled: CompilerChoices | None = None) -> Game:
        files = {
            name: projects.read_file(project, name) for name in project["files"] if name != project["origin"]
        }
        beside = SaveFolder(self._folder / "beside", files)
        game = make_game(projects.contents_of(project), str(beside.path), Choices(), warnings.append)
        return (
            game._replace(contents=formats.Tape(self._compiled(project, compiled).blocks, []))
            if compiled
            else game
        )

    # Compiling

    def compiler_remarks(self, project: Project, choices: CompilerChoices) -> list[dict[str, object]]:
        """The rows that `zxbasic compile` would print, each with any place that it names."""
        from zxbasic.tools.compile.report import describe_programs

        contents, remarks = projects.contents_of(project), list[dict[str, object]]()
        listings = [contents] if isinstance(contents, formats.Listing) else []
        for row in describe_programs(
            self._compiled(project, choices).programs, listings, projects.file_name(project)
        ):
            place = self.place_named_in(project, row.strip())
            remarks.append({"text": row.partition(": ")[2] if place else row.strip(), "place": place})
        return remarks

    def assembly(self, project: Project, choices: CompilerChoices) -> dict[str, object]:
        programs = self._compiled(project, choices).programs
        if not any(program.code for program in programs):
            raise ZXBasicError(f"There is no assembly, as {programs[-1].left[0].reason}.")
        return {"data": "\n".join(program.assembly for program in programs).encode(), "warnings": []}

    def _compiled(self, project: Project, choices: CompilerChoices) -> "CompiledTape":
        from zxbasic.tools.compile.compiler import CompileOptions
        from zxbasic.tools.compile.files import compile_contents

        if not self._last_compiled or self._last_compiled[:2] != (project, choices):
            contents, file = projects.contents_of(project), projects.file_name(project)
            self._last_compiled = (
                project,
                choices,
                compile_contents(contents, file, CompileOptions(**choices))[0],
            )
        return self._last_compiled[2]

    # A project's files

    def view(self, project: Project, key: str) -> dict[str, object]:
        """What a file's tab shows: its "text", or else a "summary" and the "programs" that it holds."""
        if (text := projects.text_of(project, key)) is not None:
            return {"text": text}
        data = projects.read_file(project, key)
        shown = {"summary": f"{len(data):,} bytes", "isPicture": is_picture(data), "programs": []}
        if tape := None if is_picture(data) else _tape_in(project, key):
            programs = [(each.number, each.describe()) for each in tape_programs.programs(tape)]
            return shown | {"summary": catalogue(tape.blocks), "programs": programs}
        if key != project["origin"] and not any(
            projects.names(each, posixpath.basename(key)) for each in projects.texts(project).values()
        ):
            ways = (
                f'#udg a "{key}", #font "{key}" or #screen "{key}"'
                if is_picture(data)
                else f'#code "{key}" 60000'
            )
            return shown | {"advice": f"To use it, put a row such as {ways} in a listing."}
        return shown

    def program_on_tape(self, project: Project, key: str, number: int) -> Project:
        tape = _tape_in(project, key) or formats.Tape([], [])
        file = next(each for each in tape_programs.programs(tape) if each.number == number)
        return project_files.program_on_tape(project, key, tape, file)

    def new_file(self, project: Project, name: str) -> dict[str, str]:
        key = projects.checked_name(project, _with_ending(name, ".bas"))
        return {"key": key, "directive": projects.directive_for(project, key)}

    def rename_file(self, project: Project, old: str, name: str) -> dict[str, object]:
        key = projects.checked_name(project, _with_ending(name, posixpath.splitext(old)[1]), old)
        return {"key": key, "texts": list(projects.texts_after_renaming(project, old, key).items())}

    def open(self, project: Project, files: Mapping[str, bytes]) -> dict[str, object]:
        """Dropped files are "attached" if the listings name them all, and otherwise "opened" as a new one."""
        texts = projects.texts(project).values()
        if all(any(projects.names(text, name) for text in texts) for name in files):
            return {"attached": self.attach(project, files)}
        opened, remarks = project_files.opened(files)
        return {"opened": opened, "remarks": remarks}

    def attach(self, project: Project, files: Mapping[str, bytes]) -> dict[str, str]:
        """Files as the project is to hold them. Raises FileError if a bad one would replace a good one."""
        namesakes = {posixpath.basename(key): key for key in sorted(project["files"], key=len, reverse=True)}
        replacing = {namesakes[name]: data for name, data in files.items() if name in namesakes}
        if replacing:
            self._check_replacements(project, replacing)
        new = {projects.checked_name(project, name): files[name] for name in files if name not in namesakes}
        return projects.encoded(replacing | new)

    def _check_replacements(self, project: Project, files: Mapping[str, bytes]) -> None:
        changed, texts = project.copy(), projects.texts(project).values()
        changed["files"] = project["files"] | projects.encoded(files)
        try:
            for key, data in files.items():
                if any(projects.is_only_loaded(text, key) for text in texts):
                    # Read it as LOAD will, which raises an error if it is bad.
                    formats.read_bytes(data, key, read_file=partial(projects.read_file, changed))
            old_errors = Counter(error.message for error in self._read(project).main.diagnostics)
            for error in self._read(changed).main.diagnostics:
                old_errors[error.message] -= 1
                is_new = error.severity == "error" and old_errors[error.message] < 0
                if is_new and projects.MISSING not in error.message:
                    raise FileError(str(error))
        except ZXBasicError as error:
            raise FileError(f"{error}\nThe program keeps its old {', '.join(files)}.") from None

    # Graphics

    def figures(self, project: Project) -> str:
        """Each graphic and character that can be drawn on, as JSON."""
        return json.dumps(project_graphics.figures(self._read(project)))

    def draw(self, project: Project, title: str, pixels: list[tuple[int, int, bool]]) -> dict[str, object]:
        return project_graphics.draw(self._read(project), title, pixels)

    def new_graphic(self, project: Project) -> dict[str, object]:
        return project_graphics.new_graphic(self._read(project))

    def new_font(self, project: Project) -> dict[str, object]:
        return project_graphics.new_font(project)

    # The manual

    def manual(self, query: str) -> str:
        """The entries that a search finds, as JSON. With no query, it is all of them."""
        return json.dumps([(each.section, each.title, each.text) for each in manual.search(query)])

    def guide(self) -> list[tuple[str, str]]:
        """The title and Markdown of each step of the first program."""
        return [(each.title, each.text) for each in manual.first_program()]

    def with_lesson(self, project: Project, steps: int) -> str:
        """The listing with the lines of the guide's first steps in their places, unless it has them."""
        main = self._read(project).main
        lesson = (row for step in manual.first_program()[:steps] for row in step.listing.splitlines())
        rows = main.file_text(main.file).text.splitlines()
        starts = {
            n: line.origin.row for n, line in main.scan.program_lines.items() if line.origin.file == main.file
        }
        for number, row in sorted(((int(row.split()[0]), row) for row in lesson), reverse=True):
            if number not in main.scan.program_lines:
                following = min((at for other, at in starts.items() if other > number), default=len(rows) + 1)
                rows.insert(following - 1, row)
                starts[number] = following
        return "".join(row + "\n" for row in rows)

    # Downloads

    def listing(self, project: Project) -> dict[str, object]:
        left_out = ", ".join(project["files"])
        warning = f"This is the main listing alone, without {left_out}. The zip has them all."
        return {
            "data": projects.read_file(project, projects.file_name(project)),
            "warnings": [warning] if left_out else [],
        }

    def zip(self, project: Project) -> dict[str, object]:
        """A program with a mistake can be downloaded too."""
        tape, warnings = None, []
        if project_files.needs_tape(project):
            try:
                tape = self._tape(self._game(project, []), project)
            except ZXBasicError as error:
                warnings.append(f"The zip has every file, but it will not run until this is mended:\n{error}")
        return {
            "data": project_files.zipped(project, self._read(project).paths(), tape),
            "warnings": warnings,
        }

    def tape(self, project: Project, compiled: CompilerChoices | None = None) -> dict[str, object]:
        game = self._game(project, [], compiled)
        warnings = ["Only the program and its variables were taken"] * isinstance(
            game.contents, formats.Snapshot
        )
        return {"data": self._tape(game, project), "warnings": warnings}

    def _tape(self, game: Game, project: Project) -> bytes:
        """The program, and then the files that it LOADs."""
        file = projects.file_name(project)
        return tap_bytes(blocks_of(game.contents, tape_name(file), file)) + b"".join(game.tapes.values())

    def page(
        self, project: Project, supplies: Mapping[str, str], compiled: CompilerChoices | None = None
    ) -> dict[str, object]:
        from zxbasic.frontends.web.pages import game_page

        warnings: list[str] = []
        game = self._game(project, warnings, compiled)
        page = game_page(project["name"], game, takes_rom(game, warnings.append), supplies)
        return {"data": page.encode(), "warnings": warnings}


def _with_ending(name: str, ending: str) -> str:
    return name if "." in name else name.strip() + ending


def _tape_in(project: Project, key: str) -> formats.Tape | None:
    if not key.lower().endswith(project_files.TAPE_ENDINGS):
        return None
    try:
        loaded = formats.read_bytes(projects.read_file(project, key), key, allow_damage=True)
    except ZXBasicError:
        return None
    return loaded if isinstance(loaded, formats.Tape) else None
