"""What the playground edits: a listing, with the files that it uses. It is JSON, for storage and links."""

import os
import re
from base64 import b64decode, b64encode
from collections.abc import Mapping
from functools import partial
from typing import TypedDict

from zxbasic import formats
from zxbasic.errors import FileError, ListingError
from zxbasic.formats.files import screen_of, tape_name
from zxbasic.formats.folder import blocks_of
from zxbasic.formats.tape import first_program
from zxbasic.formats.tape.tap import tap_bytes
from zxbasic.source.encoding import decode
from zxbasic.source.lister import listing_text
from zxbasic.source.rows import ROW_END

MISSING = "drop that file on the page"
"""What a listing is told of a file that the project does not have."""


class Project(TypedDict):
    name: str
    text: str
    files: dict[str, str]
    """In base 64, by name. There are no folders: "lib/draw.bas" in a listing finds "draw.bas"."""
    origin: str
    """The one of `files` that the text was listed from, if that holds more than the text does."""


def new_project(file: str, text: str, files: Mapping[str, bytes], origin: str = "") -> Project:
    """Rows are made to end as the editor's do, so that both count the same characters."""
    text = re.sub(ROW_END, "\n", text.removeprefix("\ufeff"))
    return Project(name=os.path.splitext(file)[0], text=text, files=encoded(files), origin=origin)


def encoded(files: Mapping[str, bytes]) -> dict[str, str]:
    return {name: b64encode(data).decode() for name, data in files.items()}


def read_file(project: Project, path: str) -> bytes:
    """A `FileReader`, once it has been given the project."""
    try:
        return b64decode(project["files"][os.path.basename(path)])
    except (KeyError, ValueError):
        raise OSError(MISSING) from None


def file_name(project: Project) -> str:
    return project["name"].replace("/", "_") + ".bas"


def contents_of(project: Project) -> formats.Loaded:
    """What is to be run. Until its text is changed, a tape or a snapshot is just as it came."""
    origin = _origin(project)
    if origin and _listed(origin) == project["text"]:
        return origin
    listing = formats.read_listing(project["text"], file_name(project), read_file=partial(read_file, project))
    if isinstance(origin, formats.Tape):
        start = first_program(origin.blocks)
        rest = origin.blocks if start is None else origin.blocks[:start] + origin.blocks[start + 2 :]
        return formats.Tape(blocks_of(listing, tape_name(file_name(project)), "") + rest, [])
    return listing


def _origin(project: Project) -> formats.Loaded | None:
    try:
        return formats.read_bytes(read_file(project, project["origin"]), project["origin"])
    except OSError:
        return None


def opened(files: Mapping[str, bytes]) -> Project:
    """A project for files that were dropped together. The main one is the first that no listing names."""
    texts = {name: decode(data) or "" for name, data in files.items()}
    unnamed = (
        name for name in files if not any(names(texts[other], name) for other in texts if other != name)
    )
    main = min(unnamed, key=lambda name: not texts[name], default=next(iter(files)))
    data, others = files[main], {name: data for name, data in files.items() if name != main}
    try:
        loaded = formats.read_bytes(data, main, read_file=partial(read_file, new_project("", "", others)))
    except ListingError:
        if _is_zip(data) or not texts[main]:
            raise
        return new_project(main, texts[main], others)  # the editor will mark the mistake
    if isinstance(loaded, formats.Listing) and texts[main] and not _is_zip(data):
        return new_project(main, texts[main], others)
    stem = os.path.splitext(main)[0]
    if isinstance(loaded, formats.Screen):
        picture = stem.replace('"', "") + ".scr"
        return new_project(main, f'#screen "{picture}"\n10 PAUSE 0\n', others | {picture: loaded.data})
    if isinstance(loaded, formats.Tape):
        if len(loaded.blocks) == 2 and first_program(loaded.blocks) == 0:
            return new_project(main, _listed(loaded), others)
        main, data = stem + ".tap", tap_bytes(loaded.blocks)  # a recording would not fit in the storage
    return new_project(main, _listed(loaded), others | {main: data}, origin=main)


def names(text: str, file: str) -> bool:
    """Whether a listing has a file's name in quotes, as a directive or a LOAD would."""
    in_load = rf'(?:load|merge) *"(?:{re.escape(os.path.splitext(file)[0])}|{re.escape(file)})"'
    return is_in_directive(text, file) or bool(re.search(in_load, text, re.I))


def is_in_directive(text: str, file: str) -> bool:
    """Whether a listing has a file as an include or an asset."""
    return bool(re.search(rf'^\s*#[a-z]+ [^"\n]*"(?:[^"\n]*[/\\])?{re.escape(file)}"', text, re.I | re.M))


def _is_zip(data: bytes) -> bool:
    return data.startswith(b"PK\3\4")


def _listed(loaded: formats.Loaded) -> str:
    try:
        return listing_text(formats.program_of(loaded), os.curdir)
    except FileError:
        return (
            '10 LOAD ""SCREEN$: PAUSE 0\n' if screen_of(loaded) else "# This file holds no BASIC program.\n"
        )
