"""The rule that a listing may read only what is in its own folder, or in one that the user has allowed."""

import os
from collections.abc import Iterable
from pathlib import PurePath
from typing import TypeAlias

Allowed: TypeAlias = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
"""What `allow=` takes: one folder or several. Each counts with all that is beneath it."""


class NotAllowed(PermissionError):
    """A file is outside the folders that may be read. The message says how to allow it."""


def allowed_folders(allow: Allowed) -> tuple[str, ...]:
    """The folders as absolute paths, which a later change of the current folder does not move."""
    return tuple(map(os.path.abspath, [allow] if isinstance(allow, str | os.PathLike) else allow))


def check_allowed(path: str | os.PathLike[str], own_folder: str | os.PathLike[str], allow: Allowed) -> None:
    """Raises NotAllowed unless a file, with links resolved, is in one of the folders. It need not exist."""
    named = allowed_folders(own_folder) + allowed_folders(allow)
    folders, file = [*map(os.path.realpath, named)], PurePath(os.path.abspath(path))
    # Merely to resolve \\host\share would make Windows log in to that host.
    if any(file.anchor == PurePath(folder).anchor for folder in (*named, *folders)):
        file = PurePath(os.path.realpath(file))
    if not any(map(file.is_relative_to, folders)):
        verb = "links to a file" if any(map(PurePath(os.path.abspath(path)).is_relative_to, named)) else "is"
        folder = f'"{file.parent}"' if " " in str(file.parent) else file.parent
        raise NotAllowed(f"it {verb} outside the program's folder; to let it be read, use --allow {folder}")
