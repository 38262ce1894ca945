"""The program's file, and the drafts that keep its unsaved lines safe."""

import os
import time
from contextlib import suppress
from pathlib import Path

from zxbasic.errors import FileError, printable, refusal
from zxbasic.formats import Listing, Tape, list_program, program_blocks, program_of, read_bytes, tap_bytes
from zxbasic.formats.files import LISTING_ENDINGS, read_data, tape_name
from zxbasic.machine.sysvars import PROG, VARS
from zxbasic.spectrum import Spectrum
from zxbasic.writing import write_safely


def state_folder() -> Path:
    """Where history and drafts are kept."""
    chosen = os.environ.get("XDG_STATE_HOME") or os.environ.get("LOCALAPPDATA")
    return Path(chosen or os.path.expanduser("~/.local/state")) / "zxbasic"


class Workspace:
    """Each edit is written to a draft at once, so no way of leaving can lose it. Saving removes the draft."""

    def __init__(self, zx: Spectrum, drafts: Path, dialect: str | None = None) -> None:
        self._zx, self._drafts, self._dialect = zx, drafts, dialect
        self.start_afresh()

    def start_afresh(self) -> None:
        """The program is a different one now. The last one's draft stays where it is."""
        self.path: Path | None = None
        self.draft: Path | None = None
        self._on_disk = b""  # what `path` held when it was last read or written
        self._saved = Listing(self._program(), b"", None, [])
        self.autostart: int | None = None

    def open(self, path: Path) -> None:
        data = read_data(path)
        loaded = read_bytes(data, str(path), self._dialect)
        before = self._program()
        self._zx.load_bytes(data, str(path), self._dialect)
        if self._program() != before:
            self.start_afresh()
            if isinstance(loaded, Tape):
                self._adopt(program_of(loaded))
        if isinstance(loaded, Listing):
            if self._program() != loaded.program:
                raise FileError(printable(f"{path} is too large for the Spectrum's memory"))
            self.start_afresh()
            self._adopt(loaded)
            self.path, self._on_disk = path, data

    def _adopt(self, listing: Listing) -> None:
        """Its variables and its autostart line are saved again with the program."""
        self._saved, self.autostart = listing, listing.autostart

    def drafts(self) -> list[Path]:
        """Those of earlier programs, the latest first."""
        with suppress(OSError):
            found = (path for path in self._drafts.glob("*.bas") if path != self.draft)
            return sorted(found, key=lambda path: (path.stat().st_mtime_ns, path), reverse=True)
        return []

    def recover(self, draft: Path) -> None:
        self.open(draft)
        self.path, self.draft, self._saved = None, draft, self._saved._replace(program=b"")

    def note_edit(self) -> None:
        """Bring the draft up to date. Raises FileError if it cannot be written."""
        program = self._program()
        if not program:
            self.start_afresh()  # every line was deleted, which may have been a slip
        elif program == self._saved.program:
            self._drop_draft()
        else:
            self._write_draft()

    def save(self, path: Path, replace: bool = False) -> bool:
        """Write a listing or a tape, and say whether a backup was made. Raises FileError."""
        data = self._contents(path)
        target = Path(os.path.realpath(path))
        existing = read_data(target) if os.path.isfile(target) else None
        is_own = self.path is not None and target == Path(os.path.realpath(self.path))
        if existing not in (None, data) and not replace and not (is_own and existing == self._on_disk):
            cause = "has changed since it was opened" if is_own else "already exists"
            raise FileError(printable(f"{path} {cause}: .save! replaces it, and keeps a backup"))
        # A listing that was written elsewhere may have comments, labels or a layout that would be lost.
        backup = existing not in (None, data, _text(self._saved) if is_own else None)
        write_safely(target, data, backup)
        self._saved = self._current()
        if path.suffix.lower() != ".tap":
            self.path, self._on_disk = path, data
        self._drop_draft()
        return backup

    def _contents(self, path: Path) -> bytes:
        program, variables, autostart, _ = current = self._current()
        if not program:
            raise FileError("there is no program to save")
        if path.suffix.lower() == ".tap":
            return tap_bytes(program_blocks(tape_name(path), program, variables, autostart))
        if path.suffix.lower() in LISTING_ENDINGS or path == self.path:
            return _text(current)
        raise refusal(path, "the name must end in .bas or .tap")

    def _current(self) -> Listing:
        return self._saved._replace(program=self._program(), autostart=self.autostart)

    def _program(self) -> bytes:
        memory = self._zx.memory
        start, end = (memory[pointer] + 256 * memory[pointer + 1] for pointer in (PROG, VARS))
        return bytes(memory[start:end])

    def _write_draft(self) -> None:
        with suppress(OSError):  # writing the file will say what is wrong
            self._drafts.mkdir(parents=True, exist_ok=True)
        stem = self.path.stem[:40] if self.path else "untitled"
        draft = (
            self.draft or self._drafts / f"{stem}-{time.strftime('%Y%m%d-%H%M%S')}-{os.urandom(2).hex()}.bas"
        )
        write_safely(draft, _text(self._current()), backup=False)
        self.draft = draft

    def _drop_draft(self) -> None:
        if self.draft:
            with suppress(OSError):
                self.draft.unlink()
        self.draft = None


def _text(listing: Listing) -> bytes:
    return list_program(listing.program, listing.autostart, listing.variables).encode()
