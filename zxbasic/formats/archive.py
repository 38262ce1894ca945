"""A zip that holds a listing, a tape, a snapshot or a screen."""

import io
import os
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import PurePath, PurePosixPath

from zxbasic.errors import Diagnostic, Span, refusal
from zxbasic.formats.files import ENDINGS, LISTING_ENDINGS, Loaded
from zxbasic.formats.tape import Tape
from zxbasic.source.directives import INCLUDE
from zxbasic.source.encoding import decode
from zxbasic.source.includes import LARGEST_FILE, LARGEST_LISTING, MOST_INCLUDES, path_named_in
from zxbasic.source.line_text import Comment
from zxbasic.source.listing import Listing
from zxbasic.source.rows import split_rows

_DAMAGE = (zipfile.BadZipFile, zlib.error, OSError, EOFError, ValueError, OverflowError)


class _Zip:
    """The files in a zip. Raises FileError if the zip, or a file in it, cannot be unpacked."""

    def __init__(self, data: bytes, file: str) -> None:
        self._file = file
        with self._explaining_failures():
            self._archive = zipfile.ZipFile(io.BytesIO(data))
        self.members = [member for member in self._archive.infolist() if not _is_clutter(member)]
        self._by_path = {os.path.normpath(self.path(member)): member for member in self.members}

    def path(self, member: zipfile.ZipInfo) -> str:
        return f"{self._file}/{member.filename}"

    def extract(self, member: zipfile.ZipInfo) -> bytes:
        if member.file_size > LARGEST_FILE:
            cause = f"{member.filename} unpacks to more than the limit of {LARGEST_FILE >> 20} MB"
            raise refusal(self._file, f"{cause}; unzip it first")
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # Python unpacks the other methods with no bound, whatever size the zip declares.
            raise refusal(self._file, f"{member.filename} is packed in an unusual way; unzip it first")
        with self._explaining_failures(), self._archive.open(member) as stream:
            return stream.read(LARGEST_FILE + 1)

    def read_file(self, path: str) -> bytes:
        """A listing in a zip finds the files that it names in the zip, and nowhere else."""
        if path not in self._by_path or not PurePath(path).is_relative_to(os.path.normpath(self._file)):
            raise FileNotFoundError(path)
        return self.extract(self._by_path[path])

    @contextmanager
    def _explaining_failures(self) -> Iterator[None]:
        try:
            yield
        except RuntimeError:
            raise refusal(self._file, "the zip needs a password, or a feature that is missing") from None
        except _DAMAGE as error:
            raise refusal(self._file, f"the zip is cut short or damaged: {error}") from None


def _rank(member: zipfile.ZipInfo) -> int:
    """A file's place in the order of preference, by its ending. The lowest is the likeliest to be wanted."""
    ending = PurePosixPath(member.filename).suffix.lower()
    return ENDINGS.index(ending) if ending in ENDINGS else len(ENDINGS)


def _is_clutter(member: zipfile.ZipInfo) -> bool:
    """Folders, and the hidden files that macOS adds."""
    path = PurePosixPath(member.filename)
    return member.filename.endswith("/") or "__MACOSX" in path.parts or path.name.startswith(".")


def _main_file(archive: _Zip) -> zipfile.ZipInfo:
    """The likeliest file. Among listings, it is not one that another includes."""
    first = min(archive.members, key=_rank)
    rivals = [each for each in archive.members if _rank(each) == _rank(first)]
    is_listing = PurePosixPath(first.filename).suffix.lower() in LISTING_ENDINGS
    if not is_listing or len(rivals) == 1 or sum(each.file_size for each in rivals) > LARGEST_LISTING:
        return first
    included = set()
    for each in rivals[:MOST_INCLUDES]:
        rows = [Comment("", 0, row) for row in split_rows(decode(archive.extract(each)) or "") if "#" in row]
        included |= {path_named_in(archive.path(each), found["file"]) for _, found in INCLUDE.uses(rows)}
    return next((each for each in rivals if os.path.normpath(archive.path(each)) not in included), first)


def unpack(data: bytes, file: str, read_bytes: Callable[..., Loaded]) -> Loaded:
    """What `read_bytes` makes of the file in a zip. Of several, a tape is preferred, and then the first."""
    archive = _Zip(data, file)
    if not archive.members:
        raise refusal(file, "the zip holds no files")
    best = _main_file(archive)
    contents, name = archive.extract(best), best.filename
    if contents.startswith(b"PK"):
        raise refusal(file, f"{name} is another zip; unzip it first")
    loaded = read_bytes(contents, archive.path(best), read_file=archive.read_file)
    used = loaded.source_map.files if isinstance(loaded, Listing) else ()
    rivals = (each for each in archive.members if each is not best and _rank(each) == _rank(best))
    if others := [each.filename for each in rivals if os.path.normpath(archive.path(each)) not in used]:
        if not isinstance(loaded, Listing | Tape):
            raise refusal(file, f"the zip holds both {name} and {others[0]}; unzip the one you want")
        loaded.warnings.append(Diagnostic(f"read {name}, and not {', '.join(others[:5])}", Span(file)))
    return loaded


def unpack_all(data: bytes, file: str) -> dict[str, bytes]:
    """Every file in a zip, by its path there. The first is the one that `unpack` reads."""
    archive = _Zip(data, file)
    if not archive.members:
        raise refusal(file, "the zip holds no files")
    if len(archive.members) > MOST_INCLUDES or sum(each.file_size for each in archive.members) > LARGEST_FILE:
        limits = f"{MOST_INCLUDES:,} files or {LARGEST_FILE >> 20} MB"
        raise refusal(file, f"the zip unpacks to more than the limit of {limits}; unzip it first")
    return {each.filename: archive.extract(each) for each in [_main_file(archive), *archive.members]}
