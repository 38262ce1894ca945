"""A folder as a tape recorder: the files that SAVE writes and LOAD looks for."""

import os
import re
from collections.abc import Container, Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, TypeAlias

from zxbasic.errors import ZXBasicError, notify, refusal
from zxbasic.formats.files import (
    ENDINGS,
    Loaded,
    Screen,
    bytes_as_tape,
    program_of,
    read,
    read_bytes,
    read_data,
)
from zxbasic.formats.loader import listing_blocks
from zxbasic.formats.tape import CODE, NAME_LENGTH, PROGRAM, UNUSED, Header, Tape, data_block
from zxbasic.formats.tape.tap import is_tap, tap_bytes
from zxbasic.language.charset import encode, to_unicode
from zxbasic.source.allowed import Allowed, NotAllowed, allowed_folders, check_allowed
from zxbasic.source.assets import NO_ASSETS, SCREEN_ADDRESS, SCREEN_SIZE
from zxbasic.source.includes import LARGEST_FILE
from zxbasic.source.listing import Listing
from zxbasic.writing import update_safely

_PLAIN_BYTES = ".bin"  # the one kind of file that is loaded whatever it holds, and only by its full name
_LOADABLE = (*(ending for ending in ENDINGS if ending not in (".z80", ".sna", ".szx")), _PLAIN_BYTES)
_WINDOWS_DEVICES = r"con|prn|aux|nul|com[0-9]|lpt[0-9]"

Identity: TypeAlias = tuple[int, bytes, int]


def file_name(tape_name: bytes) -> str:
    """A stem for a file, safe on any system: it has no separator, and names no device or hidden file."""
    text = "".join(map(to_unicode, tape_name[:NAME_LENGTH])).strip()
    stem = re.sub(r"[^A-Za-z0-9 _.,+=#&'()!@$-]|^[-.]|\.$", "_", text)
    is_device = re.fullmatch(_WINDOWS_DEVICES, stem.partition(".")[0].strip(), re.I)
    return "_" + stem if is_device or not stem else stem


def blocks_of(loaded: Loaded, name: bytes, file: str) -> list[bytes]:
    """Anything that `read` gives, as blocks. A tape keeps its own names."""
    if isinstance(loaded, Tape):
        return list(loaded.blocks)
    if isinstance(loaded, Screen):
        return [
            Header(CODE, name, len(loaded.data), SCREEN_ADDRESS, UNUSED).block(),
            data_block(loaded.data),
        ]
    return listing_blocks(program_of(loaded, file), name)


class FoundTape(NamedTuple):
    file: str
    blocks: list[bytes]
    sources: tuple[str, ...] = ()  # of a listing: all the files that it is made of


class TapeFolder:
    """A folder that stands for a tape recorder: SAVE "name" writes to name.tap.

    Names that differ only in case, or in characters that a file's name cannot hold, share one tape, on
    which their headers tell them apart. So a folder means the same on every system.

    Nothing outside the folder is read, through a link or for a listing, unless it is in one of `allow`.
    """

    def __init__(self, path: str | os.PathLike[str], allow: Allowed = ()) -> None:
        self._path, self._allow = Path(path), allowed_folders(allow)
        self._files: dict[bytes, list[str]] = {}  # by each name, in lower case, that LOAD knows them by
        self._listed: set[str] = set()
        self._listed_at: int | None = None  # the folder's time of last change, when it was listed
        self.begin_run()

    def begin_run(self) -> None:
        """Start a new run, whose SAVEs keep the tapes as they are now among the backups."""
        self._writer = object()

    def save(self, header: Header, data: bytes, just_saved: Container[Identity] = ()) -> Path:
        """Put a file on the tape of its name, as `tap_with_file` does, and return that. Raises FileError."""
        self._list_if_changed()
        path = self._tape_for(header.name)

        def change() -> bytes:
            old = read_data(path) if path.is_file() and not self._leads_outside(path) else b""
            new = tap_with_file(old, header, data, just_saved)
            if len(new) > LARGEST_FILE:
                raise refusal(path, f"the tape would be larger than the limit of {LARGEST_FILE >> 20} MB")
            return new

        update_safely(path, change, self._writer)
        self._add(path.name)
        self._listed_at = self._changed_at()  # so that a series of SAVEs does not list the folder each time
        return path

    def find(
        self, tape_name: bytes, kind: int | None = None, chained: bool = False, keyword: str = "LOAD"
    ) -> FoundTape | None:
        """The tape, listing or screen of this name, as blocks in which a header of `kind` bears the name.

        If `chained`, a program is asking, and so a listing that names no autostart line starts at its top.
        A listing's assets come with it only for the `keyword` LOAD, since their loader has to run.
        """
        if not tape_name:
            return None
        name = bytes(tape_name).rstrip(b" ")
        self._list_if_changed()
        found = self._search(name, kind, chained, keyword)
        if not found and self._list():  # a folder's time is too coarse to show every change
            found = self._search(name, kind, chained, keyword)
        return found

    def _search(self, name: bytes, kind: int | None, chained: bool, keyword: str) -> FoundTape | None:
        own_tape = self._tape_for(name)
        with suppress(ZXBasicError, OSError):  # if it is the best file, the search below says what is wrong
            if own_tape.is_file() and isinstance(loaded := self._read(own_tape), Tape):
                headers = _headers(loaded.blocks, kind)
                if any(header.name.rstrip(b" ") == name for _, header in headers):
                    return _blocks_to_play(own_tape, list(loaded.blocks), name, kind)
        for path in self._candidates(name):
            loaded = self._read(path)
            if isinstance(loaded, Listing):
                loaded = _as_asked_for(loaded, chained, keyword)
            if found := _blocks_to_play(path, blocks_of(loaded, name, str(path)), name, kind):
                return (
                    found._replace(sources=loaded.source_map.files) if isinstance(loaded, Listing) else found
                )
        return None

    def _read(self, path: Path) -> Loaded:
        if cause := self._leads_outside(path):
            raise refusal(path, cause)
        if path.suffix.lower() == _PLAIN_BYTES:
            return bytes_as_tape(path, address=0)
        return read(path, allow=self._allow)

    def _leads_outside(self, path: Path) -> str | None:
        """For a link to a file that may not be read, the message that says so."""
        try:
            check_allowed(path, self._path, self._allow)
        except NotAllowed as error:
            return str(error)
        return None

    def _tape_for(self, name: bytes) -> Path:
        wanted = file_name(name) + ".tap"
        files = [wanted, *self._files.get(file_name(name).lower().encode(), [])]
        paths = (self._path / file for file in files if file.lower() == wanted.lower())
        return next(filter(os.path.lexists, paths), self._path / wanted)

    def _candidates(self, name: bytes) -> list[Path]:
        """The files that LOAD may mean by a name, the best first."""
        keys = (file_name(name).lower().encode(), name.lower())
        paths = {self._path / file for key in keys for file in self._files.get(key, [])}
        paths = {path for path in paths if path.suffix.lower() != _PLAIN_BYTES or _is_full_name(path, name)}
        ranked = [(_closeness(path, name), _LOADABLE.index(path.suffix.lower()), path) for path in paths]
        fitting = [rank for rank in ranked if rank[0] is not None and os.path.isfile(rank[2])]
        return [path for _, _, path in sorted(fitting)]

    def _changed_at(self) -> int | None:
        try:
            return self._path.stat().st_mtime_ns
        except (OSError, ValueError):
            return None

    def _list_if_changed(self) -> None:
        if self._changed_at() != self._listed_at:
            self._list()

    def _list(self) -> bool:
        """Take note of the folder's files, and say whether any were new."""
        self._listed_at = self._changed_at()
        try:
            new = set(os.listdir(self._path)) - self._listed
        except (OSError, ValueError):
            return False
        for file in sorted(new):
            self._add(file)
        return bool(new)

    def _add(self, file: str) -> None:
        path = Path(file)
        if file not in self._listed and path.suffix.lower() in _LOADABLE:
            stem = encode(path.stem).lower()
            for key in {stem, stem[:NAME_LENGTH].rstrip(), encode(file)[:NAME_LENGTH].rstrip().lower()}:
                self._files.setdefault(key, []).append(file)
        self._listed.add(file)


def _as_asked_for(listing: Listing, chained: bool, keyword: str) -> Listing:
    if keyword == "MERGE" and listing.assets.items:
        notify(f"MERGE takes the lines of {listing.source_map.files[0]}, and not its assets")
    if keyword != "LOAD":
        listing = listing._replace(assets=NO_ASSETS)
    return listing._replace(autostart=0) if chained and listing.autostart is None else listing


def _closeness(path: Path, name: bytes) -> int | None:
    """How well a file's name fits a tape name: 0 is best, and None is not at all."""
    fits = (path.stem == file_name(name), path.stem.lower() == file_name(name).lower(), _spells(path, name))
    return fits.index(True) if True in fits else None


def _spells(path: Path, name: bytes) -> bool:
    """Whether a tape name is the file's own name, with its ending or without."""
    return _is_full_name(path, name) or name.lower() == encode(path.stem)[:NAME_LENGTH].rstrip().lower()


def _is_full_name(path: Path, name: bytes) -> bool:
    """Whether a tape name is the file's name with its ending, or as much of that as LOAD keeps."""
    return name.lower() == encode(path.name)[:NAME_LENGTH].rstrip().lower()


def _headers(blocks: list[bytes], kind: int | None) -> list[tuple[int, Header]]:
    headers = enumerate(map(Header.parse, blocks))
    return [(at, header) for at, header in headers if header and kind in (None, header.kind)]


def _blocks_to_play(path: Path, blocks: list[bytes], name: bytes, kind: int | None) -> FoundTape | None:
    """The blocks to play for a LOAD of this name and kind, if the tape has a file that will do.

    A tape found by its file's name need not have a header of that name, so its first of the kind is given
    it. But a file that SAVE put there under another name is not the one that is wanted.
    """
    headers = _headers(blocks, kind)
    choices = [(at, header) for at, header in headers if header.name.rstrip(b" ") == name] or [
        (at, header)
        for at, header in headers
        if _spells(path, name)
        or header.name.rstrip(b" ").lower() == name.lower()
        or file_name(header.name).lower() != path.stem.lower()
    ]
    if not choices:
        return None
    at, header = choices[0]
    if header.name.rstrip(b" ") != name:
        blocks[at] = header._replace(name=name).block()
    return FoundTape(str(path), blocks if at == headers[0][0] else blocks[at:])


def identity(header: Header) -> Identity:
    """What tells files on a tape apart: the kind, the name, and the address of bytes or an array's letter."""
    if header.kind == PROGRAM:
        return header.kind, header.name, 0
    return header.kind, header.name, header.first if header.kind == CODE else header.first >> 8


def file_to_replace(
    headers: Iterable[tuple[int, Header | None]], new: Header, just_saved: Container[Identity]
) -> int | None:
    """The position of the header that `new` replaces, among (position, header) pairs, if there is one.

    Games often give one name to a screen and several blocks of code, so the same identity comes first.
    Failing that, it is the only file of that name and kind, unless this machine has `just_saved` it.
    A screen counts as a kind of its own.
    """
    namesakes = [(at, old) for at, old in headers if old and (old.kind, old.name) == (new.kind, new.name)]
    for at, old in namesakes:
        if identity(old) == identity(new):
            return at
    alike = [(at, old) for at, old in namesakes if _is_screen(old) == _is_screen(new)]
    return alike[0][0] if len(alike) == 1 and identity(alike[0][1]) not in just_saved else None


def _is_screen(header: Header) -> bool:
    return (header.kind, header.first, header.length) == (CODE, SCREEN_ADDRESS, SCREEN_SIZE)


def tap_with_file(tap: bytes, header: Header, data: bytes, just_saved: Container[Identity]) -> bytes:
    """A TAP file after a SAVE. Its other blocks stay byte for byte, even damaged ones."""
    records, is_cut_short = _split(tap)
    if tap and (tap.startswith(b"ZXTape!") or (is_cut_short and not is_tap(tap))):
        records, is_cut_short = _split(_as_tap(tap))
    headers = [Header.parse(record[2:]) for record in records]
    start = file_to_replace(enumerate(headers), header, just_saved)
    if start is not None:
        has_data = start + 1 < len(records) and not headers[start + 1]
        end = start + 1 + has_data
    elif is_cut_short:  # the last block would swallow whatever came after it
        has_header = len(records) > 1 and headers[-2] is not None
        start = end = len(records) - 1 - has_header
    else:
        start = end = len(records)
    records[start:end] = [tap_bytes([header.block(), data])]
    return b"".join(records)


def _split(tap: bytes) -> tuple[list[bytes], bool]:
    """Each block with its length before it, and whether the last is cut short."""
    records, start = [], 0
    while start < len(tap):
        end = start + 2 + int.from_bytes(tap[start : start + 2], "little")
        records.append(tap[start:end])
        start = end
    return records, start > len(tap)


def _as_tap(data: bytes) -> bytes:
    """The tape in a file of another kind that is named .tap. If it has none, only its backup keeps it."""
    with suppress(ZXBasicError):
        if isinstance(loaded := read_bytes(data, ".tap"), Tape):
            return tap_bytes(loaded.blocks)
    return b""
