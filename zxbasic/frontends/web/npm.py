"""The packages that pages take from npm, at the versions in page/package.json, kept in the user's cache.

Pyodide is also kept ready to go inside a page, since packing it takes seconds.
"""

import hashlib
import json
import os
import shutil
import subprocess
import tempfile
import zlib
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

import platformdirs

from zxbasic.errors import FileError, ZXBasicError, notify, printable
from zxbasic.frontends.web import bundle
from zxbasic.frontends.web.pages import PAGE_FOLDER, PYODIDE_FILES, Z80_FILES, packed, pinned_versions
from zxbasic.writing import write_safely

PYODIDE = frozenset(("pyodide", "ws", "@types/emscripten"))
"""Pyodide and what it depends on."""
Z80 = frozenset(("z80-emulator", "z80-base"))
"""The Z80 and what it depends on. The packages that are in neither set are the editor's."""

_OPTIONS = ("--ignore-scripts", "--no-package-lock", "--no-audit", "--no-fund", "--loglevel=error")
_LONGEST_WAIT = 600  # seconds

_MOST_KEPT = 3  # from other versions of this package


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


def packed_z80() -> dict[str, str]:
    """The Z80's scripts, each `packed`. Raises NpmError."""
    folder = fetch(Z80, "the Z80")
    return {name: packed(read(folder / name)) for name in Z80_FILES}


def packed_pyodide() -> dict[str, str]:
    """Pyodide's files, and bytecode for this package, each `packed`. Raises NpmError."""
    pyodide = fetch(PYODIDE, "Pyodide") / "pyodide"
    python = bundle.python_files(with_tools=True)
    digest = hashlib.sha256(b"".join(data for name, data in python.items() if name.endswith(".py")))
    kept = pyodide.parents[1] / f"packed-{digest.hexdigest()[:16]}.json"
    with suppress(OSError, ValueError):
        return dict(json.loads(kept.read_bytes()))
    compiled = _compile(pyodide, python)
    files = {name: read(pyodide / name) for name in PYODIDE_FILES} | compiled
    texts = {name: packed(data) for name, data in files.items()}
    if compiled:
        with suppress(OSError, FileError):
            for older in sorted(kept.parent.glob("packed-*.json"), key=os.path.getmtime)[:-_MOST_KEPT]:
                older.unlink()
            write_safely(kept, json.dumps(texts).encode(), backup=False)
    return texts


def _compile(pyodide: Path, python: dict[str, bytes]) -> dict[str, bytes]:
    """The files that `bundle.compile_imported` makes. Without them, the page only starts more slowly."""
    try:
        with tempfile.TemporaryDirectory() as scratch:
            for name, data in python.items():
                (path := Path(scratch, name)).parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(data)
            command = ["node", str(PAGE_FOLDER / "compile.js"), str(pyodide), scratch]
            subprocess.run(
                command, stdin=subprocess.DEVNULL, capture_output=True, check=True, timeout=_LONGEST_WAIT
            )
            return {
                name: Path(scratch, name).read_bytes() for name in (bundle.STANDARD_LIBRARY, bundle.BYTECODE)
            }
    except (OSError, subprocess.SubprocessError):
        notify("Node could not run Pyodide to compile the page's Python, so the page will start more slowly")
        return {}
