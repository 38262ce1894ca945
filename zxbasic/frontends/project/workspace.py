"""The program that is being edited: the file that it came from, and the draft of its unsaved lines."""

import os
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

from zxbasic.errors import FileError, printable, refusal
from zxbasic.formats import Listing, Tape, program_of, read_bytes, tap_bytes
from zxbasic.formats.conversion import assets_out_of_reach
from zxbasic.formats.files import LISTING_ENDINGS, read_data, tape_name
from zxbasic.formats.loader import listing_blocks
from zxbasic.frontends.project.drafts import Draft, free_drafts, is_piped, state_folders
from zxbasic.frontends.project.quick_saves import first_free
from zxbasic.frontends.project.source_file import CannotKeepSource, SourceFile, plain_listing
from zxbasic.language.lines import split_program
from zxbasic.source.assets import NO_ASSETS
from zxbasic.source.encoding import decode
from zxbasic.source.includes import read_from_disk
from zxbasic.source.source_map import SourceMap
from zxbasic.spectrum import Spectrum
from zxbasic.sysvars import PROG, VARS
from zxbasic.writing import write_outputs


class SaveRefused(FileError):
    """Saving would lose what a file holds."""


class IncludeChanged(SaveRefused):
    """An edit belongs in an included file that something else has changed. Nothing overrules this."""


class ProgramWorkspace:
    """Ties a machine's program to its file. Edits go into a draft, which saving removes.

    Call `note_edit` after lines are typed, `note_run` after BASIC has run, and `close` at the end.
    """

    path: Path | None
    """The listing that was last opened or saved, if the program is still that one."""
    _source: SourceFile | None  # its text, as it was opened
    _on_disk: bytes  # what it held when it was last read or written
    _includes_opened: dict[str, bytes]  # what each included file held when the listing was opened
    _includes_on_disk: dict[str, bytes]  # and when it was last read or written
    _saved: Listing  # the program as it was then

    def __init__(self, zx: Spectrum, drafts: Path | None = None, dialect: str | None = None) -> None:
        self._zx, self._dialect = zx, dialect
        self._folders = [drafts] if drafts else [folder / "drafts" for folder in state_folders()]
        self.on_draft_left: Callable[[Path], object] = lambda path: None
        """Called with a draft's path when its program is replaced, or closed, without being saved."""
        self.is_piped = False
        """Whether the lines come through a pipe, and not from a keyboard."""
        self._draft: Draft | None = None
        self._start_afresh()

    @property
    def is_empty(self) -> bool:
        return not self._program()

    @property
    def has_changed(self) -> bool:
        """Whether the program differs from what `note_edit` or `note_run` last saw."""
        return self._program() != self._last_seen

    def close(self) -> None:
        """Leave the draft, if there is one, for someone to recover."""
        draft, self._draft = self._draft, None
        if not draft:
            return
        if self.is_piped and not self._holds_typed_lines:
            draft.release_as_piped()
        else:
            draft.release()
        if os.path.exists(draft.path):
            self.on_draft_left(draft.path)

    def open(self, path: Path, program: int | None = None, is_draft: bool = False) -> None:
        """Load a file into the machine. Raises FileError or ListingError."""
        data = read_data(path)
        if is_draft:  # the lister wrote it, and named only assets that the program had been allowed to read
            loaded = read_bytes(data, str(path), "zmakebas", read_file=read_from_disk)
        else:
            loaded = read_bytes(data, str(path), self._dialect, program, allow=self._zx.allow)
        before = self._program()
        self._zx.load_contents(loaded, str(path))
        if isinstance(loaded, Listing):
            if self._program() != loaded.program:
                raise FileError(printable(f"{path} is too large for the Spectrum's memory"))
            self._start_afresh(loaded)
            self._take_file(path, data, loaded.source_map)
        elif self._program() != before:
            self._start_afresh(program_of(loaded) if isinstance(loaded, Tape) else None)

    def adopt(self, path: Path) -> None:
        """Take note of a file that someone else has just loaded into the machine."""
        if path.suffix.lower() in LISTING_ENDINGS and os.path.isfile(path):
            with suppress(FileError):
                self._take_file(path, read_data(path), self._zx.source_map)

    @property
    def has_typed_drafts(self) -> bool:
        """Whether there are drafts of lines that were typed, and not piped in."""
        return not all(map(is_piped, self.drafts()))

    def drafts(self) -> list[Path]:
        """The drafts that can be recovered, the latest first."""
        own = self._draft and self._draft.path
        return [path for path in free_drafts(self._folders) if path != own]

    def recover(self, path: Path) -> None:
        """Open a draft as a program with no file. Raises FileError if someone else is editing it."""
        draft = Draft(path)
        try:
            self.open(path, is_draft=True)
            self.path = self._source = None
            self._saved = self._saved._replace(program=b"")
            if is_piped(path):  # under that name it would be deleted as newer ones arrive
                self._write_draft()
                draft.discard()
            else:
                self._draft, self._holds_typed_lines = draft, True
        finally:
            if self._draft is not draft:
                draft.release()

    def postpone_draft(self) -> None:
        """Note typed lines without writing the draft, so that `note_run` does not take them for a LOAD."""
        self._last_seen = self._program()

    def note_edit(self) -> None:
        """Bring the draft up to date. Raises FileError if it cannot be written."""
        self._last_seen = program = self._program()
        if not program:
            self._zx.autostart = None
            self._start_afresh()  # deleting every line may have been a slip, so the draft stays
        elif program == self._saved.program:
            self._discard_draft()
        else:
            self._write_draft()

    def note_run(self) -> bool:
        """Notice whether BASIC has replaced the program, as NEW and LOAD do, and say whether it has."""
        before, self._last_seen = self._last_seen, self._program()
        if not _is_another_program(before, self._last_seen):
            return False
        self._zx.autostart, self._zx.assets = None, NO_ASSETS
        self._start_afresh()
        return True

    def note_renumbering(self, new_numbers: Mapping[int, int]) -> None:
        paces = {new_numbers[line]: rate for line, rate in self._saved.paces.items() if line in new_numbers}
        self._saved = self._saved._replace(paces=paces)
        if self._source:
            self._source.note_renumbering(new_numbers)

    def save(self, path: Path, replace: bool = False) -> str:
        """Write a listing or a tape, and return a message that says so. Raises FileError.

        Without `replace`, SaveRefused is raised in place of losing anything that the file holds. Saving a
        listing to its own file also writes the included files that have edits: all of them, or none.
        """
        target = Path(os.path.realpath(path))
        is_own = self.path is not None and target == Path(os.path.realpath(self.path))
        data, includes, loss = self._contents(path, is_own)
        self._check_unchanged(includes)
        if includes and self._is_text_on_disk(data):
            return self._save_includes_only(includes)
        existing = read_data(target) if os.path.isfile(target) else None
        is_expected = is_own and existing == self._on_disk
        if existing not in (None, data) and not replace:
            if not is_expected:
                cause = "has changed since it was opened" if is_own else "already exists"
                raise SaveRefused(printable(f"{path} {cause}"))
            if loss:
                raise SaveRefused(printable(f"{path} would lose its comments and directives: {loss}"))
        is_listing = path.suffix.lower() != ".tap"
        is_flattened = is_listing and self._source is not None and loss is not None
        is_recoded = is_expected and not self._is_text_on_disk(self._on_disk)
        loses_text = existing not in (None, b"", data) and (is_flattened or is_recoded or not is_expected)
        write_outputs({**includes, str(path): data})
        self._includes_on_disk |= includes
        self._saved = self.current()
        if is_listing:
            self.path, self._on_disk = path, data
        if is_flattened:
            self._source = None
        self._discard_draft()
        as_plain = f" as a plain listing, without comments or directives: {loss}" if loss else ""
        as_plain = as_plain or " in plain UTF-8" * is_recoded
        needs = assets_out_of_reach(self._saved, path.parent, self._zx.allow) if is_listing else ()
        backup = " The old one is beside it, as a backup." * loses_text
        return "\n".join(
            [f"Saved {path}{as_plain}.{backup}", *(f"Saved {file}." for file in includes), *needs]
        )

    def _is_text_on_disk(self, data: bytes) -> bool:
        """Whether the file's text, as last read or written, is these bytes in plain UTF-8."""
        return (decode(self._on_disk) or "").encode() == data

    def _check_unchanged(self, includes: Mapping[str, bytes]) -> None:
        for file in includes:
            if not os.path.isfile(file) or read_data(file) != self._includes_on_disk[file]:
                raise IncludeChanged(
                    printable(f"{file} has changed since it was opened, so nothing was saved")
                )

    def _save_includes_only(self, includes: Mapping[str, bytes]) -> str:
        write_outputs(includes)
        self._includes_on_disk |= includes
        self._saved = self.current()
        self._discard_draft()
        return "\n".join(f"Saved {file}." for file in includes)

    def save_without_asking(self) -> str:
        """Save to the program's own file, or if that cannot be, to a new one. Returns a message."""
        why = ""
        if self.path:
            try:
                return self.save(self.path)
            except SaveRefused as refused:
                why = f" {refused}."
        base = self.path.with_suffix("") if self.path else "zxbasic"
        return self.save(first_free(base, ".bas")) + why

    def _take_file(self, path: Path, data: bytes, source_map: SourceMap) -> None:
        """Only a listing that is the file itself can be saved back, and not one from inside a zip."""
        if source_map.files and (text := decode(data)) is not None:
            self.path, self._on_disk = path, data
            files = {line.origin.file for line in source_map.lines.values()} - {source_map.files[0]}
            self._includes_opened = {file: read_data(file) for file in sorted(files) if os.path.isfile(file)}
            self._includes_on_disk = dict(self._includes_opened)
            includes = {file: decode(held) or "" for file, held in self._includes_opened.items()}
            self._source = SourceFile(text, source_map, self._dialect, includes)

    def _start_afresh(self, opened: Listing | None = None) -> None:
        """The machine holds a different program. The variables of an `opened` one are saved with it."""
        self.close()
        self.path = None
        self._source = None
        self._on_disk = b""
        self._includes_opened, self._includes_on_disk = {}, {}
        self._last_seen = self._program()
        self._saved = opened or Listing(self._last_seen, b"", None, [])
        self._holds_typed_lines = False  # whether the draft was recovered from a person's

    def _contents(self, path: Path, is_own: bool) -> tuple[bytes, dict[str, bytes], str | None]:
        """The bytes to save, and those of each included file that must change.

        With them comes None, or else why the listing's own text could not be used. That reason is empty if
        the text held nothing worth a warning.
        """
        current = self.current()
        if not current.program:
            raise FileError("there is no program to save")
        if path.suffix.lower() == ".tap":
            return tap_bytes(listing_blocks(current, tape_name(path))), {}, None
        if path.suffix.lower() not in LISTING_ENDINGS and path != self.path:
            raise refusal(path, "the name must end in .bas or .tap")
        loss = None
        if self._source:
            try:
                text, edited = self._source.edited_files(self._zx, path)
                wanted = self._includes_opened | {file: text.encode() for file, text in edited.items()}
                includes = {
                    file: data for file, data in wanted.items() if data != self._includes_on_disk[file]
                }
                if includes and not is_own:  # the listing that was opened must stay as it is
                    raise CannotKeepSource(f"an edit is to the included file {min(includes)}")
                return text.encode(), includes, None
            except CannotKeepSource as error:
                loss = str(error) if self._source.has_more_than_lines else ""
        return plain_listing(self._zx, current, path.parent).encode(), {}, loss

    def current(self) -> Listing:
        """The program as it would be saved now."""
        zx = self._zx
        return self._saved._replace(program=self._program(), autostart=zx.autostart, assets=zx.assets)

    def _program(self) -> bytes:
        memory = self._zx.memory
        start, end = (memory[pointer] + 256 * memory[pointer + 1] for pointer in (PROG, VARS))
        return bytes(memory[start:end])

    def _write_draft(self) -> None:
        self._draft = self._draft or Draft.new(self._folders[0], self.path.stem if self.path else "untitled")
        self._draft.write(plain_listing(self._zx, self.current(), folder=None).encode())

    def _discard_draft(self) -> None:
        if self._draft:
            self._draft.discard()
        self._draft = None


def _is_another_program(before: bytes, after: bytes) -> bool:
    """After NEW or LOAD, hardly a line of a program is left; after MERGE or a POKE, most of them are."""
    if before == after:
        return False
    old, new = ({(number, body) for _, number, body in split_program(area)} for area in (before, after))
    return 2 * len(old & new) < len(old)
