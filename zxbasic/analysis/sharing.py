"""Finds the listings that share a file through `#include`."""

import os
from collections.abc import Collection, Hashable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

from zxbasic.formats.files import LISTING_ENDINGS
from zxbasic.source import directives
from zxbasic.source.encoding import decode
from zxbasic.source.includes import path_named_in, read_from_disk
from zxbasic.source.line_text import Comment
from zxbasic.source.rows import split_rows

MOST_FOLDERS, MOST_FILES = 500, 2000  # that are searched for listings with includes
_FOLDERS_ABOVE = 2


def shared_files(files: Collection[str]) -> dict[str, str]:
    """Each of a listing's files that some other listing includes too, with that listing's name.

    The main file is first. Other listings are looked for around each of the files, and in all the folders
    beneath the one that holds them all.
    """
    paths = [os.path.abspath(file) for file in files if os.path.isfile(file)]
    tops = []
    with suppress(ValueError):  # they are on several drives
        tops = [os.path.commonpath(paths)] if len(paths) > 1 else []
    own, shared = {file_identity(file): file for file in files}, dict[str, str]()
    for other in listings_near(paths, tops):
        found = _included_on_disk(other)
        if not found or file_identity(other) in own:
            continue
        seen = set()
        for file in found:  # the list grows by all that each file in it includes
            if (identity := file_identity(file)) not in seen:
                seen.add(identity)
                found += _included_on_disk(file)
        shared = {own[identity]: other for identity in seen & own.keys()} | shared
    return shared


def _included_on_disk(file: str) -> list[str]:
    with suppress(OSError, ValueError):
        data = read_from_disk(file)
        if directives.INCLUDE.name.encode() in data.replace(b"\0", b""):  # for speed: decoding is slow
            return included_by(file, decode(data) or "")
    return []


def included_by(file: str, text: str, allowed: Iterable[str] = ()) -> list[str]:
    """The listings that a text includes, and the files of assembly that it names.

    Those on a drive that has neither it nor any of the `allowed` folders are left out, since merely to look
    at a share makes Windows log in to its host.
    """
    if directives.INCLUDE.name not in text and directives.CODE.name not in text:
        return []
    comments = [Comment(file, 0, row) for row in split_rows(text) if "#" in row]
    names = [found["file"] for _, found in directives.INCLUDE.uses(comments)]
    names += filter(
        directives.is_assembly_file, (found["file"] for _, found in directives.CODE.uses(comments))
    )
    paths = [path_named_in(file, name) for name in names]
    drives = [Path(Path(known).anchor) for known in (file, *allowed)]
    return [path for path in paths if Path(Path(path).anchor) in drives]


def listings_near(files: Iterable[str], tops: Iterable[str]) -> Iterator[str]:
    """The listings beside and just above some files, and in all the folders beneath `tops`."""
    folders = []
    for file in filter(os.path.isabs, files):
        folders += [
            os.path.normpath(os.path.join(file, *[".."] * (1 + up))) for up in range(1 + _FOLDERS_ABOVE)
        ]
    folders += islice((folder for top in tops for folder in _folders_within(top)), MOST_FOLDERS)
    return islice((file for folder in dict.fromkeys(folders) for file in _listings_in(folder)), MOST_FILES)


def _listings_in(folder: str) -> list[str]:
    try:
        names = sorted(os.listdir(folder))
    except (OSError, ValueError):
        return []
    return [os.path.join(folder, name) for name in names if name.lower().endswith(LISTING_ENDINGS)]


def _folders_within(top: str) -> Iterator[str]:
    for folder, inner, _ in os.walk(top):
        inner[:] = sorted(name for name in inner if not name.startswith(".") and name != "node_modules")
        yield folder


def file_identity(path: str) -> Hashable:
    """This is equal for all the names of one file, whatever their case and whatever links they go through."""
    try:
        status = os.stat(path)
        if status.st_ino:  # some network drives do not number their files
            return status.st_dev, status.st_ino
    except OSError:
        pass
    except ValueError:  # no file can have this name
        return path
    return os.path.normcase(os.path.realpath(path))
