"""A zip that holds a listing, a tape, a snapshot or a screen."""

import io
import zipfile
import zlib
from collections.abc import Callable
from pathlib import PurePosixPath

from zxbasic.errors import Diagnostic, Span, refusal
from zxbasic.formats.files import ENDINGS, LARGEST_FILE, Loaded
from zxbasic.formats.tape import Tape
from zxbasic.source.listing import Listing

_DAMAGE = (zipfile.BadZipFile, zlib.error, OSError, EOFError, ValueError, OverflowError)


def _rank(member: zipfile.ZipInfo) -> int:
    """The lower, the likelier that this is the file that the user wants."""
    ending = PurePosixPath(member.filename).suffix.lower()
    return ENDINGS.index(ending) if ending in ENDINGS else len(ENDINGS)


def _is_clutter(member: zipfile.ZipInfo) -> bool:
    """Folders, and the hidden files that macOS adds."""
    path = PurePosixPath(member.filename)
    return member.filename.endswith("/") or "__MACOSX" in path.parts or path.name.startswith(".")


def _extract(data: bytes, file: str) -> tuple[bytes, list[str]]:
    """The bytes of the likeliest member, and the names of all that are as likely, its own first."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = [member for member in archive.infolist() if not _is_clutter(member)]
        if not members:
            raise refusal(file, "the zip holds no files")
        best = min(members, key=_rank)
        if best.file_size > LARGEST_FILE:
            cause = (
                f"{best.filename} unpacks to more than the limit of {LARGEST_FILE >> 20} MB; unzip it first"
            )
            raise refusal(file, cause)
        if best.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            # Python unpacks the other methods with no bound, whatever size the zip declares.
            raise refusal(file, f"{best.filename} is packed in an unusual way; unzip it first")
        with archive.open(best) as stream:
            contents = stream.read(LARGEST_FILE + 1)
        return contents, [member.filename for member in members if _rank(member) == _rank(best)]


def unpack(data: bytes, file: str, read: Callable[[bytes, str], Loaded]) -> Loaded:
    """What `read` makes of the file in a zip. Of several files, a tape is preferred, and then the first."""
    try:
        contents, (name, *others) = _extract(data, file)
    except RuntimeError:
        raise refusal(file, "the zip needs a password, or a feature that is missing") from None
    except _DAMAGE as error:
        raise refusal(file, f"the zip is cut short or damaged: {error}") from None
    if contents.startswith(b"PK"):
        raise refusal(file, f"{name} is another zip; unzip it first")
    loaded = read(contents, f"{file}/{name}")
    if others and not isinstance(loaded, Listing | Tape):
        raise refusal(file, f"the zip holds both {name} and {others[0]}; unzip the one you want")
    if others and isinstance(loaded, Listing | Tape):
        loaded.warnings.append(Diagnostic(f"read {name}, and not {', '.join(others[:5])}", Span(file)))
    return loaded
