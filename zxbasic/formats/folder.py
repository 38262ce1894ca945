"""A folder as a tape recorder: the files that SAVE writes and LOAD looks for."""

import os
import re
from pathlib import Path

from zxbasic.formats.files import ENDINGS, SCREEN_ADDRESS, Loaded, Screen, program_of, read
from zxbasic.formats.tape import CODE, NAME_LENGTH, UNUSED, Header, Tape, data_block, program_blocks
from zxbasic.language.charset import encode, to_unicode
from zxbasic.source.listing import Listing
from zxbasic.writing import write_safely as write_safely

_LOADABLE = tuple(ending for ending in ENDINGS if ending not in (".z80", ".sna", ".szx"))
_WINDOWS_DEVICES = r"con|prn|aux|nul|com[0-9]|lpt[0-9]"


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
    listing = program_of(loaded, file)
    return program_blocks(name, listing.program, listing.variables, listing.autostart)


def _closeness(path: Path, name: bytes) -> int | None:
    """How well a file's name fits a tape name: 0 is best, and None is not at all."""
    cut = encode(path.stem)[:NAME_LENGTH].rstrip()
    fits = (
        path.stem == file_name(name),
        path.stem.lower() == file_name(name).lower(),
        encode(path.name).lower() == name.lower(),
        cut.lower() == name.lower(),
    )
    return fits.index(True) if True in fits else None


def _candidates(folder: str | os.PathLike[str], name: bytes) -> list[Path]:
    try:
        paths = [path for path in Path(folder).iterdir() if path.suffix.lower() in _LOADABLE]
        ranked = [(_closeness(path, name), _LOADABLE.index(path.suffix.lower()), path) for path in paths]
        fitting = [rank for rank in ranked if rank[0] is not None and rank[2].is_file()]
    except OSError:
        return []
    return [path for _, _, path in sorted(fitting)]


def find_blocks(
    folder: str | os.PathLike[str], tape_name: bytes, kind: int | None = None, chained: bool = False
) -> list[bytes] | None:
    """The tape, listing or screen of this name in a folder, as blocks whose first header bears the name.

    With `kind`, only files that hold a header of that kind count, and it is that header which is named.
    If `chained`, a program has asked for it, and so a listing that names no autostart line starts at its top.
    """
    name = bytes(tape_name).rstrip(b" ")
    for path in _candidates(folder, name) if tape_name else []:
        loaded = read(path)
        if chained and isinstance(loaded, Listing) and loaded.autostart is None:
            loaded = loaded._replace(autostart=0)
        blocks = blocks_of(loaded, name, str(path))
        for index, header in enumerate(map(Header.parse, blocks)):
            if header and kind in (None, header.kind):
                blocks[index] = header._replace(name=name).block()
                return blocks
    return None
