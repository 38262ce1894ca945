"""The packages that pages take from npm, at the versions in page/package.json, kept in the user's cache."""

import json
import os
import shutil
import subprocess
import tempfile
import zlib
from collections.abc import Iterable
from pathlib import Path

import platformdirs

from zxbasic.errors import ZXBasicError, notify, printable
from zxbasic.frontends.web.pages import pinned_versions

PYODIDE = frozenset(("pyodide", "ws", "@types/emscripten"))
"""Pyodide and what it depends on. The other packages are the editor's."""

_OPTIONS = ("--ignore-scripts", "--no-package-lock", "--no-audit", "--no-fund", "--loglevel=error")
_LONGEST_WAIT = 600  # seconds


class NpmError(ZXBasicError):
    """Packages that a page needs cannot be fetched."""


def fetch(names: Iterable[str], what: str) -> Path:
    """The node_modules folder that holds these packages. `what` names them for the user."""
    versions = pinned_versions()
    manifest = json.dumps({"private": True, "dependencies": {name: versions[name] for name in sorted(names)}})
    folder = _cache() / f"{zlib.crc32(manifest.encode()):08x}"
    if not folder.is_dir():
        try:
            _install(manifest, folder, what)
        except (OSError, subprocess.TimeoutExpired) as error:
            cause = getattr(error, "strerror", None) or "npm took too long"
            raise NpmError(printable(f"cannot fetch {what} into {_cache()}: {cause}")) from None
    return folder / "node_modules"


def read(path: Path) -> bytes:
    """A file of a package that has been fetched."""
    try:
        return path.read_bytes()
    except OSError as error:
        raise NpmError(printable(f"{path}: {error.strerror}: delete {_cache()} to fetch it again")) from None


def _cache() -> Path:
    return platformdirs.user_cache_path("zxbasic", appauthor=False) / "npm"


def _find_npm() -> str | None:
    """A search by the bare name would begin, on Windows, in the current folder, which may be a download."""
    names = ("npm.cmd", "npm.exe") if os.name == "nt" else ("npm",)
    paths = (os.path.join(folder, name) for folder in os.get_exec_path() for name in names)
    return next((path for path in paths if os.path.isabs(path) and shutil.which(path)), None)


def _install(manifest: str, folder: Path, what: str) -> None:
    """The folder gets its name only when it is whole, so an interrupted fetch leaves nothing to trust."""
    npm = _find_npm()
    if not npm:
        raise NpmError(f"npm is needed to fetch {what}, once. It comes with Node.js: install that first")
    notify(f"fetching {what} through npm, once, into {folder.parent}")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
        (work := Path(scratch) / "work").mkdir()
        (work / "package.json").write_text(manifest, "utf-8")
        done = subprocess.run(
            [npm, "install", *_OPTIONS],
            cwd=work,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=_LONGEST_WAIT,
        )
        if done.returncode:
            said = done.stderr.decode(errors="replace").strip().splitlines()[:3]
            raise NpmError(printable(f"npm could not fetch {what}: {'; '.join(said)}"))
        try:
            os.rename(work, folder)
        except OSError:
            if not folder.is_dir():  # or else another zxbasic got there first
                raise
