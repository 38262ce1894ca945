"""What the playground edits: a listing, with the files that it uses. It is JSON, for storage and links."""

import os
import posixpath
import re
from base64 import b64decode, b64encode
from collections.abc import Mapping
from functools import partial
from typing import NotRequired, TypedDict

from zxbasic import formats
from zxbasic.errors import FileError, printable
from zxbasic.formats.files import LISTING_ENDINGS, screen_of, tape_name
from zxbasic.frontends.web import tape_programs
from zxbasic.source.encoding import decode
from zxbasic.source.includes import path_named_in
from zxbasic.source.lister import listing_text
from zxbasic.source.rows import ROW_END

MISSING = "the program has no such file; add it with the + button, or drop it on the page"
"""What a listing is told of a file that the project does not have."""

MAIN = ""
"""The key of the main listing. Any other file's key is its name in `files`."""

_TEXT_ENDINGS = (*LISTING_ENDINGS, ".asm", ".inc", ".md")
_NAMED_FILE = re.compile(r'^([^\S\n]*(?:#[a-z]+|include|incbin)[^"“\n]*["“])([^"”\n]+)', re.I | re.M)
_LONGEST_NAME = 100


class Project(TypedDict):
    name: str
    text: str
    files: dict[str, str]
    """In base 64, by their paths from the main listing."""
    origin: str
    """The one of `files` that the text was listed from, if that holds more than the text does."""
    program: NotRequired[int]
    """If the origin is a tape, the listed program's number in its catalogue. Without it, it is the first."""


def new_project(file: str, text: str, files: Mapping[str, bytes], origin: str = "") -> Project:
    return Project(
        name=os.path.splitext(file)[0], text=_for_editor(text), files=encoded(files), origin=origin
    )


def _for_editor(text: str) -> str:
    """Rows are made to end as the editor's do, so that both count the same characters."""
    return re.sub(ROW_END, "\n", text.removeprefix("\ufeff"))


def encoded(files: Mapping[str, bytes]) -> dict[str, str]:
    return {name: b64encode(data).decode() for name, data in files.items()}


def file_name(project: Project) -> str:
    return re.sub(r"[/\\]", "_", project["name"]) + ".bas"


def key_of(project: Project, path: str) -> str | None:
    """Which file a path means. If the project has no such folder, "lib/draw.bas" finds "draw.bas"."""
    if path == file_name(project):
        return MAIN
    path = path.replace(os.sep, "/")
    return next((key for key in (path, posixpath.basename(path)) if key in project["files"]), None)


def read_file(project: Project, path: str) -> bytes:
    """A `FileReader`, once it has been given the project."""
    key = key_of(project, path)
    try:
        return (
            project["text"].encode(errors="replace")
            if key == MAIN
            else b64decode(project["files"][key or ""])
        )
    except (KeyError, ValueError):
        raise OSError(MISSING) from None


def text_of(project: Project, key: str) -> str | None:
    """A file as the editor shows it, or None if it is not text. Graphics may pass for text by chance."""
    if key == MAIN:
        return project["text"]
    data = read_file(project, key)
    if not key.lower().endswith(_TEXT_ENDINGS) and not _is_included(project, key):
        return None
    text = decode(data)
    return None if text is None else _for_editor(text)


def _is_included(project: Project, key: str) -> bool:
    listings = [name for name in project["files"] if name.lower().endswith(_TEXT_ENDINGS)]
    return any(
        "include" in found[1].lower() and key_of(project, path_named_in(name, found[2])) == key
        for name in (MAIN, *listings)
        for found in _NAMED_FILE.finditer(text_of(project, name) or "")
    )


def texts(project: Project) -> dict[str, str]:
    """The text of each file that has any, by its key."""
    return {key: text for key in (MAIN, *project["files"]) if (text := text_of(project, key)) is not None}


# Running it


def contents_of(project: Project) -> formats.Loaded:
    """What is to be run. Until its text is changed, a tape or a snapshot is just as it came."""
    origin, number = origin_of(project), project.get("program")
    is_unchanged = origin is not None and listed(origin, number) == project["text"]
    if origin is not None and is_unchanged:
        return tape_programs.wound_to(origin, number) if isinstance(origin, formats.Tape) else origin
    listing = formats.read_listing(project["text"], file_name(project), read_file=partial(read_file, project))
    if isinstance(origin, formats.Tape):
        return tape_programs.with_listing(origin, number, listing, tape_name(file_name(project)))
    return listing


def origin_of(project: Project) -> formats.Loaded | None:
    name = project["origin"]
    if name not in project["files"]:
        return None
    return formats.read_bytes(read_file(project, name), name, allow_damage=True)


def listed(loaded: formats.Loaded, number: int | None = None) -> str:
    """The text for a tape or a snapshot. `number` chooses one of a tape's programs."""
    try:
        if isinstance(loaded, formats.Tape):
            return listing_text(tape_programs.listing(loaded, number), os.curdir)
        return listing_text(formats.program_of(loaded), os.curdir)
    except FileError:
        return (
            '10 LOAD ""SCREEN$: PAUSE 0\n' if screen_of(loaded) else "# This file holds no BASIC program.\n"
        )


# Naming its files


def names(text: str, file: str) -> bool:
    """Whether a listing has a file's name in quotes, as a directive or a LOAD would."""
    in_load = rf'(?:load|merge) *"(?:{re.escape(os.path.splitext(file)[0])}|{re.escape(file)})"'
    return is_in_directive(text, file) or bool(re.search(in_load, text, re.I))


def is_in_directive(text: str, file: str) -> bool:
    """Whether a listing has a file of this name, in any folder, as an include or an asset."""
    return any(re.split(r"[/\\]", found[2])[-1] == file for found in _NAMED_FILE.finditer(text))


def is_only_loaded(text: str, file: str) -> bool:
    """Whether a listing names a file in a LOAD or a MERGE, and in no directive."""
    return names(text, file) and not is_in_directive(text, file)


def checked_name(project: Project, name: str, old: str | None = None) -> str:
    """The key for a file that is new, or that is `old` renamed. Raises FileError if it cannot have it."""
    key = posixpath.normpath(name.strip().replace("\\", "/"))
    if re.search(r'["“”<>:|?*]|(?:^|/)[./ ]|[. ]$', key) or not key.isprintable() or len(key) > _LONGEST_NAME:
        rule = 'does not start with . or /, and has none of " < > : | ? *'
        raise FileError(f"A file's name has at most {_LONGEST_NAME} characters, {rule}")
    if key.lower() in (each.lower() for each in (file_name(project), *project["files"]) if each != old):
        raise FileError(printable(f"This program already has a file called {key}."))
    return key


def directive_for(project: Project, key: str) -> str:
    """The row that makes a new file part of the program, or "" if it has one or is of no such kind."""
    if any(is_in_directive(text, posixpath.basename(key)) for text in texts(project).values()):
        return ""
    directive = {".bas": "#include", ".asm": "#code"}.get(posixpath.splitext(key)[1].lower())
    is_loaded = names(project["text"], key)
    return f'{directive} "{key}"' if directive and not is_loaded else ""


def texts_after_renaming(project: Project, old: str, new: str) -> dict[str, str]:
    """The texts that change when a file moves: those that name it, and its own if it names others."""

    def follow(key: str, found: re.Match[str]) -> str:
        target = key_of(project, path_named_in(key, found[2]))
        folder = posixpath.dirname(new if key == old else key)
        if not target or (target != old and folder == posixpath.dirname(key)):
            return found[0]
        return found[1] + posixpath.relpath(new if target == old else target, folder or ".")

    after = {key: (text, _NAMED_FILE.sub(partial(follow, key), text)) for key, text in texts(project).items()}
    return {key: changed for key, (text, changed) in after.items() if changed != text}
