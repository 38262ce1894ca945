"""The playground's player, and how a line that is typed on its screen goes back into the listing."""

from functools import partial
from pathlib import Path
from typing import TypedDict

from zxbasic import formats
from zxbasic.errors import ZXBasicError
from zxbasic.frontends.project.source_file import SourceFile
from zxbasic.frontends.web import project as projects
from zxbasic.frontends.web.debugged_player import DebuggedPlayer
from zxbasic.frontends.web.player import Update
from zxbasic.frontends.web.project import Project
from zxbasic.source.lister import list_line, with_escapes_declared
from zxbasic.source.source_map import is_same_line
from zxbasic.spectrum import Result, Spectrum

_LONGEST_BEEP = 11  # seconds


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


class EditablePlayer(DebuggedPlayer):
    """A player whose updates also tell of each `ScreenEdit`, and whose BREAK does not wait for a BEEP."""

    _known: dict[int, bytes] | None = None  # the lines at the start, or after the last one was typed
    _before: dict[int, bytes] | None = None  # the lines as they were when the present typing began
    _typed: ScreenEdit | None = None
    _hurry_until = 0.0  # on the Spectrum's clock

    def press_break(self) -> None:
        """The ROM does not look at BREAK until a BEEP has ended, so the rest of it is run at full speed."""
        super().press_break()
        self._hurry_until = self.zx.seconds + _LONGEST_BEEP

    def tick(self) -> Update:
        if self._known is None:
            self._known = self.zx.lines
        if self._state != "running":
            self._hurry_until = 0.0
        self._pace.is_fast_forwarding = self.zx.seconds < self._hurry_until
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
