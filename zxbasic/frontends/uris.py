"""The file that an editor's URI stands for."""

import os

from pygls.uris import to_fs_path


def file_of(uri: str) -> str:
    """A path, or else the URI itself, as for a text that has never been saved."""
    if not (path := to_fs_path(uri.replace("file://localhost/", "file:///", 1))):
        return uri
    drive, rest = os.path.splitdrive(os.path.normpath(path))
    return (drive.upper() if drive.endswith(":") else drive) + rest
