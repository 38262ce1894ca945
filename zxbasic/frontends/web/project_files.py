"""How a project comes into the playground from the user's files, and goes out as a zip."""

import io
import json
import os
import posixpath
import re
import zipfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from zxbasic import formats
from zxbasic.errors import ListingError, printable, refusal
from zxbasic.formats.archive import unpack_all
from zxbasic.formats.files import LISTING_ENDINGS
from zxbasic.formats.tape import TapeFile
from zxbasic.formats.tape.tap import tap_bytes
from zxbasic.frontends.web import project as projects
from zxbasic.frontends.web import tape_programs
from zxbasic.frontends.web.project import Project, new_project
from zxbasic.source.encoding import decode

_ZIP = b"PK\3\4"
TAPE_ENDINGS = (".tap", ".tzx", ".pzx")  # in a zip, `zxbasic run` takes one of these before a listing


class OpenedProject(NamedTuple):
    project: Project
    remarks: list[str]
    """What the user should be told of it."""


def opened(files: Mapping[str, bytes]) -> OpenedProject:
    """A project for files that were dropped together. The main one is the first that no listing names."""
    texts = {name: decode(data) or "" for name, data in files.items()}
    unnamed = (
        name
        for name in files
        if not any(projects.names(texts[other], name) for other in texts if other != name)
    )
    main = min(unnamed, key=lambda name: not texts[name], default=next(iter(files)))
    others = {name: data for name, data in files.items() if name != main}
    return (_unzipped if files[main].startswith(_ZIP) else _from_file)(main, files[main], others)


def _from_file(name: str, data: bytes, others: dict[str, bytes]) -> OpenedProject:
    text, read_file = decode(data), partial(projects.read_file, new_project("", "", others))
    try:
        loaded = formats.read_bytes(data, name, read_file=read_file, allow_damage=True)
    except ListingError:
        if not text:
            raise
        return OpenedProject(new_project(name, text, others), [])  # the editor will mark the mistake
    if isinstance(loaded, formats.Listing) and text:
        return OpenedProject(new_project(name, text, others), [])
    if isinstance(loaded, formats.Screen):
        picture = os.path.splitext(name)[0].replace('"', "") + ".scr"
        text = f'#screen "{picture}"\n10 PAUSE 0\n'
        return OpenedProject(new_project(name, text, others | {picture: loaded.data}), [])
    if isinstance(loaded, formats.Tape):
        return _from_tape(name, data, loaded, others)
    return OpenedProject(new_project(name, projects.listed(loaded), others | {name: data}, origin=name), [])


def _from_tape(name: str, data: bytes, tape: formats.Tape, others: dict[str, bytes]) -> OpenedProject:
    main, remarks = tape_programs.main_program(tape), [str(each) for each in tape.warnings]
    if main is None:
        formats.read_bytes(data, name)  # which refuses a tape that has nothing whole on it
    text = projects.listed(tape, main and main.number)
    if main and len(tape.blocks) == 2:
        return OpenedProject(new_project(name, text, others), remarks)
    origin = os.path.splitext(name)[0] + ".tap"  # a recording would not fit in the storage
    project = new_project(name, text, others | {origin: tap_bytes(tape.blocks)}, origin)
    if main and main.number and (count := len(tape_programs.programs(tape))) > 1:
        project["program"] = main.number
        remarks.append(f"This is {main.describe()}. The tape has {count} programs: see the tab {origin}.")
    return OpenedProject(project, remarks)


def program_on_tape(project: Project, key: str, tape: formats.Tape, file: TapeFile) -> Project:
    """A new project for a program on one of this project's tapes."""
    title = (file.header and file.header.title) or project["name"]
    text = projects.listed(tape, file.number)
    return Project(name=title, text=text, files=project["files"], origin=key, program=file.number or 1)


# Zips


def zipped(project: Project, paths: Iterable[str], tape: bytes | None) -> bytes:
    """The project as a zip, with each file at the `paths` by which the listings name it.

    `tape` is the whole program as a tape, if `needs_tape`. It goes first, for `zxbasic run` to take.
    The zip's comment says which file is which, so that the project comes back as it was.
    """
    keys = {_within_zip(path): projects.key_of(project, path) for path in paths}
    keys |= {_within_zip(key): key for key in project["files"] if key not in keys.values()}
    main = projects.file_name(project)
    files = {main: projects.read_file(project, main)}
    files |= {path: projects.read_file(project, key) for path, key in keys.items() if key and path != main}
    whole = f"{main.removesuffix('.bas')}-whole.tap"
    folder = "program/" * max(path.count("../") for path in files)  # so that none is outside the zip
    note = {
        "main": folder + main,
        "made": folder + whole if tape else "",
        "origin": next((path for path, key in keys.items() if key == project["origin"]), ""),
        "program": project.get("program"),
    }
    with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.comment = json.dumps(note).encode()
        for path, data in (({whole: tape} if tape else {}) | files).items():
            archive.writestr(posixpath.normpath(folder + path), data)
    return stream.getvalue()


def needs_tape(project: Project) -> bool:
    """Whether the listing is not enough to run from a zip, where LOAD finds no files."""
    return any(
        key.lower().endswith(TAPE_ENDINGS) or projects.is_only_loaded(text, key)
        for text in projects.texts(project).values()
        for key in project["files"]
    )


def _within_zip(path: str) -> str:
    path = posixpath.normpath(path.replace("\\", "/"))
    return posixpath.basename(path) if re.match(r"/|[A-Za-z]:", path) else path


def _unzipped(name: str, data: bytes, others: dict[str, bytes]) -> OpenedProject:
    files, note = unpack_all(data, name), _note_in(data)
    is_ours = str(note.get("main")) in files
    main = str(note["main"]) if is_ours else next(iter(files))
    content, folder, short = files.pop(main), posixpath.dirname(main) or ".", posixpath.basename(main)
    if content.startswith(_ZIP):
        raise refusal(name, f"{main} is another zip; unzip it first")
    if not short.lower().endswith(LISTING_ENDINGS):
        project, remarks = _from_file(short, content, others)
        left = [printable(f"{name}: read {main}, and not {', '.join(list(files)[:5])}")] if files else []
        return OpenedProject(project, remarks + left)
    files.pop(str(note.get("made")), None)
    others = others | {posixpath.relpath(f"/{path}", f"/{folder}"): each for path, each in files.items()}
    if not is_ours:
        return _from_file(short, content, others)
    origin, number = str(note.get("origin")), note.get("program")
    project = new_project(short, decode(content) or "", others, origin if origin in others else "")
    if isinstance(number, int):
        project["program"] = number
    return OpenedProject(project, [])


def _note_in(data: bytes) -> dict[str, object]:
    """What `zipped` wrote in the zip's comment, if it made this zip."""
    with suppress(ValueError, RecursionError):
        if isinstance(note := json.loads(zipfile.ZipFile(io.BytesIO(data)).comment), dict):
            return note
    return {}
